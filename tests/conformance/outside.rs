//! A space, an objective and an optimizer, written with the public API alone. The space and the
//! optimizer go through the rest of the suite too.

use microbat::extend::{Halt, Proposal, Round, Score, Walker};
use microbat::prelude::*;

/// The throws of this many dice: only the required methods, and a check of starts.
pub struct Dice(pub usize);

impl SearchSpace for Dice {
    type Point = [u8];
    /// A die, and the face to turn up.
    type Move = (usize, u8);
    type Memory = ();

    fn size(&self) -> usize {
        self.0
    }

    fn sample(&self, rng: &mut Rng) -> Vec<u8> {
        (0..self.0).map(|_| 1 + rng.below(6) as u8).collect()
    }

    fn draw_move(&self, _: &[u8], step: &mut (usize, u8), rng: &mut Rng) {
        *step = (rng.below(self.0), 1 + rng.below(6) as u8);
    }

    fn apply(&self, faces: &mut [u8], (die, face): &mut (usize, u8)) {
        if let Some(shown) = faces.get_mut(*die) {
            std::mem::swap(shown, face);
        }
    }

    fn undo(&self, faces: &mut [u8], step: &mut (usize, u8)) {
        self.apply(faces, step);
    }

    fn fault(&self, faces: &[u8]) -> Option<String> {
        let fits = faces.len() == self.0 && faces.iter().all(|face| (1..=6).contains(face));
        (!fits).then(|| format!("it is not a throw of {} dice", self.0))
    }
}

/// The sum of the faces. Its tracker is off by `error` whenever a six is turned up.
#[derive(Clone, Copy)]
pub struct Pips {
    pub error: u32,
}

impl Objective<Dice> for Pips {
    type Output = u32;

    fn evaluate(&self, faces: &[u8]) -> u32 {
        faces.iter().copied().map(u32::from).sum()
    }

    fn tracker(&self) -> Option<impl Tracker<Dice, u32>> {
        Some(*self)
    }
}

impl Tracker<Dice, u32> for Pips {
    fn peek(&mut self, faces: &[u8], pips: &u32, &(die, face): &(usize, u8)) -> Option<u32> {
        let error = if face == 6 { self.error } else { 0 };
        Some(pips + u32::from(face) - u32::from(faces[die]) + error)
    }
}

/// A hill climber that walks this many steps a round.
#[derive(Clone)]
pub struct Climber {
    pub steps: u64,
}

impl<S: SearchSpace> Optimizer<S> for Climber {
    type State<C: Cost> = Option<Solution<S::Point, C>>;

    fn start<C: Cost>(&self, _: &S, starts: Vec<Solution<S::Point, C>>) -> Self::State<C> {
        starts.into_iter().next()
    }

    fn advance<C: Cost>(
        &self,
        space: &S,
        state: &Self::State<C>,
        round: &mut impl Round<S, C>,
        rng: &mut Rng,
    ) -> Result<Self::State<C>, Halt> {
        let Some(here) = state else { return Ok(round.spawn(1, rng)?.pop()) };
        Ok(Some(round.walk(here, self.steps, &mut NoWorse(space), rng)?.end))
    }
}

struct NoWorse<'a, S>(&'a S);

impl<S: SearchSpace, C: Cost> Walker<S, C> for NoWorse<'_, S> {
    fn propose(
        &mut self,
        _: usize,
        point: &S::Point,
        step: &mut S::Move,
        rng: &mut Rng,
    ) -> Proposal {
        self.0.draw_move(point, step, rng);
        Proposal::Drawn
    }

    fn choose(
        &mut self,
        _: &S::Point,
        current: &Score<C>,
        _: &[S::Move],
        scores: &[Score<C>],
        _: &mut Rng,
    ) -> Option<usize> {
        scores.iter().position(|score| score <= current)
    }
}

#[test]
fn parts_from_outside_the_crate_work_together() {
    let search = Search::new(Pips { error: 0 }, Dice(50), Climber { steps: 500 });
    let outcome = search.maximize().check_tracker().seed(1).run().unwrap();
    assert_eq!((outcome.best(), outcome.cost()), (&[6; 50][..], 300));
    assert_eq!(outcome.full_evaluations(), 2, "only the start and the answer");
}

#[test]
fn an_objective_need_not_be_sync() {
    let calls = std::rc::Rc::new(std::cell::Cell::new(0));
    let counted = |faces: &[u8]| {
        calls.set(calls.get() + 1);
        faces[0]
    };
    let outcome = optimize(counted, Dice(2), RandomSearch::default()).unwrap();
    assert_eq!((outcome.cost(), outcome.evaluations()), (1, calls.get()));
}
