//! Fitting a linear model.

use crate::optimizer::vectors::dot;

/// A term that adds less than this share of its own length to the earlier ones is left out.
const NEGLIGIBLE: f64 = 1e-9;

/// A model's terms, made orthogonal in their order by the method of Gram and Schmidt.
pub struct LeastSquares {
    /// Each term's values less all that the earlier terms explain, at a length of 1 or 0.
    directions: Vec<Vec<f64>>,
    /// For each term, how much of each direction up to its own it holds.
    shares: Vec<Vec<f64>>,
    /// How much of each direction the targets hold.
    explained: Vec<f64>,
    /// What is left of the targets.
    residuals: Vec<f64>,
}

/// Takes all of `direction` out of `values`, and says how much that was.
fn remove(direction: &[f64], values: &mut [f64]) -> f64 {
    let share = dot(direction, values);
    values.iter_mut().zip(direction).for_each(|(value, part)| *value -= share * part);
    share
}

impl LeastSquares {
    /// The model of these `targets` that has no terms.
    pub fn new(targets: Vec<f64>) -> Self {
        Self {
            directions: Vec::new(),
            shares: Vec::new(),
            explained: Vec::new(),
            residuals: targets,
        }
    }

    /// Adds a term with these `values`, and gives the sum of squares that it explains.
    pub fn add(&mut self, mut values: Vec<f64>) -> f64 {
        let before = libm::sqrt(dot(&values, &values));
        let mut shares = Vec::from_iter(self.directions.iter().map(|it| remove(it, &mut values)));
        let length = libm::sqrt(dot(&values, &values));
        let length = if length > NEGLIGIBLE * before { length } else { f64::INFINITY };
        values.iter_mut().for_each(|value| *value /= length);
        let explained = remove(&values, &mut self.residuals);
        shares.push(length);
        self.shares.push(shares);
        self.directions.push(values);
        self.explained.push(explained);
        explained * explained
    }

    /// The coefficient of each term.
    pub fn coefficients(&self) -> Vec<f64> {
        let mut coefficients = self.explained.clone();
        for (term, shares) in self.shares.iter().enumerate().rev() {
            coefficients[term] /= shares[term];
            for earlier in 0..term {
                coefficients[earlier] -= coefficients[term] * shares[earlier];
            }
        }
        coefficients
    }

    pub fn unexplained(&self) -> f64 {
        dot(&self.residuals, &self.residuals)
    }
}
