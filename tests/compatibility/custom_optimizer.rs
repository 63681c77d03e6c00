//! An optimizer of one's own: in each round, a climb from the best of a few new points.

use microbat::extend::{Halt, Proposal, Round, Score, Signature, Walked, Walker};
use microbat::prelude::*;

struct Restarts;

impl<S: SearchSpace> Optimizer<S> for Restarts {
    /// The warm starts, until the first round has used them.
    type State<C: Cost> = Vec<Solution<S::Point, C>>;

    fn start<C: Cost>(&self, _: &S, starts: Vec<Solution<S::Point, C>>) -> Self::State<C> {
        starts
    }

    fn advance<C: Cost>(
        &self,
        space: &S,
        state: &Self::State<C>,
        round: &mut impl Round<S, C>,
        rng: &mut Rng,
    ) -> Result<Self::State<C>, Halt> {
        assert_eq!(round.budget().left.map(|left| left + round.budget().spent), Some(100_000));
        let samples = round.build(round.budget().batch, rng, |_, rng| space.sample(rng))?;
        let mut starts = round.evaluate_all(samples)?;
        starts.extend(round.spawn(1, rng)?);
        starts.push(round.evaluate(space.sample(rng))?);
        let start = starts.iter().chain(state).min_by_key(|start| start.score()).unwrap();
        let Walked { end, best, .. } = round.walk(start, round.stride(), &mut Climb(space), rng)?;
        assert!(best.score() <= end.score() && end.score() <= start.score());
        Ok(Vec::new())
    }

    fn signature(&self) -> Signature {
        Signature::new("restarts", 1).settings(())
    }
}

struct Climb<'a, S>(&'a S);

impl<S: SearchSpace, C: Cost> Walker<S, C> for Climb<'_, S> {
    fn propose(
        &mut self,
        _: usize,
        point: &S::Point,
        step: &mut S::Move,
        rng: &mut Rng,
    ) -> Proposal {
        self.0.draw_move(point, step, rng);
        Proposal::Drawn
    }

    fn choose(
        &mut self,
        _: &S::Point,
        current: &Score<C>,
        _: &[S::Move],
        scores: &[Score<C>],
        _: &mut Rng,
    ) -> Option<usize> {
        scores.iter().position(|score| score <= current)
    }
}

#[test]
fn it_solves_eight_queens() -> microbat::Result<()> {
    assert_eq!(crate::queens(8, Restarts).max_evaluations(100_000).run()?.cost(), 0);
    Ok(())
}
