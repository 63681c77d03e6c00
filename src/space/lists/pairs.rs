//! Items that must share a list, one before the other.

use super::ListsMove;
use super::mending::{Mending, Sighting};
use crate::space::hash_words;
use crate::space::nested::Place;
use crate::{Error, MAX_SIZE, Result, Rng};

/// It stands in a list for an item that is about to be taken out.
const GONE: usize = usize::MAX;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Pairs {
    /// The pairs as they were given.
    listed: Vec<[usize; 2]>,
    /// The pair of each item that has one. It is empty if there are none.
    of_item: Vec<Option<[u32; 2]>>,
}

impl Pairs {
    /// These pairs and `more`, among so many `items`. [`validate`](Self::validate) finds any fault.
    pub fn with(&self, more: impl Iterator<Item = [usize; 2]>, items: usize) -> Self {
        let listed = Vec::from_iter(self.listed.iter().copied().chain(more));
        let is_usable = !listed.is_empty() && items <= MAX_SIZE;
        let mut of_item = vec![None; if is_usable { items } else { 0 }];
        for pair in &listed {
            for &item in pair {
                if let Some(own) = of_item.get_mut(item) {
                    own.get_or_insert(pair.map(|item| item as u32));
                }
            }
        }
        Self { listed, of_item }
    }

    pub fn count(&self) -> usize {
        self.listed.len()
    }

    pub fn fingerprint(&self) -> u64 {
        let firsts = self.of_item.iter().flatten();
        hash_words(firsts.map(|&[first, second]| u64::from(first) << 32 | u64::from(second)))
    }

    /// The pair that `item` is in, in order.
    #[inline]
    pub fn of(&self, item: usize) -> Option<[usize; 2]> {
        Some((*self.of_item.get(item)?)?.map(|item| item as usize))
    }

    pub fn validate(&self, items: usize) -> Result<()> {
        let mut is_paired = vec![false; self.of_item.len()];
        for &[first, second] in &self.listed {
            let refusal =
                |expected| Error::setting("pairs", format!("({first}, {second})"), expected);
            if first.max(second) >= items {
                return Err(refusal(format!("of items below {items}")));
            }
            for item in [first, second] {
                if std::mem::replace(&mut is_paired[item], true) {
                    return Err(refusal(format!("of different items, but {item} is named twice")));
                }
            }
        }
        Ok(())
    }

    /// Names a pair that `point` parts or turns round. Its items must be different, and in range.
    pub fn fault(&self, point: &[Vec<usize>]) -> Option<String> {
        let mut places = vec![None; self.of_item.len()];
        for (item, place) in self.paired(point.iter().enumerate()) {
            places[item] = Some(place);
        }
        self.listed.iter().find_map(|&[first, second]| {
            match (*places.get(first)?, *places.get(second)?) {
                (None, None) => None,
                (Some(a), Some(b)) if a.0 == b.0 && a.1 < b.1 => None,
                _ => Some(format!("item {first} is not before item {second} in one list")),
            }
        })
    }

    /// Each item of these numbered `lists` that is in a pair, with its place.
    fn paired<'l>(
        &self,
        lists: impl Iterator<Item = (usize, &'l Vec<usize>)>,
    ) -> impl Iterator<Item = (usize, Place)> {
        let places = lists.flat_map(|(list, items)| {
            items.iter().enumerate().map(move |(position, &item)| (item, (list, position)))
        });
        places.filter(|&(item, _)| self.of(item).is_some())
    }

    /// Makes `new`, which was made from the point `old`, keep every pair.
    pub fn mend_point(&self, old: &[Vec<usize>], new: &mut [Vec<usize>], rng: &mut Rng) {
        if self.count() > 0 {
            self.mend(old.iter(), new, &mut Mending::default(), rng);
        }
    }

    /// Makes `step` keep every pair, and says whether it still changes `point`.
    pub fn mend_move(&self, point: &[Vec<usize>], step: &mut ListsMove, rng: &mut Rng) -> bool {
        if self.count() == 0 {
            return true;
        }
        let mut mending = std::mem::take(&mut step.mending);
        let (mut touched, mut lists) =
            (std::mem::take(&mut mending.touched), std::mem::take(&mut mending.lists));
        touched.clear();
        touched.extend(step.by_list().map(|(list, _)| list));
        lists.resize_with(lists.len().max(touched.len()), Vec::new);
        let new = &mut lists[..touched.len()];
        for (&list, items) in touched.iter().zip(&mut *new) {
            step.rewrite(point, list, items);
        }
        if self.mend(touched.iter().map(|&list| &point[list]), new, &mut mending, rng) {
            step.clear();
            for (&list, items) in touched.iter().zip(&*new) {
                step.replace_list(point, list, items);
            }
        }
        step.mending = Mending { touched, lists, ..mending };
        !step.splices().is_empty()
    }

    /// Mends the `new` lists, which were the `old` ones, and says whether any needed it. Two items in the
    /// wrong order trade places. If they have been parted, the one that has stayed follows the other.
    fn mend<'l>(
        &self,
        old: impl Iterator<Item = &'l Vec<usize>>,
        new: &mut [Vec<usize>],
        Mending { sightings, followers, .. }: &mut Mending,
        rng: &mut Rng,
    ) -> bool {
        let sight =
            |(item, place), is_new| Some(Sighting { pair: self.of(item)?, item, place, is_new });
        sightings.clear();
        sightings.extend(self.paired(old.enumerate()).filter_map(|it| sight(it, false)));
        sightings.extend(self.paired(new.iter().enumerate()).filter_map(|it| sight(it, true)));
        sightings.sort_unstable_by_key(|sighting| sighting.pair[0]);
        followers.clear();
        let mut is_mended = false;
        for seen in sightings.chunk_by(|a, b| a.pair == b.pair) {
            let pair = seen[0].pair;
            let old_list = seen.iter().find(|it| !it.is_new).map(|it| it.place.0);
            let places = pair
                .map(|item| seen.iter().find(|it| it.is_new && it.item == item).map(|it| it.place));
            match places {
                [None, None] => continue,
                [Some(a), Some(b)] if a.0 == b.0 && a.1 < b.1 => continue,
                [Some(a), Some(b)] if a.0 == b.0 => new[a.0].swap(a.1, b.1),
                _ => {
                    let leader = usize::from(places[0].map(|(list, _)| list) == old_list);
                    let follower = 1 - leader;
                    if let Some((list, position)) = places[follower] {
                        new[list][position] = GONE;
                    }
                    if let Some(place) = places[leader] {
                        let gap = gap_beside(place, new[place.0].len(), leader == 0, rng);
                        followers.push((gap, pair[follower]));
                    }
                }
            }
            is_mended = true;
        }
        if is_mended {
            followers.sort_unstable();
            for (list, items) in new.iter_mut().enumerate().rev() {
                let first = followers.partition_point(|&((other, _), _)| other < list);
                merge(items, &followers[first..]);
                followers.truncate(first);
                items.retain(|&item| item != GONE);
            }
        }
        is_mended
    }
}

/// A gap `after` the item at a place, or else before it, in a list of this `length`. It is often the nearest.
fn gap_beside((list, position): Place, length: usize, after: bool, rng: &mut Rng) -> Place {
    if after {
        (list, position + rng.heavy_tailed(length - position))
    } else {
        (list, position + 1 - rng.heavy_tailed(position + 1))
    }
}

/// Puts each of the `followers`, which are in order, in its gap among the `items`.
fn merge(items: &mut Vec<usize>, followers: &[(Place, usize)]) {
    let mut end = items.len();
    items.resize(end + followers.len(), GONE);
    for (earlier, &((_, gap), item)) in followers.iter().enumerate().rev() {
        items.copy_within(gap..end, gap + earlier + 1);
        items[gap + earlier] = item;
        end = gap;
    }
}
