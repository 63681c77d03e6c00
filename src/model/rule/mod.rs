//! The forms in which a rule is written.

mod lists;
mod slices;

use std::fmt;
use std::ops::Range;

use super::Number;
use super::part::{Aggregate, Form, Part};
use super::parts::Parts;
use super::spaces::{LinkedSpace, ModelSpace};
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
/// | [`distinct_by`](Self::distinct_by), [`groups_by`](Self::groups_by) | The same, where a key or a group depends on several variables | yes | yes | | |
/// | [`runs`](Self::runs) | Each run of like values along a row | yes | yes | | |
/// | [`differs_from`](Self::differs_from) | Each change to an earlier point | yes | yes | | |
/// | [`links`](Self::links) | Each pair of neighbours | | yes | yes | |
/// | [`legs`](Self::legs) | The same, where lists differ | | | yes | |
/// | [`loads`](Self::loads) | A function of each list's total | | | yes | yes |
/// | [`time_windows`](Self::time_windows), [`peak_loads`](Self::peak_loads), [`summaries`](Self::summaries) | A function of what builds up along each list | | | yes | |
/// | [`left_out`](Self::left_out) | Each item that is in no list | | | yes | |
/// | [`each_list`](Self::each_list) | Anything about one list | | | yes | yes |
///
/// Three methods go before a form, and hold for the calls that follow in the same chain:
/// [`then`](Self::then) costs a function of their total, [`largest`](Self::largest) counts only their
/// dearest place, and [`at`](Self::at) names their places.
///
/// A *variable* is a position of the point. Costs are `i64`s unless the model was made
/// [with another type](super::Model::with_cost_type). A closure may be asked about any point of the
/// space, and on lists also about one with a few items taken out. What it reads may change between searches. A search that finds it random, or changed, ends
/// with [`RuleFault::Inconsistent`].
pub struct Rule<'a, S: ModelSpace, N = i64> {
    number: u32,
    /// The aggregate and the name that the next call gets.
    aggregate: Option<u32>,
    name: Option<u32>,
    pub(super) parts: Parts<'a, S, N>,
}

impl<'a, S: ModelSpace, N: Number> Rule<'a, S, N> {
    pub(super) fn new(number: u32, parts: Parts<'a, S, N>) -> Self {
        Self { number, aggregate: None, name: None, parts }
    }

    /// Begins a chain of calls that add to the rule of this `number`.
    pub(super) fn open(&mut self, number: u32) -> &mut Self {
        self.number = number;
        self.aggregate = None;
        self.name = None;
        self
    }

    pub(super) fn refuse(&mut self, fault: RuleFault) -> &mut Self {
        self.parts.refuse(self.number, fault);
        self
    }

    /// Adds a part that names these `variables`, and so many `others`: groups, items and lists.
    fn add(
        &mut self,
        variables: impl IntoIterator<Item = usize>,
        others: usize,
        form: Form<'a, S::Value, N>,
    ) -> &mut Self {
        let variables = self.parts.store(self.number, variables, others);
        self.push(variables, 1, form)
    }

    /// Adds a part whose members have `K` variables each.
    fn add_members<const K: usize>(
        &mut self,
        members: impl IntoIterator<Item = [usize; K]>,
        others: usize,
        form: Form<'a, S::Value, N>,
    ) -> &mut Self {
        const { assert!(K > 0, "a member has at least one variable") };
        let variables = self.parts.store(self.number, members.into_iter().flatten(), others);
        self.push(variables, K as u32, form)
    }

    /// Adds a part, if its `variables` could be stored.
    fn push(
        &mut self,
        variables: Option<Range<u32>>,
        width: u32,
        form: Form<'a, S::Value, N>,
    ) -> &mut Self {
        let Some(variables) = variables else { return self };
        let Self { number: rule, aggregate, name, .. } = *self;
        if aggregate.is_some() && matches!(form, Form::Distinct(_) | Form::Links(_)) {
            return self.refuse(RuleFault::NoTotal);
        }
        let level = self.parts.rules[rule as usize].1;
        self.parts.push(Part { rule, level, variables, width, aggregate, name, form });
        self
    }

    /// The aggregate for the calls that follow. The present one serves if it `is_fit` and has no call yet.
    fn next_aggregate(&mut self, is_fit: fn(&Aggregate<N>) -> bool) -> &mut Aggregate<'a, N> {
        let present = self.aggregate.map(|number| &self.parts.aggregates[number as usize]);
        if !present.is_some_and(|present| present.parts.is_empty() && is_fit(present)) {
            self.parts.open_aggregate(self.number);
        }
        let number = self.parts.aggregates.len() - 1;
        self.aggregate = Some(number as u32);
        &mut self.parts.aggregates[number]
    }

    /// Makes the calls that follow in this chain cost `cost(total)`, where the total is what they would
    /// cost by themselves. Their own costs may have either sign. It cannot precede `distinct` or `links`.
    ///
    /// ```
    /// use microbat::prelude::*;
    ///
    /// // Four lessons, each on one of five days, are to use at least three days.
    /// let mut model = Model::new(IntegerSpace::new(vec![0..=4; 4]));
    /// let (on_day, is_used) = (|_, day| Some((day as usize, 1)), |_, lessons| i64::from(lessons > 0));
    /// model.hard("spread").then(|days| (3 - days).max(0)).groups(0..4, 5, on_day, is_used);
    /// assert_eq!(model.evaluate(&[0, 0, 4, 4])?.violation(), 1);
    /// # Ok::<(), microbat::Error>(())
    /// ```
    #[must_use = "`then` goes before the calls whose total it takes"]
    pub fn then(&mut self, cost: impl Fn(N) -> N + Send + Sync + 'a) -> &mut Self {
        self.next_aggregate(|present| present.then.is_none()).then = Some(Box::new(cost));
        self
    }

    /// Makes the calls that follow in this chain cost what the dearest of their terms, groups, runs or
    /// lists does, and not their sum. With [`then`](Self::then), in either order, that is the total.
    /// It cannot precede `distinct` or `links`.
    ///
    /// ```
    /// use microbat::prelude::*;
    ///
    /// let minutes = [7, 5, 4, 3, 3];
    /// let mut model = Model::new(PartitionSpace::new(5, 2));
    /// model.soft("makespan").largest().loads(|job| minutes[job], |_machine, busy| busy);
    /// assert_eq!(model.search(Hybrid::default()).seed(1).run()?.cost().value(), 11);
    /// # Ok::<(), microbat::Error>(())
    /// ```
    #[must_use = "`largest` goes before the calls whose places it compares"]
    pub fn largest(&mut self) -> &mut Self {
        self.next_aggregate(|_| true).is_largest = true;
        self
    }

    /// Names the places of the calls that follow in this chain, for [`explain`](super::Model::explain).
    ///
    /// ```
    /// use microbat::prelude::*;
    ///
    /// let mut model = Model::new(BitstringSpace::new(2));
    /// model.hard("on leave").at("nurse A").term([1], |works| i64::from(works[0]));
    /// assert!(model.explain(&[true, true]).to_string().contains("1  nurse A: variable 1"));
    /// ```
    #[must_use = "`at` goes before the calls that it names"]
    pub fn at(&mut self, name: impl fmt::Display) -> &mut Self {
        let (name, names) = (name.to_string(), &mut self.parts.names);
        // A loop often gives one name to many calls.
        if names.last().is_none_or(|last| **last != name) {
            names.push(name.into());
        }
        self.name = Some(names.len() as u32 - 1);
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
}

impl<S: ModelSpace, N> fmt::Debug for Rule<'_, S, N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Rule").field(&self.parts.rules[self.number as usize].0).finish()
    }
}
