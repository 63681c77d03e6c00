//! Blaming a rule, which only the driver can ask for.

use std::rc::Rc;
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};

use super::Model;
use crate::objective::{Briefing, Plan, SearchId};
use crate::{
    Constrained, Direction, Error, IntegerSpace, ListsSpace, Objective, Result, RuleFault,
    SearchSpace, Tracker,
};

/// The rule that is blamed at `point`, if a walk began there before a `change`.
fn blamed<S: SearchSpace>(
    objective: &impl Objective<S>,
    point: &S::Point,
    change: impl Fn(),
) -> Option<String> {
    let (search, mut tracker) = (SearchId::new(), objective.tracker()?);
    let plan = Plan::unhurried(search.number(), Direction::Minimize, u64::MAX);
    let briefing = Rc::new(Briefing { plan: Some(plan), ..Briefing::default() });
    briefing.lend(|| tracker.reset(point));
    change();
    match briefing.blame(|| tracker.reset(point))? {
        Error::Rule { rule, fault: RuleFault::Inconsistent } => Some(rule),
        error => panic!("{error}"),
    }
}

/// A model whose rule `bad` has this `cost`, between two that are steady.
fn on_integers<'a>(
    most: i64,
    cost: impl Fn(&[i64]) -> i64 + Send + Sync + 'a,
) -> Model<'a, IntegerSpace> {
    let mut model = Model::new(IntegerSpace::new(vec![0..=most; 2]));
    model.soft("before").term([0, 1], |values| values[0] - values[1]);
    model.soft("bad").term([1], cost);
    model.hard("after").distinct(0..2, |_, value| value as usize);
    model
}

#[test]
fn a_random_or_changed_rule_is_named_and_a_steady_one_is_not() {
    let data = AtomicI64::new(0);
    let change = || _ = data.fetch_add(1, Relaxed);
    for most in [5, 5_000] {
        let random = on_integers(most, |_| data.fetch_add(1, Relaxed) % 5 / 4);
        assert_eq!(blamed(&random, &[0, 0], || {}).unwrap(), "bad");
        let changing = on_integers(most, |_| data.load(Relaxed));
        assert_eq!(blamed(&changing, &[0, 0], || {}), None);
        assert_eq!(blamed(&changing, &[0, 0], change).unwrap(), "bad");
        let traded = changing.pareto(["before", "bad"]).unwrap();
        assert_eq!(blamed(&traded, &[0, 0], change).unwrap(), "bad");
    }
    let mut routes = Model::new(ListsSpace::new(2, 1));
    routes.soft("before").loads(|_| 1, |_, load| load);
    routes.soft("bad").links(|_, _| data.load(Relaxed));
    assert_eq!(blamed(&routes, &[vec![0, 1]], change).unwrap(), "bad");
}

#[test]
fn a_table_that_is_stale_only_at_other_points_is_named() {
    let data = AtomicI64::new(0);
    let model = on_integers(5, |values| if values[0] == 4 { data.load(Relaxed) } else { 0 });
    assert_eq!(blamed(&model, &[0, 0], || data.store(1, Relaxed)).unwrap(), "bad");
}

#[test]
fn a_rule_is_named_through_a_wrapper() {
    type Cost = Constrained<i64, i64>;
    struct Wrapper<T>(T);

    impl Objective<IntegerSpace> for Wrapper<Model<'_, IntegerSpace>> {
        type Output = Result<Cost>;

        fn evaluate(&self, point: &[i64]) -> Self::Output {
            self.0.evaluate(point)
        }

        fn tracker(&self) -> Option<impl Tracker<IntegerSpace, Cost>> {
            self.0.tracker().map(Wrapper)
        }
    }

    impl<S: SearchSpace, T: Tracker<S, Cost>> Tracker<S, Cost> for Wrapper<T> {
        fn peek(&mut self, point: &S::Point, cost: &Cost, step: &S::Move) -> Option<Cost> {
            self.0.peek(point, cost, step)
        }

        fn reset(&mut self, point: &S::Point) {
            self.0.reset(point);
        }
    }

    let data = AtomicI64::new(0);
    let wrapper = Wrapper(on_integers(5, |_| data.load(Relaxed)));
    assert_eq!(blamed(&wrapper, &[0, 0], || data.store(1, Relaxed)).unwrap(), "bad");
}
