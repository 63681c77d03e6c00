//! The engine's clients, which choose moves.

mod lists;
mod partitions;
mod slices;
mod suspects;

pub use lists::ListMoves;
pub use partitions::PartitionMoves;
pub use slices::SliceMoves;

use super::derived::Prepared;
use super::engine::{Engine, Reset};
use super::number::SOFT;
use super::parts::Parts;
use super::{ModelSpace, Number};
use crate::objective::{Adjustment, Offer, Steering, Weighable};
use crate::{Rng, RuleFault};

/// Why no more moves can be written.
pub enum Halted {
    /// The engine has met a fault, in trying the move that was last written.
    ByRule,
    /// The user's move of this number is at fault.
    ByOwnMove(usize, RuleFault),
}

/// Whether a move has been written.
pub type Written = Result<bool, Halted>;

/// Which rules a weighted annealing is to work on. A model gets one if it `wants_annealing` for its weights
/// or its neighbourhoods, or if it has a soft `largest` to be guided across.
fn weighable<S: ModelSpace, N: Number>(parts: &Parts<S, N>, wants_annealing: bool) -> Weighable {
    let is_soft = |rule: u32| parts.rules[rule as usize].1 == SOFT;
    let has_plateaus = parts.aggregates.iter().any(|it| it.is_largest && is_soft(it.rule));
    if !(wants_annealing || has_plateaus) {
        Weighable::Nothing
    } else if parts.has_level[SOFT] {
        Weighable::SoftRules
    } else {
        Weighable::OnlyHardRules
    }
}

/// The moves for one kind of space.
pub trait Moves<'m, 'a, S: ModelSpace, N>: Sized {
    type Nodes: Reset<'m, 'a, S, N>;

    fn offer(parts: &Parts<S, N>) -> Offer;

    fn new(
        prepared: &Prepared<<Self::Nodes as Reset<'m, 'a, S, N>>::Layout>,
        point: &S::Point,
        parts: &Parts<S, N>,
    ) -> Self;

    /// Writes the move that a walker's `steering` requests, as [`Tracker::suggest`](crate::Tracker::suggest)
    /// does. A walker with no steering gets a promising move or one of the user's.
    fn write(
        &mut self,
        steering: Option<&Steering>,
        engine: &mut Engine<'m, 'a, S, N, Self::Nodes>,
        point: &S::Point,
        step: &mut S::Move,
        rng: &mut Rng,
    ) -> Written;

    /// Whether to pass over `step` this time, as it is slow to price.
    fn declines(
        &mut self,
        _: &Engine<'m, 'a, S, N, Self::Nodes>,
        _: &S::Point,
        _: &S::Move,
    ) -> bool {
        false
    }

    /// Takes on the `recent` values of earlier rounds, and begins to note the values that moves leave.
    fn recall(&mut self, _recent: Vec<[i64; 4]>, _point: &S::Point) {}

    /// See [`Offer::has_routes`].
    fn has_routes(&self) -> bool {
        false
    }

    /// Hears what a weighted annealing now takes a violation to cost.
    fn tune(&mut self, _adjustment: Adjustment) {}

    /// Notes that `step` is about to be made.
    fn note(&mut self, _point: &S::Point, _step: &S::Move) {}

    /// See [`Steering::moved_share`].
    fn moved_share(&self, _engine: &Engine<'m, 'a, S, N, Self::Nodes>) -> f64 {
        0.0
    }

    fn into_recent(self) -> Vec<[i64; 4]> {
        Vec::new()
    }
}
