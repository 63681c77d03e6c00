//! Evaluating whole points, one at a time or on the threads.

use std::borrow::Borrow;

use super::answer::{Answer, Reply};
use super::{Ending, Lab, guarded};
use crate::optimizer::Halt;
use crate::{Cost, CostOf, Error, IntoCost, Objective, Owned, Score, SearchSpace, Solution};

type Scores<O, S> = Vec<Score<CostOf<O, S>>>;

/// A checked float cost may be off by this many roundings: 1e-12 of an `f64`, 0.05% of an `f32`.
const TOLERATED_ROUNDINGS: f64 = 4096.0;

/// Whether two costs of one point differ by no more than rounding. A float that has fallen to
/// nearly nothing still carries the `coarsest` rounding of its past, which this keeps up to date.
pub(in crate::search) fn agree<C: Cost>(a: &C, b: &C, coarsest: &mut f64) -> bool {
    if a.is_nan() || b.is_nan() {
        return a.is_nan() == b.is_nan();
    }
    let mut gap = a.gap(b);
    *coarsest = coarsest.max(gap.rounding);
    if gap.rounding > 0.0 || C::LEVELS == 1 {
        gap.rounding = *coarsest;
    }
    !gap.exceeds_roundings(TOLERATED_ROUNDINGS)
}

#[inline]
pub(in crate::search) fn call<O: Objective<S>, S: SearchSpace>(
    objective: &O,
    point: &S::Point,
) -> Result<CostOf<O, S>, Error> {
    guarded(|| objective.evaluate(point).into_cost())?.map_err(Error::Objective)
}

impl<O: Objective<S>, S: SearchSpace> Lab<'_, O, S> {
    /// Whether points are better evaluated together than one after another.
    pub(super) fn evaluates_together(&self) -> bool {
        self.crew.is_some()
            || self.objective.is_batched()
            || self.rules.asks
            || self.aids.remote.farm.is_some()
    }

    #[inline]
    fn takes_detour(&self) -> bool {
        self.open_journal().is_some()
            || self.aids.cache.is_some()
            || self.aids.remote.farm.is_some()
    }

    /// Evaluates `point` and pushes its score, even if that score ends the round.
    #[inline]
    pub(super) fn measure(
        &mut self,
        point: &S::Point,
        scores: &mut Scores<O, S>,
    ) -> Result<(), Halt> {
        if self.objective.is_batched() || (!self.direct && self.takes_detour()) {
            return self.measure_together(&[point], scores);
        }
        self.admit(true)?;
        let answer = call(self.objective, point);
        self.settle(point, answer, scores)
    }

    /// As [`measure`](Self::measure) on each point in turn, whatever the number of threads.
    pub(super) fn measure_all(
        &mut self,
        points: &[Owned<S>],
        scores: &mut Scores<O, S>,
    ) -> Result<(), Halt> {
        if !self.evaluates_together() {
            return points.iter().try_for_each(|point| self.measure(point.borrow(), scores));
        }
        self.measure_together(&points.iter().map(Borrow::borrow).collect::<Vec<_>>(), scores)
    }

    #[inline(never)]
    fn measure_together(
        &mut self,
        mut waiting: &[&S::Point],
        scores: &mut Scores<O, S>,
    ) -> Result<(), Halt> {
        while !waiting.is_empty() {
            self.admit(true)?;
            // A gain may move the deadline, so the rest waits for the next pass.
            let allowed = (self.deadline - self.page.counts.evaluations).min(waiting.len() as u64);
            let replies = self.answer(&waiting[..allowed as usize]);
            let unbroken = replies.iter().take_while(|reply| reply.is_some()).count();
            let lacking = unbroken < replies.len();
            let mut replies =
                waiting.iter().zip(replies).filter_map(|(p, reply)| Some((*p, reply?)));
            let settled = (replies.by_ref().take(unbroken))
                .try_for_each(|(point, reply)| self.settle_reply(point, reply, scores));
            if settled.is_ok() && lacking && self.rules.asks {
                return Err(self.wait(replies));
            }
            self.skip_beats();
            if settled.is_err() {
                self.page.counts.surplus +=
                    replies.filter(|(_, reply)| !reply.cached).count() as u64;
                return settled;
            }
            waiting = &waiting[unbroken..];
        }
        Ok(())
    }

    /// Breaks off the round for want of an answer. Those told out of turn go on the page all the
    /// same, which counts only if the search is finished before the round is played again.
    fn wait<'p>(
        &mut self,
        told: impl Iterator<Item = (&'p S::Point, Reply<CostOf<O, S>>)>,
    ) -> Halt {
        let (halt, mut scores) = (self.end(Ending::Waiting), Vec::new());
        for (point, reply) in told {
            let _ = self.settle_reply(point, reply, &mut scores);
            if let Some(score) = scores.pop().filter(|score| *score <= self.page.record) {
                self.page.offer(&Solution::new(point.to_owned(), score));
            }
        }
        halt
    }

    fn settle_reply(
        &mut self,
        point: &S::Point,
        reply: Reply<CostOf<O, S>>,
        scores: &mut Scores<O, S>,
    ) -> Result<(), Halt> {
        self.page.counts.cached += u64::from(reply.cached);
        self.settle(point, reply.answer, scores)
    }

    /// Enters the objective's answer for `point` in the books.
    #[inline]
    fn settle(
        &mut self,
        point: &S::Point,
        answer: Answer<CostOf<O, S>>,
        scores: &mut Scores<O, S>,
    ) -> Result<(), Halt> {
        self.page.counts.full += 1;
        match answer {
            Ok(cost) => {
                let settled = self.settle_cost(cost, scores);
                scores.last().inspect(|score| self.page.nominate(self.space, point, score));
                settled
            }
            Err(error) => {
                self.page.counts.evaluations += 1;
                self.page.counts.failed += 1;
                if !self.rules.tolerates(&error) {
                    return Err(self.fail(error, Some(point.to_owned())));
                }
                scores.push(Score::last(self.rules.direction));
                Ok(())
            }
        }
    }

    /// Enters a cost, from the objective or its tracker, in the books.
    #[inline]
    pub(super) fn settle_cost(
        &mut self,
        cost: CostOf<O, S>,
        scores: &mut Scores<O, S>,
    ) -> Result<(), Halt> {
        let score = Score::new(cost, self.rules.direction);
        self.page.counts.nan += u64::from(score.cost().is_none());
        let booked = self.book(&score);
        scores.push(score);
        booked
    }
}
