//! The settings that genoxide enters. Its examples supply the GA settings, and each is
//! tried with every move, so that the right one for the problem is among them.

use genoxide::prelude::*;

use super::arena::{Arena, Breeding};
use crate::peer::race::Setting;

const SMALL_PLUS: Breeding = Breeding { population: 20, tournament: 2, plus: true };
const LARGE_PLUS: Breeding = Breeding { population: 100, tournament: 2, plus: true };
const SMALL: Breeding = Breeding { population: 30, tournament: 3, plus: false };
const USUAL: Breeding = Breeding { population: 100, tournament: 3, plus: false };
const HUGE: Breeding = Breeding { population: 1000, tournament: 4, plus: false };

/// The settings around one move.
fn with_move<'a, R: Representation>(
    arena: &'a Arena<R>,
    crossover: (&str, impl Crossover<R> + 'a),
    step: (&str, impl Mutate<R> + 'a),
) -> Vec<Setting<'a>> {
    let mut all = vec![
        arena.ga(SMALL_PLUS, ("no crossover", NoCrossover), step.clone()),
        arena.ga(USUAL, crossover, step.clone()),
    ];
    all.extend(arena.local_searches(step.clone()));
    all.extend(arena.annealings(step));
    all
}

pub fn permutations<'a>(arena: &'a Arena<Permutation>) -> Vec<Setting<'a>> {
    let order = ("order crossover", OrderCrossover);
    let (swap, reverse) = (("swap", SwapMutation::new()), ("reverse", InversionMutation));
    let mut all = with_move(arena, order, swap);
    all.extend(with_move(arena, order, ("insert", InsertionMutation)));
    all.extend(with_move(arena, order, reverse));
    all.push(arena.ga(LARGE_PLUS, ("PMX", PartiallyMappedCrossover), swap));
    all.push(arena.ga(LARGE_PLUS, ("edge crossover", EdgeRecombinationCrossover), reverse));
    all
}

pub fn bits<'a>(arena: &'a Arena<Binary>) -> Result<Vec<Setting<'a>>> {
    let rate = 1.0 / arena.representation.genome_len() as f64;
    let moves = [
        ("one flip", BitFlip::count(1)?),
        ("flips at 1/n", BitFlip::per_gene(rate)?),
        ("flips at 2/n", BitFlip::per_gene(2.0 * rate)?),
    ];
    Ok(genes(arena, &moves))
}

pub fn integers<'a>(arena: &'a Arena<Integer>) -> Result<Vec<Setting<'a>>> {
    let rate = 1.0 / arena.representation.genome_len() as f64;
    let moves = [
        ("one gene", UniformMutation::count(1)?),
        ("genes at 1/n", UniformMutation::per_gene(rate)?),
    ];
    Ok(genes(arena, &moves))
}

/// The settings for strings of independent genes.
fn genes<'a, R: Representation, M: Mutate<R> + 'a>(
    arena: &'a Arena<R>,
    moves: &[(&str, M)],
) -> Vec<Setting<'a>>
where
    UniformCrossover: Crossover<R>,
    PointCrossover: Crossover<R>,
{
    let uniform = ("uniform crossover", UniformCrossover::new());
    let two_point = ("two-point crossover", PointCrossover::two_point());
    let mut all: Vec<_> =
        moves.iter().flat_map(|step| with_move(arena, uniform, step.clone())).collect();
    let (single, per_gene) = (&moves[0], &moves[1]);
    all.push(arena.ga(SMALL, two_point, single.clone()));
    all.push(arena.ga(HUGE, two_point, per_gene.clone()));
    all.push(arena.ga(SMALL_PLUS, uniform, per_gene.clone()));
    all.push(arena.ga(LARGE_PLUS, uniform, per_gene.clone()));
    all
}
