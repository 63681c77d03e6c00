//! The answers of the round under way, from which it can be played again without paying twice.

use std::any::Any;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use super::lock;
use crate::Point;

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
pub(super) struct Mark {
    pub lane: u64,
    /// The full evaluations that the lane made before it.
    pub position: u64,
    pub fingerprint: u64,
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Entry<C> {
    /// `None` if the objective failed.
    pub cost: Option<C>,
    pub cached: bool,
}

pub(super) struct Notes<P: ?Sized + Point, C> {
    pub entries: BTreeMap<Mark, Entry<C>>,
    /// The evaluations that were thought to be left when the round was first played.
    pub left: Option<Option<u64>>,
    /// One point with its cost, by which a checkpoint can tell the objective before it has a best.
    pub witness: Option<(P::Owned, C)>,
    /// The points that the last replay lacked answers for, in ask and tell.
    pub wanted: Vec<(Mark, P::Owned)>,
    /// How far each lane has come in ask and tell, so that a replay need not start it over.
    pub bookmarks: BTreeMap<u64, Box<dyn Any + Send>>,
}

pub(super) struct Journal<P: ?Sized + Point, C> {
    notes: Mutex<Notes<P, C>>,
    /// Whether the round is being played again, and so must consult the journal throughout.
    replaying: bool,
    affordable: AtomicBool,
    opened: Instant,
    nanoseconds_spent: AtomicU64,
}

impl<P: ?Sized + Point, C: Clone> Journal<P, C> {
    pub fn new() -> Self {
        let (entries, wanted, bookmarks) = Default::default();
        Self {
            notes: Mutex::new(Notes { entries, left: None, witness: None, wanted, bookmarks }),
            replaying: false,
            affordable: AtomicBool::new(true),
            opened: Instant::now(),
            nanoseconds_spent: AtomicU64::new(0),
        }
    }

    pub fn notes(&self) -> MutexGuard<'_, Notes<P, C>> {
        lock(&self.notes)
    }

    pub fn notes_mut(&mut self) -> &mut Notes<P, C> {
        self.notes.get_mut().unwrap_or_else(std::sync::PoisonError::into_inner)
    }

    /// Begins a round, and returns the estimate of the evaluations `left` that it first began with.
    pub fn begin(&mut self, left: Option<u64>) -> Option<u64> {
        self.replaying = !self.notes_mut().entries.is_empty();
        *self.notes_mut().left.get_or_insert(left)
    }

    /// Forgets a round that has been played to its end.
    pub fn clear(&mut self) {
        let notes = self.notes_mut();
        notes.left = None;
        if !notes.entries.is_empty() {
            notes.entries.clear();
        }
        if !notes.bookmarks.is_empty() {
            notes.bookmarks.clear();
        }
    }

    /// Whether answers are to be looked up and recorded just now.
    #[inline]
    pub fn is_open(&self) -> bool {
        self.replaying || self.affordable.load(Relaxed)
    }

    /// Charges for `entries` whose points have been hashed `since` then.
    pub fn charge(&self, entries: usize, since: Instant) {
        let (now, entries) = (Instant::now(), entries as u32);
        let time = (now - since).min(LONGEST_HASHING * entries) + ENTRY_TIME * entries;
        self.nanoseconds_spent.fetch_add(time.as_nanos() as u64, Relaxed);
        self.review(now);
    }

    /// Opens or closes the journal, according to the time that it has taken.
    pub fn review(&self, now: Instant) {
        let spent = Duration::from_nanos(self.nanoseconds_spent.load(Relaxed));
        let affordable = spent <= GRACE || (spent - GRACE) * SHARE <= now - self.opened;
        // Every thread reads this, so it is written only when it changes.
        if self.affordable.load(Relaxed) != affordable {
            self.affordable.store(affordable, Relaxed);
        }
    }

    pub fn recall(&self, mark: Mark) -> Option<Entry<C>> {
        self.replaying.then(|| self.notes().entries.get(&mark).cloned()).flatten()
    }

    pub fn record(&self, mark: Mark, point: &P, entry: Entry<C>) {
        let mut notes = self.notes();
        if let (None, Some(cost)) = (&notes.witness, &entry.cost) {
            notes.witness = Some((point.to_owned(), cost.clone()));
        }
        notes.entries.insert(mark, entry);
    }
}
