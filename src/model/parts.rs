//! The parts that rules are made of, and their costs when counted afresh.
#![expect(missing_debug_implementations, reason = "only hidden methods name these types")]

use std::ops::Range;

use super::number::{Costs, HARD, Level};
use super::{ModelSpace, Number};
use crate::{Constrained, Error, MAX_SIZE, Result, RuleFault};

type Counted<T> = Result<T, RuleFault>;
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
    fn lend(&self) -> Form<'_, V, N> {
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
    variables: Range<u32>,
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
    #[inline]
    pub fn check(&self, cost: N) -> Counted<N> {
        if self.level == HARD && cost < N::zero() {
            return Err(RuleFault::NegativeCost);
        }
        cost.plus(N::zero()).ok_or(RuleFault::Overflow)
    }

    /// Visits the costs of a part whose `variables` have the values in `scratch`.
    #[inline]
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

/// All that a model's rules say.
pub struct Parts<'a, S: ModelSpace, N> {
    pub space: S,
    pub rules: Vec<(String, Level)>,
    pub all: Vec<Part<'a, S::Value, N>>,
    /// The parts that are links.
    pub links: Vec<usize>,
    variables: Vec<u32>,
    /// How many variables, groups, items and lists the parts name, and one for each part.
    pub size: usize,
    /// The first part that was refused: its rule, and why.
    pub fault: Option<(u32, RuleFault)>,
}

impl<'a, S: ModelSpace, N: Number> Parts<'a, S, N> {
    pub fn new(space: S) -> Self {
        let (rules, all, links, variables, size, fault) = Default::default();
        Self { space, rules, all, links, variables, size, fault }
    }

    /// Those parts that are `wanted`, on loan.
    pub fn lend(&self, wanted: impl Fn(&Part<S::Value, N>) -> bool) -> Parts<'_, S, N> {
        let (rules, variables) = (self.rules.clone(), self.variables.clone());
        let mut lent = Parts {
            rules,
            variables,
            size: self.size,
            fault: self.fault,
            ..Parts::new(self.space.clone())
        };
        for part in self.all.iter().filter(|part| wanted(part)) {
            lent.push(part.rule, part.variables.clone(), part.form.lend());
        }
        lent
    }

    pub fn add(
        &mut self,
        rule: u32,
        variables: impl IntoIterator<Item = usize>,
        others: usize,
        form: Form<'a, S::Value, N>,
    ) {
        if let Some(variables) = self.name(rule, variables, others) {
            self.push(rule, variables, form);
        }
    }

    /// Stores the `variables` of a part, unless it or an earlier one is at fault.
    pub fn name(
        &mut self,
        rule: u32,
        variables: impl IntoIterator<Item = usize>,
        others: usize,
    ) -> Option<Range<u32>> {
        let (first, size) = (self.variables.len() as u32, self.space.size());
        let mut grow = |by: usize| {
            self.size = self.size.saturating_add(by);
            if self.size > MAX_SIZE { Err(RuleFault::TooLarge) } else { Ok(()) }
        };
        let store = |variable: usize| {
            if variable >= size {
                return Err(RuleFault::Variable { variable, size });
            }
            self.variables.push(variable as u32);
            Ok(())
        };
        if self.fault.is_none() {
            let mut variables = variables.into_iter().map(store);
            let stored = grow(others.saturating_add(1))
                .and_then(|()| variables.try_for_each(|stored| stored.and_then(|()| grow(1))));
            self.fault = stored.err().map(|fault| (rule, fault));
        }
        self.fault.is_none().then_some(first..self.variables.len() as u32)
    }

    pub fn push(&mut self, rule: u32, variables: Range<u32>, form: Form<'a, S::Value, N>) {
        self.links.extend(matches!(form, Form::Links(_)).then_some(self.all.len()));
        self.all.push(Part { rule, level: self.rules[rule as usize].1, variables, form });
    }

    #[inline]
    pub fn variables(&self, part: &Part<S::Value, N>) -> &[u32] {
        &self.variables[part.variables.start as usize..part.variables.end as usize]
    }

    /// What all rules charge for a link, unless one is at fault.
    #[inline]
    pub fn link(&self, from: Option<usize>, to: Option<usize>) -> Option<Costs<N>> {
        let mut costs = Costs::default();
        for part in self.links.iter().map(|&part| &self.all[part]) {
            if let Form::Links(cost) = &part.form {
                costs.add(part.level, part.check(cost(from, to)).ok()?)?;
            }
        }
        Some(costs)
    }

    /// The cost of `point`. Each cost in it that is not 0 is shown to `visit`.
    pub fn recount(
        &self,
        point: &S::Point,
        mut visit: impl FnMut(&Part<S::Value, N>, Site<N>, N) -> Counted<()>,
    ) -> Result<Constrained<N, N>> {
        let named =
            |rule: u32, fault| Error::Rule { rule: self.rules[rule as usize].0.clone(), fault };
        if let Some((rule, fault)) = self.fault {
            return Err(named(rule, fault));
        }
        if let Some(fault) = self.space.fault(point) {
            return Err(Error::setting("point", format!("outside the space ({fault})"), "in it"));
        }
        let (mut costs, scratch) = (Costs::default(), &mut Scratch::default());
        for part in &self.all {
            let visited = S::visit(part, self.variables(part), point, scratch, |site, cost| {
                costs.add(part.level, part.check(cost)?).ok_or(RuleFault::Overflow)?;
                if cost.is_zero() { Ok(()) } else { visit(part, site, cost) }
            });
            visited.map_err(|fault| named(part.rule, fault))?;
        }
        let Costs([hard, soft]) = costs;
        Ok(Constrained::new(soft, hard))
    }
}
