//! One run after another.

use super::distribution::Plan;
use super::run::Run;
use crate::optimizer::{Evaluate, Halt};
use crate::space::Axis;
use crate::{Cost, Rng, SearchSpace, Solution};

/// The first deviation of a run, as a share of the scale.
const SPREAD: f64 = 0.18;

/// That of a narrow run is down to this share of the usual one.
const NARROWEST: f64 = 0.03;

/// The first deviation of a run that carries on a descent.
const AFTER_DESCENT: f64 = 0.003;

/// Each wide run has this many times the children of the last.
const GROWTH: f64 = 4.5;

/// None has more than this many times those of the first.
const LARGEST_CROWD: f64 = 100.0;

/// A wide run starts in this middle share of each range.
const WIDE_ZONE: f64 = 0.4;

/// What narrow runs spend, as a share of what wide ones do.
const NARROW_SHARE: f64 = 0.23;

/// The children of a narrow run, as a multiple of the usual number.
const NARROW_CROWD: f64 = 1.9;

/// The chance that a narrow run starts at a random place, and not at the best point.
const AFRESH: f64 = 0.6;

/// Two sorts of run take turns, as in Hansen's BIPOP-CMA-ES (2009). *Wide* ones have ever more
/// children, to see a trend under ruggedness. *Narrow* ones stay small, to try many basins.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Restarts {
    wide_runs: u32,
    spent_on_wide: u64,
    spent_on_narrow: u64,
    is_narrow: bool,
    follows_descent: bool,
}

type Found<S, C> = Solution<<S as SearchSpace>::Point, C>;

impl Restarts {
    /// Restarts whose first run carries on a descent, and so does not spread out again.
    pub fn after_descent() -> Self {
        Self { follows_descent: true, ..Self::default() }
    }

    /// Breeds a generation of `run`, or of a new one along the `wanted` axes of `best`. If that was
    /// its last, the run is cleared and its best point returned.
    pub fn advance<S: SearchSpace, C: Cost>(
        &mut self,
        run: &mut Option<Run<Found<S, C>>>,
        space: &S,
        best: &Found<S, C>,
        wanted: fn(&Axis) -> bool,
        round: &mut impl Evaluate<S, C>,
        rng: &mut Rng,
    ) -> Result<Option<Found<S, C>>, Halt> {
        if run.is_none() {
            *run = Run::new(space, best, wanted, self.plan(rng), rng);
        }
        let Some(ongoing) = run else { return Ok(None) };
        let before = round.budget().spent;
        let goes_on = ongoing.advance(space, best, round, rng)?;
        let account =
            if self.is_narrow { &mut self.spent_on_narrow } else { &mut self.spent_on_wide };
        *account += round.budget().spent - before;
        Ok(run.take_if(|_| !goes_on).and_then(|run| run.best().cloned()))
    }

    fn plan(&mut self, rng: &mut Rng) -> Plan {
        let (wide, narrow) = (self.spent_on_wide as f64, self.spent_on_narrow as f64);
        self.is_narrow = self.wide_runs > 1 && narrow < NARROW_SHARE * wide;
        if self.is_narrow {
            let spread = SPREAD * libm::pow(NARROWEST, rng.unit());
            return Plan { crowd: NARROW_CROWD, spread, zone: rng.chance(AFRESH).then_some(1.0) };
        }
        let crowd = libm::pow(GROWTH, self.wide_runs.into()).min(LARGEST_CROWD);
        self.wide_runs += 1;
        let spread = if std::mem::take(&mut self.follows_descent) { AFTER_DESCENT } else { SPREAD };
        Plan { crowd, spread, zone: (self.wide_runs > 1).then_some(WIDE_ZONE) }
    }
}
