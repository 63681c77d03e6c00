//! Models, fronts and noise on the spaces of plans, with islands, threads, all cores and checkpoints at once.

use std::time::Duration;

use microbat::prelude::*;
use microbat::{CostOf, Owned};

use crate::harness::Saveable;

const BUDGET: u64 = 4_000;

fn check<O, S>(objective: &O, space: &S)
where
    O: Objective<S> + Sync,
    S: SearchSpace + Clone,
    Owned<S>: Saveable,
    CostOf<O, S>: Saveable,
    <Islands<Hybrid> as Optimizer<S>>::State<CostOf<O, S>>: Saveable,
{
    let search = || {
        let islands = Islands::new(Hybrid::default(), 3).interval(300);
        Search::new(objective.by_ref(), space.clone(), islands).seed(1).batch(8)
    };
    let search = || search().max_evaluations(BUDGET).keep_going();
    let facts = |outcome: Outcome<S::Point, CostOf<O, S>>| {
        assert!(outcome.is_feasible() && outcome.evaluations() == BUDGET, "{outcome}");
        format!("{:?}", (outcome.solutions(), outcome.history(), outcome.estimate()))
    };
    let alone = facts(search().run().unwrap());
    assert_eq!(facts(search().threads(3).run().unwrap()), alone);
    assert_eq!(facts(search().all_cores().run().unwrap()), alone);

    let folder = tempfile::tempdir().unwrap();
    let saved = || search().threads(2).checkpoint(folder.path().join("run"), Duration::MAX);
    let mut first = saved().start().unwrap();
    assert!(first.step() && first.finish().unwrap().evaluations() < BUDGET);
    assert_eq!(facts(saved().run().unwrap()), alone);

    let on_all_cores = Search::new(objective.by_ref(), space.clone(), Hybrid::default());
    facts(on_all_cores.max_evaluations(BUDGET).keep_going().all_cores().run().unwrap());
}

#[test]
fn a_model_on_lists() {
    let mut model = Model::new(ListsSpace::new(8, 3));
    model.soft("distance").links(|from, to| from.unwrap_or(0).abs_diff(to.unwrap_or(0)) as i64);
    model.hard("capacity").loads(|stop| stop as i64, |_, load| (load - 12).max(0));
    check(&model, &model.space());
}

#[test]
fn a_fleet_with_windows_pairs_and_prizes() {
    let travel = |_, from: Option<usize>, to: Option<usize>| {
        from.unwrap_or(0).abs_diff(to.unwrap_or(0)) as i64
    };
    let window =
        |_, stop: Option<usize>| Window::new(0..=stop.map_or(40, |item| 5 + 2 * item as i64), 1);
    let mut model = Model::new(ListsSpace::new(10, 3).optional().pairs([(7, 2), (1, 5)]));
    model.soft("road").legs(|van, from, to| (1 + van as i64) * travel(van, from, to));
    model.soft("lost").left_out(|item| 2 * item as i64);
    model
        .hard("in time")
        .time_windows(travel, window, |_, times| times.lateness + times.overtime(22));
    model
        .hard("room")
        .peak_loads(|item| Cargo::collected(item as i64 % 3 - 1), |_, peak| (peak - 1).max(0));
    check(&model, &model.space());
}

#[test]
fn a_model_with_a_makespan() {
    let mut model = Model::new(PartitionSpace::new(12, 3));
    let makespan = model.soft("makespan").then(|minutes| 3 * minutes).largest();
    makespan.loads(|job| (job * job) as i64, |_, busy| busy);
    model.hard("places").loads(|_| 1, |_, jobs| (jobs - 5).max(0));
    check(&model, &model.space());
}

#[test]
fn a_front_of_partitions() {
    let cost = |groups: &[Vec<usize>]| {
        let loads = groups.iter().map(|group| group.iter().sum::<usize>());
        Pareto([loads.max().unwrap_or(0), groups.iter().filter(|it| !it.is_empty()).count()])
    };
    check(&cost, &PartitionSpace::new(8, 4));
}

#[test]
fn noise_on_a_multiset_and_named_parameters() {
    let space = (MultisetSpace::new([2, 3]), ParameterSpace::new().log_real("pace", 0.1..=10.0));
    let simulate = |(order, p): &(Vec<usize>, Parameters), rng: &mut Rng| {
        order[0] as f64 + (p.real("pace") - rng.unit()).abs()
    };
    check(&Noisy::new(simulate), &space);
}

#[test]
fn an_improving_front_of_orders_with_precedences() {
    let cost = Improving::new(|order: &mut [usize]| {
        // The last two items are not paired if both are odd.
        if order[7] % 2 == 1 && order[8] % 2 == 1 {
            order.swap(7, 8);
        }
        Pareto([order[0] + order[8], order[1].abs_diff(order[7])])
    });
    check(&cost, &PrecedenceSpace::new(9, [(0, 2), (2, 4), (1, 4), (6, 7)]));
}
