//! A space as a user would write one: the required methods, and several kinds of move.

use std::sync::Arc;

use microbat::{Rng, SearchSpace};

/// A kind of move: its name, and a random change that keeps a point in the space.
pub type Kind = (&'static str, fn(&mut [usize], &mut Rng));

type Sampler = dyn Fn(&mut Rng) -> Vec<usize> + Send + Sync;

/// Lists of numbers, whose meaning and moves a problem supplies. One type serves all such
/// problems, as each type would compile the driver again.
#[derive(Clone)]
pub struct UserSpace {
    pub(super) size: usize,
    sample: Arc<Sampler>,
    kinds: Vec<Kind>,
}

impl UserSpace {
    pub(super) fn new(
        kinds: &[Kind],
        sample: impl Fn(&mut Rng) -> Vec<usize> + Send + Sync + 'static,
    ) -> Self {
        let size = sample(&mut Rng::new(0)).len();
        Self { size, sample: Arc::new(sample), kinds: kinds.to_vec() }
    }

    /// The name of a kind of move.
    pub fn kind_name(&self, kind: usize) -> &'static str {
        self.kinds[kind].0
    }
}

impl SearchSpace for UserSpace {
    type Point = [usize];
    /// The point on the other side of the move.
    type Move = Vec<usize>;
    type Memory = ();

    fn size(&self) -> usize {
        self.size
    }

    fn sample(&self, rng: &mut Rng) -> Vec<usize> {
        (self.sample)(rng)
    }

    fn draw_move(&self, point: &[usize], step: &mut Vec<usize>, rng: &mut Rng) {
        self.aim_move(rng.below(self.kinds.len()), point, &mut (), step, rng);
    }

    fn apply(&self, point: &mut [usize], step: &mut Vec<usize>) {
        point.swap_with_slice(step);
    }

    fn undo(&self, point: &mut [usize], step: &mut Vec<usize>) {
        self.apply(point, step);
    }

    fn move_kinds(&self) -> usize {
        self.kinds.len()
    }

    fn aim_move(
        &self,
        kind: usize,
        point: &[usize],
        _: &mut (),
        step: &mut Vec<usize>,
        rng: &mut Rng,
    ) {
        point.clone_into(step);
        // A draw may change nothing, which would waste an evaluation.
        for _ in 0..16 {
            (self.kinds[kind].1)(step, rng);
            if step != point {
                break;
            }
        }
    }
}
