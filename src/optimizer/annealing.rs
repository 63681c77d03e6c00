//! Simulated annealing.

use super::incumbent::{Incumbent, draw_or_suggest, neighbourhood};
use super::penalty::Penalty;
use super::temperature::Temperature;
use super::{Halt, Optimizer, Proposal, Round, Signature, Solution, Walker};
use crate::{Cost, Error, Point, Result, Rng, Score, SearchSpace};

/// A cycle takes all that is left of a budget once that is less than this many times its length.
const LAST_CYCLE: u64 = 32;

/// Simulated annealing (Kirkpatrick, Gelatt and Vecchi, 1983), on any space.
///
/// One point makes the space's [random moves](SearchSpace::draw_move), and takes those that are
/// worse by `d` with probability `exp(-d / T)`. With a tracker, half the moves are its suggestions.
/// A round is a [stride](super::Evaluate::stride) of the walk.
/// The violation of a [`Constrained`](crate::Constrained) cost has a price, which adapts.
/// With [`ask_one`](crate::AskTell::ask_one), a batch waits for all answers of the last.
///
/// It departs from the source in two ways, so that nothing depends on the scale of the cost or on
/// knowing the budget:
///
/// - The schedule sets the share of uphill moves to accept, which falls geometrically, and `T`
///   follows that. The last 3% of a cycle accepts none; of a short cycle, up to 30%.
/// - It cools again and again, each time from the best point and for half as long as all earlier
///   cycles together. With a budget, one last cycle takes nearly all of it.
///
/// | setting | default, for a space with [branching](SearchSpace::branching) `b` |
/// |---|---|
/// | [`initial_acceptance`](Self::initial_acceptance) | `min(0.2, 3 / b)` |
/// | [`final_acceptance`](Self::final_acceptance) | `0.01 / b` |
///
/// Both defaults shrink in a cycle that is too short to try each move 20 times.
///
/// ```
/// use microbat::prelude::*;
/// use microbat::problems::queens::attacks;
///
/// let annealing = SimulatedAnnealing::default().initial_acceptance(0.05);
/// let outcome = Search::new(attacks, PermutationSpace::new(20), annealing).seed(1).run()?;
/// assert_eq!(outcome.cost(), 0);
/// # Ok::<(), microbat::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SimulatedAnnealing {
    initial_acceptance: Option<f64>,
    final_acceptance: Option<f64>,
}

impl SimulatedAnnealing {
    /// The share of uphill moves to accept as a cycle starts, above 0 and below 1.
    #[must_use]
    pub fn initial_acceptance(self, share: f64) -> Self {
        Self { initial_acceptance: Some(share), ..self }
    }

    /// The share of uphill moves to accept as a cycle ends, above 0 and at most the initial one.
    #[must_use]
    pub fn final_acceptance(self, share: f64) -> Self {
        Self { final_acceptance: Some(share), ..self }
    }

    /// The share of uphill moves to accept after `done` of the `length` steps of a cycle.
    fn acceptance(&self, space: &impl SearchSpace, done: u64, length: u64) -> f64 {
        let sweeps = length as f64 / neighbourhood(space) as f64;
        let quench = (8.0 / sweeps).clamp(0.03, 0.3);
        let progress = done as f64 / length as f64 / (1.0 - quench);
        if progress >= 1.0 {
            return 0.0;
        }
        let branching = space.branching().max(1) as f64;
        let thoroughness = (sweeps / 20.0).min(1.0);
        let usual_first = thoroughness * (3.0 / branching).min(0.2);
        let first = self
            .initial_acceptance
            .unwrap_or(usual_first.max(self.final_acceptance.unwrap_or(0.0)));
        let last = self.final_acceptance.unwrap_or((thoroughness * 0.01 / branching).min(first));
        first * libm::pow(last / first, progress)
    }
}

/// The state of [`SimulatedAnnealing`].
#[derive(Debug)]
#[cfg_attr(
    feature = "checkpoint",
    derive(serde::Serialize, serde::Deserialize),
    serde(bound(
        serialize = "Solution<P, C>: serde::Serialize",
        deserialize = "Solution<P, C>: serde::Deserialize<'de>"
    ))
)]
pub struct AnnealingState<P: ?Sized + Point, C> {
    incumbent: Incumbent<P, C>,
    temperature: Temperature,
    cycle: Cycle,
    penalty: Penalty,
}

impl<P: ?Sized + Point, C: Cost> AnnealingState<P, C> {
    fn new(start: Solution<P, C>) -> Self {
        Self {
            incumbent: Incumbent::at(start),
            temperature: Temperature::default(),
            cycle: Cycle::default(),
            penalty: Penalty::default(),
        }
    }
}

impl<P: ?Sized + Point, C: Clone> Clone for AnnealingState<P, C> {
    fn clone(&self) -> Self {
        Self {
            incumbent: self.incumbent.clone(),
            temperature: self.temperature.clone(),
            cycle: self.cycle,
            penalty: self.penalty.clone(),
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
struct Cycle {
    done: u64,
    length: u64,
    /// Whether it ends with the budget, of which a time limit gives only an estimate.
    is_last: bool,
}

impl Cycle {
    /// This cycle, fitted to what is `left`, or the next if it is over.
    fn ongoing(self, shortest: u64, spent: u64, left: Option<u64>) -> Self {
        match left {
            Some(left) if self.is_last => {
                Self { length: self.done.saturating_add(left.max(1)), ..self }
            }
            _ if self.done < self.length => self,
            _ => {
                let usual = shortest.max(spent / 2);
                let rest = left.filter(|left| left / LAST_CYCLE < usual);
                Self { done: 0, length: rest.unwrap_or(usual).max(1), is_last: rest.is_some() }
            }
        }
    }
}

impl<S: SearchSpace> Optimizer<S> for SimulatedAnnealing {
    type State<C: Cost> = Option<AnnealingState<S::Point, C>>;

    fn start<C: Cost>(&self, _: &S, starts: Vec<Solution<S::Point, C>>) -> Self::State<C> {
        starts.into_iter().next().map(AnnealingState::new)
    }

    fn validate_objectives(&self, count: usize) -> Result<()> {
        super::ensure_one_objective("SimulatedAnnealing", count)
    }

    fn signature(&self) -> Signature {
        Signature::new("SimulatedAnnealing", 3).settings(self)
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
        let shortest = 500 + 20 * space.size() as u64;
        let mut cycle = state.cycle.ongoing(shortest, round.budget().spent, round.budget().left);
        let (from, mut temperature) = match cycle.done {
            0 => (&state.incumbent.best, Temperature::default()),
            _ => (&state.incumbent.current, state.temperature.clone()),
        };
        // A temperature that answers slowly is steadier, but must still keep up with the schedule.
        let responsiveness = (4.0 / libm::sqrt(cycle.length as f64)).min(0.2);
        temperature.set(self.acceptance(space, cycle.done, cycle.length), responsiveness);

        let (steps, before) = (round.stride().min(cycle.length.div_ceil(8)), round.budget().spent);
        let mut walker = Metropolis {
            space,
            tracked: round.capabilities().is_tracked,
            temperature,
            penalty: Some(state.penalty.clone()),
        };
        let incumbent = state.incumbent.after(round.walk(from, steps, &mut walker, rng)?);
        cycle.done += round.budget().spent - before;
        let penalty = walker.penalty.unwrap_or_default();
        Ok(Some(AnnealingState { incumbent, temperature: walker.temperature, cycle, penalty }))
    }

    fn validate(&self, _: &S) -> Result<()> {
        for (name, share) in [
            ("initial_acceptance", self.initial_acceptance),
            ("final_acceptance", self.final_acceptance),
        ] {
            if let Some(share) = share.filter(|&share| !(share > 0.0 && share < 1.0)) {
                return Err(Error::setting(name, share, "above 0 and below 1"));
            }
        }
        match self.initial_acceptance.zip(self.final_acceptance) {
            Some((first, last)) if last > first => Err(Error::setting(
                "final_acceptance",
                last,
                format_args!("at most the initial {first}"),
            )),
            _ => Ok(()),
        }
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
            state.incumbent = Incumbent::at(migrant.clone());
        }
    }
}

/// Takes the best move on offer if it is no worse, and else the first that the temperature passes.
pub(super) struct Metropolis<'a, S> {
    space: &'a S,
    tracked: bool,
    temperature: Temperature,
    /// A hill climber has none.
    penalty: Option<Penalty>,
}

impl<'a, S> Metropolis<'a, S> {
    /// A hill climber.
    pub fn frozen(space: &'a S, tracked: bool) -> Self {
        Self { space, tracked, temperature: Temperature::default(), penalty: None }
    }
}

impl<S: SearchSpace, C: Cost> Walker<S, C> for Metropolis<'_, S> {
    #[inline]
    fn propose(
        &mut self,
        _: usize,
        point: &S::Point,
        step: &mut S::Move,
        rng: &mut Rng,
    ) -> Proposal {
        draw_or_suggest(self.space, self.tracked, point, step, rng)
    }

    #[inline]
    fn choose(
        &mut self,
        _: &S::Point,
        current: &Score<C>,
        _: &[S::Move],
        scores: &[Score<C>],
        rng: &mut Rng,
    ) -> Option<usize> {
        if let Some(penalty) = &mut self.penalty {
            penalty.note(current);
        }
        let mut compare = |a: &Score<C>, b: &Score<C>| match &mut self.penalty {
            Some(penalty) => penalty.compare(a, b),
            None => a.compare(b),
        };
        let best = (0..scores.len()).min_by(|&a, &b| compare(&scores[a], &scores[b]).0);
        best.filter(|&slot| compare(&scores[slot], current).0.is_le()).or_else(|| {
            let mut gaps = scores.iter().map(|score| compare(score, current).1);
            gaps.position(|gap| self.temperature.accepts(gap, rng))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::BitstringSpace;

    #[test]
    fn acceptance_falls_geometrically_and_ends_in_a_quench() {
        let annealing =
            SimulatedAnnealing::default().initial_acceptance(0.4).final_acceptance(0.004);
        let at = |done| annealing.acceptance(&BitstringSpace::new(3), done, 1_000);
        assert_eq!((at(0), at(971)), (0.4, 0.0));
        assert!((at(485) - 0.04).abs() < 1e-12);
    }

    fn cycle_lengths(budget: Option<u64>, count: usize) -> Vec<u64> {
        let mut spent = 0;
        let next = |_| {
            let left = budget.map(|budget| budget - spent);
            let length = Cycle::default().ongoing(100, spent, left).length;
            spent += length;
            length
        };
        (0..count).map(next).collect()
    }

    #[test]
    fn cycles_grow_until_one_takes_the_rest_of_the_budget() {
        assert_eq!(cycle_lengths(None, 5), [100, 100, 100, 150, 225]);
        assert_eq!(cycle_lengths(Some(6_000), 5), [100, 100, 100, 150, 5_550]);
    }

    #[test]
    fn the_last_cycle_follows_a_changing_estimate() {
        let last = Cycle { done: 400, length: 500, is_last: true };
        assert_eq!(last.ongoing(100, 900, Some(600)).length, 1_000);
    }
}
