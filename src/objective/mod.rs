//! Objectives: what a search asks about a point.

mod batched;
mod briefing;
mod by_ref;
mod improving;
mod noisy;
#[cfg(feature = "program")]
mod program;
mod search_id;
mod steering;
mod tracker;
#[cfg_attr(not(feature = "program"), expect(dead_code, reason = "no program watches"))]
pub mod watch;

pub use batched::Batched;
pub use briefing::{Briefing, Offer, Plan, Weighable};
pub use by_ref::ByRef;
pub use improving::Improving;
pub use noisy::{Noisy, Sample};
#[cfg(feature = "program")]
pub use program::{Arguments, Program, ProgramError};
pub use search_id::SearchId;
pub use steering::{Adjustment, Effect, Learnt, Request, Slope, Steering};
pub use tracker::Tracker;

use crate::{Cost, Failure, Owned, Rng, SearchSpace};

/// Whether every other point would fail with this `cause` too.
#[cfg(feature = "program")]
pub fn is_hopeless(cause: &Failure) -> bool {
    cause.downcast_ref().is_some_and(ProgramError::is_unrunnable)
}

#[cfg(not(feature = "program"))]
pub fn is_hopeless(_: &Failure) -> bool {
    false
}

/// The cost type of the objective `O` on the space `S`.
pub type CostOf<O, S> = <<O as Objective<S>>::Output as IntoCost>::Cost;

/// What an objective may return: a [`Cost`], or a `Result` of one.
#[diagnostic::on_unimplemented(
    message = "an objective cannot return `{Self}`",
    note = "return an integer, a float, a tuple of them, or a `Result` of one whose error is `Send + Sync`",
    note = "for several objectives, return `Pareto([a, b])`, with an array or a tuple but not a `Vec`",
    note = "instead of a `bool`, return `u8::from(..)`",
    note = "instead of `Box<dyn Error>`, write `Box<dyn Error + Send + Sync>`"
)]
pub trait IntoCost {
    /// The cost inside.
    type Cost: Cost;

    /// The cost, or the reason that there is none.
    ///
    /// # Errors
    /// The objective's own.
    fn into_cost(self) -> Result<Self::Cost, Failure>;
}

impl<C: Cost> IntoCost for C {
    type Cost = C;

    fn into_cost(self) -> Result<C, Failure> {
        Ok(self)
    }
}

impl<C: Cost, E: Into<Failure>> IntoCost for Result<C, E> {
    type Cost = C;

    fn into_cost(self) -> Result<C, Failure> {
        self.map_err(Into::into)
    }
}

/// What the type of an objective says about how it is searched.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// It only gives the costs of whole points.
    Function,
    /// It is a type of the user's, or a model, and so may have a tracker.
    MayBeTracked,
    /// It may rewrite the point that it is given.
    Improving,
    /// Each call is one sample.
    Noisy,
    /// The user tells the costs, and says in a setting whether they are samples.
    External,
}

/// A function from a point to its cost, which should be the same each time. If it is not, use [`Noisy`].
///
/// Every `Fn(&Point) -> cost` is one. Implement the trait to add a [`Tracker`] or good starts.
///
/// A closure needs a typed parameter. Without one, the compiler asks for type annotations, or says
/// that its "implementation of `Fn` is not general enough".
///
/// ```
/// # use microbat::prelude::*;
/// optimize(|order: &[usize]| order[0], PermutationSpace::new(5), Hybrid::default())?;
/// # Ok::<(), microbat::Error>(())
/// ```
///
/// It is `Fn`, so scratch space goes in a `RefCell` (or, with threads, a `thread_local!`):
///
/// ```
/// # use microbat::prelude::*;
/// let scratch = std::cell::RefCell::new(Vec::new());
/// let repeated_steps = |order: &[usize]| {
///     let mut steps = scratch.borrow_mut();
///     steps.clear();
///     steps.extend(order.windows(2).map(|pair| pair[0].abs_diff(pair[1])));
///     steps.sort_unstable();
///     steps.windows(2).filter(|pair| pair[0] == pair[1]).count()
/// };
/// assert_eq!(optimize(repeated_steps, PermutationSpace::new(6), Hybrid::default())?.cost(), 0);
/// # Ok::<(), microbat::Error>(())
/// ```
///
/// It may fail with any error that is `Send + Sync`:
///
/// ```
/// # use microbat::prelude::*;
/// let fussy = |_: &[bool]| -> std::io::Result<f64> { Err(std::io::Error::other("no licence")) };
/// let error = optimize(fussy, BitstringSpace::new(5), Hybrid::default()).unwrap_err();
/// assert_eq!(error.to_string(), "the objective failed: no licence");
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an objective on `{S}`",
    label = "expected a function from a borrowed point of `{S}` to a cost",
    note = "give the closure's parameter its type: `|order: &[usize]|` for permutations and subsets, `|bits: &[bool]|`, `|genes: &[i64]|`, `|x: &[f64]|` or `|p: &Parameters|`",
    note = "a closure that also takes a `&mut Rng` goes in `Noisy::new(..)`",
    note = "a closure that takes its point as `&mut` goes in `Improving::new(..)`",
    note = "the closure must be `Fn`: keep what it changes in a `Cell` or `RefCell`"
)]
pub trait Objective<S: SearchSpace> {
    /// A cost, or a `Result` of one.
    type Output: IntoCost;

    /// Which layer of the driver a search of this objective needs.
    #[doc(hidden)]
    const KIND: Kind = Kind::MayBeTracked;

    /// The cost of `point`.
    fn evaluate(&self, point: &S::Point) -> Self::Output;

    /// One sample of a [`Noisy`] cost, from the stream that `scenario` seeds.
    #[doc(hidden)]
    fn evaluate_in(&self, point: &S::Point, _scenario: u64) -> Self::Output {
        self.evaluate(point)
    }

    /// Lets an [`Improving`] objective rewrite `point`, and gives the cost of the result.
    #[doc(hidden)]
    fn rewrite(&self, point: &mut S::Point) -> Self::Output {
        // A mention of `evaluate` would not compile for a `Noisy`.
        self.evaluate_in(point, 0)
    }

    /// Whether searches are to call [`evaluate_all`](Self::evaluate_all), as for a [`Batched`].
    fn is_batched(&self) -> bool {
        false
    }

    /// The costs of `points`, in order.
    fn evaluate_all(&self, points: &[&S::Point]) -> Vec<Self::Output> {
        points.iter().map(|point| self.evaluate(point)).collect()
    }

    /// A fresh tracker, which makes walks quick. It is asked for a few times a round, on the thread
    /// that walks, so leave any real work to [`Tracker::reset`].
    fn tracker(&self) -> Option<impl Tracker<S, CostOf<Self, S>>> {
        None::<tracker::Untracked>
    }

    /// A better start than a random sample, such as a greedy one. It must be in the space.
    fn construct(&self, _space: &S, _rng: &mut Rng) -> Option<Owned<S>> {
        None
    }

    /// Lends the objective to a search, tracker and all.
    fn by_ref(&self) -> ByRef<'_, Self, S> {
        ByRef::new(self)
    }
}

impl<S: SearchSpace, R: IntoCost, F: Fn(&S::Point) -> R> Objective<S> for F {
    type Output = R;

    const KIND: Kind = Kind::Function;

    fn evaluate(&self, point: &S::Point) -> R {
        self(point)
    }
}
