//! Fleets: vehicles that differ, time windows, pairs and prizes are searched well, and their faults are named.

use microbat::prelude::*;
use microbat::{Error, Location, RuleFault};

fn solved(model: &Model<ListsSpace>, seed: u64, evaluations: u64) -> Constrained<i64, i64> {
    model.search(Hybrid::default()).seed(seed).max_evaluations(evaluations).run().unwrap().cost()
}

/// Where a stop is along a road, on which the depot is at 0.
fn at(stop: Option<usize>) -> i64 {
    stop.map_or(0, |item| item as i64 + 1)
}

fn road(from: Option<usize>, to: Option<usize>) -> i64 {
    (at(from) - at(to)).abs()
}

#[test]
fn large_vehicles_are_taken_on_though_no_single_stop_pays_for_one() {
    let mut model = Model::new(ListsSpace::new(60, 15));
    model
        .soft("road")
        .links(|a, b| a.zip(b).map_or(100, |(a, b)| if a % 6 == b % 6 { 1 } else { 150 }));
    model.soft("hire").loads(|_| 1, |van, stops| stops.min(1) * if van < 3 { 700 } else { 200 });
    model.hard("room").loads(|_| 1, |van, stops| (stops - if van < 3 { 20 } else { 5 }).max(0));
    for seed in 0..3 {
        assert_eq!(solved(&model, seed, 10_000), Constrained::feasible(3204), "seed {seed}");
    }
}

#[test]
fn the_fewest_vehicles_are_found_at_any_scale_of_their_cost_and_of_lateness() {
    // There are three chains of calls, each back to back. All legs take 1, and cost more within a chain.
    let window = |_, stop: Option<usize>| match stop {
        Some(item) => Window::new(1 + 2 * (item as i64 / 3)..=1 + 2 * (item as i64 / 3), 1),
        None => Window::new(0..=i64::MAX, 0),
    };
    for (hire, scale) in [(1_000, 1), (1 << 40, 1), (1_000, 1 << 30)] {
        let mut model = Model::new(ListsSpace::new(24, 24).pairs((0..3).map(|it| (it, 21 + it))));
        model.soft("road").links(|from, to| i64::from(from.is_some() && to.is_some()));
        model.soft("hire").loads(|_| 1, move |_, stops| hire * stops.min(1));
        model.hard("in time").time_windows(
            |_, _, _| 1,
            window,
            move |_, times| scale * times.lateness,
        );
        assert_eq!(solved(&model, 1, 3_000), Constrained::feasible(3 * hire + 21));
    }
}

#[test]
#[ignore = "slow unless optimised"]
fn a_fleet_with_no_room_to_spare_is_filled() {
    // The orders fill six vans exactly, three to a van.
    let sizes = Vec::from_iter((0..6).flat_map(|van| [20 + van, 31 + 2 * van, 49 - 3 * van]));
    let mut model = Model::new(ListsSpace::new(18, 6));
    model.soft("road").links(|from, to| road(from.map(|it| it * 7 % 18), to.map(|it| it * 7 % 18)));
    model.hard("room").loads(|order| sizes[order], |_, load| (load - 100).max(0));
    let any_plan = Constrained::feasible(i64::MAX);
    let is_filled = |&seed: &u64| {
        let search = model.search(Hybrid::default()).seed(seed).target(any_plan);
        search.max_evaluations(50_000).run().unwrap().is_feasible()
    };
    // About three runs in five find such a plan so soon.
    assert!((0..8).filter(is_filled).count() >= 4);
}

#[test]
fn far_stops_that_pay_only_together_are_visited_and_compulsory_ones_too() {
    let far = |stop: Option<usize>| {
        stop.map_or(0, |item| if item == 0 { -30 } else { 100 + item as i64 })
    };
    let mut model = Model::new(ListsSpace::new(21, 2).optional());
    model.soft("road").links(|from, to| (far(from) - far(to)).abs());
    model.soft("lost").left_out(|_| 20);
    model.hard("promised").left_out(|item| i64::from(item == 0));
    assert_eq!(solved(&model, 1, 3_000), Constrained::feasible(60 + 240));
    let explanation = model.explain(&[(1..21).collect(), vec![]]);
    assert_eq!(explanation.broken().next().unwrap().places()[0].location, Location::LeftOut(0));
    assert!(explanation.to_string().contains("20  item 0 is left out"), "{explanation}");
}

#[test]
fn the_longest_route_is_shortened() {
    // Four spokes of five stops leave the depot, and there is a van for each.
    let apart = |from: Option<usize>, to: Option<usize>| {
        let [a, b] = [from, to].map(|stop| stop.map_or(0, |item| item as i64 / 4 + 1));
        if from.zip(to).is_some_and(|(from, to)| from % 4 == to % 4) {
            (a - b).abs()
        } else {
            a + b
        }
    };
    let mut model = Model::new(ListsSpace::new(20, 4));
    model.soft("longest").largest().legs(|_, from, to| apart(from, to));
    assert_eq!(solved(&model, 1, 5_000), Constrained::feasible(10));
}

#[test]
fn a_rule_that_is_at_fault_only_while_items_are_out_ends_no_search() {
    let mut model = Model::new(ListsSpace::new(12, 3));
    model.soft("road").links(road);
    model.hard("all").then(|stops| stops - 12).loads(|_| 1, |_, stops| stops);
    assert_eq!(solved(&model, 1, 3_000), Constrained::feasible(24));
}

#[test]
fn a_window_that_closes_before_it_opens_is_always_late() {
    let (opening, closing) = (9, 5);
    let mut model = Model::new(ListsSpace::new(1, 1));
    let window =
        |_, stop: Option<usize>| Window::new(stop.map_or(0..=99, |_| opening..=closing), 0);
    model.hard("in time").time_windows(|_, _, _| 1, window, |_, times| times.lateness);
    assert_eq!(model.evaluate(&[vec![0]]).unwrap().violation(), 4);
}

#[test]
fn faults_are_named() {
    let fault = |add: &dyn Fn(&mut Rule<ListsSpace>)| {
        let mut model = Model::new(ListsSpace::new(6, 2));
        model.soft("road").links(road);
        add(model.hard("bad"));
        let search =
            model.search(Hybrid::default()).start_from([vec![vec![0, 1, 2], vec![3, 4, 5]]]);
        match search.seed(1).max_evaluations(5_000).run().unwrap_err().error() {
            Error::Rule { rule, fault, .. } if rule == "bad" => *fault,
            other => panic!("{other}"),
        }
    };
    // The start does not have this leg.
    let only_once =
        |amount: i64| move |_, from, to| if (from, to) == (Some(2), Some(3)) { amount } else { 0 };
    let always = |_, _| Window::new(0..=i64::MAX, 0);
    assert_eq!(fault(&|rule| _ = rule.left_out(|_| 1)), RuleFault::NotOptional);
    assert_eq!(fault(&|rule| _ = rule.legs(only_once(-1))), RuleFault::NegativeCost);
    assert_eq!(fault(&|rule| _ = rule.legs(|_, _, _| i64::MAX)), RuleFault::Overflow);
    assert_eq!(
        fault(&|rule| _ = rule.time_windows(only_once(i64::MAX), always, |_, _| 0)),
        RuleFault::Overflow
    );
    assert_eq!(
        fault(&|rule| _ = rule.peak_loads(|_| Cargo::collected(i64::MIN), |_, _| 0)),
        RuleFault::Overflow
    );
}
