//! A CSV file that gets a row as each evaluation ends, and from which a later search can start.

mod points;
mod reader;
mod sheet;
mod writer;

use std::io::ErrorKind;
use std::path::Path;

pub use points::Logged;
use reader::Starts;
use writer::Writer;

use crate::cost::Columns;
use crate::{CostOf, Error, Failure, Objective, Optimizer, Search, SearchSpace};

impl<O: Objective<S>, S: SearchSpace, A: Optimizer<S>, W> Search<O, S, A, W>
where
    CostOf<O, S>: Columns,
{
    /// Adds a row to the CSV file at `path` as each call of the objective ends: its number, its cost
    /// with any constraints, the point, the cause of any failure, and the seconds that it took.
    ///
    /// A file that is there already is continued in its own dialect, and gains the columns that it
    /// lacks. One that is no log is refused, and left as it is. A row that cannot be written ends the search.
    ///
    /// ```
    /// use microbat::prelude::*;
    /// # let folder = tempfile::tempdir()?;
    /// # let path = folder.path().join("trials.csv");
    ///
    /// let miss = |p: &Parameters| (p.real("x") - 1.5).abs();
    /// let search = |most| Search::new(miss, ParameterSpace::new().real("x", 0.0..=most), Hybrid::default());
    /// search(1.0).log_to(&path).max_evaluations(20).run()?;
    /// let wider = search(2.0).start_from_log(&path).log_to(&path).max_evaluations(20).run()?;
    /// assert!(wider.cost() < 0.1);
    /// assert_eq!(std::fs::read_to_string(&path)?.lines().count(), 1 + 40);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn log_to(self, path: impl AsRef<Path>) -> Self {
        let writer = Writer::new(path.as_ref(), S::csv_values);
        self.with_journal(path.as_ref(), Box::new(writer))
    }

    /// As [`start_from_known`](Self::start_from_known), with the rows of a file from
    /// [`log_to`](Self::log_to), which a spreadsheet may have saved since. It is read at once, and may
    /// have up to 1 GiB. It need not exist yet if this search logs to it.
    ///
    /// The space may have changed. Rows that are outside it are passed over, unless all are. The cost
    /// of a row that lacks a parameter is not known to hold, so the best five such rows are only
    /// evaluated afresh, with that parameter in the middle of its range or at its first option.
    pub fn start_from_log(self, path: impl AsRef<Path>) -> Self
    where
        S::Point: Logged,
    {
        let path = path.as_ref();
        let (space, direction) = (self.space(), self.direction());
        match crate::panics::guarded(|| reader::read(path, space, direction)).and_then(|read| read)
        {
            Ok(Starts { known, others }) => self.start_from_known(&known).start_from(others),
            Err(error) => {
                let excuse = is_missing(&error).then(|| path.to_owned());
                self.with_unread_starts(error, excuse)
            }
        }
    }
}

fn is_missing(error: &Error) -> bool {
    let Error::Log { cause, .. } = error else { return false };
    cause.downcast_ref::<std::io::Error>().is_some_and(|cause| cause.kind() == ErrorKind::NotFound)
}

fn log_error(path: &Path, cause: impl Into<Failure>) -> Error {
    Error::Log { path: path.to_owned(), cause: cause.into() }
}
