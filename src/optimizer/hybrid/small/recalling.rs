//! A round that answers for a point that has been tried, so that it is not paid for again.

use std::borrow::Borrow;

use super::super::constants::small::UNTIMED_STEPS;
use super::{Candidates, Trials, affordable};
use crate::front::Front;
use crate::optimizer::hybrid::wrapping::{forward_round, neighbours};
use crate::optimizer::{Halt, Round, SMALL_BUDGET, Sealed, Walked, Walker};
use crate::{Cost, Owned, Rng, SearchSpace, Solution};

type Found<S, C> = Solution<<S as SearchSpace>::Point, C>;

/// Without `trials` it is just the `round`, so that the search is compiled once for both.
pub struct Recalling<'a, S: SearchSpace, C, R> {
    pub space: &'a S,
    pub round: &'a mut R,
    pub trials: Option<&'a mut Trials<Found<S, C>>>,
}

impl<S: SearchSpace, C, R> Sealed for Recalling<'_, S, C, R> {}

impl<S: SearchSpace, C: Cost, R: Round<S, C>> Round<S, C> for Recalling<'_, S, C, R> {
    forward_round!(C);

    /// Repeats count, or a walk that meets only those would never end.
    fn spent(&self) -> u64 {
        self.round.spent() + self.trials.as_ref().map_or(0, |trials| trials.repeats)
    }

    fn left(&self) -> Option<u64> {
        self.round.left()
    }

    fn front(&self) -> Option<&Front<S::Point, C>> {
        self.round.front()
    }

    fn build_and_evaluate(
        &mut self,
        count: usize,
        rng: &mut Rng,
        make: impl Fn(usize, &mut Rng) -> Owned<S> + Sync,
    ) -> Result<Vec<Found<S, C>>, Halt> {
        if self.trials.is_none() {
            return self.round.build_and_evaluate(count, rng, make);
        }
        let mut found = Vec::new();
        while found.len() < count {
            let indices = (found.len()..count).take(affordable(self.round));
            found.append(&mut self.evaluate_all(indices.map(|index| make(index, rng)).collect())?);
        }
        Ok(found)
    }

    fn spawn(&mut self, count: usize, rng: &mut Rng) -> Result<Vec<Found<S, C>>, Halt> {
        if self.trials.is_none() {
            return self.round.spawn(count, rng);
        }
        let start = |_| Ok(self.round.construct(rng)?.unwrap_or_else(|| self.space.sample(rng)));
        let starts = (0..count).map(start).collect::<Result<_, _>>()?;
        self.evaluate_all(starts)
    }

    fn evaluate(&mut self, point: Owned<S>) -> Result<Found<S, C>, Halt> {
        match self.trials {
            Some(_) => Ok(self.evaluate_all(vec![point])?.remove(0)),
            None => self.round.evaluate(point),
        }
    }

    /// A batch that repeats have thinned is filled with other points near the first.
    fn evaluate_all(&mut self, points: Vec<Owned<S>>) -> Result<Vec<Found<S, C>>, Halt> {
        let (space, Some(trials)) = (self.space, &mut self.trials) else {
            return self.round.evaluate_all(points);
        };
        let mut candidates = Candidates::new(space, &trials.seen, trials.all.len());
        points.iter().for_each(|point| candidates.take_if_new(point.clone()));
        let new = candidates.taken.len();
        if let Some(first) = points.first().map(Borrow::borrow) {
            let rng = &mut Rng::new(space.fingerprint(first));
            candidates.fill(
                first,
                new.next_multiple_of(self.round.batch()).min(affordable(self.round)),
                rng,
            );
        }
        for trial in self.round.evaluate_all(candidates.taken)? {
            trials.note(space, &trial);
        }
        trials.repeats += (points.len() - new) as u64;
        let recalled = |point: Owned<S>| {
            let arrival = trials.seen.first(space.fingerprint(point.borrow()));
            Solution::new(
                point,
                trials.arrivals[arrival.expect("all have been noted")].score().clone(),
            )
        };
        Ok(points.into_iter().map(recalled).collect())
    }

    fn walk(
        &mut self,
        start: &Found<S, C>,
        steps: u64,
        walker: &mut impl Walker<S, C>,
        rng: &mut Rng,
    ) -> Result<Walked<S::Point, C>, Halt> {
        if self.trials.is_none() {
            return self.round.walk(start, steps, walker, rng);
        }
        // Until evaluations have been timed, a budget is only taken to be small. If they prove
        // quick, remembering them takes longer than they do, so the first walk is short.
        let is_untimed = self.round.left().is_none_or(|left| left > SMALL_BUDGET);
        let steps = if is_untimed { steps.min(UNTIMED_STEPS) } else { steps };
        let (mut end, mut best, mut moves) = (start.clone(), start.clone(), Vec::new());
        moves.resize_with(self.batch().min(affordable(self.round)), S::Move::default);
        let mut walk = || {
            for _ in (0..steps.max(1)).step_by(moves.len()) {
                let found = self.evaluate_all(neighbours(
                    self.space,
                    end.point(),
                    &mut moves,
                    walker,
                    rng,
                ))?;
                let scores = Vec::from_iter(found.iter().map(|it| it.score().clone()));
                if let Some(slot) = walker.choose(end.point(), end.score(), &moves, &scores, rng) {
                    end = found[slot].clone();
                }
                best = found
                    .into_iter()
                    .fold(best.clone(), |a, b| if b.score() < a.score() { b } else { a });
            }
            Ok(())
        };
        let walked = walk();
        self.round.count_moves(walker.moves());
        walked.map(|()| Walked { end, best })
    }
}
