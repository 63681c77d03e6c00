//! Keeping some workers busy until the search ends.

use std::time::Duration;

use crate::panics::guarded;
use crate::search::driver::{Driver, Host};
use crate::search::evaluator::{Answer, Found};
use crate::search::termination::Ending;
use crate::{Cost, Optimizer, SearchSpace};

/// Threads or processes, each of which evaluates one point at a time.
pub trait Workforce<Found, C> {
    fn size(&self) -> usize;

    /// Gives a job to a worker, of which one must be free.
    fn start(&mut self, id: u64, point: &Found);

    /// The next job to end. It may give up after a while, or at once unless it `may_wait`.
    fn next_ended(&mut self, may_wait: bool) -> Option<Ended<C>>;
}

pub struct Ended<C> {
    pub id: u64,
    pub answer: Answer<C>,
    /// How long its evaluation took.
    pub took: Duration,
}

impl<S: SearchSpace, A: Optimizer<S>, C: Cost> Driver<S, A, C> {
    /// Gives each worker a job as it falls free, until the search has ended, or evaluations prove on
    /// average to be `quick`. Then it waits for those that are out.
    pub fn dispatch(
        &mut self,
        host: Host<'_, S, A, C>,
        workers: &mut dyn Workforce<Found<S, C>, C>,
        quick: Duration,
    ) {
        #[cfg(feature = "checkpoint")]
        self.close_saved_round(host);
        if let Err(panic) = guarded(|| self.go_asynchronous(Vec::new(), Vec::new())) {
            return self.end(Ending::Failed(panic, None));
        }
        let (mut busy, mut answers, mut worked) = (0, 0, Duration::ZERO);
        loop {
            let is_quick = answers >= workers.size() && worked < quick.mul_f64(answers as f64);
            while !is_quick && busy < workers.size() && self.goes_on() {
                for job in self.hand_out(host, workers.size() - busy) {
                    if !self.answer_from_cache(host, &job) {
                        workers.start(job.id, &job.point);
                        busy += 1;
                    }
                }
            }
            self.report(host);
            if busy == 0 {
                break;
            }
            let mut may_wait = true;
            while busy > 0
                && let Some(Ended { id, answer, took }) = workers.next_ended(may_wait)
            {
                (busy, answers, worked, may_wait) = (busy - 1, answers + 1, worked + took, false);
                if let Err(error) = self.enter_answer(host, id, answer, took) {
                    self.end(Ending::Failed(error, None));
                }
            }
        }
        self.check_answer(host);
        if self.ending.is_none()
            && let Err(panic) = guarded(|| self.leave_asynchronous())
        {
            self.end(Ending::Failed(panic, None));
        }
    }
}
