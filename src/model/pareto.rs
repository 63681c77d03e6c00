//! A model whose soft rules are separate objectives.

use std::fmt;

use super::number::{HARD, SOFT};
use super::{Model, ModelSpace, Number};
use crate::{
    ByRef, Constrained, Error, Objective, Optimizer, Pareto, Problem, Result, Rng, RuleFault,
    Search, Tracker,
};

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
            let parts = model.parts();
            let is_wanted = |other: u32| other == rule || parts.rules[other as usize].1 == HARD;
            Model::from_parts(rule, parts.lend(is_wanted))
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
        Some(Trackers { each: self.models.each_ref().map(S::tracker) })
    }
}

impl<S: ModelSpace, N: Number, const M: usize> Problem for ParetoModel<'_, S, N, M> {
    type Space = S;

    fn space(&self) -> S {
        self.models[0].space()
    }

    fn search<A: Optimizer<S>>(&self, optimizer: A) -> Search<ByRef<'_, Self, S>, S, A> {
        Search::of_problem(self, optimizer).adapting_starts(S::adapt)
    }
}

impl<S: ModelSpace, N, const M: usize> fmt::Debug for ParetoModel<'_, S, N, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("ParetoModel")
            .field(&self.models.each_ref().map(|model| &model.open))
            .finish()
    }
}

/// A tracker for each objective. The first is reset first, and so is the one that a walker steers.
struct Trackers<T, const M: usize> {
    each: [T; M],
}

impl<S: ModelSpace, N: Number, T, const M: usize> Tracker<S, Costs<N, M>> for Trackers<T, M>
where
    T: Tracker<S, Constrained<N, N>>,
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
        let drawn = rng.below(M);
        self.each[drawn].suggest(point, step, rng)
            || (drawn > 0 && self.each[0].suggest(point, step, rng))
    }
}
