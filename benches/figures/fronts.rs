//! What it costs to keep a front, and what a model gains on one.

use std::cell::Cell;
use std::time::Duration;

use microbat::prelude::*;

use crate::Result;
use crate::measure::{header, median, timed};

type Objectives<'a> = &'a dyn Fn(f64) -> [f64; 2];

const EVALUATIONS: u64 = 1_000_000;

/// The nanoseconds of an evaluation in a search of one real.
fn nanoseconds<C: Cost>(
    optimizer: impl Optimizer<RealSpace>,
    cost: impl Fn(f64) -> C,
) -> Result<i64> {
    let search = Search::new(|x: &[f64]| cost(x[0]), RealSpace::new([0.0..=1.0]), optimizer);
    let cap = if C::OBJECTIVES > 1 { 1_000 } else { 1 };
    let (outcome, time) =
        timed(|| search.keep_best(cap).max_evaluations(EVALUATIONS).seed(1).run());
    Ok((time.as_nanos() / u128::from(outcome?.evaluations())) as i64)
}

pub fn keeping() -> Result<()> {
    header(
        "An evaluation with a front of 1,000, beyond one with a single objective",
        &["points", "RandomSearch", "Hybrid"],
    );
    let (count, step) = (Cell::new(0.0), |x: f64| (1_000.0 * x).floor());
    let gain = || count.replace(count.get() + 1.0);
    let cases: [(&str, Objectives); 4] = [
        ("all are on the front already", &|x| [step(x), -step(x)]),
        ("each displaces one", &|x| [step(x), -step(x) - 1e-9 * gain()]),
        ("each is new, anywhere", &|x| [x, -x]),
        ("each is new, at one end", &|_| [gain(), -count.get()]),
    ];
    for (name, cost) in cases {
        let (mut random, mut hybrid) = (Vec::new(), Vec::new());
        for _ in 0..5 {
            let (one, two) = (|x| cost(x)[0], |x| Pareto(cost(x)));
            random.push(
                nanoseconds(RandomSearch::default(), two)?
                    - nanoseconds(RandomSearch::default(), one)?,
            );
            hybrid
                .push(nanoseconds(Hybrid::default(), two)? - nanoseconds(Hybrid::default(), one)?);
        }
        println!("| {name} | {} ns | {} ns |", median(random), median(hybrid));
    }
    Ok(())
}

/// Two cuts of one set of vertices, whose edges weigh against the cost.
pub fn models(seeds: u64) -> Result<()> {
    header("Hypervolume after 1 s, of a model as a share of a closure's", &["problem", "share"]);
    for size in [200, 2_000] {
        let rng = &mut Rng::new(1);
        let graphs = [(); 2].map(|()| Vec::from_iter((0..4 * size).map(|_| rng.pair(size))));
        let mut model = Model::new(BitstringSpace::new(size));
        for (name, edges) in ["first", "second"].into_iter().zip(&graphs) {
            for &(a, b) in edges {
                model.soft(name).term([a, b], |sides| i64::from(sides[0] == sides[1]));
            }
        }
        let closure =
            |sides: &[bool]| {
                Pareto(graphs.each_ref().map(|edges| {
                    edges.iter().filter(|&&(a, b)| sides[a] == sides[b]).count() as i64
                }))
            };
        let (problem, limit) = (model.pareto(["first", "second"])?, Duration::from_secs(1));
        let share = |seed| -> Result<u64> {
            let ours = problem.search(Hybrid::default()).seed(seed).time_limit(limit).run()?;
            let plain = Search::new(closure, problem.space(), Hybrid::default())
                .seed(seed)
                .time_limit(limit)
                .run()?;
            let chance = [2.0 * size as f64; 2];
            Ok((1_000.0 * ours.hypervolume(chance)? / plain.hypervolume(chance)?) as u64)
        };
        let share = median((1..=seeds).map(share).collect::<Result<_>>()?);
        println!("| two cuts of {size} vertices | {:.3} |", share as f64 / 1_000.0);
    }
    Ok(())
}
