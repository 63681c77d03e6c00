//! Taking in warm starts.

use super::evaluate::{Evaluator, Found};
use crate::cost::{IsPareto, TOLERATED_ROUNDINGS};
use crate::front::Cloud;
use crate::optimizer::{Halt, order_of_scores};
use crate::{Cost, Score, SearchSpace};

/// A known cost is far off if it errs by this share of the spread of all. Less may be mild noise.
const STALE_SHARE: f64 = 0.1;

/// Known costs are taken to be of another objective once most of so many have proved far off.
const FEWEST_STALE: usize = 3;

/// The gap from the best of some sorted `scores` to nearly the worst, which may have diverged.
fn spread<'a, C: Cost>(scores: impl Iterator<Item = &'a Score<C>>) -> f64 {
    let costs = Vec::from_iter(scores.filter_map(Score::cost));
    costs.first().map_or(0.0, |best| best.gap(costs[costs.len() * 9 / 10]).size)
}

impl<S: SearchSpace, C: Cost> Evaluator<'_, S, C> {
    /// Takes in points whose costs are said to be `known`, and gives those that an optimizer may
    /// start from. Only an evaluation enters the record, so those that would win are evaluated.
    pub fn enter_known(&mut self, known: &[Found<S, C>]) -> Result<Vec<Found<S, C>>, Halt> {
        if known.is_empty() {
            return Ok(Vec::new());
        }
        let mut starts = known.to_vec();
        let mut unchecked = order_of_scores(&starts);
        let are_stale = self.check_known(&mut starts, &mut unchecked);
        self.log_known(&starts);
        if are_stale? {
            let mut is_checked = vec![true; starts.len()];
            for index in unchecked {
                is_checked[index] = false;
            }
            let mut is_checked = is_checked.into_iter();
            starts.retain(|_| is_checked.next() == Some(true));
            return Ok(starts);
        }
        if self.oracle.context.capabilities.is_tracked {
            // A tracker would carry a wrong cost into every price of its walk.
            let unknown = Score::last(self.record.best_score.direction());
            for index in unchecked {
                starts[index] = starts[index].rescored(unknown.clone());
            }
        }
        Ok(starts)
    }

    /// Evaluates the `starts` that would be reported, until none of the `unchecked`, which are best
    /// first, would be or half of the budget is gone. It says whether most of their costs were far off.
    fn check_known(
        &mut self,
        starts: &mut [Found<S, C>],
        unchecked: &mut Vec<usize>,
    ) -> Result<bool, Halt> {
        let tolerance = STALE_SHARE * spread(unchecked.iter().map(|&index| starts[index].score()));
        let mut allowance = self.budget().left.map_or(u64::MAX, |left| (left / 2).max(1));
        let (mut checked, mut far_off) = (0, 0);
        loop {
            let are_stale = 2 * far_off > checked;
            if are_stale && checked >= FEWEST_STALE {
                return Ok(true);
            }
            let mut winners = self.winners(starts, unchecked, allowance);
            let costed = unchecked.partition_point(|&index| starts[index].score().cost().is_some());
            if winners.is_empty() && are_stale && allowance > 0 && costed > 0 {
                // One wrong cost may be a slip, so a typical start is checked too.
                winners.push(costed / 2);
            }
            if winners.is_empty() {
                return Ok(are_stale);
            }
            allowance -= winners.len() as u64;
            let points = winners.iter().map(|&at| starts[unchecked[at]].point().to_owned());
            let found = self.evaluate_all(points.collect())?;
            for (&at, found) in winners.iter().zip(found).rev() {
                let start = &mut starts[unchecked.remove(at)];
                let gap = start.score().gap(found.score());
                checked += 1;
                far_off +=
                    usize::from(gap.size > tolerance && gap.exceeds_roundings(TOLERATED_ROUNDINGS));
                *start = found;
            }
        }
    }

    /// The positions among `unchecked`, which is in order of rank, of at `most` so many starts that
    /// would be reported if their costs were true. A front with more is thinned evenly.
    fn winners(&self, starts: &[Found<S, C>], unchecked: &[usize], most: u64) -> Vec<usize> {
        let (space, mut kept) = (self.oracle.context.space, self.record.kept.clone());
        let (mut best, mut winners) = (&self.record.best_score, Vec::new());
        for (at, start) in unchecked.iter().map(|&index| &starts[index]).enumerate() {
            let (point, score) = (start.point(), start.score());
            let is_admitted = kept.admits(score);
            if score < best || (is_admitted && !kept.holds(space, point)) {
                winners.push(at);
                kept.offer(space, point, score);
                best = best.min(score);
            } else if !is_admitted && !C::IS_PARETO {
                break;
            }
        }
        let most = most.min(winners.len() as u64) as usize;
        if C::IS_PARETO && (2..winners.len()).contains(&most) {
            let front = winners.iter().map(|&at| &starts[unchecked[at]]);
            let mut is_kept = Cloud::of(front).thinned(most).into_iter();
            winners.retain(|_| is_kept.next() == Some(true));
        }
        winners.truncate(most);
        winners
    }

    /// Begins any log with the starts whose costs are `known`.
    pub fn log_known(&mut self, known: &[Found<S, C>]) {
        if let Some(log) = &mut self.record.annex.log {
            log.add_known(known);
        }
    }
}
