//! Copying bits that belong together from one string into another.

use crate::Rng;

/// At most this many differing bits are weighed, which bounds the work on long strings.
const MOST_WEIGHED: usize = 256;

/// Copies a random differing bit, and those differing bits that go with it most across `colony`.
pub(super) fn graft(point: &mut [bool], donor: &[bool], colony: &[&[bool]], rng: &mut Rng) {
    let mut differing: Vec<_> = (0..point.len()).filter(|&bit| point[bit] != donor[bit]).collect();
    rng.shuffle(&mut differing);
    differing.truncate(MOST_WEIGHED);
    let Some(&seed) = differing.first() else { return };
    let members = colony.len().min(128);
    let followers = |bit: usize| {
        colony[..members]
            .iter()
            .fold(0u128, |set, member| set << 1 | u128::from(member[bit] == donor[bit]))
    };
    let (with_seed, total) = (followers(seed), members as f64);
    let correlation = |bit: usize| {
        let with_bit = followers(bit);
        let [a, b, both] =
            [with_seed, with_bit, with_seed & with_bit].map(|set| f64::from(set.count_ones()));
        (total * both - a * b) / libm::sqrt(a * (total - a) * b * (total - b)).max(1.0)
    };
    let mut ranked: Vec<_> = differing[1..].iter().map(|&bit| (correlation(bit), bit)).collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    // The piece ends where the correlation falls most, within a random reach.
    let reach = (2 * rng.heavy_tailed(differing.len())).min(ranked.len());
    let fall = |taken: usize| ranked[taken - 1].0 - ranked.get(taken).map_or(0.0, |next| next.0);
    let taken = (1..=reach).max_by(|&a, &b| fall(a).total_cmp(&fall(b))).unwrap_or(0);
    for bit in ranked[..taken].iter().map(|&(_, bit)| bit).chain([seed]) {
        point[bit] = donor[bit];
    }
}
