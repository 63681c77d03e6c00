//! Problems with several objectives, and the methods that are compared on them.

mod arena;
mod cache;
mod dominance;
pub mod genoxide;
pub mod held_out;
mod library;
mod lineup;
pub mod measure;
pub mod ours;
pub mod published;
pub mod tuning;

use std::ops::RangeInclusive;

/// The most objectives of a problem. Each count is compiled apart, so there are only 2, 3 and 5.
pub const MOST_OBJECTIVES: usize = 5;

/// A point's objectives, and then zeros.
pub type Values = [f64; MOST_OBJECTIVES];

/// The feasible points of a run that no other dominates.
pub type Front = Vec<Values>;

/// What a point costs. Every objective is minimised.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Reading {
    /// The objectives, and then zeros.
    pub values: [f64; MOST_OBJECTIVES],
    /// How far the constraints are broken, or 0.
    pub violation: f64,
}

impl Reading {
    /// The reading of a feasible point.
    pub fn of(objectives: impl IntoIterator<Item = f64>) -> Self {
        let mut values = [0.0; MOST_OBJECTIVES];
        values.iter_mut().zip(objectives).for_each(|(slot, value)| *slot = value);
        Self { values, violation: 0.0 }
    }

    /// The same, for a point that breaks the constraints by `excess` if that is above 0.
    pub fn violating(self, excess: f64) -> Self {
        Self { violation: excess.max(0.0), ..self }
    }
}

/// A plain closure on points of the type `P`.
pub type Function<P> = Box<dyn Fn(&P) -> Reading + Send + Sync>;

/// A space, and the function on it.
pub enum Objectives {
    /// Strings of so many bits.
    Bits(usize, Function<[bool]>),
    /// Orders of so many items.
    Permutation(usize, Function<[usize]>),
    /// Integers within these bounds, which are mere labels if the flag is set.
    Integers(Vec<RangeInclusive<i64>>, bool, Function<[i64]>),
    /// Reals within these bounds.
    Reals(Vec<RangeInclusive<f64>>, Function<[f64]>),
}

/// A problem with several objectives.
pub struct Problem {
    /// Its name in tables.
    pub name: String,
    /// How many objectives it has.
    pub count: usize,
    /// Its space and function.
    pub objectives: Objectives,
    /// The point from which hypervolume is measured, and the volume that counts as 1, if published.
    pub yardstick: Option<(Vec<f64>, f64)>,
}

impl Problem {
    /// A problem with no published yardstick.
    pub fn new(name: impl Into<String>, count: usize, objectives: Objectives) -> Self {
        Self { name: name.into(), count, objectives, yardstick: None }
    }

    /// The evaluations that each method gets.
    pub fn budget(&self) -> u64 {
        if matches!(self.objectives, Objectives::Reals(..)) { 25_000 } else { 100_000 }
    }
}
