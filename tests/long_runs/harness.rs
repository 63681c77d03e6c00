//! Every optimizer behind one face, on one objective type, so that each is compiled only twice.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use microbat::prelude::*;
use microbat::problems::queens::{Queens, attacks};
use microbat::{AskTell, Candidate, Improvement, Result, SearchResult};

pub type Found = SearchResult<[usize], usize>;

type Costs<'a> = dyn Fn(&[usize], u64) -> Result<usize, String> + Sync + 'a;

/// An objective on boards that counts and keeps its calls.
pub struct Probe<'a> {
    /// The cost of a board, given the number of the call from 1.
    pub cost: &'a Costs<'a>,
    /// Called for each move that the tracker prices; without it there is no tracker.
    pub on_peek: Option<&'a (dyn Fn() + Sync)>,
    pub batched: bool,
    pub calls: AtomicU64,
    pub batches: Mutex<Vec<usize>>,
}

impl Default for Probe<'_> {
    fn default() -> Self {
        let (calls, batches) = Default::default();
        Self { cost: &|board, _| Ok(attacks(board)), on_peek: None, batched: false, calls, batches }
    }
}

impl Probe<'_> {
    pub fn tracked(tracked: bool) -> Self {
        Self { on_peek: tracked.then_some(&|| ()), ..Self::default() }
    }

    pub fn calls(&self) -> u64 {
        self.calls.load(Relaxed)
    }
}

impl Objective<PermutationSpace> for Probe<'_> {
    type Output = Result<usize, String>;

    fn evaluate(&self, board: &[usize]) -> Self::Output {
        (self.cost)(board, self.calls.fetch_add(1, Relaxed) + 1)
    }

    fn is_batched(&self) -> bool {
        self.batched
    }

    fn evaluate_all(&self, boards: &[&[usize]]) -> Vec<Self::Output> {
        self.batches.lock().unwrap().push(boards.len());
        boards.iter().map(|board| self.evaluate(board)).collect()
    }

    fn tracker(&self) -> Option<impl Tracker<PermutationSpace, usize>> {
        static QUEENS: std::sync::LazyLock<Queens> = std::sync::LazyLock::new(|| Queens::new(0));
        Some(Watched(self.on_peek?, QUEENS.tracker()?))
    }
}

struct Watched<'a, T>(&'a (dyn Fn() + Sync), T);

impl<T: Tracker<PermutationSpace, usize>> Tracker<PermutationSpace, usize> for Watched<'_, T> {
    fn peek(&mut self, board: &[usize], cost: &usize, step: &PermutationMove) -> Option<usize> {
        self.1.peek(board, cost, step).inspect(|_| self.0())
    }

    fn reset(&mut self, board: &[usize]) {
        self.1.reset(board);
    }

    fn commit(&mut self, board: &[usize], step: &PermutationMove) {
        self.1.commit(board, step);
    }

    fn suggest(&mut self, board: &[usize], step: &mut PermutationMove, rng: &mut Rng) -> bool {
        self.1.suggest(board, step, rng)
    }
}

/// The settings of a search, which goes on past a perfect board unless it has a target.
#[derive(Clone)]
pub struct Plan {
    pub size: usize,
    pub seed: Option<u64>,
    pub budget: u64,
    pub batch: usize,
    pub target: Option<usize>,
    #[cfg_attr(not(feature = "parallel"), expect(dead_code, reason = "there is one thread"))]
    pub threads: usize,
    #[cfg_attr(not(feature = "parallel"), expect(dead_code, reason = "there is one thread"))]
    pub all_cores: bool,
    pub cache: Option<usize>,
    /// 0 for no `keep_best`.
    pub keep: usize,
    pub starts: Vec<Vec<usize>>,
    pub tolerant: bool,
    pub cancel: Cancel,
    /// Saved as often as may be.
    #[cfg(feature = "checkpoint")]
    pub file: Option<std::path::PathBuf>,
}

impl Default for Plan {
    fn default() -> Self {
        Self {
            size: 24,
            seed: Some(7),
            budget: 700,
            batch: 1,
            target: None,
            threads: 1,
            all_cores: false,
            cache: None,
            keep: 3,
            starts: Vec::new(),
            tolerant: false,
            cancel: Cancel::new(),
            #[cfg(feature = "checkpoint")]
            file: None,
        }
    }
}

#[cfg(feature = "checkpoint")]
pub trait Saveable: serde::Serialize + serde::de::DeserializeOwned {}
#[cfg(feature = "checkpoint")]
impl<T: serde::Serialize + serde::de::DeserializeOwned> Saveable for T {}
#[cfg(not(feature = "checkpoint"))]
pub trait Saveable {}
#[cfg(not(feature = "checkpoint"))]
impl<T> Saveable for T {}

impl Plan {
    fn apply<O, A>(&self, search: Search<O, PermutationSpace, A>) -> Search<O, PermutationSpace, A>
    where
        O: Objective<PermutationSpace, Output: microbat::extend::IntoCost<Cost = usize>> + Sync,
        A: Optimizer<PermutationSpace, State<usize>: Saveable>,
    {
        let mut search = search.keep_going().max_evaluations(self.budget).batch(self.batch);
        search = search.cancel_with(&self.cancel).start_from(self.starts.clone());
        search = (self.keep > 0).then_some(self.keep).into_iter().fold(search, Search::keep_best);
        search = self.seed.into_iter().fold(search, Search::seed);
        search = self.target.into_iter().fold(search, Search::target);
        search = self.cache.into_iter().fold(search, Search::cache);
        #[cfg(feature = "checkpoint")]
        if let Some(file) = &self.file {
            search = search.checkpoint(file, std::time::Duration::ZERO);
        }
        #[cfg(feature = "parallel")]
        let search = search.threads(self.threads);
        #[cfg(feature = "parallel")]
        let search = if self.all_cores { search.all_cores() } else { search };
        if self.tolerant { search.tolerate_failures() } else { search }
    }

    /// The same plan with a checkpoint, in a folder that lasts as long as its guard.
    #[cfg(feature = "checkpoint")]
    pub fn saved(&self) -> (Self, tempfile::TempDir) {
        let folder = tempfile::tempdir().unwrap();
        (Self { file: Some(folder.path().join("run.checkpoint")), ..self.clone() }, folder)
    }
}

/// All of a finished search that must not depend on how it was run.
#[derive(Debug, PartialEq)]
pub struct Summary {
    pub solutions: Vec<(Vec<usize>, usize)>,
    pub evaluations: u64,
    full_and_failed: [u64; 2],
    iterations: u64,
    pub history: Vec<Improvement<usize>>,
    pub stop_reason: StopReason,
    /// The optimizer's last, which shows a change of course long after the last gain.
    pub population: Vec<Vec<usize>>,
}

pub struct Ended {
    pub found: Found,
    population: Vec<Solution<[usize], usize>>,
}

impl Ended {
    pub fn outcome(&self) -> &Outcome<[usize], usize> {
        self.found
            .as_ref()
            .unwrap_or_else(|error| error.outcome().unwrap_or_else(|| panic!("{error}")))
    }

    pub fn error(&self) -> &microbat::Error {
        self.found.as_ref().unwrap_err().error()
    }

    pub fn summary(&self) -> Summary {
        let outcome = self.outcome();
        let solutions = outcome.solutions().iter();
        Summary {
            solutions: solutions.map(|s| (s.point().to_vec(), s.cost().unwrap())).collect(),
            evaluations: outcome.evaluations(),
            full_and_failed: [outcome.full_evaluations(), outcome.failed_evaluations()],
            iterations: outcome.iterations(),
            history: outcome.history().to_vec(),
            stop_reason: outcome.stop_reason(),
            population: self.population.iter().map(|member| member.point().to_vec()).collect(),
        }
    }
}

/// An [`AskTell`] of any optimizer.
pub trait Asker: Send {
    fn ask(&mut self) -> Result<Option<Vec<Candidate<[usize]>>>>;
    fn tell(&mut self, id: u64, answer: Result<usize, String>) -> Result<()>;
    fn end(self: Box<Self>) -> Ended;
}

impl<A: Optimizer<PermutationSpace> + Send> Asker for AskTell<usize, PermutationSpace, A> {
    fn ask(&mut self) -> Result<Option<Vec<Candidate<[usize]>>>> {
        self.ask()
    }

    fn tell(&mut self, id: u64, answer: Result<usize, String>) -> Result<()> {
        match answer {
            Ok(cost) => self.tell(id, cost),
            Err(cause) => self.tell_failure(id, cause),
        }
    }

    fn end(self: Box<Self>) -> Ended {
        let population = self.progress().population();
        Ended { population, found: self.finish() }
    }
}

pub trait Subject {
    fn run(&self, plan: &Plan, probe: &Probe<'_>) -> Ended;
    fn ask_and_tell(&self, plan: &Plan) -> Box<dyn Asker>;
    /// Starts the search, and plays no round.
    #[cfg(feature = "checkpoint")]
    fn open(&self, plan: &Plan) -> Result<()>;
}

impl<A: Optimizer<PermutationSpace, State<usize>: Saveable> + Clone + Send + 'static> Subject
    for A
{
    fn run(&self, plan: &Plan, probe: &Probe<'_>) -> Ended {
        let search = Search::new(probe.by_ref(), PermutationSpace::new(plan.size), self.clone());
        match plan.apply(search).start() {
            Ok(mut run) => {
                while run.step() {}
                let population = run.progress().population();
                Ended { population, found: run.finish() }
            }
            Err(error) => Ended { found: Err(error.into()), population: Vec::new() },
        }
    }

    fn ask_and_tell(&self, plan: &Plan) -> Box<dyn Asker> {
        let search = Search::external(PermutationSpace::new(plan.size), self.clone());
        Box::new(plan.apply(search).ask_and_tell().unwrap())
    }

    #[cfg(feature = "checkpoint")]
    fn open(&self, plan: &Plan) -> Result<()> {
        let (probe, space) = (Probe::default(), PermutationSpace::new(plan.size));
        plan.apply(Search::new(probe.by_ref(), space, self.clone())).start().map(drop)
    }
}

pub fn genetic() -> GeneticAlgorithm {
    GeneticAlgorithm::default().population(16)
}

pub fn islands() -> Islands<Hybrid> {
    Islands::new(Hybrid::default(), 3).interval(150)
}

pub fn subjects() -> Vec<(&'static str, Box<dyn Subject>)> {
    vec![
        ("hybrid", Box::new(Hybrid::default())),
        ("genetic", Box::new(genetic())),
        ("bat", Box::new(BatAlgorithm::default())),
        ("islands", Box::new(islands())),
        (
            "nested islands",
            Box::new(Islands::new(Islands::new(genetic(), 2).interval(30), 2).interval(90)),
        ),
        ("classic", Box::new(Hybrid::classic())),
        ("membranes", Box::new(MembranePso::default())),
        ("annealing", Box::new(SimulatedAnnealing::default())),
        ("tabu", Box::new(TabuSearch::default())),
        ("ants", Box::new(AntColony::default())),
        ("random", Box::new(RandomSearch::default())),
    ]
}
