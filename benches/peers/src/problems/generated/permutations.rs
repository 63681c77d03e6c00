//! Problems on permutations, all minimised.

use super::super::Problem;
use super::super::generate::{Draws, constrained, distances};

/// Jobs on one machine, each charged its weight for every unit of time that it is late.
pub fn weighted_tardiness(jobs: usize) -> Problem {
    let mut draws = Draws::new(11);
    let (times, weights) = (draws.integers(jobs, 1..=100), draws.integers(jobs, 1..=10));
    let total: i32 = times.iter().sum();
    let due = draws.integers(jobs, total / 10..=total * 7 / 10);
    Problem::permutation(format!("tardiness-{jobs}"), jobs, move |order| {
        let (mut now, mut charge) = (0, 0);
        for &job in order {
            now += times[job];
            charge += weights[job] * (now - due[job]).max(0);
        }
        f64::from(charge)
    })
}

/// One order of all customers, split in the best way into trips that fit a vehicle.
pub fn vehicle_routing<const CUSTOMERS: usize>() -> Problem {
    const CAPACITY: i32 = 100;
    let mut draws = Draws::new(12);
    let demands = draws.integers(CUSTOMERS, 5..=30);
    let table = distances(&draws.places(CUSTOMERS + 1));
    let depot = CUSTOMERS;
    Problem::permutation(format!("routing-{CUSTOMERS}"), CUSTOMERS, move |order| {
        let leg = |from: usize, to: usize| table[from * (CUSTOMERS + 1) + to];
        // The shortest way to serve the order up to each position and be back at the depot.
        let mut shortest = [i32::MAX; CUSTOMERS];
        for first in 0..CUSTOMERS {
            let mut length = first.checked_sub(1).map_or(0, |before| shortest[before]);
            let (mut load, mut at) = (0, depot);
            for (&customer, shortest) in order[first..].iter().zip(&mut shortest[first..]) {
                load += demands[customer];
                if load > CAPACITY {
                    break;
                }
                length += leg(at, customer);
                at = customer;
                *shortest = (*shortest).min(length + leg(at, depot));
            }
        }
        f64::from(shortest[CUSTOMERS - 1])
    })
}

/// First fit in the given order. The cost is the number of bins less their mean squared fill,
/// which tells packings with equally many bins apart.
pub fn bin_packing<const ITEMS: usize>() -> Problem {
    const CAPACITY: i32 = 1000;
    let sizes = Draws::new(13).integers(ITEMS, 150..=550);
    Problem::permutation(format!("binpacking-{ITEMS}"), ITEMS, move |order| {
        let mut loads = [0; ITEMS];
        for size in order.iter().map(|&item| sizes[item]) {
            let bin = loads.iter_mut().find(|load| **load + size <= CAPACITY);
            *bin.expect("there is a bin for each item") += size;
        }
        let bins = loads.iter().filter(|&&load| load > 0).count() as f64;
        let squares: i32 = loads.iter().map(|load| load * load).sum();
        bins - f64::from(squares) / f64::from(CAPACITY * CAPACITY) / bins
    })
}

/// The makespan of a job shop. Each item stands for the next operation of its job.
pub fn job_shop<const JOBS: usize, const MACHINES: usize>() -> Problem {
    let mut draws = Draws::new(14);
    let routes: Vec<Vec<usize>> = (0..JOBS).map(|_| draws.order(MACHINES)).collect();
    let times = draws.integers(JOBS * MACHINES, 1..=99);
    Problem::permutation(format!("jobshop-{JOBS}x{MACHINES}"), JOBS * MACHINES, move |order| {
        let (mut steps, mut job_free, mut machine_free) = ([0; JOBS], [0; JOBS], [0; MACHINES]);
        for job in order.iter().map(|item| item % JOBS) {
            let machine = routes[job][steps[job]];
            let done = job_free[job].max(machine_free[machine]) + times[job * MACHINES + machine];
            (job_free[job], machine_free[machine]) = (done, done);
            steps[job] += 1;
        }
        f64::from(job_free.into_iter().fold(0, i32::max))
    })
}

/// The total length of a sparse graph's edges when its vertices stand in a row.
pub fn linear_arrangement(vertices: usize) -> Problem {
    let edges = Draws::new(15).edges(vertices * 5 / 2, vertices);
    Problem::permutation(format!("arrangement-{vertices}"), vertices, move |place| {
        edges.iter().map(|&(u, v)| place[u].abs_diff(place[v])).sum::<usize>() as f64
    })
}

/// The longest edge when the vertices of a scrambled mesh stand in a row. Most moves tie.
pub fn bandwidth(rows: usize, columns: usize) -> Problem {
    let vertices = rows * columns;
    let names = Draws::new(17).order(vertices);
    let across = (1..vertices).filter(|v| v % columns > 0).map(|v| (v - 1, v));
    let down = (columns..vertices).map(|v| (v - columns, v));
    let edges: Vec<_> = across.chain(down).map(|(u, v)| (names[u], names[v])).collect();
    Problem::permutation(format!("bandwidth-{rows}x{columns}"), vertices, move |place| {
        edges.iter().map(|&(u, v)| place[u].abs_diff(place[v])).fold(0, usize::max) as f64
    })
    .optimum(rows.min(columns) as f64)
}

/// The weighted sum of finishing times on one machine, where no job may miss its deadline.
/// The deadlines are laid after one order, so that they can all be met.
pub fn deadlines(jobs: usize) -> Problem {
    let mut draws = Draws::new(18);
    let (punctual, times) = (draws.order(jobs), draws.integers(jobs, 1..=100));
    let (weights, mut due) = (draws.integers(jobs, 1..=10), draws.integers(jobs, 0..=1000));
    let mut now = 0;
    for job in punctual {
        now += times[job];
        due[job] += now;
    }
    Problem::permutation(format!("deadlines-{jobs}"), jobs, move |order| {
        let (mut now, mut waited, mut late) = (0, 0, 0);
        for &job in order {
            now += times[job];
            waited += weights[job] * now;
            late += (now - due[job]).max(0);
        }
        constrained(waited, late)
    })
}

/// The price of giving each worker one task.
pub fn assignment(size: usize) -> Problem {
    let prices = Draws::new(16).integers(size * size, 1..=1000);
    Problem::permutation(format!("assignment-{size}"), size, move |tasks| {
        f64::from(prices.chunks(size).zip(tasks).map(|(row, &task)| row[task]).sum::<i32>())
    })
}

#[cfg(test)]
mod tests {
    use super::super::super::generate::tests::{list_cost, order_value};
    use super::*;

    #[test]
    fn a_lone_job_takes_the_sum_of_its_times() {
        let mut draws = Draws::new(14);
        draws.order(3);
        let total: i32 = draws.integers(3, 1..=99).iter().sum();
        assert_eq!(order_value(&job_shop::<1, 3>(), &[2, 0, 1]), f64::from(total));
    }

    #[test]
    fn a_mirrored_order_splits_into_trips_of_the_same_length() {
        let (problem, mut order) = (vehicle_routing::<45>(), Draws::new(0).order(45));
        let forwards = order_value(&problem, &order);
        order.reverse();
        assert_eq!(order_value(&problem, &order), forwards);
    }

    #[test]
    fn a_mesh_laid_out_by_its_short_rows_is_narrowest() {
        let mut place = [0; 15];
        Draws::new(17).order(15).into_iter().zip(0..).for_each(|(vertex, at)| place[vertex] = at);
        let problem = bandwidth(5, 3);
        assert_eq!((order_value(&problem, &place), problem.optimum), (3.0, Some(3.0)));
    }

    #[test]
    fn the_order_behind_the_deadlines_meets_them() {
        let (problem, mut order) = (deadlines(60), Draws::new(18).order(60));
        assert_eq!(list_cost(&problem, &order).violation(), 0.0);
        order.reverse();
        assert!(list_cost(&problem, &order).violation() > 0.0);
    }
}
