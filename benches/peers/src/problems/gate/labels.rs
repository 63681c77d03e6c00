//! Problems on labels.

use microbat::IntegerSpace;

use super::super::Problem;
use super::super::generate::{Draws, constrained};
use super::word;

/// A chain of at most 62 residues on a square lattice, by its turns: the contacts between
/// hydrophobic residues that do not follow each other. The chain may not run into itself.
pub fn folding(residues: usize) -> Problem {
    let kinds = Draws::new(231).integers(residues, 1..=5);
    let oily: Vec<bool> = kinds.iter().map(|&kind| kind <= 3).collect();
    let bonds = oily.windows(2).filter(|pair| pair[0] && pair[1]).count() as i32;
    let contacts = move |turns: &[i64]| {
        // The lattice wraps round, but is too wide for the chain to meet itself that way.
        let (mut taken, mut oil) = ([0_u64; 64], [0_u64; 64]);
        let (mut x, mut y, mut heading, mut contacts, mut overlaps) = (0, 0, 0, 0, 0);
        for (&turn, &oily) in [1, 1].iter().chain(turns).zip(&oily) {
            heading = (heading + 3 + turn as usize) % 4;
            (x, y) = ((x + [1, 0, 63, 0][heading]) % 64, (y + [0, 1, 0, 63][heading]) % 64);
            let at = |rows: &[u64; 64], x: usize, y: usize| (rows[y % 64] >> (x % 64) & 1) as i32;
            overlaps += at(&taken, x, y);
            taken[y] |= 1 << x;
            if oily {
                contacts += at(&oil, x + 1, y) + at(&oil, x + 63, y);
                contacts += at(&oil, x, y + 1) + at(&oil, x, y + 63);
                oil[y] |= 1 << x;
            }
        }
        constrained(contacts - bonds, overlaps)
    };
    Problem::labels(format!("folding-{residues}"), (residues - 2, 3), contacts).maximize()
}

/// Tests of at most 16 options with three values each: the pairs of values that no test combines.
pub fn pairwise_tests(tests: usize, options: usize) -> Problem {
    let missed = move |values: &[i64]| {
        let mut using = [[0_u32; 3]; 16];
        for (test, values) in values.chunks(options).enumerate() {
            using.iter_mut().zip(values).for_each(|(using, &v)| using[v as usize] |= 1 << test);
        }
        let mut missed = 0;
        for (option, own) in using[..options].iter().enumerate() {
            for other in using[..option].as_flattened() {
                missed += own.iter().map(|own| u32::from(own & other == 0)).sum::<u32>();
            }
        }
        f64::from(missed)
    };
    Problem::labels(format!("pairwise-{tests}x{options}"), (tests * options, 3), missed)
        .optimum(0.0)
}

/// A codon for each amino acid of a gene. Rare codons and slow pairs cost a little, a window with
/// too much or too little G and C more, and a site that an enzyme cuts most.
pub fn codons(length: usize) -> Problem {
    const WINDOW: usize = 8;
    let mut draws = Draws::new(232);
    let (rarity, pairs) = (draws.integers(64, 0..=30), draws.integers(64 * 64, 0..=1000));
    let pairs: Vec<i32> = pairs.iter().map(|&p| if p < 40 { 1000 } else { p / 50 }).collect();
    // The codons of one amino acid differ in their last base, two bits of six.
    let stems = draws.integers(length, 0..=15);
    let space = IntegerSpace::new(stems.iter().map(|stem| 0..=if stem % 3 == 0 { 1 } else { 3 }));
    let strong: Vec<i32> = (0..64_u32).map(|codon| (codon & 0b10101).count_ones() as i32).collect();
    Problem::integers(format!("codons-{length}"), space.categorical(0..length), move |last| {
        let codon = |at: usize| 4 * stems[at] as usize + last[at] as usize;
        let (mut cost, mut content) = (0, 0);
        for at in 0..length {
            cost +=
                rarity[codon(at)] + if at > 0 { pairs[64 * codon(at - 1) + codon(at)] } else { 0 };
            content +=
                strong[codon(at)] - if at >= WINDOW { strong[codon(at - WINDOW)] } else { 0 };
            cost += 40 * i32::from(at + 1 >= WINDOW) * ((content - 12).abs() - 1).max(0);
        }
        f64::from(cost)
    })
}

const INPUTS: usize = 6;
const GATES: usize = 40;
const OUTPUTS: usize = 4;

/// The wrong bits in the truth table of a circuit that should add two numbers of three bits. Each
/// gate has a kind and two earlier signals, and each output names a signal. Most gates are idle.
pub fn adder() -> Problem {
    let column =
        |bit: usize, of: fn(usize) -> usize| word((0..64).filter(|&r| of(r) >> bit & 1 == 1));
    let inputs: [u64; INPUTS] = std::array::from_fn(|bit| column(bit, |row| row));
    let sums: [u64; OUTPUTS] = std::array::from_fn(|bit| column(bit, |row| row % 8 + row / 8));
    let last = (INPUTS + GATES - 1) as i64;
    let gates = (INPUTS as i64 - 1..last).flat_map(|earlier| [0..=3, 0..=earlier, 0..=earlier]);
    let space = IntegerSpace::new(gates.chain(vec![0..=last; OUTPUTS]));
    Problem::integers("adder-3".into(), space.categorical(0..3 * GATES + OUTPUTS), move |genes| {
        let (gates, outputs) = genes.split_at(3 * GATES);
        let mut signals = [0; INPUTS + GATES];
        signals[..INPUTS].copy_from_slice(&inputs);
        for (gate, &[kind, a, b]) in gates.as_chunks().0.iter().enumerate() {
            let (a, b) = (signals[a as usize], signals[b as usize]);
            signals[INPUTS + gate] = [a & b, a | b, a ^ b, !(a & b)][kind as usize];
        }
        let wrong = |(&signal, sum): (&i64, u64)| (signals[signal as usize] ^ sum).count_ones();
        f64::from(outputs.iter().zip(sums).map(wrong).sum::<u32>())
    })
    .optimum(0.0)
}

#[cfg(test)]
mod tests {
    use super::super::super::generate::tests::gene_cost;
    use super::*;

    #[test]
    fn a_straight_chain_touches_nothing_and_a_ring_overlaps() {
        assert_eq!(gene_cost(&folding(60), &[1; 58]), constrained(0, 0));
        assert_eq!(gene_cost(&folding(5), &[0; 3]).violation(), 1.0);
    }

    #[test]
    fn an_orthogonal_array_misses_no_pair() {
        let array: Vec<i64> = (0..9).flat_map(|t| [t / 3, t % 3, (t / 3 + t) % 3]).collect();
        assert_eq!(gene_cost(&pairwise_tests(9, 3), &array).value(), 0.0);
        assert_eq!(gene_cost(&pairwise_tests(9, 3), &[0; 27]).value(), 3.0 * 8.0);
    }

    #[test]
    fn a_lone_codon_costs_its_rarity() {
        let mut draws = Draws::new(232);
        let (rarity, _pairs) = (draws.integers(64, 0..=30), draws.integers(64 * 64, 0..=1000));
        let codon = 4 * draws.integers(1, 0..=15)[0] as usize + 1;
        assert_eq!(gene_cost(&codons(1), &[1]).value(), f64::from(rarity[codon]));
    }

    #[test]
    fn a_ripple_carry_adder_is_right() {
        let mut genes = vec![2, 0, 3, 0, 0, 3];
        for (bit, carry) in [(1, 7), (2, 12)] {
            let (half, both, passed) = (carry + 1, carry + 3, carry + 4);
            genes.extend([2, bit, bit + 3, 2, half, carry, 0, bit, bit + 3]);
            genes.extend([0, half, carry, 1, both, passed]);
        }
        genes.resize(3 * GATES, 0);
        genes.extend([6, 9, 14, 17]);
        assert_eq!(gene_cost(&adder(), &genes).value(), 0.0);
    }
}
