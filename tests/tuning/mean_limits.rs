//! Limits that must hold on average.

use microbat::OnAverage;
use microbat::prelude::*;

type Day<'a> = &'a (dyn Fn(&[i64], &mut Rng) -> Constrained<i64, OnAverage<[f64; 2]>> + Sync);

fn search<A: Optimizer<IntegerSpace>>(
    day: Day<'_>,
    optimizer: A,
) -> Search<Noisy<Day<'_>>, IntegerSpace, A> {
    Search::new(Noisy::new(day), IntegerSpace::new(vec![0..=1_500; 2]), optimizer).seed(1)
}

/// Demand for each of two goods is below 1,000, and a mean of 5 of each may go unmet. So 900 of each is the least.
fn day(stock: &[i64], rng: &mut Rng) -> Constrained<i64, OnAverage<[f64; 2]>> {
    let unmet = [0, 1].map(|good| (1_000.0 * rng.unit() - stock[good] as f64).max(0.0));
    Constrained::on_average(stock[0] + stock[1], unmet.map(|unmet| unmet - 5.0))
}

#[test]
#[ignore = "slow unless optimised"]
fn the_limits_are_truly_met_at_nearly_the_least_cost() {
    let is_good = |seed: &u64| {
        let outcome =
            search(&day, Hybrid::default()).seed(*seed).max_evaluations(10_000).run().unwrap();
        outcome.best().iter().all(|&stock| stock >= 900) && outcome.cost().value() <= 1.05 * 1_800.0
    };
    assert!((1..=10).filter(is_good).count() >= 9);
}

#[test]
fn the_outcome_has_each_mean_from_its_fresh_samples() {
    let outcome = search(&day, Hybrid::default()).max_evaluations(4_000).run().unwrap();
    assert_eq!((outcome.evaluations(), outcome.limits().len()), (4_000, 2));
    for ((limit, stock), bound) in
        outcome.limits().iter().zip(outcome.best()).zip(outcome.cost().constraints())
    {
        let truth = (1_000 - stock).max(0).pow(2) as f64 / 2_000.0 - 5.0;
        assert!((limit.mean() - truth).abs() <= 4.0 * limit.standard_error());
        assert!(*bound >= limit.mean() + 1.7 * limit.standard_error());
        assert_eq!(limit.samples(), outcome.estimate().unwrap().samples());
    }
    assert_eq!(outcome.to_string().matches("mean limit").count(), 2);
}

#[test]
fn a_limit_that_no_point_meets_is_never_called_met() {
    let hopeless = |stock: &[i64], rng: &mut Rng| {
        Constrained::on_average(stock[0], [0.3 + rng.normal(), -1.0])
    };
    for budget in [1, 2, 5, 30, 300, 2_000] {
        let outcome =
            search(&hopeless, RandomSearch::default()).max_evaluations(budget).run().unwrap();
        assert!(!outcome.is_feasible() && outcome.evaluations() == budget, "{outcome}");
    }
}

#[test]
fn an_event_that_no_sample_shows_is_not_taken_to_be_impossible() {
    // Even the largest stock runs out once in 500 days, which is twice as often as is allowed.
    let rare = |stock: &[i64], rng: &mut Rng| {
        let runs_out = rng.chance(0.002 + 0.5 * (-stock[0] as f64 / 100.0).exp());
        Constrained::on_average(stock[0], [f64::from(runs_out) - 0.001, -1.0])
    };
    for seed in 1..=10 {
        let search = search(&rare, RandomSearch::default()).seed(seed);
        let outcome = search.max_evaluations(600).run().unwrap();
        assert!(!outcome.is_feasible() && outcome.limits()[0].standard_error() > 0.0, "{outcome}");
        assert_eq!(outcome.limits()[1].standard_error(), 0.0);
    }
}

#[test]
fn a_target_or_a_cancel_finds_a_safe_answer_at_hand() {
    let is_safe = |outcome: &Outcome<[i64], _>| {
        outcome.is_feasible() && outcome.best().iter().all(|&stock| stock >= 900)
    };
    let long = || search(&day, Hybrid::default()).max_evaluations(100_000);
    let met = long().target(Constrained::feasible(2_900.0)).run().unwrap();
    assert!(is_safe(&met) && met.evaluations() < 25_000, "{met}");
    assert_eq!(met.stop_reason(), StopReason::Target);

    let mut run = long().start().unwrap();
    while run.progress().evaluations() < 10_000 && run.step() {}
    let cancelled = run.finish().unwrap();
    assert!(is_safe(&cancelled), "{cancelled}");
}

#[test]
fn an_objective_that_is_not_noisy_is_refused() {
    let plain = |stock: &[i64]| day(stock, &mut Rng::new(1));
    let error = optimize(plain, IntegerSpace::new(vec![0..=9; 2]), Hybrid::default()).unwrap_err();
    assert!(error.to_string().contains("wrapped in `Noisy`"), "{error}");
}

#[test]
#[cfg(all(feature = "parallel", feature = "checkpoint"))]
fn threads_a_restart_and_ask_and_tell_give_the_same_answer() {
    use std::time::Duration;

    let facts = |outcome: Outcome<[i64], _>| format!("{:?} {:?}", outcome.best(), outcome.limits());
    let usual = || search(&day, Hybrid::default()).batch(8).max_evaluations(1_500);
    let expected = facts(usual().run().unwrap());
    assert_eq!(facts(usual().threads(2).run().unwrap()), expected);

    let folder = tempfile::tempdir().unwrap();
    let saved = || usual().checkpoint(folder.path().join("stock"), Duration::MAX);
    let mut run = saved().start().unwrap();
    (0..20).for_each(|_| _ = run.step());
    run.finish().unwrap();
    // The second time, the search has ended already.
    assert_eq!([(); 2].map(|()| facts(saved().run().unwrap())), [(); 2].map(|()| expected.clone()));

    let asked = Search::external(IntegerSpace::new(vec![0..=1_500; 2]), Hybrid::default());
    let mut asked = asked.noisy().seed(1).batch(8).max_evaluations(1_500).ask_and_tell().unwrap();
    while let Some(batch) = asked.ask().unwrap() {
        for it in batch {
            let sample = day(it.point(), &mut Rng::new(it.scenario().unwrap()));
            let limits = [0, 1].map(|index| sample.constraints()[index]);
            asked.tell(it.id(), Constrained::on_average(sample.value() as f64, limits)).unwrap();
        }
    }
    assert_eq!(facts(asked.finish().unwrap()), expected);
}
