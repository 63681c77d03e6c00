//! The cost of every place, and what a trial does to those.

use std::sync::Arc;

use super::aggregates::Aggregates;
use super::broken::Broken;
use crate::Rng;
use crate::model::number::{Costs, HARD, Level, SOFT};
use crate::model::parts::Parts;
use crate::model::places::{Account, Places, Sink};
use crate::model::{ModelSpace, Number};

/// What a move would do.
#[derive(Clone, Copy, Default)]
pub struct Trial<N> {
    pub change: Costs<N>,
    /// The change in the violation, with each place counted by its weight.
    pub penalty: f64,
}

/// A place whose cost the trial has changed.
pub struct Entry<N> {
    pub place: u32,
    pub level: Level,
    pub old: N,
}

pub struct Ledger<'m, N> {
    pub places: Arc<Places>,
    /// The cost of each place. Tables and `distinct`s work theirs out, so those are 0 or lacking.
    costs: Vec<N>,
    /// The weight of each place. It is empty until one is set.
    weights: Vec<f64>,
    /// The places that cost more than 0, at each level at which that is of use.
    pub broken: [Broken; 2],
    pub aggregates: Aggregates<'m, N>,
    /// The undo trail of the trial under way.
    trail: Vec<Entry<N>>,
    /// That of the trials which have been [staged](Self::stage).
    staged: Vec<Entry<N>>,
    trial: Trial<N>,
    /// The work of all trials and moves so far, in about the time that it takes to look at one place.
    pub work: u64,
}

impl<'m, N: Number> Ledger<'m, N> {
    /// A ledger in which nothing costs anything yet. It lists broken places at each level that `is_listed`.
    pub fn new<S: ModelSpace>(
        parts: &'m Parts<S, N>,
        places: Arc<Places>,
        is_listed: [bool; 2],
    ) -> Self {
        Self {
            costs: vec![N::zero(); places.before_distincts()],
            weights: Vec::new(),
            broken: is_listed
                .map(|is_listed| Broken::new(if is_listed { places.count } else { 0 })),
            aggregates: Aggregates::new(&parts.aggregates, &places.aggregates),
            trail: Vec::new(),
            staged: Vec::new(),
            trial: Trial::default(),
            work: 0,
            places,
        }
    }

    /// Enters the `cost` of the place with this `index` in an `account`. A trial may enter a place again.
    #[inline(always)]
    pub fn enter(&mut self, account: Account, index: usize, cost: N) -> Option<()> {
        let place = account.first as usize + index;
        match account.sink {
            Sink::Aggregate(number) => self.aggregates.set(number, place, Some(cost)),
            _ if cost == self.costs[place] => Some(()),
            Sink::Hard if cost < N::zero() => None,
            Sink::Hard => self.replace_cost(HARD, place, cost),
            Sink::Soft => self.replace_cost(SOFT, place, cost),
        }
    }

    /// Enters that there is no such place for now, which an aggregate tells from a cost of 0.
    #[inline]
    pub fn vacate(&mut self, account: Account, index: usize) -> Option<()> {
        match account.sink {
            Sink::Aggregate(number) => {
                self.aggregates.set(number, account.first as usize + index, None)
            }
            _ => self.enter(account, index, N::zero()),
        }
    }

    #[inline(always)]
    fn replace_cost(&mut self, level: Level, place: usize, cost: N) -> Option<()> {
        let old = std::mem::replace(&mut self.costs[place], cost);
        self.trail.push(Entry { place: place as u32, level, old });
        let rise = cost.minus(old)?;
        if level == HARD {
            self.trial.penalty += self.weight(place) * rise.as_();
        }
        self.trial.change.add(level, rise)
    }

    /// Adds what a node has worked out by itself, for places whose costs are not kept here.
    #[inline]
    pub fn charge(&mut self, more: Trial<N>) -> Option<()> {
        self.trial.change = self.trial.change.plus(more.change)?;
        self.trial.penalty += more.penalty;
        Some(())
    }

    /// Enters the aggregates whose inputs have changed.
    #[inline]
    pub fn settle(&mut self) -> Option<()> {
        while let Some((account, cost)) = self.aggregates.next_changed() {
            self.enter(account, 0, cost)?;
        }
        Some(())
    }

    /// Takes the trial back, and says what it came to.
    #[inline]
    pub fn undo(&mut self) -> Trial<N> {
        while let Some(Entry { place, old, .. }) = self.trail.pop() {
            self.costs[place as usize] = old;
        }
        self.aggregates.undo();
        std::mem::take(&mut self.trial)
    }

    /// Lets the trial stand.
    pub fn keep(&mut self) {
        for Entry { place, level, .. } in self.trail.drain(..) {
            self.broken[level].set(place as usize, self.costs[place as usize] > N::zero());
        }
        self.aggregates.keep();
        self.trial = Trial::default();
    }

    /// Lets the trial stand until [`unstage`](Self::unstage), so that others can be nested in it.
    pub fn stage(&mut self) {
        self.staged.append(&mut self.trail);
        self.aggregates.stage();
        self.trial = Trial::default();
    }

    /// Takes back the trial under way, and all that have been staged.
    pub fn unstage(&mut self) {
        self.undo();
        while let Some(Entry { place, old, .. }) = self.staged.pop() {
            self.costs[place as usize] = old;
        }
        self.aggregates.unstage();
    }

    /// The cost that was last entered for the place with this `index` in an `account`.
    #[inline]
    pub fn entered(&self, account: Account, index: usize) -> N {
        let place = account.first as usize + index;
        match account.sink {
            Sink::Aggregate(number) => self.aggregates.input(number, place).unwrap_or_default(),
            _ => self.costs[place],
        }
    }

    /// The places that the trial under way has changed.
    pub fn trail(&self) -> &[Entry<N>] {
        &self.trail
    }

    /// The cost of a place, if it is kept here, and else 0.
    pub fn cost(&self, place: usize) -> N {
        self.costs.get(place).copied().unwrap_or_default()
    }

    /// The weight of each place, or nothing if all are 0.
    #[inline]
    pub fn weights(&self) -> &[f64] {
        &self.weights
    }

    #[inline]
    pub fn weight(&self, place: usize) -> f64 {
        self.weights.get(place).copied().unwrap_or(0.0)
    }

    pub(super) fn replace_weight(&mut self, place: usize, weight: f64) -> f64 {
        if self.weights.is_empty() {
            self.weights = vec![0.0; self.places.count];
        }
        std::mem::replace(&mut self.weights[place], weight)
    }

    /// The part to blame for a `place`, and the index of the place in that part. The blame for an
    /// aggregate goes to one of its inputs, if it has any.
    pub fn blame<S: ModelSpace>(
        &self,
        parts: &Parts<S, N>,
        place: usize,
        rng: &mut Rng,
    ) -> Option<(usize, usize)> {
        let (part, accounts) = (self.places.owner(place), &self.places.accounts);
        let Sink::Aggregate(number) = accounts[part].sink else {
            return Some((part, place - accounts[part].first as usize));
        };
        let input = self.aggregates.suspect(number, rng)?;
        let accounts_in_it = &accounts[parts.aggregates[number as usize].parts.clone()];
        let part = part + accounts_in_it.partition_point(|it| it.first as usize <= input) - 1;
        Some((part, input - accounts[part].first as usize))
    }
}
