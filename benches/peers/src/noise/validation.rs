//! Simulations of other families than the tuning set, whose results were watched during tuning.
//!
//! An optimum with many digits is the best that long searches on the exact mean found.

use std::array::from_fn;

use super::Domain::{Bits, Integers, Permutation, Reals};
use super::Noise::{Separate, Shared};
use super::{Dice, Simulation, combined, distance, dot, expected, normalised, poisson};

/// Five simulations that share their noise, and five that do not.
pub fn all() -> Vec<Simulation> {
    vec![
        clinic(),
        deadlines(),
        warehouses(),
        portfolio(),
        ambulances(),
        spares(),
        layout(),
        flags(),
        process(),
        prices(),
    ]
}

/// The length of each of twelve appointments, against waiting and the length of the day.
fn clinic() -> Simulation {
    let visits: [_; 12] = from_fn(|nth| {
        let scale = [2.5, 6.0, 4.0][nth * nth % 5 % 3] + 0.2 * nth as f64;
        normalised((0..60).map(|minutes| f64::from(minutes) * (-f64::from(minutes) / scale).exp()))
    });
    let odds = visits.clone();
    let sample = move |x: &[f64], dice: &mut Dice| {
        let (mut delay, mut cost) = (0.0, 0.0);
        for (slot, odds) in x.iter().zip(&odds) {
            delay = f64::max(delay + dice.pick(odds) as f64 - slot, 0.0);
            cost += slot + delay;
        }
        cost + 2.0 * delay
    };
    let mean = move |x: &[f64]| {
        let (mut delays, mut cost) = (vec![1.0], 0.0);
        for (&slot, odds) in x.iter().zip(&visits) {
            delays = combined(&delays, odds, |delay, visit| {
                (delay + visit).saturating_sub(slot as usize)
            });
            cost += slot + expected(&delays, |delay| delay as f64);
        }
        cost + 2.0 * expected(&delays, |delay| delay as f64)
    };
    Simulation::new("clinic", Integers(vec![(1, 40); 12]), 260.2216450510, Shared, sample, mean)
}

/// Weighted lateness on one machine, where a task may have to be done up to three times.
fn deadlines() -> Simulation {
    let dice = &mut Dice::new(11);
    let tasks: [_; 20] = from_fn(|_| {
        let (time, risk) = (1 + dice.below(9), dice.between(0.05, 0.6));
        (time, [1.0 - risk, 0.5 * risk, 0.5 * risk], 20 + dice.below(100), dice.between(1.0, 5.0))
    });
    let sample = move |x: &[f64], dice: &mut Dice| {
        let repeats = tasks.map(|task| dice.pick(&task.1));
        let (mut end, mut cost) = (0, 0.0);
        for &task in x {
            let (time, _, due, weight) = tasks[task as usize];
            end += time * (1 + repeats[task as usize]);
            cost += weight * end.saturating_sub(due) as f64;
        }
        cost
    };
    let mean = move |x: &[f64]| {
        let (mut ends, mut cost) = (vec![1.0], 0.0);
        for &task in x {
            let (time, odds, due, weight) = tasks[task as usize];
            ends = combined(&ends, &odds, |end, repeats| end + time * (1 + repeats));
            cost += weight * expected(&ends, |end| end.saturating_sub(due) as f64);
        }
        cost
    };
    Simulation::new("deadlines", Permutation(20), 456.4605938888, Shared, sample, mean)
}

/// Which warehouses to open, when any may fail and shops turn to the nearest that works.
fn warehouses() -> Simulation {
    const UNSERVED: f64 = 150.0;
    let dice = &mut Dice::new(12);
    let sites: [[f64; 2]; 36] = from_fn(|_| from_fn(|_| dice.between(0.0, 100.0)));
    let rents: [f64; 36] = from_fn(|_| dice.between(25.0, 60.0));
    let risks: [f64; 36] = from_fn(|_| dice.between(0.05, 0.4));
    let shops: [_; 50] = from_fn(|_| {
        let shop: [f64; 2] = from_fn(|_| dice.between(0.0, 100.0));
        let mut ranking: [_; 36] = from_fn(|site| (distance(&shop, &sites[site]), site));
        ranking.sort_by(|a, b| a.0.total_cmp(&b.0));
        ranking
    });
    let sample = move |x: &[f64], dice: &mut Dice| {
        let failed = risks.map(|risk| dice.chance(risk));
        let haul = |ranking: &[(f64, usize); 36]| {
            let nearest = ranking.iter().find(|&&(_, site)| x[site] == 1.0 && !failed[site]);
            nearest.map_or(UNSERVED, |nearest| nearest.0) * 4.0 * f64::from(dice.chance(0.25))
        };
        dot(&rents, x) + shops.iter().map(haul).sum::<f64>()
    };
    let mean = move |x: &[f64]| {
        let haul = |ranking: &[(f64, usize); 36]| {
            ranking.iter().rfold(UNSERVED, |otherwise, &(far, site)| {
                otherwise + x[site] * (1.0 - risks[site]) * (far - otherwise)
            })
        };
        dot(&rents, x) + shops.iter().map(haul).sum::<f64>()
    };
    Simulation::new("warehouses", Bits(36), 1137.8696499187, Shared, sample, mean)
}

/// Holdings of twelve assets under exponential utility, whose samples have a long tail.
fn portfolio() -> Simulation {
    let dice = &mut Dice::new(13);
    let gains: [f64; 12] = from_fn(|_| dice.between(0.0, 0.12));
    let factors: [[f64; 12]; 13] = from_fn(|factor| {
        from_fn(|asset| match factor {
            12 => dice.between(0.0, 0.12),
            _ if factor == asset => dice.between(0.15, 0.35),
            _ => 0.0,
        })
    });
    let risks = move |x: &[f64]| factors.map(|factor| dot(&factor, x));
    let sample = move |x: &[f64], dice: &mut Dice| {
        (dot(&risks(x), &dice.normals::<13>()) - dot(&gains, x)).exp()
    };
    let mean = move |x: &[f64]| (dot(&risks(x), &risks(x)) / 2.0 - dot(&gains, x)).exp();
    Simulation::new("portfolio", Reals(vec![(-1.0, 2.0); 12]), 0.7047674956, Shared, sample, mean)
}

/// Where to park four ambulances, by the distance to ten calls. The nearest is sometimes busy.
fn ambulances() -> Simulation {
    let dice = &mut Dice::new(14);
    let towns: [[f64; 2]; 7] = from_fn(|_| from_fn(|_| dice.between(10.0, 90.0)));
    let homes: [[f64; 2]; 300] = from_fn(|_| towns[dice.below(7)].map(|x| x + 8.0 * dice.normal()));
    const BUSY: [f64; 3] = [0.85, 0.12, 0.03];
    let trips = move |x: &[f64], home: usize| {
        let mut trips: [f64; 4] = from_fn(|base| distance(&x[2 * base..], &homes[home]));
        trips.sort_by(f64::total_cmp);
        trips
    };
    let sample = move |x: &[f64], dice: &mut Dice| {
        (0..10).map(|_| trips(x, dice.below(300))[dice.pick(&BUSY)]).sum::<f64>() / 10.0
    };
    let mean =
        move |x: &[f64]| (0..300).map(|home| dot(&trips(x, home), &BUSY)).sum::<f64>() / 300.0;
    Simulation::new("ambulances", Reals(vec![(0.0, 100.0); 8]), 12.3648740149, Shared, sample, mean)
}

/// Spares of ten parts for a voyage, which fails if any part runs out.
fn spares() -> Simulation {
    let dice = &mut Dice::new(15);
    let prices: [f64; 10] = from_fn(|_| dice.between(0.3, 1.5));
    let failures: [_; 10] = from_fn(|_| poisson(dice.between(0.3, 3.0), 20));
    let odds = failures.clone();
    let sample = move |x: &[f64], dice: &mut Dice| {
        let short = odds.iter().zip(x).any(|(odds, &spares)| dice.pick(odds) > spares as usize);
        dot(&prices, x) + 150.0 * f64::from(short)
    };
    let mean = move |x: &[f64]| {
        let enough = |part: usize| failures[part][..=x[part] as usize].iter().sum::<f64>();
        dot(&prices, x) + 150.0 * (1.0 - (0..10).map(enough).product::<f64>())
    };
    Simulation::new("spares", Integers(vec![(0, 12); 10]), 55.2623348742, Separate, sample, mean)
}

/// Sixteen departments on a grid, measured with an error in proportion to the traffic.
fn layout() -> Simulation {
    let dice = &mut Dice::new(16);
    let flows: [_; 40] =
        from_fn(|_| (dice.below(16), dice.below(16), dice.between(1.0, 3.0).powi(2)));
    let mean = move |x: &[f64]| {
        let traffic = |&(from, to, flow): &(usize, usize, f64)| {
            let (a, b) = (x[from] as usize, x[to] as usize);
            flow * ((a / 4).abs_diff(b / 4) + (a % 4).abs_diff(b % 4)) as f64
        };
        flows.iter().map(traffic).sum::<f64>()
    };
    let sample = move |x: &[f64], dice: &mut Dice| mean(x) * (0.1 * dice.normal() - 0.005).exp();
    Simulation::new("layout", Permutation(16), 205.3456174925, Separate, sample, mean)
}

/// Compiler flags that interact, timed on a machine that now and then stalls for long.
fn flags() -> Simulation {
    let dice = &mut Dice::new(17);
    let effects: [_; 60] = from_fn(|_| (dice.below(40), dice.below(40), 0.02 * dice.normal()));
    let time = move |x: &[f64]| {
        let effect = |&(a, b, size): &(usize, usize, f64)| size * (2.0 * x[a] - 1.0) * (x[b] + 0.2);
        100.0 * effects.iter().map(effect).sum::<f64>().exp()
    };
    let sample = move |x: &[f64], dice: &mut Dice| {
        // A Pareto stall of shape 2.5, whose mean is 5/3.
        let stall = f64::from(dice.chance(0.1)) * (1.0 - dice.unit()).powf(-0.4);
        time(x) * (1.0 + 0.1 * dice.normal()) + 18.0 * stall
    };
    Simulation::new("flags", Bits(40), 49.1958022877, Separate, sample, move |x| time(x) + 3.0)
}

/// The yield of a process whose settings drift, so that its tallest peak is not its best.
fn process() -> Simulation {
    const DRIFT: f64 = 0.7;
    let dice = &mut Dice::new(18);
    let peaks = [(100.0, 0.6), (70.0, 2.2), (45.0, 3.0), (80.0, 1.2), (20.0, 6.0)]
        .map(|(height, width)| (from_fn::<_, 5, _>(|_| dice.between(1.5, 8.5)), height, width));
    // Drift widens and lowers a Gaussian peak.
    let blurred = move |x: &[f64], drift: f64| {
        let peak = |(centre, height, width): &([f64; 5], f64, f64)| {
            let spread = width.hypot(drift);
            -height
                * (width / spread).powi(5)
                * (-0.5 * (distance(x, centre) / spread).powi(2)).exp()
        };
        peaks.iter().map(peak).sum::<f64>()
    };
    let sample = move |x: &[f64], dice: &mut Dice| {
        blurred(&from_fn::<_, 5, _>(|i| x[i] + DRIFT * dice.normal()), 0.0) + 10.0 * dice.normal()
    };
    let mean = move |x: &[f64]| blurred(x, DRIFT);
    Simulation::new("process", Reals(vec![(0.0, 10.0); 5]), -75.2072456746, Separate, sample, mean)
}

/// Prices of seven rival products, by the profit from thirty shoppers who choose by logit.
fn prices() -> Simulation {
    let dice = &mut Dice::new(19);
    let products: [_; 7] = from_fn(|_| {
        let (cost, sensitivity) = (dice.between(5.0, 30.0), dice.between(0.06, 0.2));
        (cost, sensitivity, cost * sensitivity + dice.between(0.0, 2.0))
    });
    // The last option is to buy nothing.
    let shares = move |x: &[f64]| {
        let pull = |((_, sensitivity, appeal), price): (&(f64, f64, f64), &f64)| {
            (appeal - sensitivity * price).exp()
        };
        normalised(products.iter().zip(x).map(pull).chain([1.0]))
    };
    let loss = move |x: &[f64], nth: usize| if nth < 7 { products[nth].0 - x[nth] } else { 0.0 };
    let sample = move |x: &[f64], dice: &mut Dice| {
        let shares = shares(x);
        (0..30).map(|_| loss(x, dice.pick(&shares))).sum::<f64>()
    };
    let mean = move |x: &[f64]| 30.0 * expected(&shares(x), |nth| loss(x, nth));
    Simulation::new("prices", Reals(vec![(5.0, 90.0); 7]), -462.7817451133, Separate, sample, mean)
}
