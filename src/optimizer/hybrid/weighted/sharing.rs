//! Sharing a weighted annealing's draws among the kinds of move.

use crate::Rng;

/// About this share of the work ignores rewards.
const EXPLORATION: f64 = 0.2;

/// A batch counts as at least this share of a usual one, or a kind that never finds a move would be drawn most.
const SMALLEST_BATCH: f64 = 0.1;

/// What a batch leaves of its kind's earlier reward and work.
const MEMORY: f64 = 0.98;

/// The odds are reviewed after this many batches.
const BATCHES_PER_REVIEW: u32 = 16;

/// Draws each kind by its bias, and by its reward for each unit of work.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct Sharing {
    kinds: Vec<Kind>,
    until_review: u32,
}

#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
struct Kind {
    bias: f64,
    /// What its recent batches have earned, what they took, and how many they are.
    reward: f64,
    work: f64,
    batches: f64,
    /// The sum of the odds of this kind and of the earlier ones.
    threshold: f64,
}

impl Kind {
    fn merit(&self) -> f64 {
        self.bias * self.reward / self.work.max(1.0)
    }

    /// The work of one of its batches, once it has had any.
    fn batch_work(&self) -> Option<f64> {
        (self.batches > 0.0).then(|| self.work / self.batches)
    }
}

impl Sharing {
    pub fn new(biases: impl IntoIterator<Item = f64>) -> Self {
        let kinds = biases.into_iter().map(|bias| Kind { bias, ..Kind::default() });
        Self { kinds: kinds.collect(), until_review: 0 }
    }

    pub fn kinds(&self) -> usize {
        self.kinds.len()
    }

    /// The kind for the next batch.
    pub fn draw(&mut self, rng: &mut Rng) -> usize {
        if self.until_review == 0 {
            self.review();
        }
        self.until_review -= 1;
        let last = self.kinds.len() - 1;
        let draw = rng.unit() * self.kinds[last].threshold;
        self.kinds[..last].partition_point(|kind| kind.threshold <= draw)
    }

    /// Enters a batch of this `kind`.
    pub fn credit(&mut self, kind: usize, reward: f64, work: f64) {
        let kind = &mut self.kinds[kind];
        kind.reward = MEMORY * kind.reward + reward;
        kind.work = MEMORY * kind.work + work;
        kind.batches = MEMORY * kind.batches + 1.0;
    }

    fn review(&mut self) {
        self.until_review = BATCHES_PER_REVIEW;
        let biases: f64 = self.kinds.iter().map(|kind| kind.bias).sum();
        let merits: f64 = self.kinds.iter().map(Kind::merit).sum();
        let usual =
            self.kinds.iter().filter_map(Kind::batch_work).sum::<f64>() / self.kinds.len() as f64;
        let mut threshold = 0.0;
        for kind in &mut self.kinds {
            let earned = if merits > 0.0 { kind.merit() / merits } else { 0.0 };
            // A kind that is slow to price is explored less often, so that each takes the same time.
            let size = kind.batch_work().map_or(1.0, |work| (work / usual).max(SMALLEST_BATCH));
            threshold += EXPLORATION * kind.bias / biases / size + (1.0 - EXPLORATION) * earned;
            kind.threshold = threshold;
        }
    }
}
