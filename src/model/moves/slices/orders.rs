//! Moves on an order: beside a near item, and long ones, which are rationed.

use crate::model::edits::runs;
use crate::{PermutationMove, Rng};

/// The most items of a run that is moved beside a near item.
const LONGEST_RUN: usize = 8;

/// A move is priced at once if it changes at most so many variables.
const SHORT_MOVE: usize = 8;

/// Longer ones may change so many variables for each move that is drawn.
const RATION: isize = 3;

/// So many variables are read in the time that one is priced.
const READS: usize = 8;

/// Keeps the moves whose price takes time by their length from taking over a walk.
#[derive(Default)]
pub struct Ration {
    /// The variables that long moves may still change.
    credit: isize,
}

impl Ration {
    /// Whether there is credit for `step`. If `counts_only_turns`, it is dear only by the variables that
    /// it turns round, and else by those that it changes, which `count_changes` gives.
    pub fn allows(
        &mut self,
        step: PermutationMove,
        counts_only_turns: bool,
        count_changes: impl FnOnce() -> usize,
    ) -> bool {
        let length: usize = match step {
            PermutationMove::Swap(..) => 2,
            _ => {
                let counted =
                    runs(step).1.filter(|(_, is_turned)| *is_turned || !counts_only_turns);
                counted.map(|(run, _)| run.len()).sum()
            }
        };
        self.credit += RATION;
        if length <= SHORT_MOVE {
            return true;
        }
        // Where items repeat, most of a long move may change nothing, and is only read.
        let reading = (length / READS) as isize;
        if self.credit < reading {
            return false;
        }
        self.credit -= reading + if counts_only_turns { length } else { count_changes() } as isize;
        true
    }
}

/// A move that puts the item `at` one position next to that `beside` another: 2-opt, or-opt or a swap.
#[inline]
pub fn bring_beside(
    items: &[usize],
    at: usize,
    beside: usize,
    rng: &mut Rng,
) -> Option<PermutationMove> {
    let is_after = rng.chance(0.5);
    if beside >= items.len() || beside.abs_diff(at) < 2 {
        return None;
    }
    let (start, end) = match rng.below(8) {
        0 => {
            let other = if is_after { beside + 1 } else { beside.checked_sub(1)? };
            return (other < items.len()).then_some(PermutationMove::Swap(at, other));
        }
        1..4 => {
            let [start, end] =
                [at.min(beside), at.max(beside)].map(|it| it + usize::from(is_after));
            return Some(PermutationMove::Reverse { start, end });
        }
        4..6 => (at, items.len().min(at + rng.heavy_tailed(LONGEST_RUN))),
        _ => ((at + 1).saturating_sub(rng.heavy_tailed(LONGEST_RUN)), at + 1),
    };
    let (gap, is_turned) = (beside + usize::from(is_after), (start == at) != is_after);
    let rotate = |[start, middle, end]: [usize; 3], reverse_first, reverse_second| {
        PermutationMove::Rotate { start, middle, end, reverse_first, reverse_second }
    };
    match gap {
        _ if gap > end => Some(rotate([start, end, gap], is_turned, false)),
        _ => (gap < start).then(|| rotate([gap, start, end], false, is_turned)),
    }
}
