//! What the files of flow shops and job shops share.

use microbat::Result;

use super::numbers::{Format, Numbers, Size};

pub const FORMAT: Format = Format {
    has_row_marks: true,
    ..Format::new([
        Size { what: "the number of jobs", labels: &["jobs", "n"] },
        Size { what: "the number of machines", labels: &["machines", "m"] },
    ])
};

/// The numbers of jobs and of machines.
pub fn header(numbers: &mut Numbers) -> Result<(usize, usize)> {
    let [jobs, machines] = numbers.header()?;
    Ok((
        jobs.whole("the number of jobs", 1..=100_000)?,
        machines.whole("the number of machines", 1..=10_000)?,
    ))
}

/// Passes over the seeds and bounds that end Taillard's header, if there are `count` of them.
pub fn skip_taillard(numbers: &mut Numbers, count: usize) -> Result<bool> {
    if numbers.left_on_line() != count {
        return Ok(false);
    }
    for _ in 0..count {
        numbers.next("a seed or a bound")?.real("a seed or a bound", 0.0..=1e19)?;
    }
    Ok(true)
}
