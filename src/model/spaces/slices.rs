//! What a model needs to know of bits, integers and orders.

use super::ModelSpace;
use crate::model::edits::visit_edits;
use crate::space::Values;
use crate::{
    BitstringSpace, Edits, Flips, IntegerSpace, MultisetSpace, PermutationMove, PermutationSpace,
    RuleFault, SearchSpace,
};

/// A space whose point is a slice of variables. A *choice* for a variable is a value, or in an order
/// a position to trade with.
#[diagnostic::on_unimplemented(
    message = "this is for bits, integers, permutations and multisets, not `{Self}`",
    note = "on lists and partitions, use `loads` or `each_list`; on lists, also `links`"
)]
pub trait SliceSpace: ModelSpace<Value: Copy> {
    const IS_ORDER: bool = false;

    fn number(value: Self::Value) -> i64;

    fn value(number: i64) -> Self::Value;

    fn choices(&self, variable: usize) -> Values<'_>;

    /// The variables in each row, if the space is declared to be a table.
    fn declared_row_length(&self) -> Option<usize> {
        None
    }

    /// Keeps `variable` at `value` if the space can do that, and says whether it may take that value.
    fn pin(&mut self, variable: usize, value: Self::Value) -> bool;

    /// Whether a `step` of the user's stays within the space.
    fn admits(&self, step: &Self::Move) -> Result<bool, RuleFault>;

    /// Makes `step` the move with these `edits`, each of which is a change. An order has no such move.
    fn write_edits(_edits: &[(usize, Self::Value)], _step: &mut Self::Move) {}

    /// Whether near choices are alike.
    fn is_quantity(&self, _variable: usize) -> bool {
        false
    }

    fn choose(variable: usize, choice: i64, step: &mut Self::Move);

    /// Adds the variables that `step` changes, with their new values.
    fn edits(point: &Self::Point, step: &Self::Move, edits: &mut Vec<(usize, Self::Value)>);

    /// The same, if there is just one.
    fn only_edit(_point: &Self::Point, _step: &Self::Move) -> Option<(usize, Self::Value)> {
        None
    }

    /// An order's items, and its move.
    fn items(_point: &Self::Point) -> &[usize] {
        &[]
    }

    fn reordering(_step: &Self::Move) -> PermutationMove {
        PermutationMove::default()
    }

    fn reorder(_by: PermutationMove, _step: &mut Self::Move) {}

    /// One more than an order's greatest item.
    fn item_count(&self) -> usize {
        0
    }

    /// Whether an order has this item, which the rules need not know otherwise.
    fn holds(&self, _item: usize) -> bool {
        false
    }
}

#[diagnostic::on_unimplemented(
    message = "`sum` is for bits and integers, not `{Self}`",
    note = "on permutations and multisets use `groups`, and on lists and partitions `loads`"
)]
pub trait NumberSpace: SliceSpace {}
impl NumberSpace for BitstringSpace {}
impl NumberSpace for IntegerSpace {}

impl SliceSpace for BitstringSpace {
    fn number(value: bool) -> i64 {
        value.into()
    }
    fn value(number: i64) -> bool {
        number == 1
    }
    #[inline]
    fn choices(&self, _: usize) -> Values<'_> {
        Values::Range(0, 1)
    }
    fn pin(&mut self, _: usize, _: bool) -> bool {
        true
    }
    fn admits(&self, step: &Flips) -> Result<bool, RuleFault> {
        ensure_variables(step.bits().iter().copied(), self.size()).map(|()| true)
    }
    #[inline]
    fn write_edits(edits: &[(usize, bool)], step: &mut Flips) {
        step.set(edits.iter().map(|&(bit, _)| bit));
    }
    #[inline]
    fn choose(variable: usize, _: i64, step: &mut Flips) {
        step.set([variable]);
    }
    #[inline]
    fn only_edit(point: &[bool], step: &Flips) -> Option<(usize, bool)> {
        if let &[bit] = step.bits() { Some((bit, !point[bit])) } else { None }
    }
    #[inline]
    fn edits(point: &[bool], step: &Flips, edits: &mut Vec<(usize, bool)>) {
        step.bits().iter().for_each(|&bit| edits.push((bit, !point[bit])));
    }
}

impl SliceSpace for IntegerSpace {
    fn number(value: i64) -> i64 {
        value
    }
    fn value(number: i64) -> i64 {
        number
    }
    #[inline]
    fn choices(&self, variable: usize) -> Values<'_> {
        self.values(variable)
    }
    fn declared_row_length(&self) -> Option<usize> {
        self.row_length()
    }
    fn pin(&mut self, variable: usize, value: i64) -> bool {
        let is_allowed = self.values(variable).contains(value);
        if is_allowed {
            self.restrict(variable, [value]);
        }
        is_allowed
    }
    fn admits(&self, step: &Edits<i64>) -> Result<bool, RuleFault> {
        ensure_variables(step.genes().iter().map(|&(gene, _)| gene), self.size())?;
        Ok(step.genes().iter().all(|&(gene, value)| self.values(gene).contains(value)))
    }
    #[inline]
    fn write_edits(edits: &[(usize, i64)], step: &mut Edits<i64>) {
        step.set_distinct(edits);
    }
    fn is_quantity(&self, variable: usize) -> bool {
        !self.is_categorical(variable)
    }
    #[inline]
    fn choose(variable: usize, choice: i64, step: &mut Edits<i64>) {
        step.set([(variable, choice)]);
    }
    #[inline]
    fn only_edit(_: &[i64], step: &Edits<i64>) -> Option<(usize, i64)> {
        if let &[edit] = step.genes() { Some(edit) } else { None }
    }
    #[inline]
    fn edits(point: &[i64], step: &Edits<i64>, edits: &mut Vec<(usize, i64)>) {
        for &(gene, value) in step.genes() {
            if point[gene] != value {
                edits.push((gene, value));
            }
        }
    }
}

macro_rules! orders {
    ($($space:ty: $items:expr, $holds:expr;)*) => {$(
        impl SliceSpace for $space {
            const IS_ORDER: bool = true;

            fn number(value: usize) -> i64 {
                value as i64
            }
            fn value(number: i64) -> usize {
                number as usize
            }
            #[inline]
            fn choices(&self, _: usize) -> Values<'_> {
                Values::Range(0, self.size() as i64 - 1)
            }
            fn pin(&mut self, _: usize, item: usize) -> bool {
                item < self.item_count() && self.holds(item)
            }
            fn admits(&self, step: &PermutationMove) -> Result<bool, RuleFault> {
                ensure_positions(*step, self.size()).map(|()| true)
            }
            #[inline]
            fn choose(variable: usize, choice: i64, step: &mut PermutationMove) {
                *step = PermutationMove::Swap(variable, choice as usize);
            }
            #[inline]
            fn edits(point: &[usize], step: &PermutationMove, edits: &mut Vec<(usize, usize)>) {
                visit_edits(point, *step, |at, item| {
                    if point[at] != item {
                        edits.push((at, item));
                    }
                });
            }
            fn items(point: &[usize]) -> &[usize] {
                point
            }
            fn reordering(step: &PermutationMove) -> PermutationMove {
                *step
            }
            fn reorder(by: PermutationMove, step: &mut PermutationMove) {
                *step = by;
            }
            fn item_count(&self) -> usize {
                $items(self)
            }
            fn holds(&self, item: usize) -> bool {
                $holds(self, item)
            }
        }
    )*};
}
orders! {
    PermutationSpace: SearchSpace::size, |_, _| true;
    MultisetSpace: |space: &MultisetSpace| space.counts().len(),
        |space: &MultisetSpace, item: usize| space.counts()[item] > 0;
}

fn ensure_variables(
    variables: impl IntoIterator<Item = usize>,
    size: usize,
) -> Result<(), RuleFault> {
    match variables.into_iter().find(|&variable| variable >= size) {
        Some(variable) => Err(RuleFault::Variable { variable, size }),
        None => Ok(()),
    }
}

fn ensure_positions(step: PermutationMove, size: usize) -> Result<(), RuleFault> {
    let positions = match step {
        PermutationMove::Swap(a, b) => return ensure_variables([a, b], size),
        PermutationMove::Reverse { start, end } => [start, start, end],
        PermutationMove::Rotate { start, middle, end, .. } => [start, middle, end],
    };
    if !positions.is_sorted() {
        return Err(RuleFault::Positions);
    }
    ensure_variables(positions[2].checked_sub(1), size)
}
