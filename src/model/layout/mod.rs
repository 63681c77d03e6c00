//! Which parts read each variable, and how each part is priced.

mod by_variable;
pub mod tables;

use crate::model::Number;
use crate::model::interrupt::Interrupt;
use crate::model::part::Form;
use crate::model::parts::Parts;
use crate::model::spaces::SliceSpace;
use by_variable::ByVariable;
use tables::{MOST_VALUES, Tables, Tabulator};

/// A part of so few variables only goes without a table if they have many values.
const FEW_VARIABLES: usize = 3;

#[derive(Clone, Copy)]
pub struct Tallied {
    pub part: u32,
    pub first_place: u32,
    /// The number of its first slot among those of all groups, or of its keys among all `distinct`s.
    pub state: u32,
}

pub struct Layout<N> {
    /// Tabulated parts are the first places.
    pub tables: Tables<N>,
    /// In the order of their places, with the `distinct`s last.
    pub tallied: Vec<Tallied>,
    /// The tallied parts that read a variable, and its slot in each.
    mentions: ByVariable<[u32; 2]>,
    /// Those that read all variables in order are kept apart, which spares a large model a cache miss.
    everywhere: Vec<u32>,
    /// For each variable, whether it [lacks a table](Self::lacks_table). It is empty if none can.
    lacks_table: Vec<bool>,
    pub places: usize,
    /// The places before those of the `distinct`s, and the slots of groups.
    pub totals: usize,
    pub group_slots: usize,
    pub has_terms: bool,
}

impl<N: Number> Layout<N> {
    pub fn new<S: SliceSpace>(parts: &Parts<S, N>, work: usize, stop: Interrupt) -> Self {
        let (size, mut tabulator, mut others) =
            (parts.space.size(), Tabulator::new(parts, work, stop), Vec::new());
        for (index, part) in parts.all.iter().enumerate() {
            if !matches!(part.form, Form::Links(_))
                && (S::IS_ORDER || tabulator.add(index).is_none())
            {
                others.push((index as u32, part));
            }
        }
        others.sort_by_key(|(_, part)| matches!(part.form, Form::Distinct(_)));
        let (tables, mut tallied, mut mentions, mut everywhere) =
            (tabulator.finish(), vec![], vec![], vec![]);
        let (mut places, mut totals, mut group_slots, mut keys) =
            (tables.terms.len(), tables.terms.len(), 0, 0);
        let advance = |count: &mut usize, by| std::mem::replace(count, *count + by) as u32;
        for (number, &(index, part)) in (0..).zip(&others) {
            let variables = parts.variables(part);
            let (count, state) = match part.form {
                Form::Distinct(_) => (variables.len(), advance(&mut keys, 1)),
                Form::Groups { count, is_sum: false, .. } => {
                    (count, advance(&mut group_slots, variables.len()))
                }
                _ => (1, 0),
            };
            tallied.push(Tallied { part: index, first_place: advance(&mut places, count), state });
            totals = if keys == 0 { places } else { totals };
            if variables.iter().copied().eq(0..size as u32) {
                everywhere.push(number);
            } else {
                mentions.extend((0..).zip(variables).map(|(slot, &at)| (at, [number, slot])));
            }
        }
        let tallied_variables = others.iter().map(|(_, part)| parts.variables(part));
        let lacks_table = lacking_tables(&parts.space, tallied_variables);
        let has_terms = others.iter().any(|(_, part)| matches!(part.form, Form::Term { .. }));
        let mentions =
            ByVariable::new(size, |add| mentions.iter().for_each(|&(at, it)| add(at, it)));
        Self {
            tables,
            tallied,
            mentions,
            everywhere,
            lacks_table,
            places,
            totals,
            group_slots,
            has_terms,
        }
    }

    /// Visits the tallied parts that read `variable`, with its slot in each.
    pub fn visit_mentions(
        &self,
        variable: usize,
        mut visit: impl FnMut(Tallied, usize) -> Option<()>,
    ) -> Option<()> {
        let everywhere = self.everywhere.iter().map(|&number| [number, variable as u32]);
        let mut mentions = everywhere.chain(self.mentions.of(variable).iter().copied());
        mentions.try_for_each(|[number, slot]| visit(self.tallied[number as usize], slot as usize))
    }

    /// Whether the table of gains knows all about `variable`.
    pub fn is_tabulated(&self, variable: usize) -> bool {
        self.everywhere.is_empty()
            && self.mentions.of(variable).is_empty()
            && self.tables.row(variable).is_some()
    }

    /// Whether a table would know the best value of `variable`, if it had fewer values.
    pub fn lacks_table(&self, variable: usize) -> bool {
        self.lacks_table.get(variable) == Some(&true)
    }

    /// The tallied part that has this place, and the place's number in it.
    pub fn owner(&self, place: usize) -> Option<(Tallied, usize)> {
        let after = self.tallied.partition_point(|tallied| tallied.first_place as usize <= place);
        let owner = self.tallied[after.checked_sub(1)?];
        Some((owner, place - owner.first_place as usize))
    }
}

/// Marks each variable that a small part reads, given the variables of each `tallied` part.
fn lacking_tables<'p, S: SliceSpace>(
    space: &S,
    tallied: impl Iterator<Item = &'p [u32]>,
) -> Vec<bool> {
    let (small, large): (Vec<_>, Vec<_>) =
        tallied.partition(|variables| variables.len() <= FEW_VARIABLES);
    if S::IS_ORDER || small.is_empty() {
        return Vec::new();
    }
    let mut lacks_table = vec![false; space.size()];
    for &variable in small.into_iter().flatten() {
        lacks_table[variable as usize] = true;
    }
    // A table would only be a hint beside a large part, and draws soon try all of a few values.
    for &variable in large.into_iter().flatten() {
        let (low, high) = space.choices(variable as usize);
        if high.abs_diff(low) < MOST_VALUES {
            lacks_table[variable as usize] = false;
        }
    }
    lacks_table
}
