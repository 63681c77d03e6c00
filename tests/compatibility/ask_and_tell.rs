//! Evaluating points in one's own loop.

use microbat::prelude::*;
use microbat::problems::queens::attacks;
use microbat::{AskTell, Candidate, Error};

#[test]
fn telling_gives_the_result_of_a_run() -> microbat::Result<()> {
    let search = Search::external(PermutationSpace::new(7), RandomSearch::default());
    let mut search: AskTell<usize, _, _> = search.seed(1).ask_and_tell()?;
    while let Some(candidates) = search.ask()? {
        let _: &[Candidate<[usize]>] = &candidates;
        assert_eq!(search.unanswered().len(), candidates.len());
        assert!(matches!(search.ask(), Err(Error::Unanswered { .. })));
        for candidate in candidates.into_iter().rev() {
            search.tell(candidate.id(), attacks(candidate.point()))?;
            let again = search.tell_failure(candidate.id(), "too late");
            assert!(matches!(again, Err(Error::UnknownCandidate { .. })));
        }
    }
    assert_eq!(search.progress().cost(), Some(0));
    let expected = crate::queens(7, RandomSearch::default()).run()?;
    assert_eq!(search.finish()?.history(), expected.history());
    Ok(())
}
