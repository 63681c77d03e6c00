//! The 0/1 knapsack, as a [`Model`] of two sums.
//!
//! Which items are worth the most, of those that can be carried together?
//!
//! `cargo run --release --example knapsack -- knapPI_3_500_1000_1.txt --time-limit 1`

#[path = "support/cell.rs"]
mod cell;
#[path = "support/collection.rs"]
mod collection;
#[path = "support/decimal.rs"]
mod decimal;
#[path = "support/instance.rs"]
mod instance;
#[path = "support/knapsack_file.rs"]
mod knapsack_file;
#[path = "support/numbers/mod.rs"]
mod numbers;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use microbat::Failure;
use microbat::prelude::*;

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
    choice: collection::Choice,
    #[command(flatten)]
    limits: instance::Limits,
}

fn solve(args: Args) -> Result<String, Failure> {
    let knapsack_file::Instance { items, capacity, places } = match &args.file {
        Some(file) => args.choice.of(instance::load(file, knapsack_file::read)?)?,
        None => {
            let mut rng = Rng::new(1);
            let items = (0..100).map(|_| [(); 2].map(|()| 1 + rng.below(100) as i128)).collect();
            knapsack_file::Instance { items, capacity: 1000, places: 0 }
        }
    };
    // Amounts count in the file's last decimal place, which keeps them exact and may make them huge.
    let mut model = Model::<_, i128>::with_cost_type(BitstringSpace::new(items.len()));
    let column = |column: usize| items.iter().map(move |item| item[column]).enumerate();
    model.soft("profit").sum(column(0), |profit| profit);
    model.hard("capacity").sum(column(1), |weight| (weight - capacity).max(0));

    // The empty knapsack is a start that always fits.
    let search = model.search(Hybrid::default()).maximize().start_from([vec![false; items.len()]]);
    let search = args.limits.apply(search);
    let outcome = if args.check_tracker { search.check_tracker() } else { search }.run()?;
    let packed = || (0..items.len()).filter(|&item| outcome.best()[item]);
    let total = |column: usize| packed().map(|item| items[item][column]).sum();
    let show = |units: i128| decimal::shown(units, places);
    let [profit, weight, capacity] = [total(0), total(1), capacity].map(show);
    let summary = instance::summary(&outcome, &["cost"], show);
    let items = instance::numbered(packed());
    Ok(format!(
        "{summary}\n\nprofit {profit}, weight {weight} of {capacity}, items from 1:\n{items}"
    ))
}

fn main() -> ExitCode {
    instance::finish(solve(Args::parse()))
}
