//! A transport of one's own.

use microbat::extend::Transport;
use microbat::prelude::*;

use crate::queens;

struct Alone;

impl Transport for Alone {
    fn rank(&self) -> usize {
        0
    }
    fn size(&self) -> usize {
        1
    }
    fn all_gather(&self, bytes: &[u8]) -> Vec<Vec<u8>> {
        vec![bytes.to_vec()]
    }
    fn send(&self, _rank: usize, _bytes: &[u8]) {
        unreachable!("there is no other rank")
    }
    fn receive(&self) -> (usize, Vec<u8>) {
        unreachable!("there is no other rank")
    }
}

#[test]
fn one_rank_gives_the_result_of_a_run() -> microbat::Result<()> {
    let search = || queens(7, Islands::new(RandomSearch::default(), 2)).batch(8);
    let expected = search().run()?;
    assert_eq!(search().run_farmed(&Alone)?.history(), expected.history());
    assert_eq!(search().run_spread(&Alone)?.history(), expected.history());
    Ok(())
}

#[test]
fn an_improving_objective_is_spread_but_not_farmed() -> microbat::Result<()> {
    let sorted = Improving::new(|order: &mut [usize]| {
        order[1..].sort_unstable();
        order[0]
    });
    let islands = || Islands::new(RandomSearch::default(), 2);
    let search = || Search::new(sorted, PermutationSpace::new(4), islands());
    assert_eq!(search().run_spread(&Alone)?.best(), [0, 1, 2, 3]);
    let refusal = search().run_farmed(&Alone).unwrap_err();
    assert!(matches!(refusal.error(), microbat::Error::Setting { name: "objective", .. }));
    Ok(())
}

#[test]
fn a_live_log_is_written_by_a_farm_and_refused_by_spread_islands() -> microbat::Result<()> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("trials.csv");
    let search = || {
        let islands = Islands::new(RandomSearch::default(), 2);
        Search::new(|order: &[usize]| order[0] + 1, PermutationSpace::new(9), islands)
            .max_evaluations(20)
            .log_to(&path)
    };
    let refusal = search().run_spread(&Alone).unwrap_err();
    assert!(matches!(refusal.error(), microbat::Error::Setting { name: "log_to", .. }));
    assert!(!path.exists());
    search().run_farmed(&Alone)?;
    assert_eq!(std::fs::read_to_string(&path).unwrap().lines().count(), 1 + 20);
    Ok(())
}
