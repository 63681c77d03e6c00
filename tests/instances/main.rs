//! The travelling salesman and quadratic assignment problems: files, limits and trackers. Also
//! the readers of the examples.

mod collections;
mod coordinates;
mod damage;
mod examples;
mod fixed_edges;
mod fleets;
mod plans;
mod projects;
mod published;
mod qaplib;
mod rosters;
mod routes;
mod searches;
#[path = "../../examples/support/mod.rs"]
mod support;
mod timetables;
mod trackers;
mod tsplib;

use std::fmt::Debug;

use microbat::problems::tsp::Tsp;
use microbat::{Error, Result, Rng};

use crate::support::readers::collection::Collection;

/// Asserts that a text was refused on `line`, for a cause that holds `words`.
#[track_caller]
fn assert_refused<T: Debug>(result: Result<T>, line: usize, words: &str) {
    match result {
        Err(Error::Parse { line: at, cause, .. }) if at == line && cause.contains(words) => {}
        other => panic!("expected `{words}` on line {line}, but got {other:?}"),
    }
}

/// Asserts that an argument was refused, with a message that holds `words`.
#[track_caller]
fn assert_bad_argument<T: Debug>(result: Result<T>, words: &str) {
    match result {
        Err(error @ Error::Setting { .. }) if error.to_string().contains(words) => {}
        other => panic!("expected `{words}`, but got {other:?}"),
    }
}

/// The same text, as different people and programs would save it.
fn as_saved(text: &str) -> Vec<String> {
    vec![
        text.replace('\n', "\r\n"),
        text.replace('\n', "\r"),
        text.replace('\n', " \t\n\n  "),
        text.replace(' ', "\t"),
        text.replace(' ', "\u{a0}"),
        text.trim_end().to_owned(),
        format!("\u{feff}{text}"),
        format!("# made on 1 May\n\n{text}\n\n\u{1a}"),
    ]
}

fn distances(tsp: &Tsp) -> Vec<Vec<i64>> {
    (0..tsp.size()).map(|a| (0..tsp.size()).map(|b| tsp.distance(a, b)).collect()).collect()
}

/// The one instance of a file.
#[track_caller]
fn only<T>(read: fn(&str) -> Result<Collection<T>>, text: &str) -> T {
    let all = read(text).unwrap_or_else(|error| panic!("{error} in {text:?}"));
    assert_eq!(all.instances.len(), 1, "{text:?}");
    all.into_first()
}

/// Cities with TSPLIB's rounding, however much that distorts them.
fn rounded(cities: &[[f64; 2]]) -> Result<Tsp> {
    let rows = String::from_iter((1..).zip(cities).map(|(id, [x, y])| format!("{id} {x} {y}\n")));
    let size = cities.len();
    Tsp::from_tsplib(&format!(
        "DIMENSION: {size}\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n{rows}"
    ))
}

/// Entries from `-most` to `most`, on the diagonal too.
fn random_matrix(size: usize, most: i64, symmetric: bool, rng: &mut Rng) -> Vec<Vec<i64>> {
    let mut entry = || (rng.bits() % (2 * most as u64 + 1)) as i64 - most;
    let drawn: Vec<Vec<_>> = (0..size).map(|_| (0..size).map(|_| entry()).collect()).collect();
    let at = |a: usize, b: usize| if symmetric && a > b { drawn[b][a] } else { drawn[a][b] };
    (0..size).map(|a| (0..size).map(|b| at(a, b)).collect()).collect()
}

fn random_cities(size: usize, side: usize, rng: &mut Rng) -> Vec<[f64; 2]> {
    (0..size).map(|_| [rng.below(side) as f64, rng.below(side) as f64]).collect()
}
