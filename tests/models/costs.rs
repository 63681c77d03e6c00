//! Explanations, worked by hand.

use microbat::Location;
use microbat::prelude::*;

#[test]
fn each_form_on_slices_names_its_places() {
    let mut model = Model::new(IntegerSpace::new(vec![0..=2; 10]));
    model.hard("staff").groups(
        0..10,
        3,
        |_, shift| Some((shift as usize, 1)),
        |_, staff| (2 - staff).max(0),
    );
    (0..7).for_each(|at| _ = model.soft("wishes").term([at], move |shift| -(at as i64) - shift[0]));
    model.hard("apart").distinct([9, 0, 4], |_, shift| 5 * shift as usize);
    model.hard("holds").term([], |_| 0);
    model.soft("pay").sum((0..10).map(|at| (at, 3)), |pay| pay);
    let explanation = model.explain(&[1, 0, 0, 0, 1, 0, 0, 0, 0, 1]);
    assert_eq!(
        explanation.to_string(),
        "\
rule    kind  cost  where
staff   hard     2
                 2  group 2 of variables 0, 1, 2, 3, 4, 5, 6, 7 and 2 more, with a total of 0
wishes  soft   -23
                -6  variable 6
                -5  variable 4
                -5  variable 5
                -3  variable 3
                -2  variable 2
                    and 2 more
apart   hard     3
                 3  variables 0, 4, 9 share key 5
holds   hard     0
pay     soft     9
                 9  variables 0, 1, 2, 3, 4, 5, 6, 7 and 2 more, with a total of 9
not feasible: staff, apart"
    );
    assert_eq!(
        explanation.rule("apart").unwrap().places()[0].location,
        Location::Key(5, vec![0, 4, 9])
    );
}

#[test]
fn each_form_on_lists_names_its_places() {
    let mut model = Model::<_, f64>::with_cost_type(ListsSpace::new(2, 2));
    model.soft("length").links(|from, to| from.map_or(0.0, |_| 1.0) + to.map_or(0.25, |_| 0.0));
    model.soft("loads").loads(|_| 1.0 / 3.0, |_, load| load);
    model.soft("idle").each_list(|_, items| f64::from(items.is_empty()));
    assert_eq!(
        format!("{:.2}", model.explain(&[vec![], vec![1, 0]])),
        "\
rule    kind  cost  where
length  soft  2.25
              1.25  item 0 to the end
              1.00  item 1 to item 0
loads   soft  0.67
              0.67  list 1, with a total of 0.67
idle    soft  1.00
              1.00  list 0
feasible"
    );
}

#[test]
fn the_calls_of_a_loop_are_told_apart() {
    let mut model = Model::new(IntegerSpace::new(vec![0..=1; 6]));
    for day in [0..3, 3..6] {
        let shifts = |_, nurse| Some((nurse as usize, 1));
        model.hard("days").groups(day, 2, shifts, |_, shifts| i64::from(shifts % 3 == 0));
    }
    for nurse in 0..2 {
        let shifts = move |_, who| (who == nurse).then_some((0, 1));
        model.soft("nurses").groups(0..6, 1, shifts, |_, shifts| shifts);
    }
    let explanation = model.explain(&[0, 1, 0, 1, 1, 1]);
    assert_eq!(
        explanation.to_string(),
        "\
rule    kind  cost  where
days    hard     2
                 1  group 0 of variables 3, 4, 5, with a total of 0
                 1  group 1 of variables 3, 4, 5, with a total of 3 from variables 3, 4, 5
nurses  soft     6
                 4  call 1: group 0 of variables 0, 1, 2, 3, 4, 5, with a total of 4 from variables 1, 3, 4, 5
                 2  call 0: group 0 of variables 0, 1, 2, 3, 4, 5, with a total of 2 from variables 0, 2
not feasible: days"
    );
    let place = &explanation.rules()[0].places()[0];
    assert_eq!((place.call, place.variables(), place.members()), (1, &[3, 4, 5][..], &[][..]));

    let mut model = Model::new(ListsSpace::new(2, 1));
    for limit in [2, 1] {
        model.hard("loads").loads(|_| 1, move |_, load| (load - limit).max(0));
    }
    let table = model.explain(&[vec![0, 1]]).to_string();
    assert!(table.contains("1  call 1: list 0, with a total of 2"), "{table}");
}

#[test]
fn a_rule_that_is_added_after_a_search_counts_in_the_next() {
    let mut model = Model::new(IntegerSpace::new([0..=9, 0..=9]));
    model.soft("low").sum([(0, 1), (1, 2)], |total| total);
    let best = |model: &Model<_>| {
        model.search(Hybrid::default()).seed(1).check_tracker().run().unwrap().cost()
    };
    assert_eq!(best(&model), Constrained::feasible(0));
    model.hard("low").term([0, 1], |values| (12 - values[0] - values[1]).max(0));
    assert_eq!(best(&model), Constrained::feasible(15));
    assert_eq!(model.explain(&[0, 0]).rules().len(), 2);
}

#[test]
fn a_summary_and_a_full_explanation_show_the_violation() {
    let mut model = Model::new(IntegerSpace::new(vec![1..=1; 7]));
    (0..7).for_each(|variable| _ = model.hard("none").term([variable], |values| values[0]));
    model.soft("first").term([0], |values| 3 * values[0]);
    let outcome = model.search(Hybrid::default()).run().unwrap();
    assert!(outcome.to_string().starts_with("cost         3 (infeasible)\nviolation    7\n"));
    let explanation = model.explain(outcome.best());
    assert!(explanation.to_string().contains("and 2 more"));
    assert!(format!("{explanation:#}").contains("variable 6"));
}
