//! What a planner gets from lists, partitions and multisets.

use std::cell::Cell;
use std::collections::BTreeSet;

use microbat::prelude::*;

type Plan<'a> = &'a dyn Fn(&[Vec<usize>]) -> Constrained<usize, usize>;

fn in_order(groups: &[Vec<usize>]) -> BTreeSet<BTreeSet<usize>> {
    groups.iter().map(|group| group.iter().copied().collect()).collect()
}

#[test]
fn a_partition_is_one_point_for_the_cache_and_for_keep_best() {
    let calls = Cell::new(0);
    let largest: Plan = &|groups| {
        calls.set(calls.get() + 1);
        Constrained::feasible(groups.iter().map(Vec::len).max().unwrap())
    };
    let search = Search::new(largest, PartitionSpace::new(5, 3), Hybrid::default());
    let outcome = search.seed(1).cache(100).keep_best(60).max_evaluations(20_000).run().unwrap();
    let kept: BTreeSet<_> = outcome.solutions().iter().map(|it| in_order(it.point())).collect();
    // One more call checks the answer, past the cache.
    assert_eq!([calls.get() - 1, kept.len(), outcome.solutions().len()], [1 + 15 + 25; 3]);
}

#[test]
fn bins_are_emptied_though_their_count_shows_no_way() {
    // Twenty bins of 100, cut in three, go into bins of 104.
    let rng = &mut Rng::new(1);
    let cuts = (0..20).map(|_| [25 + rng.below(16), 25 + rng.below(11)]);
    let sizes: Vec<_> = cuts.flat_map(|[a, b]| [a, b, 100 - a - b]).collect();
    let cost: Plan = &|bins| {
        let loads = bins.iter().map(|bin| bin.iter().map(|&item| sizes[item]).sum::<usize>());
        let overflow = loads.clone().map(|load| load.saturating_sub(104)).sum();
        Constrained::new(loads.filter(|&load| load > 0).count(), overflow)
    };
    for seed in 1..=5 {
        let search = Search::new(cost, PartitionSpace::new(60, 60), Hybrid::default()).seed(seed);
        assert_eq!(search.max_evaluations(30_000).run().unwrap().cost(), Constrained::feasible(20));
    }
}

#[test]
fn full_vehicles_each_find_their_own_road() {
    // Six roads leave the depot, and each has six stops.
    let place = |item: usize| (item % 6, 1 + item / 6);
    let leg = |(a, far): (usize, usize), (b, other): (usize, usize)| match a == b {
        true => far.abs_diff(other),
        false => far + other,
    };
    let cost: Plan = &|routes| {
        let length = |route: &Vec<usize>| {
            let stops = || route.iter().map(|&item| place(item));
            let legs = [(0, 0)].into_iter().chain(stops()).zip(stops().chain([(0, 0)]));
            legs.map(|(from, to)| leg(from, to)).sum::<usize>()
        };
        let overload = routes.iter().map(|route| route.len().saturating_sub(6)).sum();
        Constrained::new(routes.iter().map(length).sum(), overload)
    };
    for seed in 1..=5 {
        let search = Search::new(cost, ListsSpace::new(36, 6), Hybrid::default()).seed(seed);
        assert_eq!(search.max_evaluations(20_000).run().unwrap().cost(), Constrained::feasible(72));
    }
}
