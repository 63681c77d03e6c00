//! Successive halving over a peer's settings.

use crate::Result;
use crate::score::{Goal, Score};

/// How many settings enter each round, and on how many seeds they have run by its end.
const ROUNDS: [(usize, u64); 3] = [(usize::MAX, 1), (9, 3), (3, 6)];
/// Runs of at most this budget are cheap and noisy, so they race on five times the seeds.
const SHORT: u64 = 10_000;
/// The winner's reported runs have the seeds from 1 to this.
const FRESH_SEEDS: u64 = 11;
const FIRST_RACE_SEED: u64 = 1001;

/// An algorithm with all of its settings, ready to run from a seed.
pub struct Setting<'a> {
    pub name: String,
    pub run: Box<dyn Fn(u64) -> Result<Score> + 'a>,
}

/// The setting that won a race.
#[derive(Clone, Debug, PartialEq)]
pub struct Champion {
    /// What the setting is.
    pub setting: String,
    /// Its runs on seeds that had no part in the race.
    pub runs: Vec<Score>,
}

pub fn race(goal: Goal, settings: Vec<Setting>) -> Result<Champion> {
    let repeats = if goal.budget <= SHORT { 5 } else { 1 };
    let mut field: Vec<_> = settings.into_iter().map(|s| (s, Vec::new(), 0.0)).collect();
    for (entrants, seeds) in ROUNDS {
        field.truncate(entrants);
        for (setting, runs, _) in &mut field {
            for seed in runs.len() as u64..seeds * repeats {
                runs.push((setting.run)(FIRST_RACE_SEED + seed)?);
            }
        }
        // Wins against the whole field use every run, where a median of three would use one.
        let all: Vec<Score> = field.iter().flat_map(|(_, runs, _)| runs).copied().collect();
        for (_, runs, share) in &mut field {
            *share = goal.win_share(runs, &all);
        }
        field.sort_by(|a, b| b.2.total_cmp(&a.2));
    }
    let (winner, ..) = field.swap_remove(0);
    let runs = (1..=FRESH_SEEDS).map(&winner.run).collect::<Result<_>>()?;
    Ok(Champion { setting: winner.name, runs })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::score::tests::{GOAL, score};

    #[test]
    fn the_winner_of_the_race_is_reported_on_other_seeds() -> Result<()> {
        // The better that a setting races, the worse it does afterwards.
        let setting = |level: i32| {
            let value = move |seed| if seed > FRESH_SEEDS { 100 + level } else { -level };
            let run = Box::new(move |seed| Ok(score(&[value(seed).into()])));
            Setting { name: level.to_string(), run }
        };
        let champion = race(GOAL, (0..20).map(setting).collect())?;
        assert_eq!(champion, Champion { setting: "19".into(), runs: vec![score(&[-19.0]); 11] });
        Ok(())
    }
}
