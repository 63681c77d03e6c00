//! Every published tour and solution evaluates to its stated value.

use std::path::{Path, PathBuf};

use microbat::prelude::*;
use microbat::problems::qap::Qap;
use microbat::problems::tsp::Tsp;

pub fn read(path: &Path) -> String {
    std::fs::read_to_string(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

/// The instances under `folder`, with their best known values.
pub fn listed(folder: &str) -> Vec<(PathBuf, i64)> {
    let data = PathBuf::from(std::env::var_os("MICROBAT_DATA").expect("MICROBAT_DATA is not set"));
    let table = read(&data.join("best-known.tsv"));
    let rows = table.lines().filter(|row| row.starts_with(folder));
    rows.map(|row| Vec::from_iter(row.split('\t')))
        .map(|fields| (data.join(fields[0]), fields[2].parse().unwrap()))
        .collect()
}

pub fn numbers(text: &str) -> Vec<usize> {
    text.split_whitespace().map_while(|word| word.parse().ok()).collect()
}

#[test]
#[ignore = "needs the public instances in MICROBAT_DATA"]
fn tours_have_their_optimal_lengths() {
    let mut tours = 0;
    for (path, optimum) in listed("tsplib") {
        let tsp = Tsp::from_tsplib(&read(&path)).unwrap();
        let tour_path = path.with_extension("opt.tour");
        if tour_path.exists() {
            let cities = numbers(read(&tour_path).split_once("TOUR_SECTION").unwrap().1);
            let tour: Vec<_> = cities.iter().map(|city| city - 1).collect();
            assert_eq!(tsp.space().fault(&tour), None);
            assert_eq!(tsp.length(&tour), optimum, "{}", path.display());
            tours += 1;
        }
    }
    assert!(tours >= 10, "only {tours} tours were found");
}

/// A misread file would have another optimum, so this also covers those with no published tour.
#[test]
#[ignore = "needs the public instances in MICROBAT_DATA"]
fn searches_end_at_the_optimum_or_a_little_above() {
    for (path, optimum) in listed("tsplib") {
        let tsp = Tsp::from_tsplib(&read(&path)).unwrap();
        let search = tsp.search(Hybrid::default()).seed(1).max_evaluations(500_000);
        let ratio = search.run().unwrap().cost() as f64 / optimum as f64;
        // The worst of seeds 1 to 5 is 0.35%, 1.23% and 2.74% above.
        let most = match tsp.size() {
            ..=200 => 1.005,
            201..=500 => 1.015,
            _ => 1.03,
        };
        assert!((1.0..most).contains(&ratio), "{ratio} on {}", path.display());
        assert!(tsp.rounding_error() < 0.01, "{}", path.display());
    }
}

#[test]
#[ignore = "needs the public instances in MICROBAT_DATA"]
fn assignments_have_their_stated_costs() {
    let instances = listed("qaplib");
    assert!(instances.len() >= 8, "only {} instances were found", instances.len());
    for (path, _) in instances {
        let qap = Qap::from_qaplib(&read(&path)).unwrap();
        let solution = numbers(&read(&path.with_extension("sln")));
        let mut locations: Vec<_> = solution[2..].iter().map(|location| location - 1).collect();
        // This one file gives the facility of each location.
        if path.ends_with("tho30.dat") {
            let place = |facility| locations.iter().position(|&at| at == facility).unwrap();
            locations = (0..qap.size()).map(place).collect();
        }
        assert_eq!(qap.cost(&locations), solution[1] as i64, "{}", path.display());
    }
}
