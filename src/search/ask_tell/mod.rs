//! Ask and tell: a search whose evaluations are the caller's business.

mod candidate;
mod one_at_a_time;

use std::borrow::Borrow;
use std::collections::{BTreeMap, VecDeque};
use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;
use std::time::Duration;

pub use candidate::Candidate;

#[cfg(feature = "checkpoint")]
use super::checkpoint::Tries;
use super::driver::{CHECK_LANE, Driver};
use super::evaluator::{Entry, EvaluationId, Found};
use super::observe::{Observer, Progress};
use super::run::Run;
use super::search_error::SearchResult;
use super::termination::Ending;
use crate::objective::Kind;
use crate::space::hash_words;
use crate::{
    Cost, Error, Failure, Objective, Optimizer, Owned, Result, Score, SearchSpace, Solution,
};

/// Stands for the objective in a [`Search::external`](crate::Search::external), whose costs are of the type `C`.
#[derive(Debug)]
pub struct External<C>(PhantomData<fn() -> C>);

impl<C> External<C> {
    pub(super) fn new() -> Self {
        Self(PhantomData)
    }
}

impl<S: SearchSpace, C: Cost> Objective<S> for External<C> {
    type Output = Result<C, &'static str>;

    const KIND: Kind = Kind::External;

    fn evaluate(&self, _: &S::Point) -> Self::Output {
        Err("an external search has none: start it with `ask_and_tell`")
    }
}

/// A search that hands out points and is told their costs, in any order and at any time.
///
/// With [`ask`](Self::ask) it gives the result that [`Search::run`](crate::Search::run) gives for the same seed and
/// [batch](crate::Search::batch). With [`ask_one`](Self::ask_one), no worker waits for another.
///
/// ```
/// use microbat::prelude::*;
/// use microbat::problems::queens::attacks;
///
/// let search = Search::external(PermutationSpace::new(8), Hybrid::default());
/// let mut search = search.seed(1).batch(4).ask_and_tell()?;
/// while let Some(candidates) = search.ask()? {
///     for candidate in candidates {
///         search.tell(candidate.id(), attacks(candidate.point()))?;
///     }
/// }
/// assert_eq!(search.finish()?.cost(), 0);
/// # Ok::<(), microbat::Error>(())
/// ```
#[must_use = "a search does nothing until it is asked and told"]
pub struct AskTell<C: Cost, S: SearchSpace, A: Optimizer<S>, W = ()> {
    run: Run<External<C>, S, A, W>,
    /// The candidates that have no answer yet, by id.
    awaited: BTreeMap<u64, (EvaluationId, Candidate<S::Point>)>,
    /// The ids of those that have not been handed out.
    fresh: VecDeque<u64>,
    /// The first failure, and any that will end the search; the replay log has no room for causes.
    failures: Vec<(Owned<S>, Failure)>,
    /// The answers of the round under way, which asynchronous rounds would go on from.
    told: Vec<Found<S, C>>,
    told_since_replay: bool,
    /// When each candidate that is out was asked for, by the search's clock.
    asked_at: BTreeMap<u64, Duration>,
}

impl<C: Cost, S: SearchSpace, A: Optimizer<S>, W: Observer<S::Point, C>> AskTell<C, S, A, W> {
    pub(super) fn new(run: Run<External<C>, S, A, W>) -> Self {
        let mut search = Self {
            run,
            awaited: BTreeMap::new(),
            fresh: VecDeque::new(),
            failures: Vec::new(),
            told: Vec::new(),
            told_since_replay: false,
            asked_at: BTreeMap::new(),
        };
        if search.run.driver.is_asynchronous() {
            search.go_asynchronous();
        } else {
            search.replay();
        }
        search
    }

    /// The candidates that can be evaluated now and have not been handed out before: a generation,
    /// a batch of a walk's neighbours, or those of every island. `None` once the search has ended.
    ///
    /// # Errors
    /// [`Error::Unanswered`] if there is nothing new until more is told.
    pub fn ask(&mut self) -> Result<Option<Vec<Candidate<S::Point>>>> {
        let candidates = self.next_candidates()?;
        for candidate in candidates.as_deref().unwrap_or_default() {
            self.start_timing(candidate);
        }
        Ok(candidates)
    }

    /// Notes when a `candidate` goes out, if a journal will want to know how long it took.
    fn start_timing(&mut self, candidate: &Candidate<S::Point>) {
        let setup = &self.run.driver.setup;
        if setup.journal.is_some() {
            self.asked_at.insert(candidate.id, setup.config.clock.elapsed());
        }
    }

    /// How long the candidate `id` has been out, or nothing if that began before a restart.
    fn stop_timing(&mut self, id: u64) -> Duration {
        let clock = &self.run.driver.setup.config.clock;
        self.asked_at
            .remove(&id)
            .map_or(Duration::ZERO, |then| clock.elapsed().saturating_sub(then))
    }

    fn next_candidates(&mut self) -> Result<Option<Vec<Candidate<S::Point>>>> {
        if self.run.driver.is_asynchronous() {
            return self.ask_among_jobs();
        }
        self.catch_up();
        if !self.is_waiting() {
            return Ok(None);
        }
        let fresh = std::mem::take(&mut self.fresh);
        match fresh.into_iter().filter_map(|id| self.candidate(id)).collect::<Vec<_>>() {
            none if none.is_empty() => Err(Error::Unanswered { candidates: self.awaited.len() }),
            candidates => Ok(Some(candidates)),
        }
    }

    /// Gives the cost of the candidate `id`.
    ///
    /// # Errors
    /// [`Error::UnknownCandidate`], which changes nothing, if it does not await an answer. Or
    /// that of a checkpoint or a log that could not be written; the answer still counts.
    pub fn tell(&mut self, id: u64, cost: C) -> Result<()> {
        self.enter(id, Ok(cost))
    }

    /// Says that the candidate `id` could not be evaluated. As with an objective's error, that
    /// ends the search unless failures are [tolerated](crate::Search::tolerate_failures).
    ///
    /// # Errors
    /// As [`tell`](Self::tell).
    pub fn tell_failure(&mut self, id: u64, cause: impl Into<Failure>) -> Result<()> {
        self.enter(id, Err(cause.into()))
    }

    /// Every candidate that awaits an answer, in no order: to hand out again those that got lost.
    pub fn unanswered(&self) -> Vec<Candidate<S::Point>> {
        let of_rounds = self.awaited.values().map(|(_, candidate)| candidate.clone());
        of_rounds.chain(self.run.driver.state.jobs.out().map(Candidate::of_job)).collect()
    }

    /// How far the search had come at the last [`ask`](Self::ask).
    pub fn progress(&self) -> Progress<'_, S::Point, C> {
        self.run.progress()
    }

    /// Saves the [checkpoint](crate::Search::checkpoint) now. A search that resumes from it accepts the
    /// answers that are outstanding. Its first `ask` hands out those that it still lacks, and `ask_one`
    /// does so when it has no other, unless one of them has been told since.
    ///
    /// # Errors
    /// If the search has no checkpoint, or the file cannot be written.
    #[cfg(feature = "checkpoint")]
    pub fn save(&mut self) -> Result<()> {
        if self.run.driver.setup.checkpoint.is_none() {
            return Err(Error::setting("checkpoint", "not set", "set before saving"));
        }
        self.catch_up();
        self.run.driver.save(Tries::One)
    }

    /// Ends the search, as [cancelled](crate::StopReason::Cancelled) if it has not ended by itself.
    ///
    /// # Errors
    /// As [`Search::run`](crate::Search::run).
    pub fn finish(mut self) -> SearchResult<S::Point, C> {
        self.catch_up();
        self.heed_interruption();
        if self.run.driver.is_asynchronous() {
            self.run.driver.goes_on();
        }
        if let Some(Ending::Failed(error @ Error::Objective(_), Some(point))) =
            &mut self.run.driver.ending
            && let Some(at) = self.failures.iter().position(|(failed, _)| failed == point)
        {
            *error = Error::Objective(self.failures.swap_remove(at).1);
        }
        if let Some((_, cause)) = self.failures.pop() {
            self.run.driver.state.whole.first_failure = Some(Arc::new(cause));
        }
        self.run.finish()
    }

    fn candidate(&self, id: u64) -> Option<Candidate<S::Point>> {
        self.awaited.get(&id).map(|(_, candidate)| candidate.clone())
    }

    fn enter(&mut self, id: u64, answer: Result<C, Failure>) -> Result<()> {
        let (answer, took) = (answer.map_err(Error::Objective), self.stop_timing(id));
        if self.run.driver.is_asynchronous() {
            return self.enter_job(id, answer, took);
        }
        let (evaluation, Candidate { point, scenario, .. }) =
            self.awaited.remove(&id).ok_or(Error::UnknownCandidate { id })?;
        let (run, cost) = (&self.run, answer.as_ref().ok().cloned());
        if let Some((cache, cost)) = run.driver.cache.as_ref().zip(cost.clone()) {
            cache.insert(point.borrow(), evaluation.fingerprint, None, cost);
        }
        if run.driver.can_be_asynchronous() {
            let score = Score::of(cost.clone(), run.driver.setup.config.direction);
            self.told.push(Solution::new(point.clone(), score));
        }
        if let Some(log) = &run.driver.log {
            log.record(evaluation, point.borrow(), scenario, Entry { cost, cached: false });
        }
        let written = run.driver.setup.journal().map(|it| it.write(point.borrow(), &answer, took));
        if let Err(Error::Objective(cause)) = answer
            && (self.failures.is_empty() || !run.driver.setup.config.tolerate_failures)
        {
            self.failures.push((point, cause));
        }
        self.told_since_replay = true;
        self.save_if_due().and(written.unwrap_or(Ok(())))
    }

    fn save_if_due(&self) -> Result<()> {
        #[cfg(feature = "checkpoint")]
        if self.run.driver.setup.checkpoint.as_ref().is_some_and(|checkpoint| checkpoint.is_due()) {
            return self.run.driver.save(Tries::One);
        }
        Ok(())
    }

    /// Takes the search as far as the answers allow, and only then heeds the clock and a cancel,
    /// so that every answer that was told counts.
    fn catch_up(&mut self) {
        if self.is_waiting() && std::mem::take(&mut self.told_since_replay) {
            (self.run.driver.ending, self.run.driver.state.partial) = (None, None);
            self.replay();
        }
        if self.heed_interruption() {
            // Only the check of the answer may still be handed out.
            let is_check =
                |id: &u64| self.awaited.get(id).is_some_and(|it| it.0.lane == CHECK_LANE);
            self.fresh.retain(is_check);
            self.run.with_host(&mut |driver, host| driver.check_answer(host));
            self.make_candidates();
        }
    }

    fn is_waiting(&self) -> bool {
        matches!(self.run.driver.ending, Some(Ending::Waiting))
    }

    /// Stops a waiting search if its time is up or it is cancelled, and says whether it did.
    fn heed_interruption(&mut self) -> bool {
        let has_begun = self.run.driver.state.latest().counts.evaluations > 0;
        let config = &self.run.driver.setup.config;
        let stop = config.interruption(config.limits.time_limit);
        let Some(reason) = stop.filter(|_| has_begun && self.is_waiting()) else { return false };
        self.run.driver.ending = Some(Ending::Stopped(reason));
        true
    }

    /// Plays until an answer is lacking.
    fn replay(&mut self) {
        let before = self.run.driver.state.whole.counts.evaluations;
        while self.run.step() {}
        if self.run.driver.state.whole.counts.evaluations > before {
            self.told.clear();
        }
        self.make_candidates();
    }

    /// Makes candidates of the points that lack an answer.
    fn make_candidates(&mut self) {
        let Driver { setup, log, state, cache, ending, .. } = &self.run.driver;
        let wanted = log.iter().flat_map(|log| std::mem::take(&mut log.contents().wanted));
        for (evaluation, point, scenario) in
            wanted.filter(|_| matches!(ending, Some(Ending::Waiting)))
        {
            // An id depends on nothing that a restart could lose. With a cache, one candidate
            // serves for a point wherever in the round it turns up.
            let EvaluationId { lane, position, fingerprint } = evaluation;
            let place = if cache.is_some() { 0 } else { hash_words([lane, position]) };
            let id =
                hash_words([setup.config.seed, state.whole.counts.iterations, place, fingerprint])
                    >> 11;
            let is_free_or_ours = |id: &u64| {
                self.awaited
                    .get(id)
                    .is_none_or(|held| held.0 == evaluation || held.1.point == point)
            };
            let id = (id..).find(is_free_or_ours).unwrap_or(id);
            self.awaited.entry(id).or_insert_with(|| {
                self.fresh.push_back(id);
                (evaluation, Candidate { id, point, scenario })
            });
        }
    }
}

impl<C: Cost, S: SearchSpace, A: Optimizer<S>, W> fmt::Debug for AskTell<C, S, A, W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AskTell")
            .field("run", &self.run)
            .field("unanswered", &(self.awaited.len() + self.run.driver.state.jobs.out().count()))
            .finish_non_exhaustive()
    }
}
