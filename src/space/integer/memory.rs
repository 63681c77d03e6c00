//! What a walk learns about the genes of an integer vector.

use crate::Rng;
use crate::space::recent::remember;
use crate::space::sweep::Sweep;
use crate::space::{Edits, Feedback};

/// Above this many genes nothing is learnt: the memory would cost more to copy than it saves.
const MOST_GENES: usize = 20_000;

/// How many values and partners a gene remembers.
const RECALLED: usize = 4;

/// What a walk has learnt about each gene of an [`IntegerSpace`](crate::IntegerSpace).
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct GeneMemory {
    pub(super) sweep: Sweep,
    /// It is empty until a move is aimed by it.
    genes: Vec<Gene>,
}

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
struct Gene {
    /// The values that the gene has given up, latest first.
    values: [i64; RECALLED],
    /// The genes with which it has changed in accepted moves, latest first.
    partners: [u16; RECALLED],
}

impl GeneMemory {
    /// What is remembered of `gene`, unless the `point` has too many. A memory starts with each gene's
    /// present value, and with the gene as its own partner.
    fn of(&mut self, gene: usize, point: &[i64]) -> Option<&Gene> {
        if self.genes.len() != point.len() && point.len() <= MOST_GENES {
            self.genes.clear();
            for (&value, gene) in point.iter().zip(0..) {
                self.genes.push(Gene { values: [value; RECALLED], partners: [gene; RECALLED] });
            }
        }
        self.genes.get(gene)
    }

    /// One of the recent values of `gene`, unless the one drawn is its present value.
    pub(super) fn recent_value(
        &mut self,
        gene: usize,
        point: &[i64],
        rng: &mut Rng,
    ) -> Option<i64> {
        let value = self.of(gene, point)?.values[rng.below(RECALLED)];
        (value != point[gene]).then_some(value)
    }

    /// One of the recent partners of `gene`, unless the one drawn is the gene itself.
    pub(super) fn partner(&mut self, gene: usize, point: &[i64], rng: &mut Rng) -> Option<usize> {
        let partner = usize::from(self.of(gene, point)?.partners[rng.below(RECALLED)]);
        (partner != gene).then_some(partner)
    }

    /// Whether `gene` has lately had this `value`.
    pub(super) fn has_had(&self, gene: usize, value: i64) -> bool {
        self.genes.get(gene).is_some_and(|gene| gene.values.contains(&value))
    }

    #[inline]
    pub(super) fn learn(&mut self, point: &[i64], step: &Edits<i64>, feedback: Feedback) {
        if !feedback.accepted || self.genes.len() != point.len() {
            return;
        }
        for &(gene, _) in step.genes() {
            remember(&mut self.genes[gene].values, point[gene]);
        }
        if let &[(first, _), (second, _)] = step.genes() {
            remember(&mut self.genes[first].partners, second as u16);
            remember(&mut self.genes[second].partners, first as u16);
        }
    }
}
