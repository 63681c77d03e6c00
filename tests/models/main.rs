//! Models: their costs, prices, faults and searches.

mod costs;
mod faults;
mod prices;
mod random;
mod searches;
