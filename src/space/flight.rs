//! How a bat flies through bit strings and permutations.

use std::borrow::BorrowMut;
use std::f64::consts::FRAC_PI_2;

use super::{Owned, SearchSpace};
use crate::Rng;

/// Past this speed a bit would flip nearly every time.
const TOP_SPEED: f64 = 6.0;

/// The most neighbours that one flight tries, and the most variables over all of them.
const MOST_NEIGHBOURS: usize = 8;
const MOST_VARIABLES: usize = 1 << 16;

/// The binary flight of Mirjalili, Mirjalili and Yang.
pub(super) fn by_flips(
    bat: &[bool],
    velocity: &mut Vec<f64>,
    best: &[bool],
    frequency: f64,
    pulse_rate: f64,
    rng: &mut Rng,
) -> Vec<bool> {
    velocity.resize(bat.len(), 0.0);
    let fly = |((&own, &best), speed): ((&bool, &bool), &mut f64)| {
        let pull = frequency * f64::from(i8::from(own) - i8::from(best));
        *speed = (*speed + pull).clamp(-TOP_SPEED, TOP_SPEED);
        if (own == best && *speed == 0.0) || !rng.chance(pulse_rate) {
            return best;
        }
        own != rng.chance(libm::atan(FRAC_PI_2 * speed.abs()) / FRAC_PI_2)
    };
    bat.iter().zip(best).zip(velocity).map(fly).collect()
}

/// The discrete flight of Osaba et al.
pub(super) fn to_neighbours<S: SearchSpace>(
    space: &S,
    bat: &S::Point,
    best: &S::Point,
    rng: &mut Rng,
) -> Vec<Owned<S>> {
    let speed = 1 + rng.below(space.distance(bat, best));
    let moves = if 2 * speed < space.size() { 1 } else { 2 };
    let most = (MOST_VARIABLES / space.size().max(1)).clamp(1, MOST_NEIGHBOURS);
    let neighbour = |_| {
        let mut point = bat.to_owned();
        (0..moves).for_each(|_| space.mutate(point.borrow_mut(), rng));
        point
    };
    (0..speed.min(most)).map(neighbour).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::PermutationSpace;

    #[test]
    fn bits_gather_speed_where_they_differ_and_flip_by_the_transfer_function() {
        let (rng, mut velocity) = (&mut Rng::new(0), Vec::new());
        for speed in [4.0, TOP_SPEED] {
            by_flips(&[true, false, true], &mut velocity, &[false, true, true], 4.0, 1.0, rng);
            assert_eq!(velocity, [speed, -speed, 0.0]);
        }
        // At a speed of 2 / pi, half of the bits flip; of the rest, some copy the best.
        let (bat, best) = (vec![true; 40_000], vec![false; 40_000]);
        for (pulse_rate, due) in [(1.0, 20_000), (0.5, 10_000)] {
            let point = by_flips(&bat, &mut Vec::new(), &best, 1.0 / FRAC_PI_2, pulse_rate, rng);
            assert!(point.iter().filter(|&&bit| bit).count().abs_diff(due) < 400);
        }
    }

    #[test]
    fn a_bat_tries_up_to_as_many_neighbours_as_it_is_far_from_the_best() {
        let (space, rng) = (PermutationSpace::new(20), &mut Rng::new(0));
        let best = Vec::from_iter(0..20);
        for (distance, most) in [(0, 1), (3, 3), (20, MOST_NEIGHBOURS)] {
            let mut bat = best.clone();
            bat[..distance].rotate_left(distance.min(1));
            let tries = (0..300).map(|_| to_neighbours(&space, &bat, &best, rng).len());
            assert!(std::collections::BTreeSet::from_iter(tries).into_iter().eq(1..=most));
        }
    }
}
