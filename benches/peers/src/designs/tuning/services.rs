//! Simulations under a limit on a mean, whose true means have a closed form.

use crate::designs::Service;
use crate::dice::Dice;
use crate::jobs::Variable::{Integer, Real};

/// The simulations.
pub fn all() -> Vec<Service> {
    vec![
        shelves("three shelves", false),
        shelves("three shelves, unshared", true),
        spares(),
        machines(),
        loaves(),
    ]
}

/// A draw with a mean of 1.
fn exponential(dice: &mut Dice) -> f64 {
    -(1.0 - dice.unit()).ln()
}

/// Three products share a fill rate of 95%. Their demands are exponential.
fn shelves(name: &'static str, is_unshared: bool) -> Service {
    const DEMANDS: [f64; 3] = [10.0, 20.0, 30.0];
    const PRICES: [f64; 3] = [3.0, 1.0, 2.0];
    let cost =
        |stock: &[f64]| stock.iter().zip(PRICES).map(|(stock, price)| stock * price).sum::<f64>();
    let sample = move |stock: &[f64], dice: &mut Dice| {
        if is_unshared {
            *dice = Dice::new(dice.unit().to_bits() ^ cost(stock).to_bits());
        }
        let lost = stock
            .iter()
            .zip(DEMANDS)
            .map(|(stock, mean)| (mean * exponential(dice) - stock).max(0.0));
        [cost(stock), lost.sum::<f64>() / 60.0 - 0.05]
    };
    let means = move |stock: &[f64]| {
        let lost = stock.iter().zip(DEMANDS).map(|(stock, mean)| mean * (-stock / mean).exp());
        [cost(stock), lost.sum::<f64>() / 60.0 - 0.05]
    };
    // At the best point each product runs out with a chance of 3/110 times its price.
    let best = [0, 1, 2].map(|at| -DEMANDS[at] * (3.0 / 110.0 * PRICES[at]).ln());
    let (variables, least) = (vec![Real(0.0, 200.0); 3], cost(&best));
    Service { name, variables, least, sample: Box::new(sample), means: Box::new(means) }
}

/// Four stages of redundant parts must all work, 19 times in 20.
fn spares() -> Service {
    const FAILURES: [f64; 4] = [0.5, 0.6, 0.7, 0.4];
    let cost = |counts: &[f64]| {
        counts.iter().zip([2.0, 3.0, 1.0, 4.0]).map(|(count, price)| count * price).sum()
    };
    let means = move |counts: &[f64]| {
        let works = counts.iter().zip(FAILURES).map(|(&count, failure)| 1.0 - failure.powf(count));
        [cost(counts), 0.95 - works.product::<f64>()]
    };
    let sample = move |counts: &[f64], dice: &mut Dice| {
        let stages = [0, 1, 2, 3].map(|at| dice.chance(FAILURES[at].powf(counts[at])));
        [cost(counts), f64::from(stages.contains(&true)) - 0.05]
    };
    let all = (0..20_u32.pow(4))
        .map(|code| means(&[1, 20, 400, 8_000].map(|unit| f64::from(1 + code / unit % 20))));
    let least =
        all.filter(|[_, limit]| *limit <= 0.0).map(|[cost, _]| cost).fold(f64::MAX, f64::min);
    Service {
        name: "spares",
        variables: vec![Integer(1, 20); 4],
        least,
        sample: Box::new(sample),
        means: Box::new(means),
    }
}

/// Six machines in a row have a mean time of 3 in all, and the price of their speed is random.
fn machines() -> Service {
    const PRICES: [f64; 6] = [1.0, 4.0, 2.0, 9.0, 1.0, 3.0];
    let cost =
        |rates: &[f64]| rates.iter().zip(PRICES).map(|(rate, price)| rate * price).sum::<f64>();
    let sample = move |rates: &[f64], dice: &mut Dice| {
        let time: f64 = rates.iter().map(|rate| exponential(dice) / rate).sum();
        [cost(rates) * dice.between(0.5, 1.5), time - 3.0]
    };
    let means =
        move |rates: &[f64]| [cost(rates), rates.iter().map(|rate| 1.0 / rate).sum::<f64>() - 3.0];
    let least = PRICES.iter().map(|price| price.sqrt()).sum::<f64>().powi(2) / 3.0;
    Service {
        name: "machines",
        variables: vec![Real(0.3, 10.0); 6],
        least,
        sample: Box::new(sample),
        means: Box::new(means),
    }
}

/// A bakery may sell out on one day in ten, and pays for the loaves that are left.
fn loaves() -> Service {
    let sample = |loaves: &[f64], dice: &mut Dice| {
        let demand = 40.0 * exponential(dice);
        [50.0 + (loaves[0] - demand).max(0.0), f64::from(demand > loaves[0]) - 0.1]
    };
    let means = |loaves: &[f64]| {
        let sells_out = (-loaves[0] / 40.0).exp();
        [10.0 + loaves[0] + 40.0 * sells_out, sells_out - 0.1]
    };
    let (variables, [least, _]) = (vec![Real(0.0, 400.0)], means(&[40.0 * 10_f64.ln()]));
    Service { name: "loaves", variables, least, sample: Box::new(sample), means: Box::new(means) }
}
