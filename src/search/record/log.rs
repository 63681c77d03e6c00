//! The log of evaluations.

use std::sync::Arc;

use crate::{Cost, Point, Solution};

/// The known starts, and then the evaluations in order until there is no room for more.
///
/// Earlier rounds are shared between copies, as ask and tell copies a record often.
pub struct EvaluationLog<P: ?Sized + Point, C> {
    known: Arc<Vec<Solution<P, C>>>,
    earlier_rounds: Vec<Arc<Vec<Solution<P, C>>>>,
    this_round: Vec<Solution<P, C>>,
    /// How many more entries it may take.
    room: usize,
    /// The evaluations that came after it was full.
    unlogged: u64,
}

impl<P: ?Sized + Point, C: Cost> EvaluationLog<P, C> {
    pub fn new(room: usize) -> Self {
        Self {
            known: Arc::default(),
            earlier_rounds: Vec::new(),
            this_round: Vec::new(),
            room,
            unlogged: 0,
        }
    }

    /// A log that holds these entries, however many, and that was made with this `room`.
    #[cfg(feature = "checkpoint")]
    pub fn holding(
        known: Vec<Solution<P, C>>,
        evaluations: Vec<Solution<P, C>>,
        unlogged: u64,
        room: usize,
    ) -> Self {
        let room =
            if unlogged > 0 { 0 } else { room.saturating_sub(known.len() + evaluations.len()) };
        Self {
            known: Arc::new(known),
            earlier_rounds: vec![Arc::new(evaluations)],
            this_round: Vec::new(),
            room,
            unlogged,
        }
    }

    /// The log as it was when it had so many `known` starts, and before its `latest` evaluations.
    #[cfg(feature = "checkpoint")]
    pub fn rewound(&self, known: usize, latest: u64, room: usize) -> Self {
        let made = (self.evaluations().count() as u64 + self.unlogged).saturating_sub(latest);
        let evaluations = Vec::from_iter(self.evaluations().take(made as usize).cloned());
        let unlogged = made - evaluations.len() as u64;
        Self::holding(self.known.iter().take(known).cloned().collect(), evaluations, unlogged, room)
    }

    pub fn known(&self) -> &[Solution<P, C>] {
        &self.known
    }

    pub fn evaluations(&self) -> impl Iterator<Item = &Solution<P, C>> {
        self.earlier_rounds.iter().flat_map(|round| round.iter()).chain(&self.this_round)
    }

    /// The known starts, and then the evaluations.
    pub fn entries(&self) -> Vec<Solution<P, C>> {
        let mut entries = self.known.to_vec();
        entries.extend(self.evaluations().cloned());
        entries
    }

    pub fn unlogged(&self) -> u64 {
        self.unlogged
    }

    pub fn has_room(&self) -> bool {
        self.room > 0
    }

    /// Takes as many of these `starts` as there is room for.
    pub fn add_known(&mut self, starts: &[Solution<P, C>]) {
        let fitting = &starts[..starts.len().min(self.room)];
        let mut known = self.known.to_vec();
        known.extend_from_slice(fitting);
        self.known = Arc::new(known);
        self.room -= fitting.len();
    }

    /// Takes an evaluation, which is built only if there is room for it.
    #[cold]
    pub fn push(&mut self, evaluation: impl FnOnce() -> Solution<P, C>) {
        if self.has_room() {
            self.this_round.push(evaluation());
            self.room -= 1;
        } else {
            self.skip();
        }
    }

    /// Counts an evaluation for which there is no room.
    pub fn skip(&mut self) {
        self.unlogged += 1;
    }

    /// An empty log with the room that this one has left.
    pub fn fork(&self) -> Self {
        Self::new(self.room)
    }

    /// Leaves it the room of one of so many `lanes`, which fill their logs at the same time.
    pub fn share_room(&mut self, lanes: usize) {
        self.room = self.room.div_ceil(lanes);
    }

    /// Adds a fork. Nothing follows an evaluation that was left out, so the log has no holes.
    pub fn append(&mut self, later: Self) {
        let mut length = later.this_round.len();
        for round in &later.earlier_rounds {
            length += round.len();
        }
        if self.unlogged > 0 {
            self.unlogged += length as u64 + later.unlogged;
            return;
        }
        if !later.known.is_empty() {
            self.add_known(&later.known);
        }
        self.room = if later.unlogged > 0 { 0 } else { self.room.saturating_sub(length) };
        self.unlogged = later.unlogged;
        let ours = std::mem::take(&mut self.this_round);
        self.push_round(ours);
        self.earlier_rounds.extend_from_slice(&later.earlier_rounds);
        self.push_round(later.this_round);
    }

    fn push_round(&mut self, round: Vec<Solution<P, C>>) {
        if !round.is_empty() {
            self.earlier_rounds.push(Arc::new(round));
        }
    }
}

impl<P: ?Sized + Point, C: Clone> Clone for EvaluationLog<P, C> {
    fn clone(&self) -> Self {
        Self {
            known: Arc::clone(&self.known),
            earlier_rounds: self.earlier_rounds.clone(),
            this_round: self.this_round.clone(),
            ..*self
        }
    }
}
