//! Settings drawn at random, together: calls are counted, limits hold, and nothing saved is lost.
//!
//! A new setting joins [`Settings`], and a new optimizer or space joins [`subjects`].

use std::borrow::{Borrow, BorrowMut};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use microbat::prelude::*;
use microbat::{Error, Owned};

use crate::harness::Saveable;

#[derive(Clone, Debug)]
struct Settings {
    seed: u64,
    islands: usize,
    tracked: bool,
    /// Whether a seventh of the points fail, which is tolerated.
    failing: bool,
    threads: usize,
    all_cores: bool,
    batch: usize,
    cache: Option<usize>,
    keep_best: Option<usize>,
    /// The seeds of the samples to start from.
    starts: Vec<u64>,
    budget: u64,
    stall_limit: Option<u64>,
    iterations: Option<u64>,
    /// In calls, as each takes a millisecond by the search's clock.
    time_limit: Option<u64>,
    target: Option<u16>,
    cancel_at: Option<u64>,
}

const CHANGES: usize = 12;

impl Settings {
    fn draw(rng: &mut Rng) -> Self {
        let tracked = rng.chance(0.3);
        let mut settings = Self {
            seed: rng.bits(),
            islands: [1, 1, 2, 5][rng.below(4)],
            tracked,
            failing: !tracked && rng.chance(0.3),
            threads: 1,
            all_cores: false,
            batch: 1,
            cache: None,
            keep_best: None,
            starts: Vec::new(),
            budget: 1,
            stall_limit: None,
            iterations: None,
            time_limit: None,
            target: None,
            cancel_at: None,
        };
        (0..CHANGES - 1).for_each(|setting| settings.change(setting, rng));
        settings
    }

    /// Draws one setting anew.
    fn change(&mut self, setting: usize, rng: &mut Rng) {
        let (number, seldom, often) =
            (1 + rng.below(1_500) as u64, rng.chance(0.2), rng.chance(0.5));
        match setting {
            0 => self.threads = [1, 3][rng.below(2)],
            1 => self.batch = [1, 1, 8, 40][rng.below(4)],
            2 => self.cache = often.then_some(1 + rng.below(60)),
            3 => self.keep_best = (!seldom).then_some(1 + rng.below(6)),
            4 => self.starts = (0..rng.below(3)).map(|_| rng.bits()).collect(),
            5 => self.budget = number,
            6 => self.stall_limit = seldom.then_some(number / 3 + 1),
            7 => self.iterations = seldom.then_some(number / 200 + 1),
            8 => self.time_limit = seldom.then_some(number),
            9 => self.target = seldom.then_some(rng.below(60) as u16),
            10 => self.cancel_at = often.then_some(number / 2 + 1),
            _ => self.all_cores = true,
        }
    }
}

/// A bumpy distance from a goal, in any space, which counts its calls.
struct Miss<'a, S: SearchSpace, C> {
    space: &'a S,
    goal: Owned<S>,
    settings: &'a Settings,
    cancel: Cancel,
    calls: Arc<AtomicU64>,
    convert: fn(u16) -> C,
}

impl<S: SearchSpace, C> Miss<'_, S, C> {
    fn cost(&self, point: &S::Point) -> u16 {
        let bump = self.space.fingerprint(point) % 13;
        10 * self.space.distance(point, self.goal.borrow()) as u16 + bump as u16
    }
}

impl<S: SearchSpace<Move: Clone>, C: Cost> Objective<S> for Miss<'_, S, C> {
    type Output = Result<C, &'static str>;

    fn evaluate(&self, point: &S::Point) -> Self::Output {
        if Some(self.calls.fetch_add(1, Relaxed) + 1) == self.settings.cancel_at {
            self.cancel.cancel();
        }
        let fingerprint = self.space.fingerprint(point);
        match self.settings.failing && fingerprint % 7 == 0 {
            true => Err("one in seven"),
            false => Ok((self.convert)(self.cost(point))),
        }
    }

    fn tracker(&self) -> Option<impl Tracker<S, C>> {
        self.settings.tracked.then_some(self)
    }
}

impl<S: SearchSpace<Move: Clone>, C: Cost> Tracker<S, C> for &Miss<'_, S, C> {
    fn peek(&mut self, point: &S::Point, _: &C, step: &S::Move) -> Option<C> {
        let mut next = point.to_owned();
        self.space.apply(next.borrow_mut(), &mut step.clone());
        self.evaluate(next.borrow()).ok()
    }
}

/// One sitting of a search.
#[derive(Debug, Default, PartialEq)]
struct Sitting {
    /// The fingerprints and costs.
    solutions: Vec<(u64, u16)>,
    evaluations: u64,
    iterations: u64,
    cache_hits: u64,
    reason: Option<StopReason>,
    /// The calls that its counts admit to, with those of earlier sittings.
    admitted: u64,
    calls: u64,
}

type Subject = Box<dyn Fn(&Settings, &Path) -> Sitting>;

fn subject<S, A, C>(space: S, optimizer: A) -> Subject
where
    S: SearchSpace<Move: Clone> + Clone + 'static,
    A: Optimizer<S, State<C>: Saveable> + Clone + 'static,
    C: Cost + Saveable + From<u16>,
    Owned<S>: Saveable,
{
    Box::new(move |settings, file| {
        let sample = |seed| space.sample(&mut Rng::new(seed));
        let (cancel, calls) = Default::default();
        let miss =
            Miss { space: &space, goal: sample(0), settings, cancel, calls, convert: C::from };
        let islands = Islands::new(optimizer.clone(), settings.islands).interval(120);
        let clock = Arc::clone(&miss.calls);
        let mut search = Search::new(miss.by_ref(), space.clone(), islands)
            .seed(settings.seed)
            .threads(settings.threads)
            .batch(settings.batch)
            .start_from(settings.starts.iter().map(|&seed| sample(seed)))
            .max_evaluations(settings.budget)
            .clock(move || Duration::from_millis(clock.load(Relaxed)))
            .cancel_with(&miss.cancel)
            .tolerate_failures()
            .checkpoint(file, Duration::MAX);
        search = settings.cache.into_iter().fold(search, Search::cache);
        search = settings.keep_best.into_iter().fold(search, Search::keep_best);
        search = settings.stall_limit.into_iter().fold(search, Search::stall_limit);
        search = settings.iterations.into_iter().fold(search, Search::max_iterations);
        search = settings
            .time_limit
            .map(Duration::from_millis)
            .into_iter()
            .fold(search, Search::time_limit);
        search = settings.target.map(C::from).into_iter().fold(search, Search::target);
        let outcome = match if settings.all_cores { search.all_cores() } else { search }.run() {
            Ok(outcome) => outcome,
            Err(error) => {
                let &Error::NoCost { evaluations, .. } = error.error() else { panic!("{error}") };
                return Sitting { evaluations, ..Sitting::default() };
            }
        };
        let solutions = outcome.solutions().iter().map(|solution| {
            assert_eq!(solution.cost(), Some(miss.cost(solution.point()).into()));
            (space.fingerprint(solution.point()), miss.cost(solution.point()))
        });
        assert!(outcome.history().last().unwrap().cost == outcome.cost());
        Sitting {
            solutions: solutions.collect(),
            evaluations: outcome.evaluations(),
            iterations: outcome.iterations(),
            cache_hits: outcome.cache_hits(),
            reason: Some(outcome.stop_reason()),
            admitted: outcome.evaluations() + outcome.surplus_evaluations() - outcome.cache_hits(),
            calls: miss.calls.load(Relaxed) - outcome.resume_evaluations(),
        }
    })
}

fn subjects() -> Vec<Subject> {
    let (orders, genetic) = (PermutationSpace::new(9), GeneticAlgorithm::default().population(12));
    let mixed = (BitstringSpace::new(8), RealSpace::new(vec![0.0..=1.0; 2]));
    vec![
        subject::<_, _, i64>(orders, Hybrid::default()),
        subject::<_, _, f64>(mixed.clone(), Hybrid::default()),
        subject::<_, _, i64>(BitstringSpace::new(14), genetic),
        subject::<_, _, f64>(IntegerSpace::new(vec![0..=3; 9]), SimulatedAnnealing::default()),
        subject::<_, _, i64>(SubsetSpace::new(20, 8), TabuSearch::default()),
        subject::<_, _, i64>(mixed, BatAlgorithm::default()),
    ]
}

/// Checks the limits of a sitting that came after `before`.
fn assert_within_limits(sitting: &Sitting, settings: &Settings, before: &Sitting) {
    assert!(sitting.evaluations <= settings.budget.max(before.evaluations));
    assert!(
        settings
            .iterations
            .is_none_or(|most| sitting.iterations <= most.max(before.iterations + 1))
    );
    assert!(sitting.solutions.len() <= settings.keep_best.unwrap_or(1));
    assert!(sitting.solutions.is_sorted_by(|a, b| a.1 <= b.1 && a.0 != b.0));
    // A tracked walk looks up every 64 moves, and may then recount what it keeps.
    let late = settings.threads as u64 * if settings.tracked { 72 } else { 1 };
    for stop in settings.cancel_at.into_iter().chain(settings.time_limit) {
        assert!(sitting.calls <= stop + late);
    }
    match sitting.reason {
        Some(StopReason::MaxEvaluations) => assert!(sitting.evaluations >= settings.budget),
        Some(StopReason::Target) => assert!(Some(sitting.solutions[0].1) <= settings.target),
        Some(StopReason::Stalled) => assert!(Some(sitting.evaluations) >= settings.stall_limit),
        _ => {}
    }
}

#[test]
#[ignore = "slow unless optimised"]
fn settings_hold_together_and_across_a_resume_with_one_changed() {
    let subjects = subjects();
    let cases = std::env::var("MICROBAT_CASES").map_or(400, |cases| cases.parse().unwrap());
    for case in 0..cases {
        let (rng, folder) = (&mut Rng::new(case), tempfile::tempdir().unwrap());
        let (subject, file) = (&subjects[rng.below(subjects.len())], folder.path().join("run"));
        let settings = Settings::draw(rng);
        let mut changed = Settings { cancel_at: None, ..settings.clone() };
        changed.change(rng.below(CHANGES), rng);
        let context = Explanation(format!("case {case}: {settings:?}, then {changed:?}"));

        let first = subject(&settings, &file);
        assert_within_limits(&first, &settings, &Sitting::default());
        assert_eq!(first.calls, first.admitted);
        if settings.cancel_at.or(settings.time_limit).is_none() {
            let other = Settings { threads: 4 - settings.threads, ..settings.clone() };
            let other = subject(&other, &folder.path().join("other"));
            assert_eq!(Sitting { admitted: first.admitted, calls: first.calls, ..other }, first);
        }

        let second = subject(&changed, &file);
        assert_within_limits(&second, &changed, &first);
        // The tracked moves of a round that was cut short are made again.
        if !settings.tracked && first.reason.is_some() && second.reason != Some(StopReason::Target)
        {
            assert!(first.calls + second.calls <= second.admitted, "{first:?} {second:?}");
        }

        let reading =
            Settings { budget: 1, keep_best: Some(6), cancel_at: None, ..changed.clone() };
        let saved = subject(&reading, &file).solutions;
        // A target is met where an unbroken search would have met it.
        if second.reason != Some(StopReason::Target) {
            assert!(saved.len() >= first.solutions.len(), "{first:?} {saved:?}");
            assert!(saved.iter().zip(&first.solutions).all(|(now, then)| now.1 <= then.1));
        }
        drop(context);
    }
}

/// Printed if a check fails.
struct Explanation(String);

impl Drop for Explanation {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("{}", self.0);
        }
    }
}
