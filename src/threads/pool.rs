//! Running numbered tasks side by side, with the results in order.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Instant;

use super::crew::affordable_threads;
use super::helpers::Helpers;
use super::throttle::Throttle;
use crate::panics::lock;

/// What a task is handed, since to capture it would make every objective and observer `Sync`.
pub struct Local<'a, O> {
    pub objective: &'a O,
    /// Lets the observer look in. It does nothing but on the caller's thread.
    pub poll: &'a dyn Fn(),
}

impl<O> Clone for Local<'_, O> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<O> Copy for Local<'_, O> {}

type Job<'a, O> = &'a (dyn Fn(Local<'_, O>, usize) -> bool + Sync);

/// Gives the value for one index, and whether the tasks after it are still wanted.
type Task<'a, O, T> = &'a (dyn Fn(Local<'_, O>, usize) -> (T, bool) + Sync);

/// The cores that this process may use.
pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

pub struct ThreadPool<O> {
    /// The threads that the address space has room for, the caller's among them.
    pub threads: usize,
    helpers: Helpers,
    throttle: Mutex<Throttle>,
    /// [`share`], which is named where the objective is known to be `Sync`.
    share: fn(&Self, usize, Local<'_, O>, Job<'_, O>),
}

impl<O> ThreadPool<O> {
    /// A pool, unless the caller's thread is enough.
    pub fn new(threads: usize) -> Option<Self>
    where
        O: Sync,
    {
        if threads <= 1 {
            return None;
        }
        let threads = affordable_threads(threads.min(super::MAX_THREADS));
        Some(Self {
            threads,
            helpers: Helpers::new(threads <= cores()),
            throttle: Mutex::new(Throttle::new(threads)),
            share,
        })
    }

    /// Whether to share the next piece of work, now that the search has made these `evaluations`.
    #[inline]
    pub fn pays(&self, evaluations: u64) -> bool {
        lock(&self.throttle).shares(evaluations, Instant::now)
    }
}

/// Runs the tasks `0..count`, on the pool if there is one. They start in order, so the values
/// have no holes, even when a task calls off the rest.
pub fn map<O, T: Send>(
    pool: Option<&ThreadPool<O>>,
    local: Local<'_, O>,
    count: usize,
    task: Task<'_, O, T>,
) -> Vec<T> {
    let Some(pool) = pool.filter(|_| count > 1) else {
        let (mut values, mut go_on) = (Vec::with_capacity(count), true);
        while go_on && values.len() < count {
            let value;
            (value, go_on) = task(local, values.len());
            values.push(value);
        }
        return values;
    };
    let values = Mutex::new(Vec::from_iter((0..count).map(|_| None)));
    (pool.share)(pool, count, local, &|local, index| {
        let (value, go_on) = task(local, index);
        lock(&values)[index] = Some(value);
        go_on
    });
    std::mem::take(&mut *lock(&values)).into_iter().flatten().collect()
}

/// Runs the tasks `0..count` here and on the helpers. The panic of the earliest goes on from here.
fn share<O: Sync>(pool: &ThreadPool<O>, count: usize, local: Local<'_, O>, task: Job<'_, O>) {
    let (next, first_panic) = (AtomicUsize::new(0), Mutex::new(None));
    let work = |local| {
        while let index = next.fetch_add(1, Relaxed)
            && index < count
        {
            let result = catch_unwind(AssertUnwindSafe(|| task(local, index)));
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
    let Local { objective, poll } = local;
    let help = || work(Local { objective, poll: &|| () });
    pool.helpers.offer(count.min(pool.threads) - 1, &help, &|| work(local), poll);
    if let Some((_, panic)) = lock(&first_panic).take() {
        resume_unwind(panic);
    }
}
