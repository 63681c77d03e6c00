//! Draws up a ward's roster, as a [`Model`] with hard rules that must hold and wishes that should.
//!
//! `cargo run --release --example roster -- --weeks 2`

mod support;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;
use microbat::Failure;
use microbat::prelude::*;
use support::flags::Cores;
use support::output;

const DAYS: [&str; 7] = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];

/// The posts to fill each day. A roster has a gene for each, whose value is a nurse.
const POSTS: [&str; 4] = ["early", "early", "late", "night"];
const NIGHT: usize = 3;

fn rules(days: usize, nurses: usize) -> Model<'static, IntegerSpace> {
    let posts = |first: usize, days: usize| first * POSTS.len()..(first + days) * POSTS.len();
    let (all, nights) = (posts(0, days), posts(0, days).skip(NIGHT).step_by(POSTS.len()));
    let space = IntegerSpace::new(all.clone().map(|_| 0..=nurses as i64 - 1));
    let mut model = Model::new(space.categorical(all.clone()));
    let (who, shift) = (|_, nurse| nurse as usize, |_, nurse| Some((nurse as usize, 1)));
    let over = |most: usize| move |_, shifts: i64| (shifts - most as i64).max(0);
    for (day, night) in nights.clone().enumerate() {
        model.hard("one shift a day").distinct(posts(day, 1), who);
        model.hard("rest after a night").distinct((night..all.end).take(POSTS.len()), who);
        let is_off = move |nurse, shifts| if nurse % 5 == day % 7 { shifts } else { 0 };
        model.soft("a fixed weekday off").groups(posts(day, 1), nurses, shift, is_off);
    }
    for monday in (0..days).step_by(DAYS.len()) {
        model.hard("five shifts a week").groups(posts(monday, 7), nurses, shift, over(5));
        model.soft("whole weekends").groups(posts(monday + 5, 2), nurses, shift, |_, n| n % 2);
    }
    model.soft("fair nights").groups(nights, nurses, shift, over(days.div_ceil(nurses)));
    model.soft("fair shifts").groups(all.clone(), nurses, shift, over(all.end.div_ceil(nurses)));
    model
}

/// Plans a roster. Exits with 1 if it breaks a hard rule, and with 2 on an error.
#[derive(Parser)]
struct Options {
    /// The number of weeks
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u8).range(1..=8))]
    weeks: u8,
    /// The number of nurses, lettered from A. Fewer than 6 cannot keep the rules
    #[arg(long, default_value_t = 7, value_parser = clap::value_parser!(u8).range(1..=26))]
    nurses: u8,
    /// The seed of the search
    #[arg(long, default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    cores: Cores,
}

/// Prints a roster, and says whether it keeps the hard rules.
fn plan(&Options { weeks, nurses, seed, cores }: &Options) -> Result<bool, Failure> {
    let model = rules(usize::from(weeks) * DAYS.len(), nurses.into());
    let outcome = cores.apply(model.search(Hybrid::default())).seed(seed).run()?;

    let mut out = io::stdout().lock();
    writeln!(out, "   {}", POSTS.map(|post| format!("{post:>7}")).concat())?;
    for (posts, day) in outcome.best().chunks(POSTS.len()).zip(DAYS.iter().cycle()) {
        let letters = posts.iter().map(|&nurse| format!("{:>7}", char::from(b'A' + nurse as u8)));
        writeln!(out, "{day}{}", letters.collect::<String>())?;
    }
    let cost = outcome.cost();
    writeln!(out, "\nrules broken {}\nwishes unmet {}", cost.violation(), cost.value())?;
    writeln!(out, "\n{}\n\n{outcome}", model.explain(outcome.best()))?;
    Ok(outcome.is_feasible())
}

fn main() -> ExitCode {
    output::exit_code(plan(&Options::parse()))
}
