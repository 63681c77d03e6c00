//! Ruin and recreate: items that are near one another are taken out, and each is put back where it costs
//! least. It follows Christiaens and Vanden Berghe's SISR, but tries only the gaps that are near or in time.
//!
//! A *gap* is a position of a list, at which an item could be put in.

mod gaps;
mod insertion;
mod pairs;
mod ruin;
mod vehicles;

use std::sync::Arc;

use super::draft::Draft;
use crate::model::Number;
use crate::model::classes::Classes;
use crate::model::near::Near;
use crate::model::number::SOFT;
use crate::model::part::Form;
use crate::model::parts::Parts;
use crate::{ListsSpace, Rng, SearchSpace};
use gaps::Bids;
use pairs::Offers;

/// A merge empties from two lists up to so many.
const MOST_MERGED: usize = 5;

/// If items may be left out, this is the chance that some go in whatever they cost, as they may pay together.
const EAGERNESS: f64 = 0.3;

/// What is taken out, and what is done to the vehicles.
#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    /// Strings of a few lists.
    Strings,
    /// The same, and what is left of the first list goes to another vehicle.
    Switch,
    /// The same strings, and an unused vehicle is taken on.
    Open,
    /// One whole list, and strings of others to make room.
    Empty,
    /// A few whole lists, and an unused vehicle is taken on.
    Merge,
    /// Nothing, but one list goes to another vehicle.
    HandOver,
}

/// What all rebuilds know of a model.
pub struct Survey {
    pub near: Arc<Near>,
    pub classes: Arc<Classes>,
    /// Whether some rule can only be priced by a trial.
    needs_trials: bool,
    /// Whether an item may lower a cost that is not that of a load or a leg.
    may_gain: bool,
    /// Whether the distances of near items are what their legs lose.
    has_plain_legs: bool,
}

impl Survey {
    pub fn new<N>(parts: &Parts<ListsSpace, N>, near: Arc<Near>, classes: Arc<Classes>) -> Self {
        let mut survey =
            Self { near, classes, needs_trials: false, may_gain: false, has_plain_legs: true };
        for part in &parts.all {
            let is_aggregated = part.aggregate.is_some();
            let reads_order = matches!(part.form, Form::EachList(_) | Form::Summaries(_));
            survey.needs_trials |= is_aggregated || matches!(part.form, Form::EachList(_));
            survey.may_gain |= is_aggregated || (reads_order && part.level == SOFT);
            survey.has_plain_legs &= !(is_aggregated && matches!(part.form, Form::Legs(_)));
        }
        survey
    }
}

/// The buffers of a [`Rebuild`].
pub struct Pool {
    /// The items that are to be put back. A pair is there as its first.
    items: Vec<usize>,
    /// The same, each after the key by which they are sorted.
    keyed: Vec<(f64, usize)>,
    /// The item before each gap that the ruin has left.
    scars: Vec<usize>,
    /// Unused lists that any item may be put in.
    spare: Vec<usize>,
    /// The lists that are being tried for one item or pair.
    lists: Vec<usize>,
    bids: Bids,
    offers: Offers,
}

impl Pool {
    pub fn new(space: &ListsSpace) -> Self {
        Self {
            items: Vec::new(),
            keyed: Vec::new(),
            scars: Vec::new(),
            spare: Vec::new(),
            lists: Vec::new(),
            bids: Bids::new(space.size(), space.list_count()),
            offers: Offers::default(),
        }
    }
}

/// As with a draft, a method gives `None` if a rule is at fault.
pub struct Rebuild<'r, 'm, 'a, N> {
    pub draft: Draft<'r, 'm, 'a, N>,
    pub pool: &'r mut Pool,
    pub survey: &'r Survey,
    pub rng: &'r mut Rng,
}

impl<'m, N: Number> Rebuild<'_, 'm, '_, N> {
    fn space(&self) -> &'m ListsSpace {
        &self.draft.engine.parts.space
    }

    /// Drafts a move of this `shape` around the `seed` item, and says whether it is whole.
    pub fn draft(&mut self, shape: Shape, seed: usize) -> Option<bool> {
        self.pool.items.clear();
        self.pool.scars.clear();
        let has_classes = self.survey.classes.count() > 1;
        match (shape, self.draft.routes().place(seed)) {
            (Shape::Strings | Shape::Open, _) => self.remove_strings(seed)?,
            (Shape::Empty, Some(_)) => {
                self.remove_lists(seed, 1)?;
                self.remove_strings(seed)?;
            }
            (Shape::Merge, Some(_)) => {
                let count = 1 + self.rng.heavy_tailed(MOST_MERGED - 1);
                self.remove_lists(seed, count)?;
            }
            (Shape::Switch, Some((list, _))) if has_classes => {
                self.remove_strings(seed)?;
                self.hand_over(list, seed)?;
            }
            (Shape::HandOver, Some((list, _))) if has_classes => self.hand_over(list, seed)?,
            _ => return Some(false),
        }
        if self.pool.items.is_empty() {
            return Some(true);
        }
        let is_whole = self.recreate(matches!(shape, Shape::Open | Shape::Merge))?;
        if is_whole && has_classes && shape != Shape::Strings {
            self.refit()?;
        }
        Some(is_whole)
    }

    /// Puts the items back, and says whether each has found a place. The first may be one that `opens` a list.
    fn recreate(&mut self, opens: bool) -> Option<bool> {
        self.order();
        self.find_spare_lists();
        if opens {
            let Pool { spare, items, .. } = &*self.pool;
            let Some(&list) = spare.get(self.rng.below(spare.len())) else { return Some(false) };
            self.put(items[0], list, [0, 0])?;
        }
        let count = self.pool.items.len();
        let compulsory = if !self.space().may_leave_out() {
            count
        } else if self.rng.chance(EAGERNESS) {
            self.rng.heavy_tailed(count)
        } else {
            0
        };
        for nth in usize::from(opens)..count {
            if !self.insert(self.pool.items[nth], nth < compulsory)? {
                return Some(false);
            }
        }
        Some(true)
    }

    /// The items go back at random, or the largest first, or by how far they are from the start.
    fn order(&mut self) {
        #[derive(Clone, Copy)]
        enum First {
            Any,
            Largest,
            Farthest,
            Nearest,
        }
        use First::*;
        /// Each way is here about as often as SISR draws it.
        const WAYS: [First; 11] =
            [Any, Any, Any, Any, Largest, Largest, Largest, Largest, Farthest, Farthest, Nearest];

        let Pool { items, keyed, .. } = &mut *self.pool;
        self.rng.shuffle(items);
        let (quotes, list) =
            (self.draft.quotes(), self.draft.touched().first().copied().unwrap_or(0));
        let way = WAYS[self.rng.below(WAYS.len())];
        let key = |item| match way {
            Any => 0.0,
            Largest => quotes.amount(item),
            Farthest => quotes.departure(list, item),
            Nearest => -quotes.departure(list, item),
        };
        keyed.clear();
        keyed.extend(items.drain(..).map(|item| (key(item), item)));
        keyed.sort_by(|a, b| b.0.total_cmp(&a.0));
        items.extend(keyed.iter().map(|&(_, item)| item));
    }
}
