//! The hybrid as Al-Gburi, Naim and Boraik describe it.

use std::borrow::{Borrow, BorrowMut};

use super::BaGaHybrid;
use crate::optimizer::{Evaluate, Halt, keep_record, room_for, sort_best_first};
use crate::{Cost, Point, Rng, SearchSpace, Solution};

/// The paper gives no population, so this one is ours.
const BATS: usize = 50;

/// The paper's settings.
const LOUDNESS: f64 = 0.5;
const PULSE_RATE: f64 = 0.5;

pub struct Classic {
    pub bats: usize,
    loudness: f64,
    pulse_rate: f64,
}

impl Classic {
    pub fn new(settings: &BaGaHybrid, space: &impl SearchSpace) -> Self {
        Self {
            bats: settings.population.unwrap_or(room_for(space).min(BATS)),
            loudness: settings.loudness.unwrap_or(LOUDNESS),
            pulse_rate: settings.pulse_rate.unwrap_or(PULSE_RATE),
        }
    }

    /// The bats after one iteration, in which each tries one candidate.
    pub fn advance<S: SearchSpace, C: Cost>(
        &self,
        space: &S,
        bats: &[Solution<S::Point, C>],
        round: &mut impl Evaluate<S, C>,
        rng: &mut Rng,
    ) -> Result<Vec<Solution<S::Point, C>>, Halt> {
        let mut next = bats.to_vec();
        if bats.len() < self.bats {
            next.append(&mut round.spawn(self.bats - bats.len(), rng)?);
            return Ok(next);
        }
        let best = first_best(bats);
        let candidates = round.build(bats.len(), rng, |index, rng| {
            let (parent, mut child) = if rng.chance(self.pulse_rate) {
                let (first, second) = rng.pair(bats.len());
                let mate = if bats[second].score() < bats[first].score() { second } else { first };
                (&bats[index], space.crossover(bats[index].point(), bats[mate].point(), rng))
            } else {
                (best, best.point().to_owned())
            };
            if child.borrow() == parent.point() {
                space.mutate(child.borrow_mut(), rng);
            }
            child
        })?;
        let candidates = round.evaluate_all(candidates)?;
        for (bat, candidate) in next.iter_mut().zip(&candidates) {
            if candidate.score() <= bat.score() && rng.chance(self.loudness) {
                *bat = candidate.clone();
            }
        }
        // A new best that its own bat was too quiet to take displaces the worst bat instead.
        keep_record(&mut next, first_best(&candidates));
        Ok(next)
    }
}

/// Takes in a `migrant` that is not among the `bats`, in place of the worst if there is no more `room`.
pub fn welcome<P: ?Sized + Point, C: Cost>(
    bats: &mut Vec<Solution<P, C>>,
    migrant: &Solution<P, C>,
    room: usize,
) {
    if !migrant.is_among(bats) {
        bats.insert(0, migrant.clone());
    }
    sort_best_first(bats);
    bats.truncate(room);
}

/// The earliest of the best `solutions`, of which there must be some.
fn first_best<P: ?Sized + Point, C: Cost>(solutions: &[Solution<P, C>]) -> &Solution<P, C> {
    let mut best = &solutions[0];
    for solution in solutions {
        if solution.score() < best.score() {
            best = solution;
        }
    }
    best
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
