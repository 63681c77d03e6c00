//! Covariance adaptation between flights, and its share of the budget.

use super::constants::covariance::*;
use super::{HybridPart, Tuning};
use crate::optimizer::cma::{Restarts, Run};
use crate::optimizer::{Halt, Round};
use crate::space::Axis;
use crate::{Cost, Point, Rng, SearchSpace, Solution};

/// CMA-ES on the reals and wide integers of the best bat. Flights move one variable at a time,
/// which is quicker if those are loosely coupled, so the two take turns, and the budget goes to
/// whichever sets records.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Covariance<Bat> {
    run: Option<Run<Bat>>,
    restarts: Restarts,
    /// Whether there are other variables, which only flights can change.
    pub is_partial: bool,
    /// What to spend, as a multiple of the flight before.
    effort: f64,
    /// The evaluations that it may still spend before the next flight, unless a run is to be finished.
    credit: f64,
    is_finishing: bool,
    /// The evaluations that it has spent, in all and since the last gain that counted.
    pub spent: u64,
    idle: u64,
    /// The best bat when the last turn ended.
    standard: Bat,
    /// The size of the last gain that counted, and whether it was made here.
    gain: f64,
    is_ahead: bool,
    flight_helped: bool,
}

fn is_wide(axis: &Axis) -> bool {
    axis.radius() > if axis.is_whole { WIDE / 2.0 } else { 0.0 }
}

impl<P: ?Sized + Point, C: Cost> Covariance<Solution<P, C>> {
    /// One for a space with numbers that can correlate, if the budget allows.
    pub fn if_useful<S: SearchSpace<Point = P>>(
        space: &S,
        tuning: &Tuning,
        best: &Solution<P, C>,
        left: Option<u64>,
    ) -> Option<Self> {
        if !tuning.uses(HybridPart::Covariance) || tuning.size > MOST_VARIABLES {
            return None;
        }
        let axes = space.axes(best.point());
        let wide = axes.iter().filter(|axis| is_wide(axis)).count();
        let is_partial = wide + axes.iter().filter(|axis| axis.is_fixed()).count() < space.size();
        (wide > 1 && left.is_none_or(|left| left > FEWEST_SWEEPS * wide as u64)).then(|| Self {
            run: None,
            restarts: Restarts::after_descent(),
            is_partial,
            effort: EFFORT[usize::from(is_partial)][0],
            credit: 0.0,
            spent: 0,
            standard: best.clone(),
            gain: 0.0,
            is_ahead: false,
            flight_helped: true,
            idle: 0,
            is_finishing: false,
        })
    }

    pub fn is_due(&self) -> bool {
        self.credit > 0.0 || self.is_finishing
    }

    /// Whether it helps so much that it should not give way to one last flight.
    pub fn is_paying(&self) -> bool {
        self.effort > PAYING
    }

    /// Whether the next flight should be a mere descent, which is cheap and shows whether moves on
    /// one variable can gain.
    pub fn wants_probe(&self) -> bool {
        let is_stale = self.idle as f64 > STALE * self.spent as f64;
        !self.is_partial && (self.flight_helped || (self.is_ahead && !is_stale))
    }

    pub fn best(&self) -> Option<&Solution<P, C>> {
        self.run.as_ref()?.best()
    }

    pub fn flight_ended<S: SearchSpace<Point = P>>(
        &mut self,
        space: &S,
        best: &Solution<P, C>,
        spent: u64,
    ) {
        if self.is_partial && best.score() < self.standard.score() {
            self.run.iter_mut().for_each(|run| run.move_to(space, best));
        }
        if self.spent > 0 {
            self.flight_helped = self.review(best, false);
        }
        self.standard = best.clone();
        self.credit += self.effort * spent as f64;
    }

    /// Breeds one generation. Returns a bat for the colony, if a run or the turn has ended.
    pub fn breed<S: SearchSpace<Point = P>>(
        &mut self,
        space: &S,
        best: &Solution<P, C>,
        round: &mut impl Round<S, C>,
        rng: &mut Rng,
    ) -> Result<Option<Solution<P, C>>, Halt> {
        let before = round.spent();
        let found = self.restarts.advance(&mut self.run, space, best, is_wide, round, rng)?;
        let spent = (round.spent() - before).max(1);
        // A whole evaluation costs about as much as a tracked move of every variable.
        let price = if round.is_tracked() { space.size() as f64 } else { 1.0 };
        (self.credit, self.spent) = (self.credit - price * spent as f64, self.spent + spent);
        self.idle += spent;
        let leads = self.best().is_some_and(|ours| ours.score() < best.score());
        let is_affordable = round.left().is_none_or(|left| -self.credit < OVERDRAFT * left as f64);
        // A run shows what it is worth only at its end, unless flights may change its problem.
        let is_trusted = !self.is_partial && (self.is_ahead || is_affordable);
        self.is_finishing = self.run.is_some() && (leads || is_trusted);
        if self.is_due() {
            return Ok(found);
        }
        let found = found.or_else(|| self.best().cloned());
        self.review(
            found.as_ref().filter(|found| found.score() < best.score()).unwrap_or(best),
            true,
        );
        Ok(found)
    }

    /// Adjusts the effort after a turn that left this `best`, and says whether the turn helped.
    fn review(&mut self, best: &Solution<P, C>, was_ours: bool) -> bool {
        let (order, gain) = best.score().compare(self.standard.score());
        // Polishing what the other method has found earns nothing.
        let helped = order.is_lt() && gain.size > WORTHWHILE * self.gain;
        if helped {
            let has_units = gain.level + 1 == C::LEVELS && gain.size.is_finite();
            (self.gain, self.is_ahead) = (if has_units { gain.size } else { 0.0 }, was_ours);
            self.idle = 0;
        }
        if helped || was_ours != self.is_ahead {
            let [_, least, most] = EFFORT[usize::from(self.is_partial)];
            self.effort = (self.effort * ADJUSTMENT[usize::from(self.is_ahead)]).clamp(least, most);
        }
        self.standard = best.clone();
        helped
    }
}
