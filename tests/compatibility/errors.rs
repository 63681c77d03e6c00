//! Bad settings are typed errors from `run`.

use microbat::prelude::*;
use microbat::{Error, SearchError, SearchResult};

use crate::queens;

#[test]
fn a_bad_setting_is_named() {
    let result: SearchResult<[usize], usize> = queens(8, Hybrid::default().population(0)).run();
    let error: SearchError<[usize], usize> = result.unwrap_err();
    assert!(error.outcome().is_none());
    assert!(matches!(Error::from(error), Error::Setting { name: "population", .. }));
}

#[test]
fn a_bad_start_is_named() {
    let error = queens(2, Hybrid::default()).start_from([[0, 1], [1, 1]]).run().unwrap_err();
    assert!(matches!(error.error(), Error::Start { index: 1, .. }));
}

#[test]
fn our_own_code_can_make_errors() {
    assert!(matches!(Error::setting("rate", 2, "at most 1"), Error::Setting { name: "rate", .. }));
    assert!(matches!(Error::parse(7, "no size"), Error::Parse { line: 7, .. }));
}
