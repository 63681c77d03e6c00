//! A retreat along a line, for a space that has axes.

use std::borrow::{Borrow, BorrowMut};

use super::{FIRST_SCREENING, Hazard, Retreat, left};
use crate::optimizer::race::Scenarios;
use crate::optimizer::{Halt, Round};
use crate::space::{Axis, place_at_shares};
use crate::{Cost, Owned, Rng, SearchSpace};

/// A direction is found from pairs of points with these deviations in turn, in shares of an axis.
const DEVIATIONS: [f64; 3] = [0.6, 0.3, 0.08];

/// A pair votes if the hazard strikes its points unequally. A direction needs so many votes.
const FEWEST_VOTES: usize = 5;

/// Each step of a line search is this many times as long as the last, from the shortest to a whole axis.
const STEP_GROWTH: f64 = 1.8;
const SHORTEST_STEP: f64 = 0.006;
const BISECTIONS: usize = 2;

/// The margin is meant to leave one violation in this many times the samples that are left.
const SAFETY: f64 = 50.0;

impl<S: SearchSpace> Retreat<'_, S> {
    /// The point, moved by `step` times a `direction` in shares of its axes.
    fn moved(&self, direction: &[f64], step: f64, rng: &mut Rng) -> Owned<S> {
        let mut point = self.point.clone();
        let share = |index: usize, axis: &Axis, _: &mut Rng| {
            (direction[index] != 0.0).then(|| axis.share() + step * direction[index])
        };
        place_at_shares(self.space, point.borrow_mut(), rng, share);
        point
    }

    /// The direction in which the hazard falls, from mirrored pairs that share a scenario.
    pub(super) fn downhill<C: Cost>(
        &self,
        round: &mut impl Round<S, C>,
        rng: &mut Rng,
    ) -> Result<Option<Vec<f64>>, Halt> {
        let axes = self.space.axes(self.point.borrow()).len();
        let most_pairs = if axes == 0 { 0 } else { left(round) / 6 };
        let wanted_votes = (left(round) / 30).clamp(FEWEST_VOTES, 30 + 20 * axes);
        let (mut direction, mut pairs, mut votes) = (vec![0.0; axes], 0, 0);
        while votes < wanted_votes && pairs < most_pairs {
            let count = (wanted_votes - votes).max(DEVIATIONS.len());
            let (mut draws, mut points, mut scenarios) = (Vec::new(), Vec::new(), Vec::new());
            for deviation in DEVIATIONS.into_iter().cycle().take(count) {
                let draw = Vec::from_iter((0..axes).map(|_| rng.normal()));
                points.extend([deviation, -deviation].map(|step| self.moved(&draw, step, rng)));
                scenarios.extend([rng.bits(); 2]);
                draws.push(draw);
            }
            let points = Vec::from_iter(points.iter().map(Borrow::borrow));
            for (draw, pair) in draws.iter().zip(round.sample(&points, &scenarios)?.chunks(2)) {
                let [ahead, behind] = [&pair[0], &pair[1]].map(|it| self.hazard.severity(it));
                let vote = behind.total_cmp(&ahead);
                votes += usize::from(vote.is_ne());
                for (sum, part) in direction.iter_mut().zip(draw) {
                    *sum += f64::from(vote as i8) * part;
                }
            }
            pairs += count;
        }
        let largest = direction.iter().fold(0.0, |most: f64, part| most.max(part.abs()));
        // An axis that has nothing to do with the hazard should stay where the optimizer put it.
        let least = f64::min(2.0 * libm::sqrt(votes as f64), largest / 2.0);
        let unit = |part: f64| if part.abs() < least { 0.0 } else { part / largest };
        Ok((votes >= FEWEST_VOTES).then(|| direction.into_iter().map(unit).collect()))
    }

    /// The direction in which a step of 1 leads to the quantities of `refuge`.
    pub(super) fn towards(&self, refuge: &S::Point) -> Vec<f64> {
        let axes = self.space.axes(refuge).into_iter().zip(self.space.axes(self.point.borrow()));
        axes.map(|(theirs, ours)| theirs.share() - ours.share()).collect()
    }

    /// A point in this `direction`, past where samples stop showing the hazard, if there is one.
    pub(super) fn search_line<C: Cost>(
        &mut self,
        direction: &[f64],
        round: &mut impl Round<S, C>,
        rng: &mut Rng,
    ) -> Result<Option<Owned<S>>, Halt> {
        let budget = left(round);
        let scenarios = Scenarios::fresh((budget / 30).max(FIRST_SCREENING), rng).seeds();
        let mut sample_at = |step: f64, rng: &mut Rng| {
            self.sample_briefly(self.moved(direction, step, rng).borrow(), &scenarios, round)
        };

        // The shoulder is the last step at which the hazard strikes most samples.
        let (mut shoulder, mut struck) = (0.0, 0.0);
        // A hazard that has outlasted a move is too rare for these samples to show its edge.
        let mut edge = SHORTEST_STEP.max(self.distance / 3.0).max(4.0 / budget as f64).min(1.0);
        loop {
            // A short step may round to no move at all.
            if self.moved(direction, edge, rng) != self.point {
                let samples = sample_at(edge, rng)?;
                if self.hazard.spares(&samples) {
                    break;
                }
                if self.hazard.share(&samples) > 0.5 {
                    shoulder = edge;
                }
            }
            if edge >= 1.0 {
                return Ok(None);
            }
            (struck, edge) = (edge, (edge * STEP_GROWTH).min(1.0));
        }
        // Few samples would only find a step that is clear by luck.
        if struck > 0.0 && scenarios.len() > FIRST_SCREENING {
            for _ in 0..BISECTIONS {
                let middle = f64::midpoint(struck, edge);
                if self.hazard.spares(&sample_at(middle, rng)?) {
                    edge = middle;
                } else {
                    struck = middle;
                }
            }
        }

        let mut step = edge;
        if self.hazard == Hazard::Violation {
            // The chance of a violation is taken to fall exponentially from the shoulder.
            let reach = libm::log(SAFETY * budget as f64) / libm::log(scenarios.len() as f64);
            step += (reach - 1.0).max(0.0) * (edge - shoulder);
            // Another constraint may be in the way.
            for _ in 0..BISECTIONS {
                if self.hazard.spares(&sample_at(step, rng)?) {
                    break;
                }
                step = f64::midpoint(edge, step);
            }
        }
        self.distance += step;
        Ok(Some(self.moved(direction, step, rng)))
    }
}
