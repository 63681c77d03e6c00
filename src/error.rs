//! What can go wrong.

use std::fmt::{self, Display};

/// A `Result` whose error is [`Error`] unless another is named.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// An error from a user's own code.
pub type Failure = Box<dyn std::error::Error + Send + Sync>;

/// Why a search could not start or finish, or why a file could not be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting is outside its range.
    #[error("`{name}` is {value}, but must be {expected}")]
    #[non_exhaustive]
    Setting {
        /// The setting, named as its setter or argument is. A name of several words, for a
        /// quantity that follows from them, may be reworded in a later release.
        name: &'static str,
        /// What it was set to.
        value: String,
        /// What it may be.
        expected: String,
    },
    /// A point given to [`start_from`](crate::Search::start_from) is not in the space.
    #[error("start {index} is not in the space: {fault}")]
    #[non_exhaustive]
    Start {
        /// Its position among the starts, from 0.
        index: usize,
        /// What is wrong with it.
        fault: String,
    },
    /// The objective returned an error.
    #[error("the objective failed: {0}")]
    Objective(#[source] Failure),
    /// An [`Improving`](crate::Improving) objective rewrote a point into one that is not in the
    /// space. The search's error holds the point that it was given.
    #[error("the objective rewrote a point into one that is not in the space: {fault}")]
    #[non_exhaustive]
    Rewritten {
        /// What is wrong with the rewritten point.
        fault: String,
    },
    /// A rule of a [`Model`](crate::Model) cannot be counted.
    #[error("rule `{rule}`: {fault}")]
    #[non_exhaustive]
    Rule {
        /// Its name.
        rule: String,
        /// What is wrong with it.
        fault: RuleFault,
    },
    /// The objective, or other code that the search called, panicked with this message.
    #[error("the search panicked: {0}")]
    Panic(String),
    /// The search ended without one usable cost.
    #[error("no cost to report: {}", why_no_cost(*evaluations, cause.as_ref()))]
    #[non_exhaustive]
    NoCost {
        /// How many evaluations were made.
        evaluations: u64,
        /// The first error that was [tolerated](crate::Search::tolerate_failures), if any.
        #[source]
        cause: Option<Failure>,
    },
    /// Two costs are neither equal nor one better than the other: see [`Cost::rank`](crate::Cost::rank).
    #[error("the costs {} and {} cannot be compared, but a search needs a total order", costs[0], costs[1])]
    #[non_exhaustive]
    Incomparable {
        /// The costs.
        costs: [String; 2],
    },
    /// A tracker disagreed with a recount.
    #[error("the tracker priced {step} at {tracked}, but a recount gives {recounted}")]
    #[non_exhaustive]
    Tracker {
        /// The move.
        step: String,
        /// The cost after it, according to the tracker.
        tracked: String,
        /// The cost after it, according to the objective.
        recounted: String,
    },
    /// A [batch objective](crate::Batched) did not give one cost for each point.
    #[error("the objective was given {points} points, but returned {costs} costs")]
    #[non_exhaustive]
    Batch {
        /// How many points it was given.
        points: usize,
        /// How many costs it returned.
        costs: usize,
    },
    /// [`ask`](crate::AskTell::ask) has nothing new until more answers are told.
    #[error("nothing new can be asked while {candidates} candidates await their answers")]
    #[non_exhaustive]
    Unanswered {
        /// How many candidates await an answer.
        candidates: usize,
    },
    /// [`tell`](crate::AskTell::tell) was given an id that awaits no answer.
    #[error("candidate {id} was never asked for, or has been told already")]
    #[non_exhaustive]
    UnknownCandidate {
        /// The id.
        id: u64,
    },
    /// A checkpoint could not be read or written. The file is as it was.
    #[error("checkpoint {}: {fault}", path.display())]
    #[non_exhaustive]
    Checkpoint {
        /// The file.
        path: std::path::PathBuf,
        /// What is wrong.
        #[source]
        fault: CheckpointFault,
    },
    /// The file of [`log_to`](crate::Search::log_to) or [`start_from_log`](crate::Search::start_from_log)
    /// could not be written or read.
    #[error("log {}: {cause}", path.display())]
    #[non_exhaustive]
    Log {
        /// The file.
        path: std::path::PathBuf,
        /// What is wrong: an I/O error, or an [`Error::Parse`].
        #[source]
        cause: Failure,
    },
    /// A cancel or the time limit has cut an evaluation short. A search turns this into its stop reason.
    #[doc(hidden)]
    #[error("the evaluation was interrupted")]
    Interrupted,
    /// Another process of the same search could not go on, for a cause other than its objective.
    #[error("rank {rank}: {cause}")]
    #[non_exhaustive]
    Rank {
        /// Its number, from 0.
        rank: usize,
        /// What went wrong there.
        cause: String,
    },
    /// A text is damaged, unsupported or too large.
    #[error("line {line}: {cause}")]
    #[non_exhaustive]
    Parse {
        /// The line, from 1.
        line: usize,
        /// What is wrong there.
        cause: String,
    },
}

/// What is wrong with a rule of a [`Model`](crate::Model).
#[derive(Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RuleFault {
    /// It names a variable that the space does not have.
    #[error("variable {variable} is out of range, as there are {size}")]
    Variable {
        /// The variable.
        variable: usize,
        /// How many the space has.
        size: usize,
    },
    /// It puts a variable in a group past its count.
    #[error("group {group} is out of range, as there are {count}")]
    Group {
        /// The group.
        group: usize,
        /// How many it declared.
        count: usize,
    },
    /// A cost or a total does not fit its type, or is a float that is not finite.
    #[error("a cost or a total overflows, or is not finite")]
    Overflow,
    /// It is hard, and costs less than 0.
    #[error("a hard cost is negative, which would hide other violations; use `.max(0)`")]
    NegativeCost,
    /// With it the model is past its limit.
    #[error("the model names more than 100 million variables, groups, items and lists in all")]
    TooLarge,
    /// It is named as an [objective](crate::Model::pareto), but is not a soft rule.
    #[error("it is named as an objective, but no soft rule has this name")]
    NoSuchSoftRule,
    /// It is named as two objectives.
    #[error("it is named as an objective twice")]
    Repeated,
    /// It is soft, but is not among the objectives.
    #[error("it is soft, so it must be named as an objective")]
    NotAnObjective,
    /// No call follows its [`then`](crate::Rule::then) or [`largest`](crate::Rule::largest).
    #[error("`then` and `largest` go before the calls that they apply to, but no call follows")]
    NothingFollows,
    /// A `distinct` or a `links` follows its `then` or `largest`.
    #[error(
        "`then` and `largest` do not apply to `distinct` or `links`; use `groups`, `term` or `legs`"
    )]
    NoTotal,
    /// It charges for items that are [left out](crate::Rule::left_out), in a space that leaves none out.
    #[error("no item can be left out, unless the space is made `.optional()`")]
    NotOptional,
    /// The earlier point that it refers to is not of the space's size.
    #[error("the earlier point has {length} variables, but the space has {size}")]
    Length {
        /// The variables of the point.
        length: usize,
        /// Those of the space.
        size: usize,
    },
    /// It [pins](crate::Model::pin) a variable to a value that the variable cannot take.
    #[error("variable {variable} is pinned to a value that it cannot take")]
    Pinned {
        /// The variable.
        variable: usize,
    },
    /// It is a [move](crate::Model::moves) on an order whose positions are not in rising order.
    #[error("the move's start, middle and end are not in rising order")]
    Positions,
    /// One of its closures gave two answers to one question within a search.
    #[error("a closure gave two answers for the same values, so its moves cannot be priced")]
    Inconsistent,
}

/// `main` and `unwrap` print this form, so it has the advice too.
impl fmt::Debug for RuleFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}", self.to_string())
    }
}

/// What is wrong with a checkpoint.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CheckpointFault {
    /// The file could not be read or written.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// The file is damaged in this way, or is no checkpoint.
    #[error("the file cannot be used: {0}")]
    Damaged(String),
    /// The file has this format, which only a later release can read.
    #[error("the file has format {0}, which needs a later release of microbat")]
    NewerFormat(u32),
    /// Another search, in this process or another, has the file open.
    #[error("another search is using the file")]
    InUse,
    /// A point or a cost could be saved but never loaded, for this reason.
    #[error(
        "the points or costs could not be read back ({0}): the format does not describe itself, so \
         serde's `tag`, `untagged`, `flatten` and `skip_serializing_if` cannot be used"
    )]
    Unreadable(String),
    /// The file is from another search.
    #[error(
        "the file is for another {what} ({saved}) than this search's ({current}){}",
        if *what == "objective" { "; `start_from_checkpoint` goes on from its points" } else { "" }
    )]
    #[non_exhaustive]
    Mismatch {
        /// What differs: `space`, `optimizer`, `direction`, `seed` or `objective`.
        what: &'static str,
        /// What it was when the file was saved.
        saved: String,
        /// What it is now.
        current: String,
    },
}

fn why_no_cost(evaluations: u64, cause: Option<&Failure>) -> String {
    if evaluations == 0 {
        return "a cancel or the time limit came before any evaluation had ended".to_owned();
    }
    let first = cause.map_or(String::new(), |cause| format!(", at first with: {cause}"));
    format!("{evaluations} evaluations were made, and each was NaN or failed{first}")
}

impl Error {
    /// An [`Error::Setting`], for the `validate` method of a space, operator or optimizer.
    pub fn setting(name: &'static str, value: impl Display, expected: impl Display) -> Self {
        Self::Setting { name, value: value.to_string(), expected: expected.to_string() }
    }

    /// The error for an objective's `failure`. A model's fault needs no wrapping.
    pub(crate) fn of_objective(failure: Failure) -> Self {
        match failure.downcast::<Self>() {
            Ok(error) if matches!(*error, Self::Rule { .. }) => *error,
            Ok(error) => Self::Objective(error),
            Err(failure) => Self::Objective(failure),
        }
    }

    /// An [`Error::Parse`], for the reader of a problem.
    pub fn parse(line: usize, cause: impl Display) -> Self {
        Self::Parse { line, cause: cause.to_string() }
    }
}

/// Refuses a setting outside `range`, and NaN.
pub(crate) fn ensure_within<T: PartialOrd + Display>(
    name: &'static str,
    value: T,
    range: std::ops::RangeInclusive<T>,
) -> Result<()> {
    if range.contains(&value) {
        return Ok(());
    }
    Err(Error::setting(name, value, format_args!("from {} to {}", range.start(), range.end())))
}
