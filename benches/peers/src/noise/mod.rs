//! Problems whose cost is a random sample, and whose true mean is known.

pub mod functions;
pub mod held_out;
pub mod ours;
pub mod skewed_held_out;
pub mod skewed_tuning;
pub mod skewed_validation;
pub mod tuning;
pub mod validation;

use rand::Rng;

use crate::dice::Dice;

/// The points of a simulation, each passed as a slice of `f64`. Bounds are inclusive.
#[derive(Clone, Debug, PartialEq)]
pub enum Domain {
    /// Whole numbers within these bounds.
    Integers(Vec<(i64, i64)>),
    /// Reals within these bounds.
    Reals(Vec<(f64, f64)>),
    /// So many values, each 0 or 1.
    Bits(usize),
    /// An order of so many items, numbered from 0.
    Permutation(usize),
}

/// A random cost, whose mean is to be minimised.
pub trait Model: Send + Sync {
    /// The cost of one run at `x`.
    fn sample(&self, x: &[f64], rng: &mut dyn Rng) -> f64;

    /// The expected cost at `x`, for judging a result.
    fn mean(&self, x: &[f64]) -> f64;
}

/// A noisy problem.
pub struct Simulation {
    /// Its name in tables.
    pub name: &'static str,
    /// Its points.
    pub domain: Domain,
    /// The least mean, or the least known.
    pub optimum: f64,
    /// Whether the same random stream gives correlated noise at two points.
    pub shares_noise: bool,
    /// Its cost.
    pub model: Box<dyn Model>,
}

/// Whether common random numbers help.
#[derive(Clone, Copy, PartialEq)]
enum Noise {
    Shared,
    Separate,
}

impl Simulation {
    fn new(
        name: &'static str,
        domain: Domain,
        optimum: f64,
        noise: Noise,
        sample: impl Fn(&[f64], &mut Dice) -> f64 + Send + Sync + 'static,
        mean: impl Fn(&[f64]) -> f64 + Send + Sync + 'static,
    ) -> Self {
        let model = Box::new(Closures { noise, sample, mean });
        Self { name, domain, optimum, shares_noise: noise == Noise::Shared, model }
    }
}

struct Closures<S, M> {
    noise: Noise,
    sample: S,
    mean: M,
}

impl<S, M> Model for Closures<S, M>
where
    S: Fn(&[f64], &mut Dice) -> f64 + Send + Sync,
    M: Fn(&[f64]) -> f64 + Send + Sync,
{
    fn sample(&self, x: &[f64], rng: &mut dyn Rng) -> f64 {
        let mut seed = rng.next_u64();
        if self.noise == Noise::Separate {
            seed = x.iter().fold(seed, |seed, x| Dice::new(seed ^ x.to_bits()).0.next_u64());
        }
        (self.sample)(x, &mut Dice::new(seed))
    }

    fn mean(&self, x: &[f64]) -> f64 {
        (self.mean)(x)
    }
}

/// Weights as probabilities.
fn normalised(weights: impl Iterator<Item = f64>) -> Vec<f64> {
    let weights = Vec::from_iter(weights);
    let total: f64 = weights.iter().sum();
    weights.iter().map(|weight| weight / total).collect()
}

/// The odds of a Poisson count, given that it is at most `most`.
fn poisson(rate: f64, most: usize) -> Vec<f64> {
    normalised(
        (0..=most).scan(1.0, |term, count| {
            Some(std::mem::replace(term, *term * rate / (count + 1) as f64))
        }),
    )
}

/// The odds of `combine` of two independent counts.
fn combined(first: &[f64], second: &[f64], combine: impl Fn(usize, usize) -> usize) -> Vec<f64> {
    let mut odds = Vec::new();
    for (b, q) in second.iter().enumerate().filter(|(_, q)| **q > 0.0) {
        for (a, p) in first.iter().enumerate() {
            let count = combine(a, b);
            odds.resize(odds.len().max(count + 1), 0.0);
            odds[count] += p * q;
        }
    }
    odds
}

/// The mean of a function of a count with these odds.
fn expected(odds: &[f64], of: impl Fn(usize) -> f64) -> f64 {
    odds.iter().enumerate().map(|(count, odds)| odds * of(count)).sum()
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn distance(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| (a - b).powi(2)).sum::<f64>().sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each simulation, with a random point.
    fn starts() -> impl Iterator<Item = (Simulation, Vec<f64>)> {
        let sets = [
            tuning::all(),
            validation::all(),
            held_out::all(),
            skewed_tuning::all(),
            skewed_validation::all(),
            skewed_held_out::all(),
        ];
        sets.into_iter().flatten().map(|simulation| {
            let start = match &simulation.domain {
                Domain::Integers(bounds) => bounds.iter().map(|bounds| bounds.0 as f64).collect(),
                Domain::Reals(bounds) => bounds.iter().map(|bounds| bounds.0).collect(),
                Domain::Bits(size) => vec![0.0; *size],
                Domain::Permutation(size) => (0..*size).map(|item| item as f64).collect(),
            };
            let dice = &mut Dice::new(1);
            let point = (0..500).fold(start, |x: Vec<f64>, _| step(&simulation.domain, &x, dice));
            (simulation, point)
        })
    }

    fn step(domain: &Domain, x: &[f64], dice: &mut Dice) -> Vec<f64> {
        let (mut x, i, j) = (x.to_vec(), dice.below(x.len()), dice.below(x.len()));
        let shift = dice.between(-0.7, 0.7).powi(3);
        let moved = |x: f64, low: f64, high: f64| (x + shift * (high - low)).clamp(low, high);
        match domain {
            Domain::Integers(of) => x[i] = moved(x[i], of[i].0 as f64, of[i].1 as f64).round(),
            Domain::Reals(of) => x[i] = moved(x[i], of[i].0, of[i].1),
            Domain::Bits(_) => x[i] = 1.0 - x[i],
            Domain::Permutation(_) => x.swap(i, j),
        }
        x
    }

    fn climb(simulation: &Simulation, start: &[f64], steps: usize) -> Vec<f64> {
        let dice = &mut Dice::new(2);
        let (mut best, mut least) = (start.to_vec(), f64::INFINITY);
        for _ in 0..steps {
            let next = step(&simulation.domain, &best, dice);
            let mean = simulation.model.mean(&next);
            if mean <= least {
                (best, least) = (next, mean);
            }
        }
        best
    }

    fn errors(model: &dyn Model, x: &[f64], count: u64) -> Vec<f64> {
        let mean = model.mean(x);
        (0..count).map(|seed| model.sample(x, &mut Dice::new(seed).0) - mean).collect()
    }

    #[test]
    fn samples_average_to_the_mean() {
        for (simulation, start) in starts() {
            for x in [climb(&simulation, &start, 50), start] {
                let errors = errors(&*simulation.model, &x, 5000);
                // The 1 allows for an outcome so rare that it never came up.
                let score = errors.iter().sum::<f64>() / (1.0 + dot(&errors, &errors)).sqrt();
                assert!(score.abs() < 4.0, "{}: {score} standard errors", simulation.name);
            }
        }
    }

    #[test]
    fn climbing_does_not_beat_the_optimum() {
        for (simulation, start) in starts() {
            let least = simulation.model.mean(&climb(&simulation, &start, 300));
            assert!(least >= simulation.optimum - 1e-9, "{}: {least}", simulation.name);
        }
    }

    #[test]
    fn noise_is_correlated_only_where_it_is_shared() {
        for (simulation, start) in starts() {
            let (best, dice) = (climb(&simulation, &start, 50), &mut Dice::new(3));
            let near = (0..).map(|_| step(&simulation.domain, &best, dice)).find(|x| *x != best);
            let [a, b] = [near.unwrap(), best].map(|x| errors(&*simulation.model, &x, 2000));
            let correlation = dot(&a, &b) / (dot(&a, &a) * dot(&b, &b)).sqrt();
            let expected = if simulation.shares_noise { 0.5..1.01 } else { -0.1..0.1 };
            assert!(expected.contains(&correlation), "{}: {correlation}", simulation.name);
        }
    }
}
