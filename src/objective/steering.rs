//! What a walker and a model tell each other at each step. It travels in a [`Briefing`](super::Briefing).

use std::cell::Cell;

/// What a model's [`suggest`](super::Tracker::suggest) is to write.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Request {
    /// Whatever move it finds promising.
    #[default]
    Suggestion,
    /// A move from the neighbourhood with this number in its [offer](super::Offer).
    Neighbourhood(usize),
    /// The next move of a search for a feasible point, which is meant to be taken whatever it costs. A
    /// place that stays broken gains weight, and a rise lasts for about `memory` later ones.
    Repair { memory: u32 },
}

/// A step in the schedule of a weighted annealing.
#[derive(Clone, Copy, Debug, Default)]
pub struct Adjustment {
    /// The logarithm of the factor by which the weight of each broken place rises.
    pub growth: f64,
    /// How far, from 0 to 1, weights are to fall until a few places of each rule are broken.
    pub leniency: f64,
    /// The walk's temperature.
    pub temperature: f64,
    /// What the walk takes a weighted violation of 1 to cost.
    pub price: f64,
}

/// What the move that was last priced does to a model.
#[derive(Clone, Copy, Debug, Default)]
pub struct Effect {
    /// The change in its violation.
    pub violation: f64,
    /// The same with each place counted by its weight, at which a usual change first counts as 1.
    pub weighted: f64,
    /// The change in its soft cost.
    pub value: f64,
    /// What a guided walk adds to its loss, so that a `largest` has no plateaus.
    pub guidance: f64,
}

/// Sums of recent rises in a `largest`, and of what the search would have lost by them.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct Slope {
    pub loss: f64,
    pub rise: f64,
}

/// What a model has learnt in a search. The walker keeps it between rounds, so checkpoints hold it.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct Learnt {
    /// For each rule, the usual change in the cost of one of its places, or 0 if that is not known.
    pub units: Vec<f64>,
    /// The weight of each place. It is empty at the start of an annealing run.
    pub weights: Vec<f64>,
    /// For each variable, the last values that it has left.
    pub recent: Vec<[i64; 4]>,
    /// One for each soft `largest`.
    pub slopes: Vec<Slope>,
    /// For each rule on routes, the growth of the weights since it was last seen to hold.
    pub droughts: Vec<f64>,
}

/// The walker writes the first four fields, and the model the rest.
#[derive(Default)]
#[expect(missing_debug_implementations, reason = "only a hidden method names it")]
pub struct Steering {
    /// Whether the model is to keep adaptive weights, and to report each move's effect.
    pub is_weighted: bool,
    /// Whether it is also to give [guidance](Effect::guidance).
    pub is_guided: bool,
    pub request: Cell<Request>,
    /// The model takes this when it next prices a move.
    pub adjustment: Cell<Option<Adjustment>>,
    /// The model takes this for the walk, and puts it back when its tracker is dropped.
    pub learnt: Cell<Learnt>,
    /// The address of the model that is steered. If a tracker holds several, it is the first to be reset.
    pub leader: Cell<Option<usize>>,
    pub effect: Cell<Effect>,
    /// The model's work in this walk, in about the time that it takes to look at one place.
    pub work: Cell<u64>,
    /// The moves that repairs have priced by calling closures, which are no evaluations.
    pub trials: Cell<u64>,
    /// The share of the variables that have changed in this walk, of those that have a choice.
    pub moved_share: Cell<f64>,
}
