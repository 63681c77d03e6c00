//! Named parameters, known costs, logs and noise.

use microbat::prelude::*;

#[test]
fn a_job_is_tuned_by_name_and_logged() -> microbat::Result<()> {
    let space = ParameterSpace::new()
        .real("momentum", 0.0..=1.0)
        .log_real("rate", 1e-5..=1.0)
        .integer("layers", 1..=8)
        .choice("kind", ["relu", "tanh"]);
    let values = [("momentum", "0"), ("rate", "0.01"), ("layers", "1"), ("kind", "tanh")];
    let known = space.point(values)?;
    let loss = |p: &Parameters| {
        p.real("momentum") * p.real("rate")
            + (p.integer("layers") * p.choice("kind").len() as i64) as f64
    };
    let search = Search::new(loss, space, RandomSearch::default()).start_from_known([(known, 4.0)]);
    let outcome = search.max_evaluations(10).log_evaluations().seed(1).run()?;
    assert_eq!(outcome.best().values().nth(1), Some(("rate", "0.01".to_owned())));
    assert_eq!((outcome.log().len(), outcome.log_csv()?.lines().count()), (11, 12));
    assert!(!outcome.saw_noise());
    Ok(())
}

#[test]
fn a_simulation_is_estimated() -> microbat::Result<()> {
    let simulate = |x: &[i64], rng: &mut Rng| 100 * x[0] + rng.below(2) as i64;
    let space = || IntegerSpace::new([0..=3]);
    let search = Search::new(Noisy::new(simulate), space(), RandomSearch::default());
    let outcome = search.max_evaluations(2_000).seed(1).run()?;
    let estimate: Estimate = outcome.estimate().expect("it is noisy");
    assert!(outcome.best() == [0] && estimate.mean() == outcome.cost());
    assert!(estimate.standard_error() < 1.0 && estimate.samples() > 1);

    let search = Search::external(space(), RandomSearch::default()).noisy();
    let mut search = search.max_evaluations(2_000).seed(1).ask_and_tell()?;
    while let Some(candidates) = search.ask()? {
        for candidate in candidates {
            let rng = &mut Rng::new(candidate.scenario().expect("it is noisy"));
            search.tell(candidate.id(), simulate(candidate.point(), rng) as f64)?;
        }
    }
    assert_eq!(search.finish()?.estimate(), Some(estimate));
    Ok(())
}
