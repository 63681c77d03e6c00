//! microbat beside CMA-ES with restarts, on functions of real variables.

use clap::{Args, ValueEnum, value_parser};
use microbat::prelude::*;
use peers::Result;
use peers::peer::cma::{self, Restarts};
use peers::problems::reals::{LANDSCAPES, Landscape};
use peers::targets::Trial;

use super::options::{Seeds, keep};
use super::table;

#[derive(Args)]
#[command(mut_arg("count", |seeds| seeds.default_value("5")))]
pub struct Options {
    /// The numbers of variables
    #[arg(long, value_delimiter = ',', default_value = "2,5,10,20,40")]
    #[arg(value_parser = value_parser!(u16).range(2..=1000))]
    dimensions: Vec<u16>,
    /// The evaluations of a run, for each variable
    #[arg(long, default_value_t = 2000, value_parser = value_parser!(u32).range(1..))]
    factor: u32,
    #[command(flatten)]
    seeds: Seeds,
    /// Only the functions whose name or group contains one of these
    #[arg(long, value_delimiter = ',')]
    problems: Vec<String>,
    /// The columns; the first is compared with the best peer and with random search
    #[arg(
        long,
        value_delimiter = ',',
        default_value = "hybrid,cma-es,random,active-ipop,active-bipop"
    )]
    optimizers: Vec<Contestant>,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
enum Contestant {
    Hybrid,
    CmaEs,
    Random,
    ActiveIpop,
    ActiveBipop,
    GenoxideIpop,
    GenoxideBipop,
}

impl Contestant {
    fn run(self, trial: Trial) -> Result<f64> {
        match self {
            Self::Hybrid => trial.microbat(Hybrid::default()),
            Self::CmaEs => trial.microbat(CmaEs::default()),
            Self::Random => trial.microbat(RandomSearch::default()),
            Self::ActiveIpop => cma::active(trial, Restarts::Ipop),
            Self::ActiveBipop => cma::active(trial, Restarts::Bipop),
            Self::GenoxideIpop => cma::genoxide(trial, Restarts::Ipop),
            Self::GenoxideBipop => cma::genoxide(trial, Restarts::Bipop),
        }
    }

    fn is_peer(self) -> bool {
        matches!(
            self,
            Self::ActiveIpop | Self::ActiveBipop | Self::GenoxideIpop | Self::GenoxideBipop
        )
    }
}

/// Each contestant's mean share of targets, on one function in one number of dimensions.
struct Cell {
    landscape: &'static Landscape,
    dimensions: u16,
    shares: Vec<f64>,
}

pub fn print(options: &Options) -> Result<()> {
    let mut landscapes: Vec<&Landscape> = LANDSCAPES.iter().collect();
    keep(&mut landscapes, &options.problems, |landscape, word| {
        landscape.name.contains(word) || landscape.group.name().contains(word)
    })?;
    let (factor, seeds) = (options.factor, options.seeds.range());
    println!(
        "Share of targets reached in {factor} evaluations a variable, mean of seeds {} to {}\n",
        seeds.start(),
        seeds.end()
    );
    let mut cells = Vec::new();
    for landscape in landscapes {
        for &dimensions in &options.dimensions {
            cells.push(measure(landscape, dimensions, options)?);
        }
    }
    let report = Report::new(&options.optimizers, &cells);
    report.table("function", |cell| cell.landscape.name.into());
    report.table("group", |cell| cell.landscape.group.name().into());
    report.table("dimensions", |cell| cell.dimensions.to_string());
    report.table("overall", |_| "all".into());
    report.below_random();
    Ok(())
}

fn measure(landscape: &'static Landscape, dimensions: u16, options: &Options) -> Result<Cell> {
    let budget = u64::from(options.factor) * u64::from(dimensions);
    let mut shares = vec![0.0; options.optimizers.len()];
    for seed in options.seeds.range() {
        let instance = landscape.instance(dimensions.into(), seed);
        for (share, contestant) in shares.iter_mut().zip(&options.optimizers) {
            let reached = contestant.run(Trial::new(&instance, budget, seed))?;
            *share += reached / f64::from(options.seeds.count);
        }
    }
    Ok(Cell { landscape, dimensions, shares })
}

struct Report<'a> {
    contestants: &'a [Contestant],
    cells: &'a [Cell],
    /// The column of the peer with the best total.
    peer: Option<usize>,
}

impl<'a> Report<'a> {
    fn new(contestants: &'a [Contestant], cells: &'a [Cell]) -> Self {
        let total = |column: usize| cells.iter().map(|cell| cell.shares[column]).sum::<f64>();
        let peers = (1..contestants.len()).filter(|&column| contestants[column].is_peer());
        Self { contestants, cells, peer: peers.max_by(|&a, &b| total(a).total_cmp(&total(b))) }
    }

    /// Prints a row of means for each `label` that the cells have.
    fn table(&self, title: &str, label: fn(&Cell) -> String) {
        let names: Vec<String> = self.contestants.iter().map(|c| format!("{c:?}")).collect();
        let ratio = self.peer.map(|peer| format!("{} / {}", names[0], names[peer]));
        table::header([title.to_owned()].into_iter().chain(names).chain(ratio));
        let mut rest: Vec<&Cell> = self.cells.iter().collect();
        while let Some(name) = rest.first().map(|cell| label(cell)) {
            let row: Vec<_> = rest.extract_if(.., |cell| label(cell) == name).collect();
            let mean = |c: usize| row.iter().map(|r| r.shares[c]).sum::<f64>() / row.len() as f64;
            let means = (0..self.contestants.len()).map(mean);
            let numbers = means.chain(self.peer.map(|peer| mean(0) / mean(peer)));
            let text = |x: f64| if x.is_finite() { format!("{x:.3}") } else { "-".into() };
            table::row([name].into_iter().chain(numbers.map(text)));
        }
        println!();
    }

    fn below_random(&self) {
        let Some(random) = self.contestants.iter().position(|&c| c == Contestant::Random) else {
            return;
        };
        // Equal counts of targets can differ by rounding.
        let is_below = |cell: &&Cell| cell.shares[0] < cell.shares[random] - 1e-9;
        let below: Vec<&Cell> = self.cells.iter().filter(is_below).collect();
        let first = self.contestants[0];
        println!("{first:?} is below Random in {} of {} cells", below.len(), self.cells.len());
        for Cell { landscape, dimensions, shares } in below {
            let (name, ours, theirs) = (landscape.name, shares[0], shares[random]);
            println!("- {name} in {dimensions} dimensions: {ours:.3} against {theirs:.3}");
        }
    }
}
