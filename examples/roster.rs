//! Nurse rostering, as a [`Model`]: a table of nurses by days, whose values are shifts.
//!
//! `cargo run --release --features plot --example roster -- Instance12.txt --time-limit 10 --svg roster.svg`
//!
//! With `--sick NURSE` it then plans again, and changes as little as it can.

mod support;

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use clap::Parser;
use microbat::Failure;
use microbat::prelude::*;
use support::flags::Limits;
use support::input;
use support::output::{self, Report};
use support::readers::roster_file;
use support::readers::ward::{Cover, Nurse, Ward};

fn rules(ward: &Ward) -> Model<'_, IntegerSpace> {
    let (days, kinds, cells) = (ward.days, ward.shifts.len(), ward.nurses.len() * ward.days);
    let space = IntegerSpace::new(vec![0..=kinds as i64 - 1; cells]).categorical(0..cells);
    let allow = |space: IntegerSpace, cell| space.allowed(cell, ward.open_shifts(cell));
    let mut model = Model::new((0..cells).fold(space.rows_of(days), allow));
    let one = |_, shift: i64| (shift > 0).then_some((shift as usize, 1));
    let minutes = |_, shift: i64| Some((0, ward.shifts[shift as usize].minutes));
    let worked = |_, [saturday, sunday]: [i64; 2]| (saturday + sunday > 0).then_some((0, 1));
    for (index, nurse) in ward.nurses.iter().enumerate() {
        let (id, row, pairs) = (&nurse.id, || ward.row(index), ward.weekends(index));
        model.hard("shifts").at(id).groups(row(), kinds, one, |s, n| nurse.extra_shifts(s, n));
        model.hard("minutes").at(id).groups(row(), 1, minutes, |_, sum| nurse.minutes_miss(sum));
        model.hard("runs").at(id).runs(row(), |s| s > 0, |on, n, end| nurse.run_miss(on, n, end));
        model.hard("weekends").at(id).groups_by(pairs, 1, worked, |_, n| nurse.extra_weekends(n));
        for cell in row().skip(1) {
            model.hard("rest").at(id).term([cell - 1, cell], |two| ward.clash(two[0], two[1]));
        }
    }
    for wish in &ward.requests {
        model.soft("requests").term([wish.nurse * days + wish.day], |shift| wish.cost(shift[0]));
    }
    for (day, cover) in ward.cover.iter().enumerate() {
        let (column, cost) = ((day..cells).step_by(days), |kind: usize, n| cover[kind].cost(n));
        model.soft("cover").at(format!("day {day}")).groups(column, kinds, one, cost);
    }
    model
}

/// The rules for planning again, when a `nurse` falls sick halfway through the `old` roster.
fn new_rules<'a>(ward: &'a Ward, old: &[i64], nurse: usize) -> Model<'a, IntegerSpace> {
    let mut model = rules(ward);
    model.hard("sick").sum(sick_days(ward, nurse).map(|cell| (cell, 1)), |shifts| shifts);
    model.pin((0..old.len()).filter(|cell| cell % ward.days < ward.days / 2), old);
    model.soft("changes").differs_from(old, CHANGE_WEIGHT);
    model
}

fn sick_days(ward: &Ward, nurse: usize) -> impl Iterator<Item = usize> {
    ward.row(nurse).skip(ward.days / 2).take(SICK_DAYS)
}

const SICK_DAYS: usize = 3;
const CHANGE_WEIGHT: i64 = 10;
const REPLANNING_TIME: Duration = Duration::from_millis(900);

/// The soft cost of a `plan` and the number of hard rules that it breaks, counted without the model.
fn recount(ward: &Ward, plan: &[i64]) -> (i64, usize) {
    let mut cost = 0;
    for request in &ward.requests {
        let has_shift = plan[request.nurse * ward.days + request.day] == request.shift;
        cost += if has_shift == request.is_for { 0 } else { request.weight };
    }
    for (day, cover) in ward.cover.iter().enumerate() {
        for (shift, &Cover { need, under, over }) in (0..).zip(cover) {
            let staff = plan.chunks(ward.days).filter(|row| row[day] == shift).count() as i64;
            cost += if staff < need { (need - staff) * under } else { (staff - need) * over };
        }
    }
    let rows = ward.nurses.iter().zip(plan.chunks(ward.days));
    (cost, rows.map(|(nurse, row)| count_breaches(ward, nurse, row)).sum())
}

fn count_breaches(ward: &Ward, nurse: &Nurse, row: &[i64]) -> usize {
    let shift = |value: i64| &ward.shifts[value as usize];
    let minutes = row.iter().map(|&value| shift(value).minutes).sum();
    let weekends = row.chunks(7).filter(|week| week.iter().skip(5).any(|&value| value > 0));
    let mut holds = vec![
        (nurse.fewest_minutes..=nurse.most_minutes).contains(&minutes),
        weekends.count() as i64 <= nurse.most_weekends,
    ];
    holds.extend(nurse.days_off.iter().map(|&day| row[day] == 0));
    holds.extend(row.windows(2).map(|two| !shift(two[0]).rules_out[two[1] as usize]));
    for (value, &most) in (0..).zip(&nurse.most_shifts) {
        holds.push(row.iter().filter(|&&other| other == value).count() as i64 <= most);
    }
    let runs = Vec::from_iter(row.chunk_by(|a, b| (*a > 0) == (*b > 0)));
    for (index, run) in runs.iter().enumerate() {
        let shortest = if run[0] > 0 { nurse.shortest_run } else { nurse.shortest_rest };
        holds.push(index == 0 || index == runs.len() - 1 || run.len() >= shortest);
        holds.push(run[0] == 0 || run.len() <= nurse.longest_run);
    }
    holds.iter().filter(|&&holds| !holds).count()
}

/// A header, then each nurse's id and the id of each day's shift.
fn table(ward: &Ward, plan: &[i64]) -> Vec<Vec<String>> {
    let days = (0..ward.days).map(|day| day.to_string());
    let mut rows = vec![["nurse".into()].into_iter().chain(days).collect()];
    for (nurse, row) in ward.nurses.iter().zip(plan.chunks(ward.days)) {
        let shifts = row.iter().map(|&shift| ward.shifts[shift as usize].id.clone());
        rows.push([nurse.id.clone()].into_iter().chain(shifts).collect());
    }
    rows
}

/// The roster as text, in which a dot is a day off.
fn shown(ward: &Ward, plan: &[i64]) -> String {
    let width = |ids: &mut dyn Iterator<Item = &String>| {
        ids.map(|id| id.chars().count()).max().unwrap_or(0).min(40)
    };
    let nurse_width = width(&mut ward.nurses.iter().map(|nurse| &nurse.id));
    let shift_width = width(&mut ward.shifts.iter().map(|shift| &shift.id));
    let mut text = String::new();
    for row in &table(ward, plan)[1..] {
        let mut line = format!("{:nurse_width$} ", row[0]);
        for (day, shift) in row[1..].iter().enumerate() {
            let (gap, shift) =
                (if day % 7 == 0 { "  " } else { " " }, if shift.is_empty() { "." } else { shift });
            line += &format!("{gap}{shift:shift_width$}");
        }
        text += &format!("{}\n", line.trim_end());
    }
    text
}

/// Plans a roster. Exits with 1 if it breaks a hard rule.
#[derive(Parser)]
struct Args {
    /// A ward in the format of schedulingbenchmarks.org [default: a small one]
    file: Option<PathBuf>,
    /// Write the roster to this file, as CSV
    #[arg(long, value_name = "PATH")]
    solution: Option<PathBuf>,
    /// Draw the roster in this file
    #[cfg(feature = "plot")]
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Then plan again within a second: the first half is past, and this nurse is away for three days
    #[arg(long, value_name = "NURSE")]
    sick: Option<String>,
    #[command(flatten)]
    limits: Limits,
}

fn plan(args: Args) -> Result<Report, Failure> {
    let mut ward = match &args.file {
        Some(file) => input::load(file, roster_file::read)?,
        None => roster_file::read(include_str!("instances/ward.txt"))?,
    };
    let find = |id: &String| {
        ward.nurses
            .iter()
            .position(|nurse| nurse.id == *id)
            .ok_or(format!("--sick is {id}, but there is no such nurse"))
    };
    let sick = args.sick.as_ref().map(find).transpose()?;
    let mut outcome = args.limits.apply(rules(&ward).search(Hybrid::default())).run()?;
    if let Some(nurse) = sick {
        // Sick days may cut a run short, or leave too few hours, and then no roster could keep the contract.
        ward.nurses[nurse].shortest_run = 1;
        ward.nurses[nurse].fewest_minutes = 0;
    }
    let (mut model, mut text, mut changes) = (rules(&ward), String::new(), 0);
    if let Some(nurse) = sick {
        text = format!("the first roster costs {}\n\n", outcome.cost());
        let (seed, old) = (outcome.seed(), outcome.into_best());
        model = new_rules(&ward, &old, nurse);
        let search = model.search(Hybrid::default()).start_from([old.clone()]);
        outcome = search.seed(seed).time_limit(REPLANNING_TIME).run()?;
        changes = old.iter().zip(outcome.best()).filter(|(old, new)| old != new).count() as i64;
    }

    let (plan, explanation) = (outcome.best(), model.explain(outcome.best()));
    let (cost, mut broken) = recount(&ward, plan);
    broken +=
        sick.map_or(0, |nurse| sick_days(&ward, nurse).filter(|&cell| plan[cell] > 0).count());
    if cost + CHANGE_WEIGHT * changes != outcome.cost().value()
        || outcome.is_feasible() != (broken == 0)
    {
        return Err("the roster fails its recount".into());
    }
    text += &format!("{}\n{explanation}\n\n{outcome}\n\n", shown(&ward, plan));
    text += &format!("recounted: a cost of {cost}, with {broken} hard rules broken");
    if sick.is_some() {
        text += &format!(" and {changes} shifts changed");
    }
    let saved = output::save(args.solution.as_deref(), || Ok(output::csv(&table(&ward, plan))));
    let report = Report::from(text).requiring(saved).requiring_feasible(outcome.is_feasible());
    #[cfg(feature = "plot")]
    let report = report.requiring(output::save(args.svg.as_deref(), || {
        support::drawing::plans::roster(&ward, plan)
    }));
    Ok(report)
}

fn main() -> ExitCode {
    output::finish(plan(Args::parse()))
}
