//! How a program that is running learns that its search is over.
//!
//! A program may be run from deep inside a user's closure, which is handed no context. So the search
//! lends its watch to each thread on which it calls the objective.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

/// Says whether the search has been cancelled or is out of time.
pub type Watch = Arc<dyn Fn() -> bool + Send + Sync>;

thread_local! {
    static WATCH: RefCell<Option<Watch>> = const { RefCell::new(None) };
    static HAS_INTERRUPTED: Cell<bool> = const { Cell::new(false) };
}

/// While this lives, its thread has a search's watch.
#[must_use]
pub struct Lent {
    /// That of any search within whose objective this one runs.
    outer: Option<Watch>,
}

/// Lends any `watch` to this thread.
pub fn lend(watch: Option<&Watch>) -> Option<Lent> {
    watch.map(|watch| Lent { outer: WATCH.replace(Some(Arc::clone(watch))) })
}

impl Drop for Lent {
    fn drop(&mut self) {
        WATCH.set(self.outer.take());
        HAS_INTERRUPTED.set(false);
    }
}

/// Whether a run must end. If so, whatever the objective goes on to return is void.
pub fn interrupts() -> bool {
    let is_over = WATCH.with_borrow(|watch| watch.as_ref().is_some_and(|is_over| is_over()));
    HAS_INTERRUPTED.set(HAS_INTERRUPTED.get() || is_over);
    is_over
}

/// Whether a run on this thread has been interrupted since this was last asked.
#[inline]
pub fn take_interruption() -> bool {
    cfg!(feature = "program") && HAS_INTERRUPTED.get() && HAS_INTERRUPTED.replace(false)
}
