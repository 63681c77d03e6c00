//! Finding a point for each worker that is free.

use crate::optimizer::{Arrival, Arrivals, Budget, Event, Halt};
use crate::panics::guarded;
use crate::search::driver::{Driver, Host};
use crate::search::evaluator::{Found, checked_start, start_error};
use crate::search::record::{Job, OpenRound, RoundPlan, Status};
use crate::search::setup::Setup;
use crate::search::termination::{Ending, StopReason};
use crate::{Cost, Error, MoveCounts, Optimizer, Result, Rng, Score, SearchSpace};

/// An asynchronous round must not draw what a round that it has replaced did.
const STREAMS: u64 = 1 << 62;

type Jobs<S, C> = Vec<Job<Found<S, C>>>;

impl<S: SearchSpace, A: Optimizer<S>, C: Cost> Driver<S, A, C> {
    /// Jobs for so many `free` workers. There are fewer only if the search has ended.
    pub fn hand_out(&mut self, host: Host<'_, S, A, C>, free: usize) -> Jobs<S, C> {
        let mut jobs = Vec::new();
        // The space and the optimizer are the user's code.
        let handed = guarded(|| -> Result<()> {
            while self.goes_on() && jobs.len() < free {
                match self.next_own_job() {
                    Some(job) => jobs.push(job),
                    None => self.play_asynchronous_round(host, free - jobs.len(), &mut jobs)?,
                }
            }
            Ok(())
        });
        if let Err(error) = handed.and_then(|handed| handed) {
            self.end(Ending::Failed(error, None));
        }
        jobs
    }

    /// The evaluations that have been made or are being made.
    fn taken(&self) -> u64 {
        self.state.latest().counts.evaluations + self.state.jobs.out().count() as u64
    }

    /// Ends the search if it has met a stop, and says whether it goes on.
    pub fn goes_on(&mut self) -> bool {
        if let Some(reason) = self.due_stop() {
            self.end(Ending::Stopped(reason));
        }
        self.ending.is_none()
    }

    fn due_stop(&self) -> Option<StopReason> {
        let (config, record, taken) = (&self.setup.config, self.state.latest(), self.taken());
        let (limits, counts) = (&config.limits, record.counts);
        // The first evaluation is always made, so that there is an answer.
        let interruption = config.interruption(limits.time_limit).filter(|_| taken > 0);
        // A front is judged between rounds.
        let stalls_at = self.patience().runs_out(record.last_gain.1);
        if limits.max_evaluations.is_some_and(|limit| taken >= limit) {
            Some(StopReason::MaxEvaluations)
        } else if limits.max_iterations.is_some_and(|limit| counts.iterations >= limit) {
            Some(StopReason::MaxIterations)
        } else if !record.kept.has_front() && counts.evaluations >= stalls_at {
            Some(StopReason::Stalled)
        } else {
            interruption
        }
    }

    /// Hands out a job that the optimizer has no say in: the check of the answer, or one that is queued.
    fn next_own_job(&mut self) -> Option<Job<Found<S, C>>> {
        let config = &self.setup.config;
        let is_last = self.taken() >= config.last_evaluation_of_rounds();
        // To wait for all answers before the check would leave every other worker idle.
        let job = match self.state.latest().best.as_ref().filter(|_| is_last) {
            Some(best) => self.hold(best.rescored(Score::last(config.direction)), 0, Status::Out),
            None => {
                let job =
                    self.state.jobs.held.iter_mut().find(|job| job.status == Status::Queued)?;
                job.status = Status::Out;
                job.clone()
            }
        };
        self.state.jobs.note(Event::Noted(job.point.clone()));
        Some(job)
    }

    /// Plays the round under way until it ends or so many `free` workers have `jobs`.
    fn play_asynchronous_round(
        &mut self,
        host: Host<'_, S, A, C>,
        free: usize,
        jobs: &mut Jobs<S, C>,
    ) -> Result<()> {
        let allowed = self.setup.config.last_evaluation_of_rounds().saturating_sub(self.taken());
        let free = allowed.clamp(1, free as u64) as usize;
        let budget = self.plan_round(free);
        let Setup { space, optimizer, config, .. } = &self.setup;
        let (Some(advance), Some(state), Some(round)) =
            (optimizer.asynchronous(), &self.state.optimizer, &self.state.jobs.round)
        else {
            return Err(Error::setting("optimizer", optimizer.signature().name, "asynchronous"));
        };
        let refusal = std::cell::Cell::new(None);
        let construct = |rng: &mut Rng| {
            checked_start(host.objective, space, rng).transpose().map_err(|fault| {
                refusal.set(Some(start_error(space, &fault)));
                Halt(())
            })
        };
        let mut arrivals = Arrivals {
            events: &round.events,
            free,
            budget,
            out: round.out.clone(),
            front: self.state.whole.kept.front().map(|front| front.fork()),
            construct: &construct,
            unknown: Score::last(config.direction),
            submitted: Vec::new(),
            moves: Vec::new(),
            is_exhausted: false,
        };
        let rng = &mut Rng::stream(config.seed, STREAMS + self.state.whole.counts.iterations);
        let next = advance(optimizer, space, state, &mut arrivals, rng);

        let Arrivals { events, budget, out, submitted, moves, is_exhausted, .. } = arrivals;
        let next_round =
            OpenRound { out, spent: budget.spent, plan: None, events: events.to_vec() };
        for Arrival { solution, origin } in submitted {
            self.state.jobs.note(Event::Submitted(solution.clone()));
            jobs.push(self.hold(solution, origin, Status::Out));
        }
        if is_exhausted {
            self.end(Ending::Stopped(StopReason::Exhausted));
        }
        if let Ok(next) = next {
            self.state.jobs.round = Some(next_round);
            self.complete_asynchronous_round(host, next, &moves);
        }
        refusal.take().map_or(Ok(()), Err)
    }

    /// The budget with which the round under way begins, which is the same each time that it is played.
    fn plan_round(&mut self, free: usize) -> Budget {
        let (config, counts) = (&self.setup.config, self.state.latest().counts);
        let workers = self.state.jobs.out().count() + free;
        let left =
            config.limits.evaluations_left(counts.evaluations, counts.iterations, &config.clock);
        let is_small = config.limits.is_small(counts.evaluations, left);
        let round = self.state.jobs.round.as_mut().expect("an asynchronous search has a round");
        let left =
            left.map(|left| left.saturating_add(counts.evaluations).saturating_sub(round.spent));
        let plan = round.plan.get_or_insert(RoundPlan { left, workers, is_small });
        Budget { spent: round.spent, left: plan.left, batch: plan.workers, is_small: plan.is_small }
    }

    fn complete_asynchronous_round(
        &mut self,
        host: Host<'_, S, A, C>,
        next: A::State<C>,
        moves: &[MoveCounts],
    ) {
        self.state.optimizer = Some(next);
        self.state.close_partial();
        let record = &mut self.state.whole;
        record.counts.iterations += 1;
        record.kept.trim();
        MoveCounts::add_all(&mut record.moves, moves);
        let patience = self.patience();
        if host.layer.has_settled(&self.setup, &mut self.state, patience) {
            self.end(Ending::Stopped(StopReason::Stalled));
        }
    }
}
