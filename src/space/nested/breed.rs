//! Passing whole lists, or runs of them, from one point to another.

use super::{owners, pick_list, pick_place};
use crate::Rng;

/// The lists of `donor`, each at the index of the list of `point` that it overlaps most, if that is
/// free. Lists that are alike may stand anywhere, so their own indices say nothing.
pub(in crate::space) fn aligned(
    donor: &[Vec<usize>],
    point: &[Vec<usize>],
    items: usize,
) -> Vec<Vec<usize>> {
    let mut overlaps = overlaps(donor, point, items);
    overlaps.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    let (mut matched, mut rest) = (vec![Vec::new(); point.len()], donor.to_vec());
    for ([theirs, ours], _) in overlaps {
        if matched[ours].is_empty() {
            matched[ours] = std::mem::take(&mut rest[theirs]);
        }
    }
    let free = matched.iter_mut().filter(|list| list.is_empty());
    free.zip(rest.into_iter().filter(|list| !list.is_empty())).for_each(|(to, list)| *to = list);
    matched
}

/// Each pair of lists of `a` and `b` that share items, in order, with how many.
pub(in crate::space) fn overlaps(
    a: &[Vec<usize>],
    b: &[Vec<usize>],
    items: usize,
) -> Vec<([usize; 2], usize)> {
    let both = owners(a, items).into_iter().zip(owners(b, items));
    let mut pairs: Vec<_> = both.filter_map(|(a, b)| Some([a?, b?])).collect();
    pairs.sort_unstable();
    pairs.chunk_by(|a, b| a == b).map(|alike| (alike[0], alike.len())).collect()
}

/// Puts each `chosen` item behind the one that it follows in `donor`, or leaves it out as that does.
pub(in crate::space) fn transplant(
    point: &mut [Vec<usize>],
    donor: &[Vec<usize>],
    chosen: &[bool],
) {
    let owners = owners(point, chosen.len());
    let (mut behind, mut fronts) = (vec![&[][..]; chosen.len()], vec![Vec::new(); point.len()]);
    for (list, members) in donor.iter().enumerate() {
        for stretch in members.chunk_by(|_, &next| chosen[next]) {
            match stretch[0] {
                first if chosen[first] => fronts[list].extend(stretch),
                first if owners[first].is_none() => fronts[list].extend(&stretch[1..]),
                first => behind[first] = &stretch[1..],
            }
        }
    }
    for (members, mut rebuilt) in point.iter_mut().zip(fronts) {
        for &item in members.iter().filter(|&&item| !chosen[item]) {
            rebuilt.push(item);
            rebuilt.extend(behind[item]);
        }
        *members = rebuilt;
    }
}

/// Copies these `lists` of `donor` whole. The items that they displace go where `donor` has them.
fn copy_lists(
    point: &mut [Vec<usize>],
    donor: &[Vec<usize>],
    items: usize,
    lists: impl IntoIterator<Item = usize>,
) {
    let mut chosen = vec![false; items];
    for list in lists {
        donor[list].iter().chain(&point[list]).for_each(|&item| chosen[item] = true);
    }
    transplant(point, donor, &chosen);
}

/// Copies a share of the lists of `donor`, itself random, and at least one.
pub(in crate::space) fn copy_some_lists(
    point: &mut [Vec<usize>],
    donor: &[Vec<usize>],
    items: usize,
    rng: &mut Rng,
) {
    let (share, sure) = (0.5 * rng.unit(), pick_place(donor, rng).map(|(list, _)| list));
    copy_lists(point, donor, items, (0..donor.len()).filter(|_| rng.chance(share)).chain(sure));
}

/// Transplants each item with the chance `share`.
pub(in crate::space) fn approach(
    point: &mut [Vec<usize>],
    target: &[Vec<usize>],
    items: usize,
    share: f64,
    rng: &mut Rng,
) {
    transplant(point, target, &Vec::from_iter((0..items).map(|_| rng.chance(share))));
}

/// Copies one list that differs, and then those that hold the items which it displaces, and so on.
/// If that soon ends, every list of the result is one of a parent's.
pub(in crate::space) fn copy_difference(
    point: &mut [Vec<usize>],
    donor: &[Vec<usize>],
    items: usize,
    rng: &mut Rng,
) {
    let Some(first) = pick_list(donor, |list| donor[list] != point[list], rng) else { return };
    let (owners, most) = (owners(donor, items), rng.heavy_tailed(donor.len()));
    let (mut lists, mut is_listed) = (vec![first], vec![false; donor.len()]);
    is_listed[first] = true;
    for next in 0..most {
        let Some(&list) = lists.get(next) else { break };
        let homes = point[list].iter().filter_map(|&item| owners[item]);
        lists.extend(homes.filter(|&home| !std::mem::replace(&mut is_listed[home], true)));
    }
    copy_lists(point, donor, items, lists.into_iter().take(most));
}
