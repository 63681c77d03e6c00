//! Saying where in a model a broken place is.

use super::SliceEngine;
use crate::Rng;
use crate::model::Number;
use crate::model::engine::Nodes;
use crate::model::number::{Level, SOFT};
use crate::model::part::Form;
use crate::model::spaces::SliceSpace;

/// A broken place.
#[derive(Clone, Copy)]
pub struct Blamed<'m> {
    /// The place that holds its weight.
    pub weighed_at: usize,
    /// Those of its part.
    pub variables: &'m [u32],
    pub spot: Spot,
}

/// Where a broken place is in its part. Each is a call and an index in it.
#[derive(Clone, Copy, PartialEq)]
pub enum Spot {
    /// A table, a term or a sum.
    Whole,
    Group(usize, usize),
    /// A member that shares its key.
    Clash(usize, usize),
    /// The slot at which a run starts.
    Run(usize, usize),
}

impl<'m, S: SliceSpace, N: Number> SliceEngine<'m, '_, S, N> {
    /// A random broken place at this `level`.
    pub fn pick_broken(
        &mut self,
        level: Level,
        point: &S::Point,
        rng: &mut Rng,
    ) -> Option<Blamed<'m>> {
        loop {
            let place = self.ledger.broken[level].pick(rng)?;
            match self.blame(place, point, rng) {
                Some(blamed) => return Some(blamed),
                None => self.ledger.broken[level].set(place, false),
            }
        }
    }

    /// The dearest of so many `draws` among the soft places that cost something.
    pub fn pick_dear(
        &mut self,
        draws: usize,
        point: &S::Point,
        rng: &mut Rng,
    ) -> Option<Blamed<'m>> {
        let count = self.ledger.broken[SOFT].len();
        if count == 0 {
            return None;
        }
        let mut dearest = None;
        for _ in 0..draws {
            let place = self.ledger.broken[SOFT].get(rng.below(count));
            let tabulated = self.nodes.gains.as_ref().and_then(|gains| gains.cost(place));
            let cost = tabulated.unwrap_or_else(|| self.ledger.cost(place));
            if dearest.is_none_or(|(highest, _)| cost > highest) {
                dearest = Some((cost, place));
            }
        }
        self.ledger.work += draws as u64;
        self.blame(dearest?.1, point, rng)
    }

    /// Where a listed `place` is, unless it is not in fact broken.
    fn blame(&self, place: usize, point: &S::Point, rng: &mut Rng) -> Option<Blamed<'m>> {
        let (layout, parts) = (&*self.nodes.layout, self.parts);
        if let Some(term) = layout.tables.terms.get(place) {
            let variables = parts.variables(&parts.all[term.part as usize]);
            return Some(Blamed { weighed_at: place, variables, spot: Spot::Whole });
        }
        let weighed_at = self.nodes.weighed_at(place, point)?;
        let Some((part, index)) = self.ledger.blame(parts, place, rng) else {
            return Some(Blamed { weighed_at, variables: &[], spot: Spot::Whole });
        };
        let (call, part) = (layout.calls[part] as usize, &parts.all[part]);
        let spot = match part.form {
            Form::Groups { is_sum: false, .. } => Spot::Group(call, index),
            Form::Distinct(_) => Spot::Clash(call, index),
            Form::Runs { .. } => Spot::Run(call, index),
            _ => Spot::Whole,
        };
        Some(Blamed { weighed_at, variables: parts.variables(part), spot })
    }

    /// A variable in the run that starts at this `slot` of a `call`, or just beside it.
    pub fn suspect_in_run(&self, call: usize, slot: usize, rng: &mut Rng) -> Option<usize> {
        Some(self.nodes.runs.as_ref()?.suspect(call, slot, rng))
    }
}
