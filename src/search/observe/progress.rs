//! What an observer is shown.

use std::fmt;
use std::time::Duration;

use crate::search::termination::Clock;
use crate::{Cost, Point, Solution};

/// What [`Search::observe`](crate::Search::observe) stores: a closure, or `()` for none.
pub trait Observer<P: ?Sized + Point, C> {
    /// Called after each round, and about once a second within a longer one.
    fn observe(&mut self, progress: &Progress<'_, P, C>);
}

impl<P: ?Sized + Point, C> Observer<P, C> for () {
    fn observe(&mut self, _: &Progress<'_, P, C>) {}
}

impl<P: ?Sized + Point, C, F: FnMut(&Progress<'_, P, C>)> Observer<P, C> for F {
    fn observe(&mut self, progress: &Progress<'_, P, C>) {
        self(progress);
    }
}

/// A search as it stands. It prints as one line, and a precision rounds the cost.
///
/// ```
/// use microbat::prelude::*;
/// use microbat::problems::queens::attacks;
///
/// let mut log = Vec::new();
/// let search = Search::new(attacks, PermutationSpace::new(20), Hybrid::default());
/// search.observe(|progress| log.push(progress.to_string())).run()?;
/// assert!(log[0].starts_with("iteration 1: cost "));
/// # Ok::<(), microbat::Error>(())
/// ```
pub struct Progress<'a, P: ?Sized + Point, C> {
    pub(in crate::search) best: Option<&'a Solution<P, C>>,
    pub(in crate::search) evaluations: u64,
    pub(in crate::search) iterations: u64,
    pub(in crate::search) clock: &'a Clock,
    pub(in crate::search) population: Solutions<'a, P, C>,
    pub(in crate::search) front: Solutions<'a, P, C>,
}

/// They are gathered only if they are asked for.
type Solutions<'a, P, C> = Box<dyn Fn() -> Vec<Solution<P, C>> + 'a>;

impl<'a, P: ?Sized + Point, C: Cost> Progress<'a, P, C> {
    /// The best point so far, unless no point has had a cost yet.
    pub fn best(&self) -> Option<&'a P> {
        self.best.map(Solution::point)
    }

    /// The cost of [`best`](Self::best).
    pub fn cost(&self) -> Option<C> {
        self.best?.cost()
    }

    /// The evaluations so far, full and incremental together.
    pub fn evaluations(&self) -> u64 {
        self.evaluations
    }

    /// The rounds played so far.
    pub fn iterations(&self) -> u64 {
        self.iterations
    }

    /// The time taken so far.
    pub fn elapsed(&self) -> Duration {
        self.clock.elapsed()
    }

    /// The solutions that the optimizer holds after its last whole round.
    pub fn population(&self) -> Vec<Solution<P, C>> {
        (self.population)()
    }

    /// The [front](crate::Outcome::front) so far; within a round, as of its start.
    pub fn front(&self) -> Vec<Solution<P, C>> {
        (self.front)()
    }
}

impl<P: ?Sized + Point, C: Cost> fmt::Display for Progress<'_, P, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "iteration {}: ", self.iterations)?;
        match self.cost() {
            Some(cost) => {
                f.write_str("cost ")?;
                cost.display(f)?;
            }
            None => write!(f, "no cost")?,
        }
        write!(f, " after {} evaluations and {:.2?}", self.evaluations(), self.elapsed())
    }
}

impl<P: ?Sized + Point, C: Cost> fmt::Debug for Progress<'_, P, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Progress")
            .field("cost", &self.cost())
            .field("evaluations", &self.evaluations())
            .field("iterations", &self.iterations)
            .finish_non_exhaustive()
    }
}
