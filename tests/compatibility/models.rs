//! Models in all seven forms, with closures that borrow and have no types.

use microbat::prelude::*;
use microbat::{Error, Explanation, Location, Place, Rule, RuleCost, RuleFault};

#[test]
fn queens_are_two_rules() -> Result<(), Error> {
    let n = 30;
    let mut model = Model::new(PermutationSpace::new(n));
    model.hard("rising").distinct(0..n, |row, column| row + column);
    model.hard("falling").distinct(0..n, move |row, column| row + n - column);
    let outcome = model.search(Hybrid::default()).seed(1).run()?;
    let cost: Constrained<i64, i64> = outcome.cost();
    assert!(cost.is_feasible() && model.explain(outcome.best()).to_string().contains("rising"));
    Ok(())
}

#[test]
fn forms_on_slices_add_up() {
    let sizes = [2, 3, 4];
    let mut model = Model::new(IntegerSpace::new(vec![0..=1; 3]));
    let rule: &mut Rule<_> = model.soft(String::from("all"));
    rule.term([0, 1], |values| values.iter().sum()).sum([(0, 10), (2, 20)], |total| total);
    model.hard("bins").groups(
        0..3,
        2,
        |item, bin| Some((bin as usize, sizes[item])),
        |_, load| (load - 5).max(0),
    );
    assert_eq!(model.evaluate(&[1, 0, 1]).unwrap(), Constrained::new(31, 1));

    let explanation: Explanation = model.explain(&[1, 0, 1]);
    let bins: &RuleCost = explanation.broken().next().unwrap();
    assert_eq!((bins.name(), bins.is_hard(), bins.cost()), ("bins", true, 1));
    assert!(matches!(
        bins.places(),
        [Place { location: Location::Group(1), total: Some(6), cost: 1, .. }]
    ));
    assert_eq!(
        (explanation.rule("all"), explanation.rules().len()),
        (explanation.rules().first(), 2)
    );

    model.hard("stray").term(vec![3], |_| 0);
    let fault = RuleFault::Variable { variable: 3, size: 3 };
    assert!(
        matches!(model.explain(&[0; 3]).error(), Some(Error::Rule { rule, fault: it, .. }) if rule == "stray" && *it == fault)
    );
}

#[test]
fn forms_on_lists_add_up_in_floats() {
    let mut model = Model::<_, f64>::with_cost_type(ListsSpace::new(3, 2));
    model.soft("length").links(|from, to| if from.is_none() || to.is_none() { 0.5 } else { 2.0 });
    model.hard("load").loads(|item| item as f64, |_, total| (total - 2.0).max(0.0));
    model.soft("stops").each_list(|list, items| (list * items.len()) as f64);
    assert_eq!(model.evaluate(&[vec![], vec![2, 0, 1]]).unwrap(), Constrained::new(8.0, 1.0));
}

#[test]
fn a_fleet() -> microbat::Result<()> {
    let travel = |_van: usize, from: Option<usize>, to: Option<usize>| i64::from(from != to);
    let window = |_van: usize, stop: Option<usize>| Window::new(0..=stop.map_or(9, |_| 2), 0);
    let mut model = Model::new(ListsSpace::new(4, 2).optional().pairs([(0, 1)]));
    model.soft("road").legs(travel);
    model.soft("lost").left_out(|stop| if stop == 3 { 0 } else { 9 });
    model
        .hard("in time")
        .time_windows(travel, window, |_, times: Timing| times.lateness + times.overtime(5));
    model
        .hard("room")
        .peak_loads(|_| Cargo { delivered: 1, collected: 0 }, |_, peak| (peak - 2).max(0));
    model.hard("range").summaries(
        |_, _| 0,
        travel,
        |a, leg, b| a + leg + b,
        |_, miles: i64| (miles - 3).max(0),
    );
    let outcome = model.search(Hybrid::default()).seed(1).max_evaluations(500).run()?;
    assert_eq!(outcome.cost(), Constrained::feasible(5));
    Ok(())
}
