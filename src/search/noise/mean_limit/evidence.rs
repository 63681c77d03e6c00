//! What samples say of limits on means.

use crate::{Cost, Estimate, Point, Score, Solution};

/// Samples show that a limit is met if their mean does so by this many standard errors, which one that is
/// broken does by chance less than once in 20 times.
pub const SHOWING_ERRORS: f64 = 1.7;

/// A few samples may agree by chance, so they need more errors: twice as many, if there are this many.
const FEW_SAMPLES: f64 = 4.0;

/// Fewer samples than this show nothing.
const FEWEST_SAMPLES: u64 = 10;

/// An event that none of `n` samples has shown may still have a chance of this many in `n` (the *rule of three*).
const UNSEEN_EVENTS: f64 = 3.0;

/// For each limit, the estimate from those `samples` that have a cost. There are none if none has.
pub fn limits_of<C: Cost>(samples: &[Score<C>]) -> Vec<Estimate> {
    let costs = || samples.iter().filter_map(Score::cost);
    let of_limit = |index| Estimate::of_values(costs().map(|cost| cost.constraint(index)));
    (0..C::CONSTRAINTS).filter_map(of_limit).collect()
}

/// The most that the mean of a `limit` may well be.
pub fn shown(limit: &Estimate) -> f64 {
    let errors = SHOWING_ERRORS * (1.0 + FEW_SAMPLES / limit.samples() as f64);
    let most = limit.mean() + errors * limit.standard_error();
    if limit.samples() < FEWEST_SAMPLES { most.max(f64::MIN_POSITIVE) } else { most }
}

/// Lowers each limit's entry in `jumps` to the least by which one of a point's `samples` is above their lowest.
pub fn note_jumps<C: Cost>(jumps: &mut Vec<f64>, samples: &[Score<C>]) {
    jumps.resize(C::CONSTRAINTS, f64::INFINITY);
    for (index, jump) in jumps.iter_mut().enumerate() {
        let amounts = samples.iter().filter_map(Score::cost).map(|cost| cost.constraint(index));
        let lowest = amounts.clone().fold(f64::INFINITY, f64::min);
        *jump =
            amounts.map(|amount| amount - lowest).filter(|&rise| rise > 0.0).fold(*jump, f64::min);
    }
}

/// Gives an error to each of these `limits` whose samples were all the same, if it has had `jumps` elsewhere.
pub fn doubt_constants(limits: &mut [Estimate], jumps: &[f64]) {
    for (limit, jump) in limits.iter_mut().zip(jumps) {
        if limit.standard_error() == 0.0 && jump.is_finite() {
            let unseen = UNSEEN_EVENTS * jump / limit.samples() as f64;
            *limit = limit.with_standard_error(unseen / SHOWING_ERRORS);
        }
    }
}

/// The mean of `samples`, with that of each limit. It has no cost if most of them have none.
pub fn mean_of<C: Cost>(samples: &[Score<C>]) -> Score<C> {
    let limits = Vec::from_iter(limits_of(samples).iter().map(Estimate::mean));
    let plain = Score::mean(samples);
    Score::of(
        plain.cost().and_then(|cost| C::from_means(cost.plot_value(), &limits)),
        plain.direction(),
    )
}

/// The `trial` with each limit raised by its shift, times a `sign`.
pub fn shifted<P: ?Sized + Point, C: Cost>(
    trial: &Solution<P, C>,
    shifts: &[f64],
    sign: f64,
) -> Solution<P, C> {
    let Some(cost) = trial.score().cost().filter(|_| !shifts.is_empty()) else {
        return trial.clone();
    };
    let limits =
        shifts.iter().enumerate().map(|(index, shift)| cost.constraint(index) + sign * shift);
    let cost = C::from_means(cost.plot_value(), &Vec::from_iter(limits));
    trial.rescored(Score::of(cost, trial.score().direction()))
}
