//! Items dealt into ordered lists.

mod aim;
mod memory;
mod mending;
mod moves;
mod pairs;

pub(crate) use moves::overwrite;
pub use moves::{ListsMove, Splice};

use std::sync::Arc;

use super::nested::{self, ATTEMPTS, Place, breed, pick_place};
use super::{Cardinality, Feedback, ItemPair, SearchSpace, flight, hamming, hash_words};
use crate::{Result, Rng};
use aim::{Aim, Aimer, KINDS, OPTIONAL_KINDS, OPTIONAL_USUAL, Shape, USUAL};
use memory::{Learnt, ListsMemory};
use pairs::Pairs;

/// The items `0..n`, each once, in so many ordered lists: routes, or the queues of machines. A point
/// is a `[Vec<usize>]`, and lists may be empty.
///
/// Lists keep their indices, so each may have a capacity or a depot of its own. A move takes time in
/// proportion to the lists that it changes, and a tracker sees it as a [`ListsMove`].
///
/// ```
/// use microbat::prelude::*;
///
/// // Two vans of three seats fetch people along a road, from a depot at 0.
/// let homes = [-9, 4, -2, 7, -5, 1i32];
/// let length = |route: &Vec<usize>| {
///     let stops = || route.iter().map(|&person| homes[person]);
///     [0].into_iter().chain(stops()).zip(stops().chain([0])).map(|(a, b)| a.abs_diff(b)).sum::<u32>()
/// };
/// let cost = |routes: &[Vec<usize>]| {
///     let standing: usize = routes.iter().map(|route| route.len().saturating_sub(3)).sum();
///     Constrained::new(routes.iter().map(length).sum::<u32>(), standing)
/// };
/// let outcome = optimize(cost, ListsSpace::new(6, 2), Hybrid::default())?;
/// assert_eq!(outcome.cost(), Constrained::feasible(32));
/// # Ok::<(), microbat::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ListsSpace {
    items: usize,
    lists: usize,
    optional: bool,
    pairs: Arc<Pairs>,
}

impl ListsSpace {
    /// There may be up to [`MAX_SIZE`](crate::MAX_SIZE) `items`, and from 1 to `items + 10_000` `lists`.
    pub fn new(items: usize, lists: usize) -> Self {
        Self { items, lists, optional: false, pairs: Arc::default() }
    }

    /// Lets items be left out. With one list, a point is then a sequence of any length.
    ///
    /// A point does not say which items are left out, so a move that takes one in reads all of it.
    #[must_use]
    pub fn optional(self) -> Self {
        Self { optional: true, ..self }
    }

    /// Keeps the two items of each pair in one list, the first anywhere before the second: a pickup and
    /// its delivery. Every move carries both, and [optional](Self::optional) ones are left out together.
    /// An item may be in only one pair.
    ///
    /// ```
    /// use microbat::prelude::*;
    ///
    /// // A taxi at 0 takes one fare from 9 to 2, and another from 4 to 7.
    /// let at = |stop: Option<usize>| stop.map_or(0, |stop| [9, 2, 4, 7i64][stop]);
    /// let mut model = Model::new(ListsSpace::new(4, 1).pairs([(0, 1), (2, 3)]));
    /// model.soft("road").links(|from, to| (at(from) - at(to)).abs());
    /// assert_eq!(model.search(Hybrid::default()).seed(1).run()?.cost().value(), 18);
    /// assert!(model.evaluate(&[vec![1, 2, 3, 0]]).is_err());
    /// # Ok::<(), microbat::Error>(())
    /// ```
    #[must_use]
    pub fn pairs(self, pairs: impl IntoIterator<Item = impl ItemPair>) -> Self {
        let pairs = self.pairs.with(pairs.into_iter().map(|pair| pair.items()), self.items);
        Self { pairs: Arc::new(pairs), ..self }
    }

    /// The pair that `item` is in, in order.
    #[inline]
    pub(crate) fn pair_of(&self, item: usize) -> Option<[usize; 2]> {
        self.pairs.of(item)
    }

    /// Tries to write a move that puts an `item`, which may have a `place`, `beside` another or anywhere.
    pub(crate) fn bring(
        &self,
        point: &[Vec<usize>],
        (item, place): (usize, Option<Place>),
        beside: Option<Place>,
        step: &mut ListsMove,
        rng: &mut Rng,
    ) -> bool {
        Aimer { point, items: self.items, pairs: &self.pairs, learnt: None, step, rng }
            .bring(item, place, beside)
    }

    pub(crate) fn may_leave_out(&self) -> bool {
        self.optional
    }

    pub(crate) fn list_count(&self) -> usize {
        self.lists
    }

    fn write(
        &self,
        kind: usize,
        point: &[Vec<usize>],
        learnt: Option<&mut Learnt>,
        step: &mut ListsMove,
        rng: &mut Rng,
    ) {
        let is_one_piece = self.items - self.pairs.count().min(self.items) <= 1;
        if self.items == 0 || (is_one_piece && self.lists == 1 && !self.optional) {
            return step.clear();
        }
        let (shape, aim, _) = KINDS[kind % self.move_kinds()];
        let mut aimer = Aimer { point, items: self.items, pairs: &self.pairs, learnt, step, rng };
        // Looking for an item to take in is slow.
        let attempts = if matches!(shape, Shape::Add | Shape::Replace) { 2 } else { ATTEMPTS };
        if (0..attempts).any(|_| aimer.attempt(shape, aim)) {
            return;
        }
        // One of these can change any point.
        let shapes = [Shape::Move, Shape::Add, Shape::Drop];
        let mut shapes = shapes[..if self.optional { 3 } else { 1 }].iter().cycle();
        shapes.any(|&shape| aimer.attempt(shape, Aim::End));
    }

    /// Makes a `change` that knows nothing of pairs, and then mends those.
    fn keeping_pairs(
        &self,
        point: &mut [Vec<usize>],
        rng: &mut Rng,
        change: impl FnOnce(&mut [Vec<usize>], &mut Rng),
    ) {
        let old = if self.pairs.count() > 0 { point.to_vec() } else { Vec::new() };
        change(point, rng);
        self.pairs.mend_point(&old, point, rng);
    }

    /// What each item follows: another, or the start of a list, numbered on from the items.
    fn predecessors(&self, point: &[Vec<usize>]) -> Vec<Option<usize>> {
        let mut predecessors = vec![None; self.items];
        for (mut last, members) in (self.items..).zip(point) {
            members
                .iter()
                .for_each(|&item| predecessors[item] = Some(std::mem::replace(&mut last, item)));
        }
        predecessors
    }

    /// Copies a run of `donor`, of a length that is drawn for its list.
    fn copy_run(
        &self,
        point: &mut [Vec<usize>],
        donor: &[Vec<usize>],
        length: fn(&mut Rng, usize) -> usize,
        rng: &mut Rng,
    ) {
        let Some((list, start)) = pick_place(donor, rng) else { return };
        let (mut chosen, length) = (vec![false; self.items], length(rng, donor[list].len()));
        donor[list][start..].iter().take(length).for_each(|&item| chosen[item] = true);
        breed::transplant(point, donor, &chosen);
    }
}

impl SearchSpace for ListsSpace {
    type Point = [Vec<usize>];
    type Move = ListsMove;
    type Memory = ListsMemory;

    fn size(&self) -> usize {
        self.items
    }

    /// Any point alike; or, if items are optional, any number of them alike. Pairs are then put together.
    fn sample(&self, rng: &mut Rng) -> Vec<Vec<usize>> {
        let mut order: Vec<_> = (0..self.items).collect();
        if self.optional {
            rng.shuffle(&mut order);
            order.truncate(rng.below(self.items + 1));
        }
        order.extend((1..self.lists).map(|_| usize::MAX));
        rng.shuffle(&mut order);
        let lists = order.split(|&item| item == usize::MAX).take(self.lists);
        let mut point = Vec::from_iter(lists.map(<[_]>::to_vec));
        self.pairs.mend_point(&[], &mut point, rng);
        point
    }

    /// One of the kinds that need no memory.
    fn draw_move(&self, point: &[Vec<usize>], step: &mut ListsMove, rng: &mut Rng) {
        let usual = USUAL.len() - if self.optional { 0 } else { OPTIONAL_USUAL };
        self.write(USUAL[rng.below(usual)], point, None, step, rng);
    }

    fn apply(&self, point: &mut [Vec<usize>], step: &mut ListsMove) {
        step.apply(point);
    }

    fn undo(&self, point: &mut [Vec<usize>], step: &mut ListsMove) {
        step.undo(point);
    }

    fn validate(&self) -> Result<()> {
        nested::validate(self.items, "lists", self.lists)?;
        self.pairs.validate(self.items)
    }

    fn fault(&self, point: &[Vec<usize>]) -> Option<String> {
        nested::fault(point, self.items, (self.lists, "lists"), self.optional)
            .or_else(|| self.pairs.fault(point))
    }

    fn describe(&self) -> String {
        let optional = if self.optional { "optional " } else { "" };
        let plain = format!("{} {optional}items in {} lists", self.items, self.lists);
        match self.pairs.count() {
            0 => plain,
            count => format!("{plain}, with {count} pairs ({:016x})", self.pairs.fingerprint()),
        }
    }

    fn fingerprint(&self, point: &[Vec<usize>]) -> u64 {
        let words = point.iter().flat_map(|list| list.iter().map(|&item| item as u64).chain([!0]));
        hash_words(words)
    }

    fn cardinality(&self) -> Cardinality {
        let (items, lists) = (self.items, self.lists);
        if self.validate().is_err() {
            return Cardinality::new(0);
        } else if self.pairs.count() > 0 {
            return Cardinality::UNKNOWN;
        }
        let taking = |count: usize| {
            let cuts = Cardinality::binomial((count + lists).saturating_sub(1), count);
            Cardinality::binomial(items, count) * Cardinality::factorial(count) * cuts
        };
        // Past the exact counts, points that leave more out are too few to show.
        let fewest = if self.optional { items.saturating_sub(40) } else { items };
        Cardinality::sum((fewest..=items).map(taking))
    }

    fn branching(&self) -> usize {
        (self.items / 2).max(2)
    }

    fn move_kinds(&self) -> usize {
        KINDS.len() - if self.optional { 0 } else { OPTIONAL_KINDS }
    }

    fn move_name(&self, kind: usize) -> String {
        let (shape, aim, _) = KINDS[kind % self.move_kinds()];
        format!("{shape:?} ({aim:?})").replace("Run", " run").to_lowercase()
    }

    fn move_bias(&self, kind: usize) -> f64 {
        KINDS[kind % self.move_kinds()].2
    }

    fn aim_move(
        &self,
        kind: usize,
        point: &[Vec<usize>],
        memory: &mut ListsMemory,
        step: &mut ListsMove,
        rng: &mut Rng,
    ) {
        self.write(kind, point, memory.recall(self.items, rng), step, rng);
    }

    fn learn(
        &self,
        memory: &mut ListsMemory,
        point: &[Vec<usize>],
        step: &ListsMove,
        feedback: Feedback,
    ) {
        if feedback.accepted {
            memory.note_accepted(point, step);
        }
    }

    fn move_key(&self, point: &[Vec<usize>], step: &ListsMove) -> Option<u64> {
        Some(step.key(point))
    }

    /// The least and the greatest of the items at the ends of what moves.
    fn moved_variables(&self, point: &[Vec<usize>], step: &ListsMove) -> Option<[usize; 2]> {
        let runs = step.splices().iter().flat_map(|it| [it.removed(point), it.inserted()]);
        let ends = runs.flat_map(|run| [run.first(), run.last()]).flatten().copied();
        Some([ends.clone().min()?, ends.max()?])
    }

    /// The number of items that follow something else in one point than in the other.
    fn distance(&self, a: &[Vec<usize>], b: &[Vec<usize>]) -> usize {
        hamming(&self.predecessors(a), &self.predecessors(b))
    }

    /// Puts each item, with the chance `share`, behind the one that it follows in `target`.
    fn approach(&self, point: &mut [Vec<usize>], target: &[Vec<usize>], share: f64, rng: &mut Rng) {
        self.keeping_pairs(point, rng, |point, rng| {
            breed::approach(point, target, self.items, share, rng);
        });
    }

    /// Some whole lists of `b`, and what is left of those of `a`. They keep their indices or, by the
    /// toss of a coin, replace the lists that they overlap most. If `b` has one list, it gives a run.
    fn crossover(&self, a: &[Vec<usize>], b: &[Vec<usize>], rng: &mut Rng) -> Vec<Vec<usize>> {
        let mut child = a.to_vec();
        if b.iter().filter(|list| !list.is_empty()).count() < 2 {
            self.copy_run(&mut child, b, |rng, most| 1 + rng.below(most), rng);
        } else if rng.chance(0.5) {
            breed::copy_some_lists(&mut child, b, self.items, rng);
        } else {
            breed::copy_some_lists(&mut child, &breed::aligned(b, a, self.items), self.items, rng);
        }
        self.pairs.mend_point(a, &mut child, rng);
        child
    }

    fn graft(
        &self,
        point: &mut [Vec<usize>],
        donor: &[Vec<usize>],
        _: &[&[Vec<usize>]],
        rng: &mut Rng,
    ) {
        let donor = breed::aligned(donor, point, self.items);
        self.keeping_pairs(point, rng, |point, rng| {
            if self.lists == 1 || rng.chance(0.5) {
                self.copy_run(point, &donor, Rng::heavy_tailed, rng);
            } else {
                breed::copy_difference(point, &donor, self.items, rng);
            }
        });
    }

    /// As on [permutations](crate::PermutationSpace::fly).
    fn fly(
        &self,
        bat: &[Vec<usize>],
        _: &mut Vec<f64>,
        best: &[Vec<usize>],
        _: f64,
        _: f64,
        rng: &mut Rng,
    ) -> Vec<Vec<Vec<usize>>> {
        flight::to_neighbours(self, bat, best, rng)
    }
}
