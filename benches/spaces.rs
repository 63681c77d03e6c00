//! How near the default optimizers come to known optima on real and mixed spaces.
//!
//! `cargo bench --bench spaces`. It counts evaluations, so the machine does not matter.

use std::f64::consts::TAU;

use microbat::prelude::*;
use microbat::{Point, Result};

const BUDGET: u64 = 100_000;
const SEEDS: std::ops::Range<u64> = 1_001..1_012;

const DIMENSIONS: usize = 10;
const JOBS: usize = 16;

/// An objective whose optimum is 0, made from a seed.
type Instance<P> = Box<dyn Fn(&P) -> f64>;

/// The function `of` the offset from a random optimum in `-4..4`.
fn shifted(rng: &mut Rng, of: impl Fn([f64; DIMENSIONS]) -> f64 + 'static) -> Instance<[f64]> {
    let optimum = [(); DIMENSIONS].map(|()| 8.0 * rng.unit() - 4.0);
    Box::new(move |x| of(std::array::from_fn(|i| x[i] - optimum[i])))
}

fn sphere(rng: &mut Rng) -> Instance<[f64]> {
    shifted(rng, |z| z.iter().map(|z| z * z).sum())
}

fn rastrigin(rng: &mut Rng) -> Instance<[f64]> {
    shifted(rng, |z| z.iter().map(|z| z * z + 10.0 - 10.0 * libm::cos(TAU * z)).sum())
}

/// An ellipsoid with a condition number of a million, turned by 200 rotations in random planes.
fn ellipsoid(rng: &mut Rng) -> Instance<[f64]> {
    let turns = [(); 200].map(|()| (rng.pair(DIMENSIONS), libm::sincos(TAU * rng.unit())));
    let weights: [f64; DIMENSIONS] = std::array::from_fn(|i| libm::exp10(6.0 * i as f64 / 9.0));
    shifted(rng, move |mut z| {
        for ((i, j), (sin, cos)) in turns {
            (z[i], z[j]) = (cos * z[i] - sin * z[j], sin * z[i] + cos * z[j]);
        }
        z.iter().zip(weights).map(|(z, weight)| weight * z * z).sum()
    })
}

/// A workshop picks the order of its jobs, which of them to send out for a fee, and the speed of
/// its machine. It pays for weighted waiting, fees and speed. The cost is the share above the optimum.
fn workshop(rng: &mut Rng) -> Instance<(Vec<usize>, Vec<bool>, Vec<f64>)> {
    const PRICE_OF_SPEED: f64 = 400.0;
    let mut draws = |least: f64| [(); JOBS].map(|()| least * (1.0 + 9.0 * rng.unit()));
    let (hours, weights, fees) = (draws(1.0), draws(1.0), draws(20.0));
    let waiting_and_fees = move |order: &[usize], sent_out: &dyn Fn(usize) -> bool| {
        let (mut clock, mut waiting, mut paid) = (0.0, 0.0, 0.0);
        for &job in order {
            if sent_out(job) {
                paid += fees[job];
            } else {
                clock += hours[job];
                waiting += weights[job] * clock;
            }
        }
        (waiting, paid)
    };
    // Smith's rule gives the best order and calculus the best speed, for each set of jobs in turn.
    let mut smith = Vec::from_iter(0..JOBS);
    smith.sort_by(|&a, &b| (hours[a] / weights[a]).total_cmp(&(hours[b] / weights[b])));
    let best_for = |set: u32| {
        let (waiting, paid) = waiting_and_fees(&smith, &|job| set >> job & 1 == 1);
        let speed = (waiting / PRICE_OF_SPEED).sqrt().clamp(0.5, 4.0);
        waiting / speed + PRICE_OF_SPEED * speed + paid
    };
    let optimum = (0..1 << JOBS).map(best_for).fold(f64::INFINITY, f64::min);
    Box::new(move |(order, sent_out, speed)| {
        let (waiting, paid) = waiting_and_fees(order, &|job| sent_out[job]);
        (waiting / speed[0] + PRICE_OF_SPEED * speed[0] + paid) / optimum - 1.0
    })
}

struct Task<S, P: ?Sized> {
    name: &'static str,
    space: S,
    instance: fn(&mut Rng) -> Instance<P>,
    goal: f64,
}

impl<P: ?Sized + Point, S: SearchSpace<Point = P> + Clone> Task<S, P> {
    fn report_all(&self) -> Result<()> {
        self.report("Hybrid", Hybrid::default())?;
        self.report("BatAlgorithm", BatAlgorithm::default())?;
        self.report("GeneticAlgorithm", GeneticAlgorithm::default())
    }

    fn report(&self, method: &str, optimizer: impl Optimizer<S> + Clone) -> Result<()> {
        let (mut costs, mut arrivals) = (Vec::new(), Vec::new());
        for seed in SEEDS {
            let objective = (self.instance)(&mut Rng::new(!seed));
            let search = Search::new(objective, self.space.clone(), optimizer.clone());
            let outcome = search.seed(seed).max_evaluations(BUDGET).run()?;
            costs.push(outcome.cost());
            let arrival = outcome.history().iter().find(|gain| gain.cost < self.goal);
            arrivals.extend(arrival.map(|gain| gain.evaluations));
        }
        costs.sort_by(f64::total_cmp);
        arrivals.sort_unstable();
        let (Self { name, goal, .. }, runs) = (self, costs.len());
        let (cost, reached) = (costs[runs / 2], arrivals.len());
        let arrival = arrivals.get(runs / 2).map_or("-".to_owned(), u64::to_string);
        println!(
            "| {name} | {goal:e} | `{method}` | {cost:.1e} | {reached} of {runs} | {arrival} |"
        );
        Ok(())
    }
}

fn main() -> Result<()> {
    println!("| problem | goal | optimizer | median cost | reached | median evaluations to goal |");
    println!("|---|---|---|---|---|---|");
    let space = || RealSpace::new(vec![-5.12..=5.12; DIMENSIONS]);
    Task { name: "sphere", space: space(), instance: sphere, goal: 1e-8 }.report_all()?;
    Task { name: "Rastrigin", space: space(), instance: rastrigin, goal: 1.0 }.report_all()?;
    Task { name: "ellipsoid", space: space(), instance: ellipsoid, goal: 1e-8 }.report_all()?;
    let space =
        (PermutationSpace::new(JOBS), BitstringSpace::new(JOBS), RealSpace::new([0.5..=4.0]));
    Task { name: "workshop", space, instance: workshop, goal: 1e-9 }.report_all()
}
