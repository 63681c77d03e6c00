//! A model's tracker, on any space.

use std::sync::Arc;

use super::derived::{Derived, Prepared};
use super::number::{Costs, HARD};
use super::parts::Parts;
use super::{Model, ModelSpace, Number};
use crate::objective::{Guide, Preparation};
use crate::{Constrained, Direction, Error, Rng, RuleFault, Tracker};

/// A float violation below this share of the largest that it has been is only rounding.
const ROUNDING: f64 = 1e-13;

/// Follows a walk on one family of spaces. A method gives `None` if a rule is at fault, and the
/// pricer is of no use after that.
pub trait Pricer<'m, 'a, S: ModelSpace, N>: Sized {
    fn prepare(
        parts: &Parts<S, N>,
        derived: &Derived<S::Value, N>,
        preparation: &Preparation<'_>,
    ) -> Prepared<N>;

    fn new(parts: &'m Parts<'a, S, N>, prepared: Prepared<N>, point: &S::Point) -> Option<Self>;

    /// A rule whose closures no longer give what was tabulated.
    fn stale_rule(_: &Parts<S, N>, _: &Derived<S::Value, N>) -> Option<u32> {
        None
    }

    fn is_slow(&self) -> bool {
        true
    }

    fn change(&mut self, point: &S::Point, step: &S::Move) -> Option<Costs<N>>;

    fn commit(&mut self, point: &S::Point, step: &S::Move) -> Option<()>;

    /// As [`Tracker::suggest`]. At a fault, `step` is the move that met it.
    fn suggest(&mut self, point: &S::Point, step: &mut S::Move, rng: &mut Rng) -> Option<bool>;

    /// As in [`Guide`].
    fn skips(&mut self, _point: &S::Point, _step: &S::Move) -> bool {
        false
    }

    fn can_repair(_model: &Model<S, N>) -> bool {
        false
    }

    fn repair(&mut self, _: &S::Point, _memory: u32, _: &mut S::Move, _: &mut Rng) -> Option<bool> {
        Some(false)
    }
}

pub struct ModelTracker<'m, 'a, S: ModelSpace, N, P> {
    model: &'m Model<'a, S, N>,
    pricer: Option<P>,
    derived: Option<Arc<Derived<S::Value, N>>>,
    prepared: Option<Prepared<N>>,
    largest_violation: f64,
}

impl<'m, 'a, S: ModelSpace, N: Number, P: Pricer<'m, 'a, S, N>> ModelTracker<'m, 'a, S, N, P> {
    pub fn new(model: &'m Model<'a, S, N>) -> Self {
        Self { model, pricer: None, derived: None, prepared: None, largest_violation: 0.0 }
    }

    fn prepare_from(&mut self, derived: Arc<Derived<S::Value, N>>, preparation: &Preparation<'_>) {
        let parts = self.model.parts();
        self.prepared = parts.fault.is_none().then(|| P::prepare(parts, &derived, preparation));
        self.derived = Some(derived);
    }

    /// Asks the pricer, and drops it if it meets a fault.
    #[inline(always)]
    fn ask<T>(&mut self, question: impl FnOnce(&mut P) -> Option<T>) -> Option<T> {
        let answer = question(self.pricer.as_mut()?);
        if answer.is_none() {
            self.fail();
        }
        answer
    }

    #[cold]
    fn fail(&mut self) {
        self.pricer = None;
    }
}

impl<'m, 'a, S: ModelSpace, N: Number, P: Pricer<'m, 'a, S, N>> Tracker<S, Constrained<N, N>>
    for ModelTracker<'m, 'a, S, N, P>
{
    fn reset(&mut self, point: &S::Point) {
        if self.derived.is_none() {
            // No search has prepared this tracker, so it shares nothing.
            let preparation = Preparation {
                search: 0,
                direction: Direction::Minimize,
                budget: u64::MAX,
                time_left: None,
                stop: &|| false,
            };
            self.prepare_from(Arc::new(Derived::new()), &preparation);
        }
        self.pricer = None;
        if let (Some(derived), Some(prepared)) = (&self.derived, &self.prepared) {
            derived.witnesses.note(self.model.parts(), point);
            self.pricer = P::new(self.model.parts(), prepared.clone(), point);
        }
    }

    #[inline(always)]
    fn peek(
        &mut self,
        point: &S::Point,
        cost: &Constrained<N, N>,
        step: &S::Move,
    ) -> Option<Constrained<N, N>> {
        let before = Costs([cost.violation(), cost.value()]);
        let change = self.pricer.as_mut()?.change(point, step);
        let Some(Costs([hard, soft])) = change.and_then(|change| before.plus(change)) else {
            self.fail();
            return None;
        };
        if !N::EXACT {
            self.largest_violation = self.largest_violation.max(before.0[HARD].as_());
            if hard.as_() < ROUNDING * self.largest_violation {
                return Some(Constrained::feasible(soft));
            }
        }
        Some(Constrained::new(soft, hard))
    }

    #[inline]
    fn commit(&mut self, point: &S::Point, step: &S::Move) {
        self.ask(|pricer| pricer.commit(point, step));
    }

    #[inline]
    fn suggest(&mut self, point: &S::Point, step: &mut S::Move, rng: &mut Rng) -> bool {
        // A move that meets a fault is suggested, so that its recount names the fault.
        self.pricer.is_some() && self.ask(|pricer| pricer.suggest(point, step, rng)).unwrap_or(true)
    }
}

impl<'m, 'a, S: ModelSpace, N: Number, P: Pricer<'m, 'a, S, N>> Guide<S>
    for ModelTracker<'m, 'a, S, N, P>
{
    fn prepare(&mut self, preparation: &Preparation<'_>) {
        self.prepare_from(self.model.derived.of(preparation.search), preparation);
    }

    fn blame(&mut self, point: &S::Point) -> Option<Error> {
        let (parts, derived) = (self.model.parts(), self.derived.as_ref()?);
        if let Err(error) = derived.witnesses.check(parts, point) {
            return Some(error);
        }
        Some(parts.error(P::stale_rule(parts, derived)?, RuleFault::Inconsistent))
    }

    fn is_slow(&self) -> bool {
        self.pricer.as_ref().is_none_or(P::is_slow)
    }

    fn skips(&mut self, point: &S::Point, step: &S::Move) -> bool {
        self.pricer.as_mut().is_some_and(|pricer| pricer.skips(point, step))
    }

    fn has_failed(&self) -> bool {
        self.pricer.is_none()
    }

    fn size(&self) -> usize {
        self.model.parts().size
    }

    fn can_repair(&self) -> bool {
        P::can_repair(self.model)
    }

    fn repair(&mut self, point: &S::Point, memory: u32, step: &mut S::Move, rng: &mut Rng) -> bool {
        self.pricer.is_some() && self.ask(|it| it.repair(point, memory, step, rng)).unwrap_or(true)
    }
}
