//! A panic in a space is an error like any other, with the best point so far.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use microbat::Error;
use microbat::prelude::*;

#[test]
fn a_repair_that_panics_on_a_warm_start_is_an_error() {
    let space =
        Repaired::new(BitstringSpace::new(3), |_: &mut [bool], _: &mut Rng| panic!("no repair"));
    let search =
        Search::new(|_: &[bool]| 0, space, RandomSearch::default()).start_from([[true; 3]]);
    assert!(
        matches!(search.run().unwrap_err().error(), Error::Panic(message) if message == "no repair")
    );
}

/// Bits, whose `apply` panics after so many calls.
struct Brittle(AtomicU64);

impl SearchSpace for Brittle {
    type Point = [bool];
    type Move = usize;
    type Memory = ();

    fn size(&self) -> usize {
        500
    }
    fn sample(&self, _: &mut Rng) -> Vec<bool> {
        vec![true; 500]
    }
    fn draw_move(&self, _: &[bool], at: &mut usize, rng: &mut Rng) {
        *at = rng.below(500);
    }
    fn apply(&self, bits: &mut [bool], at: &mut usize) {
        assert!(self.0.fetch_sub(1, Relaxed) > 0, "worn out");
        bits[*at] ^= true;
    }
    fn undo(&self, bits: &mut [bool], at: &mut usize) {
        bits[*at] ^= true;
    }
}

/// Counts ones, and notes the least count that it has given.
struct Ones(AtomicUsize, bool);

impl Objective<Brittle> for Ones {
    type Output = usize;

    fn evaluate(&self, bits: &[bool]) -> usize {
        let ones = bits.iter().filter(|&&bit| bit).count();
        self.0.fetch_min(ones, Relaxed);
        ones
    }

    fn tracker(&self) -> Option<impl Tracker<Brittle, usize>> {
        self.1.then_some(self)
    }
}

impl Tracker<Brittle, usize> for &Ones {
    fn peek(&mut self, bits: &[bool], ones: &usize, &at: &usize) -> Option<usize> {
        Some(if bits[at] { ones - 1 } else { ones + 1 })
            .inspect(|&ones| _ = self.0.fetch_min(ones, Relaxed))
    }
}

#[test]
fn a_move_that_panics_loses_no_point_that_could_be_made() {
    for (tracked, moves) in [(false, 100), (false, 101), (true, 100)] {
        let ones = Ones(AtomicUsize::new(usize::MAX), tracked);
        let search = Search::new(ones.by_ref(), Brittle(AtomicU64::new(moves)), Hybrid::default());
        let error = search.seed(1).run().unwrap_err();
        assert!(matches!(error.error(), Error::Panic(_)));
        let outcome = error.outcome().unwrap();
        // The tracker had priced the very move that cannot be made.
        assert_eq!(outcome.cost(), ones.0.load(Relaxed) + usize::from(tracked));
        assert_eq!(
            [ones.evaluate(outcome.best()), outcome.history().last().unwrap().cost],
            [outcome.cost(); 2]
        );
    }
}
