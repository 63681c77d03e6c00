//! The driver: a search under way, round by round.

use std::fmt;

#[cfg(feature = "progress")]
use super::bar::Bar;
use super::cache::Cache;
#[cfg(feature = "checkpoint")]
use super::checkpoint::{Checkpoint, Snapshot};
use super::crew::Crew;
use super::journal::Journal;
use super::lab::{Aids, Allowance, Ending, Lab, Remote, guarded};
use super::observer::{Observer, Progress};
use super::outcome::{Origin, Outcome};
use super::pulse::{Beat, Countdown};
use super::rules::Rules;
use super::standing::{Standing, StandingOf, Tally};
use super::{SearchError, SearchResult, StopReason};
use crate::optimizer::{Halt, Round, sort_best_first};
use crate::{CostOf, Error, Objective, Optimizer, Owned, Rng, SearchSpace};

/// An optimizer that evaluates nothing for this many rounds has no new point to try.
pub(super) const MOST_IDLE_ROUNDS: u64 = 1_000;

/// What the run `R` does in a lab, to get the optimizer's next state `T`.
type Work<'a, R, O, S, T> = &'a dyn Fn(&R, &mut Lab<'_, O, S>, &mut Rng) -> Result<T, Halt>;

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
    pub(super) standing: StandingOf<S, A, CostOf<O, S>>,
    pub(super) ending: Option<Ending<S::Point>>,
    pub(super) origin: Origin,
    pub(super) journal: Option<Journal<S::Point, CostOf<O, S>>>,
    pub(super) cache: Option<Cache<S::Point, CostOf<O, S>>>,
    /// There is one if anything listens for beats.
    pub(super) countdown: Option<Countdown>,
    #[cfg(feature = "checkpoint")]
    pub(super) checkpoint: Option<Checkpoint<S, A, CostOf<O, S>>>,
    #[cfg(feature = "progress")]
    pub(super) bar: Option<Bar<CostOf<O, S>>>,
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
        self.step_with(&Remote::NONE)
    }

    pub(super) fn step_with(&mut self, remote: &Remote<'_, S, CostOf<O, S>>) -> bool {
        if self.ending.is_none() && self.standing.state.is_none() {
            self.evaluate_starts(remote);
        }
        if self.ending.is_none() {
            self.play_round(remote);
        }
        self.ending.is_none()
    }

    /// How far the search has come.
    pub fn progress(&self) -> Progress<'_, S::Point, CostOf<O, S>> {
        self.standing.progress(&self.optimizer, &self.rules.clock)
    }

    /// Ends the search, as [cancelled](StopReason::Cancelled) if it has not ended by itself, and
    /// saves its checkpoint if it has one.
    ///
    /// # Errors
    /// As [`Search::run`](crate::Search::run).
    pub fn finish(mut self) -> SearchResult<S::Point, CostOf<O, S>> {
        let failed = matches!(self.ending, Some(Ending::Failed(..)));
        if self.standing.latest().ledger.counts.evaluations == 0 && !failed && !self.rules.asks {
            self.evaluate_one(&Remote::NONE, StopReason::Cancelled);
        }
        #[cfg(feature = "checkpoint")]
        if let Err(error) = self.save() {
            self.end(Ending::Failed(error, None));
        }
        self.conclude()
    }

    pub(super) fn conclude(self) -> SearchResult<S::Point, CostOf<O, S>> {
        let tally = self.standing.into_latest();
        let evaluations = tally.ledger.counts.evaluations;
        let outcome = |reason| Outcome::new(tally, &self.rules, self.origin, reason);
        match self.ending {
            Some(Ending::Failed(cause, point)) => {
                return Err(SearchError::new(cause, point, outcome(StopReason::Failed)));
            }
            Some(Ending::Stopped(reason)) => outcome(reason),
            Some(Ending::Waiting) | None => outcome(StopReason::Cancelled),
        }
        .ok_or_else(|| Error::NoCost { evaluations }.into())
    }

    fn evaluate_starts(&mut self, remote: &Remote<'_, S, CostOf<O, S>>) {
        if self.space.cardinality().exact() == Some(1) {
            return self.evaluate_one(remote, StopReason::Exhausted);
        }
        self.standing.state = self.in_lab(remote, &|run, lab, _| {
            let mut starts = lab.evaluate_all(run.starts.clone())?;
            sort_best_first(&mut starts);
            Ok(run.optimizer.start(&run.space, starts))
        });
    }

    /// Gets an answer for a search that would otherwise end with none, and ends it.
    fn evaluate_one(&mut self, remote: &Remote<'_, S, CostOf<O, S>>, reason: StopReason) {
        self.in_lab(remote, &|run, lab, rng| {
            match run.starts.first() {
                Some(start) => lab.evaluate(start.clone()).map(drop)?,
                None => lab.spawn(1, rng).map(drop)?,
            }
            Err(lab.stop(reason))
        });
    }

    fn play_round(&mut self, remote: &Remote<'_, S, CostOf<O, S>>) {
        let before = self.standing.whole.ledger.counts.evaluations;
        let next = self.in_lab(remote, &|run, lab, rng| {
            lab.admit(true)?;
            let Standing { state, whole, idle_rounds, .. } = &run.standing;
            if run.rules.stops.max_iterations.is_some_and(|limit| whole.iterations >= limit) {
                return Err(lab.stop(StopReason::MaxIterations));
            }
            match state.as_ref().filter(|_| *idle_rounds < MOST_IDLE_ROUNDS) {
                Some(state) => run.optimizer.advance(&run.space, state, lab, rng),
                None => Err(lab.stop(StopReason::Exhausted)),
            }
        });
        let standing = &mut self.standing;
        let idle = standing.latest().ledger.counts.evaluations == before;
        if next.is_some() {
            standing.state = next;
            standing.whole.iterations += 1;
            standing.idle_rounds = if idle { standing.idle_rounds + 1 } else { 0 };
        } else if idle || matches!(self.ending, Some(Ending::Waiting)) {
            return;
        }
        self.notify();
    }

    fn notify(&mut self) {
        let progress = || self.standing.progress(&self.optimizer, &self.rules.clock);
        if let Err(panic) = guarded(|| self.observer.observe(&progress())) {
            self.end(Ending::Failed(panic, None));
        }
    }

    /// Runs `work` in a lab on a new page of the ledger, and enters what it did.
    fn in_lab(
        &mut self,
        remote: &Remote<'_, S, CostOf<O, S>>,
        work: Work<'_, Self, O, S, A::State<CostOf<O, S>>>,
    ) -> Option<A::State<CostOf<O, S>>> {
        let Some(allowance) = self.allowance(remote) else {
            self.end(Ending::Waiting);
            return None;
        };
        let (result, page, ending, countdown) = {
            let Tally { ledger, iterations } = &self.standing.whole;
            let (rules, crew, listener) = (&self.rules, self.crew.as_ref(), self.listener());
            let aids = Aids {
                journal: self.journal.as_ref(),
                cache: self.cache.as_ref(),
                listener: self.countdown.is_some().then_some(&listener),
                remote,
            };
            let page = ledger.page();
            let mut lab =
                Lab::new(&self.objective, &self.space, rules, crew, &aids, allowance, page);
            if let Some(countdown) = self.countdown {
                lab.take_pulse(countdown);
            }
            let mut rng = Rng::stream(rules.seed, *iterations);
            (lab.attempt(|lab| work(self, lab, &mut rng)), lab.page, lab.ending, lab.countdown)
        };
        self.countdown = self.countdown.and(Some(countdown));
        let waiting = matches!(ending, Some(Ending::Waiting));
        if matches!(ending, Some(Ending::Stopped(StopReason::Target | StopReason::Ideal))) {
            // Whatever an earlier try did past this point, an unbroken run would not have done.
            self.standing.partial = None;
        }
        if result.is_some() {
            self.standing.complete(page, self.rules.direction);
            self.journal.iter_mut().for_each(Journal::clear);
        } else if waiting || page.counts.evaluations > allowance.spent {
            self.standing.cut_short(page, self.rules.direction);
        }
        ending.into_iter().for_each(|ending| self.end(ending));
        #[cfg(feature = "checkpoint")]
        if let Some(error) = self.checkpoint.as_mut().and_then(Checkpoint::take_error) {
            self.end(Ending::Failed(error, None));
        }
        result
    }
}

impl<O: Objective<S>, S: SearchSpace, A: Optimizer<S>, W> Run<O, S, A, W> {
    /// The first failure is the ending that is named, or else the first stop.
    pub(super) fn end(&mut self, ending: Ending<S::Point>) {
        let failed = |ending: &Ending<_>| matches!(ending, Ending::Failed(..));
        if self.ending.as_ref().is_none_or(|first| failed(&ending) && !failed(first)) {
            self.ending = Some(ending);
        }
    }

    /// The allowance for the next round, unless another rank has ended the search.
    fn allowance(&mut self, remote: &Remote<'_, S, CostOf<O, S>>) -> Option<Allowance> {
        let (rules, Tally { ledger, iterations }) = (&self.rules, &self.standing.whole);
        let spent = ledger.counts.evaluations;
        let left = rules.evaluations_left(spent, *iterations);
        let left = remote.peers.map_or(Some(left), |peers| peers.agree_on(left))?;
        Some(Allowance {
            spent,
            left: self.journal.as_mut().map_or(left, |journal| journal.begin(left)),
            limit: rules.stops.max_evaluations.unwrap_or(u64::MAX),
            patience: rules.patience,
            batch: rules.batch,
        })
    }

    /// What happens at each beat of a round. It borrows only what threads may share.
    fn listener(&self) -> impl Fn(Beat<'_, CostOf<O, S>>) + Sync {
        let journal = &self.journal;
        #[cfg(feature = "checkpoint")]
        let saving = self.checkpoint.as_ref().zip(self.snapshot());
        #[cfg(feature = "progress")]
        let (bar, rules, whole) = (&self.bar, &self.rules, &self.standing.whole);
        move |beat| {
            journal.iter().for_each(|journal| journal.review(beat.now));
            #[cfg(feature = "checkpoint")]
            if let Some((checkpoint, snapshot)) = &saving {
                checkpoint.save_if_due(beat.now, snapshot);
            }
            #[cfg(feature = "progress")]
            if let Some(bar) = bar {
                bar.hear(&beat, whole, rules);
            }
        }
    }

    #[cfg(feature = "checkpoint")]
    pub(super) fn snapshot(&self) -> Option<Snapshot<'_, S, A, CostOf<O, S>>> {
        let Self { space, optimizer, rules, standing, journal, .. } = self;
        Some(Snapshot { space, optimizer, rules, standing, journal: journal.as_ref()? })
    }
}

impl<O: Objective<S>, S: SearchSpace, A: Optimizer<S>, W> fmt::Debug for Run<O, S, A, W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Tally { ledger, iterations } = self.standing.latest();
        f.debug_struct("Run")
            .field("iterations", iterations)
            .field("evaluations", &ledger.counts.evaluations)
            .finish_non_exhaustive()
    }
}
