//! The hybrid as Al-Gburi, Naim and Boraik describe it.

use std::borrow::{Borrow, BorrowMut};

use crate::optimizer::{Halt, Round};
use crate::{Cost, Rng, SearchSpace, Solution};

pub(super) struct Classic {
    pub population: usize,
    pub loudness: f64,
    pub pulse_rate: f64,
}

impl Classic {
    /// The colony after one iteration, in which each bat tries one candidate.
    pub fn advance<S: SearchSpace, C: Cost>(
        &self,
        space: &S,
        bats: &[Solution<S::Point, C>],
        round: &mut impl Round<S, C>,
        rng: &mut Rng,
    ) -> Result<Vec<Solution<S::Point, C>>, Halt> {
        let best = bats.iter().min_by_key(|bat| bat.score());
        let Some(best) = best.filter(|_| bats.len() >= self.population) else {
            return Ok([bats, &round.spawn(self.population - bats.len(), rng)?].concat());
        };
        let candidates = round.build(bats.len(), rng, |index, rng| {
            let (parent, mut child) = if rng.chance(self.pulse_rate) {
                let (first, second) = rng.pair(bats.len());
                let mate = std::cmp::min_by_key(&bats[first], &bats[second], |bat| bat.score());
                (&bats[index], space.crossover(bats[index].point(), mate.point(), rng))
            } else {
                (best, best.point().to_owned())
            };
            if child.borrow() == parent.point() {
                space.mutate(child.borrow_mut(), rng);
            }
            child
        })?;
        let next = round.evaluate_all(candidates)?.into_iter().zip(bats).map(|(candidate, bat)| {
            let taken = candidate.score() <= bat.score() && rng.chance(self.loudness);
            if taken { candidate } else { bat.clone() }
        });
        Ok(next.collect())
    }
}
