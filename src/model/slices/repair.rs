//! Searching by weighing up the places that stay broken.
//!
//! This is Morris's breakout method, focused on one broken place at a time as WalkSAT is. Weights
//! rise in small steps and are forgotten, so that they shake the walk without hiding the violation.
//! Whenever nothing is broken, a soft cost is lowered whatever that breaks.

use super::SlicePricer;
use super::suggest::Best;
use crate::Rng;
use crate::model::Number;
use crate::model::number::{HARD, Rank, SOFT};
use crate::model::spaces::SliceSpace;

/// What a place counts more for each time that it could not be mended at a gain.
const INCREMENT: f64 = 0.25;

/// The most variables that are tried `[for a broken place, for a lower soft cost]`, and the most
/// choices for one that is not tabulated.
const MOST_VARIABLES: [usize; 2] = [16, 32];
const MOST_CHOICES: u64 = 32;

/// No further variable is tried after so many such choices.
const MOST_TRIALS: usize = 256;

/// After so many places in a row that could only be mended at a loss, the last is mended anyway.
const PATIENCE: usize = 32;

/// What multiplies the weight of soft costs while `[something, nothing]` is broken, and its bounds
/// as multiples of the weight at which the last move to lower them broke even.
const SOFT_STEP: [f64; 2] = [0.9995, 1.01];
const SOFT_BOUNDS: [f64; 2] = [0.1, 1e3];

#[derive(Default)]
pub struct Weights {
    /// Each place's increments; empty until a repair begins.
    pub of_place: Vec<u32>,
    /// The place of each increment.
    increments: Vec<u32>,
    /// How many increments are due to be forgotten.
    due: f64,
    of_soft: f64,
}

/// A variable, a choice for it, and the change in weighted violation and in soft cost.
type Candidate = (usize, i64, Rank);

impl<S: SliceSpace, N: Number> SlicePricer<'_, '_, S, N> {
    /// An increment lasts for about as many later ones as `memory` says.
    pub(super) fn write_repair(
        &mut self,
        point: &S::Point,
        memory: u32,
        step: &mut S::Move,
        rng: &mut Rng,
    ) -> Option<bool> {
        if self.weights.of_place.is_empty() {
            self.weights.of_place = vec![0; self.layout.places];
            self.gains.weighted = vec![0.0; self.layout.tables.gains];
        }
        for patience in (0..PATIENCE).rev() {
            let (mut best, mut trials) = (Best::default(), 0);
            let Some(blamed) = self.pick_broken(HARD, point, rng) else {
                return self.lower_soft_cost(point, step, rng);
            };
            let (is_clash, slots) = (blamed.place >= self.layout.totals, blamed.variables.len());
            for nth in 0..if is_clash { 2 } else { slots.min(MOST_VARIABLES[HARD]) } {
                let variable = match is_clash || slots > MOST_VARIABLES[HARD] {
                    true => self.implicate(blamed, nth == 0, point, rng)?,
                    false => blamed.variables[nth] as usize,
                };
                trials +=
                    self.offer_choices(variable, f64::INFINITY, &mut best, point, step, rng)?;
                if trials >= MOST_TRIALS {
                    break;
                }
            }
            self.weights.of_soft *= SOFT_STEP[HARD];
            if best.rank[0] >= 0.0 {
                self.weigh_up(blamed.weight, memory, rng);
            }
            if let Some((variable, choice, _)) =
                best.item.filter(|_| best.rank[0] <= 0.0 || patience == 0)
            {
                S::choose(variable, choice, step);
                return Some(true);
            }
        }
        // What is broken has no variable that can change.
        self.write_any(point, step, rng)
    }

    fn write_any(&self, point: &S::Point, step: &mut S::Move, rng: &mut Rng) -> Option<bool> {
        self.parts.space.draw_move(point, step, rng);
        Some(true)
    }

    fn lower_soft_cost(
        &mut self,
        point: &S::Point,
        step: &mut S::Move,
        rng: &mut Rng,
    ) -> Option<bool> {
        let (mut best, mut trials) = (Best::default(), 0);
        for _ in 0..MOST_VARIABLES[SOFT].min(point.len()) {
            let variable =
                self.pick_suspect(SOFT, point, rng).unwrap_or_else(|| rng.below(point.len()));
            trials += self.offer_choices(variable, 0.0, &mut best, point, step, rng)?;
            if trials >= MOST_TRIALS {
                break;
            }
        }
        let Some((variable, choice, [hard, soft])) = best.item else {
            return self.write_any(point, step, rng);
        };
        if hard > 0.0 {
            let [least, most] = SOFT_BOUNDS.map(|bound| bound * hard / -soft);
            self.weights.of_soft = (self.weights.of_soft * SOFT_STEP[SOFT]).max(least).min(most);
        }
        S::choose(variable, choice, step);
        Some(true)
    }

    /// Offers the choices for `variable` that change the soft cost by less than `limit`, and says how
    /// many it had to price.
    fn offer_choices(
        &mut self,
        variable: usize,
        limit: f64,
        best: &mut Best<Candidate>,
        point: &S::Point,
        step: &mut S::Move,
        rng: &mut Rng,
    ) -> Option<usize> {
        let (row, of_soft) = (self.layout.tables.row(variable), self.weights.of_soft);
        let mut offer = |it: &Self, choice, [hard, soft]: Rank, mut weighted, rng: &mut Rng| {
            if let Some(row) = row {
                let now = row.at(S::number(point[variable]));
                weighted += it.gains.weighted[row.at(choice)] - it.gains.weighted[now];
            }
            let hard = hard + INCREMENT * weighted;
            if soft < limit {
                best.offer([hard + of_soft * soft, 0.0], (variable, choice, [hard, soft]), rng);
            }
        };
        if self.layout.is_tabulated(variable) {
            self.visit_row(point, variable, |choice, change| offer(self, choice, change, 0.0, rng));
            return Some(0);
        }
        let (low, high) = self.parts.space.choices(variable);
        let others = high.abs_diff(low).min(MOST_CHOICES - 1);
        for nth in 0..=others {
            let choice = match high.abs_diff(low) < MOST_CHOICES {
                true => Some(low + nth as i64).filter(|&it| Self::is_change(point, variable, it)),
                false => self.draw_choice(point, variable, rng),
            };
            let Some(choice) = choice else { continue };
            S::choose(variable, choice, step);
            let (change, weighted) = self.weigh(point, step)?;
            offer(self, choice, change.rank(self.direction), weighted, rng);
        }
        Some(others as usize)
    }

    fn weigh_up(&mut self, place: usize, memory: u32, rng: &mut Rng) {
        let Self {
            weights: Weights { of_place, increments, due, .. }, gains, layout, parts, ..
        } = self;
        let mut reweigh = |place: usize, change: i32| {
            of_place[place] = of_place[place].wrapping_add_signed(change);
            if let Some(term) = layout.tables.terms.get(place) {
                gains.reweigh(
                    place,
                    parts.variables(&parts.all[term.part as usize]),
                    change.into(),
                );
            }
        };
        reweigh(place, 1);
        increments.push(place as u32);
        *due += increments.len() as f64 / f64::from(memory.max(2));
        while *due >= 1.0 && !increments.is_empty() {
            reweigh(increments.swap_remove(rng.below(increments.len())) as usize, -1);
            *due -= 1.0;
        }
    }
}
