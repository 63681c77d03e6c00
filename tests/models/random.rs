//! Seeded models of every form, each with the same cost written as a plain function.

use microbat::extend::{ModelSpace, Number};
use microbat::prelude::*;

/// The hard and the soft cost of a point.
type Plain<V> = Box<dyn Fn(&[V]) -> [i64; 2]>;

pub struct Pair<S: ModelSpace, N> {
    pub model: Model<'static, S, N>,
    plain: Vec<Plain<S::Value>>,
}

/// The costs of a model are multiples of a unit, which for floats is not exact.
pub trait Unit: Number {
    fn of(units: i64) -> Self;
    fn units(self) -> i64;
}

impl Unit for i64 {
    fn of(units: i64) -> Self {
        units
    }
    fn units(self) -> i64 {
        self
    }
}

impl Unit for f64 {
    fn of(units: i64) -> Self {
        0.1 * units as f64
    }
    fn units(self) -> i64 {
        (10.0 * self).round() as i64
    }
}

/// An arbitrary function of some numbers, which is often 0.
#[derive(Clone, Copy)]
struct Scatter {
    salt: u64,
    is_hard: bool,
}

impl Scatter {
    fn new(rng: &mut Rng) -> Self {
        Self { salt: rng.bits(), is_hard: rng.chance(0.5) }
    }

    fn hash(self, numbers: impl IntoIterator<Item = i64>) -> usize {
        let mix = |hash: u64, number| {
            (hash.rotate_left(29) ^ number as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        };
        (numbers.into_iter().fold(self.salt, mix) >> 40) as usize
    }

    fn cost(self, numbers: impl IntoIterator<Item = i64>) -> i64 {
        let costs = if self.is_hard { [0, 0, 0, 0, 0, 1, 7] } else { [0, 0, -9, -2, 1, 3, 20] };
        costs[self.hash(numbers) % costs.len()]
    }

    fn link(self, ends: [Option<usize>; 2], is_symmetric: bool) -> i64 {
        let [from, to] = ends.map(|end| end.map_or(-1, |item| item as i64));
        self.cost(if is_symmetric { [from.min(to), from.max(to)] } else { [from, to] })
    }

    fn route(self, items: &[usize], is_symmetric: bool) -> i64 {
        let stops = [vec![None], items.iter().copied().map(Some).collect(), vec![None]].concat();
        let links = stops.windows(2).map(|leg| self.link([leg[0], leg[1]], is_symmetric));
        if items.is_empty() { 0 } else { links.sum() }
    }
}

impl<S: ModelSpace, N: Unit> Pair<S, N> {
    fn new(space: S) -> Self {
        Self { model: Model::with_cost_type(space), plain: Vec::new() }
    }

    pub fn plain_cost(&self, point: &[S::Value]) -> [i64; 2] {
        self.plain.iter().map(|cost| cost(point)).fold([0; 2], |a, b| [a[0] + b[0], a[1] + b[1]])
    }

    fn add(
        &mut self,
        by: Scatter,
        plain: impl Fn(&[S::Value]) -> i64 + 'static,
    ) -> &mut microbat::Rule<'static, S, N> {
        self.plain.push(Box::new(
            move |point| if by.is_hard { [plain(point), 0] } else { [0, plain(point)] },
        ));
        let name = format!("rule {}", by.salt % 3);
        if by.is_hard { self.model.hard(name) } else { self.model.soft(name) }
    }
}

/// All in order, none, a few or many, perhaps with repeats.
fn variables(size: usize, rng: &mut Rng) -> Vec<usize> {
    match rng.below(6) {
        0 => (0..size).collect(),
        1 => (0..rng.below(2 * size)).map(|_| rng.below(size)).collect(),
        _ => (0..rng.below(4)).map(|_| rng.below(size)).collect(),
    }
}

/// Adds a `term`, a `distinct` or some `groups`.
macro_rules! slice_form {
    ($pair:ident, $rng:ident) => {{
        let (by, variables) = (Scatter::new($rng), variables($pair.model.space().size(), $rng));
        let own = variables.clone();
        match $rng.below(5) {
            0 => {
                let (by, count) = (Scatter { salt: 1, is_hard: true }, own.len());
                let plain =
                    move |point: &[_]| i64::from(count > 1 && point[own[0]] == point[own[1]]);
                // It captures nothing, so its table is shared.
                $pair
                    .add(by, plain)
                    .term(variables, |v| N::of(i64::from(v.len() > 1 && v[0] == v[1])));
            }
            1 | 2 => {
                let plain = move |point: &[_]| by.cost(own.iter().map(|&at| point[at] as i64));
                $pair
                    .add(by, plain)
                    .term(variables, move |v| N::of(by.cost(v.iter().map(|&it| it as i64))));
            }
            3 => {
                let spacing = [1, 40, usize::MAX / 8][$rng.below(3)];
                let key = move |at: usize, value: i64| by.hash([at as i64, value]) % 7 * spacing;
                let plain = move |point: &[_]| {
                    let keys = Vec::from_iter(own.iter().map(|&at| key(at, point[at] as i64)));
                    let pairs = (0..keys.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
                    pairs.filter(|&(a, b)| keys[a] == keys[b]).count() as i64 * N::one().units()
                };
                $pair.add(by, plain).distinct(variables, move |at, value| key(at, value as i64));
            }
            _ => {
                let count = $rng.below(5);
                let member = move |at: usize, value: i64| {
                    let hash = by.hash([at as i64, value]);
                    (hash % 4 > 0 && count > 0)
                        .then(|| (hash / 4 % count, (hash / 64 % 5) as i64 - 1))
                };
                let plain = move |point: &[_]| {
                    let shares = || own.iter().filter_map(|&at| member(at, point[at] as i64));
                    let total = |group| shares().filter(|it| it.0 == group).map(|it| it.1).sum();
                    (0..count).map(|group| by.cost([group as i64, total(group)])).sum()
                };
                $pair.add(by, plain).groups(
                    variables,
                    count,
                    move |at, value| {
                        member(at, value as i64).map(|(group, amount)| (group, N::of(amount)))
                    },
                    move |group, total| N::of(by.cost([group as i64, total.units()])),
                );
            }
        }
    }};
}

macro_rules! numbers {
    ($name:ident, $space:ty, $draw:expr) => {
        pub fn $name<N: Unit>(rng: &mut Rng) -> Pair<$space, N> {
            let mut pair = Pair::<$space, N>::new($draw(rng));
            for _ in 0..1 + rng.below(12) {
                if rng.chance(0.8) {
                    slice_form!(pair, rng);
                    continue;
                }
                let (by, variables) =
                    (Scatter::new(rng), variables(pair.model.space().size(), rng));
                let weights =
                    Vec::from_iter(variables.into_iter().map(|at| (at, rng.below(9) as i64 - 3)));
                let own = weights.clone();
                let plain = move |point: &[_]| {
                    by.cost([own.iter().map(|&(at, weight)| weight * point[at] as i64).sum()])
                };
                let weights = weights.into_iter().map(|(at, weight)| (at, N::of(weight)));
                pair.add(by, plain).sum(weights, move |total| N::of(by.cost([total.units()])));
            }
            pair
        }
    };
}
numbers!(bits, BitstringSpace, |rng: &mut Rng| BitstringSpace::new(1 + rng.below(20)));
numbers!(integers, IntegerSpace, |rng: &mut Rng| {
    let size = 1 + rng.below(12);
    let ranges =
        (0..size).map(|_| [0..=2, 0..=2, -3..=4, 5..=5, 0..=1, -900..=900][rng.below(6)].clone());
    IntegerSpace::new(Vec::from_iter(ranges)).categorical((0..size).step_by(2))
});

macro_rules! orders {
    ($name:ident, $space:ty, $draw:expr) => {
        pub fn $name<N: Unit>(rng: &mut Rng) -> Pair<$space, N> {
            let mut pair = Pair::<$space, N>::new($draw(rng));
            for _ in 0..1 + rng.below(4) {
                if rng.chance(0.6) {
                    slice_form!(pair, rng);
                    continue;
                }
                let (by, is_symmetric) = (Scatter::new(rng), rng.chance(0.6));
                let link = move |from, to| N::of(by.link([from, to], is_symmetric));
                pair.add(by, move |order| by.route(order, is_symmetric)).links(link);
            }
            pair
        }
    };
}
orders!(permutations, PermutationSpace, |rng: &mut Rng| PermutationSpace::new(1 + rng.below(30)));
orders!(multisets, MultisetSpace, |rng: &mut Rng| MultisetSpace::new([
    1 + rng.below(5),
    0,
    rng.below(9),
    2
]));

/// Adds some `loads` or an `each_list`.
macro_rules! nested_form {
    ($pair:ident, $rng:ident) => {{
        let by = Scatter::new($rng);
        let amount = move |item: usize| (by.hash([item as i64]) % 6) as i64 - 1;
        let load = move |list: usize, items: &[usize]| {
            by.cost([list as i64, items.iter().map(|&it| amount(it)).sum()])
        };
        let whole = move |list: usize, items: &[usize]| {
            by.cost(items.iter().chain([&list]).map(|&it| it as i64))
        };
        if $rng.chance(0.6) {
            let plain = move |lists: &[Vec<usize>]| {
                (0..lists.len()).map(|list| load(list, &lists[list])).sum()
            };
            $pair.add(by, plain).loads(
                move |item| N::of(amount(item)),
                move |list, total| N::of(by.cost([list as i64, total.units()])),
            );
        } else {
            let plain = move |lists: &[Vec<usize>]| {
                (0..lists.len()).map(|list| whole(list, &lists[list])).sum()
            };
            $pair.add(by, plain).each_list(move |list, items| N::of(whole(list, items)));
        }
    }};
}

pub fn lists<N: Unit>(rng: &mut Rng) -> Pair<ListsSpace, N> {
    let most = if rng.chance(0.8) { 30 } else { 90 };
    let items = 1 + rng.below(most);
    let pairs = if rng.chance(0.3) { rng.below(items / 2 + 1) } else { 0 };
    let space =
        ListsSpace::new(items, 1 + rng.below(6)).pairs((0..pairs).map(|it| (it, items - 1 - it)));
    let is_optional = rng.chance(0.4);
    let mut pair = Pair::<_, N>::new(if is_optional { space.optional() } else { space });
    for _ in 0..1 + rng.below(5) {
        let (by, is_symmetric) = (Scatter::new(rng), rng.chance(0.5));
        match rng.below(8) {
            0 | 1 => nested_form!(pair, rng),
            2 => {
                let link = move |from, to| N::of(by.link([from, to], is_symmetric));
                pair.add(by, each_used(move |_, items| by.route(items, is_symmetric))).links(link);
            }
            3 => pair.add_legs(by, rng.chance(0.3)),
            4 if is_optional => pair.add_prizes(by, items),
            4 | 5 => pair.add_times(by),
            6 => pair.add_peaks(by),
            _ => pair.add_summaries(by),
        }
    }
    pair
}

/// The sum of a `cost` over the lists that are not empty.
fn each_used(cost: impl Fn(usize, &[usize]) -> i64) -> impl Fn(&[Vec<usize>]) -> i64 {
    move |lists| {
        let used = lists.iter().enumerate().filter(|(_, items)| !items.is_empty());
        used.map(|(list, items)| cost(list, items)).sum()
    }
}

fn number(stop: Option<usize>) -> i64 {
    stop.map_or(-1, |item| item as i64)
}

impl<N: Unit> Pair<ListsSpace, N> {
    fn add_legs(&mut self, by: Scatter, is_largest: bool) {
        let of_list = move |list: usize| Scatter { salt: by.salt ^ (list as u64 % 3), ..by };
        let plain = move |lists: &[Vec<usize>]| {
            let totals =
                lists.iter().enumerate().map(|(list, items)| of_list(list).route(items, false));
            if is_largest { totals.max().unwrap() } else { totals.sum() }
        };
        let rule = self.add(by, plain);
        let rule = if is_largest { rule.largest() } else { rule };
        rule.legs(move |list, from, to| N::of(of_list(list).link([from, to], false)));
    }

    fn add_prizes(&mut self, by: Scatter, items: usize) {
        let plain = move |lists: &[Vec<usize>]| {
            let left_out = (0..items).filter(|item| !lists.concat().contains(item));
            left_out.map(|item| by.cost([item as i64])).sum()
        };
        self.add(by, plain).left_out(move |item| N::of(by.cost([item as i64])));
    }

    /// The plain cost tries each time of departure.
    fn add_times(&mut self, by: Scatter) {
        const DAY: i64 = 24;
        let travel = move |list: usize, from, to| {
            (by.hash([list as i64, number(from), number(to)]) % 4) as i64
        };
        // Its opening, its closing, and its service.
        let window = move |list: usize, stop| {
            let hash = by.hash([list as i64 % 2, number(stop)]) as i64;
            if stop.is_none() {
                [hash % 3, DAY, hash / 8 % 2]
            } else {
                [hash % DAY, hash % DAY + hash / 64 % 30, hash / 8 % 3]
            }
        };
        let plain = move |list, items: &[usize]| {
            let timing = |departure: i64| {
                let (mut last, mut time) = (None, departure + window(list, None)[2]);
                let mut lateness = 0;
                for stop in items.iter().copied().map(Some).chain([None]) {
                    let [opening, closing, service] = window(list, stop);
                    time += travel(list, last, stop);
                    lateness += (time - closing).max(0);
                    (last, time) = (stop, time.clamp(opening, closing) + service);
                }
                [lateness, time + lateness - departure, departure]
            };
            by.cost((window(list, None)[0]..=DAY).map(timing).min().unwrap())
        };
        // Whole times are exact as floats too, so that ties fall the same way.
        let (whole, back) = (N::whole, |time: N| time.as_() as i64);
        self.add(by, each_used(plain)).time_windows(
            move |list, from, to| whole(travel(list, from, to)),
            move |list, stop| {
                let [opening, closing, service] = window(list, stop).map(whole);
                Window::new(opening..=closing, service)
            },
            move |_, times| {
                N::of(by.cost([times.lateness, times.duration, times.departure].map(back)))
            },
        );
    }

    fn add_peaks(&mut self, by: Scatter) {
        let amounts = move |item: usize| {
            let hash = by.hash([item as i64]) as i64;
            [hash % 4, hash / 4 % 7 - 3]
        };
        let plain = move |list: usize, items: &[usize]| {
            let mut load: i64 = items.iter().map(|&item| amounts(item)[0]).sum();
            let mut peak = load;
            for [delivered, collected] in items.iter().map(|&item| amounts(item)) {
                load += collected - delivered;
                peak = peak.max(load);
            }
            by.cost([list as i64, peak])
        };
        let cargo = move |item| {
            let [delivered, collected] = amounts(item).map(N::of);
            Cargo { delivered, collected }
        };
        self.add(by, each_used(plain))
            .peak_loads(cargo, move |list, peak| N::of(by.cost([list as i64, peak.units()])));
    }

    /// The summary is a hash of all stops and legs, in their order.
    fn add_summaries(&mut self, by: Scatter) {
        let stop = move |list: usize, stop| (by.hash([list as i64, number(stop)]) as i64, 31i64);
        let leg =
            move |list: usize, from, to| by.hash([list as i64, number(from), number(to)]) as i64;
        let join = |a: (i64, i64), leg: i64, b: (i64, i64)| {
            (a.0.wrapping_add(leg).wrapping_mul(b.1).wrapping_add(b.0), a.1.wrapping_mul(b.1))
        };
        let plain = move |list, items: &[usize]| {
            let (mut last, mut hash) = (None, stop(list, None).0);
            for next in items.iter().copied().map(Some).chain([None]) {
                hash = hash
                    .wrapping_add(leg(list, last, next))
                    .wrapping_mul(31)
                    .wrapping_add(stop(list, next).0);
                last = next;
            }
            by.cost([hash])
        };
        self.add(by, each_used(plain))
            .summaries(stop, leg, join, move |_, (hash, _)| N::of(by.cost([hash])));
    }
}

pub fn partitions<N: Unit>(rng: &mut Rng) -> Pair<PartitionSpace, N> {
    let mut pair = Pair::<_, N>::new(PartitionSpace::new(1 + rng.below(20), 1 + rng.below(6)));
    (0..1 + rng.below(3)).for_each(|_| nested_form!(pair, rng));
    pair
}
