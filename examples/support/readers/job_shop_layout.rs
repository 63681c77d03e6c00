//! Tells which numbers of a job shop are machines, and which are times.

use microbat::problems::table::Row;
use microbat::{Error, Result};

use super::numbers::Numbers;
use super::numbers::captions::{is_named_first, is_rather, text_of};

const MACHINE: &[&str] = &["machine", "routing", "route", "sequence", "order"];
const TIME: &[&str] = &["time", "duration", "processing"];

/// The machines and the times take turns in runs of one length.
#[derive(Clone, Copy, PartialEq)]
pub struct Layout {
    run: Run,
    time_is_first: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Run {
    Operation,
    Job,
    Shop,
}

const PAIRS: Layout = Layout { run: Run::Operation, time_is_first: false };
const TAILLARD: Layout = Layout { run: Run::Shop, time_is_first: true };

impl Layout {
    /// The machine and the time of each operation.
    pub fn operations<T: Copy>(
        self,
        numbers: &[T],
        machines: usize,
    ) -> impl Iterator<Item = (T, T)> {
        let run = match self.run {
            Run::Operation => 1,
            Run::Job => machines,
            Run::Shop => numbers.len() / 2,
        };
        numbers.chunks(2 * run).flat_map(move |both| {
            let (first, second) = both.split_at(run);
            let (visited, times) =
                if self.time_is_first { (second, first) } else { (first, second) };
            visited.iter().copied().zip(times.iter().copied())
        })
    }

    /// Whether each job visits each machine once, as it does in nearly every shop.
    fn is_classic(self, values: &[f64], machines: usize) -> bool {
        let mut visited =
            Vec::from_iter(self.operations(values, machines).map(|(machine, _)| machine));
        let first = if visited.contains(&0.0) { 0 } else { 1 };
        visited.chunks_mut(machines).all(|job| {
            job.sort_by(f64::total_cmp);
            job.iter().copied().eq((first..first + machines).map(|machine| machine as f64))
        })
    }

    /// Whether every number that would be a machine can be one.
    fn is_possible(self, values: &[f64], machines: usize) -> bool {
        let is_machine = |number: f64| number.fract() == 0.0 && number <= machines as f64;
        self.operations(values, machines).all(|(machine, _)| is_machine(machine))
    }
}

/// The layout of the numbers that are left, and how many operations each job has.
pub fn find(
    numbers: &Numbers,
    jobs: usize,
    machines: usize,
    is_taillard: bool,
) -> Result<(Layout, Vec<usize>)> {
    let widths = numbers.widths();
    let count: usize = widths.iter().sum();
    // Damage is reported later, when it is known what the number stands for.
    let values = Vec::from_iter(numbers.ahead().map(|cell| cell.value().unwrap_or(0.0)));
    let is_full = count == 2 * jobs * machines;
    let is_line_each = widths.len() == jobs && !is_taillard;
    if is_full && let Some(layout) = captioned_matrices(numbers, count / 2, is_line_each) {
        return Ok((layout, vec![machines; jobs]));
    }
    if is_line_each
        && is_flexible(&values, &widths)
        && !(is_full && PAIRS.is_classic(&values, machines))
    {
        let cause = "each line counts its operations and their machines, but a shop with a choice \
                     of machines is not supported";
        return Err(numbers.error(cause.into()));
    }
    let time_is_first = is_named_first(numbers.captions_at(0), TIME, MACHINE) == Some(true);
    let pairs = Layout { time_is_first, ..PAIRS };
    if is_line_each && widths.iter().all(|width| width % 2 == 0) {
        let lengths = Vec::from_iter(widths.iter().map(|width| width / 2));
        let is_even = lengths.iter().all(|&length| length == machines);
        let layout = if is_even { by_content(&values, machines, Some(pairs)) } else { Some(pairs) };
        return Ok((layout.ok_or_else(|| ambiguous(numbers))?, lengths));
    }
    if !is_full {
        return Err(numbers.miscount(format!(
            "{jobs} jobs need a line each, of pairs of a machine and a time, or else two matrices \
             of {} numbers, but {count} numbers follow on {} lines",
            jobs * machines,
            widths.len()
        )));
    }
    let may_be_matrices =
        widths.iter().all(|&width| width == machines) || !numbers.captions_at(count / 2).is_empty();
    let layout = match by_content(&values, machines, is_taillard.then_some(TAILLARD)) {
        None if !may_be_matrices
            && !is_taillard
            && classic_layouts(&values, machines).is_empty() =>
        {
            Some(pairs)
        }
        found => found,
    };
    Ok((layout.ok_or_else(|| ambiguous(numbers))?, vec![machines; jobs]))
}

fn ambiguous(numbers: &Numbers) -> Error {
    numbers.error(
        "the numbers do not show which are machines and which are times; write two matrices under \
         the captions `Times` and `Machines`, or a line of pairs of a machine and a time for each job"
            .into(),
    )
}

/// The order of two matrices of so many `cells`, if a caption parts them and either is named.
fn captioned_matrices(numbers: &Numbers, cells: usize, is_line_each: bool) -> Option<Layout> {
    let holds_times = |caption: &Row| is_rather(&text_of(*caption), TIME, MACHINE);
    let first = numbers.captions_at(0).first().and_then(holds_times);
    let second = holds_times(numbers.captions_at(cells).first()?);
    let time_is_first = match (first, second) {
        (Some(first), Some(second)) if first == second => return None,
        (_, Some(second)) => !second,
        // Above a line for each job, the captions may be a title and the names of the jobs.
        (Some(first), None) if !is_line_each => first,
        _ => return None,
    };
    Some(Layout { run: Run::Shop, time_is_first })
}

fn classic_layouts(values: &[f64], machines: usize) -> Vec<Layout> {
    let runs = [Run::Operation, Run::Job, Run::Shop].into_iter();
    let all = runs.flat_map(|run| [false, true].map(|time_is_first| Layout { run, time_is_first }));
    all.filter(|layout| layout.is_classic(values, machines)).collect()
}

/// The `usual` layout for the shape of the text, unless the numbers speak for another.
fn by_content(values: &[f64], machines: usize, usual: Option<Layout>) -> Option<Layout> {
    let classic = classic_layouts(values, machines);
    if let Some(usual) = usual {
        if classic.is_empty() || classic.contains(&usual) {
            return Some(usual);
        }
        if usual.is_possible(values, machines) {
            // With two machines, times often look like machines by chance.
            return (machines <= 2).then_some(usual);
        }
    }
    match classic[..] {
        [only] => Some(only),
        _ => None,
    }
}

/// Whether each line is a count of operations, and for each of them a count of pairs and the pairs.
fn is_flexible(mut values: &[f64], widths: &[usize]) -> bool {
    widths.iter().all(|&width| {
        let line;
        (line, values) = values.split_at(width);
        let (mut at, mut operations) = (1, 0.0);
        while let Some(&choices) = line.get(at).filter(|&&it| (1.0..width as f64).contains(&it)) {
            at += 1 + 2 * choices as usize;
            operations += 1.0;
        }
        at == width && operations == line[0]
    })
}
