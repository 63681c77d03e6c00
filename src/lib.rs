//! Black-box and combinatorial optimisation with no tuning.
#![cfg_attr(docsrs, feature(doc_cfg))]
#![warn(clippy::missing_errors_doc)]

mod cost;
mod error;
mod objective;
pub mod operators;
mod optimizer;
pub mod problems;
pub mod report;
mod rng;
mod search;
mod space;

pub use cost::{Constrained, Cost, Direction, Gap, Score, Violation};
pub use error::{CheckpointFault, Error, Failure, Result};
pub use objective::{Batched, ByRef, CostOf, IntoCost, Objective, Tracker};
pub use optimizer::HybridPart;
pub use optimizer::MembranePso;
pub use optimizer::{AntColony, SimulatedAnnealing, TabuSearch};
pub use optimizer::{BaGaHybrid, Hybrid};
pub use optimizer::{BatAlgorithm, GeneticAlgorithm};
pub use optimizer::{Islands, Migration};
pub use optimizer::{MAX_POPULATION, MAX_VARIABLES, Optimizer, RandomSearch, Solution};
pub use rng::Rng;
pub use search::{AskTell, Candidate, External, Resumed};
pub use search::{Cancel, Improvement, Observer, Outcome, Problem, Progress, Run, Search};
pub use search::{SearchError, SearchResult, StopReason};
pub use space::{BitstringSpace, Flips, PermutationMove, PermutationSpace};
pub use space::{Cardinality, MAX_SIZE, Owned, Point, SearchSpace};
pub use space::{Edits, Exchange, IntegerSpace, PartMove, RealSpace, SubsetSpace};
pub use space::{PinnedSpace, Repaired, RepairedMove};

/// What only the author of a new [`SearchSpace`] or [`Optimizer`] needs.
pub mod extend {
    pub use crate::optimizer::{Halt, Proposal, Round, Signature, Walked, Walker};
    #[cfg(feature = "distributed")]
    pub use crate::search::Transport;
    pub use crate::space::Feedback;
}

/// The items that most programs use: `use microbat::prelude::*;`.
pub mod prelude {
    #[doc(no_inline)]
    pub use crate::{AntColony, SimulatedAnnealing, TabuSearch};
    #[doc(no_inline)]
    pub use crate::{
        BaGaHybrid, BatAlgorithm, BitstringSpace, Cancel, Cost, Direction, Flips, GeneticAlgorithm,
        Hybrid, MembranePso, Objective, Optimizer, Outcome, PermutationMove, PermutationSpace,
        Problem, RandomSearch, Rng, Search, SearchSpace, Solution, StopReason, Tracker, optimize,
    };
    #[doc(no_inline)]
    pub use crate::{Batched, Constrained, PinnedSpace, Repaired};
    #[doc(no_inline)]
    pub use crate::{Edits, Exchange, IntegerSpace, Islands, Migration, RealSpace, SubsetSpace};
}

/// Finds the point of `space` at which `objective` is lowest, and stops when gains dry up.
///
/// It is short for `Search::new(objective, space, optimizer).run()`; see [`Search`] for seeds,
/// limits, threads and maximising.
///
/// ```
/// use microbat::prelude::*;
/// use microbat::problems::queens::attacks;
///
/// let outcome = optimize(attacks, PermutationSpace::new(20), Hybrid::default())?;
/// println!("{outcome}");
/// # Ok::<(), microbat::Error>(())
/// ```
///
/// # Errors
/// As [`Search::run`].
pub fn optimize<O, S, A>(
    objective: O,
    space: S,
    optimizer: A,
) -> SearchResult<S::Point, CostOf<O, S>>
where
    O: Objective<S>,
    S: SearchSpace,
    A: Optimizer<S>,
{
    Search::new(objective, space, optimizer).run()
}
