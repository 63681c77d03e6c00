//! Penalised runs on the tight problems.

use microbat::Hybrid;
use peers::Result;
use peers::ours::Task;
use peers::problems::tight;

#[test]
fn a_heavy_penalty_steers_to_feasible_points_whichever_way_is_better() -> Result<()> {
    let problems = tight::problems();
    for name in ["agents-60x6", "sack-500"] {
        let (problem, _) = problems.iter().find(|(p, _)| p.name == name).ok_or(name)?;
        let run = |weight| Task::new(problem, 3000, 1).penalised(Hybrid::default(), Some(weight));
        assert_eq!(run(1e4)?.violation, 0.0, "{name}");
        assert!(run(0.0)?.violation > 0.0, "{name}");
    }
    Ok(())
}
