//! Reading a point from names and texts.

use std::sync::Arc;

use super::declarations::Declarations;
use super::parameter::{Domain, Gene};
use super::point::Parameters;
use crate::spreadsheet::{GUARD, PARAMETER_MARK, looks_like_formula, unguarded};

/// One parameter's value. That of a choice is the option's index.
#[derive(Clone, Copy)]
pub(super) enum Value {
    Real(f64),
    Whole(i64),
}

impl Declarations {
    /// The position of the parameter that `field` names, plainly or as a header of CSV does.
    pub fn read_name(&self, field: &str) -> Option<usize> {
        let name = unguarded(field);
        self.position(field)
            .or_else(|| self.position(name))
            .or_else(|| self.position(name.strip_suffix(PARAMETER_MARK)?))
    }

    /// The value in `field`, if it is one of the parameter at `position`.
    pub fn read_value(&self, position: usize, field: &str) -> Option<Value> {
        match self[position].domain {
            Domain::Real(low, high) | Domain::LogReal(low, high) => field
                .trim()
                .parse()
                .ok()
                .filter(|value| (low..=high).contains(value))
                .map(Value::Real),
            Domain::Integer(low, high) | Domain::LogInteger(low, high) => field
                .trim()
                .parse()
                .ok()
                .filter(|value| (low..=high).contains(value))
                .map(Value::Whole),
            Domain::Choice(_) => {
                let option =
                    self.option(position, field).or(self.option(position, unguarded(field)));
                Some(Value::Whole(option? as i64))
            }
        }
    }

    /// The text to write in CSV for a `value` of the parameter at `position`. If the usual guard
    /// would turn the value into another option, it gets as many guards as tell it from them all.
    pub fn csv_text(&self, position: usize, value: String) -> String {
        let is_option = |text: &str| self.option(position, text).is_some();
        if !looks_like_formula(&value) || !is_option(&format!("{GUARD}{value}")) {
            return value;
        }
        let mut text = value;
        while is_option(&text) {
            text.insert(0, GUARD);
        }
        text
    }
}

impl Parameters {
    /// The point at which each active parameter has the `value_at` its position.
    pub(super) fn build<E>(
        declared: &Arc<Declarations>,
        mut value_at: impl FnMut(usize) -> Result<Value, E>,
    ) -> Result<Self, E> {
        let (mut given, mut reals, mut wholes) = (Vec::new(), Vec::new(), Vec::new());
        for (position, parameter) in declared.iter().enumerate() {
            if !declared.is_active(position, &wholes) {
                // A move that activates the parameter then finds it in the middle of its range.
                match parameter.gene_range() {
                    Gene::Real(range) => {
                        reals.push(range.start().midpoint(*range.end()));
                        given.push(0.0);
                    }
                    Gene::Whole(range) => wholes.push(range.start().midpoint(*range.end())),
                }
                continue;
            }
            let real = match value_at(position)? {
                Value::Real(real) => real,
                Value::Whole(whole) if parameter.has_real_gene() => whole as f64,
                Value::Whole(whole) => {
                    wholes.push(whole);
                    continue;
                }
            };
            let is_linear = matches!(parameter.domain, Domain::Real(..));
            reals.push(if is_linear { real } else { libm::log(real) });
            given.push(real);
        }
        let (declared, given) = (Arc::clone(declared), Some(Arc::new(given)));
        Ok(Self { declared, genes: (reals, wholes), given })
    }
}
