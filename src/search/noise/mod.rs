//! The layer around an optimizer whose objective is noisy.
//!
//! No sample that steered the search may be reported, as the search picks lucky ones. So now and
//! then, and at the end, the layer *audits*: it races the optimizer's favourites, and samples the
//! winner afresh. The record's best point, its history, the target and the stall go by audits alone.

mod audit;
mod mean_limit;
mod partition;
mod reserve;
mod round;
mod screening;
mod stratifying;
mod tails;
mod turn;

use audit::Audit;
use reserve::MOST_SAMPLES;
use round::BySamples;
use turn::NoisyTurn;

use super::config::Config;
use super::driver::{Layer, Played, RoundStart};
use super::evaluator::{DriverRound, Evaluator, Found};
use super::record::{RunStateOf, Sampling, Screening, calls_per_sample};
use super::setup::Setup;
use super::termination::{Patience, StopReason, usual_patience};
use crate::optimizer::noise::Noise;
use crate::optimizer::race::Scenarios;
use crate::optimizer::{Evaluate, Halt};
use crate::{Cost, Optimizer, Rng, Score, SearchSpace, Solution};

/// How many samples make a mean for an optimizer that knows nothing of noise, if there is no budget.
const USUAL_SCENARIOS: usize = 16;

/// With a budget, they are a tenth of its square root, up to this many.
const MOST_SCENARIOS: u64 = 1_000;

pub struct NoiseLayer;

impl<S: SearchSpace, A: Optimizer<S>, C: Cost> Layer<S, A, C> for NoiseLayer {
    fn play(
        &self,
        start: RoundStart<'_, S, A, C>,
        evaluator: &mut Evaluator<'_, S, C>,
        rng: &mut Rng,
    ) -> Result<Played<S, A, C>, Halt> {
        let RoundStart { setup, state, has_settled, .. } = start;
        let mut sampling = state.sampling.clone().unwrap_or_else(|| first_sampling(&setup.config));
        if C::HAS_LIMITS_ON_MEANS {
            return mean_limit::play(start, sampling, evaluator, rng);
        }
        // A search that has settled gets one more round, for its last audit.
        if has_settled && sampling.is_closed {
            return Err(evaluator.stop(StopReason::Stalled));
        }
        let Some(current) = &state.optimizer else {
            return Err(evaluator.stop(StopReason::Exhausted));
        };
        let is_last = setup.config.limits.max_iterations == Some(state.whole.counts.iterations + 1);
        let noisy_turn = NoisyTurn {
            round: DriverRound { evaluator, mode: BySamples::new(&sampling) },
            sampling: &mut sampling,
            optimizer: &setup.optimizer,
            record: &state.whole,
            is_over: is_last || has_settled || start.is_idle(),
        };
        let optimizer = noisy_turn.play(current.clone(), rng)?;
        if start.is_idle() {
            return Err(evaluator.stop(StopReason::Exhausted));
        }
        Ok(Played { optimizer, sampling: Some(sampling), idle_rounds: 1 })
    }

    /// Known costs are taken on trust, as only an audit sets a record. The other starts get at most
    /// half of the budget, which leaves room for an audit.
    fn evaluate_starts(
        &self,
        setup: &Setup<S, A, C>,
        state: &RunStateOf<S, A, C>,
        evaluator: &mut Evaluator<'_, S, C>,
    ) -> Result<Vec<Found<S, C>>, Halt> {
        let mut starts = setup.known_solutions();
        evaluator.log_known(&starts);
        let sampling = state.sampling.clone().unwrap_or_else(|| first_sampling(&setup.config));
        let round = &mut DriverRound { evaluator, mode: BySamples::new(&sampling) };
        let samples_each = sampling.scenarios.count as u64;
        let affordable = round.budget().left.map_or(u64::MAX, |left| left / 2 / samples_each);
        let (paid, unpaid) =
            setup.starts.split_at(affordable.min(setup.starts.len() as u64) as usize);
        starts.append(&mut round.evaluate_all(paid.to_vec())?);
        for start in unpaid {
            starts.push(Solution::new(start.clone(), Score::last(setup.config.direction)));
        }
        Ok(starts)
    }

    fn find_any_answer(
        &self,
        setup: &Setup<S, A, C>,
        reason: StopReason,
        evaluator: &mut Evaluator<'_, S, C>,
        rng: &mut Rng,
    ) -> Result<(), Halt> {
        evaluator.log_known(&setup.known_solutions());
        let point = setup.first_start().map_or_else(|| setup.space.sample(rng), ToOwned::to_owned);
        // The only point of a space deserves the whole budget.
        let samples = match reason {
            StopReason::Exhausted => evaluator.budget().left.unwrap_or(u64::MAX).min(MOST_SAMPLES),
            _ => 1,
        };
        Audit { point, standing: None }.sample(samples, None, evaluator, rng)
    }

    fn has_settled(
        &self,
        setup: &Setup<S, A, C>,
        state: &mut RunStateOf<S, A, C>,
        patience: Patience,
    ) -> bool {
        let (now, gained_at) = (state.whole.counts.evaluations, state.whole.last_gain.1);
        let Some(sampling) = &state.sampling else { return now >= patience.runs_out(gained_at) };
        let is_rare =
            sampling.strata.is_some() || sampling.noise.is_some_and(Noise::has_rare_events);
        let has_retreated =
            sampling.is_closed && matches!(sampling.screening, Some(Screening::Hazardous(_)));
        let patience = match patience {
            // The search stalls at once: each longer retreat would gain a little, without end.
            Patience::Growing(_) if has_retreated => return true,
            // However few the points, it takes many samples to weigh a rare event.
            Patience::Growing(least) if is_rare => {
                let samples = least.max(usual_patience(&setup.space));
                Patience::Growing(samples * calls_per_sample(&sampling.strata))
            }
            other => other,
        };
        now >= patience.runs_out(gained_at.max(sampling.probed_at))
    }
}

/// Where the sampling stands before the first round.
fn first_sampling<Found, C>(config: &Config<C>) -> Sampling<Found> {
    let count = match config.limits.max_evaluations {
        Some(budget) => (budget.isqrt() / 10).min(MOST_SCENARIOS) as usize,
        None => USUAL_SCENARIOS,
    };
    Sampling {
        scenarios: Scenarios::fresh(count, &mut Rng::stream(config.seed, u64::MAX)),
        leader: None,
        noise: None,
        probed_at: 0,
        strata: None,
        has_random_violations: false,
        screening: None,
        audited_at: 0,
        is_closed: false,
        limit_search: None,
    }
}
