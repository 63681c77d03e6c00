//! What plots have in common: the page, the axes and the legend.

use std::ops::Range;

use plotters::coord::Shift;
use plotters::coord::ranged1d::{AsRangedCoord, ValueFormatter};
use plotters::prelude::*;

pub type Drawn<T = ()> = Result<T, DrawingAreaErrorKind<std::io::Error>>;
pub type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Chart<'a, 'b, X, Y> = ChartContext<'a, SVGBackend<'b>, Cartesian2d<X, Y>>;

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

const HEIGHT: u32 = 400;
const MARGIN: u32 = 14;

/// The `[least, most]` widths, between which each part grows to hold its text.
const CHART_WIDTH: [u32; 2] = [550, 10_000];
const LEGEND_WIDTH: [u32; 2] = [170, 2_000];

/// Where a label begins, to the right of its line.
const LABEL_INDENT: u32 = 34;

pub const FONT: (&str, u32) = ("sans-serif", 15);
const TITLE_FONT: (&str, u32) = (FONT.0, 20);

/// Plotters overflows, or never finishes its ticks, on an axis much longer or shorter than these.
pub const LARGEST: f64 = 1e100;
pub const SMALLEST: f64 = 1e-100;

pub fn colour(series: usize) -> RGBColor {
    COLOURS[series % COLOURS.len()]
}

/// About how wide the widest of `texts` is, with a margin.
pub fn room_for_text<'a>(texts: impl IntoIterator<Item = &'a str>, font: (&str, u32)) -> u32 {
    let widths = texts.into_iter().flat_map(|text| FontDesc::from(font).box_size(text));
    widths.map(|(width, _)| width).max().unwrap_or(0) + MARGIN
}

/// A page with a `title` and a legend of these `labels`. On the rest is drawn the `chart`, which
/// needs this `width`.
pub fn page(
    title: &str,
    labels: &[&str],
    width: u32,
    chart: impl FnOnce(&Area) -> Drawn,
) -> String {
    let width = width.max(room_for_text([title], TITLE_FONT)).saturating_add(2 * MARGIN);
    let width = width.clamp(CHART_WIDTH[0], CHART_WIDTH[1]);
    let legend_width = LABEL_INDENT + room_for_text(labels.iter().copied(), FONT);
    let size = (width + legend_width.clamp(LEGEND_WIDTH[0], LEGEND_WIDTH[1]), HEIGHT);
    let mut svg = String::new();
    let drawn = (|| {
        let page = SVGBackend::with_string(&mut svg, size).into_drawing_area();
        page.fill(&WHITE)?;
        let (canvas, legend) = page.split_horizontally(width);
        let canvas = canvas.margin(MARGIN, MARGIN, MARGIN, MARGIN);
        chart(&if title.is_empty() { canvas } else { canvas.titled(title, TITLE_FONT)? })?;
        for (series, label) in labels.iter().enumerate() {
            let y = 50 + (series * 22.min(340 / labels.len())) as i32;
            legend.draw(&PathElement::new([(8, y), (28, y)], colour(series).stroke_width(2)))?;
            legend.draw(&Text::new(*label, (LABEL_INDENT as i32, y - 6), FONT))?;
        }
        page.present()
    })();
    drawn.expect("writing to a string cannot fail");
    svg
}

/// A chart on `canvas` with a grid, and these `names` on its two axes.
pub fn grid<'a, 'b, X, Y>(
    canvas: &'a Area<'b>,
    names: &[String],
    (x, y): (X, Y),
) -> Drawn<Chart<'a, 'b, X::CoordDescType, Y::CoordDescType>>
where
    X: AsRangedCoord<Value = f64, CoordDescType: ValueFormatter<f64>>,
    Y: AsRangedCoord<Value = f64, CoordDescType: ValueFormatter<f64>>,
{
    let mut chart = ChartBuilder::on(canvas)
        .x_label_area_size(42)
        .y_label_area_size(74)
        .build_cartesian_2d(x, y)?;
    chart
        .configure_mesh()
        .max_light_lines(0)
        .light_line_style(TRANSPARENT)
        .bold_line_style(BLACK.mix(0.1))
        .x_desc(&names[0])
        .y_desc(&names[1])
        .x_labels(8)
        .x_label_formatter(&tick)
        .y_label_formatter(&tick)
        .label_style(FONT)
        .draw()?;
    Ok(chart)
}

pub fn extent(values: impl Iterator<Item = f64>) -> Option<(f64, f64)> {
    let values = values.map(|value| value.clamp(-LARGEST, LARGEST));
    values.map(|value| (value, value)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
}

/// A linear axis that holds `values`, with a margin.
pub fn axis(values: impl Iterator<Item = f64>) -> Range<f64> {
    let (low, high) = extent(values).unwrap_or((0.0, 0.0));
    let span = if low < high { high - low } else { high.abs().max(1.0) };
    let margin = (0.03 * span).max(1e-9 * high.abs()).max(SMALLEST);
    low - margin..high + margin
}

/// A tick's value in few characters, without the noise of its last digits.
pub fn tick(value: &f64) -> String {
    let value: f64 = format!("{value:.11e}").parse().unwrap_or(*value);
    std::cmp::min_by_key(format!("{value}"), format!("{value:e}"), |text| text.len().max(6))
}
