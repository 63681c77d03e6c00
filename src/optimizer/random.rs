//! Random search.

use super::{Halt, Optimizer, Round, Signature, Solution, room_for};
use crate::{Cost, Rng, SearchSpace};

/// Samples the space again and again: the floor that any other method must beat.
///
/// It has no settings. A round is 100 samples, or the [batch](crate::Search::batch) if that is
/// larger. It ignores the starts that an objective constructs.
/// With [`ask_one`](crate::AskTell::ask_one), a round waits for all answers of the last.
///
/// ```
/// use microbat::prelude::*;
/// use microbat::problems::queens::attacks;
///
/// let outcome = Search::new(attacks, PermutationSpace::new(6), RandomSearch::default()).seed(1).run()?;
/// assert_eq!(outcome.cost(), 0);
/// # Ok::<(), microbat::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct RandomSearch;

impl<S: SearchSpace> Optimizer<S> for RandomSearch {
    type State<C: Cost> = ();

    fn start<C: Cost>(&self, _: &S, _: Vec<Solution<S::Point, C>>) {}

    fn signature(&self) -> Signature {
        Signature::new("RandomSearch", 1)
    }

    fn advance<C: Cost>(
        &self,
        space: &S,
        (): &(),
        round: &mut impl Round<S, C>,
        rng: &mut Rng,
    ) -> Result<(), Halt> {
        let count = round.budget().batch.max(100).min(room_for(space));
        round.build_and_evaluate(count, rng, |_, rng| space.sample(rng)).map(drop)
    }
}
