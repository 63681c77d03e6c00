//! The designs on which the surrogate is tuned.

mod conditional;
mod constrained;
mod fronts;
mod services;

pub use conditional::all as conditional;
pub use constrained::all as constrained;
pub use fronts::all as fronts;
pub use services::all as services;

use super::{Best, Design, Response};
use crate::jobs::Variable;

/// The objectives and the limits of a design, from its variables.
type Formula<const N: usize, const K: usize, const M: usize> = fn([f64; N]) -> ([f64; K], [f64; M]);

/// A design that never crashes. `simulate` takes an array, so that it can name the values in a pattern.
fn design<const N: usize, const K: usize, const M: usize>(
    name: &'static str,
    variables: [Variable; N],
    best: Best,
    simulate: Formula<N, K, M>,
) -> Design {
    let simulate = move |x: &[f64]| {
        let (objectives, limits) = simulate(x.try_into().expect("one value for each variable"));
        Some(Response { objectives: objectives.into(), limits: limits.into() })
    };
    Design {
        name,
        variables: variables.into(),
        conditions: Vec::new(),
        best,
        simulate: Box::new(simulate),
    }
}
