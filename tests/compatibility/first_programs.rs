//! The one-liner, the builder and a ready-made problem.

use std::time::Duration;

use microbat::prelude::*;
use microbat::problems::queens::{Queens, attacks};

#[test]
fn one_line() -> microbat::Result<()> {
    let outcome = optimize(attacks, PermutationSpace::new(20), Hybrid::default())?;
    let best: &[usize] = outcome.best();
    let cost: usize = outcome.cost();
    assert_eq!(attacks(best), cost);

    let (evaluations, full): (u64, u64) = (outcome.evaluations(), outcome.full_evaluations());
    assert_eq!(evaluations, full);
    let (_, _): (u64, Duration) = (outcome.iterations(), outcome.elapsed());
    let seed: u64 = outcome.seed();
    assert!(format!("{outcome}").contains(&seed.to_string()));
    assert_eq!(outcome.stop_reason() == StopReason::Ideal, cost == 0);

    let last: &microbat::Improvement<usize> = outcome.history().last().unwrap();
    assert!(last.cost == cost && last.evaluations <= evaluations);
    let owned: Vec<usize> = outcome.into_best();
    assert_eq!(owned.len(), 20);
    Ok(())
}

#[test]
fn the_builder() -> Result<(), microbat::Error> {
    let ones = |bits: &[bool]| bits.iter().filter(|&&b| b).count();
    let search = Search::new(ones, BitstringSpace::new(500), GeneticAlgorithm::default())
        .maximize()
        .seed(1)
        .target(500)
        .max_evaluations(100_000)
        .time_limit(Duration::from_secs(5));
    #[cfg(feature = "parallel")]
    let search = search.threads(2);
    let outcome = search.run()?;
    assert_eq!(outcome.cost(), ones(outcome.best()));
    assert!(outcome.evaluations() <= 100_000);
    assert!(outcome.history().is_sorted_by_key(|gain| gain.cost));
    Ok(())
}

#[test]
fn a_problem() -> microbat::Result<()> {
    let outcome = Queens::new(1_000).search(Hybrid::default()).seed(1).run()?;
    assert_eq!((attacks(outcome.best()), outcome.stop_reason()), (0, StopReason::Target));

    let problem = Queens::new(50).greedy_start(false);
    let lent = Search::new(problem.by_ref(), problem.space(), Hybrid::default());
    let outcome = lent.seed(1).run()?;
    assert!(outcome.full_evaluations() < outcome.evaluations(), "the tracker is lent too");
    Ok(())
}
