//! The moves on integers.

use rand::RngExt;

use super::IntegerSpace;
use crate::Rng;
use crate::space::Edits;

#[derive(Clone, Copy, Debug)]
pub(super) enum Kind {
    /// One quantity goes up or down by 1, or one label changes.
    Step,
    /// One quantity moves by a distance of any magnitude, or one label changes.
    Jump,
    /// Two genes trade values, which keeps how often each value is used.
    Swap,
    /// Two quantities move equally far, which keeps their sum or difference; or two labels change.
    Pair,
    /// One gene takes any other value.
    Reset,
    /// Two quantities, which often stand close together, each move by 1; or two labels change.
    Transfer,
}

/// Each kind with its [bias](crate::SearchSpace::move_bias).
pub(super) const KINDS: [(Kind, f64); 6] = [
    (Kind::Step, 0.25),
    (Kind::Jump, 1.0),
    (Kind::Swap, 1.0),
    (Kind::Pair, 0.15),
    (Kind::Reset, 1.5),
    (Kind::Transfer, 0.27),
];

/// The kind of a move that is not aimed.
pub(super) fn usual_kind(rng: &mut Rng) -> Kind {
    match rng.below(8) {
        0 => Kind::Swap,
        1 => Kind::Pair,
        2 | 3 => Kind::Step,
        _ => Kind::Jump,
    }
}

/// The value that lies `length` from `value` on the way to `end`, or else `end`.
pub(super) fn towards(value: i64, end: i64, length: u64) -> i64 {
    if value < end {
        value.saturating_add_unsigned(length).min(end)
    } else {
        value.saturating_sub_unsigned(length).max(end)
    }
}

/// In `1..=most`, with each doubling equally likely. Spans need all 64 bits on any platform.
fn any_magnitude(most: u64, rng: &mut Rng) -> u64 {
    let least = 1 << rng.below(most.ilog2() as usize + 1);
    (least | (rng.bits() & (least - 1))).min(most)
}

impl IntegerSpace {
    pub(super) fn write_move(
        &self,
        kind: Kind,
        point: &[i64],
        step: &mut Edits<i64>,
        rng: &mut Rng,
    ) {
        if self.bounds.free.is_empty() {
            return step.set([]);
        }
        let gene = self.bounds.pick(rng);
        if let Kind::Swap = kind
            && let Some(other) = self.swap_partner(gene, point, rng)
        {
            return step.set([(gene, point[other]), (other, point[gene])]);
        }
        if let Kind::Reset = kind {
            return step.set([(gene, self.any_other(gene, point[gene], rng))]);
        }
        let length = if let Kind::Step | Kind::Transfer = kind {
            1
        } else {
            any_magnitude(self.span(gene), rng)
        };
        let edit = |gene, rng: &mut Rng| (gene, self.changed(gene, point[gene], length, rng));
        match kind {
            Kind::Pair => step.set([edit(gene, rng), edit(self.bounds.pick(rng), rng)]),
            Kind::Transfer => {
                let other = (gene + rng.heavy_tailed(point.len() - 1)) % point.len();
                let other = if self.span(other) > 0 { other } else { gene };
                step.set([edit(gene, rng), edit(other, rng)]);
            }
            _ => step.set([edit(gene, rng)]),
        }
    }

    /// A gene that can trade values with `gene`, if a few draws find one.
    fn swap_partner(&self, gene: usize, point: &[i64], rng: &mut Rng) -> Option<usize> {
        let fits = |from: usize, to: usize| self.bounds.ranges[to].contains(&point[from]);
        (0..4)
            .map(|_| self.bounds.pick(rng))
            .find(|&other| point[other] != point[gene] && fits(gene, other) && fits(other, gene))
    }

    /// A uniform value of `gene` other than `value`, if it has one.
    pub(crate) fn any_other(&self, gene: usize, value: i64, rng: &mut Rng) -> i64 {
        let (low, high) = self.bounds.ends(gene);
        if low >= high {
            return value;
        }
        let other = rng.random_range(low..high);
        other + i64::from(other >= value)
    }

    /// Another value for a free `gene`: any other label, or a quantity up to `length` away.
    fn changed(&self, gene: usize, value: i64, length: u64, rng: &mut Rng) -> i64 {
        if self.categorical[gene] {
            return self.any_other(gene, value, rng);
        }
        let (low, high) = self.bounds.ends(gene);
        let upwards = value == low || (value != high && rng.chance(0.5));
        towards(value, if upwards { high } else { low }, length)
    }
}
