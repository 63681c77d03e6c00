//! Noise whose typical sample misleads: rare losses, failures and random violations.

use microbat::prelude::*;

use crate::harness::{Simulation, cube, median};

type Risky<'a, P> = &'a (dyn Fn(&P, &mut Rng) -> Constrained<f64> + Sync);

fn on_reals(
    simulate: Risky<'_, [f64]>,
    variables: usize,
    budget: u64,
    seed: u64,
) -> Outcome<[f64], Constrained<f64>> {
    let space = RealSpace::new(vec![0.0..=1.0; variables]);
    let search = Search::new(Noisy::new(simulate), space, Hybrid::default());
    search.seed(seed).max_evaluations(budget).run().unwrap()
}

/// Its mean is 2.5 x² - x, which is least at 0.2. The typical sample is least at 1.
fn rare_loss(x: f64, chance: f64, rng: &mut Rng) -> f64 {
    f64::from(rng.chance(chance)) * 2.5 * x * x / chance - x
}

#[test]
fn a_rare_loss_counts_for_its_mean_at_any_scale() {
    for (chance, scale) in [(0.05, 1.0), (0.2, 1e-170), (0.5, 1e160)] {
        let simulate =
            |x: &[f64], rng: &mut Rng| Constrained::feasible(scale * rare_loss(x[0], chance, rng));
        let misses = (1..=5).map(|seed| {
            let outcome = on_reals(&simulate, 1, 10_000, seed);
            let error = outcome.estimate().unwrap().standard_error() / scale;
            assert!((1e-4..0.1).contains(&error), "{error}");
            (outcome.best()[0] - 0.2).abs()
        });
        assert!(median(misses) < 0.06, "{chance}");
    }
}

#[test]
fn a_loss_that_strikes_all_points_together_is_weighed_on_few_samples() {
    for (chance, variables, budget) in [(0.01, 1, 10_000), (0.05, 5, 10_000), (0.05, 1, 1_000)] {
        let simulate = |x: &[f64], rng: &mut Rng| {
            let luck = rng.bits();
            let losses = x.iter().map(|&x| rare_loss(x, chance, &mut Rng::new(luck)));
            Constrained::feasible(losses.sum())
        };
        let misses = (1..=7).map(|seed| {
            let outcome = on_reals(&simulate, variables, budget, seed);
            outcome.best().iter().map(|x| (x - 0.2).abs()).fold(0.0, f64::max)
        });
        let miss = median(misses);
        assert!(miss < 0.08, "{miss} at a chance of {chance}, {variables} variables and {budget}");
    }
}

#[test]
#[ignore = "slow unless optimised"]
fn the_default_stop_waits_until_a_rare_loss_is_weighed() {
    let simulate: Simulation = &|x, rng| rare_loss(x[0] as f64 / 100.0, 0.05, rng);
    let chosen = (1..=5).map(|seed| {
        let search = Search::new(Noisy::new(simulate), cube(1, 100), Hybrid::default());
        search.seed(seed).run().unwrap().best()[0]
    });
    let chosen = Vec::from_iter(chosen);
    assert!(chosen.iter().all(|x| (14..=27).contains(x)), "{chosen:?}");
}

#[test]
fn spares_are_kept_for_the_one_day_in_ten_that_needs_them() {
    let simulate = |x: &[f64], rng: &mut Rng| {
        let (spares, demand) = (20.0 * x[0], if rng.chance(0.1) { 12.0 } else { 2.0 });
        Constrained::feasible(spares + 100.0 * f64::max(demand - spares, 0.0))
    };
    let spares = |budget, seed| 20.0 * on_reals(&simulate, 1, budget, seed).best()[0];
    assert!((11.9..15.0).contains(&median((1..=5).map(|seed| spares(1_000, seed)))));
    let chosen = Vec::from_iter((1..=9).map(|seed| spares(10_000, seed)));
    assert!(chosen.iter().all(|spares| (11.9..13.5).contains(spares)), "{chosen:?}");
    assert!(median(chosen) < 12.3);
}

#[test]
fn another_optimizer_sees_the_rare_loss_in_its_means() {
    let simulate: Simulation = &|x, rng| rare_loss(x[0] as f64 / 100.0, 0.05, rng);
    let chosen = (1..=5).map(|seed| {
        let search = Search::new(Noisy::new(simulate), cube(1, 100), RandomSearch::default());
        search.seed(seed).max_evaluations(10_000).run().unwrap().best()[0] as f64
    });
    let chosen = Vec::from_iter(chosen);
    assert!((10.0..35.0).contains(&median(chosen.clone())), "{chosen:?}");
}

#[test]
fn labels_are_insured_where_the_mean_loss_is_above_the_premium() {
    // Insurance costs 1. The mean loss is 3 for the even items, and 0.2 for the odd ones.
    let simulate: Simulation = &|insured, rng| {
        let storm = f64::from(rng.chance(0.05)) / 0.05;
        let cost =
            |(item, &is): (usize, &i64)| if is == 1 { 1.0 } else { storm * [3.0, 0.2][item % 2] };
        insured.iter().enumerate().map(cost).sum()
    };
    let space = cube(6, 1).categorical(0..6);
    let search = Search::new(Noisy::new(simulate), space, Hybrid::default());
    assert_eq!(search.seed(1).max_evaluations(8_000).run().unwrap().best(), [1, 0, 1, 0, 1, 0]);
}

#[test]
fn a_point_that_mostly_fails_is_not_recommended() {
    let train = |x: &[f64], rng: &mut Rng| {
        let (luck, noise) = (rng.unit(), 0.01 * rng.normal());
        let diverges = x[0] > 0.5 && luck < 0.9;
        Constrained::feasible(if diverges { f64::NAN } else { 1.0 - 0.1 * x[0] + noise })
    };
    for (budget, seed) in [100, 300, 3_000].into_iter().cycle().zip(0..12) {
        let outcome = on_reals(&train, 2, budget, seed);
        assert!(outcome.best()[0] <= 0.5, "{outcome}");
        assert_eq!(outcome.estimate().unwrap().failure_share(), 0.0);
    }
}

#[test]
fn the_outcome_gives_a_share_of_failures_that_cannot_be_avoided() {
    let flaky = |x: &[f64], rng: &mut Rng| {
        Constrained::feasible(if rng.chance(0.25) { f64::NAN } else { x[0] })
    };
    let outcome = on_reals(&flaky, 1, 6_000, 1);
    assert!((outcome.estimate().unwrap().failure_share() - 0.25).abs() < 0.1, "{outcome}");
    assert!(outcome.best()[0] < 0.05 && outcome.to_string().contains("that failed"));
}

#[test]
fn a_random_constraint_is_kept_with_a_margin() {
    // The first variable has a floor that varies. The second has none, and is to stay at its best.
    let stock = |x: &[f64], rng: &mut Rng| {
        Constrained::new(x[0] + (x[1] - 0.7).abs(), 0.2 + 0.05 * rng.normal() - x[0])
    };
    for seed in 1..=5 {
        let outcome = on_reals(&stock, 2, 10_000, seed);
        let [level, other] = *outcome.best() else { panic!("it has two variables") };
        assert!(outcome.is_feasible() && (0.35..0.7).contains(&level), "{outcome}");
        assert!((other - 0.7).abs() < 0.15, "{outcome}");
    }
}

#[test]
fn a_rule_that_is_broken_now_and_then_is_kept_without_a_slope_to_follow() {
    let brittle = |x: &[f64], rng: &mut Rng| {
        Constrained::new(x[0] + x[1], f64::from(rng.chance(0.1) && x[0] < 0.6))
    };
    for seed in 1..=8 {
        let outcome = on_reals(&brittle, 2, 2_000, seed);
        assert!(outcome.is_feasible() && outcome.best()[0] >= 0.6, "{outcome}");
    }
}

#[test]
fn a_random_constraint_that_is_far_away_moves_nothing() {
    let slack = |x: &[f64], rng: &mut Rng| {
        Constrained::new((x[0] - 0.7).abs(), 0.2 + 0.05 * rng.normal() - x[0])
    };
    for seed in 1..=5 {
        let outcome = on_reals(&slack, 1, 4_000, seed);
        assert!(outcome.is_feasible() && (outcome.best()[0] - 0.7).abs() < 0.01, "{outcome}");
    }
}
