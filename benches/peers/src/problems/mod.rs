//! Black-box problems: plain functions of a whole point, tied to no optimizer.

mod families;
mod gate;
pub(crate) mod generate;
mod generated;
mod held_out;
pub(crate) mod instances;
pub mod reals;
mod synthetic;
pub mod tight;
mod user_space;

use microbat::{Constrained, IntegerSpace, RealSpace};

pub use families::{FAMILIES, Family, Set, load, load_with_extras};
pub use synthetic::queens;
pub use user_space::UserSpace;

/// Whether lower or higher values are better.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// Lower is better.
    Minimize,
    /// Higher is better.
    Maximize,
}

impl Direction {
    /// `value` with its sign set so that lower is better.
    pub fn loss(self, value: f64) -> f64 {
        match self {
            Self::Minimize => value,
            Self::Maximize => -value,
        }
    }
}

/// A point's value and violation. It is boxed, so that all problems of a space share one driver.
pub type Function<P> = Box<dyn Fn(&P) -> Constrained<f64> + Send + Sync>;

/// A point of [`Objective::OrderAndIntegers`].
pub type OrderAndIntegers = (Vec<usize>, Vec<i64>);

/// A point of [`Objective::BitsAndReals`].
pub type BitsAndReals = (Vec<bool>, Vec<f64>);

/// The function to optimise, by the kind of its points.
pub enum Objective {
    /// A function of an order of `0..size`.
    Permutation(Function<[usize]>),
    /// A function of `size` bits.
    Bits(Function<[bool]>),
    /// A function of ordered integers, or of labels.
    Integers(IntegerSpace, Function<[i64]>),
    /// A function of `size` out of so many items.
    Subset(usize, Function<[usize]>),
    /// A function of an order of `0..size`, and of integers.
    OrderAndIntegers(IntegerSpace, Function<OrderAndIntegers>),
    /// A function of `size` bits, and of reals.
    BitsAndReals(RealSpace, Function<BitsAndReals>),
    /// A function on a space with moves of its own.
    User(UserSpace, Function<[usize]>),
}

/// What a problem's function may return: a plain value, or a constrained one.
trait Reading {
    const CONSTRAINED: bool;

    fn cost(self) -> Constrained<f64>;
}

impl Reading for f64 {
    const CONSTRAINED: bool = false;

    fn cost(self) -> Constrained<f64> {
        Constrained::feasible(self)
    }
}

impl Reading for Constrained<f64> {
    const CONSTRAINED: bool = true;

    fn cost(self) -> Self {
        self
    }
}

/// A benchmark problem.
pub struct Problem {
    /// The name in tables.
    pub name: String,
    /// The name of its [`Family`].
    pub family: &'static str,
    /// The number of variables; of a mixed problem, those of the first part.
    pub size: usize,
    /// Which way is better.
    pub direction: Direction,
    /// The optimal or best known value, where there is one.
    pub optimum: Option<f64>,
    /// Whether optimizers get a [`Constrained`] cost, and not the value alone.
    pub constrained: bool,
    /// The function to optimise.
    pub objective: Objective,
}

impl Problem {
    /// The set of its family, if it came from one.
    pub fn set(&self) -> Option<Set> {
        families::all().find(|family| family.name == self.family).map(|family| family.set)
    }

    /// The kind of space, for tables.
    pub fn space(&self) -> &'static str {
        match &self.objective {
            Objective::Permutation(_) => "permutation",
            Objective::Bits(_) => "bits",
            Objective::Integers(space, _) if space.is_categorical(0) => "labels",
            Objective::Integers(..) => "integers",
            Objective::Subset(..) => "subset",
            Objective::OrderAndIntegers(..) | Objective::BitsAndReals(..) => "mixed",
            Objective::User(..) => "user",
        }
    }

    fn new<P: ?Sized, R: Reading>(
        name: impl Into<String>,
        size: usize,
        objective: impl FnOnce(Function<P>) -> Objective,
        cost: impl Fn(&P) -> R + Send + Sync + 'static,
    ) -> Self {
        Self {
            name: name.into(),
            family: "",
            size,
            direction: Direction::Minimize,
            optimum: None,
            constrained: R::CONSTRAINED,
            objective: objective(Box::new(move |point| cost(point).cost())),
        }
    }

    fn permutation<R: Reading>(
        name: impl Into<String>,
        size: usize,
        cost: impl Fn(&[usize]) -> R + Send + Sync + 'static,
    ) -> Self {
        Self::new(name, size, Objective::Permutation, cost)
    }

    fn bits<R: Reading>(
        name: impl Into<String>,
        size: usize,
        cost: impl Fn(&[bool]) -> R + Send + Sync + 'static,
    ) -> Self {
        Self::new(name, size, Objective::Bits, cost)
    }

    fn integers<R: Reading>(
        name: String,
        space: IntegerSpace,
        cost: impl Fn(&[i64]) -> R + Send + Sync + 'static,
    ) -> Self {
        Self::new(name, space.bounds().len(), |f| Objective::Integers(space, f), cost)
    }

    /// `size` genes, each one of `labels` values that have no order.
    fn labels<R: Reading>(
        name: String,
        (size, labels): (usize, usize),
        cost: impl Fn(&[i64]) -> R + Send + Sync + 'static,
    ) -> Self {
        Self::integers(name, genes(size, labels).categorical(0..size), cost)
    }

    fn subset<R: Reading>(
        name: String,
        (items, chosen): (usize, usize),
        cost: impl Fn(&[usize]) -> R + Send + Sync + 'static,
    ) -> Self {
        Self::new(name, chosen, |f| Objective::Subset(items, f), cost)
    }

    fn user<R: Reading>(
        name: String,
        space: UserSpace,
        cost: impl Fn(&[usize]) -> R + Send + Sync + 'static,
    ) -> Self {
        Self::new(name, space.size, |f| Objective::User(space, f), cost)
    }

    fn maximize(self) -> Self {
        Self { direction: Direction::Maximize, ..self }
    }

    fn optimum(self, value: f64) -> Self {
        Self { optimum: Some(value), ..self }
    }
}

/// `size` integers, each below `values`.
fn genes(size: usize, values: usize) -> IntegerSpace {
    IntegerSpace::new(vec![0..=values as i64 - 1; size])
}
