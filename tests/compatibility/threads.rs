//! The number of threads never changes a result.

use microbat::prelude::*;

use crate::queens;

#[test]
fn one_thread_and_three_agree() -> microbat::Result<()> {
    let on = |threads| queens(30, Hybrid::default()).batch(4).threads(threads).run();
    let (one, three) = (on(1)?, on(3)?);
    assert_eq!((one.best(), one.history()), (three.best(), three.history()));
    assert_eq!(one.surplus_evaluations(), 0);
    Ok(())
}
