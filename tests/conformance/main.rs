//! The ways in which optimisation libraries break, tried on every optimizer and space.
//!
//! An optimizer or a space joins with a line in [`subjects`].

mod books;
mod bounds;
mod constraints;
mod control;
mod costs;
mod extension;
mod failures;
mod harness;
mod limits;
mod memory;
mod numbers;
mod outside;
mod panics;
mod pinned;
mod plans;
mod rounding;
mod seeds;
mod settings;
mod several_constraints;
mod small;
mod spaces;
mod starts;
mod subjects;
#[cfg(feature = "parallel")]
mod threads;
mod trackers;
