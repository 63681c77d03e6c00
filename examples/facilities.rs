//! Chooses the towns in which to open depots, so that people have the least way to go.
//!
//! `cargo run --release --example facilities -- --towns 200 --depots 8`

mod support;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;
use microbat::Failure;
use microbat::prelude::*;
use support::flags::Cores;

struct Town {
    east: f64,
    north: f64,
    people: usize,
}

/// Finds the depots with the shortest mean way from a person to the nearest one.
fn place_depots(towns: &[Town], options: &Options) -> Result<Outcome<[usize], f64>, Failure> {
    let everyone: usize = towns.iter().map(|town| town.people).sum();
    let mean_way = |depots: &[usize]| {
        let ways = towns.iter().map(|town| town.people as f64 * town.nearest(depots, towns).1);
        ways.sum::<f64>() / everyone as f64
    };
    let space = SubsetSpace::new(towns.len(), options.depots.into());
    let search = Search::new(mean_way, space, Hybrid::default()).seed(options.seed);
    Ok(options.cores.apply(search).run()?)
}

impl Town {
    fn random(rng: &mut Rng) -> Self {
        Self { east: 100.0 * rng.unit(), north: 100.0 * rng.unit(), people: 500 << rng.below(7) }
    }

    /// The nearest of the `depots` among `towns`, and how far it is.
    fn nearest(&self, depots: &[usize], towns: &[Town]) -> (usize, f64) {
        let squared = |to: &Town| (self.east - to.east).powi(2) + (self.north - to.north).powi(2);
        let (depot, least) = depots.iter().fold((0, f64::INFINITY), |nearest, &depot| {
            let way = squared(&towns[depot]);
            if way < nearest.1 { (depot, way) } else { nearest }
        });
        (depot, least.sqrt())
    }
}

/// Solves a p-median problem on a random map, 100 km square. Exits with 2 on an error.
#[derive(Parser)]
struct Options {
    /// The number of towns
    #[arg(long, default_value_t = 100, value_parser = clap::value_parser!(u16).range(1..=2_000))]
    towns: u16,
    /// The number of depots, at most one a town
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u16).range(1..=100))]
    depots: u16,
    /// The seed of the map and of the search
    #[arg(long, default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    cores: Cores,
}

fn choose(options: &Options) -> Result<(), Failure> {
    if options.depots > options.towns {
        return Err("there are more depots than towns".into());
    }
    let mut rng = Rng::new(options.seed);
    let towns: Vec<_> = (0..options.towns).map(|_| Town::random(&mut rng)).collect();
    let outcome = place_depots(&towns, options)?;

    let mut out = io::stdout().lock();
    writeln!(out, "town   east  north     serves")?;
    for &depot in outcome.best() {
        let served = towns.iter().filter(|town| town.nearest(outcome.best(), &towns).0 == depot);
        let served: usize = served.map(|town| town.people).sum();
        let Town { east, north, .. } = towns[depot];
        writeln!(out, "{depot:>4} {east:>6.1} {north:>6.1} {served:>10}")?;
    }
    writeln!(out, "\nmean way     {:.2} km\n\n{outcome}", outcome.cost())?;
    Ok(())
}

fn main() -> ExitCode {
    let Err(error) = choose(&Options::parse()) else { return ExitCode::SUCCESS };
    eprintln!("error: {error}");
    ExitCode::from(2)
}
