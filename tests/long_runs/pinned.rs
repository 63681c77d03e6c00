//! Seeded results with a real tracker, kept solutions, a cache, and ask and tell.

#[path = "../support/pins.rs"]
mod pins;

use crate::harness::{Plan, Probe, subjects};

/// A row has three digests: of a tracked search, of a cached one, and of the first ids asked for.
#[test]
fn every_optimizer_is_pinned() {
    let rows = subjects().into_iter().map(|(name, subject)| {
        let long = Plan { size: 30, budget: 40_000, keep: 5, ..Plan::default() };
        let tracked = subject.run(&long, &Probe::tracked(true)).summary();
        let small = Plan { size: 6, batch: 4, cache: Some(50), ..Plan::default() };
        let cached = subject.run(&small, &Probe::default());
        let cached = (cached.summary(), cached.outcome().cache_hits());
        let asked = subject.ask_and_tell(&Plan::default()).ask().unwrap();
        let digests = [pins::digest(tracked), pins::digest(cached), pins::digest(asked)];
        format!("{} {name}", digests.join(" "))
    });
    let (rows, pinned) = (Vec::from_iter(rows), include_str!("pinned.txt"));
    pins::assert_pinned(&rows, pinned);
    assert_eq!(rows.len(), pinned.lines().count(), "a pinned search is no longer run");
}
