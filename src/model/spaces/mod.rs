//! What a model needs to know of each space.

mod lists;
mod slices;

use std::fmt::Debug;

pub use lists::NestedSpace;
pub use slices::{NumberSpace, SliceSpace};

use super::part::{Part, Scratch, Site};
use super::{Model, Number};
use crate::{
    BitstringSpace, Constrained, IntegerSpace, ListsSpace, MultisetSpace, PartitionSpace,
    PermutationSpace, RuleFault, SearchSpace, Tracker,
};

/// A space that a [`Model`] can be built on: [`BitstringSpace`], [`IntegerSpace`],
/// [`PermutationSpace`], [`MultisetSpace`], [`ListsSpace`] or [`PartitionSpace`].
#[diagnostic::on_unimplemented(
    message = "a model cannot be built on `{Self}`",
    note = "use bits, integers, permutations, multisets, lists or partitions; on other spaces, write a closure"
)]
pub trait ModelSpace: SearchSpace<Point = [<Self as ModelSpace>::Value]> + Adapt + Clone {
    /// What a point is a slice of.
    type Value: Clone + Debug + PartialEq + Send + Sync + 'static;

    /// Visits the costs of one `part` at `point`.
    #[doc(hidden)]
    fn visit<N: Number>(
        &self,
        part: &Part<Self::Value, N>,
        variables: &[u32],
        point: &Self::Point,
        scratch: &mut Scratch<Self::Value, N>,
        visit: impl FnMut(Site<N>, N) -> Result<(), RuleFault>,
    ) -> Result<(), RuleFault>;

    #[doc(hidden)]
    fn tracker<N: Number>(model: &Model<Self, N>) -> impl Tracker<Self, Constrained<N, N>>;
}

/// A space that may be able to take in a start from outside it.
pub trait Adapt: SearchSpace {
    /// Gives each variable of `point` the nearest value that it may take.
    fn adapt(&self, _point: &mut Self::Point) {}
}

impl Adapt for IntegerSpace {
    fn adapt(&self, point: &mut [i64]) {
        for (gene, value) in point.iter_mut().enumerate().take(self.size()) {
            *value = self.values(gene).nearest(*value);
        }
    }
}
impl Adapt for BitstringSpace {}
impl Adapt for PermutationSpace {}
impl Adapt for MultisetSpace {}
impl Adapt for ListsSpace {}
impl Adapt for PartitionSpace {}

#[diagnostic::on_unimplemented(
    message = "`links` is for permutations, multisets and lists, not `{Self}`",
    note = "on bits and integers add a `term` for each pair, and on partitions use `each_list`"
)]
pub trait LinkedSpace: ModelSpace {}
impl LinkedSpace for PermutationSpace {}
impl LinkedSpace for MultisetSpace {}
impl LinkedSpace for ListsSpace {}
