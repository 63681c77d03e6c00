//! Orders with precedences, and objectives that rewrite their points.

use microbat::Error;
use microbat::prelude::*;

#[test]
fn pairs_may_be_tuples_arrays_or_references() {
    let (tuples, arrays) = (vec![(2, 1), (0, 3)], [[0, 3], [2, 1], [2, 1]]);
    let space = PrecedenceSpace::new(4, &tuples);
    assert_eq!(space, PrecedenceSpace::new(4, arrays));
    assert_eq!(space, PrecedenceSpace::new(4, tuples));

    let moment =
        |order: &[usize]| order.iter().enumerate().map(|(at, item)| at * item).sum::<usize>();
    assert_eq!(optimize(moment, space, RandomSearch::default()).unwrap().best(), [2, 0, 3, 1]);
}

#[test]
fn a_cycle_is_named() {
    let space = PrecedenceSpace::new(3, [(2, 1), (1, 2)]);
    assert_eq!(space.cycle(), Some(&[1, 2][..]));
    assert!(matches!(space.validate(), Err(Error::Setting { name: "pairs", .. })));
}

#[test]
fn the_answer_is_a_rewritten_point() {
    let rounded = Improving::new(|x: &mut [f64]| {
        x[0] = x[0].round();
        (x[0] - 2.2).abs()
    });
    let search = || Search::new(rounded, RealSpace::new([0.0..=5.0]), RandomSearch::default());
    assert_eq!(search().seed(1).max_evaluations(500).run().unwrap().best(), [2.0]);
    assert!(matches!(search().cache(9).start(), Err(Error::Setting { name: "cache", .. })));
}

#[test]
fn a_point_that_is_rewritten_out_of_the_space_is_an_error() {
    let doubled = Improving::new(|genes: &mut [i64]| {
        genes[0] *= 2;
        genes[0]
    });
    let search = Search::new(doubled, IntegerSpace::new([0..=9]), RandomSearch::default());
    let error = search.tolerate_failures().start_from([[4], [7]]).run().unwrap_err();
    assert!(matches!(error.error(), Error::Rewritten { fault, .. } if fault.contains("14")));
    assert_eq!(error.point(), Some(&[7][..]));
    assert_eq!(error.outcome().unwrap().best(), [8]);
}
