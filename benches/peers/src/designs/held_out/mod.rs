//! Problems written without sight of the optimizer, to judge it and never to tune it.
//!
//! The models are simplified and their coefficients invented: they are no guide to real designs.

mod conditional;
mod constrained;
mod fronts;
mod services;

use super::{Best, Design, Response, Service};
use crate::jobs::Variable;

/// Twelve designs of 2 to 10 variables, with one objective and 1 to 8 limits.
pub fn constrained() -> Vec<Design> {
    constrained::all()
}

/// Six tuning jobs of 40 to 80 variables, of which 5 to 15 exist at any one point.
pub fn conditional() -> Vec<Design> {
    conditional::all()
}

/// Five designs of 3 to 8 variables with two objectives, three of them under limits.
pub fn fronts() -> Vec<Design> {
    fronts::all()
}

/// Eight random simulations of 1 to 8 variables, whose limit binds at the optimum.
pub fn services() -> Vec<Service> {
    services::all()
}

/// A design whose variables always exist. The simulator takes an array, to name its values.
fn design<const N: usize>(
    name: &'static str,
    variables: [Variable; N],
    best: Best,
    simulate: impl Fn([f64; N]) -> Option<Response> + Send + Sync + 'static,
) -> Design {
    let simulate = Box::new(move |x: &[f64]| simulate(array(x)));
    Design { name, variables: variables.into(), conditions: Vec::new(), best, simulate }
}

/// The outcome of a run that did not crash.
fn respond(objectives: &[f64], limits: &[f64]) -> Option<Response> {
    Some(Response { objectives: objectives.into(), limits: limits.into() })
}

fn array<const N: usize>(x: &[f64]) -> [f64; N] {
    x.try_into().expect("one value for each variable")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dice::Dice;

    /// A random point, with NaN for the variables that do not exist.
    fn draw(design: &Design, dice: &mut Dice) -> Vec<f64> {
        let mut point = Vec::from_iter(design.variables.iter().map(|of| of.at(dice.unit())));
        for condition in &design.conditions {
            if point[condition.choice] != condition.option as f64 {
                point[condition.variable] = f64::NAN;
            }
        }
        point
    }

    #[test]
    fn random_points_are_finite_and_do_not_beat_the_least() {
        let mut dice = Dice::new(0);
        for design in [constrained(), conditional(), fronts()].into_iter().flatten() {
            for _ in 0..1000 {
                let point = draw(&design, &mut dice);
                let Some(Response { objectives, limits }) = (design.simulate)(&point) else {
                    continue;
                };
                assert!(objectives.iter().chain(&limits).all(|x| x.is_finite()), "{}", design.name);
                if let Best::Least(least) = design.best {
                    let feasible = limits.iter().all(|&limit| limit <= 0.0);
                    assert!(!feasible || objectives[0] >= least, "{}", design.name);
                }
            }
        }
    }

    #[test]
    fn few_of_many_conditional_variables_exist_at_once() {
        let mut dice = Dice::new(0);
        for design in conditional() {
            assert!((40..=80).contains(&design.variables.len()), "{}", design.name);
            assert!(design.conditions.is_sorted_by(|a, b| a.variable < b.variable));
            assert!(design.conditions.iter().all(|of| of.choice < of.variable));
            for _ in 0..1000 {
                let existing = draw(&design, &mut dice).iter().filter(|x| !x.is_nan()).count();
                assert!((5..=15).contains(&existing), "{}: {existing}", design.name);
            }
        }
    }
}
