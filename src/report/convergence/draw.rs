//! Drawing convergence curves with plotters.

use std::ops::Range;

use plotters::coord::ranged1d::{AsRangedCoord, ValueFormatter};
use plotters::prelude::*;

use super::{Convergence, Spread};
use crate::report::plot::{self, Area, Drawn, SMALLEST, colour};

pub(super) fn svg(plot: &Convergence, spreads: &[Vec<Spread>], end: f64) -> String {
    let costs =
        spreads.iter().flatten().flat_map(|spread| [spread.low, spread.median, spread.high]);
    let positive = costs.clone().filter(|&cost| cost > 0.0).map(|cost| cost.max(SMALLEST));
    let labels = Vec::from_iter(plot.curves.iter().map(|curve| curve.label.as_str()));
    plot::page(&plot.title, &labels, 0, |canvas| {
        if let Some((low, high)) = plot::extent(positive).filter(|_| plot.log_cost) {
            let range = low / 2.0..high * 1.5;
            return draw(canvas, plot, spreads, end, range.clone().log_scale(), range);
        }
        let range = plot::axis(costs);
        draw(canvas, plot, spreads, end, range.clone(), range)
    })
}

fn draw(
    canvas: &Area,
    plot: &Convergence,
    spreads: &[Vec<Spread>],
    end: f64,
    axis: impl AsRangedCoord<Value = f64, CoordDescType: ValueFormatter<f64>>,
    range: Range<f64>,
) -> Drawn {
    let mut chart = plot::grid(canvas, &plot.axes, ((1.0..end).log_scale(), axis))?;
    let place = |at: f64, cost: f64| (at, cost.clamp(range.start, range.end));
    for (series, spreads) in spreads.iter().enumerate() {
        let upper = spreads.iter().map(|spread| place(spread.at, spread.high));
        let lower = spreads.iter().rev().map(|spread| place(spread.at, spread.low));
        chart.draw_series([Polygon::new(
            Vec::from_iter(upper.chain(lower)),
            colour(series).mix(0.15),
        )])?;
    }
    // The first curve goes on top.
    for (series, spreads) in spreads.iter().enumerate().rev() {
        let medians = spreads.iter().map(|spread| place(spread.at, spread.median));
        chart.draw_series(LineSeries::new(medians, colour(series).stroke_width(2)))?;
    }
    Ok(())
}
