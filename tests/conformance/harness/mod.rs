//! Runs a [`Case`] on any optimizer and space. Points become lists of floats, "genes", and every
//! cost is an `f64`, so that a test is compiled once and an optimizer once for each space.

mod probe;
mod report;

use std::borrow::{Borrow, BorrowMut};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use microbat::prelude::*;
use microbat::{MAX_SIZE, Owned, SearchResult};
pub use probe::Call;
use probe::Probe;
pub use report::{Report, Summary};

/// The seed of the sample from which [`Call::miss`] is measured.
pub const GOAL: u64 = 1_000;

/// What the suite needs of a space.
pub trait TestSpace: SearchSpace<Move: Clone> + 'static {
    const NAME: &str;

    /// The space with this many variables. An absurd size must not be allocated.
    fn of_size(size: usize) -> Self;

    fn write_genes(point: &Self::Point, genes: &mut Vec<f64>);
}

/// An objective, and the settings of a search.
#[derive(Clone)]
pub struct Case<'a> {
    pub objective: &'a (dyn Fn(&Call) -> Result<f64, &'static str> + Sync),
    pub size: usize,
    pub maximize: bool,
    pub seed: Option<u64>,
    pub target: Option<f64>,
    pub max_evaluations: Option<u64>,
    pub max_iterations: Option<u64>,
    pub stall_limit: Option<u64>,
    /// On a clock by which each call takes 10 ms, and nothing else any time.
    pub time_limit: Option<Duration>,
    pub cancel: Cancel,
    /// Ignored without the feature `parallel`.
    pub threads: Option<usize>,
    pub batch: usize,
    /// The size and seed of each sample to start from.
    pub starts: Vec<(usize, u64)>,
    pub tolerate_failures: bool,
    /// Whether the objective has a tracker.
    pub tracked: bool,
    /// Whether to record the calls and [audit](Report::audit) them, which allocates.
    pub audited: bool,
}

impl Default for Case<'_> {
    fn default() -> Self {
        Self {
            objective: &|call| Ok(call.miss),
            size: 24,
            maximize: false,
            seed: Some(1),
            target: None,
            max_evaluations: Some(600),
            max_iterations: None,
            stall_limit: None,
            time_limit: None,
            cancel: Cancel::new(),
            threads: None,
            batch: 1,
            starts: Vec::new(),
            tolerate_failures: false,
            tracked: false,
            audited: true,
        }
    }
}

impl Case<'_> {
    /// This case on each path through the driver that makes its calls in order.
    pub fn in_order(&self) -> [Self; 3] {
        [self.clone(), Self { batch: 8, ..self.clone() }, Self { tracked: true, ..self.clone() }]
    }

    /// This case on each path through the driver.
    pub fn every_way(&self) -> impl Iterator<Item = Self> {
        self.in_order().into_iter().chain([Self { threads: Some(3), batch: 8, ..self.clone() }])
    }
}

/// An optimizer on a kind of space.
pub struct Subject {
    pub optimizer: &'static str,
    pub space: &'static str,
    pub is_improving: bool,
    /// The genes of the sample with this size and seed.
    pub sample: fn(usize, u64) -> Vec<f64>,
    search: Box<dyn Fn(&Case) -> Report>,
}

impl Subject {
    fn new<S: TestSpace>(name: &'static str, search: impl Fn(&Case) -> Report + 'static) -> Self {
        Self {
            optimizer: name,
            space: S::NAME,
            is_improving: false,
            sample: |size, seed| genes::<S>(sample::<S>(size, seed).borrow()),
            search: Box::new(search),
        }
    }

    pub fn name(&self) -> String {
        let objective = if self.is_improving { ", improving" } else { "" };
        format!("{} on {}{objective}", self.optimizer, self.space)
    }

    /// Whether it ends by evaluating its best point once more.
    pub fn checks_answer(&self) -> bool {
        !self.is_improving
    }

    pub fn run(&self, case: &Case) -> Report {
        let report = (self.search)(case);
        if case.audited {
            report.audit(case);
        }
        report
    }

    /// Whether it pays for no point of a tiny space twice, and so can tell that it has tried all.
    pub fn recalls_points(&self) -> bool {
        !self.is_improving && (self.optimizer == "hybrid" || self.optimizer.starts_with("islands"))
    }

    /// The summary of a search that must succeed.
    #[track_caller]
    pub fn solve(&self, case: &Case) -> Summary {
        let Report { error, summary, .. } = self.run(case);
        assert!(error.is_none(), "{error:?}");
        summary.unwrap()
    }
}

pub fn subject<S: TestSpace>(
    name: &'static str,
    optimizer: impl Optimizer<S> + Clone + 'static,
) -> Subject {
    Subject::new::<S>(name, move |case| {
        let probe = probe::<S>(case);
        let result = search(case, probe.by_ref(), probe.calls(), optimizer.clone());
        Report::new::<S>(result, probe.into_log())
    })
}

/// A subject whose objective is `Improving`, and so has no tracker. Its calls are logged with
/// their rewritten points.
pub fn improving<S: TestSpace>(
    name: &'static str,
    optimizer: impl Optimizer<S> + Clone + 'static,
) -> Subject {
    let subject = Subject::new::<S>(name, move |case| {
        let (probe, starts) = (probe::<S>(case), starts::<S>(case));
        let rewrite = |point: &mut S::Point| {
            // The tests of warm starts look for them among the calls.
            if starts.iter().all(|start| start.borrow() != point) {
                probe.improve(point);
            }
        };
        let objective = Improving::new(|point: &mut S::Point| {
            rewrite(point);
            probe.evaluate(point)
        });
        let result = search(case, objective, probe.calls(), optimizer.clone());
        // An error holds the point that was given, from which the logged one must follow.
        let culprit = result.as_ref().err().and_then(|error| error.point()).map(|given| {
            let mut point = given.to_owned();
            rewrite(point.borrow_mut());
            genes::<S>(point.borrow())
        });
        Report { culprit, ..Report::new::<S>(result, probe.into_log()) }
    });
    Subject { is_improving: true, ..subject }
}

fn sample<S: TestSpace>(size: usize, seed: u64) -> Owned<S> {
    S::of_size(size).sample(&mut Rng::new(seed))
}

fn genes<S: TestSpace>(point: &S::Point) -> Vec<f64> {
    let mut genes = Vec::new();
    S::write_genes(point, &mut genes);
    genes
}

fn starts<S: TestSpace>(case: &Case) -> Vec<Owned<S>> {
    case.starts.iter().map(|&(size, seed)| sample::<S>(size, seed)).collect()
}

fn probe<'a, S: TestSpace>(case: &'a Case<'a>) -> Probe<'a, S> {
    let goal = sample::<S>(if case.size > MAX_SIZE { 0 } else { case.size }, GOAL);
    Probe::new(case, genes::<S>(goal.borrow()))
}

fn search<S: TestSpace>(
    case: &Case,
    objective: impl Objective<S, Output = Result<f64, &'static str>> + Sync,
    calls: Arc<AtomicU64>,
    optimizer: impl Optimizer<S>,
) -> SearchResult<S::Point, f64> {
    let mut search = Search::new(objective, S::of_size(case.size), optimizer)
        .batch(case.batch)
        .cancel_with(&case.cancel)
        .clock(move || Duration::from_millis(10 * calls.load(Relaxed)))
        .start_from(starts::<S>(case));
    search = set(search, case.maximize.then_some(()), |search, ()| search.maximize());
    search = set(search, case.tolerate_failures.then_some(()), |s, ()| s.tolerate_failures());
    search = set(search, case.seed, Search::seed);
    search = set(search, case.target, Search::target);
    search = set(search, case.max_evaluations, Search::max_evaluations);
    search = set(search, case.max_iterations, Search::max_iterations);
    search = set(search, case.stall_limit, Search::stall_limit);
    search = set(search, case.time_limit, Search::time_limit);
    #[cfg(feature = "parallel")]
    let search = set(search, case.threads, Search::threads);
    search.run()
}

fn set<T, V>(search: T, value: Option<V>, setter: fn(T, V) -> T) -> T {
    match value {
        Some(value) => setter(search, value),
        None => search,
    }
}
