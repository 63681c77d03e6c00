//! An enum of 0.1 that a program may cast.

use microbat::extend::Proposal;

#[test]
fn a_proposal_is_a_number() {
    assert_eq!([Proposal::Drawn as usize, Proposal::Suggested as usize], [0, 1]);
}
