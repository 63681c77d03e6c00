//! The peers' results, kept in a file: they are seeded, and slow to redo.

use std::collections::BTreeMap;
use std::fs;

use microbat::Rng;

use super::{Champion, Peer, walk};
use crate::Result;
use crate::problems::Problem;
use crate::score::Score;

const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/records.tsv");
const HEADER: &str = "problem\tbudget\tpeer\tfingerprint\tsetting\truns";

/// The champions by problem, budget and peer, each with the fingerprint of its problem.
#[derive(Debug, Default, PartialEq)]
pub struct Records(BTreeMap<(String, u64, String), (String, Champion)>);

impl Records {
    /// Reads `records.tsv`.
    pub fn read() -> Result<Self> {
        Self::parse(&fs::read_to_string(PATH).map_err(|error| format!("{PATH}: {error}"))?)
    }

    /// Writes `records.tsv`, whole or not at all.
    pub fn write(&self) -> Result<()> {
        let draft = format!("{PATH}.{}", std::process::id());
        fs::write(&draft, self.text())?;
        Ok(fs::rename(draft, PATH)?)
    }

    /// The recorded champion, unless the problem has changed since.
    pub fn get(&self, problem: &Problem, budget: u64, peer: Peer) -> Option<&Champion> {
        let (print, champion) = self.0.get(&(problem.name.clone(), budget, peer.name().into()))?;
        (*print == fingerprint(problem)).then_some(champion)
    }

    /// Records a champion, in place of any earlier one.
    pub fn insert(&mut self, problem: &Problem, budget: u64, peer: Peer, champion: Champion) {
        let key = (problem.name.clone(), budget, peer.name().into());
        self.0.insert(key, (fingerprint(problem), champion));
    }

    fn text(&self) -> String {
        let lines = self.0.iter().map(|((problem, budget, peer), (print, champion))| {
            let runs: Vec<String> = champion.runs.iter().map(run_text).collect();
            let (setting, runs) = (&champion.setting, runs.join(" "));
            format!("{problem}\t{budget}\t{peer}\t{print}\t{setting}\t{runs}\n")
        });
        format!("{HEADER}\n{}", lines.collect::<String>())
    }

    fn parse(text: &str) -> Result<Self> {
        let entry = |line: &str| {
            let fields: Vec<&str> = line.split('\t').collect();
            let [problem, budget, peer, print, setting, runs] = fields[..] else { return None };
            let runs = runs.split(' ').map(parse_run).collect::<Option<_>>()?;
            let key = (problem.into(), budget.parse().ok()?, peer.into());
            Some((key, (print.into(), Champion { setting: setting.into(), runs })))
        };
        let entries = text.lines().zip(1..).skip(1).map(|(line, number)| {
            entry(line).ok_or_else(|| format!("line {number} of {PATH} is damaged").into())
        });
        entries.collect::<Result<_>>().map(Self)
    }
}

/// The value, then `@` and the evaluations to the optimum, or `!` and the violation.
fn run_text(&Score { value, violation, solved_at }: &Score) -> String {
    match solved_at {
        Some(evaluation) => format!("{value}@{evaluation}"),
        None if violation > 0.0 => format!("{value}!{violation}"),
        None => value.to_string(),
    }
}

fn parse_run(text: &str) -> Option<Score> {
    let (text, solved_at) = match text.split_once('@') {
        Some((text, evaluation)) => (text, Some(evaluation.parse().ok()?)),
        None => (text, None),
    };
    let (value, violation) = text.split_once('!').unwrap_or((text, "0"));
    Some(Score { value: value.parse().ok()?, violation: violation.parse().ok()?, solved_at })
}

/// A hash of the goal, and of the costs along a seeded descent by each move in turn. Random
/// points alone would show little but a problem's penalties.
fn fingerprint(problem: &Problem) -> String {
    let mut hash = 0_u64;
    // Single precision hides the last digits, in which maths libraries differ.
    let mut note = |number: f64| {
        hash = (hash.rotate_left(23) ^ u64::from((number as f32).to_bits()))
            .wrapping_mul(0x9e37_79b9_7f4a_7c15);
    };
    note(problem.direction.loss(1.0 + f64::from(problem.constrained)));
    note(problem.optimum.unwrap_or(f64::INFINITY));
    let rng = &mut Rng::new(0);
    let mut walk = walk::start(problem, rng);
    let (mut best, moves) = ((f64::INFINITY, 0.0), walk.moves().len());
    for step in 0..1000 {
        let cost = walk.propose(step % moves, rng);
        let next = (cost.violation(), problem.direction.loss(cost.value()));
        note(next.0);
        note(next.1);
        if next <= best {
            walk.accept();
            best = next;
        }
    }
    format!("{:08x}", hash >> 32)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problems::queens;

    fn one_record() -> Records {
        let run = |violation, solved_at| Score { value: -0.1 - 0.2, violation, solved_at };
        let runs = vec![run(0.0, None), run(0.0, Some(7)), run(1.5, None)];
        let mut records = Records::default();
        records.insert(
            &queens::<8>(),
            50,
            Peer::Annealer,
            Champion { setting: "a, b".into(), runs },
        );
        records
    }

    #[test]
    fn records_read_back_exactly_and_damage_is_refused() -> Result<()> {
        let text = one_record().text();
        assert_eq!(Records::parse(&text)?, one_record());
        assert!(Records::parse(&text.replace('@', "@x")).is_err());
        Ok(())
    }

    #[test]
    fn a_record_is_only_for_its_own_problem_budget_and_peer() {
        let (records, problem) = (one_record(), queens::<8>());
        let changed = Problem { name: problem.name.clone(), ..queens::<9>() };
        assert!(records.get(&problem, 50, Peer::Annealer).is_some());
        assert!(records.get(&changed, 50, Peer::Annealer).is_none());
        assert!(records.get(&problem, 51, Peer::Annealer).is_none());
        assert!(records.get(&problem, 50, Peer::Genoxide).is_none());
    }
}
