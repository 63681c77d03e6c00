//! The counts, best point and history of a search, or of a part of it.

use std::sync::Arc;

use super::annex::Annex;
use super::history::{self, Improvement};
use super::kept::Kept;
use super::log::EvaluationLog;
use crate::cost::IsPareto;
use crate::{Cost, Direction, Estimate, Failure, MoveCounts, Point, Score, SearchSpace, Solution};

/// A float gain counts against stalling once it is this many roundings: 1e-14 of an `f64`.
const NEGLIGIBLE_ROUNDINGS: f64 = 64.0;

/// A gain in a noisy cost counts once it is this many standard errors.
const CLEAR_GAIN: f64 = 2.0;

/// Checkpoints hold these fields in this order.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct Counts {
    pub iterations: u64,
    pub evaluations: u64,
    pub full: u64,
    pub nan: u64,
    pub failed: u64,
    pub cached: u64,
    /// Calls in no other count: by threads past the one that ended the search, or to test a tracker.
    pub surplus: u64,
}

impl Counts {
    /// The calls of the objective, whether or not their answers were used.
    pub fn calls(&self) -> u64 {
        self.full + self.surplus - self.cached
    }
}

/// Each round writes on a [fork](Self::fork) of the search's record, which is then
/// [merged](Self::merge) back. So a round that is cut short can be left out, and played again.
///
/// A new best arrives in two steps, so that a walk need not copy its point at each gain:
/// [`improve`](Self::improve) enters the score at once, and [`offer`](Self::offer) the point when the
/// walk or batch ends. [`retract_unshown`](Self::retract_unshown) drops a score whose point never came.
/// So between rounds `best` has `best_score`.
pub struct Record<P: ?Sized + Point, C> {
    pub counts: Counts,
    /// By kind of move, as [`Walker::moves`](crate::extend::Walker::moves) has them.
    pub moves: Vec<MoveCounts>,
    pub history: Vec<Improvement<C>>,
    pub best: Option<Solution<P, C>>,
    pub best_score: Score<C>,
    /// The last best score that was more than rounding, and the evaluations made by then.
    pub last_gain: (Score<C>, u64),
    pub kept: Kept<P, C>,
    pub annex: Annex<P, C>,
    /// The cause of the first failure that was tolerated. Checkpoints do not hold it.
    pub first_failure: Option<Arc<Failure>>,
}

/// A record's best score and last gain as a walk begins, against which the walk's gains are measured.
pub struct Baseline<C> {
    pub best: Score<C>,
    last_gain: (Score<C>, u64),
}

impl<P: ?Sized + Point, C: Cost> Clone for Record<P, C> {
    fn clone(&self) -> Self {
        Self {
            counts: self.counts,
            moves: self.moves.clone(),
            history: self.history.clone(),
            best: self.best.clone(),
            best_score: self.best_score.clone(),
            last_gain: self.last_gain.clone(),
            kept: self.kept.clone(),
            annex: self.annex.clone(),
            first_failure: self.first_failure.clone(),
        }
    }
}

impl<P: ?Sized + Point, C: Cost> Record<P, C> {
    pub fn new(direction: Direction, kept: Kept<P, C>, log: Option<EvaluationLog<P, C>>) -> Self {
        let none = Score::last(direction);
        Self {
            counts: Counts::default(),
            moves: Vec::new(),
            history: Vec::new(),
            best: None,
            best_score: none.clone(),
            last_gain: (none, 0),
            kept,
            annex: Annex::new(log),
            first_failure: None,
        }
    }

    /// A record that goes on counting evaluations from here, and holds only what it adds.
    pub fn fork(&self) -> Self {
        Self {
            counts: Counts { evaluations: self.counts.evaluations, ..Counts::default() },
            moves: Vec::new(),
            history: Vec::new(),
            best: None,
            best_score: self.best_score.clone(),
            last_gain: self.last_gain.clone(),
            kept: self.kept.fork(),
            annex: self.annex.fork(),
            first_failure: None,
        }
    }

    /// Adds a fork that was made at `forked_at` evaluations, as if it were written after any other
    /// that has been merged since.
    pub fn merge(&mut self, mut fork: Self, forked_at: u64) {
        let shift = self.counts.evaluations - forked_at;
        let audit = fork.annex.estimate.and_then(|estimate| Some((fork.best.take()?, estimate)));
        self.take_solutions(fork.best, fork.kept);
        self.first_failure = self.first_failure.take().or(fork.first_failure);
        for Improvement { evaluations, cost } in fork.history {
            let score = Score::new(cost, self.best_score.direction());
            if score < self.best_score {
                self.improve(score, evaluations + shift);
            }
        }
        // The fork's history is thinned, but it knows exactly when it last gained.
        if shift == 0 {
            self.last_gain = fork.last_gain;
        }
        self.counts.evaluations = fork.counts.evaluations + shift;
        self.counts.full += fork.counts.full;
        self.counts.nan += fork.counts.nan;
        self.counts.failed += fork.counts.failed;
        self.counts.cached += fork.counts.cached;
        self.counts.surplus += fork.counts.surplus;
        MoveCounts::add_all(&mut self.moves, &fork.moves);
        if let Some((point, estimate)) = audit {
            self.recommend(point, estimate);
        }
        self.annex.merge(fork.annex);
        debug_assert!(self.adds_up());
    }

    /// Takes an audited `solution` for the best, even if it looks worse than the last: to keep the
    /// better of two estimates would be to keep the luckier.
    #[cold]
    fn recommend(&mut self, solution: Solution<P, C>, estimate: Estimate) {
        let score = solution.score();
        if is_gain(&estimate.score(CLEAR_GAIN, score.direction()), &self.last_gain.0) {
            self.last_gain = (score.clone(), self.counts.evaluations);
        }
        self.replace_best(solution);
    }

    /// Makes `solution` the best, and takes any gains beyond it out of the history.
    fn replace_best(&mut self, solution: Solution<P, C>) {
        let score = solution.score().clone();
        self.cut_history(&score);
        if let Some(cost) = score.cost().cloned() {
            let evaluations = self.counts.evaluations;
            history::append(&mut self.history, Improvement { evaluations, cost });
        }
        (self.best, self.best_score) = (Some(solution), score);
    }

    /// Takes the gains that are as good as `score` out of the history, and says when the first was made.
    fn cut_history(&mut self, score: &Score<C>) -> Option<u64> {
        let mut first_at = None;
        while let Some(gain) = self.history.last()
            && Score::new(gain.cost.clone(), score.direction()) <= *score
        {
            first_at = Some(gain.evaluations);
            self.history.pop();
        }
        first_at
    }

    /// The best solution, and then the others that are kept.
    pub fn solutions<S: SearchSpace<Point = P>>(&self) -> Vec<Solution<P, C>> {
        let Some(best) = &self.best else { return Vec::new() };
        let mut solutions = vec![best.clone()];
        for other in self.kept.solutions() {
            if !S::is_same(other.point(), best.point()) {
                solutions.push(other.clone());
            }
        }
        solutions
    }

    /// Holds these `solutions` in place of its own, whose costs have proved wrong. The first is the
    /// best, unless there is a front.
    #[cold]
    pub fn replace_solutions<S: SearchSpace<Point = P>>(
        &mut self,
        space: &S,
        solutions: &[Solution<P, C>],
    ) {
        self.kept = self.kept.emptied();
        for solution in solutions {
            self.kept.offer(space, solution.point(), solution.score());
        }
        let first_of_front = self.kept.solutions().first().copied().filter(|_| C::IS_PARETO);
        if let Some(best) = first_of_front.or(solutions.first()).cloned() {
            self.replace_best(best);
        }
    }

    /// Keeps whatever good came of another try at the same round, should that have gone another way.
    pub fn salvage(&mut self, other: Self) {
        if other.annex.estimate.is_some() && self.annex.estimate.is_some() {
            return;
        }
        if other.annex.estimate.is_some() {
            (self.annex.estimate, self.annex.limits) = (other.annex.estimate, other.annex.limits);
        }
        if let Some(best) = other.best.as_ref().filter(|best| *best.score() < self.best_score) {
            self.improve(best.score().clone(), self.counts.evaluations);
        }
        self.take_solutions(other.best, other.kept);
    }

    fn take_solutions(&mut self, best: Option<Solution<P, C>>, kept: Kept<P, C>) {
        if let Some(best) = &best {
            self.offer(best);
        }
        self.kept.merge(kept);
    }

    /// Notes that `score`, found by evaluation number `at`, is a new best.
    pub fn improve(&mut self, score: Score<C>, at: u64) {
        debug_assert!(score < self.best_score);
        if is_gain(&score, &self.last_gain.0) {
            self.last_gain = (score.clone(), at);
        }
        if let Some(cost) = score.cost() {
            history::append(&mut self.history, Improvement { evaluations: at, cost: cost.clone() });
        }
        self.best_score = score;
    }

    pub fn baseline(&self) -> Baseline<C> {
        Baseline { best: self.best_score.clone(), last_gain: self.last_gain.clone() }
    }

    /// Takes back the gains since `before` that no point has been offered for.
    pub fn retract_unshown(&mut self, before: Baseline<C>) {
        let shown = match &self.best {
            Some(best) if *best.score() < before.best => best.score().clone(),
            _ => before.best,
        };
        if self.best_score >= shown {
            return;
        }
        // The first gain that is taken back gives its place in the history to the cost that stands.
        if let Some(evaluations) = self.cut_history(&shown)
            && let Some(cost) = shown.cost().cloned()
        {
            self.history.push(Improvement { evaluations, cost });
        }
        if is_gain(&shown, &before.last_gain.0) {
            self.last_gain.0 = shown.clone();
        } else {
            self.last_gain = before.last_gain;
        }
        self.best_score = shown;
    }

    /// Keeps `solution` if it is the best yet.
    pub fn offer(&mut self, solution: &Solution<P, C>) {
        let beats = |best: &Solution<P, C>| solution.score() < best.score();
        if solution.score().cost().is_some() && self.best.as_ref().is_none_or(beats) {
            self.best = Some(solution.clone());
        }
    }

    /// Whether all that has been gained since evaluation number `at` is less than a `share` of a float
    /// cost. It must be as small beside the whole descent, so that an offset in the cost hides nothing.
    pub fn has_settled(&self, at: u64, share: f64) -> bool {
        let earlier = &self.history[..self.history.partition_point(|gain| gain.evaluations <= at)];
        let Some((then, best)) = earlier.last().zip(self.best_score.cost()) else { return false };
        let gain = then.cost.gap(best);
        let first = earlier.partition_point(|first| first.cost.gap(best).level < gain.level);
        let descent = earlier.get(first).map_or(0.0, |first| first.cost.gap(best).size);
        // The rounding gives an `f64`'s magnitude at any level, but overstates an `f32`'s.
        let magnitude = (gain.rounding / f64::EPSILON).min(best.plot_value().abs());
        gain.size < share * descent.min(magnitude)
    }

    /// Whether no part of the evaluations is more than the whole.
    pub fn adds_up(&self) -> bool {
        let Counts { evaluations, full, nan, failed, cached, .. } = self.counts;
        full.max(nan).max(failed).max(cached).max(self.last_gain.1) <= evaluations
            && self.history.iter().all(|gain| gain.evaluations <= evaluations)
    }
}

/// Whether `score` beats `last` by more than rounding.
fn is_gain<C: Cost>(score: &Score<C>, last: &Score<C>) -> bool {
    let (order, gap) = score.compare(last);
    order.is_lt() && gap.exceeds_roundings(NEGLIGIBLE_ROUNDINGS)
}
