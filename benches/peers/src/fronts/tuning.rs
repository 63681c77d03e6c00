//! The problems on which the search for a front was tuned.

use std::f64::consts::{FRAC_PI_2, PI};
use std::ops::RangeInclusive;

use microbat::Rng;

use super::{Objectives, Problem, Reading};

/// Fourteen discrete problems, and ten on reals.
pub fn problems() -> Vec<Problem> {
    let discrete = [
        knapsack(120, 2, 1),
        knapsack(600, 2, 1),
        knapsack(60, 3, 1),
        knapsack(250, 2, 2),
        knapsack(80, 5, 1),
        landscapes(100, 2, 4),
        landscapes(64, 3, 2),
        leading_ones(60),
        tours(50, 2),
        tours(120, 2),
        tours(40, 3),
        assignments(30),
        flow_shop(30, 10),
        machines(60, 6),
    ];
    discrete.into_iter().chain(reals()).collect()
}

/// So many tables of whole numbers from 1 to `most`.
fn tables(count: usize, length: usize, most: usize, rng: &mut Rng) -> Vec<Vec<i32>> {
    (0..count).map(|_| (0..length).map(|_| 1 + rng.below(most) as i32).collect()).collect()
}

fn knapsack(items: usize, count: usize, limits: usize) -> Problem {
    let rng = &mut Rng::new(items as u64);
    let [profits, weights] = [count, limits].map(|count| tables(count, items, 300, rng));
    let rooms = Vec::from_iter(weights.iter().map(|weights| weights.iter().sum::<i32>() / 2));
    let function = move |bits: &[bool]| {
        let total =
            |of: &Vec<i32>| of.iter().zip(bits).map(|(x, &bit)| x * i32::from(bit)).sum::<i32>();
        let excess =
            weights.iter().zip(&rooms).map(|(weights, room)| (total(weights) - room).max(0));
        Reading::of(profits.iter().map(|of| -f64::from(total(of))))
            .violating(excess.sum::<i32>().into())
    };
    Problem::new(
        format!("knapsack {items}, {limits} limits"),
        count,
        Objectives::Bits(items, Box::new(function)),
    )
}

/// An NK landscape for each objective.
fn landscapes(size: usize, count: usize, links: usize) -> Problem {
    let rng = &mut Rng::new(1);
    let (worths, linked) =
        (tables(count * size, 2 << links, 1_000, rng), tables(count * size, links, size, rng));
    let function = move |bits: &[bool]| {
        let worth = |at: usize| {
            let others = linked[at].iter().map(|&other| usize::from(bits[other as usize - 1]));
            worths[at][others.fold(usize::from(bits[at % size]), |key, bit| 2 * key + bit)]
        };
        Reading::of(
            (0..count)
                .map(|nth| -f64::from((nth * size..(nth + 1) * size).map(worth).sum::<i32>())),
        )
    };
    Problem::new(format!("NK {size}, K {links}"), count, Objectives::Bits(size, Box::new(function)))
}

fn leading_ones(size: usize) -> Problem {
    let function = |bits: &[bool]| {
        let ones = bits.iter().take_while(|&&bit| bit).count();
        Reading::of(
            [ones, bits.iter().rev().take_while(|&&bit| !bit).count()].map(|run| -(run as f64)),
        )
    };
    Problem::new("leading ones, trailing zeros", 2, Objectives::Bits(size, Box::new(function)))
}

/// The distances among so many random places, row by row.
fn distances(size: usize, rng: &mut Rng) -> Vec<i32> {
    let places = tables(size, 2, 1_000, rng);
    let apart = |a: &[i32], b: &[i32]| f64::from(a[0] - b[0]).hypot((a[1] - b[1]).into()) as i32;
    places.iter().flat_map(|a| places.iter().map(|b| apart(a, b))).collect()
}

fn tours(size: usize, count: usize) -> Problem {
    let rng = &mut Rng::new(size as u64);
    let maps = Vec::from_iter((0..count).map(|_| distances(size, rng)));
    let function = move |tour: &[usize]| {
        let legs = || tour.iter().zip(tour[1..].iter().chain(&tour[..1]));
        Reading::of(
            maps.iter().map(|map| legs().map(|(a, b)| map[a * size + b]).sum::<i32>().into()),
        )
    };
    Problem::new(format!("tours {size}"), count, Objectives::Permutation(size, Box::new(function)))
}

/// A quadratic assignment with two sparse flows.
fn assignments(size: usize) -> Problem {
    let rng = &mut Rng::new(2);
    let (map, flows) = (distances(size, rng), [(); 2].map(|()| tables(5 * size, 3, size, rng)));
    let function = move |sites: &[usize]| {
        let cost = |flow: &Vec<i32>| {
            flow[2] * map[sites[flow[0] as usize - 1] * size + sites[flow[1] as usize - 1]]
        };
        Reading::of(flows.iter().map(|flows| flows.iter().map(cost).sum::<i32>().into()))
    };
    Problem::new(
        format!("assignments {size}"),
        2,
        Objectives::Permutation(size, Box::new(function)),
    )
}

/// Makespan against total tardiness.
fn flow_shop(jobs: usize, machines: usize) -> Problem {
    let rng = &mut Rng::new(3);
    let (times, due) = (tables(jobs, machines, 99, rng), tables(1, jobs, 50 * jobs, rng).remove(0));
    let function = move |order: &[usize]| {
        let (mut free, mut done, mut late) = (vec![0; machines], 0, 0);
        for &job in order {
            done = 0;
            for (free, time) in free.iter_mut().zip(&times[job]) {
                done = done.max(*free) + time;
                *free = done;
            }
            late += (done - due[job] - 50 * machines as i32).max(0);
        }
        Reading::of([done, late].map(f64::from))
    };
    Problem::new(format!("flow shop {jobs}"), 2, Objectives::Permutation(jobs, Box::new(function)))
}

/// Makespan against cost, on unrelated machines.
fn machines(jobs: usize, machines: usize) -> Problem {
    let rng = &mut Rng::new(4);
    let [times, prices] = [(); 2].map(|()| tables(jobs, machines, 99, rng));
    let function = move |chosen: &[i64]| {
        let (mut loads, mut cost) = (vec![0; machines], 0);
        for (job, machine) in chosen.iter().map(|&machine| machine as usize).enumerate() {
            loads[machine] += times[job][machine];
            cost += prices[job][machine];
        }
        Reading::of([loads.into_iter().fold(0, i32::max), cost].map(f64::from))
    };
    let bounds = vec![0..=machines as i64 - 1; jobs];
    Problem::new(
        format!("machines {jobs}"),
        2,
        Objectives::Integers(bounds, true, Box::new(function)),
    )
}

fn real(
    name: &str,
    count: usize,
    bounds: &[(usize, RangeInclusive<f64>)],
    function: impl Fn(&[f64]) -> Reading + Send + Sync + 'static,
) -> Problem {
    let bounds = bounds.iter().flat_map(|(count, range)| vec![range.clone(); *count]).collect();
    Problem::new(name, count, Objectives::Reals(bounds, Box::new(function)))
}

/// The objectives of the DTLZ problems: products of `along` for the first `angles`, and one `across`.
fn dtlz(angles: &[f64], radius: f64, along: fn(f64) -> f64, across: fn(f64) -> f64) -> Reading {
    let part = |nth: usize| angles[..nth].iter().map(|&x| along(x)).product::<f64>();
    Reading::of(
        (0..=angles.len())
            .map(|nth| radius * part(nth) * angles.get(nth).map_or(1.0, |&x| across(x))),
    )
}

fn reals() -> Vec<Problem> {
    let (cos, sin) = (|x: f64| (x * FRAC_PI_2).cos(), |x: f64| (x * FRAC_PI_2).sin());
    let bowl = |x: &[f64]| x.iter().map(|x| (x - 0.4).powi(2)).sum::<f64>();
    let ripples = move |x: &[f64]| {
        bowl(x) + x.iter().map(|x| 1.0 - (20.0 * PI * (x - 0.4)).cos()).sum::<f64>()
    };
    let rng = &mut Rng::new(5);
    let turns = [(); 2].map(|()| [(); 8].map(|()| [(); 8].map(|()| rng.normal())));
    vec![
        real("ZDT2", 2, &[(30, 0.0..=1.0)], |x| {
            let height = 1.0 + 9.0 * x[1..].iter().sum::<f64>() / 29.0;
            Reading::of([x[0], height - x[0] * x[0] / height])
        }),
        real("ZDT3 with ripples", 2, &[(12, 0.0..=1.0)], move |x| {
            let height = 1.0 + 10.0 * ripples(&x[1..]);
            Reading::of([x[0], height - (x[0] * height).sqrt() - x[0] * (10.0 * PI * x[0]).sin()])
        }),
        real("DTLZ1", 3, &[(7, 0.0..=1.0)], move |x| {
            dtlz(&x[..2], 1.0 + 100.0 * ripples(&x[2..]), |x| x, |x| 1.0 - x)
        }),
        real("DTLZ3", 3, &[(12, 0.0..=1.0)], move |x| {
            dtlz(&x[..2], 1.0 + 100.0 * ripples(&x[2..]), cos, sin)
        }),
        real("DTLZ2", 5, &[(14, 0.0..=1.0)], move |x| dtlz(&x[..4], 1.0 + bowl(&x[4..]), cos, sin)),
        real("Kursawe", 2, &[(6, -5.0..=5.0)], |x| {
            let near = x.windows(2).map(|pair| -10.0 * (-0.2 * pair[0].hypot(pair[1])).exp()).sum();
            Reading::of([near, x.iter().map(|x| x.abs().powf(0.8) + 5.0 * x.powi(3).sin()).sum()])
        }),
        real("rotated ellipsoids", 2, &[(8, -5.0..=5.0)], move |x| {
            let height = |turn: &[[f64; 8]; 8], centre: f64| {
                let along =
                    |row: &[f64; 8]| row.iter().zip(x).map(|(a, x)| a * (x - centre)).sum::<f64>();
                turn.iter().fold(0.0, |sum, row| 2.0 * sum + along(row).powi(2)).sqrt()
            };
            Reading::of([height(&turns[0], -1.0), height(&turns[1], 1.0)])
        }),
        real("LZ09 F2", 2, &[(1, 0.0..=1.0), (9, -1.0..=1.0)], |x| {
            let miss =
                |j: usize| (x[j] - (6.0 * PI * x[0] + (j + 1) as f64 * PI / 10.0).sin()).powi(2);
            let [odd, even] = [2, 1].map(|first| (first..10).step_by(2).map(miss).sum::<f64>());
            Reading::of([x[0] + odd / 2.0, 1.0 - x[0].sqrt() + even / 2.5])
        }),
        real("Tanaka", 2, &[(2, 0.0..=PI)], |x| {
            let inside = 1.0 + 0.1 * (16.0 * x[0].atan2(x[1])).cos() - x[0] * x[0] - x[1] * x[1];
            let outside = (x[0] - 0.5).powi(2) + (x[1] - 0.5).powi(2) - 0.5;
            Reading::of([x[0], x[1]]).violating(inside.max(0.0) + outside.max(0.0))
        }),
        real(
            "OSY",
            2,
            &[(2, 0.0..=10.0), (1, 1.0..=5.0), (1, 0.0..=6.0), (1, 1.0..=5.0), (1, 0.0..=10.0)],
            |x| {
                let off = |at: usize, centre: f64| (x[at] - centre).powi(2);
                let reach =
                    25.0 * off(0, 2.0) + off(1, 2.0) + off(2, 1.0) + off(3, 4.0) + off(4, 1.0);
                let linear = [
                    2.0 - x[0] - x[1],
                    x[0] + x[1] - 6.0,
                    x[1] - x[0] - 2.0,
                    x[0] - 3.0 * x[1] - 2.0,
                ];
                let excesses =
                    linear.into_iter().chain([off(2, 3.0) + x[3] - 4.0, 4.0 - off(4, 3.0) - x[5]]);
                Reading::of([-reach, x.iter().map(|x| x * x).sum()])
                    .violating(excesses.map(|it| it.max(0.0)).sum())
            },
        ),
    ]
}
