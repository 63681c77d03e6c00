//! An external program as the objective. The programs are scripts for `sh`.

#![cfg(all(feature = "program", feature = "parallel", target_os = "linux"))]

use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use microbat::prelude::*;
use microbat::{Program, ProgramError};

fn script(text: &str) -> Program {
    Program::new("sh").arg("-c").arg(text).arg("script")
}

const NONE: &[u8] = &[];

/// A script that starts a child, an orphan and a detached process, notes their ids, and hangs.
const HANGS: &str = "sleep 600 & echo $! >> pids; (sleep 600 & echo $! >> pids); \
    (setsid sh -c 'echo $$ >> pids; exec sleep 600' &); env -i sleep 600 & echo $! >> pids; wait";

/// Waits until `is_so`, and fails if it never is.
fn eventually(is_so: impl Fn() -> bool) {
    let began = Instant::now();
    while !is_so() {
        assert!(began.elapsed() < Duration::from_secs(60));
        std::thread::sleep(Duration::from_millis(5));
    }
}

fn noted(folder: &Path) -> Vec<String> {
    fs::read_to_string(folder.join("pids")).unwrap_or_default().lines().map(str::to_owned).collect()
}

fn assert_all_end(folder: &Path) {
    let has_ended = |pid: &String| {
        fs::read_to_string(format!("/proc/{pid}/stat")).map_or(true, |it| it.contains(") Z "))
    };
    assert!(!noted(folder).is_empty());
    eventually(|| noted(folder).iter().all(has_ended));
}

#[test]
fn values_arrive_as_they_are_and_the_last_line_is_the_cost() {
    let folder = tempfile::tempdir().unwrap();
    let text = "$(touch hit); `touch hit` *";
    let space = ParameterSpace::new().choice("a b", [text]).real("x", -1.0..=1.0);
    let program =
        script("printf '%s\\n' \"$@\" > seen; yes step | head -c 900000; echo '3.5, -1 2e0'; echo");
    let program = program.current_dir(folder.path()).returning::<Constrained<f64, [i64; 2]>>();
    let cost = program.run(&space.point([("a b", text), ("x", "-0.25")]).unwrap()).unwrap();
    assert_eq!((cost.value(), cost.constraints()), (3.5, &[-1, 2][..]));
    assert_eq!(
        fs::read_to_string(folder.path().join("seen")).unwrap(),
        format!("--a b={text}\n--x=-0.25\n")
    );
    assert!(!folder.path().join("hit").exists());
}

#[test]
fn each_failure_names_its_cause() {
    let cause = |program: Program| program.run(NONE).unwrap_err().to_string();
    assert_eq!(
        cause(script("echo 1; echo no mesh >&2; exit 3")),
        "the program crashed (exit status: 3): no mesh"
    );
    assert!(cause(script("kill -SEGV $$")).contains("signal: 11"));
    assert!(cause(script("echo 1 2")).contains("\"1 2\""));
    assert!(cause(script("true")).contains("last line is \"\""));
    assert!(cause(Program::new("./no such program")).contains("cannot be run"));
}

#[test]
fn a_missing_program_or_folder_ends_even_a_tolerant_search_at_once() {
    let cases = [
        (Program::new("./no such program"), "\"./no such program\" cannot be run"),
        (script("echo 1").current_dir("nowhere"), "no folder \"nowhere\""),
    ];
    for (program, cause) in cases {
        let search = Search::new(program, BitstringSpace::new(20), Hybrid::default());
        let error = search.tolerate_failures().run().unwrap_err();
        assert!(matches!(error.error(), microbat::Error::Objective(_)), "{error}");
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn a_relative_path_starts_from_the_callers_folder() {
    let folder = tempfile::tempdir().unwrap();
    let nested = folder.path().join("a/".repeat(40));
    fs::create_dir_all(&nested).unwrap();
    let to_root = "../".repeat(std::env::current_dir().unwrap().components().count());
    let program = Program::new(format!("{to_root}bin/sh")).arg("-c").arg("echo 7");
    assert_eq!(program.current_dir(nested).run(NONE).unwrap(), 7.0);
}

#[test]
fn a_timeout_ends_every_process_of_the_run() {
    let folder = tempfile::tempdir().unwrap();
    let program = script(HANGS).current_dir(folder.path()).timeout(Duration::from_secs(1));
    assert!(matches!(program.run(NONE), Err(ProgramError::Timeout(_))));
    assert_all_end(folder.path());
}

#[test]
fn a_process_that_is_left_holding_the_output_does_not_hold_the_search() {
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(
        script("sleep 600 & echo $! > pids; echo 4").current_dir(folder.path()).run(NONE).unwrap(),
        4.0
    );
    assert_all_end(folder.path());
}

#[test]
fn a_cancel_or_the_time_limit_ends_what_is_running_and_keeps_what_has_ended() {
    for (threads, is_asynchronous, is_timed) in
        [(1, false, false), (2, false, true), (2, true, false), (2, true, true)]
    {
        let folder = tempfile::tempdir().unwrap();
        let program = script(&format!("if mkdir first; then echo 7; else {HANGS}; fi"))
            .current_dir(folder.path());
        let (cancel, log) = (Cancel::new(), folder.path().join("log.csv"));
        let mut search = Search::new(program, RealSpace::new([0.0..=1.0]), Hybrid::default());
        search = search.max_evaluations(20).log_to(&log).threads(threads);
        search = if is_asynchronous { search.all_cores() } else { search };
        let clock = cancel.clone();
        search = match is_timed {
            true => search
                .time_limit(Duration::from_secs(1))
                .clock(move || Duration::from_secs(clock.is_cancelled().into())),
            false => search.cancel_with(&cancel),
        };
        let outcome = std::thread::scope(|scope| {
            scope.spawn(|| {
                eventually(|| noted(folder.path()).len() >= 4 * threads);
                cancel.cancel();
            });
            search.run().unwrap()
        });
        assert_eq!(
            (outcome.cost(), outcome.evaluations(), outcome.failed_evaluations()),
            (7.0, 1, 0)
        );
        assert_eq!(
            outcome.stop_reason(),
            if is_timed { StopReason::TimeLimit } else { StopReason::Cancelled }
        );
        assert_eq!(fs::read_to_string(log).unwrap().lines().count(), 2);
        assert_all_end(folder.path());
    }
}
