//! A space of one's own type of point, with the required methods alone.

use microbat::prelude::*;

/// Which of three people works on each day.
#[derive(Clone, Debug, PartialEq)]
struct Rota([usize; 7]);

struct Rotas;

impl SearchSpace for Rotas {
    type Point = Rota;
    type Move = (usize, usize);
    type Memory = ();

    fn size(&self) -> usize {
        7
    }
    fn sample(&self, rng: &mut Rng) -> Rota {
        Rota(std::array::from_fn(|_| rng.below(3)))
    }
    fn draw_move(&self, _: &Rota, step: &mut (usize, usize), rng: &mut Rng) {
        *step = (rng.below(7), rng.below(3));
    }
    fn apply(&self, rota: &mut Rota, (day, person): &mut (usize, usize)) {
        std::mem::swap(&mut rota.0[*day], person);
    }
    fn undo(&self, rota: &mut Rota, step: &mut (usize, usize)) {
        self.apply(rota, step);
    }
}

#[test]
fn nobody_works_two_days_running() -> microbat::Result<()> {
    let repeats = |rota: &Rota| rota.0.windows(2).filter(|days| days[0] == days[1]).count();
    let search = Search::new(repeats, Rotas, Hybrid::default());
    let rota: Rota = search.seed(1).start_from([Rota([0; 7])]).run()?.into_best();
    assert_eq!(repeats(&rota), 0);
    Ok(())
}
