//! Tabulating the parts that have few possible values, whatever their form.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::by_variable::ByVariable;
use crate::RuleFault;
use crate::model::Number;
use crate::model::interrupt::{Interrupt, POLL};
use crate::model::number::{HARD, Level};
use crate::model::part::{Form, Part, Scratch, check};
use crate::model::parts::Parts;
use crate::model::spaces::SliceSpace;
use crate::space::{Values, hash_words};

/// The most values of a tabulated quantity. Steps find their way through a wider range.
pub const MOST_VALUES: u64 = 256;

/// The most values of a tabulated label, for which the table of one pair takes half the room.
const MOST_LABELS: u64 = 1_024;

/// The most combinations of more than two variables.
const MOST_COMBINATIONS: usize = 512;

/// Tables and gains may have this many entries, and so many more for each variable that a part names.
const ROOM: usize = 1 << 22;
const MORE_ROOM: usize = 16;

/// Tabulating may call closures so often more for each variable that a part names.
const MORE_WORK: usize = 16;

/// A table has an entry for each combination of values and each of its variables, or *axes*.
pub struct Entry<N> {
    pub cost: N,
    /// Its line along this axis: the first value and cost, which are usually all, and any more.
    pub first: (u32, N),
    pub rest: Range<u32>,
}

/// A tabulated part.
pub struct Term {
    pub part: u32,
    pub is_soft: bool,
    /// Where its entries start.
    pub table: u32,
    /// The mean of its costs that are not 0, if it has any, and else 0.
    pub unit: f64,
}

/// A term that reads a variable, and one of the term's axes with the start of its row of gains.
#[derive(Clone, Copy, Default)]
pub struct Mention {
    pub term: u32,
    /// How far a step in the variable's value moves through the term's entries.
    pub stride: u32,
    pub row: u32,
    pub axis: u8,
    pub is_soft: bool,
}

#[derive(Clone, Copy)]
pub struct Row {
    /// Where the variable's gains start.
    pub start: u32,
    pub values: u32,
    pub least: i64,
}

#[derive(Default)]
pub struct Tables<N> {
    pub terms: Vec<Term>,
    pub entries: Vec<Entry<N>>,
    /// What a table costs if one variable alone takes some value, less what it costs for most values.
    /// Those are left out, so a change to one end of an edge updates two of the other end's gains.
    pub lines: Vec<(u32, N)>,
    /// The terms that read a variable: with its own axis, and again with each of the others.
    pub mentions: ByVariable<Mention>,
    pub neighbours: ByVariable<Mention>,
    /// For each hard term, where the gains of each of its variables start.
    pub rows_of_terms: ByVariable<u32>,
    rows: Vec<Row>,
    pub gains: usize,
    /// The calls that it would take to tabulate the parts for which there was no time.
    pub undone: usize,
    /// Whether tabulating was told to stop.
    pub was_stopped: bool,
}

impl<N> Tables<N> {
    #[inline]
    pub fn row(&self, variable: usize) -> Option<Row> {
        self.rows.get(variable).copied().filter(|row| row.values > 0)
    }
}

impl<N: Number> Tables<N> {
    /// Whether a hard term that reads only `variable` is broken at this `value`.
    pub fn forbids(&self, variable: usize, value: i64) -> bool {
        let Some(row) = self.row(variable) else { return false };
        self.lone_hard_terms(variable).any(|term| {
            !self.entries[term.table as usize + (value - row.least) as usize].cost.is_zero()
        })
    }

    /// The hard terms that read only `variable`.
    pub fn lone_hard_terms(&self, variable: usize) -> impl Iterator<Item = &Term> {
        // A stride is a multiple of the number of the term's variables.
        let lone = self.mentions.of(variable).iter().filter(|it| it.stride == 1 && !it.is_soft);
        lone.map(|mention| &self.terms[mention.term as usize])
    }

    /// Whether the `table` of so many `axes` has these `costs`.
    fn holds(&self, table: u32, axes: usize, costs: &[N]) -> bool {
        let entries = self.entries[table as usize..].iter().step_by(axes);
        entries.zip(costs).all(|(entry, cost)| entry.cost == *cost)
    }

    /// The rule of a part whose closures no longer give its table.
    pub fn stale_rule<S: SliceSpace>(&self, parts: &Parts<S, N>) -> Option<u32> {
        let mut tabulator = Tabulator::new(parts, usize::MAX / 2, &|| false);
        let mut shared = HashSet::new();
        for term in &self.terms {
            let part = &parts.all[term.part as usize];
            let ranges = ranges(parts, part);
            if let Form::Term { code: Some(code), .. } = part.form
                && has_all_values(parts, part)
                && !shared.insert((code, term.table, ranges.clone()))
            {
                continue;
            }
            let cells = ranges.iter().map(|(low, high)| (high - low + 1) as usize).product();
            if tabulator.list_costs(part, &ranges, cells).is_none()
                || !self.holds(term.table, ranges.len(), &tabulator.costs)
            {
                return Some(part.rule);
            }
        }
        None
    }
}

/// The least and the greatest value of each variable.
type Ranges = Vec<(i64, i64)>;

fn ranges<S: SliceSpace, N: Number>(parts: &Parts<S, N>, part: &Part<S::Value, N>) -> Ranges {
    parts.variables(part).iter().map(|&at| parts.space.choices(at as usize).ends()).collect()
}

/// Whether each variable of `part` may take all values in its range.
fn has_all_values<S: SliceSpace, N: Number>(parts: &Parts<S, N>, part: &Part<S::Value, N>) -> bool {
    let is_range = |&at: &u32| matches!(parts.space.choices(at as usize), Values::Range(..));
    parts.variables(part).iter().all(is_range)
}

pub struct Tabulator<'m, 'a, S: SliceSpace, N> {
    parts: &'m Parts<'a, S, N>,
    tables: Tables<N>,
    /// The tables so far: by their axes' lengths and a hash of their costs, and by their closure.
    by_costs: HashMap<(Vec<u32>, u64), u32>,
    by_code: HashMap<(usize, Level, Ranges), (u32, f64)>,
    costs: Vec<N>,
    scratch: Scratch<S::Value, N>,
    room: usize,
    work: usize,
    /// The size of the smallest table for which there was no room.
    too_large: usize,
    stop: Interrupt<'m>,
    /// The calls since `stop` was asked, unless it said yes.
    unpolled: Option<usize>,
}

impl<'m, 'a, S: SliceSpace, N: Number> Tabulator<'m, 'a, S, N> {
    pub fn new(parts: &'m Parts<'a, S, N>, work: usize, stop: Interrupt<'m>) -> Self {
        Self {
            parts,
            tables: Tables::default(),
            by_costs: HashMap::new(),
            by_code: HashMap::new(),
            costs: Vec::new(),
            scratch: Scratch::default(),
            room: ROOM + MORE_ROOM * parts.size,
            work: work + MORE_WORK * parts.size,
            too_large: usize::MAX,
            stop,
            unpolled: Some(0),
        }
    }

    pub fn finish(self) -> Tables<N> {
        let Self { parts, mut tables, unpolled, .. } = self;
        if unpolled.is_none() {
            // There is no time for a second try either.
            (tables.was_stopped, tables.undone) = (true, 0);
        }
        let by_variable = |is_own: bool| {
            ByVariable::new(parts.space.size(), |add| {
                for (term, &Term { part, is_soft, .. }) in (0..).zip(&tables.terms) {
                    let variables = parts.variables(&parts.all[part as usize]);
                    let mut stride = variables.len() as u32;
                    for &variable in variables {
                        for (axis, &other) in
                            (0..).zip(variables).filter(|it| (*it.1 == variable) == is_own)
                        {
                            add(
                                variable,
                                Mention {
                                    term,
                                    stride,
                                    row: tables.rows[other as usize].start,
                                    axis,
                                    is_soft,
                                },
                            );
                        }
                        stride *= tables.rows[variable as usize].values;
                    }
                }
            })
        };
        let rows_of_terms = ByVariable::new(tables.terms.len(), |add| {
            for (number, term) in (0..).zip(&tables.terms).filter(|(_, term)| !term.is_soft) {
                for &variable in parts.variables(&parts.all[term.part as usize]) {
                    add(number, tables.rows[variable as usize].start);
                }
            }
        });
        Tables {
            mentions: by_variable(true),
            neighbours: by_variable(false),
            rows_of_terms,
            ..tables
        }
    }

    /// Tabulates a part, if it is small, has no fault, and there is room and time for it.
    pub fn add(&mut self, index: usize) -> Option<()> {
        self.unpolled?;
        let part = &self.parts.all[index];
        let (variables, space) = (self.parts.variables(part), &self.parts.space);
        let is_repeated =
            || (0..variables.len()).any(|slot| variables[..slot].contains(&variables[slot]));
        if !(1..=MOST_COMBINATIONS.ilog2() as usize).contains(&variables.len()) || is_repeated() {
            return None;
        }
        let ranges = ranges(self.parts, part);
        let length = |(&at, &(low, high)): (&u32, &(i64, i64))| {
            let most = if space.is_quantity(at as usize) { MOST_VALUES } else { MOST_LABELS };
            (high.abs_diff(low) < most).then(|| (high - low + 1) as u32)
        };
        let lengths: Vec<_> = variables.iter().zip(&ranges).map(length).collect::<Option<_>>()?;
        let cells = lengths
            .iter()
            .try_fold(1, |cells, &length| usize::checked_mul(cells, length as usize))?;
        if lengths.len() > 2 && cells > MOST_COMBINATIONS {
            return None;
        }
        let is_new = |&(&at, _): &(&u32, &u32)| self.tables.row(at as usize).is_none();
        let rows: u32 =
            variables.iter().zip(&lengths).filter(is_new).map(|(_, length)| length).sum();
        self.room.checked_sub(rows as usize)?;
        let code = if let Form::Term { code, .. } = part.form { code } else { None };
        let code = code.filter(|_| has_all_values(self.parts, part));
        let key = code.map(|code| (code, part.level, ranges.clone()));
        let (table, unit) = match key.as_ref().and_then(|key| self.by_code.get(key)) {
            Some(&table) => table,
            None => {
                self.list_costs(part, &ranges, cells)?;
                let table = (self.store(&lengths)?, mean_of_nonzero(&self.costs));
                self.by_code.extend(key.map(|key| (key, table)));
                table
            }
        };
        self.room = self.room.saturating_sub(rows as usize);

        let Tables { terms, rows, gains, .. } = &mut self.tables;
        rows.resize(space.size(), Row { start: 0, values: 0, least: 0 });
        for ((&at, &values), &(least, _)) in variables.iter().zip(&lengths).zip(&ranges) {
            let row = &mut rows[at as usize];
            if row.values == 0 {
                (*row, *gains) =
                    (Row { start: *gains as u32, values, least }, *gains + values as usize);
            }
        }
        terms.push(Term { part: index as u32, is_soft: part.level != HARD, table, unit });
        Some(())
    }

    /// Lists a part's costs, with the first variable changing fastest.
    fn list_costs(
        &mut self,
        part: &Part<S::Value, N>,
        ranges: &[(i64, i64)],
        cells: usize,
    ) -> Option<()> {
        let calls = match part.form {
            Form::Groups { count, .. } => count + ranges.len(),
            Form::Distinct(_) => 2 * ranges.len(),
            _ => 1,
        };
        let work = (cells < self.too_large).then_some(cells.checked_mul(calls)?)?;
        self.tables.undone =
            self.tables.undone.saturating_add(if work > self.work { work } else { 0 });
        self.work = self.work.checked_sub(work)?;
        // Sums of such costs cannot overflow, so the gains need no checks.
        let largest = (i64::MAX / 16) as f64 / self.parts.all.len() as f64;
        let (variables, space) = (self.parts.variables(part), &self.parts.space);
        let has_all_values = has_all_values(self.parts, part);
        let Self { costs, scratch, stop, unpolled, .. } = self;
        costs.clear();
        scratch.values.clear();
        scratch.values.extend(ranges.iter().map(|&(low, _)| S::value(low)));
        for _ in 0..cells {
            let since = (*unpolled)? + calls;
            *unpolled = if since < POLL { Some(since) } else { (!stop()).then_some(0) };
            let is_allowed = |(&at, &value): (&u32, &S::Value)| {
                space.choices(at as usize).contains(S::number(value))
            };
            if has_all_values || variables.iter().zip(&scratch.values).all(is_allowed) {
                let mut sum = N::zero();
                let visited = part.visit_values(variables, scratch, |_, cost| {
                    sum = sum.plus(check(part.level, cost)?).ok_or(RuleFault::Overflow)?;
                    Ok(())
                });
                visited.ok()?;
                costs.push(Some(sum).filter(|sum| f64::abs(sum.as_()) < largest)?);
            } else {
                // No closure is asked about a point outside the space. The first cell is always in it.
                costs.push(costs[0]);
            }
            for (value, &(low, high)) in scratch.values.iter_mut().zip(ranges) {
                let is_last = S::number(*value) == high;
                *value = S::value(if is_last { low } else { S::number(*value) + 1 });
                if !is_last {
                    break;
                }
            }
        }
        if part.level != HARD {
            // A soft part is broken if it could cost less.
            let least =
                costs.iter().fold(costs[0], |least, &cost| if cost < least { cost } else { least });
            costs.iter_mut().for_each(|cost| *cost -= least);
        }
        Some(())
    }

    /// Where the table of the listed costs starts. It is stored unless an equal one is.
    fn store(&mut self, lengths: &[u32]) -> Option<u32> {
        let (costs, axes) = (&self.costs, lengths.len());
        let key = (lengths.to_vec(), hash_words(costs.iter().map(|cost| f64::to_bits(cost.as_()))));
        if let Some(&table) = self.by_costs.get(&key)
            && self.tables.holds(table, axes, costs)
        {
            return Some(table);
        }
        let Some(room) = self.room.checked_sub(costs.len() * axes) else {
            self.too_large = costs.len();
            return None;
        };
        self.room = room;
        let Tables { entries, lines, .. } = &mut self.tables;
        let (table, mut stride) = (entries.len(), 1);
        entries.extend(costs.iter().flat_map(|&cost| {
            (0..axes).map(move |_| Entry { cost, first: (0, cost), rest: 0..0 })
        }));
        for (axis, length) in lengths.iter().map(|&length| length as usize).enumerate() {
            for first in (0..costs.len()).filter(|cell| cell / stride % length == 0) {
                let cells = (first..).step_by(stride).take(length);
                let (start, usual) =
                    (lines.len() as u32, majority(cells.clone().map(|cell| costs[cell])));
                let line =
                    (0..).zip(cells.clone()).map(|(value, cell)| (value, costs[cell] - usual));
                let mut line = line.filter(|(_, cost)| !cost.is_zero());
                let first = line.next().unwrap_or_default();
                lines.extend(line);
                for cell in cells {
                    let entry = &mut entries[table + cell * axes + axis];
                    (entry.first, entry.rest) = (first, start..lines.len() as u32);
                }
            }
            stride *= length;
        }
        self.by_costs.insert(key, table as u32);
        Some(table as u32)
    }
}

fn mean_of_nonzero<N: Number>(costs: &[N]) -> f64 {
    let count = costs.iter().filter(|cost| !cost.is_zero()).count();
    costs.iter().map(|cost| cost.as_()).sum::<f64>() / count.max(1) as f64
}

/// The cost that most of `costs` are, if there is one: Boyer and Moore's vote.
fn majority<N: Number>(costs: impl Iterator<Item = N>) -> N {
    let vote = |(leader, lead): (N, u32), cost| match lead {
        0 => (cost, 1),
        _ => (leader, if cost == leader { lead + 1 } else { lead - 1 }),
    };
    costs.fold((N::zero(), 0), vote).0
}
