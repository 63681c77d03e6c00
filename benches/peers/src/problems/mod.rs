//! Black-box problems: plain functions of a whole permutation or bit string, tied to no optimizer.

mod generate;
mod generated;
mod held_out;
mod instances;
mod synthetic;

use std::io;

pub use synthetic::{planted_graph, queens};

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

/// A function of a point made of `T`s.
pub type Function<T> = Box<dyn Fn(&[T]) -> f64 + Send + Sync>;

/// The function to optimise, by the kind of its points.
pub enum Objective {
    /// A function of an order of `0..size`.
    Permutation(Function<usize>),
    /// A function of `size` bits.
    Bits(Function<bool>),
}

/// A benchmark problem.
pub struct Problem {
    /// The name in tables.
    pub name: String,
    /// The number of items or bits.
    pub size: usize,
    /// Which way is better.
    pub direction: Direction,
    /// The optimal or best known value, where there is one.
    pub optimum: Option<f64>,
    /// The function to optimise.
    pub objective: Objective,
}

impl Problem {
    fn permutation(
        name: impl Into<String>,
        size: usize,
        cost: impl Fn(&[usize]) -> f64 + Send + Sync + 'static,
    ) -> Self {
        let objective = Objective::Permutation(Box::new(cost));
        Self { name: name.into(), size, direction: Direction::Minimize, optimum: None, objective }
    }

    fn bits(
        name: impl Into<String>,
        size: usize,
        cost: impl Fn(&[bool]) -> f64 + Send + Sync + 'static,
    ) -> Self {
        let objective = Objective::Bits(Box::new(cost));
        Self { name: name.into(), size, direction: Direction::Minimize, optimum: None, objective }
    }

    fn maximize(self) -> Self {
        Self { direction: Direction::Maximize, ..self }
    }

    fn optimum(self, value: f64) -> Self {
        Self { optimum: Some(value), ..self }
    }
}

/// The nine problems of the headline table.
///
/// # Errors
///
/// If the folder that `MICROBAT_DATA` names lacks an instance, or holds a damaged one.
pub fn reference() -> io::Result<Vec<Problem>> {
    Ok(vec![
        queens::<200>(),
        instances::euclidean_tour("kroA100", 100)?.optimum(21282.0),
        instances::quadratic_assignment("nug30")?.optimum(6124.0),
        instances::flow_shop("ta051")?.optimum(3846.0),
        synthetic::one_max(1000),
        synthetic::leading_ones(200),
        synthetic::trap(5, 100),
        instances::knapsack("knapPI_3_500_1000_1")?.optimum(7117.0),
        instances::max_cut("G14")?.optimum(3064.0),
    ])
}

/// Thirty-six more problems on which defaults may be tuned.
///
/// # Errors
///
/// As for [`reference()`].
pub fn tuning() -> io::Result<Vec<Problem>> {
    let mut all = vec![
        instances::euclidean_tour("berlin52", 52)?.optimum(7542.0),
        instances::euclidean_tour("a280", 280)?.optimum(2579.0),
        instances::asymmetric_tour("ftv33", 34)?.optimum(1286.0),
        instances::quadratic_assignment("chr25a")?.optimum(3796.0),
        instances::quadratic_assignment("tai50b")?.optimum(458_821_517.0),
        instances::flow_shop("ta021")?.optimum(2297.0),
        synthetic::linear_ordering(60),
        instances::max_cut("G11")?.optimum(564.0),
        instances::max_sat("uf250-01")?.optimum(1065.0),
        instances::knapsack("knapPI_2_2000_1000_1")?.optimum(18051.0),
        synthetic::nk_landscape(150, 4),
        synthetic::set_cover(400, 120),
    ];
    all.extend(generated::permutations::all());
    all.extend(generated::bits::all());
    all.extend(generated::sequences::all());
    all.extend(generated::selections::all());
    Ok(all)
}

/// Twelve generated problems of other kinds. Tuning on these would void what they show.
pub fn held_out() -> Vec<Problem> {
    held_out::permutations::all().into_iter().chain(held_out::bits::all()).collect()
}
