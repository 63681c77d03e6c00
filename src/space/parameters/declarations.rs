//! The parameters of a space, which all its points share, and finding them by name.

use std::collections::HashMap;
use std::ops::Deref;
use std::sync::OnceLock;

use super::MOST_PARAMETERS;
use super::parameter::{Domain, Parameter};
use crate::error::ensure_within;
use crate::space::fingerprint::hash_debug;
use crate::spreadsheet::{GUARD, PARAMETER_MARK, looks_like_formula, unguarded};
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
    /// A hash of all the parameters, so that comparing two points does not compare every option.
    hash: u64,
}

/// The position of each of `texts`; the last, if one is repeated.
fn positions<'a>(texts: impl IntoIterator<Item = &'a String>) -> HashMap<String, usize> {
    texts.into_iter().cloned().zip(0..).collect()
}

impl Declarations {
    pub fn push(&mut self, parameter: Parameter) {
        self.parameters.push(parameter);
        self.index.take();
    }

    fn index(&self) -> &Index {
        self.index.get_or_init(|| Index {
            names: positions(self.iter().map(|parameter| &parameter.name)),
            options: self.iter().map(|parameter| positions(parameter.options())).collect(),
            hash: hash_debug(&self.parameters),
        })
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
        Ok(())
    }

    /// The names, for a message.
    pub fn names(&self) -> String {
        format!("{:?}", Vec::from_iter(self.iter().map(|parameter| &parameter.name)))
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        self.index().names.get(name).copied()
    }

    /// The position of the parameter that `field` names, plainly or as a header of CSV does.
    pub fn read_name(&self, field: &str) -> Option<usize> {
        let name = unguarded(field);
        self.position(field)
            .or_else(|| self.position(name))
            .or_else(|| self.position(name.strip_suffix(PARAMETER_MARK)?))
    }

    /// The gene that `field` names, if it is a value of the integer or choice at `position`.
    pub fn read_whole(&self, position: usize, field: &str) -> Option<i64> {
        if let Domain::Integer(low, high) = self[position].domain {
            return field.trim().parse().ok().filter(|value| (low..=high).contains(value));
        }
        let options = &self.index().options[position];
        let option = options.get(field).or_else(|| options.get(unguarded(field)))?;
        Some(*option as i64)
    }

    /// The text to write in CSV for a `value` of the parameter at `position`. If the usual guard
    /// would turn the value into another option, it gets as many guards as tell it from them all.
    pub fn csv_text(&self, position: usize, value: String) -> String {
        let options = &self.index().options[position];
        if !looks_like_formula(&value) || !options.contains_key(&format!("{GUARD}{value}")) {
            return value;
        }
        let mut text = value;
        while options.contains_key(&text) {
            text.insert(0, GUARD);
        }
        text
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
