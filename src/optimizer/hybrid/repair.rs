//! Repairs: stretches in which a model leads the way to a feasible point.

use super::Tuning;
use super::constants::repair::*;
use crate::optimizer::incumbent::draw_or_suggest;
use crate::optimizer::{Halt, MoveCounts, Proposal, Round, Walker};
use crate::{Cost, Point, Rng, Score, SearchSpace, Solution};

/// A walk that takes every move that the model's [weighting](Proposal::Repair) picks, until it is
/// feasible or has gone long without a gain.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Repair<Bat> {
    position: Bat,
    pub best: Bat,
    memory: u32,
    /// Its evaluations: so far, the most with no gain, by which it needs one, and at most.
    made: u64,
    patience: u64,
    due: u64,
    longest: u64,
}

impl<P: ?Sized + Point, C: Cost> Repair<Solution<P, C>> {
    /// The `nth` repair of a search. No one memory suits all problems, so they take turns.
    pub fn new(start: Solution<P, C>, nth: u32, tuning: &Tuning, left: Option<u64>) -> Self {
        let (turn, lap) = (nth as usize % MEMORIES.len(), nth / MEMORIES.len() as u32);
        let memory = (MEMORIES[turn] * tuning.size as f64).max(LEAST_MEMORY) as u32;
        let patience = (PATIENCE * tuning.size as f64 * libm::pow(2.0, lap.into())) as u64;
        let longest = left.map_or(u64::MAX, |left| (SHARE * left as f64) as u64 + 1);
        Self {
            position: start.clone(),
            best: start,
            memory,
            made: 0,
            patience,
            due: patience,
            longest,
        }
    }

    /// Walks on for one round, and says whether the repair is over.
    pub fn advance<S: SearchSpace<Point = P>>(
        &mut self,
        space: &S,
        round: &mut impl Round<S, C>,
        rng: &mut Rng,
    ) -> Result<bool, Halt> {
        // The weights start afresh in each round.
        let steps = round.stride().max((STRIDES * round.stride()).min(LONGEST_ROUND));
        let steps = steps.min(self.due.min(self.longest) - self.made);
        let counts = vec![MoveCounts::default(); space.move_kinds() + 1];
        let (mut walker, began) =
            (Follower { space, memory: self.memory, is_feasible: false, counts }, round.spent());
        let walked = round.walk(&self.position, steps, &mut walker, rng)?;
        (self.position, self.made) = (walked.end, self.made + round.spent() - began);
        if violation(&walked.best) < violation(&self.best) {
            self.due = self.made.saturating_add(self.patience.max(self.made));
        }
        if walked.best.score() < self.best.score() {
            self.best = walked.best;
        }
        Ok(violation(&self.best) == 0.0 || self.made >= self.due.min(self.longest))
    }
}

pub(super) fn violation<P: ?Sized + Point, C: Cost>(bat: &Solution<P, C>) -> f64 {
    bat.score().cost().map_or(0.0, C::infeasibility)
}

/// Follows the model, and descends for the rest of the round once that has led to a feasible point.
struct Follower<'a, S> {
    space: &'a S,
    memory: u32,
    is_feasible: bool,
    counts: Vec<MoveCounts>,
}

impl<S: SearchSpace, C: Cost> Walker<S, C> for Follower<'_, S> {
    #[inline]
    fn propose(
        &mut self,
        _: usize,
        point: &S::Point,
        step: &mut S::Move,
        rng: &mut Rng,
    ) -> Proposal {
        match self.is_feasible {
            true => draw_or_suggest(self.space, true, point, step, rng),
            false => Proposal::Repair(self.memory),
        }
    }

    #[inline]
    fn choose(
        &mut self,
        _: &S::Point,
        current: &Score<C>,
        _: &[S::Move],
        scores: &[Score<C>],
        _: &mut Rng,
    ) -> Option<usize> {
        let is_taken = !self.is_feasible || scores[0] <= *current;
        if let Some(counts) = self.counts.last_mut().filter(|_| !self.is_feasible) {
            (counts.tried, counts.accepted) = (counts.tried + 1, counts.accepted + 1);
            counts.gained += u64::from(scores[0] < *current);
        }
        self.is_feasible |= scores[0].cost().is_some_and(C::is_feasible);
        is_taken.then_some(0)
    }

    fn moves(&self) -> &[MoveCounts] {
        &self.counts
    }
}
