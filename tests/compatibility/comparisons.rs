//! Tables and CSV.

use microbat::prelude::*;
use microbat::report::{Comparison, compare};

use crate::queens;

#[test]
fn each_search_runs_once_a_seed() -> microbat::Result<()> {
    let comparison: Comparison<[usize], usize> = compare(0..3, 10_000)
        .run("hybrid", || queens(5, Hybrid::default()))?
        .run("random", || queens(5, RandomSearch::default()))?;
    assert_eq!(comparison.entries().len(), 2);
    for entry in comparison.entries() {
        assert_eq!((entry.outcomes().len(), entry.successes()), (3, 3));
        assert_eq!([entry.best(), entry.median(), entry.worst()].map(Outcome::cost), [0; 3]);
        assert!(entry.evaluations_to_target().is_some());
        assert!(comparison.to_string().contains(entry.label()));
    }
    assert_eq!(comparison.results_csv().lines().count(), 1 + 6);
    assert!(comparison.histories_csv().starts_with("label,seed,evaluations,cost"));
    Ok(())
}
