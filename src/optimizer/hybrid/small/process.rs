//! A Gaussian process: a guess at the rank of any point, and how far to trust it.

/// The likeliest weighted squared distance between two points.
const LIKELY_REACH: f64 = 1.8;

/// The likeliest variance of the noise.
const LIKELY_NOISE: f64 = 1e-4;

/// The prior variance of the logarithm of a weight, or of the noise.
const PRIOR_VARIANCE: f64 = 2.0;

/// The first, the least and the largest step in such a logarithm.
const FIRST_STEP: f64 = 0.3;
const LEAST_STEP: f64 = 0.03;
const LARGEST_STEP: f64 = 0.6;

/// A step grows by the first factor while its slope keeps its sign, and otherwise shrinks by the second.
const STEP_GROWTH: f64 = 1.2;
const STEP_SHRINKAGE: f64 = 0.5;

/// A logarithm stays within this far below its prior, and this far above.
const FARTHEST_BELOW: f64 = 12.0;
const FARTHEST_ABOVE: f64 = 8.0;

/// The steps of a kernel's first fit.
const FIRST_FIT_STEPS: usize = 10;

/// The steps of a later fit to fewer than [`FEW_POINTS`], which is cheap. Any other fit takes one.
const CHEAP_FIT_STEPS: usize = 3;
const FEW_POINTS: usize = 32;

/// Far from all points, the process expects this share of the way from the mean to the worst.
const PESSIMISM: f64 = 0.45;

/// The share of the deviation that counts towards an improvement.
const BOLDNESS: f64 = 0.6;

/// How much each feature matters, and how rough the ranks are. Each fit improves it by one step.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub struct Kernel {
    /// The weight of each feature, and then the noise.
    parameters: Vec<Parameter>,
}

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
struct Parameter {
    log: f64,
    /// The last step in that logarithm, with its sign.
    step: f64,
}

impl Parameter {
    /// Takes a step of Rprop (Riedmiller and Braun, 1993), which heeds only the sign of the slope.
    fn climb(&mut self, likelihood_slope: f64, prior: f64) {
        let slope = likelihood_slope - (self.log - prior) / PRIOR_VARIANCE;
        let growth = if slope * self.step > 0.0 { STEP_GROWTH } else { STEP_SHRINKAGE };
        self.step = (growth * self.step.abs()).clamp(LEAST_STEP, LARGEST_STEP).copysign(slope);
        self.log = (self.log + self.step).clamp(prior - FARTHEST_BELOW, prior + FARTHEST_ABOVE);
    }
}

/// The squared difference of two features. Labels are just the same or different.
pub fn apart(a: f64, b: f64) -> f64 {
    let square = (a - b) * (a - b);
    if square < 1.0 { square } else { 1.0 }
}

/// The squared distance between two points, with these `weights` on their features.
pub fn distance(a: &[f64], b: &[f64], weights: &[f64]) -> f64 {
    a.iter().zip(b).zip(weights).map(|((&a, &b), weight)| weight * apart(a, b)).sum()
}

/// The rational quadratic covariance, which sees several scales at once and takes no exponential.
fn covariance(distance: f64) -> f64 {
    1.0 / ((1.0 + distance) * (1.0 + distance))
}

/// A sum in four lanes, which the compiler may not reorder a plain one into.
fn dot(a: &[f64], b: &[f64]) -> f64 {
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

impl Kernel {
    /// The weight of each of so many `features`; all alike before the first fit.
    pub fn weights(&self, features: usize) -> Vec<f64> {
        Vec::from_iter(
            (0..features)
                .map(|at| self.parameters.get(at).map_or(1.0, |weight| libm::exp(weight.log))),
        )
    }
}

pub struct Process {
    /// For each feature, its weight and its value at each point.
    columns: Vec<(f64, Vec<f64>)>,
    noise: f64,
    /// The rows of the Cholesky factor of the covariances.
    factor: Vec<Vec<f64>>,
    /// The targets less their `level`, solved by that factor.
    whitened: Vec<f64>,
    level: f64,
    deviation: f64,
    /// The least mean at any of its points.
    least: f64,
}

impl Process {
    /// The process through these `targets` at these `points`, after a step on the `kernel`: or
    /// several, if it is new or they are cheap.
    pub fn fit(kernel: &mut Kernel, points: &[&[f64]], targets: &[f64]) -> Self {
        let priors = priors(points);
        let mut steps = if points.len() < FEW_POINTS { CHEAP_FIT_STEPS } else { 1 };
        if kernel.parameters.len() != priors.len() {
            steps = FIRST_FIT_STEPS;
            kernel.parameters =
                priors.iter().map(|&prior| Parameter { log: prior, step: FIRST_STEP }).collect();
        }
        let mut process = Self::through(kernel, points, targets);
        for step in 0..steps {
            if step > 0 {
                process = Self::through(kernel, points, targets);
            }
            for (index, slope) in process.slopes(points).into_iter().enumerate() {
                kernel.parameters[index].climb(slope, priors[index]);
            }
        }
        process
    }

    fn through(kernel: &Kernel, points: &[&[f64]], targets: &[f64]) -> Self {
        let mut weights = kernel.weights(kernel.parameters.len());
        let noise = weights.pop().unwrap_or(1.0) + 1e-7;
        let mean = targets.iter().sum::<f64>() / targets.len() as f64;
        let worst = targets.iter().copied().fold(mean, f64::max);
        let level = mean + PESSIMISM * (worst - mean);
        let columns = weights.into_iter().map(|weight| (weight, Vec::new())).collect();
        let mut process = Self {
            columns,
            noise,
            factor: Vec::new(),
            whitened: Vec::new(),
            level,
            deviation: 0.0,
            least: f64::INFINITY,
        };
        for (point, &target) in points.iter().zip(targets) {
            process.add(point, Some(target));
        }
        process.deviation =
            libm::sqrt(dot(&process.whitened, &process.whitened) / targets.len() as f64).max(1e-9);
        let smoothed = targets
            .iter()
            .zip(process.coefficients())
            .map(|(target, alpha)| target - noise * alpha);
        process.least = smoothed.fold(f64::INFINITY, f64::min);
        process
    }

    /// Takes in a point. One whose `target` is not known yet is believed to be as predicted.
    pub fn add(&mut self, point: &[f64], target: Option<f64>) {
        let mut row = self.project(point);
        let pivot = libm::sqrt((1.0 + self.noise - dot(&row, &row)).max(self.noise));
        let mean = self.level + dot(&row, &self.whitened);
        self.whitened.push(target.map_or(0.0, |target| (target - mean) / pivot));
        self.least = self.least.min(mean);
        row.push(pivot);
        self.factor.push(row);
        self.columns.iter_mut().zip(point).for_each(|((_, column), &value)| column.push(value));
    }

    pub fn len(&self) -> usize {
        self.factor.len()
    }

    /// The mean at `point`, and its deviation.
    pub fn predict(&self, point: &[f64]) -> (f64, f64) {
        let row = self.project(point);
        let variance = (1.0 - dot(&row, &row)).max(1e-12);
        (self.level + dot(&row, &self.whitened), self.deviation * libm::sqrt(variance))
    }

    /// A number that rises with the expected improvement at `point`.
    pub fn promise(&self, point: &[f64]) -> f64 {
        let (mean, deviation) = self.predict(point);
        let deviation = deviation * BOLDNESS;
        let z = (self.least - mean) / deviation;
        let density = libm::exp(-z * z / 2.0) / libm::sqrt(std::f64::consts::TAU);
        let improvement =
            deviation * (density + z * libm::erfc(-z / std::f64::consts::SQRT_2) / 2.0);
        // Far in the tail it rounds to nothing.
        if z > -30.0 { improvement } else { z }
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

    /// The covariances of `point` with the others, solved by the factor.
    fn project(&self, point: &[f64]) -> Vec<f64> {
        let mut row = self.distances(point);
        for distance in &mut row {
            *distance = covariance(*distance);
        }
        self.solve(&mut row, 0);
        row
    }

    /// Divides a `vector` that begins with so many `zeros` by the factor.
    fn solve(&self, vector: &mut [f64], zeros: usize) {
        for (at, row) in self.factor.iter().enumerate().skip(zeros) {
            vector[at] = (vector[at] - dot(&row[zeros..at], &vector[zeros..at])) / row[at];
        }
    }

    /// The targets, solved by the covariances.
    fn coefficients(&self) -> Vec<f64> {
        let mut alphas = self.whitened.clone();
        for (at, row) in self.factor.iter().enumerate().rev() {
            let alpha = alphas[at] / row[at];
            alphas
                .iter_mut()
                .zip(&row[..at])
                .for_each(|(earlier, entry)| *earlier -= alpha * entry);
            alphas[at] = alpha;
        }
        alphas
    }

    /// The slopes of the log likelihood in the kernel's logarithms (Rasmussen and Williams, 5.9).
    fn slopes(&self, points: &[&[f64]]) -> Vec<f64> {
        let inverse = Vec::from_iter((0..self.len()).map(|at| {
            let mut column = vec![0.0; self.len()];
            column[at] = 1.0;
            self.solve(&mut column, at);
            column
        }));
        let alphas = Vec::from_iter(self.coefficients().iter().map(|alpha| alpha / self.deviation));
        let excess =
            |a: usize, b: usize| alphas[a] * alphas[b] - dot(&inverse[a][a..], &inverse[b][a..]);
        let (mut slopes, mut noise, mut gaps) = (vec![0.0; self.columns.len()], 0.0, Vec::new());
        for (a, point) in points.iter().enumerate() {
            let pull = |(b, distance): (usize, &f64)| {
                -2.0 * excess(a, b) * covariance(*distance) / (1.0 + distance)
            };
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

/// The likeliest logarithms before any fit: those by which the `points` are moderately far apart.
fn priors(points: &[&[f64]]) -> Vec<f64> {
    let features = points[0].len();
    let spread = |at: usize| {
        let pairs = points.iter().zip(points.iter().cycle().skip(points.len() / 2));
        pairs.map(|(a, b)| apart(a[at], b[at])).sum::<f64>() / points.len() as f64
    };
    let spreads = Vec::from_iter((0..features).map(spread));
    let mean = spreads.iter().sum::<f64>() / features as f64 + 1e-24;
    let weight =
        |spread: &f64| LIKELY_REACH / features as f64 / libm::sqrt((spread + 1e-3 * mean) * mean);
    spreads.iter().map(weight).chain([LIKELY_NOISE]).map(libm::log).collect()
}
