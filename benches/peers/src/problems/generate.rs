//! The random draws from which generated problems are made.

use microbat::Constrained;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use std::ops::RangeInclusive;

use super::{Problem, Reading};

/// The most bits of a disguised problem, so that its plain form fits on the stack.
const MAX_DISGUISED_BITS: usize = 1000;

/// A portable random stream: an instance is the same on every machine.
pub struct Draws(Xoshiro256PlusPlus);

impl Draws {
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    pub fn integers(&mut self, count: usize, range: RangeInclusive<i32>) -> Vec<i32> {
        (0..count).map(|_| self.0.random_range(range.clone())).collect()
    }

    pub fn real(&mut self, range: RangeInclusive<f64>) -> f64 {
        self.0.random_range(range)
    }

    /// Sizes from 1 to below `10^decades`, with each decade as likely as any other.
    pub fn magnitudes(&mut self, count: usize, decades: u32) -> Vec<i32> {
        let mut size = || self.0.random_range(1..10) * 10_i32.pow(self.0.random_range(0..decades));
        (0..count).map(|_| size()).collect()
    }

    pub fn order(&mut self, size: usize) -> Vec<usize> {
        let mut order: Vec<usize> = (0..size).collect();
        order.shuffle(&mut self.0);
        order
    }

    /// `count` different numbers below `size`.
    pub fn distinct(&mut self, count: usize, size: usize) -> Vec<usize> {
        self.order(size)[..count].to_vec()
    }

    /// Up to `count` different edges, without loops, of a graph of `vertices`.
    pub fn edges(&mut self, count: usize, vertices: usize) -> Vec<(usize, usize)> {
        let mut pairs: Vec<_> = (0..vertices).flat_map(|v| (0..v).map(move |u| (u, v))).collect();
        pairs.shuffle(&mut self.0);
        pairs.truncate(count);
        pairs
    }

    /// Points in a square of side 1,000.
    pub fn places(&mut self, count: usize) -> Vec<[f64; 2]> {
        self.integers(2 * count, 0..=1000)
            .chunks(2)
            .map(|xy| [xy[0].into(), xy[1].into()])
            .collect()
    }
}

/// The distance between two places, rounded to the nearest integer.
pub fn distance(a: [f64; 2], b: [f64; 2]) -> i32 {
    let (dx, dy) = (a[0] - b[0], a[1] - b[1]);
    (dx * dx + dy * dy).sqrt().round() as i32
}

/// The distances between all `places`, row by row.
pub fn distances(places: &[[f64; 2]]) -> Vec<i32> {
    places.iter().flat_map(|&a| places.iter().map(move |&b| distance(a, b))).collect()
}

/// The sum of the `values` whose bit is set.
pub fn chosen_sum(values: &[i32], bits: &[bool]) -> i32 {
    values.iter().zip(bits).map(|(&value, &bit)| value & -i32::from(bit)).sum()
}

/// The same function with a plain cost, which pays `fine` for each unit of violation.
pub fn fined<P: ?Sized>(fine: f64, cost: impl Fn(&P) -> Constrained<f64>) -> impl Fn(&P) -> f64 {
    move |point| {
        let cost = cost(point);
        cost.value() + fine * cost.violation()
    }
}

/// A constrained cost of whole numbers.
pub fn constrained(value: i32, violation: i32) -> Constrained<f64> {
    Constrained::new(value.into(), violation.into())
}

/// A bit problem with its positions shuffled and a random mask applied, so that a bias towards
/// ones or towards index order cannot pass for skill.
pub(super) fn disguised<R: Reading>(
    name: String,
    size: usize,
    plain: impl Fn(&[bool]) -> R + Send + Sync + 'static,
) -> Problem {
    let mut draws = Draws::new(size as u64);
    let mask = draws.integers(size, 0..=1).into_iter().map(|bit| bit == 1);
    let sources: Vec<(usize, bool)> = draws.order(size).into_iter().zip(mask).collect();
    Problem::bits(name, size, move |bits| {
        let mut unmasked = [false; MAX_DISGUISED_BITS];
        for (bit, &(source, flipped)) in unmasked.iter_mut().zip(&sources) {
            *bit = bits[source] ^ flipped;
        }
        plain(&unmasked[..size])
    })
}

#[cfg(test)]
pub mod tests {
    use super::super::Objective;
    use super::*;

    /// The value of a disguised problem at the point whose plain form is `plain`.
    pub fn plain_value(problem: &Problem, plain: &[bool]) -> f64 {
        plain_cost(problem, plain).value()
    }

    pub fn plain_cost(problem: &Problem, plain: &[bool]) -> Constrained<f64> {
        let mut draws = Draws::new(plain.len() as u64);
        let mask = draws.integers(plain.len(), 0..=1);
        let mut point = plain.to_vec();
        for (index, source) in draws.order(plain.len()).into_iter().enumerate() {
            point[source] = plain[index] ^ (mask[index] == 1);
        }
        let Objective::Bits(value) = &problem.objective else { panic!("not a bit problem") };
        value(&point)
    }

    /// The cost of a problem whose points are lists of items.
    pub fn list_cost(problem: &Problem, list: &[usize]) -> Constrained<f64> {
        match &problem.objective {
            Objective::Permutation(f) | Objective::Subset(_, f) | Objective::User(_, f) => f(list),
            _ => panic!("not a list of items"),
        }
    }

    /// The value of a permutation problem at `order`.
    pub fn order_value(problem: &Problem, order: &[usize]) -> f64 {
        list_cost(problem, order).value()
    }

    /// The cost of a problem of integers or labels.
    pub fn gene_cost(problem: &Problem, genes: &[i64]) -> Constrained<f64> {
        let Objective::Integers(_, f) = &problem.objective else { panic!("not integers") };
        f(genes)
    }
}
