//! The parts that rules are made of, and their costs when counted afresh.

use std::ops::Range;
use std::sync::Arc;

use super::number::{Costs, Level, SOFT};
use super::part::{Aggregate, Counted, Form, Part, Scratch, Site, check};
use super::{ModelSpace, Number};
use crate::{Constrained, Error, MAX_SIZE, Result, Rng, RuleFault};

type WriteMove<'a, V, M> = dyn Fn(&[V], &mut M, &mut Rng) -> bool + Send + Sync + 'a;

/// A kind of move of the user's.
pub struct OwnMove<'a, V, M> {
    pub name: String,
    pub write: Box<WriteMove<'a, V, M>>,
}

/// All that a model says.
pub struct Parts<'a, S: ModelSpace, N> {
    /// The space that is searched.
    pub space: S,
    /// The space before any variable was pinned, if one is. Its points all have a cost.
    pub unpinned: Option<S>,
    pub rules: Vec<(String, Level)>,
    pub all: Vec<Part<'a, S::Value, N>>,
    pub aggregates: Vec<Aggregate<'a, N>>,
    /// The names of places.
    pub names: Vec<Arc<str>>,
    pub own_moves: Vec<OwnMove<'a, S::Value, S::Move>>,
    /// The parts that are links.
    pub links: Vec<usize>,
    /// The parts that are legs.
    pub legs: Vec<usize>,
    /// Whether any part is hard, and whether any is soft.
    pub has_level: [bool; 2],
    variables: Vec<u32>,
    /// How many variables, groups, items and lists the parts name, and one for each part.
    pub size: usize,
    /// The first call that was refused: its rule, and why.
    refused: Option<(u32, RuleFault)>,
}

impl<'a, S: ModelSpace, N: Number> Parts<'a, S, N> {
    pub fn new(space: S) -> Self {
        Self {
            space,
            unpinned: None,
            rules: Vec::new(),
            all: Vec::new(),
            aggregates: Vec::new(),
            names: Vec::new(),
            own_moves: Vec::new(),
            links: Vec::new(),
            legs: Vec::new(),
            has_level: [false; 2],
            variables: Vec::new(),
            size: 0,
            refused: None,
        }
    }

    /// The parts of those rules that are `wanted`, on loan.
    pub fn lend(&self, wanted: impl Fn(u32) -> bool) -> Parts<'_, S, N> {
        let mut lent = Parts {
            unpinned: self.unpinned.clone(),
            rules: self.rules.clone(),
            variables: self.variables.clone(),
            size: self.size,
            refused: self.fault(),
            ..Parts::new(self.space.clone())
        };
        for OwnMove { name, write } in &self.own_moves {
            lent.own_moves.push(OwnMove { name: name.clone(), write: Box::new(&**write) });
        }
        for (index, part) in self.all.iter().enumerate().filter(|(_, part)| wanted(part.rule)) {
            let aggregate = self.aggregate_of(part);
            if let Some(first) = aggregate.filter(|aggregate| aggregate.parts.start == index) {
                let new = lent.open_aggregate(part.rule);
                new.is_largest = first.is_largest;
                new.then = first.then.as_ref().map(|then| Box::new(&**then) as _);
            }
            lent.push(Part {
                variables: part.variables.clone(),
                aggregate: aggregate.map(|_| lent.aggregates.len() as u32 - 1),
                name: None,
                form: part.form.lend(),
                ..*part
            });
        }
        lent
    }

    /// Notes that a call of `rule` is at fault, unless an earlier one is.
    pub fn refuse(&mut self, rule: u32, fault: RuleFault) {
        self.refused.get_or_insert((rule, fault));
    }

    /// The first call that was refused, or else a `then` or a `largest` that no call has followed.
    pub fn fault(&self) -> Option<(u32, RuleFault)> {
        let unused = self.aggregates.last().filter(|last| last.parts.is_empty());
        self.refused.or(unused.map(|unused| (unused.rule, RuleFault::NothingFollows)))
    }

    /// Begins a sum of the parts that will be pushed with its number.
    pub fn open_aggregate(&mut self, rule: u32) -> &mut Aggregate<'a, N> {
        self.refused = self.fault();
        let (number, next) = (self.aggregates.len(), self.all.len());
        self.aggregates.push(Aggregate { rule, parts: next..next, is_largest: false, then: None });
        &mut self.aggregates[number]
    }

    /// Stores the `variables` of a part that also names so many `others`: groups, items and lists.
    /// It gives nothing if this part or an earlier one is at fault.
    pub fn store(
        &mut self,
        rule: u32,
        variables: impl IntoIterator<Item = usize>,
        others: usize,
    ) -> Option<Range<u32>> {
        let (first, size) = (self.variables.len() as u32, self.space.size());
        self.grow(rule, others.saturating_add(1))?;
        for variable in variables {
            if variable >= size {
                self.refuse(rule, RuleFault::Variable { variable, size });
            }
            self.grow(rule, 1)?;
            self.variables.push(variable as u32);
        }
        Some(first..self.variables.len() as u32)
    }

    fn grow(&mut self, rule: u32, by: usize) -> Option<()> {
        self.size = self.size.saturating_add(by);
        if self.size > MAX_SIZE {
            self.refuse(rule, RuleFault::TooLarge);
        }
        self.refused.is_none().then_some(())
    }

    pub fn push(&mut self, part: Part<'a, S::Value, N>) {
        match part.form {
            Form::Links(_) => self.links.push(self.all.len()),
            Form::Legs(_) => self.legs.push(self.all.len()),
            _ => {}
        }
        if let Some(aggregate) = part.aggregate {
            self.aggregates[aggregate as usize].parts.end += 1;
        }
        self.has_level[part.level] = true;
        self.all.push(part);
    }

    #[inline]
    pub fn variables(&self, part: &Part<S::Value, N>) -> &[u32] {
        &self.variables[part.variables.start as usize..part.variables.end as usize]
    }

    pub fn aggregate_of(&self, part: &Part<S::Value, N>) -> Option<&Aggregate<'a, N>> {
        part.aggregate.map(|number| &self.aggregates[number as usize])
    }

    /// What all rules charge for a link, unless one is at fault.
    #[inline]
    pub fn link(&self, from: Option<usize>, to: Option<usize>) -> Option<Costs<N>> {
        let mut costs = Costs::default();
        for part in self.links.iter().map(|&part| &self.all[part]) {
            if let Form::Links(cost) = &part.form {
                costs.add(part.level, check(part.level, cost(from, to)).ok()?)?;
            }
        }
        Some(costs)
    }

    /// What all rules charge for a leg of one `list`, links included, unless one is at fault.
    pub fn leg(&self, list: usize, from: Option<usize>, to: Option<usize>) -> Option<Costs<N>> {
        let mut costs = self.link(from, to)?;
        for part in self.legs.iter().map(|&part| &self.all[part]) {
            if let Form::Legs(cost) = &part.form {
                costs.add(part.level, cost(list, from, to))?;
            }
        }
        Some(costs)
    }

    pub fn error(&self, rule: u32, fault: RuleFault) -> Error {
        Error::Rule { rule: self.rules[rule as usize].0.clone(), fault }
    }

    /// The cost of `point`. It shows `visit` each cost that is not 0, with its part's index. The costs
    /// that an aggregate takes come before the aggregate's own, which is shown even if it is 0.
    pub fn recount(
        &self,
        point: &S::Point,
        mut visit: impl FnMut(usize, Site<N>, N) -> Counted<()>,
    ) -> Result<Constrained<N, N>> {
        if let Some((rule, fault)) = self.fault() {
            return Err(self.error(rule, fault));
        }
        if let Some(fault) = self.unpinned.as_ref().unwrap_or(&self.space).fault(point) {
            return Err(Error::setting("point", format!("outside the space ({fault})"), "in it"));
        }
        let (mut costs, scratch) = (Costs::default(), &mut Scratch::default());
        let mut add =
            |level, cost| costs.add(level, check(level, cost)?).ok_or(RuleFault::Overflow);
        let mut aggregated = None;
        for (index, part) in self.all.iter().enumerate() {
            let aggregate = self.aggregate_of(part);
            let visited =
                self.space.visit(part, self.variables(part), point, scratch, |site, cost| {
                    match aggregate {
                        Some(it) => aggregated = it.join(aggregated, Some(check(SOFT, cost)?))?,
                        None => add(part.level, cost)?,
                    }
                    if cost.is_zero() { Ok(()) } else { visit(index, site, cost) }
                });
            let closed = visited.and_then(|()| {
                let Some(ended) = aggregate.filter(|it| it.parts.end == index + 1) else {
                    return Ok(());
                };
                let total = aggregated.take().unwrap_or_default();
                let cost = ended.cost(total);
                add(part.level, cost)?;
                visit(index, Site::Aggregate(total), cost)
            });
            closed.map_err(|fault| self.error(part.rule, fault))?;
        }
        let Costs([hard, soft]) = costs;
        Ok(Constrained::new(soft, hard))
    }
}
