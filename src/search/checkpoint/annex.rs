//! The optional parts of a checkpoint that every later release must read too.
//! docs/checkpoint-format.md fixes the order and the types of these fields.

use std::borrow::Borrow;

use serde::{Deserialize, Serialize};

use super::envelope::Member;
use crate::cost::{Moments, Supplement};
use crate::optimizer::room_for;
use crate::search::record::{EvaluationLog, Job, Record, Status};
use crate::{Cost, Direction, Estimate, Point, SearchSpace, Solution};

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
    /// The estimates of any limits on means.
    pub limits: Vec<(Moments, Supplement)>,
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
        let limits = record.annex.limits.iter().map(|limit| limit.into_parts()).collect();
        Self { first, second, limits }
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
        let (Self { first, second, limits }, direction) = (self, record.best_score.direction());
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
        let limit = |(moments, supplement)| Estimate::from_parts(moments, Some(supplement));
        record.annex.limits = limits.into_iter().map(limit).collect();
        Ok(record)
    }
}

/// A job of an asynchronous search, as it is stored.
#[derive(Serialize, Deserialize)]
pub struct StoredJob<P> {
    id: u64,
    point: P,
    origin: u64,
    status: Status,
}

impl<'a, P> StoredJob<&'a P> {
    pub fn of<Q: ?Sized + Point + ToOwned<Owned = P>, C: Cost>(
        job: &'a Job<Solution<Q, C>>,
    ) -> Self {
        Self { id: job.id, point: job.point.owned_point(), origin: job.origin, status: job.status }
    }
}

impl<P> StoredJob<P> {
    /// The job in a search that resumes, or why its point is not in the space.
    pub fn admit<S, C: Cost>(
        self,
        space: &S,
        direction: Direction,
    ) -> Result<Job<Solution<S::Point, C>>, String>
    where
        S: SearchSpace<Point: ToOwned<Owned = P>>,
        P: Borrow<S::Point>,
    {
        let Self { id, point, origin, status } = self;
        let status = if status == Status::Out { Status::Resumed } else { status };
        Ok(Job { id, point: Member(point, None).admit(space, direction)?, origin, status })
    }
}
