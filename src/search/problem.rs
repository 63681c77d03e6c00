//! An objective that knows how it is to be searched.

use super::builder::Search;
use crate::{ByRef, CostOf, Direction, Objective, Optimizer, SearchSpace};

/// An objective that knows its space, direction and target.
///
/// ```
/// use microbat::prelude::*;
///
/// struct OneMax(usize);
///
/// impl Objective<BitstringSpace> for OneMax {
///     type Output = usize;
///     fn evaluate(&self, bits: &[bool]) -> usize {
///         bits.iter().filter(|&&bit| bit).count()
///     }
/// }
///
/// impl Problem for OneMax {
///     type Space = BitstringSpace;
///     fn space(&self) -> BitstringSpace {
///         BitstringSpace::new(self.0)
///     }
///     fn direction(&self) -> Direction {
///         Direction::Maximize
///     }
///     fn target(&self) -> Option<usize> {
///         Some(self.0)
///     }
/// }
///
/// assert_eq!(OneMax(64).search(Hybrid::default()).run()?.cost(), 64);
/// # Ok::<(), microbat::Error>(())
/// ```
pub trait Problem: Objective<Self::Space> {
    /// The type of its space.
    type Space: SearchSpace;

    /// Its space.
    fn space(&self) -> Self::Space;

    /// Whether lower or higher costs are better.
    fn direction(&self) -> Direction {
        Direction::Minimize
    }

    /// The cost that counts as solved, if one is known.
    fn target(&self) -> Option<CostOf<Self, Self::Space>> {
        None
    }

    /// A search of this problem, which it borrows.
    fn search<A: Optimizer<Self::Space>>(
        &self,
        optimizer: A,
    ) -> Search<ByRef<'_, Self, Self::Space>, Self::Space, A> {
        Search::of_problem(self, optimizer)
    }
}

impl<'a, P: Problem + ?Sized, A: Optimizer<P::Space>> Search<ByRef<'a, P, P::Space>, P::Space, A> {
    pub(crate) fn of_problem(problem: &'a P, optimizer: A) -> Self {
        let mut search = Self::new(problem.by_ref(), problem.space(), optimizer);
        search.setup.config.direction = problem.direction();
        search.setup.config.limits.target = problem.target();
        search
    }

    /// Has each warm start brought into the space by `adapt`, as far as that can.
    pub(crate) fn adapting_starts(
        mut self,
        adapt: fn(&P::Space, &mut <P::Space as SearchSpace>::Point),
    ) -> Self {
        self.setup.adapt_start = Some(adapt);
        self
    }
}
