//! The evolution strategy with covariance matrix adaptation.

mod awaited;
mod distribution;
mod factor;
mod fold;
mod gaussian;
mod integers;
mod ranking;
mod restarts;
mod run;

pub(super) use fold::Fold;
pub(super) use gaussian::Gaussian;
pub(super) use restarts::Restarts;
pub(super) use run::Run;

use std::borrow::Borrow;

use super::{Halt, Optimizer, Round, Signature, Solution, sort_best_first};
use crate::error::ensure_within;
use crate::{Cost, Error, Result, Rng, SearchSpace};

/// The most variables that [`CmaEs`] takes, so that a generation fits in memory.
const MOST_VARIABLES: usize = 1_000_000;

/// CMA-ES (Hansen and Ostermeier, 2001) with restarts, on reals and ordered integers.
///
/// It samples a normal distribution, and reshapes that towards the better samples, so that it learns
/// how the variables correlate. [`Hybrid`](crate::Hybrid) runs it too, beside moves on one variable;
/// choose it by name if you know that those will not help. A round is a generation.
/// With [`ask_one`](crate::AskTell::ask_one), a generation waits for all answers of the last.
///
/// An evaluation takes time in the square of the variables. **Past 100 variables** only their
/// variances are learnt, in linear time and memory. The limit is a million.
///
/// The update is the active one of Hansen's "The CMA Evolution Strategy: A Tutorial" (2016), with its
/// weights and rates. In its symbols, these are the departures from it:
///
/// | part | here |
/// |---|---|
/// | Samples | Orthogonal, in groups of up to 16 (Wang, Emmerich and Bäck, 2014) |
/// | Covariance | Kept as a Cholesky factor (Krause, Arbonès and Igel, 2016), whose inverse stands for C^-1/2. One term of an update shrinks no pivot's variance below a hundredth |
/// | c_μ | At most 0.9 - c_1, not 1 - c_1, which would zero the factor. That matters only in very large generations |
/// | Past 100 variables | c_1 and c_μ are also multiplied by (n + 2) / 3 (Ros and Hansen, 2008) |
/// | Step size | σ grows at most e-fold in a generation |
/// | h_σ | Its test makes no allowance for the short path of the first generations |
/// | Children | Rounded up to whole batches. A large generation shrinks as the budget runs out |
/// | Bounds | Samples are mirrored at them, for reals through a parabola |
/// | Integers | Rounded, with a deviation of at least min(0.2, μ_eff / n), and centred in the parents that change them (LB+IC-CMA-ES: Marty et al., 2024) |
/// | Constraints | A [`Constrained`](crate::Constrained) cost is ranked with a price on the violation, which adapts |
/// | End of a run | When its costs differ only by rounding, lag far behind the record, or have stopped improving |
/// | Restarts | The first run starts at the warm start, if there is one. Later ones have 4.5 times the children of the last, up to 100 times the usual number. Small runs come between them, as in BIPOP-CMA-ES, but with under a quarter of their evaluations |
///
/// Every variable must be one of the space's [axes](SearchSpace::axes): labels, bits and orders are
/// refused with an [`Error::Setting`].
///
/// ```
/// use microbat::prelude::*;
///
/// let valley = |x: &[f64]| (x[0] + x[1] - 3.0).powi(2) + 1e6 * (x[0] - 2.0 * x[1]).powi(2);
/// let search = Search::new(valley, RealSpace::new(vec![-5.0..=5.0; 2]), CmaEs::default());
/// assert!(search.seed(1).max_evaluations(1_000).run()?.cost() < 1e-10);
/// # Ok::<(), microbat::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct CmaEs {}

/// The state of [`CmaEs`].
#[derive(Clone, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct CmaState<Found> {
    /// The best point from outside the run under way.
    record: Option<Found>,
    run: Option<Run<Found>>,
    restarts: Restarts,
}

impl<S: SearchSpace> Optimizer<S> for CmaEs {
    type State<C: Cost> = CmaState<Solution<S::Point, C>>;

    fn start<C: Cost>(&self, _: &S, starts: Vec<Solution<S::Point, C>>) -> Self::State<C> {
        CmaState { record: starts.into_iter().next(), run: None, restarts: Restarts::default() }
    }

    fn advance<C: Cost>(
        &self,
        space: &S,
        state: &Self::State<C>,
        round: &mut impl Round<S, C>,
        rng: &mut Rng,
    ) -> Result<Self::State<C>, Halt> {
        let Some(record) = &state.record else {
            return Ok(self.start(space, round.spawn(1, rng)?));
        };
        let mut next = state.clone();
        let found = next.restarts.advance(
            &mut next.run,
            space,
            record,
            |axis| !axis.is_fixed(),
            round,
            rng,
        )?;
        self.welcome(space, &mut next, found.as_slice());
        Ok(next)
    }

    fn validate(&self, space: &S) -> Result<()> {
        ensure_within("size", space.size(), 0..=MOST_VARIABLES)?;
        if space.axes(space.sample(&mut Rng::new(0)).borrow()).len() < space.size() {
            let expected = "all reals or ordered integers, for `CmaEs`; `Hybrid` searches any";
            return Err(Error::setting("space", space.describe(), expected));
        }
        Ok(())
    }

    fn validate_objectives(&self, count: usize) -> Result<()> {
        super::ensure_one_objective("CmaEs", count)
    }

    fn signature(&self) -> Signature {
        Signature::new("CmaEs", 4)
    }

    fn capacity(&self, _: &S) -> usize {
        2
    }

    fn population<C: Cost>(&self, state: &Self::State<C>) -> Vec<Solution<S::Point, C>> {
        let running = state.run.iter().flat_map(Run::best);
        let mut solutions: Vec<_> = state.record.iter().chain(running).cloned().collect();
        sort_best_first(&mut solutions);
        solutions
    }

    fn welcome<C: Cost>(
        &self,
        _: &S,
        state: &mut Self::State<C>,
        migrants: &[Solution<S::Point, C>],
    ) {
        let both = migrants.iter().take(1).chain(&state.record);
        state.record = both.min_by_key(|solution| solution.score()).cloned();
    }
}
