//! Problems on permutations.

use std::f64::consts::TAU;

use super::super::Problem;
use super::super::generate::{Draws, constrained};
use super::{adjacency, members, word};

/// Blades of unequal mass around a rotor: the imbalance, plus a tenth of each of the next two
/// harmonics, which bend the disc.
pub fn rotor(blades: usize) -> Problem {
    let masses = Draws::new(201).integers(blades, -500..=500);
    let phases = |slot: usize| {
        let angles = [1, 2, 3].map(|order| TAU * (order * slot) as f64 / blades as f64);
        angles.map(|angle| [angle.cos(), angle.sin()].map(|part| (4096.0 * part).round()))
    };
    let slots: Vec<_> = (0..blades).map(phases).collect();
    Problem::permutation(format!("rotor-{blades}"), blades, move |order| {
        let mut sums = [0.0; 6];
        for (&blade, phases) in order.iter().zip(&slots) {
            let mass = f64::from(masses[blade]);
            sums.iter_mut().zip(phases.as_flattened()).for_each(|(sum, part)| *sum += mass * part);
        }
        let size = |at: usize| (sums[at].powi(2) + sums[at + 1].powi(2)).sqrt() / 4096.0;
        size(0) + (size(2) + size(4)) / 10.0
    })
}

/// The crossings of a graph drawn with its vertices on a circle. It has at most 128 edges.
pub fn crossings(vertices: usize) -> Problem {
    let edges = Draws::new(202).edges(2 * vertices, vertices);
    let mut touching = vec![0_u128; vertices];
    for (edge, &(u, v)) in edges.iter().enumerate() {
        touching[u] |= 1 << edge;
        touching[v] |= 1 << edge;
    }
    Problem::permutation(format!("crossings-{vertices}"), vertices, move |order| {
        // The edges with just one end among the vertices before each vertex.
        let (mut before, mut open) = ([0; 64], 0);
        for &vertex in order {
            before[vertex] = open;
            open ^= touching[vertex];
        }
        let crossed = |&(u, v): &(usize, usize)| {
            ((before[u] ^ before[v]) & !(touching[u] | touching[v])).count_ones()
        };
        f64::from(edges.iter().map(crossed).sum::<u32>() / 2)
    })
}

/// The entries below the diagonal of a sparse matrix's Cholesky factor, by the order of its pivots.
pub fn fill_in(size: usize) -> Problem {
    let pattern = adjacency(Draws::new(203).edges(5 * size / 2, size));
    Problem::permutation(format!("fillin-{size}"), size, move |pivots| {
        let (mut rows, mut left, mut entries) = (pattern, u64::MAX, 0);
        for &pivot in pivots {
            left ^= 1 << pivot;
            let column = rows[pivot] & left;
            entries += column.count_ones();
            members(column).for_each(|row| rows[row] |= column);
        }
        f64::from(entries)
    })
}

/// The score of a Bayesian network in which each variable takes its best set of parents from among
/// the variables before it.
pub fn bayesian_network(variables: usize) -> Problem {
    let mut draws = Draws::new(204);
    let mut candidates = |variable: usize| {
        let mut related = draws.distinct(9, variables);
        related.retain(|&other| other != variable);
        let worths = draws.magnitudes(related.len(), 3);
        let mut sets = vec![(0, 0)];
        for size in draws.integers(20, 1..=3) {
            let parents = draws.distinct(size as usize, related.len());
            let worth: i32 = parents.iter().map(|&parent| worths[parent]).sum();
            let score = worth * draws.integers(1, 60..=140)[0] / 100;
            sets.push((score, word(parents.iter().map(|&parent| related[parent]))));
        }
        sets.sort_unstable_by(|a, b| b.cmp(a));
        sets
    };
    let sets: Vec<_> = (0..variables).map(&mut candidates).collect();
    let score = move |order: &[usize]| {
        let (mut earlier, mut total) = (0, 0);
        for &variable in order {
            let best = sets[variable].iter().find(|(_, parents)| parents & !earlier == 0);
            total += best.expect("the empty set always fits").0;
            earlier |= 1 << variable;
        }
        f64::from(total)
    };
    Problem::permutation(format!("bayesnet-{variables}"), variables, score).maximize()
}

const LETTERS: usize = 26;

/// The weight of each trigram of an invented language, and a text in it.
fn language(length: usize) -> (Vec<i32>, Vec<usize>) {
    let mut draws = Draws::new(205);
    let (pairs, quirks) =
        (draws.magnitudes(LETTERS.pow(2), 3), draws.magnitudes(LETTERS.pow(3), 1));
    let weight = |(gram, quirk): (usize, &i32)| {
        pairs[gram % LETTERS.pow(2)] * quirk * quirk * 26 / (1 + gram % LETTERS) as i32
    };
    let weights: Vec<i32> = quirks.iter().enumerate().map(weight).collect();
    let mut text = vec![0, 1];
    for at in 2..length {
        let row = &weights[(text[at - 2] * LETTERS + text[at - 1]) * LETTERS..][..LETTERS];
        let mut ticket = draws.integers(1, 1..=row.iter().sum())[0];
        text.extend(row.iter().position(|weight| {
            ticket -= weight;
            ticket <= 0
        }));
    }
    (weights, text)
}

/// The key to a substitution cipher: how surprising the deciphered trigrams are, in eighths of a bit.
pub fn cipher(length: usize) -> Problem {
    let (weights, text) = language(length);
    let surprises = |row: &[i32]| -> Vec<u8> {
        let all = f64::from(row.iter().sum::<i32>());
        row.iter().map(|&weight| (8.0 * (all / f64::from(weight)).log2()).round() as u8).collect()
    };
    let surprise: Vec<u8> = weights.chunks(LETTERS).flat_map(surprises).collect();
    let secret = Draws::new(206).order(LETTERS);
    let message: Vec<usize> = text.iter().map(|&letter| secret[letter]).collect();
    Problem::permutation(format!("cipher-{length}"), LETTERS, move |key| {
        let gram = |three: &[usize]| three.iter().fold(0, |gram, &sign| gram * LETTERS + key[sign]);
        f64::from(message.array_windows::<3>().map(|w| u32::from(surprise[gram(w)])).sum::<u32>())
    })
}

/// Containers in a ship's stacks, from the bottom up. One that lies above an earlier port's costs
/// 10, and one that lies on a lighter one 1. No stack may be too heavy, nor the ship out of trim.
pub fn stowage(stacks: usize) -> Problem {
    const TIERS: usize = 6;
    let (mut draws, count) = (Draws::new(207), stacks * TIERS);
    let (ports, weights) = (draws.integers(count, 1..=12), draws.integers(count, 3..=30));
    let limit = weights.iter().sum::<i32>() * 11 / (10 * stacks as i32);
    Problem::permutation(format!("stowage-{count}"), count, move |slots| {
        let (mut handling, mut excess, mut moment) = (0, 0, 0);
        for (stack, containers) in slots.chunks(TIERS).enumerate() {
            let (mut earliest, mut below, mut load) = (i32::MAX, i32::MAX, 0);
            for &container in containers {
                let (port, weight) = (ports[container], weights[container]);
                handling += 10 * i32::from(port > earliest) + i32::from(weight > below);
                (earliest, below, load) = (earliest.min(port), weight, load + weight);
            }
            excess += (load - limit).max(0);
            moment += load * (2 * stack as i32 + 1 - stacks as i32);
        }
        constrained(handling, excess + (moment.abs() / stacks as i32 - 10).max(0))
    })
}

#[cfg(test)]
mod tests {
    use super::super::super::generate::tests::{list_cost, order_value};
    use super::*;

    #[test]
    fn turning_a_rotor_keeps_its_imbalance() {
        let imbalance = |order: [usize; 4]| order_value(&rotor(4), &order);
        assert_eq!(imbalance([0, 1, 2, 3]), imbalance([1, 2, 3, 0]));
        assert_ne!(imbalance([0, 1, 2, 3]), imbalance([1, 0, 2, 3]));
    }

    #[test]
    fn five_vertices_all_linked_have_five_crossings_and_a_full_factor() {
        assert_eq!(order_value(&crossings(5), &[3, 0, 4, 1, 2]), 5.0);
        assert_eq!(order_value(&fill_in(5), &[3, 0, 4, 1, 2]), 10.0);
    }

    #[test]
    fn a_variable_with_none_before_it_has_no_parents() {
        assert_eq!(order_value(&bayesian_network(9), &[4]), 0.0);
        assert!(order_value(&bayesian_network(9), &Vec::from_iter(0..9)) > 0.0);
    }

    #[test]
    fn the_true_key_is_far_less_surprising_than_a_wrong_one() {
        let (secret, mut key) = (Draws::new(206).order(LETTERS), [0; LETTERS]);
        (0..LETTERS).for_each(|letter| key[secret[letter]] = letter);
        assert!(1.5 * order_value(&cipher(300), &key) < order_value(&cipher(300), &secret));
    }

    #[test]
    fn a_stack_with_the_last_port_lowest_needs_no_shifting() {
        let (ports, mut stack) = (Draws::new(207).integers(6, 1..=12), [0, 1, 2, 3, 4, 5]);
        stack.sort_by_key(|&container| ports[container]);
        assert!(list_cost(&stowage(1), &stack).value() >= 10.0);
        stack.reverse();
        assert!(list_cost(&stowage(1), &stack).value() < 10.0);
    }
}
