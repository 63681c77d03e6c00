//! Choosing points that are evenly spread over a front.

use std::collections::BinaryHeap;

use super::Cloud;

fn distance(a: &[f64], b: &[f64]) -> f64 {
    libm::sqrt(a.iter().zip(b).map(|(a, b)| (a - b) * (a - b)).sum())
}

impl Cloud {
    /// Which of its rows to keep so that `count` are left, among them the best in each objective as
    /// far as there is room, and past two objectives the most balanced.
    /// There are more than that, in order of rank.
    #[inline]
    pub fn thinned(&self, count: usize) -> Vec<bool> {
        let shares = self.in_shares(&self.scale(), 0.1);
        let mut is_kept = vec![false; self.len()];
        if self.objectives == 2 && count > 1 {
            shares.along_curve(count).for_each(|row| is_kept[row] = true);
        } else {
            let best = |i: usize| {
                (0..self.len()).reduce(|a, b| if self.row(b)[i] < self.row(a)[i] { b } else { a })
            };
            // Among many objectives the farthest points all lie on the rim.
            let first = (0..self.objectives).filter_map(best).chain(self.most_balanced());
            shares.farthest_first(first, count, &mut is_kept);
        }
        is_kept
    }

    /// The rows nearest to equal steps along the curve. A break in it counts as one step.
    #[inline]
    fn along_curve(&self, count: usize) -> impl Iterator<Item = usize> {
        let links = (1..self.len()).map(|row| distance(self.row(row - 1), self.row(row)));
        let links: Vec<_> = links.collect();
        let mut step = f64::INFINITY;
        loop {
            let breaks = links.iter().filter(|&&link| link > step).count();
            let unbroken: f64 = links.iter().filter(|&&link| link <= step).sum();
            let next = unbroken / (count - 1).saturating_sub(breaks) as f64;
            if next >= step || next.is_nan() {
                break;
            }
            step = next;
        }
        let (mut row, mut covered) = (0, 0.0);
        let middle = (1..count - 1).map(move |taken| {
            // Every step goes on by a row, and leaves a row for each that follows.
            let (least, most) = (row + 1, links.len() + 1 + taken - count);
            let is_short =
                |row: usize, covered| covered + links[row].min(step) / 2.0 < step * taken as f64;
            while row < least || (row < most && is_short(row, covered)) {
                (row, covered) = (row + 1, covered + links[row].min(step));
            }
            row
        });
        middle.chain([0, self.len() - 1])
    }

    /// Keeps the `ends`, and then each time the row that is farthest from all that are kept.
    fn farthest_first(
        &self,
        mut ends: impl Iterator<Item = usize>,
        count: usize,
        is_kept: &mut [bool],
    ) {
        let mut gaps = vec![f64::INFINITY; self.len()];
        let mut queue: BinaryHeap<_> = (0..self.len()).map(|row| (u64::MAX, row)).collect();
        for _ in 0..count {
            let (mut chosen, mut reach) = (ends.find(|&end| !is_kept[end]), f64::INFINITY);
            while chosen.is_none()
                && let Some((queued, row)) = queue.pop()
            {
                match gaps[row].to_bits() {
                    _ if is_kept[row] => {}
                    gap if gap < queued => queue.push((gap, row)),
                    _ => (chosen, reach) = (Some(row), gaps[row]),
                }
            }
            let Some(chosen) = chosen else { return };
            is_kept[chosen] = true;
            // The rows are in order of their first objective, so only a stretch can be nearer now.
            let is_near = |row: &usize| (self.row(*row)[0] - self.row(chosen)[0]).abs() < reach;
            let before = (0..chosen).rev().take_while(is_near);
            for row in before.chain((chosen..self.len()).take_while(is_near)) {
                gaps[row] = gaps[row].min(distance(self.row(row), self.row(chosen)));
            }
        }
    }
}
