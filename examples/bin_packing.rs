//! Bin packing, as a plain closure on a `PartitionSpace`.
//!
//! Each group is a bin. The cost is just what is wanted: the bins that are used, with none too full.
//!
//! `cargo run --release --features plot --example bin_packing -- u120.txt --svg bins.svg`

mod support;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use microbat::Failure;
use microbat::prelude::*;
use support::flags::{Choice, Limits};
use support::input;
use support::output::{self, Report};
use support::readers::decimal;
use support::readers::packing_file::{self, Instance};

/// The number of bins in use, and the amount by which they overflow.
type Bins = Constrained<usize, i128>;

fn pack(
    sizes: &[i128],
    capacity: i128,
    limits: &Limits,
) -> Result<Outcome<[Vec<usize>], Bins>, Failure> {
    let cost = |bins: &[Vec<usize>]| {
        let used = bins.iter().filter(|bin| !bin.is_empty());
        let overflow: i128 = used.clone().map(|bin| (load(sizes, bin) - capacity).max(0)).sum();
        Constrained::new(used.count(), overflow)
    };
    let fewest = fewest_bins(sizes, capacity);
    // No packing needs more than twice the bins that the sizes fill.
    let space = PartitionSpace::new(sizes.len(), sizes.len().min(2 * fewest));
    let search = Search::new(cost, space, Hybrid::default()).target(Constrained::feasible(fewest));
    Ok(limits.apply(search).run()?)
}

fn load(sizes: &[i128], bin: &[usize]) -> i128 {
    bin.iter().map(|&item| sizes[item]).sum()
}

/// The bins that the sizes fill. No packing has fewer.
fn fewest_bins(sizes: &[i128], capacity: i128) -> usize {
    (sizes.iter().sum::<i128>() as u128).div_ceil(capacity.max(1) as u128).max(1) as usize
}

/// Packs items into the fewest bins. With no limit given, it stops when gains dry up.
#[derive(Parser)]
struct Args {
    /// An instance: the number of items, the capacity, then the sizes, perhaps each with its count;
    /// or the OR-Library's layout
    file: PathBuf,
    /// Draw the bins in this file
    #[cfg(feature = "plot")]
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    choice: Choice,
    #[command(flatten)]
    limits: Limits,
}

fn solve(args: Args) -> Result<Report, Failure> {
    let Instance { sizes, capacity, places } =
        args.choice.of(input::load(&args.file, packing_file::read)?)?;
    let outcome = pack(&sizes, capacity, &args.limits)?;

    let mut bins = Vec::from_iter(outcome.best().iter().filter(|bin| !bin.is_empty()).cloned());
    for bin in &mut bins {
        bin.sort_unstable();
    }
    bins.sort_by_key(|bin| std::cmp::Reverse(load(&sizes, bin)));
    let (mut packed, fits) = (bins.concat(), load(&sizes, &bins[0]) <= capacity);
    packed.sort_unstable();
    let counted = (bins.len(), fits) == (outcome.cost().value(), outcome.is_feasible());
    if !(counted && packed.into_iter().eq(0..sizes.len())) {
        return Err("the bins fail their recount".into());
    }
    let show = |units| decimal::shown(units, places);
    let line = |bin: &Vec<usize>| {
        format!("{} (load {})", output::numbered(bin.iter().copied()), show(load(&sizes, bin)))
    };
    let (count, lines) = (bins.len(), Vec::from_iter(bins.iter().map(line)).join("\n"));
    let fewest = fewest_bins(&sizes, capacity);
    let verdict = if fits { "" } else { " but OVERFULL" };
    let summary = output::summary(&outcome, &["violation"], show);
    let report = Report::from(format!(
        "{summary}\n\n{count} bins of at least {fewest}, recounted{verdict}, with items from 1:\n{lines}"
    ));
    #[cfg(feature = "plot")]
    let report = report.requiring(output::save(args.svg.as_deref(), || {
        support::drawing::plans::bins(&bins, &sizes, capacity)
    }));
    Ok(report.requiring_feasible(fits))
}

fn main() -> ExitCode {
    output::finish(solve(Args::parse()))
}
