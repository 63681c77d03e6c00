//! Suggesting a move: which variable, and which choice for it.

use rand::RngExt;

use super::Writer;
use super::best::Best;
use super::orders::bring_beside;
use super::suspects::{draw_choice, is_change};
use crate::model::Number;
use crate::model::engine::Trial;
use crate::model::engine::slices::{RARE, SliceEngine};
use crate::model::moves::{Halted, Written};
use crate::model::number::{HARD, SOFT};
use crate::model::spaces::SliceSpace;
use crate::space::Values;

/// The share of suggestions that go to a broken place, if there is one and there are soft rules.
const FOCUS: f64 = 0.5;

/// With more broken places than this, a swap is as often between two of them.
const MANY: usize = 16;

/// The most values that are priced in one scan of a variable that lacks a table.
const LONGEST_SCAN: u64 = 256;

/// Scans price so many values for each suggestion on average, which takes about as long as reading
/// the longest row of a table.
const SCAN_RATION: f64 = 16.0;

/// So many entries of a table's row are read in one unit of the engine's work.
const ENTRIES_PER_WORK: u64 = 2;

impl<S: SliceSpace, N: Number> Writer<'_, '_, '_, S, N> {
    #[inline(always)]
    pub(super) fn suggest(&mut self) -> Written {
        let (point, broken) = (self.point, &self.engine.ledger.broken);
        if point.is_empty() {
            return Ok(false);
        }
        let level = if broken[HARD].len() > 0 { HARD } else { SOFT };
        let (broken, has_soft) = (broken[level].len(), self.engine.parts.has_level[SOFT]);
        let is_telling = broken > 0 && (level == HARD || RARE * broken <= point.len());
        let is_focused = is_telling && (!has_soft || self.rng.chance(FOCUS));
        let suspect = if is_focused { self.pick_suspect(level) } else { None };
        let variable = suspect.unwrap_or_else(|| self.sweep_on());
        if S::IS_ORDER
            && let (Some(tour), Some(near)) = (&self.engine.nodes.tour, &self.moves.near)
        {
            let items = S::items(point);
            let beside = tour.position(near.pick(items[variable], self.rng));
            let step = bring_beside(items, variable, beside, self.rng);
            return Ok(step.map(|step| S::reorder(step, self.step)).is_some());
        }
        if self.layout().lacks_table(variable) && self.is_scan_due(variable) {
            return self.write_scanned(variable);
        }
        let layout = &*self.engine.nodes.layout;
        let has_row = layout.tables.row(variable).is_some();
        let is_tabulated =
            has_row && (!self.engine.nodes.has_closures || layout.is_tabulated(variable));
        let others = self.engine.parts.space.choices(variable).last_rank();
        // A row that knows only some of the rules is still a hint.
        let choice = if others > 1 && (is_tabulated || has_row && self.rng.chance(FOCUS)) {
            let (mut best, direction, rng) =
                (Best::default(), self.moves.direction, &mut *self.rng);
            visit_row(self.engine, point, variable, |choice, trial| {
                best.offer(trial.change.rank(direction), choice, rng);
            });
            self.engine.ledger.work += others / ENTRIES_PER_WORK;
            best.item
        } else if S::IS_ORDER && suspect.is_some() {
            // One swap may fix two places. Other partners come in turn, which is kind to the cache.
            let is_crowded = broken > MANY && self.rng.chance(FOCUS);
            let partner = if is_crowded { self.pick_suspect(level) } else { None };
            let partner = partner.unwrap_or_else(|| self.sweep_on()) as i64;
            is_change::<S>(point, variable, partner).then_some(partner)
        } else if suspect.is_some() || is_tabulated {
            draw_choice(self.engine, point, variable, self.rng)
        } else {
            // Nothing is known of the variable, and the space aims its own moves by what it learns.
            None
        };
        Ok(choice.map(|choice| S::choose(variable, choice, self.step)).is_some())
    }

    fn is_scan_due(&mut self, variable: usize) -> bool {
        let others = self.layout().domains.of(variable).last_rank();
        let scanned = others.min(LONGEST_SCAN) as f64;
        // The less a scan sees of a quantity's range, the better steps do in its place.
        let is_quantity = self.engine.parts.space.is_quantity(variable);
        let worth = if is_quantity { scanned / others as f64 } else { 1.0 };
        others > 1 && self.rng.chance(worth * (SCAN_RATION / scanned).min(1.0))
    }

    /// Prices the other values of `variable`, or a run of them, and writes the move to the best.
    fn write_scanned(&mut self, variable: usize) -> Written {
        let last = self.layout().domains.of(variable).last_rank();
        let (mut best, mut rank) = (Best::default(), self.rng.random_range(0..=last));
        for _ in 0..=last.min(LONGEST_SCAN) {
            let choice = self.layout().domains.of(variable).nth(rank);
            if is_change::<S>(self.point, variable, choice) {
                let change = self.try_choice(variable, choice)?.change;
                best.offer(change.rank(self.moves.direction), choice, self.rng);
            }
            rank = if rank == last { 0 } else { rank + 1 };
        }
        Ok(best.item.map(|choice| S::choose(variable, choice, self.step)).is_some())
    }

    /// Writes the move of one `choice`, and prices it.
    pub(super) fn try_choice(&mut self, variable: usize, choice: i64) -> Result<Trial<N>, Halted> {
        S::choose(variable, choice, self.step);
        self.engine.inspect(self.point, self.step, |_| {}).ok_or(Halted::ByRule)
    }

    fn sweep_on(&mut self) -> usize {
        let variables = self.point.len();
        let next = self.moves.sweep.map_or_else(|| self.rng.below(variables), |last| last + 1);
        *self.moves.sweep.insert(if next < variables { next } else { 0 })
    }
}

/// Visits the other values that `variable` may take, each with what it does to the tabulated parts.
#[inline]
pub fn visit_row<S: SliceSpace, N: Number>(
    engine: &SliceEngine<S, N>,
    point: &S::Point,
    variable: usize,
    mut visit: impl FnMut(i64, Trial<N>),
) {
    let Some(gains) = &engine.nodes.gains else { return };
    let (now, values) = (S::number(point[variable]), engine.parts.space.choices(variable));
    let has_gaps = matches!(values, Values::List(_));
    gains.visit_row(variable, now, |value, trial| {
        if !has_gaps || values.contains(value) {
            visit(value, trial);
        }
    });
}
