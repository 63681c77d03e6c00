//! Problems of choosing exactly so many items.

use std::array::from_fn;

use super::super::Problem;
use super::super::generate::Draws;

/// The trials of an experiment on seven factors: the eighth root of the determinant of the
/// information matrix, which has a small ridge.
pub fn d_optimal(candidates: usize, trials: usize) -> Problem {
    const TERMS: usize = 8;
    let mut draws = Draws::new(241);
    let mut trial = |_| -> [f64; TERMS] {
        from_fn(|term| if term == 0 { 1.0 } else { draws.integers(1, -4..=4)[0].into() })
    };
    let rows: Vec<_> = (0..candidates).map(&mut trial).collect();
    let add = |row: &mut [f64; TERMS], times: f64, other: &[f64; TERMS]| {
        row.iter_mut().zip(other).for_each(|(entry, other)| *entry += times * other);
    };
    let efficiency = move |chosen: &[usize]| {
        let mut matrix: [[f64; TERMS]; TERMS] = from_fn(|i| from_fn(|j| f64::from(i == j) / 16.0));
        for trial in chosen.iter().map(|&trial| &rows[trial]) {
            matrix.iter_mut().zip(trial).for_each(|(row, &times)| add(row, times, trial));
        }
        let mut determinant = 1.0;
        for term in 0..TERMS {
            let pivot = matrix[term];
            determinant *= pivot[term];
            for row in &mut matrix[term + 1..] {
                add(row, -row[term] / pivot[term], &pivot);
            }
        }
        determinant.sqrt().sqrt().sqrt()
    };
    Problem::subset(format!("doptimal-{candidates}x{trials}"), (candidates, trials), efficiency)
        .maximize()
}

/// The pairs of faults that at most 12 probes cannot tell apart. A probe responds to a few faults.
pub fn probes(candidates: usize, fitted: usize) -> Problem {
    const FAULTS: usize = 128;
    let mut draws = Draws::new(242);
    let mut probe =
        |_| -> [u16; FAULTS] { from_fn(|_| u16::from(draws.integers(1, 1..=6)[0] == 1)) };
    let responses: Vec<_> = (0..candidates).map(&mut probe).collect();
    Problem::subset(format!("probes-{candidates}x{fitted}"), (candidates, fitted), move |chosen| {
        let mut symptoms = [0; FAULTS];
        for &probe in chosen {
            symptoms
                .iter_mut()
                .zip(&responses[probe])
                .for_each(|(all, one)| *all = *all << 1 | one);
        }
        let (mut seen, mut confused) = ([0_u8; 1 << 12], 0);
        for symptom in symptoms {
            confused += u32::from(seen[usize::from(symptom)]);
            seen[usize::from(symptom)] += 1;
        }
        f64::from(confused)
    })
}

/// The sizes of pack to stock beside single units, from 2 up: the packs needed to fill each order
/// exactly, weighted by how often it comes.
pub fn pack_sizes(sizes: usize) -> Problem {
    const LARGEST_ORDER: usize = 160;
    const CANDIDATES: usize = 120;
    let orders = Draws::new(243).magnitudes(LARGEST_ORDER + 1, 2);
    Problem::subset(format!("packs-{CANDIDATES}x{sizes}"), (CANDIDATES, sizes), move |chosen| {
        let mut packs: [i32; LARGEST_ORDER + 1] = from_fn(|units| units as i32);
        for size in chosen.iter().map(|item| item + 2) {
            for units in size..=LARGEST_ORDER {
                packs[units] = packs[units].min(packs[units - size] + 1);
            }
        }
        f64::from(packs.iter().zip(&orders).map(|(packs, orders)| packs * orders).sum::<i32>())
    })
}

#[cfg(test)]
mod tests {
    use super::super::super::generate::tests::order_value;
    use super::*;

    #[test]
    fn one_trial_adds_its_squared_length_to_one_eigenvalue() {
        let square: i32 = Draws::new(241).integers(7, -4..=4).iter().map(|x| x * x).sum();
        let expected = f64::from(1 + 16 * (1 + square)).powf(0.125) / 16.0;
        assert!((order_value(&d_optimal(1, 1), &[0]) - expected).abs() < 1e-9);
    }

    #[test]
    fn one_probe_splits_the_faults_in_two() {
        let hits = Draws::new(242).integers(128, 1..=6).iter().filter(|&&roll| roll == 1).count();
        let pairs = |count: usize| (count * (count - 1) / 2) as f64;
        assert_eq!(order_value(&probes(1, 1), &[0]), pairs(hits) + pairs(128 - hits));
    }

    #[test]
    fn packs_of_ten_fill_an_order_by_its_digits() {
        let orders = Draws::new(243).magnitudes(161, 2);
        let packs: i32 = orders.iter().zip(0..).map(|(often, n)| often * (n / 10 + n % 10)).sum();
        assert_eq!(order_value(&pack_sizes(1), &[8]), f64::from(packs));
    }
}
