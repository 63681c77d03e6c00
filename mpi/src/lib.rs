//! Runs a [microbat] search on several machines, over MPI.
//!
//! Join the [`Cluster`], and replace `run()` with
//! [`run_spread(&cluster)`](microbat::Search::run_spread) to deal islands out among the ranks, or
//! with [`run_farmed(&cluster)`](microbat::Search::run_farmed) to have them evaluate a slow
//! objective. Every rank gets the result, which does not depend on how many there are.
//!
//! ```no_run
//! use microbat::prelude::*;
//! use microbat::problems::queens::attacks;
//! use microbat_mpi::Cluster;
//!
//! let cluster = Cluster::join()?;
//! let islands = Islands::new(Hybrid::default(), 16);
//! let outcome = Search::new(attacks, PermutationSpace::new(100), islands).run_spread(&cluster)?;
//! if cluster.rank() == 0 {
//!     println!("{outcome}");
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
#![warn(clippy::missing_errors_doc)]

use std::cell::OnceCell;
use std::mem::ManuallyDrop;
use std::time::{Duration, Instant};
use std::{env, fmt, thread};

use microbat::extend::Transport;
use mpi::datatype::PartitionMut;
use mpi::environment::Universe;
use mpi::topology::SimpleCommunicator;
use mpi::traits::{Communicator, CommunicatorCollectives, Destination, MatchedReceiveVec, Source};
use mpi::{Count, Rank, Threading};

thread_local! {
    /// A duplicate of the world, so that no receive of the program's own can take our messages.
    /// It is not `Sync`, as a cluster must be, and it lasts until MPI ends.
    static COMMUNICATOR: OnceCell<ManuallyDrop<SimpleCommunicator>> = const { OnceCell::new() };
}

/// Where Open MPI, MPICH and Slurm say how many processes they started. Slurm is last, as the
/// others may run inside one of its steps. (`SLURM_NTASKS` is set even without `srun`.)
const TASK_COUNTS: [&str; 3] = ["OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"];

/// A rank that has waited this long for a message naps between looks, and leaves its core to others.
const EAGER_WAIT: Duration = Duration::from_millis(1);
const NAP: Duration = Duration::from_micros(50);

/// Why [`Cluster::join`] failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum JoinError {
    /// MPI starts only once in a process.
    #[error("MPI has already been started in this process: join once, and share the cluster")]
    AlreadyStarted,
    /// The MPI library does not allow other threads beside the one that calls it.
    #[error("the MPI library lacks thread support: it must offer MPI_THREAD_FUNNELED")]
    NoThreadSupport,
    /// Several processes were started, but MPI did not connect them. Each would run the whole
    /// search as rank 0, with the same checkpoint.
    #[error(
        "several tasks were started, but MPI sees only this one: use `srun --mpi=pmix`, or the \
         `mpirun` of the MPI library that the program was built with"
    )]
    LoneRank,
}

/// This process's place among those that `mpirun` or `srun` started. Without either, it is alone.
///
/// Any number of searches may use it, one after another, from the thread that joined. Dropping it
/// waits for the other ranks and ends MPI, so drop it before calling [`std::process::exit`].
/// It has a communicator of its own, so the program may send and receive on MPI's world as it likes.
///
/// # Panics
/// A search panics if it uses the cluster from another thread, or if the islands' states take more
/// than 2 GiB in all. That, like any panic that unwinds past the cluster, ends every rank.
pub struct Cluster {
    universe: Universe,
    rank: usize,
    size: usize,
}

impl Cluster {
    /// Starts MPI.
    ///
    /// # Errors
    /// If it has been started before, cannot run beside threads, or finds this process alone
    /// although its launcher started several.
    pub fn join() -> Result<Self, JoinError> {
        // Starting MPI may set these variables.
        let tasks = TASK_COUNTS.iter().find_map(|name| env::var(name).ok()?.parse::<usize>().ok());
        let started = mpi::initialize_with_threading(Threading::Funneled);
        let (universe, threading) = started.ok_or(JoinError::AlreadyStarted)?;
        if threading < Threading::Funneled {
            return Err(JoinError::NoThreadSupport);
        }
        let (rank, size) = (universe.world().rank() as usize, universe.world().size() as usize);
        if size == 1 && tasks.is_some_and(|tasks| tasks > 1) {
            return Err(JoinError::LoneRank);
        }
        COMMUNICATOR.with(|ours| _ = ours.set(ManuallyDrop::new(universe.world().duplicate())));
        Ok(Self { universe, rank, size })
    }

    /// This process's number, from 0. Let rank 0 do the printing.
    pub fn rank(&self) -> usize {
        self.rank
    }

    /// How many processes there are.
    pub fn size(&self) -> usize {
        self.size
    }
}

fn with_communicator<T>(work: impl FnOnce(&SimpleCommunicator) -> T) -> T {
    COMMUNICATOR.with(|ours| work(ours.get().expect("use a cluster on the thread that joined it")))
}

fn count(bytes: u64) -> Count {
    bytes.try_into().expect("MPI carries at most 2 GiB at a time")
}

impl Transport for Cluster {
    fn rank(&self) -> usize {
        self.rank
    }

    fn size(&self) -> usize {
        self.size
    }

    fn all_gather(&self, bytes: &[u8]) -> Vec<Vec<u8>> {
        let mut lengths = vec![0u64; self.size];
        with_communicator(|ranks| ranks.all_gather_into(&(bytes.len() as u64), &mut lengths[..]));
        let mut all = vec![0u8; count(lengths.iter().sum()) as usize];
        let counts: Vec<_> = lengths.into_iter().map(count).collect();
        let starts = counts.iter().scan(0, |end, count| Some(std::mem::replace(end, *end + count)));
        let starts: Vec<_> = starts.collect();
        // Open MPI takes the address of an empty buffer for its sign of "in place".
        if !all.is_empty() {
            let bytes = if bytes.is_empty() { &[0][..0] } else { bytes };
            let mut parts = PartitionMut::new(&mut all[..], &counts[..], &starts[..]);
            with_communicator(|ranks| ranks.all_gather_varcount_into(bytes, &mut parts));
        }
        let part = |(&start, &count)| all[start as usize..][..count as usize].to_vec();
        starts.iter().zip(&counts).map(part).collect()
    }

    fn send(&self, rank: usize, bytes: &[u8]) {
        with_communicator(|ranks| ranks.process_at_rank(rank as Rank).send(bytes));
    }

    fn receive(&self) -> (usize, Vec<u8>) {
        let began = Instant::now();
        loop {
            if let Some(message) =
                with_communicator(|ranks| ranks.any_process().immediate_matched_probe())
            {
                let (bytes, status) = message.matched_receive_vec();
                return (status.source_rank() as usize, bytes);
            }
            if began.elapsed() > EAGER_WAIT {
                thread::sleep(NAP);
            }
        }
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        if thread::panicking() {
            self.universe.world().abort(101);
        }
        // A rank that leaves early, as after an error of its own, would keep the others waiting at
        // the start of their next search. Sending nothing tells them.
        while self.all_gather(&[]).iter().any(|bytes| !bytes.is_empty()) {}
    }
}

impl fmt::Debug for Cluster {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { rank, size, .. } = self;
        f.debug_struct("Cluster").field("rank", rank).field("size", size).finish_non_exhaustive()
    }
}
