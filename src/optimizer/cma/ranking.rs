//! Putting a generation in order, with a violation weighed against the value.

use super::constants::pricing::*;
use crate::sorting::sort_by;
use crate::{Cost, Score};

/// If feasible points always came first, the distribution would flatten against a boundary and
/// stop. So a violation has a price, steered to hold the distribution just outside the boundary, and
/// ever nearer as it narrows. That takes no feasible child, of which an equality has none for long.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Ranking {
    /// In units of the value; 0 until both have varied.
    price: f64,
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
        let parts = |&child: &usize| {
            let cost = score(child).cost()?;
            let [_, value] = cost.trade_off(best.cost()?, best.direction())?;
            Some([cost.infeasibility(), value]).filter(|[a, b]| (a + b).is_finite())
        };
        let (violations, values): (Vec<_>, Vec<_>) =
            order.iter().filter_map(parts).map(|[a, b]| (a, b)).unzip();
        // Rules may differ in scale, and the nearest children show the small ones.
        let nearest = (libm::ceil(NEAREST * order.len() as f64) as usize).max(3);
        let (distance, spread) = mean_and_deviation(&violations[..nearest.min(violations.len())]);
        let spread_of_any = if spread > 0.0 { spread } else { mean_and_deviation(&violations).1 };
        let even = mean_and_deviation(&values).1 / spread_of_any;
        if !even.is_normal() {
            return;
        }
        let ([first, least, most], [fall, rise]) = (PRICE.map(|share| share * even), PACE);
        let depth = if distance > 0.0 { distance / spread } else { 0.0 };
        let push = (rise * libm::log(depth / DEPTH)).clamp(-fall, rise) / variables as f64;
        let price = if self.has_price() { self.price } else { first };
        self.price = (price * libm::exp(push)).max(price.min(least)).min(price.max(most));
        let loss = |child| parts(child).map_or(f64::INFINITY, |[a, b]| self.price * a + b);
        let mut losses: Vec<_> = order.iter().map(|child| (loss(child), *child)).collect();
        sort_by(&mut losses, |a, b| a.0.total_cmp(&b.0));
        order.iter_mut().zip(losses).for_each(|(place, (_, child))| *place = child);
    }
}

fn mean_and_deviation(values: &[f64]) -> (f64, f64) {
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    (mean, values.iter().map(|value| (value - mean).abs()).sum::<f64>() / values.len() as f64)
}
