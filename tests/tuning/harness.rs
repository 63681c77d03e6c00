//! Searches with few types, as each type of objective compiles the whole driver again.

use microbat::prelude::*;

pub type Plain<'a, P> = &'a (dyn Fn(&P) -> f64 + Sync);
pub type Simulation<'a> = &'a (dyn Fn(&[i64], &mut Rng) -> f64 + Sync);

pub fn plain<S: SearchSpace>(
    cost: Plain<'_, S::Point>,
    space: S,
) -> Search<Plain<'_, S::Point>, S, Hybrid> {
    Search::new(cost, space, Hybrid::default()).seed(1)
}

pub fn cube(genes: usize, most: i64) -> IntegerSpace {
    IntegerSpace::new(vec![0..=most; genes])
}

pub fn noisy<A: Optimizer<IntegerSpace>>(
    simulate: Simulation<'_>,
    optimizer: A,
) -> Search<Noisy<Simulation<'_>>, IntegerSpace, A> {
    Search::new(Noisy::new(simulate), cube(4, 100), optimizer).seed(1)
}

/// It is least, at 10, where every gene is 30.
pub fn bowl(x: &[i64]) -> f64 {
    10.0 + x.iter().map(|&gene| ((gene - 30) as f64 / 10.0).powi(2)).sum::<f64>()
}

/// The bowl under noise that no two points share.
pub fn rough(x: &[i64], rng: &mut Rng) -> f64 {
    let own = x.iter().fold(rng.bits(), |seed, &gene| Rng::new(seed ^ gene as u64).bits());
    bowl(x) + 2.0 * Rng::new(own).normal()
}

/// The bowl with a loss that strikes all points together, so that samples are stratified.
pub fn stormy(x: &[i64], rng: &mut Rng) -> f64 {
    if rng.chance(0.05) { 20.0 * bowl(x) } else { 0.0 }
}

pub fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// All that an outcome says, but for its time.
pub fn facts(outcome: &Outcome<[i64], f64>) -> String {
    let log = Vec::from_iter(outcome.log().iter().map(|it| (it.point(), it.cost())));
    format!("{:?}", (outcome, outcome.estimate(), outcome.history(), outcome.iterations(), log))
}
