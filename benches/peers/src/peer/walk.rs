//! A walk by textbook moves on any problem, with the type of its points hidden.

use std::borrow::Borrow;

use microbat::{Constrained, Rng};

use super::moves::{self, Neighbourhood};
use crate::problems::{Function, Objective, Problem};

const ORDER_AND_INTEGER_MOVES: [(&str, &str); 7] = [
    ("swap", "reset"),
    ("insert", "reset"),
    ("swap or insert", "reset or swap"),
    ("reverse", "reset"),
    ("any of four", "reset"),
    ("swap or insert", "step"),
    ("swap or insert", "step or reset"),
];
const BIT_AND_REAL_MOVES: [(&str, &str); 4] = [
    ("one flip", "a tenth"),
    ("one flip", "any scale"),
    ("flip or exchange", "a tenth"),
    ("flip or exchange", "any scale"),
];

pub trait Walk {
    /// The names of the moves.
    fn moves(&self) -> Vec<String>;

    /// Evaluates the point on which the walk stands.
    fn cost(&self) -> Constrained<f64>;

    /// Evaluates a neighbour by the move with this index.
    fn propose(&mut self, step: usize, rng: &mut Rng) -> Constrained<f64>;

    /// Goes to the neighbour last proposed.
    fn accept(&mut self);
}

/// A walk from a random point.
pub fn start<'a>(problem: &'a Problem, rng: &mut Rng) -> Box<dyn Walk + 'a> {
    let size = problem.size;
    match &problem.objective {
        Objective::Permutation(f) => boxed(moves::permutations(size, rng), f),
        Objective::Bits(f) => boxed(moves::bits(size, rng), f),
        Objective::Integers(space, f) => boxed(moves::integers(space, rng), f),
        Objective::Subset(items, f) => boxed(moves::subsets(*items, size, rng), f),
        Objective::OrderAndIntegers(space, f) => {
            let (order, genes) = (moves::permutations(size, rng), moves::integers(space, rng));
            boxed(moves::pair(order, genes, &ORDER_AND_INTEGER_MOVES), f)
        }
        Objective::BitsAndReals(space, f) => {
            let (bits, reals) = (moves::bits(size, rng), moves::reals(space, rng));
            boxed(moves::pair(bits, reals, &BIT_AND_REAL_MOVES), f)
        }
        Objective::User(space, f) => boxed(moves::user(space, rng), f),
    }
}

fn boxed<'a, P: Borrow<Q> + Clone + PartialEq + 'a, Q: ?Sized>(
    Neighbourhood { start, moves }: Neighbourhood<'a, P>,
    function: &'a Function<Q>,
) -> Box<dyn Walk + 'a> {
    Box::new(Walker { next: start.clone(), point: start, moves, function })
}

struct Walker<'a, P, Q: ?Sized> {
    point: P,
    next: P,
    moves: Vec<(String, moves::Change<'a, P>)>,
    function: &'a Function<Q>,
}

impl<P: Borrow<Q> + Clone + PartialEq, Q: ?Sized> Walk for Walker<'_, P, Q> {
    fn moves(&self) -> Vec<String> {
        self.moves.iter().map(|(name, _)| name.clone()).collect()
    }

    fn cost(&self) -> Constrained<f64> {
        (self.function)(self.point.borrow())
    }

    fn propose(&mut self, step: usize, rng: &mut Rng) -> Constrained<f64> {
        self.next.clone_from(&self.point);
        // A move that changes nothing is drawn again, and not paid for.
        for _ in 0..16 {
            (self.moves[step].1)(&mut self.next, rng);
            if self.next != self.point {
                break;
            }
        }
        (self.function)(self.next.borrow())
    }

    fn accept(&mut self) {
        std::mem::swap(&mut self.point, &mut self.next);
    }
}
