//! Problems that are generated from a seed.

pub mod bits;
pub mod chips;
pub mod designs;
pub mod integers;
pub mod labels;
pub mod mixed;
pub mod permutations;
pub mod plans;
pub mod routes;
pub mod selections;
pub mod sequences;
pub mod subsets;
pub mod tournament;
pub mod w_model;
