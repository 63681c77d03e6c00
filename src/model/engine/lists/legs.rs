//! The node for a `links` or a `legs` on lists. Each list is a place, which costs the total of its legs.

use crate::Splice;
use crate::model::Number;
use crate::model::engine::Ledger;
use crate::model::part::{Form, Part, links};
use crate::model::places::{Account, Sink};

/// A float total that falls to less than this share of what it was is taken to be 0.
const ROUNDING: f64 = 1e-12;

/// In place of an item, the start of a list.
const START: usize = usize::MAX;

pub struct Legs<'m, 'a, N> {
    part: &'m Part<'a, Vec<usize>, N>,
    pub account: Account,
    /// For each item that is in a list, the item before it and the cost of the leg from there.
    arrivals: Vec<(usize, N)>,
    /// For each list, the cost of its last leg.
    returns: Vec<N>,
}

impl<'m, 'a, N: Number> Legs<'m, 'a, N> {
    pub fn new(
        part: &'m Part<'a, Vec<usize>, N>,
        account: Account,
        (point, items): (&[Vec<usize>], usize),
        ledger: &mut Ledger<N>,
    ) -> Option<Self> {
        // No item follows itself, so these arrivals match no leg.
        let arrivals = (0..items).map(|item| (item, N::zero())).collect();
        let mut legs = Self { part, account, arrivals, returns: vec![N::zero(); point.len()] };
        for (list, items) in point.iter().enumerate() {
            legs.remember(list, [None; 2], items)?;
            ledger.enter(account, list, legs.present(list, items, None)?)?;
        }
        Some(legs)
    }

    /// What the rule charges for a leg. The leg from end to end is that of an empty list.
    #[inline(always)]
    pub fn ask(&self, list: usize, from: Option<usize>, to: Option<usize>) -> N {
        match &self.part.form {
            _ if from.is_none() && to.is_none() => N::zero(),
            Form::Legs(cost) => cost(list, from, to),
            Form::Links(cost) => cost(from, to),
            _ => N::zero(),
        }
    }

    /// The same, checked. A link costs the same in any list, so one that is already in use is known.
    #[inline(always)]
    fn cost(&self, list: usize, from: Option<usize>, to: Option<usize>) -> Option<N> {
        if let (Form::Links(_), Some(to)) = (&self.part.form, to)
            && self.arrivals[to].0 == from.unwrap_or(START)
        {
            return Some(self.arrivals[to].1);
        }
        self.part.check_input(self.ask(list, from, to)).ok()
    }

    /// The cost of the leg that now leads to a `stop` of this `list`.
    #[inline(always)]
    pub fn arrival(&self, list: usize, stop: Option<usize>) -> N {
        stop.map_or(self.returns[list], |item| self.arrivals[item].1)
    }

    /// The cost of the legs that now lead to these `items`, and on to the `end`.
    #[inline]
    fn present(&self, list: usize, items: &[usize], end: Option<usize>) -> Option<N> {
        items.iter().try_fold(self.arrival(list, end), |sum, &item| sum.plus(self.arrivals[item].1))
    }

    /// Notes the legs from one of the `ends`, through `items`, to the other.
    #[inline]
    fn remember(&mut self, list: usize, ends: [Option<usize>; 2], items: &[usize]) -> Option<()> {
        for [from, to] in links(ends, items) {
            let cost = self.cost(list, from, to)?;
            match to {
                Some(item) => self.arrivals[item] = (from.unwrap_or(START), cost),
                None => self.returns[list] = cost,
            }
        }
        Some(())
    }

    #[inline]
    pub fn try_splices(
        &self,
        point: &[Vec<usize>],
        splices: &[Splice],
        ledger: &mut Ledger<N>,
    ) -> Option<()> {
        let list = splices[0].list();
        let before = ledger.entered(self.account, list);
        let mut total = before;
        for splice in splices {
            let (ends, removed) = (splice.ends(point), splice.removed(point));
            total = match ends {
                // A float would keep a rounding.
                [None, None] => N::zero(),
                _ => total.minus(self.present(list, removed, ends[1])?)?,
            };
            for [from, to] in links(ends, splice.inserted()) {
                total = total.plus(self.cost(list, from, to)?)?;
            }
            ledger.work += (2 + removed.len() / 4 + splice.inserted().len()) as u64;
        }
        if !N::EXACT && self.is_rounding(total.as_(), before.as_()) {
            total = N::zero();
        }
        ledger.enter(self.account, list, total)
    }

    /// Whether a float `total` is only what rounding has left of the total `before`.
    fn is_rounding(&self, total: f64, before: f64) -> bool {
        // No hard leg is negative, so only rounding can make their total so.
        let size = if self.account.sink == Sink::Hard { total } else { total.abs() };
        size < ROUNDING * before.abs()
    }

    #[inline]
    pub fn commit(&mut self, point: &[Vec<usize>], splice: &Splice) -> Option<()> {
        self.remember(splice.list(), splice.ends(point), splice.inserted())
    }
}
