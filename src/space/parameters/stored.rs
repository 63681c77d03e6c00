//! A parameter as a checkpoint holds it. docs/checkpoint-format.md fixes the form.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::parameter::{Condition, Domain, Parameter};

#[derive(Serialize, Deserialize)]
#[serde(rename = "Parameter")]
struct Stored {
    name: String,
    domain: StoredDomain,
    gene: usize,
}

/// The form has no field for conditions, so they are one more kind of domain.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Domain")]
enum StoredDomain {
    Real(f64, f64),
    LogReal(f64, f64),
    Integer(i64, i64),
    Choice(Vec<String>),
    LogInteger(i64, i64),
    Conditional(Vec<Condition>, Domain),
}

impl Serialize for Parameter {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { name, domain, gene, conditions } = self.clone();
        let domain = match domain {
            _ if !conditions.is_empty() => StoredDomain::Conditional(conditions, domain),
            Domain::Real(low, high) => StoredDomain::Real(low, high),
            Domain::LogReal(low, high) => StoredDomain::LogReal(low, high),
            Domain::Integer(low, high) => StoredDomain::Integer(low, high),
            Domain::Choice(options) => StoredDomain::Choice(options),
            Domain::LogInteger(low, high) => StoredDomain::LogInteger(low, high),
        };
        Stored { name, domain, gene }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Parameter {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Stored { name, domain, gene } = Stored::deserialize(deserializer)?;
        let (conditions, domain) = match domain {
            StoredDomain::Conditional(conditions, domain) => (conditions, domain),
            StoredDomain::Real(low, high) => (Vec::new(), Domain::Real(low, high)),
            StoredDomain::LogReal(low, high) => (Vec::new(), Domain::LogReal(low, high)),
            StoredDomain::Integer(low, high) => (Vec::new(), Domain::Integer(low, high)),
            StoredDomain::Choice(options) => (Vec::new(), Domain::Choice(options)),
            StoredDomain::LogInteger(low, high) => (Vec::new(), Domain::LogInteger(low, high)),
        };
        Ok(Self { name, domain, gene, conditions })
    }
}
