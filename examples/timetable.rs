//! A school's timetable, as a [`Model`]. Each lesson is a variable, whose value is its period of the week.
//!
//! `cargo run --release --example timetable -- --classes 12`
//!
//! With `--labs 1` no timetable keeps the rules, and the explanation says which stand in the way.

mod support;

use std::process::ExitCode;

use clap::Parser;
use microbat::Failure;
use microbat::prelude::*;
use support::flags::Limits;
use support::output::{self, Report};

const DAYS: [&str; 5] = ["Mon", "Tue", "Wed", "Thu", "Fri"];
const PERIODS_A_DAY: usize = 6;
const PERIODS: usize = DAYS.len() * PERIODS_A_DAY;

fn rules(lessons: &[Lesson], labs: i64) -> Model<'_, IntegerSpace> {
    let all = 0..lessons.len();
    let space = IntegerSpace::new(vec![0..=PERIODS as i64 - 1; all.len()]);
    let mut model = Model::new(space.categorical(all.clone()));
    let day = |period: i64| period as usize / PERIODS_A_DAY;
    let of_subject = |subject| all.clone().filter(move |&it| lessons[it].subject == subject);

    // Lessons clash if they have the same key.
    model
        .hard("a class has one lesson at a time")
        .distinct(all.clone(), |it, period| lessons[it].class * PERIODS + period as usize);
    model
        .hard("a teacher gives one at a time")
        .distinct(all.clone(), |it, period| lessons[it].teacher * PERIODS + period as usize);
    let in_lab = |_, period| Some((period as usize, 1));
    model.hard("science needs a lab").groups(
        of_subject(SCIENCE),
        PERIODS,
        in_lab,
        move |_, used| (used - labs).max(0),
    );
    for (it, Lesson { teacher, .. }) in lessons.iter().enumerate() {
        model
            .hard("a teacher has a day off")
            .term([it], move |at| i64::from(day(at[0]) == teacher % DAYS.len()));
    }

    model.soft("a subject once a day").distinct(all.clone(), move |it, period| {
        (lessons[it].class * SUBJECTS.len() + lessons[it].subject) * DAYS.len() + day(period)
    });
    for it in of_subject(MATHS) {
        model
            .soft("maths before lunch")
            .term([it], |at| i64::from(at[0] as usize % PERIODS_A_DAY >= 4));
    }
    model
}

/// Each subject, with a class's lessons a week and the classes that one teacher takes.
const SUBJECTS: [(&str, usize, usize); 8] = [
    ("maths", 5, 4),
    ("English", 5, 4),
    ("science", 4, 5),
    ("French", 4, 5),
    ("history", 3, 7),
    ("sport", 3, 7),
    ("art", 2, 10),
    ("music", 2, 10),
];
const MATHS: usize = 0;
const SCIENCE: usize = 2;

#[derive(Clone, Copy)]
struct Lesson {
    class: usize,
    subject: usize,
    teacher: usize,
}

fn lessons(classes: usize) -> Vec<Lesson> {
    let of_class = |class: usize| {
        SUBJECTS.into_iter().enumerate().flat_map(move |(subject, (_, count, classes))| {
            let teacher = class / classes * SUBJECTS.len() + subject;
            std::iter::repeat_n(Lesson { class, subject, teacher }, count)
        })
    };
    (0..classes).flat_map(of_class).collect()
}

/// Plans a week's lessons. Exits with 1 if they break a hard rule.
#[derive(Parser)]
struct Args {
    /// The number of classes
    #[arg(long, default_value_t = 8, value_parser = clap::value_parser!(u8).range(1..))]
    classes: u8,
    /// The number of science labs [default: one for every six classes]
    #[arg(long)]
    labs: Option<u8>,
    #[command(flatten)]
    limits: Limits,
}

fn plan(args: Args) -> Result<Report, Failure> {
    let lessons = lessons(args.classes.into());
    let model = rules(&lessons, args.labs.unwrap_or(args.classes.div_ceil(6)).into());
    let outcome = args.limits.apply(model.search(Hybrid::default())).run()?;

    let mut weeks = vec![[const { Vec::new() }; PERIODS]; args.classes.into()];
    for (lesson, &period) in lessons.iter().zip(outcome.best()) {
        weeks[lesson.class][period as usize].push(SUBJECTS[lesson.subject].0);
    }
    let mut report = String::new();
    for (class, week) in weeks.iter().enumerate() {
        report += &format!("class {}\n", class + 1);
        for (name, day) in DAYS.iter().zip(week.chunks(PERIODS_A_DAY)) {
            let cells = String::from_iter(day.iter().map(|it| format!("  {:7}", it.join("+"))));
            report += &format!("  {name}{}\n", cells.trim_end());
        }
    }
    let text = format!("{report}\n{}\n\n{outcome}", model.explain(outcome.best()));
    Ok(Report::from(text).requiring_feasible(outcome.is_feasible()))
}

fn main() -> ExitCode {
    output::finish(plan(Args::parse()))
}
