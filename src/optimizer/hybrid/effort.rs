//! How a phase earns its share of the budget.

/// The bounds on what a phase may spend, as multiples of the walk before it.
#[derive(Clone, Copy)]
pub struct Ratios {
    pub first: f64,
    pub least: f64,
    pub most: f64,
}

/// A phase's account. It earns evaluations as other phases walk, at a ratio that follows its success.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct Effort {
    /// What the phase earns for each evaluation of a walk.
    pub ratio: f64,
    /// The evaluations that the phase may still spend, or has overspent if this is negative.
    pub credit: f64,
}

impl Effort {
    pub fn new(ratios: Ratios) -> Self {
        Self { ratio: ratios.first, credit: 0.0 }
    }

    pub fn has_credit(&self) -> bool {
        self.credit > 0.0
    }

    /// Takes the phase's share of a walk that has made so many `evaluations`.
    pub fn earn(&mut self, evaluations: u64) {
        self.credit += self.ratio * evaluations as f64;
    }

    pub fn spend(&mut self, evaluations: f64) {
        self.credit -= evaluations;
    }

    /// Multiplies the ratio by `factor`, within these `ratios`.
    pub fn adjust(&mut self, factor: f64, ratios: Ratios) {
        self.ratio = (self.ratio * factor).clamp(ratios.least, ratios.most);
    }
}
