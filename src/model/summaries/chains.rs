//! The summaries of every list of a point.

use std::ops::Range;

use super::Summaries;
use super::chain::Chain;
use super::recipe::Recipe;
use crate::Splice;

/// A stretch of stops, with the leg that leads to it. The leg before the start of a list is never read.
type Stretch<R> = (<R as Recipe>::Leg, <R as Recipe>::Summary);

pub struct Chains<'r, R: Recipe> {
    recipe: &'r R,
    /// The start of each list, its items and its end, so an item is one further on than in its list. The
    /// chain of an empty list is stale, or empty.
    chains: Vec<Chain<Stretch<R>>>,
    buffer: Vec<Stretch<R>>,
}

#[inline(always)]
fn joiner<R: Recipe>(recipe: &R) -> impl Fn(Stretch<R>, Stretch<R>) -> Stretch<R> + Copy {
    |(leg, first), (between, second)| (leg, recipe.join(first, between, second))
}

impl<'r, R: Recipe> Chains<'r, R> {
    pub fn new(recipe: &'r R, point: &[Vec<usize>]) -> Option<Self> {
        let chains = point.iter().map(|_| Chain::new()).collect();
        let mut new = Self { recipe, chains, buffer: Vec::new() };
        for (list, items) in point.iter().enumerate().filter(|(_, items)| !items.is_empty()) {
            new.fill(list, items)?;
        }
        Some(new)
    }

    /// Puts in the buffer what follows one of the `ends`: these `items`, and the other.
    #[inline]
    fn read(&mut self, list: usize, ends: [Option<usize>; 2], items: &[usize]) -> Option<()> {
        let mut last = ends[0];
        self.buffer.clear();
        for stop in items.iter().map(|&item| Some(item)).chain([ends[1]]) {
            self.buffer.push((self.recipe.leg(list, last, stop)?, self.recipe.stop(list, stop)?));
            last = stop;
        }
        Some(())
    }

    /// Makes the whole chain of a `list` anew.
    fn fill(&mut self, list: usize, items: &[usize]) -> Option<()> {
        self.read(list, [None; 2], items)?;
        // The start has the same summary as the end.
        self.buffer.insert(0, self.buffer[items.len()]);
        let chain = &mut self.chains[list];
        chain.splice(0..chain.len(), &self.buffer);
        chain.complete(joiner(self.recipe));
        Some(())
    }
}

impl<R: Recipe> Summaries<R::Cost> for Chains<'_, R> {
    fn cost_after(&self, list: usize, items: &[usize], splices: &[Splice]) -> Option<R::Cost> {
        let (recipe, chain, join) = (self.recipe, &self.chains[list], joiner(self.recipe));
        if splices[0].range().len() == items.len() {
            return recipe.count(list, splices[0].inserted());
        }
        let stop = |position: usize| items.get(position).copied();
        let mut whole = chain.head(splices[0].range().start, join).1;
        for (nth, splice) in splices.iter().enumerate() {
            let Range { start, end } = splice.range();
            let mut stretch = (whole, stop(start.wrapping_sub(1)));
            for &item in splice.inserted() {
                stretch = recipe.extend(list, stretch, Some(item))?;
            }
            let (_, kept) = match splices.get(nth + 1) {
                Some(next) => chain.stretch(end + 1..next.range().start + 1, join),
                None => chain.tail(end + 1, join),
            };
            whole = recipe.join(stretch.0, recipe.leg(list, stretch.1, stop(end))?, kept);
        }
        Some(recipe.price(list, whole))
    }

    fn cost_with(&self, list: usize, items: &[usize], gap: usize, item: usize) -> Option<R::Cost> {
        let (recipe, chain, join) = (self.recipe, &self.chains[list], joiner(self.recipe));
        if items.is_empty() {
            return recipe.count(list, &[item]);
        }
        let [before, after] = [gap.wrapping_sub(1), gap].map(|at| items.get(at).copied());
        let (head, last) = recipe.extend(list, (chain.head(gap, join).1, before), Some(item))?;
        let whole = recipe.join(head, recipe.leg(list, last, after)?, chain.tail(gap + 1, join).1);
        Some(recipe.price(list, whole))
    }

    fn commit(&mut self, list: usize, items: &[usize], splices: &[Splice]) -> Option<()> {
        if splices[0].range().len() == items.len() {
            let new = splices[0].inserted();
            return if new.is_empty() { Some(()) } else { self.fill(list, new) };
        }
        for splice in splices.iter().rev() {
            let Range { start, end } = splice.range();
            let ends = [start.wrapping_sub(1), end].map(|at| items.get(at).copied());
            self.read(list, ends, splice.inserted())?;
            // The stop after the splice has a new leg.
            self.chains[list].splice(start + 1..end + 2, &self.buffer);
        }
        self.chains[list].complete(joiner(self.recipe));
        Some(())
    }

    fn are_times(&self) -> bool {
        R::IS_TIMED
    }

    fn timely_gaps(&self, list: usize, items: &[usize], item: usize) -> Option<Range<usize>> {
        let (chain, join, gaps) = (&self.chains[list], joiner(self.recipe), items.len() + 1);
        if !R::IS_TIMED || items.is_empty() {
            return Some(0..gaps);
        }
        let stop = self.recipe.stop(list, Some(item))?;
        // The last head and the last tail are the whole list, which has no gap on that side.
        let end = chain.count_heads(|(_, head)| !R::clash(head, &stop), join).min(gaps);
        let start = gaps - chain.count_tails(|(_, tail)| !R::clash(&stop, tail), join).min(gaps);
        Some(start..end)
    }
}
