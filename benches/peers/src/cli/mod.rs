//! The commands, which print Markdown tables.

mod comparison;
pub mod designs;
pub mod fronts;
pub mod options;
pub mod penalties;
pub mod quality;
pub mod racing;
pub mod reals;
pub mod speed;
mod table;
pub mod tuning;
pub mod variants;
