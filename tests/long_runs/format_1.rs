//! Files of format 1, which every later release must open.
//!
//! The tests claim nothing about the optimizers' states, which may have changed since. Once a
//! release has shipped with these files, they must never be written again.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use microbat::SearchResult;
use microbat::prelude::*;
use microbat::problems::queens::attacks;

use crate::harness::{Plan, Probe, Subject, genetic, subjects};

/// The evaluations that each file holds.
const SAVED: u64 = 1_234;

fn fixture(name: &str, extension: &str) -> PathBuf {
    let release = match name {
        "noisy" | "front" | "repeated parameters" => "release_0_2",
        "shared parameters" | "second annex" => "release_0_3",
        _ => "format_1",
    };
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/long_runs").join(release);
    folder.join(name.replace(' ', "_")).with_extension(extension)
}

/// What a search reports, as text, and how good its best is: higher is better.
type Report = (String, f64);

fn report<P: ?Sized + microbat::Point, C: Cost>(found: SearchResult<P, C>, sign: f64) -> Report {
    let outcome = found.unwrap();
    let history: Vec<_> =
        outcome.history().iter().map(|gain| (gain.evaluations, &gain.cost)).collect();
    let text = format!(
        "evaluations {}\nseed {}\nbest {:?}\ncost {:?}\nhistory {history:?}\n",
        outcome.evaluations(),
        outcome.seed(),
        outcome.best(),
        outcome.cost()
    );
    (text, sign * outcome.cost().plot_value())
}

type Mixed = (Vec<bool>, Vec<i64>, Vec<f64>, Vec<usize>);

/// Runs the search that the fixture `name` belongs to. It must keep its space and objective.
fn run(name: &str, file: &Path, budget: u64) -> Report {
    if let Some((_, subject)) = subjects().into_iter().find(|(known, _)| *known == name) {
        let plan =
            Plan { size: 40, seed: None, budget, file: Some(file.into()), ..Plan::default() };
        let probe = Probe { cost: &|board, _| Ok(attacks(board)), ..Probe::default() };
        return report(subject.run(&plan, &probe).found, -1.0);
    }
    if name == "noisy" {
        return run_noisy(file, budget);
    } else if name == "second annex" {
        return run_second_annex(file, budget);
    } else if name == "front" {
        return run_front(file, budget);
    } else if name.ends_with("parameters") {
        return run_parameters(file, budget);
    }
    let space = (
        BitstringSpace::new(5),
        IntegerSpace::new([3..=13, -9..=9]),
        RealSpace::new([-5.0..=5.0]),
        SubsetSpace::new(9, 3),
    );
    let worth = |(bits, genes, x, items): &Mixed| {
        f64::from(bits[0]) + (genes[0] * genes[1]) as f64 - x[0] * x[0] + items[0] as f64
    };
    let search = Search::new(worth, space, RandomSearch::default()).maximize();
    report(search.max_evaluations(budget).checkpoint(file, Duration::MAX).run(), 1.0)
}

/// Named parameters, and an annex with a log and an estimate.
fn run_noisy(file: &Path, budget: u64) -> Report {
    let space = ParameterSpace::new().log_real("rate", 0.01..=10.0).choice("kind", ["a", "bb"]);
    let loss = |p: &Parameters, _: &mut Rng| p.real("rate") + p.choice("kind").len() as f64;
    let search = Search::new(Noisy::new(loss), space, RandomSearch::default()).log_evaluations();
    let outcome = search.max_evaluations(budget).checkpoint(file, Duration::MAX).run().unwrap();
    let (log, estimate) = (outcome.log(), outcome.estimate());
    let annex = format!(
        "estimate {estimate:?}\nlog {} {:?}\n",
        log.len(),
        [log.first(), log.last()].map(|it| it.map(|it| (it.point(), it.cost())))
    );
    let (text, merit) = report(Ok(outcome), -1.0);
    (text + &annex, merit)
}

/// Known starts in the log, failed samples, squares in a unit of their own, and witnesses.
fn run_second_annex(file: &Path, budget: u64) -> Report {
    let loss = |x: &[i64], rng: &mut Rng| match rng.below(10) {
        0 => f64::NAN,
        luck => 1e-170 * (100 * x[0] + luck as i64) as f64,
    };
    let search = Search::new(Noisy::new(loss), IntegerSpace::new([0..=3]), RandomSearch::default());
    let search = search.start_from_known([([3], 3e-168)]).log_evaluations().max_evaluations(budget);
    let outcome = search.checkpoint(file, Duration::MAX).run().unwrap();
    let (log, estimate) = (outcome.log(), outcome.estimate());
    let annex =
        format!("estimate {estimate:?}\nlog {} {:?}\n", log.len(), (log[0].point(), log[0].cost()));
    let (text, _) = report(Ok(outcome), -1.0);
    // A later estimate may be worse by luck, so only the point is compared.
    let merit = f64::from(text.contains("best [0]"));
    (text + &annex, merit)
}

/// Lists, groups and a multiset, and a whole front.
fn run_front(file: &Path, budget: u64) -> Report {
    type Lists = Vec<Vec<usize>>;
    let routes = ListsSpace::new(5, 2).optional();
    let space = (routes, PartitionSpace::new(4, 2), MultisetSpace::new([2, 1]));
    let cost = |(routes, groups, order): &(Lists, Lists, Vec<usize>)| {
        let served: usize = routes[0].iter().sum();
        Constrained::new(Pareto([served + order[0], 10 - served]), groups[0].len() % 2)
    };
    let search = Search::new(cost, space, RandomSearch::default()).max_evaluations(budget);
    let outcome = search.checkpoint(file, Duration::MAX).run().unwrap();
    let front = Vec::from_iter(outcome.front().iter().map(|it| (it.point(), it.cost())));
    let front = format!("front {front:?}\n");
    let (text, merit) = report(Ok(outcome), -1.0);
    (text + &front, merit)
}

/// Two spaces of parameters. Release 0.2 repeated them in each point, and later ones refer back.
fn run_parameters(file: &Path, budget: u64) -> Report {
    let tuned = ParameterSpace::new().log_real("rate", 0.01..=10.0).choice("kind", ["a", "bb"]);
    let space = (tuned, ParameterSpace::new().integer("size", 0..=99));
    let loss = |(p, q): &(Parameters, Parameters)| {
        (p.real("rate") - 2.0).abs() + p.choice("kind").len() as f64 + q.integer("size") as f64
    };
    let search = Search::new(loss, space, RandomSearch::default()).keep_best(3);
    let outcome = search.max_evaluations(budget).checkpoint(file, Duration::MAX).run().unwrap();
    let kept = Vec::from_iter(outcome.solutions().iter().map(|it| (it.point(), it.cost())));
    let kept = format!("solutions {kept:?}\n");
    let (text, merit) = report(Ok(outcome), -1.0);
    (text + &kept, merit)
}

const NAMES: [&str; 10] = [
    "hybrid",
    "genetic",
    "bat",
    "islands",
    "mixed",
    "noisy",
    "front",
    "repeated parameters",
    "shared parameters",
    "second annex",
];

#[test]
fn each_file_gives_back_its_search_and_goes_on() {
    for name in NAMES {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("copy");
        fs::copy(fixture(name, "checkpoint"), &file).unwrap();
        // A budget that is already spent shows the file as it is.
        let (text, merit) = run(name, &file, 1);
        assert_eq!(text, fs::read_to_string(fixture(name, "txt")).unwrap().replace('\r', ""));
        let (text, later_merit) = run(name, &file, 2 * SAVED);
        assert!(text.starts_with(&format!("evaluations {}\n", 2 * SAVED)) && later_merit >= merit);
    }
}

/// Reads a file as docs/checkpoint-format.md describes it, with none of the crate's code.
#[test]
fn the_envelope_is_written_as_documented() {
    type Member = (Vec<u64>, Option<u64>);
    type Books = ([u64; 7], Vec<(u64, u64)>, (u64, Option<u64>), Option<Member>, Vec<Member>);
    type Envelope = ((String, String, bool, u64), u64, Books, Vec<Member>);

    let (plan, _folder) = Plan::default().saved();
    let ended = genetic().run(&plan, &Probe::default());
    let (outcome, bytes) = (ended.outcome(), fs::read(plan.file.unwrap()).unwrap());
    let (header, body) = bytes.split_at(24);
    let (length, checksum) =
        ((body.len() as u64).to_le_bytes(), crc32fast::hash(body).to_le_bytes());
    assert_eq!(header, [&b"microbat\x01\0\0\0"[..], &length, &checksum].concat());

    let (heading, _, books, population): Envelope = postcard::from_bytes(body).unwrap();
    let (counts, history, last_gain, best, kept) = books;
    assert_eq!(heading, ("permutations of 24".into(), "GeneticAlgorithm".into(), false, 7));
    assert_eq!(counts, [outcome.iterations(), 700, 700, 0, 0, 0, 0]);
    let cost = outcome.cost() as u64;
    assert_eq!(best, Some((outcome.best().iter().map(|&item| item as u64).collect(), Some(cost))));
    assert_eq!((history.last(), last_gain.1), (Some(&(last_gain.0, cost)), Some(cost)));
    assert_eq!((kept.len(), population.len()), (3, 16));
}

#[test]
#[ignore = "writes any missing fixtures, if MICROBAT_WRITE_FIXTURES is set"]
fn write_fixtures() {
    for name in NAMES.into_iter().filter(|_| std::env::var_os("MICROBAT_WRITE_FIXTURES").is_some())
    {
        let file = fixture(name, "checkpoint");
        if !file.exists() {
            fs::write(fixture(name, "txt"), run(name, &file, SAVED).0).unwrap();
        }
    }
}
