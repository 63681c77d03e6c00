//! The generated problems of the tuning set.

pub mod bits;
pub mod permutations;
pub mod selections;
pub mod sequences;
