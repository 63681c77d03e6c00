//! Budgets of up to a thousand evaluations.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use microbat::prelude::*;
use microbat::{HybridPart, Point};

use crate::harness::{Plain, bowl, cube, facts, median, plain};

fn distinct<P: ?Sized + Point>(log: &[Solution<P, f64>]) -> usize {
    BTreeSet::from_iter(log.iter().map(|it| format!("{:?}", it.point()))).len()
}

#[test]
fn no_point_is_paid_for_twice_while_others_remain() {
    for (most, budget, batch) in
        [(5, 1_000, 1), (5, 1_000, 8), (3, 300, 1), (2, 600, 5), (1, 20, 3)]
    {
        let search = plain(&bowl, cube(4, most)).max_evaluations(budget).batch(batch);
        let outcome = search.log_evaluations().run().unwrap();
        let points = (most as u64 + 1).pow(4);
        // Unless every point has been tried, the last evaluation checks the answer.
        let (all, new) = if points < budget { (points, points) } else { (budget, budget - 1) };
        assert_eq!((outcome.evaluations(), distinct(outcome.log()) as u64), (all, new));
        assert_eq!(outcome.stop_reason() == StopReason::Exhausted, points < budget);
    }
    let disorder =
        |order: &[usize]| order.windows(2).filter(|pair| pair[0] > pair[1]).count() as f64;
    for (items, new) in [(5, 120), (7, 999)] {
        let search = plain(&disorder, PermutationSpace::new(items)).max_evaluations(1_000);
        let outcome = search.log_evaluations().run().unwrap();
        assert_eq!((outcome.cost(), distinct(&outcome.log()[..new])), (0.0, new));
    }
}

#[test]
fn the_first_points_are_spread_along_every_variable() {
    let search = plain(&bowl, cube(3, 999)).max_evaluations(100).log_evaluations();
    let outcome = search.run().unwrap();
    for gene in 0..3 {
        let eighths = outcome.log()[..16].iter().map(|it| it.point()[gene] / 125);
        assert_eq!(BTreeSet::from_iter(eighths).len(), 8);
    }
}

#[test]
fn the_model_is_far_ahead_of_a_descent_and_finds_the_same_point_on_another_scale() {
    let run = |cost: Plain<[i64]>, optimizer: &Hybrid, seed| {
        let search = Search::new(cost, cube(6, 100), optimizer.clone());
        search.seed(seed).max_evaluations(80).run().unwrap().into_best()
    };
    let [with, without] = [Hybrid::default(), Hybrid::default().without(HybridPart::Surrogate)];
    let gap = |optimizer| median((1..=5).map(|seed| bowl(&run(&bowl, optimizer, seed)) - 10.0));
    assert!(gap(&with) < gap(&without) / 5.0);
    assert_eq!(run(&|x| (bowl(x) / 8.0).exp2() * 1e30, &with, 1), run(&bowl, &with, 1));
}

#[test]
fn costs_that_are_flat_infinite_or_nan_do_not_upset_the_model() {
    let patchy = |x: &[i64]| match x[0] {
        0..20 => f64::NAN,
        20..50 => bowl(x),
        50..70 => f64::INFINITY,
        _ => 1e300,
    };
    assert!(plain(&patchy, cube(3, 100)).max_evaluations(150).run().unwrap().cost() < 10.1);
    let flat = plain(&|_| 1.0, cube(3, i64::MAX)).max_evaluations(150).log_evaluations();
    assert_eq!(distinct(flat.run().unwrap().log()), 149);
}

#[test]
fn ask_and_tell_gets_full_batches_and_the_result_of_a_run() {
    for (batch, budget) in [(4, 100), (16, 640)] {
        let search = Search::external(cube(4, 100), Hybrid::default()).seed(1).log_evaluations();
        let mut search = search.batch(batch).max_evaluations(budget).ask_and_tell().unwrap();
        let mut asked = 0;
        while let Some(candidates) = search.ask().unwrap() {
            asked += candidates.len() as u64;
            // The check of the answer takes the last place of the last batch.
            assert!(
                !candidates.is_empty() && (candidates.len() % batch == 0 || asked >= budget - 1)
            );
            candidates.iter().rev().for_each(|it| search.tell(it.id(), bowl(it.point())).unwrap());
        }
        let run = plain(&bowl, cube(4, 100)).batch(batch).max_evaluations(budget).log_evaluations();
        #[cfg(feature = "parallel")]
        let run = run.threads(3);
        assert_eq!(facts(&search.finish().unwrap()), facts(&run.run().unwrap()));
    }
}

#[test]
fn slow_evaluations_under_a_time_limit_are_a_small_budget() {
    let calls = Arc::new(AtomicU64::new(0));
    let counted = |x: &[i64]| (calls.fetch_add(1, Relaxed), bowl(x)).1;
    let clock = Arc::clone(&calls);
    let search =
        plain(&counted, cube(6, 100)).clock(move || Duration::from_secs(60 * clock.load(Relaxed)));
    let outcome = search.time_limit(Duration::from_secs(6_000)).run().unwrap();
    assert_eq!((outcome.evaluations(), outcome.iterations()), (100 + 1, 100));
    assert!(outcome.cost() < 10.5);
}

#[test]
fn known_costs_are_learnt_from_and_only_the_best_is_evaluated() {
    let (space, rng) = (cube(6, 100), &mut Rng::new(1));
    let mut points = Vec::from_iter((0..60).map(|_| space.sample(rng)));
    points.sort_by(|a, b| bowl(a).total_cmp(&bowl(b)));
    let gap = |known: &[Vec<i64>]| {
        median((1..=15).map(|seed| {
            let search =
                plain(&bowl, space.clone()).seed(seed).max_evaluations(15).log_evaluations();
            let outcome =
                search.start_from_known(known.iter().map(|x| (&x[..], bowl(x)))).run().unwrap();
            let evaluated = &outcome.log()[known.len()..];
            assert!(evaluated[1..].iter().all(|it| known.iter().all(|x| x != it.point())));
            assert_eq!(
                (outcome.history()[0].evaluations, outcome.history()[0].cost),
                (1, bowl(&known[0]))
            );
            outcome.cost() - 10.0
        }))
    };
    assert!(gap(&points) < gap(&points[..1]) / 2.0);
}

#[test]
fn a_start_within_vast_bounds_is_improved_at_its_own_scale() {
    let near = |x: &[f64]| (x[0] - 3.0).abs() + (x[1] + 2.0).abs();
    let search = plain(&near, RealSpace::new(vec![f64::MIN..=f64::MAX; 2]));
    assert!(search.start_from([[0.0; 2]]).max_evaluations(300).run().unwrap().cost() < 0.1);
}

#[test]
#[ignore = "slow unless optimised"]
fn a_choice_that_is_best_only_when_it_is_tuned_is_found() {
    // Each method has a setting of its own, and the best method is the most sensitive to it.
    let space = IntegerSpace::new([0..=2, 0..=999, 0..=999, 0..=999, 0..=999]).categorical([0]);
    let cost = |x: &[i64]| {
        let (floor, steepness) = [(2.0, 2.0), (1.5, 10.0), (1.0, 100.0)][x[0] as usize];
        let miss = |value: i64, best: i64| ((value - best) as f64 / 1e3).powi(2);
        let best = 800 - 300 * x[0];
        floor + steepness * (miss(x[1 + x[0] as usize], best) + miss(x[4], best))
    };
    let is_found = |seed: &u64| {
        plain(&cost, space.clone()).seed(*seed).max_evaluations(200).run().unwrap().best()[0] == 2
    };
    let found = (1..=20).filter(is_found).count();
    assert!(found >= 12, "{found}");
}

#[test]
fn quick_evaluations_under_a_time_limit_are_soon_known_to_be_quick() {
    let search = plain(&|order: &[usize]| order[0] as f64, PermutationSpace::new(200));
    let mut run = search.time_limit(Duration::from_secs(3_600)).start().unwrap();
    assert!(run.step() && run.progress().evaluations() <= 16);
}
