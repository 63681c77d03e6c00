//! The volume that points dominate, up to a reference point.

use std::collections::BTreeMap;

use super::Cloud;
use super::sampling::estimate;

/// A volume of `scaled` times 2 to the `exponent`, which may be beyond the range of `f64`.
#[derive(Clone, Copy, Debug)]
pub struct Volume {
    /// NaN if the volume could not be measured.
    scaled: f64,
    exponent: i32,
}

impl Volume {
    fn plain(volume: f64) -> Self {
        Self { scaled: volume, exponent: 0 }
    }

    /// The volume, unless it is too large or too small for an `f64`.
    pub fn value(self) -> Option<f64> {
        if self.scaled == 0.0 || self.scaled.is_infinite() {
            return Some(self.scaled);
        }
        Some(libm::scalbn(self.scaled, self.exponent)).filter(|volume| volume.is_normal())
    }

    /// Its logarithm to base 2, by which volumes of any size can be ranked.
    pub fn log2(self) -> f64 {
        libm::log2(self.scaled) + f64::from(self.exponent)
    }
}

impl Cloud {
    /// The exact volume, unless that takes more than about so many comparisons of `work`; and
    /// otherwise an estimate within 1%.
    #[inline]
    pub fn hypervolume(&self, reference: &[f64], mut work: usize) -> Volume {
        let mut boxes = self.boxes(reference);
        if boxes.is_empty() {
            return Volume::plain(0.0);
        }
        if self.rows().any(|row| is_inside(row, reference) && row.contains(&f64::NEG_INFINITY)) {
            return Volume::plain(f64::INFINITY);
        }
        if boxes.iter().flatten().any(|side| side.is_infinite()) {
            return Volume::plain(f64::NAN);
        }
        let exponent = normalise(&mut boxes);
        let slices = boxes.iter().map(Vec::as_slice).collect();
        let scaled = exact(slices, self.objectives, &mut work).unwrap_or_else(|| estimate(boxes));
        Volume { scaled: if scaled.is_normal() { scaled } else { f64::NAN }, exponent }
    }

    /// The sides of the box between each point and `reference`, for the points that have one.
    pub(super) fn boxes(&self, reference: &[f64]) -> Vec<Vec<f64>> {
        let sides = |row: &[f64]| row.iter().zip(reference).map(|(at, end)| end - at).collect();
        self.rows().filter(|row| is_inside(row, reference)).map(sides).collect()
    }
}

fn is_inside(row: &[f64], reference: &[f64]) -> bool {
    row.iter().zip(reference).all(|(at, end)| at < end)
}

/// Scales each dimension by a power of two, which is exact, so that no product of sides overflows.
/// Returns the power of two by which volumes have shrunk.
fn normalise(boxes: &mut [Vec<f64>]) -> i32 {
    let mut total = 0;
    for dimension in 0..boxes[0].len() {
        let longest = boxes.iter().map(|sides| sides[dimension]).fold(0.0, f64::max);
        let exponent = libm::ilogb(longest);
        for sides in boxes.iter_mut() {
            sides[dimension] = libm::scalbn(sides[dimension], -exponent);
        }
        total += exponent;
    }
    total
}

/// The volume of the union of `boxes` that share a corner, in their first `dimensions`. Above three
/// it is the WFG algorithm of While, Bradstreet and Barone (2012).
#[inline]
fn exact(mut boxes: Vec<&[f64]>, dimensions: usize, work: &mut usize) -> Option<f64> {
    let last = dimensions - 1;
    boxes.sort_by(|a, b| {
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
