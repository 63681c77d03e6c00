//! The part of a checkpoint that every later release must read. docs/checkpoint-format.md fixes
//! the order and the types of these fields.

use std::borrow::Borrow;

use serde::{Deserialize, Serialize};

use crate::cost::IsPareto;
use crate::search::config::Config;
use crate::search::record::{Counts, Kept, Record};
use crate::{Cost, Direction, Improvement, Optimizer, Point, Score, SearchSpace, Solution};

/// No real count comes near this, and sums of a few such cannot overflow.
const LARGEST_COUNT: u64 = 1 << 60;

/// Which search a file belongs to. It can be read without knowing the types of points and costs.
#[derive(Serialize, Deserialize)]
pub struct Heading {
    pub space: String,
    pub optimizer: String,
    pub maximize: bool,
    pub seed: u64,
}

impl Heading {
    pub fn of<S: SearchSpace, C: Cost>(
        space: &S,
        optimizer: &impl Optimizer<S>,
        config: &Config<C>,
    ) -> Self {
        let maximize = config.direction == Direction::Maximize;
        Self {
            space: space.describe(),
            optimizer: optimizer.signature().name,
            maximize,
            seed: config.seed,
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
pub struct Envelope<P, C> {
    pub elapsed_microseconds: u64,
    pub record: StoredRecord<P, C>,
    pub population: Vec<Member<P, C>>,
}

impl<P, C> Envelope<P, C> {
    /// The best point, the others that were kept, and the population.
    pub fn into_points(self) -> impl Iterator<Item = P>
    where
        C: Cost,
    {
        let StoredRecord { best, mut kept, .. } = self.record;
        if C::IS_PARETO {
            // A small budget evaluates only the first few points, so those should span the front.
            // Sorting by reversed bits orders eight members as 0, 4, 2, 6, 1, 5, 3, 7.
            let mut indexed = Vec::from_iter(kept.into_iter().rev().enumerate());
            indexed.sort_by_key(|(index, _)| index.reverse_bits());
            kept = indexed.into_iter().map(|(_, member)| member).collect();
        }
        best.into_iter().chain(kept).chain(self.population).map(|Member(point, _)| point)
    }
}

/// A point, and its cost unless that was NaN or the objective failed.
#[derive(Serialize, Deserialize)]
pub struct Member<P, C>(pub P, pub Option<C>);

/// A [`Record`] as it is stored.
#[derive(Serialize, Deserialize)]
pub struct StoredRecord<P, C> {
    counts: Counts,
    history: Vec<(u64, C)>,
    last_gain: (u64, Option<C>),
    best: Option<Member<P, C>>,
    kept: Vec<Member<P, C>>,
}

impl<'a, P, C: Cost> Member<&'a P, C> {
    /// It is stored as the owned form is.
    pub fn lent<Q: ?Sized + Point + ToOwned<Owned = P>>(solution: &'a Solution<Q, C>) -> Self {
        Self(solution.owned_point(), solution.cost())
    }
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
            None => Ok(Solution::new(self.0, Score::of(self.1, direction))),
        }
    }
}

impl<P, C: Cost> StoredRecord<P, C> {
    pub fn of<Q: ?Sized + Point + ToOwned<Owned = P>>(record: &Record<Q, C>) -> Self {
        Self {
            counts: record.counts,
            history: record.history.iter().map(|at| (at.evaluations, at.cost.clone())).collect(),
            last_gain: (record.last_gain.1, record.last_gain.0.cost().cloned()),
            best: record.best.as_ref().map(Member::of),
            kept: record.kept.solutions().into_iter().map(Member::of).collect(),
        }
    }

    /// The record, or what is wrong with it. Whatever the settings, it keeps as many of the best
    /// solutions as it has, and has `room` for at least so many.
    pub fn open<S>(
        self,
        space: &S,
        config: &Config<C>,
        room: usize,
    ) -> Result<Record<S::Point, C>, String>
    where
        S: SearchSpace<Point: ToOwned<Owned = P>>,
        P: Borrow<S::Point>,
    {
        let (Self { counts, history, last_gain, best, kept }, direction) = (self, config.direction);
        let room = if C::IS_PARETO { 0 } else { room.max(kept.len()) };
        let room = Kept::new(space, config.keep_best.max(Some(room)));
        let mut record = Record::new(direction, room, config.new_log(space));
        record.counts = counts;
        record.best_score = Score::of(history.last().map(|(_, cost)| cost.clone()), direction);
        record.last_gain = (Score::of(last_gain.1, direction), last_gain.0);
        record.history.extend(
            history.into_iter().map(|(evaluations, cost)| Improvement { evaluations, cost }),
        );
        if !record.adds_up()
            || counts.iterations.max(counts.evaluations).max(counts.surplus) > LARGEST_COUNT
        {
            return Err("its counts do not add up".to_owned());
        }
        if let Some(best) = best {
            let best = best.admit(space, direction)?;
            record.offer(&best);
            if kept.is_empty() {
                record.kept.offer(space, best.point(), best.score());
            }
        }
        for member in kept {
            let solution = member.admit(space, direction)?;
            record.kept.offer(space, solution.point(), solution.score());
        }
        Ok(record)
    }
}
