//! Every built-in space, as the parts of a mixed one.

use microbat::prelude::*;

type Numbers = (Vec<i64>, Vec<f64>);
type Choices = (Vec<usize>, Vec<bool>, Vec<usize>, Vec<usize>);

#[test]
fn every_point_is_in_its_space() -> microbat::Result<()> {
    let numbers = (
        IntegerSpace::new(vec![3..=13, 0..=1]).categorical([1]),
        RealSpace::new(vec![-5.0..=5.0; 10]),
    );
    assert!(numbers.0.is_categorical(1) && numbers.0.bounds()[0] == (3..=13));
    assert_eq!(numbers.1.bounds().len(), 10);
    let choices = (
        PermutationSpace::new(4),
        Repaired::new(BitstringSpace::new(3), |bits, _rng| bits[0] = true),
        SubsetSpace::new(9, 2),
        PinnedSpace::new(5, [(0, 2)]),
    );
    let check = |((counts, rates), (order, bits, team, route)): &(Numbers, Choices)| {
        assert!((3..=13).contains(&counts[0]) && rates.iter().all(|rate| rate.abs() <= 5.0));
        assert!(order.iter().sum::<usize>() == 6 && bits[0] && route[0] == 2);
        assert!(team[0] < team[1] && team[1] < 9);
        if bits[1] { f64::NAN } else { rates[0] }
    };
    let search = Search::new(check, (numbers, choices), RandomSearch::default());
    let outcome = search.seed(1).max_evaluations(200).run()?;
    assert!(outcome.nan_evaluations() > 0 && !outcome.cost().is_nan());
    Ok(())
}
