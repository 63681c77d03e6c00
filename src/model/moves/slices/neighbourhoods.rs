//! The kinds of move that a weighted annealing draws from. Each has a shape and an aim.

use super::Writer;
use super::suspects::{Suspect, draw_choice, is_change};
use crate::PermutationMove;
use crate::model::Number;
use crate::model::number::HARD;
use crate::model::spaces::SliceSpace;
use crate::space::Stretches;

/// In a point that is no table, two stretches of "one row" are at most this far apart.
const FARTHEST_NEIGHBOUR: usize = 32;

/// A dear place is the dearest of up to so many soft ones.
const MOST_DEAR_DRAWS: usize = 16;

/// The work of finding a suspect, in the engine's unit.
const SUSPECT_WORK: u64 = 8;

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    /// One variable takes another value.
    Change,
    /// A variable takes another value, and what it then clashes with takes its old one, and so on.
    Chain,
    /// A variable joins a group, and a member of that takes another value.
    Eject,
    /// A variable joins a group, and the stretch around it trades with that around a member of the group.
    SwapWithMember,
    /// A stretch takes one value.
    Overwrite,
    /// The same for a stretch whose values are alike.
    OverwriteLike,
    /// Two rows trade what they have in a few columns.
    SwapRows,
    /// The same for columns in which they differ.
    SwapUnlike,
    /// Two stretches of one row trade values.
    SwapInRow,
    /// A value moves along its row.
    Rotate,
    /// On an order, two items trade places.
    Swap,
    /// On an order, an item moves to a near position.
    Insert,
    /// On an order, the items up to a near position are reversed.
    Reverse,
}

/// Where the first variable of a move comes from, and its new value.
#[derive(Clone, Copy, PartialEq)]
enum Aim {
    Anywhere,
    /// Any variable takes a value that it has lately left.
    Recent,
    /// The variable could fix a broken hard place.
    Broken,
    /// The variable could lower the cost of a dear soft place.
    Dear,
}

#[derive(Clone, Copy)]
pub struct Neighbourhood(Shape, Aim);

const ON_VALUES: &[Neighbourhood] = &[
    Neighbourhood(Shape::Change, Aim::Anywhere),
    Neighbourhood(Shape::Change, Aim::Recent),
    Neighbourhood(Shape::Change, Aim::Broken),
    Neighbourhood(Shape::Change, Aim::Dear),
    Neighbourhood(Shape::Chain, Aim::Anywhere),
    Neighbourhood(Shape::Chain, Aim::Recent),
    Neighbourhood(Shape::Chain, Aim::Broken),
    Neighbourhood(Shape::Chain, Aim::Dear),
    Neighbourhood(Shape::Eject, Aim::Recent),
    Neighbourhood(Shape::Eject, Aim::Broken),
    Neighbourhood(Shape::SwapWithMember, Aim::Recent),
    Neighbourhood(Shape::SwapWithMember, Aim::Broken),
    Neighbourhood(Shape::SwapWithMember, Aim::Dear),
    Neighbourhood(Shape::Overwrite, Aim::Anywhere),
    Neighbourhood(Shape::Overwrite, Aim::Broken),
    Neighbourhood(Shape::Overwrite, Aim::Dear),
    Neighbourhood(Shape::OverwriteLike, Aim::Anywhere),
    Neighbourhood(Shape::OverwriteLike, Aim::Broken),
    Neighbourhood(Shape::SwapRows, Aim::Anywhere),
    Neighbourhood(Shape::SwapRows, Aim::Broken),
    Neighbourhood(Shape::SwapUnlike, Aim::Anywhere),
    Neighbourhood(Shape::SwapUnlike, Aim::Broken),
    Neighbourhood(Shape::SwapUnlike, Aim::Dear),
    Neighbourhood(Shape::SwapInRow, Aim::Anywhere),
    Neighbourhood(Shape::SwapInRow, Aim::Broken),
    Neighbourhood(Shape::Rotate, Aim::Anywhere),
    Neighbourhood(Shape::Rotate, Aim::Broken),
    Neighbourhood(Shape::Rotate, Aim::Dear),
];

/// The space's own moves see to the rest of an order.
const ON_ORDERS: &[Neighbourhood] = &[
    Neighbourhood(Shape::Swap, Aim::Broken),
    Neighbourhood(Shape::Swap, Aim::Dear),
    Neighbourhood(Shape::Insert, Aim::Broken),
    Neighbourhood(Shape::Reverse, Aim::Broken),
];

pub fn neighbourhoods<S: SliceSpace>() -> &'static [Neighbourhood] {
    if S::IS_ORDER { ON_ORDERS } else { ON_VALUES }
}

impl Neighbourhood {
    pub fn name(self) -> String {
        let shape = match self.0 {
            Shape::Change => "change",
            Shape::Chain => "chain of clashes",
            Shape::Eject => "eject from a group",
            Shape::SwapWithMember => "swap with a group's member",
            Shape::Overwrite => "overwrite a stretch",
            Shape::OverwriteLike => "overwrite like values",
            Shape::SwapRows => "swap stretches of two rows",
            Shape::SwapUnlike => "swap where two rows differ",
            Shape::SwapInRow => "swap stretches of one row",
            Shape::Rotate => "rotate a stretch",
            Shape::Swap => "swap",
            Shape::Insert => "insert",
            Shape::Reverse => "reverse",
        };
        let aim = match self.1 {
            Aim::Anywhere => "",
            Aim::Recent => ", to a recent value",
            Aim::Broken => ", at a broken place",
            Aim::Dear => ", at a dear place",
        };
        format!("{shape}{aim}")
    }
}

impl<S: SliceSpace, N: Number> Writer<'_, '_, '_, S, N> {
    /// Tries to write a move of this neighbourhood.
    pub(super) fn draw(&mut self, Neighbourhood(shape, aim): Neighbourhood) -> Option<()> {
        let first = self.draw_variable(aim)?;
        let variable = first.variable;
        if S::IS_ORDER {
            return self.write_reordering(shape, variable);
        }
        self.moves.edits.clear();
        match shape {
            Shape::Change => {
                let value = self.draw_value(first, aim)?;
                self.moves.edits.push((variable, value));
            }
            Shape::Chain => {
                let value = self.draw_value(first, aim)?;
                self.list_chain(variable, value)?;
            }
            Shape::Eject => {
                let value = self.draw_value(first, aim)?;
                let other = self.member_met(variable, value)?;
                let refuge = self.draw_value(Suspect { variable: other, choice: None }, aim)?;
                self.moves.edits.extend([(variable, value), (other, refuge)]);
            }
            _ => self.list_stretch(shape, aim, first)?,
        }
        // A lone edit is a change, which would be drawn too often if other shapes gave it too.
        let fewest = if shape == Shape::Change { 1 } else { 2 };
        (self.moves.edits.len() >= fewest).then(|| S::write_edits(&self.moves.edits, self.step))
    }

    fn draw_variable(&mut self, aim: Aim) -> Option<Suspect> {
        let blamed = match aim {
            Aim::Broken => self.engine.pick_broken(HARD, self.point, self.rng)?,
            Aim::Dear => self.engine.pick_dear(
                self.rng.heavy_tailed(MOST_DEAR_DRAWS),
                self.point,
                self.rng,
            )?,
            Aim::Anywhere | Aim::Recent => {
                let free = &self.engine.nodes.layout.domains.free;
                let variable = *free.get(self.moves.scan.next(free.len(), self.rng))? as usize;
                return Some(Suspect { variable, choice: None });
            }
        };
        self.engine.ledger.work += SUSPECT_WORK;
        let is_obvious = self.rng.chance(0.5);
        self.implicate(blamed, is_obvious)
    }

    /// Another value for a variable. Half of the moves at a place prefer a recent one.
    fn draw_value(&mut self, Suspect { variable, choice }: Suspect, aim: Aim) -> Option<S::Value> {
        let Self { moves, engine, point, rng, .. } = self;
        let is_fit = |&value: &i64| {
            is_change::<S>(point, variable, value)
                && engine.nodes.layout.domains.allows(variable, value)
        };
        let choice = choice.or_else(|| {
            let wants_recent = aim == Aim::Recent || (aim != Aim::Anywhere && rng.chance(0.5));
            let recent = if wants_recent { moves.recent.pick(variable, rng) } else { None };
            recent.filter(is_fit).or_else(|| draw_choice(engine, point, variable, rng))
        });
        choice.map(S::value)
    }

    /// Lists the edits of a move on a stretch that holds the `first` variable.
    fn list_stretch(&mut self, shape: Shape, aim: Aim, first: Suspect) -> Option<()> {
        let (variable, size, row_length) =
            (first.variable, self.point.len(), self.layout().row_length);
        let value = match shape {
            Shape::Overwrite | Shape::OverwriteLike | Shape::SwapWithMember => {
                self.draw_value(first, aim)?
            }
            _ => self.point[variable],
        };
        let is_table = row_length < size;
        let partner = match shape {
            Shape::SwapWithMember => self.member_met(variable, value)?,
            Shape::SwapRows | Shape::SwapUnlike if is_table => {
                let share =
                    if aim == Aim::Anywhere { self.moves.scan.other_row } else { self.rng.unit() };
                (share * (size / row_length) as f64) as usize * row_length + variable % row_length
            }
            Shape::SwapRows | Shape::SwapUnlike => self.rng.below(size),
            Shape::SwapInRow if !is_table => {
                let near = variable + self.rng.below(2 * FARTHEST_NEIGHBOUR);
                near.checked_sub(FARTHEST_NEIGHBOUR).filter(|&near| near < size)?
            }
            _ => variable,
        };
        let Self { moves, engine, point, rng, .. } = self;
        let allows =
            |variable, value| engine.nodes.layout.domains.allows(variable, S::number(value));
        let mut stretches = Stretches { point, row_length, allows, edits: &mut moves.edits };
        match shape {
            Shape::Overwrite => stretches.overwrite(variable, value, rng),
            Shape::OverwriteLike => stretches.overwrite_like(variable, value, rng),
            Shape::Rotate => stretches.rotate(variable, rng),
            Shape::SwapInRow if is_table => {
                stretches.swap(variable, stretches.in_same_row(variable, rng), rng)
            }
            Shape::SwapUnlike => stretches.swap_unlike(variable, partner),
            // Outside a table, the variables beside a group's member have little to do with it.
            Shape::SwapWithMember if !is_table => stretches.trade(variable, partner, 1),
            _ => stretches.swap(variable, partner, rng),
        }
        Some(())
    }

    /// Writes a move of the item `at` a position of an order.
    fn write_reordering(&mut self, shape: Shape, at: usize) -> Option<()> {
        let size = self.point.len();
        let step = if shape == Shape::Swap {
            let other = self.rng.below(size);
            (self.point[at] != self.point[other]).then_some(PermutationMove::Swap(at, other))?
        } else {
            let distance = self.rng.heavy_tailed(size - 1);
            let near = if self.rng.chance(0.5) { at.checked_sub(distance)? } else { at + distance };
            if near >= size {
                return None;
            } else if shape == Shape::Insert {
                PermutationMove::insert(at, near)
            } else {
                PermutationMove::reverse_between(at, near)
            }
        };
        S::reorder(step, self.step);
        Some(())
    }
}
