//! Reads a job shop: the numbers of jobs and machines, then each job's machines and times.

use microbat::Result;

use super::collection::Collection;
use super::decimal::{Decimal, MAX_TOTAL};
use super::job_shop_layout::{self, Layout};
use super::numbers::{self, Numbers};
use super::shop_file;

/// Taillard's header ends with two seeds and two bounds.
const TAILLARD_EXTRAS: usize = 4;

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
    /// Times count in the last of so many decimal places.
    pub places: u32,
}

/// Takes the OR-Library's pairs of a machine and a time, or Taillard's two matrices.
pub fn read(text: &str) -> Result<Collection<Instance>> {
    numbers::read(text, &shop_file::FORMAT, instance)
}

fn instance(numbers: &mut Numbers) -> Result<Instance> {
    let (jobs, machines) = shop_file::header(numbers)?;
    let is_taillard = shop_file::skip_taillard(numbers, TAILLARD_EXTRAS)?;
    if numbers.left_on_line() > 0 {
        let cause = "the first line must give the numbers of jobs and machines, and no more; \
                     a shop with a choice of machines is not supported";
        return Err(numbers.error(cause.into()));
    }
    let (layout, lengths) = job_shop_layout::find(numbers, jobs, machines, is_taillard)?;
    let (visited, times) = operations(numbers, layout, machines)?;
    let places = numbers.places_for(&times, "the processing times", MAX_TOTAL)?;
    let mut operations = visited
        .into_iter()
        .zip(times)
        .map(|(machine, time)| Operation { machine, time: time.in_units(places) as i64 });
    let jobs = lengths.into_iter().map(|length| operations.by_ref().take(length).collect());
    Ok(Instance { jobs: jobs.collect(), machines, places })
}

/// The machine of each operation, from 0, and the time of each.
fn operations(
    numbers: &mut Numbers,
    layout: Layout,
    machines: usize,
) -> Result<(Vec<usize>, Vec<Decimal>)> {
    let cells = Vec::from_iter(numbers.ahead());
    numbers.skip_rest();
    let (mut visited, mut times) = (Vec::new(), Vec::new());
    // Machines count from 0 or from 1, so the two extremes cannot both occur.
    let (mut lowest, mut highest) = (0, machines);
    for (machine, time) in layout.operations(&cells, machines) {
        let machine = machine.whole("the number of a machine", lowest..=highest)?;
        if machine == 0 {
            highest = machines - 1;
        } else if machine == machines {
            lowest = 1;
        }
        visited.push(machine);
        times.push(time.amount("a processing time")?);
    }
    let first = usize::from(!visited.contains(&0));
    Ok((visited.into_iter().map(|machine| machine - first).collect(), times))
}
