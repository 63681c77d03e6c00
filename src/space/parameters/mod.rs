//! Named reals, integers and choices.

mod cells;
mod conditions;
mod declarations;
mod parameter;
mod point;
mod search_space;
#[cfg(feature = "checkpoint")]
mod sharing;
#[cfg(feature = "checkpoint")]
mod stored;
mod text;

use std::fmt::{self, Display};
use std::ops::RangeInclusive;
use std::sync::{Arc, OnceLock};

use super::{IntegerSpace, RealSpace, SearchSpace};
use crate::{Error, Result};
pub use cells::{Reading, Wanted};
use declarations::Declarations;
use parameter::{Condition, Domain, Gene, Parameter};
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
    /// How many of the genes are `[whole, real]`.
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

    /// Adds an integer whose order of magnitude matters, such as a number of trees, within 1 to 10^13.
    #[must_use]
    pub fn log_integer(self, name: impl Into<String>, range: RangeInclusive<i64>) -> Self {
        self.with(name.into(), Domain::LogInteger(*range.start(), *range.end()))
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

    /// Adds the parameters that `declare` adds, which are *active* only while an earlier `choice` has
    /// this `option`. Calls may nest, and every name must still be different.
    ///
    /// An inactive parameter is not varied or printed, and points that differ in no other are equal.
    /// To read one gives its lowest value or its first option.
    ///
    /// ```
    /// use microbat::prelude::*;
    ///
    /// let space = ParameterSpace::new()
    ///     .choice("solver", ["direct", "amg"])
    ///     .when("solver", "amg", |space| space.integer("levels", 1..=8));
    /// let direct = space.point([("solver", "direct")])?;
    /// assert!(!direct.is_active("levels"));
    /// assert_eq!(space.cardinality().exact(), Some(9));
    /// # Ok::<(), microbat::Error>(())
    /// ```
    #[must_use]
    pub fn when(
        self,
        choice: impl Into<String>,
        option: impl Display,
        declare: impl FnOnce(Self) -> Self,
    ) -> Self {
        let first = self.declared.len();
        let mut space = declare(self);
        let condition = Condition { choice: choice.into(), option: option.to_string() };
        Arc::make_mut(&mut space.declared).restrict(first, &condition);
        space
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
    /// [`Error::Setting`], if the space is unsound, a name is unknown or repeated, or an active
    /// parameter is not given one of its values.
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
        Parameters::build(&self.declared, |position| {
            let Parameter { name, domain, .. } = &self.declared[position];
            let fault = |value| Error::setting("value", format!("{value} for {name:?}"), domain);
            let text = texts[position].as_ref().ok_or_else(|| fault("missing".into()))?;
            self.declared.read_value(position, text).ok_or_else(|| fault(format!("{text:?}")))
        })
    }

    #[inline]
    fn with(mut self, name: String, domain: Domain) -> Self {
        let mut parameter = Parameter { name, domain, gene: 0, conditions: Vec::new() };
        let count = &mut self.counts[usize::from(parameter.has_real_gene())];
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
                match parameter.gene_range() {
                    Gene::Real(range) => reals.push(range),
                    Gene::Whole(range) => integers.push(range),
                }
                if let Domain::Choice(_) = parameter.domain {
                    choices.push(parameter.gene);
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
