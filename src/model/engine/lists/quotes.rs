//! What it would cost to put one item in a list, rule by rule and without a trial.
//!
//! These are quick because they only read. They leave out each `each_list` and all aggregates, which only a
//! trial can price.

use std::ops::Range;

use super::ListNodes;
use crate::model::Number;
use crate::model::engine::{Ledger, Trial};
use crate::model::number::{HARD, SOFT};
use crate::model::part::Form;
use crate::model::places::{Account, Sink};
use crate::model::summaries::Summaries;

/// How a walk makes one *loss* of a change in the soft cost and in the violation.
#[derive(Clone, Copy)]
pub struct Rates {
    /// The loss by a rise of 1 in the soft cost.
    pub soft: f64,
    /// The loss by a rise of 1 in the violation.
    pub hard: f64,
    /// Whether each place's violation counts by its weight.
    pub is_weighted: bool,
}

impl Rates {
    #[inline]
    pub fn loss<N: Number>(self, trial: Trial<N>) -> f64 {
        let violation = if self.is_weighted { trial.penalty } else { trial.change.0[HARD].as_() };
        self.soft * trial.change.0[SOFT].as_() + self.hard * violation
    }
}

/// Each method gives a loss. A fault gives one that is not finite, or is wrong; a trial would find it.
pub struct Quotes<'q, 'm, 'a, N> {
    pub nodes: &'q ListNodes<'m, 'a, N>,
    pub ledger: &'q Ledger<'m, N>,
    pub point: &'q [Vec<usize>],
    pub rates: Rates,
}

impl<N: Number> Quotes<'_, '_, '_, N> {
    /// The loss by a rise of 1 at the place with this `index` in an `account`.
    #[inline(always)]
    fn rate(&self, account: Account, index: usize) -> f64 {
        match account.sink {
            Sink::Soft => self.rates.soft,
            Sink::Hard if self.rates.is_weighted => {
                self.rates.hard * self.ledger.weight(account.first as usize + index)
            }
            Sink::Hard => self.rates.hard,
            Sink::Aggregate(_) => 0.0,
        }
    }

    /// The loss if that place came to this `cost`.
    #[inline(always)]
    fn loss(&self, account: Account, index: usize, cost: Option<N>) -> f64 {
        let rise = cost.and_then(|cost| cost.minus(self.ledger.entered(account, index)));
        rise.map_or(f64::INFINITY, |rise| self.rate(account, index) * rise.as_())
    }

    /// What is lost while these `items` are in no list.
    pub fn prizes(&self, items: &[usize]) -> f64 {
        let mut loss = 0.0;
        for node in &self.nodes.left_out {
            for &item in items {
                loss += self.rate(node.account, item) * node.prizes[item].as_();
            }
        }
        loss
    }

    /// The loads of a `list` with these `items` added.
    #[inline]
    pub fn loads(&self, list: usize, items: &[usize]) -> f64 {
        let mut loss = 0.0;
        for tally in &self.nodes.loads.tallies {
            if let Form::Loads { cost, .. } = &tally.part.form {
                let total = tally.totals[list];
                let total =
                    items.iter().try_fold(total, |sum, &item| sum.plus(tally.amounts[item]));
                loss += self.loss(tally.account, list, total.map(|total| cost(list, total)));
            }
        }
        loss
    }

    /// What the leg that now leads to an `item` of a `list` loses.
    #[inline(always)]
    pub fn arrival(&self, list: usize, item: usize) -> f64 {
        let mut loss = 0.0;
        for legs in &self.nodes.legs {
            loss += self.rate(legs.account, list) * legs.arrival(list, Some(item)).as_();
        }
        loss
    }

    /// What a leg from the start of a `list` to an `item` would lose.
    pub fn departure(&self, list: usize, item: usize) -> f64 {
        let legs = self.nodes.legs.iter();
        legs.map(|legs| self.rate(legs.account, list) * legs.ask(list, None, Some(item)).as_())
            .sum()
    }

    /// The legs of a `list` with these `items` in one `gap`.
    #[inline(always)]
    pub fn detour(&self, list: usize, gap: usize, items: &[usize]) -> f64 {
        let stops = &self.point[list];
        let (before, after) = (stops.get(gap.wrapping_sub(1)).copied(), stops.get(gap).copied());
        let mut loss = 0.0;
        for legs in &self.nodes.legs {
            let (mut last, mut rise) = (before, -legs.arrival(list, after).as_());
            for &item in items {
                rise += legs.ask(list, last.replace(item), Some(item)).as_();
            }
            rise += legs.ask(list, last, after).as_();
            loss += self.rate(legs.account, list) * rise;
        }
        loss
    }

    /// The summaries of a `list` with an `item` in one `gap`.
    #[inline]
    pub fn summaries(&self, list: usize, gap: usize, item: usize) -> f64 {
        self.of_summaries(list, gap, item, |_| true)
    }

    /// The same for time windows alone. Those would lose no less if the item's partner came too.
    #[inline]
    pub fn delay(&self, list: usize, gap: usize, item: usize) -> f64 {
        self.of_summaries(list, gap, item, |summaries| summaries.are_times())
    }

    #[inline]
    fn of_summaries(
        &self,
        list: usize,
        gap: usize,
        item: usize,
        is_wanted: impl Fn(&dyn Summaries<N>) -> bool,
    ) -> f64 {
        let mut loss = 0.0;
        for (account, summaries) in self.nodes.summaries.iter().filter(|(_, it)| is_wanted(&**it)) {
            loss +=
                self.loss(*account, list, summaries.cost_with(list, &self.point[list], gap, item));
        }
        loss
    }

    /// The gaps of a `list` that suit the time windows of an `item`, or else those that come nearest to it.
    #[inline]
    pub fn timely_gaps(&self, list: usize, item: usize) -> Range<usize> {
        let items = &self.point[list];
        let (mut start, mut end) = (0, items.len() + 1);
        for (_, summaries) in &self.nodes.summaries {
            if let Some(gaps) = summaries.timely_gaps(list, items, item) {
                (start, end) = (start.max(gaps.start), end.min(gaps.end));
            }
        }
        if start < end { start..end } else { end.saturating_sub(1)..start.min(items.len()) + 1 }
    }

    /// The amount of an `item` in the first `loads` that is hard, or else 0.
    pub fn amount(&self, item: usize) -> f64 {
        let mut hard = self.nodes.loads.tallies.iter().filter(|tally| tally.part.level == HARD);
        hard.find_map(|tally| tally.amounts.get(item)).map_or(0.0, |amount| amount.as_())
    }
}
