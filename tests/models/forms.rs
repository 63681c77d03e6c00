//! The forms that planners need: their prices against a plain recount, their misuse, and their lines in
//! an explanation.

use std::borrow::BorrowMut;

use microbat::extend::ModelSpace;
use microbat::prelude::*;
use microbat::{Error, Location, Rule, RuleFault};

/// The costs of the places of some calls, at a point.
type Plain<V> = Box<dyn Fn(&[V]) -> Vec<i64>>;

/// An arbitrary function of some numbers, from 0 to 3.
fn scatter(salt: u64, numbers: impl IntoIterator<Item = i64>) -> i64 {
    let mix = |hash: u64, number| {
        (hash.rotate_left(29) ^ number as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    };
    (numbers.into_iter().fold(salt, mix) >> 40) as i64 % 4
}

/// Some neighbouring variables, or any, perhaps with repeats.
fn variables(size: usize, rng: &mut Rng) -> Vec<usize> {
    let (count, first) = (rng.below(size + 1), rng.below(size));
    if rng.chance(0.6) {
        (first..size).take(count).collect()
    } else {
        (0..count).map(|_| rng.below(size)).collect()
    }
}

fn members<const K: usize>(size: usize, rng: &mut Rng) -> Vec<[usize; K]> {
    (0..rng.below(size + 2)).map(|_| [(); K].map(|()| rng.below(size))).collect()
}

/// Adds a call of a random form to `rule`, whose costs are at least `least`. It uses `distinct_by` only if
/// the call `stands_alone`.
macro_rules! slice_call {
    ($name:ident, $space:ty, $value:ty) => {
        fn $name(
            rule: &mut Rule<'static, $space>,
            (size, least, stands_alone): (usize, i64, bool),
            rng: &mut Rng,
        ) -> Plain<$value> {
            let salt = rng.bits();
            match rng.below(if stands_alone { 5 } else { 4 }) {
                0 => {
                    let own = variables(size, rng);
                    let cost = move |values: &[$value]| {
                        least + scatter(salt, values.iter().map(|&it| it as i64))
                    };
                    rule.term(own.clone(), cost);
                    Box::new(move |point| {
                        vec![cost(&Vec::from_iter(own.iter().map(|&at| point[at])))]
                    })
                }
                1 | 2 => {
                    let (row, class) = (variables(size, rng), move |value: $value| {
                        scatter(salt, [value as i64]) % 3
                    });
                    let cost = move |class, length: usize, touches_end: bool| {
                        least + scatter(salt, [class, length as i64, touches_end.into()])
                    };
                    rule.runs(row.clone(), class, cost);
                    Box::new(move |point| {
                        let classes = Vec::from_iter(row.iter().map(|&at| class(point[at])));
                        let runs = Vec::from_iter(classes.chunk_by(i64::eq));
                        let cost_of = |at: usize| {
                            cost(runs[at][0], runs[at].len(), at == 0 || at + 1 == runs.len())
                        };
                        (0..runs.len()).map(cost_of).collect()
                    })
                }
                3 => {
                    let (own, count) = (members::<4>(size, rng), rng.below(4));
                    let share = move |member: usize, values: [$value; 4]| {
                        let group = scatter(salt, values.map(|it| it as i64)) as usize;
                        (group < count).then_some((group, member as i64 % 3 - 1))
                    };
                    let cost =
                        move |group: usize, total| least + scatter(salt, [group as i64, total]);
                    rule.groups_by(own.clone(), count, share, cost);
                    Box::new(move |point| {
                        let mut totals = vec![0; count];
                        for (member, variables) in own.iter().enumerate() {
                            if let Some((group, amount)) =
                                share(member, variables.map(|at| point[at]))
                            {
                                totals[group] += amount;
                            }
                        }
                        (0..count).map(|group| cost(group, totals[group])).collect()
                    })
                }
                _ => {
                    let own = members::<2>(size, rng);
                    let key = move |member: usize, [a, b]: [$value; 2]| {
                        scatter(salt, [member as i64 % 2, a as i64, b as i64]) as usize
                    };
                    rule.distinct_by(own.clone(), key);
                    Box::new(move |point| {
                        let key = |member: usize| key(member, own[member].map(|at| point[at]));
                        (0..own.len())
                            .map(|a| (0..a).filter(|&b| key(a) == key(b)).count() as i64)
                            .collect()
                    })
                }
            }
        }
    };
}
slice_call!(call_on_integers, IntegerSpace, i64);
slice_call!(call_on_bits, BitstringSpace, bool);
slice_call!(call_on_orders, MultisetSpace, usize);

fn call_on_lists(
    rule: &mut Rule<'static, ListsSpace>,
    (_, least, _): (usize, i64, bool),
    rng: &mut Rng,
) -> Plain<Vec<usize>> {
    let salt = rng.bits();
    let load = move |list: usize, total| least + scatter(salt, [list as i64, total]);
    let whole = move |list, items: &[usize]| load(list, items.iter().sum::<usize>() as i64);
    if rng.chance(0.5) {
        rule.loads(|item| item as i64, load);
    } else {
        rule.each_list(whole);
    }
    Box::new(move |lists| (0..lists.len()).map(|list| whole(list, &lists[list])).collect())
}

type AddCall<S> =
    fn(&mut Rule<'static, S>, (usize, i64, bool), &mut Rng) -> Plain<<S as ModelSpace>::Value>;
type PlainCost<V> = Box<dyn Fn(&[V]) -> [i64; 2]>;

/// Adds a chain of calls, perhaps after `then`, `largest` or both, and gives its hard and soft cost.
fn add_chain<S: ModelSpace>(
    model: &mut Model<'static, S>,
    add_call: AddCall<S>,
    rng: &mut Rng,
) -> PlainCost<S::Value> {
    let (is_hard, is_largest, has_then) = (rng.chance(0.5), rng.chance(0.3), rng.chance(0.4));
    let (size, salt) = (model.space().size(), rng.bits());
    let mut rule = if is_hard { model.hard("hard") } else { model.soft("soft") }.at(salt % 9);
    if is_largest {
        rule = rule.largest();
    }
    if has_then {
        rule = rule.then(move |total| scatter(salt, [total]));
    }
    let least = if is_hard && !has_then { 0 } else { -4 };
    let setting = (size, least, !is_largest && !has_then);
    let calls = Vec::from_iter((0..1 + rng.below(3)).map(|_| add_call(rule, setting, rng)));
    Box::new(move |point| {
        let places = calls.iter().flat_map(|call| call(point));
        let total = if is_largest { places.max().unwrap_or(0) } else { places.sum() };
        let cost = if has_then { scatter(salt, [total]) } else { total };
        if is_hard { [cost, 0] } else { [0, cost] }
    })
}

/// Compares prices, recounts, explanations and whole searches of random models with the plain costs.
fn check<S: ModelSpace>(draw_space: fn(&mut Rng) -> S, add_call: AddCall<S>) {
    for seed in 0..100 {
        let rng = &mut Rng::new(seed);
        let mut model = Model::new(draw_space(rng));
        let chains =
            Vec::from_iter((0..1 + rng.below(4)).map(|_| add_chain(&mut model, add_call, rng)));
        let plain = |point: &[S::Value]| {
            let [hard, soft] =
                [0, 1].map(|level| chains.iter().map(|chain| chain(point)[level]).sum());
            Constrained::new(soft, hard)
        };
        let (space, mut tracker) = (model.space(), model.tracker().unwrap());
        let (mut point, mut step, mut memory) =
            (space.sample(rng), S::Move::default(), S::Memory::default());
        tracker.reset(&point);
        for _ in 0..60 {
            if rng.chance(0.7) || !tracker.suggest(&point, &mut step, rng) {
                space.aim_move(rng.below(space.move_kinds()), &point, &mut memory, &mut step, rng);
            }
            let price = tracker.peek(&point, &plain(&point), &step).unwrap();
            let is_taken = rng.chance(0.5);
            if is_taken {
                tracker.commit(&point, &step);
            }
            space.apply(point.borrow_mut(), &mut step);
            assert_eq!(
                [price, model.evaluate(&point).unwrap()],
                [plain(&point); 2],
                "seed {seed}, {step:?}"
            );
            if !is_taken {
                space.undo(point.borrow_mut(), &mut step);
            }
        }
        let explanation = model.explain(&point);
        let explained: i64 =
            explanation.rules().iter().flat_map(|rule| rule.places()).map(|it| it.cost).sum();
        assert_eq!(explained, plain(&point).value() + plain(&point).violation(), "seed {seed}");
        if seed < 25 {
            let search =
                model.search(Hybrid::default()).check_tracker().seed(seed).max_evaluations(2_500);
            let outcome = search.run().unwrap_or_else(|error| panic!("seed {seed}: {error}"));
            assert_eq!(outcome.cost(), plain(outcome.best()), "seed {seed}");
        }
    }
}

#[test]
fn prices_are_true_on_a_table_with_allowed_values() {
    let draw_space = |rng: &mut Rng| {
        let (rows, columns) = (1 + rng.below(3), 1 + rng.below(6));
        let mut space = IntegerSpace::new(vec![-1..=4; rows * columns]).rows_of(columns);
        for variable in 0..rows * columns {
            space =
                space.allowed(variable, (-1..=4).filter(|&value| value == 2 || rng.chance(0.7)));
        }
        space.categorical(0..columns)
    };
    check(draw_space, call_on_integers);
}

#[test]
fn prices_are_true_on_bits() {
    check(|rng| BitstringSpace::new(1 + rng.below(14)), call_on_bits);
}

#[test]
fn prices_are_true_on_orders() {
    check(|rng| MultisetSpace::new([1 + rng.below(4), 2, rng.below(4), 1]), call_on_orders);
}

#[test]
fn prices_are_true_on_lists() {
    check(|rng| ListsSpace::new(1 + rng.below(9), 1 + rng.below(5)), call_on_lists);
}

#[test]
fn runs_are_priced_along_a_row_of_many_words_of_bits() {
    let mut model = Model::new(BitstringSpace::new(300));
    model.soft("runs").runs(0..300, |bit| bit, |_, length, _| (length as i64 - 150).abs());
    let start = Vec::from_iter((0..300).map(|at| at < 147));
    let search = model.search(Hybrid::default()).start_from([start]).check_tracker();
    assert_eq!(search.seed(1).max_evaluations(6_000).run().unwrap().cost().value(), 0);
}

#[test]
fn no_closure_and_no_move_meets_a_value_that_is_not_allowed() {
    let allow = |space: IntegerSpace, variable| space.allowed(variable, [0, 2, 5]);
    let mut model = Model::new((0..8).fold(IntegerSpace::new(vec![0..=9; 8]).rows_of(4), allow));
    let checked = |value: i64| if [0, 2, 5].contains(&value) { value } else { panic!("{value}") };
    for variable in 1..8 {
        model.soft("steps").term([variable - 1, variable], move |two| {
            (checked(two[0]) - checked(two[1]) - 1).abs()
        });
    }
    model.hard("total").groups(
        0..8,
        1,
        move |_, value| Some((0, checked(value))),
        |_, sum| (sum - 17).abs(),
    );
    model.moves("one more", |point, step, rng| {
        let variable = rng.below(8);
        step.set([(variable, point[variable] + 2)]);
        true
    });
    let outcome = model.search(Hybrid::default()).seed(1).max_evaluations(5_000).run().unwrap();
    assert!(outcome.is_feasible());
    assert!(outcome.moves().iter().any(|(name, counts)| name == "one more" && counts.tried > 0));
}

#[test]
fn pinned_variables_keep_their_values_and_changes_cost_their_weight() {
    for seed in 0..20 {
        let rng = &mut Rng::new(seed);
        let old = Vec::from_iter((0..10).map(|_| rng.below(4) as i64));
        let pinned = Vec::from_iter((0..10).filter(|_| rng.chance(0.5)));
        let mut model = Model::new(IntegerSpace::new(vec![0..=3; 10]));
        model.soft("high").sum((0..10).map(|variable| (variable, -2)), |total| total);
        model.pin(pinned.clone(), &old).soft("changes").differs_from(&old, 3);
        let best = |at: usize| if pinned.contains(&at) || old[at] >= 2 { old[at] } else { 3 };
        let outcome = model
            .search(Hybrid::default())
            .seed(seed)
            .check_tracker()
            .max_evaluations(1_500)
            .run()
            .unwrap();
        assert_eq!(outcome.best(), Vec::from_iter((0..10).map(best)), "seed {seed}");
        let changes = (0..10).filter(|&at| best(at) != old[at]).count() as i64;
        assert_eq!(outcome.cost().value(), 3 * changes - 2 * outcome.best().iter().sum::<i64>());
    }
    let mut order = Model::new(PermutationSpace::new(6));
    order.soft("first").term([0], |item| item[0] as i64);
    order.pin([3], &[5, 4, 3, 0, 1, 2]);
    let outcome = order.search(Hybrid::default()).seed(1).max_evaluations(1_500).run().unwrap();
    assert_eq!((outcome.best()[0], outcome.best()[3]), (1, 0));
}

#[test]
fn a_start_goes_to_the_nearest_point_of_the_space() {
    let mut model = Model::new(IntegerSpace::new(vec![0..=9; 3]).allowed(1, [0, 6]));
    model.soft("a").term([0], |_| 0);
    model.soft("b").term([0], |_| 0);
    model.pin([2], &[0, 0, 1]);
    let search = || model.search(Hybrid::default()).max_evaluations(1);
    assert_eq!(search().start_from([[12, 4, 7]]).run().unwrap().best(), [9, 6, 1]);
    assert!(matches!(
        search().start_from([[1, 0]]).run().unwrap_err().error(),
        Error::Start { .. }
    ));
    let traded = model.pareto(["a", "b"]).unwrap();
    let search = traded.search(Hybrid::default()).max_evaluations(1);
    assert_eq!(search.start_from([[12, 4, 7]]).run().unwrap().best(), [9, 6, 1]);
}

/// The rule and the fault with which a search of a model on this `space` ends.
#[track_caller]
fn misuse<S: ModelSpace>(space: S, add: impl Fn(&mut Model<S>)) -> (String, RuleFault) {
    let mut model = Model::new(space);
    add(&mut model);
    model.soft("later");
    let error = model
        .search(Hybrid::default())
        .keep_going()
        .seed(1)
        .max_evaluations(3_000)
        .run()
        .unwrap_err();
    let Error::Rule { rule, fault, .. } = error.error() else { panic!("{error}") };
    (rule.clone(), *fault)
}

#[test]
fn misuse_is_a_typed_error_that_names_the_rule() {
    let on_integers =
        |add: fn(&mut Model<IntegerSpace>)| misuse(IntegerSpace::new(vec![0..=20; 3]), add);
    let bad = |fault| ("bad".to_owned(), fault);
    let no_variable = RuleFault::Variable { variable: 3, size: 3 };
    assert_eq!(
        on_integers(|it| _ = it.soft("bad").distinct_by([[0, 3]], |_, _| 0)),
        bad(no_variable)
    );
    assert_eq!(
        on_integers(|it| _ = it.soft("bad").runs(0..4, |value| value, |_, _, _| 0)),
        bad(no_variable)
    );
    assert_eq!(
        on_integers(|it| _ = it.soft("bad").groups_by([[0, 1]], 2, |_, _| Some((2, 1)), |_, _| 0)),
        bad(RuleFault::Group { group: 2, count: 2 })
    );
    assert_eq!(
        on_integers(|it| _ = it
            .hard("bad")
            .runs(0..3, |value| value, |_, length, _| 1 - length as i64)
            .term([], |_| 1)),
        bad(RuleFault::NegativeCost)
    );
    assert_eq!(
        on_integers(|it| _ = it.hard("bad").then(|n| n - 99).term([0], |_| 0)),
        bad(RuleFault::NegativeCost)
    );
    assert_eq!(
        on_integers(|it| _ = it.soft("bad").term([0], |_| 0).then(|n| n)),
        bad(RuleFault::NothingFollows)
    );
    assert_eq!(
        on_integers(|it| _ = it.soft("bad").then(|n| n).then(|n| n).term([0], |_| 0)),
        bad(RuleFault::NothingFollows)
    );
    let largest_too_late = |it: &mut Model<IntegerSpace>| {
        _ = it.soft("bad").term([0], |_| 0).largest();
        it.soft("good").largest().term([0], |_| 0);
    };
    assert_eq!(on_integers(largest_too_late), bad(RuleFault::NothingFollows));
    assert_eq!(
        on_integers(|it| _ = it.soft("bad").largest().distinct(0..3, |_, _| 0)),
        bad(RuleFault::NoTotal)
    );
    assert_eq!(
        misuse(ListsSpace::new(3, 1), |it| _ = it.soft("bad").then(|n| n).links(|_, _| 0)),
        bad(RuleFault::NoTotal)
    );

    let too_short = RuleFault::Length { length: 2, size: 3 };
    assert_eq!(on_integers(|it| _ = it.soft("bad").differs_from(&[0, 0], 1)), bad(too_short));
    let pinned = |fault| ("pinned".to_owned(), fault);
    assert_eq!(on_integers(|it| _ = it.pin([0], &[0, 0])), pinned(too_short));
    assert_eq!(on_integers(|it| _ = it.pin(0.., &[0, 0, 0])), pinned(no_variable));
    assert_eq!(
        on_integers(|it| _ = it.pin([1], &[0, 21, 0])),
        pinned(RuleFault::Pinned { variable: 1 })
    );
    assert_eq!(
        on_integers(|it| _ = it.pin([1], &[0; 3]).pin([1], &[1; 3])),
        pinned(RuleFault::Pinned { variable: 1 })
    );
}

#[test]
fn a_move_that_names_no_variable_is_a_typed_error() {
    let on_integers = misuse(IntegerSpace::new(vec![0..=20; 3]), |model| {
        model.soft("total").term(0..3, |values| values.iter().sum());
        model.moves("bad", |_, step, _| {
            step.set([(3, 0)]);
            true
        });
    });
    assert_eq!(on_integers, ("bad".into(), RuleFault::Variable { variable: 3, size: 3 }));
    for (end, fault) in
        [(1, RuleFault::Positions), (10, RuleFault::Variable { variable: 9, size: 9 })]
    {
        let on_an_order = misuse(PermutationSpace::new(9), |model| {
            model.soft("first").term([0], |item| item[0] as i64);
            model.moves("bad", move |_, step, _| {
                *step = PermutationMove::Reverse { start: 2, end };
                true
            });
        });
        assert_eq!(on_an_order, ("bad".into(), fault));
    }
}

#[test]
fn every_optimizer_that_walks_makes_the_users_moves() {
    fn check(optimizer: impl Optimizer<IntegerSpace>) {
        let mut model = Model::new(IntegerSpace::new(vec![0..=999; 6]));
        model.hard("alike").term(0..6, |x| i64::from(x.iter().any(|&value| value != x[0])));
        model.moves("all alike", |point, step, _| {
            step.set((1..6).map(|variable| (variable, point[0])));
            true
        });
        assert!(
            model.search(optimizer).seed(1).max_evaluations(2_000).run().unwrap().is_feasible()
        );
    }
    check(Hybrid::default());
    check(SimulatedAnnealing::default());
    check(TabuSearch::default());
}

#[test]
fn each_form_has_its_line_in_an_explanation() {
    let mut model = Model::new(IntegerSpace::new(vec![0..=2; 6]).rows_of(3));
    let (pairs, one) = ([[0, 1], [3, 4]], |_, value: i64| Some((value as usize, 1)));
    model.hard("pairs").distinct_by(pairs, |_, [a, b]| (3 * a + b) as usize);
    model.soft("sums").at("both").groups_by(pairs, 1, |_, [a, b]| Some((0, a + b)), |_, sum| sum);
    model.hard("runs").at("first row").runs(0..3, |value| value, |_, length, _| length as i64 - 1);
    model
        .soft("kinds")
        .at("all")
        .then(|kinds| 10 * kinds)
        .groups(0..6, 3, one, |_, n| i64::from(n > 0));
    model.soft("peak").largest().at("left").term([0], |it| it[0]).at("right").term([5], |it| it[0]);
    model.pin([2], &[0; 6]).soft("changes").differs_from(&[1, 1, 2, 1, 1, 0], 7);
    let explanation = model.explain(&[1, 1, 2, 1, 1, 2]);
    assert_eq!(
        explanation.to_string(),
        "\
rule     kind  cost  where
pairs    hard     1
                  1  variables 0, 1, 3, 4 share key 4
sums     soft     4
                  4  both: group 0 of variables 0, 1, 3, 4, with a total of 4 from variables 0, 1, 3, 4
runs     hard     1
                  1  first row: a run of 2, at variables 0, 1
kinds    soft    20
                 20  all: the total is 2, at group 1; group 2
peak     soft     2
                  2  the largest is 2, at right: variable 5
pinned   hard     1
                  1  variable 2
changes  soft     7
                  7  variable 5
not feasible: pairs, runs, pinned"
    );
    let peak = &explanation.rule("peak").unwrap().places()[0];
    assert_eq!(
        (&peak.location, peak.name(), peak.inputs()[0].name()),
        (&Location::Largest, None, Some("right"))
    );
}
