//! Suggesting moves on lists and partitions.

mod rebuild;

use std::sync::Arc;

use super::{Moves, Written, weighable};
use crate::model::Number;
use crate::model::derived::Prepared;
use crate::model::engine::lists::loads::Tally;
use crate::model::engine::lists::{ListEngine, ListNodes};
use crate::model::near::Near;
use crate::model::number::HARD;
use crate::model::part::Form;
use crate::model::parts::Parts;
use crate::model::places::Places;
use crate::model::spaces::NestedSpace;
use crate::objective::{Offer, Request, Steering};
use crate::space::Place;
use crate::{Direction, Rng};
use rebuild::{Draft, Rebuild};

/// The share of suggestions that move an item of a broken list, if there is one.
const FOCUS: f64 = 0.3;

/// The share of suggestions that ruin and recreate.
const REBUILDS: f64 = 0.7;

/// That share while a list is broken.
const REBUILDS_WHILE_BROKEN: f64 = 0.25;

/// That share if some rule hides part of the cost from a rebuild.
const REBUILDS_IF_OPAQUE: f64 = 0.02;

pub struct ListMoves {
    near: Option<Arc<Near>>,
    direction: Direction,
    draft: Draft,
}

impl<'m, 'a: 'm, S: NestedSpace + 'm, N: Number> Moves<'m, 'a, S, N> for ListMoves {
    type Nodes = ListNodes<'m, 'a, S, N>;

    fn offer(parts: &Parts<S, N>) -> Offer {
        Offer { size: parts.size, weighable: weighable(parts, false), ..Offer::default() }
    }

    fn new(prepared: &Prepared<Arc<Places>>) -> Self {
        Self { near: prepared.near.clone(), direction: prepared.direction, draft: Draft::default() }
    }

    fn write(
        &mut self,
        steering: Option<&Steering>,
        engine: &mut ListEngine<'m, 'a, S, N>,
        point: &S::Point,
        step: &mut S::Move,
        rng: &mut Rng,
    ) -> Written {
        if steering.is_some_and(|steering| steering.request.get() != Request::Suggestion) {
            return Ok(false);
        }
        let is_broken = engine.ledger.broken[HARD].len() > 0;
        let place = if is_broken && rng.chance(FOCUS) { suspect(engine, point, rng) } else { None };
        let ListNodes { loads, links } = &mut engine.nodes;
        let links = links.as_mut().filter(|links| !links.stops.is_empty());
        let (Some(links), Some(near), Some(step)) = (links, &self.near, S::as_lists_move(step))
        else {
            return Ok(place.is_some_and(|place| S::dislodge(point, place, step, rng)));
        };
        let item = place.map_or_else(|| rng.below(links.stops.len()), |(list, at)| point[list][at]);
        let (tallies, is_optional) = (&mut loads.tallies[..], engine.parts.space.is_optional());
        // A rule on a lone list that always holds every item must not see it without some.
        let may_rebuild = point.len() > 1 || is_optional || tallies.is_empty();
        let share = if tallies.iter().any(is_opaque) {
            REBUILDS_IF_OPAQUE
        } else if is_broken {
            REBUILDS_WHILE_BROKEN
        } else {
            REBUILDS
        };
        if may_rebuild && rng.chance(share) {
            let (draft, direction) = (&mut self.draft, self.direction);
            let mut rebuild =
                Rebuild { point, links, near, tallies, draft, direction, is_optional };
            return Ok(rebuild.write(item, step, rng));
        }
        let other = near.pick(item, rng);
        Ok(match (links.place(item), links.place(other)) {
            (place, Some(beside)) => step.bring(point, (item, place), Some(beside), rng),
            (Some(beside), None) => step.bring(point, (other, None), Some(beside), rng),
            (None, None) => false,
        })
    }
}

/// Where an item of a broken list stands.
fn suspect<S: NestedSpace, N: Number>(
    engine: &mut ListEngine<S, N>,
    point: &S::Point,
    rng: &mut Rng,
) -> Option<Place> {
    let broken = engine.ledger.broken[HARD].pick(rng)?;
    let (_, list) = engine.ledger.blame(engine.parts, broken, rng)?;
    (!point[list].is_empty()).then(|| (list, rng.below(point[list].len())))
}

/// Whether a rebuild, which adds up what each link and each load costs, misjudges this part.
fn is_opaque<N>(Tally { part, .. }: &Tally<N>) -> bool {
    part.aggregate.is_some() || (part.level != HARD && matches!(part.form, Form::EachList(_)))
}
