//! Advancing several states side by side, each in a lab of its own.

use std::any::{Any, TypeId};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::{Allowance, Ending, Lab};
use crate::optimizer::Halt;
use crate::search::crew::{Done, share};
use crate::search::ledger::Ledger;
use crate::search::run::MOST_IDLE_ROUNDS;
use crate::search::stop::{Patience, StopReason};
use crate::space::hash_words;
use crate::{CostOf, Objective, Optimizer, Point, Rng, SearchSpace};

/// What one state's lab came back with.
pub(in crate::search) struct Lane<T, P: ?Sized + Point, C> {
    pub index: usize,
    /// The state after its last whole round, if it played any.
    pub state: Option<T>,
    pub page: Ledger<P, C>,
    pub ending: Option<Ending<P>>,
}

impl<T, P: ?Sized + Point, C> Lane<T, P, C> {
    /// Whether the search ends here, as if the later lanes had never started.
    fn cuts(&self) -> bool {
        use StopReason::{Ideal, Target};
        matches!(self.ending, Some(Ending::Stopped(Target | Ideal) | Ending::Failed(..)))
    }

    fn convert<U>(self, convert: impl FnOnce(T) -> Option<U>) -> Lane<U, P, C> {
        let Self { index, state, page, ending } = self;
        Lane { index, state: state.and_then(convert), page, ending }
    }
}

/// Where a lane stands between two of its rounds.
#[derive(Clone)]
struct Course<T> {
    state: Option<T>,
    rng: Rng,
    rounds: u64,
}

pub(super) fn advance_apart<O: Objective<S>, S: SearchSpace, T: Clone + Send + Sync + 'static>(
    lab: &mut Lab<'_, O, S>,
    optimizer: &impl Optimizer<S, State<CostOf<O, S>> = T>,
    states: &[T],
    evaluations: u64,
    rng: &mut Rng,
) -> Result<Vec<T>, Halt> {
    lab.admit(true)?;
    let (space, rules, aids, seed) = (lab.space, lab.rules, lab.aids, rng.bits());
    let page = lab.page.page();
    let allowances: Vec<_> =
        (0..states.len()).map(|index| lab.allot(index, states.len())).collect();
    let first_cut = AtomicUsize::new(usize::MAX);
    // Islands within islands stay with their rank.
    let peers = aids.remote.peers.filter(|_| lab.lane == 0);
    let ours = peers.and_then(|peers| peers.our_lanes(TypeId::of::<T>(), states.len()));
    let peers = peers.filter(|_| ours.is_some());
    let ours = ours.unwrap_or_else(|| (0..states.len()).collect());
    let lanes = share(lab.crew, lab.objective, ours.len(), &|objective, nth| {
        let index = ours[nth];
        let mut lab = Lab::new(objective, space, rules, None, aids, allowances[index], page.page());
        lab.lane = hash_words([seed, index as u64]);
        let start = || Course { state: None, rng: Rng::stream(seed, index as u64), rounds: 0 };
        let mut course = lab.turn_to_bookmark().unwrap_or_else(start);
        // A search always makes its first evaluation, but one lane is enough for that.
        if let Some(reason) = (index > 0).then(|| rules.interruption()).flatten() {
            lab.stop(reason);
        }
        // Counting rounds too ends the loop for an optimizer that has stopped evaluating.
        while lab.ending.is_none()
            && course.rounds < evaluations.min(MOST_IDLE_ROUNDS)
            && lab.made() < evaluations
            && first_cut.load(Relaxed) >= index
        {
            let current = course.state.as_ref().unwrap_or(&states[index]);
            match lab.attempt(|lab| optimizer.advance(space, current, lab, &mut course.rng)) {
                Some(next) => (course.state, course.rounds) = (Some(next), course.rounds + 1),
                None => break,
            }
            lab.leave_bookmark(&course);
        }
        let lane = Lane { index, state: course.state, page: lab.page, ending: lab.ending };
        if lane.cuts() {
            first_cut.fetch_min(index, Relaxed);
        }
        Done { go_on: !lane.cuts(), value: lane }
    });
    let Some(peers) = peers else { return lab.join(lanes, states) };

    let boxed = |state| Some(Box::new(state) as Box<dyn Any + Send>);
    let mut lanes = lanes.into_iter().map(|lane| lane.convert(boxed)).collect();
    let ending = peers.trade(&mut lanes, space, rules);
    let unboxed = |state: Box<dyn Any + Send>| state.downcast().ok().map(|state| *state);
    let joined = lab.join(lanes.into_iter().map(|lane| lane.convert(unboxed)).collect(), states);
    ending.map_or(joined, |ending| Err(lab.end(ending)))
}

impl<O: Objective<S>, S: SearchSpace> Lab<'_, O, S> {
    /// Enters the pages of `lanes` in order, and returns their states: new, or else as `before`.
    fn join<T: Clone>(
        &mut self,
        lanes: Vec<Lane<T, S::Point, CostOf<O, S>>>,
        before: &[T],
    ) -> Result<Vec<T>, Halt> {
        let opened_at = self.page.counts.evaluations;
        let (mut advanced, mut cut, mut ending) = (Vec::with_capacity(before.len()), false, None);
        for lane in lanes {
            if cut {
                self.page.counts.surplus += lane.page.counts.evaluations - opened_at;
                continue;
            }
            cut = lane.cuts();
            self.page.merge(lane.page, opened_at, self.rules.direction);
            advanced.push(lane.state.unwrap_or_else(|| before[lane.index].clone()));
            // One lane running out of its share does not end the others, and a lane that waits for
            // answers may yet end the search before a later one does.
            if !matches!(lane.ending, None | Some(Ending::Stopped(StopReason::MaxEvaluations)))
                && !matches!(ending, Some(Ending::Waiting))
            {
                ending = lane.ending;
            }
        }
        self.skip_beats();
        ending.map_or(Ok(advanced), |ending| Err(self.end(ending)))
    }

    /// Notes how far this lane has come, if it is likely to be played again soon.
    fn leave_bookmark<T: Clone + Send + 'static>(&self, course: &Course<T>) {
        if let Some(journal) = self.aids.journal.filter(|_| self.rules.asks) {
            let bookmark = Box::new((course.clone(), self.page.clone()));
            journal.notes().bookmarks.insert(self.lane, bookmark);
        }
    }

    fn turn_to_bookmark<T: Clone + 'static>(&mut self) -> Option<Course<T>> {
        let notes = self.aids.journal?.notes();
        let bookmark = notes.bookmarks.get(&self.lane)?;
        let course;
        (course, self.page) = bookmark.downcast_ref::<(Course<T>, Ledger<_, _>)>()?.clone();
        self.skip_beats();
        Some(course)
    }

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
