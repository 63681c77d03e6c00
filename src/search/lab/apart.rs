//! Advancing several states side by side, each in a lab of its own.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::{Allowance, Ending, Lab};
use crate::optimizer::Halt;
use crate::search::crew::{Done, share};
use crate::search::ledger::Ledger;
use crate::search::stop::{Patience, StopReason};
use crate::{CostOf, Objective, Optimizer, Point, Rng, SearchSpace};

/// What one state's lab came back with.
struct Lane<T, P: ?Sized + Point, C> {
    /// The state after its last whole round, if it played any.
    state: Option<T>,
    page: Ledger<P, C>,
    ending: Option<Ending<P>>,
}

impl<T, P: ?Sized + Point, C> Lane<T, P, C> {
    /// Whether the search ends here, as if the later lanes had never started.
    fn cuts(&self) -> bool {
        use StopReason::{Ideal, Target};
        matches!(self.ending, Some(Ending::Stopped(Target | Ideal) | Ending::Failed(..)))
    }
}

pub(super) fn advance_apart<O: Objective<S>, S: SearchSpace, A: Optimizer<S>>(
    lab: &mut Lab<'_, O, S>,
    optimizer: &A,
    states: &[A::State<CostOf<O, S>>],
    evaluations: u64,
    rng: &mut Rng,
) -> Result<Vec<A::State<CostOf<O, S>>>, Halt> {
    lab.admit(true)?;
    let (space, rules, seed) = (lab.space, lab.rules, rng.bits());
    let (page, opened_at) = (lab.page.page(), lab.page.counts.evaluations);
    let allowances: Vec<_> =
        (0..states.len()).map(|index| lab.allot(index, states.len())).collect();
    let first_cut = AtomicUsize::new(usize::MAX);
    let lanes = share(lab.crew, lab.objective, states.len(), &|objective, index| {
        let mut lab = Lab::new(objective, space, rules, None, allowances[index], page.page());
        let (mut state, mut rng) = (None, Rng::stream(seed, index as u64));
        // Counting rounds too ends the loop for an optimizer that has stopped evaluating.
        for _ in 0..evaluations.min(crate::search::run::MOST_IDLE_ROUNDS) {
            if lab.made() >= evaluations || first_cut.load(Relaxed) < index {
                break;
            }
            let current = state.as_ref().unwrap_or(&states[index]);
            match lab.attempt(|lab| optimizer.advance(space, current, lab, &mut rng)) {
                Some(next) => state = Some(next),
                None => break,
            }
        }
        let lane = Lane { state, page: lab.page, ending: lab.ending };
        if lane.cuts() {
            first_cut.fetch_min(index, Relaxed);
        }
        Done { go_on: !lane.cuts(), value: lane }
    });

    let (mut advanced, mut cut, mut ending) = (Vec::with_capacity(states.len()), false, None);
    for (lane, before) in lanes.into_iter().zip(states) {
        if cut {
            lab.page.counts.surplus += lane.page.counts.evaluations - opened_at;
            continue;
        }
        cut = lane.cuts();
        lab.page.merge(lane.page, opened_at, rules.direction);
        advanced.push(lane.state.unwrap_or_else(|| before.clone()));
        // One lane running out of its share does not end the others.
        if !matches!(lane.ending, None | Some(Ending::Stopped(StopReason::MaxEvaluations))) {
            ending = lane.ending;
        }
    }
    lab.move_deadline();
    ending.map_or(Ok(advanced), |ending| Err(lab.end(ending)))
}

impl<O: Objective<S>, S: SearchSpace> Lab<'_, O, S> {
    /// An even share of this lab's allowance, for lane `index` of `lanes`.
    fn allot(&self, index: usize, lanes: usize) -> Allowance {
        let (index, lanes) = (index as u64, lanes as u64);
        let made = self.page.counts.evaluations;
        let part = |whole: u64| whole / lanes + u64::from(index < whole % lanes);
        Allowance {
            spent: part(self.allowance.spent + self.made()),
            left: self.allowance.left.map(|left| part(left.saturating_sub(self.made()))),
            limit: made + part(self.allowance.limit - made),
            // Stalling is judged on all lanes together, once they are back.
            patience: Patience::Fixed(u64::MAX),
            // The lanes are the parallel work, so each walks in the way that wastes least.
            batch: 1,
        }
    }
}
