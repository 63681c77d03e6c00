//! The seven forms in which a rule is written.

use std::fmt;

use super::Number;
use super::part::Form;
use super::parts::Parts;
use super::spaces::{LinkedSpace, ModelSpace, NestedSpace, NumberSpace, SliceSpace};
use crate::RuleFault;

/// A rule of a [`Model`](super::Model), from [`hard`](super::Model::hard) or
/// [`soft`](super::Model::soft). Each call adds to its cost.
///
/// ```
/// use microbat::prelude::*;
///
/// // Five talks, each in one of three slots.
/// let mut model = Model::new(IntegerSpace::new(vec![0..=2; 5]));
/// model.hard("one speaker").distinct([0, 1, 2], |_talk, slot| slot as usize);
/// model.hard("two rooms").groups(0..5, 3, |_talk, slot| Some((slot as usize, 1)), |_slot, talks| (talks - 2).max(0));
/// model.soft("keynote first").term([3], |slots| slots[0]);
/// assert_eq!(model.evaluate(&[0, 1, 2, 1, 1])?, Constrained::new(1, 1));
/// # Ok::<(), microbat::Error>(())
/// ```
///
/// | form | costs | bits, integers | permutations, multisets | lists | partitions |
/// |---|---|---|---|---|---|
/// | [`term`](Self::term) | A function of a few values | yes | yes | | |
/// | [`sum`](Self::sum) | A function of a weighted sum | yes | | | |
/// | [`distinct`](Self::distinct) | 1 for each pair with the same key | yes | yes | | |
/// | [`groups`](Self::groups) | A function of each group's total | yes | yes | | |
/// | [`links`](Self::links) | Each pair of neighbours | | yes | yes | |
/// | [`loads`](Self::loads) | A function of each list's total | | | yes | yes |
/// | [`each_list`](Self::each_list) | Anything about one list | | | yes | yes |
///
/// A *variable* is a position of the point. Costs are `i64`s unless the model was made
/// [with another type](super::Model::with_cost_type). A closure may be asked about any point of the
/// space. What it reads may change between searches. A search that finds it random, or changed, ends
/// with [`RuleFault::Inconsistent`].
pub struct Rule<'a, S: ModelSpace, N = i64> {
    pub(super) number: u32,
    pub(super) parts: Parts<'a, S, N>,
}

impl<'a, S: ModelSpace, N: Number> Rule<'a, S, N> {
    pub(super) fn new(space: S) -> Self {
        Self { number: 0, parts: Parts::new(space) }
    }

    /// Adds a part that names these `variables`, and so many `others`: groups, items and lists.
    fn add(
        &mut self,
        variables: impl IntoIterator<Item = usize>,
        others: usize,
        form: Form<'a, S::Value, N>,
    ) -> &mut Self {
        self.parts.add(self.number, variables, others, form);
        self
    }

    /// Adds `cost(values)`, with the values of these `variables` in their order.
    pub fn term<F: Fn(&[S::Value]) -> N + Send + Sync + 'a>(
        &mut self,
        variables: impl IntoIterator<Item = usize>,
        cost: F,
    ) -> &mut Self
    where
        S: SliceSpace,
    {
        // A closure that captures nothing is known by its code, so one table serves all its terms.
        let call: fn(&F, &[S::Value]) -> N = |cost, values| cost(values);
        let code = (size_of::<F>() == 0).then_some(call as usize);
        self.add(variables, 0, Form::Term { cost: Box::new(cost), code })
    }

    /// Adds 1 for each pair of these `variables` that have the same `key(variable, value)`.
    /// For a key of two parts, write `teacher * slots + slot`.
    pub fn distinct(
        &mut self,
        variables: impl IntoIterator<Item = usize>,
        key: impl Fn(usize, S::Value) -> usize + Send + Sync + 'a,
    ) -> &mut Self
    where
        S: SliceSpace,
    {
        self.add(variables, 0, Form::Distinct(Box::new(key)))
    }

    /// Adds `cost(group, total)` for each of `count` groups, empty ones too. `member(variable, value)`
    /// says which group each of these `variables` adds what amount to, if any. For the groups of a
    /// `PartitionSpace`, use [`loads`](Self::loads).
    pub fn groups(
        &mut self,
        variables: impl IntoIterator<Item = usize>,
        count: usize,
        member: impl Fn(usize, S::Value) -> Option<(usize, N)> + Send + Sync + 'a,
        cost: impl Fn(usize, N) -> N + Send + Sync + 'a,
    ) -> &mut Self
    where
        S: SliceSpace,
    {
        let member = Box::new(move |_, variable, value| match member(variable, value) {
            Some((group, _)) if group >= count => Err(RuleFault::Group { group, count }),
            share => Ok(share),
        });
        self.add(
            variables,
            count,
            Form::Groups { count, is_sum: false, member, cost: Box::new(cost) },
        )
    }

    /// Adds `cost(total)`, where the total is the sum of weight times value over these
    /// `(variable, weight)` pairs. A bit is 0 or 1.
    pub fn sum(
        &mut self,
        weighted: impl IntoIterator<Item = (usize, N)>,
        cost: impl Fn(N) -> N + Send + Sync + 'a,
    ) -> &mut Self
    where
        S: NumberSpace,
    {
        let mut weights = Vec::new();
        let variables = weighted.into_iter().map(|(variable, weight)| {
            weights.push(weight);
            variable
        });
        let Some(variables) = self.parts.name(self.number, variables, 0) else { return self };
        let member = Box::new(move |slot: usize, _, value| {
            let amount = N::times(weights[slot], N::whole(S::number(value)));
            Ok(Some((0, amount.ok_or(RuleFault::Overflow)?)))
        });
        let cost = Box::new(move |_, total| cost(total));
        self.parts.push(
            self.number,
            variables,
            Form::Groups { count: 1, is_sum: true, member, cost },
        );
        self
    }

    /// Adds `cost(from, to)` for each pair of neighbouring items. `None` is either end, such as a
    /// depot, and an empty list costs nothing. Items whose link is cheap are tried side by side.
    pub fn links(
        &mut self,
        cost: impl Fn(Option<usize>, Option<usize>) -> N + Send + Sync + 'a,
    ) -> &mut Self
    where
        S: LinkedSpace,
    {
        self.add([], 0, Form::Links(Box::new(cost)))
    }

    /// Adds `cost(list, total)` for each list, empty ones too, where the total is of its items' amounts.
    pub fn loads(
        &mut self,
        amount: impl Fn(usize) -> N + Send + Sync + 'a,
        cost: impl Fn(usize, N) -> N + Send + Sync + 'a,
    ) -> &mut Self
    where
        S: NestedSpace,
    {
        let (items, lists) = (self.parts.space.size(), self.parts.space.lists());
        let form = Form::Loads { amount: Box::new(amount), cost: Box::new(cost) };
        self.add([], items.saturating_add(lists), form)
    }

    /// Adds `cost(list, items)` for each list, empty ones too. It is called again for each list that
    /// a move changes, so say what you can with the other forms.
    pub fn each_list(&mut self, cost: impl Fn(usize, &[usize]) -> N + Send + Sync + 'a) -> &mut Self
    where
        S: NestedSpace,
    {
        self.add([], self.parts.space.lists(), Form::EachList(Box::new(cost)))
    }
}

impl<S: ModelSpace, N> fmt::Debug for Rule<'_, S, N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Rule").field(&self.parts.rules[self.number as usize].0).finish()
    }
}
