//! The default hybrid's tuned constants. `docs/benchmarks.md` says on which problems.
//!
//! A *sweep* is one evaluation for each variable. A pair of values is for `[bits, other spaces]`
//! unless it says otherwise.

pub(super) mod selection {
    /// For `[an annealing, a descent]`: odds go by a kind's reward rate to this power, if there are four
    /// kinds; and the power grows with their number to `SHARPENING`.
    pub const SHARPNESS: [f64; 2] = [0.58, 3.1];
    pub const SHARPENING: [f64; 2] = [0.84, 0.58];
    /// The share of draws that ignores rewards, in `[an annealing, a descent]`.
    pub const EXPLORATION: [f64; 2] = [0.1, 0.089];
    /// Every kind is taken to have had this many average trials.
    pub const PRIOR_TRIALS: f64 = 4.2;
    /// The trials that are remembered `[at first, at last]`, and how many each step adds.
    pub const HORIZON: [f64; 2] = [150.0, 4_200.0];
    pub const HORIZON_GROWTH: f64 = 0.27;
    /// The unit of reward starts as the mean of so many changes.
    pub const FIRST_CHANGES: u32 = 12;
    /// How quickly it then follows a change of its own size, and a tiny one.
    pub const UNIT_RATE: [f64; 2] = [0.05, 0.006];
    /// A gain of this many units earns a descent's whole reward.
    pub const FULL_GAIN: f64 = 0.32;
    /// How much more often a tracker's suggestion is drawn than all of the space's moves.
    pub const SUGGESTION_BIAS: f64 = 10.0;
    /// The most draws for one step, while the move cache advises against them.
    pub const DRAWS: usize = 4;
    /// The cache judges a refused move as if the temperature were this many times as high.
    pub const CACHE_WARMTH: f64 = 1.8;
}

pub(super) mod acceptance {
    /// The highest temperature, in mean gains of the first descent.
    pub const HOTTEST: f64 = 2.7;
    /// How far the unit of flux goes in an annealing, from the mean gain (0) to the geometric mean (1).
    pub const UNIT_SHIFT: f64 = 1.3;
    /// The temperature's response to a rise, times the square root of the annealing's length.
    pub const RESPONSE: f64 = 3.4;
}

pub(super) mod annealing {
    /// The flux with which an annealing of 500 sweeps starts.
    pub const LOUDNESS: [f64; 2] = [0.055, 0.077];
    /// It grows with the length to this power, until that is so many times 500 sweeps.
    pub const LOUDNESS_BY_LENGTH: (f64, f64) = (0.34, 30.0);
    /// A tracker's suggestions are good ones, so its annealing can afford to be this much louder.
    pub const TRACKED_LOUDNESS: f64 = 2.0;
    /// The share of an annealing that is steered, and how many times the flux falls in it.
    pub const STEERED: f64 = 0.77;
    pub const FLUX_FALL: f64 = 150.0;
    /// How many times the temperature falls in the rest.
    pub const COOLING: f64 = 3.9;
    /// The sweeps of the shortest annealing.
    pub const SHORTEST: [f64; 2] = [37.0, 50.0];
    /// On bits, the share of a budget that goes to short flights, before the long one.
    pub const TRIAL_SHARE: f64 = 0.11;
    /// The share of what is left that the last annealing leaves for its descent, `[without, with]` reals.
    pub const RESERVE: [f64; 2] = [0.027, 0.12];
    /// The chance that a flight which is not the last starts from a random point.
    pub const FRESH_STARTS: f64 = 0.3;
}

pub(super) mod descent {
    /// The sweeps of the first descent's window: at least and, if that is less than
    /// `WINDOW_SHARE` of the budget, at most.
    pub const SHORTEST_WINDOW: [f64; 2] = [1.2, 7.7];
    pub const LONGEST_WINDOW: [f64; 2] = [1.2, 30.0];
    pub const WINDOW_SHARE: f64 = 0.05;
    /// On a plateau it is this many times as long, within that share.
    pub const PLATEAU_WINDOW: f64 = 8.1;
    /// The share of ties that makes a plateau.
    pub const PLATEAU_TIES: f64 = 0.05;
    /// A window is at least this share of the descent so far.
    pub const WINDOW_GROWTH: f64 = 0.65;
    /// Any gain keeps the first descent going for so many sweeps, or this share of the budget.
    pub const ALLOWANCE: (f64, f64) = (60.0, 0.12);
    /// After that a window must add this share to the gains, of which the first window's count less.
    pub const WORTHWHILE: f64 = 0.029;
    pub const FIRST_WINDOW_WEIGHT: f64 = 0.63;
    /// The final descent takes at most this share of its annealing, unless it is converging.
    pub const FINAL_SHARE: f64 = 0.21;
    /// With reals, a descent is converging if this share of steps gain in a window of so many sweeps.
    pub const CONVERGING: f64 = 0.04;
    pub const POLISH_WINDOW: f64 = 30.0;
    /// Beside covariance adaptation that window is shorter, and the descent is too slow if each
    /// window gains between these shares of what the last did.
    pub const HASTY_WINDOW: f64 = 15.0;
    pub const CRAWLING: [f64; 2] = [0.09, 3.0];
    /// The sweeps of a probe's window.
    pub const PROBE_WINDOW: f64 = 55.0;
    /// The share of the budget for which the first descent may go on converging.
    pub const POLISH_SHARE: f64 = 0.8;
    /// One graft is tried after a flight for each so many of its evaluations.
    pub const EVALUATIONS_PER_GRAFT: u64 = 7;
}

pub(super) mod restarts {
    /// What restarts may spend, as a multiple of the flight before: at first, at least and at most.
    pub const EFFORT: [f64; 3] = [0.15, 0.03, 4.0];
    /// What multiplies it after they have `[not helped, helped]`.
    pub const ADJUSTMENT: [f64; 2] = [0.7, 3.0];
}

pub(super) mod repair {
    /// The most sweeps of the first descent, before the first repair.
    pub const OPENING: f64 = 80.0;
    /// How long a rise in a weight lasts in each repair in turn, in rises for each variable; and at least.
    pub const MEMORIES: [f64; 4] = [0.3, 1.2, 0.3, 5.0];
    pub const LEAST_MEMORY: f64 = 8.0;
    /// It ends after so many sweeps with no gain, or as many as it took to make the last. That doubles
    /// when every memory has had its turn. The second is for a feasible start with no budget.
    pub const PATIENCE: [f64; 2] = [200.0, 20.0];
    /// The most that it takes of what is left of the budget.
    pub const SHARE: f64 = 0.5;
    /// The share of the budget for trying repairs on a feasible point, and for each flight against them.
    pub const TRIAL: f64 = 0.06;
    /// A later such flight takes this share of what has been used, as it may only win if it is long.
    pub const TRIAL_GROWTH: f64 = 0.4;
    /// A flight ends the repairs if it gains this share of what the last did.
    pub const RIVAL: f64 = 0.3;
    /// The share for a last flight, if no point is feasible.
    pub const LAST_FLIGHT: f64 = 0.3;
    /// The sweeps of its first round, and the most evaluations of one unless a stride is longer.
    pub const FIRST_ROUND: u64 = 2;
    pub const LONGEST_ROUND: u64 = 1 << 17;
}

pub(super) mod averaging {
    /// It is tried if the first descent made fewer gains than this for each variable.
    pub const FEW_GAINS: f64 = 0.33;
    /// For `n` variables there are `CHILDREN * sqrt(n) * ln(n)` children, or as many as leave
    /// budget for `GENERATIONS`.
    pub const CHILDREN: f64 = 2.6;
    pub const GENERATIONS: f64 = 13.0;
    /// The share of them that become parents, the parents of one child, and its chance of mutating.
    pub const SELECTED: f64 = 0.17;
    pub const DONORS: usize = 9;
    pub const MUTATION: f64 = 0.34;
    /// It ends after so many generations with no gain, or if it is behind after this share of the budget.
    pub const PATIENCE: u32 = 8;
    pub const SHARE: f64 = 0.12;
}

pub(super) mod covariance {
    /// An integer is searched as a real if it has more than this many other values.
    pub const WIDE: f64 = 100.0;
    /// It is not tried in a larger space, or with fewer sweeps of its variables left.
    pub const MOST_VARIABLES: u64 = 1 << 16;
    pub const FEWEST_SWEEPS: u64 = 38;
    /// What it may spend as a multiple of the flight before, at first, at least and at most: if it
    /// has `[all, some]` of the variables.
    pub const EFFORT: [[f64; 3]; 2] = [[1.4, 0.05, 48.0], [0.3, 0.05, 4.0]];
    /// What multiplies that when a turn shows that `[flights, it]` should have more.
    pub const ADJUSTMENT: [f64; 2] = [0.43, 1.65];
    /// At this effort no flight takes the rest of the budget.
    pub const PAYING: f64 = 0.65;
    /// A gain counts if it is this share of the last one that did.
    pub const WORTHWHILE: f64 = 0.01;
    /// A run that is behind may overspend by this share of what is left of the budget.
    pub const OVERDRAFT: f64 = 0.3;
    /// Flights are whole ones again once this share of its evaluations have come since a gain.
    pub const STALE: f64 = 0.5;
}

pub(super) mod epoch {
    /// The evaluations of the first epoch: at least, and for each variable. An epoch takes all the
    /// budget if that is at most `LAST_EPOCH` times its length.
    pub const FIRST_EPOCH: (u64, u64) = (10_000, 200);
    pub const LAST_EPOCH: u64 = 16;
}

pub(super) mod front {
    /// The samples that give the first scale, and the range that counts as none.
    pub const SAMPLES: usize = 8;
    pub const NO_RANGE: f64 = 1e-300;
    /// A sample that is this many times as far from the best as the one before is taken for a penalty.
    pub const PENALTY: f64 = 1e6;
    /// The weight of the other objectives at a corner of the front, and at an end that is searched.
    pub const CORNER_WEIGHT: f64 = 0.001;
    pub const END_WEIGHT: f64 = 0.02;
    /// A range shrinks to no less than this share at a time, as the front may be a mere cluster.
    pub const SHRINKING: f64 = 0.03;
    /// A point within this share of the best in an objective is at an end.
    pub const NEAR_END: f64 = 0.001;
    /// References reach this many times as far as the ends.
    pub const STRETCH: f64 = 1.1;
    /// Shares of an epoch, `[without, with]` reals: the most for the centre; all the ends; each later
    /// stage; and the part in which there is no filling.
    pub const CENTRE: [f64; 2] = [0.04, 0.25];
    pub const ENDS: [f64; 2] = [0.1, 0.08];
    pub const STAGE: [f64; 2] = [0.03, 0.015];
    pub const BEFORE_FILLING: [f64; 2] = [0.5, 0.3];
    /// From this many objectives on, the middle of the front is searched too, for this share.
    pub const MANY: usize = 4;
    pub const MIDDLE: f64 = 0.04;
    /// The most for descents on reals, and the part at the end in which there is only filling.
    pub const DESCENTS: f64 = 0.45;
    pub const ONLY_FILLING: f64 = 0.12;
    /// On reals, `[the descents, the centre]` end after this share of the epoch, and `PATIENCE` times
    /// as long as the last gain took that was `GAIN` of the samples' spread.
    pub const LEAST_CENTRE: [f64; 2] = [0.08, 0.05];
    pub const PATIENCE: f64 = 2.5;
    pub const GAIN: f64 = 1e-4;
    /// What multiplies the loudness of `[a quiet, a loud]` flight.
    pub const LOUDNESS: [f64; 2] = [0.8, 5.0];
    /// A flight may be loud only if it has time to try every move this often, and so to come down again.
    pub const LOUD_TRIES: f64 = 4.0;
    /// The weight of a flight in the rate of its kind; the share of its rate that it leaves for
    /// filling; and what that rate counts for against filling's.
    pub const RECENCY: f64 = 0.4;
    pub const SPILL: f64 = 0.3;
    pub const FLIGHT_BIAS: f64 = 0.7;
    /// After so many stages in a row that add nothing, every other stage is a restart of this share.
    pub const FRUITLESS: u32 = 2;
    pub const RESTART: f64 = 0.06;
}

pub(super) mod filling {
    /// The steps of a descent; with a tracker, its share of a stride.
    pub const STEPS: u64 = 30;
    pub const TRACKED_STEPS: f64 = 0.125;
    /// With a tracker, a child is as dear as this many steps for each variable.
    pub const TRACKED_CHILD: f64 = 0.25;
    /// The children of one family, and the most evaluations of a round without a tracker.
    pub const BROOD: usize = 8;
    pub const ROUND: u64 = 300;
    /// A mate is from a 2 to this power of the way across the front, to all of it.
    pub const NEAREST_MATE: f64 = -6.0;
    /// At an end, the other objectives have a weight from 2 to the first power, to 2 to the second.
    pub const END_WEIGHTS: [f64; 2] = [-13.0, -3.0];
    /// The turns that are remembered, and the odds of a way that earns nothing beside an average one.
    pub const HORIZON: f64 = 160.0;
    pub const EXPLORATION: f64 = 0.05;
}

pub(super) mod noise {
    /// An epoch of fewer samples has no probe: `[if there can be no population, if there can]`.
    pub const FEWEST_PROBED: [u64; 2] = [400, 2_000];
    /// A race between stages takes this share of the evaluations so far.
    pub const RACE: f64 = 0.03;
    /// A probe takes so many neighbours, in so many scenarios.
    pub const PROBE: (usize, usize) = (8, 6);
    /// Noise is ignored if it is this small a share of the usual difference between neighbours.
    pub const SILENT: f64 = 1e-6;
    /// The colony has this many scenarios for each sweep of its budget, unless fewer bring the noise
    /// down to a `RESOLUTION`th of that difference.
    pub const SCENARIOS: f64 = 0.09;
    pub const RESOLUTION: f64 = 20.0;
    pub const MOST_SCENARIOS: f64 = 2_000.0;
    /// A neighbour is dropped once its differences add up to this many deviations.
    pub const ALLOWANCE: f64 = 2.5;
}

pub(super) mod population {
    /// The fewest children, as a multiple of `[CMA-ES's usual number, the root of the size]` for
    /// `[quantities alone, other spaces]`; unless the budget would not last `GENERATIONS`.
    pub const CHILDREN: [f64; 2] = [4.2, 12.0];
    pub const GENERATIONS: f64 = 60.0;
    /// A generation sets a record if its median is below the last by this many standard errors.
    /// That takes a `CREDIT` share off the samples that count as stalled.
    pub const PROGRESS: f64 = 1.0;
    pub const CREDIT: f64 = 0.5;
    /// A stall begins, and is complete, at the samples of so many usual generations.
    pub const STALL: [f64; 2] = [10.0, 25.0];
    /// In a stall, a share of noise above the first number widens the deviations, at the second rate.
    pub const WIDENING: (f64, f64) = (0.7, 0.5);
    /// A generation takes a `PACE`th of the stalled samples: so many, and more for each variable.
    pub const PACE: [(f64, f64); 2] = [(7.0, 0.6), (20.0, 0.0)];
    pub const MOST_SAMPLES: f64 = 1e5;
    /// As it grows, the samples of one child grow to this power.
    pub const REPEATS: f64 = 0.6;
    /// In a stall, proportional weights count for the first number times the share of noise, up to
    /// the second. More is less efficient where the noise grows with the cost.
    pub const PROPORTION: [f64; 2] = [3.0, 0.65];
    /// That falls by half once the noise that children share is a `LUCK`th of their own.
    pub const LUCK: f64 = 10.0;
    /// The weight of earlier generations in the variance of the noise.
    pub const MEMORY: f64 = 0.7;
    /// The children that share their scenarios.
    pub const GROUP: usize = 16;
    /// The share of children that become parents, the parents of one child, and its chance of mutating.
    pub const SELECTED: f64 = 0.35;
    pub const DONORS: usize = 9;
    pub const MUTATION: f64 = 0.25;
    /// The deviation of a share: `[at first, at most]`. That of a whole number stays above `LEAST_WHOLE`.
    pub const DEVIATION: [f64; 2] = [0.25, 0.4];
    pub const LEAST_WHOLE: f64 = 0.35;
    /// The average of the means is of about the last this many-th of the stalled samples.
    pub const AVERAGED: f64 = 5.0;
}

pub(super) mod process {
    /// The likeliest weighted squared distance between two points, and the likeliest noise.
    pub const REACH: f64 = 1.8;
    pub const NOISE: f64 = 1e-4;
    /// The prior variance of their logarithms, and the `[least, most]` step in one.
    pub const PRIOR_VARIANCE: f64 = 2.0;
    pub const STEP: [f64; 2] = [0.03, 0.6];
    /// The steps of `[a first fit, one to fewer than FEW_POINTS]`.
    pub const STEPS: [usize; 2] = [10, 3];
    pub const FEW_POINTS: usize = 32;
    /// Far from all points, it expects this share of the way from the mean to the worst.
    pub const PESSIMISM: f64 = 0.45;
    /// The share of the deviation that counts towards an improvement.
    pub const BOLDNESS: f64 = 0.6;
}

pub(super) mod small {
    /// In a space of more points, a large budget is quicker to spend than to remember.
    pub const TINY_SPACE: u128 = 128;
    /// The most variables for which trials are kept, and for which they are modelled.
    pub const MOST_RECALLED: u64 = 1_000;
    pub const MOST_MODELLED: usize = 40;
    /// The most steps of a walk, while it is not known whether the budget is small.
    pub const UNTIMED_STEPS: u64 = 8;
    /// The most warm starts that are kept.
    pub const MOST_STARTS: usize = 2_000;
    /// For `[one, several]` objectives: the model has all of a budget up to the first number, and
    /// the second number of a larger one.
    pub const MODELLED: [(u64, u64); 2] = [(500, 250), (150, 60)];
    /// The first points are spread: so many, and more for each variable and evaluation. Each is the
    /// best of `DESIGN_SAMPLES`.
    pub const DESIGN: (f64, f64, f64) = (4.0, 0.5, 0.12);
    pub const DESIGN_SAMPLES: usize = 24;
    /// The most trials that a model is fitted to, as that takes time in their cube.
    pub const FITTED: usize = 64;
    /// A candidate keeps its distance from so many of the best, and is a variant of one of `PARENTS`.
    pub const SHUNNED: usize = 8;
    pub const PARENTS: usize = 15;
    /// The chance that it is a new sample instead.
    pub const FRESH: f64 = 0.15;
    /// The chance that a variant takes a piece of another; else that it is a move of the space; and
    /// else that it steps straight towards that other.
    pub const VARIATION: [f64; 3] = [0.1, 0.35, 0.2];
    /// The candidates for one point.
    pub const TRIES: usize = 160;
    /// The chance of a wide view, `[at first, at last]`.
    pub const WIDE: [f64; 2] = [0.8, 0.15];
    /// For the `[fine, wide]` view: the first spacing, as a mean square of shares, and how many of
    /// the best trials it takes before any others.
    pub const SPACING: [f64; 2] = [0.003, 0.01];
    pub const LEADERS: [usize; 2] = [4, 16];
    /// The wide spacing falls to this share. The fine one is `[doubled, halved]` so often after `[a gain, none]`.
    pub const NARROWING: f64 = 0.2;
    pub const HALVINGS: [f64; 2] = [1.0, 0.4];
    /// The chance that a wide view is of one region, once the fine spacing has been halved so often;
    /// and the share of the budget after which none is.
    pub const STRAYING: (f64, f64, f64) = (0.4, 5.0, 0.85);
    /// The square of how far a region reaches, as a share of its feature.
    pub const REGION: f64 = 0.03;
    /// The fine view holds so many trials, and more for each feature.
    pub const NEAREST: (usize, usize) = (10, 4);
    /// Noise is measured after this share of the model's budget, on so many points, so many times.
    pub const NOISE_TEST: (f64, usize, usize) = (0.15, 3, 2);
    /// It is quiet if under this share of the way from the best trial to the median.
    pub const QUIET: f64 = 0.25;
    /// A trial was unlucky if another sample takes it this share of the way to the best.
    pub const RECOVERED: f64 = 0.7;
    /// That fall must also be this many times the way from the median trial to the best.
    pub const OUTLYING: f64 = 2.0;
    /// The mutants that are drawn in search of a new point, and then the samples for each old one.
    pub const MUTANTS: usize = 32;
    pub const DRAWS_PER_TRIAL: usize = 30;
}
