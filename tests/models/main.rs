//! Models: their costs, prices, faults and searches.

mod changes;
mod costs;
mod effort;
mod faults;
mod fleets;
mod forms;
mod plateaus;
mod prices;
mod random;
mod searches;
mod weights;
mod wrappers;
