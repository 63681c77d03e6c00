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
/// [`real`](Self::real), [`integer`](Self::integer) and [`choice`](Self::choice) panic if the space
/// has no such parameter, and say which it has. In an objective, that ends the search at its first
/// evaluation with an [`Error::Panic`](crate::Error::Panic) of the same words.
#[derive(Clone)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct Parameters {
    #[cfg_attr(feature = "checkpoint", serde(with = "super::sharing"))]
    pub(super) declared: Arc<Declarations>,
    /// The reals, as logarithms on a log scale; and the integers, with choices by their index.
    pub(super) genes: (Vec<f64>, Vec<i64>),
    /// The reals that a user gave, which a logarithm would not give back exactly.
    pub(super) given: Option<Arc<Vec<f64>>>,
}

impl Parameters {
    /// The value of a real, on either scale.
    #[track_caller]
    #[inline]
    pub fn real(&self, name: &str) -> f64 {
        self.real_of(self.find(name, "real"))
    }

    /// The value of an integer.
    #[track_caller]
    #[inline]
    pub fn integer(&self, name: &str) -> i64 {
        self.genes.1[self.find(name, "integer").gene]
    }

    /// The option that is chosen, as text. For options that are numbers, `parse` it.
    #[track_caller]
    #[inline]
    pub fn choice(&self, name: &str) -> &str {
        self.option_of(self.find(name, "choice")).unwrap_or_default()
    }

    /// Each name with its value as text, in the order of declaration: for a command line or a file.
    /// [`ParameterSpace::point`](super::ParameterSpace::point) reads them back.
    #[inline]
    pub fn values(&self) -> impl Iterator<Item = (&str, String)> {
        let text = |parameter: &Parameter| match self.option_of(parameter) {
            Some(option) => option.to_owned(),
            None if parameter.is_real() => format!("{:?}", self.real_of(parameter)),
            None => self.genes.1[parameter.gene].to_string(),
        };
        self.declared.iter().map(move |parameter| (&*parameter.name, text(parameter)))
    }

    /// The genes of this point if it were read from its values. On a log scale, several genes may
    /// give one value.
    pub(super) fn canonical_genes(&self) -> Cow<'_, (Vec<f64>, Vec<i64>)> {
        let mut genes = Cow::Borrowed(&self.genes);
        for parameter in self.declared.iter() {
            if let Domain::LogReal(..) = parameter.domain {
                genes.to_mut().0[parameter.gene] = libm::log(self.real_of(parameter));
            }
        }
        genes
    }

    #[track_caller]
    #[inline]
    fn find(&self, name: &str, kind: &str) -> &Parameter {
        match self.declared.position(name).map(|position| &self.declared[position]) {
            Some(found) if found.kind() == kind => found,
            Some(found) => {
                panic!("the parameter {name:?} is read with `{}`, not `{kind}`", found.kind())
            }
            None => {
                panic!("no parameter is named {name:?}: the space has {}", self.declared.names())
            }
        }
    }

    #[inline]
    fn real_of(&self, parameter: &Parameter) -> f64 {
        let gene = self.genes.0[parameter.gene];
        let Domain::LogReal(low, high) = parameter.domain else { return gene };
        let given = self.given.as_ref().and_then(|given| given.get(parameter.gene).copied());
        let exact = given.into_iter().chain([low, high]).find(|&value| libm::log(value) == gene);
        exact.unwrap_or_else(|| libm::exp(gene)).max(low).min(high)
    }

    fn option_of<'a>(&self, parameter: &'a Parameter) -> Option<&'a str> {
        let Domain::Choice(options) = &parameter.domain else { return None };
        Some(&options[self.genes.1[parameter.gene] as usize])
    }
}

/// Points are equal if they are of equal spaces and have equal values.
impl PartialEq for Parameters {
    fn eq(&self, other: &Self) -> bool {
        let mut reals = self.declared.iter().filter(|parameter| parameter.is_real());
        self.declared == other.declared
            && self.genes.1 == other.genes.1
            && reals.all(|parameter| self.real_of(parameter) == other.real_of(parameter))
    }
}

impl fmt::Display for Parameters {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let pair = |(parameter, (name, text)): (&Parameter, (&str, String))| {
            let Some(digits) = f.precision().filter(|_| parameter.is_real()) else {
                return format!("{name} = {text}");
            };
            match (self.real_of(parameter), &parameter.domain) {
                (value, Domain::LogReal(..)) => format!("{name} = {value:.digits$e}"),
                (value, _) => format!("{name} = {value:.digits$}"),
            }
        };
        let pairs = Vec::from_iter(self.declared.iter().zip(self.values()).map(pair)).join(", ");
        let width = f.width().unwrap_or(0);
        write!(f, "{pairs:width$}")
    }
}

impl fmt::Debug for Parameters {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{{{self}}}")
    }
}
