//! Problems on users' spaces, all minimised.

use std::array::from_fn;

use microbat::Rng;

use super::super::generate::Draws;
use super::super::user_space::Kind;
use super::super::{Problem, UserSpace};
use super::word;

/// A tree is in postfix form: a species by its number, or `JOIN` for the ancestor of the last two.
const SPECIES: usize = 40;
const JOIN: usize = SPECIES;
const TREE_KINDS: [Kind; 3] = [
    ("swap species", |tree, rng| {
        let (a, b) = rng.pair(SPECIES);
        tree.iter_mut().filter(|node| [a, b].contains(node)).for_each(|node| *node ^= a ^ b);
    }),
    ("interchange neighbours", |tree, rng| regraft(tree, 3, rng)),
    ("prune and regraft", |tree, rng| regraft(tree, 2 * SPECIES, rng)),
];

/// Where the subtree that ends at `root` starts.
fn subtree_start(tree: &[usize], root: usize) -> usize {
    let mut wanted = 1;
    let complete = |&node: &usize| {
        wanted += if node == JOIN { 1 } else { -1 };
        wanted == 0
    };
    tree[..=root].iter().rposition(complete).expect("the tree is whole")
}

/// Cuts out a subtree with its parent, and joins it to a node at most `reach` places away.
fn regraft(tree: &mut [usize], reach: usize, rng: &mut Rng) {
    let root = rng.below(tree.len() - 1);
    let start = subtree_start(tree, root);
    let mut above = 0;
    let is_parent = |&node: &usize| {
        above += if node == JOIN { -1 } else { 1 };
        node == JOIN && above <= 0
    };
    let parent = root + 1 + tree[root + 1..].iter().position(is_parent).expect("it is no root");
    // The subtree and its parent go to the end, and from there to just after their new sibling.
    let moved = root - start + 2;
    tree[start..].rotate_left(moved - 1);
    tree[parent + 1 - moved..].rotate_left(1);
    let (first, last) = (start.saturating_sub(reach), (start + reach).min(tree.len() - moved));
    tree[first + rng.below(last - first) + 1..].rotate_right(moved);
}

/// The fewest mutations, by Fitch's rule, with which a family tree explains 128 sites of DNA.
pub fn parsimony() -> Problem {
    let mut draws = Draws::new(261);
    let mut genomes = vec![draws.integers(128, 0..=3)];
    while genomes.len() < SPECIES {
        let parent = draws.distinct(1, genomes.len())[0];
        genomes.push(genomes[parent].clone());
        for child in [parent, genomes.len() - 1] {
            for site in draws.distinct(24, 128) {
                genomes[child][site] = draws.integers(1, 0..=3)[0];
            }
        }
    }
    let sites_with =
        |genome: &[i32], base| (0..128).map(|at| u128::from(genome[at] == base) << at).sum();
    let leaves: Vec<[u128; 4]> =
        genomes.iter().map(|genome| [0, 1, 2, 3].map(|base| sites_with(genome, base))).collect();
    let space = UserSpace::new(&TREE_KINDS, |rng| {
        let mut tree: Vec<usize> = (0..SPECIES).chain([JOIN; SPECIES - 1]).collect();
        rng.shuffle(&mut tree[..SPECIES]);
        (0..200).for_each(|_| regraft(&mut tree, 2 * SPECIES, rng));
        tree
    });
    Problem::user(format!("parsimony-{SPECIES}"), space, move |tree| {
        let (mut stack, mut depth, mut mutations) = ([[0; 4]; SPECIES], 0, 0);
        for &node in tree {
            if node == JOIN {
                depth -= 1;
                let (a, b) = (stack[depth - 1], stack[depth]);
                let apart = !(0..4).fold(0, |shared, base| shared | a[base] & b[base]);
                stack[depth - 1] = from_fn(|i| a[i] & b[i] | (a[i] | b[i]) & apart);
                mutations += u128::count_ones(apart);
            } else {
                stack[depth] = leaves[node];
                depth += 1;
            }
        }
        f64::from(mutations)
    })
}

/// A decision tree is a heap of splits, each a feature times `LEVELS` plus a threshold.
const SPLITS: usize = 15;
const FEATURES: usize = 12;
const LEVELS: usize = 32;

/// The samples, of 512, that a tree of four levels gets wrong when each leaf follows its majority.
pub fn decision_tree() -> Problem {
    const WORDS: usize = 8;
    let kinds: [Kind; 3] = [
        ("new split", |tree, rng| tree[rng.below(SPLITS)] = rng.below(FEATURES * LEVELS)),
        ("nudge a threshold", |tree, rng| {
            let split = &mut tree[rng.below(SPLITS)];
            let level = (*split % LEVELS + rng.below(5)).saturating_sub(2).min(LEVELS - 1);
            *split = *split / LEVELS * LEVELS + level;
        }),
        ("swap with the parent", |tree, rng| {
            let child = 1 + rng.below(SPLITS - 1);
            tree.swap(child, (child - 1) / 2);
        }),
    ];
    let space =
        UserSpace::new(&kinds, |rng| (0..SPLITS).map(|_| rng.below(FEATURES * LEVELS)).collect());
    let samples = Draws::new(262).integers(64 * WORDS * FEATURES, 0..=LEVELS as i32 - 1);
    let those = |test: &dyn Fn(&[i32]) -> bool| -> [u64; WORDS] {
        from_fn(|w| word((0..64).filter(|i| test(&samples[(64 * w + i) * FEATURES..]))))
    };
    let positive = those(&|x| (x[0] + x[1] > 30) != (x[2] * x[3] > 150 + 12 * (x[4] - x[5])));
    let passing: Vec<_> = (0..FEATURES * LEVELS)
        .map(|split| those(&|x| x[split / LEVELS] <= (split % LEVELS) as i32))
        .collect();
    Problem::user(format!("decisiontree-{SPLITS}"), space, move |tree| {
        let mut reaching = [[u64::MAX; WORDS]; 2 * SPLITS + 1];
        for (node, &split) in tree.iter().enumerate() {
            reaching[2 * node + 1] = from_fn(|w| reaching[node][w] & passing[split][w]);
            reaching[2 * node + 2] = from_fn(|w| reaching[node][w] & !passing[split][w]);
        }
        let minority = |leaf: &[u64; WORDS]| {
            let count =
                |flip: u64| (0..WORDS).map(|w| (leaf[w] & (positive[w] ^ flip)).count_ones()).sum();
            u32::min(count(0), count(u64::MAX))
        };
        f64::from(reaching[SPLITS..].iter().map(minority).sum::<u32>())
    })
}

/// A Latin hypercube is a permutation of the levels for each factor.
const RUNS: usize = 24;
const FACTORS: usize = 5;

fn any_factor<'a>(design: &'a mut [usize], rng: &mut Rng) -> &'a mut [usize] {
    &mut design[RUNS * rng.below(FACTORS)..][..RUNS]
}

/// How badly a design fills its space: Morris and Mitchell's criterion, with the power 8.
pub fn hypercube() -> Problem {
    let kinds: [Kind; 3] = [
        ("swap any levels", |design, rng| {
            let (a, b) = rng.pair(RUNS);
            any_factor(design, rng).swap(a, b);
        }),
        ("swap adjacent levels", |design, rng| {
            let low = rng.below(RUNS - 1);
            let pair = any_factor(design, rng).iter_mut().filter(|l| [low, low + 1].contains(l));
            pair.for_each(|level| *level ^= low ^ (low + 1));
        }),
        ("redraw a factor", |design, rng| {
            let levels = any_factor(design, rng);
            rng.shuffle(levels);
        }),
    ];
    let space = UserSpace::new(&kinds, |rng| {
        let mut design: Vec<usize> = (0..FACTORS * RUNS).map(|at| at % RUNS).collect();
        design.chunks_mut(RUNS).for_each(|levels| rng.shuffle(levels));
        design
    });
    let crowding: Vec<f64> = (0..FACTORS * RUNS * RUNS).map(|d| (d as f64).powi(-4)).collect();
    Problem::user(format!("hypercube-{RUNS}x{FACTORS}"), space, move |design| {
        let factors: [[i16; RUNS]; FACTORS] = from_fn(|f| from_fn(|r| design[f * RUNS + r] as i16));
        let mut total = 0.0;
        for run in 1..RUNS {
            let mut squares = [0; RUNS];
            for levels in &factors {
                squares
                    .iter_mut()
                    .zip(levels)
                    .for_each(|(sum, l)| *sum += (l - levels[run]).pow(2));
            }
            total += squares[..run].iter().map(|&square| crowding[square as usize]).sum::<f64>();
        }
        1000.0 * total.sqrt().sqrt().sqrt()
    })
}

#[cfg(test)]
mod tests {
    use super::super::super::generate::tests::order_value;
    use super::*;

    #[test]
    fn moves_keep_a_tree_whole() {
        let (mut tree, rng) =
            (Vec::from_iter((0..SPECIES).chain([JOIN; SPECIES - 1])), &mut Rng::new(1));
        let nodes = tree.clone();
        for (name, change) in TREE_KINDS.iter().cycle().take(600) {
            change(&mut tree, rng);
            assert_eq!(subtree_start(&tree, tree.len() - 1), 0, "{name}");
        }
        tree.sort_unstable();
        assert_eq!(tree, nodes);
    }

    #[test]
    fn a_species_differs_from_others_but_not_from_itself() {
        let mutations = |tree: &[usize]| order_value(&parsimony(), tree);
        assert_eq!(mutations(&[3, 3, JOIN]), 0.0);
        assert!(mutations(&[3, 5, JOIN]) > 0.0);
        assert_eq!(mutations(&[3, 3, JOIN, 5, JOIN]), mutations(&[5, 3, JOIN]));
    }

    #[test]
    fn splits_on_the_features_that_matter_beat_none() {
        let by_level = from_fn::<_, SPLITS, _>(|node| (node + 1).ilog2() as usize * LEVELS + 14);
        let errors = |tree: [usize; SPLITS]| order_value(&decision_tree(), &tree);
        assert!(errors(by_level) < 0.8 * errors([LEVELS - 1; SPLITS]));
    }

    #[test]
    fn runs_on_a_diagonal_are_crowded() {
        let design = |steps: [usize; FACTORS]| {
            let levels = steps.iter().flat_map(|step| (0..RUNS).map(move |run| run * step % RUNS));
            order_value(&hypercube(), &levels.collect::<Vec<_>>())
        };
        assert!(design([1; FACTORS]) > 2.0 * design([1, 5, 7, 11, 13]));
    }
}
