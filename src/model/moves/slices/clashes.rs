//! Finding what is in the way of a change: the members of a group, and the holders of a key.

use super::Writer;
use crate::model::Number;
use crate::model::layout::Mention;
use crate::model::spaces::SliceSpace;

/// The most variables of a chain.
const LONGEST_CHAIN: usize = 12;

impl<S: SliceSpace, N: Number> Writer<'_, '_, '_, S, N> {
    /// Lists the edits of a Kempe chain. The `variable` takes this `value`, whatever then clashes with it
    /// takes its old one, and so on until nothing new clashes. It gives nothing if the chain cannot end so.
    pub(super) fn list_chain(&mut self, variable: usize, value: S::Value) -> Option<()> {
        let Self { moves, engine, point, .. } = self;
        let (edits, nodes, parts) = (&mut moves.edits, &engine.nodes, engine.parts);
        edits.push((variable, value));
        let mut next = 0;
        while let Some(&(variable, value)) = edits.get(next) {
            next += 1;
            let left = point[variable];
            let mut displace = |other: usize| {
                if point[other] == left || edits.iter().any(|edit| edit.0 == other) {
                    return Some(());
                }
                let is_free = edits.len() < LONGEST_CHAIN
                    && nodes.layout.domains.allows(other, S::number(left));
                is_free.then(|| edits.push((other, left)))
            };
            if let Some(keys) = &nodes.keys {
                engine.ledger.work += keys.family.count(variable) as u64;
                keys.family.visit(variable, |Mention { call, slot }| {
                    let (call, slot) = (&keys.calls[call as usize], slot as usize);
                    if !call.is_hard() {
                        return Some(());
                    }
                    let (member, offset) = call.members.locate(slot);
                    let key = call.members.read_edited(member, point, (variable, value));
                    match call.occupant(key) {
                        Some(occupant) => {
                            displace(call.members.variables_of(occupant)[offset] as usize)
                        }
                        None => Some(()),
                    }
                })?;
            }
            if let Some(gains) = &nodes.gains {
                let tables = &nodes.layout.tables;
                engine.ledger.work += tables.mentions.of(variable).len() as u64 / 2;
                for term in gains.broken_by::<S>(point, (variable, value)) {
                    if let &[a, b] = parts.variables(&parts.all[tables.terms[term].part as usize]) {
                        displace(if a as usize == variable { b } else { a } as usize)?;
                    }
                }
            }
        }
        Some(())
    }

    /// A variable of a member of some group that `variable` would join by taking `value`.
    pub(super) fn member_met(&mut self, variable: usize, value: S::Value) -> Option<usize> {
        let (totals, point) = (self.engine.nodes.totals.as_ref()?, self.point);
        let Mention { call, slot } = totals.family.pick(variable, self.rng)?;
        let members = &totals.calls[call as usize].members;
        let (member, offset) = members.locate(slot as usize);
        let share = members.read_edited(member, point, (variable, value));
        let inside = totals.members_in(call as usize, share.rank);
        let other =
            members.variables_of(*inside.get(self.rng.below(inside.len()))? as usize)[offset];
        self.engine.ledger.work += 2;
        Some(other as usize).filter(|&other| other != variable)
    }
}
