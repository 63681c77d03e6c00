//! The cost of an evaluation, and N-Queens beside a dedicated solver.

#![allow(missing_docs, reason = "criterion's macros make undocumented functions")]

#[path = "figures/qs4.rs"]
mod qs4;

use std::time::Duration;

use criterion::{
    BenchmarkId, Criterion, SamplingMode, Throughput, criterion_group, criterion_main,
};
use microbat::prelude::*;
use microbat::problems::queens::Queens;

const EVALUATIONS: u64 = 100_000;

/// With objectives that cost next to nothing, all the time is the search's own.
fn overhead(criterion: &mut Criterion) {
    fn spend<S: SearchSpace>(
        cost: impl Fn(&S::Point) -> f64,
        space: S,
        optimizer: impl Optimizer<S>,
    ) {
        let search = Search::new(cost, space, optimizer).seed(1).max_evaluations(EVALUATIONS);
        assert_eq!(search.run().expect("the settings are valid").evaluations(), EVALUATIONS);
    }
    let first_item = |order: &[usize]| order[0] as f64;
    let first_bit = |bits: &[bool]| f64::from(bits[0]);
    let (orders, bits) = (|| PermutationSpace::new(100), || BitstringSpace::new(100));

    let mut group = criterion.benchmark_group("overhead");
    group.throughput(Throughput::Elements(EVALUATIONS)).sampling_mode(SamplingMode::Flat);
    group.bench_function("hybrid/100 items", |b| {
        b.iter(|| spend(first_item, orders(), Hybrid::default()))
    });
    group.bench_function("hybrid/100 bits", |b| {
        b.iter(|| spend(first_bit, bits(), Hybrid::default()))
    });
    group.bench_function("genetic/100 items", |b| {
        b.iter(|| spend(first_item, orders(), GeneticAlgorithm::default()))
    });
    group.bench_function("bat/100 items", |b| {
        b.iter(|| spend(first_item, orders(), BatAlgorithm::default()))
    });
    group.finish();
}

fn queens(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("queens");
    group.sampling_mode(SamplingMode::Flat);
    for size in [100_000, 1_000_000, 10_000_000] {
        group.throughput(Throughput::Elements(size as u64));
        group.bench_function(BenchmarkId::new("hybrid", size), |b| {
            b.iter(|| {
                let outcome = Queens::new(size).search(Hybrid::default()).seed(1).run();
                assert_eq!(outcome.expect("the settings are valid").cost(), 0);
            });
        });
        group.bench_function(BenchmarkId::new("qs4", size), |b| b.iter(|| qs4::solve(size, 1)));
    }
    group.finish();
}

criterion_group! {
    name = benches;
    config = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(2));
    targets = overhead, queens
}
criterion_main!(benches);
