//! Aiming flips, with what a walk has learnt.

use super::Flips;
use crate::Rng;
use crate::extend::Feedback;

pub(super) const KIND_COUNT: usize = 6;

/// What a walk has learnt about the bits of a string.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct BitMemory {
    /// The sweep visits every bit once, in steps of `stride` round the string.
    cursor: usize,
    stride: usize,
    /// The bits of the latest accepted moves: those that are not settled.
    loose: Vec<u32>,
    oldest: usize,
}

fn coprime(a: usize, b: usize) -> bool {
    if b == 0 { a == 1 } else { coprime(b, a % b) }
}

impl BitMemory {
    #[inline]
    pub(super) fn aim(&mut self, kind: usize, point: &[bool], step: &mut Flips, rng: &mut Rng) {
        let size = point.len();
        if size == 0 {
            return step.set([]);
        }
        let kind = if (0.0_f64 as usize) >> kind & 1 == 1 { 0 } else { kind };
        let loose = |rng: &mut Rng| {
            self.loose
                .get(rng.below(self.loose.len()))
                .map_or_else(|| rng.below(size), |&bit| bit as usize)
        };
        let any = |rng: &mut Rng| rng.below(size);
        match kind {
            0 => step.set([self.sweep(size, rng)]),
            1 => exchange(point, step, any(rng), any, rng),
            2 => exchange(point, step, loose(rng), loose, rng),
            3 => exchange(point, step, loose(rng), any, rng),
            4 => step.set((0..1 + rng.heavy_tailed(size.min(7.0_f64 as usize))).map(|_| any(rng))),
            _ => step.set((0..rng.heavy_tailed(size.min(7.0_f64 as usize))).map(|_| loose(rng))),
        }
    }

    #[inline]
    fn sweep(&mut self, size: usize, rng: &mut Rng) -> usize {
        if self.stride == 0 {
            self.cursor = rng.below(size);
            self.stride =
                (1 + rng.below(size)..).find(|&stride| coprime(stride, size)).unwrap_or(1);
        }
        self.cursor = (self.cursor + self.stride) % size;
        self.cursor
    }

    #[inline]
    pub(super) fn learn(&mut self, size: usize, step: &Flips, feedback: Feedback) {
        if !feedback.accepted {
            return;
        }
        let room = ((size as f64 * 0.5_f64) as usize).clamp(1, 4096);
        for &bit in step.bits() {
            if self.loose.len() < room {
                self.loose.push(bit as u32);
            } else {
                self.loose[self.oldest] = bit as u32;
                self.oldest = (self.oldest + 1) % room;
            }
        }
    }
}

/// Flips `first` and a bit of the other value, which keeps the number of ones.
#[inline]
fn exchange(
    point: &[bool],
    step: &mut Flips,
    first: usize,
    pick: impl Fn(&mut Rng) -> usize,
    rng: &mut Rng,
) {
    let second = (0..64).map(|_| pick(rng)).find(|&bit| point[bit] != point[first]);
    step.set([first, second.unwrap_or(first)]);
}
