//! Suggesting moves on partitions.

use super::suspects::pick_suspect;
use super::{Moves, Written, weighable};
use crate::model::Number;
use crate::model::derived::Prepared;
use crate::model::engine::lists::{ListEngine, ListLayout, ListNodes};
use crate::model::parts::Parts;
use crate::objective::{Offer, Request, Steering};
use crate::{PartitionMove, PartitionSpace, Rng};

pub struct PartitionMoves;

impl<'m, 'a: 'm, N: Number> Moves<'m, 'a, PartitionSpace, N> for PartitionMoves {
    type Nodes = ListNodes<'m, 'a, N>;

    fn offer(parts: &Parts<PartitionSpace, N>) -> Offer {
        Offer { size: parts.size, weighable: weighable(parts, false), ..Offer::default() }
    }

    fn new(_: &Prepared<ListLayout>, _: &[Vec<usize>], _: &Parts<PartitionSpace, N>) -> Self {
        Self
    }

    fn write(
        &mut self,
        steering: Option<&Steering>,
        engine: &mut ListEngine<'m, 'a, PartitionSpace, N>,
        point: &[Vec<usize>],
        step: &mut PartitionMove,
        rng: &mut Rng,
    ) -> Written {
        if steering.is_some_and(|steering| steering.request.get() != Request::Suggestion) {
            return Ok(false);
        }
        let place = pick_suspect(engine, point, rng).and_then(|(_, place)| place);
        Ok(place.is_some_and(|place| step.dislodge(point, place, rng)))
    }
}
