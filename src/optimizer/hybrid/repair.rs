//! Repairs: walks that a model leads, by weighing up the rules that stay broken.

use super::Tuning;
use super::constants::repair::*;
use super::flight::{Length, share_used};
use crate::optimizer::{Halt, MoveCounts, Proposal, Round, Walker};
use crate::{Cost, Point, Rng, Score, SearchSpace, Solution};

/// Repairs take turns with flights until a flight gains about as much on a feasible point as the
/// last repair did. Where hard rules are so tight that an annealing freezes, none does.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Repairs<Bat> {
    current: Option<Repair<Bat>>,
    count: u32,
    /// What the last one gained once it was feasible.
    gained: f64,
    /// Whether one has had a feasible point to work on, and whether they have since had their last turn.
    are_tried: bool,
    are_over: bool,
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
struct Repair<Bat> {
    position: Bat,
    best: Bat,
    memory: u32,
    /// Its evaluations: so far, the most with no gain, and by which it needs one.
    made: u64,
    patience: u64,
    due: u64,
    /// The share of the budget at which it ends. Its steps are slow, so a count would not do.
    until: f64,
}

impl<Bat> Default for Repairs<Bat> {
    fn default() -> Self {
        Self { current: None, count: 0, gained: 0.0, are_tried: false, are_over: false }
    }
}

impl<P: ?Sized + Point, C: Cost> Repairs<Solution<P, C>> {
    /// The best point of the one under way.
    pub fn best(&self) -> Option<&Solution<P, C>> {
        self.current.as_ref().map(|repair| &repair.best)
    }

    /// Begins one from the `best` bat if it is their turn, after a flight that made this `gain`.
    pub fn flight_ended(
        &mut self,
        best: &Solution<P, C>,
        gain: f64,
        tuning: &Tuning,
        used: Option<f64>,
    ) {
        self.are_over |= self.are_tried && gain > RIVAL * self.gained;
        if self.are_over {
            return;
        }
        // No one memory suits all problems, so they take turns.
        let (turn, lap) =
            (self.count as usize % MEMORIES.len(), self.count / MEMORIES.len() as u32);
        let memory = (MEMORIES[turn] * tuning.size as f64).max(LEAST_MEMORY) as u32;
        let sweeps = PATIENCE[usize::from(used.is_none() && is_feasible(best))];
        let patience = (sweeps * tuning.size as f64 * libm::pow(2.0, lap.into())) as u64;
        let until = used.map_or(1.0, |used| used + SHARE * (1.0 - used));
        let (position, best) = (best.clone(), best.clone());
        self.current =
            Some(Repair { position, best, memory, made: 0, patience, due: patience, until });
        (self.count, self.gained) = (self.count + 1, 0.0);
    }

    /// The length of the next flight, which would be the `usual` one, or at least a `short` one.
    pub fn flight_length(&self, [usual, short]: [Length; 2], used: Option<f64>) -> Length {
        // An island's estimate of what is left may run out early.
        let used = used.unwrap_or(0.0).min(0.99);
        match usual {
            _ if self.count == 0 => usual,
            // If no point is feasible, a long last flight finds the least violation.
            _ if !self.are_tried && used < 1.0 - LAST_FLIGHT => short,
            Length::Leaving(_) if self.are_tried && !self.are_over => {
                Length::Between(used, (used + TRIAL.max(TRIAL_GROWTH * used)).min(1.0))
            }
            Length::Leaving(share) => Length::Between(used, 1.0 - share),
            _ => usual,
        }
    }

    /// Plays one round of the repair under way, and returns its best point if that was its last.
    pub fn advance<S: SearchSpace<Point = P>>(
        &mut self,
        space: &S,
        round: &mut impl Round<S, C>,
        rng: &mut Rng,
    ) -> Result<Option<Solution<P, C>>, Halt> {
        let Some(repair) = &mut self.current else { return Ok(None) };
        // The weights start afresh in each round, so rounds grow.
        let longest = round.stride().max(LONGEST_ROUND);
        let steps = (repair.made / 2 + FIRST_ROUND * space.size() as u64).min(longest);
        let counts = vec![MoveCounts::default(); space.move_kinds() + 1];
        let (mut walker, began) = (Follower { memory: repair.memory, counts }, round.spent());
        let walked = round.walk(&repair.position, steps, &mut walker, rng)?;
        (repair.position, repair.made) = (walked.end, repair.made + round.spent() - began);
        if walked.best.score() < repair.best.score() {
            if is_feasible(&repair.best) {
                self.gained += walked.best.score().gap(repair.best.score()).size;
            }
            repair.best = walked.best;
            repair.due = repair.made.saturating_add(repair.patience.max(repair.made));
        }
        let used = share_used(round);
        if !self.are_tried && is_feasible(&repair.best) {
            self.are_tried = true;
            repair.until = repair.until.min(used.unwrap_or(0.0) + TRIAL);
        }
        let is_over = repair.made >= repair.due || used.is_some_and(|used| used >= repair.until);
        // A search with no budget is to end soon, so it does not go on with slow steps that gain nothing.
        self.are_over |=
            is_over && self.are_tried && used.is_none() && repair.due == repair.patience;
        Ok(self.current.take_if(|_| is_over).map(|repair| repair.best))
    }
}

fn is_feasible<P: ?Sized + Point, C: Cost>(bat: &Solution<P, C>) -> bool {
    bat.score().cost().is_some_and(C::is_feasible)
}

/// Takes every move that the model picks.
struct Follower {
    memory: u32,
    counts: Vec<MoveCounts>,
}

impl<S: SearchSpace, C: Cost> Walker<S, C> for Follower {
    #[inline]
    fn propose(&mut self, _: usize, _: &S::Point, _: &mut S::Move, _: &mut Rng) -> Proposal {
        Proposal::Repair
    }

    fn repair_memory(&self) -> u32 {
        self.memory
    }

    #[inline]
    fn choose(
        &mut self,
        _: &S::Point,
        current: &Score<C>,
        _: &[S::Move],
        scores: &[Score<C>],
        _: &mut Rng,
    ) -> Option<usize> {
        let suggested = self.counts.last_mut()?;
        (suggested.tried, suggested.accepted) = (suggested.tried + 1, suggested.accepted + 1);
        suggested.gained += u64::from(scores[0] < *current);
        Some(0)
    }

    fn moves(&self) -> &[MoveCounts] {
        &self.counts
    }
}
