//! Where a shape lies in its box: the bounds, the shift, the units and the rotation.

use std::ops::RangeInclusive;

use nalgebra::{DMatrix, DVector};

use super::super::generate::Draws;

/// The width of a range in a shape's own units.
const SPAN: f64 = 10.0;

/// The bounds, and the place of the optimum within them.
#[derive(Clone, Copy)]
pub enum Layout {
    /// Every variable has this range.
    Cube(f64, f64),
    /// Widths from 0.001 to 1,000, each in proportion to its variable's scale.
    MixedUnits,
    /// Widths from 3 to 300 for variables of one scale, so that the bounds mislead.
    Loose,
    /// The unit cube, with every third variable of the optimum on a bound.
    OnBounds,
    /// The unit cube, with every variable of the optimum within 2% of a bound.
    NearCorner,
}

impl Layout {
    fn range(self, draws: &mut Draws) -> RangeInclusive<f64> {
        let width = match self {
            Self::Cube(low, high) => return low..=high,
            Self::OnBounds | Self::NearCorner => return 0.0..=1.0,
            Self::MixedUnits => 10_f64.powf(draws.real(-3.0..=3.0)),
            Self::Loose => 3.0 * 10_f64.powf(draws.real(0.0..=2.0)),
        };
        let low = width * draws.real(-2.0..=1.0);
        low..=low + width
    }

    /// The optimum's place along the range of a variable, from 0 to 1.
    fn share(self, variable: usize, draws: &mut Draws) -> f64 {
        let side = draws.real(0.0..=1.0).round();
        match self {
            Self::OnBounds if variable.is_multiple_of(3) => side,
            Self::NearCorner => (side - draws.real(0.001..=0.02)).abs(),
            _ => draws.real(0.1..=0.9),
        }
    }
}

/// The map from a point of the box to a shape's coordinates.
pub struct Frame {
    pub bounds: Vec<RangeInclusive<f64>>,
    /// The point whose coordinates are all 0.
    pub origin: Vec<f64>,
    scales: Vec<f64>,
    rotation: Option<DMatrix<f64>>,
    /// The variables whose origin is on a bound.
    active: Vec<usize>,
}

impl Frame {
    pub fn new(layout: Layout, rotated: bool, dimensions: usize, draws: &mut Draws) -> Self {
        let bounds: Vec<_> = (0..dimensions).map(|_| layout.range(draws)).collect();
        let width = |i: usize| bounds[i].end() - bounds[i].start();
        let place = |i: usize| bounds[i].start() + layout.share(i, draws) * width(i);
        let origin: Vec<f64> = (0..dimensions).map(place).collect();
        let scale = |i| if matches!(layout, Layout::Loose) { 1.0 } else { SPAN / width(i) };
        let scales = (0..dimensions).map(scale).collect();
        let on_bound = |&i: &usize| [bounds[i].start(), bounds[i].end()].contains(&&origin[i]);
        let active = (0..dimensions).filter(on_bound).collect();
        let entry = |_, _| draws.real(-1.0..=1.0);
        let rotation = rotated.then(|| DMatrix::from_fn(dimensions, dimensions, entry).qr().q());
        Self { bounds, origin, scales, rotation, active }
    }

    pub fn coordinates(&self, point: &[f64]) -> DVector<f64> {
        let offsets = DVector::from_fn(point.len(), |i, _| self.offset(point, i));
        match &self.rotation {
            Some(rotation) => rotation * offsets,
            None => offsets,
        }
    }

    /// Added to a shape, this makes a bound bind: the slope there is not 0.
    pub fn distance_from_active_bounds(&self, point: &[f64]) -> f64 {
        self.active.iter().map(|&i| self.offset(point, i).abs()).sum()
    }

    fn offset(&self, point: &[f64], i: usize) -> f64 {
        (point[i] - self.origin[i]) * self.scales[i]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rotation_keeps_the_length_of_a_range() {
        let frame = Frame::new(Layout::MixedUnits, true, 4, &mut Draws::new(1));
        let mut point = frame.origin.clone();
        point[2] += frame.bounds[2].end() - frame.bounds[2].start();
        assert!((frame.coordinates(&point).norm() - SPAN).abs() < 1e-9);
    }

    #[test]
    fn every_third_bound_binds() {
        let frame = Frame::new(Layout::OnBounds, false, 5, &mut Draws::new(1));
        assert_eq!(frame.distance_from_active_bounds(&[0.5; 5]), SPAN);
    }
}
