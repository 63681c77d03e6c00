//! Where a search stands.

use super::clock::Clock;
use super::ledger::Ledger;
use super::observer::Progress;
use crate::{Cost, Direction, Optimizer, Point, SearchSpace, Solution};

/// What a search has done up to some moment.
pub(super) struct Tally<P: ?Sized + Point, C> {
    pub ledger: Ledger<P, C>,
    pub iterations: u64,
}

/// A search as of its last whole round, from which the next can be played any number of times.
pub(super) struct Standing<T, P: ?Sized + Point, C> {
    /// The optimizer's state, once the warm starts have been evaluated.
    pub state: Option<T>,
    pub whole: Tally<P, C>,
    pub idle_rounds: u64,
    /// The furthest that the next round has come, if it was begun and cut short.
    pub partial: Option<Tally<P, C>>,
}

/// The standing of the optimizer `A` on the space `S`.
pub(super) type StandingOf<S, A, C> =
    Standing<<A as Optimizer<S>>::State<C>, <S as SearchSpace>::Point, C>;

impl<T, P: ?Sized + Point, C: Cost> Standing<T, P, C> {
    pub fn new(ledger: Ledger<P, C>) -> Self {
        Self { state: None, whole: Tally { ledger, iterations: 0 }, idle_rounds: 0, partial: None }
    }

    pub fn latest(&self) -> &Tally<P, C> {
        self.partial.as_ref().unwrap_or(&self.whole)
    }

    pub fn into_latest(self) -> Tally<P, C> {
        self.partial.unwrap_or(self.whole)
    }

    /// Enters the page of a round that was played to its end.
    pub fn complete(&mut self, page: Ledger<P, C>, direction: Direction) {
        let ledger = &mut self.whole.ledger;
        ledger.merge(page, ledger.counts.evaluations, direction);
        if let Some(earlier) = self.partial.take() {
            ledger.salvage(&earlier.ledger);
        }
    }

    /// Enters the page of a round that was cut short. An earlier try that came further still counts.
    pub fn cut_short(&mut self, page: Ledger<P, C>, direction: Direction) {
        let mut ledger = self.whole.ledger.clone();
        let opened_at = ledger.counts.evaluations;
        ledger.merge(page, opened_at, direction);
        let begun = self.state.is_some() && ledger.counts.evaluations > opened_at;
        let mut tally = Tally { ledger, iterations: self.whole.iterations + u64::from(begun) };
        if let Some(mut other) = self.partial.take() {
            if other.ledger.counts.evaluations > tally.ledger.counts.evaluations {
                std::mem::swap(&mut other, &mut tally);
            }
            tally.ledger.salvage(&other.ledger);
        }
        self.partial = Some(tally);
    }

    pub fn population<S, A>(&self, optimizer: &A) -> Vec<Solution<P, C>>
    where
        S: SearchSpace<Point = P>,
        A: Optimizer<S, State<C> = T>,
    {
        self.state.as_ref().map_or(Vec::new(), |state| optimizer.population(state))
    }

    pub fn progress<'a, S, A>(&'a self, optimizer: &'a A, clock: &'a Clock) -> Progress<'a, P, C>
    where
        S: SearchSpace<Point = P>,
        A: Optimizer<S, State<C> = T>,
    {
        let population = move || self.population(optimizer);
        let Tally { ledger, iterations } = self.latest();
        Progress::new(ledger, *iterations, clock, Box::new(population))
    }
}
