//! One search run by several processes, which are called ranks.
//!
//! Every rank opens the search, plays its part, and then parts with the others. A rank may start
//! to part at any time: whoever gathers next sees that and follows, so that nobody is left waiting.

mod farm;
mod handshake;
mod islands;
mod wire;

pub use farm::run_farmed;
pub use islands::run_spread;
pub use wire::Transport;
