//! The gaps in a front.

use crate::Rng;

/// The most corners that are drawn.
const MOST_CORNERS: usize = 48;

/// Some *corners* of a `front`, within the `reference`. No member is below a corner in every objective,
/// so the whole box between a corner and a new point below it adds to the hypervolume.
pub fn corners(front: &[Vec<f64>], reference: &[f64], rng: &mut Rng) -> Vec<Vec<f64>> {
    let mut corners: Vec<Vec<f64>> = Vec::new();
    let mut objectives = Vec::from_iter(0..reference.len());
    for _ in 0..(2 * front.len() * reference.len()).min(MOST_CORNERS) {
        let mut corner = front[rng.below(front.len())].clone();
        rng.shuffle(&mut objectives);
        for &raised in &objectives {
            let blocks = |member: &&Vec<f64>| {
                (0..corner.len()).all(|other| other == raised || member[other] < corner[other])
            };
            let blockers = front.iter().filter(blocks).map(|member| member[raised]);
            corner[raised] = blockers.fold(reference[raised], f64::min);
        }
        if !corners.contains(&corner) {
            corners.push(corner);
        }
    }
    corners
}

/// Adds `point` to a `front`, unless a member is as good, and drops those that it beats.
pub fn offer(front: &mut Vec<Vec<f64>>, point: Vec<f64>) {
    let covers = |a: &[f64], b: &[f64]| a.iter().zip(b).all(|(a, b)| a <= b);
    if !front.iter().any(|member| covers(member, &point)) {
        front.retain(|member| !covers(&point, member));
        front.push(point);
    }
}
