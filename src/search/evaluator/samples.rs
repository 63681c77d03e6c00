//! Evaluating a noisy objective: single samples, and their means.

use super::evaluate::Evaluator;
use crate::optimizer::Halt;
use crate::optimizer::race::crossed;
use crate::search::termination::{Ending, StopReason};
use crate::{CostOf, Objective, Score, SearchSpace};

impl<O: Objective<S>, S: SearchSpace> Evaluator<'_, O, S> {
    /// Pushes the mean of each point over the budget's scenarios, unless the round ends first.
    pub(super) fn measure_means(
        &mut self,
        points: &[&S::Point],
        scores: &mut Vec<Score<CostOf<O, S>>>,
    ) -> Result<(), Halt> {
        let (scenarios, mut samples) = (self.budget.scenarios, Vec::new());
        let (repeated, each) = crossed(points, &scenarios.seeds());
        let measured = self.measure_in(&repeated, &each, &mut samples);
        scores.extend(samples.chunks_exact(scenarios.count).map(Score::mean));
        measured
    }

    /// Does `work` as if only so many evaluations were `left`. It gives nothing if they ran out.
    pub fn within<T>(
        &mut self,
        left: Option<u64>,
        work: impl FnOnce(&mut Self) -> Result<T, Halt>,
    ) -> Result<Option<T>, Halt> {
        let whole = self.budget;
        if let Some(left) = left {
            self.budget.left = Some(self.made().saturating_add(left));
            self.budget.limit =
                whole.limit.min(self.record.counts.evaluations.saturating_add(left));
        }
        self.skip_beats();
        let result = work(self);
        let ran_out =
            self.ending.take_if(|it| matches!(it, Ending::Stopped(StopReason::MaxEvaluations)));
        self.budget = whole;
        self.skip_beats();
        if ran_out.is_some() { Ok(None) } else { result.map(Some) }
    }
}
