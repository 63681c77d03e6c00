//! Racing the peers, and listing the problems.

use peers::Result;
use peers::peer::{Peer, Records};
use peers::score::Goal;

use super::options::Selection;
use super::table;

/// Records each result as it comes, so that an interrupted command loses little.
pub fn race(selection: &Selection, budgets: &[u64], peers: &[Peer], redo: bool) -> Result<()> {
    let problems = selection.load()?;
    table::header(["problem", "budget", "peer", "setting", "median"]);
    for problem in &problems {
        for &budget in budgets {
            for &peer in Peer::all_for(problem).iter().filter(|peer| peers.contains(peer)) {
                let recorded = Records::read()?.get(problem, budget, peer).cloned();
                let champion = match recorded {
                    Some(champion) if !redo => champion,
                    _ => {
                        let champion = peer.champion(problem, budget)?;
                        let mut records = Records::read()?;
                        records.insert(problem, budget, peer, champion.clone());
                        records.write()?;
                        champion
                    }
                };
                let median = Goal::of(problem, budget).median(&champion.runs).to_string();
                let (name, budget) = (problem.name.as_str(), budget.to_string());
                table::row([name, &budget, peer.name(), &champion.setting, &median]);
            }
        }
    }
    Ok(())
}

pub fn list(selection: &Selection) -> Result<()> {
    let problems = selection.load()?;
    table::header(["problem", "family", "space", "cost"]);
    for problem in &problems {
        let cost = if problem.constrained { "constrained" } else { "plain" };
        table::row([&problem.name, problem.family, problem.space(), cost]);
    }
    Ok(())
}
