//! The audits that give a search under limits on means its answer.

use std::borrow::Borrow;

use super::Turn;
use super::climb::{self, Climb, Evidence};
use super::evidence::{SHOWING_ERRORS, limits_of};
use super::ladder::{self, Rung};
use crate::optimizer::Halt;
use crate::search::noise::audit::{Audit, Drawn, ENOUGH_SAMPLES};
use crate::search::record::LimitStage;
use crate::{Cost, Estimate, Optimizer, Owned, Rng, SearchSpace};

/// A rung that is chosen with few samples of its own is to have this many standard errors to spare.
const WIDE_SPARE_ERRORS: f64 = 2.0;

/// An interim audit is due whenever the samples have grown by this factor.
const INTERIM_GROWTH: u64 = 3;

/// An interim audit has one sample for each so many that have been spent.
const SPENT_PER_INTERIM_SAMPLE: u64 = 40;

impl<S: SearchSpace, A: Optimizer<S>, C: Cost> Turn<'_, '_, S, A, C> {
    /// Whether it is time for a safe answer, in case a cancel or a target ends the search before its last audit.
    pub(super) fn is_interim_due(&self) -> bool {
        let (search, spent) = (&self.search, self.evaluator.budget().spent);
        let is_searching =
            matches!(search.stage, LimitStage::First | LimitStage::Bold | LimitStage::Cautious);
        let due =
            (INTERIM_GROWTH * search.last_interim).max(SPENT_PER_INTERIM_SAMPLE * ENOUGH_SAMPLES);
        is_searching && !search.is_later && spent >= due && !search.trials.is_empty()
    }

    /// Audits the cheapest point that a few samples are likely to show to be safe.
    pub(super) fn audit_interim(&mut self, rng: &mut Rng) -> Result<(), Halt> {
        self.search.last_interim = self.evaluator.budget().spent;
        let samples = self.search.last_interim / SPENT_PER_INTERIM_SAMPLE;
        if self.search.stage == LimitStage::First {
            self.measure_errors(samples, rng)?;
        }
        let mut rungs = ladder::rungs(self.evaluator.space(), &self.search, rng);
        if rungs.is_empty() {
            return Ok(());
        }
        // The rung's risk rests on as few samples as the audit will, so each of the two gets a spare.
        let margin = (SHOWING_ERRORS + 2.0 * WIDE_SPARE_ERRORS) / libm::sqrt(samples as f64);
        let chosen =
            Climb::new(&rungs, &self.search.deviations, margin).lowest_safe(&Evidence::new());
        self.audit(rungs.swap_remove(chosen).point, samples, rng)
    }

    pub(super) fn audit_leader(&mut self, samples: u64, rng: &mut Rng) -> Result<(), Halt> {
        let (point, _) = self.leader(rng);
        self.audit(point, samples, rng)
    }

    /// Recommends `point` on so many fresh `samples`.
    fn audit(&mut self, point: Owned<S>, samples: u64, rng: &mut Rng) -> Result<(), Halt> {
        let audit = self.audit_of(point);
        self.finish_audit(&audit, Drawn::new(), samples.max(1), rng)
    }

    fn audit_of(&self, point: Owned<S>) -> Audit<S> {
        Audit { point, standing: self.start.state.whole.annex.estimate }
    }

    /// Ends an `audit` with so many more `samples` than are `drawn`.
    fn finish_audit(
        &mut self,
        audit: &Audit<S>,
        mut drawn: Drawn<C>,
        samples: u64,
        rng: &mut Rng,
    ) -> Result<(), Halt> {
        let measured = drawn.draw(audit.point.borrow(), samples, self.evaluator, rng);
        self.conclude(audit, drawn, measured)
    }

    /// Recommends the audited point. A feasible answer never gives way to an infeasible one, and the
    /// answer of an earlier epoch gives way to no worse one.
    fn conclude(
        &mut self,
        audit: &Audit<S>,
        drawn: Drawn<C>,
        measured: Result<(), Halt>,
    ) -> Result<(), Halt> {
        let audited = audit.conclude(drawn, measured, None, &self.search.jumps, self.evaluator);
        let record = &mut self.evaluator.record;
        if let Some((new, old)) = record.best.as_ref().zip(self.start.state.whole.best.as_ref()) {
            let (new, old) = (new.score(), old.score());
            let loses_feasibility = old.feasible_loss().is_some() && new.feasible_loss().is_none();
            if loses_feasibility || (self.search.is_later && new > old) {
                (record.best, record.annex.estimate) = (None, None);
            }
        }
        audited
    }

    /// Spends the rest of the epoch on an audit of the `chosen` rung, or half of it on a safer one.
    pub(super) fn audit_rung(
        &mut self,
        rungs: &[Rung<Owned<S>>],
        chosen: usize,
        mut evidence: Evidence,
        rng: &mut Rng,
    ) -> Result<(), Halt> {
        let point_at = |rung: usize| Borrow::<S::Point>::borrow(&rungs[rung].point).to_owned();
        let (total, audit) = (self.left_until(1.0).max(1), self.audit_of(point_at(chosen)));
        let (rest, mut drawn) = (total.div_ceil(2), Drawn::new());
        let measured = drawn.draw(audit.point.borrow(), total - rest, self.evaluator, rng);
        if measured.is_err() {
            return self.conclude(&audit, drawn, measured);
        }
        let limits = limits_of(&drawn.samples);
        let is_doubtful = |limit: &Estimate| {
            let error = limit.deviation() / libm::sqrt(total as f64);
            limit.mean() + SHOWING_ERRORS * error > 0.0
        };
        if limits.iter().any(is_doubtful) {
            let margin = (SHOWING_ERRORS + WIDE_SPARE_ERRORS) / libm::sqrt(rest as f64);
            let climb = Climb::new(rungs, &self.search.deviations, margin);
            climb::add(&mut evidence, chosen, limits);
            let safer = climb.lowest_safe(&evidence);
            if safer > chosen {
                return self.audit(point_at(safer), rest, rng);
            }
        }
        self.finish_audit(&audit, drawn, rest, rng)
    }
}
