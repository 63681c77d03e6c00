//! Choosing points by a model of the ranks.
//!
//! Ranks need no scale, and a run that diverges or fails is merely the last of them. But a crowd of
//! close points takes up most ranks, and makes its own neighbourhood look like all that matters. So
//! the model sees only points that are some *spacing* apart, and a candidate must keep that from
//! the best. A wide spacing looks for other basins, and a fine one closes in on the best.
//! As that stops paying, some turns go to a model of one other [`Region`] alone, whose best
//! trials may be poor only because their other settings are.

use std::borrow::{Borrow, BorrowMut};

use super::super::constants::small::*;
use super::candidates::Candidates;
use super::process::{Kernel, apart, distance};
use super::view::{Ranked, Region, View, ranked};
use crate::sorting::sort_by;
use crate::space::place_at_shares;
use crate::{Cost, Owned, Rng, SearchSpace, Solution};

#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct Surrogate {
    /// For the `[fine, wide]` view.
    kernels: [Kernel; 2],
    /// How many times the fine spacing has been halved.
    halvings: f64,
    was_fine: bool,
}

impl Surrogate {
    /// Takes points until there are as many as `wanted`, with this much `spent` of the model's `budget`.
    pub fn choose<S: SearchSpace, C: Cost>(
        &mut self,
        trials: &[Solution<S::Point, C>],
        [spent, budget]: [u64; 2],
        wanted: usize,
        candidates: &mut Candidates<S>,
        rng: &mut Rng,
    ) {
        let space = candidates.space;
        let mut features = Vec::from_iter(trials.iter().map(|trial| space.features(trial.point())));
        let design = DESIGN.0 + DESIGN.1 * space.size() as f64 + DESIGN.2 * budget as f64;
        let is_flat = trials.first().map(Solution::score) == trials.last().map(Solution::score);
        self.was_fine = false;
        if is_flat || (trials.len() as f64) < design.min(budget as f64 / 3.0) {
            while candidates.taken.len() < wanted
                && let Some(point) = least_crowded(candidates, &features, rng)
            {
                features.push(space.features(point.borrow()));
                candidates.take_if_new(point);
            }
            return;
        }
        // Trials of known cost stand for a part of the budget that has been used already.
        let used = trials.len() as f64 / (trials.len() as u64 + budget - spent) as f64;
        let is_wide = rng.chance(WIDE[0] + (WIDE[1] - WIDE[0]) * used);
        let wide = SPACING[1] * libm::pow(NARROWING, used);
        let spacing = if is_wide { wide } else { SPACING[0] * libm::exp2(-self.halvings) };
        let (mut order, own) = (ranked(trials, rng), &mut Kernel::default());
        let may_stray = is_wide && used < STRAYING.2;
        let region = may_stray.then(|| self.stray(&mut order, &features, space, rng)).flatten();
        let kernel = if region.is_some() { own } else { &mut self.kernels[usize::from(is_wide)] };
        let view = View::new(order, &features, kernel, spacing, is_wide);
        let mut model = view.fit(kernel, &features);
        let parents = Vec::from_iter(view.trials.iter().map(|&(trial, _)| trials[trial].point()));
        let mut shunned = Vec::from_iter(
            view.trials.iter().take(SHUNNED).map(|&(trial, _)| features[trial].clone()),
        );
        self.was_fine = !is_wide;
        while candidates.taken.len() < wanted {
            let promise = |point: &S::Point| {
                let features = space.features(point);
                let is_clear = region.is_none_or(|region| region.holds(&features))
                    && shunned.iter().all(|it| distance(&features, it, &view.metric) >= spacing);
                is_clear.then(|| model.promise(&features))
            };
            let Some(point) =
                climb(candidates, &parents, promise, rng).or_else(|| candidates.sample(rng))
            else {
                return;
            };
            if model.len() < 2 * FITTED {
                shunned.push(space.features(point.borrow()));
                model.add(&shunned[shunned.len() - 1], None);
            }
            candidates.take_if_new(point);
        }
    }

    /// Perhaps picks a region away from the best of `order`, and keeps only the trials there.
    fn stray(
        &self,
        order: &mut Vec<Ranked>,
        features: &[Vec<f64>],
        space: &impl SearchSpace,
        rng: &mut Rng,
    ) -> Option<Region> {
        if !rng.chance(STRAYING.0 * (self.halvings / STRAYING.1).min(1.0)) {
            return None;
        }
        let region = Region::away_from(&features[order[0].0], &self.kernels[1], space, rng)?;
        let is_inside = |&(trial, _): &Ranked| region.holds(&features[trial]);
        order.iter().filter(|it| is_inside(it)).nth(1)?;
        order.retain(is_inside);
        Some(region)
    }

    /// Widens the fine spacing if its last batch `gained`, and otherwise narrows it.
    pub fn learn(&mut self, gained: bool) {
        if std::mem::take(&mut self.was_fine) {
            self.halvings =
                (self.halvings + if gained { -HALVINGS[0] } else { HALVINGS[1] }).clamp(0.0, 100.0);
        }
    }

    /// The indices of the `trials` near the best, by the model's mean.
    pub fn by_mean<S: SearchSpace, C: Cost>(
        &self,
        space: &S,
        trials: &[Solution<S::Point, C>],
    ) -> Vec<usize> {
        let features = Vec::from_iter(trials.iter().map(|trial| space.features(trial.point())));
        if trials.len() < 2 {
            return Vec::from_iter(0..trials.len());
        }
        let kernel = &mut self.kernels[0].clone();
        let mut view = View::new(ranked(trials, &mut Rng::new(0)), &features, kernel, 0.0, false);
        let model = view.fit(kernel, &features);
        view.trials.iter_mut().for_each(|(trial, mean)| *mean = model.predict(&features[*trial]).0);
        sort_by(&mut view.trials, |a, b| a.1.total_cmp(&b.1));
        view.trials.into_iter().map(|(trial, _)| trial).collect()
    }
}

/// Of some new samples, the one that crowds the `earlier` points least in any one feature. That
/// comes near a Latin hypercube, in any space and for any number of points.
fn least_crowded<S: SearchSpace>(
    candidates: &Candidates<S>,
    earlier: &[Vec<f64>],
    rng: &mut Rng,
) -> Option<Owned<S>> {
    let earlier = &earlier[earlier.len().saturating_sub(FITTED)..];
    let crowding = |point: &Owned<S>| -> f64 {
        let features = candidates.space.features(point.borrow());
        let pairs = earlier.iter().flat_map(|other| other.iter().zip(&features));
        pairs.map(|(&a, &b)| 1.0 / (1.0 + 100.0 * apart(a, b))).sum()
    };
    let samples = (0..DESIGN_SAMPLES).map_while(|_| candidates.sample(rng));
    samples
        .map(|point| (crowding(&point), point))
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, point)| point)
}

/// The new point of most `promise` that a short climb finds, from `parents` that are best first.
fn climb<S: SearchSpace>(
    candidates: &Candidates<S>,
    parents: &[&S::Point],
    promise: impl Fn(&S::Point) -> Option<f64>,
    rng: &mut Rng,
) -> Option<Owned<S>> {
    let (space, mut champion): (_, Option<(f64, Owned<S>)>) = (candidates.space, None);
    for tried in 0..TRIES {
        let mut point = match &champion {
            Some((_, champion)) if rng.chance(tried as f64 / TRIES as f64) => champion.clone(),
            _ if rng.chance(FRESH) => space.sample(rng),
            _ => parents[rng.heavy_tailed(parents.len().min(PARENTS)) - 1].to_owned(),
        };
        vary(space, point.borrow_mut(), parents[rng.heavy_tailed(parents.len()) - 1], rng);
        if candidates.is_new(point.borrow())
            && let Some(promise) = promise(point.borrow())
            && champion.as_ref().is_none_or(|(best, _)| promise > *best)
        {
            champion = Some((promise, point));
        }
    }
    champion.map(|(_, point)| point)
}

/// Takes a piece of `other`, or a move of the space, or a step along some axes that is about as long
/// as the way to `other`.
fn vary<S: SearchSpace>(space: &S, point: &mut S::Point, other: &S::Point, rng: &mut Rng) {
    let axes = space.axes(other);
    if rng.chance(VARIATION[0]) {
        return space.approach(point, other, 0.6 * rng.unit(), rng);
    }
    if axes.is_empty() || rng.chance(VARIATION[1]) {
        return space.mutate(point, rng);
    }
    let gaps = Vec::from_iter(
        axes.iter().zip(space.axes(point)).map(|(theirs, ours)| ours.share() - theirs.share()),
    );
    let usual = gaps.iter().map(|gap| gap.abs()).sum::<f64>() / gaps.len() as f64;
    let usual = if usual > 0.0 { usual } else { libm::exp2(-2.0 - 8.0 * rng.unit()) };
    let (sure, rate) =
        (rng.below(axes.len()), rng.heavy_tailed(axes.len()) as f64 / axes.len() as f64);
    let (length, is_along) = (libm::exp2(1.0 - 3.0 * rng.unit()), rng.chance(VARIATION[2]));
    place_at_shares(space, point, rng, |index, axis, rng| {
        if is_along {
            return Some(axis.share() + length * gaps[index]);
        }
        let moves = index == sure || rng.chance(rate);
        moves.then(|| {
            axis.share() + length * (gaps[index].abs() + usual) * (rng.unit() - rng.unit())
        })
    });
}
