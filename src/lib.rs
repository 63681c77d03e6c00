//! Black-box and combinatorial optimisation with no tuning.

mod error;

pub use error::{Error, Result};
