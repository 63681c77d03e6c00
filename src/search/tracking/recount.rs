//! Recounting the exact prices that a search is about to report, as a walk does not.

use super::mispricing::Inquiry;
use crate::panics::guarded;
use crate::search::driver::Driver;
use crate::search::evaluator::Source;
use crate::search::outcome::reported;
use crate::search::record::AnswerCheck;
use crate::search::termination::Ending;
use crate::{CostOf, Objective, Optimizer, SearchSpace};

/// Recounts each exact price that the outcome would report, however the search has ended.
pub fn recount_prices<O: Objective<S>, S: SearchSpace, A: Optimizer<S>>(
    driver: &mut Driver<S, A, CostOf<O, S>>,
    objective: &O,
) {
    if !driver.has_exact_prices() {
        return;
    }
    let recounted = guarded(|| {
        let is_known_wrong = driver.ending.as_ref().is_some_and(Ending::is_mispricing);
        if is_known_wrong || finds_wrong_price(driver, objective) {
            driver.origin.recounts += driver.correct_costs(objective);
        }
    });
    if let Err(panic) = recounted {
        driver.end(Ending::Failed(panic, None));
    }
}

/// Whether a solution that would be reported has a wrong price. If so, the search has failed.
fn finds_wrong_price<O: Objective<S>, S: SearchSpace, A: Optimizer<S>>(
    driver: &mut Driver<S, A, CostOf<O, S>>,
    objective: &O,
) -> bool {
    let solutions = reported(driver.state.latest(), &driver.setup.space, &driver.setup.config);
    let is_best_checked = driver.state.answer_check != AnswerCheck::Due;
    for solution in solutions.iter().skip(usize::from(is_best_checked)) {
        driver.origin.recounts += 1;
        let (point, price) = (solution.point(), solution.score().cost());
        match objective.cost_of(point, None) {
            Ok(cost) if Some(&cost) == price => {}
            Ok(cost) => {
                if let Some(price) = price.filter(|_| !driver.has_failed()) {
                    let setup = &driver.setup;
                    let ending = Inquiry::new(objective, &setup.space, &setup.config)
                        .explain(point, price, &cost);
                    driver.end(ending);
                }
                return true;
            }
            Err(error) if driver.setup.config.tolerates(&error) => {}
            Err(error) => {
                driver.end(Ending::Failed(error, Some(point.to_owned())));
                break;
            }
        }
    }
    false
}
