//! Copying one piece of a permutation into another.

use super::positions;
use crate::Rng;

/// Copies a piece of `donor` by position, by order or by adjacency, as any may be what matters.
pub(super) fn graft(point: &mut [usize], donor: &[usize], rng: &mut Rng) {
    if point.len() < 2 {
        return;
    }
    match rng.below(3) {
        0 => cycle(point, donor, rng),
        1 => window(point, donor, rng),
        _ => stretch(point, donor, rng),
    }
}

/// Gives the donor's items to the smallest set of positions that holds one where the two differ.
fn cycle(point: &mut [usize], donor: &[usize], rng: &mut Rng) {
    let from = rng.below(point.len());
    let Some(mut at) = (from..point.len()).chain(0..from).find(|&at| point[at] != donor[at]) else {
        return;
    };
    let positions = positions(point);
    while point[at] != donor[at] {
        point[at] = donor[at];
        at = positions[donor[at]];
    }
}

/// Puts the items of a window in the order that the donor has them in.
pub(in crate::space) fn window(point: &mut [usize], donor: &[usize], rng: &mut Rng) {
    let length = 1 + rng.heavy_tailed(point.len() - 1);
    let (start, ranks) = (rng.below(point.len() - length + 1), positions(donor));
    point[start..start + length].sort_by_key(|&item| ranks[item]);
}

/// Finds a stretch that holds the same items between the same ends as a stretch of the donor,
/// read round in either direction, and gives it the donor's order.
fn stretch(point: &mut [usize], donor: &[usize], rng: &mut Rng) {
    let (size, theirs) = (point.len(), positions(donor));
    let apart = |at: usize| theirs[point[at]].abs_diff(theirs[point[(at + 1) % size]]);
    let from = rng.below(size);
    let Some(start) =
        (from..size).chain(0..from).find(|&at| apart(at) != 1 && apart(at) != size - 1)
    else {
        return;
    };
    let origin = theirs[point[start]];
    let mut furthest = [0, 0];
    for length in 1..size {
        let ahead = (theirs[point[(start + length) % size]] + size - origin) % size;
        for (way, (offset, step)) in [(ahead, 1), (size - ahead, size - 1)].into_iter().enumerate()
        {
            furthest[way] = furthest[way].max(offset);
            if offset == length && furthest[way] == length {
                for k in 1..length {
                    point[(start + k) % size] =
                        donor[((origin as u64 + k as u64 * step as u64) % size as u64) as usize];
                }
                return;
            }
        }
    }
}
