//! What a phase of the default hybrid is, and what the scheduler gives it.

use super::Tuning;
use super::colony::{BatOf, ColonyOf};
use crate::optimizer::{Budget, Evaluate, Halt};
use crate::{Cost, Rng, SearchSpace};

/// One way of searching, which takes turns with the others. `phases/mod.rs` lists them.
///
/// The value is the phase's state, which begins as its `Default` and is saved in checkpoints. It is
/// cloned for each round, and a round may be played again, so draw only from the turn's `rng`.
///
/// A phase lives as long as its [`Scheduler`](super::scheduler::Scheduler), which minimises one cost.
/// A plain search has one scheduler. A search for a front starts another for each scalarisation, and a
/// noisy one for each annealing stage. A small budget may go wholly to the surrogate, with no phase at
/// all. So what must happen once in a search belongs in `strategy.rs`.
pub trait Phase<S: SearchSpace, C: Cost> {
    /// Whether the phase wants the next round. It gets that round unless an earlier one wants it too.
    fn is_due(&self, colony: &ColonyOf<S, C>) -> bool;

    /// Plays one round: a generation, or at most a stride of a walk. Good points go to [`Turn::admit`].
    /// If a descent has ended in this round, it returns the news for all phases to [hear](Self::hear),
    /// and otherwise `None`.
    fn advance(
        &mut self,
        turn: &mut Turn<'_, S, C, impl Evaluate<S, C>>,
    ) -> Result<Option<WalkEnd<S, C>>, Halt>;

    /// Hears that a walk has ended, in this phase or another. Most phases become due here.
    fn hear(&mut self, _end: &WalkEnd<S, C>, _turn: &Turn<'_, S, C, impl Evaluate<S, C>>) {}

    /// The best point of the work under way, for observers, migration and checkpoints.
    fn best(&self) -> Option<&BatOf<S, C>> {
        None
    }

    /// Goes on from a `migrant` that beats the whole colony, if the phase has a walk under way that
    /// is worse. It says whether it did.
    fn take_over(&mut self, _migrant: &BatOf<S, C>) -> bool {
        false
    }

    /// Says what the phase needs of the next annealing run, which would otherwise take all the budget.
    fn request(&self, _requests: &mut Requests, _budget: Budget) {}
}

/// Everything that a phase works with in one round.
pub struct Turn<'a, S: SearchSpace, C, E> {
    pub space: &'a S,
    pub tuning: &'a Tuning,
    pub colony: &'a mut ColonyOf<S, C>,
    /// The way to the cost that this scheduler minimises, which may be a scalarisation or a mean. Its
    /// budget is this scheduler's part of the search, and counts a repeated point too.
    pub round: &'a mut E,
    pub rng: &'a mut Rng,
    pub requests: Requests,
}

impl<S: SearchSpace, C: Cost, E: Evaluate<S, C>> Turn<'_, S, C, E> {
    /// Offers a point to the colony.
    pub fn admit(&mut self, bat: BatOf<S, C>) {
        self.colony.admit(bat, self.tuning.bats);
    }

    /// Evaluates a new start: the objective's own if it constructs any, or else a sample.
    pub fn fresh_start(&mut self) -> Result<BatOf<S, C>, Halt> {
        Ok(self.round.spawn(1, self.rng)?.remove(0))
    }
}

/// The news that a walk has come to the end of its descent, and that its best point is in the colony.
pub struct WalkEnd<S: SearchSpace, C> {
    pub kind: WalkKind,
    /// The walk's best point.
    pub best: BatOf<S, C>,
    /// The walk's evaluations.
    pub spent: u64,
    /// The work of the crossover after it, in steps of the walk.
    pub grafts: u64,
    /// Whether the colony's best point has improved, by the walk or by the crossover after it.
    pub has_improved: bool,
    /// Whether many steps still gained at the end, as they do on reals.
    pub is_converging: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum WalkKind {
    /// The scheduler's first descent. One that inherits what another has learnt makes none.
    Opening,
    /// A quick descent from a random point.
    Restart,
    /// An annealing run, or a descent from the best point.
    Main,
}

/// What the other phases need of the next annealing run.
#[derive(Clone, Copy, Default)]
pub struct Requests {
    /// Whether some phase does so well that no run should take the rest of the budget yet.
    pub keep_short: bool,
    /// The evaluations that should not count when runs grow with the length of the search.
    pub spent_elsewhere: u64,
}
