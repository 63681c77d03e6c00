//! Tuning a small neural network in a hundred training runs: named parameters, a warm start and a log.
//!
//! `cargo run --release --example tuning -- --log runs.csv`

mod support;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use microbat::Failure;
use microbat::prelude::*;
use support::flags::Limits;
use support::output::{self, Report};

fn solve(args: Args) -> Result<Report, Failure> {
    let space = ParameterSpace::new()
        .log_real("rate", 1e-5..=1.0)
        .real("momentum", 0.0..=0.99)
        .log_real("spread", 0.01..=10.0)
        .integer("width", 2..=32)
        .choice("activation", ["relu", "tanh"]);
    let usual = [
        ("rate", "0.001"),
        ("momentum", "0.9"),
        ("spread", "1"),
        ("width", "16"),
        ("activation", "relu"),
    ];
    let usual = space.point(usual)?;
    let usual_error = validation_error(&usual);

    let search = Search::new(validation_error, space, Hybrid::default())
        .start_from_known([(usual, usual_error)])
        .max_evaluations(100)
        .log_evaluations();
    let outcome = args.limits.apply(search).run()?;
    let text = format!("{outcome}\n\nThe usual settings have an error of {usual_error:.4}.");
    let log = output::save(args.log.as_deref(), || Ok(outcome.log_csv()?));
    Ok(Report::from(text).requiring(log))
}

/// Trains one hidden layer by gradient descent, and gives its squared error on other points.
/// A run that diverges gives NaN, which ranks last.
fn validation_error(p: &Parameters) -> f64 {
    let (rate, momentum) = (p.real("rate"), p.real("momentum"));
    let activate: fn(f64) -> (f64, f64) = match p.choice("activation") {
        "relu" => |z| (z.max(0.0), f64::from(z > 0.0)),
        _ => |z| (z.tanh(), 1.0 - z.tanh().powi(2)),
    };
    let rng = &mut Rng::new(1);
    let unit = |_| [p.real("spread") * rng.normal(), p.real("spread") * rng.normal(), 0.0];
    let mut units = Vec::from_iter((0..p.integer("width")).map(unit));
    let mut velocities = vec![[0.0; 3]; units.len()];
    let miss = |units: &[[f64; 3]], x: f64| {
        units.iter().map(|[slope, bias, weight]| weight * activate(slope * x + bias).0).sum::<f64>()
            - curve(x)
    };
    for _ in 0..3_000 {
        let x = 4.0 * rng.unit() - 2.0;
        let error = miss(&units, x);
        for (unit, velocity) in units.iter_mut().zip(&mut velocities) {
            let (output, gain) = activate(unit[0] * x + unit[1]);
            let gradient = [unit[2] * gain * x, unit[2] * gain, output];
            for ((value, velocity), gradient) in unit.iter_mut().zip(velocity).zip(gradient) {
                *velocity = momentum * *velocity - rate * error * gradient;
                *value += *velocity;
            }
        }
    }
    (0..100).map(|step| miss(&units, f64::from(step) / 25.0 - 2.0).powi(2)).sum::<f64>() / 100.0
}

fn curve(x: f64) -> f64 {
    (3.0 * x).sin() + 0.3 * x * x
}

/// Tunes a network that learns a wavy curve, in 100 evaluations unless another number is given.
#[derive(Parser)]
struct Args {
    /// Write every training run to this file, as CSV
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
    #[command(flatten)]
    limits: Limits,
}

fn main() -> ExitCode {
    output::finish(solve(Args::parse()))
}
