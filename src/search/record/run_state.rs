//! Where a search stands.

use super::findings::Record;
use super::jobs::Jobs;
use super::milestone::Milestone;
use super::sampling::Sampling;
use crate::{Cost, Optimizer, Point, SearchSpace, Solution};

/// A search as of its last whole round, from which the next can be played any number of times.
pub struct RunState<T, P: ?Sized + Point, C> {
    /// The optimizer's state, once the warm starts have been evaluated.
    pub optimizer: Option<T>,
    pub whole: Record<P, C>,
    /// The rounds in a row that have evaluated nothing.
    pub idle_rounds: u64,
    /// The furthest that the next round has come, if it was begun and cut short.
    pub partial: Option<Record<P, C>>,
    /// The fingerprints of the warm starts that have been evaluated, if there is a checkpoint.
    pub starts: Vec<u64>,
    /// Where the front stood when it was last seen to have grown, if the search can stall.
    pub milestone: Option<Milestone>,
    /// There is one once a noisy search has played a round.
    pub sampling: Option<Sampling<Solution<P, C>>>,
    pub answer_check: AnswerCheck,
    pub jobs: Jobs<Solution<P, C>>,
}

/// Whether the best point has been evaluated once more since the search last went on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AnswerCheck {
    Due,
    /// It is the last evaluation of the latest record.
    Made,
    /// The check of the objective on resuming has stood in for it.
    #[cfg_attr(not(feature = "checkpoint"), expect(dead_code, reason = "nothing resumes"))]
    MadeOnResuming,
}

/// The state of a search by the optimizer `A` on the space `S`.
pub type RunStateOf<S, A, C> =
    RunState<<A as Optimizer<S>>::State<C>, <S as SearchSpace>::Point, C>;

impl<T, P: ?Sized + Point, C: Cost> RunState<T, P, C> {
    pub fn new(whole: Record<P, C>) -> Self {
        Self {
            optimizer: None,
            whole,
            idle_rounds: 0,
            partial: None,
            starts: Vec::new(),
            milestone: None,
            sampling: None,
            answer_check: AnswerCheck::Due,
            jobs: Jobs::NONE,
        }
    }

    pub fn latest(&self) -> &Record<P, C> {
        self.partial.as_ref().unwrap_or(&self.whole)
    }

    /// The latest record, to be changed without touching the start of the next round.
    pub fn partial_mut(&mut self) -> &mut Record<P, C> {
        self.partial.get_or_insert_with(|| self.whole.clone())
    }

    /// Enters the record of a round that was played to its end.
    pub fn complete(&mut self, round: Record<P, C>) {
        self.whole.merge(round, self.whole.counts.evaluations);
        if let Some(earlier) = self.partial.take() {
            self.whole.salvage(earlier);
        }
        self.whole.kept.trim();
    }

    /// Enters the record of a round that was cut short. An earlier try that came further still counts.
    pub fn cut_short(&mut self, round: Record<P, C>) {
        let (mut record, before) = (self.whole.clone(), self.whole.counts.evaluations);
        record.merge(round, before);
        let begun = self.optimizer.is_some() && record.counts.evaluations > before;
        record.counts.iterations += u64::from(begun);
        if let Some(mut other) = self.partial.take() {
            if other.counts.evaluations > record.counts.evaluations {
                std::mem::swap(&mut other, &mut record);
            }
            record.counts.surplus += other.counts.calls().saturating_sub(record.counts.calls());
            // The other try would bring back the lucky cost that the check has replaced.
            if self.answer_check == AnswerCheck::Due || !record.annex.saw_noise {
                record.salvage(other);
            }
        }
        self.partial = Some(record);
    }

    /// Takes what was done of the next round as final, since it cannot be played the same way again.
    pub fn close_partial(&mut self) {
        if let Some(partial) = self.partial.take() {
            self.whole = partial;
        }
    }

    pub fn population<S, A>(&self, optimizer: &A) -> Vec<Solution<P, C>>
    where
        S: SearchSpace<Point = P>,
        A: Optimizer<S, State<C> = T>,
    {
        self.optimizer.as_ref().map_or(Vec::new(), |state| optimizer.population(state))
    }
}
