//! The normal distribution that CMA-ES samples, and how it learns from a ranked generation.

use super::factor::Factor;
use crate::Rng;
use crate::optimizer::vectors::dot;

/// Past this many variables, only their variances are learnt.
const MOST_CORRELATED: usize = 100;
/// The most draws that are made at right angles to each other.
const ORTHOGONAL: usize = 16;
/// The most that c_1 and c_μ may add up to. At 1, an update would zero the Cholesky factor.
const MOST_REPLACED: f64 = 0.9;

/// How the learning rates differ from those of Hansen's tutorial.
struct Pace {
    /// What multiplies c_1.
    rank_one: f64,
    /// What multiplies c_μ.
    rank_many: f64,
    /// What is added to μ_eff - 2 + 1/μ_eff in c_μ, so that a small generation learns too.
    rank_many_floor: f64,
    /// What multiplies c_σ / d_σ.
    step: f64,
}

impl Pace {
    const CITED: Self = Self { rank_one: 1.0, rank_many: 1.0, rank_many_floor: 0.0, step: 1.0 };
    /// The population that searches a noisy objective does better with these.
    const NOISY: Self = Self { rank_one: 1.7, rank_many: 1.15, rank_many_floor: 0.25, step: 0.72 };
}

/// Its covariance is `(step * units * factor)` times its own transpose. The symbols in comments
/// are those of Hansen's "The CMA Evolution Strategy: A Tutorial" (2016). The page of
/// [`CmaEs`](super::CmaEs) lists the departures from it.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "checkpoint", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Gaussian {
    pub mean: Vec<f64>,
    /// The first deviations, which keep the factor free of the variables' scales.
    units: Vec<f64>,
    /// σ.
    step: f64,
    factor: Factor,
    /// The evolution paths p_σ and p_c.
    step_path: Vec<f64>,
    shape_path: Vec<f64>,
}

/// One draw: z, which is standard normal, and y, which has the factor's shape.
pub(crate) struct Draw {
    white: Vec<f64>,
    shaped: Vec<f64>,
}

impl Gaussian {
    pub fn new(mean: Vec<f64>, deviations: Vec<f64>) -> Self {
        let (size, still) = (mean.len(), vec![0.0; mean.len()]);
        let factor = Factor::identity(size, size <= MOST_CORRELATED);
        Self {
            mean,
            units: deviations,
            step: 1.0,
            factor,
            step_path: still.clone(),
            shape_path: still,
        }
    }

    pub fn deviations(&self) -> Vec<f64> {
        let variances = self.factor.variances(self.mean.len()).into_iter().zip(&self.units);
        variances.map(|(variance, unit)| self.step * libm::sqrt(variance) * unit).collect()
    }

    /// Multiplies the deviation of one variable.
    pub fn stretch(&mut self, variable: usize, ratio: f64) {
        self.units[variable] *= ratio;
    }

    /// Draws `count` times, in groups whose directions are at right angles (Wang, Emmerich and
    /// Bäck, 2014), which tell more than as many independent ones.
    pub fn draw(&self, count: usize, rng: &mut Rng) -> Vec<Draw> {
        let size = self.mean.len();
        let group = size.min(ORTHOGONAL);
        let mut draws: Vec<Draw> = Vec::with_capacity(count);
        for index in 0..count {
            let mut white = rng.normals(size);
            let length = dot(&white, &white);
            for other in &draws[index - index % group..] {
                let overlap = dot(&white, &other.white) / dot(&other.white, &other.white);
                add(&mut white, -overlap, &other.white);
            }
            let restored = libm::sqrt(length / dot(&white, &white));
            for value in &mut white {
                *value *= restored;
            }
            draws.push(Draw { shaped: self.factor.times(&white), white });
        }
        draws
    }

    /// Where `draw` lies along one variable.
    pub fn position(&self, draw: &Draw, variable: usize) -> f64 {
        self.mean[variable] + self.step * draw.shaped[variable] * self.units[variable]
    }

    /// Where `draw` lies along each variable.
    pub fn positions(&self, draw: &Draw) -> Vec<f64> {
        (0..self.mean.len()).map(|variable| self.position(draw, variable)).collect()
    }

    /// The draw that lies at these `positions`, shortened if no draw would be so long.
    pub fn draw_at(&self, positions: &[f64]) -> Draw {
        let mut draw = Draw { white: Vec::new(), shaped: vec![0.0; positions.len()] };
        self.relocate(&mut draw, &Vec::from_iter(positions.iter().copied().enumerate()));
        let size = positions.len() as f64;
        let longest = libm::sqrt(size) + 2.0 * size / (size + 2.0);
        let share = (longest / libm::sqrt(dot(&draw.white, &draw.white))).min(1.0);
        draw.white.iter_mut().chain(&mut draw.shaped).for_each(|value| *value *= share);
        draw
    }

    /// Moves `draw` to these positions along their variables.
    pub fn relocate(&self, draw: &mut Draw, positions: &[(usize, f64)]) {
        for &(variable, position) in positions {
            let offset = position - self.mean[variable];
            draw.shaped[variable] = offset / (self.step * self.units[variable]);
        }
        draw.white = self.factor.solve(&draw.shaped);
    }

    /// Moves and reshapes towards the better half of `ranked`, and away from the worse.
    pub fn learn(&mut self, ranked: &[&Draw]) {
        self.update(ranked, &Pace::CITED, None);
    }

    /// The same for ranks that are noisy, and with any `other` weights that add up to 0 in place of
    /// a share of those by rank.
    pub fn learn_with(&mut self, ranked: &[&Draw], other: Option<(Vec<f64>, f64)>) {
        self.update(ranked, &Pace::NOISY, other);
    }

    fn update(&mut self, ranked: &[&Draw], pace: &Pace, other: Option<(Vec<f64>, f64)>) {
        let size = self.mean.len();
        let mut rates =
            Rates::new(size, ranked.len(), matches!(self.factor, Factor::Full(_)), pace);
        let mut pulls = Vec::from_iter(rates.weights.iter().map(|weight| weight.max(0.0)));
        if let Some((others, share)) = other {
            for weights in [&mut pulls, &mut rates.weights] {
                weights
                    .iter_mut()
                    .zip(&others)
                    .for_each(|(ours, other)| *ours += share * (other - *ours));
            }
            rates.parents = 1.0 / dot(&pulls, &pulls).max(f64::MIN_POSITIVE);
        }
        let (mut white, mut shaped) = (vec![0.0; size], vec![0.0; size]);
        for (draw, &weight) in ranked.iter().zip(&pulls).filter(|(_, pull)| **pull != 0.0) {
            add(&mut white, weight, &draw.white);
            add(&mut shaped, weight, &draw.shaped);
        }
        for ((mean, unit), shift) in self.mean.iter_mut().zip(&self.units).zip(&shaped) {
            *mean += self.step * shift * unit;
        }
        let follow = |path: &mut [f64], rate: f64, shift: &[f64], heed: f64| {
            for value in path.iter_mut() {
                *value *= 1.0 - rate;
            }
            add(path, heed * libm::sqrt(rate * (2.0 - rate) * rates.parents), shift);
        };
        follow(&mut self.step_path, rates.step_path, &white, 1.0);
        let n = size as f64;
        let expected = libm::sqrt(n) * (1.0 - 1.0 / (4.0 * n) + 1.0 / (21.0 * n * n));
        let length = libm::sqrt(dot(&self.step_path, &self.step_path)) / expected;
        self.step *= libm::exp((rates.step * (length - 1.0)).min(1.0));
        // While the step is far too short, its growth must not be taken for a long axis.
        let heed = f64::from(length < 1.4 + 2.0 / (n + 1.0));
        follow(&mut self.shape_path, rates.shape_path, &shaped, heed);

        // δ(h_σ) makes up for the variance that the path loses while it takes in no steps.
        let lost = (1.0 - heed) * rates.shape_path * (2.0 - rates.shape_path);
        let all_weights: f64 = rates.weights.iter().sum();
        self.factor.scale(1.0 - rates.rank_one * (1.0 - lost) - rates.rank_many * all_weights);
        self.factor.add(rates.rank_one, &self.shape_path);
        for (draw, &weight) in ranked.iter().zip(&rates.weights) {
            let shortening = if weight < 0.0 { n / dot(&draw.white, &draw.white) } else { 1.0 };
            self.factor.add(rates.rank_many * weight * shortening, &draw.shaped);
        }
    }
}

struct Rates {
    /// By rank. The positive ones add up to 1.
    weights: Vec<f64>,
    /// μ_eff.
    parents: f64,
    /// c_σ.
    step_path: f64,
    /// c_σ / d_σ.
    step: f64,
    /// c_c.
    shape_path: f64,
    /// c_1.
    rank_one: f64,
    /// c_μ.
    rank_many: f64,
}

/// The weight of each rank, before scaling: positive for the better half.
fn raw_weights(children: usize) -> Vec<f64> {
    let middle = (children as f64 + 1.0) / 2.0;
    (1..=children).map(|rank| libm::log(middle / rank as f64)).collect()
}

/// How many equal weights would average as well as these.
fn effective_count(weights: &[f64]) -> f64 {
    let sum: f64 = weights.iter().sum();
    sum * sum / dot(weights, weights)
}

/// μ_eff, for a generation of so many `children`.
pub(super) fn effective_parents(children: usize) -> f64 {
    effective_count(&raw_weights(children)[..children / 2])
}

impl Rates {
    fn new(size: usize, children: usize, is_full: bool, pace: &Pace) -> Self {
        let n = size as f64;
        let mut weights = raw_weights(children);
        let (better, worse) = weights.split_at_mut(children / 2);
        let (gain, loss) = (better.iter().sum::<f64>(), worse.iter().sum::<f64>().abs());
        let (parents, rejects) = (effective_count(better), effective_count(worse));
        // A diagonal has fewer entries to learn, so it can learn faster.
        let haste = if is_full { 1.0 } else { (n + 2.0) / 3.0 };
        let rank_one = pace.rank_one * haste * 2.0 / ((n + 1.3) * (n + 1.3) + parents);
        let spread = pace.rank_many_floor + parents - 2.0 + 1.0 / parents;
        let rank_many = 2.0 * spread / ((n + 2.0) * (n + 2.0) + parents);
        let rank_many = (pace.rank_many * haste * rank_many).min(MOST_REPLACED - rank_one);
        let negative = (1.0 + rank_one / rank_many)
            .min(1.0 + 2.0 * rejects / (parents + 2.0))
            .min((1.0 - rank_one - rank_many) / (n * rank_many));
        for weight in better.iter_mut() {
            *weight /= gain;
        }
        for weight in worse.iter_mut() {
            *weight *= negative / loss;
        }
        let step_path = (parents + 2.0) / (n + parents + 5.0);
        let crowding = (libm::sqrt((parents - 1.0) / (n + 1.0)) - 1.0).max(0.0);
        let step = pace.step * step_path / (1.0 + 2.0 * crowding + step_path);
        let shape_path = (4.0 + parents / n) / (n + 4.0 + 2.0 * parents / n);
        Self { weights, parents, step_path, step, shape_path, rank_one, rank_many }
    }
}

fn add(sum: &mut [f64], weight: f64, vector: &[f64]) {
    sum.iter_mut().zip(vector).for_each(|(sum, value)| *sum += weight * value);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rates_are_those_of_the_tutorial() {
        let rates = Rates::new(10, 10, true, &Pace::CITED);
        let Rates { parents, step_path, step, shape_path, rank_one, rank_many, .. } = rates;
        let found = [parents, step_path, step, shape_path, rank_one, rank_many];
        let cited = [3.167_3, 0.284_43, 0.221_44, 0.294_99, 0.015_284, 0.020_154];
        for (found, cited) in found.into_iter().zip(cited) {
            assert!((found / cited - 1.0).abs() < 1e-4, "{found} for {cited}");
        }
    }

    #[test]
    fn a_path_that_takes_in_no_step_costs_no_variance() {
        let mut gaussian = Gaussian::new(vec![0.0; 2], vec![1.0; 2]);
        // The step's path is so long that h_σ is 0, and the draws leave the second variable alone.
        gaussian.step_path = vec![100.0, 0.0];
        let draw = Draw { white: vec![1.0, 0.0], shaped: vec![1.0, 0.0] };
        gaussian.learn(&[&draw; 6]);
        let rates = Rates::new(2, 6, true, &Pace::CITED);
        let correction = rates.rank_one * rates.shape_path * (2.0 - rates.shape_path);
        let replaced = rates.rank_one + rates.rank_many * rates.weights.iter().sum::<f64>();
        assert!((gaussian.factor.variances(2)[1] - (1.0 + correction - replaced)).abs() < 1e-12);
    }
}
