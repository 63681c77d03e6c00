//! Problems on labels: integers that name a colour, bin, agent, shift or cluster.

use microbat::Constrained;

use super::super::Problem;
use super::super::generate::{Draws, constrained, distance, fined};

/// The clashing edges of a random graph that is built on a colouring with none.
pub fn colouring(vertices: usize, edge_count: usize, colours: usize) -> Problem {
    let mut draws = Draws::new(4);
    let rank = draws.order(vertices);
    let mut edges = draws.edges(usize::MAX, vertices);
    edges.retain(|&(u, v)| rank[u] % colours != rank[v] % colours);
    edges.truncate(edge_count);
    Problem::labels(format!("colouring-{vertices}x{colours}"), (vertices, colours), move |colour| {
        edges.iter().filter(|&&(u, v)| colour[u] == colour[v]).count() as f64
    })
    .optimum(0.0)
}

/// The overflow of bins, when the items were made by cutting each full bin in three.
pub fn triplets<const BINS: usize>() -> Problem {
    const CAPACITY: i32 = 1000;
    let mut draws = Draws::new(81);
    let cuts = draws.integers(2 * BINS, 250..=400);
    let pieces: Vec<i32> =
        cuts.chunks(2).flat_map(|c| [c[0], c[1], CAPACITY - c[0] - c[1]]).collect();
    let sizes: Vec<i32> = draws.order(3 * BINS).into_iter().map(|piece| pieces[piece]).collect();
    Problem::labels(format!("triplets-{}", 3 * BINS), (3 * BINS, BINS), move |bins| {
        let mut loads = [0; BINS];
        bins.iter().zip(&sizes).for_each(|(&bin, size)| loads[bin as usize] += size);
        f64::from(loads.iter().map(|load| (load - CAPACITY).max(0)).sum::<i32>())
    })
    .optimum(0.0)
}

/// The price of giving each job to an agent, and the agents' overtime. An agent has 80% of the
/// hours that an even share of the jobs would take.
fn generalised_assignment<const AGENTS: usize>(
    hours: Vec<i32>,
    prices: Vec<i32>,
) -> impl Fn(&[i64]) -> Constrained<f64> {
    let capacity = hours.iter().sum::<i32>() * 4 / (5 * AGENTS * AGENTS) as i32;
    move |agents| {
        let (mut loads, mut price) = ([0; AGENTS], 0);
        for (job, &agent) in agents.iter().enumerate() {
            let cell = job * AGENTS + agent as usize;
            loads[agent as usize] += hours[cell];
            price += prices[cell];
        }
        constrained(price, loads.iter().map(|load| (load - capacity).max(0)).sum())
    }
}

/// Generalised assignment in which the quick agents are the dear ones, and overtime is forbidden.
pub fn tight_assignment<const AGENTS: usize>(jobs: usize) -> Problem {
    let mut draws = Draws::new(82);
    let hours = draws.integers(jobs * AGENTS, 1..=100);
    let prices = draws.integers(jobs * AGENTS, 101..=121).into_iter().zip(&hours);
    let prices = prices.map(|(price, hours)| price - hours).collect();
    let cost = generalised_assignment::<AGENTS>(hours, prices);
    Problem::labels(format!("tightagents-{jobs}x{AGENTS}"), (jobs, AGENTS), cost)
}

/// Generalised assignment with unrelated hours and prices, and a fine for overtime.
pub fn fined_assignment<const AGENTS: usize>(jobs: usize) -> Problem {
    let mut draws = Draws::new(83);
    let [hours, prices] = [5..=25, 10..=50].map(|range| draws.integers(jobs * AGENTS, range));
    let cost = fined(50.0, generalised_assignment::<AGENTS>(hours, prices));
    Problem::labels(format!("agents-{jobs}x{AGENTS}"), (jobs, AGENTS), cost)
}

/// A mesh shared among processors: the edges cut, plus three for each vertex over an even share.
pub fn mesh_partition<const PARTS: usize>(vertices: usize) -> Problem {
    let mut draws = Draws::new(84);
    let places = draws.places(vertices);
    let mut edges = draws.edges(usize::MAX, vertices);
    edges.retain(|&(u, v)| distance(places[u], places[v]) <= 105);
    Problem::labels(format!("mesh-{vertices}x{PARTS}"), (vertices, PARTS), move |part| {
        let mut sizes = [0_usize; PARTS];
        part.iter().for_each(|&part| sizes[part as usize] += 1);
        let surplus: usize = sizes.iter().map(|size| size.saturating_sub(vertices / PARTS)).sum();
        (edges.iter().filter(|&&(u, v)| part[u] != part[v]).count() + 3 * surplus) as f64
    })
}

/// Four weeks of early, late and night shifts. A missing nurse or too short a rest costs 1,000,
/// a day off contract or a sixth day running 30, and a change of shift or a refused wish 1.
pub fn nurse_roster(nurses: usize) -> Problem {
    const DAYS: usize = 28;
    let mut draws = Draws::new(85);
    let (contracts, wishes) =
        (draws.integers(nurses, 16..=20), draws.integers(nurses * DAYS, 0..=15));
    let needed = [0, nurses / 4, nurses / 4, nurses / 8];
    Problem::labels(format!("shifts-{nurses}x{DAYS}"), (nurses * DAYS, 4), move |shifts| {
        let (mut present, mut hard, mut medium, mut soft) = ([[0; 4]; DAYS], 0, 0, 0);
        let rows = shifts.chunks(DAYS).zip(wishes.chunks(DAYS));
        for ((shifts, wishes), &contract) in rows.zip(&contracts) {
            // Shift 0 is a day off, and a wish above 3 is none.
            let (mut before, mut running, mut worked) = (0, 0, 0);
            for ((&shift, &wish), present) in shifts.iter().zip(wishes).zip(&mut present) {
                let on = shift > 0;
                present[shift as usize] += 1;
                running = (running + 1) * usize::from(on);
                worked += i32::from(on);
                hard += usize::from(on & (shift < before));
                medium += usize::from(running > 5);
                soft +=
                    usize::from(shift != before) + usize::from((wish < 4) & (shift != wish.into()));
                before = shift;
            }
            medium += worked.abs_diff(contract) as usize;
        }
        let short =
            |day: &[usize; 4]| (1..4).map(|s| needed[s].saturating_sub(day[s])).sum::<usize>();
        (1000 * (hard + present.iter().map(short).sum::<usize>()) + 30 * medium + soft) as f64
    })
}

/// The squared distances of points from the means of their clusters.
pub fn k_means<const CLUSTERS: usize>(points: usize) -> Problem {
    let places = Draws::new(86).places(points);
    let squares: f64 = places.as_flattened().iter().map(|x| x * x).sum();
    Problem::labels(format!("kmeans-{points}x{CLUSTERS}"), (points, CLUSTERS), move |cluster| {
        let mut sums = [[0.0; 3]; CLUSTERS];
        for (&cluster, [x, y]) in cluster.iter().zip(&places) {
            let [count, xs, ys] = sums[cluster as usize];
            sums[cluster as usize] = [count + 1.0, xs + x, ys + y];
        }
        // Whole numbers add up alike however the clusters are numbered.
        let explained = |&[count, x, y]: &[f64; 3]| ((x * x + y * y) / count.max(1.0)) as i64;
        squares - sums.iter().map(explained).sum::<i64>() as f64
    })
}

/// The modularity of a network's division, when half of its links join nodes of one hidden group.
pub fn communities<const GROUPS: usize>(nodes: usize) -> Problem {
    let mut draws = Draws::new(87);
    let rank = draws.order(nodes);
    let pairs = draws.edges(usize::MAX, nodes);
    let links = |inside: bool| {
        let rank = &rank;
        let wanted = move |&&(u, v): &&(usize, usize)| (rank[u] % 10 == rank[v] % 10) == inside;
        pairs.iter().filter(wanted).take(3 * nodes / 2).copied()
    };
    let edges: Vec<_> = links(true).chain(links(false)).collect();
    let mut degrees = vec![0; nodes];
    edges.iter().flat_map(|&(u, v)| [u, v]).for_each(|end| degrees[end] += 1);
    let modularity = move |group: &[i64]| {
        let (mut ends, all) = ([0; GROUPS], 2 * edges.len() as i32);
        group.iter().zip(&degrees).for_each(|(&group, degree)| ends[group as usize] += degree);
        let inside = 2 * edges.iter().filter(|&&(u, v)| group[u] == group[v]).count() as i32;
        f64::from(inside * all - ends.iter().map(|e| e * e).sum::<i32>()) / f64::from(all * all)
    };
    Problem::labels(format!("communities-{nodes}"), (nodes, GROUPS), modularity).maximize()
}

#[cfg(test)]
mod tests {
    use super::super::super::generate::tests::gene_cost;
    use super::*;

    fn value(problem: &Problem, labels: impl IntoIterator<Item = usize>) -> f64 {
        gene_cost(problem, &labels.into_iter().map(|l| l as i64).collect::<Vec<_>>()).value()
    }

    #[test]
    fn planted_colourings_and_packings_are_perfect() {
        let (graph, rank) = (colouring(30, 80, 3), Draws::new(4).order(30));
        assert_eq!(value(&graph, rank.iter().map(|rank| rank % 3)), 0.0);
        assert_eq!(value(&graph, [1; 30]), 80.0);
        let mut draws = Draws::new(81);
        let (_cuts, pieces) = (draws.integers(8, 250..=400), draws.order(12));
        assert_eq!(value(&triplets::<4>(), pieces.iter().map(|piece| piece / 3)), 0.0);
        assert_eq!(value(&triplets::<4>(), [2; 12]), 3000.0);
    }

    #[test]
    fn an_agent_has_overtime_beyond_its_capacity() {
        // The capacity is 40 * 0.8 / 4 = 8.
        let cost = generalised_assignment::<2>(vec![5, 15, 7, 13], vec![1, 2, 30, 40]);
        assert_eq!(cost(&[0, 0]), constrained(31, 4));
        assert_eq!(cost(&[1, 0]), constrained(32, 7));
    }

    #[test]
    fn one_label_for_all_cuts_nothing() {
        assert_eq!(value(&mesh_partition::<6>(60), [3; 60]), 3.0 * 50.0);
        assert_eq!(value(&communities::<4>(60), [3; 60]), 0.0);
    }

    #[test]
    fn the_hidden_groups_have_half_of_the_links() {
        let hidden = Draws::new(87).order(200).into_iter().map(|rank| rank % 10);
        assert!((value(&communities::<10>(200), hidden) - (0.5 - 0.1)).abs() < 0.005);
    }

    #[test]
    fn two_points_lie_half_their_distance_from_their_mean() {
        let places = Draws::new(86).places(2);
        let square: f64 = (0..2).map(|axis| (places[0][axis] - places[1][axis]).powi(2)).sum();
        assert_eq!(value(&k_means::<2>(2), [0, 1]), 0.0);
        assert_eq!(value(&k_means::<2>(2), [1, 1]), (square / 2.0).ceil());
    }

    #[test]
    fn an_early_shift_after_a_night_breaks_a_hard_rule() {
        let thousands = |first, second| {
            let shifts = [first, second].into_iter().chain([0; 26]);
            (value(&nurse_roster(1), shifts) / 1000.0).floor()
        };
        assert_eq!((thousands(1, 3), thousands(3, 1)), (0.0, 1.0));
    }
}
