//! Tuples of spaces, for problems with several sorts of variable.

use std::borrow::{Borrow, BorrowMut};
use std::fmt;

use super::bounds::pair_key;
use super::{Axis, Cardinality, Feedback, Owned, SearchSpace, hash_words};
use crate::{Result, Rng};

/// What the move of a tuple of spaces does to one part: that part's own move, or nothing.
///
/// The move of `(A, B)` is `(PartMove<A::Move>, PartMove<B::Move>)`. Most change one part.
///
/// ```
/// use microbat::{Flips, PartMove, PermutationMove};
///
/// let mut step: (PartMove<PermutationMove>, PartMove<Flips>) = Default::default();
/// step.1.activate().set([3]);
/// assert_eq!(step.0.get(), None);
/// assert_eq!(step.1.get().map(Flips::bits), Some(&[3][..]));
/// ```
// Unlike an `Option`, it keeps the buffer of an idle move, so that walks do not allocate.
#[derive(Clone, Default)]
pub struct PartMove<M> {
    step: M,
    active: bool,
}

impl<M> PartMove<M> {
    /// The part's move, unless the part stays as it is.
    pub fn get(&self) -> Option<&M> {
        self.active.then_some(&self.step)
    }

    /// Makes the part move, and returns its move, which you must overwrite.
    pub fn activate(&mut self) -> &mut M {
        self.active = true;
        &mut self.step
    }

    /// Leaves the part as it is.
    pub fn clear(&mut self) {
        self.active = false;
    }
}

impl<M: fmt::Debug> fmt::Debug for PartMove<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.get().fmt(f)
    }
}

/// The size of `space`, or 0 if it has one point and so no moves.
fn mobility(space: &impl SearchSpace) -> usize {
    // Counting points can be slow, so only a space that claims to have no moves is asked.
    let frozen = space.branching() == 0 && space.cardinality().exact() == Some(1);
    if frozen { 0 } else { space.size() }
}

/// The kinds of move that `space` adds to a tuple's.
fn kinds(space: &impl SearchSpace) -> usize {
    if mobility(space) == 0 { 0 } else { space.move_kinds() }
}

/// The part that holds item `index`, given how many each holds, and the item's index within it.
fn locate(counts: &[usize], mut index: usize) -> Option<(usize, usize)> {
    for (part, &count) in counts.iter().enumerate() {
        if index < count {
            return Some((part, index));
        }
        index -= count;
    }
    None
}

/// A part whose weight is not 0: half the time by weight, and else evenly, so that none starves.
fn pick<const N: usize>(weights: [usize; N], rng: &mut Rng) -> Option<usize> {
    let weights = if rng.chance(0.5) { weights } else { weights.map(|weight| weight.min(1)) };
    locate(&weights, rng.below(weights.iter().sum())).map(|(part, _)| part)
}

/// The named `values` of all `parts`. If any part has names, each of the others is one value.
fn join_values(
    mut values: Vec<Vec<(String, String)>>,
    parts: &[&dyn std::fmt::Debug],
) -> Vec<(String, String)> {
    if values.iter().all(Vec::is_empty) {
        return Vec::new();
    }
    for (index, (named, part)) in values.iter_mut().zip(parts).enumerate() {
        if named.is_empty() {
            named.push((format!("part {index}"), format!("{part:?}")));
        }
    }
    values.concat()
}

macro_rules! tuple_space {
    ($($part:ident $index:tt),+) => {
        /// A mixed space, whose point is a tuple of the parts' owned points and whose move is a
        /// tuple of [`PartMove`]s. Tuples nest.
        #[deny(clippy::missing_trait_methods)]
        impl<$($part: SearchSpace),+> SearchSpace for ($($part,)+) {
            type Point = ($(Owned<$part>,)+);
            type Move = ($(PartMove<$part::Move>,)+);
            type Memory = ($($part::Memory,)+);

            fn size(&self) -> usize {
                0usize $(.saturating_add(self.$index.size()))+
            }

            fn sample(&self, rng: &mut Rng) -> Self::Point {
                ($(self.$index.sample(rng),)+)
            }

            /// Moves one part, or one time in eight, maybe a second.
            fn draw_move(&self, point: &Self::Point, step: &mut Self::Move, rng: &mut Rng) {
                let weights = [$(mobility(&self.$index)),+];
                let first = pick(weights, rng);
                let second = if rng.chance(0.125) { pick(weights, rng) } else { None };
                $(
                    step.$index.active = [first, second].contains(&Some($index));
                    if step.$index.active {
                        self.$index.draw_move(point.$index.borrow(), &mut step.$index.step, rng);
                    }
                )+
            }

            fn apply(&self, point: &mut Self::Point, step: &mut Self::Move) {
                $(if step.$index.active {
                    self.$index.apply(point.$index.borrow_mut(), &mut step.$index.step);
                })+
            }

            fn undo(&self, point: &mut Self::Point, step: &mut Self::Move) {
                $(if step.$index.active {
                    self.$index.undo(point.$index.borrow_mut(), &mut step.$index.step);
                })+
            }

            fn validate(&self) -> Result<()> {
                $(self.$index.validate()?;)+
                Ok(())
            }

            fn describe(&self) -> String {
                format!("({})", [$(self.$index.describe()),+].join(", "))
            }

            fn fingerprint(&self, point: &Self::Point) -> u64 {
                hash_words([$(self.$index.fingerprint(point.$index.borrow())),+])
            }

            fn is_same(a: &Self::Point, b: &Self::Point) -> bool {
                true $(&& $part::is_same(a.$index.borrow(), b.$index.borrow()))+
            }

            fn fault(&self, point: &Self::Point) -> Option<String> {
                $(if let Some(fault) = self.$index.fault(point.$index.borrow()) {
                    return Some(format!("in part {}, {fault}", $index));
                })+
                None
            }

            fn cardinality(&self) -> Cardinality {
                Cardinality::new(1) $(* self.$index.cardinality())+
            }

            fn branching(&self) -> usize {
                let moves = 0usize
                    $(.saturating_add(self.$index.size().saturating_mul(self.$index.branching())))+;
                moves.div_ceil(self.size().max(1))
            }

            fn distinct_items(&self) -> usize {
                0usize $(.saturating_add(self.$index.distinct_items()))+
            }

            /// The kinds of each part in turn, and then one that moves two parts together.
            fn move_kinds(&self) -> usize {
                1 $(+ kinds(&self.$index))+
            }

            fn move_name(&self, kind: usize) -> String {
                match locate(&[$(kinds(&self.$index)),+], kind) {
                    $(Some(($index, kind)) => format!("part {}: {}", $index, self.$index.move_name(kind)),)+
                    _ => "two parts".into(),
                }
            }

            fn move_bias(&self, kind: usize) -> f64 {
                let kinds = [$(kinds(&self.$index)),+];
                match locate(&kinds, kind) {
                    $(Some(($index, kind)) => self.$index.move_bias(kind),)+
                    _ => 1.0,
                }
            }

            fn aim_move(
                &self,
                kind: usize,
                point: &Self::Point,
                memory: &mut Self::Memory,
                step: &mut Self::Move,
                rng: &mut Rng,
            ) {
                let mut kinds = [$(kinds(&self.$index)),+];
                let aims = locate(&kinds, kind).map(|aim| [Some(aim), None]).unwrap_or_else(|| {
                    [(); 2].map(|()| {
                        let part = pick(kinds, rng)?;
                        Some((part, rng.below(std::mem::take(&mut kinds[part]))))
                    })
                });
                $(step.$index.clear();)+
                for (part, kind) in aims.into_iter().flatten() {
                    $(if part == $index {
                        let (point, step) = (point.$index.borrow(), step.$index.activate());
                        self.$index.aim_move(kind, point, &mut memory.$index, step, rng);
                    })+
                }
            }

            /// A move of several parts teaches nothing, as none can be given the credit.
            fn learn(
                &self,
                memory: &mut Self::Memory,
                point: &Self::Point,
                step: &Self::Move,
                feedback: Feedback,
            ) {
                let moved = 0 $(+ u8::from(step.$index.active))+;
                $(if let (1, Some(step)) = (moved, step.$index.get()) {
                    self.$index.learn(&mut memory.$index, point.$index.borrow(), step, feedback);
                })+
            }

            fn move_key(&self, point: &Self::Point, step: &Self::Move) -> Option<u64> {
                let mut key = 0;
                $(if let Some(step) = step.$index.get() {
                    let own = self.$index.move_key(point.$index.borrow(), step)?;
                    key = pair_key(pair_key(key, $index), own);
                })+
                Some(key)
            }

            /// Those of the first part that moves and names any.
            fn moved_variables(&self, point: &Self::Point, step: &Self::Move) -> Option<[usize; 2]> {
                let sizes = [$(self.$index.size()),+];
                $(if let Some(step) = step.$index.get()
                    && let Some(moved) = self.$index.moved_variables(point.$index.borrow(), step)
                {
                    let before: usize = sizes[..$index].iter().sum();
                    return Some(moved.map(|variable| before + variable));
                })+
                None
            }

            fn distance(&self, a: &Self::Point, b: &Self::Point) -> usize {
                0 $(+ self.$index.distance(a.$index.borrow(), b.$index.borrow()))+
            }

            fn approach(&self, point: &mut Self::Point, to: &Self::Point, share: f64, rng: &mut Rng) {
                $(self.$index.approach(point.$index.borrow_mut(), to.$index.borrow(), share, rng);)+
            }

            fn crossover(&self, a: &Self::Point, b: &Self::Point, rng: &mut Rng) -> Self::Point {
                ($(self.$index.crossover(a.$index.borrow(), b.$index.borrow(), rng),)+)
            }

            /// Mutates one part.
            fn mutate(&self, point: &mut Self::Point, rng: &mut Rng) {
                let part = pick([$(mobility(&self.$index)),+], rng);
                $(if part == Some($index) {
                    self.$index.mutate(point.$index.borrow_mut(), rng);
                })+
            }

            /// Each part flies by its own rule. The velocity holds each part's in turn, after its length.
            fn fly(
                &self,
                bat: &Self::Point,
                velocity: &mut Vec<f64>,
                best: &Self::Point,
                frequency: f64,
                pulse_rate: f64,
                rng: &mut Rng,
            ) -> Vec<Self::Point> {
                let mut old = std::mem::take(velocity).into_iter();
                let tries = ($({
                    let length = old.next().unwrap_or(0.0) as usize;
                    let (mut own, best) = (old.by_ref().take(length).collect(), best.$index.borrow());
                    let tries = self.$index.fly(bat.$index.borrow(), &mut own, best, frequency, pulse_rate, rng);
                    velocity.extend([own.len() as f64].into_iter().chain(own));
                    tries
                },)+);
                let nth = |nth: usize| ($(
                    tries.$index.get(nth).or(tries.$index.last()).unwrap_or(&bat.$index).clone(),
                )+);
                (0..0 $(.max(tries.$index.len()))+).map(nth).collect()
            }

            /// One part wanders.
            fn wander(&self, point: &mut Self::Point, loudness: f64, rng: &mut Rng) {
                let part = pick([$(mobility(&self.$index)),+], rng);
                $(if part == Some($index) {
                    self.$index.wander(point.$index.borrow_mut(), loudness, rng);
                })+
            }

            fn blend(&self, donors: &[(&Self::Point, f64)], rng: &mut Rng) -> Self::Point {
                ($({
                    let parts = donors.iter().map(|(donor, weight)| (donor.$index.borrow(), *weight));
                    self.$index.blend(&parts.collect::<Vec<_>>(), rng)
                },)+)
            }

            /// Grafts within one part that differs.
            fn graft(
                &self,
                point: &mut Self::Point,
                donor: &Self::Point,
                colony: &[&Self::Point],
                rng: &mut Rng,
            ) {
                let apart = [$(self.$index.distance(point.$index.borrow(), donor.$index.borrow())),+];
                let part = pick(apart, rng);
                $(if part == Some($index) {
                    let colony: Vec<_> = colony.iter().map(|bat| bat.$index.borrow()).collect();
                    self.$index.graft(point.$index.borrow_mut(), donor.$index.borrow(), &colony, rng);
                })+
            }

            fn axes(&self, point: &Self::Point) -> Vec<Axis> {
                [$(self.$index.axes(point.$index.borrow())),+].concat()
            }

            fn features(&self, point: &Self::Point) -> Vec<f64> {
                [$(self.$index.features(point.$index.borrow())),+].concat()
            }

            fn named_values(point: &Self::Point) -> Vec<(String, String)> {
                let values = vec![$($part::named_values(point.$index.borrow())),+];
                join_values(values, &[$(&point.$index),+])
            }

            fn csv_values(point: &Self::Point) -> Vec<(String, String)> {
                let values = vec![$($part::csv_values(point.$index.borrow())),+];
                join_values(values, &[$(&point.$index),+])
            }

            fn place(
                &self,
                point: &mut Self::Point,
                positions: &mut dyn Iterator<Item = f64>,
                rng: &mut Rng,
            ) {
                $(self.$index.place(point.$index.borrow_mut(), positions, rng);)+
            }
        }
    };
}
tuple_space!(A 0, B 1);
tuple_space!(A 0, B 1, C 2);
tuple_space!(A 0, B 1, C 2, D 3);
