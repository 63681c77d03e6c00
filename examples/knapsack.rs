//! The 0/1 knapsack, as a custom objective with a constraint and a tracker that keeps totals.
//!
//! Which items are worth the most, of those that can be carried together?
//!
//! `cargo run --release --example knapsack -- knapPI_3_500_1000_1.txt --time-limit 1`

#[path = "support/decimal.rs"]
mod decimal;
#[path = "support/instance.rs"]
mod instance;
#[path = "support/knapsack_file.rs"]
mod knapsack_file;
#[path = "support/numbers.rs"]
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
    /// Compare each price that the tracker gives with a recount
    #[arg(long)]
    check_tracker: bool,
    #[command(flatten)]
    limits: instance::Limits,
}

/// One item, or the total of several, in whole units so that totals are exact.
#[derive(Clone, Copy, Default)]
struct Load {
    profit: i128,
    weight: i128,
}

impl Load {
    fn plus(self, times: i128, item: Self) -> Self {
        Self {
            profit: self.profit + times * item.profit,
            weight: self.weight + times * item.weight,
        }
    }
}

struct Knapsack {
    items: Vec<Load>,
    capacity: i128,
    /// A power of ten: 100 if the file has two decimal places.
    units_in_one: f64,
}

impl Knapsack {
    fn load(&self, packed: &[bool]) -> Load {
        let items = self.items.iter().zip(packed);
        items.fold(Load::default(), |load, (&item, &packed)| load.plus(packed.into(), item))
    }

    /// A load that is too heavy is worth less than nothing, and less the heavier it is.
    fn worth(&self, load: Load) -> f64 {
        let units =
            if load.weight <= self.capacity { load.profit } else { self.capacity - load.weight };
        units as f64 / self.units_in_one
    }

    fn random(rng: &mut Rng) -> Self {
        let mut draw = || 1 + rng.below(100) as i128;
        let items = (0..100).map(|_| Load { profit: draw(), weight: draw() }).collect();
        Self { items, capacity: 1000, units_in_one: 1.0 }
    }

    fn parse(text: &str) -> microbat::Result<Self> {
        let knapsack_file::Instance { items, capacity, places } = knapsack_file::read(text)?;
        let items = items.into_iter().map(|[profit, weight]| Load { profit, weight }).collect();
        Ok(Self { items, capacity, units_in_one: 10i128.pow(places) as f64 })
    }
}

impl Objective<BitstringSpace> for Knapsack {
    type Output = f64;

    fn evaluate(&self, packed: &[bool]) -> f64 {
        self.worth(self.load(packed))
    }

    fn tracker(&self) -> Option<impl Tracker<BitstringSpace, f64>> {
        Some(Scales { knapsack: self, load: Load::default() })
    }

    /// The empty knapsack is a start that always fits.
    fn construct(&self, _: &BitstringSpace, _: &mut Rng) -> Option<Vec<bool>> {
        Some(vec![false; self.items.len()])
    }
}

/// Keeps the total of what is packed, so that a move costs as much as the items that it touches.
struct Scales<'a> {
    knapsack: &'a Knapsack,
    load: Load,
}

impl Scales<'_> {
    fn after(&self, packed: &[bool], flips: &Flips) -> Load {
        flips.bits().iter().fold(self.load, |load, &item| {
            load.plus(if packed[item] { -1 } else { 1 }, self.knapsack.items[item])
        })
    }
}

impl Tracker<BitstringSpace, f64> for Scales<'_> {
    fn reset(&mut self, packed: &[bool]) {
        self.load = self.knapsack.load(packed);
    }

    fn peek(&mut self, packed: &[bool], _: &f64, flips: &Flips) -> Option<f64> {
        Some(self.knapsack.worth(self.after(packed, flips)))
    }

    fn commit(&mut self, packed: &[bool], flips: &Flips) {
        self.load = self.after(packed, flips);
    }
}

fn solve(args: Args) -> Result<String, Failure> {
    let knapsack = match &args.file {
        Some(file) => instance::load(file, Knapsack::parse)?,
        None => Knapsack::random(&mut Rng::new(1)),
    };
    let count = knapsack.items.len();
    let search = Search::new(knapsack.by_ref(), BitstringSpace::new(count), Hybrid::default());
    let search = args.limits.apply(search.maximize());
    let outcome = if args.check_tracker { search.check_tracker() } else { search }.run()?;
    let Load { profit, weight } = knapsack.load(outcome.best());
    let [profit, weight, capacity] =
        [profit, weight, knapsack.capacity].map(|units| units as f64 / knapsack.units_in_one);
    let items = instance::numbered((0..count).filter(|&item| outcome.best()[item]));
    Ok(format!(
        "{outcome}\n\nprofit {profit}, weight {weight} of {capacity}, items from 1:\n{items}"
    ))
}

fn main() -> ExitCode {
    instance::finish(solve(Args::parse()))
}
