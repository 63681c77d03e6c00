//! How the best cost improved.

/// A new best cost, and when it was found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Improvement<C> {
    /// The evaluations made, including the one that found it.
    pub evaluations: u64,
    /// The new best cost.
    pub cost: C,
}

/// Appends `improvement`, in place of the last one if both fall in the same 32nd of a doubling
/// of the evaluations. That caps a history at 2,000 entries, evenly spread on a log scale.
pub fn append<C>(history: &mut Vec<Improvement<C>>, improvement: Improvement<C>) {
    let dropped_bits = improvement.evaluations.max(1).ilog2().saturating_sub(5);
    match history.last_mut() {
        Some(last) if (last.evaluations ^ improvement.evaluations) >> dropped_bits == 0 => {
            *last = improvement;
        }
        _ => history.push(improvement),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_history_keeps_early_detail_and_the_latest_entry_within_its_cap() {
        let mut history = Vec::new();
        for evaluations in 1..=1_000_000 {
            append(&mut history, Improvement { evaluations, cost: () });
        }
        assert!(history.iter().map(|entry| entry.evaluations).take(63).eq(1..=63));
        assert_eq!(history.last().unwrap().evaluations, 1_000_000);
        assert!(history.len() < 32 * 17);
    }
}
