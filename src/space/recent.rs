//! Short lists of what was last seen.

/// Puts `value` first in `list`. If it is new there, the oldest entry makes way.
#[inline]
pub fn remember<T: Copy + PartialEq, const N: usize>(list: &mut [T; N], value: T) {
    // This has no early exit, which would be hard to predict.
    let (mut carried, mut has_met) = (value, false);
    for entry in list {
        let old = *entry;
        *entry = std::hint::select_unpredictable(has_met, old, carried);
        has_met |= old == value;
        carried = old;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_new_value_pushes_the_oldest_out() {
        let mut list = [1, 2, 3, 4];
        remember(&mut list, 3);
        assert_eq!(list, [3, 1, 2, 4]);
        remember(&mut list, 9);
        assert_eq!(list, [9, 3, 1, 2]);
    }
}
