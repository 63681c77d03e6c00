//! The part of a checkpoint that every later release must read. docs/checkpoint-format.md fixes
//! the order and the types of these fields.

use std::borrow::Borrow;

use serde::{Deserialize, Serialize};

use crate::search::ledger::{Counts, Ledger};
use crate::search::rules::Rules;
use crate::search::standing::Tally;
use crate::{Cost, Direction, Improvement, Optimizer, Point, Score, SearchSpace, Solution};

/// No real count comes near this, and sums of a few such cannot overflow.
const LARGEST_COUNT: u64 = 1 << 60;

/// Which search a file belongs to. It can be read without knowing the types of points and costs.
#[derive(Serialize, Deserialize)]
pub(in crate::search) struct Heading {
    pub space: String,
    pub optimizer: String,
    pub maximize: bool,
    pub seed: u64,
}

impl Heading {
    pub fn of<S: SearchSpace, C: Cost>(
        space: &S,
        optimizer: &impl Optimizer<S>,
        rules: &Rules<C>,
    ) -> Self {
        let maximize = rules.direction == Direction::Maximize;
        Self {
            space: space.describe(),
            optimizer: optimizer.signature().name,
            maximize,
            seed: rules.seed,
        }
    }

    /// What each part is called, and its value in words.
    pub fn parts(self) -> [(&'static str, String); 4] {
        let direction = if self.maximize { "maximize" } else { "minimize" };
        [
            ("space", self.space),
            ("optimizer", self.optimizer),
            ("direction", direction.to_owned()),
            ("seed", self.seed.to_string()),
        ]
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct Envelope<P, C> {
    pub elapsed_microseconds: u64,
    pub books: Books<P, C>,
    pub population: Vec<Member<P, C>>,
}

/// A point, and its cost unless that was NaN or the objective failed.
#[derive(Serialize, Deserialize)]
pub(in crate::search) struct Member<P, C>(pub P, pub Option<C>);

/// A [`Tally`] as it is stored.
#[derive(Serialize, Deserialize)]
pub(in crate::search) struct Books<P, C> {
    iterations: u64,
    evaluations: u64,
    full: u64,
    nan: u64,
    failed: u64,
    cached: u64,
    surplus: u64,
    history: Vec<(u64, C)>,
    last_gain: (u64, Option<C>),
    best: Option<Member<P, C>>,
    kept: Vec<Member<P, C>>,
}

impl<P, C: Cost> Member<P, C> {
    pub fn of<Q: ?Sized + Point + ToOwned<Owned = P>>(solution: &Solution<Q, C>) -> Self {
        Self(solution.point().to_owned(), solution.cost())
    }

    /// The solution, or why its point is not in the space.
    pub fn admit<S>(self, space: &S, direction: Direction) -> Result<Solution<S::Point, C>, String>
    where
        S: SearchSpace<Point: ToOwned<Owned = P>>,
        P: Borrow<S::Point>,
    {
        match space.fault(self.0.borrow()) {
            Some(fault) => Err(format!("it holds a point that is not in the space: {fault}")),
            None => Ok(Solution::new(self.0, score(self.1, direction))),
        }
    }
}

fn score<C: Cost>(cost: Option<C>, direction: Direction) -> Score<C> {
    cost.map_or(Score::last(direction), |cost| Score::new(cost, direction))
}

impl<P, C: Cost> Books<P, C> {
    pub fn of<Q>(ledger: &Ledger<Q, C>, iterations: u64) -> Self
    where
        Q: ?Sized + Point + ToOwned<Owned = P>,
    {
        let Counts { evaluations, full, nan, failed, cached, surplus } = ledger.counts;
        let kept = ledger.podium.iter().flat_map(|podium| podium.best_first());
        Self {
            iterations,
            evaluations,
            full,
            nan,
            failed,
            cached,
            surplus,
            history: ledger
                .history
                .iter()
                .map(|gain| (gain.evaluations, gain.cost.clone()))
                .collect(),
            last_gain: (ledger.last_gain.1, ledger.last_gain.0.cost().cloned()),
            best: ledger.best.as_ref().map(Member::of),
            kept: kept.map(|(_, solution)| Member::of(solution)).collect(),
        }
    }

    /// The tally that these books hold, or what is wrong with them.
    pub fn open<S>(self, space: &S, rules: &Rules<C>) -> Result<Tally<S::Point, C>, String>
    where
        S: SearchSpace<Point: ToOwned<Owned = P>>,
        P: Borrow<S::Point>,
    {
        let Self { iterations, evaluations, full, nan, failed, cached, surplus, .. } = self;
        let mut parts = self.history.iter().map(|(at, _)| *at).chain([self.last_gain.0]);
        if parts.any(|part| part > evaluations)
            || full.max(nan).max(failed).max(cached) > evaluations
            || iterations.max(evaluations).max(surplus) > LARGEST_COUNT
        {
            return Err("its counts do not add up".to_owned());
        }
        let direction = rules.direction;
        let mut ledger = Ledger::new(direction, rules.kept);
        ledger.counts = Counts { evaluations, full, nan, failed, cached, surplus };
        ledger.record = score(self.history.last().map(|(_, cost)| cost.clone()), direction);
        ledger.last_gain = (score(self.last_gain.1, direction), self.last_gain.0);
        let history = self.history.into_iter();
        ledger.history =
            history.map(|(evaluations, cost)| Improvement { evaluations, cost }).collect();
        if let Some(best) = self.best {
            ledger.offer(&best.admit(space, direction)?);
        }
        for member in self.kept {
            let solution = member.admit(space, direction)?;
            ledger.nominate(space, solution.point(), solution.score());
        }
        Ok(Tally { ledger, iterations })
    }
}
