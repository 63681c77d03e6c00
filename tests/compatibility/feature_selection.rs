//! Choosing three of twelve features, with a model that cannot always be fitted.

use std::error::Error;

use microbat::prelude::*;

/// Features 3 and 4 are the best, but say the same thing.
fn accuracy(features: &[usize]) -> Result<f64, Box<dyn Error + Send + Sync>> {
    if features.contains(&3) && features.contains(&4) {
        return Err("singular matrix".into());
    }
    Ok(features.iter().map(|&feature| 1.0 / (1.0 + (feature as f64 - 3.2).abs())).sum())
}

#[test]
fn a_failure_ends_the_search_and_loses_nothing() {
    let search = Search::new(accuracy, SubsetSpace::new(12, 3), Hybrid::default());
    let error = search.maximize().start_from([[0, 1, 2], [3, 4, 5]]).run().unwrap_err();
    assert!(matches!(error.error(), microbat::Error::Objective(_)));
    assert_eq!(error.source().unwrap().to_string(), "singular matrix");
    assert_eq!(error.point(), Some(&[3, 4, 5][..]));
    assert_eq!(error.outcome().map(Outcome::stop_reason), Some(StopReason::Failed));
    assert_eq!(error.into_outcome().unwrap().best(), [0, 1, 2]);
}

#[test]
fn failures_can_be_tolerated() -> Result<(), Box<dyn Error + Send + Sync>> {
    let search = Search::new(accuracy, SubsetSpace::new(12, 3), Hybrid::default());
    let outcome = search.maximize().seed(1).start_from([[3, 4, 5]]).tolerate_failures().run()?;
    assert_eq!(outcome.best(), [2, 3, 5]);
    assert!(outcome.failed_evaluations() > 0);
    Ok(())
}
