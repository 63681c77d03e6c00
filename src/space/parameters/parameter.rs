//! One parameter, as it was declared.

use std::fmt;
use std::ops::RangeInclusive;

use crate::{Error, Result};

/// Up to here, every integer comes back from its logarithm.
const LARGEST_LOG_INTEGER: i64 = 10_000_000_000_000;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Parameter {
    pub name: String,
    pub domain: Domain,
    /// Its place among the real genes, or else among the integer ones.
    pub gene: usize,
    /// The parameter is active only while all of these hold.
    pub conditions: Vec<Condition>,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Domain {
    Real(f64, f64),
    LogReal(f64, f64),
    Integer(i64, i64),
    Choice(Vec<String>),
    LogInteger(i64, i64),
}

/// It holds while the `choice` is active and has this `option`.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Condition {
    pub choice: String,
    pub option: String,
}

/// The values that a parameter's gene may take.
pub(super) enum Gene {
    Real(RangeInclusive<f64>),
    Whole(RangeInclusive<i64>),
}

impl Parameter {
    /// The method that reads it.
    pub fn kind(&self) -> &'static str {
        match self.domain {
            Domain::Real(..) | Domain::LogReal(..) => "real",
            Domain::Integer(..) | Domain::LogInteger(..) => "integer",
            Domain::Choice(_) => "choice",
        }
    }

    /// A gene on a log scale is the logarithm, and that of a choice is the option's index.
    pub fn gene_range(&self) -> Gene {
        match self.domain {
            Domain::Real(low, high) => Gene::Real(low..=high),
            Domain::LogReal(low, high) => Gene::Real(libm::log(low)..=libm::log(high)),
            Domain::Integer(low, high) => Gene::Whole(low..=high),
            Domain::Choice(ref options) => Gene::Whole(0..=options.len() as i64 - 1),
            // The margins give the two ends all that rounds to them.
            Domain::LogInteger(low, high) => {
                Gene::Real(libm::log(low as f64 - 0.5)..=libm::log(high as f64 + 0.5))
            }
        }
    }

    pub fn has_real_gene(&self) -> bool {
        matches!(self.domain, Domain::Real(..) | Domain::LogReal(..) | Domain::LogInteger(..))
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
            Domain::LogInteger(low, high) => (
                0 < low && low <= high && high <= LARGEST_LOG_INTEGER,
                "within 1 to 10^13, with the lower end first",
            ),
        };
        if is_sound { Ok(()) } else { Err(Error::setting("parameter", self, expected)) }
    }
}

/// Checkpoints know a space by these words, so they must never change.
impl fmt::Display for Parameter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} ({}", self.name, self.domain)?;
        for Condition { choice, option } in &self.conditions {
            write!(f, ", when {choice:?} is {option:?}")?;
        }
        f.write_str(")")
    }
}

impl fmt::Display for Domain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Real(low, high) => write!(f, "from {low:?} to {high:?}"),
            Self::LogReal(low, high) => write!(f, "from {low:?} to {high:?} on a log scale"),
            Self::Integer(low, high) => write!(f, "an integer from {low} to {high}"),
            Self::Choice(options) => write!(f, "one of {options:?}"),
            Self::LogInteger(low, high) => {
                write!(f, "an integer from {low} to {high} on a log scale")
            }
        }
    }
}
