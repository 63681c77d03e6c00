//! Cutting long preparations short.

/// How many calls are made between two of an [`Interrupt`].
pub const POLL: usize = 128;

/// Whether to stop, as the search has been cancelled or needs the rest of its time.
pub type Interrupt<'s> = &'s dyn Fn() -> bool;
