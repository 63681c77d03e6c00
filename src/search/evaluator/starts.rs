//! Taking in warm starts.

use super::evaluate::{Evaluator, Found};
use super::known_costs::KnownCosts;
use crate::optimizer::Halt;
use crate::{Cost, SearchSpace};

impl<S: SearchSpace, C: Cost> Evaluator<'_, S, C> {
    /// Takes in points whose costs are said to be `known`, and gives those that an optimizer may
    /// start from. Only an evaluation enters the record, so those that would win are evaluated.
    pub fn enter_known(&mut self, known: &[Found<S, C>]) -> Result<Vec<Found<S, C>>, Halt> {
        if known.is_empty() {
            return Ok(Vec::new());
        }
        let mut known = KnownCosts::new(known.to_vec(), self.budget().left);
        let checked = self.check_known(&mut known);
        self.log_known(&known.starts);
        checked?;
        Ok(known.into_trusted(self.oracle.context.capabilities.is_tracked))
    }

    fn check_known(&mut self, known: &mut KnownCosts<S::Point, C>) -> Result<(), Halt> {
        loop {
            let points = known.next_checks(self.space(), &self.record);
            if points.is_empty() {
                return Ok(());
            }
            for found in &self.evaluate_all(points)? {
                known.hear(found);
            }
        }
    }

    /// Begins any log with the starts whose costs are `known`.
    pub fn log_known(&mut self, known: &[Found<S, C>]) {
        if let Some(log) = &mut self.record.annex.log {
            log.add_known(known);
        }
    }
}
