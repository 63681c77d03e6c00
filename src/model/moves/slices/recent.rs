//! The values that each variable has lately left. They have been good, and so may be again.

use crate::Rng;
use crate::model::spaces::SliceSpace;
use crate::space::remember;

#[derive(Default)]
pub struct Recent {
    /// It is empty on an order, whose moves do not choose values.
    values: Vec<[i64; 4]>,
    /// Whether each variable has changed in this walk.
    has_moved: Vec<bool>,
}

impl Recent {
    /// Goes on with the `values` of earlier walks, if there are any.
    pub fn new<S: SliceSpace>(mut values: Vec<[i64; 4]>, point: &S::Point) -> Self {
        if !S::IS_ORDER && values.len() != point.len() {
            values = point.iter().map(|&value| [S::number(value); 4]).collect();
        }
        Self { values, has_moved: vec![false; point.len()] }
    }

    pub fn is_kept(&self) -> bool {
        !self.has_moved.is_empty()
    }

    /// Notes that `variable` leaves this `value`.
    #[inline]
    pub fn note(&mut self, variable: usize, value: i64) {
        self.has_moved[variable] = true;
        if let Some(values) = self.values.get_mut(variable) {
            remember(values, value);
        }
    }

    #[inline]
    pub fn pick(&self, variable: usize, rng: &mut Rng) -> Option<i64> {
        self.values.get(variable).map(|values| values[rng.below(values.len())])
    }

    /// The share of these `variables` that have changed in this walk.
    pub fn moved_share(&self, variables: impl ExactSizeIterator<Item = usize>) -> f64 {
        let count = variables.len().max(1);
        variables.filter(|&variable| self.has_moved[variable]).count() as f64 / count as f64
    }

    pub fn into_values(self) -> Vec<[i64; 4]> {
        self.values
    }
}
