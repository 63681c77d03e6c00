//! Moving a candidate along the axes of its space to where it promises most.

use std::borrow::{Borrow, BorrowMut};

use super::climb::climb;
use super::fit::Fit;
use super::table::features;
use crate::space::place_at_shares;
use crate::{Owned, Rng, SearchSpace};

/// A feature that is placed further than this from where it was wanted has been rounded.
const ROUNDING: f64 = 1e-9;

/// Moves `point` along its axes to a peak of the promise.
pub fn refined<S: SearchSpace>(
    space: &S,
    mut point: Owned<S>,
    fit: &Fit,
    rng: &mut Rng,
) -> Owned<S> {
    let mut at = features(space, point.borrow());
    let mut feature_of_axis = features_of_axes(space, point.borrow(), &at, rng);
    loop {
        let free = Vec::from_iter(feature_of_axis.iter().flatten().copied());
        let peak = climb(fit, &at, &free);
        place_at_shares(space, point.borrow_mut(), rng, |index, axis, _| {
            Some(axis.share_at_feature(peak[feature_of_axis[index]?]))
        });
        // Integers have been rounded, which the reals may be able to make up for.
        at = features(space, point.borrow());
        let mut rounded = 0;
        for feature in &mut feature_of_axis {
            rounded += usize::from(
                feature.take_if(|&mut it| (at[it] - peak[it]).abs() > ROUNDING).is_some(),
            );
        }
        if rounded == 0 || rounded == free.len() {
            return point;
        }
    }
}

/// For each axis of a `point` with these features, the feature that changes along it, if just one does.
fn features_of_axes<S: SearchSpace>(
    space: &S,
    point: &S::Point,
    at: &[f64],
    rng: &mut Rng,
) -> Vec<Option<usize>> {
    let mut found = Vec::new();
    for (moved, axis) in space.axes(point).iter().enumerate() {
        if axis.is_fixed() {
            found.push(None);
            continue;
        }
        let (mut probe, far_end) = (point.to_owned(), f64::from(axis.share() < 0.5));
        place_at_shares(space, probe.borrow_mut(), rng, |index, _, _| {
            (index == moved).then_some(far_end)
        });
        found.push(only_difference(at, &features(space, probe.borrow())));
    }
    found
}

fn only_difference(a: &[f64], b: &[f64]) -> Option<usize> {
    let mut differences = (0..a.len()).filter(|&index| a[index] != b[index]);
    differences.next().filter(|_| differences.next().is_none())
}
