//! Variation that treats a point as a row of independent genes.

use crate::Rng;

/// A child that takes each gene from `a` or `b` by the toss of a coin.
pub(crate) fn mix<G: Clone>(a: &[G], b: &[G], rng: &mut Rng) -> Vec<G> {
    let mut coins = 0;
    let pick = |(at, (a, b)): (usize, (&G, &G))| {
        coins = if at % 64 == 0 { rng.bits() } else { coins >> 1 };
        if coins & 1 == 0 { a.clone() } else { b.clone() }
    };
    a.iter().zip(b).enumerate().map(pick).collect()
}

/// Calls `change` on each of the positions `0..genes` with probability `rate`.
pub(crate) fn for_each_by_chance(
    genes: usize,
    rate: f64,
    rng: &mut Rng,
    mut change: impl FnMut(usize, &mut Rng),
) {
    if rate.is_nan() || rate <= 0.0 {
        return;
    }
    // The gaps between changes are geometric, so one draw a change is enough.
    let log_miss = libm::log1p(-rate.min(1.0));
    let mut at = 0usize;
    loop {
        at = at.saturating_add((libm::log(1.0 - rng.unit()) / log_miss) as usize);
        if at >= genes {
            return;
        }
        change(at, rng);
        at += 1;
    }
}

/// Flips one bit, and each of the others with probability `1 / 2n`.
pub(super) fn flip_some(bits: &mut [bool], rng: &mut Rng) {
    let certain = rng.below(bits.len());
    for_each_by_chance(bits.len(), 0.5 / bits.len() as f64, rng, |at, _| bits[at] ^= at != certain);
    if let Some(bit) = bits.get_mut(certain) {
        *bit = !*bit;
    }
}
