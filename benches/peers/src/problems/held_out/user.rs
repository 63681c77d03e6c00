//! A problem on a space with moves of its own.

use microbat::Rng;

use super::super::{Problem, UserSpace};

const WIRES: usize = 10;
/// Two more than the fewest that can sort ten wires.
const COMPARATORS: usize = 31;
const WORDS: usize = (1 << WIRES) / 64;

/// For each wire, its bit in each of the inputs of zeros and ones.
type Signals = [[u64; WORDS]; WIRES];

fn all_inputs() -> Signals {
    let mut signals = Signals::default();
    for (wire, words) in signals.iter_mut().enumerate() {
        for input in 0..1_usize << WIRES {
            words[input / 64] |= ((input >> wire & 1) as u64) << (input % 64);
        }
    }
    signals
}

/// How many inputs a network leaves unsorted. It lists the two wires of each comparator, which
/// sends the smaller value to the lower wire.
fn unsorted(mut signals: Signals, network: &[usize]) -> u32 {
    for wires in network.chunks(2) {
        let (low, high) = (wires[0].min(wires[1]), wires[0].max(wires[1]));
        let (a, b) = (signals[low], signals[high]);
        signals[low] = std::array::from_fn(|word| a[word] & b[word]);
        signals[high] = std::array::from_fn(|word| a[word] | b[word]);
    }
    let mut is_wrong = [0; WORDS];
    for pair in signals.windows(2) {
        for (word, is_wrong) in is_wrong.iter_mut().enumerate() {
            *is_wrong |= pair[0][word] & !pair[1][word];
        }
    }
    is_wrong.into_iter().map(u64::count_ones).sum()
}

/// Moves one end of a comparator to a wire that it does not touch.
fn rewire(network: &mut [usize], rng: &mut Rng) {
    let (end, wire) = (rng.below(network.len()), rng.below(WIRES));
    let other_end = end ^ 1;
    if wire != network[other_end] {
        network[end] = wire;
    }
}

/// Takes a comparator to another place in the network, and returns where its wires now start.
fn relocate(network: &mut [usize], rng: &mut Rng) -> usize {
    let (from, to) = rng.pair(COMPARATORS);
    if from < to {
        network[2 * from..2 * to + 2].rotate_left(2);
    } else {
        network[2 * to..2 * from + 2].rotate_right(2);
    }
    2 * to
}

fn shift(network: &mut [usize], rng: &mut Rng) {
    relocate(network, rng);
}

/// Removes a comparator, and adds a random one elsewhere.
fn replace(network: &mut [usize], rng: &mut Rng) {
    let start = relocate(network, rng);
    (network[start], network[start + 1]) = rng.pair(WIRES);
}

fn random_network(rng: &mut Rng) -> Vec<usize> {
    (0..COMPARATORS).flat_map(|_| <[usize; 2]>::from(rng.pair(WIRES))).collect()
}

/// A network of comparators that should sort: the inputs of zeros and ones on which it fails.
pub fn sorting_network() -> Problem {
    let space = UserSpace::new(
        &[("rewire", rewire), ("shift", shift), ("replace", replace)],
        random_network,
    );
    let inputs = all_inputs();
    let failures = move |network: &[usize]| f64::from(unsorted(inputs, network));
    Problem::user(format!("sorter-{WIRES}x{COMPARATORS}"), space, failures).optimum(0.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bubble_sort_sorts_all_inputs_and_eleven_need_no_sorting() {
        let mut bubble_sort = Vec::new();
        for last in (1..WIRES).rev() {
            for wire in 0..last {
                bubble_sort.extend([wire, wire + 1]);
            }
        }
        assert_eq!(unsorted(all_inputs(), &bubble_sort), 0);
        assert_eq!(unsorted(all_inputs(), &[]), 1024 - 11);
    }
}
