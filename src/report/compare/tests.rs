use super::*;
use crate::{BitstringSpace, RandomSearch};

type Scripted = Search<Box<dyn Fn(&[bool]) -> i64>, BitstringSpace, RandomSearch>;

/// Searches that are maximised towards 0. Each starts at the next of `firsts` and gains 1 a call.
fn rising<const N: usize>(firsts: [i64; N]) -> impl FnMut() -> Scripted {
    let mut firsts = firsts.into_iter();
    move || {
        let next = std::cell::Cell::new(firsts.next().unwrap());
        let objective = Box::new(move |_: &[bool]| next.replace(next.get() + 1));
        Scripted::new(objective, BitstringSpace::new(9), RandomSearch).maximize().target(0)
    }
}

#[test]
fn the_table_ranks_in_the_direction_and_counts_failures_against_the_median() {
    let comparison = compare(0..3, 10).run("often", rising([-2, -20, -7])).unwrap();
    let comparison = comparison.run("rarely\né", rising([-15, 0, -12])).unwrap();
    let table = [
        "          best  median  worst  success  evaluations to target",
        "often        0       0    -11      2/3                      8",
        "rarely é     0      -3     -6      1/3                      -",
    ];
    assert_eq!(comparison.to_string(), table.join("\n"));
}

#[test]
fn csv_has_a_row_per_run_and_per_gain() {
    let runs = rising([-1, -9]);
    let mut runs = std::iter::repeat_with(runs).map(|search| search.clock(Default::default));
    let comparison = compare([4, 5], 2).run("=a", || runs.next().unwrap()).unwrap();
    let results = [
        "label,seed,cost,feasible,success,evaluations,seconds,stop_reason",
        "\"'=a\",4,0,true,true,2,0.000000,Target",
        "\"'=a\",5,-8,true,false,2,0.000000,MaxEvaluations",
    ];
    assert_eq!(Vec::from_iter(comparison.results_csv().lines()), results);
    let gains = ["4,1,-1", "4,2,0", "5,1,-9", "5,2,-8"].map(|row| format!("\"'=a\",{row}\n"));
    assert_eq!(
        comparison.histories_csv(),
        format!("label,seed,evaluations,cost\n{}", gains.concat())
    );
}

#[test]
fn unfair_or_endless_comparisons_are_refused() {
    let refused = |result: Result<_>| match result {
        Err(Error::Setting { name, .. }) => name,
        other => panic!("{other:?}"),
    };
    assert_eq!(refused(compare([], 9).run("", rising([0]))), "seeds");
    assert_eq!(refused(compare(0.., 9).run("", rising([0]))), "seeds");
    assert_eq!(refused(compare([0], 0).run("", rising([0]))), "max_evaluations");
    let up = compare([0], 9).run("up", rising([0])).unwrap();
    assert_eq!(refused(up.run("down", || rising([0])().minimize())), "direction");
}
