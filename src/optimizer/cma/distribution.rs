//! The distribution of one run of CMA-ES, on the axes of a point.

use super::fold::{FARTHEST, Fold};
use super::gaussian::{Draw, Gaussian};
use super::integers;
use crate::Rng;
use crate::space::Axis;

/// A run has diverged once a deviation is this many times the radius of its axis.
const DIVERGED: f64 = 1e3;

/// A run has narrowed once the mean logarithm of its deviations has fallen by this much.
const NARROWING: f64 = 0.5;

/// Where a run starts, and with how many children.
#[derive(Clone, Copy, Debug)]
pub(super) struct Plan {
    /// The children of a generation, as a multiple of the usual number.
    pub crowd: f64,
    /// The first deviation, as a share of each axis's scale.
    pub spread: f64,
    /// It starts at its origin, or else at random in this middle share of each range.
    pub zone: Option<f64>,
}

impl Plan {
    /// The first mean and deviation along `axis`.
    fn start(&self, axis: &Axis, rng: &mut Rng) -> (f64, f64) {
        let scale = axis.scale();
        let middle = if axis.is_vast() { axis.at } else { axis.low.midpoint(axis.high) };
        let mean =
            self.zone.map_or(axis.at, |zone| middle + zone * (2.0 * rng.unit() - 1.0) * scale);
        (mean.clamp(-FARTHEST, FARTHEST), self.spread * scale.min(FARTHEST))
    }
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Distribution {
    /// Each axis, with its variable of the Gaussian if it is searched.
    axes: Vec<(Fold, Option<usize>)>,
    pub gaussian: Gaussian,
    /// The mean logarithm of the deviations, when it last fell much.
    narrowest: f64,
}

/// What the deviations say of a run.
pub(super) enum Spread {
    /// Its children can no longer differ in a useful way.
    Useless,
    Steady,
    /// It is getting somewhere, even if a price keeps it from setting records.
    Narrowing,
}

impl Distribution {
    /// A distribution on those of `all_axes` that are `wanted`, if there are any.
    pub fn new(
        all_axes: &[Axis],
        wanted: fn(&Axis) -> bool,
        plan: Plan,
        rng: &mut Rng,
    ) -> Option<Self> {
        let (mut axes, mut means, mut deviations) = (Vec::new(), Vec::new(), Vec::new());
        for axis in all_axes {
            let (mean, deviation) = plan.start(axis, rng);
            axes.push((Fold::new(*axis, deviation), wanted(axis).then_some(means.len())));
            if wanted(axis) {
                means.push(mean);
                deviations.push(deviation);
            }
        }
        if means.is_empty() {
            return None;
        }
        Some(Self { axes, gaussian: Gaussian::new(means, deviations), narrowest: f64::INFINITY })
    }

    /// The axes that are searched.
    pub fn variables(&self) -> usize {
        self.gaussian.mean.len()
    }

    /// Goes on from a point with these `axes`, with the shape that has been learnt.
    pub fn move_to(&mut self, axes: &[Axis]) {
        for ((fold, variable), axis) in self.axes.iter_mut().zip(axes) {
            fold.axis = *axis;
            if let Some(variable) = *variable {
                self.gaussian.mean[variable] = axis.at.clamp(-FARTHEST, FARTHEST);
            }
        }
    }

    /// The position of `draw` on each axis.
    pub fn positions(&self, draw: &Draw) -> impl Iterator<Item = f64> {
        self.axes.iter().map(|(fold, variable)| match *variable {
            Some(variable) => fold.apply(self.gaussian.position(draw, variable)),
            None => fold.axis.at,
        })
    }

    /// Updates the Gaussian from `draws`, whose indices `order` lists best first.
    pub fn learn(&mut self, draws: Vec<Draw>, order: &[usize]) {
        let mut draws: Vec<Option<Draw>> = draws.into_iter().map(Some).collect();
        let mut ranked = Vec::with_capacity(order.len());
        for &child in order {
            ranked.extend(draws[child].take());
        }
        let mut whole = Vec::new();
        for (fold, variable) in &self.axes {
            whole.extend(variable.filter(|_| fold.axis.is_whole));
        }
        integers::centre(&self.gaussian, &whole, &mut ranked[..order.len() / 2]);
        self.gaussian.learn(&ranked.iter().collect::<Vec<_>>());
    }

    /// Keeps integers from freezing among so many `children`, and judges the deviations.
    pub fn review(&mut self, children: usize) -> Spread {
        let least = integers::least_deviation(self.variables(), children);
        let (deviations, mut can_move) = (self.gaussian.deviations(), false);
        for (Fold { axis, .. }, variable) in &self.axes {
            let Some(variable) = *variable else { continue };
            let (deviation, mean) = (deviations[variable], self.gaussian.mean[variable]);
            if !(deviation < DIVERGED * axis.radius() && mean.is_finite()) {
                return Spread::Useless;
            }
            can_move |= deviation > (f64::EPSILON * mean.abs()).max(f64::MIN_POSITIVE);
            if axis.is_whole && deviation < least {
                self.gaussian.stretch(variable, least / deviation);
            }
        }
        let width =
            deviations.iter().copied().map(libm::log).sum::<f64>() / deviations.len() as f64;
        if !can_move {
            Spread::Useless
        } else if width < self.narrowest - NARROWING {
            self.narrowest = width;
            Spread::Narrowing
        } else {
            Spread::Steady
        }
    }
}
