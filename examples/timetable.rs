//! A faculty's timetable, as a [`Model`]: a table with a row for each lecture, which has a period and a room.
//!
//! `cargo run --release --example timetable -- comp07.ctt --time-limit 10 --solution comp07.sol`

mod support;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use microbat::Failure;
use microbat::prelude::*;
use support::flags::Limits;
use support::input;
use support::output::{self, Report};
use support::readers::timetable_file::{self, Course, Faculty, Group};

fn rules(faculty: &Faculty) -> Model<'_, IntegerSpace> {
    let (days, slots, rooms) = (faculty.days, faculty.slots, faculty.rooms.len());
    let mut model = Model::new(space(faculty));
    let lectures = (0..faculty.lectures).map(|lecture| [period(lecture), room(lecture)]);
    model.hard("rooms").distinct_by(lectures, move |_, [at, to]| at as usize * rooms + to as usize);
    for Group { id, lectures } in faculty.curricula.iter().chain(&faculty.teachers) {
        model.hard("clashes").at(id).distinct(periods(lectures), |_, at| at as usize);
    }
    let (on_day, used) = (move |_, at| Some((at as usize / slots, 1)), |_, n| i64::from(n > 0));
    for Course { id, lectures, fewest_days, students, .. } in &faculty.courses {
        let (when, place) = (lectures.clone().map(period), || lectures.clone().map(room));
        let standing = |to: &[i64]| (*students - faculty.rooms[to[0] as usize].seats).max(0);
        for room in place() {
            model.soft("seats").at(id).term([room], standing);
        }
        let spread = model.soft("spread").at(id).then(|days| 5 * (*fewest_days - days).max(0));
        spread.groups(when, days, on_day, used);
        let one_room = model.soft("one room").at(id).then(|rooms| (rooms - 1).max(0));
        one_room.groups(place(), rooms, |_, to| Some((to as usize, 1)), used);
    }
    // A day's total has a bit for each slot in which the curriculum has a lecture.
    let slot_bit = move |_, at| Some((at as usize / slots, 1 << (at as usize % slots)));
    let alone = |_, busy: i64| 2 * i64::from((busy & !(busy << 1) & !(busy >> 1)).count_ones());
    for Group { id, lectures } in &faculty.curricula {
        model.soft("compact days").at(id).groups(periods(lectures), days, slot_bit, alone);
    }
    model
}

fn space(faculty: &Faculty) -> IntegerSpace {
    let row = [faculty.days * faculty.slots, faculty.rooms.len()].map(|count| 0..=count as i64 - 1);
    let mut space = IntegerSpace::new(vec![row; faculty.lectures].concat()).rows_of(2);
    for course in &faculty.courses {
        for lecture in course.lectures.clone() {
            space = space.allowed(period(lecture), course.periods.iter().copied());
        }
    }
    space.categorical(0..2 * faculty.lectures)
}

/// The variable that is the period of a `lecture`.
fn period(lecture: usize) -> usize {
    2 * lecture
}

fn room(lecture: usize) -> usize {
    2 * lecture + 1
}

fn periods(lectures: &[usize]) -> impl Iterator<Item = usize> {
    lectures.iter().copied().map(period)
}

/// The competition's soft cost of a `plan` and the hard rules that it breaks, counted without the model.
fn recount(faculty: &Faculty, plan: &[i64]) -> (i64, usize) {
    let (slots, mut cost) = (faculty.slots as i64, 0);
    let mut broken = faculty.lectures - BTreeSet::from_iter(plan.chunks(2)).len();
    for course in &faculty.courses {
        let (mut days, mut rooms) = (BTreeSet::new(), BTreeSet::new());
        for lecture in course.lectures.clone() {
            let (at, to) = (plan[period(lecture)], plan[room(lecture)]);
            broken += usize::from(!course.periods.contains(&at));
            cost += (course.students - faculty.rooms[to as usize].seats).max(0);
            days.insert(at / slots);
            rooms.insert(to);
        }
        cost += 5 * (course.fewest_days - days.len() as i64).max(0);
        cost += rooms.len().saturating_sub(1) as i64;
    }
    let busy = |group: &Group| BTreeSet::from_iter(periods(&group.lectures).map(|at| plan[at]));
    for group in faculty.curricula.iter().chain(&faculty.teachers) {
        broken += group.lectures.len() - busy(group).len();
    }
    for curriculum in &faculty.curricula {
        let busy = busy(curriculum);
        for at in periods(&curriculum.lectures).map(|variable| plan[variable]) {
            let is_beside = |other: i64| busy.contains(&other) && other / slots == at / slots;
            cost += if is_beside(at - 1) || is_beside(at + 1) { 0 } else { 2 };
        }
    }
    (cost, broken)
}

/// A line for each lecture: its course, its room, its day and its period of that day.
fn solution(faculty: &Faculty, plan: &[i64]) -> String {
    let mut text = String::new();
    for course in &faculty.courses {
        let place = |lecture| (plan[period(lecture)] as usize, plan[room(lecture)] as usize);
        let mut places = Vec::from_iter(course.lectures.clone().map(place));
        places.sort_unstable();
        for (at, to) in places {
            let (day, slot) = (at / faculty.slots, at % faculty.slots);
            text += &format!("{} {} {day} {slot}\n", course.id, faculty.rooms[to].id);
        }
    }
    text
}

/// Plans a week's lectures. Exits with 1 if they break a hard rule.
#[derive(Parser)]
struct Args {
    /// A faculty in ITC2007's format `.ctt` [default: a small one]
    file: Option<PathBuf>,
    /// Write the timetable to this file, in that competition's format, and do not print it
    #[arg(long, value_name = "PATH")]
    solution: Option<PathBuf>,
    #[command(flatten)]
    limits: Limits,
}

fn plan(args: Args) -> Result<Report, Failure> {
    let faculty = match &args.file {
        Some(file) => input::load(file, timetable_file::read)?,
        None => timetable_file::read(include_str!("instances/faculty.ctt"))?,
    };
    let model = rules(&faculty);
    let outcome = args.limits.apply(model.search(Hybrid::default())).run()?;

    let (plan, is_feasible) = (outcome.best(), outcome.is_feasible());
    let (cost, broken) = recount(&faculty, plan);
    // Lectures that clash share a bit, so the model's soft cost is exact only if none do.
    if is_feasible != (broken == 0) || (is_feasible && cost != outcome.cost().value()) {
        return Err("the timetable fails its recount".into());
    }
    let lectures = solution(&faculty, plan);
    let mut text = if args.solution.is_some() { String::new() } else { format!("{lectures}\n") };
    text += &format!("{}\n\n{outcome}\n\n", model.explain(plan));
    text += &format!("recounted: a cost of {cost}, with {broken} hard rules broken");
    let saved = output::save(args.solution.as_deref(), || Ok(lectures));
    Ok(Report::from(text).requiring(saved).requiring_feasible(is_feasible))
}

fn main() -> ExitCode {
    output::finish(plan(Args::parse()))
}
