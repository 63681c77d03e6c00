//! Black-box and combinatorial optimisation: a good answer, soon, with no tuning.
//!
//! ```
//! use microbat::prelude::*;
//!
//! // Seat 12 guests in a row so that neighbours differ as little in age as they can.
//! let ages = [34_u32, 8, 71, 45, 12, 66, 29, 5, 52, 38, 80, 17];
//! let gaps = |seats: &[usize]| -> u32 {
//!     seats.windows(2).map(|pair| ages[pair[0]].abs_diff(ages[pair[1]])).sum()
//! };
//! let outcome = optimize(gaps, PermutationSpace::new(12), Hybrid::default())?;
//! println!("{outcome}");
//! assert_eq!(outcome.cost(), 75);
//! # Ok::<(), microbat::Error>(())
//! ```
//!
//! A search has three parts. Each is a trait that you can implement too.
//!
//! | part | trait | ready-made |
//! |---|---|---|
//! | What a point costs | [`Objective`] | any closure; a [`Model`]; [`Batched`]; [`Improving`]; the [`problems`] |
//! | Which points there are | [`SearchSpace`] | [`PermutationSpace`], [`BitstringSpace`], [`IntegerSpace`], [`RealSpace`], [`SubsetSpace`], [`ListsSpace`], [`PartitionSpace`], [`MultisetSpace`], [`PrecedenceSpace`], [`ParameterSpace`], and tuples of them |
//! | How to look | [`Optimizer`] | [`Hybrid`] first; [`GeneticAlgorithm`], [`Nsga2`], [`CmaEs`], [`BatAlgorithm`], [`MembranePso`], [`SimulatedAnnealing`], [`TabuSearch`], [`AntColony`], [`RandomSearch`]; [`Islands`] of any |
//!
//! | to | see |
//! |---|---|
//! | Maximise, or set a seed, a limit, threads or starts | [`Search`] |
//! | Keep to hard rules | [`Constrained`], [`Repaired`], [`PinnedSpace`] |
//! | Trade several objectives off | [`Pareto`] |
//! | Tune settings by name, or a simulation whose cost is random | [`ParameterSpace`], [`Noisy`] |
//! | Tune a slow simulator, with a log to go on from | [`Search::log_to`], and `Program` |
//! | Go much faster | [`Model`], or a [`Tracker`] of your own |
//! | Evaluate points yourself, in your own loop | [`AskTell`] |
//! | Compare optimizers on your problem | [`report`] |
//!
//! # Features
//!
//! | feature | adds |
//! |---|---|
//! | `parallel` (default) | `Search::threads` and `Search::all_cores` |
//! | `checkpoint` | `Search::checkpoint`, which saves and resumes |
//! | `progress` | `Search::progress_bar` |
//! | `plot` | SVG convergence curves and fronts in [`report`] |
//! | `program` | `Program`, which runs an external program as the objective |
//! | `distributed` | the hooks on which the crate `microbat-mpi` is built |
//!
//! Every search reads the system's clock, so `wasm32-unknown-unknown` is not supported.
#![cfg_attr(docsrs, feature(doc_cfg))]
#![warn(clippy::missing_errors_doc)]

mod cost;
mod error;
mod front;
mod model;
mod objective;
pub mod operators;
mod optimizer;
mod panics;
pub mod problems;
pub mod report;
mod rng;
mod search;
mod solution;
mod space;
mod spreadsheet;
mod threads;

pub use cost::{Constrained, Cost, Direction, Estimate, MAX_OBJECTIVES, OnAverage, Pareto};
pub use error::{CheckpointFault, Error, Failure, Result, RuleFault};
pub use model::{
    Cargo, Explanation, Location, Model, ParetoModel, Place, Rule, RuleCost, Timing, Window,
};
pub use objective::{Batched, ByRef, CostOf, Improving, Noisy, Objective, Tracker};
#[cfg(feature = "program")]
pub use objective::{Program, ProgramError};
pub use optimizer::{
    AntColony, BaGaHybrid, BatAlgorithm, CmaEs, GeneticAlgorithm, Hybrid, HybridPart, Islands,
    MAX_POPULATION, MAX_TOTAL_SIZE, MembranePso, Migration, MoveCounts, Nsga2, Optimizer,
    RandomSearch, SimulatedAnnealing, TabuSearch,
};
pub use rng::Rng;
pub use search::{
    AskTell, Cancel, Candidate, External, Improvement, Outcome, Problem, Progress, Resumed, Run,
    Search, SearchError, SearchResult, StopReason,
};
pub use solution::Solution;
pub use space::{
    BitstringSpace, Edits, Exchange, Flips, IntegerSpace, ListsMove, ListsSpace, MAX_SIZE,
    MultisetSpace, Owned, ParameterSpace, Parameters, PartMove, PartitionMove, PartitionSpace,
    PermutationMove, PermutationSpace, PinnedSpace, Point, PrecedenceSpace, RealSpace, Repaired,
    RepairedMove, SearchSpace, Splice, SubsetSpace, Transfer,
};

use extend::{Gap, IntoCost, Observer, Score};

/// What only the author of a new [`Cost`], [`SearchSpace`], [operator](operators) or [`Optimizer`]
/// needs, and the bounds for code that is generic over searches.
pub mod extend {
    pub use crate::cost::{Columns, Constraints, Criterion, Gap, ObjectiveValue, Score, Violation};
    pub use crate::model::{ModelSpace, Number};
    #[cfg(feature = "program")]
    pub use crate::objective::Arguments;
    pub use crate::objective::{IntoCost, Sample};
    pub use crate::optimizer::noise::Noise;
    pub use crate::optimizer::{
        Budget, Capabilities, Evaluate, Halt, Proposal, Round, Sampler, Signature, Walked, Walker,
    };
    pub use crate::search::Observer;
    #[cfg(feature = "distributed")]
    pub use crate::search::Transport;
    pub use crate::space::{Axis, Cardinality, Feedback, ItemPair, SliceOrSized};
}

/// The items that most programs use: `use microbat::prelude::*;`.
pub mod prelude {
    #[doc(no_inline)]
    pub use crate::{
        AntColony, BaGaHybrid, BatAlgorithm, Batched, BitstringSpace, Cancel, Cargo, CmaEs,
        Constrained, Cost, Direction, Edits, Estimate, Exchange, Flips, GeneticAlgorithm, Hybrid,
        Improving, IntegerSpace, Islands, ListsMove, ListsSpace, MembranePso, Migration, Model,
        MultisetSpace, Noisy, Nsga2, Objective, Optimizer, Outcome, ParameterSpace, Parameters,
        Pareto, PartitionMove, PartitionSpace, PermutationMove, PermutationSpace, PinnedSpace,
        PrecedenceSpace, Problem, RandomSearch, RealSpace, Repaired, Rng, Rule, Search,
        SearchSpace, SimulatedAnnealing, Solution, StopReason, SubsetSpace, TabuSearch, Timing,
        Tracker, Window, optimize,
    };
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

/// Compiles and runs the code in the README and the manual.
#[cfg(all(
    doctest,
    feature = "parallel",
    feature = "checkpoint",
    feature = "plot",
    feature = "program",
    feature = "progress"
))]
mod manual {
    macro_rules! pages {
        ($($name:ident $path:literal)*) => {$(
            #[doc = include_str!($path)]
            mod $name {}
        )*};
    }
    pages! {
        readme "../README.md"
        instances "../docs/instances.md"
        long_runs "../docs/long-runs.md"
        modelling "../docs/modelling.md"
        models "../docs/models.md"
        objectives "../docs/objectives.md"
        optimizers "../docs/optimizers.md"
        sudoku "../docs/sudoku.md"
        threads "../docs/threads.md"
        trade_offs "../docs/trade-offs.md"
        tuning "../docs/tuning.md"
    }
}
