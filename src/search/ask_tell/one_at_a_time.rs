//! Asking for one point whenever a worker is free.

use std::time::Duration;

use super::{AskTell, Candidate};
use crate::panics::guarded;
use crate::search::driver::CHECK_LANE;
use crate::search::observe::Observer;
use crate::search::record::{Job, Status};
use crate::search::termination::{Ending, StopReason};
use crate::{Cost, Error, Optimizer, Point, Result, SearchSpace, Solution};

impl<P: ?Sized + Point> Candidate<P> {
    pub(super) fn of_job<C: Cost>(job: &Job<Solution<P, C>>) -> Self {
        Self { id: job.id, point: job.point.point().to_owned(), scenario: None }
    }
}

impl<C: Cost, S: SearchSpace, A: Optimizer<S>, W: Observer<S::Point, C>> AskTell<C, S, A, W> {
    /// A candidate for a worker that is free now, chosen in view of those that are still out. It is
    /// `None` once no more will be asked. Go on to tell what is out then, as every answer counts.
    ///
    /// The search repeats if its seed and the order of all calls do.
    ///
    /// ```
    /// use microbat::prelude::*;
    /// use std::collections::VecDeque;
    ///
    /// let search = Search::external(RealSpace::new(vec![-5.0..=5.0; 2]), Hybrid::default());
    /// let mut search = search.max_evaluations(60).seed(1).ask_and_tell()?;
    /// let mut running = VecDeque::new();
    /// loop {
    ///     while running.len() < 4 && let Some(candidate) = search.ask_one()? {
    ///         running.push_back(candidate);
    ///     }
    ///     // A real program would wait here for whichever job ends first.
    ///     let Some(ended) = running.pop_front() else { break };
    ///     search.tell(ended.id(), (ended.point()[0] - 1.0).hypot(ended.point()[1]))?;
    /// }
    /// assert!(search.finish()?.cost() < 0.2);
    /// # Ok::<(), microbat::Error>(())
    /// ```
    ///
    /// # Errors
    /// The default [`Hybrid`](crate::Hybrid) always has a further candidate, unless the search is
    /// [noisy](crate::Search::noisy). Any other optimizer, and a noisy search, needs all answers of a
    /// generation or a batch before the next. It gives [`Error::Unanswered`] until then, which changes nothing.
    ///
    /// If a checkpoint is due and cannot be saved, the candidate is among the [`unanswered`](Self::unanswered).
    pub fn ask_one(&mut self) -> Result<Option<Candidate<S::Point>>> {
        let candidate = self.next_candidate()?;
        if let Some(candidate) = &candidate {
            self.start_timing(candidate);
        }
        Ok(candidate)
    }

    fn next_candidate(&mut self) -> Result<Option<Candidate<S::Point>>> {
        if self.run.driver.is_asynchronous() && !self.run.driver.can_be_asynchronous() {
            self.leave_asynchronous()?;
        }
        // For as long as the rounds have a point at hand, the search is the one that `run` would make.
        if !self.run.driver.is_asynchronous() {
            self.catch_up();
            if !self.is_waiting() {
                return Ok(None);
            }
            while let Some(id) = self.fresh.pop_front() {
                if let Some(candidate) = self.candidate(id) {
                    return Ok(Some(candidate));
                }
            }
            if self.awaited.values().any(|(evaluation, _)| evaluation.lane == CHECK_LANE) {
                return Ok(None);
            }
            if !self.run.driver.can_be_asynchronous() {
                return Err(Error::Unanswered { candidates: self.awaited.len() });
            }
            self.run.driver.ending = None;
            self.go_asynchronous();
        }
        let candidate = self.next_job().or_else(|| self.repeat_job());
        self.save_if_due()?;
        Ok(candidate)
    }

    /// Makes jobs of the candidates that are out.
    pub(super) fn go_asynchronous(&mut self) {
        let awaited = std::mem::take(&mut self.awaited).into_values();
        let out = awaited.map(|(_, candidate)| (candidate.id, candidate.point)).collect();
        let (told, driver) = (std::mem::take(&mut self.told), &mut self.run.driver);
        if let Err(panic) = guarded(|| driver.go_asynchronous(told, out)) {
            driver.end(Ending::Failed(panic, None));
        }
    }

    /// Goes back to whole rounds, which cannot begin while a job is out.
    fn leave_asynchronous(&mut self) -> Result<()> {
        let driver = &mut self.run.driver;
        if let candidates @ 1.. = driver.state.jobs.out().count() {
            return Err(Error::Unanswered { candidates });
        }
        guarded(|| driver.leave_asynchronous())?;
        self.replay();
        Ok(())
    }

    fn next_job(&mut self) -> Option<Candidate<S::Point>> {
        let mut candidate = None;
        self.run.with_host(&mut |driver, host| {
            while candidate.is_none()
                && let Some(job) = driver.hand_out(host, 1).pop()
            {
                if !driver.answer_from_cache(host, &job) {
                    candidate = Some(Candidate::of_job(&job));
                }
            }
        });
        candidate
    }

    /// Hands out once more a job that was out before a restart, unless no answer is wanted any longer.
    fn repeat_job(&mut self) -> Option<Candidate<S::Point>> {
        let driver = &mut self.run.driver;
        let is_wanted = matches!(
            driver.ending,
            None | Some(Ending::Stopped(StopReason::MaxEvaluations | StopReason::Exhausted))
        );
        let job = driver
            .state
            .jobs
            .held
            .iter_mut()
            .find(|job| is_wanted && job.status == Status::Resumed)?;
        job.status = Status::Repeated;
        Some(Candidate::of_job(job))
    }

    /// [`ask`](Self::ask), after `ask_one`.
    pub(super) fn ask_among_jobs(&mut self) -> Result<Option<Vec<Candidate<S::Point>>>> {
        let goes_on = self.run.driver.goes_on();
        let repeated = Vec::from_iter(std::iter::from_fn(|| self.repeat_job()));
        if !repeated.is_empty() {
            return Ok(Some(repeated));
        }
        if !goes_on {
            return Ok(None);
        }
        self.leave_asynchronous()?;
        self.ask()
    }

    pub(super) fn enter_job(&mut self, id: u64, answer: Result<C>, took: Duration) -> Result<()> {
        let (mut answer, mut entered) = (Some(answer), Ok(()));
        self.run.with_host(&mut |driver, host| {
            if let Some(answer) = answer.take() {
                entered = driver.enter_answer(host, id, answer, took);
            }
        });
        entered?;
        let saved = self.save_if_due();
        self.run.with_host(&mut |driver, host| driver.report(host));
        saved
    }
}
