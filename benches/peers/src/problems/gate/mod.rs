//! Families that were written without sight of the optimizer. `.ci/quality` fails if their score falls.

mod bits;
mod integers;
mod labels;
mod mixed;
mod permutations;
mod subsets;
mod user;

use super::families::families;
use super::{Family, Set::Gate};

pub const FAMILIES: &[Family] = families! {
    Gate "rotor-balancing" [permutations::rotor(48)]
    Gate "graph-drawing" [permutations::crossings(44)]
    Gate "elimination-order" [permutations::fill_in(64)]
    Gate "structure-learning" [permutations::bayesian_network(60)]
    Gate "cryptanalysis" [permutations::cipher(300)]
    Gate "stowage" [permutations::stowage(16)]
    Gate "index-selection" [bits::indexes(120)]
    Gate "network-design" [bits::steiner_tree(60, 150)]
    Gate "wind-farm" [bits::wind_farm()]
    Gate "segmentation" [bits::change_points(300)]
    Gate "phasing" [bits::haplotype(160)]
    Gate "pipe-sizing" [integers::pipes(70)]
    Gate "reservoirs" [integers::cascade(24)]
    Gate "pricing" [integers::prices(30)]
    Gate "stock-policy" [integers::replenishment()]
    Gate "protein-folding" [labels::folding(60)]
    Gate "covering-array" [labels::pairwise_tests(15, 11)]
    Gate "codon-choice" [labels::codons(150)]
    Gate "logic-synthesis" [labels::adder()]
    Gate "optimal-design" [subsets::d_optimal(400, 14)]
    Gate "diagnosis" [subsets::probes(300, 12)]
    Gate "pack-sizes" [subsets::pack_sizes(6)]
    Gate "edge-matching" [mixed::tiles(7)]
    Gate "coating" [mixed::coating(12)]
    Gate "phylogeny" [user::parsimony()]
    Gate "decision-tree" [user::decision_tree()]
    Gate "latin-hypercube" [user::hypercube()]
};

/// The positions of the ones in a word.
fn members(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        lowest
    })
}

/// The word with ones at these positions.
fn word(positions: impl IntoIterator<Item = usize>) -> u64 {
    positions.into_iter().fold(0, |set, position| set | 1 << position)
}

/// The neighbours of each of at most 64 vertices.
fn adjacency(edges: impl IntoIterator<Item = (usize, usize)>) -> [u64; 64] {
    let mut neighbours = [0; 64];
    for (u, v) in edges {
        neighbours[u] |= 1 << v;
        neighbours[v] |= 1 << u;
    }
    neighbours
}
