//! How much a point promises: its expected gain, times the chance that it is allowed.

use super::corners::{corners, offer};
use super::kernel::Kernel;
use super::limit::{ConstraintKernels, Limit, varies};
use super::model::{Model, Targets};
use super::normal::{chance_below, shortfall_below};
use super::process::Prediction;
use super::table::{Numbers, Row, Table};
use crate::Rng;

/// The share of the deviation that counts towards a gain.
const BOLDNESS: f64 = 0.6;
const BOLDNESS_OF_VALUES: f64 = 0.4;

/// The share of the deviation that counts in the chance that a limit holds.
const DOUBT: f64 = 0.5;

/// A front's reference is at the worst trial, and at least this share of the front's extent past it.
const LEAST_MARGIN: f64 = 0.2;

/// A limit that holds by so many deviations adds nothing to the slopes.
const SURE: f64 = 5.0;

/// The kernels of all models of one view, which each fit improves.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct Kernels {
    objectives: Vec<Kernel>,
    constraints: Vec<ConstraintKernels>,
    failures: Kernel,
}

impl Kernels {
    /// How much each of so many `features` matters to any model.
    pub fn weights(&self, features: usize) -> Vec<f64> {
        let mut sums = vec![0.0; features];
        let all = self.objectives.iter().chain(self.constraints.iter().map(|it| &it.amounts));
        for kernel in all.filter(|kernel| kernel.is_for(features)) {
            let weights = kernel.weights(features);
            let total: f64 = weights.iter().sum();
            sums.iter_mut().zip(weights).for_each(|(sum, weight)| *sum += weight / total);
        }
        if sums.contains(&0.0) { vec![1.0; features] } else { sums }
    }
}

/// The models of one view. Losses are in the units of their targets.
pub struct Promise {
    objectives: Vec<Model>,
    limits: Vec<Limit>,
    /// The feasible losses that no others beat. With one objective there is one at most.
    front: Vec<Vec<f64>>,
    /// A loss past this adds nothing to a front.
    reference: Vec<f64>,
    /// For each objective of a front, the loss below which it is not expected to go.
    floors: Vec<f64>,
    /// A gain is to fall below one of these in every objective. While there is none, only the limits count.
    corners: Vec<Vec<f64>>,
}

impl Promise {
    /// Fits models to the `rows` of a view of the `table`.
    pub fn fit(kernels: &mut Kernels, table: &Table, rows: &[&Row], rng: &mut Rng) -> Self {
        let (mut points, mut numbers): (Vec<&[f64]>, Vec<&Numbers>) = (Vec::new(), Vec::new());
        for row in rows {
            points.extend(row.numbers.as_ref().map(|_| &row.features[..]));
            numbers.extend(&row.numbers);
        }
        let mut promise = Self {
            objectives: Vec::new(),
            limits: Vec::new(),
            front: Vec::new(),
            reference: Vec::new(),
            floors: Vec::new(),
            corners: Vec::new(),
        };
        if let Some(first) = numbers.first() {
            kernels.objectives.resize_with(first.losses.len(), Kernel::default);
            kernels.constraints.resize_with(first.constraints.len(), Default::default);
            let is_constrained = numbers.iter().any(|it| !it.is_feasible());
            let targets = match first.losses.len() {
                _ if !table.has_values => Targets::Ranks,
                1 if is_constrained => Targets::Values,
                1 => Targets::Either,
                _ => Targets::Values,
            };
            for (index, kernel) in kernels.objectives.iter_mut().enumerate() {
                let losses = Vec::from_iter(numbers.iter().map(|it| it.losses[index]));
                let targets = if varies(&losses) { targets } else { Targets::Ranks };
                promise.objectives.push(Model::fit(kernel, &points, &losses, targets));
            }
            for (index, kernel) in kernels.constraints.iter_mut().enumerate() {
                let amounts = Vec::from_iter(numbers.iter().map(|it| it.constraints[index]));
                promise.limits.extend(Limit::of_constraint(kernel, &points, &amounts, rng));
            }
            promise.find_front(table, rows);
        }
        promise.add_failures(&mut kernels.failures, rows);
        promise.draw_corners(rng);
        promise
    }

    fn find_front(&mut self, table: &Table, rows: &[&Row]) {
        if let [model] = &self.objectives[..] {
            // The mean sees through noise, which a trial's own loss does not.
            for row in rows.iter().filter(|row| row.feasible_losses().is_some()) {
                offer(&mut self.front, vec![model.process.predict(&row.features).mean]);
            }
            return;
        }
        let mut front = Vec::new();
        for losses in table.rows.iter().filter_map(Row::feasible_losses) {
            offer(&mut front, losses.to_vec());
        }
        for (index, model) in self.objectives.iter().enumerate() {
            let on_front = front.iter().map(|member| member[index]);
            let (low, high) =
                (on_front.clone().fold(f64::MAX, f64::min), on_front.fold(f64::MIN, f64::max));
            let all = table.rows.iter().flat_map(|row| &row.numbers).map(|it| it.losses[index]);
            // Trials that share the least loss have most likely met a bound of the objective.
            let has_floor = all.clone().filter(|&loss| loss == low).count() > 1;
            self.floors.push(if has_floor { model.warp.apply(low) } else { f64::MIN });
            let worst = all.fold(high + LEAST_MARGIN * (high - low), f64::max);
            self.reference.push(model.warp.apply(worst));
        }
        for member in &mut front {
            for (loss, model) in member.iter_mut().zip(&self.objectives) {
                *loss = model.warp.apply(*loss);
            }
        }
        self.front = front;
    }

    fn add_failures(&mut self, kernel: &mut Kernel, rows: &[&Row]) {
        // Nothing more is to be learnt where an evaluation fails.
        for row in rows.iter().filter(|row| row.numbers.is_none()) {
            self.believe(&row.features);
        }
        let points = Vec::from_iter(rows.iter().map(|row| &row.features[..]));
        let failed = Vec::from_iter(rows.iter().map(|row| row.numbers.is_none()));
        self.limits.extend(Limit::of_failures(kernel, &points, &failed));
    }

    fn draw_corners(&mut self, rng: &mut Rng) {
        self.corners = match self.objectives.len() {
            1 => self.front.clone(),
            _ => corners(&self.front, &self.reference, rng),
        };
        let is_above_floors =
            |corner: &Vec<f64>| corner.iter().zip(&self.floors).all(|(goal, floor)| goal > floor);
        if self.corners.iter().any(is_above_floors) {
            self.corners.retain(is_above_floors);
        }
    }

    fn believe(&mut self, features: &[f64]) {
        for model in &mut self.objectives {
            model.process.add(features, None);
        }
        for limit in &mut self.limits {
            limit.process.add(features, None);
        }
    }

    /// Takes a point whose evaluation has not ended to be as predicted, so that others are sought.
    pub fn add_pending(&mut self, features: &[f64], rng: &mut Rng) {
        if self.limits.iter().all(|limit| limit.allows(features)) {
            let losses = self.means(features);
            offer(&mut self.front, losses);
            self.draw_corners(rng);
        }
        self.believe(features);
    }

    /// The predicted losses.
    pub fn means(&self, features: &[f64]) -> Vec<f64> {
        self.objectives.iter().map(|model| model.process.predict(features).mean).collect()
    }

    /// Whether the objectives are modelled by their values, which can then be followed closely.
    pub fn has_values(&self) -> bool {
        self.objectives.iter().any(Model::has_values)
    }

    /// How much each feature matters to the first objective, which must have a model.
    pub fn weights(&self) -> Vec<f64> {
        self.objectives[0].process.weights().collect()
    }

    /// The logarithm of the promise at a point with these `features`, unless that is below the `floor`.
    pub fn above(&self, floor: f64, features: &[f64]) -> Option<f64> {
        let (mut promise, _) = self.gain(&self.predict(features));
        for Limit { process, threshold } in &self.limits {
            if promise <= floor {
                return None;
            }
            let guess = process.predict(features);
            promise += chance_below((threshold - guess.mean) / (DOUBT * guess.deviation)).value;
        }
        (promise > floor).then_some(promise)
    }

    /// The slope of that logarithm in each feature.
    pub fn slopes(&self, features: &[f64]) -> Vec<f64> {
        let mut slopes = vec![0.0; features.len()];
        let guesses = self.predict(features);
        let (_, corner) = self.gain(&guesses);
        for ((model, guess), goal) in self.objectives.iter().zip(&guesses).zip(corner) {
            let boldness = self.boldness();
            let z = (goal - guess.mean) / (boldness * guess.deviation);
            let shortfall = shortfall_below(z);
            let fall = libm::log(boldness * guess.deviation) + shortfall.value;
            let factor = model.warp.gain(*goal, fall).slope / guess.deviation;
            let (in_mean, in_deviation) = (-shortfall.slope / boldness, 1.0 - shortfall.slope * z);
            model.process.add_slopes(
                features,
                factor * in_mean,
                factor * in_deviation,
                &mut slopes,
            );
        }
        for Limit { process, threshold } in &self.limits {
            let guess = process.predict(features);
            let z = (threshold - guess.mean) / (DOUBT * guess.deviation);
            if z < SURE {
                let slope = -chance_below(z).slope / guess.deviation;
                process.add_slopes(features, slope / DOUBT, slope * z, &mut slopes);
            }
        }
        slopes
    }

    fn boldness(&self) -> f64 {
        if self.has_values() { BOLDNESS_OF_VALUES } else { BOLDNESS }
    }

    fn predict(&self, features: &[f64]) -> Vec<Prediction> {
        self.objectives.iter().map(|model| model.process.predict(features)).collect()
    }

    /// The logarithm of the largest expected box between these `guesses` and a corner, and that corner.
    fn gain(&self, guesses: &[Prediction]) -> (f64, &[f64]) {
        let mut largest: Option<(f64, &[f64])> = None;
        for corner in &self.corners {
            let mut gain = 0.0;
            for ((model, guess), &goal) in self.objectives.iter().zip(guesses).zip(corner) {
                let deviation = self.boldness() * guess.deviation;
                let fall =
                    libm::log(deviation) + shortfall_below((goal - guess.mean) / deviation).value;
                gain += model.warp.gain(goal, fall).value;
            }
            if largest.is_none_or(|(largest, _)| gain > largest) {
                largest = Some((gain, corner));
            }
        }
        largest.unwrap_or((0.0, &[]))
    }
}
