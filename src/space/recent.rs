//! Short lists of what was last seen.

/// Puts `value` first in `list`. If it is new there, the oldest entry makes way.
pub fn remember<T: Copy + PartialEq>(list: &mut [T], value: T) {
    let mut carried = value;
    for entry in list {
        carried = std::mem::replace(entry, carried);
        if carried == value {
            break;
        }
    }
}
