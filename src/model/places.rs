//! Numbering the *places* of a model: the spots at which a rule can be broken, and can have a weight.
//!
//! A place is a tabulated part, a term, a group, the slot at which a run starts, a list, an item that
//! may be left out, an aggregate, or a key of a `distinct`.

use std::ops::Range;

use super::number::HARD;
use super::part::{Form, Part};
use super::parts::Parts;
use super::{ModelSpace, Number};

/// Where the costs of a part go.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Sink {
    #[default]
    Hard,
    Soft,
    Aggregate(u32),
}

/// How the ledger knows a part.
#[derive(Clone, Copy, Default)]
pub struct Account {
    /// The number of its first place: in its aggregate if it has one, and else in the model.
    pub first: u32,
    pub sink: Sink,
}

pub struct AggregatePlace {
    pub account: Account,
    /// How many places its parts have.
    pub inputs: usize,
}

/// Those of tabulated parts come first, in the order of their tables, and those of `distinct`s last.
pub struct Places {
    /// The account of each part.
    pub accounts: Vec<Account>,
    pub aggregates: Vec<AggregatePlace>,
    /// The part of each place before those of the `distinct`s. For an aggregate it is the first.
    owners: Vec<u32>,
    distincts: Vec<u32>,
    /// The places of each hard rule. A soft rule has none here.
    of_rule: Vec<Vec<Range<u32>>>,
    pub count: usize,
}

impl Places {
    /// Numbers the places of a model in which these parts are `tabulated`, and a point has so many `lists`.
    pub fn new<S: ModelSpace, N: Number>(
        parts: &Parts<S, N>,
        tabulated: impl Iterator<Item = u32>,
        lists: usize,
    ) -> Self {
        let mut places = Self {
            accounts: vec![Account::default(); parts.all.len()],
            aggregates: Vec::new(),
            owners: Vec::new(),
            distincts: Vec::new(),
            of_rule: vec![Vec::new(); parts.rules.len()],
            count: 0,
        };
        let mut is_tabulated = vec![false; parts.all.len()];
        for index in tabulated {
            places.accounts[index as usize] = places.open(&parts.all[index as usize], 1);
            places.owners.push(index);
            is_tabulated[index as usize] = true;
        }
        for (index, part) in (0..).zip(&parts.all).filter(|(at, _)| !is_tabulated[*at as usize]) {
            let count = place_count(part, parts.space.size(), lists);
            if let Form::Distinct(_) = part.form {
                places.distincts.push(index);
            } else if let Some(number) = part.aggregate {
                if number as usize == places.aggregates.len() {
                    let account = places.open(part, 1);
                    places.aggregates.push(AggregatePlace { account, inputs: 0 });
                }
                let inputs = &mut places.aggregates[number as usize].inputs;
                places.accounts[index as usize] =
                    Account { first: *inputs as u32, sink: Sink::Aggregate(number) };
                *inputs += count;
            } else {
                places.accounts[index as usize] = places.open(part, count);
            }
            places.owners.resize(places.count, index);
        }
        for index in places.distincts.clone() {
            let part = &parts.all[index as usize];
            places.accounts[index as usize] =
                places.open(part, place_count(part, parts.space.size(), lists));
        }
        places
    }

    /// Gives the next so many numbers to a `part`.
    fn open<V, N>(&mut self, part: &Part<V, N>, count: usize) -> Account {
        let numbers = self.count as u32..(self.count + count) as u32;
        self.count += count;
        if part.level != HARD {
            return Account { first: numbers.start, sink: Sink::Soft };
        }
        let ranges = &mut self.of_rule[part.rule as usize];
        match ranges.last_mut() {
            Some(last) if last.end == numbers.start => last.end = numbers.end,
            _ => ranges.push(numbers.clone()),
        }
        Account { first: numbers.start, sink: Sink::Hard }
    }

    /// The places of one `rule`, if it is hard.
    pub fn in_rule(&self, rule: usize) -> impl Iterator<Item = usize> {
        self.of_rule[rule].iter().flat_map(Range::clone).map(|place| place as usize)
    }

    /// How many those are.
    pub fn count_in_rule(&self, rule: usize) -> usize {
        self.of_rule[rule].iter().map(Range::len).sum()
    }

    /// How many places come before those of the `distinct`s.
    pub fn before_distincts(&self) -> usize {
        self.owners.len()
    }

    /// The index of the part that has this `place`.
    #[inline]
    pub fn owner(&self, place: usize) -> usize {
        if let Some(&part) = self.owners.get(place) {
            return part as usize;
        }
        let begins_by = |&part: &u32| self.accounts[part as usize].first as usize <= place;
        self.distincts[self.distincts.partition_point(begins_by) - 1] as usize
    }
}

/// The places of a `distinct` of so many `members`. They list its broken members, and hold the weights of
/// its keys, of which a few members may have many. It is a power of two.
pub fn key_places(members: usize) -> usize {
    members.max((8 * members).min(64)).next_power_of_two()
}

fn place_count<V, N>(part: &Part<V, N>, items: usize, lists: usize) -> usize {
    match part.form {
        Form::Term { .. } => 1,
        Form::Groups { count, .. } => count,
        Form::Runs { .. } => part.variables.len(),
        Form::Distinct(_) => key_places(part.variables.len() / part.width as usize),
        Form::LeftOut(_) => items,
        _ => lists,
    }
}
