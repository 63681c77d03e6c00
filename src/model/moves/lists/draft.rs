//! A move that is put together from many small ones, each of which the engine stages and prices.

use std::ops::Range;

use super::routes::Routes;
use crate::model::Number;
use crate::model::engine::lists::{ListEngine, Quotes, Rates};
use crate::{ListsMove, ListsSpace};

/// What a [`Draft`] keeps from one move to the next.
pub struct Board {
    pub routes: Routes,
    /// The small move that is being written.
    edit: ListsMove,
    /// The lists that have changed.
    touched: Vec<usize>,
    /// The items that have left their places or taken others, as a list and as flags.
    moved: Vec<usize>,
    has_moved: Vec<bool>,
}

impl Board {
    pub fn new(point: &[Vec<usize>], items: usize) -> Self {
        Self {
            routes: Routes::new(point, items),
            edit: ListsMove::default(),
            touched: Vec::new(),
            moved: Vec::new(),
            has_moved: vec![false; items],
        }
    }
}

/// A method gives `None` if a rule is at fault, and the engine is of no use after that.
pub struct Draft<'d, 'm, 'a, N> {
    pub engine: &'d mut ListEngine<'m, 'a, ListsSpace, N>,
    pub board: &'d mut Board,
    pub rates: Rates,
}

impl<'m, 'a, N: Number> Draft<'_, 'm, 'a, N> {
    #[inline(always)]
    pub fn routes(&self) -> &Routes {
        &self.board.routes
    }

    #[inline(always)]
    pub fn list(&self, list: usize) -> &[usize] {
        &self.routes().lists()[list]
    }

    pub fn touched(&self) -> &[usize] {
        &self.board.touched
    }

    #[inline(always)]
    pub fn quotes(&self) -> Quotes<'_, 'm, 'a, N> {
        let ListEngine { nodes, ledger, .. } = &*self.engine;
        Quotes { nodes, ledger, point: self.routes().lists(), rates: self.rates }
    }

    /// Adds a splice to the edit that is being written.
    #[inline]
    pub fn splice(&mut self, list: usize, positions: Range<usize>, items: &[usize]) {
        self.board.edit.replace(list, positions).extend_from_slice(items);
    }

    /// Adds to that edit that two lists trade all their items.
    pub fn trade(&mut self, first: usize, second: usize) {
        let Board { routes, edit, .. } = &mut *self.board;
        for (to, from) in [(first, second), (second, first)] {
            edit.replace(to, 0..routes.lists()[to].len()).extend(&routes.lists()[from]);
        }
    }

    /// What the walk would lose by the edit that has been written, which is then dropped.
    pub fn try_edit(&mut self) -> Option<f64> {
        let Board { routes, edit, .. } = &mut *self.board;
        edit.sort();
        let trial = self.engine.try_move(routes.lists(), edit)?;
        edit.clear();
        Some(self.rates.loss(trial) + self.engine.ledger.aggregates.guidance)
    }

    /// Makes the edit that has been written.
    pub fn make_edit(&mut self) -> Option<()> {
        let Board { routes, edit, touched, moved, has_moved } = &mut *self.board;
        edit.sort();
        self.engine.stage(routes.lists(), edit)?;
        for splice in edit.splices() {
            if !touched.contains(&splice.list()) {
                touched.push(splice.list());
            }
            for &item in splice.removed(routes.lists()).iter().chain(splice.inserted()) {
                if !std::mem::replace(&mut has_moved[item], true) {
                    moved.push(item);
                }
            }
        }
        routes.apply(edit);
        edit.clear();
        Some(())
    }

    /// Writes all the edits as one `step` from `point`, and takes them back.
    pub fn close(self, point: &[Vec<usize>], step: &mut ListsMove) -> Option<()> {
        let Board { routes, edit: back, touched, moved, has_moved } = self.board;
        step.clear();
        touched.sort_unstable();
        for list in touched.drain(..) {
            let (old, new) = (&point[list], &routes.lists()[list]);
            visit_differences(old, new, has_moved, |in_old, in_new| {
                step.replace(list, in_old.clone()).extend(&new[in_new.clone()]);
                back.replace(list, in_new).extend(&old[in_old]);
            });
        }
        for item in moved.drain(..) {
            has_moved[item] = false;
        }
        self.engine.unstage(routes.lists(), back)?;
        routes.apply(back);
        back.clear();
        Some(())
    }
}

/// Visits each stretch in which two versions of a list differ, as its positions in each. The items that have
/// not moved are in both, in the same order.
fn visit_differences(
    old: &[usize],
    new: &[usize],
    has_moved: &[bool],
    mut visit: impl FnMut(Range<usize>, Range<usize>),
) {
    let moved_run = |items: &[usize]| items.iter().take_while(|&&item| has_moved[item]).count();
    let (mut in_old, mut in_new) = (0, 0);
    loop {
        let same = old[in_old..].iter().zip(&new[in_new..]).take_while(|(a, b)| a == b).count();
        (in_old, in_new) = (in_old + same, in_new + same);
        if (in_old, in_new) == (old.len(), new.len()) {
            return;
        }
        let (old_end, new_end) =
            (in_old + moved_run(&old[in_old..]), in_new + moved_run(&new[in_new..]));
        let backwards = old[in_old..old_end].iter().rev().zip(new[in_new..new_end].iter().rev());
        let same = backwards.take_while(|(a, b)| a == b).count();
        visit(in_old..old_end - same, in_new..new_end - same);
        (in_old, in_new) = (old_end, new_end);
    }
}
