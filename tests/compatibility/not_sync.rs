//! Without threads, an objective and an observer may hold an `Rc` or a `Cell`.

use std::cell::Cell;
use std::rc::Rc;

use microbat::prelude::*;

#[test]
fn an_objective_may_count_its_calls() -> microbat::Result<()> {
    let (calls, mut seen) = (Rc::new(Cell::new(0)), 0);
    let counter = Rc::clone(&calls);
    let counted = move |_: &[usize]| {
        counter.set(counter.get() + 1);
        1.5
    };
    let outcome = Search::new(counted, PermutationSpace::new(9), RandomSearch::default())
        .max_evaluations(250)
        .observe(|_| seen = calls.get())
        .run()?;
    assert_eq!((outcome.evaluations(), calls.get()), (250, 250));
    assert!(seen > 0);
    Ok(())
}
