//! One parameter, as it was declared.

use std::fmt;

use crate::{Error, Result};

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Parameter {
    pub name: String,
    pub domain: Domain,
    /// Its place among the reals, or else among the integers.
    pub gene: usize,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Domain {
    Real(f64, f64),
    LogReal(f64, f64),
    Integer(i64, i64),
    Choice(Vec<String>),
}

impl Parameter {
    /// The method that reads it.
    pub fn kind(&self) -> &'static str {
        match self.domain {
            Domain::Real(..) | Domain::LogReal(..) => "real",
            Domain::Integer(..) => "integer",
            Domain::Choice(_) => "choice",
        }
    }

    pub fn is_real(&self) -> bool {
        matches!(self.domain, Domain::Real(..) | Domain::LogReal(..))
    }

    /// The options of a choice, and none for another kind.
    pub fn options(&self) -> &[String] {
        match &self.domain {
            Domain::Choice(options) => options,
            _ => &[],
        }
    }

    /// Checks the domain, of whose options so many are `different`.
    pub fn validate(&self, different: usize) -> Result<()> {
        let is_range = |low: f64, high: f64| low.is_finite() && high.is_finite() && low <= high;
        let (is_sound, expected) = match self.domain {
            Domain::Real(low, high) => (is_range(low, high), "finite, with the lower end first"),
            Domain::LogReal(low, high) => {
                (is_range(low, high) && low > 0.0, "finite and above 0, with the lower end first")
            }
            Domain::Integer(low, high) => (low <= high, "a range with the lower end first"),
            Domain::Choice(ref options) => (
                !options.is_empty() && different == options.len(),
                "one or more options, all different",
            ),
        };
        if is_sound { Ok(()) } else { Err(Error::setting("parameter", self, expected)) }
    }

    /// The value in `text`, if it is one of this real's.
    #[inline]
    pub fn read_real(&self, text: &str) -> Option<f64> {
        let (Domain::Real(low, high) | Domain::LogReal(low, high)) = self.domain else {
            return None;
        };
        text.trim().parse().ok().filter(|value| (low..=high).contains(value))
    }
}

/// Checkpoints know a space by these words, so they must never change.
impl fmt::Display for Parameter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} ({})", self.name, self.domain)
    }
}

impl fmt::Display for Domain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Real(low, high) => write!(f, "from {low:?} to {high:?}"),
            Self::LogReal(low, high) => write!(f, "from {low:?} to {high:?} on a log scale"),
            Self::Integer(low, high) => write!(f, "an integer from {low} to {high}"),
            Self::Choice(options) => write!(f, "one of {options:?}"),
        }
    }
}
