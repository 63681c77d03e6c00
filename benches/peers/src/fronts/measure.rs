//! Hypervolume, measured with none of microbat's code.

use std::array::from_fn;

use genoxide::Objective::Minimize;
use genoxide::multi::indicator::hypervolume;

use super::dominance::{Tree, non_dominated};
use super::{Front, MOST_OBJECTIVES, Problem, Reading, Values};
use crate::problems::generate::Draws;

/// The points of a three-objective front that genoxide measures at a time.
const SLAB: usize = 500;
/// The samples of an estimate. All fronts get the same ones, so most of the error cancels.
const SAMPLES: u32 = 50_000;

/// The scale on which the fronts of one problem are scored.
pub struct Gauge {
    count: usize,
    ideal: Values,
    reference: Values,
    unit: f64,
}

impl Gauge {
    /// The problem's own yardstick, or else one from the union of all the `fronts` to be scored.
    pub fn new<'a>(problem: &Problem, fronts: impl IntoIterator<Item = &'a Front>) -> Self {
        let count = problem.count;
        let union = non_dominated(fronts.into_iter().flatten().copied().collect(), count);
        let ideal = corner(&union, f64::min);
        if let Some((reference, unit)) = &problem.yardstick {
            let reference = Reading::of(reference.iter().copied()).values;
            return Self { count, ideal, reference, unit: *unit };
        }
        let spans = spans(&union);
        let reference = Reading::of((0..count).map(|i| ideal[i] + 1.1 * spans[i])).values;
        let gauge = Self { count, ideal, reference, unit: 1.0 };
        Self { unit: gauge.score(&union), ..gauge }
    }

    /// The hypervolume of `front`, as a share of the volume that counts as 1.
    pub fn score(&self, front: &[Values]) -> f64 {
        let mut inside = front.to_vec();
        inside.retain(|point| (0..self.count).all(|i| point[i] < self.reference[i]));
        if inside.is_empty() {
            0.0
        } else if self.count <= 3 {
            exact_volume(&inside, &self.reference, self.count) / self.unit
        } else {
            self.estimate(&mut inside) / self.unit
        }
    }

    /// Monte Carlo over all objectives but the first, along which the depth is exact.
    fn estimate(&self, front: &mut [Values]) -> f64 {
        let (tree, mut draws) = (Tree::new(front, self.count), Draws::new(0));
        let mut depth = |_| {
            let mut sample = self.reference;
            for (value, &ideal) in sample[..self.count].iter_mut().zip(&self.ideal).skip(1) {
                *value = draws.real(ideal..=*value);
            }
            tree.sink(&mut sample, 0);
            self.reference[0] - sample[0]
        };
        let base: f64 = (1..self.count).map(|i| self.reference[i] - self.ideal[i]).product();
        base * (0..SAMPLES).map(&mut depth).sum::<f64>() / f64::from(SAMPLES)
    }
}

/// The ideal point with `f64::min`, or the nadir with `f64::max`. It is NaN if there are no points.
pub(super) fn corner(points: &[Values], pick: impl Fn(f64, f64) -> f64) -> Values {
    let merge = |all: Values, point: &Values| from_fn(|i| pick(all[i], point[i]));
    points.iter().fold([f64::NAN; MOST_OBJECTIVES], merge)
}

/// The range of each objective on a front, or 1 where it has none.
///
/// A point can be a hair better than all others in one objective and dreadful in the rest. So a
/// value is ignored if it is over twice as far from the best as the 95th percentile is.
pub(super) fn spans(front: &[Values]) -> Values {
    let ideal = corner(front, f64::min);
    from_fn(|i| {
        let mut gaps: Vec<f64> = front.iter().map(|point| point[i] - ideal[i]).collect();
        gaps.retain(|&gap| gap > 0.0);
        gaps.sort_unstable_by(f64::total_cmp);
        let Some(usual) = gaps.get(gaps.len() * 19 / 20) else { return 1.0 };
        gaps[gaps.partition_point(|&gap| gap <= 2.0 * usual) - 1]
    })
}

/// genoxide's hypervolume, for two or three objectives and no point beyond `reference`.
pub(super) fn exact_volume(front: &[Values], reference: &Values, count: usize) -> f64 {
    let [right, back, top, ..] = *reference;
    if count == 2 {
        let flat: Vec<_> = front.iter().map(|point| [point[0], point[1]]).collect();
        return hypervolume(&flat, &[right, back], &[Minimize; 2]);
    }
    // genoxide's time is quadratic in the points, so it gets a slab at a time. Of the points
    // below a slab, only those that shape their shadow on its floor matter.
    let mut rising = front.to_vec();
    rising.sort_unstable_by(|a, b| a[2].total_cmp(&b[2]));
    let (mut shadow, mut volume) = (Front::new(), 0.0);
    for (index, slab) in rising.chunks(SLAB).enumerate() {
        let ceiling = rising.get((index + 1) * SLAB).map_or(top, |next| next[2]);
        let floor = shadow.iter().map(|point| [point[0], point[1], slab[0][2]]);
        let points: Vec<_> = floor.chain(slab.iter().map(|&[x, y, z, ..]| [x, y, z])).collect();
        volume += hypervolume(&points, &[right, back, ceiling], &[Minimize; 3]);
        shadow.extend(slab.iter().map(|&[x, y, ..]| Reading::of([x, y]).values));
        shadow = non_dominated(shadow, 2);
    }
    volume
}

#[cfg(test)]
mod tests {
    use super::super::Objectives;
    use super::*;

    fn problem(count: usize) -> Problem {
        Problem::new("any", count, Objectives::Bits(1, Box::new(|_| Reading::default())))
    }

    fn front<const M: usize>(points: &[[f64; M]]) -> Front {
        points.iter().map(|&point| Reading::of(point).values).collect()
    }

    /// Our volume of points on a sphere, over genoxide's of all of them at once.
    fn ratio_on_sphere<const M: usize>(size: usize) -> f64 {
        let mut draws = Draws::new(2);
        let mut point = |_| {
            let direction: [f64; M] = from_fn(|_| draws.real(0.0..=1.0));
            direction.map(|x| x / direction.iter().map(|x| x * x).sum::<f64>().sqrt())
        };
        let points: Vec<_> = (0..size).map(&mut point).collect();
        let yardstick = Some((vec![1.1; M], hypervolume(&points, &[1.1; M], &[Minimize; M])));
        let front = front(&points);
        Gauge::new(&Problem { yardstick, ..problem(M) }, [&front]).score(&front)
    }

    #[test]
    fn slabs_add_up_to_the_whole() {
        assert!((ratio_on_sphere::<3>(3 * SLAB + 7) - 1.0).abs() < 1e-12);
    }

    #[test]
    fn the_estimate_is_near_the_exact_volume() {
        assert!((ratio_on_sphere::<5>(40) - 1.0).abs() < 0.01);
    }

    #[test]
    fn the_union_scores_one_and_an_empty_front_nothing() {
        let fronts = [front(&[[0.0, 10.0]]), front(&[[10.0, 0.0], [50.0, 50.0]]), Front::new()];
        let gauge = Gauge::new(&problem(2), &fronts);
        // From (11, 11), each end has a strip of 11, and they share a square of 1.
        assert_eq!(
            fronts.each_ref().map(|front| gauge.score(front)),
            [11.0 / 21.0, 11.0 / 21.0, 0.0]
        );
        assert_eq!(Gauge::new(&problem(5), []).score(&[]), 0.0);
        assert_eq!(Gauge::new(&problem(2), &fronts[..1]).score(&fronts[0]), 1.0);
    }

    #[test]
    fn an_outlier_does_not_stretch_the_range() {
        let mut points: Vec<_> = (0..=100).map(|x| [f64::from(x), f64::from(100 - x)]).collect();
        points.push([-1.0, 1e9]);
        assert_eq!(spans(&front(&points))[..2], [101.0, 100.0]);
    }
}
