//! What could mislead the default hybrid, by counts of evaluations and medians of 21 seeds.

use microbat::prelude::*;
use microbat::problems::queens::attacks;
use microbat::{HybridPart, MoveCounts};

fn median_of(seeds: u64, result: impl Fn(u64) -> f64) -> f64 {
    let mut results: Vec<_> = (1..=seeds).map(result).collect();
    results.sort_by(f64::total_cmp);
    results[results.len() / 2]
}

fn median(result: impl Fn(u64) -> f64) -> f64 {
    median_of(21, result)
}

/// A kind of move, by name.
type Kind = (&'static str, fn(&mut [usize], &mut Rng));

/// A space as a user might write it. If it is `even`, it hides its kinds and draws them evenly.
#[derive(Clone)]
struct Listed {
    items: Vec<usize>,
    shuffled: usize,
    kinds: Vec<Kind>,
    even: bool,
}

impl SearchSpace for Listed {
    type Point = [usize];
    type Move = Vec<usize>;
    type Memory = ();

    fn size(&self) -> usize {
        self.items.len()
    }

    fn sample(&self, rng: &mut Rng) -> Vec<usize> {
        let mut point = self.items.clone();
        rng.shuffle(&mut point[..self.shuffled]);
        point
    }

    fn draw_move(&self, point: &[usize], step: &mut Vec<usize>, rng: &mut Rng) {
        self.aim_move(0, point, &mut (), step, rng);
    }

    fn apply(&self, point: &mut [usize], step: &mut Vec<usize>) {
        point.swap_with_slice(step);
    }

    fn undo(&self, point: &mut [usize], step: &mut Vec<usize>) {
        self.apply(point, step);
    }

    fn move_kinds(&self) -> usize {
        if self.even { 1 } else { self.kinds.len() }
    }

    fn move_name(&self, kind: usize) -> String {
        self.kinds[kind].0.into()
    }

    fn aim_move(
        &self,
        kind: usize,
        point: &[usize],
        (): &mut (),
        step: &mut Vec<usize>,
        rng: &mut Rng,
    ) {
        point.clone_into(step);
        self.kinds[if self.even { rng.below(self.kinds.len()) } else { kind }].1(step, rng);
    }
}

const STOPS: usize = 40;

fn distances() -> impl Fn(usize, usize) -> f64 {
    let mut rng = Rng::new(0);
    let places: Vec<_> = (0..=STOPS).map(|_| [rng.unit(), rng.unit()]).collect();
    let between =
        |[x, y]: [f64; 2], [u, v]: [f64; 2]| ((x - u) * (x - u) + (y - v) * (y - v)).sqrt();
    let table: Vec<Vec<_>> =
        places.iter().map(|&a| places.iter().map(|&b| between(a, b)).collect()).collect();
    move |a, b| table[a][b]
}

fn reverse(items: &mut [usize], rng: &mut Rng) {
    let (a, b) = rng.pair(items.len());
    items[a.min(b)..=a.max(b)].reverse();
}

fn swap(items: &mut [usize], rng: &mut Rng) {
    let (a, b) = rng.pair(items.len());
    items.swap(a, b);
}

/// A path through the stops, which is followed by dials that barely matter.
fn path(kinds: &[Kind], hybrid: Hybrid, budget: u64, seed: u64) -> Outcome<[usize], f64> {
    let distance = distances();
    let cost = |point: &[usize]| {
        let length: f64 = point[..STOPS].windows(2).map(|leg| distance(leg[0], leg[1])).sum();
        length + 1e-8 * point[STOPS..].iter().sum::<usize>() as f64
    };
    let items = (0..STOPS).chain([900; 10]).collect();
    let space = Listed { items, shuffled: STOPS, kinds: kinds.to_vec(), even: false };
    Search::new(cost, space, hybrid).seed(seed).max_evaluations(budget).run().unwrap()
}

const USEFUL: Kind = ("reverse", |point, rng| reverse(&mut point[..STOPS], rng));
const USELESS: [Kind; 4] = [
    ("nudge a dial", |point, rng| {
        let dial = &mut point[STOPS + rng.below(10)];
        *dial = (*dial + rng.below(9)).saturating_sub(4);
    }),
    ("set a dial", |point, rng| point[STOPS + rng.below(10)] = rng.below(1_000)),
    ("nothing", |_, _| {}),
    ("shuffle", |point, rng| rng.shuffle(&mut point[..STOPS])),
];

#[test]
#[ignore = "slow unless optimised"]
fn a_useless_kind_of_move_costs_at_most_twice_the_evaluations() {
    for budget in [500, 1_000, 5_000] {
        let alone = median(|seed| path(&[USEFUL], Hybrid::default(), budget, seed).cost());
        for useless in USELESS {
            let both =
                median(|seed| path(&[USEFUL, useless], Hybrid::default(), 2 * budget, seed).cost());
            assert!(both <= alone, "{}: {both} against {alone}", useless.0);
        }
    }
}

#[test]
fn the_outcome_counts_each_kind_of_move_by_name() {
    let kinds = [USEFUL, USELESS[2], USELESS[3]];
    let outcome = path(&kinds, Hybrid::default().without(HybridPart::Crossover), 3_000, 1);
    let (names, counts): (Vec<_>, Vec<MoveCounts>) = outcome.moves().iter().cloned().unzip();
    assert_eq!(names, ["reverse", "nothing", "shuffle"]);
    // All but the start and the check of the answer are moves.
    assert_eq!(counts.iter().map(|kind| kind.tried).sum::<u64>(), 2_998);
    assert!(counts[0].tried > 2_000 && (40..counts[0].accepted).contains(&counts[0].gained));
    assert_eq!((counts[1].accepted, counts[1].gained), (counts[1].tried, 0));

    let even = path(&kinds, Hybrid::default().without(HybridPart::Bandit), 3_000, 1);
    assert!(
        even.moves().iter().all(|(_, kind)| kind.tried.abs_diff(1_000) < 150),
        "{:?}",
        even.moves()
    );
}

#[test]
#[ignore = "slow unless optimised"]
fn four_kinds_of_routing_move_do_as_well_as_when_they_are_drawn_evenly() {
    let kinds: Vec<Kind> = vec![
        ("swap", swap),
        ("relocate", |plan, rng| match rng.pair(plan.len()) {
            (from, to) if from < to => plan[from..=to].rotate_left(1),
            (from, to) => plan[to..=from].rotate_right(1),
        }),
        ("reverse across routes", reverse),
        ("reverse within a route", |plan, rng| {
            let route = plan.split_mut(|&stop| stop == STOPS).nth(rng.below(5));
            route.filter(|route| route.len() > 1).into_iter().for_each(|route| reverse(route, rng));
        }),
    ];
    // The last place is the depot, which stands between the routes of five vans for nine stops each.
    let distance = distances();
    let cost = |plan: &[usize]| {
        let stops = || [&STOPS].into_iter().chain(plan).chain([&STOPS]);
        let length: f64 = stops().zip(stops().skip(1)).map(|(&a, &b)| distance(a, b)).sum();
        let routes = plan.split(|&stop| stop == STOPS);
        length + routes.map(|route| route.len().saturating_sub(9)).sum::<usize>() as f64
    };
    let [learnt, even] = [false, true].map(|even| {
        let items = (0..STOPS).chain([STOPS; 4]).collect();
        let space = Listed { items, shuffled: STOPS + 4, kinds: kinds.clone(), even };
        let search = |seed| Search::new(cost, space.clone(), Hybrid::default()).seed(seed);
        // Luck alone moves a median of 21 seeds by the margin below.
        median_of(101, |seed| search(seed).max_evaluations(30_000).run().unwrap().cost())
    });
    assert!(learnt <= 1.01 * even, "{learnt} against {even}");
}

/// The evaluations that a `value` of some `bits` takes to reach their number.
fn to_the_top(
    bits: usize,
    hybrid: &Hybrid,
    value: impl Fn(&[bool]) -> usize + Sync,
    seed: u64,
) -> f64 {
    let value = |bits: &[bool]| value(bits);
    let search = Search::new(value, BitstringSpace::new(bits), hybrid.clone()).maximize();
    search.seed(seed).target(bits).max_evaluations(100_000).run().unwrap().evaluations() as f64
}

/// A staircase up to `top`, whose every step of this `width` slopes the wrong way.
fn rugged(level: usize, top: usize, width: usize) -> usize {
    if level == top { top } else { level - level % width + (width - 1 - level % width) }
}

fn ones(bits: &[bool]) -> usize {
    bits.iter().filter(|&&bit| bit).count()
}

#[test]
#[ignore = "slow unless optimised"]
fn averaging_follows_a_trend_that_ruggedness_hides_from_a_walk() {
    let [with, without] = [Hybrid::default(), Hybrid::default().without(HybridPart::Averaging)]
        .map(|hybrid| {
            median(|seed| to_the_top(100, &hybrid, |bits| rugged(ones(bits), 100, 5), seed))
        });
    assert!(10.0 * with <= without, "{with} against {without}");
}

#[test]
#[ignore = "slow unless optimised"]
fn a_staircase_with_dips_is_crossed_and_traps_are_escaped() {
    let leading = |bits: &[bool]| rugged(bits.iter().take_while(|&&bit| bit).count(), 60, 3);
    // A run on the staircase is either quick or very slow, so a steady median takes many seeds.
    let staircase = median_of(301, |seed| to_the_top(60, &Hybrid::default(), leading, seed));
    let trap = |block: &[bool]| rugged(ones(block), 5, 5);
    let all_traps = |bits: &[bool]| bits.chunks(5).map(trap).sum();
    let traps = median(|seed| to_the_top(60, &Hybrid::default(), all_traps, seed));
    assert!(staircase < 10_000.0 && traps < 40_000.0, "{staircase} and {traps}");
}

#[test]
fn a_walk_trades_along_the_boundary_of_a_constraint() {
    // No single step along the boundary is feasible, and the items are worth the less the later.
    let cost = |amounts: &[i64]| {
        let value =
            amounts.iter().zip(1..).map(|(amount, item)| amount * amount * item).sum::<i64>();
        let weight = amounts.iter().zip([2, 3, 5, 7, 11, 13].iter().cycle()).map(|(a, w)| a * w);
        Constrained::new(value, (weight.sum::<i64>() - 600).abs())
    };
    // The least value for each weight, by dynamic programming.
    let mut least = vec![i64::MAX / 2; 601];
    least[0] = 0;
    for (item, &weight) in (1..=24).zip([2, 3, 5, 7, 11, 13].iter().cycle()) {
        for total in (0..=600).rev() {
            let with =
                |amount: usize| least[total - amount * weight] + (amount * amount) as i64 * item;
            least[total] = (0..=30.min(total / weight)).map(with).min().unwrap();
        }
    }
    let found = median(|seed| {
        let search = Search::new(cost, IntegerSpace::new(vec![0..=30; 24]), Hybrid::default());
        let outcome = search.seed(seed).max_evaluations(30_000).run().unwrap();
        if outcome.is_feasible() { outcome.cost().value() as f64 } else { f64::INFINITY }
    });
    assert!(found <= 1.02 * least[600] as f64, "{found} against {}", least[600]);
}

#[test]
fn a_descent_on_reals_goes_on_while_it_converges() {
    let sphere = |point: &[f64]| point.iter().map(|x| (x - 1.3) * (x - 1.3)).sum::<f64>();
    let evaluations = median(|seed| {
        let search = Search::new(sphere, RealSpace::new(vec![-5.0..=5.0; 10]), Hybrid::default());
        search.seed(seed).target(1e-12).max_evaluations(100_000).run().unwrap().evaluations() as f64
    });
    assert!(evaluations < 2_500.0, "{evaluations}");
}

#[test]
#[ignore = "slow unless optimised"]
fn an_ample_budget_does_not_delay_what_a_descent_can_solve() {
    let is_prompt = |&seed: &u64| {
        let search = Search::new(attacks, PermutationSpace::new(200), Hybrid::default());
        search.seed(seed).max_evaluations(100_000).run().unwrap().evaluations() < 20_000
    };
    let prompt = (1..=21).filter(is_prompt).count();
    assert!(prompt >= 16, "{prompt}");
}
