//! Finding the gap in which one item costs least. A gap is priced in steps, from the quickest rule to the
//! slowest, and is dropped as soon as it cannot be the best.

use std::ops::Range;

use super::Rebuild;
use super::insertion::Best;
use crate::model::Number;

/// The gaps beside at least so many neighbours are tried.
const FEWEST_NEIGHBOURS: usize = 3;

/// No more are tried once a gap loses less than this share of the distance to the next.
const GOOD_ENOUGH: f64 = 0.5;

/// If at most so many gaps of a list are in time, all are tried, near or not.
const FEW_GAPS: usize = 4;

/// What one list makes of the item that is being put back.
#[derive(Clone, Default)]
struct Bid {
    /// The insertion for which it was worked out.
    turn: u64,
    /// What the item loses wherever it goes in the list.
    base: f64,
    /// See [`Rebuild::slack`].
    slack: f64,
    /// What a distance of 1 loses in the list.
    rate: f64,
    /// The gaps that are in time.
    gaps: Range<usize>,
}

pub struct Bids {
    /// The number of the insertion under way.
    turn: u64,
    of_list: Vec<Bid>,
    /// For each item, the last turn in which the gap before it was tried.
    tried: Vec<u64>,
}

impl Bids {
    pub fn new(items: usize, lists: usize) -> Self {
        Self { turn: 0, of_list: vec![Bid::default(); lists], tried: vec![0; items] }
    }
}

/// An item that is being put back.
#[derive(Clone, Copy)]
struct Probe {
    item: usize,
    /// The distance to the neighbour that is being tried. Those that have not been are no nearer.
    distance: f64,
}

impl<N: Number> Rebuild<'_, '_, '_, N> {
    /// Tries the gaps beside the item's neighbours, and those that the ruin has left. Unless one of them is
    /// clearly good, it goes on to other gaps of the same lists, and to other lists.
    pub fn find_gap(&mut self, item: usize, best: &mut Best) -> Option<()> {
        let (survey, mut is_settled) = (self.survey, false);
        let mut probe = Probe { item, distance: f64::NEG_INFINITY };
        self.pool.bids.turn += 1;
        for (rank, (other, distance)) in survey.near.with_distances(item).enumerate() {
            if survey.has_plain_legs {
                probe.distance = distance;
            }
            is_settled = rank >= FEWEST_NEIGHBOURS
                && !survey.may_gain
                && self.is_good_enough(best, distance);
            if is_settled {
                break;
            }
            if let Some((list, position)) = self.draft.routes().place(other) {
                self.try_gaps(probe, list, position..position + 2, best)?;
            }
        }
        for nth in 0..self.pool.scars.len() {
            if let Some((list, position)) = self.draft.routes().place(self.pool.scars[nth]) {
                self.try_gaps(probe, list, position + 1..position + 2, best)?;
            }
        }
        if is_settled { Some(()) } else { self.try_far_gaps(probe, best) }
    }

    fn is_good_enough(&self, best: &Best, distance: f64) -> bool {
        best.place.is_some_and(|(list, _)| {
            let Bid { base, rate, .. } = self.pool.bids.of_list[list];
            best.loss - base.min(0.0) < GOOD_ENOUGH * rate * distance
        })
    }

    /// Tries the first and the last gap that is in time in each list, or all if those are few.
    fn try_far_gaps(&mut self, probe: Probe, best: &mut Best) -> Option<()> {
        for nth in 0.. {
            let Some(list) = self.other_list(nth) else { break };
            self.ask_for_bid(probe.item, list, best);
        }
        for nth in 0..self.pool.lists.len() {
            let list = self.pool.lists[nth];
            let Bid { base, slack, gaps: Range { start, end }, .. } = self.pool.bids.of_list[list];
            if base + slack >= best.loss {
                continue;
            } else if end - start <= FEW_GAPS {
                self.try_gaps(probe, list, start..end, best)?;
            } else {
                self.try_gaps(probe, list, start..start + 1, best)?;
                self.try_gaps(probe, list, end - 1..end, best)?;
            }
        }
        Some(())
    }

    /// Works out the bid of a `list`, unless that has been done. If it could be the best, it joins the lists to try.
    #[inline(always)]
    fn ask_for_bid(&mut self, item: usize, list: usize, best: &Best) {
        let turn = self.pool.bids.turn;
        if self.pool.bids.of_list[list].turn == turn {
            return;
        }
        let quotes = self.draft.quotes();
        let (base, slack, mut gaps) = (quotes.loads(list, &[item]), self.slack(), 0..0);
        if base + slack < best.loss {
            gaps = quotes.timely_gaps(list, item);
            self.pool.lists.push(list);
        }
        let rate = self.survey.classes.rate(list);
        self.pool.bids.of_list[list] = Bid { turn, base, slack, rate, gaps };
        self.draft.engine.ledger.work += 2;
    }

    /// Tries those of these `gaps` of a `list` that are in time.
    fn try_gaps(
        &mut self,
        probe: Probe,
        list: usize,
        gaps: Range<usize>,
        best: &mut Best,
    ) -> Option<()> {
        self.ask_for_bid(probe.item, list, best);
        let Bid { turn, base, rate, gaps: Range { start, end }, .. } = self.pool.bids.of_list[list];
        for gap in gaps.start.max(start)..gaps.end.min(end) {
            let (quotes, slack) = (self.draft.quotes(), self.pool.bids.of_list[list].slack);
            if let (1.., Some(&after)) = (gap, self.draft.list(list).get(gap)) {
                // A gap is first tried from its nearer end, so neither new leg is shorter than the distance.
                let least = base + 2.0 * rate * probe.distance - quotes.arrival(list, after);
                let is_tried = std::mem::replace(&mut self.pool.bids.tried[after], turn) == turn;
                if is_tried || least + slack >= best.loss {
                    continue;
                }
            }
            let bound = base + quotes.detour(list, gap, &[probe.item]);
            self.draft.engine.ledger.work += 3;
            if bound + slack < best.loss && !self.blinks() {
                self.price_gap(probe.item, (list, gap), bound, best)?;
            }
        }
        Some(())
    }

    /// Prices a gap by all rules, given the `bound` from its loads and legs.
    fn price_gap(
        &mut self,
        item: usize,
        (list, gap): (usize, usize),
        bound: f64,
        best: &mut Best,
    ) -> Option<()> {
        let loss = if self.survey.needs_trials {
            self.try_insertion(item, list, [gap; 2], best)?
        } else {
            self.draft.engine.ledger.work += 3;
            bound + self.draft.quotes().summaries(list, gap, item)
        };
        // The other rules are taken to give back no more anywhere in a list than in its first gap.
        let slack = &mut self.pool.bids.of_list[list].slack;
        if *slack == f64::NEG_INFINITY {
            *slack = (loss - bound).min(0.0);
        }
        best.offer(loss, list, [gap; 2]);
        Some(())
    }
}
