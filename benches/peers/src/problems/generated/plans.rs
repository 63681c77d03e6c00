//! Problems on permutations: plans, packings and priorities.

use super::super::Problem;
use super::super::generate::{Draws, distances};

/// The height of a strip of cloth when each rectangle in turn drops to its lowest, leftmost place.
pub fn strip_packing(rectangles: usize) -> Problem {
    const WIDTH: usize = 32;
    let mut draws = Draws::new(51);
    let (widths, heights) =
        (draws.integers(rectangles, 2..=13), draws.integers(rectangles, 5..=30));
    Problem::permutation(format!("strippacking-{rectangles}"), rectangles, move |order| {
        // The columns beyond the strip form a wall.
        let mut skyline = [i16::MAX; 2 * WIDTH];
        skyline[..WIDTH].fill(0);
        for &rectangle in order {
            let width = widths[rectangle] as usize;
            let mut rests = [0; WIDTH];
            for below in skyline.windows(WIDTH).take(width) {
                rests.iter_mut().zip(below).for_each(|(rest, &top)| *rest = top.max(*rest));
            }
            let lowest = rests.into_iter().fold(i16::MAX, i16::min);
            let left = rests.iter().take_while(|&&rest| rest != lowest).count();
            skyline[left..left + width].fill(lowest + heights[rectangle] as i16);
        }
        f64::from(skyline[..WIDTH].iter().copied().fold(0, i16::max))
    })
}

/// The decimal logarithm of all the rows produced when a query joins its tables one by one.
/// Keys link the tables in a tree, and further conditions filter some pairs.
pub fn join_order(tables: usize) -> Problem {
    let mut draws = Draws::new(52);
    let rows: Vec<f64> = draws.integers(tables, 10..=300).iter().map(|r| (r * r).into()).collect();
    let mut conditions = vec![Vec::new(); tables];
    let mut link = |a: usize, b: usize, share_kept: f64| {
        conditions[a].push((b, share_kept));
        conditions[b].push((a, share_kept));
    };
    let names = draws.order(tables);
    for (rank, matches_per_hundred) in (1..tables).zip(draws.integers(tables, 40..=300)) {
        let (child, parent) = (names[rank], names[draws.distinct(1, rank)[0]]);
        link(child, parent, f64::from(matches_per_hundred) / 100.0 / rows[child]);
    }
    for (a, b) in draws.edges(tables / 3, tables) {
        link(a, b, f64::from(draws.integers(1, 20..=90)[0]) / 100.0);
    }
    Problem::permutation(format!("joinorder-{tables}"), tables, move |order| {
        let (mut joined, mut result, mut produced) = (0_u64, 1.0, 0.0);
        for &table in order {
            let applied = conditions[table].iter().filter(|(other, _)| joined >> other & 1 == 1);
            result *= rows[table] * applied.map(|(_, share_kept)| share_kept).product::<f64>();
            produced += result;
            joined |= 1 << table;
        }
        f64::log10(produced)
    })
}

/// The most customers' stacks open at once in a workshop that makes one product at a time.
/// A stack is open from its customer's first product to the last.
pub fn open_stacks<const PRODUCTS: usize>() -> Problem {
    let mut draws = Draws::new(53);
    let mut buyers = [0_u128; PRODUCTS];
    for (customer, wanted) in draws.integers(100, 2..=4).into_iter().enumerate() {
        for product in draws.distinct(wanted as usize, PRODUCTS) {
            buyers[product] |= 1 << customer;
        }
    }
    Problem::permutation(format!("openstacks-{PRODUCTS}"), PRODUCTS, move |order| {
        let (mut started, mut so_far) = ([0; PRODUCTS], 0);
        for (started, &product) in started.iter_mut().zip(order) {
            so_far |= buyers[product];
            *started = so_far;
        }
        let (mut unfinished, mut most) = (0, 0);
        for (started, &product) in started.iter().zip(order).rev() {
            unfinished |= buyers[product];
            most = most.max((started & unfinished).count_ones());
        }
        f64::from(most)
    })
}

/// The time a product spends on a line whose stations each take the next tasks that fit a cycle,
/// plus a cycle for each task's prerequisite that comes after it.
pub fn assembly_line<const TASKS: usize>() -> Problem {
    const CYCLE: i32 = 1000;
    let mut draws = Draws::new(54);
    let (workable, times) = (draws.order(TASKS), draws.integers(TASKS, 50..=650));
    let mut precedences = draws.edges(3 * TASKS / 2, TASKS);
    precedences.iter_mut().for_each(|pair| *pair = (workable[pair.0], workable[pair.1]));
    Problem::permutation(format!("assemblyline-{TASKS}"), TASKS, move |order| {
        let (mut positions, mut stations_passed, mut load) = ([0; TASKS], 0, 0);
        for (position, &task) in order.iter().enumerate() {
            positions[task] = position;
            let overflows = load + times[task] > CYCLE;
            stations_passed += i32::from(overflows);
            load = times[task] + if overflows { 0 } else { load };
        }
        let broken = precedences.iter().filter(|&&(a, b)| positions[a] > positions[b]).count();
        f64::from(CYCLE * (stations_passed + broken as i32) + load)
    })
}

/// The prizes won on a round of limited length, which skips each site that leaves no way home.
pub fn orienteering(sites: usize) -> Problem {
    const RANGE: i32 = 5000;
    let mut draws = Draws::new(55);
    let (prizes, table) = (draws.integers(sites, 1..=100), distances(&draws.places(sites + 1)));
    let leg = move |from: usize, to: usize| table[from * (sites + 1) + to];
    let home = sites;
    let value = move |order: &[usize]| {
        let (mut length, mut won, mut at) = (0, 0, home);
        for &site in order {
            let arrival = length + leg(at, site);
            if arrival + leg(home, site) <= RANGE {
                (length, won, at) = (arrival, won + prizes[site], site);
            }
        }
        f64::from(won)
    };
    Problem::permutation(format!("orienteering-{sites}"), sites, value).maximize()
}

/// The mean time until a suite of tests reveals a fault, when each fault fails only a few tests.
pub fn test_priority(tests: usize) -> Problem {
    const WORDS: usize = 5;
    const FAULTS: usize = 64 * WORDS;
    let mut draws = Draws::new(56);
    let durations = draws.integers(tests, 10..=200);
    let mut reveals = vec![[0_u64; WORDS]; tests];
    for (fault, failing) in draws.integers(FAULTS, 1..=8).into_iter().enumerate() {
        for test in draws.distinct(tests.min(failing as usize), tests) {
            reveals[test][fault / 64] |= 1 << (fault % 64);
        }
    }
    Problem::permutation(format!("testpriority-{tests}"), tests, move |order| {
        let (mut hidden, mut waited) = ([u64::MAX; WORDS], 0);
        for &test in order {
            waited += durations[test] * hidden.iter().map(|w| w.count_ones() as i32).sum::<i32>();
            hidden.iter_mut().zip(reveals[test]).for_each(|(word, found)| *word &= !found);
        }
        f64::from(waited) / FAULTS as f64
    })
}

#[cfg(test)]
mod tests {
    use super::super::super::generate::tests::order_value;
    use super::*;

    #[test]
    fn two_rectangles_lie_side_by_side() {
        let mut draws = Draws::new(51);
        let (_widths, heights) = (draws.integers(2, 2..=13), draws.integers(2, 5..=30));
        assert_eq!(order_value(&strip_packing(2), &[0, 1]), f64::from(heights[0].max(heights[1])));
    }

    #[test]
    fn a_lone_item_is_worth_its_own_draw() {
        let root_of_rows = f64::from(Draws::new(52).integers(1, 10..=300)[0]);
        assert!((order_value(&join_order(1), &[0]) - 2.0 * root_of_rows.log10()).abs() < 1e-12);
        let prize = Draws::new(55).integers(1, 1..=100)[0];
        assert_eq!(order_value(&orienteering(1), &[0]), f64::from(prize));
        let duration = Draws::new(56).integers(1, 10..=200)[0];
        assert_eq!(order_value(&test_priority(1), &[0]), f64::from(duration));
    }

    #[test]
    fn mirrored_products_open_as_many_stacks() {
        let (problem, mut order) = (open_stacks::<64>(), Draws::new(0).order(64));
        let forwards = order_value(&problem, &order);
        order.reverse();
        assert!((1.0..100.0).contains(&forwards));
        assert_eq!(order_value(&problem, &order), forwards);
    }

    #[test]
    fn two_tasks_in_the_wrong_order_pay_a_cycle() {
        let mut draws = Draws::new(54);
        let (order, times) = (draws.order(2), draws.integers(2, 50..=650));
        let (line, work) = (assembly_line::<2>(), f64::from(times[0] + times[1]));
        assert_eq!(order_value(&line, &order), work);
        assert_eq!(order_value(&line, &[order[1], order[0]]), work + 1000.0);
    }
}
