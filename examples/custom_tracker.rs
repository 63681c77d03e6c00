//! An objective of your own with a tracker: share parcels between two vans as evenly as possible.
//!
//! Weighing the vans takes a pass over every parcel, but the effect of moving one is a single sum.
//!
//! `cargo run --release --example custom_tracker`

mod support;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;
use microbat::Failure;
use microbat::prelude::*;
use support::flags::Cores;

/// The parcels' weights. A point says for each whether it goes in the first van.
struct Parcels(Vec<i64>);

impl Parcels {
    /// What one parcel adds to the first van's lead over the second.
    fn pull(&self, loads: &[bool], parcel: usize) -> i64 {
        if loads[parcel] { self.0[parcel] } else { -self.0[parcel] }
    }

    fn lead(&self, loads: &[bool]) -> i64 {
        (0..loads.len()).map(|parcel| self.pull(loads, parcel)).sum()
    }
}

impl Objective<BitstringSpace> for Parcels {
    type Output = u64;

    fn evaluate(&self, loads: &[bool]) -> u64 {
        self.lead(loads).unsigned_abs()
    }

    fn tracker(&self) -> Option<impl Tracker<BitstringSpace, u64>> {
        Some(Scales { parcels: self, lead: 0 })
    }
}

/// Remembers what the cost alone does not tell: which van is the heavier.
struct Scales<'a> {
    parcels: &'a Parcels,
    lead: i64,
}

impl Scales<'_> {
    fn lead_after(&self, loads: &[bool], step: &Flips) -> i64 {
        let moved: i64 = step.bits().iter().map(|&parcel| self.parcels.pull(loads, parcel)).sum();
        self.lead - 2 * moved
    }
}

impl Tracker<BitstringSpace, u64> for Scales<'_> {
    fn reset(&mut self, loads: &[bool]) {
        self.lead = self.parcels.lead(loads);
    }

    fn peek(&mut self, loads: &[bool], _: &u64, step: &Flips) -> Option<u64> {
        Some(self.lead_after(loads, step).unsigned_abs())
    }

    fn commit(&mut self, loads: &[bool], step: &Flips) {
        self.lead = self.lead_after(loads, step);
    }
}

fn balance(count: usize, seed: u64, cores: Cores) -> Result<(), Failure> {
    let mut rng = Rng::new(seed);
    let parcels = Parcels((0..count).map(|_| 1 + rng.below(1_000_000_000) as i64).collect());
    let space = BitstringSpace::new(count);
    let tracked = || Search::new(parcels.by_ref(), space.clone(), Hybrid::default()).seed(seed);
    let mut out = io::stdout().lock();

    // A wrong tracker misleads a search without a sign, so test a new one against recounts first.
    tracked().check_tracker().max_evaluations(10_000).run()?;
    writeln!(out, "With the tracker\n{}\n", cores.apply(tracked()).max_evaluations(50_000).run()?)?;

    let plain = Search::new(|loads: &[bool]| parcels.evaluate(loads), space, Hybrid::default());
    Ok(writeln!(
        out,
        "Without it\n{}",
        cores.apply(plain).seed(seed).max_evaluations(50_000).run()?
    )?)
}

/// Balances two vans, with a tracker and without.
#[derive(Parser)]
struct Options {
    /// The number of parcels
    #[arg(default_value_t = 1_000, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    parcels: u32,
    /// The seed of the weights and of the searches
    #[arg(long, default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    cores: Cores,
}

fn main() -> ExitCode {
    let Options { parcels, seed, cores } = Options::parse();
    if let Err(error) = balance(parcels as usize, seed, cores) {
        eprintln!("error: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
