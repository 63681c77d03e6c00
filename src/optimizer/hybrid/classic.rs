//! The hybrid as Al-Gburi, Naim and Boraik describe it.

use std::borrow::{Borrow, BorrowMut};

use super::BaGaHybrid;
use crate::optimizer::{Halt, Round, keep_record, room_for};
use crate::{Cost, Rng, SearchSpace, Solution};

pub(super) struct Classic {
    pub bats: usize,
    loudness: f64,
    pulse_rate: f64,
}

impl Classic {
    pub fn new(settings: &BaGaHybrid, space: &impl SearchSpace) -> Self {
        Self {
            bats: settings.population.unwrap_or(room_for(space).min(50)),
            loudness: settings.loudness.unwrap_or(0.5),
            pulse_rate: settings.pulse_rate.unwrap_or(0.5),
        }
    }

    /// The colony after one iteration, in which each bat tries one candidate.
    pub fn advance<S: SearchSpace, C: Cost>(
        &self,
        space: &S,
        bats: &[Solution<S::Point, C>],
        round: &mut impl Round<S, C>,
        rng: &mut Rng,
    ) -> Result<Vec<Solution<S::Point, C>>, Halt> {
        let best = bats.iter().min_by_key(|bat| bat.score());
        let Some(best) = best.filter(|_| bats.len() >= self.bats) else {
            return Ok([bats, &round.spawn(self.bats - bats.len(), rng)?].concat());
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
        let candidates = round.evaluate_all(candidates)?;
        let next = candidates.iter().zip(bats).map(|(candidate, bat)| {
            let taken = candidate.score() <= bat.score() && rng.chance(self.loudness);
            if taken { candidate.clone() } else { bat.clone() }
        });
        let mut next: Vec<_> = next.collect();
        // A new best that its own bat was too quiet to take displaces the worst bat instead.
        if let Some(record) = candidates.iter().min_by_key(|candidate| candidate.score()) {
            keep_record(&mut next, record);
        }
        Ok(next)
    }
}

#[cfg(test)]
mod tests {
    use crate::problems::queens::attacks;
    use crate::{BaGaHybrid, PermutationSpace, Search};

    #[test]
    fn even_a_silent_colony_holds_the_best_point() {
        let silent = BaGaHybrid::classic().population(5).loudness(0.0);
        let search = Search::new(attacks, PermutationSpace::new(50), silent);
        let mut run = search.seed(0).max_iterations(50).start().unwrap();
        while run.step() {
            let progress = run.progress();
            let held = progress.population().iter().filter_map(|bat| bat.cost()).min();
            assert_eq!(held, progress.cost());
        }
        // One more evaluation checks the answer.
        assert_eq!(run.progress().evaluations(), 250 + 1);
    }
}
