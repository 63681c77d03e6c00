//! Plots of Pareto fronts.

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::plot::{self, Area, Drawn, FONT, colour};
use super::{ensure_names, one_line};
use crate::front::thin;
use crate::{Cost, Outcome, Result};

/// The most points of one front that are drawn as dots, for two objectives.
const MOST_DOTS: usize = 1_000;
/// The most that are drawn as lines, for more objectives.
const MOST_LINES: usize = 200;

/// As wide as the number at an end of a parallel axis can be.
const WIDEST_END: &str = "-1.23456e-100";

/// A plot of [fronts](Outcome::front): a scatter for two objectives, and parallel axes for more.
///
/// A front is thinned evenly to 1,000 dots or 200 lines. An infinite value lies on the edge.
///
/// ```
/// use microbat::prelude::*;
/// use microbat::report::FrontPlot;
///
/// let square = |x: &[i64]| Pareto([4 * x[0], 100 - x[0] * x[0]]);
/// let outcome = optimize(square, IntegerSpace::new([1..=10]), Hybrid::default())?;
/// let svg = FrontPlot::new(["fence", "land left"]).front("hybrid", &outcome)?.to_svg();
/// assert_eq!(svg.matches("<circle").count(), 10);
/// # Ok::<(), microbat::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct FrontPlot {
    title: String,
    names: Vec<String>,
    labels: Vec<String>,
    /// For each front, the objectives of each point.
    fronts: Vec<Vec<Vec<f64>>>,
}

impl FrontPlot {
    /// A plot with no fronts, of objectives with these `names`.
    pub fn new(names: impl IntoIterator<Item: AsRef<str>>) -> Self {
        let names = names.into_iter().map(|name| one_line(name.as_ref())).collect();
        Self { title: String::new(), names, labels: Vec::new(), fronts: Vec::new() }
    }

    /// The heading; none by default.
    pub fn title(self, title: &str) -> Self {
        Self { title: one_line(title), ..self }
    }

    /// Adds the front of `outcome`.
    ///
    /// # Errors
    /// [`Error::Setting`](crate::Error::Setting), unless there is a name for each of its objectives.
    pub fn front<P: ?Sized + crate::Point, C: Cost>(
        mut self,
        label: &str,
        outcome: &Outcome<P, C>,
    ) -> Result<Self> {
        ensure_names::<C>(self.names.len())?;
        let mut front = outcome.front().to_vec();
        thin(&mut front, if C::OBJECTIVES > 2 { MOST_LINES } else { MOST_DOTS });
        let values =
            |cost: C| (0..C::OBJECTIVES).map(|index| cost.objective_at(index).value).collect();
        self.fronts.push(front.iter().filter_map(|solution| solution.cost()).map(values).collect());
        self.labels.push(one_line(label));
        Ok(self)
    }

    /// The plot as an SVG document, 720 by 400 pixels, or wider if its text needs that.
    #[must_use]
    pub fn to_svg(&self) -> String {
        let labels = Vec::from_iter(self.labels.iter().map(String::as_str));
        if self.names.len() == 2 {
            return plot::page(&self.title, &labels, 0, |canvas| self.scatter(canvas));
        }
        let texts = self.names.iter().map(String::as_str).chain([WIDEST_END]);
        let width = plot::room_for_text(texts, FONT).saturating_mul(self.names.len() as u32);
        plot::page(&self.title, &labels, width, |canvas| self.parallel_axes(canvas))
    }

    fn finite(&self, objective: usize) -> impl Iterator<Item = f64> {
        self.fronts
            .iter()
            .flatten()
            .map(move |point| point[objective])
            .filter(|value| value.is_finite())
    }

    fn scatter(&self, canvas: &Area) -> Drawn {
        let [x, y] = [0, 1].map(|objective| plot::axis(self.finite(objective)));
        let mut chart = plot::grid(canvas, &self.names, (x.clone(), y.clone()))?;
        // The first front goes on top.
        for (series, front) in self.fronts.iter().enumerate().rev() {
            let places =
                front.iter().map(|at| (at[0].clamp(x.start, x.end), at[1].clamp(y.start, y.end)));
            chart.draw_series(
                places.map(|place| Circle::new(place, 3, colour(series).mix(0.8).filled())),
            )?;
        }
        Ok(())
    }

    /// Each axis runs from its least value at the bottom to its greatest at the top.
    fn parallel_axes(&self, canvas: &Area) -> Drawn {
        let (count, (width, height)) = (self.names.len(), canvas.dim_in_pixel());
        let (top, bottom) = (24, height as i32 - 42);
        let x = |objective: usize| ((2 * objective + 1) * width as usize / (2 * count)) as i32;
        let ends = Vec::from_iter(
            (0..count).map(|nth| plot::extent(self.finite(nth)).unwrap_or_default()),
        );
        let place = |(objective, value): (usize, &f64)| {
            let (low, high) = ends[objective];
            let share =
                if low < high { ((value - low) / (high - low)).clamp(0.0, 1.0) } else { 0.5 };
            (x(objective), bottom - (share * f64::from(bottom - top)) as i32)
        };
        for (series, front) in self.fronts.iter().enumerate().rev() {
            for point in front {
                let line = Vec::from_iter(point.iter().enumerate().map(place));
                canvas.draw(&PathElement::new(line, colour(series).mix(0.35)))?;
            }
        }
        let centred = TextStyle::from(FONT).pos(Pos::new(HPos::Center, VPos::Center));
        let short = |value: f64| plot::tick(&format!("{value:.5e}").parse().unwrap_or(value));
        for (objective, (name, &(low, high))) in self.names.iter().zip(&ends).enumerate() {
            let x = x(objective);
            canvas.draw(&PathElement::new([(x, top), (x, bottom)], BLACK))?;
            for (text, y) in
                [(&short(high), top - 12), (&short(low), bottom + 14), (name, bottom + 34)]
            {
                canvas.draw_text(text, &centred, (x, y))?;
            }
        }
        Ok(())
    }
}
