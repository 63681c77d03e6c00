//! Noise with other optimizers, threads, islands, ask and tell, warm starts and checkpoints.

use microbat::prelude::*;

use crate::harness::{Simulation, bowl, cube, facts, noisy, rough, stormy};

#[test]
fn optimizers_that_know_nothing_of_noise_get_means() {
    fn gap<A: Optimizer<IntegerSpace>>(optimizer: A) -> f64 {
        let outcome = noisy(&rough, optimizer).max_evaluations(20_000).run().unwrap();
        let (estimate, truth) = (outcome.estimate().unwrap(), bowl(outcome.best()));
        assert!(
            outcome.evaluations() == 20_000
                && (estimate.mean() - truth).abs() < 3.0 * estimate.standard_error()
        );
        truth - 10.0
    }
    assert!(gap(SimulatedAnnealing::default()) < 1.0 && gap(RandomSearch::default()) < 4.0);
    assert!(gap(Islands::new(Hybrid::default(), 2)) < 0.3);
}

#[cfg(feature = "parallel")]
#[test]
fn a_seed_repeats_on_any_number_of_threads() {
    repeats_on_threads(&rough);
    repeats_on_threads(&stormy);
}

#[cfg(feature = "parallel")]
fn repeats_on_threads(simulate: Simulation<'_>) {
    let slow = |x: &[i64], rng: &mut Rng| (0..200).map(|_| simulate(x, rng)).last().unwrap();
    let search = || noisy(&slow, Hybrid::default()).max_evaluations(3_000).log_evaluations();
    let expected = facts(&search().threads(1).run().unwrap());
    assert_eq!(facts(&search().threads(4).run().unwrap()), expected);
    assert_eq!(facts(&search().threads(2).all_cores().run().unwrap()), expected);
    let islands = |threads| {
        let search =
            noisy(&slow, Islands::new(Hybrid::default(), 3).interval(300)).max_evaluations(3_000);
        facts(&search.threads(threads).log_evaluations().run().unwrap())
    };
    assert_eq!(islands(3), islands(1));
}

#[test]
fn ask_and_tell_gives_the_result_of_a_run() {
    let cases: [(Simulation, u64); 3] = [(&rough, 150), (&rough, 2_000), (&stormy, 2_000)];
    for (simulate, budget) in cases {
        let search = Search::external(cube(4, 100), Hybrid::default()).noisy().seed(1).batch(8);
        let mut search = search.max_evaluations(budget).log_evaluations().ask_and_tell().unwrap();
        while let Some(candidates) = search.ask().unwrap() {
            for it in candidates.iter().rev() {
                search
                    .tell(it.id(), simulate(it.point(), &mut Rng::new(it.scenario().unwrap())))
                    .unwrap();
            }
        }
        let run =
            noisy(simulate, Hybrid::default()).batch(8).max_evaluations(budget).log_evaluations();
        assert_eq!(facts(&search.finish().unwrap()), facts(&run.run().unwrap()));
    }
}

#[test]
fn a_warm_start_is_built_on_and_a_known_cost_is_not_believed() {
    for budget in [60, 1_500] {
        let search = noisy(&rough, Hybrid::default()).start_from([[30; 4]]).max_evaluations(budget);
        let outcome = search.start_from_known([([90; 4], -5.0)]).target(0.0).run().unwrap();
        assert!(outcome.cost() > 8.0 && bowl(outcome.best()) < 12.0, "{outcome}");
    }
}

#[cfg(feature = "checkpoint")]
mod checkpoints {
    use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
    use std::time::Duration;

    use super::*;

    #[test]
    fn a_search_that_is_cut_anywhere_ends_as_an_unbroken_one() {
        let cases: [(Simulation, u64, [u64; 6]); 3] = [
            (&rough, 4_000, [1, 250, 1_000, 1_700, 3_750, 3_900]),
            (&stormy, 4_000, [1, 250, 1_000, 1_700, 3_750, 3_900]),
            (&rough, 200, [1, 9, 90, 160, 180, 199]),
        ];
        for (simulate, budget, cuts) in cases {
            let (folder, calls) = (tempfile::tempdir().unwrap(), AtomicU64::new(0));
            let sitting = |cut: u64| {
                let cancel = Cancel::new();
                let cutting = |x: &[i64], rng: &mut Rng| {
                    if calls.fetch_add(1, Relaxed) + 1 >= cut {
                        cancel.cancel();
                    }
                    simulate(x, rng)
                };
                let search =
                    noisy(&cutting, Hybrid::default()).max_evaluations(budget).log_evaluations();
                search
                    .cancel_with(&cancel)
                    .checkpoint(folder.path().join("noisy"), Duration::MAX)
                    .run()
                    .unwrap()
            };
            for cut in cuts {
                let outcome = sitting(cut);
                assert_eq!(outcome.estimate().map(|it| it.mean()), Some(outcome.cost()));
            }
            let unbroken =
                noisy(simulate, Hybrid::default()).max_evaluations(budget).log_evaluations();
            let expected = facts(&unbroken.run().unwrap());
            assert_eq!([(); 2].map(|()| facts(&sitting(u64::MAX))), [&*expected; 2]);
        }
    }

    #[test]
    fn a_finished_search_goes_on_with_more_budget_but_not_as_a_plain_one() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("noisy");
        let run = |budget| {
            noisy(&rough, Hybrid::default())
                .max_evaluations(budget)
                .checkpoint(&path, Duration::MAX)
                .run()
                .unwrap()
        };
        let [first, second] = [300, 20_000].map(run);
        let [few, many] = [&first, &second].map(|it| it.estimate().unwrap().samples());
        assert!((30..40).contains(&few) && (800..810).contains(&many));
        assert!(bowl(second.best()) < 10.2);
        let error = crate::harness::plain(&bowl, cube(4, 100))
            .checkpoint(&path, Duration::MAX)
            .run()
            .unwrap_err();
        assert!(error.to_string().contains("not noisy"), "{error}");
    }
}
