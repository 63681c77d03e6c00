//! Remembering how moves fared.

/// The most moves that are remembered.
const MOST_MOVES: usize = 1 << 17;

/// An entry's low bits hold part of its key, and the rest the leading bits of its rise.
const TAG: u32 = (1 << 13) - 1;

/// The rise for which each move was last refused, to within 1%, or 0 if it was accepted. A newer
/// key evicts an older.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct MoveCache(Vec<u32>);

impl MoveCache {
    pub fn new(moves: usize) -> Self {
        Self(vec![0; moves.clamp(1, MOST_MOVES)])
    }

    #[inline]
    fn locate(&self, key: u64) -> (usize, u32) {
        let hash = (key ^ key >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let index = ((hash >> 32) * self.0.len() as u64) >> 32;
        (index as usize, ((hash >> 19) as u32 & TAG).max(1))
    }

    #[inline]
    pub fn note(&mut self, key: u64, rise: f64) {
        let (index, tag) = self.locate(key);
        self.0[index] = (rise.to_bits() >> 31) as u32 & !TAG | tag;
    }

    /// The rise of the move with this `key`, or 0 if it is not known.
    #[inline]
    pub fn recall(&self, key: u64) -> f64 {
        let (index, tag) = self.locate(key);
        let entry = self.0[index];
        let rise = std::hint::select_unpredictable(entry & TAG == tag, entry & !TAG, 0);
        f64::from_bits(u64::from(rise) << 31)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rise_comes_back_at_any_scale_until_it_is_replaced() {
        let mut move_cache = MoveCache::new(64);
        for rise in [1e-300, 3.0, 1e300, f64::INFINITY, 0.0] {
            move_cache.note(7, rise);
            assert!((0.99 * rise..=rise).contains(&move_cache.recall(7)));
        }
        move_cache.note(7, 3.0);
        assert_eq!([0, 8].map(|key| move_cache.recall(key)), [0.0; 2]);
    }
}
