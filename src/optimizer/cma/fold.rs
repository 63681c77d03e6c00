//! Keeping samples within bounds.

use crate::space::Axis;

/// Positions stay within this, which leaves room to overshoot without overflow.
pub(super) const FARTHEST: f64 = 1e300;

/// Maps the whole line onto a range, by mirroring at its ends. Each fold is rounded off into a
/// parabola, so that an optimum on a bound is a smooth minimum like any other. An integer has
/// plain folds, so that positions still change its value halfway between two whole numbers.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Fold {
    pub axis: Axis,
    /// The parabola reaches this far to either side of a bound.
    margin: f64,
}

impl Fold {
    pub fn new(axis: Axis, deviation: f64) -> Self {
        if axis.is_whole {
            return Self { axis, margin: 0.0 };
        }
        Self { axis, margin: (axis.radius() / 10.0).min(deviation / 4.0).min(FARTHEST) }
    }

    pub fn apply(&self, position: f64) -> f64 {
        let (Self { axis, margin }, mut at) = (self, position);
        let (low, high) = (axis.low.max(-FARTHEST), axis.high.min(FARTHEST));
        let (first, last) = (low - margin, high + margin);
        if at < first || at > last {
            let (end, inwards) = if at < first { (first, 1.0) } else { (last, -1.0) };
            let beyond = (at - end).abs() % (2.0 * (last - first));
            at = end + inwards * beyond.min(2.0 * (last - first) - beyond);
        }
        let parabola = |distance: f64| distance / (4.0 * margin) * distance;
        if *margin > 0.0 && at < low + margin {
            at = low + parabola(at - first);
        } else if *margin > 0.0 && at > high - margin {
            at = high - parabola(last - at);
        }
        // This also turns NaN into a bound.
        if axis.is_whole { libm::round(at) } else { at }.max(axis.low).min(axis.high)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_line_is_mirrored_at_rounded_folds() {
        let fold = Fold::new(Axis::real(0.0..=20.0, 0.0), 100.0);
        let folded = [7.0, 1.0, 0.0, -1.0, -2.0, -9.0, 21.0, 30.0, 51.0].map(|at| fold.apply(at));
        assert_eq!(folded, [7.0, 1.0, 0.25, 0.0, 0.25, 7.0, 20.0, 12.0, 7.0]);
    }

    #[test]
    fn an_integer_is_mirrored_at_its_bounds() {
        let fold = Fold::new(Axis::whole(0.0..=20.0, 0.0), 100.0);
        let folded = [0.4, 0.6, -0.4, -0.6, -3.0, 20.4, 20.6].map(|at| fold.apply(at));
        assert_eq!(folded, [0.0, 1.0, 0.0, 1.0, 3.0, 20.0, 19.0]);
    }

    #[test]
    fn any_position_lands_within_any_range() {
        let values = [f64::MIN, -1e300, -1.0, 0.0, 5e-324, 1.0, 1e305, f64::MAX];
        for (low, high) in values.iter().flat_map(|&low| values.map(|high| (low, high))) {
            let fold = Fold::new(Axis::real(low..=high, low), high / 4.0 - low / 4.0);
            for at in values.into_iter().chain([f64::NAN, f64::INFINITY]).filter(|_| low < high) {
                assert!((low..=high).contains(&fold.apply(at)), "{at} in {low}..={high}");
            }
        }
    }
}
