//! Loads the public puzzles under `$MICROBAT_DATA/sudoku`.

use std::path::PathBuf;
use std::{env, fs};

use microbat::problems::sudoku::Sudoku;

/// The names and texts of the files in `folder`, sorted by name.
pub fn files(folder: &str) -> Result<Vec<(String, String)>, microbat::Failure> {
    let root = env::var_os("MICROBAT_DATA").ok_or("MICROBAT_DATA is not set")?;
    let path = PathBuf::from(root).join("sudoku").join(folder);
    let mut files = Vec::new();
    for entry in fs::read_dir(&path).map_err(|error| format!("{}: {error}", path.display()))? {
        let entry = entry?;
        files.push((entry.file_name().display().to_string(), fs::read_to_string(entry.path())?));
    }
    files.sort();
    Ok(files)
}

/// The puzzles of this order in `folders`, less the two files that have no solution.
pub fn solvable(
    folders: &[&str],
    order: usize,
    name_contains: &str,
) -> Result<Vec<Sudoku>, microbat::Failure> {
    let mut puzzles = Vec::new();
    for folder in folders {
        for (name, text) in files(folder)? {
            let is_impossible = name.contains("unsolvable") || name.contains("conflicting");
            if name.contains(name_contains) && !is_impossible {
                let read = Sudoku::parse_all(&text).map_err(|error| format!("{name}: {error}"))?;
                puzzles.extend(read.into_iter().filter(|puzzle| puzzle.order() == order));
            }
        }
    }
    Ok(puzzles)
}

/// The folders that hold 9x9 and 16x16 puzzles.
pub const SMALL: [&str; 6] = ["graded", "norvig", "17-clue", "mantere", "formats", "16x16"];
