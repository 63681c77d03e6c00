//! The walk's end of a relay.

use std::borrow::Borrow;
use std::marker::PhantomData;
use std::rc::Rc;
use std::time::Instant;

use super::{Plan, Relay, Request};
use crate::objective::{Guide, IntoCost, Preparation, setup_time};
use crate::{Error, Objective, Rng, SearchSpace, Tracker};

/// A wrapper may have suggestions of its own, so it is asked this often for one of the model's.
const PROBES: usize = 32;

/// Any tracker, with a guide if a model's tracker is somewhere inside it.
pub struct Outer<T, C> {
    tracker: T,
    relay: Rc<Relay>,
    /// A wrapper may make a model's tracker as late as in `reset`, so this holds at least until then.
    may_wrap_model: bool,
    cost: PhantomData<C>,
}

/// A fresh tracker of `objective`, as a walk uses it. It has a guide even if it only wraps a model's.
pub fn tracker_of<O, S, C>(objective: &O) -> Option<Outer<impl Tracker<S, C>, C>>
where
    O: Objective<S, Output: IntoCost<Cost = C>>,
    S: SearchSpace,
{
    let relay = Rc::new(Relay::default());
    let tracker = relay.lend(|| objective.tracker())?;
    Some(Outer { tracker, relay, may_wrap_model: true, cost: PhantomData })
}

/// Whether a model can lead repairs of `objective`. A wrapper must pass its suggestions on for that.
pub fn can_repair<O: Objective<S>, S: SearchSpace>(objective: &O, space: &S) -> bool {
    let Some(mut outer) = tracker_of(objective) else { return false };
    if let Some(guide) = outer.tracker.guide() {
        return guide.can_repair();
    }
    if !outer.relay.can_repair.get() {
        return false;
    }
    let (rng, step) = (&mut Rng::new(0), &mut S::Move::default());
    let point = space.sample(rng);
    outer.relay.request.set(Request::Probe);
    outer.reset(point.borrow());
    (0..PROBES).any(|_| {
        outer.suggest(point.borrow(), step, rng);
        outer.relay.was_probed.get()
    })
}

impl<S: SearchSpace, C, T: Tracker<S, C>> Tracker<S, C> for Outer<T, C> {
    #[inline(always)]
    fn peek(&mut self, point: &S::Point, cost: &C, step: &S::Move) -> Option<C> {
        let price = self.tracker.peek(point, cost, step);
        if self.may_wrap_model {
            self.relay.request.set(Request::Nothing);
        }
        price
    }

    fn reset(&mut self, point: &S::Point) {
        self.relay.has_failed.set(false);
        self.relay.lend(|| self.tracker.reset(point));
        self.may_wrap_model = self.relay.has_model.get() && self.tracker.guide().is_none();
    }

    fn commit(&mut self, point: &S::Point, step: &S::Move) {
        self.tracker.commit(point, step);
    }

    #[inline]
    fn suggest(&mut self, point: &S::Point, step: &mut S::Move, rng: &mut Rng) -> bool {
        self.tracker.suggest(point, step, rng)
    }

    fn guide(&mut self) -> Option<&mut dyn Guide<S>> {
        if self.tracker.guide().is_some() {
            self.tracker.guide()
        } else if self.may_wrap_model {
            Some(self)
        } else {
            None
        }
    }
}

impl<S: SearchSpace, C, T: Tracker<S, C>> Guide<S> for Outer<T, C> {
    fn prepare(&mut self, preparation: &Preparation<'_>) {
        let Preparation { search, direction, budget, time_left, .. } = *preparation;
        let deadline = time_left.and_then(|left| Instant::now().checked_add(setup_time(left)));
        self.relay.plan.set(Some(Plan { search, direction, budget, time_left, deadline }));
    }

    fn blame(&mut self, point: &S::Point) -> Option<Error> {
        self.relay.request.set(Request::Blame);
        self.reset(point);
        self.relay.request.set(Request::Nothing);
        self.relay.blamed.take()
    }

    fn is_slow(&self) -> bool {
        self.relay.is_slow.get()
    }

    /// The model cannot be reached before the `peek` that follows, so it declines the move there.
    fn skips(&mut self, _: &S::Point, _: &S::Move) -> bool {
        self.relay.request.set(Request::Skip);
        false
    }

    fn has_failed(&self) -> bool {
        self.relay.has_failed.get()
    }

    fn size(&self) -> usize {
        self.relay.size.get()
    }

    fn can_repair(&self) -> bool {
        self.relay.can_repair.get()
    }

    fn repair(&mut self, point: &S::Point, memory: u32, step: &mut S::Move, rng: &mut Rng) -> bool {
        self.relay.request.set(Request::Repair(memory));
        let is_written = self.tracker.suggest(point, step, rng);
        self.relay.request.set(Request::Nothing);
        is_written
    }
}
