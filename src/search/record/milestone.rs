//! Telling whether a front still grows.

use crate::front::{Cloud, Scale};

/// How far outside the earlier front a new point counts, and the reference point, in its extents.
const MARGIN: f64 = 0.5;
const REFERENCE: f64 = 2.0;

/// The hypervolume that a front had after some evaluations, on its scale of that time.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct Milestone {
    pub evaluations: u64,
    scale: Scale,
    volume: f64,
}

fn volume(front: &Cloud, scale: &Scale) -> f64 {
    front.in_shares(scale, MARGIN).hypervolume(&vec![REFERENCE; front.objectives], 0)
}

impl Milestone {
    pub fn new(front: &Cloud, evaluations: u64) -> Self {
        let scale = front.scale();
        Self { evaluations, volume: volume(front, &scale), scale }
    }

    /// The share by which the hypervolume has grown since.
    pub fn growth(&self, front: &Cloud) -> f64 {
        volume(front, &self.scale) / self.volume - 1.0
    }
}
