//! A round of a search whose objective is noisy.
//!
//! No sample that steered the search may be reported, as the search picks lucky ones. So now and
//! then, and at the end, the driver *audits*: it races the optimizer's favourites, and samples the
//! winner afresh. The record's best point, its history, the target and the stall go by audits alone.

mod audit;
mod partition;
mod screening;
mod stratifying;
mod tails;

use std::borrow::Borrow;
use std::sync::Arc;

pub use audit::Audit;
use screening::{is_late, may_have_hazards, retreat, screen};
use stratifying::{is_outgrown, stratify};
use tails::Tails;

use super::evaluator::Evaluator;
use super::record::{Record, Sampling, Screening};
use super::setup::Setup;
use super::termination::{Patience, usual_patience};
use crate::optimizer::noise::Noise;
use crate::optimizer::race::{Scenarios, race};
use crate::optimizer::retreat::Hazard;
use crate::optimizer::{Halt, Round};
use crate::{Cost, IntoCost, Objective, Optimizer, Owned, Point, Rng, SearchSpace, Solution};

/// The last audit samples this share of all evaluations, and its race takes as many again.
const RESERVE: f64 = 0.04;

/// It takes at least so many samples, unless they are more than this share; and at most so many.
const FEWEST_SAMPLES: (u64, f64) = (30, 0.12);
pub const MOST_SAMPLES: u64 = 10_000;

/// An earlier audit is due when the evaluations have grown by this factor, and by this many
/// or a quarter of the budget.
const AUDIT_GROWTH: (f64, u64) = (1.4, 100);

/// It samples this share of them, and so does its race.
const AUDIT_SHARE: f64 = 0.008;

/// How many samples make a mean for an optimizer that knows nothing of noise, if there is no budget.
const USUAL_SCENARIOS: usize = 16;

/// However rare its losses, such an optimizer is left this many means.
const FEWEST_MEANS: u64 = 60;

/// The winner of the last race is screened with at most so many of that race's samples.
const LAST_SCREENING: u64 = 100;

/// If the first audit's samples fail, it is repeated at other points for so many evaluations.
const FIRST_TRIES: u64 = 8;

/// The samples of the last audit, in a search of so many `evaluations`.
fn reserve(evaluations: u64) -> u64 {
    let share = |share: f64| libm::ceil(share * evaluations as f64) as u64;
    share(RESERVE).max(share(FEWEST_SAMPLES.1).min(FEWEST_SAMPLES.0)).clamp(1, MOST_SAMPLES)
}

/// The evaluations that are left before the last audit and its race, if there is a limit.
fn spare<S: SearchSpace, C: Cost>(round: &impl Round<S, C>) -> Option<u64> {
    round.left().map(|left| left.saturating_sub(2 * reserve(left.saturating_add(round.spent()))))
}

impl<P: ?Sized + Point, C: Cost> Sampling<Solution<P, C>> {
    pub fn new(seed: u64, budget: Option<u64>) -> Self {
        let count =
            budget.map_or(USUAL_SCENARIOS, |budget| (budget.isqrt() / 10).min(1_000) as usize);
        let scenarios = Scenarios::fresh(count, &mut Rng::stream(seed, u64::MAX));
        Self {
            scenarios,
            leader: None,
            noise: None,
            probed_at: 0,
            strata: None,
            has_random_violations: false,
            screening: None,
            audited_at: 0,
            is_closed: false,
        }
    }

    /// The evaluation count at which the search stalls, if an audit last gained at `gained_at`.
    pub fn stalls_at(&self, gained_at: u64, patience: Patience, space: &impl SearchSpace) -> u64 {
        let is_rare = self.strata.is_some() || self.noise.is_some_and(Noise::has_rare_events);
        let has_retreated =
            self.is_closed && matches!(self.screening, Some(Screening::Hazardous(_)));
        let patience = match patience {
            // The search stalls at once: each longer retreat would gain a little, without end.
            Patience::Growing(_) if has_retreated => return 0,
            // However few the points, it takes many samples to weigh a rare event.
            Patience::Growing(least) if is_rare => {
                Patience::Growing(least.max(usual_patience(space)) * self.calls_per_sample())
            }
            other => other,
        };
        patience.runs_out(gained_at.max(self.probed_at))
    }

    fn calls_per_sample(&self) -> u64 {
        self.strata.as_ref().map_or(1, |strata| strata.count() as u64)
    }

    /// Plays a round, which is to be the last if `is_over`. It gives the optimizer's next state.
    pub fn play<O, S, A>(
        &mut self,
        Setup { space, optimizer, .. }: &Setup<O, S, A>,
        (state, record): (&A::State<C>, &Record<P, C>),
        is_over: bool,
        round: &mut Evaluator<'_, O, S>,
        rng: &mut Rng,
    ) -> Result<A::State<C>, Halt>
    where
        O: Objective<S, Output: IntoCost<Cost = C>>,
        S: SearchSpace<Point = P>,
        A: Optimizer<S>,
    {
        if !is_over && !is_late(round) {
            self.screening = None;
        } else if self.screening.is_none() && self.has_random_violations {
            // A short screening would pass a point at which a longer audit meets a violation.
            self.screening = Some(Screening::Hazardous(Hazard::Violation));
        } else if self.screening.is_none() && may_have_hazards(record) {
            let favourites = optimizer.favourites(space, state);
            if let Some(favourite) = self.candidates(favourites, record).into_iter().next() {
                let wanted = (reserve(round.spent()) / 2).max(FEWEST_SAMPLES.0);
                let count = wanted.min(round.left().map_or(u64::MAX, |left| left / 6));
                self.screening = screen(favourite, count, round, rng)?;
            }
        }
        let is_hazardous = matches!(self.screening, Some(Screening::Hazardous(_)));
        let is_closing = is_over || spare(round) == Some(0) || is_hazardous;
        let was_closed = std::mem::replace(&mut self.is_closed, is_closing);
        let mut state = state.clone();
        // The first audit comes before all else, so that a search has an answer however soon it ends.
        if !self.is_closed && (record.best.is_some() || round.spent() >= FIRST_TRIES) {
            if self.noise.is_none() {
                self.probe_tails(space, round, rng)?;
            } else if self.strata.as_ref().is_some_and(|strata| is_outgrown(strata, round)) {
                self.probe_tails(space, round, rng)?;
                // The costs that the optimizer holds are means of the old pool.
                state = optimizer.start(space, Vec::from_iter(record.best.clone()));
                self.leader = None;
            }
            let advance = |round: &mut Evaluator<'_, O, S>| {
                let strata = self.strata.clone();
                round.by_strata(strata, |round| optimizer.advance(space, &state, round, rng))
            };
            state = round.within(spare(round), advance)?.unwrap_or(state);
            self.has_random_violations |= round.saw_random_violation;
            let leaders = self.leader.take().into_iter().chain(round.record.best.take());
            self.leader = leaders.min_by(|a, b| a.score().cmp(b.score()));
        }
        let Some([racing, samples]) = self.audit_due(is_over, record.best.is_some(), round) else {
            return Ok(state);
        };
        // A time limit may leave room for more samples than was thought.
        let earlier = record
            .best
            .as_ref()
            .zip(record.annex.estimate)
            .filter(|_| was_closed && self.is_closed);
        let point = match earlier {
            Some((best, _)) => best.point().to_owned(),
            None => {
                let candidates = self.candidates(optimizer.favourites(space, &state), record);
                self.choose_safely(candidates, [racing, samples], round, rng)?
            }
        };
        // At the end of a budget, it also gets what the race has left.
        let samples =
            round.left().filter(|_| self.is_closed && !is_over).map_or(samples, |left| left.max(1));
        let audit = Audit { point, standing: record.annex.estimate };
        audit.sample(samples, earlier.map(|(_, estimate)| estimate), round, rng)?;
        self.audited_at = round.spent();
        confirm_target(&audit, round, rng).map(|()| state)
    }

    /// The points that may be the answer, the likeliest first.
    fn candidates(&self, mut favourites: Vec<P::Owned>, record: &Record<P, C>) -> Vec<P::Owned> {
        favourites.extend(self.leader.iter().chain(&record.best).map(|it| it.point().to_owned()));
        favourites
    }

    /// The point to audit with so many `samples`: the winner of a race, unless there is a hazard.
    fn choose_safely<O, S>(
        &self,
        candidates: Vec<Owned<S>>,
        [racing, samples]: [u64; 2],
        round: &mut Evaluator<'_, O, S>,
        rng: &mut Rng,
    ) -> Result<Owned<S>, Halt>
    where
        O: Objective<S, Output: IntoCost<Cost = C>>,
        S: SearchSpace<Point = P>,
    {
        match (&self.screening, candidates.first()) {
            // A retreat's point meets no rival, whose hazard a short race might not show.
            (Some(Screening::Hazardous(hazard)), Some(favourite)) => {
                if let Some(safer) = retreat(favourite.clone(), *hazard, round, rng)? {
                    return Ok(safer);
                }
                let spare = round.left().map_or(racing, |left| left.saturating_sub(samples));
                choose(candidates, racing.min(spare), round, rng)
            }
            (Some(Screening::Clear(clear)), _) if self.is_closed => {
                let screening = (racing - racing / 3).min(LAST_SCREENING);
                let winner = choose(candidates, racing - screening, round, rng)?;
                match screen(winner, screening, round, rng)? {
                    Some(Screening::Clear(winner)) => Ok(winner.into_point()),
                    _ => Ok(clear.point().to_owned()),
                }
            }
            _ => choose(candidates, racing, round, rng),
        }
    }

    /// Measures the noise, and makes each sample or mean hold some rare events if there are any.
    fn probe_tails<O, S>(
        &mut self,
        space: &S,
        round: &mut Evaluator<'_, O, S>,
        rng: &mut Rng,
    ) -> Result<(), Halt>
    where
        O: Objective<S>,
        S: SearchSpace,
    {
        let Some(Tails { mut noise, loudest }) = tails::probe(space, round, rng)? else {
            return Ok(());
        };
        self.strata = match loudest.filter(|_| noise.has_rare_events()) {
            Some(reference) => stratify(space, reference, round, rng)?.map(Arc::new),
            None => None,
        };
        if self.strata.is_some() {
            // The optimizer meets only the noise that is left within the strata.
            let probe = |round: &mut Evaluator<'_, O, S>| tails::probe(space, round, rng);
            let within = round.by_strata(self.strata.clone(), probe)?;
            noise = within.map_or(Noise::UNMEASURED, |tails| tails.noise);
        }
        let calls = self.calls_per_sample();
        let affordable = round.left().map_or(u64::MAX, |left| left / calls / FEWEST_MEANS);
        // An optimizer that takes means never sees other scenarios, so its own must hold more events.
        let wanted = (2 * noise.scenarios_for_rare_events() as u64).min(affordable);
        self.scenarios.count = self.scenarios.count.max(wanted as usize);
        (self.noise, self.probed_at) = (Some(noise), round.spent());
        (round.budget.noise, round.budget.scenarios) = (noise, self.scenarios);
        Ok(())
    }

    /// The samples for a race and for its winner, if an audit is due.
    fn audit_due<S: SearchSpace>(
        &self,
        is_over: bool,
        has_answer: bool,
        round: &impl Round<S, C>,
    ) -> Option<[u64; 2]> {
        let (spent, left) = (round.spent(), round.left().unwrap_or(u64::MAX));
        if self.is_closed {
            let samples = if is_over {
                reserve(spent).max(FEWEST_SAMPLES.0)
            } else {
                reserve(spent.saturating_add(left))
            };
            return Some([left.saturating_sub(samples).min(samples), samples.min(left).max(1)]);
        }
        let due_at = ((AUDIT_GROWTH.0 * self.audited_at as f64) as u64)
            .max(self.audited_at + AUDIT_GROWTH.1.min(spent.saturating_add(left) / 4));
        let size = ((AUDIT_SHARE * spent as f64) as u64).clamp(2, MOST_SAMPLES);
        let size = size.min(spare(round).unwrap_or(u64::MAX) / 2).max(u64::from(spent == 0));
        ((spent >= due_at || !has_answer) && size > 0).then_some([size; 2])
    }
}

/// The best of `candidates` by a race, or a new start if there are none.
fn choose<O: Objective<S>, S: SearchSpace>(
    candidates: Vec<Owned<S>>,
    budget: u64,
    round: &mut Evaluator<'_, O, S>,
    rng: &mut Rng,
) -> Result<Owned<S>, Halt> {
    let mut points: Vec<&S::Point> = Vec::new();
    for candidate in candidates.iter().map(Borrow::borrow) {
        if !points.iter().any(|point| S::is_same(point, candidate)) {
            points.push(candidate);
        }
    }
    if points.is_empty() {
        return Ok(round.oracle.context.space.sample(rng));
    }
    Ok(points[race(round, &points, budget, rng)?].to_owned())
}

/// Ends the search if the target is met beyond doubt. If the `audit` only suggests that, it takes more
/// samples, if those can be spared.
fn confirm_target<O: Objective<S>, S: SearchSpace>(
    audit: &Audit<S>,
    round: &mut Evaluator<'_, O, S>,
    rng: &mut Rng,
) -> Result<(), Halt> {
    let config = round.oracle.context.config;
    let count = reserve(round.spent()).max(config.proving_samples());
    let mean = round.record.best.as_ref().and_then(Solution::cost);
    let is_hopeful =
        mean.is_some_and(|mean| config.limits.met_by(&mean, config.direction).is_some());
    if is_hopeful && spare(round).is_none_or(|spare| spare >= count) {
        audit.sample(count, None, round, rng)?;
    }
    let met = round.record.annex.estimate.and_then(|it| config.stop_at_estimate(&it));
    met.map_or(Ok(()), |reason| Err(round.stop(reason)))
}
