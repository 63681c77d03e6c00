//! The tuned constants of covariance adaptation. `docs/benchmarks.md` says on which problems.

/// Past this many variables, only their variances are learnt.
pub(super) const MOST_CORRELATED: usize = 100;

/// Positions stay within this, which leaves room to overshoot without overflow.
pub(super) const FARTHEST: f64 = 1e300;

pub(super) mod learning {
    /// The most draws that are made at right angles to each other.
    pub const ORTHOGONAL: usize = 16;
    /// The most that c_1 and c_μ may add up to. At 1, an update would zero the Cholesky factor.
    pub const MOST_REPLACED: f64 = 0.9;

    /// How the learning rates differ from those of Hansen's tutorial.
    pub struct Pace {
        /// What multiplies c_1.
        pub rank_one: f64,
        /// What multiplies c_μ.
        pub rank_many: f64,
        /// What is added to μ_eff - 2 + 1/μ_eff in c_μ, so that a small generation learns too.
        pub rank_many_floor: f64,
        /// What multiplies c_σ / d_σ.
        pub step: f64,
    }

    impl Pace {
        pub const CITED: Self =
            Self { rank_one: 1.0, rank_many: 1.0, rank_many_floor: 0.0, step: 1.0 };
        /// The population that searches a noisy objective does better with these.
        pub const NOISY: Self =
            Self { rank_one: 1.7, rank_many: 1.15, rank_many_floor: 0.25, step: 0.72 };
    }
}

pub(super) mod pricing {
    /// The share of a generation, those of least violation, by which the price is steered.
    pub const NEAREST: f64 = 0.32;
    /// Their mean violation is held at this many times its mean deviation.
    pub const DEPTH: f64 = 3.0;
    /// The most that the price's logarithm `[falls, rises]` in a generation, times the variables.
    pub const PACE: [f64; 2] = [0.15, 0.4];
    /// The price at first, and the bounds that it is not steered past, as multiples of the one at
    /// which violation and value vary alike.
    pub const PRICE: [f64; 3] = [1.2, 0.12, 0.85];
}

pub(super) mod run {
    /// A run shrinks its generations so that the budget allows this many, times the root of the variables.
    pub const GENERATIONS_LEFT: f64 = 24.0;
    /// It is given up once it lags the record by this many times the spread of its costs.
    pub const HOPELESS: f64 = 140.0;
    /// It has converged once its costs are within so many roundings.
    pub const FLAT: f64 = 64.0;
    /// What multiplies Hansen's patience, `[without, with]` constraints to weigh.
    pub const PATIENCE: [f64; 2] = [0.8, 2.2];
    /// The least deviation of an integer among few variables, at which it still changes now and then.
    pub const LEAST_WHOLE_DEVIATION: f64 = 0.2;
}

pub(super) mod restarts {
    /// The first deviation of a run as a share of the scale, and the least share of that for a narrow one.
    pub const SPREAD: f64 = 0.18;
    pub const NARROWEST: f64 = 0.03;
    /// That share for a run which carries on a descent.
    pub const AFTER_DESCENT: f64 = 0.003;
    /// How many times more children each wide run has than the last, and at most than the first.
    pub const GROWTH: f64 = 4.5;
    pub const LARGEST_CROWD: f64 = 100.0;
    /// A wide run starts in this middle share of each range.
    pub const WIDE_ZONE: f64 = 0.4;
    /// What narrow runs spend as a share of what wide ones do, and their children against the usual.
    pub const NARROW_SHARE: f64 = 0.23;
    pub const NARROW_CROWD: f64 = 1.9;
    /// The chance that one starts at a random place, and not at the best point.
    pub const AFRESH: f64 = 0.6;
}
