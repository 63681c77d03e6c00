//! The simulations on which to choose defaults for noisy costs.
//!
//! An optimum with many digits is the best that long searches on the exact mean found.

use std::array::from_fn;

use super::Domain::{Bits, Integers, Permutation, Reals};
use super::Noise::{Separate, Shared};
use super::{Dice, Simulation, combined, distance, dot, expected, normalised, poisson};

/// Four simulations that share their noise, and four that do not.
pub fn all() -> Vec<Simulation> {
    vec![stock(), knapsack(), deliveries(), fit(), staffing(), matches(), outliers(), valley()]
}

/// The reorder level and the gap up to the target level for four products, over twelve weeks.
fn stock() -> Simulation {
    let demands = [3.0, 5.0, 8.0, 12.0].map(|rate| poisson(rate, 30));
    let odds = demands.clone();
    // An order arrives at once, and unmet demand is lost.
    let refill = |policy: &[f64], level: usize| {
        if level as f64 <= policy[0] {
            ((policy[0] + policy[1]) as usize, 30.0)
        } else {
            (level, 0.0)
        }
    };
    let charge = |level: usize, demand: usize| {
        level.saturating_sub(demand) as f64 + 12.0 * demand.saturating_sub(level) as f64
    };
    let sample = move |x: &[f64], dice: &mut Dice| {
        let mut cost = 0.0;
        for (policy, odds) in x.chunks(2).zip(&odds) {
            let mut left = 0;
            for _ in 0..12 {
                let ((level, fee), demand) = (refill(policy, left), dice.pick(odds));
                cost += fee + charge(level, demand);
                left = level.saturating_sub(demand);
            }
        }
        cost
    };
    let mean = move |x: &[f64]| {
        let mut cost = 0.0;
        for (policy, odds) in x.chunks(2).zip(&demands) {
            let mut left = vec![1.0];
            for _ in 0..12 {
                cost += expected(&left, |left| {
                    let (level, fee) = refill(policy, left);
                    fee + expected(odds, |demand| charge(level, demand))
                });
                left = combined(&left, odds, |left, demand| {
                    refill(policy, left).0.saturating_sub(demand)
                });
            }
        }
        cost
    };
    Simulation::new(
        "stock",
        Integers([(0, 30), (1, 50)].repeat(4)),
        1040.7970253720,
        Shared,
        sample,
        mean,
    )
}

/// Items that may turn out three times as heavy, with a fine for each unit of overflow.
fn knapsack() -> Simulation {
    let dice = &mut Dice::new(1);
    let items: [_; 50] = from_fn(|_| {
        let (weight, risk) = (2 + dice.below(10), dice.between(0.05, 0.5));
        (weight, risk, weight as f64 * dice.between(1.2, 3.0))
    });
    let fine = |load: usize| 5.0 * load.saturating_sub(200) as f64;
    let sample = move |x: &[f64], dice: &mut Dice| {
        let (mut load, mut gain) = (0, 0.0);
        for (&(weight, risk, worth), &taken) in items.iter().zip(x) {
            load += taken as usize * weight * if dice.chance(risk) { 3 } else { 1 };
            gain += taken * worth * 2.0 * dice.unit();
        }
        fine(load) - gain
    };
    let mean = move |x: &[f64]| {
        let (mut loads, mut gain) = (vec![1.0], 0.0);
        for (&(weight, risk, worth), _) in items.iter().zip(x).filter(|pair| *pair.1 == 1.0) {
            loads = combined(&loads, &[1.0 - risk, risk], |load, heavy| {
                load + weight * (1 + 2 * heavy)
            });
            gain += worth;
        }
        expected(&loads, fine) - gain
    };
    Simulation::new("knapsack", Bits(50), -295.1787420734, Shared, sample, mean)
}

/// A fixed round that skips those who have not ordered: Jaillet's probabilistic tour.
fn deliveries() -> Simulation {
    const DEPOT: [f64; 2] = [50.0, 50.0];
    let dice = &mut Dice::new(2);
    let stops: [([f64; 2], f64); 25] =
        from_fn(|_| (from_fn(|_| dice.between(0.0, 100.0)), dice.between(0.2, 0.8)));
    let sample = move |x: &[f64], dice: &mut Dice| {
        let ordered = stops.map(|(_, odds)| dice.chance(odds));
        let (mut here, mut length) = (DEPOT, 0.0);
        for stop in x.iter().map(|&stop| stop as usize).filter(|&stop| ordered[stop]) {
            length += distance(&here, &stops[stop].0);
            here = stops[stop].0;
        }
        length + distance(&here, &DEPOT)
    };
    let mean = move |x: &[f64]| {
        let mut round = vec![(DEPOT, 1.0)];
        round.extend(x.iter().map(|&stop| stops[stop as usize]).chain([(DEPOT, 1.0)]));
        let mut length = 0.0;
        for (nth, &(from, mut odds)) in round.iter().enumerate() {
            for (to, ordered) in &round[nth + 1..] {
                length += odds * ordered * distance(&from, to);
                odds *= 1.0 - ordered;
            }
        }
        length
    };
    Simulation::new("deliveries", Permutation(25), 313.3163215254, Shared, sample, mean)
}

/// The squared error of a linear model on four fresh rows. The noise grows with the cost.
fn fit() -> Simulation {
    let dice = &mut Dice::new(3);
    let truth: [f64; 10] = from_fn(|_| dice.between(-3.0, 3.0));
    let factors: [[f64; 10]; 10] = from_fn(|i| dice.normals().map(|z| z * 0.8f64.powi(i as i32)));
    let misses = move |x: &[f64]| factors.map(|factor| dot(&factor, x) - dot(&factor, &truth));
    let sample = move |x: &[f64], dice: &mut Dice| {
        let misses = misses(x);
        let error = |_| (dot(&misses, &dice.normals::<10>()) + 2.0 * dice.normal()).powi(2);
        (0..4).map(error).sum::<f64>() / 4.0
    };
    let mean = move |x: &[f64]| 4.0 + dot(&misses(x), &misses(x));
    Simulation::new("fit", Reals(vec![(-5.0, 5.0); 10]), 4.0, Shared, sample, mean)
}

/// Agents for eight shifts, of which two cover each period. A call is lost if five are waiting.
fn staffing() -> Simulation {
    const LOADS: [f64; 8] = [4.0, 7.0, 15.0, 22.0, 17.0, 19.0, 11.0, 6.0];
    const WAGES: [f64; 8] = [3.2, 2.4, 2.0, 2.0, 2.1, 2.3, 2.8, 3.4];
    /// Events come at this rate, and those that are neither calls nor hang-ups do nothing.
    const PACE: f64 = 75.0;
    const EVENTS: usize = 75;
    let agents = |x: &[f64], period: usize| (x[period] + x[(period + 1) % 8]) as usize;
    // A period starts in its steady state, which makes the mean exact.
    let steady = |load: f64, agents: usize| {
        normalised((0..=agents + 5).scan(1.0, |term, calls| {
            Some(std::mem::replace(term, *term * load / agents.min(calls + 1) as f64))
        }))
    };
    let sample = move |x: &[f64], dice: &mut Dice| {
        let mut cost = dot(&WAGES, x);
        for (period, load) in LOADS.into_iter().enumerate() {
            let agents = agents(x, period);
            let mut calls = dice.pick(&steady(load, agents));
            for _ in 0..EVENTS {
                let (event, full) = (PACE * dice.unit(), calls == agents + 5);
                cost += 0.04 * calls.saturating_sub(agents) as f64
                    + 8.0 * f64::from(event < load && full);
                calls += usize::from(event < load && !full);
                calls -= usize::from(event > PACE - calls.min(agents) as f64);
            }
        }
        cost
    };
    let mean = move |x: &[f64]| {
        let charge = |period: usize| {
            let (load, agents) = (LOADS[period], agents(x, period));
            let odds = steady(load, agents);
            0.04 * expected(&odds, |calls| calls.saturating_sub(agents) as f64)
                + 8.0 * odds[agents + 5] * load / PACE
        };
        dot(&WAGES, x) + EVENTS as f64 * (0..8).map(charge).sum::<f64>()
    };
    Simulation::new("staffing", Integers(vec![(1, 25); 8]), 177.5868991919, Separate, sample, mean)
}

/// A game engine's weights. A sample is one game, and costs 1 if it is lost.
fn matches() -> Simulation {
    let dice = &mut Dice::new(4);
    let best: [f64; 6] = from_fn(|_| dice.between(15.0, 85.0).round());
    let mean = move |x: &[f64]| {
        let gaps: [f64; 6] = from_fn(|i| (x[i] - best[i]) / (35.0 + 12.0 * i as f64));
        let weakness =
            dot(&gaps, &gaps) + (gaps[0] + gaps[3]).powi(2) + (gaps[1] - gaps[4]).powi(2);
        1.0 / (1.0 + 1.5 * (-weakness).exp())
    };
    let sample = move |x: &[f64], dice: &mut Dice| f64::from(dice.chance(mean(x)));
    Simulation::new("matches", Integers(vec![(0, 100); 6]), 0.4, Separate, sample, mean)
}

/// A hidden pattern of weighted bits, under Student's t noise with three degrees of freedom.
fn outliers() -> Simulation {
    let dice = &mut Dice::new(5);
    let pattern: [_; 60] = from_fn(|_| (f64::from(dice.chance(0.5)), dice.between(0.2, 2.0)));
    let mean = move |x: &[f64]| {
        pattern.iter().zip(x).map(|((bit, weight), x)| weight * (x - bit).abs()).sum::<f64>()
    };
    let sample = move |x: &[f64], dice: &mut Dice| {
        let chi: [f64; 3] = dice.normals();
        mean(x) + 4.0 * dice.normal() / (dot(&chi, &chi) / 3.0).sqrt()
    };
    Simulation::new("outliers", Bits(60), 0.0, Separate, sample, mean)
}

/// A mild Rosenbrock valley, with normal noise of a fixed size.
fn valley() -> Simulation {
    let mean = |x: &[f64]| {
        x.windows(2).map(|x| 5.0 * (x[1] - x[0] * x[0]).powi(2) + (x[0] - 1.0).powi(2)).sum::<f64>()
    };
    let sample = move |x: &[f64], dice: &mut Dice| mean(x) + 3.0 * dice.normal();
    Simulation::new("valley", Reals(vec![(-2.0, 2.0); 6]), 0.0, Separate, sample, mean)
}
