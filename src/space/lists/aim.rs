//! Aiming moves on lists.

use std::ops::Range;

use super::ListsMove;
use super::memory::Learnt;
use super::pairs::Pairs;
use crate::Rng;
use crate::space::nested::{Place, pick_item, pick_place};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Shape {
    /// An item goes beside another.
    Move,
    MoveRun,
    /// It takes the place of the item that was there, which takes its own.
    Trade,
    TradeRuns,
    /// Two lists trade all that lies beyond the two items (2-opt*), or one list is reversed between them (2-opt).
    Tails,
    /// A few related items are taken out, and each is put back beside a neighbour.
    Reinsert,
    /// A run is left out.
    Drop,
    /// An item that was left out is taken in, alone or in place of another.
    Add,
    Replace,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Aim {
    Anywhere,
    /// Beside an item that it has stood next to.
    Neighbour,
    /// At either end of any list, which may be empty.
    End,
    /// In its own list, at a distance that is short as often as long.
    Near,
    Beside(Place),
}

/// The kinds of move, with their biases. The last few are only for items that may be left out.
pub(super) const KINDS: [(Shape, Aim, f64); 21] = [
    (Shape::Move, Aim::Anywhere, 1.0),
    (Shape::Trade, Aim::Anywhere, 1.0),
    (Shape::MoveRun, Aim::Anywhere, 0.3),
    (Shape::TradeRuns, Aim::Anywhere, 0.3),
    (Shape::Tails, Aim::Anywhere, 0.5),
    (Shape::Move, Aim::End, 0.5),
    (Shape::Tails, Aim::End, 0.5),
    (Shape::Trade, Aim::End, 0.5),
    (Shape::Move, Aim::Near, 0.3),
    (Shape::Tails, Aim::Near, 0.3),
    (Shape::Move, Aim::Neighbour, 4.0),
    (Shape::MoveRun, Aim::Neighbour, 2.0),
    (Shape::Trade, Aim::Neighbour, 4.0),
    (Shape::TradeRuns, Aim::Neighbour, 2.0),
    (Shape::Tails, Aim::Neighbour, 4.0),
    (Shape::Reinsert, Aim::Neighbour, 2.0),
    (Shape::Drop, Aim::Anywhere, 1.0),
    (Shape::Add, Aim::End, 0.3),
    (Shape::Add, Aim::Anywhere, 1.0),
    (Shape::Add, Aim::Neighbour, 2.0),
    (Shape::Replace, Aim::Neighbour, 2.0),
];
pub(super) const OPTIONAL_KINDS: usize = 5;

/// Those that are drawn where nothing is learnt, by their index there. The last few are optional too.
pub(super) const USUAL: [usize; 18] = [0, 0, 1, 1, 2, 3, 4, 4, 5, 6, 8, 9, 16, 16, 17, 18, 20, 20];
pub(super) const OPTIONAL_USUAL: usize = 6;

/// The most items of a run that is moved, of one that is traded, and of a reinsertion.
const LONGEST_MOVED: usize = 8;
const LONGEST_TRADED: usize = 4;
const MOST_REINSERTED: usize = 3;

/// A reinsertion makes room within this many positions, and asks so many more neighbours for a good list.
const NEARBY: usize = 8;
const RETRIES: usize = 4;

/// A gap in a list, and the way to look from it.
#[derive(Clone, Copy)]
struct Gap {
    list: usize,
    at: usize,
    forwards: bool,
}

impl Gap {
    /// The gap on one side of an item, looking away from it.
    fn beside((list, position): Place, forwards: bool) -> Self {
        Self { list, at: position + usize::from(forwards), forwards }
    }

    /// The gap on the other side, looking at it.
    fn facing((list, position): Place, forwards: bool) -> Self {
        Self { list, at: position + usize::from(!forwards), forwards }
    }

    /// The positions of the next `length` items, or of as many as there are.
    fn run(self, point: &[Vec<usize>], length: usize) -> Range<usize> {
        match self.forwards {
            true => self.at..self.at + length.min(point[self.list].len() - self.at),
            false => self.at.saturating_sub(length)..self.at,
        }
    }
}

pub(super) struct Aimer<'a> {
    pub point: &'a [Vec<usize>],
    pub items: usize,
    pub pairs: &'a Pairs,
    pub learnt: Option<&'a mut Learnt>,
    pub step: &'a mut ListsMove,
    pub rng: &'a mut Rng,
}

impl Aimer<'_> {
    /// Tries once to write a move of this kind, and says whether it changes the point.
    pub fn attempt(&mut self, shape: Shape, aim: Aim) -> bool {
        self.step.clear();
        self.write(shape, aim).is_some() && self.finish()
    }

    /// The same for a move that puts an `item`, which may have a `place`, `beside` another or anywhere.
    pub fn bring(&mut self, item: usize, place: Option<Place>, beside: Option<Place>) -> bool {
        use Shape::*;
        const SHAPES: [Shape; 8] = [Move, Move, Trade, Trade, Tails, Tails, MoveRun, TradeRuns];
        self.step.clear();
        let (aim, shape) =
            (beside.map_or(Aim::Anywhere, Aim::Beside), SHAPES[self.rng.below(SHAPES.len())]);
        let written = match place {
            Some(place) => self.shift(place, shape, aim),
            None => self.take_in(item, if shape == Move { Add } else { Replace }, aim),
        };
        written.is_some() && self.finish()
    }

    fn finish(&mut self) -> bool {
        self.step.finish(self.point) && self.pairs.mend_move(self.point, self.step, self.rng)
    }

    fn write(&mut self, shape: Shape, aim: Aim) -> Option<()> {
        if let Shape::Add | Shape::Replace = shape {
            let item = self.left_out()?;
            return self.take_in(item, shape, aim);
        }
        let locator = self.learnt.as_mut().map(|learnt| &mut learnt.locator);
        let place = pick_item(self.point, locator, self.rng)?;
        self.shift(place, shape, aim)
    }

    fn take_in(&mut self, item: usize, shape: Shape, aim: Aim) -> Option<()> {
        let to = self.target(item, None, aim)?;
        let replaced = to.run(self.point, usize::from(shape == Shape::Replace));
        self.step.replace(to.list, replaced).push(item);
        Some(())
    }

    /// Writes a move of the item at `place`.
    fn shift(&mut self, place: Place, shape: Shape, aim: Aim) -> Option<()> {
        let from = Gap::facing(place, self.rng.chance(0.5));
        let lengths = match shape {
            Shape::Reinsert => return self.reinsert(place),
            Shape::Drop => {
                let length =
                    if self.rng.chance(0.7) { 1 } else { self.rng.heavy_tailed(self.items) };
                self.step.replace(from.list, from.run(self.point, length));
                return Some(());
            }
            Shape::MoveRun => [1 + self.rng.heavy_tailed(LONGEST_MOVED - 1), 0],
            Shape::Trade => [1, 1],
            Shape::TradeRuns => {
                let mut lengths =
                    [1, 0].map(|more| more + self.rng.heavy_tailed(LONGEST_TRADED - 1));
                self.rng.shuffle(&mut lengths);
                lengths
            }
            Shape::Tails => [usize::MAX; 2],
            _ => [1, 0],
        };
        let to = self.target(self.point[place.0][place.1], Some(place), aim)?;
        if shape == Shape::Tails && to.list == from.list {
            let far = place.1 + usize::from(to.forwards);
            let run = far.min(to.at)..far.max(to.at);
            self.copy(to.list, run.clone(), to.list, run, true);
        } else {
            let (ours, theirs) = (from.run(self.point, lengths[0]), to.run(self.point, lengths[1]));
            let turned = from.forwards != to.forwards;
            self.copy(from.list, ours.clone(), to.list, theirs.clone(), turned);
            self.copy(to.list, theirs, from.list, ours, turned);
        }
        Some(())
    }

    /// Puts a `run` of one `list` in place of the positions `over` in the list `to`.
    fn copy(
        &mut self,
        list: usize,
        run: Range<usize>,
        to: usize,
        over: Range<usize>,
        turned: bool,
    ) {
        let (run, buffer) = (&self.point[list][run], self.step.replace(to, over));
        if turned { buffer.extend(run.iter().rev()) } else { buffer.extend(run) }
    }

    /// Where to put `item`, which may now have a `place`.
    fn target(&mut self, item: usize, place: Option<Place>, aim: Aim) -> Option<Gap> {
        let forwards = self.rng.chance(0.5);
        let anchor = match (aim, &mut self.learnt, place) {
            (Aim::End, ..) => {
                let list = self.rng.below(self.point.len());
                let at = if forwards { 0 } else { self.point[list].len() };
                return Some(Gap { list, at, forwards });
            }
            (Aim::Beside(anchor), ..) => anchor,
            (Aim::Neighbour, Some(learnt), _) => learnt.neighbour(self.point, item, self.rng)?,
            (Aim::Near, _, Some((list, position))) => {
                let by = self.rng.heavy_tailed(self.point[list].len());
                let there =
                    if self.rng.chance(0.5) { position + by } else { position.checked_sub(by)? };
                self.point[list].get(there).map(|_| (list, there))?
            }
            _ => pick_place(self.point, self.rng)?,
        };
        Some(Gap::beside(anchor, forwards))
    }

    /// Each item goes beside a neighbour, and the next is taken from that list to make room. The
    /// last goes to the list of the first, if it can.
    fn reinsert(&mut self, first: Place) -> Option<()> {
        let (mut list, mut position) = first;
        for left in (0..2 + self.rng.below(MOST_REINSERTED - 1)).rev() {
            let item = self.point[list][position];
            let suits = |to: Gap| if left == 0 { to.list == first.0 } else { to.list != list };
            let mut to = self.target(item, None, Aim::Neighbour)?;
            for _ in 0..RETRIES {
                if !suits(to) {
                    to = self.target(item, None, Aim::Neighbour).unwrap_or(to);
                }
            }
            if left == 0 && !suits(to) && self.rng.chance(0.5) {
                to = Gap::facing(first, true);
            }
            self.step.replace(list, position..position + 1);
            self.step.replace(to.list, to.at..to.at).push(item);
            let near = to.at.saturating_sub(NEARBY)..self.point[to.list].len().min(to.at + NEARBY);
            (list, position) = (to.list, near.start + self.rng.below(near.len()));
        }
        Some(())
    }

    /// A random item that is in no list. Only the whole point can show that, and counting by
    /// ever narrower buckets does so without allocating.
    fn left_out(&mut self) -> Option<usize> {
        const BUCKETS: usize = 256;
        let count = self.items - self.point.iter().map(Vec::len).sum::<usize>();
        let (mut range, mut nth) = ((count > 0).then_some(0..self.items)?, self.rng.below(count));
        while range.len() > 1 {
            let (width, mut present) =
                (range.len().div_ceil(BUCKETS).next_power_of_two(), [0u32; BUCKETS]);
            for item in self.point.iter().flatten().filter(|item| range.contains(item)) {
                present[(item - range.start) >> width.ilog2()] += 1;
            }
            for absent in present.map(|present| width - present as usize) {
                let Some(later) = nth.checked_sub(absent) else { break };
                (nth, range.start) = (later, range.start + width);
            }
            range.end = range.end.min(range.start + width);
        }
        Some(range.start)
    }
}
