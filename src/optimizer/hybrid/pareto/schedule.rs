//! Sharing the budget among the stages of a search for a front.

use super::super::Tuning;
use super::super::constants::front::*;

/// What a stretch of the budget is spent on.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub enum Stage {
    /// On reals, minimising the sum of all objectives by descents alone. If the variables are
    /// loosely coupled, that finds the right basin of each sooner than the whole colony does.
    Descents,
    /// Minimising that sum by every means.
    #[default]
    Centre,
    /// Minimising one objective.
    End(usize),
    /// Among many objectives, minimising all but one; or, past the last, the worst of them all.
    /// Random weights hardly ever lead to those places.
    AllBut(usize),
    /// A flight for other weights: 0 for a quiet one, and 1 for a loud one.
    Flight(usize),
    /// A search for other weights from a new sample, when nothing near the front adds to it.
    Restart,
    Filling,
}

/// An *epoch* goes from the centre and the ends, through flights, to filling. It is all of the
/// budget, unless that is vast or unknown; then each is longer than all before.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct Schedule {
    pub stage: Stage,
    /// The evaluations at which the epoch and the stage began, and the epoch's own.
    epoch_began: u64,
    began: u64,
    length: f64,
    /// The share of the epoch at which the stage ends, as a time limit gives no exact count.
    until: f64,
    /// How much the front has grown in this stage.
    pub growth: f64,
    /// Its recent growth for each evaluation: by each kind of flight that has been tried, and by filling.
    flight_rates: [Option<f64>; 2],
    filling_rate: f64,
    /// The stages in a row, restarts aside, in which the front has not grown.
    fruitless: u32,
}

impl Schedule {
    /// Plans the epoch afresh, by what is `left` after so many evaluations `spent`.
    pub fn plan(&mut self, tuning: &Tuning, spent: u64, left: Option<u64>) {
        self.length = tuning.epoch(self.epoch_began, spent, left) as f64;
    }

    fn used(&self, spent: u64) -> f64 {
        spent.saturating_sub(self.epoch_began) as f64 / self.length
    }

    pub fn is_epoch_over(&self, spent: u64) -> bool {
        self.used(spent) >= 1.0
    }

    /// The evaluations at which the stage begins and ends.
    pub fn span(&self) -> [u64; 2] {
        [self.began, self.epoch_began + (self.until.min(1.0) * self.length) as u64]
    }

    /// Whether a search of the centre on reals, which last gained at `gained_at`, has had its chance.
    pub fn has_converged(&self, spent: u64, gained_at: u64) -> bool {
        let made = |at: u64| at.saturating_sub(self.began) as f64;
        let least = LEAST_CENTRE[usize::from(self.stage == Stage::Centre)] * self.length;
        made(spent) > least + PATIENCE * made(gained_at)
    }

    /// Begins an epoch. While no point is feasible, its first stage is as long as the search so far.
    pub fn begin_epoch(
        &mut self,
        tuning: &Tuning,
        spent: u64,
        left: Option<u64>,
        seeks_feasible: bool,
    ) {
        (self.epoch_began, self.began, self.growth) = (spent, spent, 0.0);
        self.plan(tuning, spent, left);
        let centre = CENTRE[usize::from(tuning.continuous)];
        (self.stage, self.until) = match tuning.continuous {
            _ if seeks_feasible => (Stage::Centre, centre.max(spent as f64 / self.length)),
            true => (Stage::Descents, DESCENTS),
            false => (Stage::Centre, centre),
        };
    }

    /// Goes on to the next stage.
    pub fn advance(&mut self, tuning: &Tuning, spent: u64, objectives: usize) {
        self.note_rate(spent);
        let (used, reals) = (self.used(spent), usize::from(tuning.continuous));
        let [quiet, loud] = self.flight_rates.map(|rate| rate.unwrap_or(f64::INFINITY));
        let is_loud =
            loud > quiet && STAGE[reals] * self.length >= LOUD_TRIES * tuning.moves as f64;
        let flights_pay = FLIGHT_BIAS * if is_loud { loud } else { quiet } >= self.filling_rate;
        let each_end = ENDS[reals] / objectives as f64;
        let (stage, share) = match self.stage {
            Stage::Descents => (Stage::Centre, CENTRE[reals]),
            Stage::Centre => (Stage::End(0), each_end),
            Stage::End(end) if end + 1 < objectives => (Stage::End(end + 1), each_end),
            Stage::End(_) if objectives >= MANY => (Stage::AllBut(0), each_end),
            Stage::AllBut(spared) if spared + 1 < objectives => {
                (Stage::AllBut(spared + 1), each_end)
            }
            Stage::AllBut(spared) if spared < objectives => (Stage::AllBut(objectives), MIDDLE),
            Stage::Flight(_) | Stage::Filling if self.fruitless >= FRUITLESS => {
                (Stage::Restart, RESTART)
            }
            _ if used < BEFORE_FILLING[reals] || flights_pay && used < 1.0 - ONLY_FILLING => {
                (Stage::Flight(is_loud.into()), STAGE[reals])
            }
            _ => (Stage::Filling, STAGE[reals]),
        };
        (self.stage, self.began, self.until) = (stage, spent, used + share);
    }

    fn note_rate(&mut self, spent: u64) {
        let rate =
            std::mem::take(&mut self.growth) / spent.saturating_sub(self.began).max(1) as f64;
        if self.stage != Stage::Restart {
            self.fruitless = if rate > 0.0 { 0 } else { self.fruitless.saturating_add(1) };
        }
        match self.stage {
            Stage::Filling => self.filling_rate = rate,
            // A new point on the front is new work for filling.
            _ => self.filling_rate += SPILL * rate,
        }
        if let Stage::Flight(kind) = self.stage {
            let last = self.flight_rates[kind].unwrap_or(rate);
            self.flight_rates[kind] = Some(last + RECENCY * (rate - last));
        }
    }
}
