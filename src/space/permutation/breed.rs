//! The crossovers of two permutations, and the usual mutation of one.

use std::ops::Range;

use super::{PermutationMove, positions};
use crate::Rng;

/// The usual crossover. Whether positions or neighbours matter is unknown, so it serves both.
pub(super) fn crossover(a: &[usize], b: &[usize], rng: &mut Rng) -> Vec<usize> {
    let segment = segment(a.len(), rng);
    if rng.chance(0.5) { partially_mapped(a, b, segment) } else { order(a, b, segment) }
}

/// The usual mutation: a swap half of the time, and otherwise an insertion or a reversal.
pub(super) fn mutate(items: &mut [usize], rng: &mut Rng) {
    let (a, b) = rng.pair(items.len());
    let step = match rng.below(4) {
        0 if a != b => PermutationMove::insert(a, b),
        1 if a != b => PermutationMove::reverse_between(a, b),
        _ => PermutationMove::Swap(a, b),
    };
    step.apply(items);
}

/// A uniform segment of `0..n` that is neither empty nor whole, if there is one.
pub(crate) fn segment(n: usize, rng: &mut Rng) -> Range<usize> {
    if n < 2 {
        return 0..n;
    }
    loop {
        let (a, b) = rng.pair(n + 1);
        if a.abs_diff(b) < n {
            return a.min(b)..a.max(b);
        }
    }
}

/// PMX: `a` inside the segment, and outside it as much of `b` as can stay in place.
pub(crate) fn partially_mapped(a: &[usize], b: &[usize], segment: Range<usize>) -> Vec<usize> {
    let (mut child, mut positions) = (b.to_vec(), positions(b));
    for at in segment {
        let from = positions[a[at]];
        positions.swap(a[at], child[at]);
        child.swap(at, from);
    }
    child
}

/// OX: `a` inside the segment; from its end onwards, the other items in the cyclic order of `b`.
pub(crate) fn order(a: &[usize], b: &[usize], segment: Range<usize>) -> Vec<usize> {
    let mut kept = vec![false; a.len()];
    a[segment.clone()].iter().for_each(|&item| kept[item] = true);
    let others = b[segment.end..].iter().chain(&b[..segment.end]).filter(|&&item| !kept[item]);
    let mut child = a.to_vec();
    for (at, &item) in (segment.end..a.len()).chain(0..segment.start).zip(others) {
        child[at] = item;
    }
    child
}

/// CX: the cycles of positions on which the parents differ come from `a` and `b` in turn.
pub(crate) fn cycle(a: &[usize], b: &[usize]) -> Vec<usize> {
    let (positions, mut child) = (positions(a), a.to_vec());
    let mut done: Vec<_> = a.iter().zip(b).map(|(a, b)| a == b).collect();
    let (mut donor, mut next_donor) = (a, b);
    for mut at in 0..a.len() {
        if done[at] {
            continue;
        }
        while !done[at] {
            (child[at], done[at]) = (donor[at], true);
            at = positions[b[at]];
        }
        (donor, next_donor) = (next_donor, donor);
    }
    child
}

/// ERX: a tour that leaves each item by a parent's edge for as long as one is left.
pub(crate) fn edge(a: &[usize], b: &[usize], rng: &mut Rng) -> Vec<usize> {
    let n = a.len();
    let parents = [(a, positions(a)), (b, positions(b))];
    let mut visited = vec![false; n];
    // The unvisited neighbours of an item, each with whether both parents have that edge.
    let exits = |item: usize, visited: &[bool]| {
        let [[p, q], [r, s]] = parents.each_ref().map(|(tour, positions)| {
            [tour[(positions[item] + 1) % n], tour[(positions[item] + n - 1) % n]]
        });
        let new = |other| (other != p && other != q).then_some((other, false));
        [Some((p, p == r || p == s)), Some((q, q == r || q == s)), new(r), new(s)]
            .map(|exit| exit.filter(|&(other, _)| !visited[other]))
            .into_iter()
            .flatten()
    };
    let mut spares = a.to_vec();
    rng.shuffle(&mut spares);
    let (mut child, mut next) = (Vec::with_capacity(n), a.first().copied());
    while let Some(item) = next {
        child.push(item);
        visited[item] = true;
        next = exits(item, &visited)
            .min_by_key(|&(other, shared)| (!shared, exits(other, &visited).count(), rng.bits()))
            .map(|(other, _)| other)
            .or_else(|| std::iter::from_fn(|| spares.pop()).find(|&spare| !visited[spare]));
    }
    child
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{PermutationSpace, SearchSpace};

    const IN_ORDER: [usize; 9] = [0, 1, 2, 3, 4, 5, 6, 7, 8];
    const MIXED: [usize; 9] = [8, 2, 6, 7, 1, 5, 4, 0, 3];

    #[test]
    fn cases_worked_by_hand() {
        // Outside the segment, 6 maps to 4 and on to 1, and 3 maps to 7.
        assert_eq!(partially_mapped(&IN_ORDER, &MIXED, 3..7), [8, 2, 1, 3, 4, 5, 6, 0, 7]);
        // From position 7, the second parent reads 0 (3) 8 2 (6) 7 1.
        assert_eq!(order(&IN_ORDER, &MIXED, 3..7), [2, 7, 1, 3, 4, 5, 6, 0, 8]);
        // The cycles are the positions {0, 8, 3, 7} and {1, 2, 6, 4}.
        assert_eq!(cycle(&IN_ORDER, &MIXED), [0, 2, 6, 3, 1, 5, 4, 7, 8]);
        // Shared edges lead 0-1-2. There 3 has the exits 4 and 6, but 5 has 4, 6 and 7, so 3 is
        // next, and then 4 by a shared edge. There 5 and 7 tie, and are both in reach.
        let (a, b) = ([0, 1, 2, 3, 4, 5, 6, 7], [0, 1, 2, 5, 7, 4, 3, 6]);
        let children: Vec<_> = (0..20).map(|seed| edge(&a, &b, &mut Rng::new(seed))).collect();
        assert!(children.iter().all(|child| child[..5] == [0, 1, 2, 3, 4]));
        assert!([5, 7].iter().all(|&item| children.iter().any(|child| child[5] == item)));
    }

    fn all_permutations(n: usize) -> Vec<Vec<usize>> {
        (0..n).fold(vec![Vec::new()], |shorter, item| {
            let insert = |rest: &Vec<usize>, at| [&rest[..at], &[item], &rest[at..]].concat();
            shorter.iter().flat_map(|rest| (0..=item).map(move |at| insert(rest, at))).collect()
        })
    }

    #[test]
    fn every_pair_up_to_five_items_gives_a_permutation_at_every_cut() {
        let mut rng = Rng::new(0);
        for n in 0..=5 {
            let (space, all) = (PermutationSpace::new(n), all_permutations(n));
            for (a, b) in all.iter().flat_map(|a| all.iter().map(move |b| (a, b))) {
                for segment in (0..=n).flat_map(|end| (0..=end).map(move |start| start..end)) {
                    for cross in [partially_mapped, order] {
                        let child = cross(a, b, segment.clone());
                        assert_eq!(space.fault(&child), None);
                        assert_eq!(child[segment.clone()], a[segment.clone()]);
                    }
                }
                assert_eq!(space.fault(&cycle(a, b)), None);
                assert_eq!(space.fault(&edge(a, b, &mut rng)), None);
            }
        }
    }

    #[test]
    fn segments_are_uniform_and_never_empty_or_whole() {
        let (mut rng, mut counts) = (Rng::new(1), [[0u32; 5]; 5]);
        for Range { start, end } in (0..90_000).map(|_| segment(4, &mut rng)) {
            counts[start][end] += 1;
        }
        for (start, end) in (0..5).flat_map(|start| (0..5).map(move |end| (start, end))) {
            let count = counts[start][end];
            let proper = start < end && end - start < 4;
            assert!(if proper { count.abs_diff(10_000) < 400 } else { count == 0 });
        }
    }
}
