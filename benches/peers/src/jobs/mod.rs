//! Problems with mixed variables, of the kind that people tune with 100 to 300 evaluations.

pub mod held_out;
pub mod optuna;
pub mod ours;
pub mod tuning;

use crate::dice::Dice;

/// What a run that diverges costs.
const DIVERGED: f64 = 1e12;

/// One setting of a job. Bounds are inclusive.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Variable {
    /// A real within these bounds.
    Real(f64, f64),
    /// A real within these positive bounds, whose order of magnitude is what matters.
    LogReal(f64, f64),
    /// A whole number within these bounds.
    Integer(i64, i64),
    /// The index of one of so many options, which have no order.
    Choice(usize),
    /// 0 or 1.
    Bit,
}

impl Variable {
    /// The value that lies `share` of the way through the range, for a share from 0 to 1.
    pub fn at(self, share: f64) -> f64 {
        let nth = |count: f64| (share * count).floor().min(count - 1.0);
        match self {
            Self::Real(low, high) => low + share * (high - low),
            Self::LogReal(low, high) => low * (high / low).powf(share),
            Self::Integer(low, high) => low as f64 + nth((high - low + 1) as f64),
            Self::Choice(count) => nth(count as f64),
            Self::Bit => nth(2.0),
        }
    }
}

/// A deterministic and finite cost of one value for each variable.
pub type Cost = Box<dyn Fn(&[f64]) -> f64 + Send + Sync>;

/// Something to tune.
pub struct Job {
    /// Its name in tables.
    pub name: &'static str,
    /// Its settings.
    pub variables: Vec<Variable>,
    /// What to minimise.
    pub cost: Cost,
}

impl Job {
    /// The cost takes an array, so that it can name the values in a pattern.
    fn new<const N: usize>(
        name: &'static str,
        variables: [Variable; N],
        cost: impl Fn([f64; N]) -> f64 + Send + Sync + 'static,
    ) -> Self {
        let cost = move |x: &[f64]| {
            // `min` replaces NaN too.
            cost(x.try_into().expect("one value for each variable")).min(DIVERGED)
        };
        Self { name, variables: variables.into(), cost: Box::new(cost) }
    }

    /// The costs of so many random points, which are the same at each call.
    fn probe(&self, count: usize) -> Vec<f64> {
        let mut dice = Dice::new(0);
        let mut point = || Vec::from_iter(self.variables.iter().map(|of| of.at(dice.unit())));
        (0..count).map(|_| (self.cost)(&point())).collect()
    }
}

impl Dice {
    /// Draws that change with every value, as a benchmark's jitter does.
    fn at(point: &[f64]) -> Self {
        Self::new(hash(point.iter().flat_map(|&x| (x as f32 + 0.0).to_le_bytes())))
    }
}

/// FNV-1a, because the standard library's hash may change between releases.
pub(crate) fn hash(bytes: impl Iterator<Item = u8>) -> u64 {
    bytes.fold(0xcbf2_9ce4_8422_2325, |sum, byte| {
        (sum ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    })
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len();
    values.sum::<f64>() / count as f64
}

/// How far loads, each a share of its limit, are over their limits in all.
fn excess(loads: &[f64]) -> f64 {
    loads.iter().map(|load| (load - 1.0).max(0.0)).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn costs_are_finite_repeatable_and_varied() {
        for job in tuning::all().into_iter().chain(held_out::all()) {
            let costs = job.probe(30);
            let corners = [0.0, 1.0].map(|share| {
                (job.cost)(&Vec::from_iter(job.variables.iter().map(|of| of.at(share))))
            });
            assert!(costs.iter().chain(&corners).all(|cost| cost.is_finite()), "{}", job.name);
            assert!(costs.iter().any(|&cost| cost != costs[0]), "{}", job.name);
            assert_eq!(costs, job.probe(30), "{}", job.name);
        }
    }
}
