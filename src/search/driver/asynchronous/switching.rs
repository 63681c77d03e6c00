//! Going from rounds that wait for their answers to asynchronous ones, and back.

use std::borrow::Borrow;

use super::KnownCheck;
use crate::optimizer::{Event, sort_best_first};
use crate::search::driver::Driver;
use crate::search::evaluator::{Found, KnownCosts};
use crate::search::record::{Job, OpenRound, Record, Status};
use crate::search::setup::Setup;
use crate::space::hash_words;
use crate::{Cost, Optimizer, Owned, Score, SearchSpace, Solution};

impl<S: SearchSpace, A: Optimizer<S>, C: Cost> Driver<S, A, C> {
    /// Whether the optimizer and the objective allow asynchronous rounds.
    pub fn can_be_asynchronous(&self) -> bool {
        let config = &self.setup.config;
        let is_plain = !(config.is_noisy || config.is_improving || config.is_batched);
        is_plain
            && !self.capabilities.is_tracked
            && !self.is_one_point
            && self.setup.optimizer.asynchronous::<C>().is_some()
    }

    pub fn is_asynchronous(&self) -> bool {
        self.state.jobs.round.is_some() || !self.state.jobs.held.is_empty()
    }

    /// Drops the round under way for asynchronous ones. Of its points, some have been `told`, and are in
    /// the record already, and others are `out` under these ids.
    pub fn go_asynchronous(&mut self, told: Vec<Found<S, C>>, out: Vec<(u64, Owned<S>)>) {
        for (id, point) in out {
            let point = Solution::new(point, Score::last(self.setup.config.direction));
            self.state.jobs.held.push(Job { id, point, origin: 0, status: Status::Out });
        }
        let known_in_log =
            |record: &Record<_, _>| record.annex.log.as_ref().map(|log| log.known().len());
        let has_logged = known_in_log(self.state.latest()) != known_in_log(&self.state.whole);
        if self.state.jobs.round.is_none() {
            self.close_round();
            self.open_round();
        }
        if self.state.optimizer.is_none() || self.setup.has_starts() {
            self.queue_starts(&told, has_logged);
        }
        for solution in &told {
            self.pass_on(solution.clone(), 0);
        }
    }

    /// Begins a round with no events.
    pub(super) fn open_round(&mut self) {
        let out = Vec::from_iter(self.state.jobs.out().map(|job| job.point.clone()));
        let spent = self.state.latest().counts.evaluations + out.len() as u64;
        self.state.jobs.round = Some(OpenRound { out, spent, plan: None, events: Vec::new() });
    }

    /// Makes jobs of the warm starts that have not been `told`, and takes the known ones on trust for now.
    fn queue_starts(&mut self, told: &[Found<S, C>], has_logged: bool) {
        self.state.starts.append(&mut self.setup.start_fingerprints());
        let known = self.setup.known_solutions();
        self.setup.known = Vec::new();
        if let Some(log) = self.state.partial_mut().annex.log.as_mut().filter(|_| !has_logged) {
            log.add_known(&known);
        }
        self.state.optimizer = Some(self.optimizer_with(known.clone()));
        if !known.is_empty() {
            let made = self.state.latest().counts.evaluations;
            let left = self.setup.config.limits.max_evaluations.map(|all| all.saturating_sub(made));
            self.known_check = Some(Box::new(KnownCheck {
                known: KnownCosts::new(known, left),
                answers: Vec::new(),
            }));
            self.review_known();
        }
        for start in std::mem::take(&mut self.setup.starts) {
            if told.iter().all(|found| found.point() != start.borrow()) {
                self.queue(start);
            }
        }
    }

    /// Has `point` handed out before any new one, unless it is a job already.
    pub(super) fn queue(&mut self, point: Owned<S>) {
        if self.state.jobs.held.iter().all(|job| job.point.point() != point.borrow()) {
            let point = Solution::new(point, Score::last(self.setup.config.direction));
            self.hold(point, 0, Status::Queued);
        }
    }

    /// Makes a job of `point`.
    pub(super) fn hold(
        &mut self,
        point: Found<S, C>,
        origin: u64,
        status: Status,
    ) -> Job<Found<S, C>> {
        let Setup { space, config, .. } = &self.setup;
        let held = &self.state.jobs.held;
        let taken = self.state.latest().counts.evaluations + held.len() as u64;
        // The fingerprint keeps a search that resumes from an older checkpoint from giving an id to another point.
        let mut id = hash_words([config.seed, taken, space.fingerprint(point.point())]) >> 11;
        while held.iter().any(|job| job.id == id) {
            id += 1;
        }
        let job = Job { id, point, origin, status };
        self.state.jobs.held.push(job.clone());
        job
    }

    /// Once the known starts that were being checked have been, checks more or concludes.
    pub(super) fn review_known(&mut self) {
        let Some(mut check) = self.known_check.take_if(|check| !check.known.is_waiting()) else {
            return;
        };
        let points = check.known.next_checks(&self.setup.space, self.state.latest());
        if !points.is_empty() {
            self.known_check = Some(check);
            return points.into_iter().for_each(|point| self.queue(point));
        }
        if check.known.far_off > 0 {
            // The optimizer has learnt from wrong costs.
            let KnownCheck { known, mut answers } = *check;
            answers.append(&mut known.into_trusted(false));
            sort_best_first(&mut answers);
            self.state.optimizer = Some(self.setup.optimizer.start(&self.setup.space, answers));
            self.state.close_partial();
            self.open_round();
        }
    }

    /// Goes back to rounds that wait for their answers. Any jobs become warm starts.
    pub fn leave_asynchronous(&mut self) {
        let events = self.state.jobs.round.take().map_or(Vec::new(), |round| round.events);
        let mut unread = Vec::new();
        for event in events {
            if let Event::Answered(arrival) = event {
                unread.push(arrival.solution);
            }
        }
        // The answers of a round may have been dropped with the optimizer's state.
        unread.extend(self.state.latest().best.clone());
        self.state.optimizer = Some(self.optimizer_with(unread));
        self.known_check = None;
        self.state.close_partial();
        for job in std::mem::take(&mut self.state.jobs.held) {
            if job.status != Status::Answered {
                self.setup.starts.push(job.point.into_point());
            }
        }
    }
}
