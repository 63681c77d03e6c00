//! The jobs on which to choose defaults for small budgets.

use std::array::from_fn;
use std::collections::VecDeque;
use std::f64::consts::{E, PI, SQRT_2, TAU};

use super::Variable::{Bit, Choice, Integer, LogReal, Real};
use super::{Dice, Job, dot, excess, mean};

/// Twelve mixed jobs, and two on bits.
pub fn all() -> Vec<Job> {
    vec![
        network(),
        boosting(),
        forecast(),
        controller(),
        annealing(),
        database(),
        pressure_vessel(),
        welded_beam(),
        ellipsoid(),
        ackley(),
        branches(),
        hidden_wells(),
        contamination(),
        spin_glass(),
    ]
}

/// The test error of one hidden layer, trained by gradient descent. Large steps diverge.
fn network() -> Job {
    let dice = &mut Dice::new(1);
    let data: [_; 128] = from_fn(|_| {
        let [a, b] = dice.normals();
        ([a, b, 1.0], (2.0 * a).sin() + 0.5 * a * b + 0.1 * dice.normal())
    });
    let variables = [
        LogReal(1e-4, 1.0),
        Real(0.0, 0.99),
        LogReal(1e-7, 0.1),
        LogReal(0.01, 5.0),
        Integer(2, 20),
        Choice(4),
        Choice(3),
    ];
    Job::new("network", variables, move |[rate, momentum, decay, spread, width, unit, plan]| {
        let activate = |z: f64| match unit as usize {
            0 => (z.max(0.0), f64::from(z > 0.0)),
            1 => (z / (1.0 + z.abs()), (1.0 + z.abs()).powi(-2)),
            2 => (z, 1.0),
            _ => (1.0 / (1.0 + z * z), -2.0 * z / (1.0 + z * z).powi(2)),
        };
        let predict = |units: &[[f64; 4]], x: &[f64]| {
            units.iter().map(|weights| weights[3] * activate(dot(weights, x)).0).sum::<f64>()
        };
        let dice = &mut Dice::new(2);
        let mut units =
            Vec::from_iter((0..width as usize).map(|_| dice.normals().map(|w| w * spread)));
        let mut speeds = vec![[0.0; 4]; units.len()];
        for step in 0..1500 {
            let done = f64::from(step) / 1500.0;
            let rate = rate * [1.0 - done, 1.0, 1.0 / (1.0 + 30.0 * done)][plan as usize];
            let (x, y) = data[dice.below(64)];
            let error = predict(&units, &x) - y;
            for (weights, speed) in units.iter_mut().zip(&mut speeds) {
                let (output, slope) = activate(dot(weights, &x));
                let back = weights[3] * slope;
                for (i, part) in [back * x[0], back * x[1], back, output].into_iter().enumerate() {
                    speed[i] = momentum * speed[i] - rate * (error * part + decay * weights[i]);
                    weights[i] += speed[i];
                }
            }
        }
        mean(data[64..].iter().map(|(x, y)| (predict(&units, x) - y).powi(2)))
    })
}

/// The test error of boosted stumps, trained on data with outliers.
fn boosting() -> Job {
    let dice = &mut Dice::new(3);
    let data: [_; 200] = from_fn(|row| {
        let x: [f64; 6] = from_fn(|_| dice.unit());
        let noise = if row < 100 && row % 9 == 0 { 8.0 } else { 0.4 };
        let y = 3.0 * (5.0 * x[0]).sin() + 12.0 * (x[1] - 0.5).powi(2) + 3.0 * x[2];
        (x, y + noise * dice.normal())
    });
    let variables = [
        Integer(5, 150),
        LogReal(0.005, 3.0),
        Real(0.1, 1.0),
        Integer(1, 6),
        Integer(1, 30),
        LogReal(0.01, 100.0),
        Choice(3),
        LogReal(0.05, 20.0),
    ];
    Job::new("boosting", variables, move |[rounds, rate, share, tries, leaf, ridge, loss, clip]| {
        let (dice, mut fits) = (&mut Dice::new(4), [0.0; 200]);
        for _ in 0..rounds as usize {
            let pull = |row: usize| {
                let error: f64 = data[row].1 - fits[row];
                (&data[row].0, [error.signum(), error, error.clamp(-clip, clip)][loss as usize])
            };
            let rows = Vec::from_iter((0..100).filter(|_| dice.unit() < share).map(pull));
            let mut best = (0.0, 0, 0.0, [0.0; 2]);
            for _ in 0..2 * tries as usize {
                let (column, cut) = (dice.below(6), dice.unit());
                let (mut sums, mut counts) = ([0.0; 2], [0.0; 2]);
                for (x, pull) in &rows {
                    sums[usize::from(x[column] > cut)] += pull;
                    counts[usize::from(x[column] > cut)] += 1.0;
                }
                let steps = from_fn(|side| sums[side] / (counts[side] + ridge));
                if counts.iter().all(|&count| count >= leaf) && dot(&sums, &steps) > best.0 {
                    best = (dot(&sums, &steps), column, cut, steps);
                }
            }
            let (_, column, cut, steps) = best;
            for (fit, (x, _)) in fits.iter_mut().zip(&data) {
                *fit += rate * steps[usize::from(x[column] > cut)];
            }
        }
        mean((100..200).map(|row| (fits[row] - data[row].1).powi(2)))
    })
}

/// Holt-Winters smoothing, three steps ahead. Only the right period or a multiple of it helps.
fn forecast() -> Job {
    let (dice, mut level) = (&mut Dice::new(5), 50.0);
    let series: [f64; 300] = from_fn(|day| {
        level *= 1.0 + 0.012 * (day as f64 / 25.0).sin() + 0.01 * dice.normal();
        level * ([1.0, 1.1, 1.15, 1.05, 1.3, 0.8, 0.6][day % 7] + 0.04 * dice.normal())
    });
    let share = Real(0.0, 1.0);
    let variables = [share, share, share, Real(0.7, 1.0), Integer(2, 24), Choice(3), Bit];
    Job::new("forecast", variables, move |[alpha, beta, gamma, damping, period, kind, trended]| {
        let (mut level, mut trend, mut total) = (series[0], 0.0, 0.0);
        let (period, scaled) = (period as usize, kind == 0.0);
        let mut seasons = vec![f64::from(scaled); period];
        let remove = |y: f64, part: f64| if scaled { y / part } else { y - part };
        for (day, &y) in series[..297].iter().enumerate() {
            let season = &mut seasons[day % period];
            let change = alpha * (remove(y, *season) - level - damping * trend);
            level += damping * trend + change;
            trend = trended * (damping * trend + beta * change);
            if kind != 1.0 {
                *season += gamma * (remove(y, level) - *season);
            }
            let (base, season) = (level + 3.0 * damping * trend, seasons[(day + 3) % period]);
            let guess = if scaled { base * season } else { base + season };
            total += f64::from(day >= 97) * (guess - series[day + 3]).powi(2);
        }
        total / 200.0
    })
}

/// A PID loop on three lags with a delay, a noisy sensor and a valve that saturates.
fn controller() -> Job {
    let noise: [f64; 1200] = Dice::new(6).normals();
    let variables = [
        LogReal(0.02, 50.0),
        LogReal(0.002, 10.0),
        LogReal(0.01, 50.0),
        LogReal(0.05, 5.0),
        Real(0.0, 1.0),
        Integer(1, 20),
        Choice(3),
    ];
    Job::new("controller", variables, move |[kp, ki, kd, filter, weight, hold, windup]| {
        let (mut lags, mut pipe) = ([0.0; 3], VecDeque::from([0.0; 10]));
        let (mut sum, mut smooth, mut valve, mut cost) = (0.0, 0.0, 0.0, 0.0);
        for (step, noise) in noise.iter().enumerate() {
            let (target, span) = (if step < 800 { 1.0 } else { -0.3 }, 0.05 * hold);
            if step % hold as usize == 0 {
                let seen = lags[2] + 0.01 * noise;
                let slope = (seen - smooth) / (filter + span);
                smooth += span * slope;
                let wanted = kp * (weight * target - seen) + sum - kd * slope;
                let given = f64::clamp(wanted, -1.6, 1.6);
                let gain = span * ki * (target - seen);
                sum += [gain * f64::from(given == wanted), gain, gain + span * (given - wanted)]
                    [windup as usize];
                cost += 0.03 * f64::abs(given - valve) + 0.001;
                valve = given;
            }
            pipe.push_back(valve - 0.4 * f64::from(step > 400));
            let mut inflow = pipe.pop_front().unwrap_or_default();
            for (lag, time) in lags.iter_mut().zip([3.0, 1.0, 0.4]) {
                *lag += 0.05 * (inflow - *lag) / time;
                inflow = *lag;
            }
            cost += 0.05 * (target - lags[2]).abs();
        }
        cost
    })
}

/// The tours that an annealer finds from three fixed seeds, which is rough at every scale.
fn annealing() -> Job {
    let dice = &mut Dice::new(7);
    let towns: [_; 24] = from_fn(|_| (dice.unit(), dice.unit()));
    let gaps = towns.map(|a| towns.map(|b| (a.0 - b.0).hypot(a.1 - b.1)));
    let variables =
        [LogReal(1e-3, 100.0), LogReal(1e-4, 1.0), Integer(1, 23), Integer(1, 8), Choice(3), Bit];
    Job::new("annealing", variables, move |[hot, cooling, reach, cycles, kind, threshold]| {
        let run = |seed: u32| {
            let (dice, mut tour) = (&mut Dice::new(seed.into()), from_fn::<_, 24, _>(|i| i));
            let (mut length, mut best) = (f64::INFINITY, f64::INFINITY);
            for step in 0..1500 {
                let heat = hot * cooling.powf((f64::from(step) * cycles / 1500.0).fract());
                let (mut next, end) = (tour, 1 + dice.below(reach as usize));
                next.rotate_left(dice.below(24));
                match kind as usize {
                    0 => next.swap(0, end),
                    1 => next[..=end].reverse(),
                    _ => next[..=end].rotate_left(1),
                }
                let new: f64 = (0..24).map(|i| gaps[next[i]][next[(i + 1) % 24]]).sum();
                if new - length < heat * if threshold == 1.0 { 1.0 } else { -dice.unit().ln() } {
                    (tour, length, best) = (next, new, best.min(new));
                }
            }
            best
        };
        mean((0..3).map(run))
    })
}

/// A made-up model of latency, with a cliff where memory runs out and five idle settings.
fn database() -> Job {
    let variables = [
        LogReal(16.0, 16384.0),
        LogReal(0.25, 256.0),
        Integer(1, 128),
        Choice(4),
        Choice(3),
        LogReal(0.1, 100.0),
        Integer(0, 64),
        Bit,
        Real(0.3, 1.0),
        Real(0.0, 1.0),
        Integer(1, 100),
        Choice(5),
        LogReal(1.0, 1e4),
        Bit,
    ];
    Job::new("database", variables, |x| {
        let [cache, scratch, threads, codec, flush, delay, ahead, direct, fill, ..] = x;
        let memory = cache * (1.5 - 0.5 * direct) + scratch * threads + 8.0 * threads;
        if memory > 8192.0 {
            return 1e4;
        }
        let (ratio, work) = [(2.0, 0.5), (1.0, 0.0), (3.4, 3.0), (2.9, 0.9)][codec as usize];
        let misses = 1.0 / (1.0 + cache * ratio * fill / 2500.0);
        let reads = misses * (12.0 + 6.0 * direct) * (2.0 / (2.0 + ahead) + ahead / 50.0 + 0.4);
        let sorts = 0.8 * (90.0 / scratch).log(4.0).ceil().max(0.0);
        let writes = [4.0, 0.25 * delay + 40.0 / (1.0 + delay * threads), 2.5 + 6.0 / delay];
        let splits = 0.15 / (1.03 - fill);
        let crowding = 24.0 / threads.min(24.0) + (threads / 60.0).powi(2);
        (1.0 + work + reads + sorts + writes[flush as usize] + splits)
            * crowding
            * (1.0 + 0.015 * Dice::at(&x).normal())
    })
}

/// Sandgren's pressure vessel, whose plates come in sixteenths of an inch.
fn pressure_vessel() -> Job {
    let variables = [Integer(1, 40), Integer(1, 40), Real(10.0, 100.0), Real(10.0, 240.0)];
    Job::new("pressure vessel", variables, |[shell, head, radius, length]| {
        let (shell, head) = (shell / 16.0, head / 16.0);
        let volume = PI * radius * radius * (length + 4.0 / 3.0 * radius);
        let loads = [0.0193 * radius / shell, 0.00954 * radius / head, 1_296_000.0 / volume];
        0.6224 * shell * radius * length
            + 1.7781 * head * radius * radius
            + shell * shell * (3.1661 * length + 19.84 * radius)
            + 1e5 * excess(&loads)
    })
}

/// A welded beam with a choice of metal and of weld, after Deb and Goyal.
#[expect(clippy::approx_constant, reason = "0.5235 is a price")]
fn welded_beam() -> Job {
    let variables =
        [Integer(2, 32), Real(0.1, 10.0), Real(1.0, 12.0), Integer(2, 32), Choice(4), Bit];
    Job::new("welded beam", variables, |[weld, seam, depth, width, metal, all_round]| {
        let (weld, width) = (weld / 16.0, width / 16.0);
        let (strength, stiffness, weld_price, bar_price) = [
            (8e3, 14e6, 0.0489, 0.0224),
            (5e3, 10e6, 0.5235, 0.2405),
            (30e3, 30e6, 0.1047, 0.0481),
            (8e3, 16e6, 0.5584, 0.2566),
        ][metal as usize];
        let run = seam + all_round * depth;
        let arm = seam.hypot(weld + depth) / 2.0;
        let inertia = SQRT_2 * weld * run * (seam * seam / 12.0 + (weld + depth).powi(2) / 4.0);
        let (direct, twist) = (6e3 / (SQRT_2 * weld * run), 6e3 * (14.0 + seam / 2.0) * arm);
        let twist = twist / inertia;
        let shear = (direct * direct + direct * twist * seam / arm + twist * twist).sqrt();
        let buckling = 2.158e-3 * stiffness * (1.0 - 0.02823 * depth) * depth * width.powi(3);
        let loads = [
            shear / (0.453 * strength),
            504e3 / (width * depth * depth * strength),
            6e3 / buckling,
            65.856e6 / (stiffness * width * depth.powi(3)) / 0.25,
            weld / width,
        ];
        (1.0 + weld_price) * weld * weld * run
            + bar_price * depth * width * (14.0 + seam)
            + 30.0 * excess(&loads)
    })
}

/// A skewed ellipsoid on grids of several sizes, in the manner of bbob-mixint.
fn ellipsoid() -> Job {
    let dice = &mut Dice::new(8);
    let variables: [_; 10] =
        from_fn(|i| [Bit, Integer(0, 3), Integer(0, 7), Integer(0, 15), Real(-5.0, 5.0)][i / 2]);
    let best = variables.map(|variable| variable.at(dice.between(0.1, 0.9)));
    let axes: [[f64; 10]; 10] = from_fn(|_| dice.normals());
    Job::new("ellipsoid", variables, move |x| {
        let gaps: [f64; 10] = from_fn(|i| (x[i] - best[i]) * [3.3, 2.0, 1.1, 0.6, 1.0][i / 2]);
        (0..10)
            .map(|i| 1.7f64.powi(i as i32) * (gaps[i] + 0.3 * dot(&axes[i], &gaps)).powi(2))
            .sum()
    })
}

/// Ackley's function, with most coordinates picked from unsorted lists.
fn ackley() -> Job {
    let dice = &mut Dice::new(9);
    let lists: [[f64; 5]; 8] = from_fn(|_| from_fn(|_| dice.between(-4.0, 4.0)));
    let variables: [_; 11] = from_fn(|i| if i < 8 { Choice(5) } else { Real(-5.0, 5.0) });
    Job::new("Ackley", variables, move |x| {
        let z: [f64; 11] =
            from_fn(
                |i| if i < 8 { lists[i][x[i] as usize] } else { x[i] - [2.3, -3.1, 0.9][i - 8] },
            );
        let ripple = mean(z.iter().map(|z| (TAU * z).cos()));
        20.0 + E - 20.0 * (-0.2 * (dot(&z, &z) / 11.0).sqrt()).exp() - ripple.exp()
    })
}

/// A choice among four methods with two settings each. The best is the poorest untuned.
fn branches() -> Job {
    let variables: [_; 11] = from_fn(|i| match i {
        0 => Choice(4),
        1..=4 => LogReal(1e-5, 1.0),
        5..=8 => Integer(1, 40),
        9 => Real(0.0, 1.0),
        _ => Bit,
    });
    Job::new("branches", variables, |x| {
        let method = x[0] as usize;
        let (floor, steepness, rate, size, shared) = [
            (0.22, 0.03, -3.9, 9.0, 0.2),
            (0.16, 0.15, -1.2, 30.0, 0.45),
            (0.1, 0.5, -2.8, 13.0, 0.8),
            (0.19, 0.06, -0.6, 22.0, 0.3),
        ][method];
        let size = (x[5 + method] / size).ln();
        let rate = x[1 + method].log10() - rate + 0.8 * size;
        let unscaled = 0.04 * f64::from(x[10] != f64::from(method >= 2));
        let miss = steepness * (rate * rate + size * size) + 0.3 * (x[9] - shared).powi(2);
        floor + unscaled + 0.5 * miss / (0.5 + miss)
    })
}

/// Shekel's wells in four of twelve variables. A choice sets how deep each is.
fn hidden_wells() -> Job {
    let dice = &mut Dice::new(10);
    let wells: [([f64; 4], [f64; 3]); 7] = from_fn(|_| {
        (from_fn(|_| dice.between(1.0, 19.0).round()), from_fn(|_| dice.between(2.0, 10.0)))
    });
    let variables: [_; 12] =
        from_fn(|i| [Real(0.0, 20.0), Integer(0, 20), Real(0.0, 20.0), Choice(3)][i % 4]);
    Job::new("hidden wells", variables, move |x| {
        let pull = |(centre, depths): &([f64; 4], [f64; 3])| {
            let gaps: [f64; 4] = from_fn(|i| x[[0, 5, 6, 9][i]] - centre[i]);
            -depths[x[7] as usize] / (1.0 + dot(&gaps, &gaps) / 8.0)
        };
        wells.iter().map(pull).sum()
    })
}

/// Where to treat a food chain, after the contamination problem of Hu and others.
fn contamination() -> Job {
    let dice = &mut Dice::new(11);
    let prices: [f64; 22] = from_fn(|_| dice.between(0.4, 1.2));
    let growths: [f64; 22] = from_fn(|_| dice.between(0.01, 0.08));
    let runs: [[_; 22]; 100] = from_fn(|_| {
        growths.map(|growth| (1.0 - dice.unit().powf(growth), 1.0 - dice.unit().powf(7.0 / 3.0)))
    });
    Job::new("contamination", [Bit; 22], move |treated| {
        let breaches = |run: &[(f64, f64); 22]| {
            let (mut spoilt, mut count) = (0.03, 0.0);
            for ((growth, cure), treated) in run.iter().zip(treated) {
                spoilt += if treated == 1.0 { -cure * spoilt } else { growth * (1.0 - spoilt) };
                count += f64::from(spoilt > 0.1);
            }
            count
        };
        dot(&prices, &treated) + mean(runs.iter().map(breaches))
    })
}

/// Spins on a ring with chords, in a weak field.
fn spin_glass() -> Job {
    let dice = &mut Dice::new(12);
    let bonds: [[f64; 4]; 25] = from_fn(|_| dice.normals());
    Job::new("spin glass", [Bit; 25], move |bits| {
        let spin = |i: usize| 2.0 * bits[i % 25] - 1.0;
        (0..25)
            .map(|i| spin(i) * dot(&bonds[i], &[0.3, spin(i + 1), spin(i + 5), spin(i + 11)]))
            .sum()
    })
}
