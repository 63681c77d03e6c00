//! Reads grids in which a space is an empty cell, and no separator.
//!
//! One such line says little: `1 2 3 4` may be a full row of four or a sparse row of nine. A run of
//! them, with no other mark for an empty cell, does.

use std::borrow::Cow;

use super::line::is_decoration;
use crate::{Error, Result};

/// Writes a dot for each empty cell of such grids. `lines` have their numbers.
pub fn mark_empty_cells(lines: &mut [(usize, Cow<str>)]) -> Result<()> {
    for (_, line) in lines.iter_mut() {
        if line.len() == 81
            && line.contains(' ')
            && !line.contains('|')
            && is_digits_and_spaces(line)
        {
            *line = line.replace(' ', ".").into();
        }
    }
    let may_be_in_grid = |line: &str| cells(line).is_some() || is_decoration(line.trim_start());
    for run in lines.split_mut(|(_, line)| !may_be_in_grid(line)) {
        mark_run(run)?;
    }
    Ok(())
}

fn is_digits_and_spaces(line: &str) -> bool {
    line.bytes().all(|byte| matches!(byte, b'1'..=b'9' | b' ' | b'|')) && !line.trim().is_empty()
}

/// The cells of a line up to its last digit, if it has only digits, spaces and bars, and few enough.
fn cells(line: &str) -> Option<String> {
    (is_digits_and_spaces(line) || line.trim_matches([' ', '|']).is_empty())
        .then(|| line.replace('|', "").trim_end().to_owned())
        .filter(|cells| cells.len() <= 9)
}

fn mark_run(run: &mut [(usize, Cow<str>)]) -> Result<()> {
    let mut rows = Vec::from_iter((0..run.len()).filter(|&at| cells(&run[at].1).is_some()));
    let text = |at: usize| run[at].1.as_ref();
    let mut filled =
        Vec::from_iter(rows.iter().copied().filter(|&at| is_digits_and_spaces(text(at))));
    let is_large = filled.iter().any(|&at| text(at).contains(['5', '6', '7', '8', '9']));
    let side = if is_large { 9 } else { 4 };
    if filled.len() % side == 1 && text(filled[0]).trim() == side.to_string() {
        let size_line = filled.remove(0);
        rows.retain(|&at| at > size_line);
    }
    let has_space = |&at: &usize| text(at).replace('|', "").bytes().take(side).any(|b| b == b' ');
    let fits = |&at: &usize| cells(text(at)).is_some_and(|cells| cells.len() <= side);
    if filled.len() <= side / 2 || !filled.iter().any(has_space) || !filled.iter().all(fits) {
        return Ok(());
    }
    // A row without givens is all spaces, or nothing at all once an editor has trimmed it.
    let is_written = |&at: &usize| is_digits_and_spaces(text(at)) || text(at).len() >= side;
    let written = Vec::from_iter(rows.iter().copied().filter(is_written));
    rows.retain(|at| (filled[0]..=filled[filled.len() - 1]).contains(at));
    let rows = match (filled.len() % side, written.len() % side) {
        (0, _) => filled,
        (_, 0) => written,
        _ if rows.len() == side => rows,
        _ => {
            let cause = format!(
                "spaces seem to be empty cells, but these lines are no whole grid of {side} rows; \
                 write `.` in the empty cells"
            );
            return Err(Error::parse(run[filled[0]].0, cause));
        }
    };
    for at in rows {
        let cells = cells(&run[at].1).unwrap_or_default();
        run[at].1 = format!("{cells:side$}").replace(' ', ".").into();
    }
    Ok(())
}
