//! Reads a flow shop: the numbers of jobs and machines, then the processing times.

use microbat::{Error, Result};

use super::collection::Collection;
use super::decimal::MAX_TOTAL;
use super::numbers::{self, Numbers};
use super::shop_file;

/// Taillard's header ends with a seed and two bounds.
const TAILLARD_EXTRAS: usize = 3;

#[derive(Debug, PartialEq)]
pub struct Instance {
    /// How long each job takes on each machine.
    pub times: Vec<Vec<i64>>,
    /// Times count in the last of so many decimal places.
    pub places: u32,
}

enum Layout {
    RowPerJob,
    RowPerMachine,
    /// The OR-Library's: for each job, each machine's number and its time.
    Pairs,
}

pub fn read(text: &str) -> Result<Collection<Instance>> {
    numbers::read(text, &shop_file::FORMAT, instance)
}

fn instance(numbers: &mut Numbers) -> Result<Instance> {
    let widths = numbers.widths();
    let width = widths.first().copied().unwrap_or(0);
    let is_block = widths.len() > 1 && width > 1 && widths.iter().all(|&other| other == width);
    let is_bare = is_block && !numbers.has_labels();
    let missing = header_is_missing(numbers, widths.len(), width);
    let (jobs, machines, layout) = match header(numbers) {
        Ok(header) if !is_bare || width == 2 || width == 2 + TAILLARD_EXTRAS => header,
        Err(error) if !is_bare => return Err(error),
        _ => return Err(missing),
    };
    let mut listed = Vec::new();
    let mut first_machine = None;
    for index in 0..jobs * machines {
        if let Layout::Pairs = layout {
            let offset = index % machines;
            let range = first_machine.map_or(0..=1, |first| first + offset..=first + offset);
            let machine = numbers.whole("the job's next machine", range)?;
            first_machine.get_or_insert(machine);
        }
        listed.push(numbers.amount("a processing time")?);
    }
    let places = numbers.places_for(&listed, "the processing times", MAX_TOTAL)?;
    let mut times = vec![Vec::new(); jobs];
    for (index, time) in listed.into_iter().enumerate() {
        let job = if let Layout::RowPerMachine = layout { index % jobs } else { index / machines };
        times[job].push(time.in_units(places) as i64);
    }
    Ok(Instance { times, places })
}

/// The jobs, the machines, and the layout that fits the numbers after them.
fn header(numbers: &mut Numbers) -> Result<(usize, usize, Layout)> {
    let (jobs, machines) = shop_file::header(numbers)?;
    let is_taillard = shop_file::skip_taillard(numbers, TAILLARD_EXTRAS)?;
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
fn header_is_missing(numbers: &Numbers, rows: usize, columns: usize) -> Error {
    let cause = format!(
        "the header is missing or does not fit, so these {rows} rows may be jobs or machines; \
         start with the numbers of jobs and machines: `{rows} {columns}` or `{columns} {rows}`"
    );
    numbers.error(cause)
}
