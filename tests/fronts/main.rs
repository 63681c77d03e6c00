//! Searches for several objectives.

mod harness;
mod keeping;
mod models;
mod reports;
mod searching;
mod together;
