//! A round of an asynchronous search, in which workers fall free and answers come in any order.
//!
//! That order is an input like any other. The driver records it as [`Event`]s, and the optimizer reads
//! them one by one. A round that reads past the last is cut short, and played again when there are more.

use super::{Budget, Halt, MoveCounts};
use crate::cost::IsPareto;
use crate::front::Front;
use crate::{Cost, Owned, Rng, Score, SearchSpace, Solution};

type Found<S, C> = Solution<<S as SearchSpace>::Point, C>;

#[derive(Clone, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub enum Event<Found> {
    /// A free worker took a point that the optimizer gave it. The point has no cost yet.
    Submitted(Found),
    /// A point went out that was not the optimizer's, such as a warm start.
    Noted(Found),
    Answered(Arrival<Found>),
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct Arrival<Found> {
    pub solution: Found,
    /// The fingerprint of the point of which this one is a neighbour, or 0.
    pub origin: u64,
}

/// Builds the objective's own start, if it has any.
pub type Construct<'a, S> = &'a dyn Fn(&mut Rng) -> Result<Option<Owned<S>>, Halt>;

#[allow(missing_debug_implementations)]
pub struct Arrivals<'a, S: SearchSpace, C> {
    /// The events that have yet to be read.
    pub(crate) events: &'a [Event<Found<S, C>>],
    /// The workers that are free after the last of them.
    pub(crate) free: usize,
    /// A point counts as spent once it is out. The batch is the most that have been out at once.
    pub(crate) budget: Budget,
    /// The points that are out, as of the events that have been read.
    pub(crate) out: Vec<Found<S, C>>,
    /// The front as of those events, if there are several objectives.
    pub(crate) front: Option<Front<S::Point, C>>,
    pub(crate) construct: Construct<'a, S>,
    /// What a point scores until it is answered.
    pub(crate) unknown: Score<C>,
    /// The points for the free workers.
    pub(crate) submitted: Vec<Arrival<Found<S, C>>>,
    pub(crate) moves: Vec<MoveCounts>,
    pub(crate) is_exhausted: bool,
}

impl<S: SearchSpace, C: Cost> Arrivals<'_, S, C> {
    /// The next answer; or `None` if a worker is free first, until it is [given a point](Self::submit).
    pub(crate) fn next(&mut self) -> Result<Option<Arrival<Found<S, C>>>, Halt> {
        while let [Event::Noted(point), later @ ..] = self.events {
            self.events = later;
            self.enter_out(point.clone());
        }
        match self.events {
            [Event::Answered(arrival), later @ ..] => {
                self.events = later;
                let solution = &arrival.solution;
                if let Some(at) = self.out.iter().position(|out| out.point() == solution.point()) {
                    self.out.remove(at);
                }
                if let Some(front) = self.front.as_mut().filter(|_| C::IS_PARETO) {
                    front.offer(solution.point(), solution.score());
                }
                Ok(Some(arrival.clone()))
            }
            [] if self.free == 0 => Err(Halt(())),
            _ => Ok(None),
        }
    }

    /// Gives `point`, a neighbour of `origin`, to the worker that is free. If the round is being played
    /// again, the point that the worker took at the time stands.
    pub(crate) fn submit(&mut self, point: Owned<S>, origin: u64) {
        if let [Event::Submitted(taken), later @ ..] = self.events {
            self.events = later;
            return self.enter_out(taken.clone());
        }
        let solution = Solution::new(point, self.unknown.clone());
        self.free -= 1;
        self.submitted.push(Arrival { solution: solution.clone(), origin });
        self.enter_out(solution);
    }

    /// How many workers can be given a point at once, now that one is free.
    pub(crate) fn free_workers(&self) -> usize {
        if self.events.is_empty() { self.free } else { 1 }
    }

    /// Ends the search, as every point has been tried or is out.
    pub(crate) fn exhausted(&mut self) -> Halt {
        self.is_exhausted = true;
        Halt(())
    }

    pub(crate) fn points_out(&self) -> Vec<&S::Point> {
        self.out.iter().map(Solution::point).collect()
    }

    fn enter_out(&mut self, point: Found<S, C>) {
        self.out.push(point);
        self.budget.spent += 1;
        self.budget.left = self.budget.left.map(|left| left.saturating_sub(1));
    }
}
