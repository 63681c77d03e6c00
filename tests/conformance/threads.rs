//! Threads do real work at once, and only when they are asked for.

use std::cell::RefCell;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::thread;
use std::time::Duration;

use microbat::{Hybrid, PermutationSpace};
use rayon::prelude::*;

use crate::harness::{Call, Case, subject};
use crate::subjects;

fn on_threads(threads: usize) -> Case<'static> {
    Case { threads: Some(threads), batch: 8, ..Case::default() }
}

#[test]
fn slow_calls_overlap_and_give_the_result_of_quick_ones() {
    for subject in subjects::chosen() {
        let (running, overlapped) = (AtomicUsize::new(0), AtomicBool::new(false));
        // Past the first population, so that it is the method's own rounds that overlap.
        let slow = |call: &Call| {
            if call.number > 200 && !overlapped.load(SeqCst) {
                overlapped.fetch_or(running.fetch_add(1, SeqCst) > 0, SeqCst);
                thread::sleep(Duration::from_millis(5));
                running.fetch_sub(1, SeqCst);
            }
            Ok(call.miss)
        };
        let summary = subject.solve(&Case { objective: &slow, ..on_threads(2) });
        assert!(overlapped.into_inner());
        assert_eq!(summary, subject.solve(&on_threads(1)));
    }
}

#[test]
fn an_objective_may_use_rayon_itself() {
    let nested = |call: &Call| Ok([call.miss, 0.0].par_iter().sum());
    for subject in subjects::chosen() {
        let case = Case { max_evaluations: Some(120), ..on_threads(3) };
        assert_eq!(
            subject.solve(&Case { objective: &nested, ..case.clone() }),
            subject.solve(&case)
        );
    }
}

/// Runs a search whose calls do `work` and are slow enough to share. Gives those that helpers made.
fn shared(work: impl Fn() + Sync) -> usize {
    let (caller, helped) = (thread::current().id(), AtomicUsize::new(0));
    let objective = |call: &Call| {
        work();
        helped.fetch_add(usize::from(thread::current().id() != caller), SeqCst);
        thread::sleep(Duration::from_micros(200));
        Ok(call.miss)
    };
    let hybrid = subject::<PermutationSpace>("hybrid", Hybrid::default());
    hybrid.solve(&Case { objective: &objective, ..on_threads(3) });
    helped.into_inner()
}

#[test]
fn an_objective_that_uses_rayon_is_never_entered_again_on_its_own_thread() {
    thread_local!(static SCRATCH: RefCell<Vec<u64>> = RefCell::new(vec![0; 64]));
    let total = Mutex::new(0);
    let helped = shared(|| {
        SCRATCH.with_borrow_mut(|scratch| {
            let mut total = total.lock().unwrap();
            scratch.par_iter_mut().for_each(|cell| *cell += 1);
            *total += 1;
        });
    });
    assert!(helped > 0);
    assert_eq!(total.into_inner().unwrap(), 600);
}

#[test]
fn an_objective_may_use_as_much_stack_as_on_a_main_thread() {
    let deep = || shared(|| _ = std::hint::black_box(&mut [0_u8; 3 << 20]));
    let caller = thread::Builder::new().stack_size(8 << 20).spawn(deep).unwrap();
    assert!(caller.join().unwrap() > 0);
}

#[test]
fn a_serial_search_stays_on_the_callers_thread() {
    let caller = thread::current().id();
    let objective =
        |call: &Call| (thread::current().id() == caller).then_some(call.miss).ok_or("moved");
    for subject in subjects::chosen() {
        for threads in [None, Some(1)] {
            subject.solve(&Case { objective: &objective, threads, batch: 8, ..Case::default() });
        }
    }
}

/// The test runs itself again in a process that has the limit.
#[cfg(target_os = "linux")]
#[test]
fn many_threads_run_within_a_limit_on_address_space() {
    const IS_LIMITED: &str = "MICROBAT_TEST_IS_LIMITED";
    if std::env::var_os(IS_LIMITED).is_some() {
        let hungry = |call: &Call| {
            let _scratch = std::hint::black_box(Vec::<u8>::with_capacity(64 << 20));
            thread::sleep(Duration::from_micros(200));
            Ok(call.miss)
        };
        let hybrid = subject::<PermutationSpace>("hybrid", Hybrid::default());
        let on = |threads| Case { batch: 32, ..on_threads(threads) };
        assert_eq!(hybrid.solve(&Case { objective: &hungry, ..on(32) }), hybrid.solve(&on(1)));
        return;
    }
    for limit in ["-v 2000000", "-d 2000000", "-v 400000"] {
        let output = std::process::Command::new("sh")
            .args(["-c", &format!("ulimit {limit} && exec \"$0\" \"$@\"")])
            .arg(std::env::current_exe().unwrap())
            .arg("many_threads_run_within_a_limit_on_address_space")
            .env(IS_LIMITED, "1")
            .output()
            .unwrap();
        assert!(output.status.success(), "{limit}: {output:?}");
        assert!(String::from_utf8_lossy(&output.stderr).contains("address space"), "{output:?}");
    }
}
