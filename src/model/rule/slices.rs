//! The forms for bits, integers and orders.

use std::array::from_fn;

use super::Rule;
use crate::RuleFault;
use crate::model::Number;
use crate::model::part::{Form, Share};
use crate::model::spaces::{ModelSpace, NumberSpace, SliceSpace};

impl<'a, S: ModelSpace, N: Number> Rule<'a, S, N> {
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
    /// some variables as they are, [`pin`](crate::Model::pin) them.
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
}
