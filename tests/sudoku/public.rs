//! The public puzzles.

use microbat::prelude::*;
use microbat::problems::sudoku::Sudoku;

use crate::checker::solves;
use crate::data::{SMALL, files, solvable};

#[test]
#[ignore = "needs the public instances in MICROBAT_DATA"]
fn every_format_reads_however_it_was_saved() {
    for (name, text) in files("formats").unwrap() {
        let read = |text: &str| Sudoku::parse_all(text).map_err(|error| error.to_string());
        let expected = match name.as_str() {
            "conflicting-givens.ss" => {
                assert!(read(&text).unwrap_err().contains("two 4s in column 6"));
                continue;
            }
            "project-euler-96.txt" | "one-line-zeros.txt" => 50,
            "puzzle-per-row.csv" | "one-line-16x16.txt" => 10,
            _ => 1,
        };
        let puzzles = read(&text).unwrap();
        assert_eq!(puzzles.len(), expected, "{name}");
        assert!(puzzles.iter().all(|puzzle| !puzzle.is_solved()), "{name}");
        let lines: Vec<&str> = text.lines().collect();
        for saved in [
            format!("\u{feff}{}", lines.join("\r\n")),
            format!("My puzzles\n\n{}", lines.join("\n\n")),
            text.replace(',', ";"),
            text.to_lowercase(),
        ] {
            assert_eq!(read(&saved).as_ref(), Ok(&puzzles), "{name}");
        }
    }
    let euler = |name| solvable(&["formats"], 3, name).unwrap();
    assert_eq!(euler("project-euler"), euler("one-line-zeros"));
}

#[test]
#[ignore = "needs the public instances in MICROBAT_DATA"]
fn both_defaults_solve_every_9x9_and_16x16() {
    for (order, count) in [(3, 430), (4, 40)] {
        let puzzles = solvable(&SMALL, order, "").unwrap();
        assert_eq!(puzzles.len(), count);
        for puzzle in puzzles {
            let swarms = puzzle.search(MembranePso::default()).seed(1).run().unwrap();
            let hybrid = puzzle.search(Hybrid::default()).seed(1).run().unwrap();
            assert!(solves(puzzle.cells(), swarms.best()), "{puzzle}");
            assert!(solves(puzzle.cells(), hybrid.best()), "{puzzle}");
        }
    }
}

#[test]
#[ignore = "needs the public instances in MICROBAT_DATA"]
fn membranes_solve_the_hard_25x25_grids() {
    let puzzles = solvable(&["25x25"], 5, "_45_").unwrap();
    assert_eq!(puzzles.len(), 20);
    for puzzle in puzzles {
        let search = puzzle.search(MembranePso::default()).seed(1).max_evaluations(500_000);
        assert!(solves(puzzle.cells(), search.run().unwrap().best()), "{puzzle}");
    }
}
