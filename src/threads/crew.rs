//! Starting helper threads, and doing with fewer when the system has no room for more.

use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex, Once};
use std::thread::{self, JoinHandle};

use super::address_space::affordable_helpers;
use crate::panics::lock;

/// Eight times the usual stack of a main thread. Pages that are never touched take no memory.
const STACK: usize = 64 << 20;

/// The helpers of all searches in this process, which share one address space.
static RUNNING: Mutex<usize> = Mutex::new(0);

/// The stack of each helper. It is never cut to fit more helpers in, as an objective may need it.
fn stack_size() -> usize {
    let wanted = std::env::var("RUST_MIN_STACK").ok().and_then(|bytes| bytes.parse().ok());
    wanted.unwrap_or(0).max(STACK)
}

/// How many of the `wanted` threads, the caller's among them, the address space has room for.
pub fn affordable_threads(wanted: usize) -> usize {
    let helpers = affordable_helpers(stack_size(), *lock(&RUNNING));
    let threads = wanted.min(helpers.saturating_add(1));
    if threads < wanted {
        report_no_address_space(threads);
    }
    threads
}

/// Tells the user, once in a process, why a search is slower than they expect.
fn report_shortage(threads: usize, cause: &str) {
    static REPORTED: Once = Once::new();
    REPORTED.call_once(|| {
        // A closed standard error must not end the search.
        _ = writeln!(
            io::stderr(),
            "microbat: a search uses only {threads} of its threads: {cause}"
        );
    });
}

fn report_no_address_space(threads: usize) {
    report_shortage(threads, "the limit on address space leaves no room for more");
}

/// What a helper does. It must return once its flag is set and it is unparked.
pub type Serve = Arc<dyn Fn(&AtomicBool) + Send + Sync>;

struct Helper {
    handle: JoinHandle<()>,
    is_dismissed: Arc<AtomicBool>,
}

impl Helper {
    fn dismiss(&self) {
        self.is_dismissed.store(true, SeqCst);
        self.handle.thread().unpark();
    }
}

/// The helpers of one pool.
pub struct Crew {
    serve: Serve,
    stack: usize,
    helpers: Vec<Helper>,
    /// Whether a helper could not be started, so that no more are tried.
    is_full: bool,
}

impl Crew {
    pub fn new(serve: Serve) -> Self {
        Self { serve, stack: stack_size(), helpers: Vec::new(), is_full: false }
    }

    /// Starts helpers until there are `count`, or there is no room, and says how many of those there are.
    /// None may be at work.
    pub fn grow_to(&mut self, count: usize) -> usize {
        if self.is_full || self.helpers.len() >= count {
            return self.helpers.len().min(count);
        }
        let mut running = lock(&RUNNING);
        let others = *running - self.helpers.len();
        let affordable = affordable_helpers(self.stack, *running).saturating_sub(others);
        self.start(count.min(affordable));
        *running = others + self.helpers.len();
        if affordable < count {
            self.is_full = true;
            report_no_address_space(self.helpers.len() + 1);
        }
        self.helpers.len()
    }

    /// Starts helpers until there are `count`, or the system refuses one.
    fn start(&mut self, count: usize) {
        while self.helpers.len() < count {
            if let Err(error) = self.start_one() {
                self.halve();
                report_shortage(self.helpers.len() + 1, &format!("no more can start: {error}"));
                return;
            }
        }
    }

    fn start_one(&mut self) -> io::Result<()> {
        let is_dismissed = Arc::new(AtomicBool::new(false));
        let (serve, flag) = (Arc::clone(&self.serve), Arc::clone(&is_dismissed));
        let builder = thread::Builder::new().name("microbat".into()).stack_size(self.stack);
        let handle = builder.spawn(move || serve(&flag))?;
        self.helpers.push(Helper { handle, is_dismissed });
        Ok(())
    }

    /// Ends half of the helpers for good. A thread fails to start when the process is out of
    /// memory or of threads, and the objective may need some of either.
    fn halve(&mut self) {
        self.is_full = true;
        for helper in self.helpers.split_off(self.helpers.len() / 2) {
            helper.dismiss();
            // A helper catches the panics of its jobs, so it has none to pass on.
            _ = helper.handle.join();
        }
    }

    /// Unparks up to `count` helpers.
    pub fn wake(&self, count: usize) {
        for helper in self.helpers.iter().take(count) {
            helper.handle.thread().unpark();
        }
    }
}

impl Drop for Crew {
    fn drop(&mut self) {
        self.helpers.iter().for_each(Helper::dismiss);
        *lock(&RUNNING) -= self.helpers.len();
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::AtomicUsize;

    use super::*;

    #[test]
    fn a_helper_that_cannot_start_ends_half_of_the_others_and_no_more_are_tried() {
        let ended = Arc::new(AtomicUsize::new(0));
        let count = Arc::clone(&ended);
        let mut crew = Crew::new(Arc::new(move |is_dismissed: &AtomicBool| {
            while !is_dismissed.load(SeqCst) {
                thread::park();
            }
            count.fetch_add(1, SeqCst);
        }));
        crew.grow_to(4);
        crew.stack = usize::MAX / 2;
        crew.start(5);
        assert_eq!((crew.helpers.len(), ended.load(SeqCst)), (2, 2));
        crew.stack = STACK;
        crew.grow_to(4);
        assert_eq!(crew.helpers.len(), 2);
    }
}
