//! Rounding errors neither steer a search nor end one.

use microbat::Error;
use microbat::extend::Gap;
use microbat::prelude::*;

fn ones(bits: &[bool]) -> f64 {
    bits.iter().filter(|&&bit| bit).count() as f64
}

#[test]
fn a_violation_that_differs_by_rounding_leaves_the_choice_to_the_value() {
    fn least(optimizer: impl Optimizer<BitstringSpace>) -> f64 {
        // Every move changes the violation by its last bit.
        let cost =
            |bits: &[bool]| Constrained::new(ones(bits), 1.0 + ones(bits) % 2.0 * f64::EPSILON);
        let search = Search::new(cost, BitstringSpace::new(60), optimizer).seed(1);
        search.max_evaluations(5_000).run().unwrap().cost().value()
    }
    assert_eq!(least(Hybrid::default()), 0.0);
    assert_eq!(least(SimulatedAnnealing::default()), 0.0);
    assert_eq!(least(TabuSearch::default()), 0.0);
}

/// Costs its ones, plus 1. Its tracker takes off a little too much at every move.
struct Drifting;

impl Objective<BitstringSpace> for Drifting {
    type Output = f64;

    fn evaluate(&self, bits: &[bool]) -> f64 {
        1.0 + ones(&bits[..10])
    }

    fn tracker(&self) -> Option<impl Tracker<BitstringSpace, f64>> {
        Some(Self)
    }
}

impl Tracker<BitstringSpace, f64> for Drifting {
    fn peek(&mut self, bits: &[bool], cost: &f64, flips: &microbat::Flips) -> Option<f64> {
        let changes =
            flips.bits().iter().filter(|&&at| at < 10).map(|&at| if bits[at] { -1.0 } else { 1.0 });
        Some(cost + changes.sum::<f64>() - 1e-6)
    }
}

#[test]
fn a_tracked_float_that_drifts_is_recounted_before_it_is_reported_or_meets_a_target() {
    let search = || Search::new(Drifting, BitstringSpace::new(40), Hybrid::default()).seed(1);
    for budget in [2, 7, 30, 9_000] {
        let outcome =
            search().target(1.0 - 1e-5).keep_best(4).max_evaluations(budget).run().unwrap();
        assert_eq!(
            (outcome.stop_reason(), outcome.evaluations()),
            (StopReason::MaxEvaluations, budget)
        );
        assert!(
            outcome
                .solutions()
                .iter()
                .all(|kept| kept.cost() == Some(Drifting.evaluate(kept.point())))
        );
        assert_eq!(outcome.history().last().unwrap().cost, outcome.cost());
    }
    let [met, stalled] = [1.0, 0.0].map(|target| search().target(target).run().unwrap());
    assert_eq!((met.cost(), met.stop_reason()), (1.0, StopReason::Target));
    assert_eq!((stalled.cost(), stalled.stop_reason()), (1.0, StopReason::Stalled));
}

/// Better only if better in both.
#[derive(Clone, Debug, PartialEq)]
struct Both(f64, f64);

impl PartialOrd for Both {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        self.0.partial_cmp(&other.0).filter(|order| self.1.partial_cmp(&other.1) == Some(*order))
    }
}

impl Cost for Both {
    fn gap(&self, other: &Self) -> Gap {
        self.0.gap(&other.0)
    }

    fn plot_value(&self) -> f64 {
        self.0
    }
}

#[test]
fn costs_that_cannot_be_compared_are_an_error_and_not_a_tie() {
    let cost = |bits: &[bool]| Both(ones(bits), -ones(bits));
    let error = optimize(cost, BitstringSpace::new(30), RandomSearch::default()).unwrap_err();
    assert!(matches!(error.error(), Error::Incomparable { .. }), "{error}");
}
