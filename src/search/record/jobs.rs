//! Where an asynchronous search stands: the points that are out, and the round under way.

use crate::optimizer::Event;

/// A point that has been chosen and not answered.
#[derive(Clone)]
pub struct Job<Found> {
    pub id: u64,
    /// The point, with no cost.
    pub point: Found,
    /// See [`Arrival::origin`](crate::optimizer::Arrival::origin).
    pub origin: u64,
    pub status: Status,
}

/// Checkpoints hold these by their index.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub enum Status {
    /// It is to be handed out before any new point.
    Queued,
    Out,
    /// It was out when the search was saved, so its worker may be gone.
    Resumed,
    /// It has been handed out again since then.
    Repeated,
    /// It was handed out twice and has been answered once, so a second answer may still come.
    Answered,
}

/// All that a round needs to be played again, besides the optimizer's state.
#[derive(Clone)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct OpenRound<Found> {
    /// The points that were out before the first event.
    pub out: Vec<Found>,
    /// The points that had gone out by then.
    pub spent: u64,
    /// There is one once the round has first been played.
    pub plan: Option<RoundPlan>,
    pub events: Vec<Event<Found>>,
}

/// The parts of a round's budget that go by the clock or the workers, and so could differ in a replay.
#[derive(Clone, Copy)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct RoundPlan {
    /// The evaluations that were left.
    pub left: Option<u64>,
    pub workers: usize,
    /// Whether the whole budget was small.
    pub is_small: bool,
}

#[cfg(feature = "checkpoint")]
impl<Found> OpenRound<Found> {
    pub fn points(&self) -> impl Iterator<Item = &Found> {
        self.out.iter().chain(self.events.iter().map(|event| match event {
            Event::Submitted(point) | Event::Noted(point) => point,
            Event::Answered(arrival) => &arrival.solution,
        }))
    }
}

pub struct Jobs<Found> {
    pub held: Vec<Job<Found>>,
    /// There is one while the search is asynchronous.
    pub round: Option<OpenRound<Found>>,
}

impl<Found> Jobs<Found> {
    pub const NONE: Self = Self { held: Vec::new(), round: None };

    /// The jobs that workers have.
    pub fn out(&self) -> impl Iterator<Item = &Job<Found>> {
        self.held.iter().filter(|job| !matches!(job.status, Status::Queued | Status::Answered))
    }

    pub fn note(&mut self, event: Event<Found>) {
        if let Some(round) = &mut self.round {
            round.events.push(event);
        }
    }
}
