//! A model's tracker, on any space: an engine, its clients, and the line to the search.

use std::mem::take;
use std::rc::Rc;
use std::sync::Arc;

use super::derived::{Derived, Prepared};
use super::engine::{Engine, Nodes, Reset, Trial};
use super::moves::{Halted, Moves};
use super::number::{Costs, HARD};
use super::weights::{Weights, find_units};
use super::{Model, ModelSpace, Number};
use crate::objective::{Briefing, Effect, Learnt, Plan, Request, Steering};
use crate::{Constrained, Direction, Error, Rng, RuleFault, Tracker};

/// A float violation below this share of the largest that it has been is only rounding.
const ROUNDING: f64 = 1e-13;

type LayoutOf<'m, 'a, S, N, M> = <<M as Moves<'m, 'a, S, N>>::Nodes as Reset<'m, 'a, S, N>>::Layout;

pub struct ModelTracker<'m, 'a, S: ModelSpace, N: Number, M: Moves<'m, 'a, S, N>> {
    model: &'m Model<'a, S, N>,
    /// That of the search, if the tracker is in one.
    briefing: Option<Rc<Briefing>>,
    /// That of the walker, if it steers this model.
    steering: Option<Rc<Steering>>,
    derived: Option<Arc<Derived<S::Value, N>>>,
    prepared: Option<Prepared<LayoutOf<'m, 'a, S, N, M>>>,
    /// There is none before a reset, or after a fault.
    state: Option<State<'m, 'a, S, N, M>>,
    largest_violation: f64,
}

/// All that follows the walk.
struct State<'m, 'a, S: ModelSpace, N, M: Moves<'m, 'a, S, N>> {
    engine: Engine<'m, 'a, S, N, M::Nodes>,
    moves: M,
    weights: Option<Weights>,
}

impl<'m, 'a, S: ModelSpace, N: Number, M: Moves<'m, 'a, S, N>> ModelTracker<'m, 'a, S, N, M> {
    pub fn new(model: &'m Model<'a, S, N>) -> Self {
        if let Some(briefing) = Briefing::current().filter(|briefing| briefing.plan.is_none()) {
            let earlier = briefing.offer.take();
            briefing.offer.set(earlier.or_else(|| Some(M::offer(model.parts()))));
        }
        Self {
            model,
            briefing: None,
            steering: None,
            derived: None,
            prepared: None,
            state: None,
            largest_violation: 0.0,
        }
    }

    /// Gets ready for the search that is resetting the tracker, unless that has been done.
    fn prepare(&mut self) {
        let current = Briefing::current().filter(|briefing| briefing.plan.is_some());
        let is_known = |new| self.briefing.as_ref().is_some_and(|known| Rc::ptr_eq(known, new));
        if self.derived.is_some() && current.as_ref().is_none_or(is_known) {
            return;
        }
        let alone = Plan::unhurried(0, Direction::Minimize, u64::MAX);
        let (plan, derived) = match current.as_ref().and_then(|briefing| briefing.plan.as_ref()) {
            Some(plan) => (plan, self.model.derived.of(plan.search)),
            None => (&alone, Arc::new(Derived::new())),
        };
        let parts = self.model.parts();
        self.prepared = parts.fault().is_none().then(|| M::Nodes::prepare(parts, &derived, plan));
        self.prepared.take_if(|_| (plan.is_cancelled)());
        self.derived = Some(derived);
        let address = std::ptr::from_ref(self.model).addr();
        self.steering = current.as_ref().and_then(|briefing| briefing.steering.clone());
        self.steering.take_if(|steering| steering.leader.get().is_some_and(|it| it != address));
        if let Some(steering) = &self.steering {
            steering.leader.set(Some(address));
        }
        self.briefing = current;
    }

    fn state_at(&self, point: &S::Point) -> Option<State<'m, 'a, S, N, M>> {
        let (parts, prepared) = (self.model.parts(), self.prepared.as_ref()?);
        self.derived.as_ref()?.witnesses.note(parts, point);
        let mut engine = Engine::new(parts, prepared, point)?;
        let mut moves = M::new(prepared, point, parts);
        let Some(steering) = self.steering.as_ref().filter(|steering| steering.is_weighted) else {
            return Some(State { engine, moves, weights: None });
        };
        let mut learnt = steering.learnt.take();
        if learnt.units.len() != parts.rules.len() {
            // A probe that meets a fault spoils the engine. The walk is left to find that fault, and name it.
            learnt.units = match find_units(&mut engine, point, &mut S::Move::default()) {
                Some(units) => units,
                None => {
                    engine = Engine::new(parts, prepared, point)?;
                    vec![1.0; parts.rules.len()]
                }
            };
        }
        if steering.is_guided {
            engine.ledger.aggregates.begin_guiding(prepared.direction, take(&mut learnt.slopes));
        }
        moves.recall(take(&mut learnt.recent), point);
        let weights = Some(Weights::new(&mut engine, learnt, moves.has_routes()));
        Some(State { engine, moves, weights })
    }

    /// Drops the state, and hands what it has learnt back to the walker.
    fn hand_back(&mut self) {
        let (Some(state), Some(steering)) = (self.state.take(), &self.steering) else { return };
        let State { mut engine, moves, weights: Some(weights) } = state else { return };
        steering.moved_share.set(moves.moved_share(&engine));
        steering.learnt.set(Learnt {
            recent: moves.into_recent(),
            slopes: engine.ledger.aggregates.slopes(),
            ..weights.into_learnt(&mut engine)
        });
    }

    /// The error that names a rule which is random at `point`, or has changed during the search.
    fn blame(&self, point: &S::Point) -> Option<Error> {
        let (parts, derived) = (self.model.parts(), self.derived.as_ref()?);
        if let Err(error) = derived.witnesses.check(parts, point) {
            return Some(error);
        }
        Some(parts.error(M::Nodes::stale_rule(parts, derived)?, RuleFault::Inconsistent))
    }

    /// Gives up, after a fault. If no `error` names that, a full evaluation will.
    #[cold]
    fn fail(&mut self, error: Option<Error>) {
        self.state = None;
        if let Some(briefing) = &self.briefing {
            briefing.has_failed.set(true);
            briefing.fault.set(error);
        }
    }

    /// The cost after a move from a point with this `cost`, if it does not overflow.
    #[inline(always)]
    fn cost_after(
        &mut self,
        cost: &Constrained<N, N>,
        trial: Trial<N>,
    ) -> Option<Constrained<N, N>> {
        let before = Costs([cost.violation(), cost.value()]);
        let Costs([hard, soft]) = before.plus(trial.change)?;
        if !N::EXACT {
            self.largest_violation = self.largest_violation.max(before.0[HARD].as_());
            if hard.as_() < ROUNDING * self.largest_violation {
                return Some(Constrained::feasible(soft));
            }
        }
        Some(Constrained::new(soft, hard))
    }
}

impl<'m, 'a, S: ModelSpace, N: Number, M: Moves<'m, 'a, S, N>> Tracker<S, Constrained<N, N>>
    for ModelTracker<'m, 'a, S, N, M>
{
    fn reset(&mut self, point: &S::Point) {
        self.hand_back();
        self.prepare();
        self.state = self.state_at(point);
        let Some(briefing) = &self.briefing else { return };
        match &self.state {
            Some(state) if !state.engine.nodes.is_slow() => {}
            Some(_) => briefing.is_slow.set(true),
            None => briefing.has_failed.set(true),
        }
        if briefing.wants_blame.get() {
            briefing.fault.set(briefing.fault.take().or_else(|| self.blame(point)));
        }
    }

    #[inline(always)]
    fn peek(
        &mut self,
        point: &S::Point,
        cost: &Constrained<N, N>,
        step: &S::Move,
    ) -> Option<Constrained<N, N>> {
        let State { engine, moves, weights } = self.state.as_mut()?;
        // Outside a search, every move is priced.
        if self.briefing.is_some() && moves.declines(engine, point, step) {
            return None;
        }
        let steered = weights.as_mut().zip(self.steering.as_deref());
        let trial = match steered {
            None => engine.try_move(point, step),
            Some((weights, steering)) => {
                if let Some(adjustment) = steering.adjustment.take() {
                    engine.ledger.aggregates.tune(adjustment.temperature);
                    moves.tune(adjustment);
                    weights.adjust(engine, point, adjustment);
                }
                engine.try_move(point, step).inspect(|trial| {
                    let [violation, value] = trial.change.0.map(N::as_);
                    let (weighted, guidance) = (trial.penalty, engine.ledger.aggregates.guidance);
                    steering.effect.set(Effect { violation, weighted, value, guidance });
                    steering.work.set(engine.ledger.work);
                })
            }
        };
        let price = trial.and_then(|trial| self.cost_after(cost, trial));
        if price.is_none() {
            self.fail(None);
        }
        price
    }

    #[inline]
    fn commit(&mut self, point: &S::Point, step: &S::Move) {
        let Some(State { engine, moves, .. }) = &mut self.state else { return };
        moves.note(point, step);
        if engine.commit(point, step).is_none() {
            self.fail(None);
        }
    }

    #[inline(always)]
    fn suggest(&mut self, point: &S::Point, step: &mut S::Move, rng: &mut Rng) -> bool {
        let Some(State { engine, moves, .. }) = &mut self.state else { return false };
        let walker = self.briefing.as_ref().and_then(|briefing| briefing.steering.as_deref());
        // Only the model that is steered has the moves that a walker may ask for by number.
        let asks_for_more = |walker: &Steering| walker.request.get() != Request::Suggestion;
        if self.steering.is_none() && walker.is_some_and(asks_for_more) {
            return false;
        }
        match moves.write(walker, engine, point, step, rng) {
            Ok(is_written) => is_written,
            // A move that meets a fault is suggested, so that its recount names the fault.
            Err(Halted::ByRule) => {
                self.fail(None);
                true
            }
            Err(Halted::ByOwnMove(number, fault)) => {
                let rule = self.model.parts().own_moves[number].name.clone();
                self.fail(Some(Error::Rule { rule, fault }));
                false
            }
        }
    }
}

impl<'m, 'a, S: ModelSpace, N: Number, M: Moves<'m, 'a, S, N>> Drop
    for ModelTracker<'m, 'a, S, N, M>
{
    fn drop(&mut self) {
        self.hand_back();
    }
}
