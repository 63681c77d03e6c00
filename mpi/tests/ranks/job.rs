//! What each rank does, and what one process does without MPI.

use std::fs;
use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use microbat::SearchResult;
use microbat::prelude::*;
use microbat::problems::queens::{Queens, attacks};
use microbat_mpi::Cluster;

/// Words such as `farm`, `tracked` or `error=2`. A trouble names the rank that has it.
#[derive(Clone, Copy)]
pub struct Orders<'a>(pub &'a str);

impl Orders<'_> {
    fn has(self, word: &str) -> bool {
        self.0.split(' ').any(|given| given == word)
    }

    fn value(self, key: &str) -> Option<u64> {
        self.0.split(' ').find_map(|word| word.strip_prefix(key)?.strip_prefix('=')?.parse().ok())
    }
}

/// Queens, with the troubles that are ordered for this rank.
struct Troubled<'a> {
    orders: Orders<'a>,
    rank: u64,
    queens: Queens,
    calls: AtomicU64,
    cancel: Cancel,
    file: &'a Path,
    last_saved: Mutex<Option<Vec<u8>>>,
}

impl Troubled<'_> {
    fn has(&self, trouble: &str) -> bool {
        self.orders.value(trouble) == Some(self.rank)
    }

    /// Dawdles until the checkpoint has been saved again, and then dies as if its machine had.
    fn die_after_a_save(&self) {
        let now = fs::read(self.file).unwrap();
        if *self.last_saved.lock().unwrap().get_or_insert_with(|| now.clone()) != now {
            let ourselves = format!("kill -KILL {}", std::process::id());
            std::process::Command::new("sh").args(["-c", &ourselves]).status().unwrap();
        }
        std::thread::sleep(Duration::from_millis(1));
    }
}

impl Objective<PermutationSpace> for Troubled<'_> {
    type Output = Result<usize, &'static str>;

    fn evaluate(&self, board: &[usize]) -> Self::Output {
        if self.calls.fetch_add(1, Relaxed) >= 400 {
            assert!(!self.has("panic"), "the solver crashed");
            if self.has("error") {
                return Err("no licence");
            } else if self.has("cancel") {
                self.cancel.cancel();
            } else if self.has("kill") {
                self.die_after_a_save();
            }
        }
        let is_cursed = self.orders.has("cursed") && board[0] == 5 && attacks(board) < 20;
        if is_cursed { Err("a cursed board") } else { Ok(attacks(board)) }
    }

    fn tracker(&self) -> Option<impl Tracker<PermutationSpace, usize>> {
        self.queens.tracker().filter(|_| self.orders.has("tracked"))
    }
}

fn set_up<'a, A: Optimizer<PermutationSpace>>(
    objective: &'a Troubled<'a>,
    optimizer: A,
) -> Search<microbat::ByRef<'a, Troubled<'a>, PermutationSpace>, PermutationSpace, A> {
    let orders = objective.orders;
    let size = orders.value("size").unwrap_or(30) as usize + usize::from(objective.has("bigger"));
    let mut search = Search::new(objective.by_ref(), PermutationSpace::new(size), optimizer)
        .keep_best(5)
        .cancel_with(&objective.cancel)
        .threads(orders.value("threads").unwrap_or(1) as usize);
    if orders.has("all_cores") {
        search = search.all_cores();
    }
    if !orders.has("solve") {
        search = search.keep_going();
    }
    if !orders.has("unseeded") {
        search = search.seed(3);
    }
    match orders.value("milliseconds") {
        Some(limit) => search.time_limit(Duration::from_millis(limit)),
        None => search.max_evaluations(orders.value("budget").unwrap_or(6_001)),
    }
}

/// Searches as ordered, with a checkpoint in `folder` if it is to be `saved`.
pub fn search(orders: Orders<'_>, folder: &Path, cluster: Option<&Cluster>) -> String {
    let file = &folder.join("checkpoint");
    let rank = cluster.map_or(0, Cluster::rank) as u64;
    let (calls, cancel, last_saved) = Default::default();
    let queens = Queens::new(0);
    let objective = Troubled { orders, rank, queens, calls, cancel, file, last_saved };
    if objective.has("leave") {
        return "left".to_owned();
    }
    assert!(!objective.has("crash"), "a panic outside the search");
    if orders.has("cancelled") {
        objective.cancel.cancel();
    }
    if orders.has("front") {
        return search_front(orders, file, cluster);
    }
    if orders.has("model") {
        return search_model(orders, file, cluster);
    }
    if orders.has("uneven") {
        return search_uneven(orders, file, cluster);
    }
    if orders.has("noisy") {
        return search_noisy(orders, file, cluster);
    }
    let found = if orders.has("genetic") {
        let search = set_up(&objective, Islands::new(GeneticAlgorithm::default(), 3));
        match cluster {
            Some(cluster) if orders.has("farm") => search.run_farmed(cluster),
            Some(cluster) => search.run_spread(cluster),
            None => search.run(),
        }
    } else if orders.has("farm") {
        let search = set_up(&objective, Hybrid::default());
        let search =
            if orders.has("saved") { search.checkpoint(file, Duration::ZERO) } else { search };
        match cluster {
            Some(cluster) => search.run_farmed(cluster),
            None => search.run(),
        }
    } else {
        let search = set_up(&objective, Islands::new(Hybrid::default(), 5).interval(100));
        let search =
            if orders.has("saved") { search.checkpoint(file, Duration::ZERO) } else { search };
        match cluster {
            Some(cluster) => search.run_spread(cluster),
            None => search.run(),
        }
    };
    format!("{}\ncalls {}", describe(&found), objective.calls.into_inner())
}

/// Saves, farms or spreads a search of islands. A function would have to spell out every bound.
macro_rules! run_as_ordered {
    ($search:expr, $orders:expr, $file:expr, $cluster:expr) => {{
        let search =
            if $orders.has("saved") { $search.checkpoint($file, Duration::MAX) } else { $search };
        let found = match $cluster {
            Some(cluster) if $orders.has("farm") => search.run_farmed(cluster),
            Some(cluster) => search.run_spread(cluster),
            None => search.run(),
        };
        found.unwrap()
    }};
}

/// Plans routes by a model.
fn search_model(orders: Orders<'_>, file: &Path, cluster: Option<&Cluster>) -> String {
    let mut model = Model::new(ListsSpace::new(20, 4));
    let at = |stop: Option<usize>| stop.map_or(0, |stop| (stop * 37 % 50) as i64);
    model.soft("distance").links(move |from, to| (at(from) - at(to)).abs());
    model.hard("capacity").loads(|stop| stop as i64, |_, load| (load - 50).max(0));
    let islands = Islands::new(Hybrid::default(), 3).interval(200);
    let search = model.search(islands).seed(3).batch(8).max_evaluations(20_000);
    let outcome = run_as_ordered!(search, orders, file, cluster);
    assert!(outcome.is_feasible());
    format!("{:?} {:?}\ncalls 0", outcome.best(), outcome.history())
}

/// Trades attacks against how far the queens are from the diagonal.
fn search_front(orders: Orders<'_>, file: &Path, cluster: Option<&Cluster>) -> String {
    let calls = AtomicU64::new(0);
    let cost = |board: &[usize]| {
        calls.fetch_add(1, Relaxed);
        Pareto([attacks(board), board.iter().enumerate().map(|(row, at)| row.abs_diff(*at)).sum()])
    };
    let islands = Islands::new(Hybrid::default(), 3).interval(200);
    let mut search = Search::new(cost, PermutationSpace::new(12), islands).seed(3).batch(8);
    if let Some(budget) = orders.value("budget") {
        search = search.max_evaluations(budget);
    }
    let outcome = run_as_ordered!(search, orders, file, cluster);
    assert!(outcome.front().len() > 5);
    format!("{} {:?}\ncalls {}", outcome.evaluations(), outcome.front(), calls.into_inner())
}

/// Tunes a named parameter under noise, with a log.
fn search_noisy(orders: Orders<'_>, file: &Path, cluster: Option<&Cluster>) -> String {
    let calls = AtomicU64::new(0);
    let simulate = |p: &Parameters, rng: &mut Rng| {
        calls.fetch_add(1, Relaxed);
        (p.real("rate").ln() + rng.normal()).abs()
    };
    let space = ParameterSpace::new().log_real("rate", 1e-3..=1e3);
    let islands = Islands::new(Hybrid::default(), 3).interval(200);
    let mut search = Search::new(Noisy::new(simulate), space, islands).seed(3).batch(8);
    search = search.max_evaluations(3_000).log_evaluations();
    let outcome = run_as_ordered!(search, orders, file, cluster);
    let logged: f64 = outcome.log().iter().flat_map(Solution::cost).sum();
    let result = (outcome.best(), outcome.estimate().unwrap(), outcome.log().len(), logged);
    format!("{result:?}\ncalls {}", calls.into_inner())
}

/// Solves queens with a cost that is always 1 too high on rank 0.
fn search_uneven(orders: Orders<'_>, file: &Path, cluster: Option<&Cluster>) -> String {
    let surcharge = usize::from(cluster.is_some_and(|cluster| cluster.rank() == 0));
    let cost = |board: &[usize]| attacks(board) + surcharge;
    let islands = Islands::new(Hybrid::default(), 2).interval(200);
    let search = Search::new(cost, PermutationSpace::new(8), islands).seed(3).target(0);
    let outcome = run_as_ordered!(search, orders, file, cluster);
    format!("cost {}, {}\ncalls 0", outcome.cost(), outcome.stop_reason())
}

/// All of a result that must be the same on every rank.
fn describe(found: &SearchResult<[usize], usize>) -> String {
    let error = found.as_ref().err().map(|error| format!("{error}, at {:?}", error.point()));
    let outcome = found.as_ref().map_or_else(|error| error.outcome(), Some).map(|outcome| {
        let counts = [outcome.evaluations(), outcome.full_evaluations(), outcome.iterations()];
        let (reason, seed) = (outcome.stop_reason(), outcome.seed());
        assert_eq!(attacks(outcome.best()), outcome.cost());
        format!(
            "{reason}, seed {seed}, {counts:?} {:?} {:?}",
            outcome.solutions(),
            outcome.history()
        )
    });
    format!(
        "error: {}\noutcome: {}",
        error.as_deref().unwrap_or("none"),
        outcome.as_deref().unwrap_or("none")
    )
}
