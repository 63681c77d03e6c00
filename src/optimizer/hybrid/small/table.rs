//! The trials as plain numbers, so that the models need no generic code.

use crate::front::loss;
use crate::space::ABSENT;
use crate::{Cost, SearchSpace, Solution};

/// A model takes an absent variable to be in the middle of its range. Options of a choice then stay
/// near enough to share what is learnt of their common variables.
const MIDDLE: f64 = 0.5;

#[derive(Clone)]
pub struct Table {
    /// Best first.
    pub rows: Vec<Row>,
    /// Whether the losses are the objectives' own values, and not just their order.
    pub has_values: bool,
}

#[derive(Clone)]
pub struct Row {
    pub features: Vec<f64>,
    /// A number that rises with the trial's rank, and that equal trials share.
    pub rank: f64,
    /// There are none if the evaluation failed, or gave a number that is not finite.
    pub numbers: Option<Numbers>,
}

#[derive(Clone)]
pub struct Numbers {
    /// For each objective, a number to minimise.
    pub losses: Vec<f64>,
    /// Each holds at 0 or below.
    pub constraints: Vec<f64>,
}

impl Row {
    /// The losses, if the trial meets every constraint.
    pub fn feasible_losses(&self) -> Option<&[f64]> {
        let numbers = self.numbers.as_ref()?;
        numbers.is_feasible().then_some(&numbers.losses)
    }
}

impl Table {
    /// The table of `trials`, which are best first.
    pub fn new<S: SearchSpace, C: Cost>(space: &S, trials: &[Solution<S::Point, C>]) -> Self {
        let best = trials.first().and_then(|best| best.score().cost());
        let is_constrained = best.is_some_and(|cost| cost.exact_violation().is_some());
        // Of a tuple, only the order is known.
        let has_values = C::OBJECTIVES > 1 || C::LEVELS == 1 + usize::from(is_constrained);
        let mut rows: Vec<Row> = Vec::with_capacity(trials.len());
        for (index, trial) in trials.iter().enumerate() {
            let is_tie = index > 0 && trials[index - 1].score() == trial.score();
            let rank = if is_tie { rows[index - 1].rank } else { index as f64 };
            let mut numbers = Numbers { losses: Vec::new(), constraints: Vec::new() };
            match trial.score().cost() {
                Some(cost) if has_values => {
                    for objective in 0..C::OBJECTIVES {
                        numbers.losses.push(loss(trial.score(), objective));
                    }
                    for index in 0..if is_constrained { C::CONSTRAINTS } else { 0 } {
                        numbers.constraints.push(cost.constraint(index).max(f64::MIN));
                    }
                }
                Some(_) => numbers.losses.push(rank),
                None => numbers.losses.push(f64::NAN),
            }
            rows.push(Row {
                features: features(space, trial.point()),
                rank,
                numbers: numbers.if_finite(),
            });
        }
        Self { rows, has_values }
    }

    pub fn features(&self) -> usize {
        self.rows[0].features.len()
    }

    pub fn into_features(self) -> Vec<Vec<f64>> {
        self.rows.into_iter().map(|row| row.features).collect()
    }

    /// Whether a `feature` is a whole number wherever it exists.
    pub fn is_label(&self, feature: usize) -> bool {
        let values = self.rows.iter().map(|row| row.features[feature]);
        let mut present = values.filter(|&value| value != MIDDLE).peekable();
        present.peek().is_some() && present.all(|value| value.fract() == 0.0)
    }

    pub fn is_front(&self) -> bool {
        self.rows.iter().flat_map(|row| &row.numbers).any(|numbers| numbers.losses.len() > 1)
    }

    /// Whether any trial has broken a constraint.
    pub fn has_violations(&self) -> bool {
        self.rows.iter().flat_map(|row| &row.numbers).any(|numbers| !numbers.is_feasible())
    }

    /// How many trials tie with the best, if that is feasible and has one objective.
    pub fn plateau(&self) -> usize {
        let ties =
            self.rows.iter().take_while(|row| row.rank == 0.0 && row.feasible_losses().is_some());
        if self.is_front() { 0 } else { ties.count() }
    }

    /// Makes so many of the `best` trials look like the middle one of the others, so that a model turns to those.
    pub fn give_up(&mut self, best: usize) {
        let (best, others) = self.rows.split_at_mut(best);
        let Some(middle) = others.get(others.len() / 2) else { return };
        for row in best {
            row.rank = middle.rank;
            if let Some((ours, theirs)) = row.numbers.as_mut().zip(middle.numbers.as_ref()) {
                ours.losses[0] = ours.losses[0].max(theirs.losses[0]);
            }
        }
    }
}

impl Numbers {
    pub fn is_feasible(&self) -> bool {
        self.constraints.iter().all(|&amount| amount <= 0.0)
    }

    fn if_finite(self) -> Option<Self> {
        self.losses.iter().chain(&self.constraints).all(|number| number.is_finite()).then_some(self)
    }
}

/// The features of `point`, as the models see them.
pub fn features<S: SearchSpace>(space: &S, point: &S::Point) -> Vec<f64> {
    let mut features = space.features(point);
    for feature in &mut features {
        if *feature == ABSENT {
            *feature = MIDDLE;
        }
    }
    features
}
