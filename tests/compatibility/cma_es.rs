//! Covariance adaptation by name, and on a space of one's own.

use microbat::HybridPart;
use microbat::extend::Axis;
use microbat::prelude::*;

/// A point on a square lawn, `x` in metres and `y` in whole paces.
struct Lawn;

impl SearchSpace for Lawn {
    type Point = (f64, i32);
    type Move = (f64, i32);
    type Memory = ();

    fn size(&self) -> usize {
        2
    }
    fn sample(&self, rng: &mut Rng) -> (f64, i32) {
        (10.0 * rng.unit(), rng.below(11) as i32)
    }
    fn draw_move(&self, _: &(f64, i32), step: &mut (f64, i32), rng: &mut Rng) {
        *step = self.sample(rng);
    }
    fn apply(&self, point: &mut (f64, i32), step: &mut (f64, i32)) {
        std::mem::swap(point, step);
    }
    fn undo(&self, point: &mut (f64, i32), step: &mut (f64, i32)) {
        self.apply(point, step);
    }
    fn axes(&self, &(x, y): &(f64, i32)) -> Vec<Axis> {
        vec![Axis::real(0.0..=10.0, x), Axis::whole(0.0..=10.0, y.into())]
    }
    fn place(&self, point: &mut (f64, i32), at: &mut dyn Iterator<Item = f64>, _: &mut Rng) {
        *point = (at.next().unwrap(), at.next().unwrap() as i32);
    }
}

#[test]
fn a_space_with_axes_is_searched_by_cma_es() -> microbat::Result<()> {
    let miss = |&(x, y): &(f64, i32)| (x - 2.5).hypot(f64::from(y) - 7.0);
    let outcome = Search::new(miss, Lawn, CmaEs::default()).seed(1).target(1e-6).run()?;
    assert_eq!((outcome.best().1, outcome.stop_reason()), (7, StopReason::Target));
    assert_ne!(Hybrid::default().without(HybridPart::Covariance), Hybrid::default());
    assert_eq!(Constrained::new(1, 2.5).infeasibility(), 2.5);
    Ok(())
}
