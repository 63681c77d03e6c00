//! What an observer is told in the middle of a long round.

use std::sync::Mutex;
use std::time::Duration;

use super::heartbeat::Beat;
use crate::panics::lock;
use crate::{Cost, Point, Solution};

/// An observer that has heard nothing for this long hears after the next evaluation.
pub const LONGEST_SILENCE: Duration = Duration::from_secs(1);

/// The evaluations and the best point of the round under way, over all its lanes and threads.
pub struct Interim<P: ?Sized + Point, C>(Mutex<(u64, Option<Solution<P, C>>)>);

impl<P: ?Sized + Point, C: Cost> Interim<P, C> {
    pub fn new(evaluations: u64, best: Option<Solution<P, C>>) -> Self {
        Self(Mutex::new((evaluations, best)))
    }

    pub fn hear(&self, beat: &Beat<'_, C>, point: Option<&P>) {
        let (evaluations, best) = &mut *lock(&self.0);
        *evaluations += beat.evaluations;
        let is_best =
            beat.score.cost().is_some() && best.as_ref().is_none_or(|b| beat.score < b.score());
        if let Some(point) = point.filter(|_| is_best) {
            *best = Some(Solution::new(point.to_owned(), beat.score.clone()));
        }
    }

    pub fn read(&self) -> (u64, Option<Solution<P, C>>) {
        lock(&self.0).clone()
    }
}
