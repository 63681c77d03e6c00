//! A model's end of a relay.

use std::rc::Rc;
use std::time::Instant;

use super::{Plan, Relay, Request};
use crate::objective::{Guide, Preparation, SearchId};
use crate::{Cancel, Rng, SearchSpace, Tracker};

/// A model's tracker, which still guides a walk when a user's tracker wraps it.
pub struct Inner<T> {
    tracker: T,
    /// The relay to the walk, unless the walk holds this tracker itself.
    relay: Option<Rc<Relay>>,
}

impl<T> Inner<T> {
    pub fn new<S: SearchSpace>(tracker: T) -> Self
    where
        T: Guide<S>,
    {
        if let Some(relay) = Relay::current() {
            introduce(&tracker, &relay);
        }
        Self { tracker, relay: None }
    }

    #[inline(never)]
    fn peek_relayed<S: SearchSpace, C>(
        &mut self,
        point: &S::Point,
        cost: &C,
        step: &S::Move,
    ) -> Option<C>
    where
        T: Tracker<S, C> + Guide<S>,
    {
        let relay = self.relay.as_ref()?;
        if relay.request.get() == Request::Skip && self.tracker.skips(point, step) {
            return None;
        }
        let price = self.tracker.peek(point, cost, step);
        if self.tracker.has_failed() {
            relay.has_failed.set(true);
        }
        price
    }
}

/// Adds what a walk asks before a reset. One wrapper may hold the trackers of several models.
fn introduce<S: SearchSpace>(guide: &impl Guide<S>, relay: &Relay) {
    relay.has_model.set(true);
    relay.size.set(relay.size.get().max(guide.size()));
    relay.can_repair.set(relay.can_repair.get() || guide.can_repair());
}

fn prepare<S: SearchSpace>(guide: &mut impl Guide<S>, plan: Plan) {
    let Plan { search, direction, budget, time_left, deadline } = plan;
    let cancel = SearchId::cancel_of(search);
    let stop = &|| {
        cancel.as_ref().is_some_and(Cancel::is_cancelled)
            || deadline.is_some_and(|deadline| Instant::now() >= deadline)
    };
    guide.prepare(&Preparation { search, direction, budget, time_left, stop });
}

impl<S: SearchSpace, C, T: Tracker<S, C> + Guide<S>> Tracker<S, C> for Inner<T> {
    #[inline(always)]
    fn peek(&mut self, point: &S::Point, cost: &C, step: &S::Move) -> Option<C> {
        match self.relay {
            Some(_) => self.peek_relayed(point, cost, step),
            None => self.tracker.peek(point, cost, step),
        }
    }

    fn reset(&mut self, point: &S::Point) {
        let Some(relay) = Relay::current() else { return self.tracker.reset(point) };
        if relay.request.get() == Request::Probe {
            self.relay = Some(relay);
            return;
        }
        // Without a plan, the walk has prepared this tracker directly.
        let Some(plan) = relay.plan.get() else { return self.tracker.reset(point) };
        if self.relay.as_ref().is_none_or(|known| !Rc::ptr_eq(known, &relay)) {
            introduce(&self.tracker, &relay);
            prepare(&mut self.tracker, plan);
        }
        self.tracker.reset(point);
        relay.is_slow.set(relay.is_slow.get() || self.tracker.is_slow());
        if relay.request.get() == Request::Blame {
            relay.blamed.set(relay.blamed.take().or_else(|| self.tracker.blame(point)));
        }
        self.relay = Some(relay);
    }

    fn commit(&mut self, point: &S::Point, step: &S::Move) {
        self.tracker.commit(point, step);
    }

    #[inline]
    fn suggest(&mut self, point: &S::Point, step: &mut S::Move, rng: &mut Rng) -> bool {
        if let Some(relay) = &self.relay {
            match relay.request.get() {
                Request::Repair(memory) if self.tracker.can_repair() => {
                    return self.tracker.repair(point, memory, step, rng);
                }
                Request::Probe => {
                    relay.was_probed.set(relay.was_probed.get() || self.tracker.can_repair());
                    return false;
                }
                _ => {}
            }
        }
        self.tracker.suggest(point, step, rng)
    }

    fn guide(&mut self) -> Option<&mut dyn Guide<S>> {
        Some(&mut self.tracker)
    }
}
