//! Problems on bits.

use std::array::from_fn;

use super::super::Problem;
use super::super::generate::{Draws, chosen_sum, constrained, distance};
use super::{adjacency, members, word};

/// A database's indexes, at most 128. Each query runs by the quickest plan whose indexes all
/// exist. Indexes slow the writes, and must fit on the disk.
pub fn indexes(count: usize) -> Problem {
    let mut draws = Draws::new(211);
    let (upkeep, sizes) = (draws.integers(count, 10..=400), draws.integers(count, 5..=100));
    let disk = sizes.iter().sum::<i32>() / 4;
    let mut queries = Vec::new();
    for scan in draws.magnitudes(80, 3) {
        let plan = |needs: i32| {
            let time = scan * draws.integers(1, 5..=90)[0] / needs;
            (draws.distinct(needs as usize, count).iter().map(|i| 1 << i).sum::<u128>(), time)
        };
        queries.push((100 * scan, [1, 1, 2, 2, 3].map(plan)));
    }
    Problem::bits(format!("indexes-{count}"), count, move |built| {
        let missing = built.iter().rev().fold(0, |set, &built| set << 1 | u128::from(!built));
        let quickest = |&(scan, plans): &(i32, [(u128, i32); 5])| {
            let times = plans.map(|(needs, time)| if needs & missing == 0 { time } else { scan });
            times.into_iter().fold(scan, i32::min)
        };
        let time = queries.iter().map(quickest).sum::<i32>() + chosen_sum(&upkeep, built);
        constrained(time, chosen_sum(&sizes, built) - disk)
    })
}

/// Which of the shortest links between at most 64 towns to lay. Every third town must be joined to
/// the first, on pain of a fine.
pub fn steiner_tree(towns: usize, links: usize) -> Problem {
    const FINE: i32 = 1000;
    let mut draws = Draws::new(212);
    let (places, mut edges) = (draws.places(towns), draws.edges(usize::MAX, towns));
    let length = |&(u, v): &(usize, usize)| distance(places[u], places[v]);
    edges.sort_by_key(length);
    let edges: Vec<_> = draws.order(links).into_iter().map(|rank| edges[rank]).collect();
    let lengths: Vec<i32> = edges.iter().map(length).collect();
    let terminals = word((0..towns).step_by(3));
    Problem::bits(format!("steiner-{towns}"), links, move |laid| {
        let near = adjacency(edges.iter().zip(laid).filter(|(_, laid)| **laid).map(|(&e, _)| e));
        let (mut reached, mut front) = (1, 1);
        while front != 0 {
            front = members(front).fold(0, |next, town| next | near[town]) & !reached;
            reached |= front;
        }
        f64::from(chosen_sum(&lengths, laid) + FINE * (terminals & !reached).count_ones() as i32)
    })
}

/// Turbines on a grid of plots: their power in two winds, less their price. Wakes add up as squares,
/// and power goes with the cube of the speed that is left.
pub fn wind_farm() -> Problem {
    const SIDE: usize = 10;
    const PLOTS: usize = SIDE * SIDE;
    let prices = Draws::new(213).integers(PLOTS, 900..=1400);
    let wake = |from: usize, to: usize, [x, y]: [f64; 2]| {
        let dx = (to % SIDE) as f64 - (from % SIDE) as f64;
        let dy = (to / SIDE) as f64 - (from / SIDE) as f64;
        let (behind, aside) = (dx * x + dy * y, (dx * y - dy * x).abs());
        let shaded = behind > 0.0 && aside < 0.45 + 0.15 * behind;
        if shaded { (10_000.0 * (0.4 / (1.0 + 0.4 * behind).powi(2)).powi(2)) as i16 } else { 0 }
    };
    let winds = [[1.0, 0.0], [0.6, 0.8]];
    let wakes: Vec<[i16; 2 * PLOTS]> =
        (0..PLOTS).map(|from| from_fn(|at| wake(from, at / 2, winds[at % 2]))).collect();
    let profit = move |built: &[bool]| {
        let mut squares = [0; 2 * PLOTS];
        for (wake, _) in wakes.iter().zip(built).filter(|(_, built)| **built) {
            squares.iter_mut().zip(wake).for_each(|(sum, square)| *sum += square);
        }
        let power =
            squares.map(|sum| (1000.0 * (1.0 - f32::from(sum).sqrt() / 100.0).powi(3)) as i32);
        let earned: [i32; PLOTS] = from_fn(|plot| power[2 * plot] + power[2 * plot + 1]);
        f64::from(chosen_sum(&earned, built) - chosen_sum(&prices, built))
    };
    Problem::bits(format!("windfarm-{PLOTS}"), PLOTS, profit).maximize()
}

/// Where a noisy signal changes level: the squared error of each piece's mean, plus a price a cut.
pub fn change_points(cuts: usize) -> Problem {
    const PRICE: i64 = 2500;
    let mut draws = Draws::new(214);
    let (mut level, mut sums, mut squares) = (0, vec![0_i64], 0);
    for noise in draws.integers(cuts + 1, -35..=35) {
        if draws.integers(1, 1..=12)[0] == 1 {
            level = draws.integers(1, -80..=80)[0];
        }
        let sample = i64::from(level + noise);
        sums.push(sums[sums.len() - 1] + sample);
        squares += sample * sample;
    }
    Problem::bits(format!("changepoints-{cuts}"), cuts, move |cut| {
        let (mut start, mut cost) = (0, squares - PRICE);
        for end in (1..=cuts + 1).filter(|&end| end > cuts || cut[end - 1]) {
            cost += PRICE - (sums[end] - sums[start]).pow(2) / (end - start) as i64;
            start = end;
        }
        cost as f64
    })
}

/// The fewest corrections that make each short, noisy read agree with a haplotype or its complement.
pub fn haplotype(sites: usize) -> Problem {
    const SPAN: usize = 12;
    let mut draws = Draws::new(215);
    let truth = draws.integers(sites, 0..=1);
    let mut read = |index: usize| {
        let (start, covered) = (index % (sites - SPAN + 1), draws.distinct(5, SPAN));
        let slips = draws.integers(SPAN, 1..=10);
        let ones = covered.iter().filter(|&&at| (truth[start + at] == 1) != (slips[at] == 1));
        (start, word(ones.copied()), word(covered))
    };
    let reads: Vec<_> = (0..sites - SPAN + 1).map(&mut read).collect();
    Problem::bits(format!("haplotype-{sites}"), sites, move |alleles| {
        let mut window = word((0..SPAN - 1).filter(|&at| alleles[at])) << 1;
        let mut corrections = 0;
        for &(start, ones, covered) in &reads {
            window = window >> 1 | u64::from(alleles[start + SPAN - 1]) << (SPAN - 1);
            let differing = ((window ^ ones) & covered).count_ones();
            corrections += differing.min(5 - differing);
        }
        f64::from(corrections)
    })
}

#[cfg(test)]
mod tests {
    use microbat::Constrained;

    use super::super::super::Objective;
    use super::*;

    fn cost(problem: &Problem, bit: impl Fn(usize) -> bool) -> Constrained<f64> {
        let Objective::Bits(f) = &problem.objective else { panic!("another space") };
        f(&(0..problem.size).map(bit).collect::<Vec<_>>())
    }

    #[test]
    fn all_indexes_are_quick_but_do_not_fit() {
        let [none, all] = [false, true].map(|built| cost(&indexes(120), |_| built));
        assert!(all.value() < none.value() && all.violation() > 0.0 && none.violation() == 0.0);
    }

    #[test]
    fn each_terminal_cut_off_is_fined() {
        assert_eq!(cost(&steiner_tree(7, 21), |_| false).value(), 2000.0);
        let all = |fewer| cost(&steiner_tree(7, 21), |link| link >= fewer).value();
        assert!(all(1) < all(0));
    }

    #[test]
    fn a_turbine_shades_the_one_behind_it() {
        let profit = |plots: &[usize]| cost(&wind_farm(), |plot| plots.contains(&plot)).value();
        assert_eq!(profit(&[0, 90]), profit(&[0]) + profit(&[90]));
        assert!(profit(&[0, 1]) < profit(&[0]) + profit(&[1]));
    }

    #[test]
    fn cutting_everywhere_leaves_no_error() {
        assert_eq!(cost(&change_points(9), |_| true).value(), 9.0 * 2500.0);
    }

    #[test]
    fn the_true_haplotype_and_its_complement_fit_alike() {
        let truth = Draws::new(215).integers(80, 0..=1);
        let [one, other] = [0, 1].map(|allele| cost(&haplotype(80), |at| truth[at] == allele));
        assert_eq!(one, other);
        assert!(2.0 * one.value() < cost(&haplotype(80), |_| true).value());
    }
}
