//! Finds a short tour for a TSPLIB file, or for plain coordinates.
//!
//! `cargo run --release --example tsp -- pr1002.tsp --time-limit 5`

#[path = "support/instance.rs"]
mod instance;
#[cfg(feature = "plot")]
#[path = "support/picture.rs"]
#[expect(dead_code, reason = "no board is drawn")]
mod picture;
#[cfg(feature = "plot")]
#[path = "support/save.rs"]
mod save;

use std::fmt::Display;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use microbat::Failure;
use microbat::prelude::*;
use microbat::problems::tsp::{Cities, Tsp, is_tsplib};

/// Finds a short tour through the cities of a file. With no limit given, it stops when gains dry up.
#[derive(Parser)]
struct Args {
    /// A TSPLIB file, or a CSV or text file with a row of coordinates for each city
    file: PathBuf,
    /// Do not round the distances of a TSPLIB file. Those of plain coordinates never are
    #[arg(long)]
    true_lengths: bool,
    /// Start from a random tour, not a greedy one
    #[arg(long)]
    random_start: bool,
    /// Draw the tour in this file
    #[cfg(feature = "plot")]
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    limits: instance::Limits,
}

enum Map {
    Rounded(Tsp),
    True(Cities),
}

fn solve(args: &Args, warn: impl FnOnce(String)) -> Result<String, Failure> {
    let read = |text: &str| match is_tsplib(text) && !args.true_lengths {
        true => Tsp::from_tsplib(text).map(Map::Rounded),
        false => Cities::parse(text).map(Map::True),
    };
    match instance::load(&args.file, read)? {
        Map::Rounded(tsp) => {
            if let Some(warning) = rounding_warning(&tsp) {
                warn(warning);
            }
            let tsp = tsp.greedy_start(!args.random_start);
            let outcome = search(&tsp, || tsp.coordinates(), args)?;
            Ok(format!("{outcome}\n\n{}", tour(outcome.cost(), outcome.best())))
        }
        Map::True(cities) => {
            let cities = cities.greedy_start(!args.random_start);
            let outcome = search(&cities, || Some(cities.coordinates().to_vec()), args)?;
            // The digits past these show only how a float is stored.
            let length: f64 = format!("{:.9e}", outcome.cost()).parse()?;
            let names = names(&cities, outcome.best());
            Ok(format!("{outcome}\n\n{names}{}", tour(length, outcome.best())))
        }
    }
}

fn rounding_warning(tsp: &Tsp) -> Option<String> {
    let percent = 100.0 * tsp.rounding_error();
    (percent > 10.0).then(|| {
        format!(
            "TSPLIB's rounding to whole numbers erases or distorts these distances, by \
             {percent:.0}% between near cities; pass --true-lengths to keep them"
        )
    })
}

#[cfg_attr(not(feature = "plot"), expect(unused_variables, reason = "nothing is drawn"))]
fn search<C: Cost>(
    problem: &(impl Problem<Space = PermutationSpace, Output = C> + Sync),
    coordinates: impl FnOnce() -> Option<Vec<[f64; 2]>>,
    args: &Args,
) -> Result<Outcome<[usize], C>, Failure> {
    #[cfg(feature = "plot")]
    let drawn = match args.svg {
        Some(_) => coordinates().ok_or("--svg needs coordinates, and this file gives a matrix")?,
        None => Vec::new(),
    };
    let outcome = args.limits.apply(problem.search(Hybrid::default())).run()?;
    #[cfg(feature = "plot")]
    save::save(args.svg.as_deref(), || picture::tour(&drawn, outcome.best()))?;
    Ok(outcome)
}

fn tour(length: impl Display, order: &[usize]) -> String {
    let cities = instance::numbered(order.iter().copied());
    format!("tour of length {length}, with cities from 1:\n{cities}")
}

/// The tour in the file's own names or ids, if it has any but the numbers from 1.
fn names(cities: &Cities, order: &[usize]) -> String {
    let is_plain =
        |&city: &usize| cities.name(city).is_none_or(|name| name.parse() == Ok(city + 1));
    if order.iter().all(is_plain) {
        return String::new();
    }
    let name = |&city: &usize| cities.name(city).unwrap_or("?").replace(char::is_control, " ");
    format!("by name:\n{}\n\n", Vec::from_iter(order.iter().map(name)).join(", "))
}

fn main() -> ExitCode {
    instance::finish(solve(&Args::parse(), |warning| eprintln!("warning: {warning}")))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The report on a file, and the warning if there is one.
    fn run(bytes: &[u8], flags: &[&str]) -> (String, Option<String>) {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, bytes).unwrap();
        let words = ["tsp", file.path().to_str().unwrap(), "--seed=1"];
        let (args, mut warning) = (Args::parse_from([&words, flags].concat()), None);
        (solve(&args, |text| warning = Some(text)).unwrap(), warning)
    }

    #[test]
    fn rounding_that_erases_distances_is_warned_of_and_can_be_left_out() {
        let small = "DIMENSION: 4\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n\
                     1 0 0\n2 .1 .2\n3 .1 0\n4 0 .2\n";
        let (report, warning) = run(small.as_bytes(), &[]);
        assert!(report.contains("length 0,") && warning.unwrap().contains("--true-lengths"));
        let (report, warning) = run(small.as_bytes(), &["--true-lengths"]);
        assert!(report.contains("length 0.6,") && warning.is_none(), "{report}");
        let (report, warning) = run(small.replace('.', "1").as_bytes(), &[]);
        assert!(report.contains("length 46,") && warning.is_none(), "{report}");
    }

    #[test]
    fn a_table_is_read_in_each_encoding_and_its_names_are_shown() {
        let text = "\u{feff}Ort;x;y\r\nKöln;0;0\r\nBonn;0,3;0\r\nUlm;0;0,4\r\n";
        let units = |bytes: fn(u16) -> [u8; 2]| Vec::from_iter(text.encode_utf16().flat_map(bytes));
        for bytes in [text.into(), units(u16::to_le_bytes), units(u16::to_be_bytes)] {
            let (report, _) = run(&bytes, &[]);
            assert!(report.contains("length 1.2,") && report.contains("Köln"), "{report}");
        }
        assert!(run(b"K\xf6ln,0,0\nBonn,3,4\n", &[]).0.contains("length 10,"));
    }
}
