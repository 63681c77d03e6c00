//! A noisy search under limits on means.
//!
//! 1. The optimizer searches the means over fixed scenarios, as it would any constrained cost.
//! 2. Fresh samples of its best point show how far those scenarios are off.
//! 3. It searches twice more, with the limits shifted to either side of where they should be.
//! 4. The good trials make a [ladder](ladder) from cheap to safe. Fresh samples find its lowest safe rung.
//! 5. An audit of that rung gives the answer, which is feasible only if those samples show it. If half of
//!    them do not promise to, the other half go to a safer rung.
//!
//! Meanwhile small [audits](audits) of very safe points keep an answer at hand.

mod audits;
mod climb;
mod evidence;
mod ladder;
mod means;

use std::borrow::Borrow;

use super::audit::{Audit, Drawn};
use crate::optimizer::race::Scenarios;
use crate::optimizer::{Budget, Halt, sort_best_first};
use crate::search::driver::{Played, RoundStart};
use crate::search::evaluator::{CostMode, DriverRound, Evaluator, Found};
use crate::search::record::{LimitSearch, LimitStage, Sampling};
use crate::search::termination::{StopReason, usual_patience};
use crate::{Cost, Estimate, Optimizer, Owned, Rng, Score, SearchSpace};
use climb::Climb;
use evidence::{SHOWING_ERRORS, note_jumps, shifted};
pub use evidence::{doubt_constants, limits_of, shown};
use means::ByMeans;

/// The share of an epoch's samples by which each stage ends. The last audit has the rest.
const FIRST_SEARCH_END: f64 = 0.24;
const CALIBRATION_END: f64 = 0.33;
const BOLD_SEARCH_END: f64 = 0.4;
const CAUTIOUS_SEARCH_END: f64 = 0.47;
const LADDER_END: f64 = 0.67;

/// The later searches shift the limits by these standard errors of a mean over the fixed scenarios.
const BOLD_SHIFT: f64 = -0.3;
const CAUTIOUS_SHIFT: f64 = 0.8;

/// The answer is to meet a limit by this many standard errors of the last audit, besides those that show it.
const SPARE_ERRORS: f64 = 1.4;

/// The first search is to have this many means, and more for each variable, in an epoch of the usual length.
const MEANS: f64 = 10.0;
const MEANS_PER_VARIABLE: f64 = 4.0;
const FEWEST_MEANS: f64 = 14.0;
const USUAL_EPOCH: f64 = 20_000.0;

/// However many variables there are, a mean has this share of the root of the epoch in samples.
const FEWEST_SCENARIOS: f64 = 0.15;

/// With no budget, an epoch is this many times the usual patience. No epoch is longer than the longest.
const PATIENCES_PER_EPOCH: u64 = 4;
const LONGEST_EPOCH: u64 = 10_000_000;

/// A stage ends if the optimizer evaluates nothing for so many rounds.
const MOST_IDLE_ROUNDS: u64 = 100;

/// A search begins with so many samples of one point, to have an answer and to know its pace.
const FIRST_SAMPLES: u64 = 2;

/// If those samples fail, they are taken again, up to this many times in all.
const FIRST_TRIES: u64 = 4;

/// The optimizer's favourites are evaluated again with up to this share of the first search.
const FAVOURITES_SHARE: f64 = 0.25;

/// If `max_iterations` ends the search early, the epoch is this many times as long as the last audit.
const EPOCH_PER_EARLY_AUDIT: u64 = 20;

/// Plays one round.
pub fn play<S: SearchSpace, A: Optimizer<S>, C: Cost>(
    start: RoundStart<'_, S, A, C>,
    mut sampling: Sampling<Found<S, C>>,
    evaluator: &mut Evaluator<'_, S, C>,
    rng: &mut Rng,
) -> Result<Played<S, A, C>, Halt> {
    let RoundStart { setup, state, .. } = start;
    let Some(optimizer_state) = state.optimizer.clone() else {
        return Err(evaluator.stop(StopReason::Exhausted));
    };
    let record = &state.whole;
    if record.best.is_none() && record.counts.evaluations < FIRST_TRIES * FIRST_SAMPLES {
        let first =
            setup.optimizer.favourites::<C>(&setup.space, &optimizer_state).into_iter().next();
        let point = first.unwrap_or_else(|| setup.space.sample(rng));
        Audit { point, standing: None }.sample(FIRST_SAMPLES, None, evaluator, rng)?;
        return Ok(Played { optimizer: optimizer_state, sampling: Some(sampling), idle_rounds: 1 });
    }
    let budget = evaluator.budget();
    let search = match sampling.limit_search.take() {
        Some(search) if search.stage != LimitStage::Over => search,
        Some(_) if budget.left.is_none() => return Err(evaluator.stop(StopReason::Stalled)),
        earlier => new_epoch(&setup.space, budget, earlier.is_some(), rng),
    };
    let mut turn = Turn {
        search,
        optimizer: &setup.optimizer,
        state: optimizer_state,
        evaluator,
        start: &start,
    };
    let is_last = setup.config.limits.max_iterations == Some(record.counts.iterations + 1);
    if is_last {
        turn.audit_leader(turn.search.length / EPOCH_PER_EARLY_AUDIT, rng)?
    } else {
        turn.play(rng)?
    }

    let Turn { search, state: optimizer, evaluator, .. } = turn;
    if let Some(reason) =
        evaluator.record.annex.estimate.and_then(|it| setup.config.stop_at_estimate(&it))
    {
        return Err(evaluator.stop(reason));
    }
    sampling.limit_search = Some(search);
    Ok(Played { optimizer, sampling: Some(sampling), idle_rounds: 1 })
}

/// A pass through all stages, with what is left of the `budget`.
fn new_epoch<Found>(
    space: &impl SearchSpace,
    budget: Budget,
    is_later: bool,
    rng: &mut Rng,
) -> LimitSearch<Found> {
    let length =
        budget.left.unwrap_or(PATIENCES_PER_EPOCH * usual_patience(space)).min(LONGEST_EPOCH);
    let means = (MEANS + MEANS_PER_VARIABLE * space.size() as f64)
        * libm::cbrt(length as f64 / USUAL_EPOCH);
    let count = (FIRST_SEARCH_END * length as f64 / means.max(FEWEST_MEANS))
        .max(FEWEST_SCENARIOS * libm::sqrt(length as f64));
    LimitSearch {
        began: budget.spent,
        length,
        is_later,
        stage: LimitStage::Beginning,
        stage_began: budget.spent,
        scenarios: Scenarios::fresh(count as usize, rng),
        trials: Vec::new(),
        shifts: Vec::new(),
        errors: Vec::new(),
        deviations: Vec::new(),
        jumps: Vec::new(),
        last_interim: 0,
    }
}

struct Turn<'t, 'a, S: SearchSpace, A: Optimizer<S>, C: Cost> {
    search: LimitSearch<Found<S, C>>,
    optimizer: &'t A,
    state: A::State<C>,
    evaluator: &'t mut Evaluator<'a, S, C>,
    start: &'t RoundStart<'t, S, A, C>,
}

impl<S: SearchSpace, A: Optimizer<S>, C: Cost> Turn<'_, '_, S, A, C> {
    fn play(&mut self, rng: &mut Rng) -> Result<(), Halt> {
        let budget = self.evaluator.budget();
        // A limit on time gives a better estimate as the search goes on, and one on evaluations may be changed.
        if let Some(total) = budget.total() {
            self.search.length = total.saturating_sub(self.search.began).min(LONGEST_EPOCH);
        }
        if self.is_interim_due() {
            return self.audit_interim(rng);
        }
        match self.search.stage {
            LimitStage::Beginning => self.begin(),
            LimitStage::First => self.search_until(FIRST_SEARCH_END, LimitStage::Calibration, rng),
            LimitStage::Calibration => self.calibrate(rng),
            LimitStage::Bold => {
                self.search_until(BOLD_SEARCH_END, LimitStage::Cautious, rng)?;
                if self.search.stage == LimitStage::Cautious {
                    self.shift_limits(CAUTIOUS_SHIFT);
                }
                Ok(())
            }
            LimitStage::Cautious => self.search_until(CAUTIOUS_SEARCH_END, LimitStage::Ladder, rng),
            LimitStage::Ladder | LimitStage::Over => self.climb_and_audit(rng),
        }
    }

    /// The samples that are left until this `share` of the epoch is spent.
    fn left_until(&self, share: f64) -> u64 {
        let end = self.search.began + (share * self.search.length as f64) as u64;
        end.saturating_sub(self.evaluator.budget().spent)
    }

    fn enter_stage(&mut self, stage: LimitStage) {
        (self.search.stage, self.search.stage_began) = (stage, self.evaluator.budget().spent);
    }

    /// Starts the optimizer from its best points, at their means over this epoch's scenarios.
    fn begin(&mut self) -> Result<(), Halt> {
        let space = self.evaluator.space();
        let mut points = self.optimizer.favourites::<C>(space, &self.state);
        let samples = self.left_until(FAVOURITES_SHARE * FIRST_SEARCH_END);
        points.truncate((samples / self.search.scenarios.count as u64) as usize);
        self.enter_stage(LimitStage::First);
        let mut mode = ByMeans::new(&self.search, self.evaluator.budget());
        let starts = mode.evaluate_all(self.evaluator, points)?;
        (self.search.trials, self.search.jumps) = (starts, mode.jumps);
        self.restart();
        Ok(())
    }

    /// Starts the optimizer afresh from all trials, under the present shifts.
    fn restart(&mut self) {
        let LimitSearch { trials, shifts, .. } = &self.search;
        let mut starts = Vec::from_iter(trials.iter().map(|trial| shifted(trial, shifts, 1.0)));
        sort_best_first(&mut starts);
        self.state = self.optimizer.start(self.evaluator.space(), starts);
    }

    /// Gives the optimizer a round, and goes on to the `next` stage at this `share` of the epoch.
    fn search_until(&mut self, share: f64, next: LimitStage, rng: &mut Rng) -> Result<(), Halt> {
        let (space, left) = (self.evaluator.space(), self.left_until(share));
        let left = left - left % self.search.scenarios.count as u64;
        let (before, optimizer) = (self.evaluator.budget(), self.optimizer);
        let mut round = DriverRound {
            evaluator: &mut *self.evaluator,
            mode: ByMeans::new(&self.search, before),
        };
        let played = match left {
            0 => None,
            _ => round
                .within(Some(left), |round| optimizer.advance(space, &self.state, round, rng))?,
        };
        let mut found = round.mode.found;
        self.search.jumps = round.mode.jumps;
        let has_ended = played.is_none() || self.start.state.idle_rounds >= MOST_IDLE_ROUNDS;
        if let Some(state) = played {
            // Islands evaluate in lanes, of which only their populations tell.
            found.extend(optimizer.population(&state));
            self.state = state;
        }
        for trial in &found {
            ladder::keep(&mut self.search.trials, shifted(trial, &self.search.shifts, -1.0));
        }
        if has_ended {
            self.enter_stage(next);
        }
        Ok(())
    }

    /// The best trial under the present shifts, or any point if there is none.
    fn leader(&self, rng: &mut Rng) -> (Owned<S>, Option<C>) {
        let LimitSearch { trials, shifts, .. } = &self.search;
        match trials.iter().min_by_key(|trial| shifted(trial, shifts, 1.0).score().clone()) {
            Some(leader) => (leader.point().to_owned(), leader.cost()),
            None => (self.evaluator.space().sample(rng), None),
        }
    }

    /// So many fresh samples of a `point`, which recommend nothing.
    fn sample(
        &mut self,
        point: &S::Point,
        count: u64,
        rng: &mut Rng,
    ) -> Result<Vec<Score<C>>, Halt> {
        let mut drawn = Drawn::new();
        drawn.draw(point, count, self.evaluator, rng)?;
        note_jumps(&mut self.search.jumps, &drawn.samples);
        Ok(drawn.samples)
    }

    fn calibrate(&mut self, rng: &mut Rng) -> Result<(), Halt> {
        self.measure_errors(self.left_until(CALIBRATION_END).max(1), rng)?;
        self.shift_limits(BOLD_SHIFT);
        self.enter_stage(LimitStage::Bold);
        Ok(())
    }

    /// Measures by how much the fixed scenarios misjudge the limits at the best point, on so many `samples`.
    fn measure_errors(&mut self, samples: u64, rng: &mut Rng) -> Result<(), Halt> {
        let (point, fixed) = self.leader(rng);
        let fresh = limits_of(&self.sample(point.borrow(), samples, rng)?);
        let deviation =
            |limit: &Estimate| if limit.deviation().is_finite() { limit.deviation() } else { 0.0 };
        self.search.deviations = fresh.iter().map(deviation).collect();
        let error = |(index, limit): (usize, &Estimate)| {
            fixed.as_ref().map_or(0.0, |it| limit.mean() - it.constraint(index))
        };
        self.search.errors = fresh.iter().enumerate().map(error).collect();
        Ok(())
    }

    /// By how many deviations of a sample a limit must be met, for the last audit to be likely to show it.
    fn margin(&self) -> f64 {
        (SHOWING_ERRORS + SPARE_ERRORS)
            / libm::sqrt(((1.0 - LADDER_END) * self.search.length as f64).max(1.0))
    }

    /// Restarts the optimizer under limits that are so many standard `errors` tighter than they seem to need.
    fn shift_limits(&mut self, errors: f64) {
        let deviations = self.margin() + errors / libm::sqrt(self.search.scenarios.count as f64);
        let parts = self.search.errors.iter().zip(&self.search.deviations);
        let shifts = parts.map(|(error, deviation)| error + deviations * deviation);
        self.search.shifts =
            shifts.map(|shift| if shift.is_finite() { shift } else { 0.0 }).collect();
        self.restart();
    }

    fn climb_and_audit(&mut self, rng: &mut Rng) -> Result<(), Halt> {
        let rungs = ladder::rungs(self.evaluator.space(), &self.search, rng);
        let (deviations, samples) = (self.search.deviations.clone(), self.left_until(LADDER_END));
        let climb = Climb::new(&rungs, &deviations, self.margin());
        let evidence = climb.gather(samples, &mut |rung, count| {
            let samples = self.sample(rungs[rung].point.borrow(), count, rng)?;
            // A point at which most samples fail is no answer.
            Ok(if Score::mean(&samples).cost().is_some() {
                limits_of(&samples)
            } else {
                Vec::new()
            })
        })?;
        if rungs.is_empty() {
            self.audit_leader(self.left_until(1.0), rng)?;
        } else {
            self.audit_rung(&rungs, climb.lowest_safe(&evidence), evidence, rng)?;
        }
        self.enter_stage(LimitStage::Over);
        Ok(())
    }
}
