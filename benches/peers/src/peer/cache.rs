//! genoxide's results, kept beside the executable: they are seeded, and slow to redo.

use std::fs::{self, OpenOptions};
use std::io::{self, Write};

use super::Champion;
use crate::Result;
use crate::score::Score;

/// The champion last stored under `key`, or else the one that `find` gives, which is then stored.
pub fn recall_or(
    key: &str,
    redo: bool,
    find: impl FnOnce() -> Result<Champion>,
) -> Result<Champion> {
    let path = std::env::current_exe()?.with_file_name("genoxide-scores.tsv");
    let stored = match fs::read_to_string(&path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => String::new(),
        text => text?,
    };
    if !redo && let Some(champion) = stored.lines().rev().find_map(|line| parse(line, key)) {
        return Ok(champion);
    }
    let champion = find()?;
    let mut file = OpenOptions::new().create(true).append(true).open(path)?;
    file.write_all(format!("{}\n", line(key, &champion)).as_bytes())?;
    Ok(champion)
}

fn line(key: &str, Champion { name, score }: &Champion) -> String {
    let solved_at = score.solved_at.map(|call| call.to_string()).unwrap_or_default();
    format!("{key}\t{}\t{solved_at}\t{name}", score.value)
}

fn parse(line: &str, key: &str) -> Option<Champion> {
    let mut fields = line.strip_prefix(key)?.strip_prefix('\t')?.split('\t');
    let score =
        Score { value: fields.next()?.parse().ok()?, solved_at: fields.next()?.parse().ok() };
    Some(Champion { name: fields.next()?.to_owned(), score })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_reads_back_under_its_own_key_alone() {
        for solved_at in [None, Some(7)] {
            let score = Score { value: 0.1 + 0.2, solved_at };
            let champion = Champion { name: "climbing, swap".into(), score };
            let line = line("G1 11", &champion);
            assert_eq!(parse(&line, "G1 1"), None);
            assert_eq!(parse(&line, "G1 11"), Some(champion));
        }
    }
}
