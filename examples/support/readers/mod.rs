//! Readers of the public file formats that the library does not read itself.
//!
//! The benchmarks include this folder alone, so it must not use the rest of `support`.

// Each of these modules reads one format, with its function `read`.
pub mod colouring_file;
pub mod flow_shop_file;
pub mod graph_file;
pub mod job_shop_file;
pub mod knapsack_file;
pub mod li_lim_file;
pub mod packing_file;
pub mod project_file;
pub mod qap_file;
pub mod roster_file;
pub mod routing_file;
pub mod solomon_file;
pub mod timetable_file;

// These modules hold the types that the readers return.
pub mod collection;
pub mod decimal;
pub mod dispatch;
pub mod fleet;
pub mod project;
pub mod ward;

// These modules are the parts from which the readers are built.
mod cell;
mod job_shop_layout;
mod keywords;
mod numbers;
mod psplib_file;
mod sections;
mod shop_file;
