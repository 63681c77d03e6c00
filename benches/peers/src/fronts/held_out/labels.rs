//! Integers that only name a district or a provider.

use std::array::from_fn;

use crate::fronts::{Objectives, Problem, Reading};
use crate::problems::generate::{Draws, distance};

pub fn problems() -> Vec<Problem> {
    vec![districts(), services()]
}

/// The borders that a division of a map cuts, against the spread of its districts' populations.
fn districts() -> Problem {
    const TOWNS: usize = 90;
    const DISTRICTS: usize = 6;
    let mut draws = Draws::new(721);
    let (places, people) = (draws.places(TOWNS), draws.magnitudes(TOWNS, 3));
    let pairs = (0..TOWNS).flat_map(|b| (0..b).map(move |a| (a, b)));
    let near = pairs.map(|(a, b)| (a, b, 170 - distance(places[a], places[b])));
    let borders: Vec<_> = near.filter(|&(.., length)| length > 0).collect();
    let total = f64::from(people.iter().sum::<i32>());
    let function = move |district: &[i64]| {
        let cut =
            borders.iter().map(|&(a, b, length)| length * i32::from(district[a] != district[b]));
        let mut shares = [0.0; DISTRICTS];
        for (&district, &people) in district.iter().zip(&people) {
            shares[district as usize] += f64::from(people) / total;
        }
        let spread: f64 = shares.iter().map(|share| (share - 1.0 / DISTRICTS as f64).abs()).sum();
        let empty = shares.iter().filter(|&&share| share == 0.0).count();
        Reading::of([cut.sum::<i32>().into(), spread]).violating(empty as f64)
    };
    let bounds = vec![0..=DISTRICTS as i64 - 1; TOWNS];
    Problem::new("districts-90x6", 2, Objectives::Integers(bounds, true, Box::new(function)))
}

/// A provider for each step of a workflow, whose steps run three at a time: the price, latency,
/// chance of failure, throughput and number of providers.
fn services() -> Problem {
    const STEPS: usize = 18;
    const PROVIDERS: usize = 10;
    let mut draws = Draws::new(722);
    let mut offer = || {
        let grade = draws.real(1.0..=3.0);
        [
            grade * draws.real(0.01..=0.03),
            draws.real(100.0..=900.0) / grade,
            1.0 - draws.real(0.0001..=0.004) / grade,
            (grade * draws.real(2.0..=8.0)).round() * 100.0,
        ]
    };
    let offers: [[_; PROVIDERS]; STEPS] = from_fn(|_| from_fn(|_| offer()));
    let function = move |providers: &[i64]| {
        let (mut price, mut stages, mut uptime) = (0.0, [0.0_f64; STEPS / 3], 1.0);
        let (mut throughput, mut used) = (f64::INFINITY, 0_u32);
        for (step, &provider) in providers.iter().enumerate() {
            let [fee, latency, reliability, rate] = offers[step][provider as usize];
            price += fee;
            stages[step / 3] = stages[step / 3].max(latency);
            uptime *= reliability;
            throughput = throughput.min(rate);
            used |= 1 << provider;
        }
        Reading::of([
            price,
            stages.iter().sum(),
            1.0 - uptime,
            -throughput,
            used.count_ones().into(),
        ])
    };
    let bounds = vec![0..=PROVIDERS as i64 - 1; STEPS];
    Problem::new("services-18x10", 5, Objectives::Integers(bounds, true, Box::new(function)))
}
