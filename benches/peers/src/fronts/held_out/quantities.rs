//! Integers that count spares, staff and lots.

use std::array::from_fn;

use crate::fronts::{Objectives, Problem, Reading};
use crate::problems::generate::Draws;

pub fn problems() -> Vec<Problem> {
    vec![redundancy(), staffing(), sourcing()]
}

fn problem(
    name: &str,
    count: usize,
    bounds: Vec<std::ops::RangeInclusive<i64>>,
    function: impl Fn(&[i64]) -> Reading + Send + Sync + 'static,
) -> Problem {
    Problem::new(name, count, Objectives::Integers(bounds, false, Box::new(function)))
}

fn total(rates: &[i32], amounts: &[i64]) -> f64 {
    rates.iter().zip(amounts).map(|(&rate, amount)| i64::from(rate) * amount).sum::<i64>() as f64
}

/// The chance that a chain of subsystems fails, against the cost of their parallel parts, within
/// a limit on weight. Each subsystem has three kinds of part.
fn redundancy() -> Problem {
    const KINDS: usize = 3 * 14;
    let mut draws = Draws::new(731);
    let risks: [f64; KINDS] = from_fn(|_| draws.real(0.03..=0.3));
    let costs = risks.map(|risk| (draws.real(200.0..=400.0) / risk.sqrt()) as i32);
    let weights = draws.integers(KINDS, 3..=9);
    let powers = risks.map(|risk| from_fn::<f64, 5, _>(|parts| risk.powi(parts as i32)));
    problem("redundancy-14x3", 2, vec![0..=4; KINDS], move |parts| {
        let fails = |kind: usize| powers[kind][parts[kind] as usize];
        let works = |first| 1.0 - fails(first) * fails(first + 1) * fails(first + 2);
        let reliability: f64 = (0..KINDS).step_by(3).map(works).product();
        // A system that mostly fails is of no use, however cheap.
        let excess = (total(&weights, parts) / 300.0 - 1.0).max(0.0) + (0.5 - reliability).max(0.0);
        Reading::of([1.0 - reliability, total(&costs, parts)]).violating(excess)
    })
}

/// The staff who start a shift at each hour of two days: their wages, the squared shortfall
/// against demand, and the number of different starting times.
fn staffing() -> Problem {
    const HOURS: usize = 48;
    const SHIFT: usize = 8;
    let mut draws = Draws::new(732);
    let demands: [i64; HOURS] = from_fn(|hour| {
        let from_peak = (hour % 24).abs_diff(13) as f64;
        ((60.0 - 4.0 * from_peak) * draws.real(0.7..=1.3)) as i64
    });
    let hourly = |hour: usize| if (7..19).contains(&(hour % 24)) { 20 } else { 31 };
    let wages: [i32; HOURS] = from_fn(|start| (start..start + SHIFT).map(hourly).sum());
    problem("staffing-48", 3, vec![0..=20; HOURS], move |starts| {
        let (mut present, mut shortfall) = (starts[HOURS - SHIFT..].iter().sum::<i64>(), 0);
        for (hour, demand) in demands.iter().enumerate() {
            present += starts[hour] - starts[(hour + HOURS - SHIFT) % HOURS];
            shortfall += (demand - present).max(0).pow(2);
        }
        let shifts = starts.iter().filter(|&&staff| staff > 0).count();
        Reading::of([total(&wages, starts), shortfall as f64, shifts as f64])
    })
}

/// The price of enough lots from many suppliers, against their emissions. Both grow less than in
/// proportion to an order, so the front is a chain of concave arcs.
fn sourcing() -> Problem {
    const SUPPLIERS: usize = 25;
    const DEMAND: i64 = 500;
    let mut draws = Draws::new(733);
    let rates: [[f64; 2]; SUPPLIERS] = from_fn(|_| {
        let cleanness = draws.real(1.0..=4.0);
        [cleanness * draws.real(8e3..=12e3), (5.0 - cleanness) * draws.real(0.08..=0.12)]
    });
    let bounds = draws.integers(SUPPLIERS, 40..=200).into_iter().map(|most| 0..=i64::from(most));
    problem("sourcing-25", 2, bounds.collect(), move |lots| {
        let sum = |i: usize| {
            rates.iter().zip(lots).map(|(rate, &lots)| rate[i] * (lots as f64).sqrt()).sum()
        };
        Reading::of([sum(0), sum(1)]).violating((DEMAND - lots.iter().sum::<i64>()) as f64)
    })
}
