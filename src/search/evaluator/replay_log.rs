//! The answers of the round under way, from which it can be played again without paying twice.

use std::any::Any;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use super::witness::{Witness, Witnesses};
use crate::panics::lock;
use crate::{Cost, Point};

/// Recording may take this long, and one part in [`SHARE`] of the run's time besides. So slow
/// answers are always recorded, and quick ones, which are cheaper to get again, seldom are.
const GRACE: Duration = Duration::from_millis(10);
const SHARE: u32 = 500;

/// The time that an entry takes besides the hashing of its point.
const ENTRY_TIME: Duration = Duration::from_nanos(500);

/// Hashing that took longer than this was most likely interrupted.
const LONGEST_HASHING: Duration = Duration::from_micros(200);

/// Names a full evaluation within a round. The fingerprint makes sure that a replay which takes
/// another course, for whatever reason, is never given the cost of another point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct EvaluationId {
    pub lane: u64,
    /// The full evaluations that the lane made before it.
    pub position: u64,
    pub fingerprint: u64,
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct Entry<C> {
    /// `None` if the objective failed.
    pub cost: Option<C>,
    pub cached: bool,
}

pub struct Contents<P: ?Sized + Point, C> {
    pub entries: BTreeMap<EvaluationId, Entry<C>>,
    /// The points that those entries are the costs of, where an improving objective has rewritten them.
    pub rewritten: BTreeMap<EvaluationId, P::Owned>,
    /// The evaluations that were thought to be left when the round was first played.
    pub left: Option<Option<u64>>,
    /// They outlast the round.
    pub witnesses: Witnesses<P::Owned, C>,
    /// The points that the last replay lacked answers for, in ask and tell, each with any scenario.
    pub wanted: Vec<(EvaluationId, P::Owned, Option<u64>)>,
    /// How far each lane has come in ask and tell, so that a replay need not start it over.
    pub bookmarks: BTreeMap<u64, Box<dyn Any + Send>>,
    /// Each lane's first answers in ask and tell, which a replay takes without hashing their points.
    pub told: BTreeMap<u64, Vec<Entry<C>>>,
}

impl<P: ?Sized + Point, C: Cost> Contents<P, C> {
    /// Keeps an evaluation to know the objective by, if it is among the first.
    pub fn witness(&mut self, point: &P, scenario: Option<u64>, cost: &C) {
        if self.witnesses.wants_more() && !cost.is_nan() {
            let witness = Witness { point: point.to_owned(), scenario, cost: cost.clone() };
            self.witnesses.first.push(witness);
        }
    }
}

/// The answers of the round under way. A search has this log if it has a checkpoint, or is asked and told.
pub trait ReplayLog<P: ?Sized + Point, C>: Send + Sync {
    fn contents(&self) -> MutexGuard<'_, Contents<P, C>>;

    /// Begins a round, and returns the estimate of the evaluations `left` that it first began with.
    fn begin(&mut self, left: Option<u64>) -> Option<u64>;

    /// The calls of the objective in all tries of a round that is being played again, or else 0.
    fn calls_replayed(&self) -> u64;

    /// Takes the first answers of `lane`, which an earlier replay has matched to their points.
    fn take_told(&self, lane: u64) -> Vec<Entry<C>>;

    fn keep_told(&self, lane: u64, told: Vec<Entry<C>>);

    /// Forgets a round that has been played to its end.
    fn clear(&self);

    /// Whether answers are to be looked up and recorded just now.
    fn is_open(&self) -> bool;

    /// Charges for `entries` whose points have been hashed `since` then.
    fn charge(&self, entries: usize, since: Instant);

    /// Opens or closes the log, according to the time that it has taken.
    fn review(&self, now: Instant);

    /// Notes that ask and tell lacks the answer for `point`.
    fn want(&self, id: EvaluationId, point: &P, scenario: Option<u64>);

    /// The answer that an earlier try at this round has had.
    fn recall(&self, id: EvaluationId) -> Option<Entry<C>>;

    fn record(&self, id: EvaluationId, point: &P, scenario: Option<u64>, entry: Entry<C>);
}

pub type BoxedReplayLog<P, C> = Box<dyn ReplayLog<P, C>>;

pub fn new_replay_log<P: ?Sized + Point, C: Cost>() -> BoxedReplayLog<P, C> {
    Box::new(Log {
        contents: Mutex::new(Contents {
            entries: BTreeMap::new(),
            rewritten: BTreeMap::new(),
            left: None,
            witnesses: Witnesses::NONE,
            wanted: Vec::new(),
            bookmarks: BTreeMap::new(),
            told: BTreeMap::new(),
        }),
        replaying: false,
        affordable: AtomicBool::new(true),
        opened: Instant::now(),
        nanoseconds_spent: AtomicU64::new(0),
    })
}

struct Log<P: ?Sized + Point, C> {
    contents: Mutex<Contents<P, C>>,
    /// Whether the round is being played again, and so must consult the log throughout.
    replaying: bool,
    affordable: AtomicBool,
    opened: Instant,
    nanoseconds_spent: AtomicU64,
}

impl<P: ?Sized + Point, C: Cost> ReplayLog<P, C> for Log<P, C> {
    fn contents(&self) -> MutexGuard<'_, Contents<P, C>> {
        lock(&self.contents)
    }

    fn begin(&mut self, left: Option<u64>) -> Option<u64> {
        let mut contents = lock(&self.contents);
        self.replaying = !contents.entries.is_empty();
        *contents.left.get_or_insert(left)
    }

    fn calls_replayed(&self) -> u64 {
        let paid = |contents: &Contents<P, C>| {
            contents.entries.values().filter(|entry| !entry.cached).count() as u64
        };
        if self.replaying { paid(&self.contents()) } else { 0 }
    }

    fn take_told(&self, lane: u64) -> Vec<Entry<C>> {
        self.contents().told.remove(&lane).unwrap_or_default()
    }

    fn keep_told(&self, lane: u64, told: Vec<Entry<C>>) {
        self.contents().told.insert(lane, told);
    }

    fn clear(&self) {
        let mut contents = self.contents();
        contents.left = None;
        contents.entries.clear();
        contents.rewritten.clear();
        contents.bookmarks.clear();
        contents.told.clear();
    }

    fn is_open(&self) -> bool {
        self.replaying || self.affordable.load(Relaxed)
    }

    fn charge(&self, entries: usize, since: Instant) {
        let (now, entries) = (Instant::now(), entries as u32);
        let time = (now - since).min(LONGEST_HASHING * entries) + ENTRY_TIME * entries;
        self.nanoseconds_spent.fetch_add(time.as_nanos() as u64, Relaxed);
        self.review(now);
    }

    fn review(&self, now: Instant) {
        let spent = Duration::from_nanos(self.nanoseconds_spent.load(Relaxed));
        let affordable = spent <= GRACE || (spent - GRACE) * SHARE <= now - self.opened;
        // Every thread reads this, so it is written only when it changes.
        if self.affordable.load(Relaxed) != affordable {
            self.affordable.store(affordable, Relaxed);
        }
    }

    fn want(&self, id: EvaluationId, point: &P, scenario: Option<u64>) {
        self.contents().wanted.push((id, point.to_owned(), scenario));
    }

    fn recall(&self, id: EvaluationId) -> Option<Entry<C>> {
        self.replaying.then(|| self.contents().entries.get(&id).cloned()).flatten()
    }

    fn record(&self, id: EvaluationId, point: &P, scenario: Option<u64>, entry: Entry<C>) {
        let mut contents = self.contents();
        if let Some(cost) = entry.cost.as_ref().filter(|_| !entry.cached) {
            contents.witness(point, scenario, cost);
        }
        contents.entries.insert(id, entry);
    }
}
