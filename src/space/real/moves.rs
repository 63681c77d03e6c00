//! The moves on real vectors, and the step sizes that a walk learns.

use super::{RealSpace, between};
use crate::space::{Edits, Feedback, scramble};
use crate::{Rng, SearchSpace};

#[derive(Clone, Copy, Debug)]
pub(super) enum Kind {
    /// One gene moves by about its step size.
    Step,
    /// One gene moves by a heavy-tailed distance on the scale of its range, to reach another basin.
    Leap,
    /// A few genes each move by about their step size.
    Several,
    /// Every gene goes on the way that the walk has lately come, as along a valley.
    Momentum,
    /// The genes in turn each try a value in the widest gap between those that they have tried.
    Scan,
}

/// Each kind with its [bias](crate::SearchSpace::move_bias). Steps alone give precision, and teach the
/// step sizes. The scan gains too seldom to earn its draws, but alone gets out of a basin for sure.
pub(super) const KINDS: [(Kind, f64); 5] = [
    (Kind::Step, 2.8),
    (Kind::Leap, 0.2),
    (Kind::Several, 0.35),
    (Kind::Momentum, 0.7),
    (Kind::Scan, 8.0),
];

/// With more genes than this, a walk learns no step sizes, as copying them would be a burden.
const MOST_REMEMBERED: usize = 1 << 16;

/// The most genes in a move of the kind [`Kind::Several`].
const MOST_TOGETHER: usize = 16;

/// With more genes than this, a walk keeps no trail and so has no momentum.
const MOST_TRAILED: usize = 256;

/// After how many moves per gene each point of the trail is renewed.
const TRAIL_LAGS: [u64; 3] = [7, 31, 127];

/// The kind of a move that is drawn without any learning.
pub(super) fn usual_kind(rng: &mut Rng) -> Kind {
    [Kind::Step, Kind::Step, Kind::Leap, Kind::Several][rng.below(4)]
}

/// What a walk has learnt about a [`RealSpace`].
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct RealMemory {
    step_sizes: Vec<f64>,
    /// Where the walk was a short, a middling and a long while ago.
    trail: [Vec<f64>; TRAIL_LAGS.len()],
    moves: u64,
    /// How far the scan has come, from a random start.
    scans: u64,
}

impl RealMemory {
    pub(super) fn learn(
        &mut self,
        space: &RealSpace,
        point: &[f64],
        step: &Edits<f64>,
        feedback: Feedback,
    ) {
        if (1..=MOST_TRAILED).contains(&point.len()) {
            for (past, lag) in self.trail.iter_mut().zip(TRAIL_LAGS) {
                if self.moves.is_multiple_of(lag * point.len() as u64) {
                    point.clone_into(past);
                }
            }
            self.moves = self.moves.wrapping_add(1);
        }
        let (&[(gene, value)], ..=MOST_REMEMBERED) = (step.genes(), point.len()) else { return };
        if self.step_sizes.len() != point.len() {
            self.step_sizes = space.axes(point).iter().map(|axis| axis.scale() / 4.0).collect();
        }
        // Rechenberg's success rule, balanced at about one success in four. A tie counts as one,
        // so that steps grow out of a plateau. A long leap that fails says nothing of the step size.
        let (size, length) = (&mut self.step_sizes[gene], (value - point[gene]).abs());
        if feedback.change <= 0.0 {
            *size = (*size * 1.8).max(length / 2.0).min(space.radius(gene));
        } else if length <= 3.0 * *size {
            *size = (*size * 0.82).max(f64::MIN_POSITIVE);
        }
    }
}

impl RealSpace {
    pub(super) fn write_move(
        &self,
        kind: Kind,
        point: &[f64],
        memory: &mut RealMemory,
        step: &mut Edits<f64>,
        rng: &mut Rng,
    ) {
        let free = &self.bounds.free;
        if free.is_empty() {
            return step.set([]);
        }
        let count = match kind {
            Kind::Leap => {
                let gene = self.bounds.pick(rng);
                let axis = self.axis(gene, point[gene]);
                let is_near = axis.is_vast() && rng.chance(0.5);
                let reach = if is_near { axis.scale() } else { axis.radius() };
                let size = reach * libm::exp2(-6.0 * rng.unit());
                return step.set([(gene, self.shifted(gene, point[gene], size, rng))]);
            }
            Kind::Scan if self.write_scan(point, memory, step, rng) => return,
            Kind::Momentum if self.write_momentum(point, memory, step, rng) => return,
            Kind::Step | Kind::Momentum | Kind::Scan => 1,
            Kind::Several => 1 + rng.heavy_tailed(free.len().min(MOST_TOGETHER) - 1),
        };
        // Where nothing has been learnt, any size down to a billionth of the scale may be right.
        let guess = libm::exp2(-30.0 * rng.unit() * rng.unit());
        step.set((0..count).map(|_| {
            let gene = self.bounds.pick(rng);
            let guessed = || guess * self.axis(gene, point[gene]).scale();
            let size = memory.step_sizes.get(gene).copied().unwrap_or_else(guessed);
            (gene, self.shifted(gene, point[gene], size / libm::sqrt(count as f64), rng))
        }));
    }

    /// Writes the next move of the scan, unless it would change nothing.
    fn write_scan(
        &self,
        point: &[f64],
        memory: &mut RealMemory,
        step: &mut Edits<f64>,
        rng: &mut Rng,
    ) -> bool {
        memory.scans = if memory.scans == 0 { rng.bits() } else { memory.scans.wrapping_add(1) };
        let genes = self.bounds.free.len() as u64;
        let (lap, gene) = (memory.scans / genes, self.bounds.free[(memory.scans % genes) as usize]);
        // Multiples of the golden ratio fill a range evenly, however many there are.
        let share = lap.wrapping_mul(0x9e37_79b9_7f4a_7c15).wrapping_add(scramble(gene));
        let (low, high) = self.bounds.ends(gene);
        let value = between(low, high, share as f64 / u64::MAX as f64);
        step.set([(gene, value)]);
        value != point[gene]
    }

    /// Writes a move that extends the way from a point of the trail, unless it would change nothing.
    fn write_momentum(
        &self,
        point: &[f64],
        memory: &RealMemory,
        step: &mut Edits<f64>,
        rng: &mut Rng,
    ) -> bool {
        let past = &memory.trail[rng.below(TRAIL_LAGS.len())];
        let reach = libm::exp2(2.0 - 5.0 * rng.unit());
        let onward = |(gene, (&now, &then)): (usize, (&f64, &f64))| {
            let next = self.confine(gene, now + reach * (now - then));
            (next != now).then_some((gene, next))
        };
        step.0.clear();
        step.0.extend(point.iter().zip(past).enumerate().filter_map(onward));
        !step.0.is_empty()
    }

    /// Another value for a free `gene`, about `size` away from `value`.
    fn shifted(&self, gene: usize, value: f64, size: f64, rng: &mut Rng) -> f64 {
        let ((low, high), upwards) = (self.bounds.ends(gene), rng.chance(0.5));
        // Unlike a normal step, this is never far too short to matter.
        let length = size * (0.4 + 1.2 * rng.unit());
        // A step out from a bound, or one lost in rounding, would waste an evaluation.
        if value == low || (value != high && upwards) {
            (value + length).max(value.next_up()).min(high)
        } else {
            (value - length).min(value.next_down()).max(low)
        }
    }
}
