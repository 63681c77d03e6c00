//! Soft rules as separate objectives.

use microbat::prelude::*;
use microbat::{Error, RuleFault};

use crate::harness::{brute_front, feasible_values, values};

/// Shifts for seven people, with every form that integers take.
fn roster<N: microbat::extend::Number>(of: fn(i64) -> N) -> Model<'static, IntegerSpace, N> {
    let mut model = Model::with_cost_type(IntegerSpace::new(vec![0..=3; 7]).categorical(0..7));
    model.hard("apart").distinct(0..3, |_, shift| shift as usize);
    let seat = move |_, shift| Some((shift as usize, of(1)));
    model.hard("room").groups(0..7, 4, seat, move |_, taken| of(i64::from(taken > of(3))));
    model.soft("pay").sum((0..7).map(|person| (person, of(3 + person as i64))), |pay| pay);
    for person in 0..7 {
        let wish = move |shifts: &[i64]| {
            of((3 - shifts[0]) * (9 - person as i64) + (shifts[0] ^ shifts[1]))
        };
        model.soft("wishes").term([person, (person + 1) % 7], wish);
    }
    model
}

#[test]
#[ignore = "slow unless optimised"]
fn the_front_of_a_model_is_exact_and_its_prices_are_right() {
    let model = roster(|whole| whole);
    let problem = model.pareto(["wishes", "pay"]).unwrap();
    let point = |code: i64| Vec::from_iter((0..7).map(|person| code >> (2 * person) & 3));
    let exact = brute_front(feasible_values(
        (0..1 << 14).map(|code| problem.evaluate(&point(code)).unwrap()),
    ));
    let outcome = problem.search(Hybrid::default()).check_tracker().seed(1).run().unwrap();
    assert!(exact.len() > 10 && outcome.full_evaluations() < outcome.evaluations() / 2);
    assert_eq!(values(outcome.front()), exact);
    let explanation = model.explain(outcome.best());
    assert_eq!(["wishes", "pay"].map(|name| explanation.rule(name).unwrap().cost()), exact[0]);
}

#[test]
fn the_floats_on_a_front_are_recounted() {
    let model = roster(|whole| 0.1 * whole as f64);
    let problem = model.pareto(["pay", "wishes"]).unwrap();
    for budget in [50, 777, 20_000] {
        let outcome = problem
            .search(Hybrid::default())
            .maximize()
            .max_evaluations(budget)
            .seed(1)
            .run()
            .unwrap();
        assert!(outcome.front().iter().all(|it| it.cost() == problem.evaluate(it.point()).ok()));
        assert!(
            outcome.evaluations() == budget && outcome.front().len() > budget.ilog10() as usize
        );
    }
}

#[test]
#[ignore = "slow unless optimised"]
fn routes_trade_their_length_against_their_balance() {
    let place = |stop: Option<usize>| stop.map_or(0, |stop| 10 + stop as i64);
    let mut model = Model::new(ListsSpace::new(8, 4));
    model.hard("load").loads(|_| 1, |_, stops| (stops - 4).max(0));
    model.soft("length").links(move |from, to| (place(from) - place(to)).abs());
    model.soft("balance").each_list(|_, stops| stops.len().pow(2) as i64);
    let problem = model.pareto(["length", "balance"]).unwrap();
    let outcome = problem.search(Hybrid::default()).check_tracker().seed(1).run().unwrap();
    assert_eq!(
        values(outcome.front()),
        [[60, 32], [80, 26], [82, 24], [84, 22], [104, 20], [106, 18], [112, 16]]
    );
}

#[test]
fn the_objectives_are_the_soft_rules_each_once() {
    let mut model = roster(|whole| whole);
    for (names, name, expected) in [
        (["pay", "wihses"], "wihses", RuleFault::NoSuchSoftRule),
        (["pay", "room"], "room", RuleFault::NoSuchSoftRule),
        (["pay", "pay"], "pay", RuleFault::Repeated),
    ] {
        let error = model.pareto(names).unwrap_err();
        assert!(
            matches!(error, Error::Rule { rule, fault, .. } if rule == name && fault == expected)
        );
    }
    assert!(matches!(
        model.pareto(["pay"]),
        Err(Error::Rule { fault: RuleFault::NotAnObjective, .. })
    ));
    model
        .soft("wishes")
        .term([0, 1, 2, 3, 4, 5], |shifts| if shifts[..4] == [3, 2, 1, 3] { i64::MAX } else { 0 });
    let error = model
        .pareto(["pay", "wishes"])
        .unwrap()
        .search(Hybrid::default())
        .seed(1)
        .run()
        .unwrap_err();
    assert!(error.to_string().starts_with("rule `wishes`: a cost or a total overflows"));
}
