//! What ranks say to each other.

use std::borrow::Borrow;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::objective::is_hopeless;
use crate::search::checkpoint::{StoredAnnex, StoredRecord};
use crate::search::config::Config;
use crate::search::record::Record;
use crate::search::termination::Ending;
use crate::space::SharedDeclarations;
use crate::{Cost, Error, MoveCounts, Point, Result, SearchSpace, StopReason};

/// Carries bytes between the processes that run one search. The crate `microbat-mpi` has one.
///
/// A search calls it only from the thread that runs the search. No method can fail: a transport
/// that loses a rank must end them all, and the search then restarts from its checkpoint.
pub trait Transport: Sync {
    /// This process's number, from 0.
    fn rank(&self) -> usize;

    /// How many processes there are.
    fn size(&self) -> usize;

    /// Waits until every rank has called this, and returns the bytes of each, in order of rank.
    /// A search never sends no bytes, so a rank that will not join it can say so by sending none.
    fn all_gather(&self, bytes: &[u8]) -> Vec<Vec<u8>>;

    /// Sends `bytes` to `rank`. It may wait until they are received.
    fn send(&self, rank: usize, bytes: &[u8]);

    /// Waits for the next bytes that any rank sends to this one, and returns them with that rank.
    fn receive(&self) -> (usize, Vec<u8>);
}

/// All of a [`Record`] that another rank needs. The sender borrows the points of the log.
#[derive(Serialize, Deserialize)]
pub struct SentRecord<P, C, Logged = P>(
    StoredRecord<P, C>,
    StoredAnnex<Logged, C>,
    Vec<MoveCounts>,
);

impl<'a, P, C: Cost> SentRecord<P, C, &'a P> {
    pub fn of<Q: ?Sized + Point + ToOwned<Owned = P>>(record: &'a Record<Q, C>) -> Self {
        Self(StoredRecord::of(record), StoredAnnex::of(record), record.moves.clone())
    }
}

impl<P, C: Cost> SentRecord<P, C> {
    pub fn open<S>(self, space: &S, config: &Config<C>) -> Result<Record<S::Point, C>, String>
    where
        S: SearchSpace<Point: ToOwned<Owned = P>>,
        P: Borrow<S::Point>,
    {
        let Self(record, annex, moves) = self;
        annex.attach(Record { moves, ..record.open(space, config, 0)? }, space)
    }
}

/// The first byte of what is gathered.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    Opening = 1,
    Playing,
    Parting,
    Closing,
}

/// A value that cannot be serialised is sent as nothing, which fails where it is read.
pub fn encode(phase: Phase, value: &impl Serialize) -> Vec<u8> {
    let _shared = SharedDeclarations::begin();
    postcard::to_extend(value, vec![phase as u8]).unwrap_or_else(|_| vec![phase as u8])
}

pub fn is_of(phase: Phase, bytes: &[u8]) -> bool {
    bytes.first() == Some(&(phase as u8))
}

pub fn decode<T: DeserializeOwned>(rank: usize, bytes: &[u8]) -> Result<T> {
    let (_, body) = bytes.split_first().ok_or_else(|| blame(rank, "it left without searching"))?;
    let unreadable = |_| blame(rank, "its message cannot be read; does it run the same program?");
    let _shared = SharedDeclarations::begin();
    postcard::from_bytes(body).map_err(unreadable)
}

pub fn blame(rank: usize, cause: impl ToString) -> Error {
    Error::Rank { rank, cause: cause.to_string() }
}

/// Gathers a result from every rank, and gives all the values or else an error: this rank's own,
/// or the first.
pub fn gather_all<T: Serialize + DeserializeOwned>(
    ranks: &dyn Transport,
    phase: Phase,
    ours: Result<T>,
) -> Result<Vec<T>> {
    let all = ranks.all_gather(&encode(phase, &ours.as_ref().map_err(Cause::of)));
    ours?;
    let read = |(rank, bytes): (usize, &Vec<u8>)| {
        decode::<Result<T, Cause>>(rank, bytes)?.map_err(|cause| cause.into_error(rank))
    };
    all.iter().enumerate().map(read).collect()
}

/// An [`Error`], of which only the words can travel.
#[derive(Serialize, Deserialize)]
pub enum Cause {
    Objective(String),
    Panic(String),
    Relayed(usize, String),
    Other(String),
    Interrupted,
}

impl Cause {
    pub fn of(error: &Error) -> Self {
        match error {
            Error::Objective(failure) if !is_hopeless(failure) => {
                Self::Objective(failure.to_string())
            }
            Error::Panic(message) => Self::Panic(message.clone()),
            Error::Rank { rank, cause } => Self::Relayed(*rank, cause.clone()),
            Error::Interrupted => Self::Interrupted,
            other => Self::Other(other.to_string()),
        }
    }

    /// The error, as heard from `rank`.
    pub fn into_error(self, rank: usize) -> Error {
        match self {
            Self::Objective(message) => Error::Objective(message.into()),
            Self::Panic(message) => Error::Panic(message),
            Self::Relayed(rank, cause) => blame(rank, cause),
            Self::Other(cause) => blame(rank, cause),
            Self::Interrupted => Error::Interrupted,
        }
    }
}

/// An [`Ending`] on its travels.
#[derive(Serialize, Deserialize)]
pub enum End<T> {
    Stopped(StopReason),
    Failed(Cause, Option<T>),
}

impl<T: Clone> End<T> {
    pub fn of<P: ?Sized + Point + ToOwned<Owned = T>>(ending: &Option<Ending<P>>) -> Option<Self>
    where
        T: Borrow<P>,
    {
        match ending.as_ref()? {
            Ending::Stopped(reason) => Some(Self::Stopped(*reason)),
            Ending::Failed(error, point) => Some(Self::Failed(Cause::of(error), point.clone())),
            Ending::Waiting => None,
        }
    }

    pub fn into_ending<P: ?Sized + Point + ToOwned<Owned = T>>(self, rank: usize) -> Ending<P> {
        match self {
            Self::Stopped(reason) => Ending::Stopped(reason),
            Self::Failed(cause, point) => Ending::Failed(cause.into_error(rank), point),
        }
    }
}
