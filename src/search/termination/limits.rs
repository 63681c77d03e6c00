//! The limits that a user sets.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::clock::Clock;
use super::reason::StopReason;
use crate::error::ensure_within;
use crate::optimizer::SMALL_BUDGET;
use crate::{Cost, Direction, Error, Result, SearchSpace};

/// An evaluation that takes this long dwarfs the time to choose its point with a model.
const SLOW_EVALUATION: Duration = Duration::from_millis(10);

/// A population has at least this many generations in which to gain.
const GENERATIONS: u64 = 30;

/// A walk that prices a violation is infeasible for most of its steps, and cannot gain there. So it
/// gets this many times the patience.
const PRICED: u64 = 4;

/// The share by which a front must grow under a stall limit.
const FRONT_GROWTH: f64 = 1e-6;

/// The default stop asks this share for each patience that has been spent, up to the largest.
const FRONT_GROWTH_PER_PATIENCE: f64 = 1e-5;
const LARGEST_FRONT_GROWTH: f64 = 1e-2;

/// Past this many objectives no search fills a front, which would go on growing slowly for hours. So
/// the growth that the default stop asks rises with the square of their number.
const FEW_OBJECTIVES: f64 = 5.0;

/// Ends a search from anywhere: another thread, an observer or a signal handler.
///
/// The search returns its best point so far, and makes one evaluation first if it has made none.
///
/// ```
/// use microbat::prelude::*;
///
/// let cancel = Cancel::new();
/// let outcome = Search::new(|_: &[bool]| 1.0, BitstringSpace::new(9), Hybrid::default())
///     .cancel_with(&cancel)
///     .observe(|progress| if progress.iterations() == 3 { cancel.cancel() })
///     .run()?;
/// assert_eq!(outcome.stop_reason(), StopReason::Cancelled);
/// # Ok::<(), microbat::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// A handle that has not been used. Its clones are the same handle.
    pub fn new() -> Self {
        Self::default()
    }

    /// Ends every search that has this handle, before its next evaluation.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether [`cancel`](Self::cancel) has been called.
    #[inline]
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

#[derive(Debug)]
pub struct Limits<C> {
    pub target: Option<C>,
    /// Whether to go on past an ideal cost.
    pub keep_going: bool,
    pub max_evaluations: Option<u64>,
    pub max_iterations: Option<u64>,
    pub time_limit: Option<Duration>,
    pub stall_limit: Option<u64>,
    pub cancel: Option<Cancel>,
}

impl<C: Cost> Limits<C> {
    pub const NONE: Self = Self {
        target: None,
        keep_going: false,
        max_evaluations: None,
        max_iterations: None,
        time_limit: None,
        stall_limit: None,
        cancel: None,
    };

    pub fn validate(&self) -> Result<()> {
        ensure_positive("max_evaluations", self.max_evaluations)?;
        ensure_positive("max_iterations", self.max_iterations)?;
        ensure_positive("stall_limit", self.stall_limit)?;
        if self.time_limit == Some(Duration::ZERO) {
            return Err(Error::setting("time_limit", "0 s", "above zero"));
        }
        match &self.target {
            Some(target) if target.is_nan() => Err(Error::setting("target", "NaN", "a number")),
            _ => Ok(()),
        }
    }

    /// The stop that a new best `cost` meets, if any.
    pub fn met_by(&self, cost: &C, direction: Direction) -> Option<StopReason> {
        let to_target = || cost.pareto_order(self.target.as_ref()?, direction);
        if !cost.is_feasible() {
            None
        } else if to_target().is_some_and(std::cmp::Ordering::is_le) {
            Some(StopReason::Target)
        } else {
            (!self.keep_going && cost.is_ideal(direction)).then_some(StopReason::Ideal)
        }
    }

    /// The evaluations that are left after this many, and after this many iterations.
    pub fn evaluations_left(
        &self,
        evaluations: u64,
        iterations: u64,
        clock: &Clock,
    ) -> Option<u64> {
        // A limit on iterations or time gives an estimate, by the evaluations for what has been used of it.
        let at_this_rate = |used: f64, limit: f64| {
            (used > 0.0 && evaluations > 0)
                .then(|| (evaluations as f64 * (limit / used - 1.0)) as u64)
        };
        let mut left = self.max_evaluations.map(|limit| limit.saturating_sub(evaluations));
        if let Some(limit) = self.max_iterations {
            left = lesser(left, at_this_rate(iterations as f64, limit as f64));
        }
        if let Some(limit) = self.time_limit {
            left = lesser(left, at_this_rate(clock.elapsed().as_secs_f64(), limit.as_secs_f64()));
        }
        left
    }

    /// Whether a search with this many `evaluations` made and `left` has a small budget. Under a
    /// time limit they must be slow too, which is assumed until the first has been timed.
    pub fn is_small(&self, evaluations: u64, left: Option<u64>) -> bool {
        let all =
            left.filter(|_| evaluations > 0).map_or(0, |left| left.saturating_add(evaluations));
        let is_slow = |limit| limit >= SLOW_EVALUATION * all.max(100) as u32;
        self.max_evaluations.is_some_and(|limit| limit <= SMALL_BUDGET)
            || (all <= SMALL_BUDGET && self.time_limit.is_some_and(is_slow))
    }

    /// The patience of a search whose rounds may each evaluate this many `points` before they learn,
    /// and whose cost may have a violation that `is_priced`.
    pub fn patience(&self, space: &impl SearchSpace, points: usize, is_priced: bool) -> Patience {
        let budgeted = self.max_evaluations.is_some()
            || self.max_iterations.is_some()
            || self.time_limit.is_some();
        match self.stall_limit {
            Some(limit) => Patience::Fixed(limit),
            None if budgeted => Patience::Fixed(u64::MAX),
            None => {
                let by_size = usual_patience(space).max(GENERATIONS * points as u64);
                let by_size = by_size * if is_priced { PRICED } else { 1 };
                // A tiny space is all but certain to be covered by 40 draws a point.
                let by_count =
                    space.cardinality().exact().map_or(u128::MAX, |n| n.saturating_mul(40));
                Patience::Growing(by_count.max(1_000).min(by_size.into()) as u64)
            }
        }
    }
}

fn ensure_positive(name: &'static str, limit: Option<u64>) -> Result<()> {
    ensure_within(name, limit.unwrap_or(1), 1..=u64::MAX)
}

/// The lesser of two counts, of which either may be unknown.
fn lesser(a: Option<u64>, b: Option<u64>) -> Option<u64> {
    match (a, b) {
        (Some(a), Some(b)) => Some(a.min(b)),
        _ => a.or(b),
    }
}

/// The evaluations in which a search of `space` can be expected to gain, if it ever will.
pub fn usual_patience(space: &impl SearchSpace) -> u64 {
    10_000 + 200 * space.size() as u64
}

/// How many evaluations may pass without a gain.
#[derive(Clone, Copy, Debug)]
pub enum Patience {
    Fixed(u64),
    /// This many, and as many again as the last gain took.
    Growing(u64),
}

impl Patience {
    /// The patience of this many walks, each of which is to get as far as a lone one would.
    pub fn for_walks(self, walks: usize) -> Self {
        match self {
            Self::Growing(least) => Self::Growing(least * walks as u64),
            fixed => fixed,
        }
    }

    /// After so many `evaluations`, the default stop wants a gain since this count, of this share of
    /// the cost. The dearer a further round, the more it must bring: from the seventh digit to the fourth.
    pub fn least_gain(self, evaluations: u64) -> Option<(u64, f64)> {
        let Self::Growing(least) = self else { return None };
        let share = (1e-7 * evaluations as f64 / least as f64).min(1e-4);
        Some((evaluations.checked_sub(least)? / 2, share))
    }

    /// The share by which a front must have grown `since` it was last measured, if it
    /// is due to be measured after so many `evaluations`. The default stop asks more as they mount.
    pub fn least_growth(
        self,
        since: Option<u64>,
        evaluations: u64,
        objectives: usize,
    ) -> Option<f64> {
        let (window, share) = match self {
            Self::Fixed(u64::MAX) => return None,
            Self::Fixed(limit) => (limit, FRONT_GROWTH),
            Self::Growing(least) => {
                let excess = (objectives as f64 / FEW_OBJECTIVES).max(1.0);
                let share =
                    FRONT_GROWTH_PER_PATIENCE * excess * excess * evaluations as f64 / least as f64;
                (least + since.unwrap_or(0) / 2, share.min(LARGEST_FRONT_GROWTH))
            }
        };
        since.is_none_or(|since| evaluations.saturating_sub(since) >= window).then_some(share)
    }

    /// The evaluation count at which a search stalls, if it last gained at `gained_at`.
    pub fn runs_out(self, gained_at: u64) -> u64 {
        match self {
            Self::Fixed(limit) => gained_at.saturating_add(limit),
            Self::Growing(least) => gained_at.saturating_mul(2).saturating_add(least),
        }
    }
}
