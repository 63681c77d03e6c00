//! Problems on a user's space of routes, all minimised.
//!
//! A point lists the stops, numbered from 1, with the depot between one route and the next.

use std::ops::Range;

use microbat::{Constrained, Rng};

use super::super::generate::{Draws, constrained, distances, fined};
use super::super::user_space::Kind;
use super::super::{Problem, UserSpace};

const DEPOT: usize = 0;
const KINDS: [Kind; 5] = [
    ("relocate", relocate),
    ("swap", swap),
    ("2-opt", two_opt),
    ("cross tails", cross_tails),
    ("turn a route round", turn_round),
];

fn space(stops: usize, routes: usize, kinds: &[Kind]) -> UserSpace {
    UserSpace::new(kinds, move |rng| {
        let mut plan: Vec<usize> = (1..=stops).chain(vec![DEPOT; routes - 1]).collect();
        rng.shuffle(&mut plan);
        plan
    })
}

/// The position of a random stop.
fn any_stop(plan: &[usize], rng: &mut Rng) -> usize {
    loop {
        let at = rng.below(plan.len());
        if plan[at] != DEPOT {
            return at;
        }
    }
}

/// The positions of the route that goes on, or ends, at `at`.
fn route_at(plan: &[usize], at: usize) -> Range<usize> {
    let is_stop = |stop: &&usize| **stop != DEPOT;
    let before = plan[..at].iter().rev().take_while(is_stop).count();
    at - before..at + plan[at..].iter().take_while(is_stop).count()
}

fn relocate(plan: &mut [usize], rng: &mut Rng) {
    let (from, to) = (any_stop(plan, rng), rng.below(plan.len()));
    let passed = &mut plan[from.min(to)..=from.max(to)];
    passed.rotate_left(if from < to { 1 } else { passed.len() - 1 });
}

fn swap(plan: &mut [usize], rng: &mut Rng) {
    plan.swap(any_stop(plan, rng), any_stop(plan, rng));
}

fn two_opt(plan: &mut [usize], rng: &mut Rng) {
    let route = route_at(plan, any_stop(plan, rng));
    let (a, b) = rng.pair(route.len());
    plan[route][a.min(b)..=a.max(b)].reverse();
}

/// Two routes are cut, and each goes on as the other did.
fn cross_tails(plan: &mut [usize], rng: &mut Rng) {
    let (a, b) = rng.pair(plan.len() + 1);
    let [first, second] = [a.min(b), a.max(b)].map(|cut| cut..route_at(plan, cut).end);
    if first.end < second.start {
        let span = &mut plan[first.start..second.end];
        span.rotate_right(second.len());
        span[second.len()..].rotate_left(first.len());
    }
}

fn turn_round(plan: &mut [usize], rng: &mut Rng) {
    let route = route_at(plan, any_stop(plan, rng));
    plan[route].reverse();
}

/// What a plan comes to.
#[derive(Default)]
struct Tally {
    length: i32,
    /// The loads beyond the vehicles' capacity.
    overload: i32,
    longest: i32,
    /// Each delivery times the distance that it rides.
    haulage: i32,
}

/// Tallies plans for vehicles that together hold a tenth more than is ordered.
fn deliveries(customers: usize, vehicles: usize, seed: u64) -> impl Fn(&[usize]) -> Tally {
    let mut draws = Draws::new(seed);
    let table = distances(&[vec![[500.0; 2]], draws.places(customers)].concat());
    let orders = draws.integers(customers, 5..=30);
    let capacity = orders.iter().sum::<i32>() * 11 / (10 * vehicles as i32);
    move |plan| {
        let mut tally = Tally::default();
        for route in plan.split(|&stop| stop == DEPOT) {
            let (mut length, mut load, mut at) = (0, 0, DEPOT);
            for &stop in route {
                length += table[at * (customers + 1) + stop];
                load += orders[stop - 1];
                tally.haulage += orders[stop - 1] * length;
                at = stop;
            }
            length += table[at];
            tally.length += length;
            tally.overload += (load - capacity).max(0);
            tally.longest = tally.longest.max(length);
        }
        tally
    }
}

/// The length of all routes, plus a fine for overloading.
pub fn capacitated(customers: usize, vehicles: usize) -> Problem {
    let tally = deliveries(customers, vehicles, 111);
    let cost = fined(100.0, move |plan: &[usize]| {
        let Tally { length, overload, .. } = tally(plan);
        constrained(length, overload)
    });
    let name = format!("fleet-{customers}x{vehicles}");
    Problem::user(name, space(customers, vehicles, &KINDS[..4]), cost)
}

/// The length of all routes, with the longest counted twice more. Overloading is forbidden.
pub fn balanced(customers: usize, vehicles: usize) -> Problem {
    let tally = deliveries(customers, vehicles, 112);
    let cost = move |plan: &[usize]| -> Constrained<f64> {
        let Tally { length, overload, longest, .. } = tally(plan);
        constrained(length + 2 * longest, overload)
    };
    let name = format!("strictfleet-{customers}x{vehicles}");
    Problem::user(name, space(customers, vehicles, &KINDS[..4]), cost)
}

/// As [`capacitated`], plus a trifle for the fuel that a load burns. That is all that the fifth
/// kind of move, which turns a route round, can change.
pub fn with_fuel(customers: usize, vehicles: usize) -> Problem {
    let tally = deliveries(customers, vehicles, 113);
    let cost = move |plan: &[usize]| {
        let Tally { length, overload, haulage, .. } = tally(plan);
        f64::from(length + 100 * overload) + f64::from(haulage) * 1e-6
    };
    Problem::user(format!("fuel-{customers}x{vehicles}"), space(customers, vehicles, &KINDS), cost)
}

/// A queue of jobs for each machine: their weighted lateness, with a setup between two jobs of
/// different products.
pub fn machine_queues(jobs: usize, machines: usize) -> Problem {
    const SETUP: i32 = 40;
    let mut draws = Draws::new(114);
    let times = draws.integers(jobs * machines, 20..=100);
    let [products, weights, due] =
        [1..=6, 1..=10, 0..=(50 * jobs / machines) as i32].map(|range| draws.integers(jobs, range));
    let cost = move |plan: &[usize]| {
        let mut charge = 0;
        for (machine, queue) in plan.split(|&stop| stop == DEPOT).enumerate() {
            let (mut now, mut product) = (0, 0);
            for job in queue.iter().map(|stop| stop - 1) {
                now +=
                    times[job * machines + machine] + SETUP * i32::from(products[job] != product);
                charge += weights[job] * (now - due[job]).max(0);
                product = products[job];
            }
        }
        f64::from(charge)
    };
    Problem::user(format!("queues-{jobs}x{machines}"), space(jobs, machines, &KINDS[..2]), cost)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::super::super::generate::distance;
    use super::super::super::generate::tests::order_value;
    use super::*;

    fn neighbours(plan: &[usize], change: fn(&mut [usize], &mut Rng)) -> Vec<Vec<usize>> {
        let changed = |seed| {
            let mut plan = plan.to_vec();
            change(&mut plan, &mut Rng::new(seed));
            plan
        };
        let all: BTreeSet<_> = (0..300).map(changed).filter(|other| other != plan).collect();
        all.into_iter().collect()
    }

    #[test]
    fn each_kind_reaches_its_own_neighbours() {
        assert_eq!(neighbours(&[1, 0, 2], relocate), [[0, 1, 2], [0, 2, 1], [1, 2, 0], [2, 1, 0]]);
        assert_eq!(neighbours(&[1, 0, 2], swap), [[2, 0, 1]]);
        assert_eq!(neighbours(&[1, 0, 2, 3], two_opt), [[1, 0, 3, 2]]);
        assert_eq!(neighbours(&[1, 2, 3, 0], turn_round), [[3, 2, 1, 0]]);
        assert_eq!(neighbours(&[1, 0, 2], cross_tails), [[0, 2, 1], [1, 2, 0], [2, 0, 1]]);
    }

    #[test]
    fn a_vehicle_for_each_customer_goes_there_and_back() {
        let places = Draws::new(1).places(2);
        let [a, b] = [0, 1].map(|customer| 2 * distance([500.0; 2], places[customer]));
        let (apart, together) = (deliveries(2, 2, 1)(&[1, 0, 2]), deliveries(2, 2, 1)(&[1, 2, 0]));
        assert_eq!((apart.length, apart.longest), (a + b, a.max(b)));
        assert!(together.overload > apart.overload);
    }

    #[test]
    fn turning_a_route_round_barely_matters() {
        let cost = |plan: [usize; 5]| order_value(&with_fuel(4, 2), &plan);
        let change = (cost([1, 2, 3, 0, 4]) - cost([3, 2, 1, 0, 4])).abs();
        assert!(change > 0.0 && change < 0.1);
    }

    #[test]
    fn a_lone_job_waits_for_its_setup_and_its_machine() {
        let mut draws = Draws::new(114);
        let times = draws.integers(2, 20..=100);
        let [_, weight, due] = [1..=6, 1..=10, 0..=25].map(|range| draws.integers(1, range)[0]);
        let charge = weight * (40 + times[1] - due);
        assert_eq!(order_value(&machine_queues(1, 2), &[0, 1]), f64::from(charge));
    }
}
