//! The default hybrid beside the best tuned peer.

use microbat::Hybrid;
use peers::Result;
use peers::standing::{Standing, Totals};
use peers::yardstick::{Effort, Yardstick};

use super::options::Selection;
use super::table;

pub fn print(selection: &Selection, budgets: &[u64], effort: &Effort) -> Result<()> {
    // A missing record should show before any time is spent.
    let yardsticks = budgets.iter().map(|&budget| Yardstick::new(selection.load()?, budget));
    let mut summary = Vec::new();
    for (yardstick, &budget) in yardsticks.collect::<Result<Vec<_>>>()?.iter().zip(budgets) {
        let standings = yardstick.standings(&Hybrid::default(), effort)?;
        heading(budget, effort);
        problems(&standings);
        spaces(&standings);
        let sets = standings.chunk_by(|a, b| a.problem.set() == b.problem.set());
        summary.extend(sets.map(|standings| set_row(standings, budget)));
    }
    table::header(["set", "budget", "problems ahead / level / behind", "families", "score"]);
    summary.into_iter().for_each(table::row);
    Ok(())
}

fn heading(budget: u64, Effort { seeds, multiple, .. }: &Effort) {
    print!("{budget} evaluations, median of seeds {} to {}", seeds.start(), seeds.end());
    if *multiple > 1 {
        print!(". Hybrid has {multiple} times as many, and its @ counts are divided by {multiple}");
    }
    println!("\n");
}

fn problems(standings: &[Standing]) {
    table::header(["problem", "Hybrid", "peer", "median", "quartiles", "verdict", "gap", "score"]);
    for standing in standings {
        let Standing { problem, goal, ours, peer, champion } = standing;
        let [better, median, worse] = goal.quartiles(&champion.runs);
        table::row([
            format!("{} ({})", problem.name, goal.sense()),
            goal.median(ours).to_string(),
            peer.name().into(),
            median.to_string(),
            format!("{better} to {worse}"),
            standing.verdict().to_string(),
            format!("{:.1}%", 100.0 * standing.gap()),
            format!("{:.2}", standing.score()),
        ]);
    }
    println!();
}

fn spaces(standings: &[Standing]) {
    table::header(["space", "ahead / level / behind", "score"]);
    for (space, totals) in Totals::grouped(standings, |problem| problem.space()) {
        table::row([space.into(), counts(totals), format!("{:.3}", totals.score())]);
    }
    println!();
}

/// The summary of standings that are all of one set.
fn set_row(standings: &[Standing], budget: u64) -> [String; 5] {
    let set = standings[0].problem.set().expect("a selected problem has a family");
    let (problems, families) = (Totals::by_problem(standings), Totals::by_family(standings));
    let score = format!("{:.4}", families.score());
    [set.to_string(), budget.to_string(), counts(problems), counts(families), score]
}

fn counts(totals: Totals) -> String {
    totals.counts.map(|count| count.to_string()).join(" / ")
}
