//! What one evaluator may spend.

use crate::optimizer::Budget;
use crate::search::termination::Patience;

#[derive(Clone, Copy, Debug)]
pub struct Allowance {
    /// The budget as the optimizer sees it before the evaluator's first evaluation.
    pub budget: Budget,
    /// The evaluation count that must not be passed.
    pub limit: u64,
    pub patience: Patience,
    /// The evaluation count before which the evaluator does not stall, however long ago it gained.
    pub grace: u64,
}

impl Allowance {
    /// The evaluation count at which the evaluator stalls, if it last gained at `gained_at`.
    pub fn stalls_at(&self, gained_at: u64) -> u64 {
        self.patience.runs_out(gained_at).max(self.grace)
    }

    /// The budget once the evaluator has `made` some evaluations.
    pub fn budget_after(&self, made: u64) -> Budget {
        let Budget { spent, left, .. } = self.budget;
        Budget {
            spent: spent + made,
            left: left.map(|left| left.saturating_sub(made)),
            ..self.budget
        }
    }

    /// An even share for the lane of this `index` among so many `lanes`, once the evaluator has `made`
    /// some evaluations and so brought the count to `now`.
    pub fn share(&self, index: u64, lanes: u64, made: u64, now: u64, gained_at: u64) -> Self {
        let part = |whole: u64| whole / lanes + u64::from(index < whole % lanes);
        let whole = self.budget_after(made);
        let budget = Budget {
            spent: part(whole.spent),
            left: whole.left.map(part),
            // The lanes are the parallel work, so each walks in the way that wastes least.
            batch: 1,
            // A lane goes on for too long to rest on a guess.
            is_small: whole.is_small && whole.left.is_some(),
        };
        Self {
            budget,
            limit: now + part(self.limit - now),
            patience: match self.patience {
                Patience::Fixed(limit) => Patience::Fixed(part(limit)),
                // No user has set this patience, so it is judged on all lanes together, once they are back.
                Patience::Growing(_) => Patience::Fixed(u64::MAX),
            },
            grace: now + part(self.stalls_at(gained_at).saturating_sub(now)),
        }
    }
}
