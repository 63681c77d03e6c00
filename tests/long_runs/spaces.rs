//! On reals, lists, groups and multisets, with constraints, a search is the same however it is run.

use microbat::prelude::*;
use microbat::{Outcome, Owned, Point};

use crate::harness::Saveable;

fn summary<P: ?Sized + Point, C: Cost>(outcome: Outcome<P, C>) -> String {
    format!("{:?}", (outcome.best(), outcome.history(), outcome.iterations()))
}

fn check<S, C, A>(cost: fn(&S::Point) -> C, space: &S, optimizer: A)
where
    S: SearchSpace + Clone,
    Owned<S>: Saveable,
    C: Cost + Saveable,
    A: Optimizer<S, State<C>: Saveable> + Clone,
{
    let search = || {
        let search = Search::new(cost, space.clone(), optimizer.clone());
        search.seed(3).batch(2).max_evaluations(6_000)
    };
    let whole = summary(search().run().unwrap());

    let external = Search::external(space.clone(), optimizer.clone());
    let mut asker = external.seed(3).batch(2).max_evaluations(6_000).ask_and_tell().unwrap();
    while let Some(candidates) = asker.ask().unwrap() {
        for candidate in candidates.iter().rev() {
            asker.tell(candidate.id(), cost(candidate.point())).unwrap();
        }
    }
    assert_eq!(summary(asker.finish().unwrap()), whole);

    #[cfg(feature = "checkpoint")]
    {
        let folder = tempfile::tempdir().unwrap();
        let saved = || search().checkpoint(folder.path().join("run"), std::time::Duration::MAX);
        let mut spent = 0;
        while spent < 4_500 {
            let cancel = Cancel::new();
            let mut run = saved().cancel_with(&cancel).start().unwrap();
            while run.step() {
                if run.progress().evaluations() >= spent + 600 {
                    cancel.cancel();
                }
            }
            let outcome = run.finish().unwrap();
            assert_eq!(outcome.stop_reason(), StopReason::Cancelled);
            spent = outcome.evaluations();
        }
        assert_eq!(summary(saved().run().unwrap()), whole);
    }
}

#[test]
fn ask_and_tell_and_checkpoints_change_nothing_on_reals() {
    fn cost(x: &[f64]) -> Constrained<f64> {
        let rugged = x.windows(2).map(|x| (x[0] - x[1]).powi(2) + libm::sin(5.0 * x[0] + x[1]));
        Constrained::new(rugged.sum(), 3.0 - x.iter().sum::<f64>())
    }
    let space = RealSpace::new(vec![-3.0..=3.0; 4]);
    check(cost, &space, Hybrid::default());
    check(cost, &space, CmaEs::default());
    check(cost, &space, SimulatedAnnealing::default());
}

#[test]
fn ask_and_tell_and_checkpoints_change_nothing_on_lists_groups_and_multisets() {
    type Lists = Vec<Vec<usize>>;
    fn cost((routes, bins, line): &(Lists, Lists, Vec<usize>)) -> Constrained<f64> {
        let legs = routes.iter().chain([line]).flat_map(|list| list.windows(2));
        let length: f64 = legs.map(|leg| libm::sin((7 * leg[0] + leg[1]) as f64)).sum();
        let loads = bins.iter().map(|bin| bin.iter().sum::<usize>());
        let overflow: usize = loads.clone().map(|load| load.saturating_sub(40)).sum();
        Constrained::new(length + loads.filter(|&load| load > 0).count() as f64, overflow as f64)
    }
    let routes = ListsSpace::new(20, 3).optional();
    let space = (routes, PartitionSpace::new(20, 9), MultisetSpace::new([4; 5]));
    check(cost, &space, Hybrid::default());
}

#[test]
fn ask_and_tell_and_checkpoints_change_nothing_with_many_constraints() {
    // There are more of them than serde has arrays for.
    fn cost((genes, x): &(Vec<i64>, Vec<f64>)) -> Constrained<f64, [f64; 40]> {
        let limit = |rule: usize| (rule % 7) as f64 - genes[rule % 10] as f64 - x[rule % 3];
        let value = genes.iter().sum::<i64>() as f64 + x.iter().map(|x| x * x).sum::<f64>();
        Constrained::new(value, std::array::from_fn(limit))
    }
    let space = (IntegerSpace::new(vec![0..=9; 10]), RealSpace::new(vec![-3.0..=3.0; 3]));
    check(cost, &space, Hybrid::default());
}
