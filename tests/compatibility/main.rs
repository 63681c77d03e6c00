//! Programs that follow the README, the manual and the examples, so every later release must pass them.
//! Change one only where users gain, with the upgrade step in `CHANGELOG.md`.
//!
//! None pins a random result: a search that must find the optimum has a tiny space or an easy cost.
//! Each new type of objective compiles the whole driver again, so most reuse [`queens`], or take
//! the optimizer that is quickest to compile.

#[cfg(feature = "parallel")]
mod all_cores;
mod ask_and_tell;
mod batches;
#[cfg(feature = "checkpoint")]
mod checkpoints;
mod cma_es;
mod comparisons;
mod custom_optimizer;
mod custom_space;
#[cfg(feature = "distributed")]
mod distributed;
mod errors;
mod feature_selection;
mod features_together;
mod first_programs;
mod fronts;
mod models;
mod move_counts;
mod moves;
mod not_sync;
mod operators;
mod optimizers;
mod plans;
#[cfg(feature = "plot")]
mod plots;
mod problems;
mod projects;
mod seating;
mod settings;
mod spaces;
#[cfg(feature = "parallel")]
mod threads;
mod trackers;
mod traits;
mod tuning;
mod watching;

use microbat::prelude::*;
use microbat::problems::queens::attacks;

/// A seeded search for `size` queens, as a black box.
fn queens<A: Optimizer<PermutationSpace>>(
    size: usize,
    optimizer: A,
) -> Search<impl Objective<PermutationSpace, Output = usize> + Sync, PermutationSpace, A> {
    Search::new(attacks, PermutationSpace::new(size), optimizer).seed(1)
}
