//! Giving up long preparations when the search ends.

/// How many calls are made between two of an [`Interrupt`].
pub const POLL: usize = 128;

/// Whether to give up, as the search has ended.
pub type Interrupt<'s> = &'s dyn Fn() -> bool;
