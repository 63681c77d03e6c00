//! A walk that goes on over many rounds.

use super::Tuning;
use super::moves::{Experience, MoveControl};
use crate::optimizer::{Evaluate, Halt};
use crate::{Cost, Point, Rng, SearchSpace, Solution};

/// A tracker is reset at each round. So a long search takes longer strides: one for each so many of
/// its evaluations, up to the longest.
const EVALUATIONS_PER_TRACKED_STEP: u64 = 32;
const LONGEST_TRACKED_STRIDE: u64 = 1 << 16;

/// Ask and tell draws a round's moves again at each ask, and moves on reals are slow to draw.
const LONGEST_STRIDE_ON_REALS: u64 = 300;

/// The most steps of a walk in one round.
pub fn stride<S: SearchSpace, C: Cost>(tuning: &Tuning, round: &impl Evaluate<S, C>) -> u64 {
    if round.capabilities().is_tracked {
        let by_length = round.budget().spent / EVALUATIONS_PER_TRACKED_STEP;
        round.stride().max(by_length.min(LONGEST_TRACKED_STRIDE))
    } else if tuning.is_continuous {
        round.stride().min(LONGEST_STRIDE_ON_REALS)
    } else {
        round.stride()
    }
}

/// Where a walk is, and the best point that it has seen.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct Track<Bat> {
    position: Bat,
    pub best: Bat,
    /// The walk's evaluations so far.
    pub spent: u64,
}

/// How one round's stretch of a walk went.
pub struct Stretch<Bat> {
    /// The best point of this stretch alone.
    pub best: Bat,
    pub steps: u64,
    /// The steps that gained.
    pub gains: u64,
    /// The steps that were accepted and changed nothing.
    pub ties: u64,
}

impl<P: ?Sized + Point, C: Cost> Track<Solution<P, C>> {
    pub fn new(start: Solution<P, C>) -> Self {
        Self { position: start.clone(), best: start, spent: 0 }
    }

    /// Walks on for so many `steps`, at the temperature that `experience` holds.
    pub fn walk<S: SearchSpace<Point = P>>(
        &mut self,
        steps: u64,
        space: &S,
        tuning: &Tuning,
        experience: &mut Experience<S::Memory>,
        round: &mut impl Evaluate<S, C>,
        rng: &mut Rng,
    ) -> Result<Stretch<Solution<P, C>>, Halt> {
        let mut walker = MoveControl::new(space, tuning, experience, round);
        let before = round.budget().spent;
        let walked = round.walk(&self.position, steps, &mut walker, rng)?;
        let steps = round.budget().spent - before;
        if walked.best.score() <= self.best.score() {
            self.best = walked.best.clone();
        }
        self.position = walked.end;
        self.spent += steps;
        Ok(Stretch { best: walked.best, steps, gains: walker.gains(), ties: walker.ties })
    }

    /// Goes on from `migrant` if that beats the walk's best point, and says whether it does.
    pub fn take_over(&mut self, migrant: &Solution<P, C>) -> bool {
        let is_better = migrant.score() < self.best.score();
        if is_better {
            self.position = migrant.clone();
            self.best = migrant.clone();
        }
        is_better
    }
}
