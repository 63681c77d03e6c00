//! Children of points that are near each other on the front.

use std::borrow::{Borrow, BorrowMut};

use super::normalisation::Normalisation;
use super::weights::any_reference;
use crate::front::Front;
use crate::space::Axis;
use crate::{Cost, Owned, Point, Rng, SearchSpace, Solution};

/// A mate is from 2 to this power of the way across the front, to all of it.
const NEAREST_MATE: f64 = -6.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Operator {
    Crossover,
    Graft,
    Approach,
    /// A parent moves by a share of the difference between two others, as in differential evolution.
    Difference,
}

/// A point from anywhere on the front, and then so many `mates`, which are near it as often as far.
pub fn family<P: ?Sized + Point, C: Cost>(
    front: &Front<P, C>,
    scale: &Normalisation,
    mates: usize,
    rng: &mut Rng,
) -> Vec<Solution<P, C>> {
    let here = any_reference(C::OBJECTIVES, rng);
    let member = |nth: usize| {
        let share = if nth == 0 { 0.0 } else { libm::exp2(NEAREST_MATE * rng.unit()) };
        let mut there = any_reference(C::OBJECTIVES, rng);
        for (there, here) in there.iter_mut().zip(&here) {
            *there = here + share * (*there - here);
        }
        Some(scale.chebyshev(&there).least_on(front)?.1.clone())
    };
    (0..=mates).filter_map(member).collect()
}

/// Two children of the first of a `family` with each of the others, but none that is a copy.
pub fn breed<S: SearchSpace, C: Cost>(
    operator: Operator,
    space: &S,
    family: &[Solution<S::Point, C>],
    rng: &mut Rng,
) -> Vec<Owned<S>> {
    let mut children: Vec<Owned<S>> = Vec::new();
    for [a, b] in (1..family.len()).flat_map(|mate| [[0, mate], [mate, 0]]) {
        let (parent, mate) = (family[a].point(), family[b].point());
        let mut child = parent.to_owned();
        match operator {
            Operator::Crossover => child = space.crossover(parent, mate, rng),
            Operator::Graft => space.graft(child.borrow_mut(), mate, &[parent, mate], rng),
            Operator::Approach => space.approach(child.borrow_mut(), mate, 0.5 * rng.unit(), rng),
            Operator::Difference => {
                let other = family[(b + 1 + rng.below(family.len() - 1)) % family.len()].point();
                let share = 2.0 * rng.unit() - 1.0;
                let axes =
                    space.axes(parent).into_iter().zip(space.axes(mate)).zip(space.axes(other));
                let mut positions = axes.map(|((axis, to), from)| shifted(axis, [from, to], share));
                space.place(child.borrow_mut(), &mut positions, rng);
            }
        }
        // Only the latest are compared, so that a large batch takes linear time.
        let siblings = children.iter().rev().take(16).map(Borrow::borrow);
        if [parent, mate].into_iter().chain(siblings).all(|other| other != child.borrow()) {
            children.push(child);
        }
    }
    children
}

/// The position on `axis` after a `share` of the way between two other points.
fn shifted(axis: Axis, [from, to]: [Axis; 2], share: f64) -> f64 {
    // A whole number is measured from its own point, so only the bounds are in common.
    let position = if axis.is_whole {
        (axis.at + share * ((to.at - to.low) - (from.at - from.low))).round()
    } else {
        axis.at + (share * to.at - share * from.at)
    };
    position.max(axis.low).min(axis.high)
}
