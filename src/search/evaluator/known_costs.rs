//! Which of the warm starts whose costs are said to be known must be evaluated all the same.

use crate::cost::{IsPareto, TOLERATED_ROUNDINGS};
use crate::front::Cloud;
use crate::optimizer::order_of_scores;
use crate::search::record::Record;
use crate::{Cost, Point, Score, SearchSpace, Solution};

/// A known cost is far off if it errs by this share of the spread of all. Less may be mild noise.
const STALE_SHARE: f64 = 0.1;

/// Known costs are taken to be of another objective once most of so many have proved far off.
const FEWEST_STALE: usize = 3;

pub struct KnownCosts<P: ?Sized + Point, C> {
    /// The starts, with the true costs of those that have been checked.
    pub starts: Vec<Solution<P, C>>,
    /// The indices of those that have not been, best first.
    unchecked: Vec<usize>,
    /// The indices of those that are being checked.
    awaited: Vec<usize>,
    tolerance: f64,
    /// How many more may be checked.
    allowance: u64,
    checked: usize,
    pub far_off: usize,
}

/// The gap from the best of some sorted `scores` to nearly the worst, which may have diverged.
fn spread<'a, C: Cost>(scores: impl Iterator<Item = &'a Score<C>>) -> f64 {
    let costs = Vec::from_iter(scores.filter_map(Score::cost));
    costs.first().map_or(0.0, |best| best.gap(costs[costs.len() * 9 / 10]).size)
}

impl<P: ?Sized + Point, C: Cost> KnownCosts<P, C> {
    /// The checks may take half of the evaluations that are `left`.
    pub fn new(starts: Vec<Solution<P, C>>, left: Option<u64>) -> Self {
        let unchecked = order_of_scores(&starts);
        let tolerance = STALE_SHARE * spread(unchecked.iter().map(|&index| starts[index].score()));
        let allowance = left.map_or(u64::MAX, |left| (left / 2).max(1));
        Self {
            starts,
            unchecked,
            awaited: Vec::new(),
            tolerance,
            allowance,
            checked: 0,
            far_off: 0,
        }
    }

    /// The points to evaluate next: those that would enter the `record`. There are none at the end.
    pub fn next_checks<S: SearchSpace<Point = P>>(
        &mut self,
        space: &S,
        record: &Record<P, C>,
    ) -> Vec<P::Owned> {
        if self.are_stale() && self.checked >= FEWEST_STALE {
            return Vec::new();
        }
        let mut winners = self.winners(space, record);
        let costed =
            self.unchecked.partition_point(|&index| self.starts[index].score().cost().is_some());
        if winners.is_empty() && self.are_stale() && self.allowance > 0 && costed > 0 {
            // One wrong cost may be a slip, so a typical start is checked too.
            winners.push(costed / 2);
        }
        self.allowance -= winners.len() as u64;
        self.awaited = winners.iter().map(|&at| self.unchecked[at]).collect();
        for &at in winners.iter().rev() {
            self.unchecked.remove(at);
        }
        self.awaited.iter().map(|&index| self.starts[index].point().to_owned()).collect()
    }

    /// Takes the true cost of a start that is being checked, if `found` is one.
    pub fn hear(&mut self, found: &Solution<P, C>) {
        let is_same = |&index: &usize| self.starts[index].point() == found.point();
        if let Some(at) = self.awaited.iter().position(is_same) {
            let start = &mut self.starts[self.awaited.remove(at)];
            let gap = start.score().gap(found.score());
            self.checked += 1;
            self.far_off += usize::from(
                gap.size > self.tolerance && gap.exceeds_roundings(TOLERATED_ROUNDINGS),
            );
            *start = found.clone();
        }
    }

    pub fn is_waiting(&self) -> bool {
        !self.awaited.is_empty()
    }

    /// The starts that an optimizer may go on from, for an objective that may be `tracked`.
    pub fn into_trusted(mut self, is_tracked: bool) -> Vec<Solution<P, C>> {
        if self.are_stale() {
            let mut is_checked = vec![true; self.starts.len()];
            for index in self.unchecked {
                is_checked[index] = false;
            }
            let mut is_checked = is_checked.into_iter();
            self.starts.retain(|_| is_checked.next() == Some(true));
        } else if is_tracked {
            // A tracker would carry a wrong cost into every price of its walk.
            for index in self.unchecked {
                let start = &mut self.starts[index];
                *start = start.rescored(Score::last(start.score().direction()));
            }
        }
        self.starts
    }

    /// Whether most of the costs that have been checked were far off.
    fn are_stale(&self) -> bool {
        2 * self.far_off > self.checked
    }

    /// The positions among the unchecked of the starts that would be reported if their costs were true,
    /// as far as the allowance goes. A front with more is thinned evenly.
    fn winners<S: SearchSpace<Point = P>>(&self, space: &S, record: &Record<P, C>) -> Vec<usize> {
        let (starts, unchecked, mut kept) = (&self.starts, &self.unchecked, record.kept.clone());
        let (mut best, mut winners) = (&record.best_score, Vec::new());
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
        let most = self.allowance.min(winners.len() as u64) as usize;
        if C::IS_PARETO && (2..winners.len()).contains(&most) {
            let front = winners.iter().map(|&at| &starts[unchecked[at]]);
            let mut is_kept = Cloud::of(front).thinned(most).into_iter();
            winners.retain(|_| is_kept.next() == Some(true));
        }
        winners.truncate(most);
        winners
    }
}
