//! Trees of choices, with a bowl under each option.

use crate::designs::{Best, Condition, Design, Response};
use crate::dice::Dice;
use crate::jobs::Variable;

/// The designs.
pub fn all() -> Vec<Design> {
    vec![
        tree("one choice of 3", Shape { stages: 1, options: 3, own: 4, shared: 2, spread: 1.0 }),
        tree("one choice of 8", Shape { stages: 1, options: 8, own: 5, shared: 2, spread: 1.0 }),
        tree("steep options", Shape { stages: 1, options: 6, own: 7, shared: 3, spread: 8.0 }),
        tree("three choices of 5", Shape { stages: 3, options: 5, own: 3, shared: 2, spread: 3.0 }),
        tree("five choices of 4", Shape { stages: 5, options: 4, own: 3, shared: 1, spread: 2.0 }),
    ]
}

struct Shape {
    /// The choices.
    stages: usize,
    /// The options of each.
    options: usize,
    /// The variables under each option.
    own: usize,
    /// The variables that always exist.
    shared: usize,
    /// The most by which one option is steeper than another.
    spread: f64,
}

/// What one variable adds to the cost.
enum Term {
    /// A floor for each option, of which one is 0.
    Floors(Vec<f64>),
    Bowl {
        centre: f64,
        steepness: f64,
    },
}

fn tree(name: &'static str, shape: Shape) -> Design {
    let dice = &mut Dice::new(name.len() as u64);
    let bowl = |steepness: f64, dice: &mut Dice| Term::Bowl {
        centre: dice.between(0.1, 0.9),
        steepness: steepness * dice.between(0.3, 1.7),
    };
    let mut terms = Vec::from_iter((0..shape.shared).map(|_| bowl(2.0, dice)));
    let mut conditions = Vec::new();
    for _ in 0..shape.stages {
        let (choice, best) = (terms.len(), dice.below(shape.options));
        let floor = |option| if option == best { 0.0 } else { dice.between(0.1, 0.8) };
        terms.push(Term::Floors((0..shape.options).map(floor).collect()));
        for option in 0..shape.options {
            let steepness = shape.spread.powf(dice.unit());
            for _ in 0..shape.own {
                conditions.push(Condition { variable: terms.len(), choice, option });
                terms.push(bowl(steepness, dice));
            }
        }
    }
    let variable = |term: &Term| match term {
        Term::Floors(floors) => Variable::Choice(floors.len()),
        Term::Bowl { .. } => Variable::Real(0.0, 1.0),
    };
    let variables = terms.iter().map(variable).collect();
    let simulate = move |x: &[f64]| {
        let mut cost = 1.0;
        for (term, &x) in terms.iter().zip(x).filter(|(_, x)| !x.is_nan()) {
            cost += match term {
                Term::Floors(floors) => floors[x as usize],
                Term::Bowl { centre, steepness } => steepness * (x - centre).powi(2),
            };
        }
        Some(Response { objectives: vec![cost], limits: Vec::new() })
    };
    Design { name, variables, conditions, best: Best::Least(1.0), simulate: Box::new(simulate) }
}
