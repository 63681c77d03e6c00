//! The crossover that follows each walk: copying small pieces of its best point into the colony's.

use std::borrow::{Borrow, BorrowMut};

use super::colony::BatOf;
use super::phase::Turn;
use crate::optimizer::{Evaluate, Halt};
use crate::{Cost, SearchSpace};

/// One graft is tried for each so many evaluations of the walk.
const EVALUATIONS_PER_GRAFT: u64 = 7;

/// With a tracker it is one for each so many sweeps, as a whole evaluation costs about a tracked sweep.
const TRACKED_SWEEPS_PER_GRAFT: u64 = 16;

/// There is at most one graft for each variable, within these bounds.
const FEWEST_GRAFTS: u64 = 4;
const MOST_GRAFTS: u64 = 1_000;

/// Grafts pieces of the `newcomer` onto the best, and keeps each that is no worse.
/// The newcomer comes from a walk that has `spent` so many evaluations.
pub fn graft_onto_best<S: SearchSpace, C: Cost>(
    newcomer: &BatOf<S, C>,
    spent: u64,
    turn: &mut Turn<'_, S, C, impl Evaluate<S, C>>,
) -> Result<BatOf<S, C>, Halt> {
    let Turn { space, tuning, colony, round, rng, .. } = turn;
    let is_tracked = round.capabilities().is_tracked;
    let price =
        if is_tracked { TRACKED_SWEEPS_PER_GRAFT * tuning.size } else { EVALUATIONS_PER_GRAFT };
    let tries = (spent / price).min(tuning.size.min(MOST_GRAFTS)).max(FEWEST_GRAFTS);

    let bats: Vec<&S::Point> = colony.bats.iter().map(|bat| bat.point()).collect();
    let (mut child, batch) = (colony.best().clone(), round.budget().batch);
    for _ in 0..tries.div_ceil(batch as u64) {
        let mut grafts = round.build(batch, rng, |_, rng| {
            let mut point = child.point().to_owned();
            space.graft(point.borrow_mut(), newcomer.point(), &bats, rng);
            point
        })?;
        grafts.retain(|point| point.borrow() != child.point());
        for graft in round.exchange(grafts)? {
            if graft.score() <= child.score() {
                child = graft;
            }
        }
    }
    Ok(child)
}
