//! Reads a flow shop: the numbers of jobs and machines, then the processing times.

use microbat::problems::table::{Row, Table};
use microbat::{Error, Result};

use super::numbers::Numbers;

/// Taillard's first line has the jobs, the machines, a seed and two bounds.
const TAILLARD_HEADER: usize = 5;

enum Layout {
    RowPerJob,
    RowPerMachine,
    /// The OR-Library's: for each job, each machine's number and its time.
    Pairs,
}

/// How long each job takes on each machine.
pub fn read(text: &str) -> Result<Vec<Vec<i64>>> {
    let table = Table::parse(text)?;
    let mut numbers = Numbers::new(&table)?;
    let widths = numbers.widths();
    let is_bare = widths.len() > 1 && widths.iter().all(|&width| width == widths[0] && width > 1);
    let (line, width) = (
        table.rows().find(|row| row.is_numeric(0)).map_or(1, Row::line),
        widths.first().copied().unwrap_or(0),
    );
    let (jobs, machines, layout) = match header(&mut numbers, width) {
        Ok(header) if !is_bare || matches!(width, 2 | TAILLARD_HEADER) => header,
        Err(error) if !is_bare => return Err(error),
        _ => return Err(header_is_missing(line, widths.len(), width)),
    };
    let mut times = vec![Vec::new(); jobs];
    let mut first_machine = None;
    for index in 0..jobs * machines {
        if let Layout::Pairs = layout {
            let offset = (index % machines) as i64;
            let range = first_machine.map_or(0..=1, |first| first + offset..=first + offset);
            let machine = numbers.whole("the job's next machine", range)?;
            first_machine.get_or_insert(machine);
        }
        let job = if let Layout::RowPerMachine = layout { index % jobs } else { index / machines };
        times[job].push(numbers.whole("a processing time", 0..=1_000_000_000)?);
    }
    numbers.end().map(|()| times)
}

/// The jobs, the machines, and the layout that fits the numbers after them.
fn header(numbers: &mut Numbers, width: usize) -> Result<(usize, usize, Layout)> {
    let jobs = numbers.whole("the number of jobs", 1..=100_000)? as usize;
    let machines = numbers.whole("the number of machines", 1..=10_000)? as usize;
    let is_taillard = width == TAILLARD_HEADER;
    if is_taillard {
        for what in ["the seed", "the upper bound", "the lower bound"] {
            numbers.real(what, 0.0..=1e19)?;
        }
    }
    let (widths, times) = (numbers.widths(), jobs * machines);
    let count: usize = widths.iter().sum();
    let is_matrix = |rows, columns| {
        count == times && widths.len() == rows && widths.iter().all(|&w| w == columns)
    };
    let layout = match (is_matrix(jobs, machines), is_matrix(machines, jobs)) {
        (true, false) => Layout::RowPerJob,
        (false, true) => Layout::RowPerMachine,
        _ if count == times && (is_taillard || times == 1) => Layout::RowPerMachine,
        _ if count == 2 * times && !is_taillard => Layout::Pairs,
        _ if count == times => {
            return Err(numbers.error(
                "the rows may be jobs or machines; write a row for each machine, and end this \
                 line with `0 0 0` in place of Taillard's seed and bounds"
                    .into(),
            ));
        }
        _ => {
            return Err(numbers.miscount(format!(
                "{jobs} jobs on {machines} machines need {times} times, alone or each after its \
                 machine's number, but {count} numbers follow"
            )));
        }
    };
    Ok((jobs, machines, layout))
}

/// Rows of one length whose first does not count the others are only the times.
fn header_is_missing(line: usize, rows: usize, columns: usize) -> Error {
    let cause = format!(
        "the header is missing or does not fit, so these {rows} rows may be jobs or machines; \
         start with the numbers of jobs and machines: `{rows} {columns}` or `{columns} {rows}`"
    );
    Error::parse(line, cause)
}
