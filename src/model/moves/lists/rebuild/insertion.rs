//! Putting an item, or a pair, in the best place that is found for it.

use super::Rebuild;
use crate::SearchSpace;
use crate::model::Number;

/// The chance of passing over a place that might be the best so far.
const BLINK: f64 = 0.01;

/// The best place so far.
pub struct Best {
    /// What an item loses there. Its prize, which it would win anywhere, is not counted.
    pub loss: f64,
    /// The list, with a gap for each item of a pair. A lone item has the same gap twice.
    pub place: Option<(usize, [usize; 2])>,
    /// What is lost while the item is left out.
    prize: f64,
}

impl Best {
    #[inline]
    pub fn offer(&mut self, loss: f64, list: usize, gaps: [usize; 2]) {
        if loss < self.loss {
            (self.loss, self.place) = (loss, Some((list, gaps)));
        }
    }
}

impl<N: Number> Rebuild<'_, '_, '_, N> {
    /// Puts an `item`, with any partner, in its best place. Unless that `is_compulsory`, it stays out if that
    /// is better. It says false if the item must go in, and has found no place.
    pub fn insert(&mut self, item: usize, is_compulsory: bool) -> Option<bool> {
        let pair = self.space().pair_of(item);
        let items = pair.as_ref().map_or(std::slice::from_ref(&item), |pair| pair);
        let prize = self.draft.quotes().prizes(items);
        let loss = if is_compulsory { f64::INFINITY } else { prize };
        let mut best = Best { loss, place: None, prize };
        self.pool.lists.clear();
        match pair {
            None => self.find_gap(item, &mut best)?,
            Some(pair) => self.find_two_gaps(pair, &mut best)?,
        }
        let Some((list, gaps)) = best.place else { return Some(!is_compulsory) };
        self.put(item, list, gaps)?;
        Some(true)
    }

    pub fn put(&mut self, item: usize, list: usize, gaps: [usize; 2]) -> Option<()> {
        let was_empty = self.draft.list(list).is_empty();
        self.write_insertion(item, list, gaps);
        self.draft.make_edit()?;
        if was_empty {
            self.find_spare_lists();
        }
        Some(())
    }

    /// What an `item` loses in these `gaps` of a `list`, by a trial of every rule.
    pub fn try_insertion(
        &mut self,
        item: usize,
        list: usize,
        gaps: [usize; 2],
        best: &Best,
    ) -> Option<f64> {
        self.write_insertion(item, list, gaps);
        Some(self.draft.try_edit()? + best.prize)
    }

    fn write_insertion(&mut self, item: usize, list: usize, [gap, later]: [usize; 2]) {
        match self.space().pair_of(item) {
            None => self.draft.splice(list, gap..gap, &[item]),
            Some(pair) if gap == later => self.draft.splice(list, gap..gap, &pair),
            Some([first, second]) => {
                self.draft.splice(list, gap..gap, &[first]);
                self.draft.splice(list, later..later, &[second]);
            }
        }
    }

    /// Whether to pass over a place, so that the same ruin does not always end the same way.
    pub fn blinks(&mut self) -> bool {
        self.rng.chance(BLINK)
    }

    /// What to add to a bound from loads and legs, for the other rules. If those may fall, no bound is trusted.
    pub fn slack(&self) -> f64 {
        if self.survey.may_gain { f64::NEG_INFINITY } else { 0.0 }
    }

    /// The lists to try besides those of an item's neighbours: those that have changed, any one other, and
    /// the spare ones. They are counted from 0 by `nth`.
    pub fn other_list(&mut self, nth: usize) -> Option<usize> {
        let (routes, touched) = (self.draft.routes(), self.draft.touched());
        match nth.checked_sub(touched.len()) {
            None => Some(touched[nth]),
            Some(0) => {
                let place = routes.place(self.rng.below(self.space().size()));
                Some(place.map_or(0, |(list, _)| list))
            }
            Some(nth) => self.pool.spare.get(nth - 1).copied(),
        }
    }
}
