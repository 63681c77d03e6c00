//! genoxide's genetic algorithms, local searches and annealing, which all enter one race.

mod arena;
mod lineup;

use std::cell::RefCell;

use genoxide::prelude::{Binary, Bits, Integer, Integers, Order, Permutation};

use super::race::{Champion, race};
use crate::Result;
use crate::problems::{Objective, Problem};
use crate::score::Goal;
use arena::Arena;

/// Whether genoxide has a genome for the problem's space.
pub fn applies(problem: &Problem) -> bool {
    matches!(
        problem.objective,
        Objective::Permutation(_) | Objective::Bits(_) | Objective::Integers(..)
    )
}

pub fn champion(problem: &Problem, goal: Goal) -> Result<Champion> {
    match &problem.objective {
        Objective::Permutation(value) => {
            let value = |order: &Order| value(order);
            let representation = Permutation::new(problem.size)?;
            race(goal, lineup::permutations(&Arena { representation, goal, value: &value }))
        }
        Objective::Bits(value) => {
            let value = |bits: &Bits| unpacked(bits, value);
            let representation = Binary::new(problem.size)?;
            race(goal, lineup::bits(&Arena { representation, goal, value: &value })?)
        }
        Objective::Integers(space, value) => {
            let value = |genes: &Integers| value(genes);
            let representation = Integer::new(space.bounds().to_vec())?;
            race(goal, lineup::integers(&Arena { representation, goal, value: &value })?)
        }
        _ => Err(format!("genoxide has no genome for {}", problem.name).into()),
    }
}

/// Calls `value` on genoxide's packed bits, spread to a `bool` each.
pub fn unpacked<T>(bits: &Bits, value: impl Fn(&[bool]) -> T) -> T {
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
