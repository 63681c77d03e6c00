//! Operators on real and integer genes.

use super::{Crossover, Mutation};
use crate::error::ensure_within;
use crate::space::genes::for_each_by_chance;
use crate::{IntegerSpace, RealSpace, Result, Rng, SearchSpace};

/// The largest distribution index. Far below it, children are already all but copies.
const TOP_INDEX: f64 = 1e6;

/// The chance that a gene mutates; if it is unset, one in the number of genes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Rate(Option<f64>);

impl Rate {
    fn for_each(self, genes: usize, rng: &mut Rng, change: impl FnMut(usize, &mut Rng)) {
        for_each_by_chance(genes, self.0.unwrap_or(1.0 / genes as f64), rng, change);
    }

    fn validate(self) -> Result<()> {
        ensure_within("rate", self.0.unwrap_or(0.0), 0.0..=1.0)
    }
}

/// SBX, the simulated binary crossover of Deb and Agrawal (1995), and the usual one for reals.
///
/// Each gene of the first parent is crossed with probability 1/2. It then lands near one parent's
/// value or the other's, as often between the two as outside them. A value past a bound stops on it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SimulatedBinaryCrossover {
    index: f64,
}

impl SimulatedBinaryCrossover {
    /// The crossover with this distribution `index`, from 0 to a million: the higher, the nearer a
    /// child is to a parent. The default is 15.
    pub fn new(index: f64) -> Self {
        Self { index }
    }
}

impl Default for SimulatedBinaryCrossover {
    fn default() -> Self {
        Self::new(RealSpace::USUAL_INDEX)
    }
}

impl Crossover<RealSpace> for SimulatedBinaryCrossover {
    fn cross(&self, space: &RealSpace, a: &[f64], b: &[f64], rng: &mut Rng) -> Vec<f64> {
        space.simulated_binary(a, b, self.index, rng)
    }

    fn validate(&self, _: &RealSpace) -> Result<()> {
        ensure_within("index", self.index, 0.0..=TOP_INDEX)
    }
}

/// The polynomial mutation of Deb and Goyal (1996): by default, each of `n` genes moves with
/// probability `1 / n`, by at most the width of its range. A value past a bound stops on it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PolynomialMutation {
    rate: Rate,
    index: f64,
}

impl PolynomialMutation {
    /// Moves each gene with probability `rate`, from 0 to 1.
    pub fn new(rate: f64) -> Self {
        Self { rate: Rate(Some(rate)), ..Self::default() }
    }

    /// The distribution index, from 0 to a million, and 20 by default. The mean step is
    /// `1 / (index + 2)` of the range.
    #[must_use]
    pub fn index(self, index: f64) -> Self {
        Self { index, ..self }
    }
}

impl Default for PolynomialMutation {
    fn default() -> Self {
        Self { rate: Rate(None), index: 20.0 }
    }
}

impl Mutation<RealSpace> for PolynomialMutation {
    fn mutate(&self, space: &RealSpace, point: &mut [f64], rng: &mut Rng) {
        self.rate.for_each(point.len(), rng, |gene, rng| {
            let length = 1.0 - libm::pow(rng.unit(), 1.0 / (self.index + 1.0));
            shift(space, point, gene, if rng.chance(0.5) { length } else { -length });
        });
    }

    fn validate(&self, _: &RealSpace) -> Result<()> {
        self.rate.validate()?;
        ensure_within("index", self.index, 0.0..=TOP_INDEX)
    }
}

/// Adds normal noise: by default, to each of `n` genes with probability `1 / n`. A value past a
/// bound stops on it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GaussianMutation {
    rate: Rate,
    deviation: f64,
}

impl GaussianMutation {
    /// Moves each gene with probability `rate`, from 0 to 1.
    pub fn new(rate: f64) -> Self {
        Self { rate: Rate(Some(rate)), ..Self::default() }
    }

    /// The standard deviation as a share of each gene's range, from 0 to 1, and 0.1 by default.
    #[must_use]
    pub fn deviation(self, deviation: f64) -> Self {
        Self { deviation, ..self }
    }
}

impl Default for GaussianMutation {
    fn default() -> Self {
        Self { rate: Rate(None), deviation: 0.1 }
    }
}

impl Mutation<RealSpace> for GaussianMutation {
    fn mutate(&self, space: &RealSpace, point: &mut [f64], rng: &mut Rng) {
        self.rate.for_each(point.len(), rng, |gene, rng| {
            shift(space, point, gene, self.deviation * rng.normal());
        });
    }

    fn validate(&self, _: &RealSpace) -> Result<()> {
        self.rate.validate()?;
        ensure_within("deviation", self.deviation, 0.0..=1.0)
    }
}

/// Moves `gene` by this `share` of its range.
fn shift(space: &RealSpace, point: &mut [f64], gene: usize, share: f64) {
    point[gene] = space.confine(gene, point[gene] + 2.0 * share * space.radius(gene));
}

/// Gives an integer gene any other value of its range, all being equally likely: by default, each
/// of `n` genes with probability `1 / n`. This is the textbook's random resetting.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ResetMutation {
    rate: Rate,
}

impl ResetMutation {
    /// Changes each gene with probability `rate`, from 0 to 1.
    pub fn new(rate: f64) -> Self {
        Self { rate: Rate(Some(rate)) }
    }
}

impl Mutation<IntegerSpace> for ResetMutation {
    fn mutate(&self, space: &IntegerSpace, point: &mut [i64], rng: &mut Rng) {
        self.rate.for_each(space.size(), rng, |gene, rng| {
            point[gene] = space.any_other(gene, point[gene], rng);
        });
    }

    fn validate(&self, _: &IntegerSpace) -> Result<()> {
        self.rate.validate()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::operators::testing::assert_distribution;

    /// Asserts that `draw` falls into each unit of `0..10` as the cumulative `below` says. What
    /// falls outside counts for the nearest unit.
    #[track_caller]
    fn assert_cumulative(below: impl Fn(f64) -> f64, draw: impl Fn(&RealSpace, &mut Rng) -> f64) {
        let space = RealSpace::new([0.0..=10.0]);
        let edge =
            |at: u8| if at.is_multiple_of(10) { f64::from(at / 10) } else { below(at.into()) };
        let units = (0..10).map(|unit| (unit, edge(unit + 1) - edge(unit)));
        assert_distribution(units, |rng| (draw(&space, rng) as u8).min(9));
    }

    fn mutant(mutation: impl Mutation<RealSpace>) -> impl Fn(&RealSpace, &mut Rng) -> f64 {
        move |space, rng| {
            let mut point = [5.0];
            mutation.mutate(space, &mut point, rng);
            point[0]
        }
    }

    #[test]
    fn sbx_spreads_as_published() {
        let below = |x: f64| {
            let spread = (x - 5.0).abs() / 1.5;
            let within =
                if spread < 1.0 { spread.powi(3) / 2.0 } else { 1.0 - spread.powi(-3) / 2.0 };
            let crossed = 0.5 + (within / 2.0).copysign(x - 5.0);
            (crossed + f64::from(x > 3.5)) / 2.0
        };
        let sbx = SimulatedBinaryCrossover::new(2.0);
        assert_cumulative(below, |space, rng| sbx.cross(space, &[3.5], &[6.5], rng)[0]);
    }

    #[test]
    fn real_mutations_step_as_published() {
        let below =
            |x: f64| 0.5 + ((1.0 - (1.0 - (x - 5.0).abs() / 10.0).powi(4)) / 2.0).copysign(x - 5.0);
        assert_cumulative(below, mutant(PolynomialMutation::default().index(3.0)));
        let below = |x: f64| libm::erfc((5.0 - x) / 2.0 / 2f64.sqrt()) / 2.0;
        assert_cumulative(below, mutant(GaussianMutation::default().deviation(0.2)));
    }

    #[test]
    fn integers_are_reset_uniformly_at_their_rate() {
        let space = IntegerSpace::new([-1..=2, 7..=7]);
        for rate in [0.0, 0.3, 1.0] {
            let odds =
                (-1..=2).map(|new| ([new, 7], if new == 0 { 1.0 - rate } else { rate / 3.0 }));
            assert_distribution(odds, |rng| {
                let mut point = [0, 7];
                ResetMutation::new(rate).mutate(&space, &mut point, rng);
                point
            });
        }
    }

    #[test]
    fn nothing_overflows_or_leaves_the_bounds() {
        let space = RealSpace::new([-f64::MAX..=f64::MAX, 2.0..=2.5, 0.1..=0.1]);
        let (mut point, rng) = (vec![f64::MAX, 2.0, 0.1], &mut Rng::new(0));
        for _ in 0..2_000 {
            point =
                SimulatedBinaryCrossover::new(0.0).cross(&space, &point, &space.sample(rng), rng);
            assert_eq!(space.fault(&point), None);
            PolynomialMutation::new(0.5).index(0.0).mutate(&space, &mut point, rng);
            GaussianMutation::new(0.5).deviation(1.0).mutate(&space, &mut point, rng);
            assert_eq!(space.fault(&point), None);
        }
    }

    #[test]
    fn bad_settings_are_named() {
        let space = &RealSpace::new([]);
        for bad in [-0.1, f64::NAN, f64::INFINITY] {
            for (name, refusal) in [
                ("`index`", SimulatedBinaryCrossover::new(bad).validate(space)),
                ("`index`", PolynomialMutation::default().index(bad).validate(space)),
                ("`deviation`", GaussianMutation::default().deviation(bad).validate(space)),
                ("`rate`", PolynomialMutation::new(bad).validate(space)),
                ("`rate`", GaussianMutation::new(bad).validate(space)),
                ("`rate`", ResetMutation::new(bad).validate(&IntegerSpace::new([]))),
            ] {
                assert!(refusal.unwrap_err().to_string().starts_with(name));
            }
        }
    }
}
