//! Evaluating whole points, one at a time or on the threads.

use std::borrow::Borrow;

use super::{Lab, guarded};
use crate::optimizer::Halt;
use crate::search::crew::{Done, share};
use crate::{Cost, CostOf, Error, IntoCost, Objective, Owned, Score, SearchSpace};

type Scores<O, S> = Vec<Score<CostOf<O, S>>>;

#[inline]
pub(super) fn call<O: Objective<S>, S: SearchSpace>(
    objective: &O,
    point: &S::Point,
) -> Result<CostOf<O, S>, Error> {
    guarded(|| objective.evaluate(point).into_cost())?.map_err(Error::Objective)
}

impl<O: Objective<S>, S: SearchSpace> Lab<'_, O, S> {
    /// Whether points are better evaluated together than one after another.
    pub(super) fn evaluates_together(&self) -> bool {
        self.crew.is_some()
    }

    /// Evaluates `point` and pushes its score, even if that score ends the round.
    #[inline]
    pub(super) fn measure(
        &mut self,
        point: &S::Point,
        scores: &mut Scores<O, S>,
    ) -> Result<(), Halt> {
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
        let mut waiting = points;
        while !waiting.is_empty() {
            self.admit(true)?;
            // A gain may move the deadline, so the rest waits for the next pass.
            let allowed = (self.deadline - self.page.counts.evaluations).min(waiting.len() as u64);
            let mut answers = self.answer(&waiting[..allowed as usize]).into_iter();
            let (answered, rest) = waiting.split_at(answers.len());
            let settled = answered
                .iter()
                .zip(&mut answers)
                .try_for_each(|(point, answer)| self.settle(point.borrow(), answer, scores));
            self.page.counts.surplus += answers.len() as u64;
            settled?;
            waiting = rest;
        }
        Ok(())
    }

    /// The answers for the first few of `points`: all, unless the search is about to end.
    fn answer(&self, points: &[Owned<S>]) -> Vec<Result<CostOf<O, S>, Error>> {
        let rules = self.rules;
        share(self.crew, self.objective, points.len(), &|objective, index| {
            let value = call::<O, S>(objective, points[index].borrow());
            let ends = match &value {
                Ok(cost) => !cost.is_nan() && rules.stops.met_by(cost, rules.direction).is_some(),
                Err(_) => !rules.tolerate_failures,
            };
            Done { value, go_on: !ends && rules.interruption().is_none() }
        })
    }

    /// Enters the objective's answer for `point` in the books.
    #[inline]
    fn settle(
        &mut self,
        point: &S::Point,
        answer: Result<CostOf<O, S>, Error>,
        scores: &mut Scores<O, S>,
    ) -> Result<(), Halt> {
        self.page.counts.full += 1;
        match answer {
            Ok(cost) => self.settle_cost(cost, scores),
            Err(error) => {
                self.page.counts.evaluations += 1;
                self.page.counts.failed += 1;
                if !(self.rules.tolerate_failures && matches!(error, Error::Objective(_))) {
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
