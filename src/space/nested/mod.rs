//! What lists and partitions share: their points are lists that hold each item at most once.

pub(super) mod breed;
mod locator;
mod recall;

pub(super) use locator::Locator;
pub(super) use recall::Recall;

use super::seen_once;
use crate::error::ensure_within;
use crate::{MAX_SIZE, Result, Rng};

/// An empty list takes as much room as three items, so there are at most this many more than items.
const MOST_SPARE_LISTS: usize = 10_000;

/// How often a kind of move is drawn in vain before it is taken not to fit the point.
pub(super) const ATTEMPTS: usize = 8;

/// How many lists are drawn in search of a suitable one, before they are gone through in turn.
const PROBES: usize = 32;

/// A list, and a position in it.
pub type Place = (usize, usize);

/// Checks the sizes of a space, which calls its number of `lists` by this `name`.
pub(super) fn validate(items: usize, name: &'static str, lists: usize) -> Result<()> {
    ensure_within("items", items, 0..=MAX_SIZE)?;
    ensure_within(name, lists, items.min(1)..=items + MOST_SPARE_LISTS)
}

/// Says why `point` is not so many `lists` of different `items`, with all of them unless `optional`.
pub(super) fn fault(
    point: &[Vec<usize>],
    items: usize,
    (lists, name): (usize, &str),
    optional: bool,
) -> Option<String> {
    if point.len() != lists {
        return Some(format!("it has {} {name}, not {lists}, counting empty ones", point.len()));
    }
    let seen = match seen_once(point.iter().flatten(), items) {
        Ok(seen) => seen,
        Err(fault) => return Some(fault),
    };
    let missing = seen.iter().position(|seen| !seen).filter(|_| !optional);
    missing.map(|item| format!("item {item} is missing"))
}

/// A random list that is `wanted`, if there is one.
pub(super) fn pick_list(
    point: &[Vec<usize>],
    wanted: impl Fn(usize) -> bool,
    rng: &mut Rng,
) -> Option<usize> {
    probe_list(point, &wanted, rng).or_else(|| {
        let from = rng.below(point.len());
        (from..point.len()).chain(0..from).find(|&list| wanted(list))
    })
}

/// The same, unless such lists are too rare to be found soon.
pub(super) fn probe_list(
    point: &[Vec<usize>],
    wanted: impl Fn(usize) -> bool,
    rng: &mut Rng,
) -> Option<usize> {
    (0..PROBES.min(4 * point.len())).map(|_| rng.below(point.len())).find(|&list| wanted(list))
}

/// A random item of a random list, if there is any item.
pub(super) fn pick_place(point: &[Vec<usize>], rng: &mut Rng) -> Option<Place> {
    let list = pick_list(point, |list| !point[list].is_empty(), rng)?;
    Some((list, rng.below(point[list].len())))
}

/// The place of a random item: of any alike, if there is a `locator` and it draws one that is in a list.
pub(super) fn pick_item(
    point: &[Vec<usize>],
    locator: Option<&mut Locator>,
    rng: &mut Rng,
) -> Option<Place> {
    locator.and_then(|locator| locator.pick(point, rng)).or_else(|| pick_place(point, rng))
}

/// The list of each of so many `items`.
pub(super) fn owners(point: &[Vec<usize>], items: usize) -> Vec<Option<usize>> {
    let mut owners = vec![None; items];
    for (list, members) in point.iter().enumerate() {
        members.iter().for_each(|&item| owners[item] = Some(list));
    }
    owners
}
