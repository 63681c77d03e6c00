//! Which items are near each other, found from the costs of their links alone.

use super::interrupt::{Interrupt, POLL};
use super::number::{Rank, SOFT};
use crate::Rng;

/// The neighbours that are kept for an item.
const WIDTH: usize = 12;

/// Up to so many items, every pair is tried. With more, neighbours of neighbours are (Dong, Charikar
/// and Li's NN-descent).
const EXHAUSTIVE: usize = 2_048;

/// The pairs that are tried for an item in each pass.
const TRIALS: usize = 48;

/// The most pairs of a quick search.
const QUICK_PAIRS: usize = 1 << 25;

/// The most passes of a thorough search.
const THOROUGH_PASSES: usize = 16;

const FAR: Rank = [f64::INFINITY; 2];

#[derive(Clone, Copy)]
pub enum Effort {
    /// Bounded, however many items there are.
    Quick,
    /// In proportion to the items.
    Thorough,
}

pub struct Near {
    /// Each item's neighbours, nearest first.
    neighbours: Vec<[u32; WIDTH]>,
    /// The soft cost of the better link to each of those, where that is known.
    distances: Vec<[f32; WIDTH]>,
    /// The passes of NN-descent that were finished.
    pub passes: usize,
    /// Whether a thorough search would go further.
    pub wants_more_passes: bool,
}

impl Near {
    /// Two items are as near as the better `link` between them, where `None` is the worst.
    /// If it is told to `stop`, the neighbours are the nearest that it has found.
    pub fn new(
        items: usize,
        link: impl Fn(usize, usize) -> Option<Rank>,
        effort: Effort,
        stop: Interrupt,
    ) -> Self {
        let rng = &mut Rng::new(0);
        let mut draw = |item| (item + 1 + rng.below(items - 1)) % items;
        let mut near =
            Vec::from_iter((0..items).map(|item| [(); WIDTH].map(|()| draw(item) as u32)));
        let passes = match effort {
            Effort::Quick => QUICK_PAIRS / TRIALS / items.max(1),
            Effort::Thorough => THOROUGH_PASSES,
        };
        let ended = |neighbours, ranks: Vec<[Rank; WIDTH]>, passes| {
            let distances = ranks.iter().map(|ranks| ranks.map(|rank| rank[SOFT] as f32)).collect();
            Self { neighbours, distances, passes, wants_more_passes: false }
        };
        let mut ranks = vec![[FAR; WIDTH]; if passes > 0 { items } else { 0 }];
        let mut offer = |near: &mut [[u32; WIDTH]], a: usize, b: usize| {
            let [there, back] = [link(a, b), link(b, a)].map(|rank| rank.unwrap_or(FAR));
            let (rank, mut is_news) = (if back < there { back } else { there }, false);
            for (item, other) in [(a, b as u32), (b, a as u32)] {
                let (near, ranks) = (&mut near[item], &mut ranks[item]);
                let is_known = || near.iter().zip(&*ranks).any(|known| known == (&other, &rank));
                if rank < ranks[WIDTH - 1] && !is_known() {
                    let at = ranks.partition_point(|known| *known <= rank);
                    near[at..].rotate_right(1);
                    ranks[at..].rotate_right(1);
                    (near[at], ranks[at], is_news) = (other, rank, true);
                }
            }
            is_news
        };
        if items <= EXHAUSTIVE {
            // In a random order, or ties would give every item the same few neighbours.
            let mut order = Vec::from_iter(0..items);
            rng.shuffle(&mut order);
            for (apart, at) in (1..=items / 2).flat_map(|by| (0..items).map(move |at| (by, at))) {
                if at % POLL == 0 && stop() {
                    break;
                }
                offer(&mut near, order[at], order[(at + apart) % items]);
            }
            return ended(near, ranks, 0);
        }
        for pass in 0..passes {
            let mut news = 0;
            for (nth, item) in (0..items).flat_map(|item| [item; TRIALS]).enumerate() {
                if nth % POLL == 0 && stop() {
                    return ended(near, ranks, pass);
                }
                let other = near[near[item][rng.below(WIDTH)] as usize][rng.below(WIDTH)] as usize;
                news += usize::from(other != item && offer(&mut near, item, other));
            }
            if news < items / 16 {
                return ended(near, ranks, pass + 1);
            }
        }
        Self { wants_more_passes: passes < THOROUGH_PASSES, ..ended(near, ranks, passes) }
    }

    #[inline]
    pub fn of(&self, item: usize) -> &[u32] {
        &self.neighbours[item]
    }

    /// The neighbours of `item` that have been found, nearest first, each with its distance.
    #[inline]
    pub fn with_distances(&self, item: usize) -> impl Iterator<Item = (usize, f64)> {
        let distances = self.distances.get(item).into_iter().flatten();
        let found = distances.take_while(|distance| distance.is_finite());
        self.of(item).iter().zip(found).map(|(&other, &distance)| (other as usize, distance.into()))
    }

    /// A neighbour of `item`, more often a near one.
    #[inline]
    pub fn pick(&self, item: usize, rng: &mut Rng) -> usize {
        self.neighbours[item][rng.below(WIDTH).min(rng.below(2 * WIDTH))] as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nearly_every_nearest_item_is_found_without_trying_every_pair() {
        let (items, rng) = (2 * EXHAUSTIVE, &mut Rng::new(1));
        let points = Vec::from_iter((0..items).map(|_| [rng.unit(), rng.unit()]));
        let apart = |a: usize, b: usize| (0..2).map(|i| (points[a][i] - points[b][i]).abs()).sum();
        let calls = std::cell::Cell::new(0);
        let link = |a, b| {
            calls.set(calls.get() + 1);
            Some([0.0, apart(a, b)])
        };
        let near = Near::new(items, link, Effort::Quick, &|| false);
        let is_found = |&a: &usize| {
            (0..items).all(|b| a == b || apart(a, b) >= apart(a, near.neighbours[a][0] as usize))
        };
        assert!((0..200).filter(is_found).count() >= 196);
        assert!(calls.get() < items * items / 2, "{calls:?}");
    }
}
