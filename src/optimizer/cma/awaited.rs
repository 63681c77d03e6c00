//! Generations whose answers come in any order.
//!
//! A generation is the first so many children to be answered. Some of them were drawn before the last
//! update, so each is taken as a draw of the present distribution, as in Hansen's "Injecting External
//! Solutions Into CMA-ES" (2011).

use std::borrow::Borrow;

use super::gaussian::{Draw, Gaussian};
use crate::optimizer::{Evaluate, Halt};
use crate::{Cost, Owned, Rng, SearchSpace, Solution};

/// A child is forgotten once this many generations' worth have been drawn after it.
const GENERATIONS_AWAITED: usize = 8;

/// The children that are out, oldest first: each one's fingerprint, and its position in the Gaussian.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Awaited(Vec<(u64, Vec<f64>)>);

/// The draws of a generation, and its children in the same order.
type Generation<P, C> = (Vec<Draw>, Vec<Solution<P, C>>);

impl Awaited {
    /// Gives a new `child` to each free worker, until at least `count` have been answered.
    pub fn breed<S: SearchSpace, C: Cost>(
        &mut self,
        count: usize,
        gaussian: &Gaussian,
        child: &dyn Fn(&Draw, &mut Rng) -> Owned<S>,
        space: &S,
        round: &mut impl Evaluate<S, C>,
        rng: &mut Rng,
    ) -> Result<Generation<S::Point, C>, Halt> {
        let (mut draws, mut children, mut unused) = (Vec::new(), Vec::new(), Vec::new());
        while children.len() < count {
            if unused.is_empty() {
                unused = gaussian.draw(count, rng);
            }
            let draw = unused.remove(0);
            let point = child(&draw, rng);
            self.0.push((space.fingerprint(point.borrow()), gaussian.positions(&draw)));
            for answer in round.exchange(vec![point])? {
                let fingerprint = space.fingerprint(answer.point());
                for (_, positions) in self.0.extract_if(.., |(awaited, _)| *awaited == fingerprint)
                {
                    draws.push(gaussian.draw_at(&positions));
                    children.push(answer.clone());
                }
            }
        }
        self.0.drain(..self.0.len().saturating_sub(GENERATIONS_AWAITED * count));
        Ok((draws, children))
    }
}
