//! The textbook moves of each kind of space.
//!
//! They owe nothing to microbat's own moves, so a change to those leaves the records valid.

use std::ops::RangeInclusive;
use std::rc::Rc;

use microbat::{IntegerSpace, RealSpace, Rng, SearchSpace};

use crate::problems::UserSpace;

pub type Change<'a, P> = Rc<dyn Fn(&mut P, &mut Rng) + 'a>;

/// A random start, and the named moves of which an annealer uses one.
pub struct Neighbourhood<'a, P> {
    pub start: P,
    pub moves: Vec<(String, Change<'a, P>)>,
}

impl<'a, P: 'a> Neighbourhood<'a, P> {
    fn new(start: P) -> Self {
        Self { start, moves: Vec::new() }
    }

    fn with(mut self, name: &str, change: impl Fn(&mut P, &mut Rng) + 'a) -> Self {
        self.moves.push((name.into(), Rc::new(change)));
        self
    }

    /// Adds a move that is one of two, by an even chance.
    fn with_either(
        self,
        name: &str,
        first: impl Fn(&mut P, &mut Rng) + 'a,
        second: impl Fn(&mut P, &mut Rng) + 'a,
    ) -> Self {
        self.with(name, move |p, rng| if rng.chance(0.5) { first(p, rng) } else { second(p, rng) })
    }
}

fn swap<T>(items: &mut [T], rng: &mut Rng) {
    let (a, b) = rng.pair(items.len());
    items.swap(a, b);
}

fn insert(order: &mut [usize], rng: &mut Rng) {
    match rng.pair(order.len()) {
        (from, to) if from < to => order[from..=to].rotate_left(1),
        (from, to) => order[to..=from].rotate_right(1),
    }
}

fn stretch<'o>(order: &'o mut [usize], rng: &mut Rng) -> &'o mut [usize] {
    let (a, b) = rng.pair(order.len());
    &mut order[a.min(b)..=a.max(b)]
}

pub fn permutations<'a>(size: usize, rng: &mut Rng) -> Neighbourhood<'a, Vec<usize>> {
    let mut start: Vec<usize> = (0..size).collect();
    rng.shuffle(&mut start);
    Neighbourhood::new(start)
        .with("swap", |order, rng| swap(order, rng))
        .with("insert", |order, rng| insert(order, rng))
        .with("reverse", |order, rng| stretch(order, rng).reverse())
        .with_either("swap or insert", |o, rng| swap(o, rng), |o, rng| insert(o, rng))
        .with("any of four", |order, rng| match rng.below(4) {
            0 => swap(order, rng),
            1 => insert(order, rng),
            2 => stretch(order, rng).reverse(),
            _ => {
                let blocks = stretch(order, rng);
                blocks.rotate_left(1 + rng.below(blocks.len() - 1));
            }
        })
}

fn flip(bits: &mut [bool], rng: &mut Rng) {
    bits[rng.below(bits.len())] ^= true;
}

pub fn bits<'a>(size: usize, rng: &mut Rng) -> Neighbourhood<'a, Vec<bool>> {
    Neighbourhood::<Vec<bool>>::new((0..size).map(|_| rng.chance(0.5)).collect())
        .with("one flip", |bits, rng| flip(bits, rng))
        .with("a few flips", |bits, rng| {
            flip(bits, rng);
            while rng.chance(0.5) {
                flip(bits, rng);
            }
        })
        .with_either(
            "flip or exchange",
            |bits, rng| flip(bits, rng),
            |bits, rng| {
                let mut pairs = (0..64).map(|_| rng.pair(bits.len()));
                if let Some((a, b)) = pairs.find(|&(a, b)| bits[a] != bits[b]) {
                    bits.swap(a, b);
                }
            },
        )
}

fn any_within(range: &RangeInclusive<i64>, rng: &mut Rng) -> i64 {
    range.start() + rng.below((range.end() - range.start()) as usize + 1) as i64
}

pub fn integers<'a>(space: &'a IntegerSpace, rng: &mut Rng) -> Neighbourhood<'a, Vec<i64>> {
    let bounds = space.bounds();
    let set = |genes: &mut Vec<i64>, gene: usize, value: i64| {
        genes[gene] = value.clamp(*bounds[gene].start(), *bounds[gene].end());
    };
    let reset = |genes: &mut Vec<i64>, rng: &mut Rng| {
        let gene = rng.below(genes.len());
        genes[gene] = any_within(&bounds[gene], rng);
    };
    let trade = move |genes: &mut Vec<i64>, rng: &mut Rng| {
        let (a, b) = rng.pair(genes.len());
        let (of_a, of_b) = (genes[a], genes[b]);
        set(genes, a, of_b);
        set(genes, b, of_a);
    };
    let step = move |genes: &mut Vec<i64>, rng: &mut Rng| {
        let gene = rng.below(genes.len());
        let value = genes[gene] + if rng.chance(0.5) { 1 } else { -1 };
        set(genes, gene, value);
    };
    let two_steps =
        move |genes: &mut Vec<i64>, rng: &mut Rng| (0..2).for_each(|_| step(genes, rng));
    let all = Neighbourhood::new(bounds.iter().map(|range| any_within(range, rng)).collect())
        .with("reset", reset)
        .with_either("reset or swap", reset, trade);
    if space.is_categorical(0) {
        return all;
    }
    // Each doubling of the distance, up to half of the range, is as likely as any other.
    let stride = move |genes: &mut Vec<i64>, rng: &mut Rng| {
        let gene = rng.below(genes.len());
        let half = (bounds[gene].end() - bounds[gene].start()) as f64 / 2.0;
        let length = (half + 1.0).powf(rng.unit()) as i64;
        let value = genes[gene] + if rng.chance(0.5) { length } else { -length };
        set(genes, gene, value);
    };
    all.with("step", step)
        .with("stride", stride)
        .with_either("step or reset", step, reset)
        .with_either("one or two steps", step, two_steps)
}

pub fn subsets<'a>(items: usize, size: usize, rng: &mut Rng) -> Neighbourhood<'a, Vec<usize>> {
    let exchange = move |chosen: &mut Vec<usize>, rng: &mut Rng| {
        let mut draws = std::iter::repeat_with(|| rng.below(items));
        let joining = draws.find(|item| !chosen.contains(item)).expect("the draws never end");
        chosen.remove(rng.below(size));
        chosen.insert(chosen.partition_point(|&item| item < joining), joining);
    };
    let near = move |chosen: &mut Vec<usize>, rng: &mut Rng| {
        let place = rng.below(size);
        let joining = (chosen[place] + rng.below(17)).saturating_sub(8).min(items - 1);
        if !chosen.contains(&joining) {
            chosen[place] = joining;
            chosen.sort_unstable();
        }
    };
    let mut start = permutations(items, rng).start;
    start.truncate(size);
    start.sort_unstable();
    Neighbourhood::new(start)
        .with("exchange", exchange)
        .with_either("any or near exchange", exchange, near)
        .with_either("one or two exchanges", exchange, move |chosen, rng| {
            (0..2).for_each(|_| exchange(chosen, rng));
        })
}

pub fn reals<'a>(space: &'a RealSpace, rng: &mut Rng) -> Neighbourhood<'a, Vec<f64>> {
    let bounds = space.bounds();
    let width = |range: &RangeInclusive<f64>| range.end() - range.start();
    let nudge = move |x: &mut Vec<f64>, share: f64, rng: &mut Rng| {
        let gene = rng.below(x.len());
        let range = &bounds[gene];
        x[gene] =
            (x[gene] + share * width(range) * rng.normal()).clamp(*range.start(), *range.end());
    };
    Neighbourhood::new(bounds.iter().map(|r| r.start() + width(r) * rng.unit()).collect())
        .with("a tenth", move |x, rng| nudge(x, 0.1, rng))
        .with("any scale", move |x, rng| nudge(x, 0.5_f64.powi(1 + rng.below(9) as i32), rng))
}

/// Moves that change one part or the other. All pairs of the parts' moves would be too many, so
/// `pairs` names them.
pub fn pair<'a, A: 'a, B: 'a>(
    first: Neighbourhood<'a, A>,
    second: Neighbourhood<'a, B>,
    pairs: &[(&str, &str)],
) -> Neighbourhood<'a, (A, B)> {
    let mut all = Neighbourhood::new((first.start, second.start));
    for (a_name, a) in &first.moves {
        for (b_name, b) in second.moves.iter().filter(|(b, _)| pairs.contains(&(a_name, b))) {
            let (a, b) = (a.clone(), b.clone());
            all = all.with_either(
                &format!("{a_name} / {b_name}"),
                move |point, rng| a(&mut point.0, rng),
                move |point, rng| b(&mut point.1, rng),
            );
        }
    }
    all
}

/// The space's own even draw, and each of its kinds alone.
pub fn user<'a>(space: &'a UserSpace, rng: &mut Rng) -> Neighbourhood<'a, Vec<usize>> {
    let change = |kind: Option<usize>| {
        move |point: &mut Vec<usize>, rng: &mut Rng| {
            let mut step = Vec::new();
            match kind {
                Some(kind) => space.aim_move(kind, point, &mut (), &mut step, rng),
                None => space.draw_move(point, &mut step, rng),
            }
            space.apply(point, &mut step);
        }
    };
    let all = Neighbourhood::new(space.sample(rng)).with("all kinds", change(None));
    (0..space.move_kinds())
        .fold(all, |all, kind| all.with(space.kind_name(kind), change(Some(kind))))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stays_in<S, P>(space: &S, neighbourhood: Neighbourhood<P>)
    where
        S: SearchSpace,
        P: std::borrow::Borrow<S::Point> + Clone + PartialEq,
    {
        for (name, change) in &neighbourhood.moves {
            let (mut point, mut rng) = (neighbourhood.start.clone(), Rng::new(2));
            for _ in 0..201 {
                change(&mut point, &mut rng);
                assert_eq!(space.fault(point.borrow()), None, "{name}");
            }
            assert!(point != neighbourhood.start, "{name}");
        }
    }

    #[test]
    fn every_move_goes_somewhere_in_its_space() {
        let rng = &mut Rng::new(1);
        let genes = IntegerSpace::new([-3..=3, 0..=1, 5..=90, 2..=40]);
        let box_ = RealSpace::new([-1.0..=1.0, 5.0..=6.0]);
        stays_in(&microbat::PermutationSpace::new(9), permutations(9, rng));
        stays_in(&microbat::BitstringSpace::new(30), bits(30, rng));
        stays_in(&microbat::SubsetSpace::new(20, 6), subsets(20, 6, rng));
        stays_in(&genes, integers(&genes, rng));
        stays_in(&box_, reals(&box_, rng));
    }
}
