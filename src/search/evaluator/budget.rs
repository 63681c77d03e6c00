//! What one evaluator may spend.

use crate::optimizer::noise::Noise;
use crate::optimizer::race::Scenarios;
use crate::search::termination::Patience;

#[derive(Clone, Copy, Debug)]
pub struct Budget {
    /// The evaluations spent before this round, as the optimizer should see them.
    pub spent: u64,
    /// The evaluations left before this round, maybe estimated.
    pub left: Option<u64>,
    /// The evaluation count that must not be passed.
    pub limit: u64,
    pub patience: Patience,
    /// The evaluation count before which it does not stall, however long ago it gained.
    pub grace: u64,
    pub batch: usize,
    /// See [`Round::is_small`](crate::optimizer::Round::is_small).
    pub is_small: bool,
    /// Those over which an evaluation of a noisy objective is the mean.
    pub scenarios: Scenarios,
    pub noise: Noise,
}

impl Budget {
    /// The evaluation count at which it stalls, if it last gained at `gained_at`.
    #[inline]
    pub fn stalls_at(&self, gained_at: u64) -> u64 {
        self.patience.runs_out(gained_at).max(self.grace)
    }

    /// An even share for lane `index` of `lanes`, once this round has `made` some evaluations and
    /// so brought the count to `now`.
    pub fn share(&self, [index, lanes]: [u64; 2], made: u64, now: u64, gained_at: u64) -> Self {
        let part = |whole: u64| whole / lanes + u64::from(index < whole % lanes);
        Self {
            spent: part(self.spent + made),
            left: self.left.map(|left| part(left.saturating_sub(made))),
            limit: now + part(self.limit - now),
            patience: match self.patience {
                Patience::Fixed(limit) => Patience::Fixed(part(limit)),
                // No user has set it, so it is judged on all lanes together, once they are back.
                Patience::Growing(_) => Patience::Fixed(u64::MAX),
            },
            grace: now + part(self.stalls_at(gained_at).saturating_sub(now)),
            // The lanes are the parallel work, so each walks in the way that wastes least.
            batch: 1,
            // A lane goes on for too long to rest on a guess.
            is_small: self.is_small && self.left.is_some(),
            scenarios: self.scenarios,
            noise: self.noise,
        }
    }
}
