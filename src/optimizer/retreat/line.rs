//! A retreat along a line, for a space that has axes.

use std::borrow::{Borrow, BorrowMut};

use super::{FIRST_SCREENING, GLANCE, Hazard, Retreat, left, tests_per_point};
use crate::optimizer::{Halt, Sampler};
use crate::space::{Axis, place_at_shares};
use crate::{Cost, Owned, Rng, Score, SearchSpace};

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

/// The distance from the shoulder is taken to grow as this power of the logarithm of a violation's
/// rarity. That is 0.5 for a normal tail, and 1 for an exponential one.
const TAIL: f64 = 0.65;

/// A line from the point, with the scenarios in which its steps are tested.
struct Line<'a> {
    direction: &'a [f64],
    scenarios: Vec<u64>,
}

/// Where the hazard ends along a line.
struct Edge {
    /// The last step at which it strikes most samples, if one was met.
    shoulder: Option<f64>,
    /// The first step at which it strikes none.
    clear: f64,
}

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
        round: &mut impl Sampler<S, C>,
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
                scenarios.extend([self.telling_scenario(rng); 2]);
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

    /// A fresh scenario, or as often a bad one, as a rare hazard would leave most pairs with no vote.
    fn telling_scenario(&self, rng: &mut Rng) -> u64 {
        if self.bad_scenarios.is_empty() || rng.chance(0.5) {
            rng.bits()
        } else {
            self.bad_scenarios[rng.below(self.bad_scenarios.len())]
        }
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
        round: &mut impl Sampler<S, C>,
        rng: &mut Rng,
    ) -> Result<Option<Owned<S>>, Halt> {
        let line = Line { direction, scenarios: self.test_scenarios(tests_per_point(round), rng) };
        let Some(edge) = self.find_edge(&line, round, rng)? else { return Ok(None) };
        let step = match self.hazard {
            Hazard::Violation => self.add_margin(edge, &line, round, rng)?,
            Hazard::Failure => edge.clear,
        };
        self.distance += step;
        self.heading = Some(direction.to_vec());
        Ok(Some(self.moved(direction, step, rng)))
    }

    /// Goes on untested in the latest direction, as a point that is known to be bad can only gain.
    pub(super) fn press_on(&mut self, rng: &mut Rng) {
        if let Some(heading) = self.heading.take() {
            self.move_to(self.moved(&heading, self.distance / 2.0, rng));
        }
    }

    fn sample_at<C: Cost>(
        &self,
        step: f64,
        line: &Line<'_>,
        round: &mut impl Sampler<S, C>,
        rng: &mut Rng,
    ) -> Result<Vec<Score<C>>, Halt> {
        self.sample_briefly(self.moved(line.direction, step, rng).borrow(), &line.scenarios, round)
    }

    /// Takes ever longer steps until one is clear, if any is.
    fn find_edge<C: Cost>(
        &self,
        line: &Line<'_>,
        round: &mut impl Sampler<S, C>,
        rng: &mut Rng,
    ) -> Result<Option<Edge>, Halt> {
        let (mut shoulder, mut struck) = ((self.strike_rate > 0.5).then_some(0.0), 0.0);
        // A hazard that has outlasted a move is too rare for these samples to show its edge.
        let shortest = SHORTEST_STEP.max(self.distance / 3.0).max(4.0 / left(round) as f64);
        let mut clear = shortest.min(1.0);
        loop {
            // A short step may round to no move at all.
            if self.moved(line.direction, clear, rng) != self.point {
                let samples = self.sample_at(clear, line, round, rng)?;
                if self.hazard.spares(&samples) {
                    break;
                }
                if self.hazard.share(&samples) > 0.5 {
                    shoulder = Some(clear);
                }
            }
            if clear >= 1.0 {
                return Ok(None);
            }
            (struck, clear) = (clear, (clear * STEP_GROWTH).min(1.0));
        }
        // Few samples would only find a step that is clear by luck.
        if struck > 0.0 && line.scenarios.len() > FIRST_SCREENING {
            for _ in 0..BISECTIONS {
                let middle = f64::midpoint(struck, clear);
                if self.hazard.spares(&self.sample_at(middle, line, round, rng)?) {
                    clear = middle;
                } else {
                    struck = middle;
                }
            }
        }
        Ok(Some(Edge { shoulder, clear }))
    }

    /// A step past the `edge`, at which a violation is too rare to show in the rest of the search.
    fn add_margin<C: Cost>(
        &self,
        edge: Edge,
        line: &Line<'_>,
        round: &mut impl Sampler<S, C>,
        rng: &mut Rng,
    ) -> Result<f64, Halt> {
        let shoulder = match edge.shoulder {
            Some(shoulder) => shoulder,
            None => self.shoulder_behind(line, round, rng)?,
        };
        let rarity = f64::max(line.scenarios.len() as f64, 1.0 / self.strike_rate);
        let reach = libm::pow(libm::log(SAFETY * left(round) as f64) / libm::log(rarity), TAIL);
        let mut step = edge.clear + (reach - 1.0).max(0.0) * (edge.clear - shoulder);
        // Another constraint may be in the way.
        for _ in 0..BISECTIONS {
            if self.hazard.spares(&self.sample_at(step, line, round, rng)?) {
                break;
            }
            step = f64::midpoint(edge.clear, step);
        }
        Ok(step)
    }

    /// The shortest step back at which the hazard strikes most samples, or 0 if it does nowhere.
    fn shoulder_behind<C: Cost>(
        &self,
        line: &Line<'_>,
        round: &mut impl Sampler<S, C>,
        rng: &mut Rng,
    ) -> Result<f64, Halt> {
        let few = Line { scenarios: line.scenarios[..GLANCE].to_vec(), ..*line };
        let mut step = -SHORTEST_STEP;
        while step >= -1.0 {
            if self.hazard.share(&self.sample_at(step, &few, round, rng)?) > 0.5 {
                return Ok(step);
            }
            step *= STEP_GROWTH;
        }
        Ok(0.0)
    }
}
