//! Summaries of the stretches of a list, which join in constant time (Vidal, Crainic, Gendreau and Prins, 2013).
//!
//! A [`Recipe`] says what a summary is. The rest of the model sees it as a [`Summarise`], which hides that type.

mod chain;
mod chains;
mod peaks;
mod recipe;
mod times;

use std::ops::Range;

pub use peaks::{Cargo, PeakLoads};
pub use recipe::Closures;
pub use times::{TimeWindows, Timing, Window};

use super::Number;
use crate::Splice;
use chains::Chains;
use recipe::Recipe;

/// A method of this trait or the next gives `None` if a number is out of range.
pub trait Summarise<N>: Send + Sync {
    /// The cost of a `list` that holds these `items`, counted afresh.
    fn cost(&self, list: usize, items: &[usize]) -> Option<N>;

    /// The summaries of the lists of `point`.
    fn of<'s>(&'s self, point: &[Vec<usize>]) -> Option<Box<dyn Summaries<N> + 's>>;
}

/// The summaries of a point, which follow its moves. Each method is given a `list` with its present `items`.
pub trait Summaries<N> {
    /// The cost of the list after these `splices`.
    fn cost_after(&self, list: usize, items: &[usize], splices: &[Splice]) -> Option<N>;

    /// The cost of the list with one more `item` in a `gap`.
    fn cost_with(&self, list: usize, items: &[usize], gap: usize, item: usize) -> Option<N>;

    fn commit(&mut self, list: usize, items: &[usize], splices: &[Splice]) -> Option<()>;

    /// Whether these are times, on which an item can only make a list later.
    fn are_times(&self) -> bool;

    /// The gaps in which `item` would be in time if travel took none. If there is no such gap, the range
    /// ends at or before its start.
    fn timely_gaps(&self, list: usize, items: &[usize], item: usize) -> Option<Range<usize>>;
}

impl<N: Number, R: Recipe<Cost = N>> Summarise<N> for R {
    fn cost(&self, list: usize, items: &[usize]) -> Option<N> {
        self.count(list, items)
    }

    fn of<'s>(&'s self, point: &[Vec<usize>]) -> Option<Box<dyn Summaries<N> + 's>> {
        Some(Box::new(Chains::new(self, point)?))
    }
}

impl<N> Summarise<N> for &(dyn Summarise<N> + '_) {
    fn cost(&self, list: usize, items: &[usize]) -> Option<N> {
        (**self).cost(list, items)
    }

    fn of<'s>(&'s self, point: &[Vec<usize>]) -> Option<Box<dyn Summaries<N> + 's>> {
        (**self).of(point)
    }
}
