//! Solutions as points in the space of their objectives, and the scale that makes those comparable.

use std::borrow::Borrow;

use super::loss;
use crate::{Cost, Point, Solution};

/// The losses of some solutions, row by row.
#[derive(Clone, Debug, PartialEq)]
pub struct Cloud {
    pub objectives: usize,
    pub losses: Vec<f64>,
}

/// The least loss in each objective, and half the way from there to the greatest, which unlike the
/// whole way cannot overflow.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct Scale {
    pub low: Vec<f64>,
    pub radius: Vec<f64>,
}

impl Scale {
    /// Where a `loss` lies, from 0 at the least to 1 at the greatest.
    #[inline]
    pub fn share(&self, objective: usize, loss: f64) -> f64 {
        (loss / 2.0 - self.low[objective] / 2.0) / self.radius[objective].max(f64::MIN_POSITIVE)
    }
}

impl Cloud {
    pub fn of<P: ?Sized + Point, C: Cost>(
        solutions: impl IntoIterator<Item: Borrow<Solution<P, C>>>,
    ) -> Self {
        let mut losses = Vec::new();
        for solution in solutions {
            losses.extend((0..C::OBJECTIVES).map(|index| loss(solution.borrow().score(), index)));
        }
        Self { objectives: C::OBJECTIVES, losses }
    }

    pub fn len(&self) -> usize {
        self.losses.len() / self.objectives
    }

    pub fn rows(&self) -> std::slice::ChunksExact<'_, f64> {
        self.losses.chunks_exact(self.objectives)
    }

    #[inline]
    pub fn row(&self, index: usize) -> &[f64] {
        &self.losses[index * self.objectives..][..self.objectives]
    }

    /// The scale of its finite losses.
    pub fn scale(&self) -> Scale {
        let extent = |objective: usize| {
            let finite = self.rows().map(|row| row[objective]).filter(|loss| loss.is_finite());
            let ends = finite.map(|loss| (loss, loss)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
            ends.map_or((0.0, 0.0), |(low, high)| (low, high / 2.0 - low / 2.0))
        };
        let (low, radius) = (0..self.objectives).map(extent).unzip();
        Scale { low, radius }
    }

    /// Each loss as its share of `scale`, but no further outside it than `margin`.
    #[inline]
    pub fn in_shares(&self, scale: &Scale, margin: f64) -> Self {
        let share = |(index, &loss)| scale.share(index, loss).clamp(-margin, 1.0 + margin);
        let losses = self.rows().flat_map(|row| row.iter().enumerate().map(share)).collect();
        Self { losses, ..*self }
    }

    /// The row whose worst share of the scale is least; of equals, that with the least sum.
    #[inline]
    pub fn most_balanced(&self) -> Option<usize> {
        let regret = |row: &[f64]| (row.iter().copied().fold(-1.0, f64::max), row.iter().sum());
        let regrets: Vec<(f64, f64)> =
            self.in_shares(&self.scale(), 1.0).rows().map(regret).collect();
        (0..self.len()).reduce(|a, b| if regrets[b] < regrets[a] { b } else { a })
    }
}
