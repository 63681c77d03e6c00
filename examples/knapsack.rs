//! The 0/1 knapsack, as a custom objective with a constraint and a tracker that keeps totals.
//!
//! Which items are worth the most, of those that can be carried together?
//!
//! `cargo run --release --example knapsack -- knapPI_3_500_1000_1.txt --time-limit 1`

#[path = "support/instance.rs"]
mod instance;
#[path = "support/numbers.rs"]
mod numbers;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use microbat::Failure;
use microbat::prelude::*;
use numbers::Numbers;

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

/// One item, or the total of several.
#[derive(Clone, Copy, Default)]
struct Load {
    profit: i64,
    weight: i64,
}

impl Load {
    fn plus(self, times: i64, item: Self) -> Self {
        Self {
            profit: self.profit + times * item.profit,
            weight: self.weight + times * item.weight,
        }
    }
}

struct Knapsack {
    items: Vec<Load>,
    capacity: i64,
}

impl Knapsack {
    fn load(&self, packed: &[bool]) -> Load {
        let items = self.items.iter().zip(packed);
        items.fold(Load::default(), |load, (&item, &packed)| load.plus(packed.into(), item))
    }

    /// A load that is too heavy is worth less than nothing, and less the heavier it is.
    fn worth(&self, load: Load) -> i64 {
        if load.weight <= self.capacity { load.profit } else { self.capacity - load.weight }
    }

    fn random(rng: &mut Rng) -> Self {
        let mut draw = || 1 + rng.below(100) as i64;
        let items = (0..100).map(|_| Load { profit: draw(), weight: draw() }).collect();
        Self { items, capacity: 1000 }
    }

    fn parse(text: &str) -> microbat::Result<Self> {
        let mut numbers = Numbers::new(text);
        let count = numbers.next("the number of items", 1..=1_000_000)?;
        let capacity = numbers.next("the capacity", 0..=i64::MAX)?;
        let mut items = Vec::new();
        for _ in 0..count {
            let profit = numbers.next("a profit", 0..=1_000_000_000_000)?;
            items.push(Load { profit, weight: numbers.next("a weight", 0..=1_000_000_000_000)? });
        }
        // Pisinger's files end with an optimal packing, which the search never sees.
        if numbers.lines_left().len() == items.len() {
            for _ in 0..count {
                numbers.next("an entry of the packing after the items", 0..=1)?;
            }
        }
        numbers.end().map(|()| Self { items, capacity })
    }
}

impl Objective<BitstringSpace> for Knapsack {
    type Output = i64;

    fn evaluate(&self, packed: &[bool]) -> i64 {
        self.worth(self.load(packed))
    }

    fn tracker(&self) -> Option<impl Tracker<BitstringSpace, i64>> {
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

impl Tracker<BitstringSpace, i64> for Scales<'_> {
    fn reset(&mut self, packed: &[bool]) {
        self.load = self.knapsack.load(packed);
    }

    fn peek(&mut self, packed: &[bool], _: &i64, flips: &Flips) -> Option<i64> {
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
    let (Load { profit, weight }, capacity) = (knapsack.load(outcome.best()), knapsack.capacity);
    let items = instance::numbered((0..count).filter(|&item| outcome.best()[item]));
    Ok(format!(
        "{outcome}\n\nprofit {profit}, weight {weight} of {capacity}, items from 1:\n{items}"
    ))
}

fn main() -> ExitCode {
    instance::finish(solve(Args::parse()))
}
