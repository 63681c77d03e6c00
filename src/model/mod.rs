//! A cost as a sum of named rules, whose moves are priced and suggested for the user.

mod classes;
mod derived;
mod dispatch;
mod edits;
mod engine;
mod explain;
mod interrupt;
mod layout;
mod moves;
mod near;
mod number;
mod pareto;
mod part;
mod parts;
mod places;
mod rule;
mod spaces;
mod summaries;
#[cfg(test)]
mod tests;
mod tracker;
mod weights;
mod witnesses;

use std::collections::HashMap;
use std::fmt;

pub use explain::{Explanation, Location, Place, RuleCost};
pub use number::Number;
pub use pareto::ParetoModel;
pub use rule::Rule;
pub use spaces::ModelSpace;
pub use summaries::{Cargo, Timing, Window};

use crate::{
    ByRef, Constrained, Objective, Optimizer, Problem, Result, Rng, RuleFault, Search, Tracker,
};
use derived::BySearch;
use number::{HARD, Level, SOFT};
use parts::{OwnMove, Parts};
use spaces::SliceSpace;

/// The hard rule that [`Model::pin`] adds to.
const PINNED: &str = "pinned";

/// A cost that is a sum of named rules. It prices each move by what the move changes, and suggests
/// good moves, so it comes near a [`Tracker`] written by hand.
///
/// Hard rules add up to the violation of a [`Constrained`] cost, and soft ones to its value.
/// [`Rule`] has the forms that a rule can take, and [`search`](Problem::search) sets up the search.
/// A model with no soft rule ends that once the hard ones hold.
///
/// Costs are `i64`s; for floats, begin with [`Model::<_, f64>::with_cost_type`](Self::with_cost_type).
/// Rules may borrow any data that is declared before the model.
///
/// ```
/// use microbat::prelude::*;
///
/// let n = 1_000;
/// let mut model = Model::new(PermutationSpace::new(n));
/// model.hard("rising").distinct(0..n, |row, column| row + column);
/// model.hard("falling").distinct(0..n, |row, column| row + n - column);
/// let outcome = model.search(Hybrid::default()).seed(1).run()?;
/// assert!(outcome.is_feasible());
/// println!("{}", model.explain(outcome.best()));
/// # Ok::<(), microbat::Error>(())
/// ```
///
/// A fault in a rule ends the search with [`Error::Rule`](crate::Error::Rule). Memory is linear in
/// the variables, groups, items and lists that the rules name, of which there may be
/// [`MAX_SIZE`](crate::MAX_SIZE) in all.
pub struct Model<'a, S: ModelSpace, N = i64> {
    /// Holds the parts of every rule, and knows which rule is being added to.
    open: Rule<'a, S, N>,
    /// The number of each hard rule and of each soft one.
    numbers: [HashMap<String, u32>; 2],
    derived: BySearch<S::Value, N>,
}

impl<S: ModelSpace> Model<'_, S> {
    /// A model with no rules yet, whose costs are exact `i64`s. For floats see
    /// [`with_cost_type`](Self::with_cost_type).
    pub fn new(space: S) -> Self {
        Self::with_cost_type(space)
    }
}

impl<'a, S: ModelSpace, N: Number> Model<'a, S, N> {
    /// A model whose costs, weights and amounts are of another type: finite `f64`s, or `i128`s.
    ///
    /// ```
    /// use microbat::prelude::*;
    ///
    /// let mut model = Model::<_, f64>::with_cost_type(BitstringSpace::new(3));
    /// model.soft("miss").sum([(0, 0.5), (1, 0.75), (2, 2.0)], |total| (total - 2.4).abs());
    /// assert_eq!(model.search(Hybrid::default()).seed(1).run()?.best(), [true, false, true]);
    /// # Ok::<(), microbat::Error>(())
    /// ```
    pub fn with_cost_type(space: S) -> Self {
        Self::from_parts(0, Parts::new(space))
    }

    fn from_parts(open_rule: u32, parts: Parts<'a, S, N>) -> Self {
        let numbers = [HashMap::new(), HashMap::new()];
        Self { open: Rule::new(open_rule, parts), numbers, derived: BySearch::new() }
    }

    /// The hard rule of this name, to add to. It holds if it costs 0, and may never cost less.
    pub fn hard(&mut self, name: impl AsRef<str>) -> &mut Rule<'a, S, N> {
        self.rule(name.as_ref(), HARD)
    }

    /// The soft rule of this name, to add to. Its costs may have either sign.
    pub fn soft(&mut self, name: impl AsRef<str>) -> &mut Rule<'a, S, N> {
        self.rule(name.as_ref(), SOFT)
    }

    fn rule(&mut self, name: &str, level: Level) -> &mut Rule<'a, S, N> {
        let rules = &mut self.open.parts.rules;
        let number = self.numbers[level].get(name).copied().unwrap_or_else(|| {
            self.numbers[level].insert(name.into(), rules.len() as u32);
            rules.push((name.into(), level));
            rules.len() as u32 - 1
        });
        self.open.open(number)
    }

    /// Keeps these `variables` at the values that they have in `old`, which is a whole point. It adds
    /// to the hard rule `pinned`, and on integers no search even tries another value.
    ///
    /// ```
    /// use microbat::prelude::*;
    ///
    /// // Four talks have slots. The first has been announced, and the third can no longer be in slot 2.
    /// let (old, mut model) = ([0, 1, 2, 3], Model::new(IntegerSpace::new(vec![0..=3; 4])));
    /// model.hard("one room").distinct(0..4, |_, slot| slot as usize);
    /// model.hard("away").term([2], |slot| i64::from(slot[0] >= 2));
    /// model.pin([0], &old).soft("changes").differs_from(&old, 1);
    /// assert_eq!(model.search(Hybrid::default()).start_from([old]).run()?.best(), [0, 2, 1, 3]);
    /// # Ok::<(), microbat::Error>(())
    /// ```
    pub fn pin(&mut self, variables: impl IntoIterator<Item = usize>, old: &[S::Value]) -> &mut Self
    where
        S: SliceSpace,
    {
        let rule = self.hard(PINNED);
        if let Err(fault) = pin_each(rule, variables, old) {
            rule.refuse(fault);
        }
        self
    }

    /// Adds a kind of move, which the search tries as often as it pays, and which
    /// [`Outcome::moves`](crate::Outcome::moves) lists by this `name`.
    ///
    /// `write(point, step, rng)` overwrites `step` and returns true, or returns false if it has no move
    /// from this point. A move to a value that a variable may not take is passed over.
    ///
    /// ```
    /// use microbat::prelude::*;
    ///
    /// let mut model = Model::new(IntegerSpace::new(vec![0..=999; 3]));
    /// model.hard("in step").term([0, 1, 2], |x| i64::from(x[0] != x[1] || x[1] != x[2]));
    /// model.moves("all alike", |point, step, _rng| {
    ///     step.set([(1, point[0]), (2, point[0])]);
    ///     true
    /// });
    /// let outcome = model.search(Hybrid::default()).seed(1).run()?;
    /// assert!(outcome.is_feasible() && outcome.moves().iter().any(|(name, _)| name == "all alike"));
    /// # Ok::<(), microbat::Error>(())
    /// ```
    pub fn moves(
        &mut self,
        name: impl Into<String>,
        write: impl Fn(&[S::Value], &mut S::Move, &mut Rng) -> bool + Send + Sync + 'a,
    ) -> &mut Self
    where
        S: SliceSpace,
    {
        self.open.parts.own_moves.push(OwnMove { name: name.into(), write: Box::new(write) });
        self
    }

    /// The problem in which the soft rules of these `names` are separate objectives, in this order,
    /// and are traded off as a [`Pareto`](crate::Pareto) cost. The hard rules are still its violation.
    ///
    /// ```
    /// use microbat::prelude::*;
    ///
    /// let mut model = Model::new(BitstringSpace::new(3));
    /// model.hard("two at most").sum([(0, 1), (1, 1), (2, 1)], |taken| (taken - 2).max(0));
    /// model.soft("price").sum([(0, 3), (1, 4), (2, 6)], |price| price);
    /// model.soft("shortfall").sum([(0, 2), (1, 1), (2, 5)], |worth| 8 - worth);
    /// let problem = model.pareto(["price", "shortfall"])?;
    /// let outcome = problem.search(Hybrid::default()).run()?;
    /// let costs = outcome.front().iter().flat_map(Solution::cost).map(|cost| cost.value().0);
    /// assert!(costs.eq([[0, 8], [3, 6], [6, 3], [9, 1]]));
    /// # Ok::<(), microbat::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Rule`](crate::Error::Rule), unless the names are those of all soft rules, each once.
    pub fn pareto<const M: usize>(&self, names: [&str; M]) -> Result<ParetoModel<'_, S, N, M>> {
        ParetoModel::new(self, names)
    }

    /// Each rule's cost at `point`, and the places where it arises. It prints as a table.
    pub fn explain(&self, point: &S::Point) -> Explanation<N> {
        Explanation::new(self.parts(), point)
    }

    fn parts(&self) -> &Parts<'a, S, N> {
        &self.open.parts
    }
}

fn pin_each<S: SliceSpace, N: Number>(
    rule: &mut Rule<'_, S, N>,
    variables: impl IntoIterator<Item = usize>,
    old: &[S::Value],
) -> Result<(), RuleFault> {
    let size = rule.parts.space.size();
    if old.len() != size {
        return Err(RuleFault::Length { length: old.len(), size });
    }
    if rule.parts.unpinned.is_none() {
        rule.parts.unpinned = Some(rule.parts.space.clone());
    }
    for variable in variables {
        let &value = old.get(variable).ok_or(RuleFault::Variable { variable, size })?;
        if !rule.parts.space.pin(variable, value) {
            return Err(RuleFault::Pinned { variable });
        }
        rule.term([variable], move |new| N::whole((new[0] != value).into()));
        if rule.parts.fault().is_some() {
            break;
        }
    }
    Ok(())
}

impl<S: ModelSpace, N: Number> Objective<S> for Model<'_, S, N> {
    type Output = Result<Constrained<N, N>>;

    fn evaluate(&self, point: &S::Point) -> Self::Output {
        self.parts().recount(point, |_, _, _| Ok(()))
    }

    fn tracker(&self) -> Option<impl Tracker<S, Constrained<N, N>>> {
        Some(S::tracker(self))
    }
}

impl<S: ModelSpace, N: Number> Problem for Model<'_, S, N> {
    type Space = S;

    fn space(&self) -> S {
        self.parts().space.clone()
    }

    fn target(&self) -> Option<Constrained<N, N>> {
        let is_hard = !self.parts().has_level[SOFT];
        is_hard.then(|| Constrained::feasible(N::zero()))
    }

    /// An integer of a [start](Search::start_from) that its variable may no longer take goes to the
    /// nearest that it may.
    fn search<A: Optimizer<S>>(&self, optimizer: A) -> Search<ByRef<'_, Self, S>, S, A> {
        Search::of_problem(self, optimizer).adapting_starts(S::adapt)
    }
}

impl<S: ModelSpace, N> fmt::Debug for Model<'_, S, N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = &self.open.parts;
        let rules = Vec::from_iter(parts.rules.iter().map(|(name, _)| name));
        f.debug_struct("Model")
            .field("space", &parts.space.describe())
            .field("rules", &rules)
            .finish()
    }
}
