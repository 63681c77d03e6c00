//! A search that is broken off and resumed is the search that was never broken off.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use microbat::extend::{Halt, Round, Signature};
use microbat::prelude::*;
use microbat::problems::queens::attacks;
use microbat::{CheckpointFault, Error, Resumed};

use crate::harness::{Ended, Plan, Probe, Subject, genetic, islands, subjects};

/// Runs until it is cancelled, after this many calls and tracked steps. Gives the calls too.
fn sitting(subject: &dyn Subject, plan: &Plan, tracked: bool, length: u64) -> (Ended, u64) {
    let (plan, ticks) = (Plan { cancel: Cancel::new(), ..plan.clone() }, AtomicU64::new(0));
    let tick = || {
        if ticks.fetch_add(1, Relaxed) >= length {
            plan.cancel.cancel();
        }
    };
    let cost = &|board: &[usize], _| Ok(attacks(board)).inspect(|_| tick());
    let probe = Probe { cost, on_peek: tracked.then_some(&tick), ..Probe::default() };
    let ended = subject.run(&plan, &probe);
    // Each sitting recounts the prices that it reports.
    let recounts = if tracked { ended.outcome().surplus_evaluations() } else { 0 };
    let calls = probe.calls() - ended.outcome().resume_evaluations() - recounts;
    (ended, calls)
}

#[test]
fn two_cancels_change_nothing_and_no_call_is_made_twice() {
    let starts = vec![(0..24).collect(); 5];
    for (name, subject) in subjects() {
        for (tracked, threads, batch) in [(false, 1, 1), (false, 3, 8), (true, 2, 1)] {
            let plan = Plan { threads, batch, starts: starts.clone(), ..Plan::default() };
            let (unbroken, all_calls) = sitting(&*subject, &plan, tracked, u64::MAX);
            let (saved, _folder) = plan.saved();
            let sittings =
                [2, 480, u64::MAX].map(|length| sitting(&*subject, &saved, tracked, length));
            let (last, _) = &sittings[2];
            assert_eq!(sittings[0].0.outcome().stop_reason(), StopReason::Cancelled, "{name}");
            assert_eq!(last.outcome().resumed(), Some(Resumed::WithState), "{name}");
            assert_eq!(last.summary(), unbroken.summary(), "{name}");
            assert_eq!(sittings.iter().map(|(_, calls)| calls).sum::<u64>(), all_calls, "{name}");
        }
    }
}

#[test]
fn islands_that_were_cancelled_meet_a_target_where_unbroken_ones_do() {
    let plan = Plan { size: 8, target: Some(0), threads: 3, budget: 20_000, ..Plan::default() };
    let (unbroken, _) = sitting(&islands(), &plan, false, u64::MAX);
    let (saved, _folder) = plan.saved();
    sitting(&islands(), &saved, false, 20);
    for _ in 0..2 {
        assert_eq!(sitting(&islands(), &saved, false, u64::MAX).0.summary(), unbroken.summary());
    }
}

#[test]
fn a_finished_search_stays_finished_until_its_budget_is_raised() {
    for (name, subject) in subjects() {
        let (plan, _folder) = Plan { seed: None, ..Plan::default() }.saved();
        let run = |budget| sitting(&*subject, &Plan { budget, ..plan.clone() }, false, u64::MAX);
        let [(first, _), (same, repeated), (lower, _), (raised, added)] =
            [333, 333, 50, 500].map(run);
        assert_eq!((same.summary(), repeated), (first.summary(), 0), "{name}");
        assert_eq!(lower.summary(), first.summary(), "{name}");
        assert_eq!((raised.outcome().evaluations(), added), (500, 167), "{name}");
        assert_eq!(raised.outcome().seed(), first.outcome().seed());
        assert!(raised.outcome().cost() <= first.outcome().cost());
    }
}

#[test]
fn a_failure_is_saved_and_only_the_failed_call_is_made_again() {
    let (plan, _folder) = Plan::default().saved();
    let cost = &|board: &[usize], call| {
        if call == 37 { Err("no licence".into()) } else { Ok(attacks(board)) }
    };
    assert!(matches!(
        genetic().run(&plan, &Probe { cost, ..Probe::default() }).error(),
        Error::Objective(_)
    ));
    let (resumed, calls) = sitting(&genetic(), &plan, false, u64::MAX);
    assert_eq!(resumed.summary(), genetic().run(&Plan::default(), &Probe::default()).summary());
    assert_eq!(calls, plan.budget - 36);
}

#[test]
fn a_slow_round_is_saved_while_it_is_played() {
    for (subject, threads) in [(&genetic() as &dyn Subject, 1), (&genetic(), 2), (&islands(), 2)] {
        let plan = Plan { threads, budget: 16, ..Plan::default() };
        let ((saved, _folder), (copy, _other)) = (plan.saved(), plan.saved());
        let (file, copied) = (saved.file.as_ref().unwrap(), copy.file.as_ref().unwrap());
        // Each call lasts twice as long as the one before, until one finds an answer on file.
        let cost = &|board: &[usize], call: u64| {
            if !copied.exists() {
                let bytes = std::fs::read(file).unwrap();
                let board_as_saved = |window: &[u8]| {
                    window.iter().all(|&item| {
                        item < 24 && window.iter().filter(|&&other| other == item).count() == 1
                    })
                };
                match bytes.windows(24).any(board_as_saved) {
                    true => std::fs::write(copied, bytes).unwrap(),
                    false => std::thread::sleep(Duration::from_micros(500 << call)),
                }
            }
            Ok(attacks(board))
        };
        let unbroken = subject.run(&saved, &Probe { cost, ..Probe::default() });
        let shifted = Probe { cost: &|board, _| Ok(attacks(board) + 1), ..Probe::default() };
        assert!(matches!(subject.run(&copy, &shifted).error(), Error::Checkpoint { .. }));
        let (resumed, calls) = sitting(subject, &copy, false, u64::MAX);
        assert_eq!(resumed.summary(), unbroken.summary());
        assert!((1..16).contains(&calls), "{calls}");
    }
}

#[test]
fn a_time_limit_is_a_total_and_keeps_the_best_of_a_round_that_it_cut() {
    static SECONDS: AtomicU64 = AtomicU64::new(0);
    let (plan, _folder) = Plan::default().saved();
    let cost =
        &|board: &[usize], _| Ok(attacks(board)).inspect(|_| _ = SECONDS.fetch_add(1, Relaxed));
    let probe = Probe { cost, ..Probe::default() };
    let [first, again, longer] = [10, 10, 30].map(|limit| {
        Search::new(probe.by_ref(), PermutationSpace::new(24), genetic())
            .clock(|| Duration::from_secs(SECONDS.load(Relaxed)))
            .time_limit(Duration::from_secs(limit))
            .checkpoint(plan.file.as_ref().unwrap(), Duration::MAX)
            .run()
            .unwrap()
    });
    assert_eq!((again.best(), again.evaluations()), (first.best(), 10));
    assert_eq!((longer.evaluations(), longer.elapsed().as_secs()), (30, 30));
}

#[test]
fn another_search_is_refused_and_its_file_is_left_alone() {
    let (plan, _folder) = Plan::default().saved();
    genetic().run(&plan, &Probe::default()).found.unwrap();
    let file = plan.file.as_ref().unwrap();
    let (bytes, probe) = (std::fs::read(file).unwrap(), Probe::default());
    let shifted = Probe { cost: &|board, _| Ok(attacks(board) + 1), ..Probe::default() };
    let maximized = Search::new(probe.by_ref(), PermutationSpace::new(24), genetic()).maximize();
    for (expected, found) in [
        ("space", genetic().run(&Plan { size: 25, ..plan.clone() }, &probe).found),
        ("optimizer", Hybrid::default().run(&plan, &probe).found),
        ("seed", genetic().run(&Plan { seed: Some(8), ..plan.clone() }, &probe).found),
        ("direction", maximized.checkpoint(file, Duration::ZERO).run()),
        ("objective", genetic().run(&plan, &shifted).found),
    ] {
        let error = Error::from(found.unwrap_err());
        let Error::Checkpoint { fault: CheckpointFault::Mismatch { what, .. }, .. } = error else {
            panic!("{expected}: {error}");
        };
        assert_eq!((what, &std::fs::read(file).unwrap()), (expected, &bytes));
    }
}

/// Mutates one point, `flips` times for each of ten children, which its signature does not mention.
#[derive(Clone)]
struct Mutants {
    revision: u32,
    flips: usize,
}

impl Optimizer<PermutationSpace> for Mutants {
    type State<C: Cost> = Vec<Solution<[usize], C>>;

    fn start<C: Cost>(&self, _: &PermutationSpace, starts: Self::State<C>) -> Self::State<C> {
        starts
    }

    fn signature(&self) -> Signature {
        Signature::new("mutants", self.revision)
    }

    fn advance<C: Cost>(
        &self,
        space: &PermutationSpace,
        state: &Self::State<C>,
        round: &mut impl Round<PermutationSpace, C>,
        rng: &mut Rng,
    ) -> Result<Self::State<C>, Halt> {
        let Some(parent) = state.iter().min_by_key(|s| s.score()) else {
            return round.spawn(1, rng);
        };
        let children = round.build(10, rng, |_, rng| {
            let mut child = parent.point().to_vec();
            (0..self.flips).for_each(|_| space.mutate(&mut child, rng));
            child
        })?;
        round.evaluate_all(children)
    }

    fn population<C: Cost>(&self, state: &Self::State<C>) -> Self::State<C> {
        state.clone()
    }
}

#[test]
fn a_changed_optimizer_goes_on_with_true_costs_and_says_how() {
    use Resumed::{FromPopulation, WithState};
    let mutants = |revision, flips| Mutants { revision, flips };
    let changes: [(&dyn Subject, &dyn Subject, usize, Resumed); 5] = [
        (&mutants(1, 1), &mutants(2, 1), 1, FromPopulation),
        (&mutants(1, 1), &mutants(1, 9), 1, WithState),
        (&genetic(), &genetic().population(5), 1, FromPopulation),
        (&islands(), &Islands::new(Hybrid::default(), 2), 1, FromPopulation),
        (&Hybrid::default(), &Hybrid::default(), 8, WithState),
    ];
    for (before, after, batch, how) in changes {
        let (plan, _folder) = Plan { budget: 259, keep: 1_000, ..Plan::default() }.saved();
        let first = before.run(&plan, &Probe::default()).summary();
        let second = after.run(&Plan { budget: 400, batch, ..plan }, &Probe::default());
        assert_eq!(second.outcome().resumed(), Some(how));
        assert!(second.outcome().to_string().contains(&how.to_string()));
        let second = second.summary();
        assert_eq!((second.evaluations, &second.history[0]), (400, &first.history[0]));
        assert!(second.solutions.iter().all(|(board, cost)| attacks(board) == *cost));
        assert!(first.solutions.iter().all(|solution| second.solutions.contains(solution)));
    }
}

#[test]
fn a_tolerated_failure_in_the_check_of_the_objective_does_not_stop_a_restart() {
    let (folder, calls) = (tempfile::tempdir().unwrap(), AtomicU64::new(0));
    let flaky = |board: &[usize]| match calls.fetch_add(1, Relaxed) {
        100 => Err("no licence"),
        _ => Ok(attacks(board)),
    };
    let mut checks = 0;
    for budget in [100, 200] {
        let search = Search::new(flaky, PermutationSpace::new(30), RandomSearch::default());
        let search = search.checkpoint(folder.path().join("run"), Duration::from_secs(60));
        let outcome = search.seed(1).tolerate_failures().max_evaluations(budget).run().unwrap();
        assert_eq!((outcome.evaluations(), outcome.failed_evaluations()), (budget, 0));
        checks += outcome.resume_evaluations();
    }
    assert_eq!((checks, calls.load(Relaxed)), (5, 200 + 5));
}
