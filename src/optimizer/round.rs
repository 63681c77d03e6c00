//! What an optimizer may ask of the driver.

use super::noise::Noise;
use super::{MoveCounts, Optimizer, Solution};
use crate::front::Front;
use crate::{Cost, Owned, Rng, Score, SearchSpace};

/// The most evaluations of a [small](Round::is_small) budget.
pub const SMALL_BUDGET: u64 = 1_000;

/// The sign that a round must end early. Pass it up with `?`; the driver knows the reason.
#[derive(Debug)]
pub struct Halt(pub(crate) ());

/// Keeps [`Round`] ours to extend.
pub trait Sealed {}

/// An optimizer's only way to the objective, for the length of one round.
///
/// The driver behind it counts, keeps the best point, shares work among threads, and checks every
/// stop. Each method that returns a `Result` gives [`Halt`] once the round must end.
#[expect(clippy::missing_errors_doc, reason = "the one error is described above")]
pub trait Round<S: SearchSpace, C: Cost>: Sealed {
    /// Whether the code for noise is needed. Unless it is, it is not compiled.
    #[doc(hidden)]
    const MAY_BE_NOISY: bool = false;

    /// The same for trackers, and so for repairs.
    #[doc(hidden)]
    const MAY_BE_TRACKED: bool;

    /// Whether the objective is [`Noisy`](crate::Noisy). An evaluation is then a mean of samples.
    #[doc(hidden)]
    fn is_noisy(&self) -> bool {
        false
    }

    /// One sample of each of `points`, in the scenario at the same index.
    #[doc(hidden)]
    fn sample(&mut self, _points: &[&S::Point], _scenarios: &[u64]) -> Result<Vec<Score<C>>, Halt> {
        unreachable!("only a noisy round is sampled")
    }

    /// What the driver has seen of the noise between random points.
    #[doc(hidden)]
    fn noise(&self) -> Noise {
        Noise::UNMEASURED
    }

    /// Whether the whole search has so few evaluations that each deserves some thought.
    #[doc(hidden)]
    fn is_small(&self) -> bool {
        false
    }

    /// The objective's own start, if it constructs any.
    #[doc(hidden)]
    fn construct(&mut self, _rng: &mut Rng) -> Result<Option<Owned<S>>, Halt> {
        Ok(None)
    }

    /// Enters how the moves of a walk fared, if it was not made by [`walk`](Self::walk).
    #[doc(hidden)]
    fn count_moves(&mut self, _moves: &[MoveCounts]) {}

    /// Ends the search, as every point has been evaluated.
    #[doc(hidden)]
    fn exhausted(&mut self) -> Halt;

    /// The evaluations made so far.
    fn spent(&self) -> u64;

    /// The evaluations left, if a limit is set; estimated, for a limit on time or iterations.
    fn left(&self) -> Option<u64>;

    /// How many points a sequential method should have in flight: see
    /// [`Search::batch`](crate::Search::batch).
    fn batch(&self) -> usize;

    /// Whether walks are priced by a [`Tracker`](crate::Tracker).
    fn is_tracked(&self) -> bool;

    /// Whether the objective is a [`Model`](crate::Model) that can repair a point.
    #[doc(hidden)]
    fn can_repair(&self) -> bool;

    /// The front of all that the search has evaluated, if there are several objectives.
    #[doc(hidden)]
    fn front(&self) -> Option<&Front<S::Point, C>>;

    /// How many steps to walk in one round: 100 to 1,000, or enough to repay a tracker's reset.
    fn stride(&self) -> u64;

    /// Makes `count` things, on the threads if there are any, each from a random stream of its own.
    fn build<T: Send>(
        &mut self,
        count: usize,
        rng: &mut Rng,
        make: impl Fn(usize, &mut Rng) -> T + Sync,
    ) -> Result<Vec<T>, Halt>;

    /// [Builds](Self::build) `count` points and evaluates them, and builds none past a limit.
    fn build_and_evaluate(
        &mut self,
        count: usize,
        rng: &mut Rng,
        make: impl Fn(usize, &mut Rng) -> Owned<S> + Sync,
    ) -> Result<Vec<Solution<S::Point, C>>, Halt>;

    /// Evaluates `count` new starts: the objective's own if it constructs any, or else samples.
    fn spawn(&mut self, count: usize, rng: &mut Rng) -> Result<Vec<Solution<S::Point, C>>, Halt>;

    /// Evaluates one point.
    fn evaluate(&mut self, point: Owned<S>) -> Result<Solution<S::Point, C>, Halt>;

    /// Evaluates several points, on the threads if there are any, and returns them in order.
    fn evaluate_all(&mut self, points: Vec<Owned<S>>) -> Result<Vec<Solution<S::Point, C>>, Halt>;

    /// Walks from `start` as `walker` directs, in place and with the objective's tracker if it
    /// has one, for `steps` evaluations rounded up to whole turns. With a tracker it may take a few
    /// more or fewer, as some prices are recounted.
    fn walk(
        &mut self,
        start: &Solution<S::Point, C>,
        steps: u64,
        walker: &mut impl Walker<S, C>,
        rng: &mut Rng,
    ) -> Result<Walked<S::Point, C>, Halt>;

    /// Advances each of `states` by itself, one per thread, until it has made at least
    /// `evaluations` more or has used up its share of the budget.
    fn advance_apart<A: Optimizer<S>>(
        &mut self,
        optimizer: &A,
        states: &[A::State<C>],
        evaluations: u64,
        rng: &mut Rng,
    ) -> Result<Vec<A::State<C>>, Halt>;
}

/// Directs a walk. At each turn it proposes some moves, learns their scores and may take one.
pub trait Walker<S: SearchSpace, C: Cost> {
    /// Proposes the move for one `slot` of this turn, below the [batch](Round::batch). It is asked
    /// again for the same slot if a tracker declines the move or has nothing to suggest.
    fn propose(
        &mut self,
        slot: usize,
        point: &S::Point,
        step: &mut S::Move,
        rng: &mut Rng,
    ) -> Proposal;

    /// Picks the slot whose move to take from `point`, which has the score `current`, if any.
    fn choose(
        &mut self,
        point: &S::Point,
        current: &Score<C>,
        steps: &[S::Move],
        scores: &[Score<C>],
        rng: &mut Rng,
    ) -> Option<usize>;

    /// How this walk's moves fared, for the outcome: each of the space's
    /// [kinds](SearchSpace::move_kinds) in turn, and then the tracker's suggestions.
    fn moves(&self) -> &[MoveCounts] {
        &[]
    }

    /// In a repair, the model weighs up the places that stay broken. Each rise in a weight lasts for
    /// about so many later ones, or until the walk ends.
    #[doc(hidden)]
    fn repair_memory(&self) -> u32 {
        0
    }
}

/// Where a [`Walker`]'s move comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Proposal {
    /// The walker has written it.
    Drawn,
    /// The tracker is to [suggest](crate::Tracker::suggest) it.
    Suggested,
    /// A model is to pick the next move of its search for a feasible point, which is meant to be
    /// taken whatever it costs.
    #[doc(hidden)]
    Repair,
}

/// Where a walk has been.
#[derive(Debug)]
#[non_exhaustive]
pub struct Walked<P: ?Sized + crate::Point, C> {
    /// Where it stopped.
    pub end: Solution<P, C>,
    /// The best point that it priced, or its start.
    pub best: Solution<P, C>,
}
