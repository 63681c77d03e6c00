//! The threads that help the caller's.
//!
//! They are not rayon's, for two reasons. A rayon thread that waits inside an objective steals
//! other work, and so enters the objective again. And a rayon scope waits for every job that it
//! spawned, even one whose thread has not had a core yet.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::SeqCst};
use std::sync::{Arc, Mutex, PoisonError, RwLock, TryLockError};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

use super::crew::Crew;
use crate::panics::lock;

/// Waking a thread takes as long as a quick evaluation, so each waits awake for this long first.
const SPIN: Duration = Duration::from_micros(100);

/// How often the caller's thread looks up from waiting for the helpers.
const POLL: Duration = Duration::from_millis(100);

type Job<'a> = &'a (dyn Fn() + Sync);

struct Shared {
    /// The job on offer, and who offers it. A helper holds a read lock for as long as it works.
    offer: RwLock<Option<(Job<'static>, Thread)>>,
    /// How many jobs have been offered.
    offers: AtomicU64,
    spin: Duration,
}

pub struct Helpers {
    shared: Arc<Shared>,
    crew: Mutex<Crew>,
}

impl Helpers {
    /// Threads start only when there is work for them. With no `spare_cores`, none waits awake.
    pub fn new(spare_cores: bool) -> Self {
        let spin = if spare_cores { SPIN } else { Duration::ZERO };
        let shared = Shared { offer: RwLock::new(None), offers: AtomicU64::new(0), spin };
        let shared = Arc::new(shared);
        let served = Arc::clone(&shared);
        let crew = Crew::new(Arc::new(move |is_dismissed| served.serve(is_dismissed)));
        Self { shared, crew: Mutex::new(crew) }
    }

    /// Starts up to so many helpers as are `wanted`, and says how many of those there are.
    pub fn start(&self, wanted: usize) -> usize {
        lock(&self.crew).grow_to(wanted)
    }

    /// Runs `own`, and meanwhile offers `job` to `count` helpers. Then it withdraws the offer, and
    /// waits only for those that took it up, calling `poll` now and then.
    pub fn offer(&self, count: usize, job: Job<'_>, own: &dyn Fn(), poll: &dyn Fn()) {
        /// Withdraws the offer, also if a panic unwinds.
        struct Withdrawal<'a>(&'a Shared);
        impl Drop for Withdrawal<'_> {
            fn drop(&mut self) {
                *self.0.offer.write().unwrap_or_else(PoisonError::into_inner) = None;
            }
        }

        // Helpers start before the offer, so that all are idle if some have to be ended.
        self.start(count);
        let shared = &*self.shared;
        let _withdrawal = Withdrawal(shared);
        // SAFETY: only the lifetime changes. A helper uses the job only under a read lock, and
        // `_withdrawal` takes it away under the write lock before this function returns or unwinds.
        #[expect(unsafe_code, reason = "std lends only to threads that it starts and joins")]
        let job = unsafe { std::mem::transmute::<Job<'_>, Job<'static>>(job) };
        *shared.offer.write().unwrap_or_else(PoisonError::into_inner) =
            Some((job, thread::current()));
        shared.offers.fetch_add(1, SeqCst);
        lock(&self.crew).wake(count);
        own();
        let withdraw = || shared.offer.try_write().map(|mut offer| *offer = None);
        shared.wait_until(
            || !matches!(withdraw(), Err(TryLockError::WouldBlock)),
            || {
                poll();
                thread::park_timeout(POLL);
            },
        );
    }
}

impl Shared {
    fn serve(&self, is_dismissed: &AtomicBool) {
        let mut seen = 0;
        loop {
            let has_news = || self.offers.load(SeqCst) != seen || is_dismissed.load(SeqCst);
            self.wait_until(has_news, thread::park);
            if is_dismissed.load(SeqCst) {
                return;
            }
            seen = self.offers.load(SeqCst);
            let offer = self.offer.read().unwrap_or_else(PoisonError::into_inner);
            let caller = offer.as_ref().map(|(job, caller)| {
                job();
                caller.clone()
            });
            drop(offer);
            caller.iter().for_each(Thread::unpark);
        }
    }

    fn wait_until(&self, done: impl Fn() -> bool, sleep: impl Fn()) {
        let began = Instant::now();
        while !done() {
            if began.elapsed() < self.spin { std::hint::spin_loop() } else { sleep() }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use super::*;
    use crate::panics::guarded;

    #[test]
    fn a_job_that_was_taken_up_ends_before_the_offer_does_even_in_a_panic() {
        let helpers = Helpers::new(false);
        for panics in [false, true, false] {
            let (begun, ended) = (Barrier::new(2), AtomicBool::new(false));
            let job = || {
                begun.wait();
                thread::sleep(Duration::from_millis(5));
                ended.store(true, SeqCst);
            };
            let own = || {
                begun.wait();
                assert!(!panics);
            };
            assert_eq!(guarded(|| helpers.offer(1, &job, &own, &|| ())).is_err(), panics);
            assert!(ended.into_inner());
        }
    }

    #[test]
    fn a_helper_that_never_begins_is_not_waited_for() {
        let helpers = Helpers::new(true);
        *lock(&helpers.crew) = Crew::new(Arc::new(|is_dismissed| {
            while !is_dismissed.load(SeqCst) {
                thread::park();
            }
        }));
        helpers.offer(1, &|| panic!("nobody serves"), &|| (), &|| panic!("it waits"));
        assert!(helpers.shared.offer.read().unwrap().is_none());
    }
}
