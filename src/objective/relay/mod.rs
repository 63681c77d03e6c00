//! Carrying a [`Guide`](super::Guide)'s calls through a user's tracker that wraps a model's.
//!
//! A wrapper passes on only the public methods of [`Tracker`](super::Tracker). So the walk holds it in
//! an [`Outer`], the model hands its tracker out in an [`Inner`], and those two share a [`Relay`]. The
//! outer end writes a request there and calls a public method, in which the inner end answers.

mod inner;
mod outer;

use std::cell::Cell;
use std::rc::Rc;
use std::time::{Duration, Instant};

pub use inner::Inner;
pub use outer::{can_repair, tracker_of};

use crate::{Direction, Error};

thread_local! {
    /// The relay of the tracker that this thread is making or resetting.
    static CURRENT: Cell<Option<Rc<Relay>>> = const { Cell::new(None) };
}

/// What the call under way is for, besides its public meaning.
#[derive(Clone, Copy, Default, PartialEq)]
enum Request {
    #[default]
    Nothing,
    /// `reset` and `suggest` are only to show whether the wrapper passes suggestions on.
    Probe,
    /// `suggest` is to write a repair with this memory.
    Repair(u32),
    /// `peek` may decline a move that is slow to price.
    Skip,
    /// `reset` is to name the rule at fault.
    Blame,
}

/// A [`Preparation`](super::Preparation) that borrows nothing. A deadline on the system's clock and the
/// search's cancel stand in for its `stop`.
#[derive(Clone, Copy)]
struct Plan {
    search: u64,
    direction: Direction,
    budget: u64,
    time_left: Option<Duration>,
    deadline: Option<Instant>,
}

/// The outer end writes the plan and the request, and the inner ends write the rest.
#[derive(Default)]
struct Relay {
    plan: Cell<Option<Plan>>,
    request: Cell<Request>,
    has_model: Cell<bool>,
    size: Cell<usize>,
    can_repair: Cell<bool>,
    is_slow: Cell<bool>,
    has_failed: Cell<bool>,
    was_probed: Cell<bool>,
    blamed: Cell<Option<Error>>,
}

impl Relay {
    fn current() -> Option<Rc<Self>> {
        let current = CURRENT.take();
        CURRENT.set(current.clone());
        current
    }

    /// Makes this the current relay during `work`.
    fn lend<T>(self: &Rc<Self>, work: impl FnOnce() -> T) -> T {
        /// Restores the former relay even if a wrapper panics.
        struct Restore(Option<Rc<Relay>>);

        impl Drop for Restore {
            fn drop(&mut self) {
                CURRENT.set(self.0.take());
            }
        }

        let _restore = Restore(CURRENT.replace(Some(Rc::clone(self))));
        work()
    }
}
