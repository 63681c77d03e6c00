//! Tables of seeded results. A change to a row needs a new minor version.

use std::fmt::Debug;

/// Eight hex digits that stand for the debug form of `result`.
pub fn digest(result: impl Debug) -> String {
    let mix = |hash: u32, byte| (hash ^ u32::from(byte)).wrapping_mul(0x9e37_79b1).rotate_left(13);
    format!("{:08x}", format!("{result:?}").bytes().fold(0, mix))
}

/// Fails with the rows that are not as `pinned`, ready to be pasted into its file.
#[track_caller]
pub fn assert_pinned(rows: &[String], pinned: &str) {
    let changed: Vec<_> =
        rows.iter().filter(|row| !pinned.lines().any(|pin| pin == *row)).collect();
    assert!(
        changed.is_empty(),
        "new results:\n{}",
        changed.iter().fold(String::new(), |all, row| all + row + "\n")
    );
}
