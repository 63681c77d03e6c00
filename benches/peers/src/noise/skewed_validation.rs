//! Simulations with awkward noise, whose results were watched during tuning.
//!
//! An optimum with many digits comes from enumeration or from long searches on the exact mean.

use std::array::from_fn;

use super::Domain::{Bits, Integers, Permutation, Reals};
use super::Noise::{Separate, Shared};
use super::skewed_tuning::{exponential, log_normal, log_normal_mean, pareto};
use super::{Dice, Simulation, distance, dot};

/// Four simulations with rare large outcomes, four with skewed noise and four with multiplicative
/// noise. Two of each four share their noise.
pub fn all() -> Vec<Simulation> {
    vec![
        reactor(),
        leaks(),
        checkpoints(),
        crates(),
        pit_stop(),
        timeouts(),
        regions(),
        releases(),
        arm(),
        mask(),
        wards(),
        freighter(),
    ]
}

/// The heat in four zones of a reactor. The yield is best where a runaway is likeliest.
fn reactor() -> Simulation {
    const RICHEST: [f64; 4] = [0.85, 0.7, 0.9, 0.6];
    const DANGERS: [f64; 4] = [5.0, 1.0, 3.5, -2.0];
    const RUNAWAY: f64 = 90.0;
    let waste = |x: &[f64]| {
        let offsets: [f64; 4] = from_fn(|zone| x[zone] - RICHEST[zone]);
        let steps: f64 = offsets.windows(2).map(|pair| (pair[0] - pair[1]).powi(2)).sum();
        12.0 * dot(&offsets, &offsets) + 3.0 * steps
    };
    let risk = |x: &[f64]| 0.01 + 0.09 / (1.0 + (9.5 - 1.6 * dot(&DANGERS, x)).exp());
    let sample = move |x: &[f64], dice: &mut Dice| {
        waste(x) + 0.5 * dice.normal() + if dice.chance(risk(x)) { RUNAWAY } else { 0.0 }
    };
    let mean = move |x: &[f64]| waste(x) + risk(x) * RUNAWAY;
    Simulation::new("reactor", Reals(vec![(0.0, 1.0); 4]), 3.5664592652, Separate, sample, mean)
}

/// Which of 22 sites on a water network get a sensor. A burst is rare, and costs more the farther
/// it is from the nearest sensor.
fn leaks() -> Simulation {
    const BURST: f64 = 0.06;
    let dice = &mut Dice::new(202);
    let mut place = || [dice.between(0.0, 10.0), dice.between(0.0, 10.0)];
    let sites: [[f64; 2]; 22] = from_fn(|_| place());
    let mains: [[f64; 2]; 30] = from_fn(|_| place());
    let prices: [f64; 22] = from_fn(|_| dice.between(0.6, 1.6));
    let gaps = mains.map(|main| sites.map(|site| distance(&main, &site)));
    let damage = move |x: &[f64], main: usize| {
        let watched = gaps[main].iter().zip(x).filter(|(_, sensor)| **sensor == 1.0);
        80.0 * watched.fold(6.0, |nearest, (gap, _)| gap.min(nearest))
    };
    let sample = move |x: &[f64], dice: &mut Dice| {
        dot(&prices, x) + if dice.chance(BURST) { damage(x, dice.below(30)) } else { 0.0 }
    };
    let mean = move |x: &[f64]| {
        dot(&prices, x) + BURST * (0..30).map(|main| damage(x, main)).sum::<f64>() / 30.0
    };
    Simulation::new("leaks", Bits(22), 11.9166695074, Shared, sample, mean)
}

/// How many checkpoints to write in each of seven stages of a long computation. A rare crash loses
/// the work done since the last one.
fn checkpoints() -> Simulation {
    let dice = &mut Dice::new(203);
    let stages: [(f64, f64, f64); 7] = from_fn(|_| {
        (dice.between(300.0, 900.0), dice.between(0.03, 0.2), dice.between(0.006, 0.016))
    });
    let cost = move |x: &[f64], lost: [f64; 7]| {
        let costs = stages
            .iter()
            .zip(x)
            .zip(lost)
            .map(|(((work, writing, _), count), lost)| writing * count + lost * work / count);
        costs.sum()
    };
    let sample = move |x: &[f64], dice: &mut Dice| {
        cost(x, stages.map(|(_, _, crash)| f64::from(dice.chance(crash)) * dice.unit()))
    };
    let mean = move |x: &[f64]| cost(x, stages.map(|(_, _, crash)| crash / 2.0));
    let domain = Integers(vec![(1, 30); 7]);
    Simulation::new("checkpoints", domain, 9.5219861835, Shared, sample, mean)
}

/// The order of nine crates in a stack, from the top. The heavy ones are wanted most often, but
/// weight on a frail crate may bring the stack down.
fn crates() -> Simulation {
    const COLLAPSE: f64 = 200.0;
    let dice = &mut Dice::new(204);
    let crates: [(f64, f64, f64); 9] = from_fn(|_| {
        let weight = dice.between(1.0, 6.0);
        (weight, weight * dice.between(0.02, 0.12), dice.unit().powi(3))
    });
    let plan = move |x: &[f64]| {
        let (mut digging, mut load, mut strain) = (0.0, 0.0, 0.0);
        for (depth, &item) in x.iter().enumerate() {
            let (weight, demand, frailty) = crates[item as usize];
            digging += demand * depth as f64;
            strain += frailty * load;
            load += weight;
        }
        (digging, 0.01 + 0.09 * (1.0 - f64::exp(-(strain / 40.0).powi(2))))
    };
    let sample = move |x: &[f64], dice: &mut Dice| {
        let (digging, risk) = plan(x);
        digging * dice.between(0.8, 1.2) + if dice.chance(risk) { COLLAPSE } else { 0.0 }
    };
    let mean = move |x: &[f64]| {
        let (digging, risk) = plan(x);
        digging + risk * COLLAPSE
    };
    Simulation::new("crates", Permutation(9), 8.9893809918, Separate, sample, mean)
}

/// The effort to spend on each of six tasks done side by side. Their times are exponential, and
/// the car waits for the slowest.
fn pit_stop() -> Simulation {
    const WORK: [f64; 6] = [1.0, 4.0, 2.0, 0.5, 6.0, 3.0];
    const PRICES: [f64; 6] = [1.5, 0.6, 1.0, 2.0, 0.8, 1.8];
    const WAITING: f64 = 25.0;
    let sample = |x: &[f64], dice: &mut Dice| {
        let times = WORK.iter().zip(x).map(|(work, effort)| work / effort * exponential(dice));
        dot(&PRICES, x) + WAITING * times.fold(0.0, f64::max)
    };
    let mean = |x: &[f64]| {
        // Inclusion and exclusion over the sets of tasks.
        let terms = (1..64_u32).map(|set| {
            let tasks = (0..6).filter(|task| set >> task & 1 == 1);
            let rate: f64 = tasks.map(|task| x[task] / WORK[task]).sum();
            if set.count_ones() % 2 == 1 { 1.0 / rate } else { -1.0 / rate }
        });
        dot(&PRICES, x) + WAITING * terms.sum::<f64>()
    };
    Simulation::new("pit stop", Reals(vec![(0.5, 20.0); 6]), 63.0643560182, Shared, sample, mean)
}

/// How long to wait before retrying each of three calls. A call takes an exponential time, which
/// is far longer if it reaches a stalled server.
fn timeouts() -> Simulation {
    const STALL: f64 = 40.0;
    // The usual time, the chance of a stall and the cost of a retry.
    const CALLS: [(f64, f64, f64); 3] = [(1.0, 0.3, 1.5), (2.5, 0.2, 4.0), (0.5, 0.35, 0.5)];
    let sample = |x: &[f64], dice: &mut Dice| {
        let mut cost = 0.0;
        for ((usual, stalls, retry), &limit) in CALLS.into_iter().zip(x) {
            loop {
                let time = exponential(dice) * if dice.chance(stalls) { STALL } else { usual };
                cost += time.min(limit);
                if time <= limit {
                    break;
                }
                cost += retry;
            }
        }
        cost
    };
    let mean = |x: &[f64]| {
        let costs = CALLS.into_iter().zip(x).map(|((usual, stalls, retry), limit)| {
            let answered = |time: f64| 1.0 - (-limit / time).exp();
            let odds = [(1.0 - stalls) * answered(usual), stalls * answered(STALL)];
            let success = odds[0] + odds[1];
            (dot(&odds, &[usual, STALL]) + retry * (1.0 - success)) / success
        });
        costs.sum()
    };
    Simulation::new("timeouts", Reals(vec![(0.4, 25.0); 3]), 9.4395327065, Separate, sample, mean)
}

/// In which of two regions to run each of 18 services. Traffic between the regions is billed, and
/// comes in Pareto bursts whose tail depends on the link.
fn regions() -> Simulation {
    let dice = &mut Dice::new(207);
    let surcharges: [f64; 18] = from_fn(|_| dice.between(-5.0, 4.0));
    let links: [(usize, usize, f64, f64); 27] = from_fn(|link| {
        let from = link % 18;
        (from, (from + 1 + dice.below(6)) % 18, dice.between(1.0, 4.0), dice.between(2.6, 4.5))
    });
    let cost = move |x: &[f64], burst: &mut dyn FnMut(f64) -> f64| {
        let crossing = links.iter().filter(|(from, to, _, _)| x[*from] != x[*to]);
        let traffic: f64 = crossing.map(|(_, _, scale, shape)| scale * (burst(*shape) - 1.0)).sum();
        30.0 + dot(&surcharges, x) + traffic
    };
    let sample = move |x: &[f64], dice: &mut Dice| {
        cost(x, &mut |shape| pareto(shape, dice)) + 2.0 * exponential(dice)
    };
    let mean = move |x: &[f64]| cost(x, &mut |shape| shape / (shape - 1.0)) + 2.0;
    Simulation::new("regions", Bits(18), 25.0038240877, Separate, sample, mean)
}

/// The days between releases for each of five teams in a ring. A merge takes a log-normal time,
/// with a wider spread after a long gap or when out of step with the next team.
fn releases() -> Simulation {
    const CEREMONIES: [f64; 5] = [20.0, 70.0, 35.0, 110.0, 12.0];
    const MERGES: [f64; 5] = [5.0, 3.0, 6.0, 2.5, 4.0];
    let spreads = |x: &[f64]| -> [f64; 5] {
        from_fn(|team| 0.3 + 0.025 * x[team] + 0.008 * (x[team] - x[(team + 1) % 5]).abs())
    };
    let overhead =
        |x: &[f64]| -> f64 { CEREMONIES.iter().zip(x).map(|(cost, days)| cost / days).sum() };
    let sample = move |x: &[f64], dice: &mut Dice| {
        overhead(x) + dot(&MERGES, &spreads(x).map(|spread| log_normal(spread, dice)))
    };
    let mean = move |x: &[f64]| overhead(x) + dot(&MERGES, &spreads(x).map(log_normal_mean));
    Simulation::new("releases", Integers(vec![(2, 40); 5]), 40.0520491754, Shared, sample, mean)
}

/// The five joint angles of a flat robot arm, whose elbow and hand have marks to reach. The time
/// to correct a miss is the miss times an exponential factor, so a true pose gives no noise.
fn arm() -> Simulation {
    const LINKS: [f64; 5] = [1.0, 0.9, 0.7, 0.6, 0.4];
    let pose = |x: &[f64]| {
        let mut heading = 0.0;
        let mut joints = [[0.0; 2]; 6];
        for (link, (length, angle)) in LINKS.iter().zip(x).enumerate() {
            heading += angle;
            let [across, up] = joints[link];
            joints[link + 1] = [across + length * heading.cos(), up + length * heading.sin()];
        }
        [joints[2][0], joints[2][1], joints[5][0], joints[5][1], 0.5 * heading]
    };
    let marks = pose(&[0.7, 1.1, -0.6, 0.9, -1.0]);
    let mean = move |x: &[f64]| distance(&pose(x), &marks);
    let sample = move |x: &[f64], dice: &mut Dice| mean(x) * exponential(dice);
    let domain = Reals(vec![(-1.5, 1.5), (0.0, 2.5), (-2.0, 2.0), (0.0, 2.5), (-2.0, 2.0)]);
    Simulation::new("arm", domain, 0.0, Separate, sample, mean)
}

/// Which of 28 slits of a mask to open, so that its blurred image matches a pattern. Speckle
/// multiplies the error in each place, so the right mask gives no noise.
fn mask() -> Simulation {
    const BLUR: [f64; 5] = [0.2, 0.55, 1.0, 0.55, 0.2];
    let dice = &mut Dice::new(210);
    let image = |x: &[f64]| -> [f64; 28] {
        from_fn(|place| (0..5).map(|tap| BLUR[tap] * x[(place + tap) % 28]).sum())
    };
    let pattern = image(&from_fn::<_, 28, _>(|_| f64::from(dice.chance(0.5))));
    let errors = move |x: &[f64]| -> [f64; 28] {
        let image = image(x);
        from_fn(|place| (image[place] - pattern[place]).powi(2))
    };
    let sample = move |x: &[f64], dice: &mut Dice| {
        errors(x).iter().map(|error| error * exponential(dice)).sum()
    };
    let mean = move |x: &[f64]| errors(x).iter().sum();
    Simulation::new("mask", Bits(28), 0.0, Shared, sample, mean)
}

/// Which of ten wards goes in each room of two corridors. A random caseload multiplies the walking
/// that each ward sends to the others.
fn wards() -> Simulation {
    const CASELOAD_SPREAD: f64 = 0.7;
    let dice = &mut Dice::new(211);
    let trips: [[f64; 10]; 10] = from_fn(|_| from_fn(|_| 5.0 * dice.unit().powi(6)));
    let walks: [[f64; 10]; 10] =
        from_fn(|a| from_fn(|b| ((a % 5).abs_diff(b % 5) + 2 * (a / 5).abs_diff(b / 5)) as f64));
    let cost = move |x: &[f64], caseloads: [f64; 10]| {
        let costs = x.iter().zip(&walks).map(|(&ward, walks)| {
            let sent: [f64; 10] = from_fn(|room| trips[ward as usize][x[room] as usize]);
            caseloads[ward as usize] * dot(&sent, walks)
        });
        costs.sum()
    };
    let sample =
        move |x: &[f64], dice: &mut Dice| cost(x, from_fn(|_| log_normal(CASELOAD_SPREAD, dice)));
    let mean = move |x: &[f64]| cost(x, [log_normal_mean(CASELOAD_SPREAD); 10]);
    Simulation::new("wards", Permutation(10), 177.7386922119, Shared, sample, mean)
}

/// A freighter's speed on each of eleven legs, with hire by the hour and a charge for lateness.
/// A random market rate multiplies the whole bill.
fn freighter() -> Simulation {
    const RATE_SPREAD: f64 = 0.3;
    let dice = &mut Dice::new(212);
    let legs: [(f64, f64); 11] = from_fn(|_| (dice.between(60.0, 200.0), dice.between(-3.0, 3.0)));
    let bill = move |x: &[f64]| {
        let (mut hours, mut fuel) = (0.0, 0.0);
        for ((miles, current), speed) in legs.iter().zip(x) {
            let time = miles / (speed + current);
            hours += time;
            fuel += time * (speed / 12.0).powi(3);
        }
        fuel + hours + 0.02 * f64::max(hours - 110.0, 0.0).powi(2)
    };
    let sample = move |x: &[f64], dice: &mut Dice| bill(x) * log_normal(RATE_SPREAD, dice);
    let mean = move |x: &[f64]| bill(x) * log_normal_mean(RATE_SPREAD);
    let domain = Reals(vec![(6.0, 25.0); 11]);
    Simulation::new("freighter", domain, 328.0682672357, Separate, sample, mean)
}
