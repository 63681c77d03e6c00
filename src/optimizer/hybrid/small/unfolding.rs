//! Equalities. A constraint `|h| - tolerance` has a corner just where it holds, which no smooth model
//! can follow. So each amount is given back the sign of its `h`, and `h` is modelled.

use super::kernel::Kernel;
use super::process::{Precision, Process, dot};
use crate::Rng;

/// A constraint may be an equality if its largest slack is under this share of its largest violation.
const NARROW: f64 = 0.2;

/// So many planes are tried as the first guess at where the sign changes.
const PLANES: usize = 24;

/// The values of `h` at some points, and how far from 0 it may be.
pub struct Unfolded {
    pub values: Vec<f64>,
    pub tolerance: f64,
}

/// The signed values that are smoothest under this `kernel`, if both signs are among them.
pub fn unfold(
    kernel: &Kernel,
    points: &[&[f64]],
    amounts: &[f64],
    rng: &mut Rng,
) -> Option<Unfolded> {
    let largest = amounts.iter().copied().fold(0.0, f64::max);
    let slack = amounts.iter().fold(0.0, |slack: f64, &amount| slack.max(-amount));
    if slack >= NARROW * largest {
        return None;
    }
    let roughness = Roughness::new(&Process::new(kernel, points).precision());
    let sizes = Vec::from_iter(amounts.iter().map(|amount| (amount + slack) / largest));
    let nearest = (0..sizes.len()).min_by(|&a, &b| sizes[a].total_cmp(&sizes[b]))?;

    let mut smoothest = (roughness.of(&sizes), sizes.clone());
    for _ in 0..PLANES {
        let mut signed = split(points, &sizes, nearest, rng);
        roughness.flip_while_smoother(&mut signed);
        let value = roughness.of(&signed);
        if value < smoothest.0 {
            smoothest = (value, signed);
        }
    }
    let (_, signed) = smoothest;
    let signs = Vec::from_iter(signed.iter().map(|value| value.signum()));
    if signs.iter().all(|&sign| sign == signs[0]) {
        return None;
    }
    // The tolerance is at least the largest slack. Any more is what closes the step between the two sides.
    let pulls = roughness.times(&signs);
    let more = (-dot(&pulls, &signed) / dot(&pulls, &signs)).clamp(0.0, NARROW);
    let values = signed.iter().zip(&signs).map(|(value, sign)| (value + sign * more) * largest);
    Some(Unfolded { values: values.collect(), tolerance: slack + more * largest })
}

/// The `sizes`, each with the sign of its side of a random plane through the `nearest` point.
fn split(points: &[&[f64]], sizes: &[f64], nearest: usize, rng: &mut Rng) -> Vec<f64> {
    let centre = points[nearest];
    let offset =
        |point: &[f64]| Vec::from_iter(point.iter().zip(centre).map(|(at, centre)| at - centre));
    // The direction in which the size rises most steeply is near the plane's normal.
    let steepness =
        |at: usize| sizes[at] / (libm::sqrt(dot(&offset(points[at]), &offset(points[at]))) + 1e-12);
    let drawn = [(); 3].map(|()| rng.below(points.len()));
    let steepest = drawn.into_iter().max_by(|&a, &b| steepness(a).total_cmp(&steepness(b)));
    let normal = offset(points[steepest.unwrap_or(0)]);
    points
        .iter()
        .zip(sizes)
        .map(|(point, size)| size.copysign(dot(&offset(point), &normal)))
        .collect()
}

/// The quadratic form by which a process finds some values unlikely, whatever their level.
struct Roughness(Vec<Vec<f64>>);

impl Roughness {
    fn new(precision: &Precision) -> Self {
        let mut rows = precision.rows();
        let sums = Vec::from_iter(rows.iter().map(|row| row.iter().sum::<f64>()));
        let total: f64 = sums.iter().sum();
        for (row, own) in rows.iter_mut().zip(&sums) {
            row.iter_mut().zip(&sums).for_each(|(entry, other)| *entry -= own * other / total);
        }
        Self(rows)
    }

    fn times(&self, values: &[f64]) -> Vec<f64> {
        self.0.iter().map(|row| dot(row, values)).collect()
    }

    fn of(&self, values: &[f64]) -> f64 {
        dot(values, &self.times(values))
    }

    fn flip_while_smoother(&self, values: &mut [f64]) {
        let mut pulls = self.times(values);
        for _ in 0..values.len() {
            let gain = |at: usize| values[at] * (pulls[at] - self.0[at][at] * values[at]);
            let best = (0..values.len()).max_by(|&a, &b| gain(a).total_cmp(&gain(b)));
            let Some(at) = best.filter(|&at| gain(at) > 0.0) else { return };
            pulls
                .iter_mut()
                .zip(&self.0[at])
                .for_each(|(pull, entry)| *pull -= 2.0 * values[at] * entry);
            values[at] = -values[at];
        }
    }
}
