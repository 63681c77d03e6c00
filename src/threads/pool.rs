//! Running numbered tasks side by side, with the results in order.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Instant;

use super::crew::affordable_threads;
use super::helpers::Helpers;
use super::throttle::Throttle;
use crate::panics::lock;

/// Does the task at one index, and says whether the tasks after it are still wanted.
type Job<'a> = dyn Fn(usize) -> bool + 'a;

/// Gives the value for one index, and whether the tasks after it are still wanted.
pub type Task<'a, T> = dyn Fn(usize) -> (T, bool) + 'a;

/// The cores that this process may use.
pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

pub struct ThreadPool {
    /// The threads that the address space has room for, the caller's among them.
    pub threads: usize,
    helpers: Helpers,
    throttle: Mutex<Throttle>,
}

impl ThreadPool {
    /// A pool, unless the caller's thread is enough.
    pub fn new(threads: usize) -> Option<Self> {
        if threads <= 1 {
            return None;
        }
        let threads = affordable_threads(threads.min(super::MAX_THREADS));
        Some(Self {
            threads,
            helpers: Helpers::new(threads <= cores()),
            throttle: Mutex::new(Throttle::new(threads)),
        })
    }

    /// Whether to share the next piece of work, now that the search has made these `evaluations`.
    pub fn pays(&self, evaluations: u64) -> bool {
        lock(&self.throttle).shares(evaluations, Instant::now)
    }

    /// As [`map_in_order`], on all threads. The caller's thread runs its `own` form of the task,
    /// which need not be `Sync`, and calls `poll` now and then while it waits for the helpers.
    pub fn map<T: Send>(
        &self,
        count: usize,
        own: &Task<'_, T>,
        on_helper: &(dyn Fn(usize) -> (T, bool) + Sync),
        poll: &dyn Fn(),
    ) -> Vec<T> {
        let mut slots = Vec::new();
        slots.resize_with(count, || None);
        let slots = Mutex::new(slots);
        let store = |task: &Task<'_, T>, index: usize| {
            let (value, go_on) = task(index);
            lock(&slots)[index] = Some(value);
            go_on
        };
        self.run(count, &|index| store(own, index), &|index| store(on_helper, index), poll);

        // Tasks start in order, so the values have no holes even if one has called off the rest.
        let mut values = Vec::with_capacity(count);
        for slot in lock(&slots).iter_mut() {
            let Some(value) = slot.take() else { break };
            values.push(value);
        }
        values
    }

    /// Runs `job` once on each of as many helpers as the pool has threads, and meanwhile `own`, which is
    /// told how many could start.
    pub fn beside_helpers(&self, job: &(dyn Fn() + Sync), own: &dyn Fn(usize)) {
        let count = self.helpers.start(self.threads);
        self.helpers.offer(count, job, &|| own(count), &|| ());
    }

    /// Runs the jobs `0..count` here and on the helpers. The panic of the earliest goes on from here.
    fn run(
        &self,
        count: usize,
        own: &Job<'_>,
        on_helper: &(dyn Fn(usize) -> bool + Sync),
        poll: &dyn Fn(),
    ) {
        let (next, first_panic) = (AtomicUsize::new(0), Mutex::new(None));
        let work = |job: &Job<'_>| {
            while let index = next.fetch_add(1, Relaxed)
                && index < count
            {
                let result = catch_unwind(AssertUnwindSafe(|| job(index)));
                if !matches!(result, Ok(true)) {
                    next.fetch_max(count, Relaxed);
                }
                if let Err(panic) = result {
                    let mut first = lock(&first_panic);
                    first.take_if(|(earlier, _)| *earlier > index);
                    first.get_or_insert((index, panic));
                }
            }
        };
        let helpers = count.min(self.threads) - 1;
        self.helpers.offer(helpers, &|| work(on_helper), &|| work(own), poll);
        if let Some((_, panic)) = lock(&first_panic).take() {
            resume_unwind(panic);
        }
    }
}

/// The values of the tasks `0..count`, up to the first that calls off the rest.
pub fn map_in_order<T>(count: usize, task: &Task<'_, T>) -> Vec<T> {
    let mut values = Vec::with_capacity(count);
    for index in 0..count {
        let (value, go_on) = task(index);
        values.push(value);
        if !go_on {
            break;
        }
    }
    values
}
