//! Reads PSPLIB's format for a project whose tasks have one mode and need only renewable resources.

use microbat::problems::table::{Row, Table};
use microbat::{Error, Result};

use super::cell::{Cell, excerpt, whole};
use super::project::{MAX_RESOURCES, MAX_TASKS, Project, ProjectBuilder};

/// The titles of the sections, as [`letters`] spells them.
const INFORMATION: &str = "projectinformation";
const PRECEDENCES: &str = "precedencerelations";
const REQUESTS: &str = "requestsdurations";
const AVAILABILITIES: &str = "resourceavailabilities";

/// The rows of numbers under one title.
struct Section<'a> {
    title: Row<'a>,
    rows: Vec<Row<'a>>,
}

/// Whether a text has the title of the precedences, or at least the header that leads to it.
pub fn is_psplib(text: &str) -> bool {
    let is_known =
        |line: &str| line.starts_with(PRECEDENCES) || line.starts_with("jobsinclsupersource");
    text.split(['\n', '\r']).any(|line| is_known(&letters([line])))
}

/// The letters of some `words`, in lower case. Files differ in their spaces and punctuation.
fn letters<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    let symbols = words.into_iter().flat_map(str::chars);
    symbols.filter(char::is_ascii_alphabetic).map(|letter| letter.to_ascii_lowercase()).collect()
}

pub fn read(text: &str) -> Result<Project> {
    // A count may touch its colon, as in `jobs:32`.
    let table = Table::parse(&text.replace(':', ": "))?;
    let [tasks, resources] = header(&table)?;
    let precedences = section(&table, PRECEDENCES, "PRECEDENCE RELATIONS")?;
    let successors = successors(&precedences, tasks)?;
    let requests = section(&table, REQUESTS, "REQUESTS/DURATIONS")?;
    let availabilities = section(&table, AVAILABILITIES, "RESOURCEAVAILABILITIES")?;
    if let Ok(information) = section(&table, INFORMATION, "PROJECT INFORMATION") {
        refuse_release_date(&information)?;
    }

    let capacities = Vec::from_iter(availabilities.rows.iter().flat_map(|&row| cells(row)));
    if capacities.len() != resources {
        let cause = format!("expected {resources} capacities, but found {}", capacities.len());
        return Err(Error::parse(availabilities.title.line(), cause));
    }
    let mut project = ProjectBuilder::new(tasks, &capacities)?;
    let mut numbers = Stream::of(&requests);
    for (task, successors) in (1..).zip(&successors) {
        numbers.begin(task)?;
        numbers.next("the mode", task)?.whole(&format!("the mode of task {task}"), 1..=1)?;
        let duration = numbers.next("the duration", task)?;
        project.add(duration, &numbers.take(resources, "a need", task)?, successors)?;
    }
    numbers.end(tasks)?;
    project.finish()
}

/// The numbers of tasks and of resources. It refuses a header of any other kind of problem.
fn header(table: &Table) -> Result<[usize; 2]> {
    let count = |label: &str| {
        let mut rows = table.rows().filter(|row| letters(row.fields()).starts_with(label));
        rows.find_map(|row| cells(row).find(|cell| row.is_numeric(cell.column)))
    };
    for (label, kind) in
        [("nonrenewable", "non-renewable"), ("doublyconstrained", "doubly constrained")]
    {
        if let Some(cell) = count(label).filter(|cell| cell.value() != Some(0.0)) {
            return Err(cell.error(format!(
                "the project has {kind} resources, but only renewable ones are supported"
            )));
        }
    }
    if let Some(cell) = count("projects") {
        cell.whole("the number of projects", 1..=1)?;
    }
    let required = |label, what| {
        count(label).ok_or_else(|| Error::parse(1, format!("the header lacks {what}")))
    };
    let (tasks, resources) = ("the number of jobs", "the number of renewable resources");
    Ok([
        required("jobs", tasks)?.whole(tasks, 1..=MAX_TASKS)?,
        required("renewable", resources)?.whole(resources, 0..=MAX_RESOURCES)?,
    ])
}

/// The section with this `title`, which an error shows as its `name`. Captions and rules are passed over.
fn section<'a>(table: &'a Table, title: &str, name: &str) -> Result<Section<'a>> {
    let is_wanted = |row: &Row| letters(row.fields()) == title;
    let mut rows = table.rows().skip_while(|row| !is_wanted(row));
    let Some(title) = rows.next() else {
        let last_line = table.rows().last().map_or(1, Row::line);
        return Err(Error::parse(last_line, format!("the file ends without `{name}:`")));
    };
    if let Some(second) = rows.clone().find(is_wanted) {
        return Err(Error::parse(second.line(), format!("`{name}:` comes twice")));
    }
    let is_title = |row: &Row| {
        [INFORMATION, PRECEDENCES, REQUESTS, AVAILABILITIES]
            .contains(&letters(row.fields()).as_str())
    };
    let is_data = |row: &Row| cells(*row).next().is_some_and(|first| row.is_numeric(first.column));
    Ok(Section { title, rows: rows.take_while(|row| !is_title(row)).filter(is_data).collect() })
}

/// The fields of a `row` that are not empty.
fn cells(row: Row<'_>) -> impl Iterator<Item = Cell<'_>> {
    (0..row.fields().len())
        .map(move |column| Cell::new(row, column))
        .filter(|cell| !cell.text.is_empty())
}

/// The successors of each of so many `tasks`.
fn successors<'a>(precedences: &Section<'a>, tasks: usize) -> Result<Vec<Vec<Cell<'a>>>> {
    let (mut numbers, mut all) = (Stream::of(precedences), Vec::new());
    for task in 1..=tasks {
        numbers.begin(task)?;
        let modes = numbers.next("the number of modes", task)?;
        if modes.value() != Some(1.0) {
            let found = excerpt(modes.text);
            return Err(modes.error(format!(
                "task {task} has {found} modes, but only single-mode projects are supported"
            )));
        }
        let count = numbers.next("the number of successors", task)?;
        let count = count.whole(&format!("the number of successors of task {task}"), 0..=tasks)?;
        all.push(numbers.take(count, "a successor", task)?);
    }
    numbers.end(tasks)?;
    Ok(all)
}

/// A due date and its cost do not bear on the makespan, but a later release would delay every task.
fn refuse_release_date(information: &Section) -> Result<()> {
    for &row in &information.rows {
        if let Some(date) = cells(row).nth(2).filter(|date| row.is_numeric(date.column)) {
            whole(row, date.column, "the release date", 0..=0)?;
        }
    }
    Ok(())
}

/// The numbers of a section, in which each task begins a line and may go on over several.
struct Stream<'a> {
    /// The numbers that are left, last first.
    cells: Vec<Cell<'a>>,
    /// The line of the last number read.
    line: usize,
}

impl<'a> Stream<'a> {
    fn of(section: &Section<'a>) -> Self {
        let mut cells = Vec::from_iter(section.rows.iter().flat_map(|&row| cells(row)));
        cells.reverse();
        Self { cells, line: section.title.line() }
    }

    /// Reads the number with which the row of this `task` begins.
    fn begin(&mut self, task: usize) -> Result<()> {
        let line_before = self.line;
        let number = self.next("the row", task)?;
        if self.line == line_before {
            return Err(number
                .error(format!("the row of task {} has too many numbers, or too few", task - 1)));
        }
        if number.value() != Some(task as f64) {
            return Err(
                number.error(format!("expected task {task}, but found `{}`", excerpt(number.text)))
            );
        }
        Ok(())
    }

    fn next(&mut self, what: &str, task: usize) -> Result<Cell<'a>> {
        let Some(cell) = self.cells.pop() else {
            return Err(Error::parse(
                self.line,
                format!("the section ends before {what} of task {task}"),
            ));
        };
        self.line = cell.row.line();
        Ok(cell)
    }

    fn take(&mut self, count: usize, what: &str, task: usize) -> Result<Vec<Cell<'a>>> {
        (0..count).map(|_| self.next(what, task)).collect()
    }

    fn end(&self, tasks: usize) -> Result<()> {
        match self.cells.last() {
            Some(cell) => Err(cell.error(format!("more numbers follow the last of {tasks} tasks"))),
            None => Ok(()),
        }
    }
}
