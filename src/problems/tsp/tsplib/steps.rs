//! Makes a matrix of decimals whole.

use crate::problems::tsp::distances::MAX_WEIGHT;

/// What to multiply `weights` by: 1 if they are whole, or else the largest power of ten that keeps
/// them within their limit.
pub fn per_unit(weights: &[f64]) -> f64 {
    if weights.iter().all(|weight| weight.fract() == 0.0) {
        return 1.0;
    }
    let largest = weights.iter().map(|weight| weight.abs()).fold(0.0, f64::max);
    let mut power = 1.0;
    while largest * (power * 10.0) <= MAX_WEIGHT as f64 {
        power *= 10.0;
    }
    power
}
