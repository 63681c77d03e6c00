//! Finding the rule whose closures have given two answers to one question.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::part::Site;
use super::parts::Parts;
use super::{ModelSpace, Number};
use crate::panics::lock;
use crate::{Result, RuleFault};

/// Each witness is taken after this many times the resets of the last, so they cost next to nothing.
const SPACING: u64 = 16;

/// A point is counted this many times more to catch a random closure.
const REPEATS: usize = 8;

/// A point, and what each rule cost there.
struct Witness<V, N> {
    point: Vec<V>,
    costs: Vec<N>,
}

/// A few points of one search, which show later whether a rule has changed.
pub struct Witnesses<V, N> {
    resets: AtomicU64,
    taken: Mutex<Vec<Witness<V, N>>>,
}

impl<V, N> Witnesses<V, N> {
    pub fn new() -> Self {
        Self { resets: AtomicU64::new(0), taken: Mutex::new(Vec::new()) }
    }
}

impl<V: Clone, N: Number> Witnesses<V, N> {
    /// Notes that a tracker is being reset to `point`.
    pub fn note<S: ModelSpace<Value = V>>(&self, parts: &Parts<S, N>, point: &[V]) {
        let resets = self.resets.fetch_add(1, Relaxed) + 1;
        if SPACING.pow(resets.ilog(SPACING)) == resets
            && let Ok(witness) = Witness::new(parts, point)
        {
            lock(&self.taken).push(witness);
        }
    }

    /// Names a rule that is random at `point`, or that has changed at an earlier one.
    pub fn check<S: ModelSpace<Value = V>>(&self, parts: &Parts<S, N>, point: &[V]) -> Result<()> {
        let present = Witness::new(parts, point)?;
        (0..REPEATS).try_for_each(|_| present.check(parts))?;
        lock(&self.taken).iter().try_for_each(|witness| witness.check(parts))
    }
}

impl<V: Clone, N: Number> Witness<V, N> {
    fn new<S: ModelSpace<Value = V>>(parts: &Parts<S, N>, point: &[V]) -> Result<Self> {
        let mut costs = vec![N::zero(); parts.rules.len()];
        parts.recount(point, |part, site, cost| {
            if parts.all[part].aggregate.is_some() && !matches!(site, Site::Aggregate(_)) {
                return Ok(());
            }
            let sum = &mut costs[parts.all[part].rule as usize];
            *sum = sum.plus(cost).ok_or(RuleFault::Overflow)?;
            Ok(())
        })?;
        Ok(Self { point: point.to_vec(), costs })
    }

    fn check<S: ModelSpace<Value = V>>(&self, parts: &Parts<S, N>) -> Result<()> {
        let again = Self::new(parts, &self.point)?;
        match self.costs.iter().zip(&again.costs).position(|(then, now)| then != now) {
            Some(rule) => Err(parts.error(rule as u32, RuleFault::Inconsistent)),
            None => Ok(()),
        }
    }
}
