//! The parts that rules are made of, and their costs when counted afresh.

use std::ops::Range;

use super::number::{Costs, Level};
use super::part::{Counted, Form, Part, Scratch, Site};
use super::{ModelSpace, Number};
use crate::{Constrained, Error, MAX_SIZE, Result, RuleFault};

/// All that a model's rules say.
pub struct Parts<'a, S: ModelSpace, N> {
    pub space: S,
    pub rules: Vec<(String, Level)>,
    pub all: Vec<Part<'a, S::Value, N>>,
    /// The parts that are links.
    pub links: Vec<usize>,
    /// Whether any part is hard, and whether any is soft.
    pub has_level: [bool; 2],
    variables: Vec<u32>,
    /// How many variables, groups, items and lists the parts name, and one for each part.
    pub size: usize,
    /// The first part that was refused: its rule, and why.
    pub fault: Option<(u32, RuleFault)>,
}

impl<'a, S: ModelSpace, N: Number> Parts<'a, S, N> {
    pub fn new(space: S) -> Self {
        let (rules, all, links, has_level, variables, size, fault) = Default::default();
        Self { space, rules, all, links, has_level, variables, size, fault }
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
        let level = self.rules[rule as usize].1;
        self.has_level[level] = true;
        self.all.push(Part { rule, level, variables, form });
    }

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

    pub fn error(&self, rule: u32, fault: RuleFault) -> Error {
        Error::Rule { rule: self.rules[rule as usize].0.clone(), fault }
    }

    /// The cost of `point`. Each cost in it that is not 0 is shown to `visit`, with its part's index.
    pub fn recount(
        &self,
        point: &S::Point,
        mut visit: impl FnMut(usize, Site<N>, N) -> Counted<()>,
    ) -> Result<Constrained<N, N>> {
        if let Some((rule, fault)) = self.fault {
            return Err(self.error(rule, fault));
        }
        if let Some(fault) = self.space.fault(point) {
            return Err(Error::setting("point", format!("outside the space ({fault})"), "in it"));
        }
        let (mut costs, scratch) = (Costs::default(), &mut Scratch::default());
        for (index, part) in self.all.iter().enumerate() {
            let visited = S::visit(part, self.variables(part), point, scratch, |site, cost| {
                costs.add(part.level, part.check(cost)?).ok_or(RuleFault::Overflow)?;
                if cost.is_zero() { Ok(()) } else { visit(index, site, cost) }
            });
            visited.map_err(|fault| self.error(part.rule, fault))?;
        }
        let Costs([hard, soft]) = costs;
        Ok(Constrained::new(soft, hard))
    }
}
