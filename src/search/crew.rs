//! Sharing work among threads.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Barrier, Mutex};

use crate::Result;

/// Work for every thread of a crew. It is handed the objective, which it could not capture
/// without making every objective `Sync`.
type Job<'a, O> = &'a (dyn Fn(&O) + Sync);

/// Runs a job on all the threads of a pool and on the caller's.
type Broadcast<O> = fn(&Pool, &O, Job<'_, O>);

#[cfg(feature = "parallel")]
type Pool = rayon::ThreadPool;
#[cfg(not(feature = "parallel"))]
type Pool = std::convert::Infallible;

/// A request for threads, made where the objective is known to be `Sync`.
pub(super) struct Threads<O> {
    count: usize,
    hire: fn(usize) -> Result<Crew<O>>,
}

impl<O> Threads<O> {
    #[cfg(feature = "parallel")]
    pub fn new(count: usize) -> Self
    where
        O: Sync,
    {
        let hire = |count: usize| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(count - 1).build();
            let refused =
                |cause| crate::Error::setting("threads", count, format!("fewer: {cause}"));
            Ok(Crew { pool: pool.map_err(refused)?, broadcast, muster: None })
        };
        Self { count, hire }
    }

    /// Starts the threads; for a count of 1, the caller's is enough. `may_wait` is for tasks that
    /// can wait for each other.
    pub fn hire(&self, may_wait: bool) -> Result<Option<Crew<O>>> {
        crate::error::ensure_within("threads", self.count, 1..=1024)?;
        let crew = (self.count > 1).then(|| (self.hire)(self.count)).transpose()?;
        Ok(crew.map(|crew| Crew { muster: may_wait.then(|| Barrier::new(self.count)), ..crew }))
    }
}

#[cfg(feature = "parallel")]
fn broadcast<O: Sync>(pool: &Pool, objective: &O, job: Job<'_, O>) {
    let busy = AtomicUsize::new(pool.current_num_threads());
    pool.in_place_scope(|scope| {
        for _ in 0..pool.current_num_threads() {
            scope.spawn(|_| {
                job(objective);
                busy.fetch_sub(1, Relaxed);
            });
        }
        job(objective);
        // Waking from a sleep takes as long as a quick evaluation, so wait awake for a while.
        for _ in (0..1_000).take_while(|_| busy.load(Relaxed) > 0) {
            std::thread::yield_now();
        }
    });
}

/// The threads that help the caller's.
pub(super) struct Crew<O> {
    pool: Pool,
    broadcast: Broadcast<O>,
    /// Gives every thread its job before any starts. Otherwise an objective that uses rayon could
    /// pick up a second job in the middle of its first, and then wait for itself.
    muster: Option<Barrier>,
}

/// What one task gave, and whether the tasks after it are still wanted.
pub(super) struct Done<T> {
    pub value: T,
    pub go_on: bool,
}

/// Runs the tasks `0..count`, on the crew if there is one, and returns their values in order.
///
/// Tasks start in order, so the values have no holes, even when a task calls off the rest.
pub(super) fn share<O, T: Send>(
    crew: Option<&Crew<O>>,
    objective: &O,
    count: usize,
    task: &(dyn Fn(&O, usize) -> Done<T> + Sync),
) -> Vec<T> {
    let (next, called_off) = (AtomicUsize::new(0), AtomicBool::new(false));
    let finished = Mutex::new(Vec::new());
    let job = |objective: &O| {
        let mut mine = Vec::with_capacity(count);
        while !called_off.load(Relaxed) {
            let index = next.fetch_add(1, Relaxed);
            if index >= count {
                break;
            }
            let Done { value, go_on } = task(objective, index);
            if !go_on {
                called_off.store(true, Relaxed);
            }
            mine.push((index, value));
        }
        finished.lock().expect("nothing panics under this lock").append(&mut mine);
    };
    match crew {
        Some(crew) if count > 1 => (crew.broadcast)(&crew.pool, objective, &|objective| {
            crew.muster.as_ref().map(Barrier::wait);
            job(objective);
        }),
        _ => job(objective),
    }
    let mut finished = finished.into_inner().expect("nothing panics under this lock");
    // The indices have no holes, so swaps order them; a sort would be compiled for every `T`.
    for place in 0..finished.len() {
        while let index = finished[place].0
            && index != place
        {
            finished.swap(place, index);
        }
    }
    finished.into_iter().map(|(_, value)| value).collect()
}
