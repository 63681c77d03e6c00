//! Aiming flips, with what a walk has learnt.

use super::Flips;
use crate::Rng;
use crate::space::Feedback;
use crate::space::ranks::Ranks;
use crate::space::sweep::Sweep;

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
    /// A one and a zero that stand close together.
    Slide,
    /// A few bits in a row.
    Stretch,
}

/// The kinds with their biases. Several flips change the cost more than one without being more use.
pub(super) const KINDS: [(Kind, f64); 6] = [
    (Kind::Sweep, 1.0),
    (Kind::Exchange, 0.13),
    (Kind::Trade, 0.5),
    (Kind::Scatter, 0.01),
    (Kind::Slide, 0.1),
    (Kind::Stretch, 0.03),
];

/// The farthest that a bit slides.
const LONGEST_SLIDE: usize = 3;

/// The draws in which a slide seeks two bits that differ.
const SLIDE_DRAWS: usize = 32;

/// The most bits of a stretch besides its first.
const LONGEST_STRETCH: usize = 15;

/// What a walk has learnt about the bits of a string.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct BitMemory {
    sweep: Sweep,
    /// How many bits the first sweep, which no other kind interrupts, has visited.
    swept: usize,
    /// How well each bit's recent moves did, from 0 to 1.
    promise: Vec<f32>,
    ranks: Ranks,
}

impl BitMemory {
    #[inline(always)]
    pub(super) fn aim(&mut self, kind: usize, point: &[bool], step: &mut Flips, rng: &mut Rng) {
        if kind == Kind::Sweep as usize && !point.is_empty() && self.swept == point.len() {
            step.set([self.sweep.next(point.len(), rng)]);
        } else {
            self.aim_any(KINDS[kind % KINDS.len()].0, point, step, rng);
        }
    }

    /// [`aim`](Self::aim) in full. It is a call of its own, so that a walk's loop stays short.
    #[inline(never)]
    fn aim_any(&mut self, mut kind: Kind, point: &[bool], step: &mut Flips, rng: &mut Rng) {
        let size = point.len();
        if size == 0 {
            return step.set([]);
        }
        if self.promise.len() != size {
            *self = Self { promise: vec![0.5; size], ..Self::default() };
        }
        if self.swept < size {
            self.swept += 1;
            kind = Kind::Sweep;
        }
        match kind {
            Kind::Sweep => step.set([self.sweep.next(size, rng)]),
            Kind::Exchange => step.set(self.winners(point, 6, rng)),
            Kind::Trade => {
                let pair = self.winners(point, 24, rng);
                let entrants = (0..24).map(|_| rng.below(size));
                step.set(pair.chain(entrants.max_by_key(|&bit| self.promise[bit].to_bits())));
            }
            Kind::Scatter => step.set((0..=rng.heavy_tailed(7)).map(|_| rng.below(size))),
            Kind::Slide => {
                for _ in 0..SLIDE_DRAWS {
                    let from = rng.below(size);
                    let to = (from + rng.heavy_tailed(LONGEST_SLIDE)) % size;
                    step.set([from, to]);
                    if point[from] != point[to] {
                        break;
                    }
                }
            }
            Kind::Stretch => {
                let first = rng.below(size);
                step.set(first..=(first + rng.heavy_tailed(LONGEST_STRETCH)).min(size - 1));
            }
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
        // A bit that can flip alone is left to the sweep; with others it would only flip back and forth.
        if feedback.accepted
            && let &[bit] = step.bits()
            && let Some(promise) = self.promise.get_mut(bit)
        {
            *promise = 0.0;
            return self.ranks.note(feedback.change);
        }
        let result = 0.5 * (self.ranks.rank(feedback.change) + f32::from(feedback.accepted));
        for &bit in step.bits() {
            if let Some(promise) = self.promise.get_mut(bit) {
                *promise += 0.2 * (result - *promise);
            }
        }
    }
}
