//! The schedule of a weighted annealing run: its temperature, and the pace of its weights.

use super::Scale;
use crate::objective::Adjustment;

/// The first temperature of a long run, in mean changes of the soft cost.
const HOTTEST: f64 = 2.0;

/// A run of fewer sweeps could not come down from there. It starts lower, by the root of its share of these.
const LONG_RUN: f64 = 20_000.0;

/// The last temperature, in small changes.
const COLDEST: f64 = 0.16;

/// This last share of a run is a quench, so that the run ends at a local optimum.
const QUENCH_SHARE: f64 = 0.02;

/// The quench multiplies the temperature by as little as this.
const QUENCHED: f64 = 0.1;

/// A run is molten while this share of the variables change in each of its rounds.
const MOLTEN_SHARE: f64 = 0.98;

/// After each such round its first temperature is multiplied by this, down to this multiple of its last.
const MOLTEN_COOLING: f64 = 0.75;
const LEAST_RANGE: f64 = 14.0;

/// What a usual violation costs at first, in mean changes of the soft cost. A short run has no time to fix
/// much, so there it costs more, by the root of the factor by which that run starts colder.
const FIRST_PRICE: f64 = 0.6;

/// The logarithm of the factor by which a weight would rise if its place were broken for a whole run.
const PACE: f64 = 150.0;

/// From this share of a run on, no place is to be broken. Single weights then only rise, and so many times as fast.
const STRICT_FROM: f64 = 0.7;
const STRICT_PACE: f64 = 2.0;

/// A run of fewer sweeps is strict sooner, in proportion.
const LENIENT_RUN: f64 = 100.0;

/// Once a run is strict, all weights also change together, at this share of the pace. They rise while anything is broken, or
/// one violation may move from place to place for ever. They fall while nothing is, so that the walk keeps
/// close to the limits.
const PRESSURE_PACE: f64 = 0.1;
const LEAST_PRESSURE: f64 = -4.0;

/// While the common factor is above 1 it falls at this share of the pace, as heavy weights slow a walk down.
const RELIEF_PACE: f64 = 0.5;

/// On routes, the first and the last temperature and the first price, in usual changes by a small move.
const HOTTEST_ON_ROUTES: f64 = 2.0;
const COLDEST_ON_ROUTES: f64 = 0.04;
const FIRST_PRICE_ON_ROUTES: f64 = 10.0;

/// A short run on routes starts lower, by this power of its share of a long one.
const WARMTH_ON_ROUTES: f64 = 0.3;

#[derive(Clone, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct Heat {
    /// The share of the run that is done.
    pub done: f64,
    hottest: f64,
    coldest: f64,
    /// What a weighted violation of 1 costs at first, in units of the soft cost.
    first_price: f64,
    /// The logarithm of a factor that is common to all weights.
    pressure: f64,
    /// The share of the run from which no place is to be broken.
    strict_from: f64,
    pub is_molten: bool,
}

impl Heat {
    /// The schedule for a run of so many `sweeps`. It covers this `share` of the usual range of
    /// temperatures, from the cold end and on a logarithmic scale.
    pub fn new(scale: Scale, sweeps: f64, share: f64) -> Self {
        let coldest = COLDEST * scale.small;
        let warmth = libm::sqrt((sweeps.max(1.0) / LONG_RUN).min(1.0));
        let first_price = FIRST_PRICE * scale.mean / libm::sqrt(warmth);
        Self::between([HOTTEST * scale.mean * warmth, coldest], first_price, sweeps, share)
    }

    /// The same on routes. Their random moves are mostly absurd, so the `scale` is that of small ones.
    pub fn on_routes(scale: Scale, sweeps: f64, share: f64) -> Self {
        let warmth = libm::pow((sweeps.max(1.0) / LONG_RUN).min(1.0), WARMTH_ON_ROUTES);
        let temperatures =
            [HOTTEST_ON_ROUTES * warmth, COLDEST_ON_ROUTES].map(|it| it * scale.mean);
        Self::between(temperatures, FIRST_PRICE_ON_ROUTES * scale.mean, sweeps, share)
    }

    fn between([usual, coldest]: [f64; 2], first_price: f64, sweeps: f64, share: f64) -> Self {
        let range = (usual / coldest).max(1.0);
        Self {
            done: 0.0,
            hottest: coldest * libm::pow(range, share),
            coldest,
            first_price,
            pressure: 0.0,
            strict_from: STRICT_FROM * (sweeps / LENIENT_RUN).min(1.0),
            is_molten: true,
        }
    }

    pub fn temperature(&self) -> f64 {
        let quench = ((1.0 - self.done) / QUENCH_SHARE).clamp(QUENCHED, 1.0);
        quench * self.hottest * libm::pow(self.coldest / self.hottest, self.done)
    }

    /// What a weighted violation of 1 costs, in units of the soft cost.
    pub fn price(&self) -> f64 {
        self.first_price * libm::exp(self.pressure)
    }

    pub fn is_strict(&self) -> bool {
        self.done >= self.strict_from
    }

    /// Hears what share of the variables has changed in a round.
    pub fn review(&mut self, moved_share: f64) {
        self.is_molten = moved_share >= MOLTEN_SHARE && self.hottest > LEAST_RANGE * self.coldest;
        if self.is_molten {
            self.hottest *= MOLTEN_COOLING;
        }
    }

    /// Goes on by a `share` of the run, after which the walk `is_feasible` or not.
    pub fn advance(&mut self, share: f64, is_feasible: bool) -> Adjustment {
        self.done = (self.done + share).min(1.0);
        let (growth, temperature) = (PACE * share, self.temperature());
        if !self.is_strict() {
            let leniency = libm::sqrt(1.0 - self.done / self.strict_from);
            return Adjustment { growth, leniency, temperature, price: self.price() };
        }
        let pace = match is_feasible {
            false => PRESSURE_PACE,
            true if self.pressure > 0.0 => -RELIEF_PACE,
            true => -PRESSURE_PACE,
        };
        self.pressure = (self.pressure + pace * growth).max(LEAST_PRESSURE);
        Adjustment { growth: STRICT_PACE * growth, leniency: 0.0, temperature, price: self.price() }
    }
}
