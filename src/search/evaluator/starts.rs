//! Taking in warm starts.

use super::evaluate::{Evaluator, Found};
use crate::optimizer::{Halt, Round};
use crate::{CostOf, Objective, Owned, Score, SearchSpace, Solution};

impl<O: Objective<S>, S: SearchSpace> Evaluator<'_, O, S> {
    /// Enters points whose costs are `known`, and ends the round if one meets a stop. Under noise
    /// they set no record.
    pub fn enter_known(
        &mut self,
        known: &[(Owned<S>, CostOf<O, S>)],
    ) -> Result<Vec<Found<O, S>>, Halt> {
        let (space, config) = (self.oracle.context.space, self.oracle.context.config);
        let scored = |(point, cost): &(Owned<S>, CostOf<O, S>)| {
            Solution::new(point.clone(), Score::new(cost.clone(), config.direction))
        };
        let (found, mut met) = (Vec::from_iter(known.iter().map(scored)), None);
        for solution in found.iter().filter(|_| !config.is_noisy) {
            let (record, score) = (&mut self.record, solution.score());
            record.kept.offer(space, solution.point(), score);
            record.offer(solution);
            if *score < record.best_score {
                record.improve(score.clone(), record.counts.evaluations);
            }
            met = met.or(config.stop_at(score));
        }
        self.skip_beats();
        met.map_or(Ok(found), |reason| Err(self.stop(reason)))
    }

    /// Evaluates `starts`. Under noise they get at most half of the budget, which leaves room for an audit.
    pub fn evaluate_starts(&mut self, starts: &[Owned<S>]) -> Result<Vec<Found<O, S>>, Halt> {
        let affordable = match self.left().filter(|_| self.is_noisy()) {
            Some(left) => left / 2 / self.budget.scenarios.count as u64,
            None => u64::MAX,
        };
        let (paid, rest) = starts.split_at(affordable.min(starts.len() as u64) as usize);
        let mut found = self.evaluate_all(paid.to_vec())?;
        let unknown = Score::last(self.record.best_score.direction());
        found.extend(rest.iter().map(|start| Solution::new(start.clone(), unknown.clone())));
        Ok(found)
    }
}
