//! Problems on ordered integers.

use std::array::from_fn;

use super::super::generate::{Draws, constrained};
use super::super::{Problem, genes};

/// A size for each pipe of a branching water main, of at most 128. Wide pipes are dear, narrow ones
/// lose head by the fifth power, and no junction may lose more than its allowance.
pub fn pipes(count: usize) -> Problem {
    const DIAMETERS: [f64; 10] = [0.8, 1.0, 1.25, 1.5, 2.0, 2.5, 3.0, 4.0, 5.0, 6.0];
    let mut draws = Draws::new(221);
    // Junction 0 is the source, and pipe `p` feeds junction `p + 1`.
    let sources: Vec<usize> =
        (0..count as i32).map(|p| draws.integers(1, (p - 6).max(0)..=p)[0] as usize).collect();
    let [lengths, allowances, mut flows] =
        [10..=90, 2000..=4000, 2..=12].map(|range| draws.integers(count, range));
    for pipe in (0..count).rev().filter(|&pipe| sources[pipe] > 0) {
        flows[sources[pipe] - 1] += flows[pipe];
    }
    let catalogue = |(&length, &flow): (&i32, &i32)| {
        let (length, flow) = (f64::from(length), f64::from(flow));
        DIAMETERS.map(|d| {
            [10.0 * d * d.sqrt(), flow * flow / d.powi(5) / 10.0].map(|x| (x * length) as i32)
        })
    };
    let offers: Vec<_> = lengths.iter().zip(&flows).map(catalogue).collect();
    Problem::integers(format!("pipes-{count}"), genes(count, DIAMETERS.len()), move |sizes| {
        let (mut lost, mut price, mut short) = ([0; 129], 0, 0);
        for (pipe, &size) in sizes.iter().enumerate() {
            let [cost, loss] = offers[pipe][size as usize];
            lost[pipe + 1] = lost[sources[pipe]] + loss;
            price += cost;
            short += (lost[pipe + 1] - allowances[pipe]).max(0);
        }
        constrained(price, short)
    })
}

/// The release from each of four dams on a river, hour by hour. Power sells at the hour's price and
/// grows with the level. What overflows earns nothing, and a lake that ends low is fined.
pub fn cascade(hours: usize) -> Problem {
    const DAMS: usize = 4;
    const FULL: i32 = 80;
    let mut draws = Draws::new(222);
    let (prices, rain) = (draws.integers(hours, 20..=90), draws.integers(hours * DAMS, 0..=6));
    let revenue = move |releases: &[i64]| {
        let (mut levels, mut revenue) = ([FULL / 2; DAMS], 0);
        for ((releases, rain), price) in releases.chunks(DAMS).zip(rain.chunks(DAMS)).zip(&prices) {
            let mut river = 0;
            for ((level, &release), rain) in levels.iter_mut().zip(releases).zip(rain) {
                *level += river + rain;
                let turbined = (release as i32).min(*level);
                let spilt = (*level - turbined - FULL).max(0);
                river = turbined + spilt;
                *level -= river;
                revenue += price * turbined * (100 + *level);
            }
        }
        let low: i32 = levels.iter().map(|level| (FULL / 2 - level).max(0)).sum();
        f64::from(revenue - 50_000 * low)
    };
    Problem::integers(format!("dams-{DAMS}x{hours}"), genes(hours * DAMS, 25), revenue).maximize()
}

/// The takings from prices, when each customer buys the one product, of four that they know, which
/// leaves them most, or none.
pub fn prices(products: usize) -> Problem {
    let mut draws = Draws::new(223);
    let qualities = draws.integers(products, 40..=130);
    let mut customer = |purse: i32| -> [(usize, i32); 4] {
        let (known, whims) = (draws.distinct(4, products), draws.integers(4, -15..=15));
        from_fn(|i| (known[i], qualities[known[i]] * purse / 100 + whims[i]))
    };
    let customers: Vec<_> = (0..5 * products as i32).map(|i| customer(50 + i % 90)).collect();
    let takings = move |prices: &[i64]| {
        let spent = |known: &[(usize, i32); 4]| {
            // The surplus in the high bits and the price in the low, so that a tie sells the dearer.
            let deal =
                |(product, worth)| (i64::from(worth) - prices[product]) << 8 | prices[product];
            known.map(deal).into_iter().fold(0, i64::max) & 0xff
        };
        customers.iter().map(spent).sum::<i64>() as f64
    };
    Problem::integers(format!("prices-{products}"), genes(products, 200), takings).maximize()
}

/// Three levels for each item, simulated on fixed demands. An item at its first level calls a
/// lorry; any within the second of that joins the order, and is topped up by the third more.
pub fn replenishment() -> Problem {
    const ITEMS: usize = 8;
    const LORRY: i32 = 400;
    let mut draws = Draws::new(224);
    let [peaks, holding, handling] = [4..=24, 1..=4, 20..=120].map(|r| draws.integers(ITEMS, r));
    let days: Vec<[i32; ITEMS]> =
        (0..60).map(|_| from_fn(|item| draws.integers(1, 0..=peaks[item])[0])).collect();
    let [holding, handling]: [[i32; ITEMS]; 2] = [holding, handling].map(|v| from_fn(|i| v[i]));
    Problem::integers(format!("stock-{ITEMS}"), genes(3 * ITEMS, 61), move |levels| {
        let [must, may, full]: [[i32; ITEMS]; 3] = [1, 2, 3]
            .map(|parts| from_fn(|item| levels[3 * item..][..parts].iter().sum::<i64>() as i32));
        let (mut stock, mut cost) = ([0; ITEMS], 0);
        for demands in &days {
            let called = (0..ITEMS).any(|item| stock[item] <= must[item]);
            cost += LORRY * i32::from(called);
            for item in 0..ITEMS {
                let ordered = i32::from(called & (stock[item] <= may[item]));
                let left = stock[item] - demands[item];
                cost += holding[item] * left.max(0) - 40 * left.min(0) + handling[item] * ordered;
                // The order arrives overnight, and demand that was not met is lost.
                stock[item] = left.max(0) + ordered * (full[item] - stock[item]);
            }
        }
        f64::from(cost)
    })
}

#[cfg(test)]
mod tests {
    use super::super::super::generate::tests::gene_cost;
    use super::*;

    #[test]
    fn the_widest_pipes_are_dear_and_suffice() {
        let [narrow, wide] = [0, 9].map(|size| gene_cost(&pipes(70), &[size; 70]));
        assert!(narrow.value() < wide.value() && narrow.violation() > 0.0);
        assert_eq!(wide.violation(), 0.0);
    }

    #[test]
    fn shut_dams_earn_nothing_and_drained_ones_are_fined() {
        let revenue = |release| gene_cost(&cascade(24), &[release; 96]).value();
        assert_eq!(revenue(0), 0.0);
        assert!(revenue(3) > 0.0 && revenue(24) < revenue(3));
    }

    #[test]
    fn everyone_buys_one_cheap_product_and_none_a_dear_one() {
        let takings = |price| gene_cost(&prices(6), &[price; 6]).value();
        assert_eq!((takings(2), takings(199)), (2.0 * 30.0, 0.0));
    }

    #[test]
    fn some_stock_beats_none_and_a_full_warehouse() {
        let cost = |level| gene_cost(&replenishment(), &[level; 24]).value();
        assert!(cost(15) < cost(0) && cost(15) < cost(60));
    }
}
