//! The moves on integers.

use super::IntegerSpace;
use crate::Rng;
use crate::space::{Edits, Stretches};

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
    /// A stretch of a row takes one value.
    Overwrite,
    /// Two rows trade what they have in a few columns.
    SwapRows,
    /// Two stretches of one row trade values.
    SwapInRow,
    /// A value moves along its row, and the values between close the gap.
    Rotate,
}

pub(super) struct NamedKind {
    pub kind: Kind,
    pub name: &'static str,
    /// See [`SearchSpace::move_bias`](crate::SearchSpace::move_bias).
    pub bias: f64,
}

pub(super) const KINDS: [NamedKind; 10] = [
    NamedKind { kind: Kind::Step, name: "step", bias: 0.25 },
    NamedKind { kind: Kind::Jump, name: "jump", bias: 1.0 },
    NamedKind { kind: Kind::Swap, name: "swap", bias: 1.0 },
    NamedKind { kind: Kind::Pair, name: "pair", bias: 0.15 },
    NamedKind { kind: Kind::Reset, name: "reset", bias: 1.5 },
    NamedKind { kind: Kind::Transfer, name: "transfer", bias: 0.27 },
    NamedKind { kind: Kind::Overwrite, name: "overwrite in a row", bias: 0.5 },
    NamedKind { kind: Kind::SwapRows, name: "swap between rows", bias: 2.0 },
    NamedKind { kind: Kind::SwapInRow, name: "swap in a row", bias: 1.0 },
    NamedKind { kind: Kind::Rotate, name: "rotate in a row", bias: 0.5 },
];

/// The first so many kinds need no table.
pub(super) const KINDS_WITHOUT_ROWS: usize = 6;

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
        if kind as usize >= KINDS_WITHOUT_ROWS && self.write_stretch(kind, gene, point, step, rng) {
            return;
        }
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

    /// Tries to write a move on a stretch that holds `gene`, and says whether that changes anything.
    fn write_stretch(
        &self,
        kind: Kind,
        gene: usize,
        point: &[i64],
        Edits(edits): &mut Edits<i64>,
        rng: &mut Rng,
    ) -> bool {
        edits.clear();
        let row_length = self.row_length.unwrap_or(point.len());
        let allows = |gene, value| self.values(gene).contains(value);
        let mut stretches = Stretches { point, row_length, allows, edits };
        match kind {
            Kind::Overwrite => {
                stretches.overwrite(gene, self.any_other(gene, point[gene], rng), rng)
            }
            Kind::SwapRows => stretches.swap(gene, stretches.in_same_column(gene, rng), rng),
            Kind::SwapInRow => stretches.swap(gene, stretches.in_same_row(gene, rng), rng),
            _ => stretches.rotate(gene, rng),
        }
        !edits.is_empty()
    }

    /// A gene that can trade values with `gene`, if a few draws find one.
    fn swap_partner(&self, gene: usize, point: &[i64], rng: &mut Rng) -> Option<usize> {
        let fits = |from: usize, to: usize| self.values(to).contains(point[from]);
        (0..4)
            .map(|_| self.bounds.pick(rng))
            .find(|&other| point[other] != point[gene] && fits(gene, other) && fits(other, gene))
    }

    /// A uniform value of `gene` other than `value`, if it has one.
    pub(crate) fn any_other(&self, gene: usize, value: i64, rng: &mut Rng) -> i64 {
        self.values(gene).any_other(value, rng)
    }

    /// Another value for a free `gene`: any other label, or a quantity up to `length` away.
    fn changed(&self, gene: usize, value: i64, length: u64, rng: &mut Rng) -> i64 {
        if self.categorical[gene] {
            return self.any_other(gene, value, rng);
        }
        self.values(gene).step_from(value, length, rng)
    }
}
