//! One call of a form, and what it costs.
#![expect(missing_debug_implementations, reason = "only hidden methods name these types")]

use std::ops::Range;

use super::number::{HARD, Level, Number, SOFT};
use super::summaries::Summarise;
use crate::RuleFault;

pub type Counted<T> = Result<T, RuleFault>;

/// What a member adds to a group. It is two plain numbers, which a closure returns in registers: an
/// `Option` in a `Result` made a step on a roster a tenth slower.
#[derive(Clone, Copy)]
pub struct Share<N> {
    /// One more than the group, or 0 if the member is in none.
    pub rank: usize,
    pub amount: N,
}

impl<N: Number> Share<N> {
    /// The rank that stands for an amount that has overflowed.
    const OVERFLOW: usize = usize::MAX;

    pub fn new(share: Option<(usize, N)>) -> Self {
        let (rank, amount) = share
            .map_or((0, N::zero()), |(group, amount)| (group.min(Self::OVERFLOW - 2) + 1, amount));
        Self { rank, amount }
    }

    /// The share in a sum, given its amount unless that has overflowed.
    pub fn of_sum(amount: Option<N>) -> Self {
        Self {
            rank: if amount.is_some() { 1 } else { Self::OVERFLOW },
            amount: amount.unwrap_or_default(),
        }
    }

    /// Its group, if it has one, which must be below the `count`.
    pub fn group(self, count: usize) -> Counted<Option<usize>> {
        match self.rank {
            rank if rank <= count => Ok(rank.checked_sub(1)),
            Self::OVERFLOW => Err(RuleFault::Overflow),
            rank => Err(RuleFault::Group { group: rank - 1, count }),
        }
    }
}

/// Reads a member of a part, given its number, its first variable and its values.
pub type Reader<'a, V, T> = dyn Fn(usize, usize, &[V]) -> T + Send + Sync + 'a;

pub type OfOne<'a, A, N> = dyn Fn(A) -> N + Send + Sync + 'a;
pub type OfTwo<'a, A, B, N> = dyn Fn(A, B) -> N + Send + Sync + 'a;
pub type OfValues<'a, V, N> = dyn Fn(&[V]) -> N + Send + Sync + 'a;
pub type OfLeg<'a, N> = dyn Fn(usize, Option<usize>, Option<usize>) -> N + Send + Sync + 'a;
pub type OfList<'a, N> = dyn Fn(usize, &[usize]) -> N + Send + Sync + 'a;

/// The cost of a run, given its first value, its length and whether it touches an end of its row.
pub type OfRun<'a, V, N> = dyn Fn(V, usize, bool) -> N + Send + Sync + 'a;

pub enum Form<'a, V, N> {
    /// Terms with the same `code` are the same function.
    Term {
        cost: Box<OfValues<'a, V, N>>,
        code: Option<usize>,
    },
    Distinct(Box<Reader<'a, V, usize>>),
    /// A sum is a single group.
    Groups {
        count: usize,
        is_sum: bool,
        share: Box<Reader<'a, V, Share<N>>>,
        cost: Box<OfTwo<'a, usize, N, N>>,
    },
    Runs {
        are_alike: Box<OfTwo<'a, V, V, bool>>,
        cost: Box<OfRun<'a, V, N>>,
    },
    Links(Box<OfTwo<'a, Option<usize>, Option<usize>, N>>),
    Loads {
        amount: Box<OfOne<'a, usize, N>>,
        cost: Box<OfTwo<'a, usize, N, N>>,
    },
    EachList(Box<OfList<'a, N>>),
    Legs(Box<OfLeg<'a, N>>),
    Summaries(Box<dyn Summarise<N> + 'a>),
    LeftOut(Box<OfOne<'a, usize, N>>),
}

impl<V, N> Form<'_, V, N> {
    /// The same form, on loan.
    pub fn lend(&self) -> Form<'_, V, N> {
        match self {
            Self::Term { cost, code } => Form::Term { cost: Box::new(&**cost), code: *code },
            Self::Distinct(key) => Form::Distinct(Box::new(&**key)),
            &Self::Groups { count, is_sum, ref share, ref cost } => {
                Form::Groups { count, is_sum, share: Box::new(&**share), cost: Box::new(&**cost) }
            }
            Self::Runs { are_alike, cost } => {
                Form::Runs { are_alike: Box::new(&**are_alike), cost: Box::new(&**cost) }
            }
            Self::Links(cost) => Form::Links(Box::new(&**cost)),
            Self::Loads { amount, cost } => {
                Form::Loads { amount: Box::new(&**amount), cost: Box::new(&**cost) }
            }
            Self::EachList(cost) => Form::EachList(Box::new(&**cost)),
            Self::Legs(cost) => Form::Legs(Box::new(&**cost)),
            Self::Summaries(summaries) => Form::Summaries(Box::new(&**summaries)),
            Self::LeftOut(cost) => Form::LeftOut(Box::new(&**cost)),
        }
    }
}

/// One call of a form. A *slot* is a position among its variables, and a *member* is as many slots
/// in a row as its closure reads at once.
pub struct Part<'a, V, N> {
    pub rule: u32,
    pub level: Level,
    pub variables: Range<u32>,
    /// The slots of each member.
    pub width: u32,
    /// The aggregate that takes its costs, which otherwise count as they are.
    pub aggregate: Option<u32>,
    /// The number of the name that its places have.
    pub name: Option<u32>,
    pub form: Form<'a, V, N>,
}

/// A cost that is worked out from those of some parts: their sum or their largest, and then a
/// function of that.
pub struct Aggregate<'a, N> {
    pub rule: u32,
    pub parts: Range<usize>,
    pub is_largest: bool,
    pub then: Option<Box<OfOne<'a, N, N>>>,
}

impl<N: Number> Aggregate<'_, N> {
    /// Joins the totals of two sets of places. An empty set has none.
    pub fn join(&self, first: Option<N>, second: Option<N>) -> Counted<Option<N>> {
        match (first, second) {
            (Some(a), Some(b)) if self.is_largest => Ok(Some(if b > a { b } else { a })),
            (Some(a), Some(b)) => a.plus(b).map(Some).ok_or(RuleFault::Overflow),
            _ => Ok(first.or(second)),
        }
    }

    pub fn cost(&self, total: N) -> N {
        self.then.as_ref().map_or(total, |then| then(total))
    }
}

/// Where in a part a cost arises.
pub enum Site<'s, N> {
    Term,
    /// The members that share a key, each after the key.
    Key(&'s [(usize, u32)]),
    Sum(N),
    Group(usize, N),
    /// The slots of a run.
    Run(Range<usize>),
    Link([Option<usize>; 2]),
    List(usize, Option<N>),
    LeftOut(usize),
    /// The aggregate that ends with this part, and its total.
    Aggregate(N),
}

impl<N: Copy> Site<'_, N> {
    pub fn total(&self) -> Option<N> {
        match *self {
            Self::Sum(total) | Self::Group(_, total) | Self::Aggregate(total) => Some(total),
            Self::List(_, total) => total,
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

/// Refuses a cost that a rule of this `level` may not have.
pub fn check<N: Number>(level: Level, cost: N) -> Counted<N> {
    if level == HARD && cost < N::zero() {
        return Err(RuleFault::NegativeCost);
    }
    cost.plus(N::zero()).ok_or(RuleFault::Overflow)
}

impl<V, N: Number> Part<'_, V, N> {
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
        let width = self.width as usize;
        let members = variables.iter().step_by(width).zip(values.chunks_exact(width)).enumerate();
        match &self.form {
            Form::Term { cost, .. } => visit(Site::Term, cost(values))?,
            Form::Distinct(key) => {
                keys.clear();
                for (member, (&first, values)) in members {
                    keys.push((key(member, first as usize, values), member as u32));
                }
                keys.sort_unstable_by_key(|&(key, _)| key);
                for same in keys.chunk_by(|a, b| a.0 == b.0) {
                    let count = same.len() as i64;
                    visit(Site::Key(same), N::whole(count * (count - 1) / 2))?;
                }
            }
            Form::Groups { count, is_sum, share, cost } => {
                totals.clear();
                totals.resize(*count, N::zero());
                for (member, (&first, values)) in members {
                    let share = share(member, first as usize, values);
                    if let Some(group) = share.group(*count)? {
                        totals[group] =
                            totals[group].plus(share.amount).ok_or(RuleFault::Overflow)?;
                    }
                }
                for (group, &total) in totals.iter().enumerate() {
                    let site = if *is_sum { Site::Sum(total) } else { Site::Group(group, total) };
                    visit(site, cost(group, total))?;
                }
            }
            Form::Runs { are_alike, cost } => {
                let mut start = 0;
                for run in values.chunk_by(|&a, &b| are_alike(a, b)) {
                    let end = start + run.len();
                    let touches_end = start == 0 || end == values.len();
                    visit(Site::Run(start..end), cost(run[0], run.len(), touches_end))?;
                    start = end;
                }
            }
            _ => {}
        }
        Ok(())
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
            Form::Legs(cost) => {
                let mut total = N::zero();
                for [from, to] in links([None; 2], items).filter(|_| !items.is_empty()) {
                    let leg = self.check_input(cost(list, from, to))?;
                    total = total.plus(leg).ok_or(RuleFault::Overflow)?;
                }
                visit(Site::List(list, None), total)
            }
            Form::Summaries(summaries) => {
                let cost = summaries.cost(list, items).ok_or(RuleFault::Overflow)?;
                visit(Site::List(list, None), cost)
            }
            _ => Ok(()),
        }
    }

    /// Refuses a cost that this part may not have. An aggregate takes either sign.
    #[inline]
    pub fn check_input(&self, cost: N) -> Counted<N> {
        check(if self.aggregate.is_some() { SOFT } else { self.level }, cost)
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
