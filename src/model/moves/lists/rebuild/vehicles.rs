//! Choosing which list a route is in, where lists differ as vehicles do.

use super::{Rebuild, Survey};
use crate::model::Number;

/// An item is offered an unused list of at most so many classes.
const MOST_SPARE: usize = 6;

/// So many lists of a class are looked at for an unused one.
const PROBES: usize = 128;

/// The chance that a route is offered to an unused vehicle, and failing that to a near one.
const TO_UNUSED: f64 = 0.5;
const TO_NEAR: f64 = 0.7;

impl<N: Number> Rebuild<'_, '_, '_, N> {
    /// An unused list of a `class`, if one is soon found.
    fn unused(&mut self, class: usize) -> Option<usize> {
        let members = &self.survey.classes.members[class];
        let (earlier, later) = members.split_at(self.rng.below(members.len()));
        later
            .iter()
            .chain(earlier)
            .take(PROBES)
            .copied()
            .find(|&list| self.draft.list(list).is_empty())
    }

    /// Picks an unused list of each class, or of some if there are many.
    pub fn find_spare_lists(&mut self) {
        let count = self.survey.classes.count();
        let first = self.rng.below(count);
        self.pool.spare.clear();
        for class in (first..count).chain(0..first).take(PROBES) {
            let unused = self.unused(class);
            self.pool.spare.extend(unused);
            if self.pool.spare.len() == MOST_SPARE {
                break;
            }
        }
    }

    /// Gives the route in a `list` to a vehicle of another class, and takes any route of that one. The vehicle
    /// is unused, or near the `seed`, or any.
    pub fn hand_over(&mut self, list: usize, seed: usize) -> Option<()> {
        let Survey { near, classes, .. } = self.survey;
        let own_class = classes.of_list[list];
        let class = (own_class + 1 + self.rng.below(classes.count() - 1)) % classes.count();
        let mut other = if self.rng.chance(TO_UNUSED) { self.unused(class) } else { None };
        if other.is_none() && self.rng.chance(TO_NEAR) {
            let places =
                near.of(seed).iter().filter_map(|&item| self.draft.routes().place(item as usize));
            let mut lists =
                self.draft.touched().iter().copied().chain(places.map(|(list, _)| list));
            other = lists.find(|&other| classes.of_list[other] != own_class);
        }
        let members = &classes.members[class];
        self.draft.trade(list, other.unwrap_or_else(|| members[self.rng.below(members.len())]));
        self.draft.make_edit()
    }

    /// Moves each route that has changed to an unused vehicle, if one suits it better.
    pub fn refit(&mut self) -> Option<()> {
        for nth in 0..self.draft.touched().len() {
            let list = self.draft.touched()[nth];
            if self.draft.list(list).is_empty() {
                continue;
            }
            let mut best = (0.0, None);
            for &spare in &self.pool.spare {
                if self.survey.classes.of_list[spare] != self.survey.classes.of_list[list] {
                    self.draft.trade(list, spare);
                    let loss = self.draft.try_edit()?;
                    if loss < best.0 {
                        best = (loss, Some(spare));
                    }
                }
            }
            if let (_, Some(spare)) = best {
                self.draft.trade(list, spare);
                self.draft.make_edit()?;
                self.find_spare_lists();
            }
        }
        Some(())
    }
}
