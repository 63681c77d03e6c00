//! Drawing convergence curves with plotters.

use std::ops::Range;

use plotters::coord::ranged1d::{AsRangedCoord, ValueFormatter};
use plotters::prelude::*;

use super::{Convergence, Spread};

type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

/// Okabe and Ito's colours, which colour-blind readers can tell apart, with grey for their yellow.
const COLOURS: [RGBColor; 8] = [
    RGBColor(213, 94, 0),
    RGBColor(0, 114, 178),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(0, 0, 0),
    RGBColor(140, 140, 140),
];

const SIZE: (u32, u32) = (720, 400);
const LEGEND_WIDTH: u32 = 170;

/// Plotters overflows, or never finishes its ticks, on an axis much longer or shorter than these.
const LARGEST: f64 = 1e100;
const SMALLEST: f64 = 1e-100;

pub(super) fn svg(plot: &Convergence, spreads: &[Vec<Spread>], end: f64) -> String {
    let costs =
        spreads.iter().flatten().flat_map(|spread| [spread.low, spread.median, spread.high]);
    let costs = costs.map(|cost| cost.clamp(-LARGEST, LARGEST));
    let positive = costs.clone().filter(|&cost| cost > 0.0).map(|cost| cost.max(SMALLEST));
    let mut svg = String::new();
    let drawn = if let Some((low, high)) = extent(positive).filter(|_| plot.log_cost) {
        let range = low / 2.0..high * 1.5;
        draw(&mut svg, plot, spreads, end, range.clone().log_scale(), range)
    } else {
        let (low, high) = extent(costs).unwrap_or((0.0, 0.0));
        let span = if low < high { high - low } else { high.abs().max(1.0) };
        let margin = (0.03 * span).max(1e-9 * high.abs()).max(SMALLEST);
        let range = low - margin..high + margin;
        draw(&mut svg, plot, spreads, end, range.clone(), range)
    };
    drawn.expect("writing to a string cannot fail");
    svg
}

fn extent(values: impl Iterator<Item = f64>) -> Option<(f64, f64)> {
    values.map(|value| (value, value)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
}

fn draw(
    svg: &mut String,
    plot: &Convergence,
    spreads: &[Vec<Spread>],
    end: f64,
    axis: impl AsRangedCoord<Value = f64, CoordDescType: ValueFormatter<f64>>,
    range: Range<f64>,
) -> Drawn {
    let page = SVGBackend::with_string(svg, SIZE).into_drawing_area();
    page.fill(&WHITE)?;
    let (canvas, legend) = page.split_horizontally(SIZE.0 - LEGEND_WIDTH);
    let mut chart = ChartBuilder::on(&canvas);
    if !plot.title.is_empty() {
        chart.caption(&plot.title, ("sans-serif", 20));
    }
    chart.margin(14).x_label_area_size(42).y_label_area_size(74);
    let mut chart = chart.build_cartesian_2d((1.0..end).log_scale(), axis)?;
    chart
        .configure_mesh()
        .max_light_lines(0)
        .light_line_style(TRANSPARENT)
        .bold_line_style(BLACK.mix(0.1))
        .x_desc(&plot.axes[0])
        .y_desc(&plot.axes[1])
        .x_label_formatter(&tick)
        .y_label_formatter(&tick)
        .label_style(("sans-serif", 15))
        .draw()?;

    let place = |at: f64, cost: f64| (at, cost.clamp(range.start, range.end));
    for (spreads, colour) in spreads.iter().zip(COLOURS.iter().cycle()) {
        let upper = spreads.iter().map(|spread| place(spread.at, spread.high));
        let lower = spreads.iter().rev().map(|spread| place(spread.at, spread.low));
        chart.draw_series([Polygon::new(Vec::from_iter(upper.chain(lower)), colour.mix(0.15))])?;
    }
    // The first curve goes on top.
    for (index, (curve, spreads)) in plot.curves.iter().zip(spreads).enumerate().rev() {
        let stroke = COLOURS[index % COLOURS.len()].stroke_width(2);
        let medians = spreads.iter().map(|spread| place(spread.at, spread.median));
        chart.draw_series(LineSeries::new(medians, stroke))?;
        let y = 50 + (index * 22.min(340 / plot.curves.len())) as i32;
        legend.draw(&PathElement::new([(8, y), (28, y)], stroke))?;
        legend.draw(&Text::new(curve.label.as_str(), (34, y - 6), ("sans-serif", 15)))?;
    }
    page.present()
}

/// A tick's value in few characters, without the noise of its last digits.
fn tick(value: &f64) -> String {
    let value: f64 = format!("{value:.11e}").parse().unwrap_or(*value);
    std::cmp::min_by_key(format!("{value}"), format!("{value:e}"), |text| text.len().max(6))
}
