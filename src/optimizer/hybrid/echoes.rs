//! Remembering how moves fared.

/// The most moves that are remembered.
const MOST_ECHOES: usize = 1 << 17;

/// An entry's low bits hold part of its key, and the rest the leading bits of its rise.
const TAG: u32 = (1 << 13) - 1;

/// In place of a rise, this marks a move that was accepted.
const ACCEPTED: u32 = !TAG;

/// How a move fared when it was last tried.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Echo {
    Accepted,
    /// It was worse by this much, to within 1%.
    Refused(f64),
}

/// The latest echo of each move, in a table where a newer key evicts an older.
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
        let index = ((hash >> 32) * self.0.len() as u64) >> 32;
        (index as usize, ((hash >> 19) as u32 & TAG).max(1))
    }

    #[inline]
    pub fn note(&mut self, key: u64, echo: Echo) {
        let (index, tag) = self.locate(key);
        self.0[index] = match echo {
            Echo::Accepted => ACCEPTED | tag,
            Echo::Refused(rise) => (rise.to_bits() >> 31) as u32 & !TAG | tag,
        };
    }

    #[inline]
    pub fn recall(&self, key: u64) -> Option<Echo> {
        let (index, tag) = self.locate(key);
        let entry = self.0[index];
        (entry & TAG == tag).then(|| match entry & !TAG {
            ACCEPTED => Echo::Accepted,
            rise => Echo::Refused(f64::from_bits(u64::from(rise) << 31)),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_echo_comes_back_at_any_scale_until_it_is_replaced() {
        let mut echoes = Echoes::new(64);
        assert_eq!(echoes.recall(0), None);
        for rise in [1e-300, 3.0, 1e300] {
            echoes.note(7, Echo::Refused(rise));
            assert!(
                matches!(echoes.recall(7), Some(Echo::Refused(heard)) if (heard / rise - 1.0).abs() < 0.01)
            );
        }
        echoes.note(7, Echo::Refused(f64::INFINITY));
        assert_eq!(echoes.recall(7), Some(Echo::Refused(f64::INFINITY)));
        echoes.note(7, Echo::Accepted);
        assert_eq!((echoes.recall(7), echoes.recall(8)), (Some(Echo::Accepted), None));
    }
}
