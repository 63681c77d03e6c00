//! One bat's flight: an annealing whose temperature falls, and then a descent.

use super::Tuning;
use super::acceptance::Acceptance;
use super::constants::{annealing::*, descent::*};
use super::walker::{Experience, MoveControl};
use crate::optimizer::{Halt, Round};
use crate::{Cost, Point, Rng, Score, SearchSpace, Solution};

/// The stretch of a flight in which uphill moves are accepted.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Annealing {
    pub loudness: f64,
    pub length: Length,
    /// The share that is done.
    pub done: f64,
}

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Length {
    Evaluations(u64),
    /// Until this share of the whole budget is left.
    Leaving(f64),
    /// From one share of the budget to another. It keeps time even if earlier steps were far slower.
    Between(f64, f64),
}

/// The stretch in which none is. It is reviewed after each window, and ends if that gained nothing.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Descent {
    /// The evaluations of a window, and at most on a plateau. Late ones are longer.
    pub window: [u64; 2],
    /// After this many evaluations it also ends if a window gained little.
    pub allowance: u64,
    pub longest: u64,
    /// Whether it is the first, and was planned before the budget could be estimated.
    pub is_provisional: bool,
    /// For this many evaluations neither rule ends it while it is converging, as on reals.
    pub polish: u64,
    /// Whether only quick convergence counts, as covariance adaptation will see to the slow kind.
    pub is_hasty: bool,
    /// The gain for each evaluation of the last window.
    pub pace: f64,
    /// The steps that gained since the last review.
    pub gains: u64,
    /// The evaluations made, and made by the last review.
    pub made: u64,
    pub reviewed: u64,
    /// What it has gained, and at which level of the cost.
    pub gained: (f64, usize),
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Flight<Bat, C> {
    position: Bat,
    /// The best point, but not the start once the annealing has left it behind.
    pub best: Bat,
    /// The start's score, and in the descent the best at the last review.
    standard: Score<C>,
    annealing: Option<Annealing>,
    descent: Descent,
    pub spent: u64,
    pub has_ended: bool,
    /// Whether many steps gained in the last window of its descent.
    pub is_converging: bool,
}

impl<P: ?Sized + Point, C: Cost> Flight<Solution<P, C>, C> {
    pub fn new(start: Solution<P, C>, annealing: Option<Annealing>, descent: Descent) -> Self {
        let (standard, position, best) = (start.score().clone(), start.clone(), start);
        let (spent, has_ended, is_converging) = (0, false, false);
        Self { position, best, standard, annealing, descent, spent, has_ended, is_converging }
    }

    /// Goes on from `solution`, at the same stage of the flight.
    pub fn move_to(&mut self, solution: &Solution<P, C>) {
        (self.position, self.best) = (solution.clone(), solution.clone());
    }

    /// Flies on for at most a stride.
    pub fn fly<S: SearchSpace<Point = P>>(
        &mut self,
        space: &S,
        tuning: &Tuning,
        experience: &mut Experience<S::Memory>,
        round: &mut impl Round<S, C>,
        rng: &mut Rng,
    ) -> Result<(), Halt> {
        if self.descent.is_provisional && round.left().is_some() {
            let Descent { window, allowance, .. } = tuning.opening(round.left(), false);
            self.descent = Descent { window, allowance, is_provisional: false, ..self.descent };
        }
        let steps = match &mut self.annealing {
            Some(annealing) => annealing.advance(&mut experience.acceptance, tuning, round),
            None => self.descent.next_steps().min(stride(tuning, round)),
        };
        let mut walker = MoveControl::new(space, tuning, experience, round);
        let began = round.spent();
        let walked = round.walk(&self.position, steps, &mut walker, rng)?;
        let (steps, (gains, ties)) = (round.spent() - began, walker.gains_and_ties());
        let is_early = self.annealing.is_some_and(|annealing| annealing.done < 0.3);
        let is_leaving = is_early && *self.best.score() >= self.standard;
        if walked.best.score() <= self.best.score() || is_leaving {
            self.best = walked.best;
        }
        (self.position, self.spent) = (walked.end, self.spent + steps);
        match self.annealing {
            Some(annealing) if annealing.done < 1.0 => {}
            Some(_) => {
                experience.acceptance.descend();
                let longest = (FINAL_SHARE * self.spent as f64) as u64 + 1;
                let descent = Descent { longest, ..self.descent };
                *self = Self { spent: self.spent, ..Self::new(self.best.clone(), None, descent) };
            }
            None => {
                self.descent.made += steps;
                self.descent.gains += gains;
                if self.descent.made >= self.descent.due(ties as f64 / steps.max(1) as f64) {
                    self.review();
                }
            }
        }
        Ok(())
    }

    fn review(&mut self) {
        let (order, gain) = self.best.score().compare(&self.standard);
        let descent = &mut self.descent;
        let before = if descent.gained.1 == gain.level { descent.gained.0 } else { 0.0 };
        let pays = descent.made < descent.allowance || gain.size >= WORTHWHILE * before;
        let has_gained = order.is_lt() && gain.exceeds_roundings(2.0);
        let steps = (descent.made - descent.reviewed) as f64;
        self.is_converging = std::mem::take(&mut descent.gains) as f64 > CONVERGING * steps;
        let slowing = gain.size / steps / std::mem::replace(&mut descent.pace, gain.size / steps);
        let is_crawling = descent.is_hasty && (CRAWLING[0]..CRAWLING[1]).contains(&slowing);
        let is_polishing = self.is_converging && !is_crawling && descent.made < descent.polish;
        self.has_ended = !(has_gained && (is_polishing || pays && descent.made < descent.longest));
        let weight = if descent.reviewed == 0 { FIRST_WINDOW_WEIGHT } else { 1.0 };
        descent.gained = (before + weight * gain.size, gain.level);
        (descent.reviewed, self.standard) = (descent.made, self.best.score().clone());
    }
}

/// The share of the budget that has been used, if there is one.
pub(super) fn share_used<S: SearchSpace, C: Cost>(round: &impl Round<S, C>) -> Option<f64> {
    let spent = round.spent() as f64;
    round.left().map(|left| spent / (spent + left as f64).max(1.0))
}

fn stride<S: SearchSpace, C: Cost>(tuning: &Tuning, round: &impl Round<S, C>) -> u64 {
    match round.is_tracked() {
        // A tracker is reset at each round, which a long search can do less often.
        true => round.stride().max((round.spent() / 32).min(1 << 16)),
        // Ask and tell draws a round's moves again at each ask, and those on reals are slow to draw.
        false if tuning.continuous => round.stride().min(300),
        false => round.stride(),
    }
}

impl Descent {
    fn next_steps(&self) -> u64 {
        let due = self.due(0.0);
        if due > self.made { due - self.made } else { self.window[0] }
    }

    /// When the next review is due. A walk that drifts across `ties` may yet find a way down.
    fn due(&self, ties: f64) -> u64 {
        let [least, most] = self.window.map(|window| window as f64);
        let window = least + (most - least) * (ties / PLATEAU_TIES).min(1.0);
        let window = window.max(WINDOW_GROWTH * self.reviewed as f64);
        self.reviewed.saturating_add(window as u64).min(self.longest.max(self.polish))
    }
}

impl Annealing {
    /// Sets the temperature for the next stretch, and returns that stretch's length.
    fn advance<S: SearchSpace, C: Cost>(
        &mut self,
        acceptance: &mut Acceptance,
        tuning: &Tuning,
        round: &impl Round<S, C>,
    ) -> u64 {
        if let Length::Between(from, to) = self.length
            && share_used(round).is_some_and(|used| used < 0.9 * from)
        {
            // The search was resumed with a larger budget.
            self.length = Length::Leaving(1.0 - to);
        }
        // What is left may be an estimate, so the whole is worked out afresh each time.
        let whole = match self.length {
            Length::Evaluations(length) => length as f64,
            Length::Leaving(share) => {
                let left = round.left().unwrap_or(0) as f64;
                (left - share * (left + round.spent() as f64)).max(1.0) / (1.0 - self.done)
            }
            Length::Between(from, to) => {
                ((to - from) * (round.left().unwrap_or(0) as f64 + round.spent() as f64)).max(1.0)
            }
        };
        let steps = stride(tuning, round).min((whole / 16.0) as u64 + 1);
        // A walk makes whole turns.
        let turn = if round.is_tracked() { 1 } else { round.batch() as u64 };
        let mut share = steps.next_multiple_of(turn) as f64 / whole;
        // A resumed search may have no budget any more.
        if let (Length::Between(from, to), Some(used)) = (self.length, share_used(round)) {
            share = ((used - from) / (to - from) - self.done).max(0.0);
        }
        if self.done < STEERED {
            let (stage, sweeps) = (self.done / STEERED, whole / tuning.size as f64);
            // A short annealing could not come down again from as high as a long one.
            let (power, most) = LOUDNESS_BY_LENGTH;
            let mut boost = libm::pow((sweeps / 500.0).min(most), power);
            boost *= if round.is_tracked() { TRACKED_LOUDNESS } else { 1.0 };
            let loudness = self.loudness * boost * libm::pow(FLUX_FALL * boost, -stage);
            acceptance.steer(loudness, stage, whole);
        } else {
            acceptance.cool(libm::pow(COOLING, -share / (1.0 - STEERED)));
        }
        self.done += share;
        steps
    }
}
