//! Asynchronous evaluation, with jobs of uneven length on a simulated clock.

use std::collections::BTreeSet;

use microbat::prelude::*;
use microbat::{AskTell, Candidate, Error, External};

use crate::harness::{bowl, cube, median};

type Asked<A = Hybrid> = AskTell<f64, IntegerSpace, A>;

fn external(space: IntegerSpace, budget: u64) -> Search<External<f64>, IntegerSpace, Hybrid> {
    Search::external(space, Hybrid::default()).seed(1).max_evaluations(budget)
}

/// Workers whose jobs have log-normal lengths.
struct Workers {
    count: usize,
    now: f64,
    /// Each job, with the time at which it ends.
    running: Vec<(f64, Candidate<[i64]>)>,
    lengths: Rng,
    /// Each point that has been handed out.
    handed: Vec<Vec<i64>>,
}

impl Workers {
    fn new(count: usize, seed: u64) -> Self {
        Self { count, now: 0.0, running: Vec::new(), lengths: Rng::new(seed), handed: Vec::new() }
    }

    /// Fills the free workers, tells the job that ends first, and gives its cost.
    fn step(&mut self, search: &mut Asked) -> Option<f64> {
        while self.running.len() < self.count
            && let Some(candidate) = search.ask_one().unwrap()
        {
            self.handed.push(candidate.point().to_vec());
            self.running.push((self.now + self.lengths.normal().exp(), candidate));
        }
        self.running.sort_by(|a, b| b.0.total_cmp(&a.0));
        let (end, candidate) = self.running.pop()?;
        self.now = end;
        search.tell(candidate.id(), bowl(candidate.point())).unwrap();
        Some(bowl(candidate.point()))
    }

    fn finish(&mut self, mut search: Asked) -> Outcome<[i64], f64> {
        while self.step(&mut search).is_some() {}
        search.finish().unwrap()
    }
}

#[test]
fn no_worker_waits_until_the_budget_is_handed_out() {
    for (count, budget, genes) in [(8, 60, 3), (16, 100, 50), (16, 1_500, 4), (3, 1_500, 4)] {
        let mut search = external(cube(genes, 1_000), budget).ask_and_tell().unwrap();
        let (mut workers, mut least) = (Workers::new(count, 1), f64::MAX);
        while let Some(cost) = workers.step(&mut search) {
            least = least.min(cost);
            assert!(workers.running.len() + 1 == count || workers.handed.len() as u64 == budget);
        }
        let outcome = search.finish().unwrap();
        assert_eq!((outcome.evaluations(), outcome.cost()), (budget, least));
        assert_eq!(outcome.stop_reason(), StopReason::MaxEvaluations);
        // The last job checks the best point.
        assert!(budget > 1_000 || BTreeSet::from_iter(&workers.handed).len() as u64 == budget - 1);
    }
}

#[test]
fn a_cost_is_reached_in_under_half_the_time_that_batches_take() {
    for (count, budget, target) in [(8, 80, 12.0), (16, 1_500, 10.0)] {
        let search = |seed| external(cube(3, 200), budget).target(target).seed(seed);
        let one_by_one = median((1..=9).map(|seed| {
            let (mut search, mut workers) =
                (search(seed).ask_and_tell().unwrap(), Workers::new(count, seed));
            while workers.step(&mut search).expect("the target is met") > target {}
            workers.now
        }));
        let in_batches = median((1..=9).map(|seed| {
            let (mut search, lengths) =
                (search(seed).batch(count).ask_and_tell().unwrap(), &mut Rng::new(seed));
            let mut now = 0.0;
            while let Some(batch) = search.ask().unwrap() {
                let mut free_at = vec![now; count];
                for candidate in batch {
                    free_at.sort_by(f64::total_cmp);
                    free_at[0] += lengths.normal().exp();
                    search.tell(candidate.id(), bowl(candidate.point())).unwrap();
                }
                now = free_at.into_iter().fold(now, f64::max);
            }
            now
        }));
        assert!(one_by_one < in_batches / 2.0, "{count}: {one_by_one} against {in_batches}");
    }
}

#[test]
fn one_worker_makes_the_search_of_a_run_and_the_same_order_repeats() {
    let run = Search::new(bowl, cube(3, 100), Hybrid::default())
        .seed(1)
        .max_evaluations(60)
        .run()
        .unwrap();
    let with =
        |count| Workers::new(count, 1).finish(external(cube(3, 100), 60).ask_and_tell().unwrap());
    assert_eq!(with(1).history(), run.history());
    assert_eq!(with(5).history(), with(5).history());
}

#[test]
fn an_answer_counts_however_late_and_only_once() {
    let mut search = external(cube(3, 100), 40).target(10.0).ask_and_tell().unwrap();
    let late = search.ask_one().unwrap().unwrap();
    while let Some(candidate) = search.ask_one().unwrap() {
        search.tell(candidate.id(), 1.0 + bowl(candidate.point())).unwrap();
    }
    assert_eq!(search.unanswered().len(), 1);
    search.tell(late.id(), 3.0).unwrap();
    assert!(matches!(search.tell(late.id(), 2.0), Err(Error::UnknownCandidate { .. })));
    let outcome = search.finish().unwrap();
    assert_eq!((outcome.best(), outcome.cost()), (late.point(), 3.0));
    assert_eq!((outcome.evaluations(), outcome.stop_reason()), (40, StopReason::Target));
}

#[test]
fn a_space_with_fewer_points_than_workers_is_tried_once() {
    for budget in [100, 5_000] {
        let mut workers = Workers::new(16, 1);
        let outcome = workers.finish(external(cube(2, 2), budget).ask_and_tell().unwrap());
        assert_eq!((workers.handed.len(), BTreeSet::from_iter(&workers.handed).len()), (9, 9));
        assert_eq!((outcome.best(), outcome.stop_reason()), (&[2, 2][..], StopReason::Exhausted));
    }
}

#[test]
fn a_search_with_no_limit_stalls() {
    let search = Search::external(cube(1, 300), Hybrid::default()).seed(1).stall_limit(200);
    let outcome = Workers::new(4, 1).finish(search.ask_and_tell().unwrap());
    assert_eq!((outcome.cost(), outcome.stop_reason()), (10.0, StopReason::Stalled));
}

#[test]
fn starts_go_out_first_and_wrong_known_costs_are_found_out() {
    let (space, rng) = (cube(3, 100), &mut Rng::new(2));
    let starts = Vec::from_iter((0..6).map(|_| space.sample(rng)));
    let known = Vec::from_iter((0..30).map(|_| space.sample(rng)).map(|x| (x.clone(), -bowl(&x))));
    let search =
        external(space, 70).start_from(starts.clone()).start_from_known(known).log_evaluations();
    let mut workers = Workers::new(4, 1);
    let outcome = workers.finish(search.ask_and_tell().unwrap());
    assert!(starts.iter().all(|start| workers.handed[..10].contains(start)));
    assert_eq!((outcome.log().len(), outcome.cost()), (30 + 70, bowl(outcome.best())));
    assert!(outcome.cost() < 11.0, "{outcome}");
}

#[test]
fn a_failure_ends_the_search_unless_it_is_tolerated_and_what_is_out_still_counts() {
    let play = |search: Search<_, _, _>| {
        let mut search: Asked = search.ask_and_tell().unwrap();
        let [first, second] = [(); 2].map(|()| search.ask_one().unwrap().unwrap());
        search.tell_failure(first.id(), "no licence").unwrap();
        let goes_on = search.ask_one().unwrap().is_some();
        search.tell(second.id(), 7.0).unwrap();
        (goes_on, search.finish())
    };
    let (goes_on, failed) = play(external(cube(3, 100), 40));
    let error = failed.unwrap_err();
    assert!(!goes_on && error.to_string().contains("no licence"));
    assert_eq!(error.outcome().unwrap().cost(), 7.0);
    let (goes_on, tolerated) = play(external(cube(3, 100), 40).tolerate_failures());
    assert!(goes_on && tolerated.unwrap().failed_evaluations() == 1);
}

#[test]
fn a_method_that_needs_its_generation_says_so_and_then_goes_on() {
    let genetic = GeneticAlgorithm::default().population(6);
    let mut search: Asked<_> =
        Search::external(cube(3, 100), genetic).seed(1).ask_and_tell().unwrap();
    let generation = Vec::from_iter((0..6).map(|_| search.ask_one().unwrap().unwrap()));
    assert!(matches!(search.ask_one(), Err(Error::Unanswered { candidates: 6, .. })));
    generation.iter().for_each(|it| search.tell(it.id(), bowl(it.point())).unwrap());
    assert!(search.ask_one().unwrap().is_some());
}

#[test]
fn ask_takes_over_once_nothing_is_out() {
    let mut search = external(cube(3, 100), 60).batch(2).ask_and_tell().unwrap();
    let out = Vec::from_iter((0..5).map(|_| search.ask_one().unwrap().unwrap()));
    assert!(matches!(search.ask(), Err(Error::Unanswered { candidates: 5, .. })));
    out.iter().for_each(|it| search.tell(it.id(), bowl(it.point())).unwrap());
    while let Some(batch) = search.ask().unwrap() {
        batch.iter().for_each(|it| search.tell(it.id(), bowl(it.point())).unwrap());
    }
    assert_eq!(search.finish().unwrap().evaluations(), 60);
}

#[test]
fn a_front_has_every_answer_that_no_other_beats() {
    let both = |x: &[i64]| Pareto([x[0] + x[1], 20 - x[0] + x[2]]);
    for budget in [60, 1_500] {
        let search = Search::external(IntegerSpace::new(vec![0..=20; 3]), Hybrid::default());
        let mut search = search.seed(1).max_evaluations(budget).cache(100).ask_and_tell().unwrap();
        let (mut running, mut told, rng) = (Vec::new(), Vec::new(), &mut Rng::new(1));
        loop {
            while running.len() < 6
                && let Some(candidate) = search.ask_one().unwrap()
            {
                running.push(candidate);
            }
            if running.is_empty() {
                break;
            }
            let ended = running.swap_remove(rng.below(running.len()));
            search.tell(ended.id(), both(ended.point())).unwrap();
            told.push(both(ended.point()).0);
        }
        let is_beaten =
            |[a, b]: [i64; 2]| told.iter().any(|&[c, d]| c <= a && d <= b && c + d < a + b);
        let unbeaten = BTreeSet::from_iter(told.iter().copied().filter(|&it| !is_beaten(it)));
        let outcome = search.finish().unwrap();
        let front = BTreeSet::from_iter(outcome.front().iter().map(|it| it.cost().unwrap().0));
        assert_eq!(front, unbeaten);
        assert!(front.len() > 10);
    }
}

#[cfg(feature = "checkpoint")]
mod restarts {
    use std::time::Duration;

    use super::*;

    #[test]
    fn a_restart_after_every_answer_changes_nothing() {
        for (budget, genes) in [(40, 3), (150, 50)] {
            let folder = tempfile::tempdir().unwrap();
            let search = || external(cube(genes, 100), budget);
            let saved = || {
                search()
                    .checkpoint(folder.path().join("jobs"), Duration::MAX)
                    .ask_and_tell()
                    .unwrap()
            };
            let (mut unbroken, mut broken) = (Workers::new(4, 1), Workers::new(4, 1));
            let whole = unbroken.finish(search().ask_and_tell().unwrap());
            // At the end of the budget, a job that was out at a restart would be handed out again.
            while (broken.handed.len() as u64) < budget - 4 {
                let mut search = saved();
                broken.step(&mut search);
                search.save().unwrap();
            }
            let resumed = broken.finish(saved());
            assert_eq!(broken.handed, unbroken.handed);
            assert_eq!((resumed.evaluations(), resumed.history()), (budget, whole.history()));
        }
    }

    #[test]
    fn a_job_that_is_handed_out_again_may_be_answered_twice() {
        let folder = tempfile::tempdir().unwrap();
        let saved = || {
            external(cube(3, 100), 2)
                .checkpoint(folder.path().join("jobs"), Duration::ZERO)
                .ask_and_tell()
                .unwrap()
        };
        let mut search = saved();
        let [first, _] = [(); 2].map(|()| search.ask_one().unwrap().unwrap());
        drop(search);
        let mut search = saved();
        assert_eq!(search.ask_one().unwrap().unwrap().id(), first.id());
        let told = [(); 3].map(|()| search.tell(first.id(), 1.0).is_ok());
        let outcome = search.finish().unwrap();
        assert_eq!(
            (told, outcome.evaluations(), outcome.surplus_evaluations()),
            ([true, true, false], 1, 1)
        );
    }

    #[test]
    fn jobs_whose_workers_are_gone_are_not_lost() {
        let folder = tempfile::tempdir().unwrap();
        let abandoned = |name: &str| {
            let path = folder.path().join(name);
            let mut search = external(cube(3, 100), 30)
                .checkpoint(&path, Duration::ZERO)
                .ask_and_tell()
                .unwrap();
            let mut workers = Workers::new(4, 1);
            (0..10).for_each(|_| _ = workers.step(&mut search));
            (path, Vec::from_iter(workers.running.into_iter().map(|(_, job)| job.into_point())))
        };

        let (path, lost) = abandoned("asked");
        let search =
            external(cube(3, 100), 30).checkpoint(path, Duration::MAX).ask_and_tell().unwrap();
        assert_eq!(search.unanswered().len(), 3);
        let mut workers = Workers::new(4, 2);
        assert_eq!(workers.finish(search).evaluations(), 30);
        assert!(lost.iter().all(|point| workers.handed.contains(point)));

        let (path, lost) = abandoned("run");
        let search = Search::new(bowl, cube(3, 100), Hybrid::default()).log_evaluations();
        let outcome = search.max_evaluations(30).checkpoint(path, Duration::MAX).run().unwrap();
        assert!(outcome.log()[..3].iter().all(|trial| lost.iter().any(|it| it == trial.point())));
    }
}

#[cfg(feature = "parallel")]
mod threads {
    use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
    use std::time::{Duration, Instant};

    use super::*;
    use crate::harness::plain;

    /// Waits until `calls` have reached this `count`, and fails if they never do.
    fn wait_for(calls: &AtomicUsize, count: usize) {
        let began = Instant::now();
        while calls.load(SeqCst) < count {
            assert!(began.elapsed() < Duration::from_secs(120), "the other workers are idle");
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    #[test]
    fn on_all_cores_the_others_go_on_while_one_job_lasts() {
        for (budget, genes) in [(40, 3), (120, 50)] {
            let calls = AtomicUsize::new(0);
            let slow = |x: &[i64]| {
                if calls.fetch_add(1, SeqCst) == 0 {
                    wait_for(&calls, budget);
                    return 1.0;
                }
                std::thread::sleep(Duration::from_millis(2));
                bowl(x)
            };
            let search = plain(&slow, cube(genes, 100)).max_evaluations(budget as u64);
            let outcome = search.threads(4).all_cores().run().unwrap();
            assert_eq!(
                (outcome.cost(), outcome.evaluations(), calls.load(SeqCst)),
                (1.0, budget as u64, budget)
            );
        }
    }

    #[test]
    fn the_default_batch_has_a_point_for_every_thread() {
        let calls = AtomicUsize::new(0);
        let meeting = |x: &[i64]| {
            calls.fetch_add(1, SeqCst);
            wait_for(&calls, 12);
            bowl(x)
        };
        let search = || plain(&meeting, cube(3, 100)).max_evaluations(36);
        assert_eq!(
            search().threads(12).run().unwrap().history(),
            search().batch(12).run().unwrap().history()
        );
    }
}
