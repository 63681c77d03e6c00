//! Estimating the volume of a union of boxes that share a corner.
//!
//! As in Karp and Luby's method, points are drawn within the boxes, so none is wasted on the empty
//! space around them. The boxes stand in a ring, and a point's *gap* is the number of steps from its
//! own box to the next that holds it. The gaps of all boxes that hold a point add up to the whole
//! ring. So the mean gap, as a share of the ring, is the union's share of the sum of the volumes.

use crate::Rng;
use crate::operators::spin;

/// Sampling stops at this standard error, as a share of the volume. So 1% is five such errors.
const STANDARD_ERROR: f64 = 0.002;

/// Sampling goes on until the gaps add up to this many rings. Long gaps that are too rare to have
/// been drawn by then make up under 0.2% of the volume, though the standard error cannot show them.
const LEAST_RINGS: f64 = 5_000.0;

/// The points between two looks at the standard error.
const POINTS_PER_BATCH: usize = 1 << 13;

/// The volume of the union of `boxes`, of which there is at least one.
#[inline]
pub(super) fn estimate(mut boxes: Vec<Vec<f64>>) -> f64 {
    let rng = &mut Rng::new(0);
    // Boxes that are alike would otherwise stand together, and make the gaps uneven.
    rng.shuffle(&mut boxes);
    let volumes: Vec<f64> = boxes.iter().map(|sides| sides.iter().product()).collect();
    let indices: Vec<usize> = (0..boxes.len()).collect();
    let ring = boxes.len() as f64;
    let mut point = Vec::new();
    let (mut count, mut sum, mut squares) = (0.0, 0.0, 0.0);
    loop {
        for own in spin(&indices, volumes.iter().copied(), POINTS_PER_BATCH, rng) {
            point.clear();
            point.extend(boxes[own].iter().map(|side| side * rng.unit()));
            let gap = gap(&boxes, own, &point) as f64;
            count += 1.0;
            sum += gap;
            squares += gap * gap;
        }
        let mean = sum / count;
        let variance = (squares / count - mean * mean).max(0.0);
        if sum >= LEAST_RINGS * ring && libm::sqrt(variance / count) <= STANDARD_ERROR * mean {
            return mean / ring * volumes.iter().sum::<f64>();
        }
    }
}

/// The steps round the ring from the `own` box of `point` to the next box that holds it.
#[inline]
fn gap(boxes: &[Vec<f64>], own: usize, point: &[f64]) -> usize {
    // Comparing every side takes vector instructions, and is quicker than stopping at a short one.
    let holds =
        |sides: &Vec<f64>| sides.iter().zip(point).fold(true, |all, (s, at)| all & (at <= s));
    let mut others = boxes[own + 1..].iter().chain(&boxes[..own]);
    others.position(holds).map_or(boxes.len(), |steps| steps + 1)
}
