//! Short lists of what was last seen.

/// Puts `value` first in `list`. If it is new there, the oldest entry makes way.
#[inline]
pub fn remember<T: Copy + PartialEq, const N: usize>(list: &mut [T; N], value: T) {
    // These loops have no early exit, which would be hard to predict.
    let old = *list;
    let mut matches = 1_u32 << (N - 1);
    for (index, entry) in old.iter().enumerate() {
        matches |= u32::from(*entry == value) << index;
    }
    let leaving = matches.trailing_zeros() as usize;
    for index in 1..N {
        list[index] = old[index - usize::from(index <= leaving)];
    }
    list[0] = value;
}
