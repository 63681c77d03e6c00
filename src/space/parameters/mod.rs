//! Named reals, integers and choices.

mod declarations;
mod parameter;
mod point;
mod search_space;
#[cfg(feature = "checkpoint")]
mod sharing;

use std::fmt::{self, Display};
use std::ops::RangeInclusive;
use std::sync::{Arc, OnceLock};

use super::{IntegerSpace, RealSpace, SearchSpace};
use crate::{Error, Result};
use declarations::Declarations;
use parameter::{Domain, Parameter};
pub use point::Parameters;
#[cfg(feature = "checkpoint")]
pub(crate) use sharing::SharedDeclarations;

/// The most parameters of a space.
const MOST_PARAMETERS: usize = 10_000;

/// Named reals, integers and choices, up to 10,000 of them. A point is a [`Parameters`].
///
/// No method fails: a search checks that each name is used once, and that each range is sound.
///
/// ```
/// use microbat::prelude::*;
///
/// let space = ParameterSpace::new()
///     .log_real("rate", 1e-5..=1.0)
///     .integer("layers", 1..=8)
///     .choice("kind", ["relu", "tanh"]);
/// let loss = |p: &Parameters| {
///     let handicap = if p.choice("kind") == "tanh" { 0.0 } else { 0.5 };
///     (p.real("rate").log10() + 2.0).abs() + p.integer("layers").abs_diff(3) as f64 + handicap
/// };
/// let outcome = Search::new(loss, space, Hybrid::default()).max_evaluations(100).seed(1).run()?;
/// assert_eq!((outcome.best().integer("layers"), outcome.best().choice("kind")), (3, "tanh"));
/// # Ok::<(), microbat::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct ParameterSpace {
    declared: Arc<Declarations>,
    /// How many are `[integers or choices, reals]`.
    counts: [usize; 2],
    /// The space of a point's genes, built when it is first needed.
    genes: OnceLock<(RealSpace, IntegerSpace)>,
}

impl ParameterSpace {
    /// A space with no parameters yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a real number.
    #[must_use]
    pub fn real(self, name: impl Into<String>, range: RangeInclusive<f64>) -> Self {
        self.with(name.into(), Domain::Real(*range.start(), *range.end()))
    }

    /// Adds a real number above 0 whose order of magnitude matters, such as a learning rate.
    #[must_use]
    pub fn log_real(self, name: impl Into<String>, range: RangeInclusive<f64>) -> Self {
        self.with(name.into(), Domain::LogReal(*range.start(), *range.end()))
    }

    /// Adds an integer, whose near values are taken to be alike.
    #[must_use]
    pub fn integer(self, name: impl Into<String>, range: RangeInclusive<i64>) -> Self {
        self.with(name.into(), Domain::Integer(*range.start(), *range.end()))
    }

    /// Adds a choice among `options` that have no order.
    #[must_use]
    pub fn choice(
        self,
        name: impl Into<String>,
        options: impl IntoIterator<Item: Display>,
    ) -> Self {
        let options = options.into_iter().map(|option| option.to_string()).collect();
        self.with(name.into(), Domain::Choice(options))
    }

    /// The point with these `values`, as for a warm start. Each is read from its text, so that
    /// they may come from [`Parameters::values`], or from the header and a row of
    /// [`log_csv`](crate::Outcome::log_csv) or [`front_csv`](crate::Outcome::front_csv).
    ///
    /// ```
    /// use microbat::prelude::*;
    ///
    /// let space = ParameterSpace::new().log_real("rate", 1e-5..=1.0).choice("kind", ["relu", "tanh"]);
    /// assert_eq!(space.point([("rate", "0.01"), ("kind", "relu")])?.real("rate"), 0.01);
    /// # Ok::<(), microbat::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Setting`], if the space is unsound, a name is unknown, repeated or missing, or a
    /// value is not among those of its parameter.
    pub fn point(
        &self,
        values: impl IntoIterator<Item = (impl AsRef<str>, impl Display)>,
    ) -> Result<Parameters> {
        self.validate()?;
        let mut texts = vec![None; self.declared.len()];
        for (name, value) in values {
            let name = name.as_ref();
            let at = self.declared.read_name(name);
            let expected = || format!("one of {}", self.declared.names());
            let at = at.ok_or_else(|| Error::setting("name", format!("{name:?}"), expected()))?;
            if texts[at].replace(value.to_string()).is_some() {
                return Err(Error::setting("name", format!("{name:?} twice"), "given once"));
            }
        }
        let (mut reals, mut genes) = (Vec::new(), (Vec::new(), Vec::new()));
        for (position, text) in texts.into_iter().enumerate() {
            let parameter @ Parameter { name, domain, .. } = &self.declared[position];
            let fault = |value| Error::setting("value", format!("{value} for {name:?}"), domain);
            let text = text.ok_or_else(|| fault("missing".into()))?;
            let unreadable = || fault(format!("{text:?}"));
            if parameter.is_real() {
                let value = parameter.read_real(&text).ok_or_else(unreadable)?;
                let is_log = matches!(domain, Domain::LogReal(..));
                genes.0.push(if is_log { libm::log(value) } else { value });
                reals.push(value);
            } else {
                genes.1.push(self.declared.read_whole(position, &text).ok_or_else(unreadable)?);
            }
        }
        Ok(Parameters { given: Some(Arc::new(reals)), ..self.named(genes) })
    }

    #[inline]
    fn with(mut self, name: String, domain: Domain) -> Self {
        let mut parameter = Parameter { name, domain, gene: 0 };
        let count = &mut self.counts[usize::from(parameter.is_real())];
        (parameter.gene, *count) = (*count, *count + 1);
        Arc::make_mut(&mut self.declared).push(parameter);
        Self { genes: OnceLock::new(), ..self }
    }

    fn named(&self, genes: (Vec<f64>, Vec<i64>)) -> Parameters {
        Parameters { declared: Arc::clone(&self.declared), genes, given: None }
    }

    #[inline]
    fn genes(&self) -> &(RealSpace, IntegerSpace) {
        self.genes.get_or_init(|| {
            let (mut reals, mut integers, mut choices) = (Vec::new(), Vec::new(), Vec::new());
            for parameter in self.declared.iter() {
                match parameter.domain {
                    Domain::Real(low, high) => reals.push(low..=high),
                    Domain::LogReal(low, high) => reals.push(libm::log(low)..=libm::log(high)),
                    Domain::Integer(low, high) => integers.push(low..=high),
                    Domain::Choice(ref options) => {
                        choices.push(parameter.gene);
                        integers.push(0..=options.len() as i64 - 1);
                    }
                }
            }
            (RealSpace::new(reals), IntegerSpace::new(integers).categorical(choices))
        })
    }
}

impl PartialEq for ParameterSpace {
    fn eq(&self, other: &Self) -> bool {
        self.declared == other.declared
    }
}

impl fmt::Debug for ParameterSpace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.describe())
    }
}
