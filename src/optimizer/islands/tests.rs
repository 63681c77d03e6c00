use super::*;
use crate::{BitstringSpace, ByRef, Objective, Search, StopReason};

const MEMBERS: usize = 3;
const PLANTED: [bool; 64] = [true; 64];

/// Holds three points and never breeds, so that only migration can spread one.
struct Idlers;

impl Optimizer<BitstringSpace> for Idlers {
    type State<C: Cost> = Vec<Solution<[bool], C>>;

    fn start<C: Cost>(&self, _: &BitstringSpace, mut starts: Self::State<C>) -> Self::State<C> {
        starts.truncate(MEMBERS);
        starts
    }

    fn advance<C: Cost>(
        &self,
        space: &BitstringSpace,
        state: &Self::State<C>,
        round: &mut impl Round<BitstringSpace, C>,
        rng: &mut Rng,
    ) -> Result<Self::State<C>, Halt> {
        let mut state = state.clone();
        self.welcome(space, &mut state, &round.spawn(MEMBERS, rng)?);
        Ok(state)
    }

    fn capacity(&self, _: &BitstringSpace) -> usize {
        MEMBERS
    }

    fn population<C: Cost>(&self, state: &Self::State<C>) -> Self::State<C> {
        state.clone()
    }

    fn welcome<C: Cost>(
        &self,
        _: &BitstringSpace,
        state: &mut Self::State<C>,
        migrants: &[Solution<[bool], C>],
    ) {
        state.extend_from_slice(migrants);
        sort_best_first(state);
        state.truncate(MEMBERS);
    }
}

type Zeros = fn(&[bool]) -> i32;
const ZEROS: Zeros = |bits| bits.iter().filter(|&&bit| !bit).count() as i32;

fn search(
    islands: Islands<Idlers>,
) -> Search<ByRef<'static, Zeros, BitstringSpace>, BitstringSpace, Islands<Idlers>> {
    Search::new(ZEROS.by_ref(), BitstringSpace::new(64), islands).seed(1)
}

/// After each round, one character per island: `#` if it holds the planted optimum.
fn spread(islands: Islands<Idlers>, rounds: usize) -> Vec<String> {
    let mut run = search(islands).start_from([PLANTED]).max_evaluations(1 << 40).start().unwrap();
    let map = |_| {
        assert!(run.step());
        let population = run.progress().population();
        assert_eq!(population.len() % MEMBERS, 0);
        let holds = |island: &[Solution<[bool], i32>]| island.iter().any(|s| s.point() == PLANTED);
        population.chunks(MEMBERS).map(|island| if holds(island) { '#' } else { '.' }).collect()
    };
    (0..rounds).map(map).collect()
}

fn idlers(count: usize) -> Islands<Idlers> {
    Islands::new(Idlers, count).interval(5)
}

#[test]
fn a_point_makes_one_hop_round_the_ring_per_exchange() {
    assert_eq!(spread(idlers(1), 2), ["#", "#"]);
    assert_eq!(spread(idlers(2), 2), ["##", "##"]);
    assert_eq!(spread(idlers(5), 4), ["##...", "###..", "####.", "#####"]);
}

#[test]
fn any_number_of_migrants_leaves_the_sizes_fixed() {
    assert_eq!(spread(idlers(4).migrants(usize::MAX), 2), ["##..", "###."]);
    assert_eq!(spread(idlers(4).migrants(0), 2), ["#...", "#..."]);
}

#[test]
fn all_to_all_reaches_every_island_at_once() {
    assert_eq!(spread(idlers(5).migration(Migration::AllToAll), 1), ["#####"]);
}

#[test]
fn pooling_merges_the_islands_and_keeps_the_best() {
    assert_eq!(spread(idlers(5).migration(Migration::Pool), 2), ["#", "#"]);
}

#[test]
fn a_long_interval_spans_several_rounds() {
    assert_eq!(spread(idlers(3).interval(7_000), 4), ["#..", "#..", "##.", "##."]);
}

#[test]
fn the_budget_is_spent_exactly() {
    for budget in [1, 4, 29, 30, 31, 101] {
        let outcome = search(idlers(5)).max_evaluations(budget).run().unwrap();
        assert_eq!(outcome.evaluations(), budget);
        assert_eq!(outcome.stop_reason(), StopReason::MaxEvaluations);
    }
}

#[test]
fn bad_settings_are_named() {
    let refusal = |islands| search(islands).start().unwrap_err().to_string();
    assert_eq!(refusal(idlers(0)), "`count` is 0, but must be from 1 to 4096");
    assert!(refusal(idlers(usize::MAX)).starts_with("`count`"));
    assert!(refusal(idlers(2).interval(0)).starts_with("`interval` is 0"));
    let too_many = idlers(100).validate(&BitstringSpace::new(1_000_000)).unwrap_err();
    assert_eq!(too_many.to_string(), "`count` is 100, but must be from 1 to 83");
}

#[test]
fn migrants_come_from_all_over_a_front_and_from_nowhere_behind_it() {
    let found = |cost: [u8; 2]| {
        let score = crate::Score::new(crate::Pareto(cost), crate::Direction::Minimize);
        Solution::<[bool], _>::new(Vec::new(), score)
    };
    let (space, rng) = (BitstringSpace::new(0), &mut Rng::new(0));
    for migration in [Migration::Ring, Migration::AllToAll] {
        let arrival = |_| {
            let mut states = vec![vec![], [[0, 9], [1, 9], [5, 5]].map(found).to_vec()];
            Islands::new(Idlers, 2).migration(migration).exchange(&space, &mut states, rng);
            states[0][0].cost().unwrap().0
        };
        let arrivals = std::collections::BTreeSet::from_iter((0..20).map(arrival));
        assert_eq!(Vec::from_iter(arrivals), [[0, 9], [5, 5]]);
    }
}
