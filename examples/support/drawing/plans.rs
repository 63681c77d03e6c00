//! SVG pictures of a schedule, of a roster, of routes and of bins.

use std::ops::Range;

use microbat::Failure;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::super::readers::project::Project;
use super::super::readers::ward::Ward;
use super::{INK, picture, pixel, projection};
use crate::support::readers::dispatch::{Dispatch, used};

/// A colour that differs well from those of the numbers near it.
fn colour(index: usize, lightness: f64) -> HSLColor {
    HSLColor((0.58 + 0.381_966 * index as f64).fract(), 0.6, lightness)
}

fn lettering(side: HPos) -> TextStyle<'static> {
    ("sans-serif", 13).into_font().color(&INK).pos(Pos::new(side, VPos::Center))
}

/// A Gantt chart, with a row for each machine. A bar has a machine, a job and a time.
pub fn schedule(
    bars: &[(usize, usize, Range<i64>)],
    machines: usize,
    makespan: &str,
) -> Result<String, Failure> {
    let end = bars.iter().map(|(.., time)| time.end).max().unwrap_or(0);
    rows(bars, machines, end, ["machine", "job"], &format!("makespan {makespan}"))
}

/// A Gantt chart of the tasks that take any time. Each is in the first lane that is free at its start.
pub fn project(project: &Project, starts: &[i64], makespan: &str) -> Result<String, Failure> {
    let mut tasks =
        Vec::from_iter((0..starts.len()).filter(|&task| project.tasks[task].duration > 0));
    tasks.sort_by_key(|&task| starts[task]);
    let (mut bars, mut free_at) = (Vec::new(), vec![0]);
    for task in tasks {
        let time = starts[task]..starts[task] + project.tasks[task].duration;
        let lane = free_at.iter().position(|&free| free <= time.start).unwrap_or(free_at.len());
        free_at.resize(free_at.len().max(lane + 1), 0);
        free_at[lane] = time.end;
        bars.push((lane, task, time));
    }
    let end = free_at.iter().copied().max().unwrap_or(0);
    rows(&bars, free_at.len(), end, ["lane", "task"], &format!("makespan {makespan}"))
}

/// A row for each bin, as long as the `capacity`, with the items in it.
pub fn bins(bins: &[Vec<usize>], sizes: &[i128], capacity: i128) -> Result<String, Failure> {
    const WIDTH: i64 = 1_000_000_000;
    let share = |size: i128| (size as f64 / capacity.max(1) as f64 * WIDTH as f64) as i64;
    let sizes = Vec::from_iter(sizes.iter().copied().map(share));
    let mut bars = Vec::new();
    for (bin, items) in bins.iter().enumerate() {
        items.iter().fold(0, |load, &item| {
            bars.push((bin, item, load..load + sizes[item]));
            load + sizes[item]
        });
    }
    rows(&bars, bins.len(), WIDTH, ["bin", "item"], "capacity")
}

/// Numbered bars in so many rows, and a line at `limit`. Numbers that would not fit are left out.
fn rows(
    bars: &[(usize, usize, Range<i64>)],
    count: usize,
    limit: i64,
    [row_name, bar_name]: [&str; 2],
    limit_name: &str,
) -> Result<String, Failure> {
    let end = bars.iter().map(|(.., span)| span.end).fold(limit.max(1), i64::max);
    let at = |x: i64, row: f64| {
        pixel(0.04 + 0.96 * x as f64 / end as f64, 0.03 + 0.97 * row / count as f64)
    };
    let is_roomy = count <= 50;
    picture(|page| {
        let title = format!("a row for each {row_name}, a bar for each {bar_name}");
        page.draw_text(&title, &lettering(HPos::Left), pixel(0.04, 0.0))?;
        page.draw_text(limit_name, &lettering(HPos::Right), (at(limit, 0.0).0, pixel(0.0, 0.0).1))?;
        for row in (0..count).step_by(count.div_ceil(50).max(1)) {
            let (x, y) = at(0, row as f64 + 0.5);
            page.draw_text(&(row + 1).to_string(), &lettering(HPos::Right), (x - 6, y))?;
        }
        for (row, number, span) in bars {
            let corners = [at(span.start, *row as f64 + 0.08), at(span.end, *row as f64 + 0.92)];
            page.draw(&Rectangle::new(corners, colour(*number, 0.72).filled()))?;
            page.draw(&Rectangle::new(corners, WHITE))?;
            let label = (number + 1).to_string();
            if is_roomy && corners[1].0 - corners[0].0 > 7 * label.len() as i32 {
                let middle = at(span.start.midpoint(span.end), *row as f64 + 0.5);
                page.draw_text(&label, &lettering(HPos::Center), middle)?;
            }
        }
        Ok(page.draw(&PathElement::new([at(limit, 0.0), at(limit, count as f64)], INK))?)
    })
}

/// A row for each nurse and a column for each day, with a colour for each shift. Weekends are shaded, and
/// ids that would not fit are left out.
pub fn roster(ward: &Ward, plan: &[i64]) -> Result<String, Failure> {
    let (days, nurses) = (ward.days as f64, ward.nurses.len() as f64);
    let at = |day: f64, nurse: f64| pixel(0.06 + 0.94 * day / days, 0.03 + 0.97 * nurse / nurses);
    let short = |id: &str, letters| String::from_iter(id.chars().take(letters));
    let (is_roomy, letters) =
        (ward.nurses.len() <= 50, (at(1.0, 0.0).0 - at(0.0, 0.0).0) as usize / 8);
    picture(|page| {
        let title = "a row for each nurse, a column for each day";
        page.draw_text(title, &lettering(HPos::Left), pixel(0.06, 0.0))?;
        for saturday in (5..ward.days).step_by(7).map(|day| day as f64) {
            let corners = [at(saturday, 0.0), at(days.min(saturday + 2.0), nurses)];
            page.draw(&Rectangle::new(corners, INK.mix(0.1).filled()))?;
        }
        for (index, (nurse, row)) in ward.nurses.iter().zip(plan.chunks(ward.days)).enumerate() {
            let (top, mut start) = (index as f64, 0.0);
            if is_roomy {
                let (x, y) = at(0.0, top + 0.5);
                page.draw_text(&short(&nurse.id, 6), &lettering(HPos::Right), (x - 6, y))?;
            }
            for run in row.chunk_by(i64::eq) {
                let (shift, end) = (run[0] as usize, start + run.len() as f64);
                if shift > 0 {
                    let corners = [at(start, top + 0.08), at(end, top + 0.92)];
                    page.draw(&Rectangle::new(corners, colour(shift, 0.72).filled()))?;
                }
                let id = &ward.shifts[shift].id;
                if shift > 0 && is_roomy && id.chars().count() <= letters * run.len() {
                    page.draw_text(
                        id,
                        &lettering(HPos::Center),
                        at(start.midpoint(end), top + 0.5),
                    )?;
                }
                start = end;
            }
        }
        Ok(())
    })
}

/// A map with a colour for each route. The legs to and from the square depot are faint.
pub fn routes(plan: &Dispatch, routes: &[Vec<usize>]) -> Result<String, Failure> {
    let places = plan.fleet.cities.coordinates();
    let project = projection(places);
    let at = |node: usize| project(&places[node]);
    picture(|page| {
        // A customer that is left out keeps this dot.
        for &node in &plan.fleet.customers {
            page.draw(&Circle::new(at(node), 1, INK.filled()))?;
        }
        for (index, (vehicle, route)) in used(routes).enumerate() {
            let (colour, path) =
                (colour(index, 0.42), Vec::from_iter(plan.path(vehicle, route).map(at)));
            for end in [path[1], path[route.len()]] {
                page.draw(&PathElement::new([path[0], end], colour.mix(0.3)))?;
            }
            let stops = path[1..=route.len()].to_vec();
            stops.iter().try_for_each(|&stop| page.draw(&Circle::new(stop, 3, colour.filled())))?;
            page.draw(&PathElement::new(stops, colour.stroke_width(2)))?;
        }
        for (x, y) in plan.fleet.depots.iter().map(|&depot| at(depot)) {
            page.draw(&Rectangle::new([(x - 5, y - 5), (x + 5, y + 5)], INK.filled()))?;
        }
        Ok(())
    })
}
