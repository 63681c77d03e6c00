//! Non-dominated sorting, and the crowding distance.

use std::cmp::Ordering;

use super::Cloud;
use crate::{Cost, Point, Solution};

/// The successive fronts of `solutions`, each in order of rank. Each member of a later one is
/// dominated by one of the front before. This is the efficient sort of Zhang et al. (2015).
pub fn fronts<P: ?Sized + Point, C: Cost>(
    mut solutions: Vec<Solution<P, C>>,
) -> Vec<Vec<Solution<P, C>>> {
    solutions.sort_by(|a, b| a.score().cmp(b.score()));
    let mut fronts: Vec<Vec<Solution<P, C>>> = Vec::new();
    for solution in solutions {
        let dominates =
            |it: &Solution<P, C>| it.score().dominance(solution.score()) == Some(Ordering::Less);
        let depth = fronts.partition_point(|front| front.iter().rev().any(dominates));
        match fronts.get_mut(depth) {
            Some(front) => front.push(solution),
            None => fronts.push(vec![solution]),
        }
    }
    fronts
}

impl Cloud {
    /// For each row, the sum over the objectives of the gap between its two neighbours, as a share of
    /// the range. It is infinite at an end.
    #[inline]
    pub fn crowding_distances(&self) -> Vec<f64> {
        let (shares, mut distances) = (self.in_shares(&self.scale(), 1.0), vec![0.0; self.len()]);
        for objective in 0..self.objectives {
            let (at, mut order) = (|row| shares.row(row)[objective], Vec::from_iter(0..self.len()));
            order.sort_by(|&a, &b| at(a).total_cmp(&at(b)));
            order.windows(3).for_each(|rows| distances[rows[1]] += at(rows[2]) - at(rows[0]));
            for &end in order.first().into_iter().chain(order.last()) {
                distances[end] = f64::INFINITY;
            }
        }
        distances
    }
}
