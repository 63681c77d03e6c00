//! What the driver and a model tell each other, besides prices and suggestions.
//!
//! A user's tracker may wrap a model's, and passes on only the methods of [`Tracker`](super::Tracker).
//! So the driver [lends](Briefing::lend) a briefing to its thread while it makes or resets a tracker,
//! and a model's tracker picks that up, however deeply it is wrapped.

use std::cell::Cell;
use std::rc::Rc;

use super::Steering;
use crate::{Direction, Error};

thread_local! {
    static CURRENT: Cell<Option<Rc<Briefing>>> = const { Cell::new(None) };
}

/// The search that a model's tracker works for.
pub struct Plan {
    /// Differs between any two searches of this process.
    pub search: u64,
    pub direction: Direction,
    /// The evaluations that the whole search is expected to make, which must repay any tables.
    pub budget: u64,
    pub is_cancelled: Box<dyn Fn() -> bool>,
    /// Whether setting up has had its share of the time.
    pub is_late: Box<dyn Fn() -> bool>,
}

impl Plan {
    /// A plan with no limit on the time for setting up.
    pub fn unhurried(search: u64, direction: Direction, budget: u64) -> Self {
        Self {
            search,
            direction,
            budget,
            is_cancelled: Box::new(|| false),
            is_late: Box::new(|| false),
        }
    }

    /// Whether to stop setting up, and make do with what there is.
    pub fn must_stop(&self) -> bool {
        (self.is_cancelled)() || (self.is_late)()
    }
}

/// Which rules a model has, as far as a weighted annealing can serve them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Weighable {
    /// The model has nothing that needs weights, guidance or neighbourhoods.
    #[default]
    Nothing,
    OnlyHardRules,
    /// The model has soft rules, with or without hard ones.
    SoftRules,
}

/// What a model offers a search.
#[derive(Clone, Default)]
pub struct Offer {
    /// The size of the model, and so of the work of a reset.
    pub size: usize,
    /// The names of the kinds of move that a walker may ask it for. The user's own come first.
    pub neighbourhoods: Vec<String>,
    pub own_moves: usize,
    /// Whether its neighbourhoods do most of what the space's own moves do.
    pub repeats_space_moves: bool,
    /// Whether it has lists along which legs or summaries add up. Its first neighbourhood then makes the small
    /// moves by which the temperature is set, and its second the usual rebuilds.
    pub has_routes: bool,
    pub weighable: Weighable,
}

/// The driver writes the first three fields, and models write the rest.
#[derive(Default)]
pub struct Briefing {
    /// There is none if the driver only wants the offer.
    pub plan: Option<Plan>,
    pub steering: Option<Rc<Steering>>,
    /// Whether a reset is to look for a rule that has given two answers, and report it as the `fault`.
    pub wants_blame: Cell<bool>,
    /// That of the first model, if there is one.
    pub offer: Cell<Option<Offer>>,
    /// Whether a step may call the user's closures, and so take long.
    pub is_slow: Cell<bool>,
    /// Whether a model has met a fault. If it gives no `fault`, a full evaluation of the last move names it.
    pub has_failed: Cell<bool>,
    pub fault: Cell<Option<Error>>,
}

impl Briefing {
    /// The briefing that is on loan to this thread.
    pub fn current() -> Option<Rc<Self>> {
        let current = CURRENT.take();
        CURRENT.set(current.clone());
        current
    }

    /// Makes this the current briefing during `work`.
    pub fn lend<T>(self: &Rc<Self>, work: impl FnOnce() -> T) -> T {
        /// Restores the former briefing even if a tracker panics.
        struct Restore(Option<Rc<Briefing>>);

        impl Drop for Restore {
            fn drop(&mut self) {
                CURRENT.set(self.0.take());
            }
        }

        let _restore = Restore(CURRENT.replace(Some(Rc::clone(self))));
        work()
    }

    /// The error that names a rule whose closures have given two answers, if `reset` finds one.
    pub fn blame(self: &Rc<Self>, reset: impl FnOnce()) -> Option<Error> {
        self.wants_blame.set(true);
        self.lend(reset);
        self.wants_blame.set(false);
        self.fault.take()
    }
}
