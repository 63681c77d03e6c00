//! Tuning jobs and simulations: named parameters, small budgets, warm starts, logs and noise.

mod harness;
mod logs;
mod noise;
mod noise_together;
mod parameters;
mod small;
