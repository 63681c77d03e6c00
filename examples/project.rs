//! Project scheduling with limited resources, as an `Improving` closure on a `PrecedenceSpace`.
//!
//! A point lists the tasks, each after its predecessors. They start in that order, each as early as
//! the resources allow. The closure then shifts every task as late as it can go and as early again,
//! which is called justification. That often shortens the schedule, and the search keeps the new order.
//!
//! `cargo run --release --features plot --example project -- j120_1_1.rcp --svg gantt.svg`

mod support;

use std::hint::select_unpredictable;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use microbat::Failure;
use microbat::prelude::*;
use support::flags::{Choice, Limits};
use support::input;
use support::output::{self, Report};
use support::readers::project::Project;
use support::readers::{decimal, project_file};

fn search(
    project: &Project,
) -> Search<impl Objective<PrecedenceSpace, Output = i64> + Sync, PrecedenceSpace, Hybrid> {
    let forwards = Network::new(project, project.precedences());
    let backwards = Network::new(project, project.precedences().map(|(a, b)| (b, a)));
    let makespan = Improving::new(move |order: &mut [usize]| {
        forwards.schedule(order).sort_last_first(order);
        backwards.schedule(order).sort_last_first(order);
        forwards.schedule(order).makespan()
    });
    let space = PrecedenceSpace::new(project.tasks.len(), project.precedences());
    Search::new(makespan, space, Hybrid::default())
}

/// Amounts of four resources, which the processor compares at once.
type Four = [i32; 4];

/// A project, as it is scheduled in one direction of time.
struct Network {
    durations: Vec<i64>,
    predecessors: Vec<Vec<usize>>,
    capacities: Vec<Four>,
    needs: Vec<Vec<Four>>,
}

impl Network {
    fn new(project: &Project, precedences: impl Iterator<Item = (usize, usize)>) -> Self {
        let in_fours = |amounts: &[i32]| {
            let padded = |some: &[i32]| std::array::from_fn(|at| *some.get(at).unwrap_or(&0));
            Vec::from_iter(amounts.chunks(4).map(padded))
        };
        let mut predecessors = vec![Vec::new(); project.tasks.len()];
        for (first, second) in precedences {
            predecessors[second].push(first);
        }
        Self {
            durations: project.tasks.iter().map(|task| task.duration).collect(),
            predecessors,
            capacities: in_fours(&project.capacities),
            needs: project.tasks.iter().map(|task| in_fours(&task.needs)).collect(),
        }
    }

    /// The serial schedule: each task in turn starts as early as it can.
    fn schedule(&self, order: &[usize]) -> Schedule {
        let (mut profile, mut ends) =
            (Profile::new(&self.capacities, order.len()), vec![0; order.len()]);
        for &task in order {
            let mut ready = Profile::FIRST;
            for &earlier in &self.predecessors[task] {
                let is_later = profile.times[ends[earlier]] > profile.times[ready];
                ready = select_unpredictable(is_later, ends[earlier], ready);
            }
            ends[task] = profile.book(ready, self.durations[task], &self.needs[task]);
        }
        Schedule { profile, ends }
    }
}

struct Schedule {
    profile: Profile,
    /// The step of the profile at which each task ends.
    ends: Vec<usize>,
}

impl Schedule {
    fn end(&self, task: usize) -> i64 {
        self.profile.times[self.ends[task]]
    }

    fn makespan(&self) -> i64 {
        (0..self.ends.len()).map(|task| self.end(task)).max().unwrap_or(0)
    }

    /// Sorts the scheduled `order` by falling ends, by counting. Ties are turned round too, so the
    /// result keeps the precedences of the other direction even where a task takes no time.
    fn sort_last_first(&self, order: &mut [usize]) {
        let mut places = vec![0; self.profile.times.len()];
        for &step in &self.ends {
            places[step] += 1;
        }
        let (mut step, mut place) = (Profile::FIRST, order.len());
        while step != Profile::NEVER {
            let count = std::mem::replace(&mut places[step], place);
            (step, place) = (self.profile.next[step], place - count);
        }
        for task in Vec::from(&*order) {
            places[self.ends[task]] -= 1;
            order[places[self.ends[task]]] = task;
        }
    }
}

/// What is free of each resource over time, as a linked list of steps. A step begins at time 0 or
/// where a task ends, so long durations cost no more than short ones.
struct Profile {
    /// When each step begins.
    times: Vec<i64>,
    next: Vec<usize>,
    /// What is free during each step, one step after another.
    free: Vec<Four>,
}

impl Profile {
    const FIRST: usize = 0;
    /// The step that closes the list, and is never reached.
    const NEVER: usize = 1;

    /// The profile of an empty schedule, with room for so many `tasks`.
    fn new(capacities: &[Four], tasks: usize) -> Self {
        let mut profile = Self {
            times: Vec::with_capacity(tasks + 2),
            next: Vec::with_capacity(tasks + 2),
            free: Vec::with_capacity((tasks + 2) * capacities.len()),
        };
        for time in [0, i64::MAX] {
            profile.times.push(time);
            profile.next.push(Self::NEVER);
            profile.free.extend(capacities);
        }
        profile
    }

    /// Books a task in the first gap from the step `ready` on, and gives the step at which it ends.
    fn book(&mut self, ready: usize, duration: i64, needs: &[Four]) -> usize {
        let of = |step: usize| step * needs.len()..(step + 1) * needs.len();
        let (mut start, mut after) = (ready, ready);
        while self.times[after] < self.times[start] + duration {
            let mut fits = true;
            for (free, need) in self.free[of(after)].iter().zip(needs) {
                fits &= (0..4).fold(true, |fits, at| fits & (need[at] <= free[at]));
            }
            after = self.next[after];
            start = select_unpredictable(fits, start, after);
        }

        let (end, mut step) = (self.times[start] + duration, start);
        while step != after {
            if self.times[self.next[step]] > end {
                // The task ends within this step, which is split in two.
                self.free.extend_from_within(of(step));
                self.times.push(end);
                self.next.push(after);
                after = self.times.len() - 1;
                self.next[step] = after;
            }
            for (free, need) in self.free[of(step)].iter_mut().zip(needs) {
                *free = std::array::from_fn(|at| free[at] - need[at]);
            }
            step = self.next[step];
        }
        after
    }
}

/// When each task starts, if they are scheduled in this `order`.
fn starts(project: &Project, order: &[usize]) -> Vec<i64> {
    let schedule = Network::new(project, project.precedences()).schedule(order);
    let tasks = project.tasks.iter().enumerate();
    tasks.map(|(index, task)| schedule.end(index) - task.duration).collect()
}

/// Schedules a project to end soonest. With no limit given, it stops when gains dry up.
#[derive(Parser)]
struct Args {
    /// A project in Patterson's layout `.rcp` or PSPLIB's `.sm` [default: a small one]
    file: Option<PathBuf>,
    /// Write each task's start to this file, as CSV, and do not print them
    #[arg(long, value_name = "PATH")]
    solution: Option<PathBuf>,
    /// Draw a Gantt chart in this file
    #[cfg(feature = "plot")]
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    choice: Choice,
    #[command(flatten)]
    limits: Limits,
}

fn solve(args: Args) -> Result<Report, Failure> {
    let project = args.choice.of(match &args.file {
        Some(file) => input::load(file, project_file::read)?,
        None => project_file::read(include_str!("instances/house.rcp"))?,
    })?;
    let outcome = args.limits.apply(search(&project)).run()?;

    let starts = starts(&project, outcome.best());
    if project.recount(&starts) != Some(outcome.cost()) {
        return Err("the schedule fails its recount".into());
    }
    let show = |units| decimal::shown(units, project.places);
    let mut table = String::from("task,start\n");
    for (task, &start) in (1..).zip(&starts) {
        table += &format!("{task},{}\n", show(start.into()));
    }
    let mut text = if args.solution.is_some() { String::new() } else { format!("{table}\n") };
    let (summary, end) = (output::summary(&outcome, &["cost"], show), show(outcome.cost().into()));
    text += &format!(
        "{summary}\n\nrecounted: {} tasks keep every precedence and capacity, with a makespan of {end}",
        starts.len()
    );
    let report = Report::from(text).requiring(output::save(args.solution.as_deref(), || Ok(table)));
    #[cfg(feature = "plot")]
    let report = report.requiring(output::save(args.svg.as_deref(), || {
        support::drawing::plans::project(&project, &starts, &end)
    }));
    Ok(report)
}

fn main() -> ExitCode {
    output::finish(solve(Args::parse()))
}

#[cfg(test)]
mod tests {
    use support::readers::project::Task;

    use super::*;

    /// Some of its tasks take no time, and it has from 0 to 9 resources.
    fn random_project(size: usize, rng: &mut Rng) -> Project {
        let capacities = Vec::from_iter((0..rng.below(10)).map(|_| rng.below(6) as i32));
        let mut tasks = Vec::new();
        for task in 0..size {
            let needs =
                capacities.iter().map(|&most| rng.below(most as usize + 1) as i32).collect();
            let successors = (0..task).filter(|_| rng.chance(0.15)).collect();
            tasks.push(Task { duration: rng.below(5) as i64, needs, successors });
        }
        Project { capacities, tasks, places: 0 }
    }

    #[test]
    fn justification_keeps_every_rule_and_never_lengthens_a_schedule() {
        let rng = &mut Rng::new(1);
        for seed in 0..300 {
            let project = random_project(1 + rng.below(20), rng);
            let order =
                PrecedenceSpace::new(project.tasks.len(), project.precedences()).sample(rng);
            let before = project.recount(&starts(&project, &order)).unwrap();
            let outcome =
                search(&project).seed(seed).start_from([order]).max_evaluations(1).run().unwrap();
            assert_eq!(project.recount(&starts(&project, outcome.best())), Some(outcome.cost()));
            assert!(outcome.cost() <= before);
        }
    }

    #[test]
    fn no_task_of_a_serial_schedule_could_start_sooner() {
        let rng = &mut Rng::new(2);
        for _ in 0..50 {
            let project = random_project(12, rng);
            let order = PrecedenceSpace::new(12, project.precedences()).sample(rng);
            let found = starts(&project, &order);
            for task in 0..12 {
                let mut sooner = found.clone();
                for start in 0..found[task] {
                    sooner[task] = start;
                    assert_eq!(project.recount(&sooner), None);
                }
            }
        }
    }

    #[test]
    fn the_unit_of_time_changes_no_schedule() {
        let mut project =
            project_file::read(include_str!("instances/house.rcp")).unwrap().into_first();
        let solve = |project: &Project| {
            search(project).seed(1).max_evaluations(2_000).run().unwrap().cost()
        };
        let days = solve(&project);
        for task in &mut project.tasks {
            task.duration *= 86_400_000_000;
        }
        assert_eq!(solve(&project), days * 86_400_000_000);
    }
}
