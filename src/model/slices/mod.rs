//! Pricing moves on bits, integers and orders.
//!
//! A part with few possible values is [tabulated](super::layout::tables), and priced from [gains](gains). Any other
//! is *tallied*: it keeps its totals, and calls its closures for what a move changes. A *place* is
//! where a rule can be broken: a tabulated part, a term, a group, or a slot of a `distinct`.

mod gains;
mod order;
mod repair;
mod suggest;
mod tallies;

use std::sync::Arc;

use super::blame::Broken;
use super::derived::{Derived, Prepared};
use super::layout::Layout;
use super::number::{Costs, HARD, SOFT};
use super::parts::Parts;
use super::spaces::SliceSpace;
use super::tracker::Pricer;
use super::{Model, Number};
use crate::objective::Preparation;
use crate::{Direction, Rng};
use gains::Gains;
use order::Tour;
use repair::Weights;
use tallies::Tallies;

/// Soft places are worth aiming at if there are this many variables for each that costs something.
const RARE: usize = 4;

/// A move on an order is priced at once if it changes at most so many variables. Longer ones are
/// rationed to so many variables for each move that is drawn.
const SHORT_MOVE: usize = 8;
const RATION: usize = 3;

/// So many variables are read in the time that one is priced.
const READS: usize = 8;

pub struct SlicePricer<'m, 'a, S: SliceSpace, N> {
    parts: &'m Parts<'a, S, N>,
    layout: Arc<Layout<N>>,
    direction: Direction,
    gains: Gains<N>,
    tallies: Tallies<'m, 'a, S, N>,
    tour: Option<Tour<'m, 'a, S, N>>,
    broken: [Broken; 2],
    weights: Weights,
    edits: Vec<(usize, S::Value)>,
    /// The variable that the sweep of suggestions has come to.
    sweep: Option<usize>,
    /// The variables that long moves may still change.
    credit: isize,
}

impl<S: SliceSpace, N: Number> SlicePricer<'_, '_, S, N> {
    /// Lists the variables that `step` changes, if any part reads them.
    fn list_edits(&mut self, point: &S::Point, step: &S::Move) {
        self.edits.clear();
        if !S::IS_ORDER || !self.layout.tallied.is_empty() {
            S::edits(point, step, &mut self.edits);
        }
    }

    /// The change that `step` makes, and the further change in the weighted violation.
    #[inline(never)]
    fn weigh(&mut self, point: &S::Point, step: &S::Move) -> Option<(Costs<N>, f64)> {
        self.list_edits(point, step);
        let (mut change, mut weighted) = (Costs::default(), 0.0);
        if !S::IS_ORDER {
            change = self.gains.change::<S>(point, &self.edits);
        }
        if !self.layout.tallied.is_empty() {
            let tallied;
            (tallied, weighted) =
                self.tallies.change(&self.layout, point, &self.edits, &self.weights.of_place)?;
            change = change.plus(tallied)?;
        }
        if let Some(tour) = self.tour.as_ref().filter(|_| S::IS_ORDER) {
            change = change.plus(tour.change(S::items(point), S::reordering(step))?)?;
        }
        Some((change, weighted))
    }
}

impl<'m, 'a, S: SliceSpace, N: Number> Pricer<'m, 'a, S, N> for SlicePricer<'m, 'a, S, N> {
    fn prepare(
        parts: &Parts<S, N>,
        derived: &Derived<S::Value, N>,
        preparation: &Preparation<'_>,
    ) -> Prepared<N> {
        let Preparation { direction, budget, stop, .. } = *preparation;
        let space = &parts.space;
        // If items repeat much, an item says little of where to go.
        let wants_near = !parts.links.is_empty() && space.size() <= 2 * space.item_count();
        let items = (space.item_count(), |item| space.holds(item));
        let near = wants_near.then(|| derived.near(parts, items, preparation));
        Prepared { direction, layout: Some(derived.layout(parts, budget, stop)), near }
    }

    fn new(parts: &'m Parts<'a, S, N>, prepared: Prepared<N>, point: &S::Point) -> Option<Self> {
        let (layout, direction) = (prepared.layout?, prepared.direction);
        let is_kept =
            [parts.has_level[HARD], parts.has_level[SOFT] && direction == Direction::Minimize];
        let mut broken =
            is_kept.map(|is_kept| Broken::new(if is_kept { layout.places } else { 0 }));
        let gains = Gains::new::<S>(Arc::clone(&layout), point, &mut broken);
        let tallies = Tallies::new(parts, &layout, point, &mut broken)?;
        if RARE * broken[SOFT].len() > point.len() {
            broken[SOFT] = Broken::default();
        }
        let tour = match parts.links.is_empty() {
            true => None,
            false => Some(Tour::new(parts, prepared.near, S::items(point))?),
        };
        let (weights, edits, sweep, credit) = Default::default();
        Some(Self {
            parts,
            layout,
            direction,
            gains,
            tallies,
            tour,
            broken,
            weights,
            edits,
            sweep,
            credit,
        })
    }

    #[inline(always)]
    fn change(&mut self, point: &S::Point, step: &S::Move) -> Option<Costs<N>> {
        match S::only_edit(point, step).filter(|_| self.layout.tallied.is_empty()) {
            Some(edit) => Some(self.gains.change_one::<S>(point, edit)),
            None => Some(self.weigh(point, step)?.0),
        }
    }

    #[inline]
    fn commit(&mut self, point: &S::Point, step: &S::Move) -> Option<()> {
        self.list_edits(point, step);
        for &edit in self.edits.iter().filter(|_| !S::IS_ORDER) {
            self.gains.commit::<S>(point, edit, &self.weights.of_place, &mut self.broken);
        }
        if !self.layout.tallied.is_empty() {
            self.tallies.commit(&self.layout, point, &self.edits, &mut self.broken)?;
        }
        self.tour
            .as_mut()
            .map_or(Some(()), |tour| tour.commit(S::items(point), S::reordering(step)))
    }

    #[inline]
    fn suggest(&mut self, point: &S::Point, step: &mut S::Move, rng: &mut Rng) -> Option<bool> {
        self.write_suggestion(point, step, rng)
    }

    fn skips(&mut self, point: &S::Point, step: &S::Move) -> bool {
        let is_linear =
            || !self.layout.tallied.is_empty() || self.tour.as_ref().is_some_and(Tour::is_directed);
        if !S::IS_ORDER || !is_linear() {
            return false;
        }
        let is_links = self.layout.tallied.is_empty();
        let length = order::length(S::reordering(step), is_links);
        self.credit += RATION as isize;
        if length > SHORT_MOVE {
            // Where items repeat, most of a long move may change nothing, and is only read.
            let reading = (length / READS) as isize;
            if self.credit < reading {
                return true;
            }
            self.list_edits(point, step);
            self.credit -= reading + if is_links { length } else { self.edits.len() } as isize;
        }
        false
    }

    fn stale_rule(parts: &Parts<S, N>, derived: &Derived<S::Value, N>) -> Option<u32> {
        derived.layouts().find_map(|layout| layout.tables.stale_rule(parts))
    }

    fn is_slow(&self) -> bool {
        !self.layout.tallied.is_empty()
    }

    fn can_repair(model: &Model<S, N>) -> bool {
        let parts = model.parts();
        parts.has_level[HARD] && parts.links.iter().all(|&part| parts.all[part].level == SOFT)
    }

    fn repair(
        &mut self,
        point: &S::Point,
        memory: u32,
        step: &mut S::Move,
        rng: &mut Rng,
    ) -> Option<bool> {
        self.write_repair(point, memory, step, rng)
    }
}
