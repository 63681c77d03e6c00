//! Seeing which kinds of move paid.

use microbat::prelude::*;
use microbat::{HybridPart, MoveCounts};

use crate::queens;

#[test]
fn the_outcome_counts_the_moves_by_name() -> microbat::Result<()> {
    let outcome = queens(30, Hybrid::default().without(HybridPart::Averaging)).run()?;
    let moves: &[(String, MoveCounts)] = outcome.moves();
    assert_eq!(moves[0].0, PermutationSpace::new(30).move_name(0));
    assert!(
        moves.iter().all(|(_, kind)| kind.gained <= kind.accepted && kind.accepted <= kind.tried)
    );
    assert!(moves.iter().any(|(_, kind)| kind.gained > 0));
    Ok(())
}
