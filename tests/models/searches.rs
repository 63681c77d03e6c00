//! What a model's suggestions achieve, by counts of evaluations and of calls, and that it works with
//! the rest of the crate.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use microbat::prelude::*;

/// Labels for a graph that is built round a colouring.
fn planted(
    vertices: usize,
    colours: usize,
    edges: usize,
) -> (Model<'static, IntegerSpace>, Vec<[usize; 2]>) {
    let (space, mut rng) = (IntegerSpace::new(vec![1..=colours as i64; vertices]), Rng::new(1));
    let pairs = std::iter::repeat_with(|| rng.pair(vertices));
    let edges =
        pairs.filter(|(a, b)| a % colours != b % colours).take(edges).map(Into::into).collect();
    (Model::new(space.categorical(0..vertices)), edges)
}

/// Nearly every period of every class is taken, so that no single move keeps the hard rules.
pub fn school() -> Model<'static, IntegerSpace> {
    let (classes, periods, rng) = (8, 12, &mut Rng::new(2));
    let lessons = classes * periods;
    let mut model = Model::new(
        IntegerSpace::new(vec![0..=periods as i64 - 1; lessons]).categorical(0..lessons),
    );
    let (class, teacher) =
        (move |it| it / periods, move |it| (it / periods + it % periods) % classes);
    model.hard("classes").distinct(0..lessons, move |it, at| class(it) * periods + at as usize);
    model.hard("teachers").distinct(0..lessons, move |it, at| teacher(it) * periods + at as usize);
    for it in 0..lessons {
        // One timetable grants every wish.
        let costs = Vec::from_iter(
            (0..periods).map(|at| if at == it % periods { 0 } else { rng.below(6) as i64 }),
        );
        model.soft("wishes").term([it], move |at| costs[at[0] as usize]);
    }
    model
}

#[test]
fn hard_rules_alone_end_once_they_hold() {
    let size = 20_000;
    let mut model = Model::new(PermutationSpace::new(size));
    model.hard("rising").distinct(0..size, |row, column| row + column);
    model.hard("falling").distinct(0..size, |row, column| row + size - column);
    let outcome = model.search(Hybrid::default()).seed(1).run().unwrap();
    assert_eq!(microbat::problems::queens::attacks(outcome.best()), 0);
    assert_eq!(outcome.stop_reason(), StopReason::Target);
    assert!(outcome.evaluations() < 6 * size as u64, "{outcome}");
}

#[test]
fn the_wording_of_a_small_rule_changes_neither_the_search_nor_its_calls() {
    let calls = &AtomicU64::new(0);
    let count = move |cost: i64| {
        calls.fetch_add(1, Relaxed);
        cost
    };
    let runs = [0, 1, 2].map(|wording| {
        let (mut model, edges): (Model<_>, _) = planted(300, 3, 690);
        for [a, b] in edges {
            let rule = model.hard("edges");
            match wording {
                0 => rule.term([a, b], move |ends| count((ends[0] == ends[1]).into())),
                1 => rule.distinct([a, b], move |_, colour| count(colour) as usize),
                _ => rule.sum([(a, 1), (b, -1)], move |difference| count((difference == 0).into())),
            };
        }
        let outcome =
            model.search(Hybrid::default()).seed(1).max_evaluations(300_000).run().unwrap();
        // A few recounts, and nine combinations for each edge.
        assert!(outcome.is_feasible() && calls.swap(0, Relaxed) < 690 * 100, "{outcome}");
        (outcome.evaluations(), outcome.best().to_vec())
    });
    assert!(runs[0] == runs[1] && runs[1] == runs[2] && runs[0].0 > 5_000);
}

#[test]
fn hard_random_clauses_are_satisfied() {
    let (size, rng) = (600, &mut Rng::new(3));
    let mut model = Model::new(BitstringSpace::new(size));
    for _ in 0..size * 4 {
        let failing = [(); 3].map(|()| rng.chance(0.5));
        model
            .hard("clauses")
            .term([(); 3].map(|()| rng.below(size)), move |values| (values == failing).into());
    }
    for seed in 0..3 {
        assert!(
            model
                .search(Hybrid::default())
                .seed(seed)
                .max_evaluations(300_000)
                .run()
                .unwrap()
                .is_feasible()
        );
    }
}

#[test]
#[ignore = "slow unless optimised"]
fn soft_costs_fall_where_no_single_move_keeps_the_rules() {
    let model = school();
    let best = |seed| {
        model.search(Hybrid::default()).seed(seed).max_evaluations(100_000).run().unwrap().cost()
    };
    let plain = |point: &[i64]| model.evaluate(point);
    let blind = Search::new(plain, model.space(), Hybrid::default())
        .seed(1)
        .max_evaluations(100_000)
        .run()
        .unwrap();
    for cost in [1, 2, 3].map(best) {
        assert!(
            cost.is_feasible() && 2 * cost.value() < blind.cost().value(),
            "{cost}, against {blind}"
        );
    }
}

#[test]
fn an_impossible_model_says_which_rule_stands_in_the_way() {
    let (mut model, edges) = planted(30, 4, 40);
    edges
        .into_iter()
        .for_each(|edge| _ = model.hard("edges").distinct(edge, |_, colour| colour as usize));
    model.hard("at most 7 alike").groups(
        0..30,
        5,
        |_, colour| Some((colour as usize, 1)),
        |_, count| (count - 7).max(0),
    );
    model.hard("never").term([], |_| 1);
    let outcome = model.search(Hybrid::default()).seed(1).run().unwrap();
    assert_eq!((outcome.stop_reason(), outcome.cost().violation()), (StopReason::Stalled, 3));
    assert!(
        model.explain(outcome.best()).to_string().ends_with("not feasible: at most 7 alike, never")
    );
}

#[test]
fn links_find_near_items_in_either_direction() {
    // Stops in a row, in a shuffled order: the best routes go out and come back.
    let mut places = Vec::from_iter(1..=300i64);
    Rng::new(1).shuffle(&mut places);
    let place = |stop: Option<usize>| stop.map_or(0, |item| places[item]);
    for sign in [1, -1] {
        let length = move |from, to| sign * (place(from) - place(to)).abs();
        let mut tour = Model::new(PermutationSpace::new(300));
        tour.soft("length").links(length);
        let search = tour.search(Hybrid::default()).seed(1).max_evaluations(30_000);
        let cost = if sign < 0 { search.maximize() } else { search }.run().unwrap().cost();
        assert!(sign * cost.value() <= 700, "{cost}");

        let mut routes = Model::new(ListsSpace::new(300, 8));
        routes.soft("length").links(length);
        routes.hard("seats").loads(|_| 1, |_, seats| (seats - 100).max(0));
        let search = routes.search(Hybrid::default()).seed(1).max_evaluations(10_000);
        let cost = if sign < 0 { search.maximize() } else { search }.run().unwrap().cost();
        assert!(cost.is_feasible() && sign * cost.value() <= 1_260, "{cost}");
    }
}

#[test]
fn a_lone_list_is_only_seen_whole() {
    let mut model = Model::new(ListsSpace::new(12, 1));
    model.soft("steps").links(|from, to| from.zip(to).map_or(0, |(a, b)| a.abs_diff(b) as i64));
    model.soft("last").each_list(|_, items| items[11] as i64);
    assert_eq!(model.search(Hybrid::default()).seed(1).run().unwrap().cost().value(), 11);
}

#[test]
fn a_cancel_ends_tabulating_and_the_search_for_near_items() {
    let (calls, cancels) = (AtomicU64::new(0), [Cancel::new(), Cancel::new()]);
    let call = |cancel: &Cancel| {
        if calls.fetch_add(1, Relaxed) == 2_000 {
            cancel.cancel();
        }
        1
    };
    let mut table = Model::new(IntegerSpace::new(vec![0..=255; 2]));
    table.soft("pair").term([0, 1], |_| call(&cancels[0]));
    table.search(Hybrid::default()).seed(1).cancel_with(&cancels[0]).run().unwrap();
    assert!((2_000..2_300).contains(&calls.swap(0, Relaxed)));
    let mut tour = Model::new(PermutationSpace::new(500));
    tour.soft("length").links(|_, _| call(&cancels[1]));
    tour.search(Hybrid::default()).seed(1).cancel_with(&cancels[1]).run().unwrap();
    assert!((2_000..2_300).contains(&calls.swap(0, Relaxed)));
    // Nothing half done is kept.
    let again = table.search(Hybrid::default()).seed(1).max_evaluations(50).run().unwrap();
    assert!(again.evaluations() == 50 && calls.load(Relaxed) >= 256 * 256);
}

#[test]
fn the_float_total_of_an_empty_group_is_0() {
    let (size, used) = (|item: usize| 0.1 * (1 + item) as f64, |_, total| f64::from(total != 0.0));
    let mut bins = Model::with_cost_type(PartitionSpace::new(12, 12));
    bins.soft("used").loads(size, used);
    let search = bins.search(Hybrid::default()).check_tracker().seed(1);
    assert_eq!(search.max_evaluations(5_000).run().unwrap().cost().value(), 1.0);
    let mut labels = Model::with_cost_type(IntegerSpace::new(vec![0..=11; 12]));
    labels.soft("used").groups(0..12, 12, |item, bin| Some((bin as usize, size(item))), used);
    let search = labels.search(Hybrid::default()).check_tracker().seed(1);
    assert!(search.max_evaluations(5_000).run().unwrap().cost().value() < 4.0);
}

#[test]
fn long_moves_on_an_order_do_not_take_over_the_time() {
    let (size, calls) = (2_000, AtomicU64::new(0));
    let mut model = Model::new(PermutationSpace::new(size));
    for at in 0..size {
        let calls = &calls;
        model.soft("places").term([at], move |item| {
            calls.fetch_add(1, Relaxed);
            (at * item[0] % 101) as i64
        });
    }
    model.search(Hybrid::default()).seed(1).max_evaluations(100_000).run().unwrap();
    assert!(calls.load(Relaxed) < 800_000, "{calls:?}");
}

#[test]
fn memory_is_linear_whatever_the_keys_and_the_ranges() {
    let bytes = |size: usize| {
        let used = allocation_counter::measure(|| {
            let mut model = Model::new(IntegerSpace::new(vec![0..=1 << 40; size]));
            model.hard("keys").distinct(0..size, |_, value| value as usize);
            (1..size).for_each(|at| {
                _ = model.soft("gaps").term([at - 1, at], |it| (it[0] - it[1]).abs())
            });
            model
                .search(Hybrid::default())
                .seed(1)
                .max_evaluations(30 * size as u64)
                .run()
                .unwrap();
        });
        used.bytes_max / size as u64
    };
    assert!(bytes(500) < 1_000 && bytes(4_000) < 1_000);
}

#[test]
fn every_general_optimizer_searches_a_model() {
    fn check(optimizer: impl Optimizer<IntegerSpace>) {
        let (mut model, edges) = planted(8, 4, 8);
        edges.into_iter().for_each(|edge| {
            _ = model.hard("edges").term(edge, |ends| (ends[0] == ends[1]).into())
        });
        let search =
            model.search(optimizer).check_tracker().keep_best(3).seed(1).max_evaluations(20_000);
        assert_eq!(search.run().unwrap().stop_reason(), StopReason::Target);
    }
    check(SimulatedAnnealing::default());
    check(TabuSearch::default());
    check(GeneticAlgorithm::default());
    check(BatAlgorithm::default());
    check(MembranePso::default());
    check(RandomSearch::default());
}

#[cfg(feature = "parallel")]
#[test]
fn threads_change_nothing() {
    let model = school();
    let [one, three] = [1, 3].map(|threads| {
        let search = model.search(Islands::new(Hybrid::default(), 3)).threads(threads);
        let outcome = search.seed(1).max_evaluations(60_000).run().unwrap();
        (outcome.best().to_vec(), format!("{:?}", outcome.history()))
    });
    assert_eq!(one, three);
}

#[cfg(feature = "checkpoint")]
#[test]
fn a_checkpoint_changes_nothing_even_within_a_repair() {
    let summary = |outcome: Outcome<[i64], _>| format!("{:?}", (outcome.best(), outcome.history()));
    let whole =
        summary(school().search(Hybrid::default()).seed(1).max_evaluations(20_000).run().unwrap());
    let folder = tempfile::tempdir().unwrap();
    for stop in (1..).step_by(3) {
        let (model, cancel) = (school(), Cancel::new());
        let search =
            model.search(Hybrid::default()).seed(1).max_evaluations(20_000).cancel_with(&cancel);
        let search = search.checkpoint(folder.path().join("run"), std::time::Duration::MAX);
        let outcome = search
            .observe(|it| {
                if it.iterations() >= stop {
                    cancel.cancel()
                }
            })
            .run()
            .unwrap();
        if outcome.stop_reason() != StopReason::Cancelled {
            assert!(stop > 20);
            return assert_eq!(summary(outcome), whole);
        }
    }
}
