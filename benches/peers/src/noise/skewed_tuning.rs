//! Simulations with awkward noise, for tuning: rare large outcomes, skew and multiplicative noise.
//!
//! An optimum with many digits comes from enumeration or from long searches on the exact mean.

use std::array::from_fn;

use super::Domain::{Bits, Integers, Permutation, Reals};
use super::Noise::{Separate, Shared};
use super::{Dice, Simulation, distance, dot, poisson};

/// Four simulations with rare large outcomes, four with skewed noise and four with multiplicative
/// noise. Two of each four share their noise.
pub fn all() -> Vec<Simulation> {
    vec![
        levees(),
        suppliers(),
        spares(),
        prospects(),
        stock(),
        stations(),
        lathe(),
        contracts(),
        echo(),
        rotor(),
        courier(),
        pipeline(),
    ]
}

/// An exponential draw with mean 1.
pub(super) fn exponential(dice: &mut Dice) -> f64 {
    -(1.0 - dice.unit()).ln()
}

/// A log-normal draw with median 1.
pub(super) fn log_normal(spread: f64, dice: &mut Dice) -> f64 {
    (spread * dice.normal()).exp()
}

/// The mean of [`log_normal`].
pub(super) fn log_normal_mean(spread: f64) -> f64 {
    (spread * spread / 2.0).exp()
}

/// A Pareto draw of at least 1, with mean `shape / (shape - 1)`.
pub(super) fn pareto(shape: f64, dice: &mut Dice) -> f64 {
    (1.0 - dice.unit()).powf(-1.0 / shape)
}

/// The height of each of five levees. Height costs a little every year, and a flood costs a lot.
fn levees() -> Simulation {
    let dice = &mut Dice::new(101);
    let rivers: [(f64, f64, f64); 5] =
        from_fn(|_| (dice.between(0.6, 1.3), dice.between(1.0, 2.0), dice.between(70.0, 130.0)));
    let sample = move |x: &[f64], dice: &mut Dice| {
        let costs = rivers.iter().zip(x).map(|((surge, upkeep, damage), height)| {
            upkeep * height + if surge * exponential(dice) > *height { *damage } else { 0.0 }
        });
        costs.sum()
    };
    let mean = move |x: &[f64]| {
        let costs = rivers.iter().zip(x).map(|((surge, upkeep, damage), height)| {
            upkeep * height + damage * (-height / surge).exp()
        });
        costs.sum()
    };
    Simulation::new("levees", Reals(vec![(2.0, 10.0); 5]), 37.1731410842, Shared, sample, mean)
}

/// Which of 14 parts to buy from an audited supplier, at a premium. One bad part forces a recall.
fn suppliers() -> Simulation {
    const RECALL: f64 = 150.0;
    let dice = &mut Dice::new(102);
    let parts: [(f64, f64); 14] = from_fn(|part| {
        if part % 3 == 1 {
            (dice.between(0.3, 0.9), dice.between(0.012, 0.022))
        } else {
            (dice.between(0.7, 2.0), dice.between(0.001, 0.003))
        }
    });
    let plan = move |x: &[f64]| {
        let (mut price, mut sound) = (20.0, 1.0);
        for ((premium, risk), audited) in parts.iter().zip(x) {
            price += premium * audited;
            sound *= 1.0 - risk * (1.0 - 0.95 * audited);
        }
        (price, 1.0 - sound)
    };
    let sample = move |x: &[f64], dice: &mut Dice| {
        let (price, risk) = plan(x);
        price + dice.normal() + if dice.chance(risk) { RECALL } else { 0.0 }
    };
    let mean = move |x: &[f64]| {
        let (price, risk) = plan(x);
        price + risk * RECALL
    };
    Simulation::new("suppliers", Bits(14), 26.3325373241, Separate, sample, mean)
}

/// How many spares of five kinds to take on a voyage. To run out of any kind means a tow to port.
fn spares() -> Simulation {
    const PRICES: [f64; 5] = [1.5, 0.6, 2.5, 0.9, 1.2];
    const TOW: f64 = 120.0;
    let failures = [0.6, 1.8, 0.3, 1.2, 0.9].map(|rate| poisson(rate, 14));
    let odds = failures.clone();
    let sample = move |x: &[f64], dice: &mut Dice| {
        let short = failures.iter().zip(x).any(|(odds, &spares)| dice.pick(odds) > spares as usize);
        dot(&PRICES, x) + if short { TOW } else { 0.0 }
    };
    let mean = move |x: &[f64]| {
        let enough =
            |(odds, &spares): (&Vec<f64>, &f64)| -> f64 { odds[..=spares as usize].iter().sum() };
        dot(&PRICES, x) + TOW * (1.0 - odds.iter().zip(x).map(enough).product::<f64>())
    };
    let domain = Integers(vec![(1, 10), (3, 12), (1, 10), (2, 11), (2, 11)]);
    Simulation::new("spares", domain, 23.8367814626, Separate, sample, mean)
}

/// The order in which to drill ten wells, with cash discounted. Most years no well strikes oil,
/// and the dear wells are the likelier to.
fn prospects() -> Simulation {
    const STRIKE: f64 = 350.0;
    let dice = &mut Dice::new(104);
    let wells: [(f64, f64, f64); 10] = from_fn(|well| {
        let (price, chance) = if well % 3 == 1 { (5.0, 0.03) } else { (3.0, 0.0005) };
        (dice.between(0.5, 2.0), price * dice.between(0.3, 1.7), chance * dice.between(0.8, 1.2))
    });
    let cost = move |x: &[f64], strikes: [f64; 10]| {
        let (mut years, mut cost) = (0.0, 0.0);
        for &well in x {
            let (duration, price, _) = wells[well as usize];
            years += duration;
            cost += (price - STRIKE * strikes[well as usize]) * f64::exp(-0.15 * years);
        }
        cost
    };
    let sample = move |x: &[f64], dice: &mut Dice| {
        cost(x, wells.map(|(_, _, chance)| f64::from(dice.chance(chance))))
    };
    let mean = move |x: &[f64]| cost(x, wells.map(|(_, _, chance)| chance));
    Simulation::new("prospects", Permutation(10), -2.8516241175, Shared, sample, mean)
}

/// How much of each of eight goods to stock, when demand has a Pareto tail and a shortfall is
/// bought in at a higher price.
fn stock() -> Simulation {
    const SHAPE: f64 = 2.8;
    let dice = &mut Dice::new(105);
    let goods: [(f64, f64); 8] = from_fn(|_| (dice.between(3.0, 9.0), dice.between(4.0, 14.0)));
    let sample = move |x: &[f64], dice: &mut Dice| {
        let costs = goods.iter().zip(x).map(|((scale, price), stock)| {
            let demand = scale * (pareto(SHAPE, dice) - 1.0);
            stock + price * (demand - stock).max(0.0)
        });
        costs.sum()
    };
    let mean = move |x: &[f64]| {
        let costs = goods.iter().zip(x).map(|((scale, price), stock)| {
            stock + price * scale / (SHAPE - 1.0) * (1.0 + stock / scale).powf(1.0 - SHAPE)
        });
        costs.sum()
    };
    Simulation::new("stock", Reals(vec![(0.0, 30.0); 8]), 125.1770133682, Shared, sample, mean)
}

/// The staff at each of six queues in a row. An order's time in each is exponential, and long
/// where there is little spare capacity.
fn stations() -> Simulation {
    let dice = &mut Dice::new(106);
    let queues: [(f64, f64); 6] = from_fn(|_| (dice.between(0.3, 0.9), dice.between(0.5, 2.0)));
    let cost = move |x: &[f64], times: [f64; 6]| {
        let costs = queues.iter().zip(x).zip(times).map(|(((speed, wage), staff), time)| {
            wage * staff + 30.0 * time / (speed * staff - 1.0)
        });
        costs.sum()
    };
    let sample = move |x: &[f64], dice: &mut Dice| cost(x, from_fn(|_| exponential(dice)));
    let mean = move |x: &[f64]| cost(x, [1.0; 6]);
    let domain = Integers(vec![(4, 30); 6]);
    Simulation::new("stations", domain, 115.7668170892, Separate, sample, mean)
}

/// The speed of a lathe. Speed saves time, but widens the log-normal spread of the tool's wear.
fn lathe() -> Simulation {
    let cost = |speed: f64, wear: f64| 12.0 / speed + 0.8 * speed.sqrt() * wear;
    let spread = |speed: f64| 0.2 + 0.17 * speed;
    let sample = move |x: &[f64], dice: &mut Dice| cost(x[0], log_normal(spread(x[0]), dice));
    let mean = move |x: &[f64]| cost(x[0], log_normal_mean(spread(x[0])));
    Simulation::new("lathe", Reals(vec![(1.0, 9.0)]), 5.3466714216, Separate, sample, mean)
}

/// Which of 20 building jobs to let at a fixed price. The others have log-normal bills, whose
/// spread grows with the number of them that there are to supervise.
fn contracts() -> Simulation {
    let dice = &mut Dice::new(108);
    let jobs: [(f64, f64, f64); 20] =
        from_fn(|_| (dice.between(2.0, 8.0), dice.between(1.15, 1.8), dice.between(0.3, 1.1)));
    let strain = |x: &[f64]| 1.2 - 0.02 * x.iter().sum::<f64>();
    let cost = move |x: &[f64], bills: [f64; 20]| {
        let costs = jobs.iter().zip(x).zip(bills).map(|(((estimate, markup, _), &fixed), bill)| {
            estimate * if fixed == 1.0 { *markup } else { bill }
        });
        costs.sum()
    };
    let sample = move |x: &[f64], dice: &mut Dice| {
        let strain = strain(x);
        cost(x, jobs.map(|(_, _, spread)| log_normal(spread * strain, dice)))
    };
    let mean = move |x: &[f64]| {
        let strain = strain(x);
        cost(x, jobs.map(|(_, _, spread)| log_normal_mean(spread * strain)))
    };
    Simulation::new("contracts", Bits(20), 140.0153051430, Shared, sample, mean)
}

/// The twelve taps of an echo canceller, judged by the echo left from one burst of correlated
/// sound. The right taps leave none, and so no noise.
fn echo() -> Simulation {
    const MEMORY: f64 = 0.8;
    let dice = &mut Dice::new(109);
    let room: [f64; 12] = from_fn(|tap| dice.between(-0.9, 0.9) * 0.9_f64.powi(tap as i32));
    let errors = move |x: &[f64]| -> [f64; 12] { from_fn(|tap| x[tap] - room[tap]) };
    let sample = move |x: &[f64], dice: &mut Dice| {
        let mut sound: [f64; 12] = dice.normals();
        for tap in 1..12 {
            sound[tap] = MEMORY * sound[tap - 1] + (1.0 - MEMORY * MEMORY).sqrt() * sound[tap];
        }
        dot(&errors(x), &sound).powi(2)
    };
    let mean = move |x: &[f64]| {
        let errors = errors(x);
        let row = |a: usize| -> [f64; 12] { from_fn(|b| MEMORY.powi(a.abs_diff(b) as i32)) };
        (0..12).map(|tap| errors[tap] * dot(&errors, &row(tap))).sum()
    };
    Simulation::new("echo", Reals(vec![(-1.0, 1.0); 12]), 0.0, Shared, sample, mean)
}

/// The trim weights in six planes of a rotor. The shaking is the imbalance times a random load,
/// so a balanced rotor gives no noise.
fn rotor() -> Simulation {
    const LOAD_SPREAD: f64 = 0.8;
    const BALANCED: [f64; 6] = [7.0, -12.0, 3.0, 15.0, -5.0, -9.0];
    let dice = &mut Dice::new(110);
    let bearings: [[f64; 6]; 6] = from_fn(|bearing| {
        from_fn(|plane| if plane == bearing { 1.0 } else { dice.between(-0.4, 0.4) })
    });
    let forces = move |x: &[f64]| bearings.map(|influence| dot(&influence, x));
    let needed = forces(&BALANCED);
    let imbalance = move |x: &[f64]| distance(&forces(x), &needed);
    let sample = move |x: &[f64], dice: &mut Dice| imbalance(x) * log_normal(LOAD_SPREAD, dice);
    let mean = move |x: &[f64]| imbalance(x) * log_normal_mean(LOAD_SPREAD);
    Simulation::new("rotor", Integers(vec![(-25, 25); 6]), 0.0, Separate, sample, mean)
}

/// The order of a courier's eleven stops. The day's traffic multiplies the time of the round.
fn courier() -> Simulation {
    const TRAFFIC_SPREAD: f64 = 0.35;
    const DEPOT: [f64; 2] = [5.0, 5.0];
    let dice = &mut Dice::new(111);
    let stops: [[f64; 2]; 11] = from_fn(|_| from_fn(|_| dice.between(0.0, 10.0)));
    let length = move |x: &[f64]| {
        let (mut here, mut length) = (DEPOT, 0.0);
        for next in x.iter().map(|&stop| stops[stop as usize]).chain([DEPOT]) {
            (here, length) = (next, length + distance(&here, &next));
        }
        length
    };
    let sample = move |x: &[f64], dice: &mut Dice| length(x) * log_normal(TRAFFIC_SPREAD, dice);
    let mean = move |x: &[f64]| length(x) * log_normal_mean(TRAFFIC_SPREAD);
    Simulation::new("courier", Permutation(11), 36.7817851674, Separate, sample, mean)
}

/// The bore, lagging and temperature of a heated oil pipeline. Random prices multiply the costs of
/// building, heating and pumping.
fn pipeline() -> Simulation {
    const SPREADS: [f64; 3] = [0.3, 0.6, 0.8];
    let costs = |x: &[f64]| {
        let (bore, lagging, warmth) = (x[0], x[1], x[2]);
        let building = 30.0 * bore + 40.0 * lagging * (bore + lagging);
        let heating = 0.08 * warmth / (1.0 + 2.0 * lagging / bore).ln();
        let pumping = 6.0 * (-warmth / 25.0).exp() / bore.powi(4);
        [building, heating, pumping]
    };
    let sample = move |x: &[f64], dice: &mut Dice| {
        dot(&costs(x), &SPREADS.map(|spread| log_normal(spread, dice)))
    };
    let mean = move |x: &[f64]| dot(&costs(x), &SPREADS.map(log_normal_mean));
    let domain = Reals(vec![(0.3, 1.5), (0.02, 0.5), (5.0, 90.0)]);
    Simulation::new("pipeline", domain, 38.2978478444, Shared, sample, mean)
}
