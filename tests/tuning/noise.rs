//! What a noisy search finds and reports.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use microbat::prelude::*;

use crate::harness::{Simulation, bowl, cube, median, noisy, plain, rough};

#[test]
fn the_gap_is_under_half_that_of_a_mean_of_ten() {
    let ours = (1..=7).map(|seed| {
        let search = noisy(&rough, Hybrid::default()).seed(seed).max_evaluations(20_000);
        bowl(search.run().unwrap().best()) - 10.0
    });
    let averaged = (1..=7).map(|seed| {
        let rng = Mutex::new(Rng::new(seed));
        let mean =
            |x: &[i64]| (0..10).map(|_| rough(x, &mut rng.lock().unwrap())).sum::<f64>() / 10.0;
        bowl(plain(&mean, cube(4, 100)).seed(seed).max_evaluations(2_000).run().unwrap().best())
            - 10.0
    });
    assert!(median(ours) < median(averaged) / 2.0);
}

#[test]
fn it_is_the_mean_that_is_minimised_and_not_the_median() {
    // Each unit costs 1, and each that is missing 10. The mean demand is 20, and its median 14.
    let stock = |x: &[i64], rng: &mut Rng| {
        let cost = |&units: &i64| {
            units as f64 + 10.0 * (-20.0 * (1.0 - rng.unit()).ln() - units as f64).max(0.0)
        };
        x.iter().map(cost).sum()
    };
    let outcome = noisy(&stock, Hybrid::default()).max_evaluations(20_000).run().unwrap();
    assert!(outcome.best().iter().all(|units| (36..=56).contains(units)), "{outcome}");
}

#[test]
fn noise_that_falls_with_the_cost_is_followed_all_the_way_down() {
    // Two genes belong just inside their bounds.
    let miss = |x: &[i64]| -> i64 {
        x.iter().zip([300, 40_000, 70_000, 99_000]).map(|(gene, best)| (gene - best).pow(2)).sum()
    };
    let simulate: Simulation = &|x, rng| miss(x) as f64 * (rough(x, rng) - bowl(x)).exp().sqrt();
    let misses = (1..=5).map(|seed| {
        let search = Search::new(Noisy::new(simulate), cube(4, 100_000), Hybrid::default());
        miss(search.seed(seed).max_evaluations(8_000).run().unwrap().best()) as f64
    });
    let typical = median(misses);
    assert!(typical < 100.0, "{typical}");
}

#[test]
fn noise_that_all_points_share_hides_nothing() {
    let tour = |order: &[usize], rng: &mut Rng| {
        order.windows(2).map(|pair| pair[0].abs_diff(pair[1])).sum::<usize>() + rng.below(1_000)
    };
    let search = Search::new(Noisy::new(tour), PermutationSpace::new(20), Hybrid::default());
    let outcome = search.seed(1).max_evaluations(10_000).run().unwrap();
    assert!(outcome.best().windows(2).all(|pair| pair[0].abs_diff(pair[1]) == 1));
}

#[test]
fn the_estimate_is_unbiased_and_its_error_is_honest() {
    let errors = Vec::from_iter((1..=200).map(|seed| {
        let search = noisy(&rough, Hybrid::default()).seed(seed).max_evaluations(1_500);
        let outcome = search.run().unwrap();
        let estimate = outcome.estimate().unwrap();
        assert_eq!(estimate.mean(), outcome.cost());
        (estimate.mean() - bowl(outcome.best())) / estimate.standard_error()
    }));
    assert!((errors.iter().sum::<f64>() / 200.0).abs() < 0.2);
    assert!((180..200).contains(&errors.iter().filter(|error| error.abs() < 2.0).count()));
}

#[test]
fn any_budget_is_spent_exactly_and_ends_on_fresh_samples_of_the_best() {
    for (budget, batch) in
        [1, 2, 3, 7, 30, 200, 700, 1_001, 5_000].into_iter().zip([1, 8].into_iter().cycle())
    {
        let calls = Mutex::new(Vec::new());
        let watched = |x: &[i64], rng: &mut Rng| {
            calls.lock().unwrap().push((x.to_vec(), rng.clone().bits()));
            rough(x, rng)
        };
        let search = noisy(&watched, Hybrid::default()).max_evaluations(budget).batch(batch);
        let outcome = search.log_evaluations().run().unwrap();
        let (calls, samples) =
            (calls.lock().unwrap(), outcome.estimate().unwrap().samples() as usize);
        assert_eq!([calls.len() as u64, outcome.evaluations()], [budget; 2]);
        assert!(
            samples as u64 >= budget / 25 && outcome.stop_reason() == StopReason::MaxEvaluations
        );
        let (earlier, last) = calls.split_at(calls.len() - samples);
        assert!(
            last.iter()
                .all(|(x, stream)| x == outcome.best() && earlier.iter().all(|it| it.1 != *stream))
        );
        let sum: f64 = outcome.log()[earlier.len()..].iter().flat_map(Solution::cost).sum();
        assert!((sum / samples as f64 - outcome.cost()).abs() < 1e-9);
        assert_eq!(outcome.history().last().map(|last| last.cost), Some(outcome.cost()));
        assert!(
            outcome.history().is_sorted_by(|a, b| a.cost > b.cost && a.evaluations < b.evaluations)
        );
    }
}

#[test]
fn luck_never_meets_a_target_and_a_true_mean_does() {
    for seed in 1..=10 {
        let search = || noisy(&rough, Hybrid::default()).seed(seed).max_evaluations(5_000);
        assert_eq!(search().target(9.8).run().unwrap().stop_reason(), StopReason::MaxEvaluations);
        let met = search().target(12.0).run().unwrap();
        assert!(met.stop_reason() == StopReason::Target && bowl(met.best()) < 12.0);
    }
}

#[test]
fn every_other_stop_leaves_an_estimate() {
    let search = || noisy(&rough, Hybrid::default());
    let stalled = search().run().unwrap();
    assert!(stalled.stop_reason() == StopReason::Stalled && bowl(stalled.best()) < 10.3);
    assert!(stalled.estimate().unwrap().samples() > stalled.evaluations() / 40);
    let counted = search().max_iterations(40).run().unwrap();
    assert_eq!((counted.stop_reason(), counted.iterations()), (StopReason::MaxIterations, 40));
    assert!(counted.estimate().unwrap().samples() > counted.evaluations() / 40);
    assert_eq!(search().start().unwrap().finish().unwrap().estimate().unwrap().samples(), 1);

    let calls = std::sync::Arc::new(AtomicU64::new(0));
    let counted = |x: &[i64], rng: &mut Rng| (calls.fetch_add(1, Relaxed), rough(x, rng)).1;
    let (clock, limit) = (calls.clone(), std::time::Duration::from_millis(10_000));
    let timed = noisy(&counted, Hybrid::default())
        .clock(move || limit / 10_000 * clock.load(Relaxed) as u32);
    let timed = timed.time_limit(limit).run().unwrap();
    assert!(timed.stop_reason() == StopReason::TimeLimit && bowl(timed.best()) < 10.3);
    assert!(timed.estimate().unwrap().samples() > 300);
}

#[test]
fn a_constrained_mean_is_maximised_through_failed_samples() {
    let profit = |x: &[i64], rng: &mut Rng| match rng.below(50) {
        0 => Err("it crashed"),
        luck => Ok(Constrained::new(2 * x[0] + x[1] + luck as i64 * (x[0] % 2), x[0] + x[1] - 120)),
    };
    let is_right = |&seed: &u64| {
        let search = Search::new(Noisy::new(profit), cube(2, 100), Hybrid::default()).maximize();
        let outcome = search.tolerate_failures().seed(seed).max_evaluations(10_000).run().unwrap();
        assert!(outcome.is_feasible() && outcome.failed_evaluations() > 0);
        outcome.best() == [99, 21] && (outcome.cost().value() - 244.0).abs() < 2.0
    };
    // About one run in 17 ends at the second best point.
    assert!((1..=20).filter(is_right).count() >= 17);
}

#[test]
fn settings_that_need_one_cost_for_a_point_are_refused_by_name() {
    let search = || noisy(&rough, Hybrid::default());
    for (name, search) in [("`cache`", search().cache(9)), ("`keep_best`", search().keep_best(9))] {
        let message = search.run().unwrap_err().to_string();
        assert!(message.contains(name) && message.contains("`Noisy`"));
    }
    let error = noisy(&|_, _| f64::NAN, Hybrid::default()).max_evaluations(300).run().unwrap_err();
    assert!(matches!(error.error(), microbat::Error::NoCost { evaluations: 300, .. }));
}

#[test]
fn a_lone_point_is_estimated() {
    let search = Search::new(Noisy::new(&rough as Simulation), cube(2, 0), Hybrid::default());
    let outcome = search.seed(1).max_evaluations(400).run().unwrap();
    assert_eq!(outcome.estimate().unwrap().samples(), 400);
    assert!((outcome.cost() - 28.0).abs() < 0.3);
}

#[test]
fn loud_skewed_noise_on_a_small_budget_is_not_ranked_by_luck() {
    // Too few staff are cheap on a quiet day, but the best mean is at 30.
    let staffing =
        |x: &[i64], rng: &mut Rng| (10 * x[0] + 40 * (rng.below(40) as i64 - x[0]).max(0)) as f64;
    let chosen = (1..=15).map(|seed| {
        let search =
            Search::new(Noisy::new(&staffing as Simulation), cube(1, 60), Hybrid::default());
        search.seed(seed).max_evaluations(200).run().unwrap().best()[0] as f64
    });
    assert!((24.0..36.0).contains(&median(chosen)));
}

#[test]
fn a_run_of_lucky_samples_does_not_meet_a_target() {
    let lost =
        |x: &[i64], rng: &mut Rng| f64::from(rng.chance(0.1 + (x[0] - 30).abs() as f64 / 60.0));
    for seed in 1..=60 {
        let outcome =
            noisy(&lost, Hybrid::default()).seed(seed).target(0.01).max_evaluations(3_000).run();
        assert_eq!(outcome.unwrap().stop_reason(), StopReason::MaxEvaluations);
    }
}

#[test]
fn a_limit_on_iterations_does_not_make_each_longer_than_the_last() {
    let outcome = noisy(&rough, Hybrid::default()).max_iterations(60).run().unwrap();
    assert!(outcome.iterations() <= 61 && outcome.evaluations() < 1_000_000, "{outcome}");
    assert!(bowl(outcome.best()) < 11.0, "{outcome}");
}

#[test]
fn a_parabola_under_loud_noise_is_placed_as_well_as_least_squares_would() {
    let sample = |x: &[i64], rng: &mut Rng| {
        (x[0] as f64 / 1e3 - 2.0).powi(2) + 10.0 * Rng::new(rng.bits() ^ x[0] as u64).normal()
    };
    // A fit to as many even samples misses by 80 and by 20 in the median.
    for (budget, most) in [(100, 160.0), (1_000, 40.0)] {
        let miss = |seed| {
            let simulation: crate::harness::Simulation<'_> = &sample;
            let search = Search::new(
                Noisy::new(simulation),
                IntegerSpace::new([-10_000..=10_000]),
                Hybrid::default(),
            );
            (search.seed(seed).max_evaluations(budget).run().unwrap().best()[0] - 2_000).abs()
                as f64
        };
        assert!(median((1..=21).map(miss)) < most);
    }
}
