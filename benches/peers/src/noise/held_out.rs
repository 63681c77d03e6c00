//! Simulations for one final run. Whoever tunes should not read this file.
//!
//! An optimum with many digits is the best that long searches on the exact mean found.

use std::array::from_fn;
use std::f64::consts::TAU;

use super::Domain::{Bits, Integers, Permutation, Reals};
use super::Noise::{Separate, Shared};
use super::{Dice, Simulation, combined, dot, expected, normalised, poisson};

/// Five simulations that share their noise, and five that do not.
pub fn all() -> Vec<Simulation> {
    vec![
        overhauls(),
        seats(),
        storms(),
        checks(),
        controller(),
        workshop(),
        ripples(),
        lineup(),
        ensemble(),
        caches(),
    ]
}

/// The age at which to overhaul each of ten machines, over four years. A breakdown costs more.
fn overhauls() -> Simulation {
    let dice = &mut Dice::new(21);
    let machines: [([f64; 36], f64); 10] = from_fn(|_| {
        let (life, shape) = (dice.between(12.0, 35.0), dice.between(2.0, 4.0));
        let wear = |age: usize| (age as f64 / life).powf(shape);
        (from_fn(|age| 1.0 - (wear(age) - wear(age + 1)).exp()), dice.between(30.0, 90.0))
    });
    let sample = move |x: &[f64], dice: &mut Dice| {
        let mut cost = 0.0;
        for ((hazards, repair), &limit) in machines.iter().zip(x) {
            let mut age = 0;
            for _ in 0..48 {
                if dice.chance(hazards[age]) {
                    (age, cost) = (0, cost + repair);
                } else if age + 1 == limit as usize {
                    (age, cost) = (0, cost + 10.0);
                } else {
                    age += 1;
                }
            }
        }
        cost
    };
    let mean = move |x: &[f64]| {
        let mut cost = 0.0;
        for ((hazards, repair), &limit) in machines.iter().zip(x) {
            let mut ages = vec![0.0; limit as usize];
            ages[0] = 1.0;
            for _ in 0..48 {
                let broken = dot(&ages, hazards);
                ages.iter_mut().zip(hazards).for_each(|(odds, hazard)| *odds *= 1.0 - hazard);
                ages.rotate_right(1);
                cost += repair * broken + 10.0 * ages[0];
                ages[0] += broken;
            }
        }
        cost
    };
    Simulation::new("overhauls", Integers(vec![(2, 36); 10]), 624.8304636156, Shared, sample, mean)
}

/// The most seats to sell at each of ten fares on a flight. The cheap fares book first.
fn seats() -> Simulation {
    const SEATS: usize = 100;
    const FARES: [f64; 10] = [90.0, 105.0, 120.0, 135.0, 155.0, 180.0, 210.0, 260.0, 340.0, 480.0];
    // Each fare has either a slow day or a busy one.
    let demands = [20.0, 16.0, 18.0, 14.0, 12.0, 13.0, 10.0, 8.0, 6.0, 4.0].map(|rate| {
        let (slow, busy) = (poisson(0.5 * rate, 50), poisson(1.5 * rate, 50));
        normalised(slow.iter().zip(busy).map(|(slow, busy)| slow + busy))
    });
    let odds = demands.clone();
    let sample = move |x: &[f64], dice: &mut Dice| {
        let (mut left, mut cost) = (SEATS, 0.0);
        for ((fare, odds), &limit) in FARES.iter().zip(&odds).zip(x) {
            let sold = dice.pick(odds).min(limit as usize).min(left);
            left -= sold;
            cost -= fare * sold as f64;
        }
        cost
    };
    let mean = move |x: &[f64]| {
        let (mut taken, mut cost) = (vec![1.0], 0.0);
        for ((fare, odds), &limit) in FARES.iter().zip(&demands).zip(x) {
            let before = expected(&taken, |seats| seats as f64);
            taken =
                combined(&taken, odds, |taken, asked| SEATS.min(taken + asked.min(limit as usize)));
            cost -= fare * (expected(&taken, |seats| seats as f64) - before);
        }
        cost
    };
    Simulation::new("seats", Integers(vec![(0, 30); 10]), -15823.9630966291, Shared, sample, mean)
}

/// Which lines of a radial power grid to bury. A line that falls cuts off all those beyond it.
fn storms() -> Simulation {
    /// The odds of a calm, a rough and a wild year, and the factors by which they scale the risks.
    const YEARS: [f64; 3] = [0.6, 0.3, 0.1];
    const FORCES: [f64; 3] = [0.4, 1.4, 3.5];
    let dice = &mut Dice::new(23);
    // Line `n` feeds node `n + 1` from an earlier node, and node 0 is the plant.
    let lines: [_; 48] = from_fn(|n| {
        (n / 3 + dice.below(n / 2 + 1), dice.between(0.03, 0.25), dice.between(5.0, 60.0))
    });
    let prices = lines.map(|(_, risk, _)| risk * dice.between(20.0, 130.0));
    let outage = move |x: &[f64], force: f64, falls: &mut dyn FnMut(f64) -> f64| {
        let (mut live, mut cost) = ([1.0; 49], dot(&prices, x));
        for (n, &(from, risk, load)) in lines.iter().enumerate() {
            live[n + 1] = live[from] * (1.0 - falls(force * risk * (1.0 - 0.9 * x[n])));
            cost += load * (1.0 - live[n + 1]);
        }
        cost
    };
    let sample = move |x: &[f64], dice: &mut Dice| {
        outage(x, FORCES[dice.pick(&YEARS)], &mut |risk| f64::from(dice.chance(risk)))
    };
    let mean = move |x: &[f64]| expected(&YEARS, |year| outage(x, FORCES[year], &mut |risk| risk));
    Simulation::new("storms", Bits(48), 383.5751689315, Shared, sample, mean)
}

/// The order of overlapping checks, by the time until one finds the fault in each of five units.
fn checks() -> Simulation {
    let dice = &mut Dice::new(24);
    let times: [f64; 22] = from_fn(|_| dice.between(1.0, 3.0).powi(2));
    let faults: [[bool; 22]; 120] = from_fn(|_| {
        let sure = dice.below(22);
        from_fn(|check| check == sure || dice.chance(0.1))
    });
    let search = move |x: &[f64], fault: usize| {
        let missed = x.iter().take_while(|&&check| !faults[fault][check as usize]).count();
        x[..=missed].iter().map(|&check| times[check as usize]).sum::<f64>()
    };
    let sample = move |x: &[f64], dice: &mut Dice| {
        (0..5).map(|_| search(x, dice.below(120))).sum::<f64>() / 5.0
    };
    let mean = move |x: &[f64]| (0..120).map(|fault| search(x, fault)).sum::<f64>() / 120.0;
    Simulation::new("checks", Permutation(22), 12.8676273114, Shared, sample, mean)
}

/// Feedback gains for two inputs of a shaken linear plant. Gains that destabilise it cost hugely.
fn controller() -> Simulation {
    const STEPS: usize = 12;
    let dice = &mut Dice::new(25);
    let plant: [[f64; 5]; 5] =
        from_fn(|i| from_fn(|j| 0.8 * f64::from(i == j) + 0.2 * dice.normal()));
    let levers: [[f64; 2]; 5] = from_fn(|_| dice.normals().map(|z| 0.3 * z));
    // The next state, and the charge for this one.
    let advance = move |x: &[f64], state: [f64; 5]| {
        let inputs = [dot(&x[..5], &state), dot(&x[5..], &state)];
        let next: [f64; 5] = from_fn(|i| dot(&plant[i], &state) - dot(&levers[i], &inputs));
        (next, dot(&state, &state) + 0.5 * dot(&inputs, &inputs))
    };
    let sample = move |x: &[f64], dice: &mut Dice| {
        let (mut state, mut cost) = ([0.0; 5], 0.0);
        for _ in 0..STEPS {
            let (next, charge) = advance(x, state.map(|value| value + dice.normal()));
            (state, cost) = (next, cost + charge);
        }
        cost
    };
    // The shocks are independent, so the charges of their responses add up.
    let mean = move |x: &[f64]| {
        let mut cost = 0.0;
        for shocked in 0..5 {
            let mut state = from_fn(|i| f64::from(i == shocked));
            for shocks in (1..=STEPS).rev() {
                let (next, charge) = advance(x, state);
                (state, cost) = (next, cost + shocks as f64 * charge);
            }
        }
        cost
    };
    Simulation::new(
        "controller",
        Reals(vec![(-2.0, 2.0); 10]),
        183.7427899542,
        Shared,
        sample,
        mean,
    )
}

/// How to share work among nine unequal M/M/1 queues of 30 places, by five counts of their jobs.
fn workshop() -> Simulation {
    const SPEEDS: [f64; 9] = [3.0, 9.0, 1.5, 6.0, 2.0, 12.0, 4.0, 1.0, 7.5];
    const ARRIVALS: f64 = 32.0;
    let lengths = |x: &[f64], queue: usize| {
        let load = ARRIVALS * x[queue] / x.iter().sum::<f64>() / SPEEDS[queue];
        normalised((0..=30).map(|jobs| load.powi(jobs)))
    };
    let sample = move |x: &[f64], dice: &mut Dice| {
        let count = |odds: Vec<f64>| (0..5).map(|_| dice.pick(&odds) as f64).sum::<f64>() / 5.0;
        (0..9).map(|queue| lengths(x, queue)).map(count).sum::<f64>()
    };
    let mean = move |x: &[f64]| {
        (0..9).map(|queue| expected(&lengths(x, queue), |jobs| jobs as f64)).sum::<f64>()
    };
    let bounds = SPEEDS.map(|speed| (0.1 * speed, 2.0 + speed));
    Simulation::new("workshop", Reals(bounds.to_vec()), 16.8213563257, Separate, sample, mean)
}

/// A shifted Ackley function, with normal noise of a fixed size.
fn ripples() -> Simulation {
    let dice = &mut Dice::new(27);
    let centre: [f64; 8] = from_fn(|_| dice.between(-6.0, 6.0));
    let mean = move |x: &[f64]| {
        let gaps: [f64; 8] = from_fn(|i| x[i] - centre[i]);
        let funnel = (-0.2 * (dot(&gaps, &gaps) / 8.0).sqrt()).exp();
        let waves = gaps.iter().map(|gap| (TAU * gap).cos()).sum::<f64>() / 8.0;
        20.0 * (1.0 - funnel) + 1f64.exp() - waves.exp()
    };
    let sample = move |x: &[f64], dice: &mut Dice| mean(x) + 2.0 * dice.normal();
    Simulation::new("ripples", Reals(vec![(-10.0, 10.0); 8]), 0.0, Separate, sample, mean)
}

/// Who meets each of thirteen opponents. A sample costs 1 if most of the bouts are lost.
fn lineup() -> Simulation {
    let dice = &mut Dice::new(28);
    let [ours, theirs]: [[f64; 13]; 2] = from_fn(|_| dice.normals());
    let risks: [[f64; 13]; 13] = theirs
        .map(|their| ours.map(|our| 1.0 / (1.0 + (our - their + 0.8 * dice.normal() + 0.5).exp())));
    let sample = move |x: &[f64], dice: &mut Dice| {
        let lost = risks.iter().zip(x).filter(|&(risks, &who)| dice.chance(risks[who as usize]));
        f64::from(lost.count() > 6)
    };
    let mean = move |x: &[f64]| {
        let lost = successes(risks.iter().zip(x).map(|(risks, &who)| risks[who as usize]));
        expected(&lost, |lost| f64::from(lost > 6))
    };
    Simulation::new("lineup", Permutation(13), 0.1074393867, Separate, sample, mean)
}

/// Which classifiers vote, by the errors on twenty cases of six kinds. A tie is half an error.
fn ensemble() -> Simulation {
    let dice = &mut Dice::new(29);
    let flaws: [f64; 40] = from_fn(|_| dice.between(0.15, 0.55));
    let kinds: [[f64; 40]; 6] = from_fn(|_| flaws.map(|flaw| flaw + dice.between(-0.15, 0.35)));
    let voters = move |x: &[f64], kind: usize| {
        Vec::from_iter((0..40).filter(|&voter| x[voter] == 1.0).map(|voter| kinds[kind][voter]))
    };
    let error = |wrong: usize, votes: usize| {
        f64::from(2 * wrong > votes) + 0.5 * f64::from(2 * wrong == votes)
    };
    let sample = move |x: &[f64], dice: &mut Dice| {
        let case = |_| {
            let risks = voters(x, dice.below(6));
            error(risks.iter().filter(|&&risk| dice.chance(risk)).count(), risks.len())
        };
        (0..20).map(case).sum::<f64>()
    };
    let mean = move |x: &[f64]| {
        let rate = |risks: Vec<f64>| {
            expected(&successes(risks.iter().copied()), |wrong| error(wrong, risks.len()))
        };
        20.0 * (0..6).map(|kind| rate(voters(x, kind))).sum::<f64>() / 6.0
    };
    Simulation::new("ensemble", Bits(40), 1.3625963638, Separate, sample, mean)
}

/// The sizes of a near and a far cache for six services. Missing both takes a lognormal time.
fn caches() -> Simulation {
    let dice = &mut Dice::new(30);
    let services: [_; 6] =
        from_fn(|_| (dice.between(2.0, 12.0), dice.between(0.8, 1.8), dice.between(10.0, 40.0)));
    let rent = |x: &[f64]| dot(x, &[0.7, 0.25].repeat(6));
    // The odds of a near hit, a far hit and a miss, and the mean time of each.
    let outcomes = move |x: &[f64], service: usize| {
        let (scale, skew, fetch) = services[service];
        let misses = |size: f64| (1.0 + size / scale).powf(-skew);
        let (near, both) = (misses(x[2 * service]), misses(x[2 * service] + x[2 * service + 1]));
        ([1.0 - near, near - both, both], [0.0, 5.0, fetch])
    };
    let sample = move |x: &[f64], dice: &mut Dice| {
        let mut cost = rent(x);
        for (odds, times) in (0..6).map(|service| outcomes(x, service)) {
            for _ in 0..10 {
                let outcome = dice.pick(&odds);
                let luck = if outcome == 2 { (1.2 * dice.normal() - 0.72).exp() } else { 1.0 };
                cost += 0.5 * times[outcome] * luck;
            }
        }
        cost
    };
    let mean = move |x: &[f64]| {
        let waits = (0..6).map(|service| outcomes(x, service));
        rent(x) + 5.0 * waits.map(|(odds, times)| dot(&odds, &times)).sum::<f64>()
    };
    Simulation::new("caches", Integers(vec![(0, 100); 12]), 171.9553972379, Separate, sample, mean)
}

/// The odds of each count of successes among independent trials with these chances.
fn successes(chances: impl Iterator<Item = f64>) -> Vec<f64> {
    chances.fold(vec![1.0], |odds, chance| combined(&odds, &[1.0 - chance, chance], |a, b| a + b))
}
