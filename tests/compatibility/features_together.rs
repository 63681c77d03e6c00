//! Whole programs that use several features of 0.2 at once.

use std::cmp::Reverse;

use microbat::prelude::*;

#[test]
fn a_delivery_plan_keeps_its_time_windows() -> microbat::Result<()> {
    // Customers along one road from the depot, with the times at which they open and close.
    let customers: [(f64, f64, f64); 4] =
        [(1.0, 20.0, 25.0), (2.0, 0.0, 5.0), (-3.0, 0.0, 5.0), (-4.0, 10.0, 15.0)];
    let at = |stop: Option<usize>| stop.map_or(0.0, |customer| customers[customer].0);
    let leg = |from, to| (at(from) - at(to)).abs();
    let mut model = Model::<_, f64>::with_cost_type(ListsSpace::new(4, 2));
    model.soft("distance").links(leg);
    model.hard("capacity").loads(|_| 1.0, |_, load| (load - 2.0).max(0.0));
    model.hard("windows").each_list(|_, route| {
        let (mut time, mut late, mut from) = (0.0, 0.0, None);
        for &customer in route {
            let (_, opens, closes) = customers[customer];
            time = opens.max(time + leg(from, Some(customer)));
            late += (time - closes).max(0.0);
            from = Some(customer);
        }
        late
    });
    let outcome = model.search(Hybrid::default()).seed(1).max_evaluations(3_000).run()?;
    assert!(outcome.best().contains(&vec![1, 0]) && outcome.best().contains(&vec![2, 3]));
    assert!(format!("{:#.1}", model.explain(outcome.best())).contains("12.0"));
    Ok(())
}

#[test]
fn named_parameters_are_traded_off() -> microbat::Result<()> {
    let space = ParameterSpace::new().integer("depth", 1..=4).choice("metal", ["steel", "lead"]);
    let beam = |p: &Parameters| {
        let mass = p.integer("depth") * if p.choice("metal") == "steel" { 8 } else { 11 };
        Constrained::new(Pareto((mass, Reverse(p.integer("depth").pow(3)))), 2 - p.integer("depth"))
    };
    let outcome = Search::new(beam, space, Hybrid::default()).seed(1).max_evaluations(20).run()?;
    assert!(outcome.front().iter().map(|it| it.point().integer("depth")).eq(2..=4));
    let csv = outcome.front_csv(["mass", "stiffness"])?;
    assert_eq!(csv.lines().nth(1), Some("16,8,2,\"steel\""));
    Ok(())
}

#[test]
fn a_noisy_job_is_tuned_on_a_small_budget() -> microbat::Result<()> {
    let space = ParameterSpace::new().log_real("rate", 1e-6..=1.0).choice("unit", ["relu", "gelu"]);
    let train = |p: &Parameters, rng: &mut Rng| {
        f64::from(p.choice("unit") == "relu") + 0.01 * (p.real("rate") + rng.normal())
    };
    let search = Search::new(Noisy::new(train), space, Hybrid::default());
    let outcome = search.seed(1).max_evaluations(60).log_evaluations().run()?;
    assert!(outcome.best().choice("unit") == "gelu" && outcome.estimate().is_some());
    assert_eq!(outcome.log_csv()?.lines().count(), 61);
    Ok(())
}
