//! A problem of one's own, with a start and a tracker.

use microbat::prelude::*;

struct OneMax(usize);

impl Objective<BitstringSpace> for OneMax {
    type Output = usize;

    fn evaluate(&self, bits: &[bool]) -> usize {
        bits.iter().filter(|&&bit| bit).count()
    }
    fn tracker(&self) -> Option<impl Tracker<BitstringSpace, usize>> {
        Some(Mirror(Vec::new()))
    }
    fn construct(&self, space: &BitstringSpace, _: &mut Rng) -> Option<Vec<bool>> {
        Some(vec![false; space.size()])
    }
}

impl Problem for OneMax {
    type Space = BitstringSpace;

    fn space(&self) -> BitstringSpace {
        BitstringSpace::new(self.0)
    }
    fn direction(&self) -> Direction {
        Direction::Maximize
    }
    fn target(&self) -> Option<usize> {
        Some(self.0)
    }
}

/// Prices from a copy of the point, so a missing `reset` or `commit` shows as a wrong cost.
struct Mirror(Vec<bool>);

impl Tracker<BitstringSpace, usize> for Mirror {
    fn peek(&mut self, _: &[bool], cost: &usize, step: &Flips) -> Option<usize> {
        let lost = step.bits().iter().filter(|&&bit| self.0[bit]).count();
        Some(cost + step.bits().len() - 2 * lost)
    }
    fn reset(&mut self, bits: &[bool]) {
        self.0 = bits.to_vec();
    }
    fn commit(&mut self, _: &[bool], step: &Flips) {
        step.bits().iter().for_each(|&bit| self.0[bit] ^= true);
    }
    fn suggest(&mut self, bits: &[bool], step: &mut Flips, _: &mut Rng) -> bool {
        bits.iter().position(|bit| !bit).map(|zero| step.set([zero])).is_some()
    }
}

#[test]
fn a_tracker_saves_full_evaluations() -> microbat::Result<()> {
    let outcome = OneMax(40).search(SimulatedAnnealing::default()).seed(1).check_tracker().run()?;
    assert_eq!((outcome.history()[0].cost, outcome.cost()), (0, 40));
    assert!(outcome.full_evaluations() < outcome.evaluations());
    Ok(())
}
