//! Random 3-SAT as a term for each clause, beside Balint and Schöning's probSAT.

use std::time::{Duration, Instant};

use microbat::prelude::*;

use crate::Result;
use crate::measure::{header, median, timed};

const VARIABLES: usize = 5_000;
const CLAUSES: usize = 20_500;
const TIME: Duration = Duration::from_secs(30);

/// Three variables, each with the value that makes the clause hold.
type Clause = [(usize, bool); 3];

fn formula(rng: &mut Rng) -> Vec<Clause> {
    let clauses =
        std::iter::repeat_with(|| [(); 3].map(|()| (rng.below(VARIABLES), rng.chance(0.5))));
    clauses.filter(|[a, b, c]| a.0 != b.0 && b.0 != c.0 && c.0 != a.0).take(CLAUSES).collect()
}

/// With its authors' settings for 3-SAT: a flip that breaks `b` clauses has odds of `(0.9 + b)^-2.06`,
/// and breaks are counted afresh.
fn prob_sat(clauses: &[Clause], rng: &mut Rng) -> Vec<bool> {
    let (began, mut holding) = (Instant::now(), vec![[Vec::new(), Vec::new()]; VARIABLES]);
    let mut values = Vec::from_iter((0..VARIABLES).map(|_| rng.chance(0.5)));
    let (mut truths, mut broken, mut positions) =
        (vec![0u8; CLAUSES], Vec::new(), vec![0; CLAUSES]);
    for (index, clause) in clauses.iter().enumerate() {
        for &(variable, value) in clause {
            holding[variable][usize::from(value)].push(index as u32);
            truths[index] += u8::from(values[variable] == value);
        }
        positions[index] = broken.len();
        broken.extend((truths[index] == 0).then_some(index));
    }
    let odds = Vec::from_iter((0..=CLAUSES).map(|breaks| (0.9 + breaks as f64).powf(-2.06)));
    for _ in (0usize..).take_while(|flip| flip % 4096 > 0 || began.elapsed() < TIME) {
        let Some(&index) = broken.get(rng.below(broken.len())) else { break };
        let [a, b, c] = clauses[index].map(|(variable, value)| {
            let at_risk = holding[variable][usize::from(!value)].iter();
            odds[at_risk.filter(|&&other| truths[other as usize] == 1).count()]
        });
        let draw = rng.unit() * (a + b + c);
        let (variable, value) = clauses[index][usize::from(draw >= a) + usize::from(draw >= a + b)];
        values[variable] = value;
        for other in holding[variable][usize::from(!value)].iter().map(|&other| other as usize) {
            truths[other] -= 1;
            if truths[other] == 0 {
                positions[other] = broken.len();
                broken.push(other);
            }
        }
        for other in holding[variable][usize::from(value)].iter().map(|&other| other as usize) {
            truths[other] += 1;
            if truths[other] == 1 {
                positions[broken[broken.len() - 1]] = positions[other];
                broken.swap_remove(positions[other]);
            }
        }
    }
    values
}

pub fn print(seeds: u64) -> Result<()> {
    let formulas = 3 * seeds;
    header(
        &format!(
            "3-SAT, {VARIABLES} variables and {CLAUSES} clauses: median of {formulas} formulas"
        ),
        &["model", "solved", "probSAT", "solved", "ratio"],
    );
    let mut times = [Vec::new(), Vec::new()];
    for seed in 1..=formulas {
        let clauses = formula(&mut Rng::new(1_000 + seed));
        let holds = |values: &[bool]| {
            clauses.iter().all(|it| it.iter().any(|&(at, value)| values[at] == value))
        };
        let (outcome, time) = timed(|| {
            let mut model = Model::new(BitstringSpace::new(VARIABLES));
            for clause in &clauses {
                let failing = clause.map(|(_, value)| !value);
                model
                    .hard("clauses")
                    .term(clause.map(|(at, _)| at), move |values| i64::from(values == failing));
            }
            model.search(Hybrid::default()).seed(seed).time_limit(TIME).run()
        });
        times[0].push(holds(outcome?.best()).then_some(time));
        let (values, time) = timed(|| prob_sat(&clauses, &mut Rng::new(seed)));
        times[1].push(holds(&values).then_some(time));
    }
    let [ours, theirs] =
        times.each_ref().map(|times| median(times.iter().map(|it| it.unwrap_or(TIME)).collect()));
    println!(
        "| {} | {} | {:.1} |",
        super::solved(&times[0]),
        super::solved(&times[1]),
        ours.div_duration_f64(theirs)
    );
    Ok(())
}
