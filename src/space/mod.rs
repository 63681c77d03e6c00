//! Search spaces: what a point is, and how points vary.

mod axis;
mod bitstring;
mod bounds;
mod cardinality;
mod edits;
mod fingerprint;
mod flight;
mod forward;
pub(crate) mod genes;
mod integer;
mod item_pair;
mod lists;
mod multiset;
mod nested;
mod parameters;
mod partition;
mod permutation;
mod pinned;
mod precedence;
mod ranks;
mod real;
mod recent;
mod repaired;
mod stretch;
mod subset;
mod sweep;
#[cfg(test)]
mod tests;
mod tuple;

use std::borrow::BorrowMut;
use std::fmt::Debug;

pub use axis::Axis;
pub(crate) use axis::place_at_shares;
pub use bitstring::{BitstringSpace, Flips};
pub use cardinality::Cardinality;
pub use edits::Edits;
use fingerprint::scramble;
pub(crate) use fingerprint::{bare_name, hash_words};
pub use integer::IntegerSpace;
pub(crate) use integer::Values;
pub use item_pair::ItemPair;
pub(crate) use lists::overwrite;
pub use lists::{ListsMove, ListsSpace, Splice};
pub use multiset::MultisetSpace;
pub(crate) use nested::Place;
#[cfg(feature = "checkpoint")]
pub(crate) use parameters::SharedDeclarations;
pub use parameters::{ParameterSpace, Parameters};
pub(crate) use parameters::{Reading, Wanted};
pub use partition::{PartitionMove, PartitionSpace, Transfer};
pub(crate) use permutation::breed;
pub use permutation::{PermutationMove, PermutationSpace};
pub use pinned::PinnedSpace;
pub use precedence::PrecedenceSpace;
pub use real::RealSpace;
pub(crate) use recent::remember;
pub use repaired::{Repaired, RepairedMove, SliceOrSized};
pub(crate) use stretch::Stretches;
pub use subset::{Exchange, SubsetSpace};
pub use tuple::PartMove;

use crate::{Result, Rng};

/// The most variables that a space may have: 100 million.
pub const MAX_SIZE: usize = 100_000_000;

/// The [feature](SearchSpace::features) of a variable that a point does not have.
pub(crate) const ABSENT: f64 = -1.0;

/// What an objective borrows, such as `[usize]` or a type of your own. Plain data qualifies by itself.
pub trait Point:
    ToOwned<Owned: BorrowMut<Self> + Clone + Debug + PartialEq + Send + Sync + 'static>
    + Debug
    + PartialEq
    + Send
    + Sync
    + 'static
{
}

impl<P> Point for P
where
    P: ?Sized + ToOwned + Debug + PartialEq + Send + Sync + 'static,
    P::Owned: BorrowMut<P> + Clone + Debug + PartialEq + Send + Sync + 'static,
{
}

/// The owned form of a point of the space `S`, such as `Vec<usize>`.
pub type Owned<S> = <<S as SearchSpace>::Point as ToOwned>::Owned;

/// A space's [`SearchSpace::is_same`].
pub(crate) type IsSame<P> = fn(&P, &P) -> bool;

/// A space's [`SearchSpace::named_values`].
pub(crate) type NamedValues<P> = fn(&P) -> Vec<(String, String)>;

/// A set of points, and the ways to get from one to another.
///
/// The five required methods are enough for every general optimizer. Each provided method that you
/// override makes some of them better. Every point that a method makes must be in the space, and
/// all randomness must come from the given [`Rng`].
///
/// ```
/// use microbat::prelude::*;
///
/// /// Words of this many lower-case letters.
/// struct Words(usize);
///
/// impl SearchSpace for Words {
///     type Point = [u8];
///     type Move = (usize, u8);
///     type Memory = ();
///
///     fn size(&self) -> usize {
///         self.0
///     }
///     fn sample(&self, rng: &mut Rng) -> Vec<u8> {
///         (0..self.0).map(|_| b'a' + rng.below(26) as u8).collect()
///     }
///     fn draw_move(&self, _: &[u8], step: &mut (usize, u8), rng: &mut Rng) {
///         *step = (rng.below(self.0), b'a' + rng.below(26) as u8);
///     }
///     fn apply(&self, word: &mut [u8], (at, letter): &mut (usize, u8)) {
///         std::mem::swap(&mut word[*at], letter);
///     }
///     fn undo(&self, word: &mut [u8], step: &mut (usize, u8)) {
///         self.apply(word, step);
///     }
/// }
///
/// let typos = |word: &[u8]| word.iter().zip(b"microbat").filter(|(a, b)| a != b).count();
/// assert_eq!(optimize(typos, Words(8), Hybrid::default())?.best(), b"microbat");
/// # Ok::<(), microbat::Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a search space",
    note = "a search takes an objective, a space and an optimizer, in that order and by value"
)]
pub trait SearchSpace: Sync {
    /// What an objective borrows.
    type Point: ?Sized + Point;

    /// A small change to a point. Walks reuse these, so one may hold a list without allocating.
    type Move: Default + Debug + Send;

    /// What a walk has [learnt](Self::learn) about good moves; `()` for nothing. It is cloned
    /// once a round, and starts as its default.
    type Memory: Default + Clone + Send + Sync + 'static;

    /// The number of variables in a point. It scales patience and the length of walks.
    fn size(&self) -> usize;

    /// A random point.
    fn sample(&self, rng: &mut Rng) -> Owned<Self>;

    /// Overwrites `step` with a random move from `point`.
    fn draw_move(&self, point: &Self::Point, step: &mut Self::Move, rng: &mut Rng);

    /// Makes the move, noting in `step` whatever [`undo`](Self::undo) needs.
    fn apply(&self, point: &mut Self::Point, step: &mut Self::Move);

    /// Takes back the move just made, so that applying `step` again gives the same point again.
    fn undo(&self, point: &mut Self::Point, step: &mut Self::Move);

    /// Checks the space's own settings before a search.
    ///
    /// # Errors
    /// [`Error::Setting`](crate::Error::Setting), naming the one at fault.
    fn validate(&self) -> Result<()> {
        Ok(())
    }

    /// Says why a point from outside, such as a warm start, is not in the space.
    fn fault(&self, _point: &Self::Point) -> Option<String> {
        None
    }

    /// Says which points the space holds, so that a checkpoint of another space is refused. Files
    /// keep these words, so they must never change. By default: the type's name and the size.
    fn describe(&self) -> String {
        format!("{} of size {}", bare_name::<Self>(), self.size())
    }

    /// A hash of `point`, for caches and checkpoints: equal for points that are [the same](Self::is_same),
    /// and all but never for others. The default hashes the debug form, which is slow.
    fn fingerprint(&self, point: &Self::Point) -> u64 {
        fingerprint::hash_debug(point)
    }

    /// Whether two points are one, for the cache and `keep_best`. By default they must be equal.
    fn is_same(a: &Self::Point, b: &Self::Point) -> bool
    where
        Self: Sized,
    {
        a == b
    }

    /// Each variable's name and its value as text, if they have names: for the summary, and as
    /// columns of CSV. By default there are none, and a point prints in its debug form.
    fn named_values(_point: &Self::Point) -> Vec<(String, String)>
    where
        Self: Sized,
    {
        Vec::new()
    }

    /// The [named values](Self::named_values), as CSV holds them. Override it where two values print
    /// alike, so that each still reads back as itself.
    fn csv_values(point: &Self::Point) -> Vec<(String, String)>
    where
        Self: Sized,
    {
        Self::named_values(point)
    }

    /// How many points there are.
    fn cardinality(&self) -> Cardinality {
        Cardinality::UNKNOWN
    }

    /// About how many different moves change one variable: 1 for a bit, `n / 2` for one of `n`
    /// items in an order. The more there are, the longer and cooler a walk.
    fn branching(&self) -> usize {
        4
    }

    /// How many different items a point arranges: its [size](Self::size), unless they repeat. The
    /// fewer there are, the sooner several short walks beat one long one.
    fn distinct_items(&self) -> usize {
        self.size()
    }

    /// How many kinds of move [`aim_move`](Self::aim_move) offers, at least 1.
    fn move_kinds(&self) -> usize {
        1
    }

    /// What [`Outcome::moves`](crate::Outcome::moves) calls a kind of move. By default: `kind 0` and so on.
    fn move_name(&self, kind: usize) -> String {
        format!("kind {kind}")
    }

    /// How much more often than others to try a kind of move when they pay alike; above 0.
    fn move_bias(&self, _kind: usize) -> f64 {
        1.0
    }

    /// Overwrites `step` with a move of the given kind, aimed with the help of `memory`.
    ///
    /// [`Hybrid`](crate::Hybrid) finds out which kinds pay, so offer any that might.
    fn aim_move(
        &self,
        _kind: usize,
        point: &Self::Point,
        _memory: &mut Self::Memory,
        step: &mut Self::Move,
        rng: &mut Rng,
    ) {
        self.draw_move(point, step, rng);
    }

    /// Notes how a move from `point` fared. The move has not been applied.
    fn learn(
        &self,
        _memory: &mut Self::Memory,
        _point: &Self::Point,
        _step: &Self::Move,
        _feedback: Feedback,
    ) {
    }

    /// A number shared by moves that do much the same, so that a walk can pass over one that
    /// recently proved bad.
    fn move_key(&self, _point: &Self::Point, _step: &Self::Move) -> Option<u64> {
        None
    }

    /// The two variables, below the [size](Self::size), that a move and its reverse both take hold
    /// of; the same one twice if there is only one. [`TabuSearch`](crate::TabuSearch) then leaves
    /// them alone for a while.
    fn moved_variables(&self, _point: &Self::Point, _step: &Self::Move) -> Option<[usize; 2]> {
        None
    }

    /// The number of variables in which two points differ.
    fn distance(&self, a: &Self::Point, b: &Self::Point) -> usize {
        if a == b { 0 } else { self.size() }
    }

    /// Moves `point` about a `share`, from 0 to 1, of the way to `target`.
    ///
    /// By default it tries a few moves and keeps those that shorten the [distance](Self::distance).
    fn approach(&self, point: &mut Self::Point, target: &Self::Point, share: f64, rng: &mut Rng) {
        let mut step = Self::Move::default();
        let mut distance = self.distance(point, target);
        for _ in 0..((share * distance as f64) as usize).min(32) {
            self.draw_move(point, &mut step, rng);
            self.apply(point, &mut step);
            match self.distance(point, target) {
                nearer if nearer < distance => distance = nearer,
                _ => self.undo(point, &mut step),
            }
        }
    }

    /// The space's usual crossover: a child of `a` and `b`.
    fn crossover(&self, a: &Self::Point, b: &Self::Point, rng: &mut Rng) -> Owned<Self> {
        self.blend(&[(a, 1.0), (b, 1.0)], rng)
    }

    /// The space's usual mutation.
    fn mutate(&self, point: &mut Self::Point, rng: &mut Rng) {
        let mut step = Self::Move::default();
        self.draw_move(point, &mut step, rng);
        self.apply(point, &mut step);
    }

    /// The points that a [bat](crate::BatAlgorithm) at `bat` tries on one flight: usually one.
    ///
    /// The `velocity` is the space's to keep from one flight to the next, and is empty at rest. By
    /// default the bat goes a share `frequency` of the way to `best`, and mutates.
    fn fly(
        &self,
        bat: &Self::Point,
        _velocity: &mut Vec<f64>,
        best: &Self::Point,
        frequency: f64,
        _pulse_rate: f64,
        rng: &mut Rng,
    ) -> Vec<Owned<Self>> {
        let mut point = bat.to_owned();
        self.approach(point.borrow_mut(), best, frequency.min(1.0), rng);
        self.mutate(point.borrow_mut(), rng);
        vec![point]
    }

    /// A [bat](crate::BatAlgorithm)'s local walk: a small step, which may grow with `loudness`, from
    /// 0 to 1. By default it is a [mutation](Self::mutate).
    fn wander(&self, point: &mut Self::Point, _loudness: f64, rng: &mut Rng) {
        self.mutate(point, rng);
    }

    /// A point that takes after each donor in proportion to its weight; a sample if there is none.
    fn blend(&self, donors: &[(&Self::Point, f64)], rng: &mut Rng) -> Owned<Self> {
        let Some((&(first, mut total), others)) = donors.split_first() else {
            return self.sample(rng);
        };
        let mut child = first.to_owned();
        for &(donor, weight) in others.iter().filter(|(_, weight)| *weight > 0.0) {
            total += weight;
            self.approach(child.borrow_mut(), donor, weight / total, rng);
        }
        child
    }

    /// Copies one small piece of `donor` into `point`: variables that belong together, as far as
    /// the good points in `colony` show.
    fn graft(
        &self,
        point: &mut Self::Point,
        donor: &Self::Point,
        _colony: &[&Self::Point],
        rng: &mut Rng,
    ) {
        self.approach(point, donor, 0.5 * rng.unit(), rng);
    }

    /// The variables of `point` that are quantities, whose near values are alike: none by default,
    /// and as many for every point. [`Hybrid`](crate::Hybrid) learns how they correlate.
    ///
    /// An axis may be measured from `point` itself, to spare a large integer from rounding.
    fn axes(&self, _point: &Self::Point) -> Vec<Axis> {
        Vec::new()
    }

    /// Moves `point` along each of its [`axes`](Self::axes) in turn, to the next of the
    /// `positions`. Each is within its range, and whole if its axis is.
    fn place(
        &self,
        _point: &mut Self::Point,
        _positions: &mut dyn Iterator<Item = f64>,
        _rng: &mut Rng,
    ) {
    }

    /// Numbers that describe `point`, as many for every point, from which [`Hybrid`](crate::Hybrid)
    /// learns on a small budget. A quantity runs from 0 to 1. A label is a whole number, as values
    /// that are 1 or more apart count as just different. A variable that does not exist at this point
    /// is -1. By default they are the [`axes`](Self::axes).
    fn features(&self, point: &Self::Point) -> Vec<f64> {
        self.axes(point).iter().map(Axis::share).collect()
    }
}

/// How a move fared, for [`SearchSpace::learn`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Feedback {
    /// The change in cost, in either direction negative for a gain and positive for a loss.
    /// It may be infinite, and is never NaN.
    pub change: f64,
    /// Whether the walk takes the move, or would if no better one were on offer.
    pub accepted: bool,
}

impl Feedback {
    /// The feedback on a move with this `change`.
    pub fn new(change: f64, accepted: bool) -> Self {
        Self { change, accepted }
    }
}

/// The fault of a point that has `found` variables instead of `expected`.
fn length_fault(found: usize, expected: usize) -> Option<String> {
    (found != expected).then(|| format!("its length is {found}, not {expected}"))
}

/// Which of `0..count` are among `items`, or the fault of the first that is out of range or repeated.
fn seen_once<'a>(
    items: impl IntoIterator<Item = &'a usize>,
    count: usize,
) -> Result<Vec<bool>, String> {
    let mut seen = vec![false; count];
    for &item in items {
        match seen.get_mut(item).map(|seen| std::mem::replace(seen, true)) {
            None => return Err(format!("item {item} is not below {count}")),
            Some(true) => return Err(format!("item {item} is repeated")),
            Some(false) => {}
        }
    }
    Ok(seen)
}

/// The number of positions at which two slices differ.
fn hamming<T: PartialEq>(a: &[T], b: &[T]) -> usize {
    a.iter().zip(b).filter(|(a, b)| a != b).count()
}
