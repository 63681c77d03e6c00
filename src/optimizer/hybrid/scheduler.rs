//! The search for one objective: a colony, and the phases that take turns on it.

use super::Tuning;
use super::colony::Colony;
use super::moves::Experience;
use super::phase::Turn;
use super::phases::Phases;
use crate::optimizer::{Evaluate, Halt};
use crate::{Cost, Point, Rng, SearchSpace, Solution};

#[derive(Clone, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct Scheduler<Bat, C, Memory> {
    pub colony: Colony<Bat, Memory>,
    phases: Phases<Bat, C, Memory>,
}

impl<P: ?Sized + Point, C: Cost, M: Clone> Scheduler<Solution<P, C>, C, M> {
    pub fn new(colony: Colony<Solution<P, C>, M>) -> Self {
        Self { colony, phases: Phases::new() }
    }

    /// A search from other `starts`, under a cost that is like the last. It keeps what has been
    /// learnt about moves, and so needs no opening.
    pub fn successor(&self, starts: Vec<Solution<P, C>>) -> Self {
        let experience = self.colony.experience.as_ref().map(Experience::at_rest);
        Self::new(Colony { experience, ..Colony::new(starts) })
    }

    /// Plays one round of the first phase that is due, and tells all phases if a walk has ended.
    pub fn advance<S: SearchSpace<Point = P, Memory = M>>(
        &mut self,
        space: &S,
        tuning: &Tuning,
        round: &mut impl Evaluate<S, C>,
        rng: &mut Rng,
    ) -> Result<(), Halt> {
        let requests = self.phases.requests::<S>(round.budget());
        let turn = &mut Turn { space, tuning, colony: &mut self.colony, round, rng, requests };
        if let Some(end) = self.phases.advance(turn)? {
            self.phases.hear(&end, turn);
        }
        Ok(())
    }

    /// The bats, and the best point of any work under way.
    pub fn population<S: SearchSpace<Point = P, Memory = M>>(&self) -> Vec<Solution<P, C>> {
        let mut points = self.colony.bats.clone();
        self.phases.collect_best::<S>(&mut points);
        points
    }

    /// Takes in a migrant. One that beats all that is here takes over the walk under way, which
    /// may be the last.
    pub fn welcome<S: SearchSpace<Point = P, Memory = M>>(
        &mut self,
        migrant: &Solution<P, C>,
        room: usize,
    ) {
        let beats_colony = self.colony.bats.iter().all(|bat| migrant.score() < bat.score());
        if !(beats_colony && self.phases.take_over::<S>(migrant)) {
            self.colony.admit(migrant.clone(), room);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Mutex;

    use super::*;
    use crate::optimizer::Round;
    use crate::problems::queens::attacks;
    use crate::{Hybrid, Optimizer, PermutationSpace, Search};

    /// Plays one round of the opening, welcomes migrants, and notes the walk's best cost after each.
    struct Harbour(Mutex<Vec<f64>>);

    impl Optimizer<PermutationSpace> for &Harbour {
        type State<C: Cost> = ();

        fn start<C: Cost>(&self, _: &PermutationSpace, _: Vec<Solution<[usize], C>>) {}

        fn advance<C: Cost>(
            &self,
            space: &PermutationSpace,
            (): &(),
            round: &mut impl Round<PermutationSpace, C>,
            rng: &mut Rng,
        ) -> Result<(), Halt> {
            let worst = round.evaluate(Vec::from_iter(0..502))?;
            let random = round.spawn(1, rng)?.remove(0);
            // The odd columns and then the even ones solve a board of this size.
            let good = round.evaluate((1..502).step_by(2).chain((0..502).step_by(2)).collect())?;
            let mut scheduler = Scheduler::new(Colony::new(vec![random.clone()]));
            scheduler.advance(space, &Tuning::new(&Hybrid::default(), space), round, rng)?;
            for migrant in [&random, &worst, &good, &random] {
                scheduler.welcome::<PermutationSpace>(migrant, 8);
                let walking =
                    scheduler.population::<PermutationSpace>().pop().and_then(|best| best.cost());
                self.0.lock().unwrap().extend(walking.map(|cost| cost.plot_value()));
            }
            self.0.lock().unwrap().extend(good.cost().map(|cost| cost.plot_value()));
            Ok(())
        }
    }

    #[test]
    fn only_a_migrant_that_beats_all_takes_over_the_walk() {
        let harbour = Harbour(Mutex::new(Vec::new()));
        let search = Search::new(attacks, PermutationSpace::new(502), &harbour);
        search.seed(1).keep_going().max_iterations(1).run().unwrap();
        let [own, after_worst, after_good, after_random, good] = harbour.0.lock().unwrap()[..]
        else {
            panic!("the walk has ended")
        };
        assert!(good < own);
        assert_eq!([after_worst, after_good, after_random], [own, good, good]);
    }
}
