//! The pool's threads as workers that each take the next job as they fall free.

use std::cell::Cell;
use std::sync::Mutex;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

use super::driver::{Ended, Workforce};
use super::evaluator::{Found, Source};
use super::observe::LONGEST_SILENCE;
use crate::objective::watch::{Watch, lend};
use crate::panics::lock;
use crate::threads::ThreadPool;
use crate::{Cost, SearchSpace};

struct Threads<Found, C> {
    count: usize,
    jobs: Sender<(u64, Found)>,
    ended: Receiver<Ended<C>>,
}

impl<Found: Clone, C> Workforce<Found, C> for Threads<Found, C> {
    fn size(&self) -> usize {
        self.count
    }

    fn start(&mut self, id: u64, point: &Found) {
        self.jobs.send((id, point.clone())).expect("the queue outlives the workforce");
    }

    fn next_ended(&mut self, may_wait: bool) -> Option<Ended<C>> {
        self.ended.recv_timeout(if may_wait { LONGEST_SILENCE } else { Duration::ZERO }).ok()
    }
}

/// What a search does while it has a workforce.
type Work<'a, Found, C> = &'a mut dyn FnMut(&mut dyn Workforce<Found, C>);

/// Lends `work` the threads of `pool` as workers that call `objective`, unless none can start. The calling
/// thread is not among them, as it must be free whenever one of them is.
pub fn with_threads<S: SearchSpace, C: Cost>(
    pool: &ThreadPool,
    objective: &(dyn Source<S, C> + Sync),
    watch: Option<&Watch>,
    work: Work<'_, Found<S, C>, C>,
) {
    let ((jobs, queue), (report, ended)) = (channel::<(u64, Found<S, C>)>(), channel());
    let queue = Mutex::new(queue);
    let next_job = || lock(&queue).recv().ok();
    let serve = || {
        let _watch = lend(watch);
        while let Some((id, point)) = next_job() {
            let began = Instant::now();
            let answer = objective.cost_of(point.point(), None);
            // Nobody listens if the calling thread has panicked.
            _ = report.send(Ended { id, answer, took: began.elapsed() });
        }
    };
    // The workers end when the sender of jobs is dropped, which a panic does too.
    let own = Cell::new(Some((jobs, ended, work)));
    pool.beside_helpers(&serve, &|count| {
        if let Some((jobs, ended, work)) = own.take().filter(|_| count > 0) {
            work(&mut Threads { count, jobs, ended });
        }
    });
}
