//! Many points in one call.

use microbat::prelude::*;
use microbat::problems::queens::attacks;

#[test]
fn a_batch_objective_gives_the_result_of_a_plain_one() -> microbat::Result<()> {
    let all = Batched::new(|boards: &[&[usize]]| -> Vec<usize> {
        boards.iter().map(|board| attacks(board)).collect()
    });
    let batched = Search::new(all, PermutationSpace::new(7), RandomSearch::default());
    let plain = crate::queens(7, RandomSearch::default());
    assert_eq!(batched.seed(1).batch(8).run()?.history(), plain.batch(8).run()?.history());
    Ok(())
}
