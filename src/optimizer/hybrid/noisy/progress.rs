//! Whether a population is still getting better, for all the noise.

use super::super::constants::population::{CREDIT, PROGRESS};
use crate::sorting::sort_by;
use crate::{Cost, Score};

/// While the median sample falls, small generations and ranks are quickest. Only when it stalls do
/// finer differences have to be told apart.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct Progress {
    /// The median loss of the last generation that was clearly better.
    record: Option<f64>,
    /// The samples so far, less a share for each record.
    pub stalled: f64,
}

impl Progress {
    /// Takes in the samples of a generation, of which there must be some.
    pub fn observe<C: Cost>(&mut self, samples: &[Score<C>]) {
        let loss = |sample: &Score<C>| {
            sample.feasible_loss().filter(|loss| !loss.is_nan()).unwrap_or(f64::INFINITY)
        };
        let mut losses = Vec::from_iter(samples.iter().map(loss));
        sort_by(&mut losses, f64::total_cmp);
        let count = losses.len() as f64;
        // The rank of the true median has a deviation of half the root of the count.
        let bound =
            losses[(0.5 * (count + PROGRESS * libm::sqrt(count))).min(count - 1.0) as usize];
        self.stalled += count;
        match self.record {
            Some(record) if bound >= record => return,
            Some(_) => self.stalled *= 1.0 - CREDIT,
            None => {}
        }
        self.record = Some(losses[losses.len() / 2]).filter(|median| median.is_finite());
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
            progress.observe(&Vec::from_iter((0..16).map(sample)));
            progress.stalled
        });
        assert_eq!(stalled, [16.0, 32.0, 48.0, 32.0, 48.0, 64.0]);
    }
}
