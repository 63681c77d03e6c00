//! genoxide at its best: many configurations race on each problem, and the winner is reported.
//!
//! Only the winner's evaluations are counted. Those spent on choosing it are free.

mod arena;
mod cache;
mod lineup;

use std::cell::RefCell;
use std::ops::RangeInclusive;

use genoxide::prelude::{Binary, Bits, Integer, Integers, Order, Permutation};
use peers::problems::{Objective, Problem};

use crate::Result;
use crate::score::{Goal, Score};
use arena::{Arena, Configuration};

/// A kind of algorithm in genoxide.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    Ga,
    /// Plain hill climbing.
    Climbing,
    /// Hill climbing, plain or iterated.
    LocalSearch,
    Annealing,
}

/// The configuration with the best median, and that median.
#[derive(Clone, Debug, PartialEq)]
pub struct Champion {
    pub name: String,
    pub score: Score,
}

/// How genoxide is run.
#[derive(Clone, Copy)]
pub struct Peer {
    pub seeds: u64,
    /// Whether to ignore stored results.
    pub redo: bool,
}

impl Peer {
    pub fn champion(self, family: Family, problem: &Problem, budget: u64) -> Result<Champion> {
        let goal = Goal::of(problem, budget);
        let key = self.key(&problem.name, family, goal);
        cache::recall_or(&key, self.redo, || match &problem.objective {
            Objective::Permutation(value) => {
                let value = |order: &Order| value(order);
                let representation = Permutation::new(problem.size)?;
                let arena = Arena { representation, goal, value: &value };
                self.race(goal, lineup::permutations(&arena, family))
            }
            Objective::Bits(value) => {
                let value = |bits: &Bits| unpacked(bits, value);
                let arena =
                    Arena { representation: Binary::new(problem.size)?, goal, value: &value };
                self.race(goal, lineup::bits(&arena, family)?)
            }
        })
    }

    /// The champion on integers within `bounds`.
    pub fn integer_champion(
        self,
        family: Family,
        name: &str,
        bounds: Vec<RangeInclusive<i64>>,
        goal: Goal,
        value: impl Fn(&[i64]) -> f64 + Sync,
    ) -> Result<Champion> {
        cache::recall_or(&self.key(name, family, goal), self.redo, || {
            let value = |genes: &Integers| value(genes);
            let arena = Arena { representation: Integer::new(bounds)?, goal, value: &value };
            self.race(goal, lineup::integers(&arena, family)?)
        })
    }

    fn key(self, problem: &str, family: Family, goal: Goal) -> String {
        format!("{problem} {family:?} {} {}", goal.budget, self.seeds)
    }

    /// Runs every configuration on one seed, the best third on three, and the best third of those
    /// on all. At least three stay in.
    fn race(self, goal: Goal, configurations: Vec<Configuration>) -> Result<Champion> {
        let mut field: Vec<_> = configurations.into_iter().map(|c| (c, Vec::new())).collect();
        for seeds in [1, self.seeds.min(3), self.seeds] {
            for (configuration, scores) in &mut field {
                for seed in scores.len() as u64 + 1..=seeds {
                    scores.push((configuration.run)(seed)?);
                }
            }
            field.sort_by(|(_, a), (_, b)| goal.rank(&goal.median(a), &goal.median(b)));
            field.truncate((field.len() / 3).max(3));
        }
        let (configuration, scores) = field.swap_remove(0);
        Ok(Champion { name: configuration.name, score: goal.median(&scores) })
    }
}

/// Calls `value` on genoxide's packed bits, spread to a `bool` each.
fn unpacked(bits: &Bits, value: impl Fn(&[bool]) -> f64) -> f64 {
    const BYTES: [[bool; 8]; 256] = {
        let (mut bytes, mut index) = ([[false; 8]; 256], 0);
        while index < 256 * 8 {
            bytes[index / 8][index % 8] = (index / 8) >> (index % 8) & 1 == 1;
            index += 1;
        }
        bytes
    };
    thread_local!(static SPREAD: RefCell<Vec<[[bool; 8]; 8]>> = RefCell::default());
    SPREAD.with_borrow_mut(|spread| {
        let spread_word = |word: &u64| word.to_le_bytes().map(|byte| BYTES[usize::from(byte)]);
        spread.clear();
        spread.extend(bits.as_words().iter().map(spread_word));
        value(&spread.as_flattened().as_flattened()[..bits.len()])
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bits_unpack_in_order() {
        let plain: Vec<bool> = (0..150).map(|i| i % 3 == 0 || i % 7 == 0).collect();
        let packed = plain.iter().copied().collect();
        assert_eq!(unpacked(&packed, |bits| f64::from(bits == plain)), 1.0);
    }
}
