//! Problems on tuples of spaces, both minimised.

use microbat::{Constrained, RealSpace};

use super::super::generate::Draws;
use super::super::{BitsAndReals, Objective, OrderAndIntegers, Problem, genes};
use super::square;

/// Assays of one kind catch much the same compounds.
const ASSAY_KINDS: usize = 6;
/// The price of the trial of a compound that passes every assay.
const TRIAL: f64 = 200_000.0;
/// The percentage of the good compounds that must pass.
const YIELD: f64 = 85.0;

/// An assay that screens compounds.
struct Assay {
    kind: usize,
    price: f64,
    /// The odds of catching a bad compound, for each step of strictness.
    power: f64,
    /// The share of good compounds that it rejects, for each squared step of strictness.
    error: f64,
}

/// The mean price of a bad compound, and how far the yield of good ones falls short. An assay of
/// strictness 0 is skipped, and an assay is weaker after others of its kind.
fn screening_cost(assays: &[Assay], (order, strictness): &OrderAndIntegers) -> Constrained<f64> {
    let (mut price, mut bad, mut good) = (0.0, 1.0, 100.0);
    let mut applied = [0.0; ASSAY_KINDS];
    for &index in order.iter().filter(|&&index| strictness[index] > 0) {
        let (assay, steps) = (&assays[index], strictness[index] as f64);
        price += bad * assay.price;
        bad /= 1.0 + assay.power * steps / (1.0 + applied[assay.kind] / 8.0);
        good *= 1.0 - assay.error * square(steps);
        applied[assay.kind] += steps;
    }
    Constrained::new(price + bad * TRIAL, (YIELD - good).max(0.0))
}

/// An order of assays, and how strict each is: what it costs to be rid of a bad compound. Most good
/// compounds must pass.
pub fn screening(count: usize) -> Problem {
    let mut draws = Draws::new(2817);
    let mut assays = Vec::new();
    for (index, price) in draws.magnitudes(count, 2).into_iter().enumerate() {
        let price = 10.0 * f64::from(price);
        let power = draws.real(0.015..=0.04) * price.sqrt().sqrt();
        let error = draws.real(0.00005..=0.0004);
        assays.push(Assay { kind: index % ASSAY_KINDS, price, power, error });
    }
    let objective = |f| Objective::OrderAndIntegers(genes(count, 21), f);
    let cost = move |point: &OrderAndIntegers| screening_cost(&assays, point);
    Problem::new(format!("screening-{count}"), count, objective, cost)
}

/// A lap of a motor race.
struct Lap {
    /// The seconds lost by a stop for new tyres before it.
    stop: f64,
    /// The seconds lost by driving it at the gentlest pace.
    slack: f64,
    /// How fast it wears the tyres.
    abrasion: f64,
}

/// The seconds lost to stops, to a gentle pace and to worn tyres. A hard pace heats the tyres for
/// some laps, and hot tyres wear faster.
fn time_lost(laps: &[Lap], (stops, paces): &BitsAndReals) -> f64 {
    let (mut lost, mut wear, mut heat) = (0.0, 0.0, 0.0);
    for ((lap, &has_stop), &pace) in laps.iter().zip(stops).zip(paces) {
        if has_stop {
            lost += lap.stop;
            (wear, heat) = (0.0, 0.0);
        }
        heat = (heat + pace) / 2.0;
        lost += lap.slack * square(1.0 - pace) + wear + square(wear);
        wear += lap.abrasion * (0.25 + square(heat));
    }
    lost
}

/// Whether to stop for tyres before each lap of a race, and the pace of each: the seconds lost.
pub fn race_strategy(count: usize) -> Problem {
    let mut draws = Draws::new(2818);
    let mut laps = Vec::new();
    for _ in 0..count {
        let stop = draws.real(14.0..=24.0);
        let slack = draws.real(2.0..=6.0);
        let abrasion = draws.real(0.15..=0.45);
        laps.push(Lap { stop, slack, abrasion });
    }
    let objective = |f| Objective::BitsAndReals(RealSpace::new(vec![0.0..=1.0; count]), f);
    let lost = move |point: &BitsAndReals| time_lost(&laps, point);
    Problem::new(format!("pitstops-{count}"), count, objective, lost)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_second_assay_of_a_kind_is_weaker() {
        let assay = |price, power| Assay { kind: 0, price, power, error: 1.0 / 128.0 };
        let assays = [assay(10.0, 0.125), assay(40.0, 0.25), assay(999.0, 1.0)];
        // Each of the two that run passes half of the bad compounds and half of the good ones.
        let cost = screening_cost(&assays, &(vec![2, 0, 1], vec![8, 8, 0]));
        assert_eq!(cost, Constrained::new(10.0 + 20.0 + TRIAL / 4.0, YIELD - 25.0));
    }

    #[test]
    fn a_stop_trades_its_own_time_for_that_of_worn_tyres() {
        let laps = [(); 2].map(|()| Lap { stop: 20.0, slack: 4.0, abrasion: 4.0 });
        assert_eq!(time_lost(&laps, &(vec![false, false], vec![1.0, 0.5])), 1.0 + 2.0 + 4.0);
        assert_eq!(time_lost(&laps, &(vec![false, true], vec![1.0, 0.5])), 1.0 + 20.0);
    }
}
