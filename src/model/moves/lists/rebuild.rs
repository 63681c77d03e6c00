//! Ruin and recreate: strings of items near one another are taken out, and each item is put back
//! where it costs least. It follows Christiaens and Vanden Berghe's SISR, but tries only near gaps.

use crate::model::Number;
use crate::model::engine::lists::links::{Links, NONE, Stop};
use crate::model::engine::lists::loads::{Load, Tally};
use crate::model::near::Near;
use crate::model::number::{Costs, HARD, Rank, SOFT};
use crate::model::part::Form;
use crate::model::spaces::NestedSpace;
use crate::{Direction, ListsMove, Rng};

/// The most items of a string, and about the most that are taken out in all.
const LONGEST_STRING: usize = 10;
const MOST_REMOVED: usize = 20;

/// The chance of passing over a gap that is the best so far.
const BLINK: f64 = 0.02;

/// So many lists are looked at for an empty one.
const PROBES: usize = 16;

/// The buffers of a [`Rebuild`].
#[derive(Default)]
pub struct Draft {
    /// The lists that have changed, each with its first item. [`Tally::trial`] has their totals.
    lists: Vec<(usize, usize)>,
    removed: Vec<usize>,
    /// Gaps that are tried for every item, each as a list and the item before.
    gaps: Vec<(usize, usize)>,
    items: Vec<usize>,
}

/// Works on the links' stops, and puts them back as they were.
pub struct Rebuild<'r, 'm, 'a, S: NestedSpace, N> {
    pub point: &'r [Vec<usize>],
    pub links: &'r mut Links<'m, 'a, S, N>,
    pub near: &'r Near,
    pub tallies: &'r mut [Tally<'m, 'a, N>],
    pub draft: &'r mut Draft,
    pub direction: Direction,
    pub is_optional: bool,
}

impl<S: NestedSpace, N: Number> Rebuild<'_, '_, '_, S, N> {
    /// Tries to write a move that rebuilds the surroundings of the `seed` item.
    pub fn write(&mut self, seed: usize, step: &mut ListsMove, rng: &mut Rng) -> bool {
        self.draft.lists.clear();
        self.draft.removed.clear();
        self.draft.gaps.clear();
        self.tallies.iter_mut().for_each(|tally| tally.trial.clear());
        // A fault in a draft is left for a real move to meet.
        let is_whole = self.ruin(seed, rng).and_then(|()| self.recreate(rng)).is_some();
        let (Draft { lists, removed, items, .. }, links) = (&mut *self.draft, &mut *self.links);
        step.clear();
        for &(list, first) in lists.iter().filter(|_| is_whole) {
            items.clear();
            items.extend(following(&links.stops, first));
            step.replace_list(self.point, list, items);
        }
        removed.iter().for_each(|&item| links.stops[item] = Stop::LEFT_OUT);
        lists.iter().for_each(|&(list, _)| links.locate(list, &self.point[list]));
        step.finish(self.point)
    }

    fn ruin(&mut self, seed: usize, rng: &mut Rng) -> Option<()> {
        let (near, wanted) = (self.near, 1 + rng.below(MOST_REMOVED));
        for item in [seed].into_iter().chain(near.of(seed).iter().map(|&item| item as usize)) {
            let Stop { list, position, .. } = self.links.stops[item];
            if self.draft.removed.len() >= wanted {
                break;
            } else if list == NONE {
                let is_new = !self.draft.removed.contains(&item);
                self.draft.removed.extend(is_new.then_some(item));
            } else if self.drafted(list).is_none() {
                let items = &self.point[list];
                let length = 1 + rng.below(items.len().min(LONGEST_STRING));
                let start = position.saturating_sub(rng.below(length)).min(items.len() - length);
                let before = self.links.stops[items[start]].before;
                for &item in &items[start..start + length] {
                    self.shift(item, (list, before), false)?;
                    self.draft.removed.push(item);
                }
                self.draft.gaps.push((list, before));
            }
        }
        let mut lists = (0..PROBES).map(|_| rng.below(self.point.len()));
        self.draft
            .gaps
            .extend(lists.find(|&list| self.point[list].is_empty()).map(|list| (list, NONE)));
        Some(())
    }

    /// The items go back at random, or largest first, or farthest from the ends first.
    fn recreate(&mut self, rng: &mut Rng) -> Option<()> {
        let (removed, way) = (&mut self.draft.removed, rng.below(5));
        let amounts = self.tallies.iter().map(|tally| &tally.amounts).find(|it| !it.is_empty());
        let key = |&item: &usize| match amounts {
            Some(amounts) if way < 2 => amounts[item].as_(),
            _ => self.links.ends[item][0].rank(self.direction)[SOFT],
        };
        rng.shuffle(removed);
        if way < 3 {
            removed.sort_by(|a, b| key(b).total_cmp(&key(a)));
        }
        // An item that does not pay alone may pay with the next.
        let left_out = match self.is_optional {
            true => [0.0, if rng.chance(0.5) { f64::INFINITY } else { 0.0 }],
            false => [f64::INFINITY; 2],
        };
        (0..self.draft.removed.len())
            .try_for_each(|nth| self.insert(self.draft.removed[nth], left_out, rng))
    }

    /// Puts `item` in the best gap, if that ranks before `least`.
    fn insert(&mut self, item: usize, mut least: Rank, rng: &mut Rng) -> Option<()> {
        let (near, own) = (self.near.of(item), self.draft.gaps.len());
        for &other in near {
            let Stop { list, before, .. } = self.links.stops[other as usize];
            if list != NONE {
                self.draft.gaps.push((list, other as usize));
                self.draft
                    .gaps
                    .extend((!near.contains(&(before as u32))).then_some((list, before)));
            }
        }
        // The nearest gap is tried first. The last is never passed over, so that some gap is found.
        self.draft.gaps[own..].reverse();
        let (mut best, mut load) = (None, (NONE, Costs::default()));
        for nth in (0..self.draft.gaps.len()).rev() {
            let gap @ (list, before) = self.draft.gaps[nth];
            if list != load.0 {
                load = (list, self.price_loads(item, list)?);
            }
            // Links and whole lists are taken not to fix what the loads break.
            if load.1.0[HARD].as_() > least[HARD] {
                continue;
            }
            let (links, after) = (&*self.links, self.after(gap));
            let added = links.between(before, item)?.plus(links.between(item, after)?)?;
            let change = load.1.plus(added.minus(links.between(before, after)?)?)?;
            if change.rank(self.direction) < least && (nth == 0 || !rng.chance(BLINK)) {
                let rank = change.plus(self.price_list(item, gap)?)?.rank(self.direction);
                if rank < least {
                    (least, best) = (rank, Some(gap));
                }
            }
        }
        self.draft.gaps.truncate(own);
        best.map_or(Some(()), |gap| self.shift(item, gap, true))
    }

    fn drafted(&self, list: usize) -> Option<usize> {
        self.draft.lists.iter().position(|&(drafted, _)| drafted == list)
    }

    /// The item after a gap.
    #[inline]
    fn after(&self, (list, before): (usize, usize)) -> usize {
        match (self.links.stops.get(before), self.point[list].first()) {
            (Some(stop), _) => stop.after,
            (_, first) => {
                self.drafted(list).map_or(*first.unwrap_or(&NONE), |at| self.draft.lists[at].1)
            }
        }
    }

    fn price_loads(&self, item: usize, list: usize) -> Option<Costs<N>> {
        let (drafted, mut change) = (self.drafted(list), Costs::default());
        for Tally { part, amounts, lists, trial, .. } in self.tallies.iter() {
            if let Form::Loads { cost, .. } = &part.form {
                let Load { total, cost: old } = drafted.map_or(lists[list], |at| trial[at]);
                change.add(part.level, cost(list, total.plus(amounts[item])?).minus(old)?)?;
            }
        }
        Some(change)
    }

    /// What the rules on whole lists charge for an `item` in a gap.
    fn price_list(&mut self, item: usize, (list, before): (usize, usize)) -> Option<Costs<N>> {
        let (drafted, mut change) = (self.drafted(list), Costs::default());
        let first = self.after((list, NONE));
        self.draft.items.clear();
        for Tally { part, lists, trial, .. } in self.tallies.iter() {
            if let Form::EachList(cost) = &part.form {
                let items = &mut self.draft.items;
                if items.is_empty() {
                    items.extend(following(&self.links.stops, first));
                    items.insert(
                        items.iter().position(|&it| it == before).map_or(0, |at| at + 1),
                        item,
                    );
                }
                let old = drafted.map_or(lists[list], |at| trial[at]).cost;
                change.add(part.level, cost(list, items).minus(old)?)?;
            }
        }
        Some(change)
    }

    /// Puts an `item` in a gap if it `joins`, and else takes it out from there.
    fn shift(&mut self, item: usize, (list, before): (usize, usize), joins: bool) -> Option<()> {
        let at = self.drafted(list).unwrap_or_else(|| {
            self.draft.lists.push((list, self.after((list, NONE))));
            self.tallies.iter_mut().for_each(|tally| tally.trial.push(tally.lists[list]));
            self.draft.lists.len() - 1
        });
        let after = self.after((list, if joins { before } else { item }));
        let (stops, first) = (&mut self.links.stops, &mut self.draft.lists[at].1);
        stops[item] =
            if joins { Stop { list, position: 0, before, after } } else { Stop::LEFT_OUT };
        *stops.get_mut(before).map_or(&mut *first, |stop| &mut stop.after) =
            if joins { item } else { after };
        if let Some(stop) = stops.get_mut(after) {
            stop.before = if joins { item } else { before };
        }
        for Tally { part, amounts, trial, .. } in self.tallies.iter_mut() {
            let Load { total, cost: old } = &mut trial[at];
            if let Form::Loads { cost, .. } = &part.form {
                *total =
                    if joins { total.plus(amounts[item])? } else { total.minus(amounts[item])? };
                *old = cost(list, *total);
            } else if let Form::EachList(cost) = &part.form {
                self.draft.items.clear();
                self.draft.items.extend(following(stops, *first));
                *old = cost(list, &self.draft.items);
            }
        }
        Some(())
    }
}

/// The items from `first` to the end of its list.
#[inline]
fn following(stops: &[Stop], first: usize) -> impl Iterator<Item = usize> {
    let real = |item: usize| (item != NONE).then_some(item);
    std::iter::successors(real(first), move |&item| real(stops[item].after))
}
