//! One round of a noisy search: any screening, then the optimizer's turn, then any audit.

use std::borrow::Borrow;
use std::sync::Arc;

use super::audit::Audit;
use super::reserve::{FEWEST_SAMPLES, MOST_SAMPLES, reserve, spare};
use super::round::NoisyRound;
use super::screening::{is_late, may_have_hazards, retreat, screen};
use super::stratifying::{is_outgrown, stratify};
use super::tails::{self, Tails};
use crate::optimizer::noise::Noise;
use crate::optimizer::race::race;
use crate::optimizer::retreat::Hazard;
use crate::optimizer::{Evaluate, Halt};
use crate::search::evaluator::Found;
use crate::search::record::{Record, Sampling, Screening, calls_per_sample};
use crate::{Cost, Optimizer, Owned, Rng, SearchSpace, Solution};

/// An audit before the last is due when the evaluations have grown by this factor.
const AUDIT_GROWTH: f64 = 1.4;

/// They must also have grown by this many, or by a quarter of the budget.
const AUDIT_SPACING: u64 = 100;

/// Such an audit samples this share of the evaluations so far, and so does its race.
const AUDIT_SHARE: f64 = 0.008;

/// However rare its losses, an optimizer that takes means is left this many of them.
const FEWEST_MEANS: u64 = 60;

/// The winner of the last race is screened with at most so many of that race's samples.
const LAST_SCREENING: u64 = 100;

/// If the first audit's samples fail, it is repeated at other points for so many evaluations.
const FIRST_TRIES: u64 = 8;

/// The samples that an audit may take.
#[derive(Clone, Copy)]
struct AuditSize {
    /// For the race that picks its point.
    race: u64,
    /// For the winner.
    winner: u64,
}

pub struct NoisyTurn<'t, 'r, 'a, S: SearchSpace, A, C: Cost> {
    pub round: NoisyRound<'r, 'a, S, C>,
    pub sampling: &'t mut Sampling<Found<S, C>>,
    pub optimizer: &'t A,
    /// The search's record as the round began.
    pub record: &'t Record<S::Point, C>,
    /// Whether this round is to be the last, for another reason than the budget.
    pub is_over: bool,
}

impl<S: SearchSpace, A: Optimizer<S>, C: Cost> NoisyTurn<'_, '_, '_, S, A, C> {
    /// Plays the round from the optimizer's `state`, and gives the next state.
    pub fn play(mut self, mut state: A::State<C>, rng: &mut Rng) -> Result<A::State<C>, Halt> {
        self.screen_if_late(&state, rng)?;
        let is_hazardous = matches!(self.sampling.screening, Some(Screening::Hazardous(_)));
        let is_closing = self.is_over || is_hazardous || spare(self.round.budget()) == Some(0);
        let was_closed = std::mem::replace(&mut self.sampling.is_closed, is_closing);

        // The first audit comes before all else, so that a search has an answer however soon it ends.
        let needs_answer = self.record.best.is_none() && self.round.budget().spent < FIRST_TRIES;
        if !is_closing && !needs_answer {
            state = self.advance_optimizer(state, rng)?;
        }
        let size =
            if is_closing { Some(self.last_audit_size()) } else { self.interim_audit_size() };
        if let Some(size) = size {
            self.audit(&state, size, was_closed && is_closing, rng)?;
        }
        Ok(state)
    }

    /// Late in the search, finds out once whether the favourite suffers from a hazard.
    fn screen_if_late(&mut self, state: &A::State<C>, rng: &mut Rng) -> Result<(), Halt> {
        let budget = self.round.budget();
        if !self.is_over && !is_late(budget) {
            self.sampling.screening = None;
            return Ok(());
        }
        if self.sampling.screening.is_some() {
            return Ok(());
        }
        if self.sampling.has_random_violations {
            // A short screening would pass a point at which a longer audit meets a violation.
            self.sampling.screening = Some(Screening::Hazardous(Hazard::Violation));
        } else if may_have_hazards(self.record)
            && let Some(favourite) = self.candidates(state).into_iter().next()
        {
            let wanted = (reserve(budget.spent) / 2).max(FEWEST_SAMPLES);
            let samples = wanted.min(budget.left.map_or(u64::MAX, |left| left / 6));
            self.sampling.screening = screen(favourite, samples, &mut self.round, rng)?;
        }
        Ok(())
    }

    /// Gives the optimizer a round, within the budget that the last audit does not need.
    fn advance_optimizer(
        &mut self,
        mut state: A::State<C>,
        rng: &mut Rng,
    ) -> Result<A::State<C>, Halt> {
        let (space, optimizer) = (self.round.evaluator.space(), self.optimizer);
        let budget = self.round.budget();
        if self.sampling.noise.is_none() {
            self.probe_tails(rng)?;
        } else if self.sampling.strata.as_ref().is_some_and(|strata| is_outgrown(strata, budget)) {
            self.probe_tails(rng)?;
            // The costs that the optimizer holds are means of the old pool.
            state = optimizer.start(space, Vec::from_iter(self.record.best.clone()));
            self.sampling.leader = None;
        }

        let strata = self.sampling.strata.clone();
        let next = self.round.within(spare(self.round.budget()), |round| {
            round.by_strata(strata, |round| optimizer.advance_noisy(space, &state, round, rng))
        })?;
        self.sampling.has_random_violations |= self.round.mode.saw_random_violation;
        if let Some(best_mean) = self.round.evaluator.record.best.take()
            && self.sampling.leader.as_ref().is_none_or(|leader| best_mean.score() < leader.score())
        {
            self.sampling.leader = Some(best_mean);
        }
        Ok(next.unwrap_or(state))
    }

    /// Measures the noise, and makes each sample or mean hold some rare events if there are any.
    fn probe_tails(&mut self, rng: &mut Rng) -> Result<(), Halt> {
        let Self { round, sampling, .. } = self;
        let space = round.evaluator.space();
        let Some(Tails { mut noise, loudest }) = tails::probe(space, round, rng)? else {
            return Ok(());
        };
        sampling.strata = match loudest.filter(|_| noise.has_rare_events()) {
            Some(reference) => stratify(space, reference, round, rng)?.map(Arc::new),
            None => None,
        };
        if sampling.strata.is_some() {
            // The optimizer meets only the noise that is left within the strata.
            let within = round
                .by_strata(sampling.strata.clone(), |round| tails::probe(space, round, rng))?;
            noise = within.map_or(Noise::UNMEASURED, |tails| tails.noise);
        }
        let (budget, calls) = (round.budget(), calls_per_sample(&sampling.strata));
        let affordable = budget.left.map_or(u64::MAX, |left| left / calls / FEWEST_MEANS);
        // An optimizer that takes means never sees other scenarios, so its own must hold more events.
        let wanted = (2 * noise.scenarios_for_rare_events() as u64).min(affordable);
        sampling.scenarios.count = sampling.scenarios.count.max(wanted as usize);
        sampling.noise = Some(noise);
        sampling.probed_at = budget.spent;
        round.mode.noise = noise;
        round.mode.scenarios = sampling.scenarios;
        Ok(())
    }

    fn last_audit_size(&self) -> AuditSize {
        let budget = self.round.budget();
        let left = budget.left.unwrap_or(u64::MAX);
        let samples = if self.is_over {
            reserve(budget.spent).max(FEWEST_SAMPLES)
        } else {
            reserve(budget.spent.saturating_add(left))
        };
        AuditSize {
            race: left.saturating_sub(samples).min(samples),
            winner: samples.min(left).max(1),
        }
    }

    /// The size of an audit in the middle of the search, if one is due.
    fn interim_audit_size(&self) -> Option<AuditSize> {
        let (budget, audited_at) = (self.round.budget(), self.sampling.audited_at);
        let spacing = AUDIT_SPACING.min(budget.total().unwrap_or(u64::MAX) / 4);
        let due_at = ((AUDIT_GROWTH * audited_at as f64) as u64).max(audited_at + spacing);
        if budget.spent < due_at && self.record.best.is_some() {
            return None;
        }
        let wanted = ((AUDIT_SHARE * budget.spent as f64) as u64).clamp(2, MOST_SAMPLES);
        let samples = match wanted.min(spare(budget).unwrap_or(u64::MAX) / 2) {
            // However small the budget, the search needs a first answer.
            0 if budget.spent == 0 => 1,
            0 => return None,
            samples => samples,
        };
        Some(AuditSize { race: samples, winner: samples })
    }

    /// Picks a point and samples it afresh. If this `extends_last` audit, as when a time limit has
    /// left more room than was thought, the samples add to those of the same point.
    fn audit(
        &mut self,
        state: &A::State<C>,
        size: AuditSize,
        extends_last: bool,
        rng: &mut Rng,
    ) -> Result<(), Halt> {
        let standing = self.record.annex.estimate;
        let (point, earlier) = match &self.record.best {
            Some(best) if extends_last && standing.is_some() => (best.point().to_owned(), standing),
            _ => (self.choose_safely(self.candidates(state), size, rng)?, None),
        };
        let samples = match self.round.budget().left {
            // At the end of a budget, the audit also gets what the race has left.
            Some(left) if self.sampling.is_closed && !self.is_over => left.max(1),
            _ => size.winner,
        };
        let audit = Audit { point, standing };
        audit.sample(samples, earlier, self.round.evaluator, rng)?;
        self.sampling.audited_at = self.round.budget().spent;
        self.confirm_target(&audit, rng)
    }

    /// The points that may be the answer, the likeliest first.
    fn candidates(&self, state: &A::State<C>) -> Vec<Owned<S>> {
        let mut points = self.optimizer.favourites::<C>(self.round.evaluator.space(), state);
        for solution in self.sampling.leader.iter().chain(&self.record.best) {
            points.push(solution.point().to_owned());
        }
        points
    }

    /// The point to audit: the winner of a race, unless there is a hazard.
    fn choose_safely(
        &mut self,
        candidates: Vec<Owned<S>>,
        size: AuditSize,
        rng: &mut Rng,
    ) -> Result<Owned<S>, Halt> {
        let round = &mut self.round;
        match (&self.sampling.screening, candidates.first()) {
            // A retreat's point meets no rival, whose hazard a short race might not show.
            (Some(Screening::Hazardous(hazard)), Some(favourite)) => {
                if let Some(safer) = retreat(favourite.clone(), *hazard, round, rng)? {
                    return Ok(safer);
                }
                let spare =
                    round.budget().left.map_or(u64::MAX, |left| left.saturating_sub(size.winner));
                choose(candidates, size.race.min(spare), round, rng)
            }
            (Some(Screening::Clear(clear)), _) if self.sampling.is_closed => {
                let screening = (size.race - size.race / 3).min(LAST_SCREENING);
                let winner = choose(candidates, size.race - screening, round, rng)?;
                match screen(winner, screening, round, rng)? {
                    Some(Screening::Clear(winner)) => Ok(winner.into_point()),
                    _ => Ok(clear.point().to_owned()),
                }
            }
            _ => choose(candidates, size.race, round, rng),
        }
    }

    /// Ends the search if the target is met beyond doubt. If the `audit` only suggests that, it takes
    /// more samples, if those can be spared.
    fn confirm_target(&mut self, audit: &Audit<S>, rng: &mut Rng) -> Result<(), Halt> {
        let evaluator = &mut *self.round.evaluator;
        let (config, budget) = (evaluator.oracle.context.config, evaluator.budget());
        let samples = reserve(budget.spent).max(config.proving_samples());
        let mean = evaluator.record.best.as_ref().and_then(Solution::cost);
        let is_hopeful =
            mean.is_some_and(|mean| config.limits.met_by(&mean, config.direction).is_some());
        if is_hopeful && spare(budget).is_none_or(|spare| spare >= samples) {
            audit.sample(samples, None, evaluator, rng)?;
        }
        match evaluator
            .record
            .annex
            .estimate
            .and_then(|estimate| config.stop_at_estimate(&estimate))
        {
            Some(reason) => Err(evaluator.stop(reason)),
            None => Ok(()),
        }
    }
}

/// The best of `candidates` by a race of so many `samples`, or a new start if there are none.
fn choose<S: SearchSpace, C: Cost>(
    candidates: Vec<Owned<S>>,
    samples: u64,
    round: &mut NoisyRound<'_, '_, S, C>,
    rng: &mut Rng,
) -> Result<Owned<S>, Halt> {
    let mut points: Vec<&S::Point> = Vec::new();
    for candidate in candidates.iter().map(Borrow::borrow) {
        if !points.iter().any(|point| S::is_same(point, candidate)) {
            points.push(candidate);
        }
    }
    if points.is_empty() {
        return Ok(round.evaluator.space().sample(rng));
    }
    Ok(points[race(round, &points, samples, rng)?].to_owned())
}
