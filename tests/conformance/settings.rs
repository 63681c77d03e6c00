//! A bad setting or an absurd size gets a typed error that names it, before any evaluation.

use std::time::Duration;

use microbat::{MAX_POPULATION, MAX_SIZE};

use crate::harness::Case;
use crate::subjects;

#[test]
fn bad_limits_and_absurd_sizes_are_refused() {
    let good = Case::default;
    for subject in subjects::all() {
        for (setting, case) in [
            ("max_evaluations", Case { max_evaluations: Some(0), ..good() }),
            ("max_iterations", Case { max_iterations: Some(0), ..good() }),
            ("stall_limit", Case { stall_limit: Some(0), ..good() }),
            ("time_limit", Case { time_limit: Some(Duration::ZERO), ..good() }),
            ("target", Case { target: Some(f64::NAN), ..good() }),
            ("batch", Case { batch: 0, ..good() }),
            ("batch", Case { batch: usize::MAX, ..good() }),
            ("batch", Case { batch: MAX_POPULATION, size: 1_000, ..good() }),
            ("size", Case { size: MAX_SIZE + 1, ..good() }),
            ("size", Case { size: usize::MAX, ..good() }),
            #[cfg(feature = "parallel")]
            ("threads", Case { threads: Some(0), ..good() }),
            #[cfg(feature = "parallel")]
            ("threads", Case { threads: Some(usize::MAX), ..good() }),
        ] {
            subject.run(&case).assert_refused(setting);
        }
    }
}

#[test]
fn a_batch_may_exceed_the_budget_and_the_space() {
    for subject in subjects::all() {
        let summary = subject.solve(&Case { size: 3, batch: 1_000, ..Case::default() });
        assert_eq!(summary.evaluations, 600);
    }
}
