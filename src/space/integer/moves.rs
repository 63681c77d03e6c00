//! The moves on integers, and what a walk learns about them.

use rand::RngExt;

use super::IntegerSpace;
use crate::Rng;
use crate::space::bounds::MOST_REMEMBERED;
use crate::space::{Edits, Feedback};

#[derive(Clone, Copy)]
pub(super) enum Kind {
    /// One quantity goes up or down by 1, or one label changes.
    Step,
    /// One quantity moves by a distance of any magnitude, or one label changes.
    Jump,
    /// Two genes trade values, which keeps how often each value is used.
    Swap,
    /// Two quantities move equally far, which keeps their sum or difference; or two labels change.
    Pair,
    /// A jump of a gene whose moves have lately done no harm, such as one that is in a conflict.
    Lively,
}

pub(super) const KINDS: [Kind; 5] = [Kind::Step, Kind::Jump, Kind::Swap, Kind::Pair, Kind::Lively];

/// How many random genes compete to be the liveliest.
const CONTESTANTS: usize = 6;

/// The kind of a move that is drawn without any learning.
#[inline]
pub(super) fn usual_kind(rng: &mut Rng) -> Kind {
    match rng.below(8) {
        0 => Kind::Swap,
        1 => Kind::Pair,
        2 | 3 => Kind::Step,
        _ => Kind::Jump,
    }
}

/// What a walk has learnt about an [`IntegerSpace`].
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct IntegerMemory {
    /// Per gene, a running share of its moves that were accepted.
    liveliness: Vec<f32>,
}

impl IntegerMemory {
    #[inline]
    pub(super) fn learn(&mut self, point: &[i64], step: &Edits<i64>, feedback: Feedback) {
        if let (&[(gene, _)], ..=MOST_REMEMBERED) = (step.genes(), point.len()) {
            self.liveliness.resize(point.len(), 0.5);
            let liveliness = &mut self.liveliness[gene];
            *liveliness += 0.1 * (f32::from(feedback.accepted) - *liveliness);
        }
    }

    /// The liveliest of a few genes from `draw`.
    #[inline]
    fn liveliest(&self, mut draw: impl FnMut() -> usize) -> usize {
        (1..CONTESTANTS).fold(draw(), |best, _| {
            let rival = draw();
            if self.liveliness.get(rival) > self.liveliness.get(best) { rival } else { best }
        })
    }
}

/// The value that lies `length` from `value` on the way to `end`, or else `end`.
#[inline]
pub(super) fn towards(value: i64, end: i64, length: u64) -> i64 {
    if value < end {
        value.saturating_add_unsigned(length).min(end)
    } else {
        value.saturating_sub_unsigned(length).max(end)
    }
}

/// In `1..=most`, with each doubling equally likely. Spans need all 64 bits on any platform.
#[inline]
fn any_magnitude(most: u64, rng: &mut Rng) -> u64 {
    let least = 1 << rng.below(most.ilog2() as usize + 1);
    (least | (rng.bits() & (least - 1))).min(most)
}

impl IntegerSpace {
    #[inline]
    pub(super) fn write_move(
        &self,
        kind: Kind,
        point: &[i64],
        memory: &IntegerMemory,
        step: &mut Edits<i64>,
        rng: &mut Rng,
    ) {
        if self.bounds.free.is_empty() {
            return step.set([]);
        }
        let gene = match kind {
            Kind::Lively => memory.liveliest(|| self.bounds.pick(rng)),
            _ => self.bounds.pick(rng),
        };
        if let Kind::Swap = kind
            && let Some(other) = self.swap_partner(gene, point, rng)
        {
            return step.set([(gene, point[other]), (other, point[gene])]);
        }
        let length = if let Kind::Step = kind { 1 } else { any_magnitude(self.span(gene), rng) };
        let edit = |gene, rng: &mut Rng| (gene, self.changed(gene, point[gene], length, rng));
        match kind {
            Kind::Pair => step.set([edit(gene, rng), edit(self.bounds.pick(rng), rng)]),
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
    #[inline]
    pub(crate) fn any_other(&self, gene: usize, value: i64, rng: &mut Rng) -> i64 {
        let (low, high) = self.bounds.ends(gene);
        if low >= high {
            return value;
        }
        let other = rng.random_range(low..high);
        other + i64::from(other >= value)
    }

    /// Another value for a free `gene`: any other label, or a quantity up to `length` away.
    #[inline]
    fn changed(&self, gene: usize, value: i64, length: u64, rng: &mut Rng) -> i64 {
        if self.categorical[gene] {
            return self.any_other(gene, value, rng);
        }
        let (low, high) = self.bounds.ends(gene);
        let upwards = value == low || (value != high && rng.chance(0.5));
        towards(value, if upwards { high } else { low }, length)
    }
}
