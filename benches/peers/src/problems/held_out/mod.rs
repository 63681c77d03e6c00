//! Families for the final verdict alone. Whoever tunes an optimizer should not read this folder.

mod bits;
mod integers;
mod labels;
mod mixed;
mod permutations;
mod subsets;
mod user;

use super::families::families;
use super::{Family, Set::HeldOut};

pub const FAMILIES: &[Family] = families! {
    HeldOut "rotor-balancing" [permutations::rotor(48)]
    HeldOut "graph-drawing" [permutations::crossings(44)]
    HeldOut "elimination-order" [permutations::fill_in(64)]
    HeldOut "structure-learning" [permutations::bayesian_network(60)]
    HeldOut "cryptanalysis" [permutations::cipher(300)]
    HeldOut "stowage" [permutations::stowage(16)]
    HeldOut "index-selection" [bits::indexes(120)]
    HeldOut "network-design" [bits::steiner_tree(60, 150)]
    HeldOut "wind-farm" [bits::wind_farm()]
    HeldOut "segmentation" [bits::change_points(300)]
    HeldOut "phasing" [bits::haplotype(160)]
    HeldOut "pipe-sizing" [integers::pipes(70)]
    HeldOut "reservoirs" [integers::cascade(24)]
    HeldOut "pricing" [integers::prices(30)]
    HeldOut "stock-policy" [integers::replenishment()]
    HeldOut "protein-folding" [labels::folding(60)]
    HeldOut "covering-array" [labels::pairwise_tests(15, 11)]
    HeldOut "codon-choice" [labels::codons(150)]
    HeldOut "logic-synthesis" [labels::adder()]
    HeldOut "optimal-design" [subsets::d_optimal(400, 14)]
    HeldOut "diagnosis" [subsets::probes(300, 12)]
    HeldOut "pack-sizes" [subsets::pack_sizes(6)]
    HeldOut "edge-matching" [mixed::tiles(7)]
    HeldOut "coating" [mixed::coating(12)]
    HeldOut "phylogeny" [user::parsimony()]
    HeldOut "decision-tree" [user::decision_tree()]
    HeldOut "latin-hypercube" [user::hypercube()]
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
