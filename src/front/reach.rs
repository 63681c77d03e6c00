//! A quick measure of a front, which shows progress in any number of objectives.

use super::Cloud;
use crate::Rng;

/// The directions in which a front is measured.
const RAYS: usize = 1 << 10;

impl Cloud {
    /// The mean distance from `reference` to the edge of what the points dominate, over a fixed set
    /// of directions. This is the R2 indicator, with a Chebyshev function for each direction.
    ///
    /// A hypervolume is the mean of such distances to the power of the objectives. Among many, a few
    /// directions decide it, and it still grows by a large share when the front barely moves.
    #[inline]
    pub fn mean_reach(&self, reference: &[f64]) -> f64 {
        let boxes = self.boxes(reference);
        let mut rng = Rng::new(0);
        let mut total = 0.0;
        for ray in 0..RAYS {
            // The ray ends on a far face of the unit cube.
            let face = ray % self.objectives;
            let slowness =
                |objective| if objective == face { 1.0 } else { 1.0 / (1.0 - rng.unit()) };
            let slowness: Vec<f64> = (0..self.objectives).map(slowness).collect();
            let mut farthest = 0.0;
            for sides in &boxes {
                let limits = || sides.iter().zip(&slowness).map(|(side, slowness)| side * slowness);
                if limits().all(|limit| limit > farthest) {
                    farthest = limits().fold(f64::INFINITY, f64::min);
                }
            }
            total += farthest;
        }
        total / RAYS as f64
    }
}
