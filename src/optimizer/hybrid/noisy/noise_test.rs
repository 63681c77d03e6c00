//! The surrogate under noise, for as long as the ranks of single samples can be trusted.

use std::borrow::Borrow;

use crate::optimizer::hybrid::colony::BatOf;
use crate::optimizer::hybrid::small::{Trials, surrogate_budget};
use crate::optimizer::race::{Scenarios, sample_each};
use crate::optimizer::{Halt, Sampler};
use crate::{Cost, Rng, SearchSpace, Solution};

/// The noise is measured after this share of the surrogate's budget.
const TEST_SHARE: f64 = 0.15;

/// So many of the best trials are then sampled again, so many times each.
const TESTED_POINTS: usize = 3;
const REPEATS: usize = 2;

/// The noise is quiet if it is under this share of the way from the best trial to the median.
const QUIET_SHARE: f64 = 0.25;

/// A trial was unlucky if another sample takes it this share of the way to the best.
const RECOVERED_SHARE: f64 = 0.7;

/// That fall must also be this many times the way from the median trial to the best.
const OUTLYING_MULTIPLE: f64 = 2.0;

#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct NoiseTest {
    /// Whether the noise has been found too quiet to upset the ranks.
    pub is_quiet: bool,
    /// The trials that there were when a poor one was last sampled again.
    retried_at: usize,
}

impl NoiseTest {
    /// Has the surrogate choose a batch and samples that, if it still may. It says whether it did.
    pub fn play_surrogate<S: SearchSpace, C: Cost>(
        &mut self,
        trials: &mut Trials<BatOf<S, C>>,
        space: &S,
        round: &mut impl Sampler<S, C>,
        rng: &mut Rng,
    ) -> Result<bool, Halt> {
        if !trials.suit_surrogate(space, round.budget()) || self.is_too_loud(trials, round, rng)? {
            return Ok(false);
        }
        let points = trials.propose(space, round, rng)?;
        // A point gets one sample, as the surrogate averages over its neighbours.
        let scenarios = Scenarios::fresh(points.len(), rng).seeds();
        if points.is_empty() {
            return Ok(false);
        }
        let samples =
            round.sample(&Vec::from_iter(points.iter().map(Borrow::borrow)), &scenarios)?;
        let batch =
            points.into_iter().zip(samples).map(|(point, sample)| Solution::new(point, sample));
        trials.learn(space, &Vec::from_iter(batch));
        Ok(true)
    }

    /// Whether there is too much noise for the ranks of single samples, which favour a point whose cost
    /// varies much. The best trials are sampled again for that, once the surrogate has had a part of its budget.
    fn is_too_loud<S: SearchSpace, C: Cost>(
        &mut self,
        trials: &Trials<BatOf<S, C>>,
        round: &mut impl Sampler<S, C>,
        rng: &mut Rng,
    ) -> Result<bool, Halt> {
        if round.noise().has_rare_events() {
            return Ok(true);
        }
        let (ranked, budget) = (trials.ranked(), round.budget());
        let is_early = (budget.spent as f64) < TEST_SHARE * surrogate_budget::<C>(budget) as f64;
        if ranked.len() < TESTED_POINTS || is_early {
            return Ok(false);
        }
        if self.has_rare_loss(trials, round, rng)? {
            self.is_quiet = false;
            return Ok(true);
        }
        if self.is_quiet {
            return Ok(false);
        }
        let best = Vec::from_iter(ranked[..TESTED_POINTS].iter().map(Solution::point));
        let repeats = sample_each(round, &best, &Scenarios::fresh(REPEATS, rng).seeds())?;
        let mut noise = 0.0;
        for (trial, samples) in ranked.iter().zip(repeats) {
            let gaps = samples.iter().map(|sample| sample.gap(trial.score()).size);
            noise +=
                gaps.filter(|gap| gap.is_finite()).sum::<f64>() / (TESTED_POINTS * REPEATS) as f64;
        }
        let spread = ranked[0].score().gap(ranked[ranked.len() / 2].score()).size;
        self.is_quiet = noise <= QUIET_SHARE * spread;
        Ok(!self.is_quiet)
    }

    /// Whether the worst of the latest trials was only unlucky, which ranks would all but ignore. It
    /// is sampled again each time that the trials have grown by half.
    fn has_rare_loss<S: SearchSpace, C: Cost>(
        &mut self,
        trials: &Trials<BatOf<S, C>>,
        round: &mut impl Sampler<S, C>,
        rng: &mut Rng,
    ) -> Result<bool, Halt> {
        let (arrivals, ranked) = (trials.arrivals(), trials.ranked());
        if 2 * arrivals.len() < 3 * self.retried_at {
            return Ok(false);
        }
        let latest = &arrivals[self.retried_at..];
        self.retried_at = arrivals.len();
        let with_loss =
            latest.iter().filter_map(|trial| Some((trial, trial.score().feasible_loss()?)));
        let Some((worst, loss)) = with_loss.max_by(|a, b| a.1.total_cmp(&b.1)) else {
            return Ok(false);
        };
        let loss_at = |rank: usize| ranked[rank].score().feasible_loss();
        let Some((least, median)) = loss_at(0).zip(loss_at(ranked.len() / 2)) else {
            return Ok(false);
        };

        let again = round.sample(&[worst.point()], &[rng.bits()])?[0].feasible_loss();
        let fall = again.map_or(0.0, |again| loss - again);
        Ok(fall > RECOVERED_SHARE * (loss - least) && fall > OUTLYING_MULTIPLE * (median - least))
    }
}
