//! Tuning jobs and simulations: named parameters, small budgets, warm starts, logs and noise.

mod conditions;
mod constrained;
mod harness;
mod known;
mod live_log;
mod logs;
mod mean_limits;
mod noise;
mod noise_together;
mod parameters;
mod program;
mod skewed;
mod small;
mod workers;
