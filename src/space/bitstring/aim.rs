//! Aiming flips, with what a walk has learnt.

use super::Flips;
use crate::Rng;
use crate::space::Feedback;
use crate::space::ranks::Ranks;

#[derive(Clone, Copy, Debug)]
pub(super) enum Kind {
    /// The next bit of a sweep.
    Sweep,
    /// A promising one and a promising zero, which keeps the number of ones.
    Exchange,
    /// Two promising bits of one value for one of the other.
    Trade,
    /// Two to eight bits anywhere.
    Scatter,
}

/// The kinds with their biases. Several flips change the cost more than one without being more use.
pub(super) const KINDS: [(Kind, f64); 4] =
    [(Kind::Sweep, 1.0), (Kind::Exchange, 0.13), (Kind::Trade, 0.5), (Kind::Scatter, 0.01)];

/// What a walk has learnt about the bits of a string.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct BitMemory {
    /// The sweep visits every bit in turn, in steps of `stride` round the string.
    cursor: usize,
    stride: usize,
    swept: usize,
    /// How many bits the first sweep, which no other kind interrupts, has yet to visit.
    unswept: usize,
    /// How well each bit's recent moves did, from 0 to 1.
    promise: Vec<f32>,
    ranks: Ranks,
}

fn coprime(a: usize, b: usize) -> bool {
    if b == 0 { a == 1 } else { coprime(b, a % b) }
}

fn any_stride(size: usize, rng: &mut Rng) -> usize {
    (1 + rng.below(size)..size).find(|&stride| coprime(stride, size)).unwrap_or(1)
}

impl BitMemory {
    fn new(size: usize, rng: &mut Rng) -> Self {
        let stride = any_stride(size, rng);
        let (cursor, promise) = (rng.below(size), vec![0.5; size]);
        Self { cursor, stride, swept: 0, unswept: size, promise, ranks: Ranks::default() }
    }

    #[inline]
    pub(super) fn aim(&mut self, kind: Kind, point: &[bool], step: &mut Flips, rng: &mut Rng) {
        let size = point.len();
        if size == 0 {
            return step.set([]);
        }
        if self.promise.len() != size {
            *self = Self::new(size, rng);
        }
        match if self.unswept > 0 { Kind::Sweep } else { kind } {
            Kind::Sweep => {
                self.unswept = self.unswept.saturating_sub(1);
                if self.swept == size {
                    (self.swept, self.stride) = (0, any_stride(size, rng));
                }
                self.swept += 1;
                self.cursor += self.stride;
                self.cursor -= if self.cursor >= size { size } else { 0 };
                step.set([self.cursor]);
            }
            Kind::Exchange => step.set(self.winners(point, 6, rng)),
            Kind::Trade => {
                let pair = self.winners(point, 24, rng);
                let entrants = (0..24).map(|_| rng.below(size));
                step.set(pair.chain(entrants.max_by_key(|&bit| self.promise[bit].to_bits())));
            }
            Kind::Scatter => step.set((0..=rng.heavy_tailed(7)).map(|_| rng.below(size))),
        }
    }

    /// The most promising zero and one among `entrants` random bits, or more if either is rare.
    fn winners(
        &self,
        point: &[bool],
        entrants: usize,
        rng: &mut Rng,
    ) -> impl Iterator<Item = usize> + use<> {
        // Promise above position in one number, so that the contest has no branch.
        let mut winners = [0; 2];
        for drawn in 1..=128 {
            let bit = rng.below(point.len());
            let entry = u64::from(self.promise[bit].to_bits() + 1) << 32 | bit as u64;
            let winner = &mut winners[usize::from(point[bit])];
            *winner = if entry >> 32 > *winner >> 32 { entry } else { *winner };
            if drawn >= entrants && !winners.contains(&0) {
                break;
            }
        }
        winners.into_iter().filter(|&entry| entry > 0).map(|entry| entry as u32 as usize)
    }

    #[inline]
    pub(super) fn learn(&mut self, step: &Flips, feedback: Feedback) {
        let result = 0.5 * (self.ranks.rank(feedback.change) + f32::from(feedback.accepted));
        // A bit that can flip alone is left to the sweep; with others it would only flip back and forth.
        let alone = feedback.accepted && step.bits().len() == 1;
        for &bit in step.bits() {
            if let Some(promise) = self.promise.get_mut(bit) {
                *promise = if alone { 0.0 } else { *promise + 0.2 * (result - *promise) };
            }
        }
    }
}
