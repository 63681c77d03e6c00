//! The parts that one node of the engine prices.

use super::by_variable::ByVariable;
use crate::Rng;
use crate::model::parts::Parts;
use crate::model::{ModelSpace, Number};

/// A part that reads a variable: its number in its family, and the variable's slot in it.
#[derive(Clone, Copy, Default)]
pub struct Mention {
    pub call: u32,
    pub slot: u32,
}

/// Parts of one form. A *call* is a part's number among them.
pub struct Family {
    /// The index of each among all parts.
    pub parts: Vec<u32>,
    mentions: ByVariable<Mention>,
    /// The calls that read all variables in order are kept apart, which spares a large model a cache miss.
    everywhere: Vec<u32>,
}

impl Family {
    /// The family of the parts that have these `indices`.
    pub fn new<S: ModelSpace, N: Number>(parts: &Parts<S, N>, indices: Vec<u32>) -> Self {
        let size = parts.space.size();
        let variables = |call: u32| parts.variables(&parts.all[indices[call as usize] as usize]);
        let reads_all = |&call: &u32| variables(call).iter().copied().eq(0..size as u32);
        let (everywhere, others): (Vec<u32>, Vec<u32>) =
            (0..indices.len() as u32).partition(reads_all);
        let mentions = ByVariable::new(if others.is_empty() { 0 } else { size }, |add| {
            for &call in &others {
                for (slot, &variable) in (0..).zip(variables(call)) {
                    add(variable, Mention { call, slot });
                }
            }
        });
        Self { parts: indices, mentions, everywhere }
    }

    /// Visits the mentions of `variable`, until `visit` gives nothing.
    #[inline(always)]
    pub fn visit(
        &self,
        variable: usize,
        mut visit: impl FnMut(Mention) -> Option<()>,
    ) -> Option<()> {
        let (everywhere, listed) = (&self.everywhere[..], self.mentions.of(variable));
        for nth in 0..everywhere.len() + listed.len() {
            visit(match everywhere.get(nth) {
                Some(&call) => Mention { call, slot: variable as u32 },
                None => listed[nth - everywhere.len()],
            })?;
        }
        Some(())
    }

    #[inline]
    pub fn count(&self, variable: usize) -> usize {
        self.everywhere.len() + self.mentions.of(variable).len()
    }

    /// A random mention of `variable`, if it has any.
    #[inline]
    pub fn pick(&self, variable: usize, rng: &mut Rng) -> Option<Mention> {
        let nth = rng.below(self.count(variable));
        match self.everywhere.get(nth) {
            Some(&call) => Some(Mention { call, slot: variable as u32 }),
            None => self.mentions.of(variable).get(nth - self.everywhere.len()).copied(),
        }
    }
}
