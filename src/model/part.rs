//! One call of a form, and what it costs.
#![expect(missing_debug_implementations, reason = "only hidden methods name these types")]

use std::ops::Range;

use super::number::{HARD, Level, Number};
use crate::RuleFault;

pub type Counted<T> = Result<T, RuleFault>;
type Member<'a, V, N> = dyn Fn(usize, usize, V) -> Counted<Option<(usize, N)>> + Send + Sync + 'a;
type Of<'a, T, N> = dyn Fn(&[T]) -> N + Send + Sync + 'a;
type OfList<'a, N> = dyn Fn(usize, &[usize]) -> N + Send + Sync + 'a;
pub type OfTwo<'a, A, B, N> = dyn Fn(A, B) -> N + Send + Sync + 'a;

pub enum Form<'a, V, N> {
    /// Terms with the same `code` are the same function.
    Term {
        cost: Box<Of<'a, V, N>>,
        code: Option<usize>,
    },
    Distinct(Box<OfTwo<'a, usize, V, usize>>),
    /// A sum is a single group. `member` takes a slot, its variable and a value.
    Groups {
        count: usize,
        is_sum: bool,
        member: Box<Member<'a, V, N>>,
        cost: Box<OfTwo<'a, usize, N, N>>,
    },
    Links(Box<OfTwo<'a, Option<usize>, Option<usize>, N>>),
    Loads {
        amount: Box<dyn Fn(usize) -> N + Send + Sync + 'a>,
        cost: Box<OfTwo<'a, usize, N, N>>,
    },
    EachList(Box<OfList<'a, N>>),
}

impl<V, N> Form<'_, V, N> {
    /// The same form, on loan.
    pub fn lend(&self) -> Form<'_, V, N> {
        match self {
            Self::Term { cost, code } => Form::Term { cost: Box::new(&**cost), code: *code },
            Self::Distinct(key) => Form::Distinct(Box::new(&**key)),
            &Self::Groups { count, is_sum, ref member, ref cost } => {
                Form::Groups { count, is_sum, member: Box::new(&**member), cost: Box::new(&**cost) }
            }
            Self::Links(cost) => Form::Links(Box::new(&**cost)),
            Self::Loads { amount, cost } => {
                Form::Loads { amount: Box::new(&**amount), cost: Box::new(&**cost) }
            }
            Self::EachList(cost) => Form::EachList(Box::new(&**cost)),
        }
    }
}

/// One call of a form. A *slot* is a position among its variables.
pub struct Part<'a, V, N> {
    pub rule: u32,
    pub level: Level,
    pub variables: Range<u32>,
    pub form: Form<'a, V, N>,
}

/// Where in a part a cost arises.
pub enum Site<'s, N> {
    Term,
    /// The variables that share a key, each with the key.
    Key(&'s [(usize, u32)]),
    Sum(N),
    Group(usize, N),
    Link([Option<usize>; 2]),
    List(usize, Option<N>),
}

impl<N: Copy> Site<'_, N> {
    pub fn total(&self) -> Option<N> {
        match *self {
            Self::Sum(total) | Self::Group(_, total) | Self::List(_, Some(total)) => Some(total),
            _ => None,
        }
    }
}

/// Buffers that a recount reuses.
pub struct Scratch<V, N> {
    pub values: Vec<V>,
    keys: Vec<(usize, u32)>,
    totals: Vec<N>,
}

impl<V, N> Default for Scratch<V, N> {
    fn default() -> Self {
        Self { values: Vec::new(), keys: Vec::new(), totals: Vec::new() }
    }
}

impl<V, N: Number> Part<'_, V, N> {
    /// Refuses a cost that this part may not have.
    pub fn check(&self, cost: N) -> Counted<N> {
        if self.level == HARD && cost < N::zero() {
            return Err(RuleFault::NegativeCost);
        }
        cost.plus(N::zero()).ok_or(RuleFault::Overflow)
    }

    /// Visits the costs of a part whose `variables` have the values in `scratch`.
    pub fn visit_values(
        &self,
        variables: &[u32],
        Scratch { values, keys, totals }: &mut Scratch<V, N>,
        mut visit: impl FnMut(Site<N>, N) -> Counted<()>,
    ) -> Counted<()>
    where
        V: Copy,
    {
        let slots = variables.iter().zip(values.iter());
        match &self.form {
            Form::Term { cost, .. } => visit(Site::Term, cost(values)),
            Form::Distinct(key) => {
                keys.clear();
                keys.extend(slots.map(|(&at, &value)| (key(at as usize, value), at)));
                keys.sort_unstable_by_key(|&(key, _)| key);
                keys.chunk_by(|a, b| a.0 == b.0).try_for_each(|same| {
                    let count = same.len() as i64;
                    visit(Site::Key(same), N::whole(count * (count - 1) / 2))
                })
            }
            Form::Groups { count, is_sum, member, cost } => {
                totals.clear();
                totals.resize(*count, N::zero());
                for (slot, (&at, &value)) in slots.enumerate() {
                    if let Some((group, amount)) = member(slot, at as usize, value)? {
                        totals[group] = totals[group].plus(amount).ok_or(RuleFault::Overflow)?;
                    }
                }
                totals.iter().enumerate().try_for_each(|(group, &total)| {
                    let site = if *is_sum { Site::Sum(total) } else { Site::Group(group, total) };
                    visit(site, cost(group, total))
                })
            }
            _ => Ok(()),
        }
    }

    /// Visits the costs of one `list`. An order is list 0.
    pub fn visit_list(
        &self,
        list: usize,
        items: &[usize],
        mut visit: impl FnMut(Site<N>, N) -> Counted<()>,
    ) -> Counted<()> {
        match &self.form {
            Form::Links(cost) if !items.is_empty() => links([None; 2], items)
                .try_for_each(|[from, to]| visit(Site::Link([from, to]), cost(from, to))),
            Form::Loads { amount, cost } => {
                let total =
                    items.iter().try_fold(N::zero(), |total, &item| total.plus(amount(item)));
                let total = total.ok_or(RuleFault::Overflow)?;
                visit(Site::List(list, Some(total)), cost(list, total))
            }
            Form::EachList(cost) => visit(Site::List(list, None), cost(list, items)),
            _ => Ok(()),
        }
    }
}

/// The links from `before`, through `items`, to `after`.
#[inline]
pub fn links(
    [mut before, after]: [Option<usize>; 2],
    items: &[usize],
) -> impl Iterator<Item = [Option<usize>; 2]> {
    let arrivals = items.iter().map(|&item| Some(item)).chain([after]);
    arrivals.map(move |to| [std::mem::replace(&mut before, to), to])
}
