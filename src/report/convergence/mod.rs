//! Convergence curves.

mod draw;

use crate::{Cost, Outcome, Point};

/// How many places along the horizontal axis a curve is sampled at.
const SAMPLES: u32 = 100;

/// A plot of the best cost against the evaluations: for each curve the median of its runs, in a
/// band from their lower to their upper quartile. Evaluations are on a logarithmic scale.
///
/// A run that ends early keeps its last cost. Costs are shown by [`Cost::plot_value`], and left out
/// while they are infinite or infeasible.
///
/// ```
/// use microbat::prelude::*;
/// use microbat::problems::queens::attacks;
/// use microbat::report::Convergence;
///
/// let outcome = optimize(attacks, PermutationSpace::new(20), Hybrid::default())?;
/// let svg = Convergence::new().title("20 queens").outcomes("hybrid", [&outcome]).to_svg();
/// assert!(svg.starts_with("<svg") && svg.contains("20 queens"));
/// # Ok::<(), microbat::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Convergence {
    title: String,
    axes: [String; 2],
    log_cost: bool,
    curves: Vec<Curve>,
}

#[derive(Clone, Debug, PartialEq)]
struct Curve {
    label: String,
    /// For each run, its cost from each count on, in order of the counts.
    runs: Vec<Vec<(u64, f64)>>,
}

/// Where a curve is at one count.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Spread {
    at: f64,
    low: f64,
    median: f64,
    high: f64,
}

impl Default for Convergence {
    fn default() -> Self {
        Self::new()
    }
}

impl Convergence {
    /// A plot with no curves.
    pub fn new() -> Self {
        let axes = ["evaluations", "best cost"].map(String::from);
        Self { title: String::new(), axes, log_cost: false, curves: Vec::new() }
    }

    /// The heading; none by default.
    pub fn title(self, title: &str) -> Self {
        Self { title: super::one_line(title), ..self }
    }

    /// The names of the axes, by default "evaluations" and "best cost".
    pub fn axes(self, horizontal: &str, vertical: &str) -> Self {
        Self { axes: [horizontal, vertical].map(super::one_line), ..self }
    }

    /// Puts costs on a logarithmic scale, if any is above zero. The others lie on the lower edge.
    pub fn log_cost(self) -> Self {
        Self { log_cost: true, ..self }
    }

    /// Adds the curve of these outcomes' histories.
    pub fn outcomes<'a, P: ?Sized + Point, C: Cost>(
        self,
        label: &str,
        outcomes: impl IntoIterator<Item = &'a Outcome<P, C>>,
    ) -> Self {
        let runs = outcomes.into_iter().map(|outcome| {
            let gains = outcome.history().iter().map(|gain| (gain.evaluations, gain.cost.clone()));
            let costs = gains.chain([(outcome.evaluations(), outcome.cost())]);
            costs.filter(|(_, cost)| cost.is_feasible()).map(|(at, cost)| (at, cost.plot_value()))
        });
        self.curve(label, runs)
    }

    /// Adds the curve of these runs, each a list of counts, such as iterations, with the cost from
    /// then on. The axis starts at 1.
    pub fn curve(
        mut self,
        label: &str,
        runs: impl IntoIterator<Item = impl IntoIterator<Item = (u64, f64)>>,
    ) -> Self {
        let runs = runs.into_iter().map(|run| {
            let mut run: Vec<_> = run.into_iter().filter(|(_, cost)| cost.is_finite()).collect();
            run.sort_by_key(|&(at, _)| at);
            run
        });
        self.curves.push(Curve { label: super::one_line(label), runs: runs.collect() });
        self
    }

    /// The plot as an SVG document, 720 by 400 pixels, or wider if its text needs that.
    #[must_use]
    pub fn to_svg(&self) -> String {
        let counts = self.curves.iter().flat_map(|curve| curve.runs.iter().flatten());
        let end = counts.map(|&(at, _)| at).max().unwrap_or(0).max(2);
        let spreads: Vec<_> = self.curves.iter().map(|curve| curve.spreads(end)).collect();
        draw::svg(self, &spreads, end as f64)
    }
}

impl Curve {
    /// The curve from 1 to `end`, wherever every run has a cost.
    fn spreads(&self, end: u64) -> Vec<Spread> {
        let count = |sample| libm::pow(end as f64, f64::from(sample) / f64::from(SAMPLES)).round();
        let mut counts: Vec<_> =
            (0..SAMPLES).map(|sample| count(sample) as u64).chain([end]).collect();
        counts.dedup();
        counts.into_iter().filter_map(|count| self.spread(count)).collect()
    }

    fn spread(&self, count: u64) -> Option<Spread> {
        let cost = |run: &Vec<(u64, f64)>| {
            Some(run[..run.partition_point(|&(at, _)| at <= count)].last()?.1)
        };
        let mut costs: Vec<_> = self.runs.iter().map(cost).collect::<Option<_>>()?;
        costs.sort_by(f64::total_cmp);
        let last = costs.len().checked_sub(1)?;
        let [low, median, high] = [1, 2, 3].map(|quarter| {
            f64::midpoint(costs[last * quarter / 4], costs[(last * quarter).div_ceil(4)])
        });
        Some(Spread { at: count as f64, low, median, high })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_curve_is_the_median_and_quartiles_once_every_run_has_a_cost() {
        let runs = [1.0, 2.0, 3.0, 4.0, 50.0]
            .map(|cost| [(cost as u64, cost), (90, f64::NAN), (70, -cost)]);
        let curve = &Convergence::new().curve("", runs).curves[0];
        assert_eq!(curve.spread(49), None);
        assert_eq!(curve.spread(50), Some(Spread { at: 50.0, low: 2.0, median: 3.0, high: 4.0 }));
        let end = Spread { at: 100.0, low: -4.0, median: -3.0, high: -2.0 };
        assert_eq!(curve.spreads(100).last(), Some(&end));
    }

    #[test]
    fn labels_stay_text() {
        let label = "<script>&\0";
        let svg =
            Convergence::new().title(label).axes(label, label).curve(label, [[(1, 1.0)]]).to_svg();
        assert_eq!(svg.matches("&lt;script&gt;&amp;").count(), 4);
        assert!(!svg.contains("<script") && !svg.contains('\0'));
    }

    #[test]
    fn any_range_of_costs_gives_a_small_picture() {
        let costs = [-f64::MAX, -1.0, 0.0, 5e-324, 1.0, 1e10, 1e10 + 2e-6, f64::MAX, f64::INFINITY];
        for (first, last) in costs.into_iter().flat_map(|a| costs.map(|b| (a, b))) {
            for end in [1, u64::MAX] {
                let plot = Convergence::new().curve("a", [[(0, first), (end, last)]]);
                for svg in [plot.to_svg(), plot.log_cost().to_svg()] {
                    assert!(
                        svg.trim_end().ends_with("</svg>")
                            && svg.len() < 50_000
                            && !svg.contains("NaN")
                    );
                }
            }
        }
        assert!(Convergence::new().to_svg().contains("evaluations"));
    }
}
