//! Problems whose constraints bind, each with penalty weights to try in their place.

use microbat::Constrained;

use super::Problem;
use super::generate::{Draws, chosen_sum, constrained, disguised, distances};

/// The most agents of an assignment, so that their loads fit on the stack.
const MAX_AGENTS: usize = 10;

/// Two sizes of each problem, with five weights around the best.
pub fn problems() -> Vec<(Problem, [f64; 5])> {
    let around = |weight: f64| [weight / 9.0, weight / 3.0, weight, weight * 3.0, weight * 9.0];
    vec![
        (bisection(200), around(0.72)),
        (bisection(500), around(0.72)),
        (assignment(60, 6), around(2.7)),
        (assignment(150, 10), around(2.7)),
        (knapsack(200), around(1.35)),
        (knapsack(500), around(1.35)),
        (routing(40, 5), around(27.0)),
        (routing(80, 9), around(27.0)),
    ]
}

/// A random graph of mean degree 6, to be cut into equal halves.
fn bisection(vertices: usize) -> Problem {
    let edges = Draws::new(7001).edges(3 * vertices, vertices);
    disguised(format!("halves-{vertices}"), vertices, move |side| cut(&edges, side))
}

/// The edges cut, and the vertices that would have to change sides.
fn cut(edges: &[(usize, usize)], side: &[bool]) -> Constrained<f64> {
    let crossing = edges.iter().map(|&(u, v)| i32::from(side[u] != side[v])).sum();
    let ones: i32 = side.iter().map(|&bit| i32::from(bit)).sum();
    constrained(crossing, (ones - side.len() as i32 / 2).abs())
}

/// Generalised assignment, after Chu and Beasley's type D: quick agents tend to be dear, and each
/// has 75% of the hours that an even share of the jobs would take it.
fn assignment(jobs: usize, agents: usize) -> Problem {
    let mut draws = Draws::new(7002);
    let offer = |(hours, markup)| Offer { hours, price: markup - hours };
    let mut offers = |_| {
        let hours = draws.integers(jobs, 5..=45);
        hours.into_iter().zip(draws.integers(jobs, 50..=80)).map(offer).collect::<Vec<_>>()
    };
    let agent = |offers: Vec<Offer>| {
        let hours: i32 = offers.iter().map(|offer| offer.hours).sum();
        Agent { capacity: hours * 3 / (4 * agents as i32), offers }
    };
    let staff: Vec<Agent> = (0..agents).map(&mut offers).map(agent).collect();
    let name = format!("agents-{jobs}x{agents}");
    Problem::labels(name, (jobs, agents), move |chosen| bill(&staff, chosen))
}

struct Offer {
    hours: i32,
    price: i32,
}

struct Agent {
    capacity: i32,
    /// One for each job.
    offers: Vec<Offer>,
}

/// The price of the jobs, and the hours over capacity.
fn bill(staff: &[Agent], chosen: &[i64]) -> Constrained<f64> {
    let (mut loads, mut total) = ([0; MAX_AGENTS], 0);
    for (job, &agent) in chosen.iter().enumerate() {
        let Offer { hours, price } = staff[agent as usize].offers[job];
        loads[agent as usize] += hours;
        total += price;
    }
    let overtime = staff.iter().zip(loads).map(|(agent, load)| (load - agent.capacity).max(0));
    constrained(total, overtime.sum())
}

/// Items whose profit loosely follows their weight, and room for 40% of the weight.
fn knapsack(items: usize) -> Problem {
    let mut draws = Draws::new(7003);
    let weights = draws.integers(items, 20..=400);
    let bonuses = draws.integers(items, 0..=120);
    let profits: Vec<i32> = weights.iter().zip(bonuses).map(|(w, bonus)| w + bonus).collect();
    let capacity = weights.iter().sum::<i32>() * 2 / 5;
    let cost = move |taken: &[bool]| haul(&profits, &weights, capacity, taken);
    disguised(format!("sack-{items}"), items, cost).maximize()
}

/// The profit, and the weight over capacity.
fn haul(profits: &[i32], weights: &[i32], capacity: i32, taken: &[bool]) -> Constrained<f64> {
    constrained(chosen_sum(profits, taken), chosen_sum(weights, taken) - capacity)
}

/// Deliveries that fill 97% of the fleet. An item past the customers is a return to the depot.
fn routing(customers: usize, vehicles: usize) -> Problem {
    let mut draws = Draws::new(7004);
    let demands = draws.integers(customers, 3..=35);
    let capacity = demands.iter().sum::<i32>() * 100 / (97 * vehicles as i32);
    let mut places = draws.places(customers);
    places.push([500.0, 500.0]);
    let legs = distances(&places);
    let cost = move |order: &[usize]| trips(&legs, &demands, capacity, order);
    Problem::permutation(format!("fleet-{customers}x{vehicles}"), customers + vehicles - 1, cost)
}

/// The length of all trips, and their loads over capacity. The depot is the last place of `legs`.
fn trips(legs: &[i32], demands: &[i32], capacity: i32, order: &[usize]) -> Constrained<f64> {
    let depot = demands.len();
    let (mut at, mut length, mut load, mut overload) = (depot, 0, 0, 0);
    for stop in order.iter().map(|&item| item.min(depot)).chain([depot]) {
        length += legs[at * (depot + 1) + stop];
        at = stop;
        match demands.get(stop) {
            Some(demand) => load += demand,
            None => overload += (std::mem::take(&mut load) - capacity).max(0),
        }
    }
    constrained(length, overload)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parts(cost: Constrained<f64>) -> (f64, f64) {
        (cost.value(), cost.violation())
    }

    #[test]
    fn a_path_is_cut_once_and_either_side_can_be_too_large() {
        let cost = |side: [u8; 4]| parts(cut(&[(0, 1), (1, 2), (2, 3)], &side.map(|s| s == 1)));
        assert_eq!(cost([1, 1, 0, 0]), (1.0, 0.0));
        assert_eq!(cost([1, 0, 1, 1]), (2.0, 1.0));
        assert_eq!(cost([0, 0, 0, 0]), (0.0, 2.0));
    }

    #[test]
    fn one_agents_slack_does_not_hide_anothers_overtime() {
        let agent = |capacity, offers: [(i32, i32); 2]| Agent {
            capacity,
            offers: offers.map(|(hours, price)| Offer { hours, price }).into(),
        };
        let staff = [agent(5, [(4, 10), (3, 20)]), agent(9, [(6, 1), (7, 2)])];
        assert_eq!(parts(bill(&staff, &[0, 1])), (12.0, 0.0));
        assert_eq!(parts(bill(&staff, &[0, 0])), (30.0, 2.0));
        assert_eq!(parts(bill(&staff, &[1, 1])), (3.0, 4.0));
    }

    #[test]
    fn only_weight_over_capacity_is_a_violation() {
        let cost = |taken: [bool; 3]| parts(haul(&[7, 9, 4], &[5, 6, 2], 8, &taken));
        assert_eq!(cost([true, false, true]), (11.0, 0.0));
        assert_eq!(cost([true, true, false]), (16.0, 3.0));
    }

    #[test]
    fn a_mark_ends_a_trip_and_so_does_the_end() {
        let legs = distances(&[[3.0, 0.0], [3.0, 4.0], [0.0, 4.0], [0.0, 0.0]]);
        let cost = |order: [usize; 5]| parts(trips(&legs, &[4, 5, 6], 9, &order));
        assert_eq!(cost([0, 1, 4, 2, 3]), (20.0, 0.0));
        assert_eq!(cost([0, 3, 4, 1, 2]), (18.0, 2.0));
        assert_eq!(cost([0, 1, 2, 3, 4]), (14.0, 6.0));
    }
}
