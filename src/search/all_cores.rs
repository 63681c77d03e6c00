//! Using every core: by sharing evaluations, or once those prove too quick, by a walk on each.

#![cfg_attr(not(feature = "parallel"), expect(dead_code, reason = "nothing asks for walks"))]

use std::time::{Duration, Instant};

use super::evaluator::{Backend, Evaluator, Interval, advance_lanes};
use super::termination::usual_patience;
use crate::cost::IsPareto;
use crate::front::fronts;
use crate::optimizer::{Halt, Round, room_for};
use crate::{CostOf, Objective, Optimizer, Rng, SearchSpace, Solution};

/// Evaluations that come quicker than this, with all threads at work, are not worth sharing.
const QUICK: Duration = Duration::from_micros(20);

/// Walks trade after a sixteenth of the time so far: soon in a short search, and at little cost.
const SHORTEST_INTERVAL: Duration = Duration::from_millis(2);
const LONGEST_INTERVAL: Duration = Duration::from_millis(50);

/// [`Walks::advance`].
pub type AdvanceWalks<O, S, A, T = <A as Optimizer<S>>::State<CostOf<O, S>>> =
    fn(&mut Walks<T>, &A, &T, &mut Evaluator<'_, O, S>, &mut Rng) -> Result<T, Halt>;

/// The walks of a search on all cores, whose optimizer has the state `T`.
pub struct Walks<T> {
    began: Instant,
    evaluations: u64,
    /// The states beside the search's own; none while evaluations are shared.
    others: Vec<T>,
}

impl<T: Clone + Send + Sync + 'static> Walks<T> {
    pub fn new() -> Self {
        Self { began: Instant::now(), evaluations: 0, others: Vec::new() }
    }

    pub fn count(&self) -> usize {
        1 + self.others.len()
    }

    /// Plays a round, and returns the state that holds the best point.
    pub fn advance<O: Objective<S>, S: SearchSpace>(
        &mut self,
        optimizer: &impl Optimizer<S, State<CostOf<O, S>> = T>,
        state: &T,
        round: &mut Evaluator<'_, O, S>,
        rng: &mut Rng,
    ) -> Result<T, Halt> {
        let space = round.oracle.context.space;
        if self.others.is_empty() {
            let next = optimizer.advance(space, state, round, rng)?;
            let others = self.count_to_run(optimizer.capacity(space), round) - 1;
            self.others.resize_with(others, || next.clone());
            return Ok(next);
        }
        let states = [std::slice::from_ref(state), &self.others].concat();
        let length = (self.began.elapsed() / 16).clamp(SHORTEST_INTERVAL, LONGEST_INTERVAL);
        let interval = Interval::Until(Instant::now() + length);
        self.others = advance_lanes(round, optimizer, &states, interval, rng)?;

        if CostOf::<O, S>::IS_PARETO {
            let held =
                Vec::from_iter(self.others.iter().flat_map(|state| optimizer.population(state)));
            let front: Vec<Solution<_, CostOf<O, S>>> =
                fronts(held).into_iter().next().unwrap_or_default();
            self.others.iter_mut().for_each(|other| optimizer.welcome(space, other, &front));
            return Ok(self.others.swap_remove(0));
        }
        let held = self.others.iter().enumerate().flat_map(|(walk, state)| {
            optimizer
                .population::<CostOf<O, S>>(state)
                .into_iter()
                .map(move |solution| (walk, solution))
        });
        let Some((leader, best)) = held.min_by(|(_, a), (_, b)| a.score().cmp(b.score())) else {
            return Ok(self.others.swap_remove(0));
        };
        let (leader, best) = (self.others.swap_remove(leader), [best]);
        self.others.iter_mut().for_each(|other| optimizer.welcome(space, other, &best));
        Ok(leader)
    }

    /// How many walks should follow a `round` whose evaluations were shared.
    fn count_to_run<O: Objective<S>, S: SearchSpace>(
        &mut self,
        capacity: usize,
        round: &Evaluator<'_, O, S>,
    ) -> usize {
        let (context, made) = (&round.oracle.context, round.made());
        self.evaluations += made;
        // A walk with a tracker has nothing to share, however slow it is.
        let tracked = round.record.counts.full < made / 2;
        let quick = self.began.elapsed() < QUICK.mul_f64(self.evaluations as f64);
        let has_islands = round.idle_in_lanes.is_some();
        if !matches!(context.backend, Backend::Threads) || has_islands || !(tracked || quick) {
            return 1;
        }
        // A walk with too little of the budget would get nowhere.
        let affordable = (round.budget.limit - round.spent()) / usual_patience(context.space);
        let fitting = room_for(context.space) / capacity.max(1);
        let threads = round.oracle.pool.map_or(1, |pool| pool.threads);
        (affordable.min(threads.min(fitting) as u64) as usize).max(1)
    }
}
