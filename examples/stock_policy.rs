//! A stock policy under random demand: a `Noisy` objective.
//!
//! A shop looks at its stock each evening. If that and what is on order come to the reorder point or
//! less, it orders a fixed quantity. Which point and quantity cost least on average?
//!
//! `cargo run --release --example stock_policy`

mod support;

use std::process::ExitCode;

use clap::Parser;
use microbat::Failure;
use microbat::prelude::*;
use support::flags::Limits;
use support::output;

const DAYS: usize = 180;
/// The cost of an order, of holding a unit for a night, and of a lost sale.
const ORDER: f64 = 60.0;
const HOLDING: f64 = 0.2;
const LOST_SALE: f64 = 9.0;

/// The daily cost of one half year.
fn simulate(policy: &Parameters, rng: &mut Rng) -> f64 {
    let (reorder_point, quantity) = (policy.integer("reorder point"), policy.integer("quantity"));
    let (mut stock, mut deliveries, mut cost) = (100, [0; DAYS + 6], 0.0);
    for day in 0..DAYS {
        // Both are drawn every day, so that two policies meet the same customers and delays.
        let (demand, delay) = ((rng.below(21) + rng.below(21)) as i64, 2 + rng.below(4));
        stock += deliveries[day];
        cost += LOST_SALE * (demand - stock).max(0) as f64;
        stock = (stock - demand).max(0);
        cost += HOLDING * stock as f64;
        if stock + deliveries[day + 1..day + 6].iter().sum::<i64>() <= reorder_point {
            deliveries[day + delay] += quantity;
            cost += ORDER;
        }
    }
    cost / DAYS as f64
}

fn solve(args: Args) -> Result<String, Failure> {
    let space =
        ParameterSpace::new().integer("reorder point", 0..=300).integer("quantity", 1..=500);
    let search =
        Search::new(Noisy::new(simulate), space, Hybrid::default()).max_evaluations(20_000);
    Ok(args.limits.apply(search).run()?.to_string())
}

/// Finds a reorder point and quantity, in 20,000 simulations unless another number is given.
#[derive(Parser)]
struct Args {
    #[command(flatten)]
    limits: Limits,
}

fn main() -> ExitCode {
    output::finish(solve(Args::parse()))
}
