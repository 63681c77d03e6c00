//! Every point that each subject visits, and all that it reports, is pinned.

#[path = "../support/pins.rs"]
mod pins;

use crate::harness::{Call, Case};
use crate::subjects;

/// A row has three digests: of a plain search, of one in batches, and of one with a tracker.
#[test]
#[ignore = "slow unless optimised"]
fn every_subject_is_pinned_on_every_path() {
    let bumpy = |call: &Call| Ok((call.miss * 4.0).floor() % 7.0 + call.miss);
    let case =
        Case { objective: &bumpy, size: 12, max_evaluations: Some(6_000), ..Case::default() };
    let rows = subjects::chosen().map(|subject| {
        let digests = case.in_order().map(|case| {
            let report = subject.run(&case);
            pins::digest((report.calls, report.summary))
        });
        format!("{} {}", digests.join(" "), subject.name())
    });
    let (rows, pinned) = (Vec::from_iter(rows), include_str!("pinned.txt"));
    pins::assert_pinned(&rows, pinned);
    if subjects::IS_THOROUGH {
        assert_eq!(rows.len(), pinned.lines().count(), "a pinned search is no longer run");
    }
}
