//! A bad setting or an absurd size gets a typed error that names it, before any evaluation.

use std::time::Duration;

use microbat::prelude::*;
use microbat::{MAX_POPULATION, MAX_SIZE};

use crate::harness::{Case, Report, subject};
use crate::subjects;

#[test]
fn bad_limits_and_absurd_sizes_are_refused() {
    let good = Case::default;
    for subject in subjects::chosen() {
        for (setting, case) in [
            ("max_evaluations", Case { max_evaluations: Some(0), ..good() }),
            ("max_iterations", Case { max_iterations: Some(0), ..good() }),
            ("stall_limit", Case { stall_limit: Some(0), ..good() }),
            ("time_limit", Case { time_limit: Some(Duration::ZERO), ..good() }),
            ("target", Case { target: Some(f64::NAN), ..good() }),
            ("batch", Case { batch: 0, ..good() }),
            ("batch", Case { batch: usize::MAX, ..good() }),
            ("batch", Case { batch: MAX_POPULATION, size: 1_000, ..good() }),
            ("size", Case { size: MAX_SIZE + 1, ..good() }),
            ("size", Case { size: usize::MAX, ..good() }),
            #[cfg(feature = "parallel")]
            ("threads", Case { threads: Some(0), ..good() }),
            #[cfg(feature = "parallel")]
            ("threads", Case { threads: Some(usize::MAX), ..good() }),
        ] {
            subject.run(&case).assert_refused(setting);
        }
    }
}

#[test]
fn a_batch_may_exceed_the_budget_and_the_space() {
    for subject in subjects::chosen() {
        let summary = subject.solve(&Case { size: 3, batch: 1_000, ..Case::default() });
        let has_tried_all = summary.reason == StopReason::Exhausted && subject.recalls_points();
        assert!(summary.evaluations == 600 || has_tried_all, "{summary:?}");
    }
}

fn run(optimizer: impl Optimizer<PermutationSpace> + Clone + 'static, size: usize) -> Report {
    subject("", optimizer).run(&Case { size, ..Case::default() })
}

/// A search with some setting at the given value, among this many items.
type Trial<T> = fn(T, usize) -> Report;

#[test]
fn a_population_works_or_is_refused() {
    let settings: [(_, _, Trial<usize>); 5] = [
        ("population", 1, |count, size| run(BatAlgorithm::default().population(count), size)),
        ("population", 2, |count, size| run(GeneticAlgorithm::default().population(count), size)),
        ("population", 1, |count, size| run(AntColony::default().population(count), size)),
        ("membranes", 1, |count, size| {
            run(MembranePso::default().particles(1).membranes(count), size)
        }),
        ("particles", 1, |count, size| run(MembranePso::default().particles(count), size)),
    ];
    for (setting, least, trial) in settings {
        for (count, size) in [(least - 1, 9), (usize::MAX, 9), (MAX_POPULATION, 1_000)] {
            trial(count, size).assert_refused(setting);
        }
        for (count, size) in [(least, 9), (3, 9), (50, 3)] {
            assert_eq!(trial(count, size).summary.unwrap().evaluations, 600);
        }
    }
}

#[test]
fn a_rate_works_or_is_refused() {
    let settings: [(_, _, Trial<f64>); 9] = [
        ("loudness", [0.0, 1.0], |rate, size| run(BatAlgorithm::default().loudness(rate), size)),
        ("loudness_decay", [0.0, 1.0], |rate, size| {
            run(BatAlgorithm::default().loudness_decay(rate), size)
        }),
        ("pulse_rate", [0.0, 1.0], |rate, size| {
            run(BatAlgorithm::default().pulse_rate(rate), size)
        }),
        ("crossover_rate", [0.0, 1.0], |rate, size| {
            run(GeneticAlgorithm::default().crossover_rate(rate), size)
        }),
        ("mutation_rate", [0.0, 1.0], |rate, size| {
            run(GeneticAlgorithm::default().mutation_rate(rate), size)
        }),
        ("mutation_rate", [0.0, 0.9], |rate, size| {
            run(MembranePso::default().mutation_rate(rate), size)
        }),
        ("evaporation", [5e-324, 1.0], |rate, size| {
            run(AntColony::default().evaporation(rate), size)
        }),
        ("initial_acceptance", [5e-324, 0.999], |rate, size| {
            run(SimulatedAnnealing::default().initial_acceptance(rate), size)
        }),
        ("final_acceptance", [5e-324, 0.999], |rate, size| {
            run(SimulatedAnnealing::default().final_acceptance(rate), size)
        }),
    ];
    for (setting, ends, trial) in settings {
        for rate in [-0.1, 1.1, f64::NAN, f64::INFINITY] {
            trial(rate, 9).assert_refused(setting);
        }
        for rate in ends {
            assert!(trial(rate, 9).error.is_none(), "`{setting}` at {rate}");
        }
    }
}

#[test]
fn settings_that_clash_or_would_exhaust_memory_are_refused() {
    let warming = SimulatedAnnealing::default().initial_acceptance(0.1).final_acceptance(0.2);
    run(warming, 9).assert_refused("final_acceptance");
    run(BatAlgorithm::default().frequency(2.0..=1.0), 9).assert_refused("frequency");
    run(GeneticAlgorithm::default().population(4).elites(4), 9).assert_refused("elites");
    run(TabuSearch::default().tenure(usize::MAX), 9).assert_refused("tenure");
    run(TabuSearch::default().candidates(0), 9).assert_refused("candidates");
    run(AntColony::default(), AntColony::MAX_ITEMS + 1).assert_refused("size");
}
