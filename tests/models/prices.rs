//! Every form's cost is what it is said to be, and its prices are those of a recount, on every space.

use std::borrow::{Borrow, BorrowMut};

use microbat::extend::ModelSpace;
use microbat::prelude::*;

use crate::random::{self, Pair, Unit};

/// Walks by moves of every kind and by suggestions, and compares each price with the plain cost.
fn walk<S: ModelSpace, N: Unit>(draw: fn(&mut Rng) -> Pair<S, N>) {
    for seed in 0..120 {
        let rng = &mut Rng::new(seed);
        let pair = draw(rng);
        let (space, mut tracker) = (pair.model.space(), pair.model.tracker().unwrap());
        let (mut point, mut memory, mut steps) =
            (space.sample(rng), Default::default(), [(); 2].map(|()| S::Move::default()));
        let mut cost = pair.model.evaluate(point.borrow()).unwrap();
        tracker.reset(point.borrow());
        for _ in 0..100 {
            // A move may be committed after another has been priced.
            let prices = steps.each_mut().map(|step| {
                if rng.chance(0.5) || !tracker.suggest(point.borrow(), step, rng) {
                    space.aim_move(
                        rng.below(space.move_kinds()),
                        point.borrow(),
                        &mut memory,
                        step,
                        rng,
                    );
                }
                let price =
                    tracker.peek(point.borrow(), &cost, step).expect("every move is priced");
                space.apply(point.borrow_mut(), step);
                let (plain, recount) =
                    (pair.plain_cost(point.borrow()), pair.model.evaluate(point.borrow()).unwrap());
                for cost in [price, recount] {
                    assert_eq!(
                        [cost.violation().units(), cost.value().units()],
                        plain,
                        "seed {seed}, {step:?}"
                    );
                    assert_eq!(cost.is_feasible(), plain[0] == 0, "seed {seed}, {cost:?}");
                }
                space.undo(point.borrow_mut(), step);
                price
            });
            if let slot @ 0..2 = rng.below(3) {
                tracker.commit(point.borrow(), &steps[slot]);
                space.apply(point.borrow_mut(), &mut steps[slot]);
                cost = prices[slot];
            }
        }
        let explained = pair.model.explain(point.borrow());
        let mut sums = [0; 2];
        for rule in explained.rules() {
            let places: i64 = rule.places().iter().map(|place| place.cost.units()).sum();
            assert_eq!(places, rule.cost().units(), "seed {seed}");
            sums[usize::from(!rule.is_hard())] += places;
        }
        assert_eq!(sums, pair.plain_cost(point.borrow()), "seed {seed}");
    }
}

/// The same within whole searches, which also repair.
fn search<S: ModelSpace, N: Unit>(draw: fn(&mut Rng) -> Pair<S, N>) {
    for seed in 0..40 {
        let pair = draw(&mut Rng::new(seed));
        let search = pair
            .model
            .search(Hybrid::default())
            .check_tracker()
            .seed(seed)
            .max_evaluations(2_000)
            .keep_best(12);
        let outcome = if seed % 3 == 0 { search.maximize() } else { search }.run();
        let outcome = outcome.unwrap_or_else(|error| panic!("seed {seed}: {error}"));
        for (point, cost) in outcome.solutions().iter().map(|it| (it.point(), it.cost().unwrap())) {
            let cost = [cost.violation().units(), cost.value().units()];
            assert_eq!(cost, pair.plain_cost(point), "seed {seed}");
        }
    }
}

macro_rules! on {
    ($($space:ident)*) => {$(
        #[test]
        fn $space() {
            walk(random::$space::<i64>);
            walk(random::$space::<f64>);
            search(random::$space::<i64>);
        }
    )*};
}
on!(bits integers permutations multisets lists partitions);

#[test]
#[ignore = "slow unless optimised"]
fn floats_pass_the_check_of_a_search() {
    search(random::integers::<f64>);
    search(random::lists::<f64>);
}
