//! A Gaussian process: a guess at some number at any point, and how far to trust it. The equations
//! are those of Rasmussen and Williams, "Gaussian Processes for Machine Learning" (2006).

use super::kernel::{Kernel, apart, covariance, covariance_slope};

/// This is added to the noise, so that the covariances can be factored.
const JITTER: f64 = 1e-11;

/// A sum in four lanes, which the compiler may not reorder a plain one into.
pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    let (length, mut sums) = (a.len().min(b.len()), [0.0; 4]);
    let ((a, rest_a), (b, rest_b)) = (a[..length].as_chunks::<4>(), b[..length].as_chunks::<4>());
    for (a, b) in a.iter().zip(b) {
        sums = [
            sums[0] + a[0] * b[0],
            sums[1] + a[1] * b[1],
            sums[2] + a[2] * b[2],
            sums[3] + a[3] * b[3],
        ];
    }
    sums.iter().sum::<f64>() + rest_a.iter().zip(rest_b).map(|(a, b)| a * b).sum::<f64>()
}

#[derive(Clone, Copy)]
pub struct Prediction {
    pub mean: f64,
    pub deviation: f64,
}

#[derive(Clone)]
pub struct Process {
    /// For each feature, its weight and its value at each point.
    columns: Vec<(f64, Vec<f64>)>,
    noise: f64,
    /// The rows of the Cholesky factor of the covariances.
    factor: Vec<Vec<f64>>,
    /// The targets less their `level`, solved by that factor.
    whitened: Vec<f64>,
    /// What it expects far from all points.
    level: f64,
    /// The deviation there.
    pub deviation: f64,
}

/// The inverse of a process's covariances, as the columns of its factor's inverse.
pub struct Precision(Vec<Vec<f64>>);

impl Precision {
    /// The entry in row `a` and column `b`, which is not past `a`.
    fn at(&self, a: usize, b: usize) -> f64 {
        dot(&self.0[a][a..], &self.0[b][a..])
    }

    pub fn rows(&self) -> Vec<Vec<f64>> {
        let count = self.0.len();
        (0..count).map(|a| (0..count).map(|b| self.at(a.max(b), a.min(b))).collect()).collect()
    }
}

impl Process {
    /// A process at these `points`, which has yet to be [aimed](Self::aim).
    pub fn new(kernel: &Kernel, points: &[&[f64]]) -> Self {
        let weights = kernel.weights(points[0].len());
        let mut process = Self {
            columns: weights.into_iter().map(|weight| (weight, Vec::new())).collect(),
            noise: kernel.noise() + JITTER,
            factor: Vec::new(),
            whitened: Vec::new(),
            level: 0.0,
            deviation: 0.0,
        };
        for point in points {
            process.add(point, None);
        }
        process
    }

    /// Goes through these `targets`. Far from all points it expects a share of the way from their mean to
    /// the largest, which is its `pessimism`.
    pub fn aim(&mut self, targets: &[f64], pessimism: f64) {
        let count = targets.len() as f64;
        let mean = targets.iter().sum::<f64>() / count;
        let worst = targets.iter().copied().fold(mean, f64::max);
        self.level = mean + pessimism * (worst - mean);
        let mut whitened = Vec::from_iter(targets.iter().map(|target| target - self.level));
        self.solve(&mut whitened, 0);
        self.deviation = libm::sqrt(dot(&whitened, &whitened) / count).max(1e-12);
        self.whitened = whitened;
    }

    /// Takes in a point. One whose `target` is not known is believed to be as predicted.
    pub fn add(&mut self, point: &[f64], target: Option<f64>) {
        let mut row = self.project(self.distances(point));
        let pivot = libm::sqrt((1.0 + self.noise - dot(&row, &row)).max(self.noise));
        let mean = self.level + dot(&row, &self.whitened);
        self.whitened.push(target.map_or(0.0, |target| (target - mean) / pivot));
        row.push(pivot);
        self.factor.push(row);
        self.columns.iter_mut().zip(point).for_each(|((_, column), &value)| column.push(value));
    }

    /// The process of the negatives of its targets.
    pub fn negated(&self) -> Self {
        let whitened = self.whitened.iter().map(|value| -value).collect();
        Self { whitened, level: -self.level, ..self.clone() }
    }

    /// The logarithm of the likelihood of its targets, up to a constant.
    pub fn likelihood(&self) -> f64 {
        let pivots = self.factor.iter().enumerate().map(|(at, row)| libm::log(row[at]));
        -pivots.sum::<f64>() - self.len() as f64 * libm::log(self.deviation)
    }

    pub fn len(&self) -> usize {
        self.factor.len()
    }

    pub fn predict(&self, point: &[f64]) -> Prediction {
        self.prediction(&self.project(self.distances(point)))
    }

    fn prediction(&self, row: &[f64]) -> Prediction {
        let variance = (1.0 - dot(row, row)).max(JITTER / 10.0);
        let mean = self.level + dot(row, &self.whitened);
        Prediction { mean, deviation: self.deviation * libm::sqrt(variance) }
    }

    /// Adds to `slopes` those of some function of the prediction at `point`, in each feature. The function
    /// has these slopes `in_mean` and `in_deviation`.
    pub fn add_slopes(&self, point: &[f64], in_mean: f64, in_deviation: f64, slopes: &mut [f64]) {
        let distances = self.distances(point);
        let mut pulls = self.project(distances.clone());
        let in_row =
            -in_deviation * self.deviation * self.deviation / self.prediction(&pulls).deviation;
        for (pull, whitened) in pulls.iter_mut().zip(&self.whitened) {
            *pull = in_mean * whitened + in_row * *pull;
        }
        self.solve_transposed(&mut pulls);
        for (pull, distance) in pulls.iter_mut().zip(distances) {
            *pull *= covariance_slope(distance);
        }
        let total: f64 = pulls.iter().sum();
        for ((slope, (weight, column)), value) in slopes.iter_mut().zip(&self.columns).zip(point) {
            *slope += 2.0 * weight * (value * total - dot(&pulls, column));
        }
    }

    /// The weight of each feature.
    pub fn weights(&self) -> impl Iterator<Item = f64> {
        self.columns.iter().map(|(weight, _)| *weight)
    }

    fn distances(&self, point: &[f64]) -> Vec<f64> {
        let mut distances = Vec::with_capacity(self.len() + 1);
        distances.resize(self.len(), 0.0);
        for ((weight, column), &value) in self.columns.iter().zip(point) {
            distances
                .iter_mut()
                .zip(column)
                .for_each(|(sum, &other)| *sum += weight * apart(value, other));
        }
        distances
    }

    /// The covariances at these `distances`, solved by the factor.
    fn project(&self, mut distances: Vec<f64>) -> Vec<f64> {
        for distance in &mut distances {
            *distance = covariance(*distance);
        }
        self.solve(&mut distances, 0);
        distances
    }

    /// Divides a `vector` that begins with so many `zeros` by the factor.
    fn solve(&self, vector: &mut [f64], zeros: usize) {
        for (at, row) in self.factor.iter().enumerate().skip(zeros) {
            vector[at] = (vector[at] - dot(&row[zeros..at], &vector[zeros..at])) / row[at];
        }
    }

    fn solve_transposed(&self, vector: &mut [f64]) {
        for (at, row) in self.factor.iter().enumerate().rev() {
            let solved = vector[at] / row[at];
            vector
                .iter_mut()
                .zip(&row[..at])
                .for_each(|(earlier, entry)| *earlier -= solved * entry);
            vector[at] = solved;
        }
    }

    /// The targets, solved by the covariances.
    fn coefficients(&self) -> Vec<f64> {
        let mut coefficients = self.whitened.clone();
        self.solve_transposed(&mut coefficients);
        coefficients
    }

    pub fn precision(&self) -> Precision {
        let column = |at| {
            let mut column = vec![0.0; self.len()];
            column[at] = 1.0;
            self.solve(&mut column, at);
            column
        };
        Precision((0..self.len()).map(column).collect())
    }

    /// What the other points predict of each of the `targets` (equation 5.12).
    pub fn left_out(&self, targets: &[f64], precision: &Precision) -> Vec<f64> {
        let alphas = self.coefficients();
        (0..self.len()).map(|at| targets[at] - alphas[at] / precision.at(at, at)).collect()
    }

    /// The slopes of the log likelihood in the kernel's logarithms (equation 5.9).
    pub fn likelihood_slopes(&self, points: &[&[f64]], precision: &Precision) -> Vec<f64> {
        let alphas = Vec::from_iter(self.coefficients().iter().map(|alpha| alpha / self.deviation));
        let excess = |a: usize, b: usize| alphas[a] * alphas[b] - precision.at(a, b);
        let (mut slopes, mut noise, mut gaps) = (vec![0.0; self.columns.len()], 0.0, Vec::new());
        for (a, point) in points.iter().enumerate() {
            let pull = |(b, distance): (usize, &f64)| excess(a, b) * covariance_slope(*distance);
            let pulls = Vec::from_iter(self.distances(point)[..a].iter().enumerate().map(pull));
            for (slope, (weight, column)) in slopes.iter_mut().zip(&self.columns) {
                gaps.clear();
                gaps.extend(column[..a].iter().map(|&other| apart(column[a], other)));
                *slope += weight * dot(&pulls, &gaps);
            }
            noise += self.noise * excess(a, a) / 2.0;
        }
        slopes.push(noise);
        slopes
    }
}
