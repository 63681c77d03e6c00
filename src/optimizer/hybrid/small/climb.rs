//! Following the slopes of the promise to its peak, by BFGS within the bounds of the features.

use super::fit::Fit;
use super::process::dot;

/// The most steps of a climb.
const MOST_STEPS: usize = 40;

/// A step is shortened by this factor until it gains, at most so many times.
const BACKTRACKING: f64 = 0.25;
const MOST_BACKTRACKS: usize = 10;

/// The climb ends once a step adds less than this to the logarithm of the promise.
const LEAST_GAIN: f64 = 1e-3;

/// The first step, in units of the distance over which the model's guesses change.
const FIRST_STEP: f64 = 0.1;

/// The peak of the promise that is reached from `start` by changing the `free` features.
pub fn climb(fit: &Fit, start: &[f64], free: &[usize]) -> Vec<f64> {
    let (promise, mut at) = (&fit.promise, start.to_vec());
    let Some(mut height) = promise.above(f64::MIN, &at) else { return at };
    let weights = promise.weights();
    let slopes_at = |at: &[f64]| {
        let slopes = promise.slopes(at);
        Vec::from_iter(free.iter().map(|&feature| slopes[feature]))
    };
    let mut slopes = slopes_at(&at);
    let reaches = Vec::from_iter(free.iter().map(|&feature| (1.0 / weights[feature]).min(1.0)));
    let mut curvature = InverseCurvature::new(&reaches, &slopes);
    for _ in 0..MOST_STEPS {
        let is_stuck = |nth: usize| {
            let (value, (low, high)) = (at[free[nth]], fit.trust_region.ends(free[nth]));
            (value <= low && slopes[nth] < 0.0) || (value >= high && slopes[nth] > 0.0)
        };
        let stuck = Vec::from_iter((0..free.len()).filter(|&nth| is_stuck(nth)));
        let direction = curvature.holding(&stuck).times(&slopes);
        let Some((next, next_height)) = line_search(fit, &at, height, free, &direction) else {
            break;
        };
        let next_slopes = slopes_at(&next);
        let step = Vec::from_iter(free.iter().map(|&feature| next[feature] - at[feature]));
        let fall = Vec::from_iter(slopes.iter().zip(&next_slopes).map(|(old, new)| old - new));
        curvature.learn(&step, &fall);
        let gain = next_height - height;
        (at, height, slopes) = (next, next_height, next_slopes);
        if gain < LEAST_GAIN {
            break;
        }
    }
    at
}

/// A point in this `direction` from `at` that is above its `height`, and that point's height.
fn line_search(
    fit: &Fit,
    at: &[f64],
    height: f64,
    free: &[usize],
    direction: &[f64],
) -> Option<(Vec<f64>, f64)> {
    let longest = direction.iter().fold(1.0, |longest: f64, part| longest.max(part.abs()));
    let (mut next, mut length) = (at.to_vec(), 1.0 / longest);
    for _ in 0..MOST_BACKTRACKS {
        for (&feature, part) in free.iter().zip(direction) {
            let (low, high) = fit.trust_region.ends(feature);
            next[feature] = (at[feature] + length * part).max(low).min(high);
        }
        if let Some(next_height) = fit.promise.above(height, &next) {
            return Some((next, next_height));
        }
        length *= BACKTRACKING;
    }
    None
}

/// The rows of the matrix that turns slopes into a step.
#[derive(Clone)]
struct InverseCurvature(Vec<Vec<f64>>);

impl InverseCurvature {
    /// A diagonal in proportion to the `reaches`, by which these `slopes` give the first step.
    fn new(reaches: &[f64], slopes: &[f64]) -> Self {
        let length: f64 =
            reaches.iter().zip(slopes).map(|(reach, slope)| reach * slope * slope).sum();
        let scale = FIRST_STEP / libm::sqrt(length).max(1e-9);
        let mut rows = vec![vec![0.0; reaches.len()]; reaches.len()];
        for (index, reach) in reaches.iter().enumerate() {
            rows[index][index] = scale * reach;
        }
        Self(rows)
    }

    fn times(&self, vector: &[f64]) -> Vec<f64> {
        self.0.iter().map(|row| dot(row, vector)).collect()
    }

    /// Adds `factor` times the outer product of `a` and `b`.
    fn add(&mut self, factor: f64, a: &[f64], b: &[f64]) {
        for (row, a) in self.0.iter_mut().zip(a) {
            row.iter_mut().zip(b).for_each(|(entry, b)| *entry += factor * a * b);
        }
    }

    /// The matrix for steps that leave the `stuck` features as they are.
    fn holding(&self, stuck: &[usize]) -> Self {
        let mut held = self.clone();
        for &index in stuck {
            let row = held.0[index].clone();
            if row[index] > 0.0 {
                held.add(-1.0 / row[index], &row, &row);
            }
        }
        held
    }

    /// Learns from a `step`, over which the slopes had this `fall`.
    fn learn(&mut self, step: &[f64], fall: &[f64]) {
        let bend = dot(step, fall);
        if bend <= 0.0 {
            // The promise is not concave here, so longer steps are safe.
            self.0.iter_mut().flatten().for_each(|entry| *entry *= 2.0);
            return;
        }
        let guess = self.times(fall);
        self.add((1.0 + dot(fall, &guess) / bend) / bend, step, step);
        self.add(-1.0 / bend, step, &guess);
        self.add(-1.0 / bend, &guess, step);
    }
}
