//! Textbook test functions.

use super::Problem;
use super::generate::{Draws, chosen_sum, disguised};

/// N-Queens, costing the attackers of each queen, summed: twice the pairs that share a diagonal.
pub fn queens<const SIZE: usize>() -> Problem {
    let attacks = |columns: &[usize]| {
        let (mut rising, mut falling) = ([[0_u16; 2]; SIZE], [[0_u16; 2]; SIZE]);
        let (rising, falling) = (rising.as_flattened_mut(), falling.as_flattened_mut());
        let mut pairs = 0;
        for (row, &column) in columns.iter().enumerate() {
            for queens in [&mut rising[row + column], &mut falling[row + SIZE - column]] {
                pairs += u32::from(*queens);
                *queens += 1;
            }
        }
        f64::from(2 * pairs)
    };
    Problem::permutation(format!("queens-{SIZE}"), SIZE, attacks).optimum(0.0)
}

/// The sum of a random matrix above its diagonal, with rows and columns in the given order.
pub fn linear_ordering(size: usize) -> Problem {
    let gains = Draws::new(1).integers(size * size, 0..=99);
    let value = move |order: &[usize]| {
        let row_gain = |(position, &item): (usize, &usize)| -> i32 {
            let row = &gains[item * size..][..size];
            order[position + 1..].iter().map(|&later| row[later]).sum()
        };
        f64::from(order.iter().enumerate().map(row_gain).sum::<i32>())
    };
    Problem::permutation(format!("ordering-{size}"), size, value).maximize()
}

pub fn ones(bits: &[bool]) -> usize {
    bits.iter().map(|&bit| u32::from(bit)).sum::<u32>() as usize
}

pub fn one_max(size: usize) -> Problem {
    disguised(format!("onemax-{size}"), size, |bits| ones(bits) as f64)
        .maximize()
        .optimum(size as f64)
}

pub fn leading_ones(size: usize) -> Problem {
    let value = |bits: &[bool]| bits.iter().take_while(|&&bit| bit).count() as f64;
    disguised(format!("leadingones-{size}"), size, value).maximize().optimum(size as f64)
}

/// Blocks of `width` bits that are best when full, but otherwise reward each zero.
pub fn trap(width: usize, size: usize) -> Problem {
    let worth = move |block: &[bool]| (width - 1).checked_sub(ones(block)).unwrap_or(width);
    let value = move |bits: &[bool]| bits.chunks(width).map(worth).sum::<usize>() as f64;
    disguised(format!("trap{width}-{size}"), size, value).maximize().optimum(size as f64)
}

/// Kauffman's landscape: each bit's worth depends on itself and on `k` others, drawn at random.
pub fn nk_landscape(size: usize, k: usize) -> Problem {
    let mut draws = Draws::new(2);
    let terms: Vec<(Vec<usize>, Vec<i32>)> = (0..size)
        .map(|bit| {
            let others = draws.distinct(k, size - 1).into_iter().map(|i| (bit + 1 + i) % size);
            (others.chain([bit]).collect(), draws.integers(2 << k, 0..=999))
        })
        .collect();
    let value = move |bits: &[bool]| {
        let worth = |(inputs, table): &(Vec<usize>, Vec<i32>)| {
            table[inputs.iter().fold(0, |row, &input| 2 * row + usize::from(bits[input]))]
        };
        f64::from(terms.iter().map(worth).sum::<i32>())
    };
    disguised(format!("nk{k}-{size}"), size, value).maximize()
}

/// The price of the chosen sets, plus more than any set's price for each element left uncovered.
pub fn set_cover(sets: usize, elements: usize) -> Problem {
    let mut draws = Draws::new(3);
    let prices = draws.integers(sets, 1..=100);
    let covers: Vec<u128> = (0..sets)
        .map(|_| draws.distinct(6, elements).iter().map(|element| 1 << element).sum())
        .collect();
    disguised(format!("setcover-{sets}"), sets, move |chosen| {
        let taken = covers.iter().zip(chosen).map(|(&cover, &bit)| if bit { cover } else { 0 });
        let covered = taken.fold(0, |all, cover| all | cover).count_ones();
        f64::from(chosen_sum(&prices, chosen) + 101 * (elements as i32 - covered as i32))
    })
}

#[cfg(test)]
mod tests {
    use super::super::Objective;
    use super::super::generate::tests::{order_value, plain_value};
    use super::*;

    #[test]
    fn each_queen_counts_its_attackers() {
        assert_eq!(order_value(&queens::<4>(), &[1, 3, 0, 2]), 0.0);
        assert_eq!(order_value(&queens::<4>(), &[0, 1, 2, 3]), 12.0);
    }

    #[test]
    fn bit_problems_have_their_textbook_values() {
        let bits = [1, 1, 1, 1, 1, 1, 0, 0, 1, 0].map(|bit| bit == 1);
        assert_eq!(plain_value(&one_max(10), &bits), 7.0);
        assert_eq!(plain_value(&leading_ones(10), &bits), 6.0);
        assert_eq!(plain_value(&trap(5, 10), &bits), 5.0 + 2.0);
        assert_eq!(plain_value(&set_cover(40, 20), &[false; 40]), 101.0 * 20.0);
    }

    #[test]
    fn all_ones_is_no_better_than_chance_in_disguise() {
        let Objective::Bits(value) = one_max(1000).objective else { panic!("not a bit problem") };
        assert!((450.0..550.0).contains(&value(&[true; 1000]).value()));
    }
}
