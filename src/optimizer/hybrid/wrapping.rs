//! What the rounds share that stand between the colony and the driver.

use std::borrow::BorrowMut;

use crate::optimizer::{Proposal, Walker};
use crate::{Cost, Owned, Rng, SearchSpace};

/// Writes the methods of `Round<S, $cost>` that any wrapper leaves to its `round`.
macro_rules! forward_round {
    ($cost:ty) => {
        const MAY_BE_TRACKED: bool = R::MAY_BE_TRACKED;

        fn exhausted(&mut self) -> Halt {
            self.round.exhausted()
        }

        fn batch(&self) -> usize {
            self.round.batch()
        }

        fn is_tracked(&self) -> bool {
            self.round.is_tracked()
        }

        fn can_repair(&self) -> bool {
            self.round.can_repair()
        }

        fn stride(&self) -> u64 {
            self.round.stride()
        }

        fn build<T: Send>(
            &mut self,
            count: usize,
            rng: &mut Rng,
            make: impl Fn(usize, &mut Rng) -> T + Sync,
        ) -> Result<Vec<T>, Halt> {
            self.round.build(count, rng, make)
        }

        fn advance_apart<A: $crate::Optimizer<S>>(
            &mut self,
            _: &A,
            _: &[A::State<$cost>],
            _: u64,
            _: &mut Rng,
        ) -> Result<Vec<A::State<$cost>>, Halt> {
            unreachable!("a colony has no islands")
        }
    };
}
pub(super) use forward_round;

/// Has `walker` write each of `moves` from `point`, and gives the points that they lead to.
pub fn neighbours<S: SearchSpace, C: Cost>(
    space: &S,
    point: &S::Point,
    moves: &mut [S::Move],
    walker: &mut impl Walker<S, C>,
    rng: &mut Rng,
) -> Vec<Owned<S>> {
    let mut draft = point.to_owned();
    let neighbour = |(slot, step): (usize, &mut S::Move)| {
        if walker.propose(slot, point, step, rng) != Proposal::Drawn {
            space.draw_move(point, step, rng);
        }
        space.apply(draft.borrow_mut(), step);
        let neighbour = draft.clone();
        space.undo(draft.borrow_mut(), step);
        neighbour
    };
    moves.iter_mut().enumerate().map(neighbour).collect()
}
