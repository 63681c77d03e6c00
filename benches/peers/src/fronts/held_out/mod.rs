//! Problems for the final verdict alone. No default may be tuned on them, and no test may run one
//! of microbat's optimizers on them.

mod bits;
mod labels;
mod permutations;
mod quantities;
mod reals;

use super::Problem;

/// The held-out set.
pub fn problems() -> Vec<Problem> {
    let spaces = [
        bits::problems,
        permutations::problems,
        labels::problems,
        quantities::problems,
        reals::problems,
    ];
    spaces.into_iter().flat_map(|problems| problems()).collect()
}

#[cfg(test)]
mod tests {
    use super::super::arena::{Run, UNSCALED};
    use super::super::genoxide::Method;
    use super::super::lineup::settings;
    use super::*;

    #[test]
    fn a_short_run_finds_a_feasible_point_with_the_stated_number_of_objectives() -> crate::Result<()>
    {
        for problem in problems() {
            let run = Run { seed: 1, budget: 5_000, spans: UNSCALED };
            let front = (settings(&problem, Method::Moead)?[0].run)(run)?;
            let first = front.first().ok_or(format!("{}: nothing feasible", problem.name))?;
            assert_ne!(first[problem.count - 1], 0.0, "{}", problem.name);
            assert!(first[problem.count..].iter().all(|&value| value == 0.0), "{}", problem.name);
        }
        Ok(())
    }
}
