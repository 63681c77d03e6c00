//! Problems on orders.

use microbat::Constrained;

use super::super::Problem;
use super::super::generate::{Draws, distance};

const CORE_SIDE: usize = 9;
const GENERATIONS: usize = 5;
/// The most power that an assembly may give, as a multiple of the mean.
const PEAK_LIMIT: f64 = 1.4;

/// A number for each place of a reactor's core, inside a rim of zeros.
type Core = [[f64; CORE_SIDE + 2]; CORE_SIDE + 2];

/// The power after one generation of neutrons, of which a third stay and a sixth go each way.
fn next_generation(power: &Core, reactivity: &Core) -> Core {
    let mut next = Core::default();
    for row in 1..=CORE_SIDE {
        for column in 1..CORE_SIDE + 1 {
            let vertical = power[row - 1][column] + power[row + 1][column];
            let horizontal = power[row][column - 1] + power[row][column + 1];
            let arriving = (2.0 * power[row][column] + vertical + horizontal) / 6.0;
            next[row][column] = reactivity[row][column] * arriving;
        }
    }
    next
}

/// A place in a reactor for each fuel assembly: the mean power after a few generations, which is
/// maximised. No assembly may run much hotter than the mean.
pub fn core_reload() -> Problem {
    let count = CORE_SIDE * CORE_SIDE;
    let mut draws = Draws::new(2801);
    let assemblies: Vec<f64> = (0..count).map(|_| draws.real(0.92..=1.22)).collect();
    let mean_power = move |order: &[usize]| {
        let mut reactivity = Core::default();
        for (row, loaded) in order.chunks(CORE_SIDE).enumerate() {
            for (column, &assembly) in loaded.iter().enumerate() {
                reactivity[row + 1][column + 1] = assemblies[assembly];
            }
        }
        let mut power = reactivity;
        for _ in 0..GENERATIONS {
            power = next_generation(&power, &reactivity);
        }
        let powers = power.as_flattened();
        let mean = powers.iter().sum::<f64>() / count as f64;
        let excess: f64 = powers.iter().map(|power| (power - PEAK_LIMIT * mean).max(0.0)).sum();
        Constrained::new(1000.0 * mean, 100.0 * excess / mean)
    };
    Problem::permutation(format!("reload-{count}"), count, mean_power).maximize()
}

/// How many tools a machine loads for its jobs, if it keeps those that it needs soonest. A set of
/// tools is a word with a bit for each.
fn tool_loads(needs: &[u64], capacity: u32, order: &[usize]) -> u32 {
    let (mut magazine, mut loads) = (0_u64, 0);
    for (place, &job) in order.iter().enumerate() {
        loads += (needs[job] & !magazine).count_ones();
        let mut spare = magazine & !needs[job];
        let mut room = capacity - needs[job].count_ones();
        magazine = needs[job];
        for &later in &order[place + 1..] {
            let mut wanted = spare & needs[later];
            spare &= !wanted;
            while wanted != 0 && room > 0 {
                let tool = 1 << wanted.trailing_zeros();
                magazine |= tool;
                wanted &= !tool;
                room -= 1;
            }
            if room == 0 || spare == 0 {
                break;
            }
        }
    }
    loads
}

/// An order of jobs on a machine whose magazine holds 14 of 48 tools: the tools that are loaded.
pub fn tool_switching(jobs: usize) -> Problem {
    let mut draws = Draws::new(2802);
    let mut needs = Vec::new();
    for count in draws.integers(jobs, 5..=12) {
        let tools = draws.distinct(count as usize, 48);
        needs.push(tools.iter().map(|&tool| 1_u64 << tool).sum());
    }
    let loads = move |order: &[usize]| f64::from(tool_loads(&needs, 14, order));
    Problem::permutation(format!("tools-{jobs}"), jobs, loads)
}

/// The orbits of a satellite, each of 64 slots of time.
const ORBITS: usize = 6;

/// A request for a picture.
struct Request {
    worth: i32,
    slots: u32,
    /// Two orbits, each with a word of the slots in which the picture may start.
    windows: [(usize, u64); 2],
}

/// The worth of the requests that fit, if each in turn takes the first time that is free.
fn booked_worth(requests: &[Request], order: &[usize]) -> i32 {
    let (mut free, mut worth) = ([u64::MAX; ORBITS], 0);
    for &index in order {
        let request = &requests[index];
        for (orbit, mut starts) in request.windows {
            for slot in 0..request.slots {
                starts &= free[orbit] >> slot;
            }
            if starts != 0 {
                let exposure = (1 << request.slots) - 1;
                free[orbit] &= !(exposure << starts.trailing_zeros());
                worth += request.worth;
                break;
            }
        }
    }
    worth
}

/// An order in which to book more requests than a satellite can serve: the worth of those served,
/// which is maximised.
pub fn imaging(count: usize) -> Problem {
    let mut draws = Draws::new(2803);
    let mut requests = Vec::new();
    for slots in draws.integers(count, 3..=9) {
        let orbits = draws.distinct(2, ORBITS);
        let widths = draws.integers(2, 2..=10);
        let openings = draws.integers(2, 0..=54);
        let window = |at: usize| (orbits[at], ((1_u64 << widths[at]) - 1) << openings[at]);
        let worth = (f64::from(slots) * draws.real(10.0..=30.0)) as i32;
        requests.push(Request { worth, slots: slots as u32, windows: [window(0), window(1)] });
    }
    let worth = move |order: &[usize]| f64::from(booked_worth(&requests, order));
    Problem::permutation(format!("imaging-{count}"), count, worth).maximize()
}

const MOST_TOWNS: usize = 64;

/// A broken power line.
struct Line {
    towns: [usize; 2],
    hours: i32,
}

/// The town that stands for all those joined to `town`.
fn leader(leaders: &mut [usize], mut town: usize) -> usize {
    while leaders[town] != town {
        leaders[town] = leaders[leaders[town]];
        town = leaders[town];
    }
    town
}

/// The hours that all homes spend without power while one crew mends the lines. Town 0 has the
/// power station.
fn hours_in_the_dark(homes: &[i32], lines: &[Line], order: &[usize]) -> i64 {
    let mut leaders: [usize; MOST_TOWNS] = std::array::from_fn(|town| town);
    let mut island_homes = [0; MOST_TOWNS];
    island_homes[..homes.len()].copy_from_slice(homes);
    let (mut now, mut total) = (0, 0);
    for &index in order {
        let line = &lines[index];
        now += i64::from(line.hours);
        let [a, b] = line.towns.map(|town| leader(&mut leaders, town));
        if a == b {
            continue;
        }
        let (kept, joined) = (a.min(b), a.max(b));
        leaders[joined] = kept;
        island_homes[kept] += island_homes[joined];
        if kept == 0 {
            total += now * i64::from(island_homes[joined]);
        }
    }
    total
}

/// An order in which to mend a power grid after a storm: the hours that homes spend without power.
pub fn restoration(towns: usize) -> Problem {
    let mut draws = Draws::new(2804);
    let places = draws.places(towns);
    let homes = draws.magnitudes(towns, 3);
    let mut lines = Vec::new();
    for town in 1..towns {
        let length = |other: usize| distance(places[town], places[other]);
        let mut earlier: Vec<usize> = (0..town).collect();
        earlier.sort_by_key(|&other| length(other));
        for &other in earlier.iter().take(2) {
            let hours = 1 + (f64::from(length(other)) * draws.real(0.02..=0.1)) as i32;
            lines.push(Line { towns: [town, other], hours });
        }
    }
    let count = lines.len();
    let hours = move |order: &[usize]| hours_in_the_dark(&homes, &lines, order) as f64;
    Problem::permutation(format!("restoration-{count}"), count, hours)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_third_of_the_neutrons_stay_and_a_sixth_go_each_way() {
        let (mut power, mut reactivity) = (Core::default(), Core::default());
        power[1][1] = 6.0;
        reactivity[1][1] = 1.5;
        reactivity[1][2] = 0.5;
        let next = next_generation(&power, &reactivity);
        assert_eq!(next[1][..4], [0.0, 3.0, 0.5, 0.0]);
    }

    #[test]
    fn the_magazine_keeps_the_tool_that_is_needed_soonest() {
        let needs = [0b0011, 0b0100, 0b0010, 0b1100];
        assert_eq!(tool_loads(&needs, 2, &[0, 1, 2, 3]), 4);
        assert_eq!(tool_loads(&needs, 2, &[0, 3, 2, 1]), 5);
    }

    #[test]
    fn a_flexible_request_that_is_booked_first_shuts_out_a_fixed_one() {
        let fixed = Request { worth: 5, slots: 3, windows: [(0, 0b1), (1, 0)] };
        let flexible = Request { worth: 7, slots: 2, windows: [(0, 0b100), (1, 0b1)] };
        let requests = [fixed, flexible];
        assert_eq!(booked_worth(&requests, &[0, 1]), 12);
        assert_eq!(booked_worth(&requests, &[1, 0]), 7);
    }

    #[test]
    fn a_town_is_dark_until_it_is_joined_to_the_station() {
        let lines = [Line { towns: [0, 1], hours: 2 }, Line { towns: [1, 2], hours: 3 }];
        assert_eq!(hours_in_the_dark(&[9, 10, 1], &lines, &[0, 1]), 2 * 10 + 5);
        assert_eq!(hours_in_the_dark(&[9, 10, 1], &lines, &[1, 0]), 5 * 11);
    }
}
