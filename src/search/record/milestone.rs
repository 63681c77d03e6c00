//! Telling whether a front still grows.

use crate::front::{Cloud, Scale};

/// How far outside the earlier front a new point counts, and the reference point, in its extents.
const MARGIN: f64 = 0.5;
const REFERENCE: f64 = 2.0;

/// Past this many objectives, a front is measured by its mean reach and not by its hypervolume.
const MOST_FOR_HYPERVOLUME: usize = 3;

/// The size that a front had after some evaluations, on its scale of that time.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct Milestone {
    pub evaluations: u64,
    scale: Scale,
    size: f64,
}

fn size(front: &Cloud, scale: &Scale) -> f64 {
    let (shares, reference) = (front.in_shares(scale, MARGIN), vec![REFERENCE; front.objectives]);
    if front.objectives > MOST_FOR_HYPERVOLUME {
        return shares.mean_reach(&reference);
    }
    shares.hypervolume(&reference, 0).value().unwrap_or(0.0)
}

impl Milestone {
    pub fn new(front: &Cloud, evaluations: u64) -> Self {
        let scale = front.scale();
        Self { evaluations, size: size(front, &scale), scale }
    }

    /// The share by which the front has grown since.
    pub fn growth(&self, front: &Cloud) -> f64 {
        // A checkpoint of release 0.2 holds a hypervolume here, which is more than any reach. The
        // search then goes on to a new milestone.
        if front.objectives > MOST_FOR_HYPERVOLUME && self.size > REFERENCE + MARGIN {
            return f64::INFINITY;
        }
        size(front, &self.scale) / self.size - 1.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A point for each objective, which is 0 in that one and 1 in the others.
    fn corners(objectives: usize) -> Cloud {
        let row = |best| (0..objectives).map(move |objective| f64::from(objective != best));
        Cloud { objectives, losses: (0..objectives).flat_map(row).collect() }
    }

    #[test]
    fn a_small_step_is_a_small_growth_in_any_number_of_objectives() {
        for objectives in [2, 3, 4, 32] {
            let mut front = corners(objectives);
            let milestone = Milestone::new(&front, 0);
            assert_eq!(milestone.growth(&front), 0.0);
            for loss in &mut front.losses {
                *loss -= 0.001;
            }
            assert!((0.0005..0.003).contains(&milestone.growth(&front)), "{objectives}");
        }
    }

    #[test]
    fn a_saved_hypervolume_of_many_objectives_does_not_stall_a_search() {
        let front = corners(4);
        let size = front.hypervolume(&[REFERENCE; 4], usize::MAX).value().unwrap();
        assert!(Milestone { size, ..Milestone::new(&front, 0) }.growth(&front) > 1.0);
    }
}
