//! Bin packing, as a plain closure on a `PartitionSpace`.
//!
//! Each group is a bin. The cost is just what is wanted: the bins that are used, with none too full.
//!
//! `cargo run --release --features plot --example bin_packing -- u120.txt --svg bins.svg`

#[path = "support/cell.rs"]
mod cell;
#[path = "support/collection.rs"]
mod collection;
#[path = "support/decimal.rs"]
mod decimal;
#[path = "support/instance.rs"]
mod instance;
#[path = "support/numbers/mod.rs"]
mod numbers;
#[path = "support/packing_file.rs"]
mod packing_file;
#[cfg(feature = "plot")]
#[path = "support/picture.rs"]
#[expect(dead_code, reason = "no board or tour is drawn")]
mod picture;
#[cfg(feature = "plot")]
#[path = "support/plans.rs"]
#[expect(dead_code, reason = "one kind of plan is drawn")]
mod plans;
#[cfg(feature = "plot")]
#[path = "support/save.rs"]
mod save;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use instance::Report;
use microbat::Failure;
use microbat::prelude::*;
use packing_file::Instance;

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
    choice: collection::Choice,
    #[command(flatten)]
    limits: instance::Limits,
}

fn solve(args: Args) -> Result<Report, Failure> {
    let Instance { sizes, capacity, places } =
        args.choice.of(instance::load(&args.file, packing_file::read)?)?;
    let load = |bin: &[usize]| bin.iter().map(|&item| sizes[item]).sum::<i128>();
    let cost = |bins: &[Vec<usize>]| {
        let used = bins.iter().filter(|bin| !bin.is_empty());
        let overflow: i128 = used.clone().map(|bin| (load(bin) - capacity).max(0)).sum();
        Constrained::new(used.count(), overflow)
    };
    // No packing has fewer bins than the sizes fill, and none needs over twice as many.
    let fewest =
        (sizes.iter().sum::<i128>() as u128).div_ceil(capacity.max(1) as u128).max(1) as usize;
    let space = PartitionSpace::new(sizes.len(), sizes.len().min(2 * fewest));
    let search = Search::new(cost, space, Hybrid::default()).target(Constrained::feasible(fewest));
    let outcome = args.limits.apply(search).run()?;

    let mut bins = Vec::from_iter(outcome.best().iter().filter(|bin| !bin.is_empty()).cloned());
    bins.iter_mut().for_each(|bin| bin.sort_unstable());
    bins.sort_by_key(|bin| std::cmp::Reverse(load(bin)));
    let (mut packed, fits) = (bins.concat(), load(&bins[0]) <= capacity);
    packed.sort_unstable();
    let counted = (bins.len(), fits) == (outcome.cost().value(), outcome.is_feasible());
    if !(counted && packed.into_iter().eq(0..sizes.len())) {
        return Err("the bins fail their recount".into());
    }
    let show = |units| decimal::shown(units, places);
    let line = |bin: &Vec<usize>| {
        format!("{} (load {})", instance::numbered(bin.iter().copied()), show(load(bin)))
    };
    let (count, lines) = (bins.len(), Vec::from_iter(bins.iter().map(line)).join("\n"));
    let verdict = if fits { "" } else { " but OVERFULL" };
    let summary = instance::summary(&outcome, &["violation"], show);
    let report = Report::from(format!(
        "{summary}\n\n{count} bins of at least {fewest}, recounted{verdict}, with items from 1:\n{lines}"
    ));
    #[cfg(feature = "plot")]
    let report =
        report.requiring(save::save(args.svg.as_deref(), || plans::bins(&bins, &sizes, capacity)));
    Ok(report.requiring_feasible(fits))
}

fn main() -> ExitCode {
    instance::finish(solve(Args::parse()))
}
