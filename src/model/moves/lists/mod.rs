//! Choosing moves on lists.

mod draft;
mod rebuild;
mod routes;

use super::suspects::pick_suspect;
use super::{Halted, Moves, Written, weighable};
use crate::model::Number;
use crate::model::derived::Prepared;
use crate::model::engine::lists::{ListEngine, ListLayout, ListNodes, Rates, has_routes};
use crate::model::part::Form;
use crate::model::parts::Parts;
use crate::objective::{Adjustment, Offer, Request, Steering};
use crate::{Direction, ListsMove, ListsSpace, Rng, SearchSpace};
use draft::{Board, Draft};
use rebuild::{Pool, Rebuild, Shape, Survey};

/// The shares of suggestions that put an item beside a near one, and that rebuild strings. The rest are from
/// any neighbourhood.
const NEAR_SHARE: f64 = 0.3;
const STRINGS_SHARE: f64 = 0.6;

/// Summaries are worked out anew for each item that moves. So a move of more items than this is passed over
/// in proportion, and a step takes no longer on long routes.
const MOST_SUMMARISED: usize = 24;

/// The loss by a violation of 1 in a walk that has no weights. It outweighs any soft cost.
const STRICT: f64 = 1e100;

/// The neighbourhoods of a model that has routes, each with the shape of its rebuild if it is one.
const NEIGHBOURHOODS: [(&str, Option<Shape>); 7] = [
    ("beside a near item", None),
    ("rebuild", Some(Shape::Strings)),
    ("rebuild in another list", Some(Shape::Switch)),
    ("rebuild with one more list", Some(Shape::Open)),
    ("empty a list", Some(Shape::Empty)),
    ("merge lists", Some(Shape::Merge)),
    ("hand over a list", Some(Shape::HandOver)),
];

/// The numbers of the two neighbourhoods that [`Offer::has_routes`] promises to come first.
const NEAR: usize = 0;
const STRINGS: usize = 1;

pub struct ListMoves {
    /// Only a model that has routes has this.
    router: Option<Router>,
}

struct Router {
    survey: Survey,
    rates: Rates,
    may_rebuild: bool,
    has_summaries: bool,
    board: Board,
    pool: Pool,
}

impl<'m, 'a: 'm, N: Number> Moves<'m, 'a, ListsSpace, N> for ListMoves {
    type Nodes = ListNodes<'m, 'a, N>;

    fn offer(parts: &Parts<ListsSpace, N>) -> Offer {
        let has_routes = has_routes(parts);
        let names = NEIGHBOURHOODS.iter().filter(|_| has_routes).map(|(name, _)| name.to_string());
        Offer {
            size: parts.size,
            neighbourhoods: names.collect(),
            own_moves: 0,
            repeats_space_moves: has_routes,
            has_routes,
            weighable: weighable(parts, has_routes),
        }
    }

    fn new(
        prepared: &Prepared<ListLayout>,
        point: &[Vec<usize>],
        parts: &Parts<ListsSpace, N>,
    ) -> Self {
        let (Some(near), Some(classes), 1..) =
            (&prepared.near, &prepared.layout.classes, parts.space.size())
        else {
            return Self { router: None };
        };
        let soft = if prepared.direction == Direction::Maximize { -1.0 } else { 1.0 };
        // A rule on a lone list that always holds every item must not see it without some.
        let sees_whole =
            parts.all.iter().any(|it| matches!(it.form, Form::EachList(_) | Form::Loads { .. }));
        let router = Router {
            survey: Survey::new(parts, near.clone(), classes.clone()),
            rates: Rates { soft, hard: STRICT, is_weighted: false },
            may_rebuild: point.len() > 1 || parts.space.may_leave_out() || !sees_whole,
            has_summaries: parts.all.iter().any(|it| matches!(it.form, Form::Summaries(_))),
            board: Board::new(point, parts.space.size()),
            pool: Pool::new(&parts.space),
        };
        Self { router: Some(router) }
    }

    fn write(
        &mut self,
        steering: Option<&Steering>,
        engine: &mut ListEngine<'m, 'a, ListsSpace, N>,
        point: &[Vec<usize>],
        step: &mut ListsMove,
        rng: &mut Rng,
    ) -> Written {
        let number = match steering.map_or(Request::Suggestion, |steering| steering.request.get()) {
            Request::Repair { .. } => return Ok(false),
            Request::Neighbourhood(number) => number,
            Request::Suggestion => match rng.unit() {
                draw if draw < NEAR_SHARE => NEAR,
                draw if draw < NEAR_SHARE + STRINGS_SHARE => STRINGS,
                _ => rng.below(NEIGHBOURHOODS.len()),
            },
        };
        let (space, suspect) = (&engine.parts.space, pick_suspect(engine, point, rng));
        let Some(router) = &mut self.router else {
            return Ok(suspect.is_some_and(|suspect| space.bring(point, suspect, None, step, rng)));
        };
        let item = suspect.map_or_else(|| rng.below(space.size()), |(item, _)| item);
        if let Some(&(_, Some(shape))) = NEIGHBOURHOODS.get(number).filter(|_| router.may_rebuild) {
            return router.rebuild((shape, item), engine, point, step, rng);
        }
        let (routes, other) = (&router.board.routes, router.survey.near.pick(item, rng));
        let is_written = match (routes.place(item), routes.place(other)) {
            (place, Some(beside)) => space.bring(point, (item, place), Some(beside), step, rng),
            (Some(beside), None) => space.bring(point, (other, None), Some(beside), step, rng),
            (None, None) => false,
        };
        let moved: usize = step.splices().iter().map(|splice| splice.inserted().len()).sum();
        Ok(is_written && (!router.has_summaries || rng.below(moved) < MOST_SUMMARISED))
    }

    fn has_routes(&self) -> bool {
        self.router.is_some()
    }

    fn tune(&mut self, adjustment: Adjustment) {
        if let Some(router) = &mut self.router {
            router.rates = Rates { hard: adjustment.price, is_weighted: true, ..router.rates };
        }
    }

    fn note(&mut self, _: &[Vec<usize>], step: &ListsMove) {
        if let Some(router) = &mut self.router {
            router.board.routes.apply(step);
        }
    }
}

impl Router {
    /// Writes a rebuild of one `shape` around the `seed` item.
    fn rebuild<'m, N: Number>(
        &mut self,
        (shape, seed): (Shape, usize),
        engine: &mut ListEngine<'m, '_, ListsSpace, N>,
        point: &[Vec<usize>],
        step: &mut ListsMove,
        rng: &mut Rng,
    ) -> Written {
        let draft = Draft { engine, board: &mut self.board, rates: self.rates };
        let mut rebuild = Rebuild { draft, pool: &mut self.pool, survey: &self.survey, rng };
        if let Some(is_whole) = rebuild.draft(shape, seed)
            && rebuild.draft.close(point, step).is_some()
        {
            return Ok(is_whole && !step.splices().is_empty());
        }
        // A draft is no point of the space, so its fault is left for a real move to meet.
        let items = engine.parts.space.size();
        step.clear();
        engine.ledger.unstage();
        engine.ledger.work += items as u64;
        engine.nodes =
            ListNodes::new(engine.parts, point, &mut engine.ledger).ok_or(Halted::ByRule)?;
        self.board = Board::new(point, items);
        Ok(false)
    }
}
