//! The 0/1 knapsack, as a [`Model`] of two sums.
//!
//! Which items are worth the most, of those that can be carried together?
//!
//! `cargo run --release --example knapsack -- knapPI_3_500_1000_1.txt --time-limit 1`

mod support;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use microbat::Failure;
use microbat::prelude::*;
use support::flags::{Choice, Limits};
use support::readers::{decimal, knapsack_file};
use support::{input, output};

/// Chooses among `items`, each of which is a profit and a weight.
fn pack(
    items: &[[i128; 2]],
    capacity: i128,
    args: &Args,
) -> Result<Outcome<[bool], Constrained<i128, i128>>, Failure> {
    // Amounts count in the file's last decimal place, which keeps them exact and may make them huge.
    let mut model = Model::<_, i128>::with_cost_type(BitstringSpace::new(items.len()));
    let profits = items.iter().map(|&[profit, _]| profit).enumerate();
    let weights = items.iter().map(|&[_, weight]| weight).enumerate();
    model.soft("profit").sum(profits, |profit| profit);
    model.hard("capacity").sum(weights, |weight| (weight - capacity).max(0));

    // The empty knapsack is a start that always fits.
    let empty = vec![false; items.len()];
    let mut search =
        args.limits.apply(model.search(Hybrid::default()).maximize().start_from([empty]));
    if args.check_tracker {
        search = search.check_tracker();
    }
    Ok(search.run()?)
}

/// Packs a knapsack. With no limit given, it stops when gains dry up.
#[derive(Parser)]
struct Args {
    /// An instance: the number of items and the capacity, then each item's profit and weight
    /// [default: 100 random items]
    file: Option<PathBuf>,
    /// Compare each price that the model gives with a recount
    #[arg(long)]
    check_tracker: bool,
    #[command(flatten)]
    choice: Choice,
    #[command(flatten)]
    limits: Limits,
}

fn solve(args: Args) -> Result<String, Failure> {
    let knapsack_file::Instance { items, capacity, places } = match &args.file {
        Some(file) => args.choice.of(input::load(file, knapsack_file::read)?)?,
        None => {
            let mut rng = Rng::new(1);
            let items = (0..100).map(|_| [(); 2].map(|()| 1 + rng.below(100) as i128)).collect();
            knapsack_file::Instance { items, capacity: 1000, places: 0 }
        }
    };
    let outcome = pack(&items, capacity, &args)?;
    let packed = || (0..items.len()).filter(|&item| outcome.best()[item]);
    let total = |column: usize| packed().map(|item| items[item][column]).sum();
    let show = |units: i128| decimal::shown(units, places);
    let [profit, weight, capacity] = [total(0), total(1), capacity].map(show);
    let summary = output::summary(&outcome, &["cost"], show);
    let items = output::numbered(packed());
    Ok(format!(
        "{summary}\n\nprofit {profit}, weight {weight} of {capacity}, items from 1:\n{items}"
    ))
}

fn main() -> ExitCode {
    output::finish(solve(Args::parse()))
}
