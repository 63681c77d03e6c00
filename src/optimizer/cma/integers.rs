//! Integer variables, as in LB+IC-CMA-ES (Marty, Hansen, Auger, Semet and Héron, 2024): a lower
//! bound on their deviations, and centring of the parents that changed them.

use super::gaussian::{Draw, Gaussian, effective_parents};

/// The least deviation of an integer among few variables, at which it still changes now and then.
const LEAST_WHOLE_DEVIATION: f64 = 0.2;

/// The least deviation of an integer, in a run with so many `variables` and `children`.
///
/// The bound falls as the variables grow. Otherwise most children would change some integer, and
/// the ranking would say nothing of the reals.
pub(super) fn least_deviation(variables: usize, children: usize) -> f64 {
    (effective_parents(children) / variables as f64).min(LEAST_WHOLE_DEVIATION)
}

/// Moves each of the `parents` that changed one of the `integers` to the value that was evaluated.
///
/// Such a draw usually lies just past the middle between two values, which would hardly pull the
/// mean across.
pub(super) fn centre(gaussian: &Gaussian, integers: &[usize], parents: &mut [Draw]) {
    let mut changes = vec![Vec::new(); parents.len()];
    for &variable in integers {
        let drawn: Vec<f64> = parents.iter().map(|it| gaussian.position(it, variable)).collect();
        let centred = centred(&drawn, libm::round(gaussian.mean[variable]));
        for (parent, position) in centred.into_iter().enumerate() {
            if position != drawn[parent] {
                changes[parent].push((variable, position));
            }
        }
    }
    for (parent, changes) in parents.iter_mut().zip(changes) {
        if !changes.is_empty() {
            gaussian.relocate(parent, &changes);
        }
    }
}

/// The `drawn` positions, with those that do not round to the `current` value rounded. The others
/// move towards that value, where that helps to keep the average as it was.
fn centred(drawn: &[f64], current: f64) -> Vec<f64> {
    let is_changed = |position: f64| libm::round(position) != current;
    let changed = drawn.iter().filter(|&&position| is_changed(position));
    let bias: f64 = changed.map(|&position| libm::round(position) - position).sum();

    let can_offset = |position: f64| !is_changed(position) && (current - position) * bias < 0.0;
    let offsetting = drawn.iter().filter(|&&position| can_offset(position));
    let room: f64 = offsetting.map(|&position| current - position).sum();

    let centre = |&position: &f64| {
        if is_changed(position) {
            libm::round(position)
        } else if can_offset(position) {
            position + (-bias / room).min(1.0) * (current - position)
        } else {
            position
        }
    };
    drawn.iter().map(centre).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn changed_values_are_rounded_and_the_others_offset_that_as_far_as_they_can() {
        assert_eq!(centred(&[3.25, 2.875], 3.0), [3.25, 2.875]);
        assert_eq!(centred(&[3.75, 3.25, 3.25, 2.875], 3.0), [4.0, 3.125, 3.125, 2.875]);
        assert_eq!(centred(&[2.375, 2.875, 3.25], 3.0), [2.0, 3.0, 3.25]);
    }
}
