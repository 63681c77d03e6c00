//! A move on an order, as changes to its positions.

use std::ops::Range;

use crate::PermutationMove;

/// Positions that stay together, and whether they are turned round.
type Run = (Range<usize>, bool);

/// The positions that `step` rewrites, and the runs that it fills them with.
#[inline]
pub fn runs(step: PermutationMove) -> (Range<usize>, impl Iterator<Item = Run> + Clone) {
    let none = || (0..0, false);
    let (span, runs) = match step {
        PermutationMove::Swap(a, b) if a == b => (0..0, [none(), none(), none()]),
        PermutationMove::Swap(a, b) => {
            let (a, b) = (a.min(b), a.max(b));
            (a..b + 1, [(b..b + 1, false), (a + 1..b, false), (a..a + 1, false)])
        }
        PermutationMove::Reverse { start, end } => {
            (start..end, [(start..end, true), none(), none()])
        }
        PermutationMove::Rotate { start, middle, end, reverse_first, reverse_second } => {
            (start..end, [(middle..end, reverse_second), (start..middle, reverse_first), none()])
        }
    };
    (span, runs.into_iter().filter(|(run, _)| !run.is_empty()))
}

#[inline]
pub fn visit_edits(items: &[usize], step: PermutationMove, mut visit: impl FnMut(usize, usize)) {
    if let PermutationMove::Swap(a, b) = step {
        return [(a, b), (b, a)]
            .into_iter()
            .filter(|_| a != b)
            .for_each(|(to, from)| visit(to, items[from]));
    }
    let (mut span, runs) = runs(step);
    for (run, is_turned) in runs {
        for (from, to) in run.clone().zip(&mut span) {
            visit(to, items[if is_turned { run.start + run.end - 1 - from } else { from }]);
        }
    }
}
