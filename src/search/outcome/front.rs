//! The Pareto front of an outcome.

use std::fmt;

use super::{Abbreviated, Outcome};
use crate::cost::IsPareto;
use crate::front::{Cloud, Volume, loss, thin};
use crate::search::config::Config;
use crate::search::record::Record;
use crate::{Cost, Error, Point, Result, Solution};

/// The comparisons that a hypervolume may take.
const HYPERVOLUME_WORK: usize = 1 << 29;

/// The front of `record`, thinned to the cap that is set or else to the `usual` one.
pub fn front_of<P: ?Sized + Point, C: Cost>(
    record: &Record<P, C>,
    usual: usize,
    config: &Config<C>,
) -> Vec<Solution<P, C>> {
    let best = record.best.iter().filter(|best| best.score().cost().is_some_and(C::is_feasible));
    if !C::IS_PARETO {
        return best.cloned().collect();
    }
    // The best of a float tracker is recounted even when there is no budget left to recount others.
    let mut front = Vec::from_iter(best.cloned());
    let is_new = |other: &&Solution<P, C>| {
        record.best.iter().all(|best| best.score().dominance(other.score()).is_none())
    };
    front.extend(record.kept.solutions().into_iter().filter(is_new).cloned());
    let meets = |solution: &Solution<P, C>| config.stop_at(solution.score()).is_some();
    let met = front.iter().find(|solution| meets(solution)).cloned();
    thin(&mut front, config.keep_best.unwrap_or(usual));
    if let Some(met) = met.filter(|_| !front.iter().any(meets)) {
        // It takes the place of a neighbour, and of an end only if there is nothing else.
        let (next, last) = (front.partition_point(|it| it.score() < met.score()), front.len() - 1);
        front[next.min(last.saturating_sub(1)).max(last.min(1))] = met;
    }
    front
}

/// Refuses a reference point that does not fit the cost.
pub fn ensure_reference<C: Cost>(reference: &[f64]) -> Result<()> {
    if reference.len() != C::OBJECTIVES || !reference.iter().all(|value| value.is_finite()) {
        let expected = format!("{} finite numbers, one for each objective", C::OBJECTIVES);
        return Err(Error::setting(
            "reference",
            format!("{:?}", Abbreviated(&reference)),
            expected,
        ));
    }
    Ok(())
}

impl<P: ?Sized + Point, C: Cost> Outcome<P, C> {
    /// For a [`Pareto`](crate::Pareto) cost, the feasible points that no other dominates, of all that were
    /// evaluated: one for each cost, best in the first objective first. It is empty if none was feasible.
    /// With one objective it is the best point alone.
    ///
    /// A front of more points than [`keep_best`](crate::Search::keep_best) allows, 5,000 by default,
    /// is thinned evenly, and keeps the best point in each objective.
    pub fn front(&self) -> &[Solution<P, C>] {
        match C::OBJECTIVES {
            _ if !self.is_feasible() => &[],
            1 => &self.solutions[..1],
            _ => &self.solutions,
        }
    }

    /// The point of the front that gives up least in any objective, as a share of the front's range
    /// in it; unless the front is empty.
    pub fn balanced(&self) -> Option<&Solution<P, C>> {
        Some(&self.front()[Cloud::of(self.front()).most_balanced()?])
    }

    /// The volume that the front dominates, up to a `reference` that gives the worst value of interest
    /// for each objective, in its own units (seconds, for a `Duration`). More is better.
    ///
    /// It is exact for two or three objectives, and for more unless that would take over about a
    /// second. It is then a repeatable estimate within 1%, which is five of its standard errors. That
    /// takes time in proportion to the points and the objectives: some seconds for 5,000 of 32.
    ///
    /// ```
    /// use microbat::prelude::*;
    ///
    /// let steps = |x: &[i64]| Pareto([x[0], 2 - x[0]]);
    /// let outcome = optimize(steps, IntegerSpace::new([0..=2]), Hybrid::default())?;
    /// assert_eq!(outcome.hypervolume([3.0, 3.0])?, 6.0);
    /// # Ok::<(), microbat::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Setting`], unless the reference has one finite number for each objective, and gives
    /// a volume that is neither too large nor too small for an `f64`.
    pub fn hypervolume(&self, reference: impl AsRef<[f64]>) -> Result<f64> {
        let reference = reference.as_ref();
        ensure_reference::<C>(reference)?;
        self.volume(reference).value().ok_or_else(|| {
            let expected =
                "one that gives a volume within the range of `f64`; scale the objectives";
            Error::setting("reference", format!("{:?}", Abbreviated(&reference)), expected)
        })
    }

    /// The hypervolume up to a `reference` that fits the cost.
    pub(crate) fn volume(&self, reference: &[f64]) -> Volume {
        let direction = self.solutions[0].score().direction();
        let loss = |(index, value)| self.cost.objective_at(index).sign(direction) * value;
        let losses: Vec<f64> = reference.iter().enumerate().map(loss).collect();
        Cloud::of(self.front()).hypervolume(&losses, HYPERVOLUME_WORK)
    }

    /// The size of the front, its range in each objective, and its balanced point.
    pub(super) fn summarise_front(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (front, size) = (self.front(), self.front().len());
        writeln!(f, "front        {size} point{}", if size == 1 { "" } else { "s" })?;
        let shown = |solution: Option<&Solution<P, C>>, index| {
            let cost = solution.and_then(|solution| solution.score().cost());
            cost.map_or(String::new(), |cost| format!("{:?}", cost.objective_at(index).exact))
        };
        for index in 0..C::OBJECTIVES {
            let order = |a: &&Solution<P, C>, b: &&Solution<P, C>| {
                loss(a.score(), index).total_cmp(&loss(b.score(), index))
            };
            let [best, worst, balanced] =
                [front.iter().min_by(order), front.iter().max_by(order), self.balanced()]
                    .map(|it| shown(it, index));
            writeln!(
                f,
                "objective {:<3}{best} at best, {worst} at worst, {balanced} balanced",
                index + 1
            )?;
        }
        self.balanced().iter().try_for_each(|it| self.summarise_point(f, "balanced", it.point()))
    }
}
