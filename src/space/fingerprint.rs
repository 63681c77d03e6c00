//! Hashing points, alike on every platform.

use std::fmt::{self, Debug, Write};

const START: u64 = 0x243f_6a88_85a3_08d3;

fn mix(hash: u64, word: u64) -> u64 {
    let product = u128::from(hash ^ word) * 0x9e37_79b9_7f4a_7c15;
    (product >> 64) as u64 ^ product as u64
}

/// A hash of `words`. Checkpoints name some spaces by it, so it must never change.
pub(crate) fn hash_words(words: impl IntoIterator<Item = u64>) -> u64 {
    words.into_iter().fold(START, mix)
}

/// A hash of the debug form of `value`.
pub(super) fn hash_debug(value: &(impl Debug + ?Sized)) -> u64 {
    struct Hasher(u64);
    impl Write for Hasher {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            self.0 = text.bytes().map(u64::from).fold(self.0, mix);
            Ok(())
        }
    }
    let mut hasher = Hasher(START);
    // What was written before an error is as good a hash as any.
    let _ = write!(hasher, "{value:?}");
    hasher.0
}

/// The name of a type without its path and parameters, whose spelling varies with the compiler.
pub(crate) fn bare_name<T: ?Sized>() -> &'static str {
    let path = std::any::type_name::<T>().split('<').next().unwrap_or_default();
    path.rsplit("::").next().unwrap_or_default()
}

/// A well-spread number for `value`, so that sums of them tell sets apart.
pub(super) fn scramble(value: usize) -> u64 {
    let spread = (value as isize as u64).wrapping_add(2).wrapping_mul(0xd6e8_feb8_6659_fd93);
    (spread ^ spread >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn short_bit_strings_all_hash_apart() {
        let hashes = (0..1u64 << 14).map(|bits| hash_words((0..14).map(|at| bits >> at & 1)));
        assert_eq!(hashes.collect::<std::collections::HashSet<_>>().len(), 1 << 14);
        assert_ne!(hash_debug(&[1, 23]), hash_debug(&[12, 3]));
    }

    #[test]
    fn a_bare_name_has_no_path_and_no_parameters() {
        assert_eq!(bare_name::<Vec<std::time::Duration>>(), "Vec");
    }
}
