//! The genetic half: a population whose children each blend several of its best members.

use std::borrow::BorrowMut;

use super::constants::averaging::*;
use super::{HybridPart, Tuning};
use crate::optimizer::records::Records;
use crate::optimizer::{Halt, Round, sort_best_first};
use crate::{Cost, Point, Rng, SearchSpace, Solution};

/// On bits and labels this is close to Mühlenbein's univariate marginal distribution algorithm. It
/// follows a trend that local ruggedness hides from one walker.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Averaging<Bat> {
    children: usize,
    /// The evaluations that it may still spend without being ahead of the colony.
    credit: u64,
    parents: Vec<Bat>,
    /// Of the best child, and of the worst parent.
    pub records: Records<Bat>,
}

impl<P: ?Sized + Point, C: Cost> Averaging<Solution<P, C>> {
    /// A population, if the first descent made so few `gains` that it seems stuck.
    pub fn if_stuck(tuning: &Tuning, gains: f64, left: Option<u64>) -> Option<Self> {
        let size = tuning.size as f64;
        let children = (CHILDREN * libm::sqrt(size) * libm::log(size)) as usize;
        let is_due = tuning.uses(HybridPart::Averaging) && gains < FEW_GAINS * size;
        is_due.then(|| Self::new(tuning, children, left))
    }

    /// So many `children`, or fewer if they could not breed for long.
    fn new(tuning: &Tuning, children: usize, left: Option<u64>) -> Self {
        let left = left.unwrap_or(u64::MAX) as f64;
        let children = children.min((left / GENERATIONS) as usize).max(8).min(tuning.most_children);
        let credit = (SHARE * left).min(40.0 * children as f64) as u64;
        Self { children, credit, parents: Vec::new(), records: Records::default() }
    }

    /// The next try, after one that paid.
    pub fn doubled(&self, tuning: &Tuning, left: Option<u64>) -> Self {
        Self::new(tuning, 2 * self.children, left)
    }

    /// Breeds one generation. Returns the best child of all if that was the last.
    pub fn breed<S: SearchSpace<Point = P>>(
        &mut self,
        space: &S,
        to_beat: &Solution<P, C>,
        round: &mut impl Round<S, C>,
        rng: &mut Rng,
    ) -> Result<Option<Solution<P, C>>, Halt> {
        let parents = &self.parents;
        let mut children = round.build_and_evaluate(self.children, rng, |_, rng| {
            let donors = (0..DONORS).filter_map(|_| parents.get(rng.below(parents.len())));
            let donors: Vec<_> = donors.map(|parent| (parent.point(), 1.0)).collect();
            let mut child = space.blend(&donors, rng);
            if rng.chance(MUTATION) {
                space.mutate(child.borrow_mut(), rng);
            }
            child
        })?;
        sort_best_first(&mut children);
        children.truncate(((SELECTED * self.children as f64) as usize).max(2));
        self.credit = self.credit.saturating_sub(self.children as u64);
        let best = self.records.note(&children[0], &children[children.len() - 1]).clone();
        self.parents = children;
        let is_behind = self.credit == 0 && best.score() >= to_beat.score();
        Ok((is_behind || self.records.idle >= PATIENCE).then_some(best))
    }
}
