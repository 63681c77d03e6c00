//! Putting a generation in order, with a violation weighed against the value.

use crate::{Cost, Score};

/// The share of a generation, those of least violation, by which the price is steered.
const NEAREST: f64 = 0.32;

/// Their mean violation is held at this many times its mean deviation.
const DEPTH: f64 = 3.0;

/// The most that the price's logarithm falls in a generation, and rises, times the variables.
const LARGEST_FALL: f64 = 0.15;
const LARGEST_RISE: f64 = 0.4;

/// The first price, as a multiple of the one at which violation and value vary alike.
const FIRST_PRICE: f64 = 1.2;

/// The multiples that the price is not steered past.
const LEAST_PRICE: f64 = 0.12;
const HIGHEST_PRICE: f64 = 0.85;

/// How far the logarithm of a constraint's spread follows that of the latest generation.
const SPREAD_RATE: f64 = 0.2;

/// If feasible points always came first, the distribution would flatten against a boundary and
/// stop. So a violation has a price, steered to hold the distribution just outside the boundary, and
/// ever nearer as it narrows. That takes no feasible child, of which an equality has none for long.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Ranking {
    /// In units of the value; 0 until both have varied.
    price: f64,
    /// How much each of several constraints varies in a generation; 0 until it has.
    spreads: Vec<f64>,
}

impl Ranking {
    pub fn has_price(&self) -> bool {
        self.price > 0.0
    }

    /// Reorders a generation in so many `variables`, which is sorted by its `score`.
    pub fn reorder<'a, C: Cost>(
        &mut self,
        order: &mut [usize],
        score: impl Fn(usize) -> &'a Score<C>,
        variables: usize,
    ) {
        let best = score(order[0]);
        let mut weights = Vec::new();
        if C::CONSTRAINTS > 1 {
            let costs = Vec::from_iter(order.iter().filter_map(|&child| score(child).cost()));
            weights = self.weigh_constraints(&costs);
        }
        let mut children = Vec::with_capacity(order.len());
        for &child in &*order {
            children.push(Parts::of(score(child), best, &weights));
        }
        self.reorder_by_price(order, &children, variables);
    }

    /// A weight for each constraint, by which all vary alike among these `costs`. The geometric mean of the
    /// weights is 1, so that the price keeps its unit as the distribution narrows.
    fn weigh_constraints<C: Cost>(&mut self, costs: &[&C]) -> Vec<f64> {
        self.spreads.resize(C::CONSTRAINTS, 0.0);
        let mut logs = Vec::new();
        for (index, spread) in self.spreads.iter_mut().enumerate() {
            let amounts = Vec::from_iter(costs.iter().map(|cost| cost.constraint(index)));
            let (_, latest) = mean_and_deviation(&amounts);
            if latest.is_normal() && *spread > 0.0 {
                *spread *= libm::pow(latest / *spread, SPREAD_RATE);
            } else if latest.is_normal() {
                *spread = latest;
            }
            if *spread > 0.0 {
                logs.push(libm::log(*spread));
            }
        }
        let unit = libm::exp(mean_and_deviation(&logs).0);
        self.spreads.iter().map(|&spread| if spread > 0.0 { unit / spread } else { 1.0 }).collect()
    }

    /// Steers the price by these `children`, which are in the given `order`, and sorts that by it.
    fn reorder_by_price(
        &mut self,
        order: &mut [usize],
        children: &[Option<Parts>],
        variables: usize,
    ) {
        let (mut violations, mut values) = (Vec::new(), Vec::new());
        for parts in children.iter().flatten() {
            violations.push(parts.violation);
            values.push(parts.value);
        }
        // Rules may differ in scale, and the nearest children show the small ones.
        violations.sort_by(f64::total_cmp);
        let nearest = (libm::ceil(NEAREST * order.len() as f64) as usize).max(3);
        let (distance, spread) = mean_and_deviation(&violations[..nearest.min(violations.len())]);
        let spread_of_any = if spread > 0.0 { spread } else { mean_and_deviation(&violations).1 };
        let even = mean_and_deviation(&values).1 / spread_of_any;
        if !even.is_normal() {
            return;
        }
        let depth = if distance > 0.0 { distance / spread } else { 0.0 };
        let push = (LARGEST_RISE * libm::log(depth / DEPTH)).clamp(-LARGEST_FALL, LARGEST_RISE);
        let price = if self.has_price() { self.price } else { FIRST_PRICE * even };
        let (least, most) = (price.min(LEAST_PRICE * even), price.max(HIGHEST_PRICE * even));
        self.price = (price * libm::exp(push / variables as f64)).max(least).min(most);

        let mut losses = Vec::with_capacity(order.len());
        for (&child, parts) in order.iter().zip(children) {
            let loss =
                parts.map_or(f64::INFINITY, |parts| self.price * parts.violation + parts.value);
            losses.push((loss, child));
        }
        losses.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (place, (_, child)) in order.iter_mut().zip(losses) {
            *place = child;
        }
    }
}

/// A child's violation, and how much worse its value is than the best child's.
#[derive(Clone, Copy)]
struct Parts {
    violation: f64,
    value: f64,
}

impl Parts {
    /// The parts of a `score`, if it has a violation to weigh and both are finite. Several constraints
    /// count by their `weights`.
    fn of<C: Cost>(score: &Score<C>, best: &Score<C>, weights: &[f64]) -> Option<Self> {
        let cost = score.cost()?;
        let [_, value] = cost.trade_off(best.cost()?, best.direction())?;
        let mut violation = cost.infeasibility();
        if C::CONSTRAINTS > 1 {
            let weighed = |(index, weight)| weight * cost.constraint(index).max(0.0);
            violation = weights.iter().enumerate().map(weighed).sum();
        }
        (violation + value).is_finite().then_some(Self { violation, value })
    }
}

fn mean_and_deviation(values: &[f64]) -> (f64, f64) {
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    (mean, values.iter().map(|value| (value - mean).abs()).sum::<f64>() / values.len() as f64)
}
