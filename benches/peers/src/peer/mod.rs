//! The peers at their best: many settings race on each problem, and the winner runs afresh.
//!
//! Only the fresh runs are reported. The evaluations spent on choosing the winner are free.

mod annealer;
pub mod cma;
pub(crate) mod genoxide;
mod moves;
mod race;
mod records;
mod walk;

use clap::ValueEnum;

use crate::Result;
use crate::problems::Problem;
use crate::score::Goal;
pub use race::Champion;
pub use records::Records;

/// An optimizer that microbat is measured against.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Peer {
    /// Textbook simulated annealing
    Annealer,
    /// genoxide's genetic algorithms, local searches and annealing
    Genoxide,
}

impl Peer {
    /// The peers that work on `problem`.
    pub fn all_for(problem: &Problem) -> &'static [Self] {
        if genoxide::applies(problem) {
            &[Self::Annealer, Self::Genoxide]
        } else {
            &[Self::Annealer]
        }
    }

    /// The name in tables and records.
    pub fn name(self) -> &'static str {
        match self {
            Self::Annealer => "annealer",
            Self::Genoxide => "genoxide",
        }
    }

    /// Races the peer's settings for runs of `budget` evaluations.
    pub fn champion(self, problem: &Problem, budget: u64) -> Result<Champion> {
        let goal = Goal::of(problem, budget);
        match self {
            Self::Annealer => race::race(goal, annealer::settings(problem, goal)),
            Self::Genoxide => genoxide::champion(problem, goal),
        }
    }
}
