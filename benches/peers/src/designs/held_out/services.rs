//! Random simulations under a limit on a mean, each with its exact means.

use std::array::from_fn;
use std::f64::consts::TAU;

use super::array;
use crate::designs::{Pair, Service};
use crate::dice::Dice;
use crate::jobs::Variable::{self, Integer, LogReal, Real};

pub(super) fn all() -> Vec<Service> {
    vec![
        bakery(),
        overhauls(),
        island_grid(),
        help_desk(),
        safety_chain(),
        assay_lab(),
        spares_kit(),
        tolerance_stack(),
    ]
}

fn service<const N: usize>(
    name: &'static str,
    variables: [Variable; N],
    least: f64,
    sample: impl Fn([f64; N], &mut Dice) -> Pair + Send + Sync + 'static,
    means: impl Fn([f64; N]) -> Pair + Send + Sync + 'static,
) -> Service {
    Service {
        name,
        variables: variables.into(),
        least,
        sample: Box::new(move |x, dice| sample(array(x), dice)),
        means: Box::new(move |x| means(array(x))),
    }
}

/// The day's batch of dough, which must meet 95% of a gamma-distributed demand.
fn bakery() -> Service {
    const SCALE: f64 = 50.0;
    const MEAN_DEMAND: f64 = 2.0 * SCALE;
    let outcome = |batch: f64, unsold: f64, unmet: f64| {
        [40.0 + 0.8 * batch + 0.3 * unsold, unmet / MEAN_DEMAND - 0.05]
    };
    let sample = move |[batch]: [f64; 1], dice: &mut Dice| {
        let demand = SCALE * (exponential(dice) + exponential(dice));
        outcome(batch, (batch - demand).max(0.0), (demand - batch).max(0.0))
    };
    let means = move |[batch]: [f64; 1]| {
        let unmet = (MEAN_DEMAND + batch) * (-batch / SCALE).exp();
        outcome(batch, batch - MEAN_DEMAND + unmet, unmet)
    };
    service("bakery", [Real(50.0, 500.0)], 237.715, sample, means)
}

/// The years between a pump's overhauls and the grade of its seals, for 30 hours down a year.
fn overhauls() -> Service {
    let failure_rate = |[interval, grade]: [f64; 2]| 2.2 * interval.powf(1.4) / grade + 0.2;
    let outcome = |[interval, grade]: [f64; 2], failures: f64, repair_hours: f64| {
        let cost = (4.0 + 1.5 * grade * grade) / interval + 1.2 * failures;
        [cost, 8.0 / interval + repair_hours - 30.0]
    };
    let sample = move |x, dice: &mut Dice| {
        let failures = poisson(failure_rate(x), dice);
        let repair_hours = (0..failures).map(|_| 14.0 * exponential(dice)).sum();
        outcome(x, f64::from(failures), repair_hours)
    };
    let means = move |x| outcome(x, failure_rate(x), 14.0 * failure_rate(x));
    service("overhauls", [LogReal(0.15, 3.0), Real(0.5, 4.0)], 9.73812, sample, means)
}

/// Megawatts of wind, geothermal and diesel plant that leave 0.15 MW unserved on average.
fn island_grid() -> Service {
    const BASE_LOAD: f64 = 8.0;
    const MEAN_PEAK: f64 = 3.0;
    const WIND_OUTPUT: [f64; 4] = [0.05, 0.3, 0.65, 1.0];
    const WIND_ODDS: [f64; 4] = [0.3, 0.35, 0.2, 0.15];
    let outcome = |[wind, geothermal, diesel]: [f64; 3], deficit: f64, unserved: f64| {
        let plant = 22.0 * wind + 32.0 * geothermal.powf(1.35) + 16.0 * diesel;
        [plant + 110.0 * (deficit - unserved), unserved - 0.15]
    };
    let sample = move |x @ [wind, geothermal, diesel]: [f64; 3], dice: &mut Dice| {
        let supply = geothermal + wind * WIND_OUTPUT[dice.pick(&WIND_ODDS)];
        let deficit = BASE_LOAD + MEAN_PEAK * exponential(dice) - supply;
        outcome(x, deficit.max(0.0), (deficit - diesel).max(0.0))
    };
    let means = move |x @ [wind, geothermal, diesel]: [f64; 3]| {
        let load_above = |firm: f64| {
            total(WIND_OUTPUT, WIND_ODDS, |output, odds| {
                let spare = firm + wind * output - BASE_LOAD;
                odds * (MEAN_PEAK * (-spare.max(0.0) / MEAN_PEAK).exp() - spare.min(0.0))
            })
        };
        outcome(x, load_above(geothermal), load_above(geothermal + diesel))
    };
    service(
        "island grid",
        [Real(0.0, 25.0), Real(0.0, 14.0), Real(0.0, 20.0)],
        932.456,
        sample,
        means,
    )
}

/// The agents of three shifts and the pace that training buys, for a mean wait of nine seconds.
fn help_desk() -> Service {
    const CALLS_A_MINUTE: [f64; 3] = [2.4, 4.0, 1.6];
    const WAGES: [f64; 3] = [1.0, 1.1, 1.5];
    let shares = CALLS_A_MINUTE.map(|calls| calls / 8.0);
    let cost = |[agents @ .., pace]: [f64; 4]| {
        total(agents, WAGES, |agents, wage| agents * wage) * (1.0 + 2.5 * (pace - 1.0).powi(2))
    };
    // The chance that a caller waits, and the mean wait of those who do.
    let queue = |[agents @ .., pace]: [f64; 4], shift: usize| {
        let service_rate = pace / 4.0;
        let load = CALLS_A_MINUTE[shift] / service_rate;
        (erlang_c(agents[shift], load), 1.0 / (service_rate * (agents[shift] - load)))
    };
    let sample = move |x, dice: &mut Dice| {
        let (chance, mean_wait) = queue(x, dice.pick(&shares));
        [cost(x), f64::from(dice.chance(chance)) * mean_wait * exponential(dice) - 0.15]
    };
    let means = move |x| {
        let waits = from_fn(|shift| queue(x, shift)).map(|(chance, mean_wait)| chance * mean_wait);
        [cost(x), total(shares, waits, |share, wait| share * wait) - 0.15]
    };
    let variables = [Integer(10, 24), Integer(17, 34), Integer(7, 18), Real(1.0, 1.5)];
    service("help desk", variables, 48.1538, sample, means)
}

/// The parallel units of four stages and their test interval, to fail on 4% of demands.
fn safety_chain() -> Service {
    const FAULTS_A_YEAR: [f64; 4] = [0.5, 0.12, 0.3, 0.8];
    const PRICES: [f64; 4] = [2.0, 7.0, 4.0, 1.5];
    let cost = |[units @ .., interval]: [f64; 5]| {
        total(units, PRICES, |units, price| units * (price + 0.25 / interval)) + 4.0 / interval
    };
    let unit_down = |stage: usize, interval: f64| 1.0 - (-FAULTS_A_YEAR[stage] * interval).exp();
    let sample = move |x @ [units @ .., interval]: [f64; 5], dice: &mut Dice| {
        let stage_down: [bool; 4] = from_fn(|stage| {
            let chance = unit_down(stage, interval);
            (0..units[stage] as usize).all(|_| dice.chance(chance))
        });
        [cost(x), f64::from(stage_down.contains(&true)) - 0.04]
    };
    let means = move |x @ [units @ .., interval]: [f64; 5]| {
        let stage_up = |stage: usize| 1.0 - unit_down(stage, interval).powf(units[stage]);
        [cost(x), 1.0 - (0..4).map(stage_up).product::<f64>() - 0.04]
    };
    let mut variables = [Integer(1, 6); 5];
    variables[4] = LogReal(0.05, 2.0);
    service("safety chain", variables, 48.1501, sample, means)
}

/// The capacities of six benches that specimens queue for in turn, for a turnaround of four hours.
fn assay_lab() -> Service {
    const VISIT_ODDS: [f64; 6] = [1.0, 1.0, 0.6, 0.35, 0.8, 1.0];
    const PRICES: [f64; 6] = [1.0, 3.5, 8.0, 14.0, 2.2, 0.6];
    const ARRIVALS: f64 = 2.0;
    let cost = |rates: [f64; 6]| total(rates, PRICES, |rate, price| price * rate.powf(0.85));
    let stay = |rate: f64, odds: f64| 1.0 / (rate - ARRIVALS * odds);
    let sample = move |rates, dice: &mut Dice| {
        let turnaround = total(rates, VISIT_ODDS, |rate, odds| {
            f64::from(dice.chance(odds)) * stay(rate, odds) * exponential(dice)
        });
        [cost(rates), turnaround - 4.0]
    };
    let means = move |rates| {
        [cost(rates), total(rates, VISIT_ODDS, |rate, odds| odds * stay(rate, odds)) - 4.0]
    };
    let variables = VISIT_ODDS.map(|odds| Real(ARRIVALS * odds + 0.2, ARRIVALS * odds + 6.0));
    service("assay lab", variables, 49.2651, sample, means)
}

/// The stocks of seven parts on a ship, which may run 0.6 parts short on a mean voyage.
fn spares_kit() -> Service {
    const DEMANDS: [f64; 7] = [0.8, 1.5, 2.2, 3.0, 4.5, 1.1, 6.0];
    const PRICES: [f64; 7] = [19.0, 7.5, 11.0, 3.2, 2.1, 5.3, 1.3];
    let outcome = |stocks: [f64; 7], short: [f64; 7]| {
        let holding = total(stocks, PRICES, |stock, price| stock * price);
        let air_freight = total(short, PRICES, |short, price| short * (6.0 + price));
        [holding + air_freight, short.iter().sum::<f64>() - 0.6]
    };
    let sample = move |stocks: [f64; 7], dice: &mut Dice| {
        let short = |part: usize| (f64::from(poisson(DEMANDS[part], dice)) - stocks[part]).max(0.0);
        outcome(stocks, from_fn(short))
    };
    let means = move |stocks: [f64; 7]| {
        outcome(stocks, from_fn(|part| poisson_excess(DEMANDS[part], stocks[part])))
    };
    service(
        "spares kit",
        [5, 7, 9, 11, 14, 6, 17].map(|most| Integer(0, most)),
        164.378,
        sample,
        means,
    )
}

/// The scatter in micrometres of eight parts of a gearbox, of which 5% may miss their end play.
fn tolerance_stack() -> Service {
    const LEVERS: [f64; 8] = [1.0, 1.0, 0.5, 2.0, 1.4, 0.7, 1.0, 0.3];
    const PRICES: [f64; 8] = [30.0, 12.0, 45.0, 20.0, 70.0, 8.0, 25.0, 16.0];
    const PLAY: f64 = 70.0;
    let cost =
        |scatter: [f64; 8]| total(scatter, PRICES, |scatter, price| price / scatter.powf(0.8));
    let sample = move |scatter, dice: &mut Dice| {
        let error = total(scatter, LEVERS, |scatter, lever| lever * scatter * dice.normal());
        [cost(scatter), f64::from(error.abs() > PLAY) - 0.05]
    };
    let means = move |scatter| {
        let variance = total(scatter, LEVERS, |scatter, lever| (lever * scatter).powi(2));
        [cost(scatter), normal_tails(PLAY / variance.sqrt()) - 0.05]
    };
    service("tolerance stack", [LogReal(2.0, 60.0); 8], 27.5889, sample, means)
}

/// The sum of a `term` over pairs of values.
fn total<const N: usize>(a: [f64; N], b: [f64; N], mut term: impl FnMut(f64, f64) -> f64) -> f64 {
    a.into_iter().zip(b).map(|(a, b)| term(a, b)).sum()
}

/// An exponential draw of mean 1.
fn exponential(dice: &mut Dice) -> f64 {
    -(1.0 - dice.unit()).ln()
}

/// A Poisson count, by inversion of one draw.
fn poisson(mean: f64, dice: &mut Dice) -> u32 {
    let (mut left, mut mass, mut count) = (dice.unit(), (-mean).exp(), 0);
    while left >= mass && mass > 0.0 {
        left -= mass;
        count += 1;
        mass *= mean / f64::from(count);
    }
    count
}

/// By how much a Poisson count exceeds a whole `stock` on average.
fn poisson_excess(mean: f64, stock: f64) -> f64 {
    let (mut mass, mut left_over) = ((-mean).exp(), 0.0);
    for count in (0..stock as u32).map(f64::from) {
        left_over += mass * (stock - count);
        mass *= mean / (count + 1.0);
    }
    mean - stock + left_over
}

/// The chance that all `servers` are busy under a smaller offered `load`.
fn erlang_c(servers: f64, load: f64) -> f64 {
    let counts = (1..=servers as u32).map(f64::from);
    let blocking = counts.fold(1.0, |blocking, count| load * blocking / (count + load * blocking));
    blocking / (1.0 - load / servers * (1.0 - blocking))
}

/// The chance that a standard normal draw is further than `z` from 0, to within rounding.
fn normal_tails(z: f64) -> f64 {
    if z > 8.0 {
        return 0.0;
    }
    let (mut term, mut series, mut odd) = (z, 0.0, 1.0);
    while term > 1e-17 * series {
        series += term;
        odd += 2.0;
        term *= z * z / odd;
    }
    1.0 - 2.0 * series * (-z * z / 2.0).exp() / TAU.sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// In the order of the services.
    const BEST_POINTS: [&[f64]; 8] = [
        &[205.6502],
        &[0.9640447, 1.548059],
        &[5.560589, 7.408321, 7.826602],
        &[12.0, 19.0, 8.0, 1.170257],
        &[3.0, 2.0, 2.0, 4.0, 0.4770268],
        &[4.463767, 3.287051, 1.831105, 1.049467, 3.043533, 5.218404],
        &[1.0, 3.0, 4.0, 6.0, 9.0, 3.0, 11.0],
        &[13.24793, 9.551467, 25.1239, 6.986831, 14.10024, 10.66026, 12.41333, 25.01051],
    ];

    #[test]
    fn best_points_just_meet_the_limit_and_have_the_stated_cost() {
        for (service, point) in all().into_iter().zip(BEST_POINTS) {
            let [cost, excess] = (service.means)(point);
            assert!((-0.02..=0.0).contains(&excess), "{}", service.name);
            assert!((cost / service.least - 1.0).abs() < 1e-4, "{}", service.name);
        }
    }

    #[test]
    fn samples_agree_with_the_means() {
        const COUNT: usize = 40_000;
        let mut dice = Dice::new(0);
        for (service, best) in all().into_iter().zip(BEST_POINTS) {
            let other = Vec::from_iter(service.variables.iter().map(|of| of.at(0.3)));
            for point in [best, &other] {
                let samples =
                    Vec::from_iter((0..COUNT).map(|_| (service.sample)(point, &mut dice)));
                for (index, mean) in (service.means)(point).into_iter().enumerate() {
                    let errors = samples.iter().map(|sample| sample[index] - mean);
                    let spread = errors.clone().map(|error| error * error).sum::<f64>().sqrt();
                    assert!(errors.sum::<f64>().abs() <= 4.0 * spread + 1e-6, "{}", service.name);
                }
            }
        }
    }
}
