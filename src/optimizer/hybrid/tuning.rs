//! The self-tuning hybrid's lengths and rates, which depend on the shape of the space alone.

use super::constants::{
    annealing::*,
    descent::*,
    epoch::*,
    repair::OPENING,
    small::{MOST_RECALLED, TINY_SPACE},
};
use super::flight::{Annealing, Descent, Length};
use super::{BaGaHybrid, HybridPart};
use crate::SearchSpace;
use crate::optimizer::incumbent::neighbourhood;
use crate::optimizer::room_for;
use crate::space::Cardinality;

#[derive(Clone, Copy)]
pub(super) struct Tuning {
    pub size: u64,
    /// About how many moves lead from a point.
    pub moves: u64,
    distinct_items: u64,
    pub most_children: usize,
    /// Whether a variable has one move, as a bit has. A descent is then cheap, so restarts pay.
    pub binary: bool,
    /// Whether some variables are real, so that a descent has no natural end.
    pub continuous: bool,
    /// Whether the space has so few points that none is paid for twice, whatever the budget.
    pub is_tiny: bool,
    pub bats: usize,
    pub pulse_rate: f64,
    loudness: f64,
    switched_off: u32,
}

impl Tuning {
    pub fn new(settings: &BaGaHybrid, space: &impl SearchSpace) -> Self {
        let binary = space.branching() <= 1;
        Self {
            size: space.size().max(1) as u64,
            moves: neighbourhood(space),
            distinct_items: space.distinct_items() as u64,
            binary,
            continuous: space.cardinality() == Cardinality::INFINITE,
            is_tiny: space.cardinality().exact().is_some_and(|points| points <= TINY_SPACE),
            most_children: room_for(space).min(1_000),
            bats: settings.population.unwrap_or(room_for(space).min(if binary { 128 } else { 8 })),
            pulse_rate: settings.pulse_rate.unwrap_or(0.5),
            loudness: settings.loudness.unwrap_or(LOUDNESS[usize::from(!binary)]),
            switched_off: settings.switched_off,
        }
    }

    pub fn without(self, part: HybridPart) -> Self {
        Self { switched_off: self.switched_off | part.flag(), ..self }
    }

    pub fn louder(self, factor: f64) -> Self {
        Self { loudness: factor * self.loudness, ..self }
    }

    #[inline]
    pub fn uses(&self, part: HybridPart) -> bool {
        self.switched_off & part.flag() == 0
    }

    /// Whether every trial is to be kept, should the budget be small.
    pub fn may_recall(&self) -> bool {
        self.uses(HybridPart::Surrogate) && self.size <= MOST_RECALLED
    }

    /// The length of an epoch that `began` at so many evaluations: all that there are, unless those
    /// `left` are vast or unknown. Then each is longer than all before.
    pub fn epoch(&self, began: u64, spent: u64, left: Option<u64>) -> u64 {
        let usual = (FIRST_EPOCH.0 + FIRST_EPOCH.1 * self.size).max(2 * began);
        let all = left.map(|left| spent.saturating_add(left).saturating_sub(began));
        all.filter(|all| all / LAST_EPOCH <= usual).unwrap_or(usual).max(1)
    }

    /// The evaluations of so many sweeps.
    fn sweeps(&self, [binary, other]: [f64; 2]) -> u64 {
        (self.size as f64 * if self.binary { binary } else { other }).max(1.0) as u64
    }

    /// The first descent, which is all that an easy problem or a small budget needs. It is not
    /// left to crawl on if a model `can_repair`.
    pub fn opening(&self, left: Option<u64>, can_repair: bool) -> Descent {
        let share = |share: f64| left.map_or(u64::MAX, |left| (share * left as f64) as u64);
        let [least, most] = [SHORTEST_WINDOW, LONGEST_WINDOW].map(|sweeps| self.sweeps(sweeps));
        let window = share(WINDOW_SHARE).clamp(least, most);
        let on_plateau = share(WINDOW_SHARE).min((PLATEAU_WINDOW * window as f64) as u64);
        let allowance = self.sweeps([ALLOWANCE.0; 2]).min(share(ALLOWANCE.1));
        let window = [window, on_plateau.max(window)];
        let is_provisional = left.is_none();
        let longest = if can_repair { self.sweeps([OPENING; 2]) } else { u64::MAX };
        Descent { window, allowance, longest, is_provisional, ..Descent::default() }
    }

    pub fn restart(&self) -> Descent {
        Descent { window: [self.size; 2], longest: 2 * self.size, ..Descent::default() }
    }

    /// A descent that only lasts while it is converging, if the space is one where that can go on.
    pub fn polish(&self, left: Option<u64>, is_hasty: bool) -> Option<Descent> {
        let polish = left.map_or(u64::MAX, |left| (POLISH_SHARE * left as f64) as u64);
        let window = [self.sweeps([if is_hasty { HASTY_WINDOW } else { POLISH_WINDOW }; 2]); 2];
        self.continuous.then_some(Descent { window, polish, is_hasty, ..Descent::default() })
    }

    /// A descent between runs of covariance adaptation, to see whether single variables can gain.
    pub fn probe(&self) -> Descent {
        let window = [self.sweeps([PROBE_WINDOW; 2]); 2];
        Descent { window, longest: u64::MAX, ..Descent::default() }
    }

    pub fn final_descent(&self, is_hasty: bool) -> Descent {
        if let Some(polish) = self.polish(None, is_hasty) {
            return Descent { longest: u64::MAX, ..polish };
        }
        Descent { window: [self.size, 8 * self.size], longest: u64::MAX, ..Descent::default() }
    }

    /// Flights grow with the evaluations spent, until several would beat one longer one. Once what
    /// is `left` is little enough for one, a flight takes most of it, unless restarts are `paying`.
    pub fn flight_length(&self, spent: u64, left: Option<u64>, paying: bool) -> Length {
        let longest =
            (self.distinct_items.saturating_pow(4) / 20).max(self.sweeps([350.0, 1_000.0]));
        let length = (spent / 4).max(self.sweeps(SHORTEST)).min(longest);
        let Some(left) = left else { return Length::Evaluations(length) };
        let all = spent as f64 + left as f64;
        // On bits, short flights come first, so that restarts can show whether they pay.
        let is_early = self.binary && (spent + length) as f64 <= TRIAL_SHARE * all;
        if left / 2 > longest || ((is_early || paying) && 2 * length < left) {
            return Length::Evaluations(length);
        }
        Length::Leaving(RESERVE[usize::from(self.continuous)] * left as f64 / all)
    }

    /// The annealing of a flight, unless it is to be silent.
    pub fn annealing(&self, length: Length) -> Option<Annealing> {
        (self.loudness > 0.0).then_some(Annealing { loudness: self.loudness, length, done: 0.0 })
    }
}
