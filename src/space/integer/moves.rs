//! The moves on integers.

use super::IntegerSpace;
use super::memory::GeneMemory;
use crate::Rng;
use crate::space::{Edits, Stretches};

#[derive(Clone, Copy, Debug)]
pub(super) enum Kind {
    /// One quantity goes up or down by 1, or one label changes.
    Step,
    /// One quantity moves by a distance of any magnitude, or one label changes.
    Jump,
    /// One gene takes any other value.
    Reset,
    /// One gene takes the value of the gene before or after it.
    Copy,
    /// Two genes trade values, which keeps how often each value is used.
    Swap,
    /// Two genes that stand close together trade values.
    SwapNear,
    /// A gene gets back a value that it had lately, from a gene that has it now.
    SwapBack,
    /// One quantity gains what another loses, which keeps their sum.
    Transfer,
    /// Two quantities, which often stand close together, each move by 1; or two labels change.
    Pair,
    /// Two genes that have lately changed together do so again.
    Partners,
    /// A stretch of quantities moves up or down together.
    Shift,
    /// A move on the rows of a table.
    Rows(RowKind),
}

#[derive(Clone, Copy, Debug)]
pub(super) enum RowKind {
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

pub(super) const KINDS: [NamedKind; 15] = [
    NamedKind { kind: Kind::Step, name: "step", bias: 0.25 },
    NamedKind { kind: Kind::Jump, name: "jump", bias: 1.0 },
    NamedKind { kind: Kind::Reset, name: "reset", bias: 1.5 },
    NamedKind { kind: Kind::Copy, name: "copy a neighbour", bias: 0.3 },
    NamedKind { kind: Kind::Swap, name: "swap", bias: 1.0 },
    NamedKind { kind: Kind::SwapNear, name: "swap near", bias: 0.4 },
    NamedKind { kind: Kind::SwapBack, name: "swap back", bias: 1.0 },
    NamedKind { kind: Kind::Transfer, name: "transfer", bias: 0.5 },
    NamedKind { kind: Kind::Pair, name: "pair", bias: 0.27 },
    NamedKind { kind: Kind::Partners, name: "partners", bias: 1.0 },
    NamedKind { kind: Kind::Shift, name: "shift a stretch", bias: 0.3 },
    NamedKind { kind: Kind::Rows(RowKind::Overwrite), name: "overwrite in a row", bias: 0.5 },
    NamedKind { kind: Kind::Rows(RowKind::SwapRows), name: "swap between rows", bias: 2.0 },
    NamedKind { kind: Kind::Rows(RowKind::SwapInRow), name: "swap in a row", bias: 1.0 },
    NamedKind { kind: Kind::Rows(RowKind::Rotate), name: "rotate in a row", bias: 0.5 },
];

/// The first so many kinds need no table.
pub(super) const KINDS_WITHOUT_ROWS: usize = 11;

/// The draws in which a swap seeks a second gene, and the most genes among which one that swaps back chooses.
const CANDIDATES: usize = 4;

/// A gene that swaps back looks among so many genes for its old value.
const SEARCHED: usize = 64;

/// The farthest apart that two genes are near.
const NEAR: usize = 7;

/// The most genes that shift besides the first.
const LONGEST_SHIFT: usize = 15;

/// A transfer or a shift goes at most one part in so many of a gene's range.
const RANGE_PER_SHIFT: u64 = 4;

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

/// Writes one move, which starts from a `gene` that has more than one value.
pub(super) struct Writer<'a> {
    pub space: &'a IntegerSpace,
    pub point: &'a [i64],
    pub gene: usize,
    pub memory: &'a mut GeneMemory,
    pub step: &'a mut Edits<i64>,
    pub rng: &'a mut Rng,
}

impl Writer<'_> {
    /// Writes a move of this `kind`, or of a plainer one if that finds nothing to change.
    pub fn write(&mut self, kind: Kind) {
        let (written, plainer) = match kind {
            Kind::Step => return self.change(1),
            Kind::Jump => {
                let length = any_magnitude(self.space.span(self.gene), self.rng);
                return self.change(length);
            }
            Kind::Reset => {
                let value = self.space.any_other(self.gene, self.point[self.gene], self.rng);
                return self.step.set([(self.gene, value)]);
            }
            Kind::Copy => (self.copy_neighbour(), Kind::Reset),
            Kind::Swap => (self.swap_with(|space, rng| space.bounds.pick(rng)), Kind::Jump),
            Kind::SwapNear => (self.swap_near(), Kind::Swap),
            Kind::SwapBack => (self.swap_back(), Kind::Swap),
            Kind::Transfer => (self.transfer(), Kind::Swap),
            Kind::Pair => (self.change_pair(), Kind::Step),
            Kind::Partners => (self.change_partners(), Kind::Pair),
            Kind::Shift => (self.shift(), Kind::Reset),
            Kind::Rows(kind) => (self.change_rows(kind), Kind::Jump),
        };
        if written.is_none() {
            self.write(plainer);
        }
    }

    /// The edit that gives a free `gene` any other label, or a quantity up to `length` away.
    fn edit(&mut self, gene: usize, length: u64) -> (usize, i64) {
        let (values, value) = (self.space.values(gene), self.point[gene]);
        if self.space.categorical[gene] {
            (gene, values.any_other(value, self.rng))
        } else {
            (gene, values.step_from(value, length, self.rng))
        }
    }

    fn change(&mut self, length: u64) {
        let edit = self.edit(self.gene, length);
        self.step.set([edit]);
    }

    /// Changes the gene and an `other` by the least that they can, if that one is free.
    fn change_with(&mut self, other: usize) -> Option<()> {
        (self.space.span(other) > 0).then(|| {
            let edits = [self.edit(self.gene, 1), self.edit(other, 1)];
            self.step.set(edits);
        })
    }

    fn change_pair(&mut self) -> Option<()> {
        let size = self.point.len();
        let other = (self.gene + self.rng.heavy_tailed(size - 1)) % size;
        self.change_with(other)
    }

    fn change_partners(&mut self) -> Option<()> {
        let partner = self.memory.partner(self.gene, self.point, self.rng)?;
        if self.space.categorical[self.gene] && self.can_swap(partner) {
            return self.swap(partner);
        }
        self.change_with(partner)
    }

    fn copy_neighbour(&mut self) -> Option<()> {
        let neighbour =
            if self.rng.chance(0.5) { self.gene + 1 } else { self.gene.checked_sub(1)? };
        let value = *self.point.get(neighbour)?;
        let is_change = value != self.point[self.gene];
        (is_change && self.space.values(self.gene).contains(value))
            .then(|| self.step.set([(self.gene, value)]))
    }

    /// Whether the gene and an `other` differ, and each may take the other's value.
    fn can_swap(&self, other: usize) -> bool {
        let (ours, theirs) = (self.point[self.gene], self.point[other]);
        ours != theirs
            && self.space.values(other).contains(ours)
            && self.space.values(self.gene).contains(theirs)
    }

    fn swap(&mut self, other: usize) -> Option<()> {
        self.step.set([(self.gene, self.point[other]), (other, self.point[self.gene])]);
        Some(())
    }

    /// Swaps with the first that fits of a few genes from `draw`.
    fn swap_with(&mut self, draw: impl Fn(&IntegerSpace, &mut Rng) -> usize) -> Option<()> {
        for _ in 0..CANDIDATES {
            let other = draw(self.space, self.rng);
            if self.can_swap(other) {
                return self.swap(other);
            }
        }
        None
    }

    fn swap_near(&mut self) -> Option<()> {
        let (gene, size) = (self.gene, self.point.len());
        self.swap_with(|_, rng| (gene + rng.heavy_tailed(NEAR.min(size - 1))) % size)
    }

    /// Prefers a second gene that gets back a recent value too.
    fn swap_back(&mut self) -> Option<()> {
        let wanted = self.memory.recent_value(self.gene, self.point, self.rng)?;
        let start = self.rng.below(self.point.len());
        let searched = (start..self.point.len()).chain(0..start).take(SEARCHED);
        let holders = searched.filter(|&other| self.point[other] == wanted && self.can_swap(other));
        let is_stranger = |&other: &usize| !self.memory.has_had(other, self.point[self.gene]);
        let other = holders.take(CANDIDATES).min_by_key(is_stranger)?;
        self.swap(other)
    }

    /// How far a transfer or a shift goes, if the gene is a quantity.
    fn amount(&mut self) -> Option<u64> {
        let most = self.space.span(self.gene).div_ceil(RANGE_PER_SHIFT);
        (!self.space.categorical[self.gene]).then(|| any_magnitude(most, self.rng))
    }

    fn transfer(&mut self) -> Option<()> {
        let (amount, giver) = (self.amount()?, self.space.bounds.pick(self.rng));
        let (ours, theirs) = (self.space.values(self.gene), self.space.values(giver));
        let (our_rank, their_rank) =
            (ours.rank(self.point[self.gene])?, theirs.rank(self.point[giver])?);
        let amount = amount.min(ours.last_rank() - our_rank).min(their_rank);
        (amount > 0 && giver != self.gene && !self.space.categorical[giver]).then(|| {
            self.step.set([
                (self.gene, ours.nth(our_rank + amount)),
                (giver, theirs.nth(their_rank - amount)),
            ]);
        })
    }

    fn shift(&mut self) -> Option<()> {
        let (amount, is_up) = (self.amount()?, self.rng.chance(0.5));
        let last = (self.gene + self.rng.heavy_tailed(LONGEST_SHIFT)).min(self.point.len() - 1);
        let Edits(edits) = self.step;
        edits.clear();
        for gene in (self.gene..=last).filter(|&gene| !self.space.categorical[gene]) {
            let value = self.space.values(gene).step(self.point[gene], amount, is_up);
            if value != self.point[gene] {
                edits.push((gene, value));
            }
        }
        (!edits.is_empty()).then_some(())
    }

    fn change_rows(&mut self, kind: RowKind) -> Option<()> {
        let Self { space, point, gene, .. } = *self;
        let (Edits(edits), rng) = (&mut *self.step, &mut *self.rng);
        edits.clear();
        let row_length = space.row_length.unwrap_or(point.len());
        let allows = |gene, value| space.values(gene).contains(value);
        let mut stretches = Stretches { point, row_length, allows, edits };
        match kind {
            RowKind::Overwrite => {
                stretches.overwrite(gene, space.any_other(gene, point[gene], rng), rng)
            }
            RowKind::SwapRows => stretches.swap(gene, stretches.in_same_column(gene, rng), rng),
            RowKind::SwapInRow => stretches.swap(gene, stretches.in_same_row(gene, rng), rng),
            RowKind::Rotate => stretches.rotate(gene, rng),
        }
        (!edits.is_empty()).then_some(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::SearchSpace;
    use crate::space::Feedback;

    /// The point that a move of this `kind` from `gene` leads to.
    fn moved(
        space: &IntegerSpace,
        point: &[i64],
        (kind, gene): (Kind, usize),
        memory: &mut GeneMemory,
        rng: &mut Rng,
    ) -> Vec<i64> {
        let (mut step, mut after) = (Edits::default(), point.to_vec());
        Writer { space, point, gene, memory, step: &mut step, rng }.write(kind);
        space.apply(&mut after, &mut step);
        after
    }

    #[test]
    fn a_transfer_keeps_the_sum() {
        let (space, rng) = (IntegerSpace::new(vec![0..=100; 50]), &mut Rng::new(0));
        let (point, memory) = (Vec::from_iter(25..75), &mut GeneMemory::default());
        for gene in 0..50 {
            let after = moved(&space, &point, (Kind::Transfer, gene), memory, rng);
            assert_ne!(after, point);
            assert_eq!(after.iter().sum::<i64>(), point.iter().sum::<i64>());
        }
    }

    #[test]
    fn a_gene_is_drawn_back_to_a_value_that_it_gave_up() {
        let (space, rng) = (IntegerSpace::new(vec![0..=99; 50]), &mut Rng::new(0));
        let (mut point, memory) = (Vec::from_iter(0..50), &mut GeneMemory::default());
        moved(&space, &point, (Kind::SwapBack, 0), memory, rng);
        memory.learn(&point, &Edits(vec![(3, 40), (40, 3)]), Feedback::new(1.0, true));
        point.swap(3, 40);
        for _ in 0..20 {
            assert_eq!(moved(&space, &point, (Kind::SwapBack, 3), memory, rng)[3], 3);
        }
    }
}
