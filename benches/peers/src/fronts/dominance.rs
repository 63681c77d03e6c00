//! Dominance among many points, by a k-d tree: the runs on one problem can hold a million.

use super::measure::corner;
use super::{Front, Values};

const LEAF: usize = 16;

/// The finite points that no other dominates, each once, in lexicographic order.
pub fn non_dominated(mut points: Vec<Values>, count: usize) -> Front {
    points.retain(|point| point.iter().all(|value| value.is_finite()));
    points.sort_unstable_by(|a, b| a.partial_cmp(b).expect("the values are finite"));
    points.dedup();
    let mut arranged = points.clone();
    let tree = Tree::new(&mut arranged, count);
    points.retain(|point| !tree.dominates(point));
    points
}

/// Points, halved by each objective in turn.
pub struct Tree<'a> {
    /// The best of each objective, by which a search can pass over all of the points.
    ideal: Values,
    points: &'a [Values],
    halves: Option<Box<[Tree<'a>; 2]>>,
}

impl<'a> Tree<'a> {
    /// Rearranges `points`, which have `count` objectives.
    pub fn new(points: &'a mut [Values], count: usize) -> Self {
        Self::split(points, 0, count)
    }

    fn split(points: &'a mut [Values], axis: usize, count: usize) -> Self {
        if points.len() <= LEAF {
            return Self { ideal: corner(points, f64::min), points, halves: None };
        }
        let middle = points.len() / 2;
        points.select_nth_unstable_by(middle, |a, b| a[axis].total_cmp(&b[axis]));
        let (low, high) = points.split_at_mut(middle);
        let halves = [low, high].map(|half| Self::split(half, (axis + 1) % count, count));
        let ideal = corner(&[halves[0].ideal, halves[1].ideal], f64::min);
        Self { ideal, points: &[], halves: Some(Box::new(halves)) }
    }

    fn halves(&self) -> &[Self] {
        self.halves.as_ref().map_or(&[], |halves| &halves[..])
    }

    fn dominates(&self, target: &Values) -> bool {
        covers(&self.ideal, target)
            && (self.points.iter().any(|point| covers(point, target) && point != target)
                || self.halves().iter().any(|half| half.dominates(target)))
    }

    /// Lowers `target` along `axis` for as long as some point is nowhere worse than it.
    pub fn sink(&self, target: &mut Values, axis: usize) {
        if covers(&self.ideal, target) {
            for point in self.points {
                if covers(point, target) {
                    target[axis] = point[axis];
                }
            }
            self.halves().iter().for_each(|half| half.sink(target, axis));
        }
    }
}

/// Whether `a` is nowhere worse than `b`. It does not branch, as the outcomes are hard to predict.
fn covers(a: &Values, b: &Values) -> bool {
    a.iter().zip(b).fold(true, |all, (a, b)| all & (a <= b))
}

#[cfg(test)]
mod tests {
    use super::super::Reading;
    use super::*;
    use crate::problems::generate::Draws;

    #[test]
    fn the_filter_agrees_with_comparing_every_pair() {
        let mut draws = Draws::new(1);
        for count in [2, 3, 5] {
            // Whole numbers near a plane give large fronts, with ties and copies.
            let mut point = |_| {
                let mut genes = draws.integers(count, 0..=30);
                genes[0] = genes[0] / 8 - genes[1..].iter().sum::<i32>();
                Reading::of(genes.into_iter().map(f64::from)).values
            };
            let points: Vec<Values> = (0..600).map(&mut point).collect();
            let beaten =
                |b: &Values| points.iter().any(|a| a != b && (0..count).all(|i| a[i] <= b[i]));
            let mut expected: Front = points.iter().copied().filter(|b| !beaten(b)).collect();
            expected.sort_by(|a, b| a.partial_cmp(b).unwrap());
            expected.dedup();
            assert!((LEAF..600).contains(&expected.len()));
            assert_eq!(non_dominated(points, count), expected);
        }
    }

    #[test]
    fn points_that_are_not_finite_are_left_out() {
        let points = [[f64::NAN, 0.0], [1.0, 1.0], [0.0, f64::INFINITY]];
        let points = points.map(|point| Reading::of(point).values);
        assert_eq!(non_dominated(points.to_vec(), 2), [points[1]]);
    }
}
