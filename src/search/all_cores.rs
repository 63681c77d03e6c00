//! Using every core. The slower evaluations are, the more it pays to plan each one: a core has a walk of
//! its own, or a share of each batch, or the next point whenever it falls free.

#![cfg_attr(not(feature = "parallel"), expect(dead_code, reason = "nothing asks for walks"))]

use std::time::{Duration, Instant};

#[cfg(feature = "parallel")]
use super::driver::{Driver, Host};
use super::evaluator::{Advance, Backend, Evaluator, Interval, advance_lanes};
use super::termination::usual_patience;
#[cfg(feature = "parallel")]
use super::thread_workforce::with_threads;
use crate::cost::IsPareto;
use crate::front::fronts;
use crate::optimizer::{Halt, room_for};
use crate::{Cost, Optimizer, Rng, SearchSpace, Solution};

/// Evaluations that come quicker than this, with all threads at work, are not worth sharing.
const QUICK: Duration = Duration::from_micros(20);

/// To choose a point for one free worker takes about this long. The workers would queue for it if their
/// evaluations came quicker, with all at work.
const DISPATCH: Duration = Duration::from_micros(100);

/// Plays a search on all cores to its end.
#[cfg(feature = "parallel")]
pub fn run_on_all_cores<S: SearchSpace, A: Optimizer<S>, C: Cost>(
    driver: &mut Driver<S, A, C>,
    host: Host<'_, S, A, C>,
) {
    // Evaluations are taken to be slow until they have been timed.
    let (mut pace, mut slow) = (Duration::MAX, DISPATCH);
    while driver.ending.is_none() {
        let shares = driver.walks.as_ref().is_some_and(|walks| walks.count() == 1);
        if pace > slow
            && shares
            && driver.can_be_asynchronous()
            && !driver.has_answers_to_replay()
            && let Some(objective) = host.shared
            && let Some(pool) = driver.setup.pool.take()
        {
            let quick = DISPATCH * pool.threads as u32;
            let watch = driver.setup.config.watch.clone();
            with_threads(&pool, objective, watch.as_ref(), &mut |workers| {
                driver.dispatch(host, workers, quick)
            });
            (driver.setup.pool, driver.walks) = (Some(pool), Some(Walks::new()));
            // Each change of ways drops a part of a round, so the next must be better founded.
            (pace, slow) = (Duration::ZERO, slow.saturating_mul(2));
            continue;
        }
        let (began, before) = (Instant::now(), driver.state.latest().counts.evaluations);
        driver.step(host);
        let made = driver.state.latest().counts.evaluations.saturating_sub(before);
        pace = began.elapsed().div_f64(made.max(1) as f64);
    }
}

/// Walks trade after a sixteenth of the time so far: soon in a short search, and at little cost.
const SHORTEST_INTERVAL: Duration = Duration::from_millis(2);
const LONGEST_INTERVAL: Duration = Duration::from_millis(50);

/// [`Walks::advance`].
pub type AdvanceWalks<S, A, C, T = <A as Optimizer<S>>::State<C>> = fn(
    &mut Walks<T>,
    &A,
    Advance<'_, S, C, T>,
    &T,
    &mut Evaluator<'_, S, C>,
    &mut Rng,
) -> Result<T, Halt>;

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
    pub fn advance<S: SearchSpace, C: Cost>(
        &mut self,
        optimizer: &impl Optimizer<S, State<C> = T>,
        advance: Advance<'_, S, C, T>,
        state: &T,
        evaluator: &mut Evaluator<'_, S, C>,
        rng: &mut Rng,
    ) -> Result<T, Halt> {
        let space = evaluator.space();
        if self.others.is_empty() {
            let next = advance.here()(state, evaluator, rng)?;
            let others = self.count_to_run(optimizer.capacity(space), evaluator) - 1;
            self.others.resize_with(others, || next.clone());
            return Ok(next);
        }
        let states = [std::slice::from_ref(state), &self.others].concat();
        let length = (self.began.elapsed() / 16).clamp(SHORTEST_INTERVAL, LONGEST_INTERVAL);
        let interval = Interval::Until(Instant::now() + length);
        self.others = advance_lanes(evaluator, advance, &states, interval, rng)?;

        if C::IS_PARETO {
            let held =
                Vec::from_iter(self.others.iter().flat_map(|state| optimizer.population(state)));
            let front: Vec<Solution<_, C>> = fronts(held).into_iter().next().unwrap_or_default();
            for other in &mut self.others {
                optimizer.welcome(space, other, &front);
            }
            return Ok(self.others.swap_remove(0));
        }
        let held = self.others.iter().enumerate().flat_map(|(walk, state)| {
            optimizer.population::<C>(state).into_iter().map(move |solution| (walk, solution))
        });
        let Some((leader, best)) = held.min_by(|(_, a), (_, b)| a.score().cmp(b.score())) else {
            return Ok(self.others.swap_remove(0));
        };
        let (leader, best) = (self.others.swap_remove(leader), [best]);
        for other in &mut self.others {
            optimizer.welcome(space, other, &best);
        }
        Ok(leader)
    }

    /// How many walks should follow a round whose evaluations were shared.
    fn count_to_run<S: SearchSpace, C: Cost>(
        &mut self,
        capacity: usize,
        evaluator: &Evaluator<'_, S, C>,
    ) -> usize {
        let (context, made) = (&evaluator.oracle.context, evaluator.made());
        self.evaluations += made;
        // A walk with a tracker has nothing to share, however slow it is.
        let tracked = evaluator.record.counts.full < made / 2;
        let quick = self.began.elapsed() < QUICK.mul_f64(self.evaluations as f64);
        let has_islands = evaluator.idle_in_lanes.is_some();
        if !matches!(context.backend, Backend::Threads) || has_islands || !(tracked || quick) {
            return 1;
        }
        // A walk with too little of the budget would get nowhere.
        let affordable =
            (evaluator.allowance.limit - evaluator.budget().spent) / usual_patience(context.space);
        let fitting = room_for(context.space) / capacity.max(1);
        let threads = evaluator.oracle.workers.map_or(1, |workers| workers.pool.threads);
        (affordable.min(threads.min(fitting) as u64) as usize).max(1)
    }
}
