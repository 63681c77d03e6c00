//! What a search works out once about a model on a slice: which node prices each part, and which parts
//! read each variable.

mod by_variable;
mod domains;
mod family;
pub mod tables;

use std::sync::Arc;

use crate::model::Number;
use crate::model::interrupt::Interrupt;
use crate::model::part::Form;
use crate::model::parts::Parts;
use crate::model::places::Places;
use crate::model::spaces::SliceSpace;
pub use domains::Domains;
pub use family::{Family, Mention};
use tables::{MOST_VALUES, Tables, Tabulator};

/// A part of so few variables only goes without a table if they have many values.
const FEW_VARIABLES: usize = 3;

/// A call is taken for a column of a table only if it has at least this many variables.
const FEWEST_ROWS: usize = 3;

pub struct Layout<N> {
    pub tables: Arc<Tables<N>>,
    /// The parts that have no table, by their form.
    pub terms: Arc<Family>,
    pub groups: Arc<Family>,
    pub distincts: Arc<Family>,
    pub runs: Arc<Family>,
    /// The number of each of those parts in its family, by the part's index.
    pub calls: Vec<u32>,
    pub places: Arc<Places>,
    pub domains: Domains,
    /// The variables in each row of the table that they form, or else all variables.
    pub row_length: usize,
    /// For each variable, whether it [lacks a table](Self::lacks_table). It is empty if none can.
    lacks_table: Vec<bool>,
}

impl<N: Number> Layout<N> {
    pub fn new<S: SliceSpace>(parts: &Parts<S, N>, work: usize, stop: Interrupt) -> Self {
        let mut tabulator = Tabulator::new(parts, work, stop);
        let (mut terms, mut groups, mut distincts, mut runs) = (vec![], vec![], vec![], vec![]);
        let (mut calls, mut untabulated) = (vec![0; parts.all.len()], Vec::new());
        for (index, part) in parts.all.iter().enumerate() {
            let family = match part.form {
                Form::Term { .. } => &mut terms,
                Form::Groups { .. } => &mut groups,
                Form::Distinct(_) => &mut distincts,
                Form::Runs { .. } => &mut runs,
                _ => continue,
            };
            if S::IS_ORDER || part.aggregate.is_some() || tabulator.add(index).is_none() {
                calls[index] = family.len() as u32;
                family.push(index as u32);
                untabulated.push(parts.variables(part));
            }
        }
        let tables = tabulator.finish();
        let family = |indices| Arc::new(Family::new(parts, indices));
        Self {
            terms: family(terms),
            groups: family(groups),
            distincts: family(distincts),
            runs: family(runs),
            calls,
            places: Arc::new(Places::new(parts, tables.terms.iter().map(|term| term.part), 0)),
            domains: Domains::new(&parts.space, &tables),
            row_length: row_length(parts).unwrap_or(parts.space.size()),
            lacks_table: lacking_tables(&parts.space, untabulated),
            tables: Arc::new(tables),
        }
    }

    fn families(&self) -> [&Family; 4] {
        [&self.terms, &self.groups, &self.distincts, &self.runs]
    }

    /// Whether some part other than a `links` has no table, so that a move calls closures.
    pub fn has_closures(&self) -> bool {
        self.families().iter().any(|family| !family.parts.is_empty())
    }

    /// Whether the table of gains knows all about `variable`.
    pub fn is_tabulated(&self, variable: usize) -> bool {
        self.tables.row(variable).is_some()
            && self.families().iter().all(|family| family.count(variable) == 0)
    }

    /// Whether a table would know the best value of `variable`, if it had fewer values.
    pub fn lacks_table(&self, variable: usize) -> bool {
        self.lacks_table.get(variable) == Some(&true)
    }
}

/// The length of the rows that the space declares. Or else that which a call shows by reading a whole
/// column: variables that are evenly spaced, from the first row to the last.
fn row_length<S: SliceSpace, N: Number>(parts: &Parts<S, N>) -> Option<usize> {
    let size = parts.space.size();
    let spacing_of_column = |variables: &[u32]| {
        let spacing = size / variables.len().max(1);
        let column =
            (variables.first().map(|&first| first as usize)?..size).step_by(spacing.max(1));
        let is_column = spacing > 1
            && variables.len() >= FEWEST_ROWS
            && spacing * variables.len() == size
            && variables.iter().map(|&variable| variable as usize).eq(column);
        is_column.then_some(spacing)
    };
    let mut calls = parts.all.iter().map(|part| parts.variables(part));
    parts.space.declared_row_length().or_else(|| calls.find_map(spacing_of_column))
}

/// Marks each variable that a small part reads, given the variables of each `untabulated` part.
fn lacking_tables<S: SliceSpace>(space: &S, untabulated: Vec<&[u32]>) -> Vec<bool> {
    let (small, large): (Vec<_>, Vec<_>) =
        untabulated.into_iter().partition(|variables| variables.len() <= FEW_VARIABLES);
    if S::IS_ORDER || small.is_empty() {
        return Vec::new();
    }
    let mut lacks_table = vec![false; space.size()];
    for &variable in small.into_iter().flatten() {
        lacks_table[variable as usize] = true;
    }
    // A table would only be a hint beside a large part, and draws soon try all of a few values.
    for &variable in large.into_iter().flatten() {
        if space.choices(variable as usize).last_rank() < MOST_VALUES {
            lacks_table[variable as usize] = false;
        }
    }
    lacks_table
}
