//! The default hybrid on a small budget, where no point is to be paid for twice.
//!
//! If the space has features, a [model](surrogate) chooses the points. Otherwise, and once a larger
//! budget has had enough of that, the usual search runs, with its repeats answered [from memory](recalling).

mod candidates;
mod process;
mod recalling;
mod surrogate;
mod view;

use std::borrow::Borrow;

use super::constants::small::*;
use crate::cost::IsPareto;
use crate::optimizer::race::{Scenarios, sample_each};
use crate::optimizer::{Halt, Round};
use crate::space::{Axis, Fingerprints};
use crate::{Cost, Owned, Point, Rng, SearchSpace, Solution};
use candidates::Candidates;
pub use recalling::Recalling;
use surrogate::Surrogate;

/// Every point that has been evaluated, and what has been learnt from them.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct Trials<Found> {
    /// Best first.
    all: Vec<Found>,
    /// The same as they came, where each is in that list, and the repeats that have been answered from it.
    arrivals: Vec<Found>,
    seen: Fingerprints,
    repeats: u64,
    surrogate: Surrogate,
    /// Whether noise has been found too quiet to upset the ranks.
    pub is_quiet: bool,
    /// The trials that there were when a poor one was last sampled again.
    retried_at: usize,
}

/// What came of the model's turn.
pub enum Turn {
    /// It has evaluated a batch.
    Taken,
    /// It has had its share of the budget, or the space does not suit it.
    Over,
    /// It has found no new point, or too much noise.
    GivenUp,
}

impl<P: ?Sized + Point, C: Cost> Trials<Solution<P, C>> {
    pub fn new<S: SearchSpace<Point = P>>(space: &S, starts: &[Solution<P, C>]) -> Self {
        let mut trials = Self {
            all: Vec::new(),
            arrivals: Vec::new(),
            seen: Fingerprints::default(),
            repeats: 0,
            surrogate: Surrogate::default(),
            is_quiet: false,
            retried_at: 0,
        };
        starts.iter().take(MOST_STARTS).for_each(|start| trials.note(space, start));
        trials
    }

    /// Best first.
    pub fn all(&self) -> &[Solution<P, C>] {
        &self.all
    }

    pub fn note<S: SearchSpace<Point = P>>(&mut self, space: &S, trial: &Solution<P, C>) {
        let fingerprint = space.fingerprint(trial.point());
        if self.seen.first(fingerprint).is_none() {
            self.seen.insert(fingerprint, self.arrivals.len());
            self.arrivals.push(trial.clone());
            self.all
                .insert(self.all.partition_point(|it| it.score() <= trial.score()), trial.clone());
        }
    }

    /// Has the model choose a batch, if it is still to.
    pub fn model<S: SearchSpace<Point = P>, R: Round<S, C>>(
        &mut self,
        space: &S,
        round: &mut R,
        rng: &mut Rng,
    ) -> Result<Turn, Halt> {
        if !self.is_modelling(space, round) {
            return Ok(Turn::Over);
        }
        let is_drowned = R::MAY_BE_NOISY && round.is_noisy() && self.is_drowned(round, rng)?;
        let is_taken = !is_drowned && self.explore(space, true, round, rng)?;
        Ok(if is_taken { Turn::Taken } else { Turn::GivenUp })
    }

    fn is_modelling<S: SearchSpace<Point = P>>(&self, space: &S, round: &impl Round<S, C>) -> bool {
        if round.spent() >= modelled(round) || space.size() > MOST_MODELLED {
            return false;
        }
        let any = space.sample(&mut Rng::new(0));
        let best = self.all.first().map_or(any.borrow(), Solution::point);
        // Within bounds that only stand for none, all good points have the same features.
        !space.features(best).is_empty() && !space.axes(best).iter().any(Axis::is_vast)
    }

    /// Evaluates a batch of new points, by the model if it `is_modelling` and otherwise near the best.
    /// It says whether there were any.
    pub fn explore<S: SearchSpace<Point = P>, R: Round<S, C>>(
        &mut self,
        space: &S,
        is_modelling: bool,
        round: &mut R,
        rng: &mut Rng,
    ) -> Result<bool, Halt> {
        let mut candidates = Candidates::new(space, &self.seen, self.all.len());
        let wanted = round.batch().min(affordable(round));
        if is_modelling {
            let start = if round.spent() == 0 { round.construct(rng)? } else { None };
            start.into_iter().for_each(|start| candidates.take_if_new(start));
            self.surrogate.choose(
                &self.all,
                [round.spent(), modelled(round)],
                wanted,
                &mut candidates,
                rng,
            );
        } else if let Some(best) = self.all.first() {
            candidates.fill(best.point(), wanted, rng);
        }
        let (batch, record) = (candidates.taken, self.all.first().map(|best| best.score().clone()));
        let has_new = !batch.is_empty();
        for trial in evaluate_once(batch, round, rng)? {
            self.note(space, &trial);
        }
        self.surrogate.learn(self.all.first().map(Solution::score) < record.as_ref());
        Ok(has_new)
    }

    /// Whether there is too much noise for the ranks of single samples, which favour a point whose cost varies
    /// much. That is tested once, by sampling the best trials again when the model has had a part of its budget.
    fn is_drowned<S: SearchSpace<Point = P>>(
        &mut self,
        round: &mut impl Round<S, C>,
        rng: &mut Rng,
    ) -> Result<bool, Halt> {
        let (share, points, repeats) = NOISE_TEST;
        if round.noise().has_rare_events() {
            return Ok(true);
        }
        if self.all.len() < points || (round.spent() as f64) < share * modelled(round) as f64 {
            return Ok(false);
        }
        if self.has_rare_loss(round, rng)? {
            self.is_quiet = false;
            return Ok(true);
        }
        if self.is_quiet {
            return Ok(false);
        }
        let best = Vec::from_iter(self.all[..points].iter().map(Solution::point));
        let mut noise = 0.0;
        for (trial, samples) in
            self.all.iter().zip(sample_each(round, &best, &Scenarios::fresh(repeats, rng).seeds())?)
        {
            let gaps = samples
                .iter()
                .map(|sample| sample.gap(trial.score()).size)
                .filter(|gap| gap.is_finite());
            noise += gaps.sum::<f64>() / (points * repeats) as f64;
        }
        self.is_quiet =
            noise <= QUIET * self.all[0].score().gap(self.all[self.all.len() / 2].score()).size;
        Ok(!self.is_quiet)
    }

    /// Whether the worst of the latest trials was only unlucky, which ranks would all but ignore. It
    /// is sampled again each time that the trials have grown by half.
    fn has_rare_loss<S: SearchSpace<Point = P>>(
        &mut self,
        round: &mut impl Round<S, C>,
        rng: &mut Rng,
    ) -> Result<bool, Halt> {
        if 2 * self.arrivals.len() < 3 * self.retried_at {
            return Ok(false);
        }
        let latest = &self.arrivals[std::mem::replace(&mut self.retried_at, self.arrivals.len())..];
        let with_loss =
            latest.iter().filter_map(|trial| Some((trial, trial.score().feasible_loss()?)));
        let worst = with_loss.max_by(|a, b| a.1.total_cmp(&b.1));
        let loss_at = |rank: usize| self.all[rank].score().feasible_loss();
        let (Some((worst, loss)), Some(least), Some(median)) =
            (worst, loss_at(0), loss_at(self.all.len() / 2))
        else {
            return Ok(false);
        };
        let again = round.sample(&[worst.point()], &[rng.bits()])?[0].feasible_loss();
        let fall = again.map_or(0.0, |again| loss - again);
        Ok(fall > RECOVERED * (loss - least) && fall > OUTLYING * (median - least))
    }

    /// The trials that the model thinks best, as it sees through noise.
    pub fn favourites<S: SearchSpace<Point = P>>(&self, space: &S) -> Vec<P::Owned> {
        let order = self.surrogate.by_mean(space, &self.all);
        order.into_iter().take(3).map(|trial| self.all[trial].point().to_owned()).collect()
    }
}

/// How many points are worth building: those that the budget allows, or one to learn that it is spent.
fn affordable<S: SearchSpace, C: Cost>(round: &impl Round<S, C>) -> usize {
    round.left().map_or(usize::MAX, |left| left.max(1).try_into().unwrap_or(usize::MAX))
}

/// The evaluations for which the model chooses. Past a few hundred, the usual search makes more of them.
fn modelled<S: SearchSpace, C: Cost>(round: &impl Round<S, C>) -> u64 {
    let (most, opening) = MODELLED[usize::from(C::IS_PARETO)];
    let budget = round.left().map_or(most, |left| left.saturating_add(round.spent()));
    if budget <= most { budget.max(round.spent() + 1) } else { opening }
}

/// Under noise a point gets one sample, as the model averages over its neighbours.
fn evaluate_once<S: SearchSpace, C: Cost, R: Round<S, C>>(
    points: Vec<Owned<S>>,
    round: &mut R,
    rng: &mut Rng,
) -> Result<Vec<Solution<S::Point, C>>, Halt> {
    if !R::MAY_BE_NOISY || !round.is_noisy() {
        return round.evaluate_all(points);
    }
    let scenarios = Scenarios::fresh(points.len(), rng).seeds();
    let samples = round.sample(&Vec::from_iter(points.iter().map(Borrow::borrow)), &scenarios)?;
    Ok(points
        .into_iter()
        .zip(samples)
        .map(|(point, sample)| Solution::new(point, sample))
        .collect())
}
