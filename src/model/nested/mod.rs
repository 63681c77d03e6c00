//! Pricing and suggesting moves on lists and partitions.

mod links;
mod rebuild;

use std::sync::Arc;

use super::Number;
use super::blame::Broken;
use super::derived::{Derived, Prepared};
use super::near::Near;
use super::number::{Costs, HARD};
use super::part::{Form, Part};
use super::parts::Parts;
use super::spaces::NestedSpace;
use super::tracker::Pricer;
use crate::objective::Preparation;
use crate::{Direction, Rng};
use links::{Links, Stop};
use rebuild::{Draft, Rebuild};

/// The share of suggestions that move an item of a broken list, if there is one.
const FOCUS: f64 = 0.3;

/// The share that ruin and recreate: `[usually, while a list is broken, if a soft rule on whole
/// lists hides part of the cost from the links]`.
const REBUILDS: [f64; 3] = [0.7, 0.25, 0.02];

pub struct NestedPricer<'m, 'a, S: NestedSpace, N> {
    links: Option<Links<'m, 'a, S, N>>,
    near: Option<Arc<Near>>,
    tallies: Vec<Tally<'m, 'a, N>>,
    /// The lists that the last move priced would change, and for each list its position there.
    touched: Vec<usize>,
    /// How many items each of them would hold.
    lengths: Vec<usize>,
    positions: Vec<usize>,
    items: Vec<usize>,
    broken: Broken,
    draft: Draft,
    direction: Direction,
    is_optional: bool,
}

/// A part that has a cost for each list.
struct Tally<'m, 'a, N> {
    part: &'m Part<'a, Vec<usize>, N>,
    /// Each item's, if the part is a load.
    amounts: Vec<N>,
    /// The total and the cost of each list, and what they would be for each touched one.
    lists: Vec<[N; 2]>,
    trial: Vec<[N; 2]>,
}

impl<N> Tally<'_, '_, N> {
    fn is_opaque(&self) -> bool {
        self.part.level != HARD && matches!(self.part.form, Form::EachList(_))
    }
}

impl<S: NestedSpace, N: Number> NestedPricer<'_, '_, S, N> {
    /// Finds the lists that `step` changes, and their new totals and costs.
    fn try_lists(&mut self, point: &S::Point, step: &S::Move) -> Option<Costs<N>> {
        let Self { tallies, touched, lengths, positions, items, .. } = self;
        touched.clear();
        lengths.clear();
        tallies.iter_mut().for_each(|tally| tally.trial.clear());
        S::exchanges(point, step, |list, removed, inserted| {
            if touched.get(positions[list]) != Some(&list) {
                positions[list] = touched.len();
                touched.push(list);
                lengths.push(point[list].len());
                tallies.iter_mut().for_each(|tally| tally.trial.push(tally.lists[list]));
            }
            let length = &mut lengths[positions[list]];
            *length = *length + inserted.len() - removed.len();
            for Tally { amounts, trial, .. } in
                tallies.iter_mut().filter(|it| !it.amounts.is_empty())
            {
                let total = &mut trial[positions[list]][0];
                *total =
                    removed.iter().try_fold(*total, |total, &item| total.minus(amounts[item]))?;
                *total =
                    inserted.iter().try_fold(*total, |total, &item| total.plus(amounts[item]))?;
            }
            Some(())
        })?;
        let mut change = Costs::default();
        for (position, &list) in touched.iter().enumerate() {
            let mut is_written = false;
            for Tally { part, lists, trial, .. } in tallies.iter_mut() {
                let [total, cost] = &mut trial[position];
                if lengths[position] == 0 {
                    // A float would keep a rounding.
                    *total = N::zero();
                }
                let new = match &part.form {
                    Form::Loads { cost, .. } if *total != lists[list][0] => cost(list, *total),
                    Form::EachList(cost) => {
                        if !std::mem::replace(&mut is_written, true) {
                            S::rewrite(point, step, list, items);
                        }
                        cost(list, items)
                    }
                    _ => continue,
                };
                change.add(part.level, part.check(new).ok()?.minus(*cost)?)?;
                *cost = new;
            }
        }
        Some(change)
    }

    fn judge(&mut self, list: usize) {
        let is_broken =
            |tally: &Tally<N>| tally.part.level == HARD && !tally.lists[list][1].is_zero();
        self.broken.set(list, self.tallies.iter().any(is_broken));
    }
}

impl<'m, 'a, S: NestedSpace, N: Number> Pricer<'m, 'a, S, N> for NestedPricer<'m, 'a, S, N> {
    fn prepare(
        parts: &Parts<S, N>,
        derived: &Derived<S::Value, N>,
        preparation: &Preparation<'_>,
    ) -> Prepared<N> {
        let items = (parts.space.size(), |_| true);
        let near = (!parts.links.is_empty()).then(|| derived.near(parts, items, preparation));
        Prepared { direction: preparation.direction, layout: None, near }
    }

    fn new(parts: &'m Parts<'a, S, N>, prepared: Prepared<N>, point: &S::Point) -> Option<Self> {
        let (Prepared { direction, near, .. }, mut tallies) = (prepared, Vec::new());
        for part in parts.all.iter().filter(|part| !matches!(part.form, Form::Links(_))) {
            let mut amounts = Vec::new();
            if let Form::Loads { amount, .. } = &part.form {
                amounts.extend((0..parts.space.size()).map(amount));
            }
            let mut lists = Vec::with_capacity(point.len());
            for (list, items) in point.iter().enumerate() {
                let visited = part.visit_list(list, items, |site, cost| {
                    lists.push([site.total().unwrap_or_default(), part.check(cost)?]);
                    Ok(())
                });
                visited.ok()?;
            }
            tallies.push(Tally { part, amounts, lists, trial: Vec::new() });
        }
        let links = if near.is_some() { Some(Links::new(parts, point)?) } else { None };
        let (positions, broken) = (vec![0; point.len()], Broken::new(point.len()));
        let ((touched, lengths, items, draft), is_optional) =
            (Default::default(), parts.space.is_optional());
        let mut pricer = Self {
            links,
            near,
            tallies,
            touched,
            lengths,
            positions,
            items,
            broken,
            draft,
            direction,
            is_optional,
        };
        (0..point.len()).for_each(|list| pricer.judge(list));
        Some(pricer)
    }

    fn change(&mut self, point: &S::Point, step: &S::Move) -> Option<Costs<N>> {
        let mut change = self.try_lists(point, step)?;
        if let Some(links) = &self.links {
            for splice in S::splices(step) {
                let ends = splice.ends(point);
                change = change.minus(links.through(ends, splice.removed(point))?)?;
                change = change.plus(links.through(ends, splice.inserted())?)?;
            }
        }
        Some(change)
    }

    fn commit(&mut self, point: &S::Point, step: &S::Move) -> Option<()> {
        self.try_lists(point, step)?;
        if let Some(links) = &mut self.links {
            let removed = S::splices(step).iter().flat_map(|splice| splice.removed(point));
            removed.for_each(|&item| links.stops[item] = Stop::LEFT_OUT);
        }
        for position in 0..self.touched.len() {
            let list = self.touched[position];
            self.tallies.iter_mut().for_each(|tally| tally.lists[list] = tally.trial[position]);
            self.judge(list);
            if let Some(links) = &mut self.links {
                S::rewrite(point, step, list, &mut self.items);
                links.read(list, &self.items)?;
            }
        }
        Some(())
    }

    fn suggest(&mut self, point: &S::Point, step: &mut S::Move, rng: &mut Rng) -> Option<bool> {
        let is_focused = self.broken.len() > 0 && rng.chance(FOCUS);
        let list = is_focused.then(|| self.broken.pick(rng)).flatten();
        let place = list.filter(|&list| !point[list].is_empty());
        let place = place.map(|list| (list, rng.below(point[list].len())));
        let links = self.links.as_mut().filter(|links| !links.stops.is_empty());
        let (Some(links), Some(near), Some(step)) = (links, &self.near, S::as_lists_move(step))
        else {
            return Some(place.is_some_and(|place| S::dislodge(point, place, step, rng)));
        };
        let item = place.map_or_else(|| rng.below(links.stops.len()), |(list, at)| point[list][at]);
        // A rule on a lone list that always holds every item must not see it without some.
        let may_rebuild = point.len() > 1 || self.is_optional || self.tallies.is_empty();
        let is_opaque = self.tallies.iter().any(Tally::is_opaque);
        let share = REBUILDS[if is_opaque { 2 } else { self.broken.len().min(1) }];
        if may_rebuild && rng.chance(share) {
            let (tallies, draft) = (&mut self.tallies[..], &mut self.draft);
            let (direction, is_optional) = (self.direction, self.is_optional);
            let mut rebuild =
                Rebuild { point, links, near, tallies, draft, direction, is_optional };
            return Some(rebuild.write(item, step, rng));
        }
        let other = near.pick(item, rng);
        Some(match (links.place(item), links.place(other)) {
            (place, Some(beside)) => step.bring(point, (item, place), Some(beside), rng),
            (Some(beside), None) => step.bring(point, (other, None), Some(beside), rng),
            (None, None) => false,
        })
    }
}
