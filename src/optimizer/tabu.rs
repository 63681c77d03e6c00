//! Tabu search.

use super::incumbent::{Incumbent, draw_or_suggest, neighbourhood};
use super::penalty::Penalty;
use super::{Halt, Optimizer, Proposal, Round, Signature, Solution, Walker};
use crate::error::ensure_within;
use crate::{Cost, MAX_SIZE, Point, Result, Rng, Score, SearchSpace};

/// In a space that names no variables, this many of the latest costs left uphill are tabu.
const TABU_COSTS: usize = 8;

/// Tabu search (Glover, 1986), on any space.
///
/// One point tries the space's [random moves](SearchSpace::draw_move), and takes the first that is
/// no worse and not tabu. After a list of [`candidates`](Self::candidates) with none, it takes the
/// least bad. The [variables](SearchSpace::moved_variables) that it moves are then held for a random
/// number of moves, as in Taillard's robust tabu search. A move of held variables alone is tabu,
/// unless it beats the best point.
/// With a tracker, half the moves are its suggestions. A round is a [stride](super::Evaluate::stride).
/// The violation of a [`Constrained`](crate::Constrained) cost has a price, which adapts.
/// With [`ask_one`](crate::AskTell::ask_one), a batch waits for all answers of the last.
///
/// It departs from the source by sampling its neighbours, not listing them all. In a space that
/// names no variables, it is the way back down to a recent cost that is tabu.
///
/// | setting | default, for `n` variables |
/// |---|---|
/// | [`tenure`](Self::tenure) | `2 + n / 20`, at most 100 |
/// | [`candidates`](Self::candidates) | twice `n` times the space's [branching](SearchSpace::branching) |
///
/// ```
/// use microbat::prelude::*;
/// use microbat::problems::queens::attacks;
///
/// let tabu = TabuSearch::default().tenure(2).candidates(200);
/// let outcome = Search::new(attacks, PermutationSpace::new(20), tabu).seed(1).run()?;
/// assert_eq!(outcome.cost(), 0);
/// # Ok::<(), microbat::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TabuSearch {
    tenure: Option<usize>,
    candidates: Option<u64>,
}

impl TabuSearch {
    /// For how many moves, on average, a moved variable is held: up to [`MAX_SIZE`], and 0
    /// for no tabu at all.
    #[must_use]
    pub fn tenure(self, moves: usize) -> Self {
        Self { tenure: Some(moves), ..self }
    }

    /// How many moves to try before going uphill, at least 1.
    #[must_use]
    pub fn candidates(self, moves: u64) -> Self {
        Self { candidates: Some(moves), ..self }
    }
}

/// The state of [`TabuSearch`].
#[derive(Debug)]
#[cfg_attr(
    feature = "checkpoint",
    derive(serde::Serialize, serde::Deserialize),
    serde(bound(
        serialize = "Solution<P, C>: serde::Serialize, C: serde::Serialize",
        deserialize = "Solution<P, C>: serde::Deserialize<'de>, C: serde::Deserialize<'de>"
    ))
)]
pub struct TabuState<P: ?Sized + Point, C> {
    incumbent: Incumbent<P, C>,
    list: TabuList<C>,
    penalty: Penalty,
}

impl<P: ?Sized + Point, C: Cost> TabuState<P, C> {
    fn new(start: Solution<P, C>) -> Self {
        let list = TabuList {
            moves: 0,
            free_at: Vec::new(),
            left_behind: Vec::new(),
            tried: 0,
            least_bad: None,
        };
        Self { incumbent: Incumbent::at(start), list, penalty: Penalty::default() }
    }
}

impl<P: ?Sized + Point, C: Clone> Clone for TabuState<P, C> {
    fn clone(&self) -> Self {
        Self {
            incumbent: self.incumbent.clone(),
            list: self.list.clone(),
            penalty: self.penalty.clone(),
        }
    }
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
struct TabuList<C> {
    moves: u64,
    /// The count of moves at which each variable is let go.
    free_at: Vec<u64>,
    left_behind: Vec<Score<C>>,
    /// The candidates tried from this point.
    tried: u64,
    /// The least bad of them, as the seed that draws it again: moves cannot be copied or saved.
    least_bad: Option<(u64, Score<C>)>,
}

impl<S: SearchSpace> Optimizer<S> for TabuSearch {
    type State<C: Cost> = Option<TabuState<S::Point, C>>;

    fn start<C: Cost>(&self, _: &S, starts: Vec<Solution<S::Point, C>>) -> Self::State<C> {
        starts.into_iter().next().map(TabuState::new)
    }

    fn validate_objectives(&self, count: usize) -> Result<()> {
        super::ensure_one_objective("TabuSearch", count)
    }

    fn signature(&self) -> Signature {
        Signature::new("TabuSearch", 3).settings(self)
    }

    fn advance<C: Cost>(
        &self,
        space: &S,
        state: &Self::State<C>,
        round: &mut impl Round<S, C>,
        rng: &mut Rng,
    ) -> Result<Self::State<C>, Halt> {
        let Some(state) = state else {
            return Ok(self.start(space, round.spawn(1, rng)?));
        };
        let mut walker = TabuWalker {
            space,
            tracked: round.capabilities().is_tracked,
            tenure: self.tenure.unwrap_or((2 + space.size() / 20).min(100)),
            candidates: self.candidates.unwrap_or(neighbourhood(space).saturating_mul(2)),
            record: state.incumbent.best.score().clone(),
            seeds: vec![None; round.budget().batch],
            list: state.list.clone(),
            penalty: state.penalty.clone(),
        };
        walker.list.free_at.resize(space.size(), 0);
        let walked = round.walk(&state.incumbent.current, round.stride(), &mut walker, rng)?;
        let incumbent = state.incumbent.after(walked);
        Ok(Some(TabuState { incumbent, list: walker.list, penalty: walker.penalty }))
    }

    fn validate(&self, _: &S) -> Result<()> {
        ensure_within("tenure", self.tenure.unwrap_or(0), 0..=MAX_SIZE)?;
        ensure_within("candidates", self.candidates.unwrap_or(1), 1..=u64::MAX)
    }

    fn capacity(&self, _: &S) -> usize {
        2
    }

    fn population<C: Cost>(&self, state: &Self::State<C>) -> Vec<Solution<S::Point, C>> {
        state.as_ref().map_or(Vec::new(), |state| state.incumbent.solutions())
    }

    fn welcome<C: Cost>(
        &self,
        _: &S,
        state: &mut Self::State<C>,
        migrants: &[Solution<S::Point, C>],
    ) {
        if let Some((state, migrant)) = state.as_mut().zip(migrants.first())
            && state.incumbent.is_beaten_by(migrant)
        {
            *state =
                TabuState { penalty: state.penalty.clone(), ..TabuState::new(migrant.clone()) };
        }
    }
}

struct TabuWalker<'a, S, C> {
    space: &'a S,
    tracked: bool,
    tenure: usize,
    candidates: u64,
    record: Score<C>,
    /// The seed of the move in each slot, unless it was suggested.
    seeds: Vec<Option<u64>>,
    list: TabuList<C>,
    penalty: Penalty,
}

impl<S: SearchSpace, C: Cost> TabuWalker<'_, S, C> {
    /// The seed of the move to take uphill, once the list of candidates has run out.
    fn forced(&self) -> Option<u64> {
        let &(seed, _) = self.list.least_bad.as_ref()?;
        (self.list.tried >= self.candidates).then_some(seed)
    }

    fn is_tabu(&self, variables: Option<[usize; 2]>, score: &Score<C>) -> bool {
        let TabuList { moves, free_at, left_behind, .. } = &self.list;
        let is_held = |&variable: &usize| free_at.get(variable).is_some_and(|free| free > moves);
        match variables {
            _ if *score < self.record => false,
            Some(variables) => variables.iter().all(is_held),
            None => left_behind.contains(score),
        }
    }

    fn note_move(
        &mut self,
        variables: Option<[usize; 2]>,
        from: &Score<C>,
        to: &Score<C>,
        rng: &mut Rng,
    ) {
        let list = &mut self.list;
        (list.moves, list.tried, list.least_bad) = (list.moves + 1, 0, None);
        if *to < self.record {
            self.record = to.clone();
        }
        for variable in variables.into_iter().flatten() {
            if let Some(free_at) = list.free_at.get_mut(variable) {
                *free_at =
                    list.moves + (self.tenure.div_ceil(2) + rng.below(self.tenure + 1)) as u64;
            }
        }
        if to > from {
            list.left_behind.insert(0, from.clone());
            list.left_behind.truncate(self.tenure.min(TABU_COSTS));
        }
    }
}

impl<S: SearchSpace, C: Cost> Walker<S, C> for TabuWalker<'_, S, C> {
    #[inline]
    fn propose(
        &mut self,
        slot: usize,
        point: &S::Point,
        step: &mut S::Move,
        rng: &mut Rng,
    ) -> Proposal {
        let seed = self.forced().filter(|_| slot == 0).unwrap_or_else(|| rng.bits());
        let proposal = draw_or_suggest(self.space, self.tracked, point, step, &mut Rng::new(seed));
        self.seeds[slot] = (proposal == Proposal::Drawn).then_some(seed);
        proposal
    }

    #[inline]
    fn choose(
        &mut self,
        point: &S::Point,
        current: &Score<C>,
        steps: &[S::Move],
        scores: &[Score<C>],
        rng: &mut Rng,
    ) -> Option<usize> {
        let space = self.space;
        let variables = |slot: usize| space.moved_variables(point, &steps[slot]);
        // When everything is tabu, the rule gives way.
        let cornered = self.list.tried >= self.candidates && self.list.least_bad.is_none();
        self.penalty.note(current);
        let mut penalty = std::mem::take(&mut self.penalty);
        let mut compare = |a: &Score<C>, b: &Score<C>| penalty.compare(a, b).0;
        let best = (0..scores.len())
            .filter(|&slot| cornered || !self.is_tabu(variables(slot), &scores[slot]))
            .min_by(|&a, &b| compare(&scores[a], &scores[b]));
        let choice = best
            .filter(|&slot| cornered || compare(&scores[slot], current).is_le())
            .or(self.forced().map(|_| 0));
        self.penalty = penalty;
        if let Some(slot) = choice {
            self.note_move(variables(slot), current, &scores[slot], rng);
            return choice;
        }
        self.list.tried += scores.len() as u64;
        if let Some((seed, score)) = best.and_then(|slot| Some((self.seeds[slot]?, &scores[slot])))
            && self
                .list
                .least_bad
                .as_ref()
                .is_none_or(|(_, least)| self.penalty.compare(score, least).0.is_lt())
        {
            self.list.least_bad = Some((seed, score.clone()));
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{BitstringSpace, Search};

    /// A valley of ones followed by zeros rises for eleven steps, and the twelfth is the optimum.
    fn escapes(tabu: TabuSearch, seed: u64) -> bool {
        let trap = |bits: &[bool]| {
            let ones = bits.iter().take_while(|&&bit| bit).count();
            if bits[ones..].contains(&true) { 99 } else { (ones + 1) % 13 }
        };
        let search = Search::new(trap, BitstringSpace::new(12), tabu.candidates(100));
        search.start_from([[false; 12]]).seed(seed).max_evaluations(3_000).run().unwrap().cost()
            == 0
    }

    #[test]
    fn it_is_the_tabu_that_leads_out_of_a_deep_basin() {
        assert!((0..5).all(|seed| escapes(TabuSearch::default().tenure(6), seed)));
        assert!(!(0..5).any(|seed| escapes(TabuSearch::default().tenure(0), seed)));
    }
}
