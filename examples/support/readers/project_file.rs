//! Reads a project in Patterson's layout (`.rcp`) or in PSPLIB's single-mode format (`.sm`).

use microbat::Result;

use super::cell::Cell;
use super::collection::Collection;
use super::numbers::{self, Format, Numbers, Size};
use super::project::{MAX_RESOURCES, MAX_TASKS, Project, ProjectBuilder};
use super::psplib_file;

const FORMAT: Format = Format::new([
    Size { what: "the number of tasks", labels: &["tasks", "activities", "jobs", "n"] },
    Size { what: "the number of resources", labels: &["resources", "r"] },
]);

pub fn read(text: &str) -> Result<Collection<Project>> {
    if psplib_file::is_psplib(text) {
        return Ok(Collection::of_one(psplib_file::read(text)?, None));
    }
    numbers::read(text, &FORMAT, patterson)
}

/// The numbers of tasks and of resources; the capacities; and for each task its duration, its needs,
/// the number of its successors, and those. Rows may wrap anywhere.
fn patterson(numbers: &mut Numbers) -> Result<Project> {
    let [tasks, resources] = numbers.header()?;
    let tasks = tasks.whole("the number of tasks", 1..=MAX_TASKS)?;
    let resources = resources.whole("the number of resources", 0..=MAX_RESOURCES)?;
    let mut project = ProjectBuilder::new(tasks, &take(numbers, resources, "a capacity")?)?;
    for task in 1..=tasks {
        let duration = numbers.next(&format!("the duration of task {task}"))?;
        let needs = take(numbers, resources, &format!("a need of task {task}"))?;
        let count =
            numbers.whole(&format!("the number of successors of task {task}"), 0..=tasks)?;
        project.add(
            duration,
            &needs,
            &take(numbers, count, &format!("a successor of task {task}"))?,
        )?;
    }
    project.finish()
}

fn take<'a>(numbers: &mut Numbers<'a>, count: usize, what: &str) -> Result<Vec<Cell<'a>>> {
    (0..count).map(|_| numbers.next(what)).collect()
}
