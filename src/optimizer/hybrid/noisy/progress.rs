//! Whether a population is still getting better, for all the noise.

use crate::optimizer::noise::Noise;
use crate::{Cost, Estimate, Score};

/// A generation sets a record if its median is below the last by this many standard errors.
const RECORD_ERRORS: f64 = 1.0;

/// A record takes this share off the samples that count as stalled.
const RECORD_CREDIT: f64 = 0.5;

/// A fall of the median is marked if it is this share of the deviation of the noise.
const MARKED_GAIN: f64 = 0.15;

/// The share of a generation's deviation that is remembered in the next.
const DEVIATION_KEPT: f64 = 0.85;

/// While the median sample falls, small generations and ranks are quickest. Only when it stalls do
/// finer differences have to be told apart.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct Progress {
    /// The median loss of the last generation that was clearly better.
    record: Option<f64>,
    /// The samples so far, less a share for each record.
    pub stalled: f64,
    /// The recent deviation of a sample, with any rare losses in it.
    deviation: f64,
    /// The median loss of the last generation that was better by a share of that deviation.
    marked_record: Option<f64>,
    /// The samples since then.
    pub since_marked_gain: f64,
}

impl Progress {
    /// Takes in the samples of a generation, of which there must be some.
    pub fn observe<C: Cost>(&mut self, samples: &[Score<C>], noise: Noise) {
        let loss = |sample: &Score<C>| {
            sample.feasible_loss().filter(|loss| !loss.is_nan()).unwrap_or(f64::INFINITY)
        };
        let mut losses = Vec::from_iter(samples.iter().map(loss));
        losses.sort_by(f64::total_cmp);
        let count = losses.len() as f64;
        // The rank of the true median has a deviation of half the root of the count.
        let bound =
            losses[(0.5 * (count + RECORD_ERRORS * libm::sqrt(count))).min(count - 1.0) as usize];
        self.watch_for_marked_gain(&losses, noise);
        self.stalled += count;
        match self.record {
            Some(record) if bound >= record => return,
            Some(_) => self.stalled *= 1.0 - RECORD_CREDIT,
            None => {}
        }
        self.record = Some(losses[losses.len() / 2]).filter(|median| median.is_finite());
    }

    /// Takes in sorted `losses`. The median may fall for ever by steps that the `noise` dwarfs.
    fn watch_for_marked_gain(&mut self, losses: &[f64], noise: Noise) {
        let finite = Estimate::of_values(losses.iter().copied().filter(|loss| loss.is_finite()));
        let deviation = finite.map(|it| it.deviation()).filter(|it| it.is_finite());
        self.deviation = deviation.unwrap_or(0.0).max(DEVIATION_KEPT * self.deviation);
        // The samples also differ by their points, which the noise between random points leaves out.
        let noise =
            if noise.was_seen() { noise.deviation.min(self.deviation) } else { self.deviation };
        let median = losses[losses.len() / 2];
        self.since_marked_gain += losses.len() as f64;
        if self.marked_record.is_none_or(|record| median < record - MARKED_GAIN * noise) {
            (self.marked_record, self.since_marked_gain) = (Some(median), 0.0);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Direction;

    #[test]
    fn only_a_clear_fall_of_the_median_is_progress() {
        let mut progress = Progress::default();
        // Of 16 samples, the eleventh must be below the record.
        let stalled = [f64::NAN, 100.0, 98.0, 97.0, 97.0, 200.0].map(|least| {
            let sample = |rank| Score::new(least + f64::from(rank), Direction::Minimize);
            progress.observe(&Vec::from_iter((0..16).map(sample)), Noise::UNMEASURED);
            progress.stalled
        });
        assert_eq!(stalled, [16.0, 32.0, 48.0, 32.0, 48.0, 64.0]);
    }
}
