//! Bounds of any width hold, and feasible points outrank infeasible ones, with every optimizer.

use std::cell::RefCell;

use microbat::prelude::*;

type Space = (IntegerSpace, RealSpace);
type Numbers = (Vec<i64>, Vec<f64>);
type Judge<'a> = &'a dyn Fn(&Numbers) -> Constrained<f64>;
type Found = Outcome<Numbers, Constrained<f64>>;

/// A search whose target any feasible point with a cost of -1e9 or better would meet.
fn search(optimizer: impl Optimizer<Space>, space: &Space, judge: Judge, maximize: bool) -> Found {
    let checked = |point: &Numbers| {
        assert_eq!(space.fault(point), None);
        judge(point)
    };
    let search = Search::new(checked, space.clone(), optimizer).seed(1).max_evaluations(6_000);
    let (search, target) = if maximize { (search.maximize(), 1e9) } else { (search, -1e9) };
    search.target(Constrained::feasible(target)).run().unwrap()
}

/// Calls `check` with a search by each optimizer in each direction, and the sign of a better cost.
fn with_each(space: &Space, check: impl Fn(&dyn Fn(Judge) -> Found, f64)) {
    for (maximize, better) in [(false, -1.0), (true, 1.0)] {
        macro_rules! check {
            ($($optimizer:expr),+) => {$(
                println!("{}, maximising: {maximize}", stringify!($optimizer));
                check(&|judge| search($optimizer, space, judge, maximize), better);
            )+};
        }
        check!(Hybrid::default(), BatAlgorithm::default(), GeneticAlgorithm::default());
        check!(MembranePso::default(), SimulatedAnnealing::default(), TabuSearch::default());
        check!(Islands::new(GeneticAlgorithm::default(), 2).interval(300));
    }
}

#[test]
fn an_optimum_outside_the_box_is_met_at_either_end() {
    let space = (IntegerSpace::new([3..=13, 0..=1, -900..=-2]), RealSpace::new([2.0..=2.5]));
    with_each(&space, |search, better| {
        let sum = |(n, x): &Numbers| Constrained::feasible(n.iter().sum::<i64>() as f64 + x[0]);
        let ends = if better < 0.0 { ([3, 0, -900], 2.0) } else { ([13, 1, -2], 2.5) };
        assert_eq!(search(&sum).into_best(), (ends.0.to_vec(), vec![ends.1]));
    });
}

#[test]
fn the_widest_bounds_do_not_overflow() {
    let integers = IntegerSpace::new(vec![i64::MIN..=i64::MAX; 2]).categorical([1]);
    let space = (integers, RealSpace::new(vec![-f64::MAX..=f64::MAX; 2]));
    with_each(&space, |search, better| {
        let spread = |(n, x): &Numbers| {
            let integers = (n[0] as f64 - n[1] as f64) / i64::MAX as f64;
            Constrained::feasible(integers + x[0] / f64::MAX - x[1] / f64::MAX)
        };
        assert!(search(&spread).cost().value() * better > 3.8);
    });
}

fn small() -> Space {
    (IntegerSpace::new(vec![0..=9; 2]), RealSpace::new([]))
}

#[test]
fn with_no_feasible_point_the_least_violation_comes_back_and_meets_no_target() {
    with_each(&small(), |search, better| {
        let hopeless = |(n, _): &Numbers| Constrained::new(better * 1e10, (1 + n[0] + n[1]) as f64);
        let outcome = search(&hopeless);
        assert_eq!((outcome.cost().violation(), outcome.is_feasible()), (1.0, false));
        assert_ne!(outcome.stop_reason(), StopReason::Target);
        assert!(outcome.to_string().contains("(infeasible)"));
    });
}

#[test]
fn the_one_feasible_point_wins_with_the_worst_cost_of_all() {
    with_each(&small(), |search, better| {
        let violations = RefCell::new(Vec::new());
        let outcome = search(&|(n, _)| {
            let miss = ((n[0] - 7).abs() + (n[1] - 2).abs()) as f64;
            let violation = if n[0] == 0 { f64::NAN } else { miss * 1e-300 };
            violations.borrow_mut().push(violation);
            Constrained::new(better * miss, violation)
        });
        assert!(outcome.is_feasible() && outcome.best().0 == [7, 2]);
        let nans = violations.take().into_iter().filter(|violation| violation.is_nan()).count();
        assert_eq!(outcome.nan_evaluations(), nans as u64);
    });
}

#[test]
fn the_hybrid_fills_a_constrained_knapsack_as_well_as_a_penalised_one() {
    let mut rng = Rng::new(0);
    let items: Vec<_> = (0..150).map(|_| [0; 2].map(|_| 1 + rng.below(1_000) as i64)).collect();
    let load = |packed: &[bool]| {
        let chosen = items.iter().zip(packed).filter(|(_, packed)| **packed);
        chosen.fold((0, -15_000), |(worth, excess), ([weight, bonus], _)| {
            (worth + weight + bonus / 2, excess + weight)
        })
    };
    let worth = |penalised: bool, seed| {
        let judge = |packed: &[bool]| match load(packed) {
            (_, excess) if penalised && excess > 0 => Constrained::new(-excess, 0),
            (worth, excess) => Constrained::new(worth, excess),
        };
        let search = Search::new(judge, BitstringSpace::new(items.len()), Hybrid::default());
        search.maximize().seed(seed).max_evaluations(30_000).run().unwrap().cost().value()
    };
    let [constrained, penalised] =
        [false, true].map(|penalised| (0..5).map(|seed| worth(penalised, seed)).sum::<i64>());
    assert!(constrained * 100 > penalised * 99, "{constrained} against {penalised}");
}
