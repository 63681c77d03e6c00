//! The code that the examples share. None of it is needed to state a problem or to search.
//!
//! | module | job |
//! |---|---|
//! | `flags` | `--time-limit`, `--evaluations`, `--seed`, `--all-cores` and `--instance` |
//! | `input` | Turns a file into text |
//! | `readers` | Turns text into an instance, with a module for each file format |
//! | `watch` | The progress bar and Ctrl-C |
//! | `output` | Reports, saved files and exit codes |
//! | `drawing` | SVG pictures, with the feature `plot` |

#![allow(dead_code, reason = "each example uses only a part of this module")]

#[cfg(feature = "plot")]
pub mod drawing;
pub mod flags;
pub mod input;
pub mod output;
pub mod readers;
pub mod watch;
