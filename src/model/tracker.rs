//! A model's tracker, on any space.

use super::derived::Prepared;
use super::interrupt::Interrupt;
use super::number::{Costs, HARD};
use super::parts::Parts;
use super::{Model, ModelSpace, Number};
use crate::objective::{Guide, Preparation};
use crate::{Constrained, Direction, Rng, Tracker};

/// A float violation below this share of the largest that it has been is only rounding.
const ROUNDING: f64 = 1e-13;

/// Follows a walk on one family of spaces. A method gives `None` if a rule is at fault, and the
/// pricer is of no use after that.
pub trait Pricer<'m, 'a, S: ModelSpace, N>: Sized {
    fn prepare(
        model: &'m Model<'a, S, N>,
        direction: Direction,
        budget: u64,
        stop: Interrupt,
    ) -> Option<Prepared<'m, N>>;

    fn new(parts: &'m Parts<'a, S, N>, prepared: Prepared<'m, N>, point: &S::Point)
    -> Option<Self>;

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
    prepared: Option<Prepared<'m, N>>,
    largest_violation: f64,
}

impl<'m, 'a, S: ModelSpace, N: Number, P: Pricer<'m, 'a, S, N>> ModelTracker<'m, 'a, S, N, P> {
    pub fn new(model: &'m Model<'a, S, N>) -> Self {
        Self { model, pricer: None, prepared: None, largest_violation: 0.0 }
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
        if self.prepared.is_none() {
            self.prepare(&Preparation {
                search: 0,
                direction: Direction::Minimize,
                budget: u64::MAX,
                time_left: None,
                stop: &|| false,
            });
        }
        self.pricer = None;
        self.pricer =
            self.prepared.and_then(|prepared| P::new(self.model.parts(), prepared, point));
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

    #[inline]
    fn guide(&mut self) -> Option<&mut dyn Guide<S>> {
        Some(self)
    }
}

impl<'m, 'a, S: ModelSpace, N: Number, P: Pricer<'m, 'a, S, N>> Guide<S>
    for ModelTracker<'m, 'a, S, N, P>
{
    fn prepare(&mut self, preparation: &Preparation<'_>) {
        let Preparation { direction, budget, stop, .. } = *preparation;
        let is_sound = self.model.parts().fault.is_none();
        self.prepared = is_sound.then(|| P::prepare(self.model, direction, budget, stop)).flatten();
    }

    fn is_slow(&self) -> bool {
        self.pricer.as_ref().is_none_or(P::is_slow)
    }

    #[inline]
    fn skips(&mut self, point: &S::Point, step: &S::Move) -> bool {
        self.pricer.as_mut().is_some_and(|pricer| pricer.skips(point, step))
    }

    #[inline]
    fn has_failed(&self) -> bool {
        self.pricer.is_none()
    }

    fn size(&self) -> usize {
        self.model.parts().size
    }

    fn can_repair(&self) -> bool {
        P::can_repair(self.model)
    }

    #[inline]
    fn repair(&mut self, point: &S::Point, memory: u32, step: &mut S::Move, rng: &mut Rng) -> bool {
        self.pricer.is_some() && self.ask(|it| it.repair(point, memory, step, rng)).unwrap_or(true)
    }
}
