//! Suggesting a move: which variable, and which choice for it.

use rand::RngExt;

use super::SlicePricer;
use super::tallies::key_place;
use crate::Rng;
use crate::model::Number;
use crate::model::number::{Costs, HARD, Level, Rank, SOFT};
use crate::model::part::Form;
use crate::model::spaces::SliceSpace;

/// The share of suggestions that go to a broken place, if there is one and there are soft rules.
const FOCUS: f64 = 0.5;

/// With more broken places than this, a swap is as often between two of them.
const MANY: usize = 16;

/// The most variables that are looked at for one that shares a key or could join a group. A term
/// or a sum of more is no hint of which to change.
const MOST_PROBES: usize = 128;

/// The most values that are priced in one scan of a variable that lacks a table.
const LONGEST_SCAN: u64 = 256;

/// Scans price so many values for each suggestion on average, which takes about as long as reading
/// the longest row of a table.
const SCAN_RATION: f64 = 16.0;

/// The item of least rank so far, and a random one of equals.
pub struct Best<T> {
    pub rank: Rank,
    pub item: Option<T>,
    ties: usize,
}

impl<T> Default for Best<T> {
    fn default() -> Self {
        Self { rank: [f64::INFINITY; 2], item: None, ties: 0 }
    }
}

impl<T> Best<T> {
    #[inline]
    pub fn offer(&mut self, rank: Rank, item: T, rng: &mut Rng) {
        if rank[0] <= self.rank[0] && rank <= self.rank {
            self.ties = if rank == self.rank { self.ties + 1 } else { 1 };
            if self.ties == 1 || rng.below(self.ties) == 0 {
                (self.rank, self.item) = (rank, Some(item));
            }
        }
    }
}

/// A broken place.
#[derive(Clone, Copy)]
pub struct Blamed<'m> {
    pub place: usize,
    /// The place that holds its weight.
    pub weight: usize,
    /// Those of its part.
    pub variables: &'m [u32],
    /// Whether the place is the whole part, and not one of its groups or keys.
    is_whole: bool,
}

impl<'m, S: SliceSpace, N: Number> SlicePricer<'m, '_, S, N> {
    #[inline]
    pub(super) fn write_suggestion(
        &mut self,
        point: &S::Point,
        step: &mut S::Move,
        rng: &mut Rng,
    ) -> Option<bool> {
        let level = if self.broken[HARD].len() > 0 { HARD } else { SOFT };
        let is_focused =
            self.broken[level].len() > 0 && (!self.parts.has_level[SOFT] || rng.chance(FOCUS));
        if point.is_empty() {
            return Some(false);
        }
        let suspect = is_focused.then(|| self.pick_suspect(level, point, rng)).flatten();
        let variable = suspect.unwrap_or_else(|| self.sweep_on(point.len(), rng));
        if let Some(tour) = self.tour.as_ref().filter(|tour| S::IS_ORDER && tour.knows_near()) {
            let near = tour.suggest(S::items(point), variable, rng);
            return Some(near.map(|near| S::reorder(near, step)).is_some());
        }
        let (low, high) = self.parts.space.choices(variable);
        if self.layout.lacks_table(variable) && self.is_scan_due(variable, rng) {
            return self.write_scanned(point, variable, step, rng);
        }
        // A row that knows only some of the rules is still a hint.
        let has_row = || self.layout.tables.row(variable).is_some();
        let choice = if high.abs_diff(low) > 1
            && (self.layout.is_tabulated(variable) || has_row() && rng.chance(FOCUS))
        {
            let mut best = Best::default();
            self.visit_row(point, variable, |choice, change| best.offer(change, choice, rng));
            best.item
        } else if S::IS_ORDER && suspect.is_some() {
            // One swap may mend two places. Other partners come in turn, which is kind to the cache.
            let is_crowded = self.broken[level].len() > MANY && rng.chance(FOCUS);
            let partner = is_crowded.then(|| self.pick_suspect(level, point, rng)).flatten();
            let partner = partner.unwrap_or_else(|| self.sweep_on(point.len(), rng)) as i64;
            Self::is_change(point, variable, partner).then_some(partner)
        } else if suspect.is_some() || self.layout.is_tabulated(variable) {
            self.draw_choice(point, variable, rng)
        } else {
            // Nothing is known of the variable, and the space aims its own moves by what it learns.
            None
        };
        Some(choice.map(|choice| S::choose(variable, choice, step)).is_some())
    }

    fn is_scan_due(&self, variable: usize, rng: &mut Rng) -> bool {
        let (low, high) = self.parts.space.choices(variable);
        let others = high.abs_diff(low);
        let scanned = others.min(LONGEST_SCAN) as f64;
        // The less a scan sees of a quantity's range, the better steps do in its place.
        let worth =
            if self.parts.space.is_quantity(variable) { scanned / others as f64 } else { 1.0 };
        others > 1 && rng.chance(worth * (SCAN_RATION / scanned).min(1.0))
    }

    /// Prices the other values of `variable`, or a run of them, and writes the move to the best.
    fn write_scanned(
        &mut self,
        point: &S::Point,
        variable: usize,
        step: &mut S::Move,
        rng: &mut Rng,
    ) -> Option<bool> {
        let (low, high) = self.parts.space.choices(variable);
        let (mut best, mut choice) = (Best::default(), rng.random_range(low..=high));
        for _ in 0..=high.abs_diff(low).min(LONGEST_SCAN) {
            if Self::is_change(point, variable, choice) {
                S::choose(variable, choice, step);
                let (change, _) = self.weigh(point, step)?;
                best.offer(change.rank(self.direction), choice, rng);
            }
            choice = if choice == high { low } else { choice + 1 };
        }
        Some(best.item.map(|choice| S::choose(variable, choice, step)).is_some())
    }

    fn sweep_on(&mut self, variables: usize, rng: &mut Rng) -> usize {
        let next = self.sweep.map_or_else(|| rng.below(variables), |last| last + 1);
        *self.sweep.insert(if next < variables { next } else { 0 })
    }

    #[inline]
    pub(super) fn pick_suspect(
        &mut self,
        level: Level,
        point: &S::Point,
        rng: &mut Rng,
    ) -> Option<usize> {
        let blamed = self.pick_broken(level, point, rng)?;
        let is_vague = blamed.is_whole && blamed.variables.len() > MOST_PROBES.min(point.len() / 2);
        if is_vague { None } else { self.implicate(blamed, true, point, rng) }
    }

    #[inline]
    pub(super) fn pick_broken(
        &mut self,
        level: Level,
        point: &S::Point,
        rng: &mut Rng,
    ) -> Option<Blamed<'m>> {
        loop {
            let place = self.broken[level].pick(rng)?;
            let owner = self.layout.owner(place);
            let part =
                owner.map_or_else(|| self.layout.tables.terms[place].part, |(owner, _)| owner.part);
            let part = &self.parts.all[part as usize];
            let variables = self.parts.variables(part);
            let (Some((owner, slot)), Form::Distinct(key)) = (owner, &part.form) else {
                let is_whole = !matches!(part.form, Form::Groups { is_sum: false, .. });
                return Some(Blamed { place, weight: place, variables, is_whole });
            };
            let key = key(variables[slot] as usize, point[variables[slot] as usize]);
            if self.tallies.keys[owner.state as usize].of(key) > 1 {
                return Some(Blamed {
                    place,
                    weight: key_place(owner, variables.len(), key),
                    variables,
                    is_whole: false,
                });
            }
            self.broken[level].set(place, false);
        }
    }

    /// A variable that could mend a place. The `obvious` one is the quickest to find.
    pub(super) fn implicate(
        &self,
        blamed: Blamed,
        obvious: bool,
        point: &S::Point,
        rng: &mut Rng,
    ) -> Option<usize> {
        let variable = |slot: usize| blamed.variables[slot] as usize;
        let slots = Some(blamed.variables.len()).filter(|&slots| slots > 0)?;
        let Some((owner, index)) = self.layout.owner(blamed.place) else {
            return Some(variable(rng.below(slots)));
        };
        let probes =
            |rng: &mut Rng| (rng.below(slots)..slots).chain(0..slots).take(MOST_PROBES.min(slots));
        let slot = match &self.parts.all[owner.part as usize].form {
            Form::Distinct(_) if obvious => Some(index),
            Form::Distinct(key) => {
                let key = |slot| key(variable(slot), point[variable(slot)]);
                let shared = key(index);
                Some(
                    probes(rng).find(|&slot| slot != index && key(slot) == shared).unwrap_or(index),
                )
            }
            // A group may hold too much or too little.
            Form::Groups { is_sum: false, member, .. } => match &self.tallies.members[blamed.place]
            {
                members if !members.is_empty() && rng.chance(0.5) => {
                    Some(members[rng.below(members.len())] as usize)
                }
                _ => probes(rng).find(|&slot| {
                    let choice = self.draw_choice(point, variable(slot), rng);
                    let value = choice
                        .map(|it| if S::IS_ORDER { point[it as usize] } else { S::value(it) });
                    let share = value.and_then(|value| member(slot, variable(slot), value).ok()?);
                    share.is_some_and(|(group, _)| group == index)
                }),
            },
            _ => None,
        };
        Some(variable(slot.unwrap_or_else(|| rng.below(slots))))
    }

    /// Whether a choice changes the point.
    pub(super) fn is_change(point: &S::Point, variable: usize, choice: i64) -> bool {
        point[variable] != if S::IS_ORDER { point[choice as usize] } else { S::value(choice) }
    }

    /// A random choice, unless it changes nothing. A quantity moves by steps of every size.
    #[inline]
    pub(super) fn draw_choice(
        &self,
        point: &S::Point,
        variable: usize,
        rng: &mut Rng,
    ) -> Option<i64> {
        let (low, high) = self.parts.space.choices(variable);
        let now = if S::IS_ORDER { variable as i64 } else { S::number(point[variable]) };
        let choice = match high.abs_diff(low) {
            0 => return None,
            1 => {
                if now == low {
                    high
                } else {
                    low
                }
            }
            span if self.parts.space.is_quantity(variable) => {
                let by = rng.heavy_tailed(span.min(isize::MAX as u64) as usize) as i64;
                now.saturating_add(if rng.chance(0.5) { by } else { -by }).clamp(low, high)
            }
            _ => {
                let other = rng.random_range(low..high);
                other + i64::from(other >= now)
            }
        };
        Self::is_change(point, variable, choice).then_some(choice)
    }

    /// Visits the other values of a tabulated variable, each with the change that it makes.
    #[inline]
    pub(super) fn visit_row(
        &self,
        point: &S::Point,
        variable: usize,
        mut visit: impl FnMut(i64, Rank),
    ) {
        let Some(row) = self.layout.tables.row(variable) else { return };
        let gains = &self.gains.costs[row.start as usize..][..row.values as usize];
        let now = S::number(point[variable]) - row.least;
        let Costs([hard, soft]) = gains[now as usize];
        for (nth, gain) in (0..).zip(gains).filter(|(nth, _)| *nth != now) {
            visit(
                row.least + nth,
                Costs([gain.0[HARD] - hard, gain.0[SOFT] - soft]).rank(self.direction),
            );
        }
    }
}
