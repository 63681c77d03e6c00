//! Workers whose jobs have log-normal lengths, on a simulated clock.

use microbat::prelude::*;

use crate::Result;
use crate::dice::Dice;
use crate::jobs::Job;
use crate::jobs::ours::{space, values};

/// How a search has gone in time.
pub struct Timeline {
    /// When each evaluation ended, with its cost.
    pub ends: Vec<(f64, f64)>,
    /// The share of the time until the last job was handed out for which the workers were busy.
    pub busy: f64,
}

impl Timeline {
    /// The timeline of so many `workers`, whose jobs each have a start, an end and a cost.
    fn new(jobs: Vec<[f64; 3]>, workers: usize) -> Self {
        let last_start = jobs.iter().map(|[start, ..]| *start).fold(0.0, f64::max);
        let worked: f64 = jobs.iter().map(|[start, end, _]| end.min(last_start) - start).sum();
        let ends = jobs.into_iter().map(|[_, end, cost]| (end, cost)).collect();
        Self { ends, busy: worked / (last_start * workers as f64) }
    }

    /// The least cost of the first so many `jobs` that were handed out.
    pub fn best_of_first(&self, jobs: usize) -> f64 {
        self.ends.iter().take(jobs).map(|(_, cost)| *cost).fold(f64::INFINITY, f64::min)
    }

    /// When it first had this `cost` or a better one, which may be never.
    pub fn time_to(&self, cost: f64) -> f64 {
        self.ends.iter().filter(|end| end.1 <= cost).map(|end| end.0).fold(f64::INFINITY, f64::min)
    }
}

/// A search of a `job` by so many `workers`: with `ask_one` if it `is_asynchronous`, or else in batches.
pub fn run(
    job: &Job,
    workers: usize,
    is_asynchronous: bool,
    budget: u64,
    seed: u64,
) -> Result<Timeline> {
    let search = Search::external(space(&job.variables, &[]), Hybrid::default()).seed(seed);
    let batch = if is_asynchronous { 1 } else { workers };
    let mut search = search.max_evaluations(budget).batch(batch).ask_and_tell()?;
    let (dice, mut now, mut jobs) = (&mut Dice::new(seed), 0.0, Vec::new());
    let mut running: Vec<(f64, u64, f64)> = Vec::new();
    let mut queue = Vec::new();
    loop {
        if !is_asynchronous && running.is_empty() && queue.is_empty() {
            queue = search.ask()?.unwrap_or_default();
        }
        while running.len() < workers {
            let next = if is_asynchronous { search.ask_one()? } else { queue.pop() };
            let Some(candidate) = next else { break };
            let cost = (job.cost)(&values(candidate.point(), job.variables.len()));
            let end = now + dice.normal().exp();
            jobs.push([now, end, cost]);
            running.push((end, candidate.id(), cost));
        }
        running.sort_by(|a, b| b.0.total_cmp(&a.0));
        let Some((end, id, cost)) = running.pop() else { return Ok(Timeline::new(jobs, workers)) };
        now = end;
        search.tell(id, cost)?;
    }
}
