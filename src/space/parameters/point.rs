//! A point whose values have names.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use super::declarations::Declarations;
use super::parameter::{Domain, Parameter};

/// A point of a [`ParameterSpace`](super::ParameterSpace). It prints as `rate = 0.01, kind = relu`,
/// and a precision rounds the reals.
///
/// # Panics
/// The methods that take a name panic if the space
/// has no such parameter, and say which it has. In an objective, that ends the search at its first
/// evaluation with an [`Error::Panic`](crate::Error::Panic) of the same words.
#[derive(Clone)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct Parameters {
    #[cfg_attr(feature = "checkpoint", serde(with = "super::sharing"))]
    pub(super) declared: Arc<Declarations>,
    /// The reals, with the logarithm of anything on a log scale; and the integers, with choices by their
    /// index. An inactive parameter keeps its gene, for when it is active again.
    pub(super) genes: (Vec<f64>, Vec<i64>),
    /// The reals that a user gave, which a logarithm would not give back exactly.
    pub(super) given: Option<Arc<Vec<f64>>>,
}

impl Parameters {
    /// The value of a real, on either scale.
    #[track_caller]
    #[inline]
    pub fn real(&self, name: &str) -> f64 {
        self.real_at(self.find(name, "real"))
    }

    /// The value of an integer, on either scale.
    #[track_caller]
    #[inline]
    pub fn integer(&self, name: &str) -> i64 {
        self.whole_at(self.find(name, "integer"))
    }

    /// The option that is chosen, as text. For options that are numbers, `parse` it.
    #[track_caller]
    #[inline]
    pub fn choice(&self, name: &str) -> &str {
        let position = self.find(name, "choice");
        &self.declared[position].options()[self.whole_at(position) as usize]
    }

    /// Whether the conditions under which a parameter was [declared](super::ParameterSpace::when) hold.
    #[track_caller]
    pub fn is_active(&self, name: &str) -> bool {
        self.is_active_at(self.position(name))
    }

    /// Each active parameter's name with its value as text, in the order of declaration: for a command
    /// line or a file. [`ParameterSpace::point`](super::ParameterSpace::point) reads them back.
    #[inline]
    pub fn values(&self) -> impl Iterator<Item = (&str, String)> {
        self.active().map(|(position, parameter)| (&*parameter.name, self.text_at(position)))
    }

    pub(super) fn is_active_at(&self, position: usize) -> bool {
        self.declared.is_active(position, &self.genes.1)
    }

    /// The active parameters, with their positions.
    fn active(&self) -> impl Iterator<Item = (usize, &Parameter)> {
        self.declared.iter().enumerate().filter(|&(position, _)| self.is_active_at(position))
    }

    #[inline]
    pub(super) fn text_at(&self, position: usize) -> String {
        match &self.declared[position].domain {
            Domain::Real(..) | Domain::LogReal(..) => format!("{:?}", self.real_at(position)),
            Domain::Integer(..) | Domain::LogInteger(..) => self.whole_at(position).to_string(),
            Domain::Choice(options) => options[self.whole_at(position) as usize].clone(),
        }
    }

    /// The genes that this point shares with all that equal it. On a log scale several genes may give
    /// one value, and those of inactive parameters give none.
    #[inline]
    pub(super) fn canonical_genes(&self) -> Cow<'_, (Vec<f64>, Vec<i64>)> {
        let mut genes = Cow::Borrowed(&self.genes);
        for (position, parameter @ &Parameter { gene, .. }) in self.declared.iter().enumerate() {
            match parameter.domain {
                Domain::LogReal(..) => genes.to_mut().0[gene] = libm::log(self.real_at(position)),
                Domain::LogInteger(..) => {
                    genes.to_mut().0[gene] = libm::log(self.whole_at(position) as f64);
                }
                _ if self.is_active_at(position) => {}
                Domain::Real(..) => genes.to_mut().0[gene] = self.real_at(position),
                _ => genes.to_mut().1[gene] = self.whole_at(position),
            }
        }
        genes
    }

    #[track_caller]
    #[inline]
    fn position(&self, name: &str) -> usize {
        let Some(position) = self.declared.position(name) else {
            panic!("no parameter is named {name:?}: the space has {}", self.declared.names())
        };
        position
    }

    /// The position of the parameter with this `name`, which must be of this `kind`.
    #[track_caller]
    #[inline]
    fn find(&self, name: &str, kind: &str) -> usize {
        let position = self.position(name);
        let found = self.declared[position].kind();
        assert!(found == kind, "the parameter {name:?} is read with `{found}`, not `{kind}`");
        position
    }

    #[inline]
    fn real_at(&self, position: usize) -> f64 {
        let parameter = &self.declared[position];
        let gene = self.genes.0[parameter.gene];
        match parameter.domain {
            Domain::Real(low, _) | Domain::LogReal(low, _) if !self.is_active_at(position) => low,
            Domain::LogReal(low, high) => {
                let given =
                    self.given.as_ref().and_then(|given| given.get(parameter.gene).copied());
                let exact =
                    given.into_iter().chain([low, high]).find(|&value| libm::log(value) == gene);
                exact.unwrap_or_else(|| libm::exp(gene)).max(low).min(high)
            }
            _ => gene,
        }
    }

    /// The value of an integer, or the index of an option.
    #[inline]
    fn whole_at(&self, position: usize) -> i64 {
        let parameter = &self.declared[position];
        match parameter.domain {
            Domain::Integer(low, _) | Domain::LogInteger(low, _)
                if !self.is_active_at(position) =>
            {
                low
            }
            Domain::LogInteger(low, high) => {
                (libm::round(libm::exp(self.genes.0[parameter.gene])) as i64).max(low).min(high)
            }
            _ if self.is_active_at(position) => self.genes.1[parameter.gene],
            _ => 0,
        }
    }
}

/// Points are equal if they are of equal spaces and have equal values.
impl PartialEq for Parameters {
    fn eq(&self, other: &Self) -> bool {
        let is_same = |(position, parameter): (usize, &Parameter)| match parameter.domain {
            Domain::Real(..) | Domain::LogReal(..) => {
                self.real_at(position) == other.real_at(position)
            }
            _ => self.whole_at(position) == other.whole_at(position),
        };
        self.declared == other.declared && self.active().all(is_same)
    }
}

impl fmt::Display for Parameters {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let pair = |(position, Parameter { name, domain, .. }): (usize, &Parameter)| match (
            domain,
            f.precision(),
        ) {
            (Domain::Real(..), Some(digits)) => {
                format!("{name} = {:.digits$}", self.real_at(position))
            }
            (Domain::LogReal(..), Some(digits)) => {
                format!("{name} = {:.digits$e}", self.real_at(position))
            }
            _ => format!("{name} = {}", self.text_at(position)),
        };
        let pairs = Vec::from_iter(self.active().map(pair)).join(", ");
        let width = f.width().unwrap_or(0);
        write!(f, "{pairs:width$}")
    }
}

impl fmt::Debug for Parameters {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{{{self}}}")
    }
}
