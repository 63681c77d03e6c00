//! An external program as the objective.

mod execution;
mod kill;

use std::ffi::OsString;
use std::fmt::{self, Display};
use std::io::{self, ErrorKind};
use std::marker::PhantomData;
use std::path::{self, Path, PathBuf};
use std::process::{Command, ExitStatus};
use std::time::Duration;

use super::{Kind, Objective};
use crate::cost::Columns;
use crate::{Cost, Parameters, SearchSpace};

/// An external program that is given a point as arguments, and prints its cost of the type `C`.
///
/// Each active parameter becomes one argument, `--name=value`, and each variable of a slice one bare
/// value. No shell reads them. The last line of the output that is not blank must hold the cost: one
/// number, or [several](Self::returning) with spaces or commas between.
///
/// ```no_run
/// use microbat::Program;
/// use microbat::prelude::*;
/// use std::time::Duration;
///
/// // It prints a mass, and then by how much it is over each of two limits.
/// let simulate = Program::new("./simulate")
///     .arg("bridge.mesh")
///     .timeout(Duration::from_secs(600))
///     .returning::<Constrained<f64, [f64; 2]>>();
/// let space = ParameterSpace::new().real("depth", 0.1..=2.0).integer("ribs", 2..=12);
/// let search = Search::new(simulate, space, Hybrid::default());
/// println!("{}", search.tolerate_failures().max_evaluations(100).run()?);
/// # Ok::<(), microbat::Error>(())
/// ```
///
/// A crash, a timeout or a last line that is no cost is a [`ProgramError`], which ends the search
/// unless failures are [tolerated](crate::Search::tolerate_failures). A program that is missing, or may not be run,
/// ends it even then. A cancel or the search's time limit ends a run at once, and it then counts for nothing.
///
/// To end a run is to kill the program and every process that it has started, also one that has
/// detached itself. Those are known by the variable `MICROBAT_RUN` in their environment, so one that both
/// detaches itself and clears that is missed. If the search's own process is killed, its runs go on.
pub struct Program<C = f64> {
    path: OsString,
    arguments: Vec<OsString>,
    folder: Option<PathBuf>,
    timeout: Option<Duration>,
    cost: PhantomData<fn() -> C>,
}

/// Why a run of a [`Program`] gave no cost.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ProgramError {
    /// It could not be started, or waited for.
    #[error("{program:?} cannot be run: {cause}")]
    #[non_exhaustive]
    Io {
        /// Its path.
        program: OsString,
        /// What the system said.
        #[source]
        cause: io::Error,
    },
    /// It ended with a status other than success.
    #[error("the program crashed ({status}){}{complaint}", if complaint.is_empty() { "" } else { ": " })]
    #[non_exhaustive]
    Crash {
        /// How it ended.
        status: ExitStatus,
        /// The last line of its standard error.
        complaint: String,
    },
    /// It was killed at its timeout.
    #[error("the program timed out after {0:?}")]
    Timeout(Duration),
    /// It did not print a cost.
    #[error(
        "the program's last line is {line:?}, but must be its cost: {numbers} number(s) of the right type"
    )]
    #[non_exhaustive]
    Output {
        /// The last line of its standard output.
        line: String,
        /// How many numbers a cost has.
        numbers: usize,
    },
    /// The search that ran it has been cancelled, or is out of time.
    #[error("the program was ended with the search")]
    Interrupted,
}

impl ProgramError {
    /// Whether the program or its folder is missing or forbidden, which no other arguments would mend.
    pub(super) fn is_unrunnable(&self) -> bool {
        match self {
            Self::Io { cause, .. } => {
                matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::PermissionDenied)
            }
            _ => false,
        }
    }
}

/// A point that a [`Program`] can be given.
#[diagnostic::on_unimplemented(
    message = "a `Program` cannot be given a `{Self}`",
    note = "in a closure, turn the point into a list of words, and pass that to `Program::run`"
)]
pub trait Arguments {
    /// Its words on a command line.
    fn arguments(&self) -> Vec<String>;
}

impl Arguments for Parameters {
    fn arguments(&self) -> Vec<String> {
        self.values().map(|(name, value)| format!("--{name}={value}")).collect()
    }
}

impl<T: Display> Arguments for [T] {
    fn arguments(&self) -> Vec<String> {
        self.iter().map(T::to_string).collect()
    }
}

impl Program {
    /// The program at this `path`, or of this name on the `PATH`, which prints an `f64`.
    pub fn new(path: impl Into<OsString>) -> Self {
        Self {
            path: path.into(),
            arguments: Vec::new(),
            folder: None,
            timeout: None,
            cost: PhantomData,
        }
    }
}

impl<C> Program<C> {
    /// Adds an argument, which comes before those of the point.
    #[must_use]
    pub fn arg(mut self, argument: impl Into<OsString>) -> Self {
        self.arguments.push(argument.into());
        self
    }

    /// Runs it in this `folder`. A relative path to the program still starts from the caller's own folder.
    #[must_use]
    pub fn current_dir(self, folder: impl Into<PathBuf>) -> Self {
        Self { folder: Some(folder.into()), ..self }
    }

    /// Kills a run that takes longer than this. By default there is no limit.
    #[must_use]
    pub fn timeout(self, limit: Duration) -> Self {
        Self { timeout: Some(limit), ..self }
    }

    /// Reads a cost of another type, with its numbers in the order in which one is built: the
    /// objectives of a [`Pareto`](crate::Pareto), and the value and then the constraints of a
    /// [`Constrained`](crate::Constrained).
    pub fn returning<D: Columns>(self) -> Program<D> {
        let Self { path, arguments, folder, timeout, .. } = self;
        Program { path, arguments, folder, timeout, cost: PhantomData }
    }

    /// The command that starts it in its folder, with no arguments yet.
    fn command(&self) -> io::Result<Command> {
        let Some(folder) = &self.folder else { return Ok(Command::new(&self.path)) };
        if !folder.is_dir() {
            return Err(io::Error::new(
                ErrorKind::NotFound,
                format!("there is no folder {folder:?}"),
            ));
        }
        // Systems differ in whether a relative path starts from the old folder or from the new one.
        let is_bare_name = Path::new(&self.path).components().count() == 1;
        let mut command = if is_bare_name {
            Command::new(&self.path)
        } else {
            Command::new(path::absolute(&self.path)?)
        };
        command.current_dir(folder);
        Ok(command)
    }
}

impl<C: Columns> Program<C> {
    /// Runs it once on `point`, for an objective that does more around it. A search still ends the run
    /// at a cancel or its time limit, if it is made on the thread that called the objective.
    ///
    /// ```no_run
    /// # use microbat::{Program, prelude::*};
    /// let program = Program::new("./simulate");
    /// let seeded = Noisy::new(|p: &Parameters, rng: &mut Rng| {
    ///     program.clone().arg(format!("--seed={}", rng.below(1 << 30))).run(p)
    /// });
    /// ```
    ///
    /// # Errors
    /// Why it gave no cost.
    pub fn run(&self, point: &(impl Arguments + ?Sized)) -> Result<C, ProgramError> {
        let failed = |cause| ProgramError::Io { program: self.path.clone(), cause };
        let mut command = self.command().map_err(failed)?;
        command.args(&self.arguments).args(point.arguments());
        let line = execution::last_line(command, self.timeout)?;
        let mut words = line.split([' ', '\t', ',']).filter(|word| !word.is_empty());
        match C::read(&mut words).filter(|_| words.next().is_none()) {
            Some(cost) => Ok(cost),
            None => {
                Err(ProgramError::Output { line: execution::shortened(&line), numbers: C::NUMBERS })
            }
        }
    }
}

impl<S: SearchSpace<Point: Arguments>, C: Cost + Columns> Objective<S> for Program<C> {
    type Output = Result<C, ProgramError>;

    const KIND: Kind = Kind::Function;

    fn evaluate(&self, point: &S::Point) -> Self::Output {
        self.run(point)
    }
}

impl<C> Clone for Program<C> {
    fn clone(&self) -> Self {
        let (path, arguments) = (self.path.clone(), self.arguments.clone());
        Self { path, arguments, folder: self.folder.clone(), ..*self }
    }
}

impl<C> fmt::Debug for Program<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Program")
            .field("path", &self.path)
            .field("arguments", &self.arguments)
            .field("folder", &self.folder)
            .field("timeout", &self.timeout)
            .finish()
    }
}
