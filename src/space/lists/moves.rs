//! The moves on lists.

use std::fmt;
use std::ops::Range;

use super::mending::Mending;
use crate::space::scramble;

/// A change to the point of a [`ListsSpace`](super::ListsSpace): a few [`Splice`]s.
///
/// Every kind of move has this one form, so a [`Tracker`](crate::Tracker) that can price a splice can
/// price them all.
///
/// ```
/// use microbat::prelude::*;
///
/// /// How much longer closed routes get, where `None` is the depot.
/// fn detour(
///     routes: &[Vec<usize>],
///     step: &ListsMove,
///     leg: impl Fn(Option<usize>, Option<usize>) -> i64,
/// ) -> i64 {
///     let change = step.splices().iter().map(|splice| {
///         let [before, after] = splice.ends(routes);
///         let through = |stops: &[usize]| -> i64 {
///             let stops = stops.iter().map(|&stop| Some(stop));
///             let arrivals = stops.clone().chain([after]);
///             [before].into_iter().chain(stops).zip(arrivals).map(|(a, b)| leg(a, b)).sum()
///         };
///         through(splice.inserted()) - through(splice.removed(routes))
///     });
///     change.sum()
/// }
/// ```
#[derive(Clone, Default)]
pub struct ListsMove {
    /// The first `count` are the move, and the rest are spare buffers.
    splices: Vec<Splice>,
    count: usize,
    pub(super) mending: Mending,
}

impl fmt::Debug for ListsMove {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("ListsMove").field(&self.splices()).finish()
    }
}

/// One stretch of a list, and the items that take its place. Either may be empty.
///
/// Its methods that take a point want the one from before the move.
#[derive(Clone, Debug, Default)]
pub struct Splice {
    list: usize,
    range: Range<usize>,
    inserted: Vec<usize>,
    /// What was there, once the move has been made.
    removed: Vec<usize>,
}

impl Splice {
    /// The index of the list.
    #[inline]
    pub fn list(&self) -> usize {
        self.list
    }

    /// The positions that are replaced.
    #[inline]
    pub fn range(&self) -> Range<usize> {
        self.range.clone()
    }

    /// The items at those positions.
    #[inline]
    pub fn removed<'a>(&self, point: &'a [Vec<usize>]) -> &'a [usize] {
        &point[self.list][self.range()]
    }

    /// The items that take their place.
    #[inline]
    pub fn inserted(&self) -> &[usize] {
        &self.inserted
    }

    /// The items just before and just after, which the move leaves there; `None` at an end of the list.
    #[inline]
    pub fn ends(&self, point: &[Vec<usize>]) -> [Option<usize>; 2] {
        let items = &point[self.list];
        [items.get(self.range.start.wrapping_sub(1)).copied(), items.get(self.range.end).copied()]
    }

    /// Each list that some sorted `splices` change, with its own.
    #[inline]
    pub(crate) fn by_list(splices: &[Self]) -> impl Iterator<Item = (usize, &[Self])> {
        splices.chunk_by(|a, b| a.list == b.list).map(|splices| (splices[0].list, splices))
    }

    /// The two links that join `run` to the ends: the same one twice, if it is empty.
    pub(super) fn links(&self, point: &[Vec<usize>], run: &[usize]) -> [[Option<usize>; 2]; 2] {
        let [before, after] = self.ends(point);
        [[before, run.first().copied().or(after)], [run.last().copied().or(before), after]]
    }
}

impl ListsMove {
    /// The splices, in order of list and position. An item that stays is between any two of one list.
    #[inline]
    pub fn splices(&self) -> &[Splice] {
        &self.splices[..self.count]
    }

    /// Each list that it changes, with its splices.
    #[inline]
    pub(crate) fn by_list(&self) -> impl Iterator<Item = (usize, &[Splice])> {
        Splice::by_list(self.splices())
    }

    /// Writes the `items` that one `list` has after the move.
    pub(crate) fn rewrite(&self, point: &[Vec<usize>], list: usize, items: &mut Vec<usize>) {
        let mut kept = 0;
        items.clear();
        for splice in self.splices().iter().filter(|splice| splice.list == list) {
            items.extend(&point[list][kept..splice.range.start]);
            items.extend(&splice.inserted);
            kept = splice.range.end;
        }
        items.extend(&point[list][kept..]);
    }

    pub(crate) fn clear(&mut self) {
        self.count = 0;
    }

    /// Adds a splice, and returns its buffer for the items to insert.
    #[inline]
    pub(crate) fn replace(&mut self, list: usize, range: Range<usize>) -> &mut Vec<usize> {
        if self.count == self.splices.len() {
            self.splices.push(Splice::default());
        }
        let splice = &mut self.splices[self.count];
        (splice.list, splice.range, self.count) = (list, range, self.count + 1);
        splice.inserted.clear();
        &mut splice.inserted
    }

    /// Adds the shortest splice that makes a `list` hold these `items`, if it does not yet.
    pub(crate) fn replace_list(&mut self, point: &[Vec<usize>], list: usize, items: &[usize]) {
        let is_same = |(old, new): &(&usize, &usize)| old == new;
        let start = point[list].iter().zip(items).take_while(is_same).count();
        let (old, new) = (&point[list][start..], &items[start..]);
        let end = old.iter().rev().zip(new.iter().rev()).take_while(is_same).count();
        if old.len() + new.len() > 0 {
            self.replace(list, start..start + old.len() - end).extend(&new[..new.len() - end]);
        }
    }

    /// Sorts the splices, and says whether they are a move that changes `point`.
    pub(crate) fn finish(&mut self, point: &[Vec<usize>]) -> bool {
        self.sort() && self.splices().iter().any(|splice| splice.inserted != splice.removed(point))
    }

    /// Sorts the splices and joins those that touch. It says false if any overlap.
    pub(crate) fn sort(&mut self) -> bool {
        if self.count < 2 {
            return true;
        }
        let splices = &mut self.splices[..self.count];
        splices.sort_by_key(|splice| (splice.list, splice.range.start, splice.range.end));
        let mut last = 0;
        for next in 1..splices.len() {
            let (kept, rest) = splices.split_at_mut(next);
            let (earlier, later) = (&mut kept[last], &rest[0]);
            if earlier.list != later.list || earlier.range.end < later.range.start {
                last += 1;
                splices.swap(last, next);
            } else if earlier.range.end == later.range.start {
                earlier.range.end = later.range.end;
                earlier.inserted.extend(&later.inserted);
            } else {
                return false;
            }
        }
        self.count = last + 1;
        true
    }

    pub(super) fn apply(&mut self, point: &mut [Vec<usize>]) {
        for Splice { list, range, inserted, removed } in self.splices[..self.count].iter_mut().rev()
        {
            point[*list][range.clone()].clone_into(removed);
            overwrite(&mut point[*list], range.clone(), inserted);
        }
    }

    pub(super) fn undo(&self, point: &mut [Vec<usize>]) {
        for Splice { list, range, inserted, removed } in self.splices() {
            overwrite(&mut point[*list], range.start..range.start + inserted.len(), removed);
        }
    }

    /// Names the move by the links that it makes and breaks, which outlasts moves elsewhere.
    pub(super) fn key(&self, point: &[Vec<usize>]) -> u64 {
        let links = self.splices().iter().flat_map(|splice| {
            [splice.removed(point), splice.inserted()].map(|run| splice.links(point, run))
        });
        let name = |item: Option<usize>| scramble(item.map_or(0, |item| item + 1)) | 1;
        links.flatten().map(|[a, b]| name(a).wrapping_mul(name(b))).fold(0, u64::wrapping_add)
    }
}

/// As `Vec::splice`, which is several times slower on short runs.
pub(crate) fn overwrite<T: Copy>(list: &mut Vec<T>, range: Range<usize>, items: &[T]) {
    let (length, end) = (list.len(), range.start + items.len());
    if end != range.end {
        list.extend_from_slice(&items[range.len().min(items.len())..]);
        list.copy_within(range.end..length, end);
        list.truncate(length + items.len() - range.len());
    }
    list[range.start..end].copy_from_slice(items);
}
