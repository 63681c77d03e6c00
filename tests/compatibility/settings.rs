//! Stops, starts, the cache and many solutions.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use microbat::prelude::*;

use crate::queens;

#[test]
fn each_stop_is_named() -> microbat::Result<()> {
    let unsolvable = || queens(3, SimulatedAnnealing::default()).minimize();
    let cancel = Cancel::new();
    cancel.clone().cancel();
    assert!(cancel.is_cancelled());
    let ticks = AtomicU64::new(0);
    let clock = move || Duration::from_millis(ticks.fetch_add(1, Ordering::Relaxed));
    for (search, reason) in [
        (unsolvable(), StopReason::Stalled),
        (unsolvable().stall_limit(5), StopReason::Stalled),
        (unsolvable().target(100), StopReason::Target),
        (unsolvable().max_evaluations(4), StopReason::MaxEvaluations),
        (unsolvable().max_iterations(1), StopReason::MaxIterations),
        (unsolvable().clock(clock).time_limit(Duration::from_millis(3)), StopReason::TimeLimit),
        (unsolvable().cancel_with(&cancel), StopReason::Cancelled),
        (queens(6, SimulatedAnnealing::default()), StopReason::Ideal),
        (queens(1, SimulatedAnnealing::default()).keep_going(), StopReason::Exhausted),
    ] {
        assert_eq!(search.run()?.stop_reason(), reason);
    }
    assert_eq!(queens(3, Hybrid::default()).run()?.stop_reason(), StopReason::Exhausted);
    Ok(())
}

#[test]
fn starts_come_in_any_form_and_go_first() -> microbat::Result<()> {
    let outcome = queens(4, Hybrid::default())
        .start_from([[0, 1, 2, 3]])
        .start_from(vec![vec![3, 2, 1, 0]])
        .start_from([&[2, 0, 3, 1][..]])
        .run()?;
    assert_eq!(
        (outcome.best(), outcome.history().last().map(|it| it.evaluations)),
        (&[2, 0, 3, 1][..], Some(3))
    );
    Ok(())
}

#[test]
fn a_cache_does_not_change_a_search() -> microbat::Result<()> {
    let search = || queens(3, SimulatedAnnealing::default()).max_evaluations(100);
    let (plain, cached) = (search().run()?, search().cache(10).run()?);
    assert_eq!(plain.history(), cached.history());
    assert!(plain.cache_hits() == 0 && cached.cache_hits() == 100 - 6 - 1);
    Ok(())
}

#[test]
fn both_solutions_of_four_queens_are_kept() -> microbat::Result<()> {
    let search = queens(4, Hybrid::default()).keep_best(2).keep_going();
    let outcome = search.max_evaluations(20_000).run()?;
    let solutions: &[Solution<[usize], usize>] = outcome.solutions();
    assert_eq!(solutions.iter().map(Solution::cost).collect::<Vec<_>>(), [Some(0); 2]);
    assert_ne!(solutions[0].point(), solutions[1].clone().into_point());
    Ok(())
}
