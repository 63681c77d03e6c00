//! Problems on tuples of spaces, all minimised.

use microbat::{Constrained, IntegerSpace, RealSpace};

use super::super::generate::{Draws, distances};
use super::super::{BitsAndReals, Objective, OrderAndIntegers, Problem, genes};

/// The makespan of a job shop in which each operation has a choice of three machines. Each item of
/// the order stands for the next operation of its job.
pub fn flexible_job_shop<const JOBS: usize, const MACHINES: usize>() -> Problem {
    const CHOICES: usize = 3;
    let (mut draws, operations) = (Draws::new(101), JOBS * MACHINES);
    let times = draws.integers(operations * CHOICES, 10..=99);
    let able: Vec<_> = (0..operations).flat_map(|_| draws.distinct(CHOICES, MACHINES)).collect();
    let makespan = move |(order, choices): &OrderAndIntegers| {
        let (mut steps, mut job_free, mut machine_free) = ([0; JOBS], [0; JOBS], [0; MACHINES]);
        for job in order.iter().map(|item| item % JOBS) {
            let operation = job * MACHINES + steps[job];
            let way = operation * CHOICES + choices[operation] as usize;
            let done = job_free[job].max(machine_free[able[way]]) + times[way];
            (job_free[job], machine_free[able[way]]) = (done, done);
            steps[job] += 1;
        }
        f64::from(job_free.into_iter().fold(0, i32::max))
    };
    let space = genes(operations, CHOICES).categorical(0..operations);
    let name = format!("flexibleshop-{JOBS}x{MACHINES}");
    Problem::new(name, operations, |f| Objective::OrderAndIntegers(space, f), makespan)
}

/// An order of jobs on one machine, and a speed for each: weighted lateness, plus energy that grows
/// with the square of the speed.
pub fn speed_scaling(jobs: usize) -> Problem {
    /// The time for a unit of work at speed 1. Every speed divides it.
    const SLOWEST: i32 = 840;
    let mut draws = Draws::new(102);
    let (work, weights) = (draws.integers(jobs, 1..=20), draws.integers(jobs, 1..=10));
    let due = draws.integers(jobs, 0..=work.iter().sum::<i32>() * SLOWEST / 6);
    let cost = move |(order, speeds): &OrderAndIntegers| {
        let (mut now, mut cost) = (0, 0_i64);
        for &job in order {
            let speed = speeds[job] as i32;
            now += work[job] * (SLOWEST / speed);
            cost +=
                i64::from(weights[job] * (now - due[job]).max(0) + 100 * work[job] * speed * speed);
        }
        cost as f64
    };
    let space = IntegerSpace::new(vec![1..=8; jobs]);
    Problem::new(format!("speeds-{jobs}"), jobs, |f| Objective::OrderAndIntegers(space, f), cost)
}

/// A tour, and a dial for each city that costs a thousandth for each notch off its best setting.
/// The dials barely matter, so their moves are a decoy: often accepted, and of little use.
pub fn tour_with_dials(cities: usize) -> Problem {
    let mut draws = Draws::new(106);
    let (table, best) = (distances(&draws.places(cities)), draws.integers(cities, 0..=999));
    let cost = move |(tour, dials): &OrderAndIntegers| {
        let legs = tour.windows(2).map(|leg| table[leg[0] * cities + leg[1]]);
        let length = legs.sum::<i32>() + table[tour[cities - 1] * cities + tour[0]];
        let off: i32 = dials.iter().zip(&best).map(|(&at, best)| (at as i32 - best).abs()).sum();
        f64::from(1000 * length + off) / 1000.0
    };
    let space = genes(cities, 1000);
    Problem::new(format!("dials-{cities}"), cities, |f| Objective::OrderAndIntegers(space, f), cost)
}

/// Ships moor in order, each at its chosen place on a quay, once that stretch is free. An hour of
/// waiting costs ten, and each bollard between a ship and its cargo costs one.
pub fn berths(ships: usize) -> Problem {
    const QUAY: usize = 40;
    let mut draws = Draws::new(103);
    let (arrivals, stays) =
        (draws.integers(ships, 0..=3 * ships as i32), draws.integers(ships, 5..=24));
    let (lengths, cargo) = (draws.integers(ships, 5..=14), draws.integers(ships, 0..=30));
    let space =
        IntegerSpace::new(lengths.iter().map(|&length| 0..=QUAY as i64 - i64::from(length)));
    let cost = move |(order, places): &OrderAndIntegers| {
        let (mut free, mut cost) = ([0; QUAY], 0);
        for &ship in order {
            let stretch = &mut free[places[ship] as usize..][..lengths[ship] as usize];
            let moored = stretch.iter().copied().fold(arrivals[ship], i32::max);
            stretch.fill(moored + stays[ship]);
            cost += 10 * (moored - arrivals[ship]) + (places[ship] as i32 - cargo[ship]).abs();
        }
        f64::from(cost)
    };
    Problem::new(format!("berths-{ships}"), ships, |f| Objective::OrderAndIntegers(space, f), cost)
}

/// Which assets to hold, and in what proportions: the variance under a model of eight factors,
/// less the expected return, plus a fee for each holding.
pub fn portfolio(assets: usize) -> Problem {
    const FACTORS: usize = 8;
    const FEE: f64 = 2.0;
    let mut draws = Draws::new(104);
    let (returns, own_risks) = (draws.integers(assets, 20..=100), draws.integers(assets, 10..=30));
    let exposures = draws.integers(assets * FACTORS, -30..=50);
    let cost = move |(held, stakes): &BitsAndReals| {
        let (mut factors, mut variance, mut gain) = ([0.0; FACTORS], 0.0, 0.0);
        let (mut total, mut fees) = (0.0, 0.0);
        for asset in (0..assets).filter(|&asset| held[asset]) {
            let stake = stakes[asset];
            for (factor, &exposure) in factors.iter_mut().zip(&exposures[asset * FACTORS..]) {
                *factor += stake * f64::from(exposure);
            }
            variance += (stake * f64::from(own_risks[asset])).powi(2);
            gain += stake * f64::from(returns[asset]);
            (total, fees) = (total + stake, fees + FEE);
        }
        variance += factors.iter().map(|factor| factor * factor).sum::<f64>();
        if total == 0.0 { 0.0 } else { variance / (total * total) - gain / total + fees }
    };
    let space = RealSpace::new(vec![0.05..=1.0; assets]);
    Problem::new(format!("portfolio-{assets}"), assets, |f| Objective::BitsAndReals(space, f), cost)
}

/// Which generators run in each period of a day, and at what share of their capacity. Fuel and
/// starts cost money, and the demand must be met.
pub fn unit_commitment<const UNITS: usize>() -> Problem {
    /// In percent of all capacity.
    const DEMAND: [i32; 8] = [35, 30, 55, 75, 65, 70, 85, 50];
    let mut draws = Draws::new(105);
    let [capacities, idling, fuel, starts] =
        [50..=400, 200..=900, 15..=30, 300..=3000].map(|range| draws.integers(UNITS, range));
    let all: i32 = capacities.iter().sum();
    let cost = move |(running, shares): &BitsAndReals| {
        let (mut cost, mut short, mut before) = (0.0, 0.0, &[false; UNITS][..]);
        for ((running, shares), percent) in
            running.chunks(UNITS).zip(shares.chunks(UNITS)).zip(DEMAND)
        {
            let mut unmet = f64::from(all * percent) / 100.0;
            for unit in (0..UNITS).filter(|&unit| running[unit]) {
                let power = shares[unit] * f64::from(capacities[unit]);
                cost += f64::from(idling[unit] + starts[unit] * i32::from(!before[unit]));
                cost += power * f64::from(fuel[unit]) * (1.0 + shares[unit] / 4.0);
                unmet -= power;
            }
            short += unmet.max(0.0);
            before = running;
        }
        Constrained::new(cost, short)
    };
    let size = UNITS * DEMAND.len();
    let space = RealSpace::new(vec![0.3..=1.0; size]);
    let name = format!("commitment-{UNITS}x{}", DEMAND.len());
    Problem::new(name, size, |f| Objective::BitsAndReals(space, f), cost)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn scheduled(problem: &Problem, order: &[usize], genes: &[i64]) -> f64 {
        let Objective::OrderAndIntegers(_, f) = &problem.objective else { panic!("another space") };
        f(&(order.to_vec(), genes.to_vec())).value()
    }

    fn switched(problem: &Problem, bits: &[bool], reals: &[f64]) -> Constrained<f64> {
        let Objective::BitsAndReals(_, f) = &problem.objective else { panic!("another space") };
        f(&(bits.to_vec(), reals.to_vec()))
    }

    #[test]
    fn a_lone_job_takes_the_times_of_its_chosen_machines() {
        let times = Draws::new(101).integers(9, 10..=99);
        let makespan = scheduled(&flexible_job_shop::<1, 3>(), &[2, 0, 1], &[1, 0, 2]);
        assert_eq!(makespan, f64::from(times[1] + times[3] + times[8]));
    }

    #[test]
    fn a_slow_job_pays_for_lateness_and_energy() {
        let mut draws = Draws::new(102);
        let (work, weight) = (draws.integers(1, 1..=20)[0], draws.integers(1, 1..=10)[0]);
        let late = 420 * work - draws.integers(1, 0..=140 * work)[0];
        assert_eq!(scheduled(&speed_scaling(1), &[0], &[2]), f64::from(weight * late + 400 * work));
    }

    #[test]
    fn a_dial_is_worth_less_than_a_unit_of_length() {
        let cost = |dial| scheduled(&tour_with_dials(3), &[0, 1, 2], &[dial, 0, 0]);
        let change = (cost(0) - cost(999)).abs();
        assert!(change > 0.0 && change < 1.0);
    }

    #[test]
    fn ships_wait_only_for_their_own_stretch() {
        let cost = |order: [usize; 2], places: [i64; 2]| scheduled(&berths(2), &order, &places);
        assert_eq!(cost([0, 1], [0, 20]), cost([1, 0], [0, 20]));
        assert_ne!(cost([0, 1], [0, 2]), cost([1, 0], [0, 2]));
    }

    #[test]
    fn only_the_proportions_of_held_assets_matter() {
        let cost = |stakes: [f64; 3]| switched(&portfolio(3), &[true, false, true], &stakes);
        assert_eq!(cost([0.25, 0.1, 0.5]), cost([0.5, 0.9, 1.0]));
        assert_ne!(cost([0.25, 0.1, 0.5]), cost([0.5, 0.1, 0.5]));
    }

    #[test]
    fn a_generator_that_never_stops_starts_once() {
        let mut draws = Draws::new(105);
        let [capacity, idling, fuel, start] =
            [50..=400, 200..=900, 15..=30, 300..=3000].map(|range| draws.integers(1, range)[0]);
        let flat_out = f64::from(start + 8 * idling + 10 * capacity * fuel);
        let problem = unit_commitment::<1>();
        assert_eq!(switched(&problem, &[true; 8], &[1.0; 8]), Constrained::feasible(flat_out));
        assert!(switched(&problem, &[true; 8], &[0.8; 8]).violation() > 0.0);
    }
}
