//! Jobs for one final run. Whoever tunes should not read this file.

use std::array::from_fn;
use std::f64::consts::{PI, TAU};

use super::Variable::{Bit, Choice, Integer, LogReal, Real};
use super::{DIVERGED, Dice, Job, dot, excess, mean};

/// Fourteen mixed jobs, and two on bits.
pub fn all() -> Vec<Job> {
    vec![
        kernel_ridge(),
        neighbours(),
        recommender(),
        cliff_walk(),
        detector(),
        solver(),
        tiling(),
        coating(),
        spring(),
        equaliser(),
        reactor(),
        microgrid(),
        pests(),
        terraces(),
        regressors(),
        thinned_array(),
    ]
}

/// Solves a positive definite system by elimination.
fn solve<const N: usize>(mut matrix: [[f64; N]; N], mut right: [f64; N]) -> [f64; N] {
    for pivot in 0..N {
        let upper = matrix[pivot];
        for row in pivot + 1..N {
            let factor = matrix[row][pivot] / upper[pivot];
            matrix[row].iter_mut().zip(upper).for_each(|(cell, above)| *cell -= factor * above);
            right[row] -= factor * right[pivot];
        }
    }
    for row in (0..N).rev() {
        right[row] -= dot(&matrix[row][row + 1..], &right[row + 1..]);
        right[row] /= matrix[row][row];
    }
    right
}

/// The test error of kernel regression, with a length for each input.
fn kernel_ridge() -> Job {
    let dice = &mut Dice::new(21);
    let data: [_; 120] = from_fn(|_| {
        let x: [f64; 4] = dice.normals();
        (x, 4.0 + (2.2 * x[0]).cos() + 0.4 * x[1] * x[0] + 0.3 * x[3] + 0.1 * dice.normal())
    });
    let length = LogReal(0.03, 100.0);
    let variables =
        [length, length, length, length, LogReal(1e-8, 10.0), Choice(4), Integer(1, 6), Bit];
    Job::new("kernel ridge", variables, move |[lengths @ .., ridge, kind, degree, centred]| {
        let kernel = |a: usize, b: usize| {
            let [a, b]: [[f64; 4]; 2] = [a, b].map(|row| from_fn(|i| data[row].0[i] / lengths[i]));
            let square = (0..4).map(|i| (a[i] - b[i]).powi(2)).sum::<f64>();
            match kind as usize {
                0 => (-square.sqrt()).exp(),
                1 => (1.0 + dot(&a, &b)).powi(degree as i32),
                2 => (-square).exp(),
                _ => 1.0 / (1.0 + square),
            }
        };
        let offset = centred * mean(data[..50].iter().map(|row| row.1));
        let gram = from_fn(|a| from_fn(|b| kernel(a, b) + ridge * f64::from(a == b)));
        let weights = solve::<50>(gram, from_fn(|row| data[row].1 - offset));
        let predict = |row| offset + (0..50).map(|of| weights[of] * kernel(row, of)).sum::<f64>();
        mean((50..120).map(|row| (predict(row) - data[row].1).powi(2))).sqrt()
    })
}

/// The error rate of nearest neighbours, which moves in steps.
fn neighbours() -> Job {
    let dice = &mut Dice::new(22);
    let data: [_; 260] = from_fn(|_| {
        let z: [f64; 6] = dice.normals();
        let label = z[0] * z[2] + 0.6 * z[5] + 0.15 * dice.normal() > 0.1;
        (from_fn::<_, 6, _>(|i| z[i] * [0.2, 4.0, 3.0, 0.5, 1.0, 0.6][i]), label)
    });
    let variables: [_; 9] =
        from_fn(|i| *[Integer(1, 40), Choice(3), Choice(3)].get(i).unwrap_or(&LogReal(0.02, 50.0)));
    Job::new("neighbours", variables, move |[count, metric, voting, scales @ ..]| {
        let wrong = |(x, label): &([f64; 6], bool)| {
            let mut near: [_; 120] = from_fn(|row| {
                let gaps: [f64; 6] = from_fn(|i| scales[i] * (x[i] - data[row].0[i]).abs());
                let distance = match metric as usize {
                    0 => gaps.into_iter().fold(0.0, f64::max),
                    1 => gaps.iter().sum(),
                    _ => dot(&gaps, &gaps).sqrt(),
                };
                (distance, if data[row].1 == *label { 1.0 } else { -1.0 })
            });
            let (nearest, edge, _) =
                near.select_nth_unstable_by(count as usize, |a, b| a.0.total_cmp(&b.0));
            let vote =
                |&(far, side): &(f64, f64)| side * [1.0 / far, 1.0, edge.0 - far][voting as usize];
            f64::from(nearest.iter().map(vote).sum::<f64>() <= 0.0)
        };
        mean(data[120..].iter().map(wrong))
    })
}

/// The test error of a matrix factorisation, with a small charge for training time.
fn recommender() -> Job {
    let dice = &mut Dice::new(23);
    let truth: [[f64; 4]; 60] = from_fn(|_| dice.normals());
    let ratings: [_; 800] = from_fn(|_| {
        let (user, item) = (dice.below(35), 35 + dice.below(25));
        let (a, b) = (truth[user], truth[item]);
        (user, item, 0.5 * (a[3] + b[3]) + 0.6 * dot(&a[..3], &b[..3]) + 0.3 * dice.normal())
    });
    let variables = [
        Integer(1, 12),
        Integer(2, 40),
        LogReal(1e-3, 2.0),
        LogReal(1e-4, 1.0),
        LogReal(1e-3, 2.0),
        Real(0.7, 1.0),
        Choice(3),
        Bit,
    ];
    Job::new(
        "recommender",
        variables,
        move |[rank, epochs, rate, decay, spread, fade, rule, biased]| {
            let (dice, size) = (&mut Dice::new(24), rank as usize);
            let mut factors: [[f64; 12]; 60] = from_fn(|_| dice.normals().map(|w| w * spread));
            let (mut biases, mut squares) = ([0.0; 60], [1.0f64; 60]);
            let (mut rate, mut test) = (rate, 0.0);
            for _ in 0..epochs as usize {
                test = 0.0;
                for (nth, &(user, item, rating)) in ratings.iter().enumerate() {
                    let (a, b) = (factors[user], factors[item]);
                    let error = rating - biases[user] - biases[item] - dot(&a[..size], &b[..size]);
                    if nth >= 500 {
                        test += error * error / 300.0;
                        continue;
                    }
                    let error = if rule == 0.0 { error.clamp(-0.3, 0.3) } else { error };
                    for (row, other) in [(user, b), (item, a)] {
                        squares[row] += f64::from(rule == 2.0) * error * error;
                        let step = rate / squares[row].sqrt();
                        biases[row] += biased * step * error;
                        for (own, other) in factors[row].iter_mut().zip(&other[..size]) {
                            *own += step * (error * other - decay * *own);
                        }
                    }
                }
                rate *= fade;
            }
            test.sqrt() + 2e-4 * rank * epochs
        },
    )
}

/// The mean loss of a tabular learner while it learns Sutton and Barto's cliff walk.
fn cliff_walk() -> Job {
    let variables = [
        LogReal(0.01, 1.5),
        Real(0.5, 1.0),
        LogReal(1e-3, 1.0),
        Real(0.9, 1.0),
        Real(-40.0, 20.0),
        Integer(0, 4),
        Choice(3),
    ];
    Job::new("cliff walk", variables, |[rate, discount, explore, fade, initial, replays, rule]| {
        let (dice, mut values) = (&mut Dice::new(25), [[initial; 4]; 32]);
        let (mut memory, mut loss) = (Vec::new(), 0.0);
        let greedy = |row: &[f64; 4]| (1..4).fold(0, |a, b| if row[b] > row[a] { b } else { a });
        for episode in 0..100 {
            let (mut cell, explore) = (0usize, explore * fade.powi(episode));
            for _ in 0..60 {
                let act = if dice.unit() < explore { dice.below(4) } else { greedy(&values[cell]) };
                let taken = if dice.unit() < 0.08 { dice.below(4) } else { act };
                let (right, up) = [(1, 0), (0, 1), (-1, 0), (0, -1)][taken];
                let next = (cell % 8).saturating_add_signed(right).min(7)
                    + 8 * (cell / 8).saturating_add_signed(up).min(3);
                let (next, price) = if (1..7).contains(&next) { (0, 30.0) } else { (next, 1.0) };
                memory.push((cell, act, price, next));
                for replay in 0..=replays as usize {
                    let nth = if replay == 0 { memory.len() - 1 } else { dice.below(memory.len()) };
                    let (from, act, price, to) = memory[nth];
                    let (best, even) =
                        (values[to][greedy(&values[to])], mean(values[to].into_iter()));
                    let ahead = best + [explore, 0.0, 0.3][rule as usize] * (even - best);
                    let target = discount * ahead * f64::from(to != 7) - price;
                    values[from][act] += rate * (target - values[from][act]);
                }
                (cell, loss) = (next, loss + price + 0.03 * replays);
                if cell == 7 {
                    break;
                }
            }
        }
        loss / 100.0
    })
}

/// One less the F1 score of a pulse detector. Wide regions detect nothing.
fn detector() -> Job {
    let dice = &mut Dice::new(26);
    let centres: [f64; 60] = from_fn(|nth| 100.0 * nth as f64 + dice.between(30.0, 80.0));
    let signal = Vec::from_iter((0..6000).map(|nth| {
        let (time, height) = (nth as f64, 1.0 + 0.3 * (nth / 100 % 4) as f64);
        let pulse = height * (-((time - centres[nth / 100]) / 5.0).powi(2)).exp();
        let spike = if dice.unit() < 0.02 { 5.0 } else { 0.55 };
        pulse + 1.5 * (time / 170.0).sin() + 0.6 * (TAU * time / 7.0).sin() + spike * dice.normal()
    }));
    let variables = [
        Integer(1, 25),
        Choice(3),
        LogReal(1e-3, 0.5),
        LogReal(0.3, 10.0),
        LogReal(0.05, 3.0),
        Integer(1, 12),
        Integer(0, 120),
        Bit,
    ];
    Job::new(
        "detector",
        variables,
        move |[width, window, drift, clip, bar, hold, rest, relative]| {
            let taps = Vec::from_iter((0..width as usize).map(|age| {
                let age = (age as f64 + 0.5) / width;
                [(-3.0 * age).exp(), 1.0, (PI * age).sin()][window as usize]
            }));
            let (mut base, mut spread, total) = (0.0, 0.3, taps.iter().sum::<f64>());
            let level = Vec::from_iter(signal.iter().map(|value| {
                let gap = f64::clamp(value - base, -clip, clip);
                base += drift * gap;
                gap
            }));
            let (mut found, mut alarms, mut streak, mut awake) = ([0.0; 60], 0.0, 0.0, 0.0);
            for (nth, part) in level.windows(taps.len()).enumerate() {
                let (smooth, time) = (dot(part, &taps) / total, nth as f64 + width / 2.0);
                spread += 0.005 * (smooth.abs() - spread);
                let high = smooth > bar * if relative == 1.0 { spread } else { 1.0 };
                streak = if high { streak + 1.0 } else { 0.0 };
                if streak == hold && time >= awake {
                    (alarms, awake) = (alarms + 1.0, time + rest);
                    if (time - hold / 2.0 - centres[nth / 100]).abs() < 7.0 {
                        found[nth / 100] = 1.0;
                    }
                }
            }
            1.0 - 2.0 * found.iter().sum::<f64>() / (alarms + 60.0)
        },
    )
}

/// The work of a multigrid solver for each digit gained, on flow with diffusion.
fn solver() -> Job {
    fn residual(u: &[f64], right: &[f64], i: usize) -> (f64, f64) {
        let cells = (u.len() - 1) as f64;
        let (diffusion, flow) = (cells * cells, 40.0 * cells);
        let diagonal = 2.0 * diffusion + flow;
        let sides = (diffusion + flow) * u[i - 1] + diffusion * u[i + 1];
        (right[i] + sides - diagonal * u[i], diagonal)
    }
    /// Returns the work done.
    fn cycle(u: &mut [f64], right: &[f64], depth: f64, settings: &[f64; 9]) -> f64 {
        let [levels, before, after, bottom, first, second, boost, order, twice] = *settings;
        let cells = u.len() - 1;
        let smooth = |u: &mut [f64], sweeps: f64, weight: f64| {
            for _ in 0..sweeps as usize {
                let old = u.to_vec();
                for k in 1..cells {
                    let striped = if 2 * k < cells { 2 * k } else { 2 * k + 1 - cells };
                    let i = [cells - k, k, striped, k][order as usize];
                    let (left, diagonal) = residual(if order == 1.0 { &old } else { u }, right, i);
                    u[i] += weight * left / diagonal;
                }
            }
            sweeps * cells as f64 * [1.0, 0.4, 0.8, 1.0][order as usize] + 20.0
        };
        if depth == levels {
            return smooth(u, bottom, first);
        }
        let mut work = smooth(u, before, first) + cells as f64;
        let (mut coarse, mut fix) = (vec![0.0; cells / 2 + 1], vec![0.0; cells / 2 + 1]);
        for i in 1..cells {
            let left = residual(u, right, i).0 / 4.0;
            coarse[i / 2] += left;
            coarse[i.div_ceil(2)] += left;
        }
        for _ in 0..=twice as usize {
            work += cycle(&mut fix, &coarse, depth + 1.0, settings);
        }
        (1..cells).for_each(|i| u[i] += boost * (fix[i / 2] + fix[i.div_ceil(2)]) / 2.0);
        work + smooth(u, after, second)
    }
    let right: [f64; 257] = Dice::new(27).normals();
    let (sweeps, weight) = (Integer(0, 5), Real(0.2, 2.0));
    let variables =
        [Integer(1, 7), sweeps, sweeps, Integer(1, 30), weight, weight, weight, Choice(4), Bit];
    Job::new("solver", variables, move |settings| {
        let mut u = [0.0; 257];
        let norm = |u: &[f64]| (1..256).map(|i| residual(u, &right, i).0.powi(2)).sum::<f64>();
        let start = norm(&u);
        let work: f64 = (0..5).map(|_| cycle(&mut u, &right, 0.0, &settings)).sum();
        let digits = (start / norm(&u)).log10() / 2.0;
        if digits.is_nan() {
            DIVERGED
        } else {
            work / digits.clamp(0.01, 10.0) - 1e5 * digits.min(0.0)
        }
    })
}

/// A made-up model of the time of a tiled matrix product, which is jagged in the tile sizes.
fn tiling() -> Job {
    let tile = Integer(4, 256);
    let variables =
        [tile, tile, tile, Integer(1, 16), Integer(1, 24), Choice(6), Choice(3), Bit, Bit, Bit];
    Job::new("tiling", variables, |x| {
        let [rows, columns, depth, unroll, threads, order, vector, packed, prefetch, _] = x;
        let waste = |size: f64, step: f64| (size / step).ceil() * step / size;
        let lanes = [8.0, 1.0, 4.0][vector as usize];
        let (inner, stride) =
            [(depth, 1.5), (columns, 1.0), (rows, 2.6), (depth, 1.8), (rows, 2.2), (columns, 1.15)]
                [order as usize];
        let stride = if packed == 1.0 { 1.0 + 0.2 * stride + 6.0 / rows } else { stride * stride };
        let spills = 1.0 + 0.25 * (unroll - 6.0).max(0.0);
        let compute = waste(inner, lanes * unroll) * (1.0 + 1.5 / unroll) * spills * stride / lanes;
        let bytes = 8.0 * (rows * columns + (1.0 + packed) * depth * (rows + columns));
        let misses = 1.0 + 5.0 / (1.0 + (2.6e5 / bytes).powi(6));
        let traffic = (1.0 / rows + 1.0 / columns + 2.0 / depth) * misses * (4.0 - prefetch);
        let tiles = (1000.0 / rows).ceil() * (720.0 / columns).ceil();
        let padding = waste(1000.0, rows) * waste(720.0, columns) * waste(900.0, depth);
        let time = (compute * (1.0 + 0.1 * prefetch) + traffic) * padding * waste(tiles, threads);
        (time / threads.min(12.0) + 4e-4 * threads) * (1e3 + 20.0 * Dice::at(&x).unit())
    })
}

/// A coating of up to six films that should pass blue light and reflect red.
fn coating() -> Job {
    let variables: [_; 13] = from_fn(|i| match i {
        0 => Integer(2, 6),
        1..=6 => Choice(4),
        _ => Real(10.0, 250.0),
    });
    Job::new("coating", variables, |x| {
        let miss = |nth: u32| {
            let wavelength = 420.0 + 20.0 * f64::from(nth);
            // The electric and magnetic fields, each as a real and an imaginary part.
            let (mut e, mut h) = ([1.0, 0.0], [1.52, 0.0]);
            for film in 0..x[0] as usize {
                let index = [1.63, 2.35, 1.38, 2.05][x[1 + film] as usize];
                let (sin, cos) = (TAU * index * x[7 + film] / wavelength).sin_cos();
                let mix = |a: [f64; 2], b: [f64; 2], by: f64| {
                    [cos * a[0] - by * b[1], cos * a[1] + by * b[0]]
                };
                (e, h) = (mix(e, h, sin / index), mix(h, e, sin * index));
            }
            let reflected = 1.0 - 4.0 * 1.52 / ((e[0] + h[0]).powi(2) + (e[1] + h[1]).powi(2));
            (reflected - f64::from(nth >= 7)).powi(2)
        };
        mean((0..15).map(miss))
    })
}

/// The price of a compression spring from stock wire, after Sandgren's problem.
fn spring() -> Job {
    let variables = [Integer(0, 24), Real(0.6, 3.0), Integer(2, 40), Choice(3)];
    Job::new("spring", variables, |[gauge, coil, turns, alloy]| {
        let (strength, modulus, price) =
            [(189e3, 11.5e6, 1.0), (135e3, 10e6, 0.8), (230e3, 11.2e6, 1.5)][alloy as usize];
        let wire = 0.08 * 1.08f64.powf(gauge);
        let ratio = coil / wire;
        let curvature = (4.0 * ratio - 1.0) / (4.0 * ratio - 4.0) + 0.615 / ratio;
        let stiffness = modulus * wire / (8.0 * turns * ratio.powi(3));
        let loads = [
            8e3 * curvature * coil / (PI * wire.powi(3) * strength),
            (1e3 / stiffness + 1.05 * (turns + 2.0) * wire) / 14.0,
            (coil + wire) / 3.0,
            3.0 / ratio,
            1.25 * stiffness / 700.0,
        ];
        price * PI * PI * coil * wire * wire * (turns + 2.0) / 4.0 * (1.0 + excess(&loads)).powi(3)
    })
}

/// Four filters, which can trade places, that should flatten a room's response.
fn equaliser() -> Job {
    let variables: [_; 16] =
        from_fn(|i| [Choice(4), LogReal(30.0, 16e3), Integer(-12, 12), LogReal(0.3, 8.0)][i % 4]);
    let room = [
        0., 55., 7., 2.5, 0., 310., -5., 1.2, 0., 2400., 6., 1.8, 3., 8e3, -6., 1., 0., 900., 2.,
        5.,
    ];
    let response = |filters: &[f64], pitch: f64| {
        let gain = |filter: &[f64]| {
            let (ratio, sharpness) = (pitch / filter[1], filter[3]);
            let bell = 1.0 / (1.0 + (sharpness * (ratio - 1.0 / ratio)).powi(2));
            let shelf = 1.0 / (1.0 + ratio * ratio);
            filter[2] * [bell, shelf, 0.0, 1.0 - shelf][filter[0] as usize]
        };
        filters.chunks(4).map(gain).sum::<f64>()
    };
    Job::new("equaliser", variables, move |x| {
        let pitches = (0..80).map(|nth| 25.0 * 1.086f64.powi(nth));
        mean(pitches.map(|pitch| (response(&room, pitch) + response(&x, pitch)).powi(2))).sqrt()
    })
}

/// The loss of a batch reactor whose product decays. It runs away if it gets too hot.
fn reactor() -> Job {
    let jacket = Real(290.0, 400.0);
    let variables = [
        jacket,
        jacket,
        jacket,
        LogReal(0.2, 12.0),
        LogReal(0.05, 5.0),
        Integer(1, 8),
        Choice(5),
        Choice(3),
    ];
    Job::new("reactor", variables, |[jackets @ .., hours, dose, feeds, catalyst, solvent]| {
        let (speed, barrier, decay, price) = [
            (1.0, 5e3, 0.12, 0.02),
            (3.0, 3e3, 0.9, 0.03),
            (0.25, 8e3, 0.02, 0.015),
            (1.8, 6e3, 0.2, 0.09),
            (0.5, 4e3, 0.06, 0.01),
        ][catalyst as usize];
        let (boiling, cooling) = [(365.0, 9.0), (420.0, 3.0), (385.0, 6.0)][solvent as usize];
        let affinity = 0.6 + 0.3 * ((2.0 * catalyst + solvent) % 3.0);
        let (mut fed, mut raw, mut product, mut heat) = (0.0, 0.0, 0.0, 300.0);
        let span = hours / 600.0;
        for step in 0..600 {
            let due = (step as f64 * feeds / 400.0 + 1.0).floor().min(feeds) / feeds;
            (raw, fed) = (raw + due - fed, due);
            let warmth: f64 = 1.0 / 340.0 - 1.0 / heat;
            let share = |rate: f64| 1.0 - (-span * rate).exp();
            let made = raw * share(speed * affinity * dose * (barrier * warmth).exp());
            let lost = product * share(decay * dose.sqrt() * (7e3 * warmth).exp());
            (raw, product) = (raw - made, product + made - lost);
            heat += 110.0 * made + share(cooling) * (jackets[step / 200] - heat);
            if heat > boiling {
                return 100.0;
            }
        }
        1.0 - product + price * dose + 0.02 * hours + 0.008 * feeds
    })
}

/// The cost of eight weeks of power from panels, turbines, a battery and a generator.
fn microgrid() -> Job {
    let (dice, mut cloud, mut wind) = (&mut Dice::new(28), 0.0, 0.0);
    let hours = Vec::from_iter((0..1344).map(|hour| {
        (cloud, wind) = (0.97 * cloud + 0.3 * dice.normal(), 0.95 * wind + 0.3 * dice.normal());
        let phase = TAU * f64::from(hour) / 24.0;
        let load = 20.0 - 8.0 * (phase + 1.5).sin() + 6.0 * dice.unit();
        (phase, 1.0 / (1.0 + (cloud - 1.0).exp()), (0.6 + 0.3 * wind).clamp(0.0, 1.0).powi(3), load)
    }));
    let share = Real(0.0, 1.0);
    let variables = [
        Real(0.0, 300.0),
        Real(-1.2, 1.2),
        Integer(0, 8),
        Integer(1, 40),
        Choice(3),
        Real(0.0, 50.0),
        share,
        share,
        Bit,
    ];
    Job::new(
        "microgrid",
        variables,
        move |[panels, aim, turbines, packs, cell, engine, on, off, flat_out]| {
            let (price, efficiency, wear) =
                [(22.0, 0.75, 0.06), (48.0, 0.95, 0.01), (36.0, 0.68, 0.0)][cell as usize];
            let (room, mut running) = (20.0 * packs, false);
            let mut cost = 14.0 * panels + 650.0 * turbines + 2.0 * price * packs + 25.0 * engine;
            let mut stored = room / 2.0;
            for &(phase, clear, wind, load) in &hours {
                let sun = f64::from(phase.cos() < 0.0) * (-(phase - aim).cos()).max(0.0) * clear;
                let need = load - panels * sun - 20.0 * turbines * wind;
                let run = stored <= room * if running { off.max(on) } else { on };
                let output =
                    f64::from(run) * if flat_out == 1.0 { engine } else { need.clamp(0.0, engine) };
                cost += 0.3 * output
                    + 0.08 * engine * f64::from(run)
                    + 8.0 * f64::from(run && !running);
                let spare = output - need;
                let next = stored + spare.min(efficiency * spare);
                cost += wear * (-spare).clamp(0.0, stored) + 15.0 * (-next).max(0.0);
                (stored, running) = (next.clamp(0.0, room), run);
            }
            cost
        },
    )
}

/// Sprays and doses along a row of fields, after the pest control of Oh and others.
fn pests() -> Job {
    let dice = &mut Dice::new(29);
    let seasons: [[_; 14]; 40] =
        from_fn(|_| from_fn(|_| (0.25 * dice.unit().powi(2), dice.between(0.4, 1.6))));
    let variables: [_; 18] = from_fn(|i| if i < 14 { Choice(5) } else { Real(0.1, 3.0) });
    Job::new("pests", variables, move |x| {
        let season = |fields: &[(f64, f64); 14]| {
            let (mut infested, mut uses, mut cost) = (0.1, [0.0; 4], 0.0);
            for (&spray, (spread, luck)) in x.iter().zip(fields) {
                infested += spread * (1.0 - infested);
                if let Some(spray) = [Some(0), Some(1), None, Some(2), Some(3)][spray as usize] {
                    let (power, tolerance, price) =
                        [(1.6, 0.5, 0.35), (0.6, 0.04, 0.16), (2.2, 0.25, 0.6), (0.9, 0.15, 0.2)]
                            [spray];
                    let dose = x[14 + spray];
                    infested *= f64::exp(-luck * power * dose / (1.0 + tolerance * uses[spray]));
                    cost += 0.1 + price * dose * (1.0 - 0.03 * uses[spray]);
                    uses[spray] += 1.0;
                }
                cost += infested + f64::from(infested > 0.15);
            }
            cost
        };
        mean(seasons.iter().map(season))
    })
}

/// A curved valley in twenty variables, cut into terraces. Two choices shift it.
fn terraces() -> Job {
    let dice = &mut Dice::new(30);
    let centre: [f64; 18] = from_fn(|_| dice.between(-5.0, 5.0));
    let shifts: [[f64; 18]; 7] = from_fn(|_| dice.normals());
    let variables: [_; 20] = from_fn(|i| match i {
        18 => Choice(4),
        19 => Choice(3),
        _ => [Real(-10.0, 10.0), Integer(-10, 10)][i % 2],
    });
    Job::new("terraces", variables, move |x| {
        let (a, b) = (x[18] as usize, 4 + x[19] as usize);
        let z: [f64; 18] =
            from_fn(|i| 1.0 + (x[i] - centre[i] - shifts[a][i] - shifts[b][i]) / 4.0);
        let bend = |i: usize| 10.0 * (z[i + 1] - z[i] * z[i]).powi(2) + (z[i] - 1.0).powi(2);
        let height: f64 = (0..17).map(|i| bend(i) * 0.75f64.powi((7 * i % 17) as i32)).sum();
        (4.0 * height).floor() / 4.0 + [2.0, 3.5, 0.0, 1.0][a] + [1.5, 0.0, 2.5][b - 4]
    })
}

/// Which of 24 correlated columns to regress on, by test error.
fn regressors() -> Job {
    let dice = &mut Dice::new(31);
    let truth: [f64; 24] = from_fn(|_| f64::from(dice.unit() < 0.4) * dice.normal());
    let data: [_; 140] = from_fn(|_| {
        let shared: [f64; 5] = dice.normals();
        let x: [f64; 24] = from_fn(|i| shared[i % 5] + 0.5 * dice.normal());
        (x, dot(&x, &truth) + 0.7 * dice.normal())
    });
    Job::new("regressors", [Bit; 24], move |kept| {
        let rows = &data[..40];
        let product = |a: usize, b: usize| rows.iter().map(|(x, _)| x[a] * x[b]).sum::<f64>();
        let gram =
            from_fn(|a| from_fn(|b| kept[a] * kept[b] * product(a, b) + 0.01 * f64::from(a == b)));
        let weights = solve::<24>(
            gram,
            from_fn(|a| kept[a] * rows.iter().map(|(x, y)| x[a] * y).sum::<f64>()),
        );
        mean(data[40..].iter().map(|(x, y)| (dot(x, &weights) - y).powi(2)))
    })
}

/// Which pairs of a symmetric antenna array to feed, by its highest side lobe in decibels.
fn thinned_array() -> Job {
    let phases = Vec::from_iter((10..=200).map(|angle| {
        from_fn::<_, 25, _>(|pair| (PI * (pair as f64 + 0.5) * f64::from(angle) / 200.0).cos())
    }));
    Job::new("thinned array", [Bit; 25], move |fed| {
        let lobe = phases.iter().map(|phase| dot(phase, &fed).abs()).fold(0.0, f64::max);
        let main: f64 = fed.iter().sum();
        if main == 0.0 { 0.0 } else { 20.0 * (lobe / main).log10() }
    })
}
