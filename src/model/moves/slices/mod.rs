//! Choosing moves on bits, integers and orders.

mod best;
mod clashes;
mod neighbourhoods;
mod orders;
mod recent;
mod repair;
mod scan;
mod suggest;
mod suspects;

use std::sync::Arc;

use super::{Halted, Moves, Written, weighable};
use crate::model::Number;
use crate::model::derived::Prepared;
use crate::model::engine::slices::{SliceEngine, SliceNodes};
use crate::model::layout::Layout;
use crate::model::near::Near;
use crate::model::number::HARD;
use crate::model::part::Form;
use crate::model::parts::Parts;
use crate::model::spaces::SliceSpace;
use crate::objective::{Offer, Request, Steering, Weighable};
use crate::{Direction, Rng};
use neighbourhoods::neighbourhoods;
use orders::Ration;
use recent::Recent;
use repair::Breakout;
use scan::Scan;

/// The share of the user's own moves among those for a walker that cannot ask for them.
const OWN_SHARE: f64 = 0.5;

pub struct SliceMoves<V> {
    near: Option<Arc<Near>>,
    direction: Direction,
    /// The variable that the sweep of suggestions has come to.
    sweep: Option<usize>,
    scan: Scan,
    ration: Ration,
    recent: Recent,
    breakout: Option<Breakout>,
    edits: Vec<(usize, V)>,
}

/// All that it takes to write one move.
struct Writer<'w, 'm, 'a, S: SliceSpace, N> {
    moves: &'w mut SliceMoves<S::Value>,
    engine: &'w mut SliceEngine<'m, 'a, S, N>,
    point: &'w S::Point,
    step: &'w mut S::Move,
    rng: &'w mut Rng,
}

impl<S: SliceSpace, N: Number> Writer<'_, '_, '_, S, N> {
    fn layout(&self) -> &Layout<N> {
        &self.engine.nodes.layout
    }

    fn write_requested(&mut self, steering: &Steering) -> Written {
        let own_moves = self.engine.parts.own_moves.len();
        match steering.request.get() {
            Request::Suggestion => self.suggest(),
            Request::Neighbourhood(number) if number < own_moves => self.write_own(number),
            Request::Neighbourhood(number) => match neighbourhoods::<S>().get(number - own_moves) {
                Some(&neighbourhood) => Ok(self.draw(neighbourhood).is_some()),
                None => Ok(false),
            },
            Request::Repair { memory } => self.repair(memory, steering),
        }
    }

    /// Writes a suggestion or one of the user's moves.
    #[inline(always)]
    fn write_any(&mut self) -> Written {
        let own_moves = self.engine.parts.own_moves.len();
        if own_moves > 0 && self.rng.chance(OWN_SHARE) {
            let number = self.rng.below(own_moves);
            return self.write_own(number);
        }
        self.suggest()
    }

    /// Writes the user's move of this `number`.
    fn write_own(&mut self, number: usize) -> Written {
        let parts = self.engine.parts;
        if !(parts.own_moves[number].write)(self.point, self.step, self.rng) {
            return Ok(false);
        }
        parts.space.admits(self.step).map_err(|fault| Halted::ByOwnMove(number, fault))
    }
}

/// Whether the model has rows, groups, keys or runs, which its neighbourhoods work on.
fn has_structure<S: SliceSpace, N: Number>(parts: &Parts<S, N>) -> bool {
    parts.space.declared_row_length().is_some()
        || parts.all.iter().any(|part| {
            matches!(
                part.form,
                Form::Groups { is_sum: false, .. } | Form::Distinct(_) | Form::Runs { .. }
            )
        })
}

impl<'m, 'a: 'm, S: SliceSpace + 'm, N: Number> Moves<'m, 'a, S, N> for SliceMoves<S::Value> {
    type Nodes = SliceNodes<'m, 'a, S, N>;

    fn offer(parts: &Parts<S, N>) -> Offer {
        let wants_annealing = parts.has_level[HARD] || (!S::IS_ORDER && has_structure(parts));
        // A link of an order has no place that could have a weight.
        let has_hard_links = parts.links.iter().any(|&part| parts.all[part].level == HARD);
        let mut names = Vec::from_iter(parts.own_moves.iter().map(|own| own.name.clone()));
        names.extend(neighbourhoods::<S>().iter().map(|it| it.name()));
        Offer {
            size: parts.size,
            neighbourhoods: names,
            own_moves: parts.own_moves.len(),
            repeats_space_moves: !S::IS_ORDER,
            has_routes: false,
            weighable: if has_hard_links {
                Weighable::Nothing
            } else {
                weighable(parts, wants_annealing)
            },
        }
    }

    fn new(prepared: &Prepared<Arc<Layout<N>>>, _: &S::Point, _: &Parts<S, N>) -> Self {
        Self {
            near: prepared.near.clone(),
            direction: prepared.direction,
            sweep: None,
            scan: Scan::default(),
            ration: Ration::default(),
            recent: Recent::default(),
            breakout: None,
            edits: Vec::new(),
        }
    }

    #[inline(always)]
    fn write(
        &mut self,
        steering: Option<&Steering>,
        engine: &mut SliceEngine<'m, 'a, S, N>,
        point: &S::Point,
        step: &mut S::Move,
        rng: &mut Rng,
    ) -> Written {
        let mut writer = Writer { moves: self, engine, point, step, rng };
        let Some(steering) = steering else { return writer.write_any() };
        writer.write_requested(steering)
    }

    fn declines(
        &mut self,
        engine: &SliceEngine<'m, 'a, S, N>,
        point: &S::Point,
        step: &S::Move,
    ) -> bool {
        let SliceNodes { has_closures, tour, .. } = &engine.nodes;
        if !S::IS_ORDER || !(*has_closures || tour.as_ref().is_some_and(|tour| tour.is_directed()))
        {
            return false;
        }
        let count_changes = || {
            self.edits.clear();
            S::edits(point, step, &mut self.edits);
            self.edits.len()
        };
        !self.ration.allows(S::reordering(step), !has_closures, count_changes)
    }

    fn recall(&mut self, recent: Vec<[i64; 4]>, point: &S::Point) {
        self.recent = Recent::new::<S>(recent, point);
    }

    #[inline]
    fn note(&mut self, point: &S::Point, step: &S::Move) {
        if !self.recent.is_kept() {
            return;
        }
        self.edits.clear();
        S::edits(point, step, &mut self.edits);
        for &(variable, _) in &self.edits {
            self.recent.note(variable, S::number(point[variable]));
        }
    }

    fn moved_share(&self, engine: &SliceEngine<'m, 'a, S, N>) -> f64 {
        if S::IS_ORDER {
            return self.recent.moved_share(0..engine.parts.space.size());
        }
        self.recent.moved_share(engine.nodes.layout.domains.free.iter().map(|&free| free as usize))
    }

    fn into_recent(self) -> Vec<[i64; 4]> {
        self.recent.into_values()
    }
}
