//! OneMax and LeadingOnes under ruggedness, neutrality and epistasis, after Weise's W-model and the
//! PBO suite of IOHprofiler. All are maximised, and those on bits are shuffled and masked.

use super::super::Problem;
use super::super::generate::{Draws, disguised};
use super::super::synthetic::ones;

/// The bits of which one is the majority, under neutrality.
const VOTERS: usize = 3;
/// The bits that are entangled, under epistasis.
const TANGLE: usize = 4;

fn leading(bits: impl Iterator<Item = bool>) -> usize {
    bits.take_while(|&bit| bit).count()
}

/// Reverses each run of `width` levels below the `top`, which `width` divides. That makes a
/// staircase whose every step slopes the wrong way; at width 2, a zigzag.
fn rugged(level: usize, top: usize, width: usize) -> usize {
    if level == top { top } else { level - level % width + (width - 1 - level % width) }
}

fn majorities(bits: &[bool]) -> impl Iterator<Item = bool> {
    bits.as_chunks::<VOTERS>().0.iter().map(|voters| 2 * ones(voters) > VOTERS)
}

/// Each bit becomes the parity of the others in its block. So no two blocks map to the same one,
/// and one flip changes all bits but one.
fn entangled(bits: &[bool]) -> impl Iterator<Item = bool> {
    let blocks = bits.as_chunks::<TANGLE>().0.iter();
    blocks.flat_map(|block| block.map(|bit| bit ^ (ones(block) % 2 == 1)))
}

/// A problem whose best `level` is `top`.
fn levels(
    name: &str,
    (size, top): (usize, usize),
    level: impl Fn(&[bool]) -> usize + Send + Sync + 'static,
) -> Problem {
    let value = move |bits: &[bool]| level(bits) as f64;
    disguised(format!("{name}-{size}"), size, value).maximize().optimum(top as f64)
}

pub fn rugged_one_max(size: usize, width: usize) -> Problem {
    let level = move |bits: &[bool]| rugged(ones(bits), size, width);
    levels(&format!("rugged{width}-ones"), (size, size), level)
}

pub fn rugged_leading_ones(size: usize, width: usize) -> Problem {
    let level = move |bits: &[bool]| rugged(leading(bits.iter().copied()), size, width);
    levels(&format!("rugged{width}-leading"), (size, size), level)
}

pub fn neutral_one_max(size: usize) -> Problem {
    levels("neutral-ones", (size, size / VOTERS), |bits| majorities(bits).map(usize::from).sum())
}

pub fn neutral_leading_ones(size: usize) -> Problem {
    levels("neutral-leading", (size, size / VOTERS), |bits| leading(majorities(bits)))
}

pub fn epistatic_one_max(size: usize) -> Problem {
    levels("epistatic-ones", (size, size), |bits| entangled(bits).map(usize::from).sum())
}

pub fn epistatic_leading_ones(size: usize) -> Problem {
    levels("epistatic-leading", (size, size), |bits| leading(entangled(bits)))
}

/// A smooth trend under frozen noise: the ones, plus from 0 to 8 by a hash of the whole point.
pub fn noisy_one_max(size: usize) -> Problem {
    let keys = Draws::new(141).integers(size, i32::MIN..=i32::MAX);
    let value = move |bits: &[bool]| {
        let hash = keys.iter().zip(bits).fold(0, |hash, (key, &bit)| hash ^ key & -i32::from(bit));
        let noise = (hash as u32).wrapping_mul(0x9e37_79b9) >> 22;
        ones(bits) as f64 + f64::from(noise) / 128.0
    };
    disguised(format!("noisy-ones-{size}"), size, value).maximize()
}

/// A hidden word of labels, and the order in which its places count.
fn secret(size: usize, labels: usize) -> Vec<(usize, i64)> {
    let mut draws = Draws::new(142);
    let word = draws.integers(size, 0..=labels as i32 - 1);
    draws.order(size).into_iter().zip(word.into_iter().map(i64::from)).collect()
}

/// The places at which a guess matches a hidden word, made rugged.
pub fn rugged_matches(size: usize, labels: usize, width: usize) -> Problem {
    let word = secret(size, labels);
    let value = move |guess: &[i64]| {
        rugged(word.iter().filter(|&&(at, label)| guess[at] == label).count(), size, width) as f64
    };
    let name = format!("rugged{width}-matches-{size}x{labels}");
    Problem::labels(name, (size, labels), value).maximize().optimum(size as f64)
}

/// The matches before the first mistake, made rugged.
pub fn rugged_prefix(size: usize, labels: usize, width: usize) -> Problem {
    let word = secret(size, labels);
    let value = move |guess: &[i64]| {
        rugged(leading(word.iter().map(|&(at, label)| guess[at] == label)), size, width) as f64
    };
    let name = format!("rugged{width}-prefix-{size}x{labels}");
    Problem::labels(name, (size, labels), value).maximize().optimum(size as f64)
}

#[cfg(test)]
mod tests {
    use super::super::super::generate::tests::{gene_cost, plain_value};
    use super::*;

    #[test]
    fn each_step_of_the_staircase_slopes_down() {
        assert_eq!([0, 1, 2, 3, 4, 5, 6].map(|level| rugged(level, 6, 3)), [2, 1, 0, 5, 4, 3, 6]);
    }

    #[test]
    fn all_ones_is_optimal_and_one_zero_costs_what_the_layer_says() {
        let mut flawed = [true; 12];
        flawed[4] = false;
        for (problem, expected) in [
            (rugged_one_max(12, 3), 9.0),
            (rugged_leading_ones(12, 2), 5.0),
            (neutral_one_max(12), 4.0),
            (neutral_leading_ones(12), 4.0),
            (epistatic_one_max(12), 9.0),
            (epistatic_leading_ones(12), 5.0),
        ] {
            assert_eq!(
                Some(plain_value(&problem, &[true; 12])),
                problem.optimum,
                "{}",
                problem.name
            );
            assert_eq!(plain_value(&problem, &flawed), expected, "{}", problem.name);
        }
        let noise = plain_value(&noisy_one_max(12), &flawed) - 11.0;
        assert!(noise > 0.0 && noise < 8.0);
    }

    #[test]
    fn the_hidden_word_is_optimal() {
        let (word, mut guess) = (secret(6, 4), [0; 6]);
        word.iter().for_each(|&(at, label)| guess[at] = label);
        let values = |guess: &[i64]| {
            [rugged_matches(6, 4, 3), rugged_prefix(6, 4, 2)].map(|p| gene_cost(&p, guess).value())
        };
        assert_eq!(values(&guess), [6.0, 6.0]);
        guess[word[2].0] ^= 1;
        assert_eq!(values(&guess), [3.0, 3.0]);
    }
}
