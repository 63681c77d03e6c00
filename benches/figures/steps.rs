//! How the time of a move grows with the size of the point.

use std::borrow::{Borrow, BorrowMut};

use microbat::extend::Feedback;
use microbat::prelude::*;

use crate::Result;
use crate::measure::{header, timed};

const SIZES: [usize; 3] = [1_000, 10_000, 100_000];
const STEPS: usize = 2_000_000;

/// The nanoseconds to aim a move and learn from it, over all kinds in turn, and to make one in ten
/// of those that are `allowed`.
fn step<S: SearchSpace>(space: S, allowed: fn(&S::Move) -> bool) -> f64 {
    let (rng, (mut memory, mut step)) = (&mut Rng::new(1), Default::default());
    let mut point = space.sample(rng);
    let ((), time) = timed(|| {
        for kind in (0..space.move_kinds()).cycle().take(STEPS) {
            space.aim_move(kind, point.borrow(), &mut memory, &mut step, rng);
            let accepted = rng.chance(0.1) && allowed(&step);
            space.learn(&mut memory, point.borrow(), &step, Feedback::new(rng.unit(), accepted));
            if accepted {
                space.apply(point.borrow_mut(), &mut step);
            }
        }
    });
    time.as_secs_f64() * 1e9 / STEPS as f64
}

pub fn print() -> Result<()> {
    header(
        "The time of a move.",
        &["space", "1,000 items", "10,000", "100,000", "largest / smallest"],
    );
    let spaces: [(_, fn(_) -> _); 2] = [
        ("lists of about 10", |size| step(ListsSpace::new(size, size / 10), |_| true)),
        // With no cost to stop it, emptying would soon leave a few vast groups.
        ("groups of about 10", |size| {
            step(PartitionSpace::new(size, size / 10), |step| step.transfers().len() <= 4)
        }),
    ];
    for (name, step) in spaces {
        let [small, middle, large] = SIZES.map(step);
        println!(
            "| {name} | {small:.0} ns | {middle:.0} ns | {large:.0} ns | {:.1} |",
            large / small
        );
    }
    Ok(())
}
