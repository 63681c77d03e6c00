//! Weighted annealing runs, which take the place of all later phases on a model that is [`Weighable`].
//!
//! Runs grow with the search, and get only as hot as they can come back from. With soft rules, a budget
//! and no warm start, a few short ones give an early answer, and then a long one takes all the rest. On
//! few routes, several long ones may share that.

use std::rc::Rc;

use crate::objective::{Learnt, Steering, Weighable};
use crate::optimizer::hybrid::colony::{BatOf, ColonyOf};
use crate::optimizer::hybrid::moves::Experience;
use crate::optimizer::hybrid::phase::{Phase, Turn, WalkEnd, WalkKind};
use crate::optimizer::hybrid::weighted::{Heat, Probe, Scale, Sharing, WeightedWalker, losses};
use crate::optimizer::{Budget, Capabilities, Evaluate, Halt};
use crate::{Cost, Point, SearchSpace, Solution};

/// The sweeps of the shortest run.
const SHORTEST_RUN: f64 = 100.0;

/// A run is this share of the search so far. Two such fit into the patience of a search with no budget.
const RUN_GROWTH: f64 = 0.41;

/// With soft rules and a budget, short runs take at most this share of it.
const SHORT_RUNS_SHARE: f64 = 0.02;

/// On routes a run gains little once its sweeps are this multiple of the items, as its first part settles which vehicles
/// are used. So a larger budget is shared among long runs, of which there are at most so many.
const SWEEPS_PER_ITEM: u64 = 20;
const MOST_LONG_RUNS: u64 = 12;

/// The first run from a warm start covers this share of the usual range of temperatures.
const WARM_RANGE: f64 = 0.5;

/// The next run's share is multiplied by the first if a run has come back to a point as good as the best,
/// and else by the second.
const RANGE_GROWTH: f64 = 1.25;
const RANGE_FALL: f64 = 0.6;
const LEAST_RANGE: f64 = 0.15;

/// The soft cost is probed by so many sweeps of moves, within this share of the budget and these bounds.
const PROBE_SWEEPS: f64 = 16.0;
const PROBE_SHARE: f64 = 0.02;
const FEWEST_PROBES: u64 = 20;
const MOST_PROBES: u64 = 4_000;

/// A round is this share of a run, or half of it while the run is molten.
const ROUND_SHARE: f64 = 0.01;

/// It has at least one part in so many of a stride, to repay the model's reset.
const ROUNDS_PER_STRIDE: u64 = 8;

/// It has at most this many steps, unless a stride is longer.
const LONGEST_ROUND: u64 = 1 << 20;

/// Each kind of move has a bias of 1. If the model's neighbourhoods repeat the space's kinds, those have
/// only this in all.
const REPEATED_BIAS: f64 = 0.5;

/// On routes, the first two neighbourhoods have these. The others serve rare needs.
const SMALL_MOVES_BIAS: f64 = 2.0;
const REBUILDS_BIAS: f64 = 10.0;

#[derive(Clone, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct WeightedAnnealing<Bat> {
    is_due: bool,
    run: Option<Run<Bat>>,
    /// That of the soft cost, once a probe has found it.
    scale: Option<Scale>,
    /// The share of the usual range of temperatures that the next run covers.
    range: f64,
    learnt: Learnt,
    sharing: Sharing,
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
struct Run<Bat> {
    position: Bat,
    /// Its best point, once it has played a round. Its start does not count, so that it can leave that.
    best: Option<Bat>,
    /// Its evaluations, or nothing if it takes the rest of the budget.
    length: Option<u64>,
    /// The share of the budget that had been used when its last round began.
    used_before: f64,
    /// The share of the run that was done then.
    done_before: f64,
    spent: u64,
    heat: Heat,
}

impl<Bat> Default for WeightedAnnealing<Bat> {
    fn default() -> Self {
        Self {
            is_due: false,
            run: None,
            scale: None,
            range: 1.0,
            learnt: Learnt::default(),
            sharing: Sharing::default(),
        }
    }
}

impl<S: SearchSpace, C: Cost> Phase<S, C> for WeightedAnnealing<BatOf<S, C>> {
    fn is_due(&self, _: &ColonyOf<S, C>) -> bool {
        self.is_due
    }

    fn advance(
        &mut self,
        turn: &mut Turn<'_, S, C, impl Evaluate<S, C>>,
    ) -> Result<Option<WalkEnd<S, C>>, Halt> {
        let mut run = match self.run.take() {
            Some(run) => run,
            None => self.begin_run(turn)?,
        };
        self.play(&mut run, turn)?;
        let Some(best) = run.best.take_if(|_| run.heat.done >= 1.0) else {
            self.run = Some(run);
            return Ok(None);
        };
        let order = best.score().cmp(turn.colony.best().score());
        self.range = (self.range * if order.is_le() { RANGE_GROWTH } else { RANGE_FALL })
            .clamp(LEAST_RANGE, 1.0);
        turn.admit(best.clone());
        Ok(Some(WalkEnd {
            kind: WalkKind::Main,
            best,
            spent: run.spent,
            grafts: 0,
            has_improved: order.is_lt(),
            is_converging: false,
        }))
    }

    fn hear(&mut self, end: &WalkEnd<S, C>, turn: &Turn<'_, S, C, impl Evaluate<S, C>>) {
        if end.kind == WalkKind::Opening {
            // A tracker that wraps the model's may give another kind of cost.
            let is_constrained = losses(end.best.score(), end.best.score()).is_some();
            self.is_due = turn.round.capabilities().can_weigh()
                && is_constrained
                && turn.tuning.loudness > 0.0;
            self.range = if turn.colony.is_warm { WARM_RANGE } else { 1.0 };
        }
    }

    fn best(&self) -> Option<&BatOf<S, C>> {
        self.run.as_ref()?.best.as_ref()
    }

    /// Until its own walk keeps the rules, a run cannot tell whether a migrant is ahead of it.
    fn take_over(&mut self, migrant: &BatOf<S, C>) -> bool {
        let Some(run) = self.run.as_mut().filter(|run| run.heat.is_strict()) else { return false };
        let is_ahead = run.position.score().cost().is_some_and(C::is_feasible)
            && run.best.as_ref().is_some_and(|best| migrant.score() < best.score());
        if is_ahead {
            run.position = migrant.clone();
            run.best = Some(migrant.clone());
        }
        is_ahead
    }
}

impl<P: ?Sized + Point, C: Cost> WeightedAnnealing<Solution<P, C>> {
    fn begin_run<S: SearchSpace<Point = P>>(
        &mut self,
        turn: &mut Turn<'_, S, C, impl Evaluate<S, C>>,
    ) -> Result<Run<Solution<P, C>>, Halt> {
        let Turn { space, tuning, colony, round, rng, .. } = turn;
        let has_soft = round.capabilities().weighable == Weighable::SoftRules;
        let has_routes = round.capabilities().has_routes;
        if has_soft && self.scale.is_none() {
            let steps = tuning.sweeps(PROBE_SWEEPS).min(round.budget().share_of_left(PROBE_SHARE));
            let steering = self.lend_learnt(true);
            let mut probe = Probe::new(*space, &steering, has_routes);
            round.walk(colony.best(), steps.clamp(FEWEST_PROBES, MOST_PROBES), &mut probe, rng)?;
            self.scale = probe.scale();
            self.learnt = steering.learnt.take();
        }
        let budget = round.budget();
        let usual = tuning.sweeps(SHORTEST_RUN).max((RUN_GROWTH * budget.spent as f64) as u64);
        let is_long = has_soft
            && !colony.is_warm
            && budget
                .left
                .is_some_and(|left| (budget.spent + usual) as f64 > SHORT_RUNS_SHARE * left as f64);
        let length = if is_long && has_routes {
            length_on_routes(budget, tuning.size)
        } else if is_long || budget.left.is_some_and(|left| left / 2 < usual) {
            None
        } else {
            Some(usual)
        };
        let sweeps = length.or(budget.left).unwrap_or(usual) as f64 / tuning.size as f64;
        // Without a soft cost, nothing is lost by starting over.
        let range = if is_long || !has_soft { 1.0 } else { self.range };
        let schedule = if has_routes { Heat::on_routes } else { Heat::new };
        self.learnt.weights.clear();
        self.learnt.droughts.clear();
        Ok(Run {
            position: colony.best().clone(),
            best: None,
            length,
            used_before: budget.share_used().unwrap_or(0.0),
            done_before: 0.0,
            spent: 0,
            heat: schedule(self.scale.unwrap_or(Scale::WITHOUT_SOFT_COST), sweeps, range),
        })
    }

    /// The steering for one walk. It takes what has been learnt to the model, and brings it back.
    fn lend_learnt(&mut self, is_guided: bool) -> Rc<Steering> {
        let learnt = std::mem::take(&mut self.learnt).into();
        Rc::new(Steering { is_weighted: true, is_guided, learnt, ..Steering::default() })
    }

    /// Plays one round of a `run`.
    fn play<S: SearchSpace<Point = P>>(
        &mut self,
        run: &mut Run<Solution<P, C>>,
        turn: &mut Turn<'_, S, C, impl Evaluate<S, C>>,
    ) -> Result<(), Halt> {
        let Turn { space, tuning, colony, round, rng, .. } = turn;
        let (budget, stride) = (round.budget(), round.stride());
        let length = run.keep_time(budget);
        let share = if run.heat.is_molten { ROUND_SHARE / 2.0 } else { ROUND_SHARE };
        let steps =
            ((share * length) as u64).clamp(stride / ROUNDS_PER_STRIDE, stride.max(LONGEST_ROUND));
        let steps = steps.min(((1.0 - run.heat.done) * length) as u64 + 1);
        let done = run.heat.done + steps as f64 / length;

        let biases = biases(*space, round.capabilities());
        if self.sharing.kinds() != biases.len() {
            self.sharing = Sharing::new(biases);
        }
        let steering = self.lend_learnt(self.scale.is_some_and(|scale| scale.is_plain));
        let experience =
            colony.experience.get_or_insert_with(|| Experience::new(*space, tuning, *round));
        let (memory, heat) = (&mut experience.memory, &mut run.heat);
        let mut walker =
            WeightedWalker::new(*space, memory, heat, &mut self.sharing, &steering, length);
        let walked = round.walk(&run.position, steps, &mut walker, rng)?;

        self.learnt = steering.learnt.take();
        run.heat.done = done;
        run.heat.review(steering.moved_share.get());
        run.spent += round.budget().spent - budget.spent;
        let has_left_start = run.best.is_some() || walked.best.score() < run.position.score();
        let best = if has_left_start { walked.best } else { walked.end.clone() };
        if run.best.as_ref().is_none_or(|earlier| best.score() <= earlier.score()) {
            run.best = Some(best);
        }
        run.position = walked.end;
        Ok(())
    }
}

impl<Bat> Run<Bat> {
    /// Gives the evaluations of the whole run. Under a time limit those are only an estimate, so a run that
    /// takes the rest of the budget first catches up with the clock: if its last round has used a tenth of
    /// the budget that was left, it has done a tenth of the run that was left.
    fn keep_time(&mut self, budget: Budget) -> f64 {
        if let Some(length) = self.length {
            return length as f64;
        }
        let Self { used_before, done_before, .. } = *self;
        let used = budget.share_used().unwrap_or(1.0);
        // A search that is resumed with a larger budget has used less of it.
        if used > used_before {
            self.heat.done =
                done_before + (1.0 - done_before) * (used - used_before) / (1.0 - used_before);
        }
        self.used_before = used;
        self.done_before = self.heat.done;
        let left = budget.left.unwrap_or(0) as f64;
        if self.heat.done < 1.0 { (left / (1.0 - self.heat.done)).max(1.0) } else { 1.0 }
    }
}

/// The length of the next long run on routes of this `size`, unless it is to take all the rest of the `budget`.
fn length_on_routes(budget: Budget, size: u64) -> Option<u64> {
    let enough =
        (SWEEPS_PER_ITEM * size).saturating_mul(size).max(budget.total()? / MOST_LONG_RUNS);
    let left = budget.left?;
    let runs = left / enough.max(1);
    if runs > 1 { Some(left / runs) } else { None }
}

/// The bias of each of the space's kinds of move, of the model's suggestions, and of its neighbourhoods.
fn biases(space: &impl SearchSpace, capabilities: Capabilities) -> Vec<f64> {
    let kinds = space.move_kinds();
    let bias = if capabilities.repeats_space_moves { REPEATED_BIAS / kinds as f64 } else { 1.0 };
    let mut biases = vec![bias; kinds];
    biases.resize(kinds + 1 + capabilities.neighbourhoods, 1.0);
    if capabilities.has_routes {
        biases[kinds + 1] = SMALL_MOVES_BIAS;
        biases[kinds + 2] = REBUILDS_BIAS;
    }
    biases
}
