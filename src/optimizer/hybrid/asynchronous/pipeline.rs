//! A view of an asynchronous round that has a point for every worker that falls free.

use std::borrow::Borrow;

use super::walk;
use crate::front::Front;
use crate::optimizer::hybrid::colony::BatOf;
use crate::optimizer::hybrid::small::{Candidates, Trials};
use crate::optimizer::{
    Arrival, Arrivals, Bookkeeping, Budget, Capabilities, Evaluate, Halt, MoveCounts, Sealed,
    Walked, Walker,
};
use crate::{Cost, Owned, Rng, SearchSpace, Solution};

/// A stride has this many steps for each worker, and at least the fewest. The answers that come
/// after their walk has ended teach nothing about moves, but each event replays the round so far.
const STEPS_PER_WORKER: u64 = 12;
const FEWEST_STEPS: u64 = 64;

pub struct Pipeline<'p, 'a, S: SearchSpace, C> {
    pub space: &'p S,
    arrivals: &'p mut Arrivals<'a, S, C>,
    /// They answer for points that have been tried, if no point is to be paid for twice.
    trials: Option<Trials<BatOf<S, C>>>,
    /// The best answer of this round.
    best: Option<BatOf<S, C>>,
    /// Whether an answer has been read or a point given out.
    has_progressed: bool,
}

/// What has become of a point that was offered to a free worker.
pub enum Offer<Found> {
    /// The worker has taken it.
    Taken,
    /// Another worker has it already.
    Out,
    /// It has been tried.
    Known(Found),
}

/// The best answer of a round, and the trials after it.
type Findings<S, C> = (Option<BatOf<S, C>>, Option<Trials<BatOf<S, C>>>);

impl<'p, 'a, S: SearchSpace, C: Cost> Pipeline<'p, 'a, S, C> {
    pub fn new(
        space: &'p S,
        arrivals: &'p mut Arrivals<'a, S, C>,
        trials: Option<Trials<BatOf<S, C>>>,
    ) -> Self {
        Self { space, arrivals, trials, best: None, has_progressed: false }
    }

    /// Ends the round. If that has met only repeats, it first seeks a new point near the `best`.
    pub fn finish(
        mut self,
        best: Option<&BatOf<S, C>>,
        rng: &mut Rng,
    ) -> Result<Findings<S, C>, Halt> {
        if !self.has_progressed && self.next()?.is_none() {
            let centre =
                best.map_or_else(|| self.space.sample(rng), |best| best.point().to_owned());
            self.submit_near(centre.borrow())?;
        }
        Ok((self.best, self.trials))
    }

    /// The next answer, or `None` if a worker is free first.
    pub fn next(&mut self) -> Result<Option<Arrival<BatOf<S, C>>>, Halt> {
        let Some(arrival) = self.arrivals.next()? else { return Ok(None) };
        let solution = &arrival.solution;
        if let Some(trials) = &mut self.trials {
            trials.note(self.space, solution);
        }
        if self.best.as_ref().is_none_or(|best| solution.score() < best.score()) {
            self.best = Some(solution.clone());
        }
        self.has_progressed = true;
        Ok(Some(arrival))
    }

    /// Gives `point`, a neighbour of `origin`, to the free worker, unless that would pay for it twice.
    pub fn offer(&mut self, point: &S::Point, origin: u64) -> Offer<BatOf<S, C>> {
        if let Some(trials) = &mut self.trials
            && let Some(score) = trials.repeat(self.space.fingerprint(point))
        {
            return Offer::Known(Solution::new(point.to_owned(), score));
        }
        if self.arrivals.out.iter().any(|out| out.point() == point) {
            return Offer::Out;
        }
        self.arrivals.submit(point.to_owned(), origin);
        self.has_progressed = true;
        Offer::Taken
    }

    /// Gives the free worker a new point near `centre`, as nothing else can be done until an answer comes.
    pub fn submit_near(&mut self, centre: &S::Point) -> Result<(), Halt> {
        let (origin, out) = (self.space.fingerprint(centre), self.arrivals.points_out());
        let tried = self.trials.as_ref().map_or(&[][..], Trials::fingerprints);
        let mut candidates = Candidates::new(self.space, tried, &out);
        candidates.fill(centre, 1, &mut Rng::stream(origin, self.arrivals.budget.spent));
        let Some(point) = candidates.taken.pop() else { return Err(self.arrivals.exhausted()) };
        self.arrivals.submit(point, origin);
        self.has_progressed = true;
        Ok(())
    }

    /// Gives the workers what `make` makes, until so many of those points have been answered.
    fn first_answers(
        &mut self,
        count: usize,
        make: &mut dyn FnMut() -> Result<Owned<S>, Halt>,
    ) -> Result<Vec<BatOf<S, C>>, Halt> {
        let (mut awaited, mut found): (Vec<Owned<S>>, _) = (Vec::new(), Vec::new());
        while found.len() < count {
            if let Some(Arrival { solution, .. }) = self.next()? {
                if let Some(at) = awaited.iter().position(|it| it.borrow() == solution.point()) {
                    awaited.swap_remove(at);
                    found.push(solution);
                }
                continue;
            }
            let point = make()?;
            match self.offer(point.borrow(), 0) {
                Offer::Known(solution) => found.push(solution),
                Offer::Taken => awaited.push(point),
                Offer::Out => {
                    self.submit_near(point.borrow())?;
                    awaited.push(point);
                }
            }
        }
        Ok(found)
    }
}

impl<S: SearchSpace, C> Sealed for Pipeline<'_, '_, S, C> {}

impl<S: SearchSpace, C: Cost> Evaluate<S, C> for Pipeline<'_, '_, S, C> {
    fn budget(&self) -> Budget {
        self.trials
            .as_ref()
            .map_or(self.arrivals.budget, |it| it.with_repeats(self.arrivals.budget))
    }

    fn capabilities(&self) -> Capabilities {
        let stride = (STEPS_PER_WORKER * self.arrivals.budget.batch as u64).max(FEWEST_STEPS);
        Capabilities { is_asynchronous: true, ..Capabilities::untracked(stride) }
    }

    fn build<T: Send>(
        &mut self,
        count: usize,
        rng: &mut Rng,
        make: impl Fn(usize, &mut Rng) -> T + Sync,
    ) -> Result<Vec<T>, Halt> {
        Ok((0..count).map(|index| make(index, rng)).collect())
    }

    /// It builds more than `count` points while it waits, so the answers are in no order.
    fn build_and_evaluate(
        &mut self,
        count: usize,
        rng: &mut Rng,
        make: impl Fn(usize, &mut Rng) -> Owned<S> + Sync,
    ) -> Result<Vec<BatOf<S, C>>, Halt> {
        let mut indices = (0..count).cycle();
        self.first_answers(count, &mut || Ok(make(indices.next().unwrap_or(0), rng)))
    }

    fn spawn(&mut self, count: usize, rng: &mut Rng) -> Result<Vec<BatOf<S, C>>, Halt> {
        let (space, construct) = (self.space, self.arrivals.construct);
        self.first_answers(count, &mut || Ok(construct(rng)?.unwrap_or_else(|| space.sample(rng))))
    }

    /// While it waits for a point, other workers try that point's neighbours.
    fn evaluate_all(&mut self, points: Vec<Owned<S>>) -> Result<Vec<BatOf<S, C>>, Halt> {
        let mut found = Vec::new();
        for point in points {
            found.append(&mut self.first_answers(1, &mut || Ok(point.clone()))?);
        }
        Ok(found)
    }

    fn exchange(&mut self, points: Vec<Owned<S>>) -> Result<Vec<BatOf<S, C>>, Halt> {
        let mut found = Vec::new();
        for point in points {
            while let Some(arrival) = self.next()? {
                found.push(arrival.solution);
            }
            match self.offer(point.borrow(), 0) {
                Offer::Known(solution) => found.push(solution),
                Offer::Taken => {}
                Offer::Out => self.submit_near(point.borrow())?,
            }
        }
        Ok(found)
    }

    fn walk(
        &mut self,
        start: &BatOf<S, C>,
        steps: u64,
        walker: &mut impl Walker<S, C>,
        rng: &mut Rng,
    ) -> Result<Walked<S::Point, C>, Halt> {
        let walked = walk::walk(self, start, steps, walker, rng);
        self.count_moves(walker.moves());
        walked
    }
}

impl<S: SearchSpace, C: Cost> Bookkeeping<S, C> for Pipeline<'_, '_, S, C> {
    fn front(&self) -> Option<&Front<S::Point, C>> {
        self.arrivals.front.as_ref()
    }

    fn construct(&mut self, rng: &mut Rng) -> Result<Option<Owned<S>>, Halt> {
        (self.arrivals.construct)(rng)
    }

    fn count_moves(&mut self, moves: &[MoveCounts]) {
        MoveCounts::add_all(&mut self.arrivals.moves, moves);
    }

    fn exhausted(&mut self) -> Halt {
        self.arrivals.exhausted()
    }
}
