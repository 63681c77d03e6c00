//! Tuning jobs and simulations: named parameters, small budgets, warm starts, logs and noise.

mod harness;
mod known;
mod logs;
mod noise;
mod noise_together;
mod parameters;
mod skewed;
mod small;
