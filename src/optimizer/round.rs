//! What an optimizer may ask of the driver.

use super::noise::Noise;
use super::walk::{Walked, Walker};
use super::{Halt, MoveCounts, Optimizer};
use crate::front::Front;
use crate::objective::Weighable;
use crate::{Cost, Owned, Rng, Score, SearchSpace, Solution};

/// The most evaluations of a [small](Budget::is_small) budget.
pub const SMALL_BUDGET: u64 = 1_000;

/// An optimizer's only way to the objective, for the length of one round.
///
/// Its everyday methods are those of [`Evaluate`], which need no further import. The driver behind
/// it counts, keeps the best point, shares work among threads, and checks every stop.
pub trait Round<S: SearchSpace, C: Cost>: Evaluate<S, C> + Bookkeeping<S, C> {
    /// Advances each of `states` by itself, one per thread, until it has made at least
    /// `evaluations` more or has used up its share of the budget.
    ///
    /// # Errors
    /// [`Halt`], once the round must end.
    fn advance_apart<A: Optimizer<S>>(
        &mut self,
        optimizer: &A,
        states: &[A::State<C>],
        evaluations: u64,
        rng: &mut Rng,
    ) -> Result<Vec<A::State<C>>, Halt>;
}

/// The ways to get costs: for whole points, or along a walk.
///
/// Each method that returns a `Result` gives [`Halt`] once the round must end.
#[expect(clippy::missing_errors_doc, reason = "the one error is described above")]
pub trait Evaluate<S: SearchSpace, C: Cost>: Sealed {
    /// What has been spent, and what is left.
    fn budget(&self) -> Budget;

    /// What the objective offers besides the cost of a whole point.
    fn capabilities(&self) -> Capabilities;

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

    /// Evaluates several points, on the threads if there are any, and returns them in order.
    fn evaluate_all(&mut self, points: Vec<Owned<S>>) -> Result<Vec<Solution<S::Point, C>>, Halt>;

    /// Has `points` evaluated, and returns the answers that have come by the time the last is out. Unless
    /// the round is asynchronous, those are just their own.
    #[doc(hidden)]
    fn exchange(&mut self, points: Vec<Owned<S>>) -> Result<Vec<Solution<S::Point, C>>, Halt> {
        self.evaluate_all(points)
    }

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

    /// Evaluates one point.
    fn evaluate(&mut self, point: Owned<S>) -> Result<Solution<S::Point, C>, Halt> {
        Ok(self.evaluate_all(vec![point])?.remove(0))
    }

    /// How many steps to walk in one round: 100 to 1,000, or enough to repay a tracker's reset.
    fn stride(&self) -> u64 {
        self.capabilities().stride
    }
}

/// A round of a [`Noisy`](crate::Noisy) objective, for
/// [`advance_noisy`](Optimizer::advance_noisy). What it [evaluates](Evaluate) are means over fixed
/// scenarios, but its budget counts samples.
pub trait Sampler<S: SearchSpace, C: Cost>: Round<S, C> {
    /// One sample of each of `points`, in the scenario at the same index. A scenario is the seed of
    /// a sample's random numbers, so points that share one have the same luck.
    ///
    /// # Errors
    /// [`Halt`], once the round must end.
    fn sample(&mut self, points: &[&S::Point], scenarios: &[u64]) -> Result<Vec<Score<C>>, Halt>;

    /// What the driver has seen of the noise between random points.
    fn noise(&self) -> Noise;
}

/// A search's evaluations, as an optimizer should plan with them. An island sees only its share.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Budget {
    /// The evaluations made so far, by the search or by the stage of it that this budget is for.
    pub spent: u64,
    /// The evaluations left, if a limit is set. They are an estimate for a limit on time or iterations.
    pub left: Option<u64>,
    /// How many points a sequential method should have in flight: see
    /// [`Search::batch`](crate::Search::batch).
    pub batch: usize,
    /// Whether the whole search has so few evaluations that each deserves some thought.
    pub is_small: bool,
}

impl Budget {
    /// The evaluations of the whole search, if there is a limit.
    pub(crate) fn total(self) -> Option<u64> {
        self.left.map(|left| left.saturating_add(self.spent))
    }

    /// The share of the budget that has been used, if there is a limit.
    pub(crate) fn share_used(self) -> Option<f64> {
        let spent = self.spent as f64;
        self.left.map(|left| spent / (spent + left as f64).max(1.0))
    }

    /// This `share` of the evaluations left, or the largest count if there is no limit.
    pub(crate) fn share_of_left(self, share: f64) -> u64 {
        self.left.map_or(u64::MAX, |left| (share * left as f64) as u64)
    }
}

/// What an objective offers besides the cost of a whole point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Capabilities {
    /// Whether walks are priced by a [`Tracker`](crate::Tracker).
    pub is_tracked: bool,
    /// Whether the objective is [`Improving`](crate::Improving). A solution may then hold another
    /// point than the one that was to be evaluated, and a walk may end elsewhere than its moves lead.
    pub is_improving: bool,
    /// Whether answers come in any order, so that [`Evaluate::exchange`] keeps more workers busy.
    pub(crate) is_asynchronous: bool,
    /// Whether the objective is a [`Model`](crate::Model) that gets a weighted annealing, and for which rules.
    pub(crate) weighable: Weighable,
    /// How many neighbourhoods such a model offers, and how many of the first are the user's own.
    pub(crate) neighbourhoods: usize,
    pub(crate) own_moves: usize,
    /// Whether the model's neighbourhoods do most of what the space's own moves do.
    pub(crate) repeats_space_moves: bool,
    /// Whether the model has lists along which legs or summaries add up.
    pub(crate) has_routes: bool,
    /// See [`Evaluate::stride`].
    pub(crate) stride: u64,
}

impl Capabilities {
    /// Those of an objective that only evaluates whole points.
    pub(crate) fn untracked(stride: u64) -> Self {
        Self {
            is_tracked: false,
            is_improving: false,
            is_asynchronous: false,
            weighable: Weighable::Nothing,
            neighbourhoods: 0,
            own_moves: 0,
            repeats_space_moves: false,
            has_routes: false,
            stride,
        }
    }

    pub(crate) fn can_weigh(self) -> bool {
        self.weighable != Weighable::Nothing
    }
}

/// No other crate can name this trait, so none can implement [`Evaluate`].
pub trait Sealed {}

/// The parts of the driver's record that the crate's own optimizers read and write.
pub trait Bookkeeping<S: SearchSpace, C: Cost>: Evaluate<S, C> {
    /// The front of all that the search has evaluated, if there are several objectives.
    fn front(&self) -> Option<&Front<S::Point, C>>;

    /// The objective's own start, if it constructs any, without evaluating it.
    fn construct(&mut self, rng: &mut Rng) -> Result<Option<Owned<S>>, Halt>;

    /// Enters how the moves of a walk fared, if the driver did not price them itself.
    fn count_moves(&mut self, moves: &[MoveCounts]);

    /// Ends the search, as every point has been evaluated.
    fn exhausted(&mut self) -> Halt;
}
