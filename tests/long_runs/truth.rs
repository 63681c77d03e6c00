//! Whatever the optimizer, space, cost, tracker, model, start or resumption, each cost that a search
//! reports equals a fresh evaluation of its point.

use std::borrow::{Borrow, BorrowMut};
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use microbat::extend::IntoCost;
use microbat::prelude::*;
use microbat::{CheckpointFault, Error, Owned, RuleFault};

use crate::harness::Saveable;

/// One sitting's settings. The next one keeps some and draws the others anew.
#[derive(Clone, Debug)]
struct Sitting {
    seed: u64,
    islands: usize,
    tracked: bool,
    /// Whether a tracker of our own is wrong now and then.
    lies: bool,
    /// What is added to every cost, which makes it another objective.
    offset: u16,
    threads: usize,
    cache: bool,
    logs: bool,
    keep_best: usize,
    starts: usize,
    /// The first of these starts has a cost that is too good.
    known: usize,
    budget: u64,
    cancel_at: Option<u64>,
}

impl Sitting {
    fn draw(rng: &mut Rng) -> Self {
        let tracked = rng.chance(0.6);
        Self {
            seed: rng.bits(),
            islands: [1, 1, 3][rng.below(3)],
            tracked,
            lies: tracked && rng.chance(0.3),
            offset: 0,
            threads: [1, 2][rng.below(2)],
            cache: rng.chance(0.3),
            logs: rng.chance(0.3),
            keep_best: [1, 1, 4, 30][rng.below(4)],
            starts: rng.below(3),
            known: [0, 1, 8][rng.below(3)],
            budget: [3, 40, 300, 1_500][rng.below(4)] + rng.below(40) as u64,
            cancel_at: rng.chance(0.3).then(|| rng.below(400) as u64),
        }
    }

    fn next(&self, rng: &mut Rng) -> Self {
        let (fresh, offset) = (Self::draw(rng), if rng.chance(0.2) { 7 } else { 0 });
        let (budget, lies) = (self.budget + fresh.budget, self.lies && rng.chance(0.5));
        Self {
            seed: self.seed,
            islands: self.islands,
            tracked: self.tracked,
            lies,
            offset,
            budget,
            ..fresh
        }
    }
}

/// How a sitting ended.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Ended {
    Well,
    Mispriced,
    Refused,
}

type Truth<'a, P, C> = &'a dyn Fn(&P) -> C;

/// Runs a sitting, and checks all that it reports against the `truth`.
fn check<O, S, A, C>(
    (objective, truth): (O, Truth<'_, S::Point, C>),
    (space, optimizer): (&S, &A),
    ideal: C,
    (sitting, cancel, file): (&Sitting, &Cancel, &Path),
) -> Ended
where
    O: Objective<S, Output: IntoCost<Cost = C>> + Sync,
    S: SearchSpace + Clone,
    A: Optimizer<S, State<C>: Saveable> + Clone,
    C: Cost + Saveable,
    Owned<S>: Saveable,
{
    let rng = &mut Rng::new(sitting.seed ^ sitting.budget);
    let starts = Vec::from_iter((0..sitting.starts).map(|_| space.sample(rng)));
    let known = Vec::from_iter((0..sitting.known).map(|nth| {
        let point = space.sample(rng);
        let cost = if nth == 0 { ideal.clone() } else { truth(point.borrow()) };
        (point, cost)
    }));
    let optimizer = Islands::new(optimizer.clone(), sitting.islands).interval(100);
    let mut search = Search::new(objective, space.clone(), optimizer)
        .seed(sitting.seed)
        .threads(sitting.threads)
        .keep_best(sitting.keep_best)
        .start_from(starts)
        .start_from_known(known)
        .max_evaluations(sitting.budget)
        .cancel_with(cancel)
        .checkpoint(file, Duration::MAX);
    if sitting.cache {
        search = search.cache(50);
    }
    if sitting.logs {
        search = search.log_evaluations();
    }
    let (ended, outcome) = match search.run() {
        Ok(outcome) => (Ended::Well, Some(outcome)),
        Err(error) => match error.error() {
            Error::Tracker { .. } | Error::Rule { fault: RuleFault::Inconsistent, .. } => {
                (Ended::Mispriced, error.into_outcome())
            }
            Error::Checkpoint {
                fault: CheckpointFault::Mismatch { what: "objective", .. },
                ..
            } => {
                return Ended::Refused;
            }
            _ => panic!("{error}"),
        },
    };
    let outcome = outcome.expect("a search that has begun has an answer");
    assert_eq!(outcome.cost(), truth(outcome.best()));
    assert_eq!(outcome.history().last().map(|last| last.cost.clone()), Some(outcome.cost()));
    let evaluated = outcome.log().iter().filter(|it| it.cost() != Some(ideal.clone()));
    for solution in outcome.solutions().iter().chain(outcome.front()).chain(evaluated) {
        assert_eq!(solution.cost(), Some(truth(solution.point())));
    }
    assert!(outcome.evaluations() <= sitting.budget);
    ended
}

/// Two rugged numbers for a point of any space, as a cost of any type.
struct Rugged<'a, S, C> {
    space: &'a S,
    sitting: &'a Sitting,
    cost: fn([u16; 2]) -> C,
    cancel: Cancel,
    calls: AtomicU64,
}

impl<S: SearchSpace, C> Rugged<'_, S, C> {
    fn parts(&self, point: &S::Point) -> [u16; 2] {
        let goal = self.space.sample(&mut Rng::new(0));
        let (distance, hash) =
            (self.space.distance(point, goal.borrow()), self.space.fingerprint(point));
        let parts = [10 * distance as u64 + hash % 13, 200 - 10 * distance as u64 + hash % 7];
        parts.map(|part| 100 + part as u16 + self.sitting.offset)
    }

    fn count_call(&self) {
        if Some(self.calls.fetch_add(1, Relaxed)) == self.sitting.cancel_at {
            self.cancel.cancel();
        }
    }
}

impl<S: SearchSpace<Move: Clone>, C: Cost> Objective<S> for Rugged<'_, S, C> {
    type Output = C;

    fn evaluate(&self, point: &S::Point) -> C {
        self.count_call();
        (self.cost)(self.parts(point))
    }

    fn tracker(&self) -> Option<impl Tracker<S, C>> {
        self.sitting.tracked.then_some(self)
    }
}

impl<S: SearchSpace<Move: Clone>, C: Cost> Tracker<S, C> for &Rugged<'_, S, C> {
    fn peek(&mut self, point: &S::Point, _: &C, step: &S::Move) -> Option<C> {
        self.count_call();
        let mut next = point.to_owned();
        self.space.apply(next.borrow_mut(), &mut step.clone());
        let is_wrong = self.sitting.lies && self.space.fingerprint(next.borrow()) % 5 == 0;
        Some((self.cost)(
            self.parts(next.borrow()).map(|part| part - if is_wrong { 30 } else { 0 }),
        ))
    }
}

type Subject = Box<dyn Fn(&Sitting, &Path) -> Ended>;

fn rugged<S, A, C>(space: S, optimizer: A, cost: fn([u16; 2]) -> C) -> Subject
where
    S: SearchSpace<Move: Clone> + Clone + 'static,
    A: Optimizer<S, State<C>: Saveable> + Clone + 'static,
    C: Cost + Saveable,
    Owned<S>: Saveable,
{
    Box::new(move |sitting, file| {
        let (cancel, calls) = (Cancel::new(), AtomicU64::new(0));
        let rugged = Rugged { space: &space, sitting, cost, cancel, calls };
        let truth = |point: &S::Point| cost(rugged.parts(point));
        check(
            (rugged.by_ref(), &truth),
            (&space, &optimizer),
            cost([1, 1]),
            (sitting, &rugged.cancel, file),
        )
    })
}

fn modelled() -> Subject {
    Box::new(|sitting, file| {
        let space = IntegerSpace::new(vec![0..=5; 8]);
        let mut model = Model::new(space.clone());
        model.hard("apart").distinct(0..5, |_, value| value as usize);
        for variable in 0..8 {
            let offset = i64::from(sitting.offset);
            model
                .soft("near")
                .term([variable], move |it| 1 + offset + (it[0] - variable as i64).abs());
        }
        let truth = |point: &[i64]| model.evaluate(point).unwrap();
        let context = (sitting, &Cancel::new(), file);
        check(
            (model.by_ref(), &truth),
            (&space, &TabuSearch::default()),
            Constrained::feasible(0),
            context,
        )
    })
}

#[test]
fn each_reported_cost_equals_a_fresh_evaluation() {
    let mixed = (BitstringSpace::new(8), RealSpace::new(vec![0.0..=1.0; 2]));
    let annealing = SimulatedAnnealing::default;
    let subjects = [
        rugged(PermutationSpace::new(9), Hybrid::default(), |[a, _]| i64::from(a)),
        rugged(BitstringSpace::new(14), Hybrid::default(), Pareto),
        rugged(mixed, annealing(), |[a, _]| f64::from(a) / 7.0),
        rugged(SubsetSpace::new(20, 8), annealing(), |[a, b]| {
            Constrained::new((a, b), b.saturating_sub(270))
        }),
        modelled(),
    ];
    let cases = std::env::var("MICROBAT_CASES").map_or(100, |cases| cases.parse().unwrap());
    let mut endings = Vec::new();
    for case in 0..cases {
        let (rng, folder) = (&mut Rng::new(case), tempfile::tempdir().unwrap());
        let (subject, file) = (&subjects[rng.below(subjects.len())], folder.path().join("run"));
        let first = Sitting::draw(rng);
        let second = first.next(rng);
        println!("case {case}: {first:?}, then {second:?}");
        let ended = [&first, &second].map(|sitting| subject(sitting, &file));
        assert!(ended[0] == Ended::Well || (ended[0] == Ended::Mispriced && first.lies));
        assert_eq!(ended[1] == Ended::Refused, second.offset > 0);
        // A wrong price may lie unseen in the saved population.
        assert!(
            ended[1] != Ended::Mispriced || second.lies || ended[0] == Ended::Well && first.lies
        );
        endings.extend(ended);
    }
    assert!([Ended::Well, Ended::Mispriced, Ended::Refused].iter().all(|it| endings.contains(it)));
}
