//! What the author of a space, cost or optimizer relies on, beyond what the manual shows.

use std::cmp::Reverse;
use std::time::Duration;

use microbat::extend::{Cardinality, Gap, IntoCost, Score, Violation};
use microbat::prelude::*;
use microbat::problems::queens::attacks;
use microbat::{Error, MAX_POPULATION, MAX_SIZE, MAX_TOTAL_SIZE};

#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
struct Cents(i64);

impl Cost for Cents {
    fn gap(&self, other: &Self) -> Gap {
        Gap::new(self.0.abs_diff(other.0) as f64)
    }
    fn plot_value(&self) -> f64 {
        self.0 as f64
    }
}

impl Violation for Cents {}

fn beats<C: Cost>(winner: C, loser: C) -> bool {
    Score::new(winner, Direction::Minimize) < Score::new(loser, Direction::Minimize)
}

#[test]
fn costs_rank_as_documented() {
    assert!(beats(1_u8, 2) && beats(-1_i128, 0) && beats(f32::INFINITY, f32::NAN));
    assert!(beats(Duration::ZERO, Duration::MAX) && beats(Cents(1), Cents(2)));
    assert!(beats((1, 9.0), (2, 0.0)) && beats((0, 0, 0, Reverse(2)), (0, 0, 0, Reverse(1))));
    assert!(beats(Constrained::feasible(9), Constrained::new(1, Cents(1))));
    assert!(0_usize.is_ideal(Direction::Minimize) && !0_isize.is_ideal(Direction::Minimize));
}

#[test]
fn a_gap_names_the_first_level_that_differs() {
    let Gap { level, size, rounding, .. } = (1, Cents(5)).gap(&(1, Cents(2)));
    assert_eq!((level, size, rounding), (1, 3.0, 0.0));
    assert_eq!(Gap::new(3.0).after(1).level, 1);
}

#[test]
fn any_error_that_can_cross_threads_may_be_returned() {
    assert_eq!("7".parse::<u8>().into_cost().ok(), Some(7));
    let failure: microbat::Failure = Err::<u8, _>("no licence").into_cost().unwrap_err();
    assert_eq!(failure.to_string(), "no licence");
}

#[test]
fn draws_keep_to_their_ranges() {
    let mut rng = Rng::new(1);
    assert_eq!(rng.bits(), Rng::new(1).bits());
    let (first, second) = rng.pair(2);
    assert!(rng.below(6) < 6 && first + second == 1 && (0.0..1.0).contains(&rng.unit()));
    assert!(rng.chance(1.0) && rng.normal().is_finite());
    let mut items = [1, 2, 4];
    rng.shuffle(&mut items);
    assert_eq!(items.iter().sum::<i32>(), 7);
}

#[test]
fn spaces_count_and_check_their_points() {
    let space = PermutationSpace::new(4);
    assert_eq!(space.cardinality() * Cardinality::new(2), Cardinality::new(48));
    assert_eq!(SubsetSpace::new(5, 2).cardinality().exact(), Some(10));
    assert!(space.fault(&[3, 2, 1, 0]).is_none() && space.fault(&[0, 0, 1, 2]).is_some());
    assert!(space.validate().is_ok() && SubsetSpace::new(2, 3).validate().is_err());
}

#[test]
fn sizes_past_the_limits_are_refused() {
    for (size, bats) in
        [(MAX_SIZE + 1, 1), (8, MAX_POPULATION + 1), (MAX_SIZE, MAX_TOTAL_SIZE / MAX_SIZE + 1)]
    {
        let refusal =
            Search::new(attacks, PermutationSpace::new(size), Hybrid::default().population(bats))
                .start()
                .unwrap_err();
        assert!(matches!(refusal, Error::Setting { .. }));
    }
}
