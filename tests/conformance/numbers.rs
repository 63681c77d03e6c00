//! Reals and wide integers that are coupled, or whose range is vast.

use std::cell::Cell;

use microbat::prelude::*;
use microbat::{Error, HybridPart};

type Function<'a, T> = &'a dyn Fn(&[T]) -> f64;

/// A narrow valley along no axis: the partial sums of `offsets`, on scales from 1 to 1,000.
fn valley(offsets: impl ExactSizeIterator<Item = f64>) -> f64 {
    let (steps, mut sum) = (offsets.len() as f64 - 1.0, 0.0);
    let term = |(index, offset): (usize, f64)| {
        sum += offset;
        libm::exp10(6.0 * index as f64 / steps) * sum * sum
    };
    offsets.enumerate().map(term).sum()
}

fn least(
    cost: Function<f64>,
    space: &RealSpace,
    optimizer: impl Optimizer<RealSpace>,
    seed: u64,
) -> f64 {
    let search = Search::new(cost, space.clone(), optimizer);
    search.seed(seed).max_evaluations(15_000).target(1e-9).run().unwrap().cost()
}

#[test]
fn a_valley_takes_covariance_and_separate_ripples_take_single_moves() {
    let space = RealSpace::new(vec![-4.0..=6.0; 8]);
    let coupled = |x: &[f64]| valley(x.iter().map(|x| x - 3.0));
    let ripples = |x: &[f64]| x.iter().map(|x| x * x + 10.0 * libm::sin(3.0 * x).powi(2)).sum();
    let without = Hybrid::default().without(HybridPart::Covariance);
    let solved = |run: &dyn Fn(u64) -> f64| (1..=11).filter(|&seed| run(seed) < 1e-9).count();
    assert_eq!(solved(&|seed| least(&coupled, &space, Hybrid::default(), seed)), 11);
    assert_eq!(solved(&|seed| least(&coupled, &space, CmaEs::default(), seed)), 11);
    assert_eq!(solved(&|seed| least(&coupled, &space, without.clone(), seed)), 0);
    assert!(solved(&|seed| least(&ripples, &space, Hybrid::default(), seed)) >= 9);
    assert!(solved(&|seed| least(&ripples, &space, CmaEs::default(), seed)) <= 5);
}

#[test]
fn an_optimum_on_the_bounds_is_found_beside_fixed_genes() {
    let space = RealSpace::new([0.0..=1.0, 2.0..=2.0, -1e-3..=0.0, -500.0..=500.0, 0.0..=9.0]);
    let cost = |x: &[f64]| x[0] - x[2] + valley([x[3] - x[0], x[4] - x[1]].into_iter());
    for seed in 1..=5 {
        assert!(least(&cost, &space, CmaEs::default(), seed) < 1e-9);
        assert!(least(&cost, &space, Hybrid::default(), seed) < 1e-9);
    }
}

#[test]
fn coupled_integers_are_found_exactly_however_large() {
    let goal = [142_857_142_857, 333_333_333_338, 999_999_999_909];
    for (range, factor) in [(1..=1_000_000_000_000, 1), (i64::MIN..=i64::MAX, -7_000_001)] {
        let goal = goal.map(|gene| gene * factor);
        let cost: Function<i64> = &|x| {
            let [a, b, c] = [0, 1, 2].map(|i| (i128::from(x[i]) - i128::from(goal[i])) as f64);
            (a + b).powi(2) + (b - 2.0 * c).powi(2) + (a + b + c).powi(2)
        };
        for seed in 1..=11 {
            let search =
                Search::new(cost, IntegerSpace::new(vec![range.clone(); 3]), Hybrid::default());
            assert_eq!(
                search.seed(seed).max_evaluations(100_000).target(0.0).run().unwrap().best(),
                goal
            );
        }
    }
}

#[test]
fn cma_es_solves_integers_among_reals_on_scales_that_differ() {
    type Mixed = (Vec<i64>, Vec<f64>);
    let ellipsoid = |(whole, real): &Mixed| {
        let offsets = whole.iter().zip(real).flat_map(|(&i, x)| [i as f64 - 1.0, x - 0.3]);
        let weight = |index: usize| libm::exp10(6.0 * index as f64 / 29.0);
        offsets.enumerate().map(|(index, offset)| weight(index) * offset * offset).sum::<f64>()
    };
    for (seed, range) in [(1, -10..=10), (2, -10..=10), (3, 0..=1)] {
        let space = (IntegerSpace::new(vec![range; 15]), RealSpace::new(vec![-10.5..=10.5; 15]));
        let search = Search::new(&ellipsoid as &dyn Fn(&Mixed) -> f64, space, CmaEs::default());
        let outcome = search.seed(seed).target(1e-5).max_evaluations(50_000).run().unwrap();
        assert_eq!(outcome.stop_reason(), StopReason::Target, "seed {seed}: {outcome}");
    }
}

#[test]
fn the_numbers_of_a_tuple_follow_its_other_parts() {
    let cost = |(bits, genes, x): &(Vec<bool>, Vec<i64>, Vec<f64>)| {
        let wrong = bits.iter().filter(|&&bit| bit).count() as f64 + (genes[0] - 2).abs() as f64;
        let offsets =
            x.iter().copied().chain([genes[1] as f64 / 1e3]).map(|x| x - 1.0 - wrong / 1e3);
        1e4 * wrong + valley(offsets.collect::<Vec<_>>().into_iter())
    };
    let genes = IntegerSpace::new([0..=3, -5_000..=5_000]).categorical([0]);
    let space = (BitstringSpace::new(12), genes, RealSpace::new(vec![-5.0..=5.0; 5]));
    let solved = |hybrid: Hybrid| {
        let runs = (1..=11).map(|seed| Search::new(cost, space.clone(), hybrid.clone()).seed(seed));
        let costs = runs.map(|run| run.max_evaluations(20_000).target(1e-9).run().unwrap().cost());
        costs.filter(|&cost| cost < 1e-9).count()
    };
    assert!(solved(Hybrid::default()) >= 8);
    assert_eq!(solved(Hybrid::default().without(HybridPart::Covariance)), 0);
}

#[test]
fn a_start_within_vast_bounds_is_improved_at_its_own_scale() {
    fn share_left(optimizer: impl Optimizer<RealSpace>, bound: f64, start: f64) -> f64 {
        let unit = if start == 0.0 { 1.0 } else { start };
        let cost: Function<f64> = &|x| x.iter().map(|x| (x / unit - 3.0).abs()).sum::<f64>() / 12.0;
        let search = Search::new(cost, RealSpace::new(vec![-bound..=bound; 6]), optimizer);
        search.seed(1).start_from([[start; 6]]).max_evaluations(20_000).run().unwrap().cost()
    }
    for bound in [1e100, f64::MAX] {
        for start in [0.0, 1.0, -1e-12, 1e40] {
            assert!(share_left(Hybrid::default(), bound, start) < 1e-9, "{bound} {start}");
            assert!(share_left(CmaEs::default(), bound, start) < 1e-9, "{bound} {start}");
        }
        assert!(share_left(BatAlgorithm::default(), bound, 1.0) < 0.1);
        assert!(share_left(SimulatedAnnealing::default(), bound, 1.0) < 0.1);
    }
}

#[test]
fn past_a_hundred_variables_memory_is_linear_and_scales_are_still_learnt() {
    let scaled =
        |x: &[f64]| x.iter().zip(1..).map(|(x, i)| f64::from(i % 32 + 1).powi(2) * x * x).sum();
    let run = |size: usize, budget| {
        let space = RealSpace::new(vec![-1.0..=2.0; size]);
        let search = Search::new(&scaled as Function<f64>, space, CmaEs::default());
        search.seed(1).max_evaluations(budget).target(1e-9).run().unwrap().cost()
    };
    assert!(run(101, 40_000) < 1e-9);
    let peak = allocation_counter::measure(|| assert!(run(10_000, 200).is_finite())).bytes_max;
    assert!(peak < 10_000 * 1_500, "{peak}");
}

#[test]
fn cma_es_refuses_variables_that_are_not_quantities() {
    let labels = IntegerSpace::new([0..=9, 0..=9]).categorical([1]);
    let mixed = (RealSpace::new([0.0..=1.0]), BitstringSpace::new(1));
    for refusal in [CmaEs::default().validate(&labels), CmaEs::default().validate(&mixed)] {
        assert!(matches!(refusal, Err(Error::Setting { name: "space", .. })));
    }
}

#[test]
fn the_default_stop_does_not_chase_late_digits_unless_an_offset_has_made_them_late() {
    let evaluations = |cost: fn(f64) -> f64| {
        let calls = Cell::new(0.0);
        let cost: Function<f64> = &|_| cost(calls.replace(calls.get() + 1.0) + 1.0);
        let search = Search::new(cost, RealSpace::new([0.0..=1.0]), SimulatedAnnealing::default());
        let mut run = search.seed(1).start().unwrap();
        while run.step() && calls.get() < 200_000.0 {}
        calls.get()
    };
    assert!(evaluations(|call| 1.0 + 1.0 / call.powi(3) - 1e-13 * call) < 11_000.0);
    assert!(evaluations(|call| 1e10 - libm::log(call)) >= 200_000.0);
    assert!(evaluations(|call| 1.0 / call.powi(3)) >= 200_000.0);
}
