//! Solutions of two objectives, in order: as the first gets worse, the second gets better.

use std::cmp::Ordering;

use super::{Least, loss};
use crate::{Cost, Point, Score, Solution};

/// They are held in runs of fewer than this many, so that an insertion moves few.
const RUN: usize = 32;

/// A solution with its losses.
type Entry<P, C> = ([f64; 2], Solution<P, C>);

/// Its least losses, and its entries, of which there is at least one.
type Run<P, C> = ([f64; 2], Vec<Entry<P, C>>);

pub struct Curve<P: ?Sized + Point, C> {
    runs: Vec<Run<P, C>>,
    len: usize,
}

fn entry<P: ?Sized + Point, C: Cost>(solution: Solution<P, C>) -> Entry<P, C> {
    ([0, 1].map(|objective| loss(solution.score(), objective)), solution)
}

/// The least losses of `items`, which are in order and not empty.
fn corner<T>(items: &[([f64; 2], T)]) -> [f64; 2] {
    [items[0].0[0], items[items.len() - 1].0[1]]
}

impl<P: ?Sized + Point, C: Cost> Curve<P, C> {
    /// The curve of `solutions`, which are in order.
    pub fn new(solutions: Vec<Solution<P, C>>) -> Self {
        let (len, mut rest) = (solutions.len(), solutions.into_iter().map(entry));
        let run = |_| Self::run(rest.by_ref().take(RUN / 2));
        Self { runs: (0..len).step_by(RUN / 2).map(run).collect(), len }
    }

    fn run(entries: impl Iterator<Item = Entry<P, C>>) -> Run<P, C> {
        let mut run = Vec::with_capacity(RUN);
        run.extend(entries);
        (corner(&run), run)
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// The least and the greatest loss in this `objective`.
    pub fn extent(&self, objective: usize) -> Option<[f64; 2]> {
        let ends = [self.runs.first()?.1.first()?.0, self.runs.last()?.1.last()?.0];
        Some([ends[objective][objective], ends[1 - objective][objective]])
    }

    /// The run in which `score` belongs, and how many of its entries rank no later. There is a run.
    #[inline]
    fn locate(&self, score: &Score<C>) -> (usize, usize) {
        // Large integers may differ though their losses are equal, so ties go by the scores.
        let at = loss(score, 0);
        let is_later = |(losses, member): &Entry<P, C>| losses[0] == at && member.score() > score;
        let mut run = self.runs.partition_point(|(corner, _)| corner[0] <= at).saturating_sub(1);
        while run > 0 && is_later(&self.runs[run].1[0]) {
            run -= 1;
        }
        let entries = &self.runs[run].1;
        let index = entries.partition_point(|(losses, _)| losses[0] <= at);
        (run, index - entries[..index].iter().rev().take_while(|it| is_later(it)).count())
    }

    /// The least `value` of any member's losses, unless one dominates `score` or equals it. Along the
    /// curve, the value must fall until it is past `score`, and then rise.
    pub fn least_around(&self, score: &Score<C>, value: impl Fn(&[f64]) -> f64) -> Option<f64> {
        let [mut before, mut after] = [f64::INFINITY; 2];
        if self.runs.is_empty() {
            return Some(before);
        }
        let (run, index) = self.locate(score);
        let (earlier, later) = self.runs[run].1.split_at(index);
        if let Some((losses, member)) = earlier.last() {
            if member.score().dominance(score).is_some_and(Ordering::is_le) {
                return None;
            }
            before = value(losses);
        }
        for (losses, _) in later.iter().chain(self.runs[run + 1..].iter().flat_map(|run| &run.1)) {
            match value(losses) {
                next if next < after => after = next,
                _ => break,
            }
        }
        Some(before.min(after))
    }

    /// Adds `solution` in place of those that it dominates, unless one dominates it or equals it.
    pub fn insert(&mut self, solution: Solution<P, C>) {
        if self.runs.is_empty() {
            return *self = Self::new(vec![solution]);
        }
        let (run, index) = self.locate(solution.score());
        let order = |(_, member): &Entry<P, C>| member.score().dominance(solution.score());
        if self.runs[run].1[..index].last().and_then(order).is_some_and(Ordering::is_le) {
            return;
        }
        let (mut next, mut from) = (run, index);
        while let Some((least, entries)) = self.runs.get_mut(next) {
            let beaten = entries[from..].iter().take_while(|it| order(it).is_some()).count();
            entries.drain(from..from + beaten);
            self.len -= beaten;
            if from < entries.len() {
                *least = corner(entries);
                break;
            }
            (next, from) = (next + 1, 0);
        }
        self.runs.drain(run + 1..next.max(run + 1));
        let (least, entries) = &mut self.runs[run];
        entries.insert(index, entry(solution));
        let later = (entries.len() == RUN).then(|| Self::run(entries.drain(RUN / 2..)));
        (*least, self.len) = (corner(entries), self.len + 1);
        later.into_iter().for_each(|later| self.runs.insert(run + 1, later));
    }

    pub fn lower<'a>(&'a self, value: &impl Fn(&[f64]) -> f64, least: &mut Least<'a, P, C>) {
        Self::bisect(&self.runs, value, least);
    }

    fn bisect<'a>(
        runs: &'a [Run<P, C>],
        value: &impl Fn(&[f64]) -> f64,
        least: &mut Least<'a, P, C>,
    ) {
        if runs.len() < 2 {
            for (losses, member) in runs.first().map_or(&[][..], |run| &run.1) {
                least.consider(member, value(losses));
            }
            return;
        }
        let (before, after) = runs.split_at(runs.len() / 2);
        let bounds = [value(&corner(before)), value(&corner(after))];
        least.branch(bounds, |side, least| Self::bisect([before, after][side], value, least));
    }

    pub fn members(&self) -> impl Iterator<Item = &Solution<P, C>> {
        self.runs.iter().flat_map(|run| &run.1).map(|(_, member)| member)
    }

    pub fn into_members(self) -> Vec<Solution<P, C>> {
        let mut all = Vec::with_capacity(self.len);
        all.extend(self.runs.into_iter().flat_map(|run| run.1).map(|(_, member)| member));
        all
    }
}

impl<P: ?Sized + Point, C: Clone> Clone for Curve<P, C> {
    fn clone(&self) -> Self {
        Self { runs: self.runs.clone(), len: self.len }
    }
}
