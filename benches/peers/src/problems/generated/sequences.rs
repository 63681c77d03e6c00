//! Problems on permutations: rounds, layouts and schedules, all minimised.

use super::super::Problem;
use super::super::generate::{Draws, chosen_sum, distances};

/// The length of a round from a depot, plus a fine for arriving after a stop's window has closed.
/// An early vehicle waits. The windows are laid around one round, so that they can all be met.
pub fn time_windows(stops: usize) -> Problem {
    const FINE: i32 = 10;
    let mut draws = Draws::new(31);
    let punctual = draws.order(stops);
    let table = distances(&draws.places(stops + 1));
    let leg = move |from: usize, to: usize| table[from * (stops + 1) + to];
    let depot = stops;
    let mut windows = vec![(0, 0); stops];
    let (mut now, mut at) = (0, depot);
    for (stop, slack) in punctual.into_iter().zip(draws.integers(2 * stops, 0..=3000).chunks(2)) {
        now += leg(at, stop);
        windows[stop] = (now - slack[0], now + slack[1]);
        at = stop;
    }
    Problem::permutation(format!("timewindows-{stops}"), stops, move |order| {
        let (mut now, mut length, mut lateness, mut at) = (0, 0, 0, depot);
        for &stop in order {
            let (opens, closes) = windows[stop];
            length += leg(at, stop);
            now = (now + leg(at, stop)).max(opens);
            lateness += (now - closes).max(0);
            at = stop;
        }
        f64::from(length + leg(at, depot) + FINE * lateness)
    })
}

/// The total time that customers wait for one repairer, who sets out from a depot.
pub fn latency_tour(customers: usize) -> Problem {
    let table = distances(&Draws::new(32).places(customers + 1));
    let depot = customers;
    Problem::permutation(format!("latency-{customers}"), customers, move |order| {
        let (mut now, mut waited, mut at) = (0, 0, depot);
        for &customer in order {
            now += table[at * (customers + 1) + customer];
            waited += now;
            at = customer;
        }
        f64::from(waited)
    })
}

/// Rooms of unequal lengths along a corridor: the traffic of each pair times its distance.
pub fn row_layout<const ROOMS: usize>() -> Problem {
    let mut draws = Draws::new(33);
    let half_lengths = draws.integers(ROOMS, 1..=15);
    let pairs = draws.edges(ROOMS * ROOMS / 3, ROOMS);
    let traffic = draws.integers(pairs.len(), 1..=10);
    Problem::permutation(format!("rowlayout-{ROOMS}"), ROOMS, move |order| {
        let (mut centres, mut end) = ([0; ROOMS], 0);
        for &room in order {
            centres[room] = end + half_lengths[room];
            end += 2 * half_lengths[room];
        }
        let walks = pairs.iter().map(|&(a, b)| (centres[a] - centres[b]).abs());
        f64::from(walks.zip(&traffic).map(|(walk, trips)| walk * trips).sum::<i32>())
    })
}

/// Cars on a line whose stations can each fit their option to only so many of any few in a row.
/// The cost is the excess over all such stretches, when demand is 95% of what a station can do.
pub fn car_sequencing(cars: usize) -> Problem {
    /// At most so many, out of so many in a row.
    const STATIONS: [(usize, usize); 5] = [(1, 2), (2, 3), (1, 3), (2, 5), (1, 5)];
    let mut draws = Draws::new(34);
    let wanted = STATIONS.map(|(most, stretch)| {
        let demand = cars * most * 95 / (stretch * 100);
        draws.order(cars).into_iter().map(|rank| rank < demand).collect::<Vec<_>>()
    });
    Problem::permutation(format!("carsequencing-{cars}"), cars, move |order| {
        let excess = |((most, stretch), wanted): ((usize, usize), &Vec<bool>)| {
            let needs = |car: &usize| usize::from(wanted[*car]);
            let mut load: usize = order[..stretch - 1].iter().map(needs).sum();
            let mut excess = 0;
            for (first, last) in order.iter().zip(&order[stretch - 1..]) {
                load += needs(last);
                excess += load.saturating_sub(most);
                load -= needs(first);
            }
            excess
        };
        STATIONS.into_iter().zip(&wanted).map(excess).sum::<usize>() as f64
    })
}

/// The makespan when each job in turn goes to the machine that would finish it first. Its time
/// depends on the machine, and its setup on the job before it there.
pub fn parallel_machines<const MACHINES: usize>(jobs: usize) -> Problem {
    let mut draws = Draws::new(35);
    let times = draws.integers(jobs * MACHINES, 50..=150);
    let setups = draws.integers((jobs + 1) * jobs, 1..=100);
    let no_job = jobs;
    Problem::permutation(format!("setups-{jobs}x{MACHINES}"), jobs, move |order| {
        let (mut free, mut last) = ([0; MACHINES], [no_job; MACHINES]);
        for &job in order {
            let finish = |machine: usize| {
                free[machine] + setups[last[machine] * jobs + job] + times[job * MACHINES + machine]
            };
            let offers = (0..MACHINES).map(|machine| (finish(machine), machine));
            let (done, machine) = offers.min_by_key(|offer| offer.0).expect("there is a machine");
            (free[machine], last[machine]) = (done, job);
        }
        f64::from(free.into_iter().fold(0, i32::max))
    })
}

/// Guests at tables of eight. Parted friends and united rivals cost the strength of their feeling.
pub fn seating_plan(guests: usize) -> Problem {
    const SEATS: usize = 8;
    let mut draws = Draws::new(36);
    let pairs = draws.edges(4 * guests, guests);
    let feelings = draws.integers(pairs.len(), -5..=10);
    let friendly: Vec<bool> = feelings.iter().map(|&feeling| feeling > 0).collect();
    let all_parted = chosen_sum(&feelings, &friendly);
    let mut between = vec![0_i8; guests * guests];
    for (&(a, b), &feeling) in pairs.iter().zip(&feelings) {
        (between[a * guests + b], between[b * guests + a]) = (feeling as i8, feeling as i8);
    }
    Problem::permutation(format!("seating-{guests}"), guests, move |order| {
        let mut cost = all_parted;
        for table in order.as_chunks::<SEATS>().0 {
            for (seat, &guest) in table.iter().enumerate() {
                let towards = &between[guest * guests..][..guests];
                cost -= table[..seat].iter().map(|&other| i32::from(towards[other])).sum::<i32>();
            }
        }
        f64::from(cost)
    })
}

#[cfg(test)]
mod tests {
    use super::super::super::generate::tests::order_value;
    use super::*;

    #[test]
    fn the_round_behind_the_windows_pays_no_fine() {
        let mut draws = Draws::new(31);
        let (order, table) = (draws.order(40), distances(&draws.places(41)));
        let round = [&[40], &order[..], &[40]].concat();
        let length: i32 = round.windows(2).map(|leg| table[leg[0] * 41 + leg[1]]).sum();
        assert_eq!(order_value(&time_windows(40), &order), f64::from(length));
    }

    #[test]
    fn mirrored_rooms_cars_and_guests_cost_the_same() {
        for problem in [row_layout::<28>(), car_sequencing(160), seating_plan(240)] {
            let mut order = Draws::new(0).order(problem.size);
            let forwards = order_value(&problem, &order);
            order.reverse();
            assert!(forwards > 0.0);
            assert_eq!(order_value(&problem, &order), forwards, "{}", problem.name);
        }
    }
}
