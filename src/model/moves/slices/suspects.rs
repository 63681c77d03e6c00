//! Finding a variable that could fix a broken place, and drawing a choice for a variable.

use super::Writer;
use crate::Rng;
use crate::model::Number;
use crate::model::engine::slices::{Blamed, SliceEngine, Spot};
use crate::model::number::Level;
use crate::model::spaces::SliceSpace;

/// The most members that are looked at for one that shares a key or could join a group. A term or a sum
/// of more variables is no hint of which to change.
const MOST_PROBES: usize = 128;

/// A variable that could fix a place, and the choice that would if that is known.
#[derive(Clone, Copy)]
pub struct Suspect {
    pub variable: usize,
    pub choice: Option<i64>,
}

impl<'m, S: SliceSpace, N: Number> Writer<'_, 'm, '_, S, N> {
    /// A variable of a random broken place, unless that place gives no hint.
    pub(super) fn pick_suspect(&mut self, level: Level) -> Option<usize> {
        let blamed = self.engine.pick_broken(level, self.point, self.rng)?;
        let is_vague = blamed.variables.len() > MOST_PROBES.min(self.point.len() / 2);
        if blamed.spot == Spot::Whole && is_vague {
            None
        } else {
            self.implicate(blamed, true).map(|it| it.variable)
        }
    }

    /// A variable that could fix a place. The `obvious` one is the quickest to find.
    pub(super) fn implicate(&mut self, blamed: Blamed<'m>, obvious: bool) -> Option<Suspect> {
        let variables = match blamed.spot {
            Spot::Whole => blamed.variables,
            Spot::Run(call, slot) => {
                let variable = self.engine.suspect_in_run(call, slot, self.rng)?;
                return Some(Suspect { variable, choice: None });
            }
            Spot::Clash(call, member) => {
                let members = &self.engine.nodes.keys.as_ref()?.calls[call].members;
                let mut suspect = member;
                if !obvious {
                    let key = members.read(member, self.point);
                    let mut others = probes(members.count(), self.rng).filter(|&it| it != member);
                    suspect =
                        others.find(|&it| members.read(it, self.point) == key).unwrap_or(member);
                }
                members.variables_of(suspect)
            }
            // A group may hold too much or too little.
            Spot::Group(call, group) => {
                let totals = self.engine.nodes.totals.as_ref()?;
                let inside = totals.members_in(call, group + 1);
                if !inside.is_empty() && self.rng.chance(0.5) {
                    totals.calls[call]
                        .members
                        .variables_of(inside[self.rng.below(inside.len())] as usize)
                } else if let Some(joiner) = self.find_joiner(call, group) {
                    return Some(joiner);
                } else {
                    blamed.variables
                }
            }
        };
        let variable = match variables {
            &[only] => only,
            _ => *variables.get(self.rng.below(variables.len()))?,
        };
        Some(Suspect { variable: variable as usize, choice: None })
    }

    /// A variable with a choice that would put its member in a `group`.
    fn find_joiner(&mut self, call: usize, group: usize) -> Option<Suspect> {
        let Self { engine, point, rng, .. } = self;
        let members = &engine.nodes.totals.as_ref()?.calls[call].members;
        for member in probes(members.count(), rng) {
            engine.ledger.work += 3;
            let variables = members.variables_of(member);
            let variable = variables[rng.below(variables.len())] as usize;
            let Some(choice) = draw_choice(engine, point, variable, rng) else { continue };
            let value = if S::IS_ORDER { point[choice as usize] } else { S::value(choice) };
            if members.read_edited(member, point, (variable, value)).rank == group + 1 {
                return Some(Suspect { variable, choice: Some(choice) });
            }
        }
        None
    }
}

/// Some of so many `members` in turn, from a random one on.
fn probes(members: usize, rng: &mut Rng) -> impl Iterator<Item = usize> + use<> {
    (rng.below(members)..members).chain(0..members).take(MOST_PROBES.min(members))
}

/// Whether a choice changes the point.
pub fn is_change<S: SliceSpace>(point: &S::Point, variable: usize, choice: i64) -> bool {
    point[variable] != if S::IS_ORDER { point[choice as usize] } else { S::value(choice) }
}

/// A random choice for `variable`, unless it changes nothing. A quantity moves by steps of every size.
#[inline(always)]
pub fn draw_choice<S: SliceSpace, N: Number>(
    engine: &SliceEngine<S, N>,
    point: &S::Point,
    variable: usize,
    rng: &mut Rng,
) -> Option<i64> {
    let values = engine.nodes.layout.domains.of(variable);
    let now = if S::IS_ORDER { variable as i64 } else { S::number(point[variable]) };
    let choice = match values.last_rank() {
        0 => values.nth(0),
        1 => values.nth(u64::from(now == values.nth(0))),
        others if engine.parts.space.is_quantity(variable) => {
            let length = rng.heavy_tailed(others.min(isize::MAX as u64) as usize);
            values.step_from(now, length as u64, rng)
        }
        _ => values.any_other(now, rng),
    };
    is_change::<S>(point, variable, choice).then_some(choice)
}
