//! Checks that every problem must pass. Without `MICROBAT_DATA`, the public instances are left out.
//!
//! No test may run one of microbat's optimizers on the gate or the held-out set.

use std::collections::HashSet;
use std::num::NonZero;

use microbat::{Hybrid, Rng, SearchSpace};
use peers::Result;
use peers::ours::Task;
use peers::peer::{Peer, Records};
use peers::problems::{FAMILIES, Objective, Problem, Set, load};
use peers::yardstick::{Effort, Yardstick};

/// The problems that are open to tuning.
fn open_problems() -> Result<Vec<Problem>> {
    let mut all = Vec::new();
    for family in FAMILIES {
        match family.problems() {
            Err(_) if std::env::var_os("MICROBAT_DATA").is_none() => {}
            problems => all.extend(problems?),
        }
    }
    Ok(all)
}

fn all_problems() -> Result<Vec<Problem>> {
    Ok(open_problems()?.into_iter().chain(load(&[Set::Gate, Set::HeldOut])?).collect())
}

#[test]
fn each_set_but_the_reference_has_every_kind_of_space_and_cost() -> Result<()> {
    let all = all_problems()?;
    for set in [Set::Tuning, Set::Validation, Set::Gate, Set::HeldOut] {
        let members = || all.iter().filter(|problem| problem.set() == Some(set));
        assert_eq!(members().map(Problem::space).collect::<HashSet<_>>().len(), 7, "{set}");
        assert!(members().any(|problem| problem.constrained), "{set}");
    }
    Ok(())
}

#[test]
fn every_problem_has_its_own_name() -> Result<()> {
    let mut names = HashSet::new();
    for problem in all_problems()? {
        assert!(names.insert(problem.name.clone()), "{}", problem.name);
    }
    Ok(())
}

#[test]
fn the_hybrid_runs_on_every_problem_that_is_open_to_tuning() -> Result<()> {
    for problem in open_problems()? {
        assert!(!matches!(problem.set(), Some(Set::Gate | Set::HeldOut)));
        let score = Task::new(&problem, 100, 1).hybrid(&Hybrid::default())?;
        assert!(score.value.is_finite() && score.violation.is_finite(), "{}", problem.name);
    }
    Ok(())
}

#[test]
fn every_problem_has_current_records() -> Result<()> {
    let records = Records::read()?;
    for problem in all_problems()? {
        for &peer in Peer::all_for(&problem) {
            for budget in [2_000, 100_000] {
                let champion = records.get(&problem, budget, peer);
                assert!(champion.is_some(), "run `race` on {}", problem.name);
            }
        }
    }
    Ok(())
}

#[test]
fn each_kind_of_a_users_move_changes_the_point_and_is_undone() -> Result<()> {
    for problem in all_problems()? {
        let Objective::User(space, _) = &problem.objective else { continue };
        let (rng, step) = (&mut Rng::new(1), &mut Vec::new());
        let mut point = space.sample(rng);
        for kind in (0..space.move_kinds()).cycle().take(100) {
            let before = point.clone();
            space.aim_move(kind, &point, &mut (), step, rng);
            space.apply(&mut point, step);
            let after = point.clone();
            assert_ne!(after, before, "{}: {}", problem.name, space.kind_name(kind));
            space.undo(&mut point, step);
            assert_eq!(point, before);
            space.apply(&mut point, step);
            assert_eq!(point, after);
        }
    }
    Ok(())
}

#[test]
fn a_multiple_of_the_budget_divides_our_evaluations_to_the_optimum() -> Result<()> {
    let one_max = FAMILIES.iter().find(|family| family.name == "onemax").expect("it is there");
    let yardstick = Yardstick::new(one_max.problems()?, 100_000)?;
    let effort = Effort { seeds: 1..=1, multiple: 4, ..Effort::default() };
    let standing = &yardstick.standings(&Hybrid::default(), &effort)?[0];
    let plain = Task::new(standing.problem, 400_000, 1).hybrid(&Hybrid::default())?;
    assert_eq!(standing.ours[0].solved_at, Some(plain.solved_at.expect("it is easy").div_ceil(4)));
    Ok(())
}

#[test]
fn the_score_rises_with_our_budget_and_ignores_the_threads() -> Result<()> {
    let mut some = load(&[Set::Validation])?;
    some.retain(|problem| problem.family == "clustering");
    let yardstick = Yardstick::new(some, 2_000)?;
    let score = |multiple, threads| {
        let threads = NonZero::new(threads).expect("not 0");
        yardstick.score(&Hybrid::default(), &Effort { seeds: 1..=2, multiple, threads })
    };
    let even = score(1, 1)?;
    assert_eq!(score(1, 2)?, even);
    assert!(score(8, 2)? > even);
    Ok(())
}
