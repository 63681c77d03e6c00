//! A million queens as two `distinct` rules, beside the tracker that is written for them.

use microbat::prelude::*;
use microbat::problems::queens::{Queens, attacks};

use crate::Result;
use crate::measure::{header, median, timed};

const SIZE: usize = 1_000_000;

pub fn print(seeds: u64) -> Result<()> {
    header(
        &format!("A million queens from a random start: median of {seeds} seeds"),
        &["model", "tracker", "ratio"],
    );
    let mut times = [Vec::new(), Vec::new()];
    for seed in 1..=seeds {
        let (modelled, time) = timed(|| {
            let mut model = Model::new(PermutationSpace::new(SIZE));
            model.hard("rising").distinct(0..SIZE, |row, column| row + column);
            model.hard("falling").distinct(0..SIZE, |row, column| row + SIZE - column);
            model.search(Hybrid::default()).seed(seed).run()
        });
        times[0].push(time);
        let queens = Queens::new(SIZE).greedy_start(false);
        let (tracked, time) = timed(|| queens.search(Hybrid::default()).seed(seed).run());
        times[1].push(time);
        if attacks(modelled?.best()) + attacks(tracked?.best()) > 0 {
            return Err("a board was left unsolved".into());
        }
    }
    let [ours, theirs] = times.map(median);
    println!("| {ours:.2?} | {theirs:.2?} | {:.2} |", ours.div_duration_f64(theirs));
    Ok(())
}
