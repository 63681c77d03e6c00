//! Finds a short tour for a TSPLIB file, or for plain coordinates.
//!
//! `cargo run --release --example tsp -- pr1002.tsp --time-limit 5`

mod support;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use microbat::Failure;
use microbat::prelude::*;
use microbat::problems::tsp::{Cities, Tsp, is_tsplib};
use support::flags::Limits;
use support::input;
use support::output::{self, Report};
use support::readers::decimal;

/// Searches a `Tsp` or `Cities`, each of which brings its own space, cost and tracker.
#[cfg_attr(not(feature = "plot"), expect(unused_variables, reason = "nothing is drawn"))]
fn search<C: Cost>(
    problem: &(impl Problem<Space = PermutationSpace, Output = C> + Sync),
    coordinates: &[[f64; 2]],
    describe: impl Fn(&[usize]) -> String,
    args: &Args,
) -> Result<Report, Failure> {
    #[cfg(feature = "plot")]
    if args.svg.is_some() && coordinates.is_empty() {
        return Err("--svg needs coordinates, and this file gives a matrix".into());
    }
    let outcome = args.limits.apply(problem.search(Hybrid::default())).run()?;
    let report = Report::from(format!("{outcome}\n\n{}", describe(outcome.best())));
    #[cfg(feature = "plot")]
    let report = report.requiring(output::save(args.svg.as_deref(), || {
        support::drawing::tour(coordinates, outcome.best())
    }));
    Ok(report)
}

/// Finds a short tour through the cities of a file. With no limit given, it stops when gains dry up.
#[derive(Parser)]
struct Args {
    /// A TSPLIB file, or a CSV or text file with a row of coordinates for each city
    file: PathBuf,
    /// Do not round the distances of a TSPLIB file [default: round unless that distorts them]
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
    limits: Limits,
}

/// The digits of a true length past these show only how a float is stored.
const TRUE_DIGITS: usize = 10;

enum Map {
    Rounded(Tsp),
    True(Cities),
}

/// Keeps a TSPLIB file's rounding, unless it distorts the distances. `note` is then told so.
fn read(text: &str, true_lengths: bool, note: &dyn Fn(String)) -> microbat::Result<Map> {
    // `Cities` reads all that `Tsp` does, and decimals too, so its error is the one to show.
    if !true_lengths
        && is_tsplib(text)
        && let Ok(tsp) = Tsp::from_tsplib(text)
    {
        let error = tsp.rounding_error();
        if error <= Tsp::MAX_ROUNDING_ERROR {
            return Ok(Map::Rounded(tsp));
        }
        note(format!(
            "these are true lengths, since TSPLIB's rounding to whole numbers would change the \
             distances between near cities by {:.0}%",
            100.0 * error
        ));
    }
    Cities::parse(text).map(Map::True)
}

fn solve(args: &Args, note: &dyn Fn(String)) -> Result<Report, Failure> {
    match input::load(&args.file, |text| read(text, args.true_lengths, note))? {
        Map::Rounded(tsp) => {
            let tsp = tsp.greedy_start(!args.random_start);
            let describe = |order: &[usize]| tour(tsp.length(order).to_string(), order);
            search(&tsp, &tsp.coordinates().unwrap_or_default(), describe, args)
        }
        Map::True(cities) => {
            let cities = cities.greedy_start(!args.random_start);
            let describe = |order: &[usize]| {
                let length = decimal::to_digits(cities.length(order), TRUE_DIGITS);
                names(&cities, order) + &tour(length.to_string(), order)
            };
            search(&cities, cities.coordinates(), describe, args)
        }
    }
}

fn tour(length: String, order: &[usize]) -> String {
    let cities = output::numbered(order.iter().copied());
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
    output::finish(solve(&Args::parse(), &|note| eprintln!("note: {note}")))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The report on a file, and the note if there is one.
    fn run(bytes: &[u8], flags: &[&str]) -> (String, Option<String>) {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, bytes).unwrap();
        let words = ["tsp", file.path().to_str().unwrap(), "--seed=1"];
        let (args, note) = (Args::parse_from([&words, flags].concat()), std::cell::Cell::new(None));
        (solve(&args, &|text| note.set(Some(text))).unwrap().text, note.take())
    }

    #[test]
    fn rounding_is_kept_unless_it_distorts_distances() {
        let small = "DIMENSION: 4\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n\
                     1 0 0\n2 .1 .2\n3 .1 0\n4 0 .2\n";
        let (report, note) = run(small.as_bytes(), &[]);
        assert!(report.contains("length 0.6,") && note.unwrap().contains("true lengths"));
        let large = small.replace('.', "10.");
        let (report, note) = run(large.as_bytes(), &[]);
        assert!(report.contains("length 40,") && note.is_none(), "{report}");
        let (report, note) = run(large.as_bytes(), &["--true-lengths"]);
        assert!(report.contains("length 40.6,") && note.is_none(), "{report}");
        let (report, _) = run(large.replace("EUC", "EXACT").as_bytes(), &[]);
        assert!(report.contains("length 40.6,"), "{report}");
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
