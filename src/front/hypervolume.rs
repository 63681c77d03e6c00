//! The volume that points dominate, up to a reference point.

use std::collections::BTreeMap;

use super::Cloud;
use crate::Rng;
use crate::sorting::sort_by;

impl Cloud {
    /// The exact volume, unless that takes more than about so many comparisons of `work`; and
    /// otherwise an estimate that takes as many.
    #[inline]
    pub fn hypervolume(&self, reference: &[f64], work: usize) -> f64 {
        let sides =
            |row: &[f64]| Vec::from_iter(row.iter().zip(reference).map(|(at, end)| end - at));
        let boxes = self.rows().map(sides).filter(|sides| sides.iter().all(|&side| side > 0.0));
        let boxes: Vec<_> = boxes.collect();
        if boxes.iter().flatten().any(|side| side.is_infinite()) {
            return f64::INFINITY;
        }
        let slices = boxes.iter().map(Vec::as_slice).collect();
        exact(slices, self.objectives, &mut { work }).unwrap_or_else(|| estimate(&boxes, work))
    }
}

/// The volume of the union of `boxes` that share a corner, in their first `dimensions`. Above three
/// it is the WFG algorithm of While, Bradstreet and Barone (2012).
#[inline]
fn exact(mut boxes: Vec<&[f64]>, dimensions: usize, work: &mut usize) -> Option<f64> {
    let last = dimensions - 1;
    sort_by(&mut boxes, |a, b| {
        let mut orders = (0..dimensions).rev().map(|i| b[i].total_cmp(&a[i]));
        orders.find(|order| order.is_ne()).unwrap_or(std::cmp::Ordering::Equal)
    });
    let (mut volume, mut width, mut staircase) = (0.0, 0.0, Staircase::default());
    for (index, sides) in boxes.iter().enumerate() {
        // What this box adds to the cross-section of the taller ones.
        let added = match dimensions {
            1 => f64::from(index == 0),
            2 if sides[0] > width => sides[0] - std::mem::replace(&mut width, sides[0]),
            2 => 0.0,
            3 => staircase.add(sides[0], sides[1]),
            _ => {
                let overlaps = overlaps(&sides[..last], &boxes[..index], work)?;
                let hidden = exact(overlaps.chunks_exact(last).collect(), last, work)?;
                sides[..last].iter().product::<f64>() - hidden
            }
        };
        volume += added * sides[last];
    }
    Some(volume)
}

/// The overlaps of `others` with the box of these `sides`, but none that lies within another.
fn overlaps(sides: &[f64], others: &[&[f64]], work: &mut usize) -> Option<Vec<f64>> {
    let (mut kept, mut overlap, size) = (Vec::new(), sides.to_vec(), sides.len());
    let holds = |outer: &[f64], inner: &[f64]| outer.iter().zip(inner).all(|(a, b)| a >= b);
    for other in others {
        *work = work.checked_sub(4 * size + kept.len())?;
        (0..size).for_each(|i| overlap[i] = sides[i].min(other[i]));
        if kept.chunks_exact(size).any(|outer| holds(outer, &overlap)) {
            continue;
        }
        for start in (0..kept.len()).step_by(size).rev() {
            if holds(&overlap, &kept[start..][..size]) {
                let last = kept.len() - size;
                kept.copy_within(last.., start);
                kept.truncate(last);
            }
        }
        kept.extend_from_slice(&overlap);
    }
    Some(kept)
}

/// The heights of rectangles by the bits of their widths, which for positive numbers are in order.
#[derive(Default)]
struct Staircase(BTreeMap<u64, f64>);

impl Staircase {
    /// Adds a rectangle, and returns the area that it adds.
    #[inline]
    fn add(&mut self, width: f64, height: f64) -> f64 {
        let key = width.to_bits();
        let mut floor = self.0.range(key..).next().map_or(0.0, |(_, &wider)| wider);
        if floor >= height {
            return 0.0;
        }
        let (mut area, mut right) = (0.0, width);
        loop {
            let step = self.0.range(..=key).next_back().map(|(&bits, &top)| (bits, top));
            let (left, top) = step.unwrap_or((0, f64::INFINITY));
            area += (right - f64::from_bits(left)) * (height - floor);
            if top > height {
                self.0.insert(key, height);
                return area;
            }
            self.0.remove(&left);
            (right, floor) = (f64::from_bits(left), top);
        }
    }
}

/// Each ray from the shared corner leaves the union at some share of the way to the far side of the
/// box around all. That share to the power of the dimensions is the chance that a point on it is inside.
#[inline]
pub(super) fn estimate(boxes: &[Vec<f64>], work: usize) -> f64 {
    let dimensions = boxes.first().map_or(1, Vec::len);
    let around = (0..dimensions).map(|i| boxes.iter().map(|sides| sides[i]).fold(0.0, f64::max));
    let (around, rng) = (Vec::from_iter(around), &mut Rng::new(0));
    // A power of two, so that fronts of about one size are measured along the same rays.
    let rays =
        (work / (boxes.len() * dimensions).max(1)).clamp(1 << 10, 1 << 17).next_power_of_two();
    let inside = |ray: usize| {
        let far = |i: usize| if i == ray % dimensions { 1.0 } else { 1.0 - rng.unit() };
        let per: Vec<_> =
            (0..dimensions).map(far).zip(&around).map(|(far, side)| 1.0 / (far * side)).collect();
        let reach = boxes.iter().fold(0.0, |reach, sides| {
            let shares = || sides.iter().zip(&per).map(|(side, per)| side * per);
            if shares().all(|share| share > reach) { shares().fold(1.0, f64::min) } else { reach }
        });
        libm::pow(reach, dimensions as f64)
    };
    (0..rays).map(inside).sum::<f64>() / rays as f64 * around.iter().product::<f64>()
}
