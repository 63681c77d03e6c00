//! Problems of kinds on which no default was tuned.

pub mod bits;
pub mod permutations;
