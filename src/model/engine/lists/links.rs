//! The node for the links of lists: what they cost, and who stands next to whom.

use crate::model::Number;
use crate::model::engine::{Change, Ledger, Node, Trial};
use crate::model::number::Costs;
use crate::model::parts::Parts;
use crate::model::spaces::NestedSpace;
use crate::space::Place;

/// In place of an item, either end of a list; in place of a list, none.
pub const NONE: usize = usize::MAX;

#[derive(Clone, Copy)]
pub struct Stop {
    pub list: usize,
    pub position: usize,
    pub before: usize,
    pub after: usize,
}

impl Stop {
    pub const LEFT_OUT: Self = Self { list: NONE, position: 0, before: NONE, after: NONE };
}

pub struct Links<'m, 'a, S: NestedSpace, N> {
    parts: &'m Parts<'a, S, N>,
    pub stops: Vec<Stop>,
    /// For each item, one that has followed it, and the costs of the links there and back.
    recent: Vec<(usize, [Costs<N>; 2])>,
    /// For each item, the costs of the links from the start and to the end.
    pub ends: Vec<[Costs<N>; 2]>,
    items: Vec<usize>,
}

impl<'m, 'a, S: NestedSpace, N: Number> Links<'m, 'a, S, N> {
    pub fn new(parts: &'m Parts<'a, S, N>, point: &S::Point) -> Option<Self> {
        let items = parts.space.size();
        let ends = |item| Some([parts.link(None, Some(item))?, parts.link(Some(item), None)?]);
        let ends = (0..items).map(ends).collect::<Option<_>>()?;
        let (stops, recent) =
            (vec![Stop::LEFT_OUT; items], vec![(NONE, Default::default()); items]);
        let mut links = Self { parts, stops, recent, ends, items: Vec::new() };
        point.iter().enumerate().try_for_each(|(list, items)| links.read(list, items))?;
        Some(links)
    }

    #[inline(always)]
    pub fn between(&self, from: usize, to: usize) -> Option<Costs<N>> {
        match (self.recent.get(from), self.recent.get(to)) {
            (None, None) => Some(Costs::default()),
            (None, _) => Some(self.ends[to][0]),
            (_, None) => Some(self.ends[from][1]),
            (Some((next, [there, _])), _) if *next == to => Some(*there),
            (_, Some((next, [_, back]))) if *next == from => Some(*back),
            _ => self.parts.link(Some(from), Some(to)),
        }
    }

    /// The cost of the links from one of the `ends`, through `items`, to the other.
    #[inline]
    fn through(&self, ends: [Option<usize>; 2], items: &[usize]) -> Option<Costs<N>> {
        let ([mut last, end], mut sum) = (ends.map(|end| end.unwrap_or(NONE)), Costs::default());
        for &item in items {
            sum = sum.plus(self.between(std::mem::replace(&mut last, item), item)?)?;
        }
        sum.plus(self.between(last, end)?)
    }

    /// Notes that `list` holds these `items`.
    #[inline]
    pub fn locate(&mut self, list: usize, items: &[usize]) {
        for (position, &item) in items.iter().enumerate() {
            let [before, after] =
                [position.wrapping_sub(1), position + 1].map(|at| *items.get(at).unwrap_or(&NONE));
            self.stops[item] = Stop { list, position, before, after };
        }
    }

    /// The same, and remembers what its links cost.
    fn read(&mut self, list: usize, items: &[usize]) -> Option<()> {
        self.locate(list, items);
        for (&item, &next) in items.iter().zip(items.iter().skip(1)) {
            if self.recent[item].0 != next {
                self.recent[item] = (next, [self.between(item, next)?, self.between(next, item)?]);
            }
        }
        Some(())
    }

    pub fn place(&self, item: usize) -> Option<Place> {
        let Stop { list, position, .. } = self.stops[item];
        (list != NONE).then_some((list, position))
    }
}

impl<S: NestedSpace, N: Number> Node<S, N> for Links<'_, '_, S, N> {
    fn try_change(&mut self, change: &Change<S>, ledger: &mut Ledger<N>) -> Option<()> {
        let mut costs = Costs::default();
        for splice in S::splices(change.step) {
            let (ends, removed) = (splice.ends(change.point), splice.removed(change.point));
            costs = costs.minus(self.through(ends, removed)?)?;
            costs = costs.plus(self.through(ends, splice.inserted())?)?;
            ledger.work += (2 + removed.len() + splice.inserted().len()) as u64;
        }
        ledger.charge(Trial { change: costs, penalty: 0.0 })
    }

    fn commit(&mut self, change: &Change<S>, _: &mut Ledger<N>) -> Option<()> {
        let splices = S::splices(change.step);
        for &item in splices.iter().flat_map(|splice| splice.removed(change.point)) {
            self.stops[item] = Stop::LEFT_OUT;
        }
        let mut items = std::mem::take(&mut self.items);
        for of_one_list in splices.chunk_by(|a, b| a.list() == b.list()) {
            let list = of_one_list[0].list();
            S::rewrite(change.point, change.step, list, &mut items);
            self.read(list, &items)?;
        }
        self.items = items;
        Some(())
    }
}
