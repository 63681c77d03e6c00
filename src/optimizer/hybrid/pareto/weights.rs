//! Drawing places on a front: weights for a sum, and references for a Chebyshev function.

use crate::Rng;

/// References reach this many times as far as the ends.
const STRETCH: f64 = 1.1;

pub fn even(objectives: usize) -> Vec<f64> {
    vec![1.0; objectives]
}

/// Weights that add up to 1, drawn uniformly.
pub fn any(objectives: usize, rng: &mut Rng) -> Vec<f64> {
    let mut draws = Vec::from_iter((0..objectives).map(|_| 1e-9 - libm::log(1.0 - rng.unit())));
    let sum: f64 = draws.iter().sum();
    for draw in &mut draws {
        *draw /= sum;
    }
    draws
}

/// The same, but with two objectives the `nth` falls in the widest gap between the earlier ones.
pub fn spread(objectives: usize, nth: usize, rng: &mut Rng) -> Vec<f64> {
    let share = 0.01 + 0.98 * (nth as f64 * 0.618_033_988_749_895).fract();
    if objectives == 2 { vec![share, 1.0 - share] } else { any(objectives, rng) }
}

/// The weight `one` for this `objective`, and `others` for the rest.
pub fn corner(objectives: usize, objective: usize, one: f64, others: f64) -> Vec<f64> {
    (0..objectives).map(|index| if index == objective { one } else { others }).collect()
}

/// The reference at these `weights` of a simplex that reaches a little past the ends. A front of
/// three or more objectives may be like that simplex or like its mirror image, so either is taken.
pub fn reference(mut weights: Vec<f64>, rng: &mut Rng) -> Vec<f64> {
    let stretch = STRETCH * if rng.chance(0.5) { 1.0 } else { -1.0 };
    let centre = 1.0 / weights.len() as f64;
    for weight in &mut weights {
        *weight = stretch * (*weight - centre);
    }
    weights
}

pub fn any_reference(objectives: usize, rng: &mut Rng) -> Vec<f64> {
    reference(any(objectives, rng), rng)
}
