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

/// How far items are from their places. The tracker forgets half of a swap's new cost, or only
/// `drifts` by a little.
struct Displacement<C> {
    number: fn(f64) -> C,
    drifts: bool,
}

impl<C: Cost> Objective<PermutationSpace> for Displacement<C> {
    type Output = C;

    fn evaluate(&self, order: &[usize]) -> C {
        (self.number)(order.iter().enumerate().map(|(at, item)| at.abs_diff(*item) as f64).sum())
    }

    fn tracker(&self) -> Option<impl Tracker<PermutationSpace, C>> {
        Some(self)
    }
}

impl<C: Cost> Tracker<PermutationSpace, C> for &Displacement<C> {
    fn peek(&mut self, order: &[usize], cost: &C, step: &PermutationMove) -> Option<C> {
        let &PermutationMove::Swap(a, b) = step else { return None };
        let off = |at: usize, from: usize| at.abs_diff(order[from]) as f64;
        let rest = if self.drifts { off(b, a) - 1e-7 } else { 0.0 };
        Some((self.number)(cost.plot_value() + off(a, b) + rest - off(a, a) - off(b, b)))
    }
}

fn displace<C: Cost>(
    objective: &Displacement<C>,
    budget: Option<u64>,
) -> microbat::SearchResult<[usize], C> {
    let search =
        Search::new(objective.by_ref(), PermutationSpace::new(30), SimulatedAnnealing::default());
    budget.into_iter().fold(search.seed(1).keep_best(3), Search::max_evaluations).run()
}

fn assert_caught<C: Cost>(objective: &Displacement<C>, budget: Option<u64>) {
    let error = displace(objective, budget).unwrap_err();
    assert!(error.to_string().starts_with("the tracker priced Swap("), "{error}");
    let outcome = error.outcome().unwrap();
    // A wrong price falls for ever, so the search would never stall.
    assert!(outcome.evaluations() < 150_000);
    for solution in outcome.solutions() {
        assert_eq!(solution.cost(), Some(objective.evaluate(solution.point())));
    }
}

#[test]
fn a_wrong_tracker_is_caught_without_the_check() {
    for budget in [Some(20), Some(5_000), None] {
        assert_caught(&Displacement { number: |it| it as i64, drifts: false }, budget);
    }
    assert_caught(&Displacement { number: |it| it, drifts: false }, Some(5_000));
}

#[test]
fn a_float_tracker_that_only_drifts_is_no_fault() {
    let outcome = displace(&Displacement { number: |it| it, drifts: true }, Some(60_000));
    assert_eq!(outcome.unwrap().cost(), 0.0);
}

/// A check must see every move, so it turns off the short loop in which bad moves are refused.
#[test]
fn a_tracked_search_is_the_same_with_a_check_as_without() {
    let mut model = Model::new(BitstringSpace::new(60));
    for (bit, stride) in (0..60).flat_map(|bit| [(bit, 1), (bit, 2), (bit, 17)]) {
        model.soft("equal").term([bit, (bit + stride) % 60], |pair| i64::from(pair[0] == pair[1]));
    }
    let search = || model.search(Hybrid::default()).seed(1).max_evaluations(30_000);
    let [plain, checked] = [search(), search().check_tracker()].map(|search| {
        let outcome = search.run().unwrap();
        format!("{:?}", (outcome.best(), outcome.history(), outcome.moves()))
    });
    assert_eq!(plain, checked);
}
