//! A model of one number: an objective, a constraint, or whether an evaluation fails.

use super::kernel::{Kernel, priors};
use super::process::{Precision, Process};
use super::warp::Warp;

/// The steps of a kernel's first fit.
const FIRST_FIT_STEPS: usize = 10;

/// The steps of a later fit to fewer than [`FEW_POINTS`], which is cheap. Any other fit takes one.
const CHEAP_FIT_STEPS: usize = 3;
const FEW_POINTS: usize = 32;

/// Far from all points, a model expects this share of the way from the mean to the worst.
const PESSIMISM: f64 = 0.45;

/// What may be modelled.
#[derive(Clone, Copy, PartialEq)]
pub enum Targets {
    Values,
    Ranks,
    /// Whichever predicts the order of the trials better.
    Either,
}

pub struct Model {
    pub process: Process,
    pub warp: Warp,
    /// The logarithm of the likelihood of the values, up to a constant.
    pub likelihood: f64,
}

impl Model {
    /// The model of these `values` at these `points`. It improves the `kernel` by a step, or by
    /// several if that is new or they are cheap.
    pub fn fit(kernel: &mut Kernel, points: &[&[f64]], values: &[f64], targets: Targets) -> Self {
        let priors = priors(points);
        let mut steps = if points.len() < FEW_POINTS { CHEAP_FIT_STEPS } else { 1 };
        if !kernel.is_for(points[0].len()) {
            (*kernel, steps) = (Kernel::new(&priors), FIRST_FIT_STEPS);
        }
        loop {
            let mut process = Process::new(kernel, points);
            let precision = process.precision();
            let warp = choose_warp(&mut process, &precision, values, targets);
            aim(&mut process, &warp, values);
            let likelihood = process.likelihood() + warp.log_slopes(values);
            let model = Self { process, warp, likelihood };
            kernel.climb(
                &model.process.likelihood_slopes(points, &precision),
                &priors,
                model.has_values(),
            );
            steps -= 1;
            if steps == 0 {
                return model;
            }
        }
    }

    pub fn has_values(&self) -> bool {
        matches!(self.warp, Warp::Smooth { .. })
    }
}

/// Aims the `process` at the warped `values`, and gives those.
fn aim(process: &mut Process, warp: &Warp, values: &[f64]) -> Vec<f64> {
    let targets = warp.apply_all(values);
    process.aim(&targets, PESSIMISM);
    targets
}

fn choose_warp(
    process: &mut Process,
    precision: &Precision,
    values: &[f64],
    targets: Targets,
) -> Warp {
    let ranks = Warp::ranks(values);
    if targets == Targets::Ranks {
        return ranks;
    }
    let smooth = likeliest_warp(process, values);
    if targets == Targets::Values {
        return smooth;
    }
    let mut error = |warp: &Warp| {
        let targets = aim(process, warp, values);
        rank_error(&targets, &process.left_out(&targets, precision))
    };
    if error(&smooth) <= error(&ranks) { smooth } else { ranks }
}

/// The smooth warp under which the `values` are likeliest, as in Snelson, Rasmussen and Ghahramani,
/// "Warped Gaussian Processes" (2003).
fn likeliest_warp(process: &mut Process, values: &[f64]) -> Warp {
    let mut warps = Warp::all_smooth(values);
    let (mut likeliest, mut most) = (0, f64::NEG_INFINITY);
    for (index, warp) in warps.iter().enumerate() {
        aim(process, warp, values);
        let likelihood =
            warp.log_slopes(values) - values.len() as f64 * libm::log(process.deviation);
        if likelihood > most {
            (likeliest, most) = (index, likelihood);
        }
    }
    warps.swap_remove(likeliest)
}

/// By how many places the `predicted` targets miss their ranks, in all. Good trials count for more.
fn rank_error(targets: &[f64], predicted: &[f64]) -> f64 {
    let mut sorted = targets.to_vec();
    sorted.sort_by(f64::total_cmp);
    let place = |target: f64| {
        let better = sorted.partition_point(|&other| other < target);
        libm::sqrt((better + sorted.partition_point(|&other| other <= target)) as f64)
    };
    targets
        .iter()
        .zip(predicted)
        .map(|(&target, &guess)| (place(target) - place(guess)).abs())
        .sum()
}
