//! Using the machine, with nothing to set.

use std::time::Duration;

use microbat::prelude::*;

use crate::queens;

#[test]
fn all_cores_solve_queens() -> microbat::Result<()> {
    let search = queens(30, Hybrid::default()).time_limit(Duration::from_secs(60));
    assert_eq!(search.all_cores().run()?.cost(), 0);
    Ok(())
}
