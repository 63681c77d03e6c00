//! Bin packing, as a plain closure on a `PartitionSpace`.
//!
//! Each group is a bin. The cost is just what is wanted: the bins that are used, with none too full.
//!
//! `cargo run --release --features plot --example bin_packing -- u120.txt --svg bins.svg`

#[path = "support/decimal.rs"]
mod decimal;
#[path = "support/instance.rs"]
mod instance;
#[path = "support/numbers.rs"]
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

use std::num::NonZero;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use microbat::Failure;
use microbat::prelude::*;
use packing_file::Instance;

/// Packs items into the fewest bins. With no limit given, it stops when gains dry up.
#[derive(Parser)]
struct Args {
    /// An instance: the number of items, the capacity, then the sizes; or the OR-Library's layout
    file: PathBuf,
    /// Which of the file's instances to pack, from 1
    #[arg(long, default_value = "1")]
    instance: NonZero<usize>,
    /// Draw the bins in this file
    #[cfg(feature = "plot")]
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    limits: instance::Limits,
}

fn solve(args: Args) -> Result<String, Failure> {
    let all = instance::load(&args.file, packing_file::read)?;
    let missing = || format!("--instance is {}, but the file has {}", args.instance, all.len());
    let &Instance { ref sizes, capacity, places } =
        all.get(args.instance.get() - 1).ok_or_else(missing)?;
    let load = |bin: &[usize]| bin.iter().map(|&item| sizes[item]).sum::<i64>();
    let cost = |bins: &[Vec<usize>]| {
        let used = bins.iter().filter(|bin| !bin.is_empty());
        let overflow: i64 = used.clone().map(|bin| (load(bin) - capacity).max(0)).sum();
        Constrained::new(used.count(), overflow)
    };
    // No packing has fewer bins than the sizes fill, and none needs over twice as many.
    let fewest =
        (sizes.iter().sum::<i64>() as u64).div_ceil(capacity.max(1) as u64).max(1) as usize;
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
    #[cfg(feature = "plot")]
    save::save(args.svg.as_deref(), || plans::bins(&bins, sizes, capacity))?;
    let line = |bin: &Vec<usize>| {
        let load = load(bin) as f64 / 10f64.powi(places as i32);
        format!("{} (load {load})", instance::numbered(bin.iter().copied()))
    };
    let (count, lines) = (bins.len(), Vec::from_iter(bins.iter().map(line)).join("\n"));
    let verdict = if fits { "" } else { " but OVERFULL" };
    Ok(format!(
        "{outcome}\n\n{count} bins of at least {fewest}, recounted{verdict}, with items from 1:\n{lines}"
    ))
}

fn main() -> ExitCode {
    instance::finish(solve(Args::parse()))
}
