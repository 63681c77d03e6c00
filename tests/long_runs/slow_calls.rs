//! Watching and stopping follow the clock, however few evaluations there are.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use microbat::prelude::*;
use microbat::problems::queens::attacks;

use crate::harness::Probe;

#[test]
fn an_observer_hears_every_second_of_a_long_round() {
    for islands in [1, 3] {
        let calls = Arc::new(AtomicU64::new(0));
        let cost =
            &|board: &[usize], _| Ok(attacks(board)).inspect(|_| _ = calls.fetch_add(1, Relaxed));
        let (probe, clock, mut heard) =
            (Probe { cost, ..Probe::default() }, Arc::clone(&calls), Vec::new());
        Search::new(
            probe.by_ref(),
            PermutationSpace::new(200),
            Islands::new(Hybrid::default(), islands),
        )
        .clock(move || Duration::from_millis(200 * clock.load(Relaxed)))
        .max_evaluations(300)
        .observe(|progress| {
            assert_eq!(progress.cost(), progress.best().map(attacks));
            heard.push((calls.load(Relaxed), progress.evaluations(), progress.cost().unwrap()));
        })
        .run()
        .unwrap();
        assert!(heard.iter().all(|(calls, told, _)| calls == told), "{heard:?}");
        assert!(
            heard[0].0 <= 5 && heard.is_sorted_by(|a, b| b.0 - a.0 <= 5 && b.2 <= a.2),
            "{heard:?}"
        );
        assert!(heard[0].2 > heard[10].2);
    }
}

#[test]
fn a_check_of_the_tracker_heeds_a_cancel_at_once() {
    let cancel = Cancel::new();
    let cost = &|board: &[usize], call| {
        Ok(attacks(board)).inspect(|_| _ = (call == 9).then(|| cancel.cancel()))
    };
    let probe = Probe { cost, ..Probe::tracked(true) };
    let search = Search::new(probe.by_ref(), PermutationSpace::new(200), Hybrid::default());
    search.check_tracker().cancel_with(&cancel).run().unwrap();
    assert_eq!(probe.calls(), 9 + 1, "one call more recounts the answer");
}
