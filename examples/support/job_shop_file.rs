//! Reads a job shop: the numbers of jobs and machines, then each job's machines and times.

use microbat::Result;
use microbat::problems::table::Table;

use super::numbers::Numbers;

/// Taillard's first line has the jobs, the machines, two seeds and two bounds.
const TAILLARD_HEADER: usize = 6;

const MAX_TIME: i64 = 1_000_000_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Operation {
    /// From 0, however the file counts.
    pub machine: usize,
    pub time: i64,
}

#[derive(Debug, PartialEq)]
pub struct Instance {
    /// The operations of each, in the order that they must be done.
    pub jobs: Vec<Vec<Operation>>,
    pub machines: usize,
}

/// Takes the OR-Library's pairs of a machine and a time, or Taillard's two matrices.
pub fn read(text: &str) -> Result<Instance> {
    let table = Table::parse(text)?;
    let mut numbers = Numbers::new(&table)?;
    let width = numbers.widths().first().copied().unwrap_or(0);
    let jobs = numbers.whole("the number of jobs", 1..=100_000)? as usize;
    let machines = numbers.whole("the number of machines", 1..=10_000)? as usize;
    if width > 2 && width != TAILLARD_HEADER {
        let cause = "the first line must give the numbers of jobs and machines, and no more; \
                     a shop with a choice of machines is not supported";
        return Err(numbers.error(cause.into()));
    }
    for _ in 2..width {
        numbers.real("a seed or a bound", 0.0..=1e19)?;
    }
    let widths = numbers.widths();
    let count: usize = widths.iter().sum();
    let lengths = if count == 2 * jobs * machines && widths.len() != jobs {
        vec![machines; jobs]
    } else if widths.len() == jobs && width <= 2 && widths.iter().all(|width| width % 2 == 0) {
        widths.iter().map(|width| width / 2).collect()
    } else {
        return Err(numbers.miscount(format!(
            "{jobs} jobs need a line each, of pairs of a machine and a time, but {count} numbers \
             follow on {} lines",
            widths.len()
        )));
    };
    let is_matrices =
        width == TAILLARD_HEADER || widths == vec![machines; 2 * jobs] && has_times(&table);
    let mut operations = vec![Operation { machine: 0, time: 0 }; count / 2];
    let mut seen = [false; 2];
    for index in 0..count {
        let (at, is_time) = match is_matrices {
            true => (index % (count / 2), index < count / 2),
            false => (index / 2, index % 2 == 1),
        };
        if is_time {
            operations[at].time = numbers.whole("a processing time", 0..=MAX_TIME)?;
        } else {
            // They count from 0 or from 1, so the two extremes cannot both occur.
            let range = i64::from(seen[1])..=machines as i64 - i64::from(seen[0]);
            let machine = numbers.whole("the number of a machine", range)? as usize;
            seen = [seen[0] || machine == 0, seen[1] || machine == machines];
            operations[at].machine = machine;
        }
    }
    let first = usize::from(!seen[0]);
    let mut operations =
        operations.iter().map(|it| Operation { machine: it.machine - first, ..*it });
    let jobs =
        lengths.into_iter().map(|length| operations.by_ref().take(length).collect()).collect();
    numbers.end().map(|()| Instance { jobs, machines })
}

/// Whether a caption announces Taillard's matrix of times.
fn has_times(table: &Table) -> bool {
    table.rows().any(|row| row.field(0).eq_ignore_ascii_case("times"))
}
