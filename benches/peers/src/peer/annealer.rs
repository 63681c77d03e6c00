//! Textbook simulated annealing: one move, Metropolis's rule, and geometric cooling.

use microbat::{Constrained, Rng};

use super::race::Setting;
use super::walk;
use crate::problems::Problem;
use crate::score::{Goal, Meter, Score};

/// About how many settings race. The more moves and weights there are, the fewer schedules.
const GRID: usize = 56;
const FEWEST_SCHEDULES: usize = 7;
/// The last rung of a ladder of temperatures that falls geometrically from rung 0.
const COLDEST: i32 = 5;
/// The rungs on which schedules start and end, with those that span the ladder first.
/// The rung far below the ladder makes a hill climber.
#[rustfmt::skip]
const SCHEDULES: [(i32, i32); 20] = [
    (1, 4), (2, 5), (0, 3), (2, 3), (4, 5), (1, 2), (30, 30), (3, 4), (0, 5), (2, 4),
    (1, 3), (3, 5), (0, 1), (0, 2), (1, 5), (-1, 1), (0, 4), (5, 7), (-2, 0), (-1, 3),
];
/// The price of a violation, as a multiple of what a move usually trades for it.
const PENALTIES: [f64; 3] = [1.0, 4.0, 32.0];

/// A problem with one move and one penalty weight.
#[derive(Clone, Copy)]
struct Annealer<'a> {
    problem: &'a Problem,
    goal: Goal,
    step: usize,
    weight: f64,
}

/// The grid. The probes that scale it are not charged to the annealer.
pub fn settings(problem: &Problem, goal: Goal) -> Vec<Setting<'_>> {
    let moves = walk::start(problem, &mut Rng::new(0)).moves();
    let weights = if problem.constrained {
        let rate = exchange_rate(problem);
        PENALTIES.map(|penalty| penalty * rate).to_vec()
    } else {
        vec![0.0]
    };
    let schedules = (GRID / (moves.len() * weights.len())).max(FEWEST_SCHEDULES);
    let mut all = Vec::new();
    for (step, name) in moves.iter().enumerate() {
        for &weight in &weights {
            let annealer = Annealer { problem, goal, step, weight };
            let (hot, cold) = annealer.ladder();
            let rung = |rung: i32| hot * (cold / hot).powf(f64::from(rung) / f64::from(COLDEST));
            let penalty = if weight > 0.0 { format!(", penalty {weight:.1e}") } else { "".into() };
            for &(first, last) in SCHEDULES.iter().take(schedules) {
                let (first, last) = (rung(first), rung(last));
                all.push(Setting {
                    name: format!("{name}, T {first:.1e} to {last:.1e}{penalty}"),
                    run: Box::new(move |seed| Ok(annealer.run(first, last, seed))),
                });
            }
        }
    }
    all
}

/// The change in value for each unit of change in violation, along a random walk.
fn exchange_rate(problem: &Problem) -> f64 {
    let rng = &mut Rng::new(0);
    let mut walk = walk::start(problem, rng);
    let (mut cost, moves) = (walk.cost(), walk.moves().len());
    let (mut values, mut violations) = (Vec::new(), Vec::new());
    for step in 0..1000 {
        let next = walk.propose(step % moves, rng);
        values.push((next.value() - cost.value()).abs());
        violations.push((next.violation() - cost.violation()).abs());
        walk.accept();
        cost = next;
    }
    percentile(&values, 50) / percentile(&violations, 50)
}

/// A percentile of the sizes that are not 0, or 1 if there are none.
fn percentile(sizes: &[f64], percent: usize) -> f64 {
    let mut sizes: Vec<f64> = sizes.iter().copied().filter(|&size| size > 0.0).collect();
    sizes.sort_by(f64::total_cmp);
    sizes.get(sizes.len() * percent / 100).copied().unwrap_or(1.0)
}

impl Annealer<'_> {
    fn energy(&self, cost: Constrained<f64>) -> f64 {
        self.goal.direction.loss(cost.value()) + self.weight * cost.violation()
    }

    /// The hottest and coldest rung: half of a usual loss near the end of a descent, and a tenth
    /// of a small one. So the ladder is long if the cost has terms on several scales.
    fn ladder(&self) -> (f64, f64) {
        let rng = &mut Rng::new(0);
        let mut walk = walk::start(self.problem, rng);
        let (mut energy, mut losses) = (self.energy(walk.cost()), Vec::new());
        for _ in 0..self.goal.budget.min(20_000) {
            let next = self.energy(walk.propose(self.step, rng));
            if next <= energy {
                walk.accept();
                energy = next;
            } else {
                losses.push(next - energy);
            }
        }
        let late = &losses[losses.len() / 2..];
        let (usual, small) = (percentile(late, 50), percentile(late, 2));
        (usual / 2.0, (small / 10.0).clamp(usual * 1e-5, usual / 30.0))
    }

    fn run(&self, first: f64, last: f64, seed: u64) -> Score {
        let (rng, meter) = (&mut Rng::new(seed), Meter::new(self.goal));
        let mut walk = walk::start(self.problem, rng);
        let mut energy = self.energy(meter.record(walk.cost()));
        let cooling = (last / first).powf(1.0 / self.goal.budget as f64);
        let mut temperature = first;
        for _ in 1..self.goal.budget {
            let cost = meter.record(walk.propose(self.step, rng));
            if self.goal.optimum.map(Constrained::feasible) == Some(cost) {
                break;
            }
            let next = self.energy(cost);
            if next <= energy || rng.chance(((energy - next) / temperature).exp()) {
                walk.accept();
                energy = next;
            }
            temperature *= cooling;
        }
        meter.score()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problems::queens;

    #[test]
    fn a_cool_schedule_solves_what_a_hot_one_cannot() {
        let problem = queens::<30>();
        let goal = Goal::of(&problem, 10_000);
        let annealer = Annealer { problem: &problem, goal, step: 0, weight: 0.0 };
        let (hot, cold) = annealer.ladder();
        assert!(annealer.run(hot / 4.0, cold, 1).solved_at.is_some());
        assert!(annealer.run(100.0 * hot, 10.0 * hot, 1).value > 4.0);
    }
}
