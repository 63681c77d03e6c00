//! The weighted annealing, on a roster that is built round a plan that costs nothing.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use microbat::prelude::*;

const NURSES: usize = 6;
const DAYS: usize = 12;
const BUDGET: u64 = 40_000;

/// Four days of one of two shifts, and then two off. Each nurse is a day behind the last.
fn planted() -> Vec<i64> {
    let shift =
        |nurse: usize, day: usize| if (nurse + day) % 6 < 4 { 1 + nurse as i64 % 2 } else { 0 };
    (0..NURSES * DAYS).map(|cell| shift(cell / DAYS, cell % DAYS)).collect()
}

/// No change of one variable keeps the hard rules. The rule on days is counted so many `times` over.
fn roster(times: i64) -> Model<'static, IntegerSpace> {
    let (plan, cells) = (planted(), NURSES * DAYS);
    let mut model =
        Model::new(IntegerSpace::new(vec![0..=2; cells]).categorical(0..cells).rows_of(DAYS));
    for row in (0..cells).step_by(DAYS).map(|first| first..first + DAYS) {
        let works = |_, shift| (shift > 0).then_some((0, 1));
        model
            .hard("days")
            .groups(row.clone(), 1, works, move |_, days: i64| times * (days - 8).abs());
        let miss = |shift, length: usize, touches_end: bool| {
            let wanted = if shift > 0 { 4 } else { 2 };
            if touches_end && length < wanted { 0 } else { length.abs_diff(wanted) as i64 }
        };
        model.hard("runs").runs(row, |shift| shift, miss);
    }
    for day in 0..DAYS {
        let column = (day..cells).step_by(DAYS);
        let needs = [0, 1, 2]
            .map(|shift| column.clone().filter(|&cell| plan[cell] == shift).count() as i64);
        let short = move |shift: usize, staff: i64| 20 * (needs[shift] - staff).max(0);
        model.soft("cover").groups(column, 3, |_, shift| Some((shift as usize, 1)), short);
    }
    model
}

#[test]
fn the_scale_of_a_hard_rule_does_not_matter() {
    let (solved, mut misses) = (Constrained::feasible(0), Vec::new());
    for times in [1, 100, 1_000_000_000] {
        let model = roster(times);
        assert_eq!(model.evaluate(&planted()).unwrap(), solved);
        for seed in 1..=10 {
            let search = model.search(Hybrid::default()).seed(seed).max_evaluations(BUDGET);
            if search.target(solved).run().unwrap().cost() != solved {
                misses.push((times, seed));
            }
        }
    }
    // About one run in 100 misses, at any scale.
    assert!(misses.len() <= 1, "{misses:?}");
}

#[test]
fn a_run_fits_a_time_limit_and_needs_no_limit() {
    let (mut model, calls) = (roster(1), Arc::new(AtomicU64::new(0)));
    assert_eq!(
        model.search(Hybrid::default()).seed(1).run().unwrap().cost(),
        Constrained::feasible(0)
    );

    let clock = Arc::clone(&calls);
    model.soft("clock").term(0..NURSES * DAYS, move |_| {
        calls.fetch_add(1, Relaxed);
        0
    });
    let search = model.search(Hybrid::default()).seed(1).time_limit(Duration::from_secs(BUDGET));
    let outcome = search.clock(move || Duration::from_secs(clock.load(Relaxed))).run().unwrap();
    assert_eq!(outcome.cost(), Constrained::feasible(0));
}

#[test]
fn a_second_plan_keeps_what_is_pinned_and_changes_little() {
    let (old, mut model) = (planted(), roster(1));
    // The first nurse must take the other shift in the second half.
    model.hard("moved").term([7], |shift| i64::from(shift[0] == 1));
    model.pin((0..old.len()).filter(|cell| cell % DAYS < 6), &old);
    model.soft("changes").differs_from(&old, 100);
    let search = model.search(Hybrid::default()).start_from([old.clone()]);
    let outcome = search.seed(1).max_evaluations(BUDGET / 4).run().unwrap();
    let changed = (0..old.len()).filter(|&cell| outcome.best()[cell] != old[cell]);
    assert!(outcome.is_feasible() && changed.eq(6..10), "{outcome}");
}

#[test]
fn a_front_keeps_the_hard_rules() {
    let mut model = roster(1);
    model.soft("late shifts").sum((0..NURSES * DAYS).map(|cell| (cell, 1)), |total| total - 48);
    let traded = model.pareto(["cover", "late shifts"]).unwrap();
    let outcome = traded.search(Hybrid::default()).seed(1).max_evaluations(BUDGET).run().unwrap();
    let costs = Vec::from_iter(outcome.front().iter().flat_map(Solution::cost));
    assert!(costs.len() >= 5 && costs.iter().all(Cost::is_feasible), "{costs:?}");
}

#[cfg(feature = "parallel")]
#[test]
fn islands_and_all_cores_find_the_plan() {
    let model = roster(1);
    let islands = model.search(Islands::new(Hybrid::default(), 2)).threads(2).seed(1);
    assert_eq!(islands.max_evaluations(2 * BUDGET).run().unwrap().cost(), Constrained::feasible(0));
    let walks = model.search(Hybrid::default()).threads(2).all_cores().seed(1);
    let outcome =
        walks.target(Constrained::feasible(0)).max_evaluations(25 * BUDGET).run().unwrap();
    assert_eq!(outcome.stop_reason(), StopReason::Target);
}
