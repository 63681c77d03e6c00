//! Orderings in which some items must come before others.

mod aim;
mod freedom;
mod graph;

use super::forward::forward;
use super::permutation::breed::segment;
use super::permutation::{graft_window, positions};
use super::{Cardinality, ItemPair, MAX_SIZE, PermutationMove, PermutationSpace, SearchSpace};
use super::{flight, hash_words};
use crate::error::ensure_within;
use crate::{Error, Result, Rng};
use aim::KINDS;
use freedom::Freedom;
use graph::Graph;

/// The most pairs, counted with their repeats.
const MOST_PAIRS: usize = 100_000_000;

/// An error names at most so many items of a cycle.
const MOST_NAMED: usize = 20;

/// The orders of `0..n` in which, for each pair `(a, b)`, `a` comes somewhere before `b`: the tasks
/// of a project, the steps of an assembly, pickups and their deliveries. A point is a `[usize]`.
///
/// Its move is a [`PermutationMove`] that takes no item past one that it is paired with. Samples
/// reach every order, but not equally often.
///
/// ```
/// use microbat::prelude::*;
///
/// // Job 1 is the shortest, but must wait for job 2, as job 3 must for job 0.
/// let (hours, space) = ([4, 1, 3, 2], PrecedenceSpace::new(4, [(2, 1), (0, 3)]));
/// let waiting = |order: &[usize]| -> usize {
///     order.iter().rev().enumerate().map(|(behind, &job)| behind * hours[job]).sum()
/// };
/// assert_eq!(optimize(waiting, space, Hybrid::default())?.best(), [2, 1, 0, 3]);
/// # Ok::<(), microbat::Error>(())
/// ```
///
/// The operators of a plain [`PermutationSpace`] would break the precedences, so they do not compile:
///
/// ```compile_fail,E0277
/// use microbat::prelude::*;
///
/// let genetic = GeneticAlgorithm::default().mutation(microbat::operators::SwapMutation);
/// optimize(|order: &[usize]| order[1], PrecedenceSpace::new(5, [(0, 2)]), genetic);
/// ```
///
/// # Panics
/// If a tracker suggests a move that breaks a precedence. A search reports that as [`Error::Panic`].
#[derive(Clone, Debug, PartialEq)]
pub struct PrecedenceSpace {
    items: usize,
    graph: Graph,
    freedom: Freedom,
    /// What is wrong with the pairs, if anything. The graph is then empty.
    flaw: Option<Flaw>,
}

#[derive(Clone, Debug, PartialEq)]
enum Flaw {
    TooMany,
    OutOfRange([usize; 2]),
    Cycle(Vec<usize>),
}

impl PrecedenceSpace {
    /// The orders of `items` items, at most [`MAX_SIZE`], that keep all `pairs`, of which there may
    /// be 100 million. A pair may be repeated, or follow from others.
    pub fn new(items: usize, pairs: impl IntoIterator<Item: ItemPair>) -> Self {
        // `validate` refuses an absurd size, which must not be allocated first.
        let sorted = sort(
            if items <= MAX_SIZE { items } else { 0 },
            &mut pairs.into_iter().map(|pair| pair.items()),
        );
        let (graph, order, flaw) = match sorted {
            Ok((graph, order)) => (graph, order, None),
            Err(flaw) => (Graph::new(0, Vec::new()), Vec::new(), Some(flaw)),
        };
        Self { items, freedom: Freedom::new(&graph, &order), graph, flaw }
    }

    /// The items of a cycle, if the pairs have one: each must come before the next, and the last
    /// before the first. A search refuses such a space; this lets you name the items in your own terms.
    pub fn cycle(&self) -> Option<&[usize]> {
        match &self.flaw {
            Some(Flaw::Cycle(cycle)) => Some(cycle),
            _ => None,
        }
    }

    /// The space of all orders, which measures and hashes points as this one does.
    fn whole(&self) -> PermutationSpace {
        PermutationSpace::new(self.items)
    }
}

/// The graph of the `pairs`, and one order that keeps them.
fn sort(
    items: usize,
    pairs: &mut dyn Iterator<Item = [usize; 2]>,
) -> Result<(Graph, Vec<usize>), Flaw> {
    let mut checked = Vec::new();
    for pair in pairs {
        if pair.iter().any(|&item| item >= items) {
            return Err(Flaw::OutOfRange(pair));
        }
        if checked.len() == MOST_PAIRS {
            return Err(Flaw::TooMany);
        }
        checked.push(pair.map(|item| item as u32));
    }
    let graph = Graph::new(items, checked);
    let order = graph.random_order(&mut Rng::new(0));
    match graph.cycle(&order) {
        Some(cycle) => Err(Flaw::Cycle(cycle)),
        None => Ok((graph, order)),
    }
}

/// A cycle in words, such as `1 before 4 before 1`.
fn spell(cycle: &[usize]) -> String {
    let mut names = Vec::from_iter(cycle.iter().take(MOST_NAMED).map(usize::to_string));
    if cycle.len() > MOST_NAMED {
        names.push(format!("{} more", cycle.len() - MOST_NAMED));
    }
    names.push(cycle[0].to_string());
    names.join(" before ")
}

impl SearchSpace for PrecedenceSpace {
    type Point = [usize];
    type Move = PermutationMove;
    type Memory = ();

    forward!(whole: size, undo, fingerprint, distance, move_key, moved_variables);

    fn sample(&self, rng: &mut Rng) -> Vec<usize> {
        self.graph.random_order(rng)
    }

    /// An insertion, a swap or a move of a block, of any kind that the space offers.
    fn draw_move(&self, point: &[usize], step: &mut PermutationMove, rng: &mut Rng) {
        self.aim_move(rng.below(KINDS.len()), point, &mut (), step, rng);
    }

    fn apply(&self, point: &mut [usize], step: &mut PermutationMove) {
        assert!(aim::is_allowed(&self.graph, point, *step), "{step:?} would break a precedence");
        step.apply(point);
    }

    fn validate(&self) -> Result<()> {
        ensure_within("size", self.items, 0..=MAX_SIZE)?;
        let (found, expected) = match &self.flaw {
            None => return Ok(()),
            Some(Flaw::TooMany) => ("too long".into(), format!("at most {MOST_PAIRS} pairs")),
            Some(Flaw::OutOfRange([a, b])) => {
                (format!("({a}, {b})"), format!("of items below {}", self.items))
            }
            Some(Flaw::Cycle(cycle)) => (spell(cycle), "free of cycles".into()),
        };
        Err(Error::setting("pairs", found, expected))
    }

    fn fault(&self, point: &[usize]) -> Option<String> {
        self.whole().fault(point).or_else(|| {
            let position = positions(point);
            let [first, second] = self.graph.pairs().find(|&[a, b]| position[a] > position[b])?;
            Some(format!("item {first} must come before item {second}"))
        })
    }

    fn describe(&self) -> String {
        let pairs = hash_words(self.graph.pairs().flatten().map(|item| item as u64));
        format!("permutations of {} with precedences {pairs:016x}", self.items)
    }

    /// Known only if few items are free to move, or if there are no pairs among them.
    fn cardinality(&self) -> Cardinality {
        self.freedom.cardinality
    }

    fn branching(&self) -> usize {
        (self.freedom.mean_room / 2).max(2)
    }

    fn move_kinds(&self) -> usize {
        KINDS.len()
    }

    fn move_name(&self, kind: usize) -> String {
        let (shape, aim, _) = KINDS[kind % KINDS.len()];
        format!("{shape:?} ({aim:?})").to_lowercase()
    }

    fn move_bias(&self, kind: usize) -> f64 {
        KINDS[kind % KINDS.len()].2
    }

    fn aim_move(
        &self,
        kind: usize,
        point: &[usize],
        (): &mut (),
        step: &mut PermutationMove,
        rng: &mut Rng,
    ) {
        *step = aim::aim(kind, &self.graph, &self.freedom.open_positions, point, rng);
    }

    /// Each item goes that share of the way to its position in `target`. Two items that both orders
    /// agree on never pass each other.
    fn approach(&self, point: &mut [usize], target: &[usize], share: f64, _: &mut Rng) {
        let (ours, theirs, share) = (positions(point), positions(target), share.clamp(0.0, 1.0));
        let place = |item: usize| (1.0 - share) * ours[item] as f64 + share * theirs[item] as f64;
        point.sort_by(|&a, &b| place(a).total_cmp(&place(b)));
    }

    /// Hartmann's two-point crossover: the child begins as `a`, goes on with the first items of `b`
    /// that it lacks, and ends with the rest in the order of `a`.
    fn crossover(&self, a: &[usize], b: &[usize], rng: &mut Rng) -> Vec<usize> {
        let middle = segment(a.len(), rng);
        let (mut child, mut is_taken) = (Vec::with_capacity(a.len()), vec![false; a.len()]);
        for (parent, length) in [(a, middle.start), (b, middle.end), (a, a.len())] {
            for &item in parent {
                if child.len() < length && !is_taken[item] {
                    is_taken[item] = true;
                    child.push(item);
                }
            }
        }
        child
    }

    /// Puts the items of a window in the order that the donor has them in.
    fn graft(&self, point: &mut [usize], donor: &[usize], _: &[&[usize]], rng: &mut Rng) {
        if point.len() > 1 {
            graft_window(point, donor, rng);
        }
    }

    /// As on [permutations](PermutationSpace::fly).
    fn fly(
        &self,
        bat: &[usize],
        _: &mut Vec<f64>,
        best: &[usize],
        _: f64,
        _: f64,
        rng: &mut Rng,
    ) -> Vec<Vec<usize>> {
        flight::to_neighbours(self, bat, best, rng)
    }
}
