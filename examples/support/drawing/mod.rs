//! SVG pictures of a board and of a tour, and the page on which every picture is drawn.

pub mod plans;

use microbat::Failure;
use plotters::coord::Shift;
use plotters::prelude::*;

const SIDE: u32 = 640;
const MARGIN: f64 = 16.0;
const INK: RGBColor = RGBColor(30, 40, 60);
const ACCENT: RGBColor = RGBColor(213, 94, 0);

fn picture(
    draw: impl FnOnce(&DrawingArea<SVGBackend, Shift>) -> Result<(), Failure>,
) -> Result<String, Failure> {
    let mut svg = String::new();
    let page = SVGBackend::with_string(&mut svg, (SIDE, SIDE)).into_drawing_area();
    page.fill(&WHITE)?;
    draw(&page)?;
    page.present()?;
    drop(page);
    Ok(svg)
}

/// The pixel at these shares of the width and the height.
fn pixel(x: f64, y: f64) -> (i32, i32) {
    [x, y].map(|share| (MARGIN + share * (f64::from(SIDE) - 2.0 * MARGIN)).round() as i32).into()
}

/// A board with a disc for each queen, orange if it is attacked. A large board loses its squares,
/// and of a huge one 5,000 evenly spaced rows are drawn.
pub fn board(columns: &[usize]) -> Result<String, Failure> {
    let size = columns.len();
    let at = |column: usize, row: usize, inset: f64| {
        pixel((column as f64 + inset) / size as f64, (row as f64 + inset) / size as f64)
    };
    let diagonals = |row: usize| [row + columns[row], 3 * size + row - columns[row]];
    let mut queens_on = vec![0u8; 4 * size];
    for line in (0..size).flat_map(diagonals) {
        queens_on[line] = queens_on[line].saturating_add(1);
    }
    picture(|page| {
        page.draw(&Rectangle::new(
            [pixel(0.0, 0.0), pixel(1.0, 1.0)],
            RGBColor(245, 238, 220).filled(),
        ))?;
        let squares = if size <= 64 { 0..size * size } else { 0..0 };
        for (x, y) in
            squares.map(|square| (square % size, square / size)).filter(|(x, y)| (x + y) % 2 == 1)
        {
            page.draw(&Rectangle::new(
                [at(x, y, 0.0), at(x, y, 1.0)],
                RGBColor(190, 205, 175).filled(),
            ))?;
        }
        for row in (0..size).step_by(size.div_ceil(5_000).max(1)) {
            let attacked = diagonals(row).iter().any(|&line| queens_on[line] > 1);
            let (colour, radius) =
                (if attacked { ACCENT } else { INK }, (200 / size).max(2) as u32);
            page.draw(&Circle::new(at(columns[row], row, 0.5), radius, colour.filled()))?;
        }
        Ok(())
    })
}

/// Where to draw a place, on a map to scale that holds all the `cities`.
fn projection(cities: &[[f64; 2]]) -> impl Fn(&[f64; 2]) -> (i32, i32) {
    let [(x_middle, width), (y_middle, height)] = [0, 1].map(|axis| {
        let values = cities.iter().map(|city| city[axis]);
        let (low, high) =
            (values.clone().fold(f64::MAX, f64::min), values.fold(f64::MIN, f64::max));
        (low.midpoint(high), high - low)
    });
    let span = width.max(height).max(f64::MIN_POSITIVE);
    move |&[x, y]| pixel(0.5 + (x - x_middle) / span, 0.5 - (y - y_middle) / span)
}

/// A closed tour, with a dot for each city unless there are more than 2,000.
pub fn tour(cities: &[[f64; 2]], order: &[usize]) -> Result<String, Failure> {
    let at = projection(cities);
    picture(|page| {
        let stops = order.iter().chain(order.first()).map(|&city| at(&cities[city]));
        page.draw(&PathElement::new(Vec::from_iter(stops), INK))?;
        for city in cities.iter().filter(|_| cities.len() <= 2_000) {
            page.draw(&Circle::new(at(city), 2, ACCENT.filled()))?;
        }
        Ok(())
    })
}
