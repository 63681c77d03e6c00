//! The optional part of a checkpoint that every later release must read too.
//! docs/checkpoint-format.md fixes the order and the types of these fields.

use std::borrow::Borrow;

use serde::{Deserialize, Serialize};

use super::envelope::Member;
use crate::search::record::{Annex, EvaluationLog, Record};
use crate::{Cost, Estimate, Point, SearchSpace};

/// An [`Annex`] as it is stored.
#[derive(Serialize, Deserialize)]
pub struct StoredAnnex<P, C> {
    log: Option<Vec<Member<P, C>>>,
    saw_noise: bool,
    estimate: Option<Estimate>,
}

impl<P, C: Cost> StoredAnnex<P, C> {
    pub const EMPTY: Self = Self { log: None, saw_noise: false, estimate: None };

    pub fn of<Q: ?Sized + Point + ToOwned<Owned = P>>(record: &Record<Q, C>) -> Self {
        let Annex { ref log, saw_noise, estimate } = record.annex;
        let log = log.as_ref().map(|log| log.iter().map(Member::of).collect());
        Self { log, saw_noise, estimate }
    }

    pub fn is_empty(&self) -> bool {
        self.log.is_none() && !self.saw_noise && self.estimate.is_none()
    }

    /// The `record` with this annex, or what is wrong with it. A log goes on whatever the settings.
    pub fn attach<S>(
        self,
        mut record: Record<S::Point, C>,
        space: &S,
    ) -> Result<Record<S::Point, C>, String>
    where
        S: SearchSpace<Point: ToOwned<Owned = P>>,
        P: Borrow<S::Point>,
    {
        if let Some(log) = self.log {
            if log.len() as u64 > record.counts.evaluations {
                return Err("its log is longer than its count of evaluations".to_owned());
            }
            let log =
                log.into_iter().map(|member| member.admit(space, record.best_score.direction()));
            record.annex.log = Some(EvaluationLog::new(log.collect::<Result<_, _>>()?));
        }
        (record.annex.saw_noise, record.annex.estimate) = (self.saw_noise, self.estimate);
        Ok(record)
    }
}
