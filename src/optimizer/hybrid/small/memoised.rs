//! A view of a round that answers for a point that has been tried, so that it is not paid for again.

use std::borrow::Borrow;

use super::{Candidates, Trials, affordable, affordable_batch};
use crate::front::Front;
use crate::optimizer::hybrid::colony::BatOf;
use crate::optimizer::walk::{Walk, WholePoints};
use crate::optimizer::{
    Bookkeeping, Budget, Capabilities, Evaluate, Halt, SMALL_BUDGET, Sealed, Walked, Walker,
};
use crate::{Cost, Owned, Rng, SearchSpace, Solution};

/// Until evaluations have been timed, a budget is only taken to be small. If they prove quick,
/// remembering them takes longer than they do. So a walk has at most this many steps until then.
const UNTIMED_STEPS: u64 = 8;

/// Without `trials` it is just the `round`, as a search may drop its trials at any round.
pub struct Memoised<'a, S: SearchSpace, C, R> {
    pub space: &'a S,
    pub round: &'a mut R,
    pub trials: Option<&'a mut Trials<BatOf<S, C>>>,
}

impl<S: SearchSpace, C: Cost, R: Bookkeeping<S, C>> Memoised<'_, S, C, R> {
    /// The front of all that the search has evaluated, if there are several objectives.
    pub fn front(&self) -> Option<&Front<S::Point, C>> {
        self.round.front()
    }
}

impl<S: SearchSpace, C, R> Sealed for Memoised<'_, S, C, R> {}

impl<S: SearchSpace, C: Cost, R: Bookkeeping<S, C>> Evaluate<S, C> for Memoised<'_, S, C, R> {
    fn budget(&self) -> Budget {
        let budget = self.round.budget();
        self.trials.as_ref().map_or(budget, |trials| trials.with_repeats(budget))
    }

    fn capabilities(&self) -> Capabilities {
        self.round.capabilities()
    }

    fn build<T: Send>(
        &mut self,
        count: usize,
        rng: &mut Rng,
        make: impl Fn(usize, &mut Rng) -> T + Sync,
    ) -> Result<Vec<T>, Halt> {
        self.round.build(count, rng, make)
    }

    fn build_and_evaluate(
        &mut self,
        count: usize,
        rng: &mut Rng,
        make: impl Fn(usize, &mut Rng) -> Owned<S> + Sync,
    ) -> Result<Vec<BatOf<S, C>>, Halt> {
        if self.trials.is_none() {
            return self.round.build_and_evaluate(count, rng, make);
        }
        let mut found = Vec::new();
        while found.len() < count {
            let end = count.min(found.len().saturating_add(affordable(self.round.budget())));
            let mut points = Vec::new();
            for index in found.len()..end {
                points.push(make(index, rng));
            }
            found.append(&mut self.evaluate_all(points)?);
        }
        Ok(found)
    }

    fn spawn(&mut self, count: usize, rng: &mut Rng) -> Result<Vec<BatOf<S, C>>, Halt> {
        if self.trials.is_none() {
            return self.round.spawn(count, rng);
        }
        let mut starts = Vec::new();
        for _ in 0..count {
            starts.push(self.round.construct(rng)?.unwrap_or_else(|| self.space.sample(rng)));
        }
        self.evaluate_all(starts)
    }

    /// A batch that repeats have thinned is filled with other points near the first.
    fn evaluate_all(&mut self, points: Vec<Owned<S>>) -> Result<Vec<BatOf<S, C>>, Halt> {
        let (space, Some(trials)) = (self.space, &mut self.trials) else {
            return self.round.evaluate_all(points);
        };
        let mut candidates = Candidates::new(space, &trials.fingerprints, &[]);
        for point in &points {
            candidates.take_if_new(point.clone());
        }
        let (new, budget) = (candidates.taken.len(), self.round.budget());
        if let Some(first) = points.first().map(Borrow::borrow) {
            let wanted = new.next_multiple_of(budget.batch).min(affordable(budget));
            candidates.fill(first, wanted, &mut Rng::new(space.fingerprint(first)));
        }
        for trial in &self.round.evaluate_all(candidates.taken)? {
            trials.note(space, trial);
        }
        trials.repeats += (points.len() - new) as u64;

        let mut found = Vec::with_capacity(points.len());
        for point in points {
            let trial =
                trials.recall(space.fingerprint(point.borrow())).expect("all have been noted");
            found.push(Solution::new(point, trial.score().clone()));
        }
        Ok(found)
    }

    fn exchange(&mut self, points: Vec<Owned<S>>) -> Result<Vec<BatOf<S, C>>, Halt> {
        if self.trials.is_none() { self.round.exchange(points) } else { self.evaluate_all(points) }
    }

    fn walk(
        &mut self,
        start: &BatOf<S, C>,
        steps: u64,
        walker: &mut impl Walker<S, C>,
        rng: &mut Rng,
    ) -> Result<Walked<S::Point, C>, Halt> {
        if self.trials.is_none() {
            return self.round.walk(start, steps, walker, rng);
        }
        let budget = self.round.budget();
        let is_untimed = budget.left.is_none_or(|left| left > SMALL_BUDGET);
        let steps = if is_untimed { steps.min(UNTIMED_STEPS) } else { steps };
        let walk = Walk::new(self.space, start, affordable_batch(budget));
        let walked =
            WholePoints::walk(walk, steps, &mut |points| self.evaluate_all(points), walker, rng);
        self.round.count_moves(walker.moves());
        walked
    }
}
