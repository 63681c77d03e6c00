//! Aiming moves on a partition.

use super::PartitionMove;
use super::memory::Learnt;
use crate::Rng;
use crate::space::nested::{ATTEMPTS, Place, pick_item, pick_list, pick_place, probe_list};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Shape {
    /// An item joins another group that is in use.
    Move,
    Trade,
    /// Two items are traded for one or two.
    TradeSeveral,
    /// An item joins a group, and one from there moves on.
    Chain,
    /// The items of a small group each join another.
    Empty,
    /// They all join one.
    Merge,
    /// An item, or a part of its group, starts a new one.
    Open,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Aim {
    Anywhere,
    /// At the group of an item that it has been with.
    Mate,
    /// At an item that it has traded places with.
    Partner,
}

/// The kinds of move, with their biases. Where the cost counts groups, frequent openings and emptyings
/// keep a walk cool enough to mend what they break.
pub(super) const KINDS: [(Shape, Aim, f64); 10] = [
    (Shape::Move, Aim::Anywhere, 2.0),
    (Shape::Trade, Aim::Anywhere, 2.0),
    (Shape::TradeSeveral, Aim::Anywhere, 1.0),
    (Shape::Empty, Aim::Anywhere, 2.0),
    (Shape::Merge, Aim::Anywhere, 0.1),
    (Shape::Open, Aim::Anywhere, 2.0),
    (Shape::Move, Aim::Mate, 2.0),
    (Shape::Trade, Aim::Mate, 1.0),
    (Shape::Chain, Aim::Mate, 0.5),
    (Shape::Trade, Aim::Partner, 4.0),
];

/// Those that are drawn where nothing is learnt, by their index there.
pub(super) const USUAL: [usize; 12] = [0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 3, 5];

/// An emptied group's items go to at most this many others, as each may take a scan to find.
const MOST_RECEIVERS: usize = 32;

pub(super) struct Aimer<'a> {
    pub point: &'a [Vec<usize>],
    pub learnt: Option<&'a mut Learnt>,
    pub step: &'a mut PartitionMove,
    pub rng: &'a mut Rng,
}

impl PartitionMove {
    /// Tries to become a move that takes the item at `place` out of its group.
    pub(crate) fn dislodge(&mut self, point: &[Vec<usize>], place: Place, rng: &mut Rng) -> bool {
        const SHAPES: [Shape; 4] = [Shape::Move, Shape::Trade, Shape::Trade, Shape::TradeSeveral];
        self.clear();
        let shape = SHAPES[rng.below(SHAPES.len())];
        let written =
            Aimer { point, learnt: None, step: self, rng }.shift(place, shape, Aim::Anywhere);
        written.is_some() && self.finish(point)
    }
}

impl Aimer<'_> {
    /// Tries once to write a move of this kind, and says whether it changes the partition.
    pub fn attempt(&mut self, shape: Shape, aim: Aim) -> bool {
        self.step.clear();
        self.write(shape, aim).is_some() && self.step.finish(self.point)
    }

    fn write(&mut self, shape: Shape, aim: Aim) -> Option<()> {
        let locator = self.learnt.as_mut().map(|learnt| &mut learnt.locator);
        let place = pick_item(self.point, locator, self.rng)?;
        self.shift(place, shape, aim)
    }

    /// Writes a move of the item at a place.
    fn shift(&mut self, (from, position): Place, shape: Shape, aim: Aim) -> Option<()> {
        let point = self.point;
        match shape {
            Shape::Empty | Shape::Merge => return self.empty(from, shape == Shape::Merge),
            Shape::Open => {
                let to = probe_list(point, |group| point[group].is_empty(), self.rng)?;
                let count = self.rng.heavy_tailed(point[from].len() / 2);
                self.push_several((from, position), count, to);
                return Some(());
            }
            _ => {}
        }
        let (to, other) = self.target((from, position), aim)?;
        let (counts, onwards) = match shape {
            Shape::Trade => ([1, 1], from),
            Shape::TradeSeveral => ([[2, 1], [1, 2], [2, 2]][self.rng.below(3)], from),
            Shape::Chain => ([1, 1], self.target((to, other), aim)?.0),
            _ => ([1, 0], from),
        };
        self.push_several((from, position), counts[0], to);
        self.push_several((to, other), counts[1], onwards);
        Some(())
    }

    /// Sends the item at a place and the next few, as far as there are any.
    fn push_several(&mut self, (from, first): Place, count: usize, to: usize) {
        let size = self.point[from].len();
        for position in (first..size).chain(0..first).take(count) {
            self.step.push(self.point, (from, position), to);
        }
    }

    /// An item of another group than the one at a place.
    fn target(&mut self, (from, position): Place, aim: Aim) -> Option<Place> {
        let (point, item) = (self.point, self.point[from][position]);
        let group = match (aim, &mut self.learnt) {
            (Aim::Partner, Some(learnt)) => return learnt.partner(point, item, self.rng),
            (Aim::Mate, Some(learnt)) => learnt.mate(point, item, self.rng)?.0,
            _ => self.other_group(from)?,
        };
        (group != from).then(|| (group, self.rng.below(point[group].len())))
    }

    /// A group in use that is not `from`. Where most are empty, an item shows one sooner than a scan.
    fn other_group(&mut self, from: usize) -> Option<usize> {
        let Self { point, learnt, rng, .. } = self;
        let wanted = |group: usize| group != from && !point[group].is_empty();
        let probed = probe_list(point, wanted, rng).or_else(|| {
            let locator = &mut learnt.as_mut()?.locator;
            let groups = (0..ATTEMPTS).filter_map(|_| locator.pick(point, rng));
            groups.map(|(group, _)| group).find(|&group| wanted(group))
        });
        probed.or_else(|| pick_list(point, wanted, rng))
    }

    /// Empties the smallest of this `group` and two others.
    fn empty(&mut self, group: usize, together: bool) -> Option<()> {
        let others = (0..2).filter_map(|_| pick_place(self.point, self.rng));
        let groups = others.map(|(group, _)| group).chain([group]);
        let from = groups.min_by_key(|&group| self.point[group].len())?;
        let receivers = if together { 1 } else { MOST_RECEIVERS };
        for position in 0..self.point[from].len() {
            let to = match position.checked_sub(receivers) {
                Some(earlier) => self.step.transfers()[earlier].to,
                None => self.target((from, position), Aim::Anywhere)?.0,
            };
            self.step.push(self.point, (from, position), to);
        }
        Some(())
    }
}
