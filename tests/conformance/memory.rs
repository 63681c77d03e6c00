//! Memory stays flat, and a walk allocates nothing per step.

use allocation_counter::measure;
use microbat::prelude::*;
use microbat::problems::queens::Queens;

use crate::harness::{Case, Subject, subject};
use crate::outside::Climber;
use crate::subjects;

/// Every call is a record, which is the hardest case for the history.
fn ever_better() -> Case<'static> {
    Case {
        objective: &|call| Ok(-(call.number as f64)),
        // A small space would soon have been tried whole.
        size: 12,
        audited: false,
        ..Case::default()
    }
}

fn assert_flat(subject: &Subject, short: u64, long: u64) {
    let [short, long] = [short, long].map(|evaluations| {
        let case = Case { max_evaluations: Some(evaluations), ..ever_better() };
        measure(|| assert_eq!(subject.solve(&case).evaluations, evaluations)).bytes_max
    });
    assert!(long < short + short / 4 + 16_000, "the peak grew from {short} to {long} bytes");
}

#[test]
fn no_optimizer_hoards_memory() {
    for subject in subjects::chosen() {
        // Three islands share the budget, so their colonies take longer to fill.
        let short = if subject.optimizer.starts_with("islands") { 50_000 } else { 10_000 };
        assert_flat(&subject, short, 10 * short);
    }
}

#[test]
fn no_point_is_built_past_the_budget() {
    let crowd =
        subject::<PermutationSpace>("crowd", GeneticAlgorithm::default().population(200_000));
    for subject in subjects::chosen().chain([crowd]) {
        let case = Case {
            size: 1_000,
            batch: 20_000,
            max_evaluations: Some(3),
            audited: false,
            ..Case::default()
        };
        let peak = measure(|| assert_eq!(subject.solve(&case).evaluations, 3)).bytes_max;
        assert!(peak < 12 << 20, "{peak} bytes");
    }
}

#[test]
fn the_driver_keeps_nothing_per_round() {
    assert_flat(&subject::<PermutationSpace>("climber", Climber { steps: 1 }), 1_000, 100_000);
}

/// Asserts that a walk of 100,000 steps allocates hardly more often than one of 1,000.
fn assert_steps_are_free(walk: impl Fn(u64)) {
    let [short, long] = [1_000, 100_000].map(|steps| measure(|| walk(steps)).count_total);
    assert!(long < short + 20, "{short} allocations grew to {long}");
}

#[test]
fn a_walk_allocates_nothing_per_step() {
    let climbers: [fn(u64) -> Subject; 2] = [
        |steps| subject::<PermutationSpace>("climber", Climber { steps }),
        |steps| subject::<BitstringSpace>("climber", Climber { steps }),
    ];
    for (climber, batch) in climbers.into_iter().flat_map(|climber| [(climber, 1), (climber, 8)]) {
        assert_steps_are_free(|steps| {
            let case =
                Case { max_evaluations: Some(steps), batch, audited: false, ..Case::default() };
            assert_eq!(climber(steps).solve(&case).evaluations, steps);
        });
    }
}

#[test]
fn the_walking_optimizers_allocate_per_round_and_not_per_step() {
    let walks = |subject: &Subject| {
        ["hybrid", "annealing", "tabu"].contains(&subject.optimizer)
            && subject.space == "permutations"
    };
    for subject in subjects::chosen().filter(walks) {
        let case =
            Case { size: 100, max_evaluations: Some(30_000), audited: false, ..Case::default() };
        let allocations = measure(|| drop(subject.solve(&case))).count_total;
        assert!(allocations < 1_500, "{allocations} allocations");
    }
}

#[test]
fn a_tracked_walk_allocates_nothing_per_step() {
    assert_steps_are_free(|steps| {
        let queens = Queens::new(200).greedy_start(false);
        let search = queens.search(Climber { steps }).keep_going().max_evaluations(steps);
        // The start and the answer are evaluated in full.
        assert_eq!(search.seed(1).run().unwrap().full_evaluations(), 2);
    });
}

#[test]
fn a_tracked_search_holds_three_boards_and_the_diagonals() {
    let queens = Queens::new(100_000);
    let search = queens.search(Hybrid::default()).seed(1);
    let peak = measure(|| assert_eq!(search.run().unwrap().cost(), 0)).bytes_max;
    assert!(peak < 41 * 100_000, "{peak} bytes");
}
