//! The one place where the objective is called, counted and stopped.

mod answer;
mod apart;
mod evaluate;
mod keeper;
mod remote;
mod walk;

use std::borrow::Borrow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Instant;

use super::cache::Cache;
use super::crew::{Crew, Done, share};
use super::journal::Journal;
use super::ledger::Ledger;
use super::pulse::{Countdown, Listener};
use super::rules::Rules;
use super::stop::{Patience, StopReason};
use crate::optimizer::{Halt, Round, Sealed, Walked, Walker};
use crate::{CostOf, Error, Objective, Optimizer, Owned, Point, Rng, Score, SearchSpace, Solution};
pub(super) use answer::{Answer, Hearer};
pub(super) use apart::Lane;
#[cfg(feature = "checkpoint")]
pub(super) use evaluate::{agree, call};
pub(super) use remote::Remote;
#[cfg(feature = "distributed")]
pub(super) use remote::{AnyLane, Peers};

type Found<O, S> = Solution<<S as SearchSpace>::Point, CostOf<O, S>>;

/// How a search ends.
#[derive(Debug)]
pub(super) enum Ending<P: ?Sized + Point> {
    Stopped(StopReason),
    /// With the point that was being evaluated, if one was.
    Failed(Error, Option<P::Owned>),
    /// The round lacks answers that have yet to be told, or a rank that has yet to say why it left.
    Waiting,
}

/// What all the labs of a round share besides the rules, if the search uses it.
pub(super) struct Aids<'a, S: SearchSpace, C> {
    pub journal: Option<&'a Journal<S::Point, C>>,
    pub cache: Option<&'a Cache<S::Point, C>>,
    pub listener: Option<Listener<'a, C>>,
    pub remote: &'a Remote<'a, S, C>,
}

/// The part of the budget that one lab works with.
#[derive(Clone, Copy, Debug)]
pub(super) struct Allowance {
    /// The evaluations spent before this round, as the optimizer should see them.
    pub spent: u64,
    /// The evaluations left before this round, maybe estimated.
    pub left: Option<u64>,
    /// The evaluation count that must not be passed.
    pub limit: u64,
    pub patience: Patience,
    pub batch: usize,
}

/// The driver's side of one [`Round`].
pub(super) struct Lab<'a, O: Objective<S>, S: SearchSpace> {
    objective: &'a O,
    space: &'a S,
    rules: &'a Rules<CostOf<O, S>>,
    crew: Option<&'a Crew<O>>,
    aids: &'a Aids<'a, S, CostOf<O, S>>,
    allowance: Allowance,
    /// Tells this lab from the round's others; 0 for the driver's own.
    lane: u64,
    /// Whether a lone point always goes straight to the objective.
    direct: bool,
    opened_at: u64,
    /// The evaluation count at which the budget or the patience runs out; 0 after any ending.
    deadline: u64,
    /// The deadline or the next beat, whichever is first, so that one comparison serves for both.
    alarm: u64,
    pub countdown: Countdown,
    pub page: Ledger<S::Point, CostOf<O, S>>,
    pub ending: Option<Ending<S::Point>>,
}

/// Runs a user's code, and turns a panic in it into an error.
#[inline]
pub(super) fn guarded<T>(work: impl FnOnce() -> T) -> Result<T, Error> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str);
        let message = message.or_else(|| panic.downcast_ref::<&str>().copied());
        Error::Panic(message.unwrap_or("no message").to_owned())
    })
}

impl<'a, O: Objective<S>, S: SearchSpace> Lab<'a, O, S> {
    pub fn new(
        objective: &'a O,
        space: &'a S,
        rules: &'a Rules<CostOf<O, S>>,
        crew: Option<&'a Crew<O>>,
        aids: &'a Aids<'a, S, CostOf<O, S>>,
        allowance: Allowance,
        page: Ledger<S::Point, CostOf<O, S>>,
    ) -> Self {
        let opened_at = page.counts.evaluations;
        let mut lab = Self {
            objective,
            space,
            rules,
            crew,
            aids,
            allowance,
            lane: 0,
            direct: aids.journal.is_none() && aids.cache.is_none() && aids.remote.farm.is_none(),
            opened_at,
            deadline: 0,
            alarm: 0,
            countdown: Countdown::default(),
            page,
            ending: None,
        };
        lab.skip_beats();
        lab
    }

    /// Goes on with the `countdown` of the round before, beginning with a beat.
    pub fn take_pulse(&mut self, countdown: Countdown) {
        self.countdown = countdown;
        self.countdown.skip_to(self.opened_at);
        self.beat();
    }

    /// Runs `work`, which gives nothing if the round was cut short; `ending` then says why.
    pub fn attempt<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T, Halt>) -> Option<T> {
        let result = guarded(|| work(self)).unwrap_or_else(|panic| Err(self.fail(panic, None)));
        // An optimizer that swallowed a halt has not played its whole round.
        result.ok().filter(|_| self.ending.is_none())
    }

    /// Ends the round if no further evaluation may be made. The clock is read only if `timed`.
    #[inline]
    pub fn admit(&mut self, timed: bool) -> Result<(), Halt> {
        let made = self.page.counts.evaluations;
        if made >= self.alarm {
            self.wake()?;
        }
        // The first evaluation is always made, so that there is an answer.
        match (timed && made > 0).then(|| self.rules.interruption()).flatten() {
            Some(reason) => Err(self.stop(reason)),
            None => Ok(()),
        }
    }

    #[cold]
    fn wake(&mut self) -> Result<(), Halt> {
        match self.page.counts.evaluations {
            made if made >= self.allowance.limit => Err(self.stop(StopReason::MaxEvaluations)),
            made if made >= self.deadline => Err(self.stop(StopReason::Stalled)),
            _ => {
                self.beat();
                Ok(())
            }
        }
    }

    fn beat(&mut self) {
        if let Some(listener) = self.aids.listener {
            let Ledger { counts, record, .. } = &self.page;
            listener(self.countdown.beat(Instant::now(), counts.evaluations, record));
        }
        self.move_deadline();
    }

    /// Counts to the next beat from here, as the evaluations so far had beats of their own.
    fn skip_beats(&mut self) {
        self.countdown.skip_to(self.page.counts.evaluations);
        self.move_deadline();
    }

    /// Counts one evaluation, and ends the round if its score meets a stop.
    #[inline]
    fn book(&mut self, score: &Score<CostOf<O, S>>) -> Result<(), Halt> {
        self.page.counts.evaluations += 1;
        if *score < self.page.record { self.book_record(score) } else { Ok(()) }
    }

    fn book_record(&mut self, score: &Score<CostOf<O, S>>) -> Result<(), Halt> {
        self.page.set_record(score.clone(), self.page.counts.evaluations);
        self.move_deadline();
        match score.cost().and_then(|cost| self.rules.stops.met_by(cost, self.rules.direction)) {
            Some(reason) => Err(self.stop(reason)),
            None => Ok(()),
        }
    }

    fn move_deadline(&mut self) {
        let stalled_at = self.allowance.patience.runs_out(self.page.last_gain.1);
        self.deadline =
            if self.ending.is_some() { 0 } else { stalled_at.min(self.allowance.limit) };
        self.alarm =
            self.deadline.min(self.aids.listener.map_or(u64::MAX, |_| self.countdown.due()));
    }

    fn made(&self) -> u64 {
        self.page.counts.evaluations - self.opened_at
    }

    #[cold]
    pub fn stop(&mut self, reason: StopReason) -> Halt {
        self.end(Ending::Stopped(reason))
    }

    #[cold]
    fn fail(&mut self, error: Error, point: Option<Owned<S>>) -> Halt {
        self.end(Ending::Failed(error, point))
    }

    /// The first ending is the one that is named.
    fn end(&mut self, ending: Ending<S::Point>) -> Halt {
        self.ending.get_or_insert(ending);
        (self.deadline, self.alarm) = (0, 0);
        Halt(())
    }

    /// [`Round::build`], for things that are made with the objective's help.
    fn build_with<T: Send>(
        &mut self,
        count: usize,
        rng: &mut Rng,
        make: impl Fn(&O, usize, &mut Rng) -> T + Sync,
    ) -> Result<Vec<T>, Halt> {
        let (seed, rules) = (rng.bits(), self.rules);
        let built = share(self.crew, self.objective, count, &|objective, index| {
            let value = make(objective, index, &mut Rng::stream(seed, index as u64));
            Done { value, go_on: rules.interruption().is_none() }
        });
        if built.len() < count {
            return Err(self.stop(rules.interruption().unwrap_or(StopReason::TimeLimit)));
        }
        Ok(built)
    }
}

impl<O: Objective<S>, S: SearchSpace> Sealed for Lab<'_, O, S> {}

impl<O: Objective<S>, S: SearchSpace> Round<S, CostOf<O, S>> for Lab<'_, O, S> {
    fn spent(&self) -> u64 {
        self.allowance.spent + self.made()
    }

    fn left(&self) -> Option<u64> {
        self.allowance.left.map(|left| left.saturating_sub(self.made()))
    }

    fn batch(&self) -> usize {
        self.allowance.batch
    }

    fn is_tracked(&self) -> bool {
        self.objective.tracker().is_some()
    }

    fn stride(&self) -> u64 {
        let by_size = 4 * self.space.size() as u64;
        if self.is_tracked() { by_size.max(4096) } else { (2 * by_size).clamp(100, 1_000) }
    }

    fn build<T: Send>(
        &mut self,
        count: usize,
        rng: &mut Rng,
        make: impl Fn(usize, &mut Rng) -> T + Sync,
    ) -> Result<Vec<T>, Halt> {
        self.build_with(count, rng, |_, index, rng| make(index, rng))
    }

    fn spawn(&mut self, count: usize, rng: &mut Rng) -> Result<Vec<Found<O, S>>, Halt> {
        let space = self.space;
        let starts = self.build_with(count, rng, |objective, _, rng| {
            let Some(start) = objective.construct(space, rng) else { return Ok(space.sample(rng)) };
            space.fault(start.borrow()).map_or(Ok(start), Err)
        })?;
        match starts.into_iter().collect() {
            Ok(starts) => self.evaluate_all(starts),
            Err(fault) => {
                let expected =
                    format!("one that holds the start that the objective built: {fault}");
                Err(self.fail(Error::setting("space", space.describe(), expected), None))
            }
        }
    }

    fn evaluate(&mut self, point: Owned<S>) -> Result<Found<O, S>, Halt> {
        self.evaluate_all(vec![point]).map(|mut found| found.remove(0))
    }

    fn evaluate_all(&mut self, points: Vec<Owned<S>>) -> Result<Vec<Found<O, S>>, Halt> {
        let mut scores = Vec::with_capacity(points.len());
        let measured = self.measure_all(&points, &mut scores);
        let found: Vec<_> =
            points.into_iter().zip(scores).map(|(p, s)| Solution::new(p, s)).collect();
        found.iter().for_each(|solution| self.page.offer(solution));
        measured.map(|()| found)
    }

    fn walk(
        &mut self,
        start: &Found<O, S>,
        steps: u64,
        walker: &mut impl Walker<S, CostOf<O, S>>,
        rng: &mut Rng,
    ) -> Result<Walked<S::Point, CostOf<O, S>>, Halt> {
        walk::walk(self, start, steps, walker, rng)
    }

    fn advance_apart<A: Optimizer<S>>(
        &mut self,
        optimizer: &A,
        states: &[A::State<CostOf<O, S>>],
        evaluations: u64,
        rng: &mut Rng,
    ) -> Result<Vec<A::State<CostOf<O, S>>>, Halt> {
        apart::advance_apart(self, optimizer, states, evaluations, rng)
    }
}
