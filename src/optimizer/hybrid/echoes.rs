//! Remembering which moves were bad.

/// The most moves that are remembered.
const MOST_ECHOES: usize = 1 << 17;

/// The low bits of an entry hold part of its key, and the rest the leading bits of its rise.
const TAG: u32 = (1 << 13) - 1;

/// How much worse each recent move was, to 1%, in a table where a newer key evicts an older.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Echoes(Vec<u32>);

impl Echoes {
    pub fn new(moves: usize) -> Self {
        Self(vec![0; moves.clamp(1, MOST_ECHOES)])
    }

    #[inline]
    fn locate(&self, key: u64) -> (usize, u32) {
        let hash = (key ^ key >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        ((((hash >> 32) * self.0.len() as u64) >> 32) as usize, (hash >> 19) as u32 & TAG)
    }

    #[inline]
    pub fn note(&mut self, key: u64, rise: f64) {
        let (index, tag) = self.locate(key);
        self.0[index] = (rise.to_bits() >> 31) as u32 & !TAG | tag;
    }

    /// The rise that was last noted for `key`, or 0.
    #[inline]
    pub fn recall(&self, key: u64) -> f64 {
        let (index, tag) = self.locate(key);
        let entry = self.0[index];
        if entry & TAG == tag { f64::from_bits(u64::from(entry & !TAG) << 31) } else { 0.0 }
    }
}
