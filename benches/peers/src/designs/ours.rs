//! Our searches on a design.

use std::cell::RefCell;
use std::time::{Duration, Instant};

use microbat::Error;
use microbat::prelude::*;

use super::{Design, MOST_LIMITS, Response, Service};
use crate::Result;
use crate::dice::Dice;
use crate::jobs::ours::{space, values};

/// The settings of one search.
pub struct Task<'a> {
    /// What is designed.
    pub design: &'a Design,
    /// The optimizer.
    pub hybrid: Hybrid,
    /// The evaluations.
    pub budget: u64,
    /// The seed.
    pub seed: u64,
}

/// A cost's type fixes its number of constraints, so the spare ones always hold.
fn padded(limits: &[f64]) -> [f64; MOST_LIMITS] {
    std::array::from_fn(|index| limits.get(index).copied().unwrap_or(-1.0))
}

impl Task<'_> {
    /// The search's [shortfall](Design::shortfall), and the time that it takes for each evaluation.
    pub fn run(&self) -> Result<(f64, Duration)> {
        let (design, dice, began) = (self.design, &mut Dice::new(0), Instant::now());
        let any = (0..1_000).find_map(|_| (design.simulate)(&design.draw(dice)));
        let has_limits = !any.ok_or("the simulator always crashes")?.limits.is_empty();
        let both = |it: &Response| Pareto([it.objectives[0], it.objectives[1]]);
        let responses = match (design.objectives(), has_limits) {
            (1, false) => self.search(|it| it.objectives[0]),
            (1, true) => self.search(|it| Constrained::new(it.objectives[0], padded(&it.limits))),
            (_, false) => self.search(both),
            (_, true) => self.search(|it| Constrained::new(both(it), padded(&it.limits))),
        }?;
        Ok((design.shortfall(&responses), began.elapsed().div_f64(self.budget as f64)))
    }

    /// All the responses of a search for the least `cost`.
    fn search<C: Cost>(&self, cost: impl Fn(&Response) -> C) -> Result<Vec<Response>> {
        let Design { variables, conditions, simulate, .. } = self.design;
        let responses = RefCell::new(Vec::new());
        let objective = |point: &Parameters| {
            let response = simulate(&values(point, variables.len())).ok_or("a crash")?;
            responses.borrow_mut().push(response.clone());
            Ok::<_, &str>(cost(&response))
        };
        let search = Search::new(objective, space(variables, conditions), self.hybrid.clone());
        let result = search.tolerate_failures().max_evaluations(self.budget).seed(self.seed).run();
        match result {
            Err(error) if !matches!(error.error(), Error::NoCost { .. }) => Err(error.into()),
            _ => Ok(responses.into_inner()),
        }
    }
}

/// How a search under a limit on a mean has done.
pub struct Served {
    /// Whether it called its answer feasible.
    pub is_claimed: bool,
    /// Whether the answer truly meets the limit.
    pub is_met: bool,
    /// How far its true cost is above the least, as a share of that.
    pub excess: f64,
}

/// A search of a `service` with so many `samples`.
pub fn serve(service: &Service, samples: u64, seed: u64) -> Result<Served> {
    let size = service.variables.len();
    let sample = |point: &Parameters, rng: &mut Rng| {
        let [cost, limit] = (service.sample)(&values(point, size), &mut Dice::new(rng.bits()));
        Constrained::on_average(cost, limit)
    };
    let search = Search::new(Noisy::new(sample), space(&service.variables, &[]), Hybrid::default());
    let outcome = search.max_evaluations(samples).seed(seed).run()?;
    let [cost, limit] = (service.means)(&values(outcome.best(), size));
    Ok(Served {
        is_claimed: outcome.is_feasible(),
        is_met: limit <= 0.0,
        excess: cost / service.least - 1.0,
    })
}
