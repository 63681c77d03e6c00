//! When a search is saved, and whether it may be resumed.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::codec::{self, Restored, Snapshot};
use super::file;
use super::objective_check::{ObjectiveCheck, Verdict};
use super::place::Place;
use crate::panics::{guarded, lock};
use crate::search::evaluator::Source;
use crate::{CheckpointFault, Cost, Error, Optimizer, Owned, Result, SearchSpace};

/// A running search works at least this many times as long as a save took before it saves again.
const WORK_PER_SAVE: u32 = 4;

/// The pauses, in milliseconds, before a save that has failed is tried again.
const PAUSES: [u64; 5] = [10, 30, 90, 270, 810];

/// How often to try a save.
#[derive(Clone, Copy, PartialEq)]
pub enum Tries {
    One,
    Several,
}

type Encode<S, A, C> = fn(&Snapshot<'_, S, A, C>) -> Result<Vec<u8>, CheckpointFault>;
type Decode<S, A, C> =
    fn(&[u8], &Snapshot<'_, S, A, C>) -> Result<Restored<S, A, C>, CheckpointFault>;

/// Where and when to save, made where the search's types are known to be serialisable.
pub struct Checkpoint<S: SearchSpace, A: Optimizer<S>, C: Cost> {
    path: PathBuf,
    /// Held from when the search opens the file.
    place: Option<Place>,
    every: Duration,
    encode: Encode<S, A, C>,
    decode: Decode<S, A, C>,
    /// Held while saving, so that one thread saves at a time.
    last: Mutex<LastSave>,
    /// Whether the last save failed, so that other threads wait for the next try.
    failing: AtomicBool,
}

struct LastSave {
    ended: Instant,
    took: Duration,
    /// How many in a row have failed.
    failures: usize,
}

impl LastSave {
    /// Pauses if `error` may pass and has not come too often, and says whether it did.
    fn pauses_after(&mut self, error: &Error) -> bool {
        let may_pass = matches!(error, Error::Checkpoint { fault: CheckpointFault::Io(_), .. });
        let pause = PAUSES.get(self.failures).filter(|_| may_pass);
        self.failures += 1;
        pause.inspect(|&&pause| std::thread::sleep(Duration::from_millis(pause))).is_some()
    }
}

impl<S: SearchSpace, A: Optimizer<S>, C: Cost> Checkpoint<S, A, C> {
    pub fn new(path: &Path, every: Duration) -> Self
    where
        A::State<C>: Serialize + DeserializeOwned,
        Owned<S>: Serialize + DeserializeOwned,
        C: Serialize + DeserializeOwned,
    {
        let last =
            Mutex::new(LastSave { ended: Instant::now(), took: Duration::ZERO, failures: 0 });
        let (path, place, failing) = (path.to_owned(), None, AtomicBool::new(false));
        Self { path, place, every, encode: codec::encode, decode: codec::decode, last, failing }
    }

    fn error(&self, fault: CheckpointFault) -> Error {
        Error::Checkpoint { path: self.path.clone(), fault }
    }

    /// Takes the file for this search alone, and gives its body if it has one.
    pub fn open(&mut self) -> Result<Option<Vec<u8>>> {
        if self.path.file_name().is_none() {
            return Err(Error::setting("checkpoint", format!("{:?}", self.path), "a file's path"));
        }
        let body =
            Place::take(&self.path).and_then(|place| file::read(&self.place.insert(place).path));
        body.map_err(|fault| self.error(fault))
    }

    pub fn save(&self, search: &Snapshot<'_, S, A, C>, tries: Tries) -> Result<()> {
        let last = &mut *lock(&self.last);
        loop {
            match self.write(last, search) {
                Err(error) if tries == Tries::Several && last.pauses_after(&error) => {}
                result => return result,
            }
        }
    }

    fn write(&self, last: &mut LastSave, search: &Snapshot<'_, S, A, C>) -> Result<()> {
        let Some(place) = &self.place else { return Ok(()) };
        let began = Instant::now();
        let body = guarded(|| (self.encode)(search))?;
        let written = body.and_then(|body| place.replace(&file::header(&body), &body));
        (last.took, last.ended) = (began.elapsed(), Instant::now());
        last.failures = if written.is_ok() { 0 } else { last.failures };
        self.failing.store(written.is_err(), Relaxed);
        written.map_err(|fault| self.error(fault))
    }

    pub fn is_due(&self) -> bool {
        lock(&self.last).ended.elapsed() >= self.every
    }

    /// Saves from within a round, unless it is too soon or another thread is at it. A save that
    /// fails is tried again at the next few beats, and then aborts the search.
    pub fn save_if_due(&self, now: Instant, search: &Snapshot<'_, S, A, C>) {
        let waiting = self.failing.load(Relaxed).then(|| lock(&self.last));
        if let Some(mut last) = waiting.or_else(|| self.last.try_lock().ok())
            && (last.failures > 0 || now - last.ended >= self.every.max(last.took * WORK_PER_SAVE))
            && !search.config.abort.is_raised()
            && let Err(error) = self.write(&mut last, search)
            && !last.pauses_after(&error)
        {
            search.config.abort.raise(error);
        }
    }

    /// The search in `body`, unless it is for another `objective`.
    pub fn restore(
        &self,
        body: &[u8],
        fresh: &Snapshot<'_, S, A, C>,
        objective: Option<&dyn Source<S, C>>,
        is_tracked: bool,
    ) -> Result<Restored<S, A, C>> {
        let restored = guarded(|| (self.decode)(body, fresh))?;
        let mut restored = restored.map_err(|fault| self.error(fault))?;
        let Some(objective) = objective.filter(|_| !restored.has_unchecked_costs) else {
            return Ok(restored);
        };
        let record = restored.state.latest();
        let mut check = ObjectiveCheck::new(objective, is_tracked, fresh.config, record);
        let verdict = check.verdict(record, &restored.log.contents().witnesses)?;
        restored.origin.checks = check.calls;
        match verdict {
            Verdict::Same => Ok(restored),
            Verdict::Changed { saved, current } => {
                let [saved, current] =
                    [saved, current].map(|c| format!("a saved point costs {c:?}"));
                Err(self.error(CheckpointFault::Mismatch { what: "objective", saved, current }))
            }
        }
    }
}

/// The best points and the population of the checkpoint at `path`.
pub fn saved_points<S, C>(path: &Path, space: &S) -> Result<Vec<Owned<S>>>
where
    S: SearchSpace,
    C: Cost + DeserializeOwned,
    Owned<S>: DeserializeOwned,
{
    let read = || {
        let body = file::read(path)?.ok_or(io::Error::from(io::ErrorKind::NotFound))?;
        codec::decode_points::<S, C>(&body, space)
    };
    guarded(|| space.validate())??;
    guarded(read)?.map_err(|fault| Error::Checkpoint { path: path.to_owned(), fault })
}
