//! Test functions and engineering designs on reals.

use genoxide::multi::problems::engineering::{CarSideImpact, WaterResourcePlanning, WeldedBeam};
use genoxide::multi::problems::{Dtlz7, Mw3, Wfg2, Wfg9, Zdt6};

use crate::fronts::library::borrowed;
use crate::fronts::{Objectives, Problem, Reading};
use crate::problems::generate::Draws;

pub fn problems() -> Vec<Problem> {
    vec![
        borrowed("wfg2", Wfg2::<2>::default()),
        borrowed("wfg9", Wfg9::<2>::default()),
        borrowed("dtlz7", Dtlz7::<3>::default()),
        borrowed("zdt6", Zdt6::default()),
        borrowed("mw3", Mw3::default()),
        borrowed("welded-beam", WeldedBeam),
        borrowed("car-side-impact", CarSideImpact),
        borrowed("water-resources", WaterResourcePlanning),
        curved_set(),
    ]
}

/// A concave front, on which each variable follows a parabola of its own in the first.
fn curved_set() -> Problem {
    const SIZE: usize = 16;
    let mut draws = Draws::new(741);
    let curves: Vec<[f64; 3]> =
        (1..SIZE).map(|_| [(); 3].map(|()| draws.real(-1.0..=1.0))).collect();
    let function = move |x: &[f64]| {
        let (t, u) = (x[0], 1.0 - x[0]);
        let miss =
            |([a, b, c], x): (&[f64; 3], &f64)| x - (a * u * u + 4.0 * b * t * u + c * t * t);
        let away: f64 = curves.iter().zip(&x[1..]).map(|pair| miss(pair).powi(2)).sum();
        Reading::of([t + away, 1.0 - t * t + away])
    };
    let mut bounds = vec![-2.0..=2.0; SIZE];
    bounds[0] = 0.0..=1.0;
    Problem::new("curved-set-16", 2, Objectives::Reals(bounds, Box::new(function)))
}
