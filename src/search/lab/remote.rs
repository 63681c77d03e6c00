//! The lab's view of other processes that work on the same search.

use std::any::{Any, TypeId};

use super::{Answer, Ending, Hearer, Lane};
use crate::SearchSpace;
use crate::search::rules::Rules;

/// Has other processes evaluate points, and returns the answers for the first few.
type Farm<'a, P, C> = &'a (dyn Fn(&[&P], Hearer<'_, C>) -> Vec<Answer<C>> + Sync);

/// A lane whose state's type only its optimizer and the [`Peers`] know.
pub(in crate::search) type AnyLane<P, C> = Lane<Box<dyn Any + Send>, P, C>;

pub(in crate::search) struct Remote<'a, S: SearchSpace, C> {
    pub farm: Option<Farm<'a, S::Point, C>>,
    pub peers: Option<&'a dyn Peers<S, C>>,
}

impl<S: SearchSpace, C> Remote<'_, S, C> {
    pub const NONE: Self = Self { farm: None, peers: None };
}

/// Processes that play the same rounds, and share out the lanes.
pub(in crate::search) trait Peers<S: SearchSpace, C>: Sync {
    /// The one estimate of the evaluations left that all will use, unless one of them has ended.
    fn agree_on(&self, left: Option<u64>) -> Option<Option<u64>>;

    /// This process's share of `count` lanes, if states of this type can travel.
    fn our_lanes(&self, state: TypeId, count: usize) -> Option<Vec<usize>>;

    /// Adds the others' lanes to ours, in order. An ending means that some are missing.
    fn trade(
        &self,
        lanes: &mut Vec<AnyLane<S::Point, C>>,
        space: &S,
        rules: &Rules<C>,
    ) -> Option<Ending<S::Point>>;
}
