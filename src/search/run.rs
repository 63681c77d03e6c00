//! The driver: a search under way, round by round.

use std::fmt;

use super::crew::Crew;
use super::lab::{Allowance, Ending, Lab, guarded};
use super::ledger::Ledger;
use super::observer::{Observer, Progress};
use super::outcome::Outcome;
use super::rules::Rules;
use super::{SearchError, SearchResult, StopReason};
use crate::optimizer::{Halt, Round, sort_best_first};
use crate::{Cost, CostOf, Error, Objective, Optimizer, Owned, Rng, SearchSpace};

/// An optimizer that evaluates nothing for this many rounds has no new point to try.
pub(super) const MOST_IDLE_ROUNDS: u64 = 1_000;

/// A search under way, from [`Search::start`](crate::Search::start), to be stepped round by round.
///
/// ```
/// use microbat::prelude::*;
/// use microbat::problems::queens::attacks;
///
/// let mut run = Search::new(attacks, PermutationSpace::new(40), Hybrid::default()).seed(1).start()?;
/// while run.step() {
///     println!("{:?}", run.progress().cost());
/// }
/// assert_eq!(run.finish()?.cost(), 0);
/// # Ok::<(), microbat::Error>(())
/// ```
#[must_use = "a run does nothing until it is stepped"]
pub struct Run<O: Objective<S>, S: SearchSpace, A: Optimizer<S>, W = ()> {
    pub(super) objective: O,
    pub(super) space: S,
    pub(super) optimizer: A,
    pub(super) observer: W,
    pub(super) rules: Rules<CostOf<O, S>>,
    pub(super) crew: Option<Crew<O>>,
    pub(super) starts: Vec<Owned<S>>,
    pub(super) standing: Standing<A::State<CostOf<O, S>>, S::Point, CostOf<O, S>>,
    pub(super) ending: Option<Ending<S::Point>>,
}

/// Where a search stands between two rounds.
pub(super) struct Standing<T, P: ?Sized + crate::Point, C> {
    /// The optimizer's state, once the warm starts have been evaluated.
    pub state: Option<T>,
    pub ledger: Ledger<P, C>,
    pub iterations: u64,
    pub idle_rounds: u64,
}

impl<T, P: ?Sized + crate::Point, C: Cost> Standing<T, P, C> {
    fn progress<'a, S, A>(&'a self, optimizer: &'a A, rules: &'a Rules<C>) -> Progress<'a, P, C>
    where
        S: SearchSpace<Point = P>,
        A: Optimizer<S, State<C> = T>,
    {
        let population = move || self.state.iter().flat_map(|s| optimizer.population(s)).collect();
        Progress::new(&self.ledger, self.iterations, &rules.clock, Box::new(population))
    }
}

impl<O, S, A, W> Run<O, S, A, W>
where
    O: Objective<S>,
    S: SearchSpace,
    A: Optimizer<S>,
    W: Observer<S::Point, CostOf<O, S>>,
{
    /// Plays one round, and says whether the search goes on.
    pub fn step(&mut self) -> bool {
        if self.ending.is_none() && self.standing.state.is_none() {
            self.evaluate_starts();
        }
        if self.ending.is_none() {
            self.play_round();
        }
        self.ending.is_none()
    }

    /// How far the search has come.
    pub fn progress(&self) -> Progress<'_, S::Point, CostOf<O, S>> {
        self.standing.progress(&self.optimizer, &self.rules)
    }

    /// Ends the search, as [cancelled](StopReason::Cancelled) if it has not ended by itself.
    ///
    /// # Errors
    /// As [`Search::run`](crate::Search::run).
    pub fn finish(mut self) -> SearchResult<S::Point, CostOf<O, S>> {
        let failed = matches!(self.ending, Some(Ending::Failed(..)));
        if self.standing.ledger.counts.evaluations == 0 && !failed {
            self.evaluate_one();
        }
        let Standing { ledger, iterations, .. } = self.standing;
        let evaluations = ledger.counts.evaluations;
        let outcome = |reason| Outcome::new(ledger, iterations, &self.rules, reason);
        match self.ending.unwrap_or(Ending::Stopped(StopReason::Cancelled)) {
            Ending::Stopped(reason) => {
                outcome(reason).ok_or_else(|| Error::NoCost { evaluations }.into())
            }
            Ending::Failed(cause, point) => {
                Err(SearchError::new(cause, point, outcome(StopReason::Failed)))
            }
        }
    }

    fn evaluate_starts(&mut self) {
        let starts = self.starts.clone();
        if starts.is_empty() && self.space.cardinality().exact() == Some(1) {
            self.evaluate_one();
        }
        if let Some(state) = self.in_lab(|run, lab, _| {
            let mut starts = lab.evaluate_all(starts)?;
            if run.space.cardinality().exact() == Some(1) {
                return Err(lab.stop(StopReason::Exhausted));
            }
            sort_best_first(&mut starts);
            Ok(run.optimizer.start(&run.space, starts))
        }) {
            (self.standing.state, self.starts) = (Some(state), Vec::new());
        }
    }

    /// Gets an answer for a search that would otherwise end with none.
    fn evaluate_one(&mut self) {
        let start = self.starts.first().cloned();
        self.in_lab(|_, lab, rng| match start {
            Some(start) => lab.evaluate(start).map(drop),
            None => lab.spawn(1, rng).map(drop),
        });
    }

    fn play_round(&mut self) {
        let before = self.standing.ledger.counts.evaluations;
        let next = self.in_lab(|run, lab, rng| {
            lab.admit(true)?;
            let Standing { state, iterations, idle_rounds, .. } = &run.standing;
            if run.rules.stops.max_iterations.is_some_and(|limit| *iterations >= limit) {
                return Err(lab.stop(StopReason::MaxIterations));
            }
            match state.as_ref().filter(|_| *idle_rounds < MOST_IDLE_ROUNDS) {
                Some(state) => run.optimizer.advance(&run.space, state, lab, rng),
                None => Err(lab.stop(StopReason::Exhausted)),
            }
        });
        let standing = &mut self.standing;
        let idle = standing.ledger.counts.evaluations == before;
        if idle && next.is_none() {
            return;
        }
        standing.iterations += 1;
        standing.idle_rounds = if idle { standing.idle_rounds + 1 } else { 0 };
        if next.is_some() {
            standing.state = next;
        }
        self.notify();
    }

    fn notify(&mut self) {
        let progress = self.standing.progress(&self.optimizer, &self.rules);
        if let Err(panic) = guarded(|| self.observer.observe(&progress)) {
            self.ending = Some(Ending::Failed(panic, None));
        }
    }

    /// Runs `work` in a lab on a new page of the ledger, and enters what it did.
    fn in_lab<T>(
        &mut self,
        work: impl FnOnce(&Self, &mut Lab<'_, O, S>, &mut Rng) -> Result<T, Halt>,
    ) -> Option<T> {
        let Standing { ledger, iterations, .. } = &self.standing;
        let (rules, spent) = (&self.rules, ledger.counts.evaluations);
        let allowance = Allowance {
            spent,
            left: rules.evaluations_left(spent, *iterations),
            limit: rules.stops.max_evaluations.unwrap_or(u64::MAX),
            patience: rules.patience,
            batch: rules.batch,
        };
        let crew = self.crew.as_ref();
        let mut lab = Lab::new(&self.objective, &self.space, rules, crew, allowance, ledger.page());
        let mut rng = Rng::stream(rules.seed, *iterations);
        let result = lab.attempt(|lab| work(self, lab, &mut rng));
        let Lab { page, ending, .. } = lab;
        self.standing.ledger.merge(page, spent, self.rules.direction);
        if self.ending.is_none() || matches!(ending, Some(Ending::Failed(..))) {
            self.ending = ending;
        }
        result
    }
}

impl<O: Objective<S>, S: SearchSpace, A: Optimizer<S>, W> fmt::Debug for Run<O, S, A, W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Run")
            .field("iterations", &self.standing.iterations)
            .field("evaluations", &self.standing.ledger.counts.evaluations)
            .finish_non_exhaustive()
    }
}
