//! Saving and resuming.

use std::time::Duration;

use microbat::prelude::*;
use microbat::{CheckpointFault, Error, Resumed};

use crate::queens;

#[test]
fn a_search_resumes_from_its_own_file_alone() -> Result<(), Box<dyn std::error::Error>> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("queens");
    let search = |size, budget| {
        let search = queens(size, Hybrid::default()).keep_going().max_evaluations(budget);
        search.checkpoint(&path, Duration::from_secs(60)).run()
    };
    let (first, second) = (search(30, 200)?, search(30, 400)?);
    assert_eq!((first.resumed(), first.resume_evaluations()), (None, 0));
    assert_eq!((second.resumed(), second.evaluations()), (Some(Resumed::WithState), 400));
    assert!(second.cost() <= first.cost());

    let refusal = Error::from(search(31, 400).unwrap_err());
    assert!(matches!(
        refusal,
        Error::Checkpoint { fault: CheckpointFault::Mismatch { what: "space", .. }, .. }
    ));
    Ok(())
}
