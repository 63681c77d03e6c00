//! A copy of the walk's point, which knows where each item is.

use crate::ListsMove;
use crate::space::{Place, overwrite};

/// In place of a list, none.
const LEFT_OUT: u32 = u32::MAX;

pub struct Routes {
    lists: Vec<Vec<usize>>,
    /// The list and the position of each item.
    places: Vec<[u32; 2]>,
}

impl Routes {
    pub fn new(point: &[Vec<usize>], items: usize) -> Self {
        let mut routes = Self { lists: point.to_vec(), places: vec![[LEFT_OUT, 0]; items] };
        for list in 0..point.len() {
            routes.locate(list, 0);
        }
        routes
    }

    #[inline(always)]
    pub fn lists(&self) -> &[Vec<usize>] {
        &self.lists
    }

    #[inline(always)]
    pub fn place(&self, item: usize) -> Option<Place> {
        let [list, position] = self.places[item];
        (list != LEFT_OUT).then_some((list as usize, position as usize))
    }

    pub fn apply(&mut self, step: &ListsMove) {
        for splice in step.splices().iter().rev() {
            for &item in splice.removed(&self.lists) {
                self.places[item][0] = LEFT_OUT;
            }
            overwrite(&mut self.lists[splice.list()], splice.range(), splice.inserted());
        }
        for (list, splices) in step.by_list() {
            self.locate(list, splices[0].range().start);
        }
    }

    /// Notes where the items of a `list` are, from the position `first` on.
    fn locate(&mut self, list: usize, first: usize) {
        for (position, &item) in (first as u32..).zip(&self.lists[list][first..]) {
            self.places[item] = [list as u32, position];
        }
    }
}
