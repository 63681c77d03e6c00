//! The parameters of a space, which all its points share, and finding them by name.

use std::collections::HashMap;
use std::ops::Deref;
use std::sync::OnceLock;

use super::MOST_PARAMETERS;
use super::conditions::Switch;
use super::parameter::{Condition, Domain, Parameter};
use crate::error::ensure_within;
use crate::space::fingerprint::hash_debug;
use crate::{Error, Result};

/// Parameters in the order of declaration.
#[derive(Clone, Default)]
pub(super) struct Declarations {
    parameters: Vec<Parameter>,
    /// Built when it is first needed.
    index: OnceLock<Index>,
}

#[derive(Clone)]
struct Index {
    /// The position of each parameter.
    names: HashMap<String, usize>,
    /// For each parameter, the position of each of its options.
    options: Vec<HashMap<String, usize>>,
    /// For each parameter, its conditions and theirs. Any that are unsound are left out.
    switches: Vec<Vec<Switch>>,
    has_idle_genes: bool,
    /// A hash of all the parameters, so that comparing two points does not compare every option.
    hash: u64,
}

/// The position of each of `texts`; the last, if one is repeated.
fn positions<'a>(texts: impl IntoIterator<Item = &'a String>) -> HashMap<String, usize> {
    texts.into_iter().cloned().zip(0..).collect()
}

impl Index {
    fn new(parameters: &[Parameter]) -> Self {
        let is_idle = |parameter: &Parameter| {
            !parameter.conditions.is_empty() || matches!(parameter.domain, Domain::LogInteger(..))
        };
        let mut index = Self {
            names: positions(parameters.iter().map(|parameter| &parameter.name)),
            options: parameters.iter().map(|parameter| positions(parameter.options())).collect(),
            switches: Vec::new(),
            has_idle_genes: parameters.iter().any(is_idle),
            hash: hash_debug(parameters),
        };
        for (position, parameter) in parameters.iter().enumerate() {
            let mut switches = Vec::new();
            for own in parameter.conditions.iter().filter_map(|it| index.resolve(it, position)) {
                switches.push(own);
                switches.extend(&index.switches[own.choice]);
            }
            switches.sort_by_key(|switch| (switch.choice, switch.option));
            switches.dedup();
            index.switches.push(switches);
        }
        index
    }

    /// The switch that `condition` names, if its choice comes `before` this position.
    fn resolve(&self, condition: &Condition, before: usize) -> Option<Switch> {
        let choice = *self.names.get(&condition.choice).filter(|&&choice| choice < before)?;
        Some(Switch { choice, option: *self.options[choice].get(&condition.option)? })
    }
}

impl Declarations {
    pub fn push(&mut self, parameter: Parameter) {
        self.parameters.push(parameter);
        self.index.take();
    }

    /// Adds a `condition` to the parameters from the `first` position on.
    pub fn restrict(&mut self, first: usize, condition: &Condition) {
        for parameter in self.parameters.iter_mut().skip(first) {
            parameter.conditions.insert(0, condition.clone());
        }
        self.index.take();
    }

    fn index(&self) -> &Index {
        self.index.get_or_init(|| Index::new(&self.parameters))
    }

    pub fn validate(&self) -> Result<()> {
        ensure_within("number of parameters", self.len(), 0..=MOST_PARAMETERS)?;
        for (position, parameter) in self.iter().enumerate() {
            parameter.validate(self.index().options[position].len())?;
            if self.position(&parameter.name) != Some(position) {
                let name = format!("{:?} for two parameters", parameter.name);
                return Err(Error::setting("name", name, "different for each"));
            }
        }
        (0..self.len()).try_for_each(|position| self.validate_conditions(position))
    }

    fn validate_conditions(&self, position: usize) -> Result<()> {
        let Parameter { name, conditions, .. } = &self[position];
        for condition @ Condition { choice, option } in conditions {
            if self.index().resolve(condition, position).is_none() {
                let given = format!("{choice:?} = {option:?} for {name:?}");
                return Err(Error::setting("when", given, "an option of an earlier choice"));
            }
        }
        match self.switches(position).windows(2).find(|pair| pair[0].choice == pair[1].choice) {
            Some(pair) => {
                let given = format!("two options of {:?} for {name:?}", self[pair[0].choice].name);
                Err(Error::setting("when", given, "conditions that can hold together"))
            }
            None => Ok(()),
        }
    }

    /// The names, for a message.
    pub fn names(&self) -> String {
        format!("{:?}", Vec::from_iter(self.iter().map(|parameter| &parameter.name)))
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        self.index().names.get(name).copied()
    }

    /// The position of `text` among the options of the parameter at `position`.
    pub fn option(&self, position: usize, text: &str) -> Option<usize> {
        self.index().options[position].get(text).copied()
    }

    /// All that must hold for the parameter at `position` to be active, its choices' own conditions too.
    pub fn switches(&self, position: usize) -> &[Switch] {
        &self.index().switches[position]
    }

    /// Whether different genes can stand for one point.
    pub fn has_idle_genes(&self) -> bool {
        self.index().has_idle_genes
    }
}

impl From<Vec<Parameter>> for Declarations {
    fn from(parameters: Vec<Parameter>) -> Self {
        Self { parameters, index: OnceLock::new() }
    }
}

impl Deref for Declarations {
    type Target = [Parameter];

    fn deref(&self) -> &[Parameter] {
        &self.parameters
    }
}

impl PartialEq for Declarations {
    fn eq(&self, other: &Self) -> bool {
        self.index().hash == other.index().hash
    }
}
