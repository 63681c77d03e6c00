//! Simulations with awkward noise, for one final run. Whoever tunes should not read this file.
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
        passage(),
        loans(),
        firebreaks(),
        bakery(),
        auctions(),
        blackout(),
        tenants(),
        indexes(),
        beams(),
        junction(),
        joins(),
        orchard(),
    ]
}

/// How far north a ship sails at each of seven waypoints. The short way runs through fields of
/// ice, which now and then hole the hull.
fn passage() -> Simulation {
    const LEG: f64 = 2.0;
    const FUEL: f64 = 2.0;
    const SALVAGE: f64 = 160.0;
    const LEAST_RISK: f64 = 0.006;
    const ICE_RISK: f64 = 0.09;
    // The centre, radius and density of each field.
    const FIELDS: [([f64; 2], f64, f64); 3] =
        [([4.0, 0.5], 1.8, 0.35), ([8.5, 2.5], 2.0, 0.3), ([12.0, -0.7], 1.7, 0.4)];
    let ice = |place: [f64; 2]| -> f64 {
        let fields = FIELDS.iter().map(|(centre, radius, density)| {
            density * (-(distance(&place, centre) / radius).powi(2)).exp()
        });
        fields.sum()
    };
    let voyage = move |x: &[f64]| {
        let (mut here, mut length, mut exposure) = ([0.0; 2], 0.0, 0.0);
        for north in x.iter().copied().chain([0.0]) {
            let next = [here[0] + LEG, north];
            let miles = distance(&here, &next);
            exposure += miles * ice(from_fn(|axis| (here[axis] + next[axis]) / 2.0));
            (here, length) = (next, length + miles);
        }
        (FUEL * length, LEAST_RISK + ICE_RISK * (1.0 - f64::exp(-exposure)))
    };
    let sample = move |x: &[f64], dice: &mut Dice| {
        let (fuel, risk) = voyage(x);
        fuel + 0.4 * dice.normal() + if dice.chance(risk) { SALVAGE } else { 0.0 }
    };
    let mean = move |x: &[f64]| {
        let (fuel, risk) = voyage(x);
        fuel + risk * SALVAGE
    };
    Simulation::new("passage", Reals(vec![(-5.0, 5.0); 7]), 41.2664332634, Separate, sample, mean)
}

/// How many millions to lend to each of nine trades. Defaults come together in a rare slump, and
/// a large loss costs extra in fresh capital.
fn loans() -> Simulation {
    const SLUMP: f64 = 0.04;
    const SATURATION: f64 = 14.0;
    const CAPITAL: f64 = 0.025;
    let dice = &mut Dice::new(302);
    let margins: [f64; 9] = from_fn(|_| dice.between(0.09, 0.2));
    let defaults: [f64; 9] = from_fn(|_| dice.between(0.1, 0.9));
    let interest = move |x: &[f64]| -> f64 {
        let taken_up = |loan: f64| SATURATION * (1.0 - (-loan / SATURATION).exp());
        margins.iter().zip(x).map(|(margin, &loan)| margin * taken_up(loan)).sum()
    };
    let sample = move |x: &[f64], dice: &mut Dice| {
        let slump = f64::from(dice.chance(SLUMP));
        let loss = slump * dot(x, &defaults.map(|odds| f64::from(dice.chance(odds))));
        loss + CAPITAL * loss * loss - interest(x) * dice.between(0.9, 1.1)
    };
    let mean = move |x: &[f64]| {
        let loss = dot(x, &defaults);
        let variance: f64 =
            defaults.iter().zip(x).map(|(p, loan)| p * (1.0 - p) * loan * loan).sum();
        SLUMP * (loss + CAPITAL * (loss * loss + variance)) - interest(x)
    };
    Simulation::new("loans", Integers(vec![(0, 30); 9]), -4.9972004500, Shared, sample, mean)
}

/// Which of the 24 gaps between stands of timber on a ridge to keep clear. A rare fire burns every
/// stand between the two nearest breaks.
fn firebreaks() -> Simulation {
    const FIRE: f64 = 0.08;
    const STANDS: usize = 25;
    let dice = &mut Dice::new(303);
    let upkeep: [f64; STANDS - 1] = from_fn(|_| dice.between(0.5, 2.0));
    let timber: [f64; STANDS] = from_fn(|_| dice.between(5.0, 45.0));
    let burnt = move |x: &[f64], stand: usize| -> f64 {
        let first = (0..stand).rfind(|&gap| x[gap] == 1.0).map_or(0, |gap| gap + 1);
        let last = (stand..STANDS - 1).find(|&gap| x[gap] == 1.0).unwrap_or(STANDS - 1);
        timber[first..=last].iter().sum()
    };
    let sample = move |x: &[f64], dice: &mut Dice| {
        let clearing = dot(&upkeep, x) * dice.between(0.8, 1.2);
        clearing + if dice.chance(FIRE) { burnt(x, dice.below(STANDS)) } else { 0.0 }
    };
    let mean = move |x: &[f64]| {
        let losses: f64 = (0..STANDS).map(|stand| burnt(x, stand)).sum();
        dot(&upkeep, x) + FIRE * losses / STANDS as f64
    };
    Simulation::new("firebreaks", Bits(STANDS - 1), 14.1079353332, Shared, sample, mean)
}

/// The order of eight recipes on a bakery's line. It is quickest to cool the oven step by step,
/// but a recipe soon after a nuttier one may pick up traces and spoil the day's output.
fn bakery() -> Simulation {
    const SPOILT: f64 = 160.0;
    const LEAST_RISK: f64 = 0.005;
    const TRACE_RISK: f64 = 0.035;
    const RESIDUE: f64 = 0.5;
    const WARMING: f64 = 0.06;
    const COOLING: f64 = 0.03;
    const FIRST_HEAT: f64 = 240.0;
    // The oven's heat and the share of nuts.
    const RECIPES: [(f64, f64); 8] = [
        (205.0, 0.0),
        (160.0, 0.3),
        (235.0, 0.7),
        (150.0, 0.0),
        (220.0, 0.15),
        (190.0, 1.0),
        (175.0, 0.05),
        (210.0, 0.5),
    ];
    let plan = |x: &[f64]| {
        let (mut oven, mut traces, mut waiting, mut risk) = (FIRST_HEAT, 0.0, 0.0, LEAST_RISK);
        for &recipe in x {
            let (heat, nuts) = RECIPES[recipe as usize];
            waiting += f64::max(WARMING * (heat - oven), COOLING * (oven - heat));
            risk += TRACE_RISK * f64::max(traces - nuts, 0.0);
            (oven, traces) = (heat, nuts.max(RESIDUE * traces));
        }
        (waiting, risk)
    };
    let sample = move |x: &[f64], dice: &mut Dice| {
        let (waiting, risk) = plan(x);
        waiting + 0.5 * dice.normal() + if dice.chance(risk) { SPOILT } else { 0.0 }
    };
    let mean = move |x: &[f64]| {
        let (waiting, risk) = plan(x);
        waiting + risk * SPOILT
    };
    Simulation::new("bakery", Permutation(8), 11.2100000000, Separate, sample, mean)
}

/// The reserve prices of three lots, each auctioned between two bidders whose values have a Pareto
/// tail. The cost is the storage of unsold lots less the takings, so its long tail is of gains.
fn auctions() -> Simulation {
    const SHAPE: f64 = 3.0;
    const STORAGE: f64 = 0.4;
    // The scale of the bidders' values, and what the lot is worth if it is kept.
    const LOTS: [(f64, f64); 3] = [(10.0, 1.5), (16.0, 1.0), (7.0, 2.5)];
    let sample = |x: &[f64], dice: &mut Dice| {
        let (mut takings, mut unsold) = (0.0, 0.0);
        for ((scale, kept), &reserve) in LOTS.into_iter().zip(x) {
            let [a, b]: [f64; 2] = from_fn(|_| scale * (pareto(SHAPE, dice) - 1.0));
            let sold = a.max(b) >= reserve;
            takings += if sold { a.min(b).max(reserve) } else { kept };
            unsold += f64::from(!sold);
        }
        STORAGE * unsold * unsold - takings
    };
    let mean = |x: &[f64]| {
        let (mut takings, mut unsold, mut variance) = (0.0, 0.0, 0.0);
        for ((scale, kept), &reserve) in LOTS.into_iter().zip(x) {
            let keen = (1.0 + reserve / scale).powf(-SHAPE);
            let passed = (1.0 - keen).powi(2);
            let above_reserve = keen * keen * (scale + reserve) / (2.0 * SHAPE - 1.0);
            takings += passed * kept + (1.0 - passed) * reserve + above_reserve;
            unsold += passed;
            variance += passed * (1.0 - passed);
        }
        STORAGE * (unsold * unsold + variance) - takings
    };
    Simulation::new("auctions", Reals(vec![(0.0, 30.0); 3]), -10.6274913571, Separate, sample, mean)
}

/// The order in which one crew mends twelve power lines, each in a log-normal time. Homes are dark
/// until every line between them and the substation is mended.
fn blackout() -> Simulation {
    // The line that feeds each line. One from the substation names itself.
    const FEEDERS: [usize; 12] = [0, 1, 2, 3, 0, 0, 1, 2, 3, 4, 6, 7];
    let dice = &mut Dice::new(306);
    let homes: [f64; 12] = from_fn(|_| dice.between(0.1, 1.0));
    let repairs: [(f64, f64); 12] =
        from_fn(|line| (dice.between(0.7, 2.0), if line % 3 == 0 { 1.25 } else { 0.35 }));
    let cost = move |x: &[f64], hours: [f64; 12]| {
        let (mut clock, mut lit) = (0.0, [0.0; 12]);
        for &line in x {
            clock += hours[line as usize];
            lit[line as usize] = clock;
        }
        for (line, feeder) in FEEDERS.into_iter().enumerate() {
            lit[line] = f64::max(lit[line], lit[feeder]);
        }
        dot(&homes, &lit)
    };
    let sample = move |x: &[f64], dice: &mut Dice| {
        cost(x, repairs.map(|(usual, spread)| usual * log_normal(spread, dice)))
    };
    // The order alone fixes which line a home waits for, so the cost is linear in the hours.
    let mean =
        move |x: &[f64]| cost(x, repairs.map(|(usual, spread)| usual * log_normal_mean(spread)));
    Simulation::new("blackout", Permutation(12), 62.5151716865, Shared, sample, mean)
}

/// On which of four hosts, from small to large, to put each of ten tenants. A host's delay is the
/// square of its load, and some tenants have long exponential bursts.
fn tenants() -> Simulation {
    const SIZES: [f64; 4] = [1.0, 2.0, 3.5, 6.0];
    const RENTS: [f64; 4] = [0.0, 0.8, 1.8, 3.0];
    let dice = &mut Dice::new(307);
    // The steady load and the mean burst.
    let loads: [(f64, f64); 10] = from_fn(|tenant| {
        let (steady, burst) = if tenant % 2 == 0 { (0.3, 2.0) } else { (2.0, 0.3) };
        (steady * dice.between(0.5, 1.5), burst * dice.between(0.5, 1.5))
    });
    let cost = |x: &[f64], loads: [f64; 10]| {
        let (mut rent, mut totals) = (0.0, [0.0; 4]);
        for (&host, load) in x.iter().zip(loads) {
            rent += RENTS[host as usize];
            totals[host as usize] += load;
        }
        rent + totals.iter().zip(SIZES).map(|(total, size)| total * total / size).sum::<f64>()
    };
    let sample = move |x: &[f64], dice: &mut Dice| {
        cost(x, loads.map(|(steady, burst)| steady + burst * exponential(dice)))
    };
    let mean = move |x: &[f64]| {
        let variances =
            x.iter().zip(loads).map(|(&host, (_, burst))| burst * burst / SIZES[host as usize]);
        cost(x, loads.map(|(steady, burst)| steady + burst)) + variances.sum::<f64>()
    };
    Simulation::new("tenants", Integers(vec![(0, 3); 10]), 63.3591162497, Shared, sample, mean)
}

/// Which of 16 indexes a database keeps. Each of twelve queries uses the best one that it can, in
/// an exponential time, or else a scan whose Weibull time is usually short but at times very long.
fn indexes() -> Simulation {
    // The mean square of an exponential draw.
    const SCAN_MEAN: f64 = 2.0;
    let dice = &mut Dice::new(308);
    let upkeep: [f64; 16] = from_fn(|_| dice.between(1.5, 4.5));
    let scans: [f64; 12] = from_fn(|_| dice.between(1.0, 2.5));
    let plans: [[(usize, f64); 3]; 12] =
        from_fn(|_| from_fn(|_| (dice.below(16), dice.between(0.2, 1.5))));
    let lookup = move |x: &[f64], query: usize| {
        let usable = plans[query].iter().filter(|(index, _)| x[*index] == 1.0);
        usable.map(|(_, time)| *time).reduce(f64::min)
    };
    let sample = move |x: &[f64], dice: &mut Dice| {
        let times = scans.iter().enumerate().map(|(query, scan)| {
            let luck = exponential(dice);
            luck * lookup(x, query).unwrap_or(scan * luck)
        });
        dot(&upkeep, x) + times.sum::<f64>()
    };
    let mean = move |x: &[f64]| {
        let time = |query: usize| lookup(x, query).unwrap_or(SCAN_MEAN * scans[query]);
        dot(&upkeep, x) + (0..12).map(time).sum::<f64>()
    };
    Simulation::new("indexes", Bits(16), 17.4827341492, Separate, sample, mean)
}

/// The strengths of ten beams that are to dose a tumour and spare the tissue on both sides. A
/// log-normal error multiplies each beam, and the cost is the squared error of the doses.
fn beams() -> Simulation {
    const TARGETS: [f64; 14] =
        [0.0, 0.0, 1.0, 4.0, 6.0, 6.0, 6.0, 5.0, 6.0, 6.0, 4.0, 1.0, 0.0, 0.0];
    let dice = &mut Dice::new(309);
    // The aim, the width and the spread of the error.
    let beams: [(f64, f64, f64); 10] =
        from_fn(|beam| (3.0 + 0.8 * beam as f64, dice.between(1.2, 2.4), dice.between(0.1, 0.55)));
    let reach: [[f64; 10]; 14] = from_fn(|place| {
        beams.map(|(aim, width, _)| (-((place as f64 - aim) / width).powi(2)).exp())
    });
    let cost = move |x: &[f64], errors: [f64; 10]| -> f64 {
        let sent: [f64; 10] = from_fn(|beam| x[beam] * errors[beam]);
        reach.iter().zip(TARGETS).map(|(reach, target)| (dot(reach, &sent) - target).powi(2)).sum()
    };
    let sample = move |x: &[f64], dice: &mut Dice| {
        cost(x, beams.map(|(_, _, spread)| log_normal(spread, dice)))
    };
    let gains = beams.map(|(_, _, spread)| log_normal_mean(spread));
    let variances: [f64; 10] = from_fn(|beam| {
        let variance = log_normal_mean(2.0 * beams[beam].2) - gains[beam].powi(2);
        variance * reach.iter().map(|reach| reach[beam].powi(2)).sum::<f64>()
    });
    let mean =
        move |x: &[f64]| cost(x, gains) + dot(&variances, &from_fn::<_, 10, _>(|i| x[i] * x[i]));
    Simulation::new("beams", Reals(vec![(0.0, 5.0); 10]), 7.1114578457, Shared, sample, mean)
}

/// The seconds of green in each of five phases of a traffic light. The weather multiplies all the
/// delay, and a random crowd multiplies that of each approach.
fn junction() -> Simulation {
    const FLOWS: [f64; 5] = [0.22, 0.08, 0.16, 0.05, 0.12];
    const AMBER: f64 = 18.0;
    const OVERFLOW: f64 = 25.0;
    const WEATHER_SPREAD: f64 = 0.25;
    const CROWD: (f64, f64) = (0.4, 1.6);
    let delays = |x: &[f64]| -> [f64; 5] {
        let cycle = AMBER + x.iter().sum::<f64>();
        from_fn(|phase| {
            let (flow, green) = (FLOWS[phase], x[phase] / cycle);
            let at_red = cycle * (1.0 - green).powi(2) / (2.0 * (1.0 - flow));
            let excess = flow / green - 1.0;
            let queueing = excess + (excess * excess + 0.2 * flow / green).sqrt();
            flow * (at_red + OVERFLOW * queueing)
        })
    };
    let sample = move |x: &[f64], dice: &mut Dice| {
        let crowds = FLOWS.map(|_| dice.between(CROWD.0, CROWD.1));
        dot(&delays(x), &crowds) * log_normal(WEATHER_SPREAD, dice)
    };
    let mean = move |x: &[f64]| {
        dot(&delays(x), &[(CROWD.0 + CROWD.1) / 2.0; 5]) * log_normal_mean(WEATHER_SPREAD)
    };
    Simulation::new("junction", Integers(vec![(4, 60); 5]), 21.2188537678, Separate, sample, mean)
}

/// The order in which to join nine tables to a table of facts. Each join multiplies the number of
/// rows by a log-normal factor, and costs in proportion to the rows that reach it.
fn joins() -> Simulation {
    const ROWS: f64 = 10.0;
    let dice = &mut Dice::new(311);
    let probes: [f64; 9] = from_fn(|_| dice.between(0.5, 3.0));
    // The median and the spread of the factor.
    let factors: [(f64, f64); 9] = from_fn(|table| {
        if table % 3 == 0 {
            (dice.between(0.55, 0.75), 0.8)
        } else {
            (dice.between(0.6, 1.3), 0.15)
        }
    });
    let cost = move |x: &[f64], factors: [f64; 9]| {
        let (mut rows, mut cost) = (ROWS, 0.0);
        for &table in x {
            cost += rows * probes[table as usize];
            rows *= factors[table as usize];
        }
        cost
    };
    let sample = move |x: &[f64], dice: &mut Dice| {
        cost(x, factors.map(|(median, spread)| median * log_normal(spread, dice)))
    };
    let mean =
        move |x: &[f64]| cost(x, factors.map(|(median, spread)| median * log_normal_mean(spread)));
    Simulation::new("joins", Permutation(9), 64.6351381653, Separate, sample, mean)
}

/// In which of 20 weeks to spray an orchard. The weather multiplies the pests each week, and every
/// spraying leaves them more resistant to the next.
fn orchard() -> Simulation {
    const WEATHER_SPREAD: f64 = 0.35;
    const ARRIVALS: f64 = 0.3;
    const FIRST_KILL: f64 = 0.85;
    const RESISTANCE: f64 = 0.95;
    let dice = &mut Dice::new(312);
    // The median growth, the price of spraying and the harm that a pest does.
    let weeks: [(f64, f64, f64); 20] =
        from_fn(|week| (dice.between(1.0, 1.45), dice.between(2.5, 6.0), 0.4 + 0.04 * week as f64));
    let cost = move |x: &[f64], weather: [f64; 20]| {
        let (mut pests, mut kill, mut cost) = (1.0, FIRST_KILL, 0.0);
        for (((growth, price, harm), &sprayed), weather) in weeks.iter().zip(x).zip(weather) {
            pests = (pests + ARRIVALS) * growth * weather;
            if sprayed == 1.0 {
                pests *= 1.0 - kill;
                kill *= RESISTANCE;
                cost += price;
            }
            cost += harm * pests;
        }
        cost
    };
    let sample =
        move |x: &[f64], dice: &mut Dice| cost(x, from_fn(|_| log_normal(WEATHER_SPREAD, dice)));
    let mean = move |x: &[f64]| cost(x, [log_normal_mean(WEATHER_SPREAD); 20]);
    Simulation::new("orchard", Bits(20), 44.2389428197, Shared, sample, mean)
}
