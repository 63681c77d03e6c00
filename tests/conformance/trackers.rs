//! A tracked cost never drifts from a recount, and a faulty tracker is caught.

use microbat::Error;
use microbat::prelude::*;
use microbat::problems::queens::{Queens, attacks};
use proptest::prelude::{ProptestConfig, any, prop_assert_eq, proptest};
use proptest::test_runner::RngSeed;

use crate::outside::{Climber, Dice, Pips};

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_queens_tracker_follows_any_walk(size in 1..40usize, seed in any::<u64>()) {
        let (queens, mut rng) = (Queens::new(size), Rng::new(seed));
        let (space, mut tracker) = (queens.space(), queens.tracker().unwrap());
        let mut board = space.sample(&mut rng);
        let mut cost = attacks(&board);
        tracker.reset(&board);
        for _ in 0..10_000 {
            let row = rng.below(size);
            let other = [row, (row + 1) % size, 0, size - 1, rng.below(size)][rng.below(5)];
            let mut step = PermutationMove::Swap(row, other);
            if rng.chance(0.3) {
                prop_assert_eq!(tracker.suggest(&board, &mut step, &mut rng), cost > 0);
            }
            let priced = tracker.peek(&board, &cost, &step).unwrap();
            if priced <= cost || rng.chance(0.5) {
                tracker.commit(&board, &step);
                space.apply(&mut board, &mut step);
                cost = priced;
                prop_assert_eq!(cost, attacks(&board), "after {:?}", step);
            }
        }
    }

    #[test]
    fn the_best_board_of_a_tracked_search_has_its_cost(
        size in 2..300usize,
        budget in 1..5_000u64,
        seed in any::<u64>(),
    ) {
        let queens = Queens::new(size).greedy_start(false);
        let search = queens.search(Hybrid::default()).check_tracker().max_evaluations(budget);
        let outcome = search.seed(seed).run().unwrap();
        prop_assert_eq!(attacks(outcome.best()), outcome.cost());
    }
}

#[test]
fn the_check_names_a_move_that_is_off_by_one_and_both_costs() {
    let search = Search::new(Pips { error: 1 }, Dice(1), Climber { steps: 500 });
    let error = search.start_from([[1]]).check_tracker().seed(1).run().unwrap_err();
    assert!(matches!(error.error(), Error::Tracker { .. }));
    assert_eq!(error.to_string(), "the tracker priced (0, 6) at 7, but a recount gives 6");
    assert_eq!(error.point(), Some(&[1][..]));
    assert_eq!(error.outcome().map(Outcome::cost), Some(1));
}
