//! Which search the default hybrid runs, by its budget and its objective.

use std::sync::Arc;

use super::Tuning;
use super::colony::Colony;
use super::noisy::NoisySearch;
use super::pareto::{FrontSearch, Scalarised};
use super::small::{Recalling, Trials, Turn};
use crate::cost::IsPareto;
use crate::optimizer::{Halt, Round, best_points, sort_best_first};
use crate::{Cost, Point, Rng, SearchSpace, Solution};

/// The state of a [`BaGaHybrid`](super::BaGaHybrid).
#[derive(Clone, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct HybridState<Bat, Search> {
    /// The usual search, with the warm starts.
    search: Search,
    /// They are kept while the budget is small, and before it is known.
    trials: Option<Trials<Bat>>,
    /// Whether the usual search has begun, which it does from the best trials.
    has_begun: bool,
}

// Some are shared, so that the code to copy them is not compiled where they are not used.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub enum Usual<One, Several, Noisy> {
    One(One),
    Several(Arc<Several>),
    Noisy(Arc<Noisy>),
}

type UsualOf<P, C, M> = Usual<
    Colony<Solution<P, C>, C, M>,
    FrontSearch<Solution<P, Scalarised<C>>, C, M>,
    NoisySearch<Solution<P, C>, C, M>,
>;

pub type StateOf<P, C, M> = HybridState<Solution<P, C>, UsualOf<P, C, M>>;

impl<P: ?Sized + Point, C: Cost, M: Default + Clone> StateOf<P, C, M> {
    /// The state whose colony is these `starts`, with any `trials` for a small budget.
    pub(super) fn new(starts: Vec<Solution<P, C>>, trials: Option<Trials<Solution<P, C>>>) -> Self {
        let search = if C::IS_PARETO {
            Usual::Several(Arc::new(FrontSearch::new(starts.first())))
        } else {
            Usual::One(Colony::new(starts))
        };
        Self { search, has_begun: trials.is_none(), trials }
    }

    /// The bats of the classic form.
    pub(super) fn bats(&self) -> &[Solution<P, C>] {
        if let Usual::One(colony) = &self.search { &colony.bats } else { &[] }
    }

    pub(super) fn advance<S: SearchSpace<Point = P, Memory = M>, R: Round<S, C>>(
        &mut self,
        space: &S,
        tuning: &Tuning,
        round: &mut R,
        rng: &mut Rng,
    ) -> Result<(), Halt> {
        let is_small = round.is_small() && !round.is_tracked();
        let is_noisy = R::MAY_BE_NOISY && round.is_noisy();
        if let Some(trials) = self.trials.as_mut().filter(|_| !self.has_begun) {
            let turn = if is_small { trials.model(space, round, rng)? } else { Turn::Over };
            // Under noise the best trials are only worth going on from once they have passed its test.
            let is_trusted = if is_noisy { trials.is_quiet } else { matches!(turn, Turn::Taken) };
            if is_trusted {
                let bats = trials.all().iter().take(tuning.bats).cloned().collect();
                self.take_bats(bats);
            }
            match turn {
                Turn::Taken => return Ok(()),
                Turn::GivenUp if is_noisy => self.trials = None,
                Turn::GivenUp => return Err(round.exhausted()),
                Turn::Over => {}
            }
            self.has_begun = true;
        }
        let recalls = is_small || (tuning.is_tiny && !round.is_tracked());
        self.trials.take_if(|_| !recalls || is_noisy);
        if R::MAY_BE_NOISY && is_noisy {
            if !matches!(self.search, Usual::Noisy(_)) {
                self.search = Usual::Noisy(Arc::new(NoisySearch::new(self.population())));
            }
            if let Usual::Noisy(search) = &mut self.search {
                return Arc::make_mut(search).advance(space, tuning, round, rng);
            }
        }
        self.advance_usual(space, tuning, round, rng)
    }

    /// A round of the search for a cost that repeats, with any trials to answer its repeats.
    fn advance_usual<S: SearchSpace<Point = P, Memory = M>>(
        &mut self,
        space: &S,
        tuning: &Tuning,
        round: &mut impl Round<S, C>,
        rng: &mut Rng,
    ) -> Result<(), Halt> {
        let before = round.spent();
        let recalling = &mut Recalling { space, round, trials: self.trials.as_mut() };
        match &mut self.search {
            Usual::One(colony) if !C::IS_PARETO => {
                let is_opening = !colony.has_opened();
                colony.advance(space, tuning, recalling, rng)?;
                if is_opening && colony.has_opened() && !recalling.is_tracked() {
                    // The driver warns of noise if this now has another cost.
                    recalling.evaluate(colony.bats[0].point().to_owned())?;
                }
            }
            Usual::Several(search) if C::IS_PARETO => {
                Arc::make_mut(search).advance(space, tuning, recalling, rng)?;
            }
            // Only a checkpoint of another objective can hold such a state.
            _ => *self = Self::new(Vec::new(), None),
        }
        let Some(trials) = &mut self.trials else { return Ok(()) };
        if round.spent() == before && !trials.explore(space, false, round, rng)? {
            return Err(round.exhausted());
        }
        let best = trials.all().first().cloned();
        let held = self.population();
        let unheld = best.filter(|best| held.iter().all(|bat| best.score() < bat.score()));
        self.welcome(space, unheld.as_slice(), tuning.bats);
        Ok(())
    }

    /// Has the usual search begin from these `bats`, as if it had found them itself.
    fn take_bats(&mut self, bats: Vec<Solution<P, C>>) {
        match &mut self.search {
            Usual::One(colony) => colony.bats = bats,
            _ => self.search = Self::new(bats, None).search,
        }
    }

    pub(super) fn population(&self) -> Vec<Solution<P, C>> {
        match &self.search {
            Usual::One(colony) => colony.population(),
            Usual::Several(search) if C::IS_PARETO => search.population(),
            Usual::Several(_) => Vec::new(),
            Usual::Noisy(search) => search.population(),
        }
    }

    pub(super) fn favourites<S: SearchSpace<Point = P>>(&self, space: &S) -> Vec<P::Owned> {
        match (&self.search, &self.trials) {
            (Usual::Noisy(search), _) => search.favourites(space),
            (_, Some(trials)) => trials.favourites(space),
            _ => best_points(self.population()),
        }
    }

    pub(super) fn welcome<S: SearchSpace<Point = P>>(
        &mut self,
        space: &S,
        migrants: &[Solution<P, C>],
        room: usize,
    ) {
        if let Some(trials) = &mut self.trials {
            migrants.iter().for_each(|migrant| trials.note(space, migrant));
        }
        match &mut self.search {
            Usual::One(colony) => {
                sort_best_first(&mut colony.bats);
                migrants.iter().for_each(|migrant| colony.welcome(migrant, room));
            }
            Usual::Several(search) if C::IS_PARETO => {
                migrants.iter().for_each(|migrant| Arc::make_mut(search).welcome(migrant, room));
            }
            // A migrant's mean is of other scenarios, so only a race can judge it.
            Usual::Several(_) | Usual::Noisy(_) => {}
        }
    }
}
