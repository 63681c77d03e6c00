//! Draws up a ward's roster, with hard rules that must hold and wishes that should.
//!
//! `cargo run --release --example roster -- --weeks 2`

#[path = "support/cores.rs"]
mod cores;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;
use microbat::Failure;
use microbat::prelude::*;

const DAYS: [&str; 7] = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];

/// The posts to fill each day. A roster has a gene for each, whose value is a nurse.
const POSTS: [&str; 4] = ["early", "early", "late", "night"];
const NIGHT: usize = 3;

const MOST_SHIFTS_A_WEEK: usize = 5;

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
    cores: cores::Cores,
}

/// The wishes that a roster misses, and as its violation the hard rules that it breaks.
fn judge(roster: &[i64], nurses: u8) -> Constrained<usize, usize> {
    let days: Vec<_> = roster.chunks(POSTS.len()).collect();
    let (mut broken, mut missed) = (0, 0);
    for nurse in 0..i64::from(nurses) {
        let shifts = |posts: &[i64]| posts.iter().filter(|&&who| who == nurse).count();

        // Hard: one shift a day, no day shift straight after a night, and five shifts a week.
        broken += days.iter().map(|day| shifts(day).saturating_sub(1)).sum::<usize>();
        let after_nights = days.windows(2).filter(|pair| pair[0][NIGHT] == nurse);
        broken += after_nights.map(|pair| shifts(&pair[1][..NIGHT])).sum::<usize>();
        for week in roster.chunks(DAYS.len() * POSTS.len()) {
            broken += shifts(week).saturating_sub(MOST_SHIFTS_A_WEEK);

            // Wishes: a fixed weekday off, and a weekend that is wholly on or wholly off.
            let works = |day: usize| shifts(&week[day * POSTS.len()..][..POSTS.len()]) > 0;
            missed += usize::from(works(nurse as usize % 5)) + usize::from(works(5) != works(6));
        }

        // Wishes: no more than a fair share of all shifts, or of the nights.
        let excess = |own: usize, all: usize| own.saturating_sub(all.div_ceil(nurses.into()));
        let nights = days.iter().filter(|day| day[NIGHT] == nurse).count();
        missed += excess(shifts(roster), roster.len()) + excess(nights, days.len());
    }
    Constrained::new(missed, broken)
}

fn main() -> ExitCode {
    match plan(&Options::parse()) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}

/// Prints a roster, and says whether it keeps the hard rules.
fn plan(&Options { weeks, nurses, seed, cores }: &Options) -> Result<bool, Failure> {
    let genes = usize::from(weeks) * DAYS.len() * POSTS.len();
    let space = IntegerSpace::new(vec![0..=i64::from(nurses) - 1; genes]).categorical(0..genes);
    let objective = |roster: &[i64]| judge(roster, nurses);
    let outcome = cores.apply(Search::new(objective, space, Hybrid::default())).seed(seed).run()?;

    let mut out = io::stdout().lock();
    writeln!(out, "   {}", POSTS.map(|post| format!("{post:>7}")).concat())?;
    for (posts, day) in outcome.best().chunks(POSTS.len()).zip(DAYS.iter().cycle()) {
        let letters = posts.iter().map(|&nurse| format!("{:>7}", char::from(b'A' + nurse as u8)));
        writeln!(out, "{day}{}", letters.collect::<String>())?;
    }
    let cost = outcome.cost();
    writeln!(out, "\nrules broken {}\nwishes unmet {}", cost.violation(), cost.value())?;
    writeln!(out, "\n{outcome}")?;
    Ok(outcome.is_feasible())
}
