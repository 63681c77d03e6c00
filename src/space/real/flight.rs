//! How a bat moves through real vectors.

use super::RealSpace;
use crate::Rng;

/// The steps of a local walk span this many powers of ten.
const MAGNITUDES: f64 = 12.0;

impl RealSpace {
    pub(super) fn accelerate(
        &self,
        bat: &[f64],
        velocity: &mut Vec<f64>,
        best: &[f64],
        frequency: f64,
    ) -> Vec<f64> {
        velocity.resize(bat.len(), 0.0);
        let fly = |(gene, speed): (usize, &mut f64)| {
            // Halving first keeps the difference finite.
            let pull = (best[gene] / 2.0 - bat[gene] / 2.0) * frequency * 2.0;
            *speed = (*speed + pull).clamp(-self.radius(gene), self.radius(gene));
            self.confine(gene, bat[gene] + *speed)
        };
        velocity.iter_mut().enumerate().map(fly).collect()
    }

    pub(super) fn jitter(&self, point: &mut [f64], loudness: f64, rng: &mut Rng) {
        let scale = loudness * libm::exp10(-MAGNITUDES * rng.unit());
        for (gene, value) in point.iter_mut().enumerate() {
            let reach = self.axis(gene, *value).scale();
            *value = self.confine(gene, *value + scale * rng.normal() * reach);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::SearchSpace;

    #[test]
    fn velocity_builds_up_towards_the_best_within_the_bounds() {
        let (space, mut velocity) = (RealSpace::new([0.0..=10.0, 0.0..=10.0]), Vec::new());
        let mut fly = || space.accelerate(&[1.0, 4.0], &mut velocity, &[9.0, 1.0], 0.5);
        assert_eq!([fly(), fly(), fly()], [[5.0, 2.5], [6.0, 1.0], [6.0, 0.0]]);
        assert_eq!(velocity, [5.0, -4.5]);
    }

    #[test]
    fn the_widest_bounds_do_not_overflow() {
        let (space, rng) = (RealSpace::new([f64::MIN..=f64::MAX]), &mut Rng::new(0));
        let mut velocity = Vec::new();
        for frequency in [0.0, 100.0, 1.0] {
            for (from, to) in [(f64::MIN, f64::MAX), (f64::MAX, f64::MIN)] {
                let mut point = space.accelerate(&[from], &mut velocity, &[to], frequency);
                assert!(velocity[0].is_finite() && space.fault(&point).is_none());
                space.jitter(&mut point, 1.0, rng);
                assert_eq!(space.fault(&point), None);
            }
        }
    }
}
