//! Which code counts and tracks a model on each space.

use super::moves::{ListMoves, PartitionMoves, SliceMoves};
use super::part::{Form, Part, Scratch, Site};
use super::spaces::{ModelSpace, NestedSpace, SliceSpace};
use super::tracker::ModelTracker;
use super::{Model, Number};
use crate::{
    BitstringSpace, Constrained, IntegerSpace, ListsSpace, MultisetSpace, PartitionSpace,
    PermutationSpace, RuleFault, Tracker,
};

macro_rules! model_spaces {
    ($($space:ty: $value:ty, $visit:ident, $moves:ty;)*) => {$(
        impl ModelSpace for $space {
            type Value = $value;

            #[inline]
            fn visit<N: Number>(
                &self,
                part: &Part<$value, N>,
                variables: &[u32],
                point: &[$value],
                scratch: &mut Scratch<$value, N>,
                visit: impl FnMut(Site<N>, N) -> Result<(), RuleFault>,
            ) -> Result<(), RuleFault> {
                $visit(self, part, variables, point, scratch, visit)
            }

            fn tracker<N: Number>(model: &Model<Self, N>) -> impl Tracker<Self, Constrained<N, N>> {
                ModelTracker::<_, _, $moves>::new(model)
            }
        }
    )*};
}
model_spaces! {
    BitstringSpace: bool, visit_slice, SliceMoves<_>;
    IntegerSpace: i64, visit_slice, SliceMoves<_>;
    PermutationSpace: usize, visit_slice, SliceMoves<_>;
    MultisetSpace: usize, visit_slice, SliceMoves<_>;
    ListsSpace: Vec<usize>, visit_lists, ListMoves;
    PartitionSpace: Vec<usize>, visit_lists, PartitionMoves;
}

#[inline]
fn visit_slice<S: SliceSpace, N: Number>(
    _: &S,
    part: &Part<S::Value, N>,
    variables: &[u32],
    point: &S::Point,
    scratch: &mut Scratch<S::Value, N>,
    visit: impl FnMut(Site<N>, N) -> Result<(), RuleFault>,
) -> Result<(), RuleFault> {
    if let Form::Links(_) = part.form {
        return part.visit_list(0, S::items(point), visit);
    }
    scratch.values.clear();
    scratch.values.extend(variables.iter().map(|&at| point[at as usize]));
    part.visit_values(variables, scratch, visit)
}

fn visit_lists<S: NestedSpace, N: Number>(
    space: &S,
    part: &Part<S::Value, N>,
    _: &[u32],
    point: &S::Point,
    _: &mut Scratch<S::Value, N>,
    mut visit: impl FnMut(Site<N>, N) -> Result<(), RuleFault>,
) -> Result<(), RuleFault> {
    if let Form::LeftOut(cost) = &part.form {
        let mut left_out = space.left_out(point).into_iter();
        return left_out.try_for_each(|item| visit(Site::LeftOut(item), cost(item)));
    }
    point.iter().enumerate().try_for_each(|(list, items)| part.visit_list(list, items, &mut visit))
}
