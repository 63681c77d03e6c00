//! A model whose soft rules are separate objectives.

use std::fmt;

use super::derived::BySearch;
use super::number::{HARD, SOFT};
use super::{Model, ModelSpace, Number, Rule};
use crate::objective::{Guide, Inner, Preparation};
use crate::{Constrained, Error, Objective, Pareto, Problem, Result, Rng, RuleFault, Tracker};

type Costs<N, const M: usize> = Constrained<Pareto<[N; M]>, N>;

/// A [`Model`] whose `M` soft rules are traded off, from [`Model::pareto`].
pub struct ParetoModel<'m, S: ModelSpace, N, const M: usize> {
    /// For each objective, its soft rule with all the hard ones, so that its suggestions keep to them.
    models: [Model<'m, S, N>; M],
}

impl<'m, S: ModelSpace, N: Number, const M: usize> ParetoModel<'m, S, N, M> {
    pub(super) fn new(model: &'m Model<'_, S, N>, names: [&str; M]) -> Result<Self> {
        let fault = |rule: &str, fault| Err(Error::Rule { rule: rule.into(), fault });
        for (nth, name) in names.iter().enumerate() {
            if !model.numbers[SOFT].contains_key(*name) {
                return fault(name, RuleFault::NoSuchSoftRule);
            } else if names[..nth].contains(name) {
                return fault(name, RuleFault::Repeated);
            }
        }
        let mut rules = model.parts().rules.iter();
        if let Some((name, _)) =
            rules.find(|(name, level)| *level == SOFT && !names.contains(&&**name))
        {
            return fault(name, RuleFault::NotAnObjective);
        }
        let models = names.map(|name| {
            let rule = model.numbers[SOFT][name];
            let parts = model.parts().lend(|part| part.level == HARD || part.rule == rule);
            Model {
                open: Rule { number: rule, parts },
                numbers: Default::default(),
                derived: BySearch::new(),
            }
        });
        Ok(Self { models })
    }
}

impl<S: ModelSpace, N: Number, const M: usize> Objective<S> for ParetoModel<'_, S, N, M> {
    type Output = Result<Costs<N, M>>;

    fn evaluate(&self, point: &S::Point) -> Self::Output {
        let (mut values, mut violation) = ([N::zero(); M], N::zero());
        for (value, model) in values.iter_mut().zip(&self.models) {
            let cost = model.evaluate(point)?;
            (*value, violation) = (cost.value(), cost.violation());
        }
        Ok(Constrained::new(Pareto(values), violation))
    }

    fn tracker(&self) -> Option<impl Tracker<S, Costs<N, M>>> {
        let each = self.models.each_ref().map(S::tracker);
        Some(Inner::new::<S>(Trackers { each, repairing: None }))
    }
}

impl<S: ModelSpace, N: Number, const M: usize> Problem for ParetoModel<'_, S, N, M> {
    type Space = S;

    fn space(&self) -> S {
        self.models[0].space()
    }
}

impl<S: ModelSpace, N, const M: usize> fmt::Debug for ParetoModel<'_, S, N, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("ParetoModel")
            .field(&self.models.each_ref().map(|model| &model.open))
            .finish()
    }
}

/// A tracker for each objective.
struct Trackers<T, const M: usize> {
    each: [T; M],
    /// The one that leads this walk's repair, as each has weights of its own.
    repairing: Option<usize>,
}

impl<S: ModelSpace, N: Number, T, const M: usize> Tracker<S, Costs<N, M>> for Trackers<T, M>
where
    T: Tracker<S, Constrained<N, N>> + Guide<S>,
{
    fn reset(&mut self, point: &S::Point) {
        self.each.iter_mut().for_each(|tracker| tracker.reset(point));
    }

    fn peek(
        &mut self,
        point: &S::Point,
        cost: &Costs<N, M>,
        step: &S::Move,
    ) -> Option<Costs<N, M>> {
        let (Pareto(mut values), mut violation) = (cost.value(), N::zero());
        for (value, tracker) in values.iter_mut().zip(&mut self.each) {
            let after = tracker.peek(point, &Constrained::new(*value, cost.violation()), step)?;
            (*value, violation) = (after.value(), after.violation());
        }
        Some(Constrained::new(Pareto(values), violation))
    }

    fn commit(&mut self, point: &S::Point, step: &S::Move) {
        self.each.iter_mut().for_each(|tracker| tracker.commit(point, step));
    }

    fn suggest(&mut self, point: &S::Point, step: &mut S::Move, rng: &mut Rng) -> bool {
        self.each[rng.below(M)].suggest(point, step, rng)
    }
}

impl<S: ModelSpace, T: Guide<S>, const M: usize> Guide<S> for Trackers<T, M> {
    fn prepare(&mut self, preparation: &Preparation<'_>) {
        self.each.iter_mut().for_each(|tracker| tracker.prepare(preparation));
    }

    fn blame(&mut self, point: &S::Point) -> Option<Error> {
        self.each.iter_mut().find_map(|tracker| tracker.blame(point))
    }

    fn is_slow(&self) -> bool {
        self.each.iter().any(T::is_slow)
    }

    fn skips(&mut self, point: &S::Point, step: &S::Move) -> bool {
        self.each.iter_mut().any(|tracker| tracker.skips(point, step))
    }

    fn has_failed(&self) -> bool {
        self.each.iter().any(T::has_failed)
    }

    fn size(&self) -> usize {
        self.each.iter().map(T::size).max().unwrap_or(0)
    }

    fn can_repair(&self) -> bool {
        self.each.iter().all(T::can_repair)
    }

    fn repair(&mut self, point: &S::Point, memory: u32, step: &mut S::Move, rng: &mut Rng) -> bool {
        let leader = *self.repairing.get_or_insert_with(|| rng.below(M));
        self.each[leader].repair(point, memory, step, rng)
    }
}
