//! The evaluator's view of other processes that play the same rounds.

use std::any::{Any, TypeId};

use crate::search::config::Config;
use crate::search::record::Record;
use crate::search::termination::Ending;
use crate::{Point, SearchSpace};

/// What one of several states that advanced side by side came back with.
pub struct Lane<T, P: ?Sized + Point, C> {
    pub index: usize,
    /// The state after its last whole round, if it played any.
    pub state: Option<T>,
    /// The rounds in a row at its end that evaluated nothing.
    pub idle: u64,
    pub record: Record<P, C>,
    pub ending: Option<Ending<P>>,
}

/// A lane whose state's type only its optimizer and the [`Peers`] know.
pub type AnyLane<P, C> = Lane<Box<dyn Any + Send>, P, C>;

impl<T, P: ?Sized + Point, C> Lane<T, P, C> {
    /// Whether the search ends here, as if the later lanes had never started.
    pub fn cuts(&self) -> bool {
        self.ending.as_ref().is_some_and(|ending| ending.is_success() || ending.is_failure())
    }

    pub fn convert<U>(self, convert: impl FnOnce(T) -> Option<U>) -> Lane<U, P, C> {
        let Self { index, state, idle, record, ending } = self;
        Lane { index, state: state.and_then(convert), idle, record, ending }
    }
}

pub trait Peers<S: SearchSpace, C> {
    /// The one estimate of the evaluations left that all will use, unless one of them has ended.
    fn agree_on(&self, left: Option<u64>) -> Option<Option<u64>>;

    /// This process's share of `count` lanes, if states of this type can travel.
    fn our_lanes(&self, state: TypeId, count: usize) -> Option<Vec<usize>>;

    /// Adds the others' lanes to ours, in order. An ending means that some are missing.
    fn trade(
        &self,
        lanes: &mut Vec<AnyLane<S::Point, C>>,
        space: &S,
        config: &Config<C>,
    ) -> Option<Ending<S::Point>>;
}
