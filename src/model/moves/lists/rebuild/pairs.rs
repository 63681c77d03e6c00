//! Finding the two gaps in which a pair costs least. Each item is priced alone, which bounds what the two
//! cost together, and only the best of those offers get a trial.

use std::ops::Range;

use super::Rebuild;
use super::insertion::Best;
use crate::model::Number;

/// The lists of so many neighbours of either item are tried.
const NEIGHBOURS: usize = 8;

/// The most gaps of one list that are priced for either item.
const MOST_GAPS: usize = 32;

/// The most trials in one list.
const MOST_TRIALS: usize = 6;

/// A gap, and what one item alone loses there.
#[derive(Clone, Copy)]
struct Gap {
    position: usize,
    /// The loss on the legs.
    detour: f64,
    /// The loss on time windows.
    delay: f64,
}

#[derive(Default)]
pub struct Offers {
    /// The gaps of one list that might do, for either item.
    gaps: [Vec<Gap>; 2],
    /// Two gaps each, after the least that the pair would lose in them.
    bounds: Vec<(f64, [usize; 2])>,
}

impl<N: Number> Rebuild<'_, '_, '_, N> {
    pub fn find_two_gaps(&mut self, pair: [usize; 2], best: &mut Best) -> Option<()> {
        let [firsts, seconds] = pair.map(|item| &self.survey.near.of(item)[..NEIGHBOURS]);
        for other in firsts.iter().zip(seconds).flat_map(|(&a, &b)| [a, b]) {
            if let Some((list, _)) = self.draft.routes().place(other as usize) {
                self.try_list(pair, list, best)?;
            }
        }
        for nth in 0.. {
            let Some(list) = self.other_list(nth) else { break };
            self.try_list(pair, list, best)?;
        }
        Some(())
    }

    /// Tries a `list`, unless it has been.
    fn try_list(&mut self, pair: [usize; 2], list: usize, best: &mut Best) -> Option<()> {
        if self.pool.lists.contains(&list) {
            return Some(());
        }
        self.pool.lists.push(list);
        // Every two gaps lose at least this, so their bounds leave it out.
        let floor = self.draft.quotes().loads(list, &pair) + self.slack();
        if floor >= best.loss || !self.price_gaps(pair, list, best.loss - floor) {
            return Some(());
        }
        self.combine_gaps(pair, list, best.loss - floor);
        for _ in 0..MOST_TRIALS {
            let bounds = &mut self.pool.offers.bounds;
            let least = (0..bounds.len()).min_by(|&a, &b| bounds[a].0.total_cmp(&bounds[b].0));
            let Some((bound, gaps)) = least.map(|nth| bounds.swap_remove(nth)) else { break };
            if floor + bound >= best.loss {
                break;
            } else if !self.blinks() {
                let loss = self.try_insertion(pair[0], list, gaps, best)?;
                best.offer(loss, list, gaps);
            }
        }
        Some(())
    }

    /// Lists the gaps in which each item alone loses less than the `allowance`, and says whether both have any.
    fn price_gaps(&mut self, pair: [usize; 2], list: usize, allowance: f64) -> bool {
        let mut earliest = 0;
        for (nth, item) in pair.into_iter().enumerate() {
            let positions = self.gaps_to_price(item, list, earliest);
            self.draft.engine.ledger.work += 4 + 4 * positions.len() as u64;
            let (quotes, gaps) = (self.draft.quotes(), &mut self.pool.offers.gaps[nth]);
            gaps.clear();
            for position in positions {
                let detour = quotes.detour(list, position, &[item]);
                if detour < allowance {
                    let delay = quotes.delay(list, position, item);
                    if detour + delay < allowance {
                        gaps.push(Gap { position, detour, delay });
                    }
                }
            }
            let Some(first) = gaps.first() else { return false };
            earliest = first.position;
        }
        true
    }

    /// The gaps from the `earliest` on that are in time for an `item`. Of very many, they are those around
    /// its nearest neighbour.
    fn gaps_to_price(&mut self, item: usize, list: usize, earliest: usize) -> Range<usize> {
        let timely = self.draft.quotes().timely_gaps(list, item);
        let gaps = timely.start.max(earliest)..timely.end.max(earliest + 1);
        if gaps.len() <= MOST_GAPS {
            return gaps;
        }
        let routes = self.draft.routes();
        let mut near =
            self.survey.near.of(item).iter().filter_map(|&other| routes.place(other as usize));
        let middle = match near.find(|(other, position)| *other == list && gaps.contains(position))
        {
            Some((_, position)) => position,
            None => gaps.start + self.rng.below(gaps.len()),
        };
        let start = middle.saturating_sub(MOST_GAPS / 2).clamp(gaps.start, gaps.end - MOST_GAPS);
        start..start + MOST_GAPS
    }

    /// Lists each two gaps whose bound is below the `allowance`.
    fn combine_gaps(&mut self, pair: [usize; 2], list: usize, allowance: f64) {
        let Offers { gaps: [firsts, seconds], bounds } = &mut self.pool.offers;
        bounds.clear();
        let mut offer =
            |bound: f64, gaps| bounds.extend((bound < allowance).then_some((bound, gaps)));
        // Side by side, the two make one detour.
        let together = |position| self.draft.quotes().detour(list, position, &pair);
        for first in &*firsts {
            let mut delay = first.delay;
            for second in seconds.iter().filter(|second| second.position >= first.position) {
                let both = first.delay.max(second.delay);
                if second.position == first.position {
                    delay = both;
                } else {
                    offer(first.detour + second.detour + both, [first.position, second.position]);
                }
            }
            offer(together(first.position) + delay, [first.position; 2]);
        }
        for second in &*seconds {
            if firsts.iter().all(|first| first.position != second.position) {
                offer(together(second.position) + second.delay, [second.position; 2]);
            }
        }
    }
}
