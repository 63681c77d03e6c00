//! What the sections share: a stopwatch, the median and the head of a table.

use std::time::{Duration, Instant};

pub fn timed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let start = Instant::now();
    let result = work();
    (result, start.elapsed())
}

pub fn median<T: Ord + Copy>(mut values: Vec<T>) -> T {
    values.sort_unstable();
    values[values.len() / 2]
}

pub fn header(caption: &str, titles: &[&str]) {
    println!("{caption}\n\n| {} |\n|{}", titles.join(" | "), "---|".repeat(titles.len()));
}
