//! The readers of the examples.

#![expect(dead_code, reason = "the instances need only a part of each")]

#[path = "../../../examples/support/cell.rs"]
pub mod cell;
#[path = "../../../examples/support/collection.rs"]
pub mod collection;
#[path = "../../../examples/support/colouring_file.rs"]
pub mod colouring_file;
#[path = "../../../examples/support/decimal.rs"]
pub mod decimal;
#[path = "../../../examples/support/fleet.rs"]
pub mod fleet;
#[path = "../../../examples/support/graph_file.rs"]
pub mod graph_file;
#[path = "../../../examples/support/numbers/mod.rs"]
pub mod numbers;
#[path = "../../../examples/support/routing_file.rs"]
pub mod routing_file;
