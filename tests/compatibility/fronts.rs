//! Several objectives.

use std::cmp::Reverse;

use microbat::prelude::*;
use microbat::report::compare;

#[test]
fn a_front_is_found_measured_and_written() -> microbat::Result<()> {
    let cost = |x: &[i64]| Constrained::new(Pareto((x[0], Reverse(x[0] as f64))), x[0] - 2);
    let search = || Search::new(cost, IntegerSpace::new([0..=5]), Nsga2::default().population(10));
    let outcome = search().keep_best(100).seed(1).run()?;
    let front: &[Solution<[i64], _>] = outcome.front();
    assert!(front.iter().map(|solution| solution.point()[0]).eq(0..=2));
    assert_eq!(outcome.balanced().map(Solution::point), Some(&[1][..]));
    assert_eq!(outcome.hypervolume([3.0, -1.0])?, 6.0);
    assert_eq!(outcome.front_csv(["price", "worth"])?.lines().count(), 4);
    #[cfg(feature = "plot")]
    assert!(
        microbat::report::FrontPlot::new(["price", "worth"])
            .title("Both")
            .front("all", &outcome)?
            .to_svg()
            .contains("worth")
    );

    let comparison = compare(0..2, 500).reference([3.0, -1.0])?.run("NSGA-II", search)?;
    assert_eq!(comparison.entries()[0].hypervolumes(), [6.0; 2]);
    Ok(())
}

#[test]
fn soft_rules_are_objectives() -> microbat::Result<()> {
    let mut model = Model::new(BitstringSpace::new(2));
    model.soft("on").sum([(0, 1), (1, 1)], |on| on);
    model.soft("off").sum([(0, 1), (1, 1)], |on| 2 - on);
    let problem = model.pareto(["on", "off"])?;
    assert_eq!(problem.evaluate(&[true, true])?, Constrained::feasible(Pareto([2, 0])));
    Ok(())
}
