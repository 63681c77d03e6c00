//! A project, the checks that its numbers pass in either format, and the recount of a schedule.

use microbat::{Error, PrecedenceSpace, Result};

use super::cell::Cell;
use super::decimal::{self, Decimal};

pub const MAX_TASKS: usize = 10_000;
pub const MAX_RESOURCES: usize = 100;
const MAX_PRECEDENCES: usize = 1_000_000;
const MAX_CAPACITY: usize = 1_000_000_000;

/// The most units of time that all durations may add up to.
const MAX_TOTAL_DURATION: f64 = 1e14;

/// An error names at most so many tasks of a cycle.
const MOST_NAMED: usize = 20;

#[derive(Debug, PartialEq)]
pub struct Project {
    /// How much of each resource there is at any one time.
    pub capacities: Vec<i32>,
    pub tasks: Vec<Task>,
    /// Durations count in the last of so many decimal places.
    pub places: u32,
}

#[derive(Debug, PartialEq)]
pub struct Task {
    pub duration: i64,
    /// How much of each resource it holds while it runs.
    pub needs: Vec<i32>,
    /// The tasks, counted from 0, that may start only once it has ended.
    pub successors: Vec<usize>,
}

impl Project {
    /// Each task with each of its successors.
    pub fn precedences(&self) -> impl Iterator<Item = (usize, usize)> {
        let tasks = self.tasks.iter().enumerate();
        tasks.flat_map(|(first, task)| task.successors.iter().map(move |&second| (first, second)))
    }

    /// The makespan of the schedule with these `starts`, unless it breaks a precedence or a capacity.
    pub fn recount(&self, starts: &[i64]) -> Option<i64> {
        let end = |task: usize| starts[task] + self.tasks[task].duration;
        if starts.iter().any(|&start| start < 0)
            || self.precedences().any(|(first, second)| starts[second] < end(first))
        {
            return None;
        }
        for (resource, &capacity) in self.capacities.iter().enumerate() {
            let mut changes = Vec::new();
            for (index, task) in self.tasks.iter().enumerate() {
                let need = i64::from(task.needs[resource]);
                changes.extend([(starts[index], need), (end(index), -need)]);
            }
            // At any one time, what is given back sorts before what is taken.
            changes.sort_unstable();
            let mut used = 0;
            for (_, change) in changes {
                used += change;
                if used > i64::from(capacity) {
                    return None;
                }
            }
        }
        (0..self.tasks.len()).map(end).max()
    }
}

/// Takes in a project task by task.
pub struct ProjectBuilder {
    /// The project so far, whose durations are set once their unit is known.
    project: Project,
    /// How many tasks there are to be.
    size: usize,
    durations: Vec<Decimal>,
    total_duration: f64,
    precedences: usize,
    /// The line of each task's successors.
    lines: Vec<usize>,
}

impl ProjectBuilder {
    pub fn new(size: usize, capacities: &[Cell]) -> Result<Self> {
        let capacity = |cell: &Cell| Ok(cell.whole("a capacity", 0..=MAX_CAPACITY)? as i32);
        let capacities = capacities.iter().map(capacity).collect::<Result<_>>()?;
        Ok(Self {
            project: Project { capacities, tasks: Vec::new(), places: 0 },
            size,
            durations: Vec::new(),
            total_duration: 0.0,
            precedences: 0,
            lines: Vec::new(),
        })
    }

    /// Adds the next task, which has one of its `needs` for each resource.
    pub fn add(&mut self, duration: Cell, needs: &[Cell], successors: &[Cell]) -> Result<()> {
        let number = self.project.tasks.len() + 1;
        let amount = duration.amount(&format!("the duration of task {number}"))?;
        self.durations.push(amount);
        self.total_duration += amount.to_f64();
        if self.total_duration > MAX_TOTAL_DURATION {
            let cause = format!(
                "with task {number} the durations add up to more than {MAX_TOTAL_DURATION:e}"
            );
            return Err(duration.error(cause));
        }
        self.precedences += successors.len();
        if self.precedences > MAX_PRECEDENCES {
            let cause =
                format!("with task {number} there are more than {MAX_PRECEDENCES} precedences");
            return Err(duration.error(cause));
        }

        let mut task = Task { duration: 0, needs: Vec::new(), successors: Vec::new() };
        for ((resource, cell), &capacity) in (1..).zip(needs).zip(&self.project.capacities) {
            let need = cell.whole(&format!("a need of task {number}"), 0..=MAX_CAPACITY)? as i32;
            if need > capacity {
                return Err(cell.error(format!(
                    "task {number} needs {need} of resource {resource}, whose capacity is {capacity}"
                )));
            }
            task.needs.push(need);
        }
        let what = format!("a successor of task {number}");
        for cell in successors {
            task.successors.push(cell.whole(&what, 1..=self.size)? - 1);
        }
        self.project.tasks.push(task);
        self.lines.push(successors.first().unwrap_or(&duration).row.line());
        Ok(())
    }

    pub fn finish(self) -> Result<Project> {
        let mut project = self.project;
        if let Some(cycle) = PrecedenceSpace::new(self.size, project.precedences()).cycle() {
            let mut names =
                Vec::from_iter(cycle.iter().take(MOST_NAMED).map(|task| (task + 1).to_string()));
            if cycle.len() > MOST_NAMED {
                names.push("...".into());
            }
            let cause = format!(
                "the precedences form a cycle: task {} before {}",
                names.join(" before "),
                names[0]
            );
            return Err(Error::parse(self.lines[cycle[cycle.len() - 1]], cause));
        }
        let most_places = decimal::places_within(self.total_duration, MAX_TOTAL_DURATION);
        project.places = decimal::places_of(&self.durations).min(most_places);
        for (task, duration) in project.tasks.iter_mut().zip(self.durations) {
            task.duration = duration.in_units(project.places) as i64;
        }
        Ok(project)
    }
}
