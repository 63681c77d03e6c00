//! The optional parts of a checkpoint that every later release must read too.
//! docs/checkpoint-format.md fixes the order and the types of these fields.

use std::borrow::Borrow;

use serde::{Deserialize, Serialize};

use super::envelope::Member;
use crate::cost::{Moments, Supplement};
use crate::optimizer::room_for;
use crate::search::record::{EvaluationLog, Record};
use crate::{Cost, Estimate, Point, SearchSpace};

/// The first part of a record's annex, as it is stored.
#[derive(Serialize, Deserialize)]
pub struct FirstAnnex<P, C> {
    log: Option<Vec<Member<P, C>>>,
    saw_noise: bool,
    estimate: Option<Moments>,
}

/// The rest of it.
#[derive(Serialize, Deserialize)]
pub struct SecondAnnex<P, C> {
    known: Vec<Member<P, C>>,
    unlogged: u64,
    estimate: Option<Supplement>,
}

#[derive(Serialize, Deserialize)]
pub struct StoredAnnex<P, C> {
    pub first: FirstAnnex<P, C>,
    pub second: SecondAnnex<P, C>,
}

impl<P, C> FirstAnnex<P, C> {
    pub const EMPTY: Self = Self { log: None, saw_noise: false, estimate: None };

    pub fn is_empty(&self) -> bool {
        self.log.is_none() && !self.saw_noise && self.estimate.is_none()
    }
}

impl<P, C> SecondAnnex<P, C> {
    pub const EMPTY: Self = Self { known: Vec::new(), unlogged: 0, estimate: None };
}

impl<'a, P, C: Cost> StoredAnnex<&'a P, C> {
    /// The points are borrowed, as a log may fill most of the memory.
    pub fn of<Q: ?Sized + Point + ToOwned<Owned = P>>(record: &'a Record<Q, C>) -> Self {
        let log = record.annex.log.as_ref();
        let (moments, supplement) = record.annex.estimate.map(Estimate::into_parts).unzip();
        let first = FirstAnnex {
            log: log.map(|log| log.evaluations().map(Member::lent).collect()),
            saw_noise: record.annex.saw_noise,
            estimate: moments,
        };
        let second = SecondAnnex {
            known: log.into_iter().flat_map(EvaluationLog::known).map(Member::lent).collect(),
            unlogged: log.map_or(0, EvaluationLog::unlogged),
            estimate: supplement,
        };
        Self { first, second }
    }
}

impl<P, C: Cost> StoredAnnex<P, C> {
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
        let (Self { first, second }, direction) = (self, record.best_score.direction());
        let admit = |members: Vec<Member<P, C>>| -> Result<Vec<_>, String> {
            members.into_iter().map(|member| member.admit(space, direction)).collect()
        };
        if let Some(log) = first.log {
            if second.unlogged.saturating_add(log.len() as u64) > record.counts.evaluations {
                return Err("its log is longer than its count of evaluations".to_owned());
            }
            let (known, log) = (admit(second.known)?, admit(log)?);
            record.annex.log =
                Some(EvaluationLog::holding(known, log, second.unlogged, room_for(space)));
        }
        record.annex.saw_noise = first.saw_noise;
        record.annex.estimate =
            first.estimate.map(|moments| Estimate::from_parts(moments, second.estimate));
        Ok(record)
    }
}
