//! Taking in warm starts.

use std::collections::BTreeSet;

use super::evaluate::{Evaluator, Found};
use crate::cost::{IsPareto, TOLERATED_ROUNDINGS};
use crate::front::Cloud;
use crate::optimizer::{Halt, Round};
use crate::sorting::sort_by_key;
use crate::{Cost, CostOf, Objective, Owned, Score, SearchSpace, Solution};

/// A known cost is far off if it errs by this share of the spread of all. Less may be mild noise.
const STALE_SHARE: f64 = 0.1;

/// Known costs are taken to be of another objective once most of so many have proved far off.
const FEWEST_STALE: usize = 3;

/// The gap from the best of some sorted `scores` to nearly the worst, which may have diverged.
fn spread<'a, C: Cost>(scores: impl Iterator<Item = &'a Score<C>>) -> f64 {
    let costs = Vec::from_iter(scores.filter_map(Score::cost));
    costs.first().map_or(0.0, |best| best.gap(costs[costs.len() * 9 / 10]).size)
}

impl<O: Objective<S>, S: SearchSpace> Evaluator<'_, O, S> {
    /// Takes in points whose costs are said to be `known`, and gives those that an optimizer may
    /// start from. Only an evaluation enters the record, so those that would win are evaluated.
    pub fn enter_known(&mut self, known: &[Found<O, S>]) -> Result<Vec<Found<O, S>>, Halt> {
        if known.is_empty() {
            return Ok(Vec::new());
        }
        let mut starts = known.to_vec();
        let mut unchecked = Vec::from_iter(0..starts.len());
        // Under noise only an audit sets a record.
        let are_stale =
            if self.is_noisy() { Ok(false) } else { self.check_known(&mut starts, &mut unchecked) };
        if let Some(log) = &mut self.record.annex.log {
            log.add_known(&starts);
        }
        if are_stale? {
            let unchecked = BTreeSet::from_iter(unchecked);
            let checked = starts.into_iter().enumerate().filter(|(at, _)| !unchecked.contains(at));
            return Ok(checked.map(|(_, start)| start).collect());
        }
        if self.is_tracked() {
            // A tracker would carry a wrong cost into every price of its walk.
            let unknown = Score::last(self.record.best_score.direction());
            for index in unchecked {
                starts[index] = starts[index].rescored(unknown.clone());
            }
        }
        Ok(starts)
    }

    /// Evaluates the `starts` that would be reported, until none of the `unchecked` would be or half
    /// of the budget is gone. It says whether most of their costs were far off.
    fn check_known(
        &mut self,
        starts: &mut [Found<O, S>],
        unchecked: &mut Vec<usize>,
    ) -> Result<bool, Halt> {
        sort_by_key(unchecked, |&index| starts[index].score());
        let tolerance = STALE_SHARE * spread(unchecked.iter().map(|&index| starts[index].score()));
        let mut allowance = self.left().map_or(u64::MAX, |left| (left / 2).max(1));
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
    fn winners(&self, starts: &[Found<O, S>], unchecked: &[usize], most: u64) -> Vec<usize> {
        let (space, mut kept) = (self.oracle.context.space, self.record.kept.clone());
        let (mut best, mut winners) = (&self.record.best_score, Vec::new());
        for (at, start) in unchecked.iter().map(|&index| &starts[index]).enumerate() {
            let (point, score) = (start.point(), start.score());
            let is_admitted = kept.admits(score);
            if score < best || (is_admitted && !kept.holds(space, point)) {
                winners.push(at);
                kept.offer(space, point, score);
                best = best.min(score);
            } else if !is_admitted && !CostOf::<O, S>::IS_PARETO {
                break;
            }
        }
        let most = most.min(winners.len() as u64) as usize;
        if CostOf::<O, S>::IS_PARETO && (2..winners.len()).contains(&most) {
            let front = winners.iter().map(|&at| &starts[unchecked[at]]);
            let mut is_kept = Cloud::of(front).thinned(most).into_iter();
            winners.retain(|_| is_kept.next() == Some(true));
        }
        winners.truncate(most);
        winners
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
