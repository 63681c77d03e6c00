//! Saving a search, and taking it up again.

mod codec;
pub(super) mod envelope;
mod frame;

use std::borrow::Borrow;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::lab::{Ending, agree, call, guarded};
use super::outcome::Origin;
use super::{Run, Search};
use crate::{
    CheckpointFault, Cost, CostOf, Error, Objective, Optimizer, Owned, Result, SearchSpace,
};
use codec::Restored;
pub(super) use codec::Snapshot;

/// A running search works at least this many times as long as a save took before it saves again.
const WORK_PER_SAVE: u32 = 4;

type Encode<S, A, C> = fn(&Snapshot<'_, S, A, C>) -> Result<Vec<u8>, CheckpointFault>;
type Decode<S, A, C> =
    fn(&[u8], &Snapshot<'_, S, A, C>) -> Result<Restored<S, A, C>, CheckpointFault>;

/// Where and when to save, made where the search's types are known to be serialisable.
pub(super) struct Checkpoint<S: SearchSpace, A: Optimizer<S>, C: Cost> {
    path: PathBuf,
    every: Duration,
    encode: Encode<S, A, C>,
    decode: Decode<S, A, C>,
    /// Times are kept as nanoseconds since this moment, so that threads can read them unlocked.
    origin: Instant,
    saved_at: AtomicU64,
    save_took: AtomicU64,
    /// Held while saving within a round, and left with the error if that fails.
    failure: Mutex<Option<Error>>,
}

impl<O: Objective<S>, S: SearchSpace, A: Optimizer<S>, W> Search<O, S, A, W> {
    /// Resumes from the file at `path` if there is one, and saves there `every` so often, even
    /// within a round, and when the search ends, fails or is cancelled.
    ///
    /// A resumed search ends as an unbroken one would have. Its limits, the time limit too, are
    /// totals over all its sittings, so raise one to go on with a finished search. Without a
    /// [seed](Self::seed) it takes the file's. A file from another search, or a damaged one, gives
    /// [`Error::Checkpoint`] and is left as it is; to tell the objective, the saved best point is
    /// evaluated once more.
    ///
    /// Each save goes to `path` with `.tmp` appended, which then replaces the file in one step.
    ///
    /// ```
    /// use microbat::prelude::*;
    /// use microbat::problems::queens::attacks;
    /// use std::time::Duration;
    /// # let folder = tempfile::tempdir()?;
    /// # let path = folder.path().join("queens.checkpoint");
    ///
    /// let search = |budget| {
    ///     Search::new(attacks, PermutationSpace::new(200), Hybrid::default())
    ///         .max_evaluations(budget)
    ///         .checkpoint(&path, Duration::from_secs(60))
    /// };
    /// let first = search(500).run()?;
    /// let second = search(1_000).run()?; // makes 500 more evaluations
    /// assert!(second.resumed().is_some() && second.cost() <= first.cost());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn checkpoint(mut self, path: impl AsRef<Path>, every: Duration) -> Self
    where
        A::State<CostOf<O, S>>: Serialize + DeserializeOwned,
        Owned<S>: Serialize + DeserializeOwned,
        CostOf<O, S>: Serialize + DeserializeOwned,
    {
        self.checkpoint = Some(Checkpoint {
            path: path.as_ref().to_owned(),
            every,
            encode: codec::encode,
            decode: codec::decode,
            origin: Instant::now(),
            saved_at: AtomicU64::new(0),
            save_took: AtomicU64::new(0),
            failure: Mutex::new(None),
        });
        self
    }
}

impl<S: SearchSpace, A: Optimizer<S>, C: Cost> Checkpoint<S, A, C> {
    fn error(&self, fault: CheckpointFault) -> Error {
        Error::Checkpoint { path: self.path.clone(), fault }
    }

    /// The body of the file, if there is one.
    pub fn read(&self) -> Result<Option<Vec<u8>>> {
        if self.path.file_name().is_none() {
            return Err(Error::setting("checkpoint", format!("{:?}", self.path), "a file's path"));
        }
        frame::read(&self.path).map_err(|fault| self.error(fault))
    }

    fn save(&self, search: &Snapshot<'_, S, A, C>) -> Result<()> {
        let began = Instant::now();
        let body = guarded(|| (self.encode)(search))?;
        let written = body.and_then(|body| Ok(frame::write(&self.path, &body)?));
        self.save_took.store(began.elapsed().as_nanos() as u64, Relaxed);
        self.saved_at.store(self.origin.elapsed().as_nanos() as u64, Relaxed);
        written.map_err(|fault| self.error(fault))
    }

    fn since_save(&self, now: Instant) -> Duration {
        (now - self.origin).saturating_sub(Duration::from_nanos(self.saved_at.load(Relaxed)))
    }

    pub fn is_due(&self) -> bool {
        self.since_save(Instant::now()) >= self.every
    }

    /// Saves from within a round, unless it is too soon or another thread is at it.
    pub fn save_if_due(&self, now: Instant, search: &Snapshot<'_, S, A, C>) {
        let rest = Duration::from_nanos(self.save_took.load(Relaxed)) * WORK_PER_SAVE;
        if self.since_save(now) >= self.every.max(rest)
            && let Ok(mut failure) = self.failure.try_lock()
            && failure.is_none()
        {
            *failure = self.save(search).err();
        }
    }

    /// The error of a save within the last round, if one failed.
    pub fn take_error(&mut self) -> Option<Error> {
        self.failure.get_mut().ok()?.take()
    }
}

impl<O: Objective<S>, S: SearchSpace, A: Optimizer<S>, W> Run<O, S, A, W> {
    /// Resumes from the checkpoint, or writes the first one, so that a bad path shows at once.
    pub(super) fn open_checkpoint(mut self) -> Result<Self> {
        match self.checkpoint.as_ref().map(Checkpoint::read).transpose()?.flatten() {
            Some(body) => self.resume(&body)?,
            None => self.save()?,
        }
        Ok(self)
    }

    pub(super) fn save(&self) -> Result<()> {
        let saving = self.checkpoint.as_ref().zip(self.snapshot());
        saving.map_or(Ok(()), |(checkpoint, snapshot)| checkpoint.save(&snapshot))
    }

    pub(super) fn resume(&mut self, body: &[u8]) -> Result<()> {
        let Some((checkpoint, fresh)) = self.checkpoint.as_ref().zip(self.snapshot()) else {
            return Ok(());
        };
        let restored = guarded(|| (checkpoint.decode)(body, &fresh))?;
        let restored = restored.map_err(|fault| checkpoint.error(fault))?;
        let checks = if self.rules.asks { 0 } else { self.check_objective(checkpoint, &restored)? };

        let Restored { seed, elapsed, standing, journal, resumed } = restored;
        (self.rules.seed, self.standing, self.journal) = (seed, standing, Some(journal));
        self.rules.clock.set(elapsed);
        self.origin = Origin { resumed: Some(resumed), checks };
        let record = self.standing.whole.ledger.record.cost();
        let met = record.and_then(|cost| self.rules.stops.met_by(cost, self.rules.direction));
        self.ending = met.map(Ending::Stopped);
        Ok(())
    }

    /// Refuses a file whose best point no longer has its cost, and returns the evaluations made.
    fn check_objective(
        &self,
        checkpoint: &Checkpoint<S, A, CostOf<O, S>>,
        restored: &Restored<S, A, CostOf<O, S>>,
    ) -> Result<u64> {
        let (ledger, notes) = (&restored.standing.latest().ledger, restored.journal.notes());
        let best = ledger.best.as_ref().and_then(|best| Some((best.point(), best.score().cost()?)));
        let witness = notes.witness.as_ref().map(|(point, cost)| (point.borrow(), cost));
        let Some((point, saved)) = best.or(witness) else { return Ok(0) };
        let current = match call::<O, S>(&self.objective, point) {
            Err(error) if self.rules.tolerates(&error) => return Ok(1),
            answer => answer?,
        };
        // A tracked float carries the rounding of the costs that it came down from.
        let past = ledger.history.iter().filter(|_| self.objective.tracker().is_some());
        let past = past.map(|gain| gain.cost.gap(&gain.cost).rounding);
        if agree(saved, &current, &mut past.fold(0.0, f64::max)) {
            return Ok(1);
        }
        let [saved, current] = [saved, &current].map(|c| format!("the best point costs {c:?}"));
        Err(checkpoint.error(CheckpointFault::Mismatch { what: "objective", saved, current }))
    }
}
