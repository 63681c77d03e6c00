//! The forms in which a rule is written.

use std::array::from_fn;
use std::fmt;
use std::ops::Range;

use super::Number;
use super::part::{Aggregate, Form, Part, Share};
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
/// | [`distinct_by`](Self::distinct_by), [`groups_by`](Self::groups_by) | The same, where a key or a group depends on several variables | yes | yes | | |
/// | [`runs`](Self::runs) | Each run of like values along a row | yes | yes | | |
/// | [`differs_from`](Self::differs_from) | Each change to an earlier point | yes | yes | | |
/// | [`links`](Self::links) | Each pair of neighbours | | yes | yes | |
/// | [`loads`](Self::loads) | A function of each list's total | | | yes | yes |
/// | [`each_list`](Self::each_list) | Anything about one list | | | yes | yes |
///
/// Three methods go before a form, and hold for the calls that follow in the same chain:
/// [`then`](Self::then) costs a function of their total, [`largest`](Self::largest) counts only their
/// dearest place, and [`at`](Self::at) names their places.
///
/// A *variable* is a position of the point. Costs are `i64`s unless the model was made
/// [with another type](super::Model::with_cost_type). A closure may be asked about any point of the
/// space. What it reads may change between searches. A search that finds it random, or changed, ends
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
        let key = move |_, variable, values: &[S::Value]| key(variable, values[0]);
        self.add(variables, 0, Form::Distinct(Box::new(key)))
    }

    /// Adds 1 for each pair of these `members` that have the same `key(member, values)`. A member is an
    /// array of variables, and members are counted from 0.
    ///
    /// ```
    /// use microbat::prelude::*;
    ///
    /// // Each of three talks has a slot and a room.
    /// let mut model = Model::new(IntegerSpace::new(vec![0..=1; 6]).rows_of(2));
    /// let talks = (0..3).map(|talk| [2 * talk, 2 * talk + 1]);
    /// model.hard("one at a time").distinct_by(talks, |_talk, [slot, room]| (2 * slot + room) as usize);
    /// assert_eq!(model.evaluate(&[0, 1, 1, 1, 0, 1])?.violation(), 1);
    /// # Ok::<(), microbat::Error>(())
    /// ```
    pub fn distinct_by<const K: usize>(
        &mut self,
        members: impl IntoIterator<Item = [usize; K]>,
        key: impl Fn(usize, [S::Value; K]) -> usize + Send + Sync + 'a,
    ) -> &mut Self
    where
        S: SliceSpace,
    {
        let key = move |member, _, values: &[S::Value]| key(member, from_fn(|at| values[at]));
        self.add_members(members, 0, Form::Distinct(Box::new(key)))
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
        let share = move |_, variable, values: &[S::Value]| Share::new(member(variable, values[0]));
        let (share, cost) = (Box::new(share), Box::new(cost));
        self.add(variables, count, Form::Groups { count, is_sum: false, share, cost })
    }

    /// As [`groups`](Self::groups), where `share(member, values)` reads several variables. A member is an
    /// array of variables, and members are counted from 0.
    pub fn groups_by<const K: usize>(
        &mut self,
        members: impl IntoIterator<Item = [usize; K]>,
        count: usize,
        share: impl Fn(usize, [S::Value; K]) -> Option<(usize, N)> + Send + Sync + 'a,
        cost: impl Fn(usize, N) -> N + Send + Sync + 'a,
    ) -> &mut Self
    where
        S: SliceSpace,
    {
        let share = move |member, _, values: &[S::Value]| {
            Share::new(share(member, from_fn(|at| values[at])))
        };
        let (share, cost) = (Box::new(share), Box::new(cost));
        self.add_members(members, count, Form::Groups { count, is_sum: false, share, cost })
    }

    /// Adds `cost(class, length, touches_end)` for each run along a `row` of variables. A *run* is a
    /// longest stretch whose values have the same `class(value)`. The first and the last touch an end.
    ///
    /// ```
    /// use microbat::prelude::*;
    ///
    /// // At most two days of work in a row, where shift 0 is a day off.
    /// let mut model = Model::new(IntegerSpace::new(vec![0..=2; 7]));
    /// let too_long = |works, days: usize, _| if works { days.saturating_sub(2) as i64 } else { 0 };
    /// model.hard("rest").runs(0..7, |shift| shift > 0, too_long);
    /// assert_eq!(model.evaluate(&[1, 0, 1, 2, 2, 1, 0])?.violation(), 2);
    /// # Ok::<(), microbat::Error>(())
    /// ```
    pub fn runs<K: PartialEq>(
        &mut self,
        row: impl IntoIterator<Item = usize>,
        class: impl Fn(S::Value) -> K + Clone + Send + Sync + 'a,
        cost: impl Fn(K, usize, bool) -> N + Send + Sync + 'a,
    ) -> &mut Self
    where
        S: SliceSpace,
    {
        let same_class = class.clone();
        let are_alike = Box::new(move |a, b| same_class(a) == same_class(b));
        let cost =
            Box::new(move |value, length, touches_end| cost(class(value), length, touches_end));
        self.add(row, 0, Form::Runs { are_alike, cost })
    }

    /// Adds `weight` for each variable whose value is not that in `old`, which is a whole point. To keep
    /// some variables as they are, [`pin`](super::Model::pin) them.
    pub fn differs_from(&mut self, old: &[S::Value], weight: N) -> &mut Self
    where
        S: SliceSpace,
    {
        let size = self.parts.space.size();
        if old.len() != size {
            return self.refuse(RuleFault::Length { length: old.len(), size });
        }
        for (variable, &value) in old.iter().enumerate() {
            self.term([variable], move |new| if new[0] == value { N::zero() } else { weight });
        }
        self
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
        let variables = self.parts.store(self.number, variables, 0);
        let share = Box::new(move |member: usize, _, values: &[S::Value]| {
            Share::of_sum(N::times(weights[member], N::whole(S::number(values[0]))))
        });
        let cost = Box::new(move |_, total| cost(total));
        self.push(variables, 1, Form::Groups { count: 1, is_sum: true, share, cost })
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
