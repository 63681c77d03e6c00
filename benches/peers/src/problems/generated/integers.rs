//! Problems on ordered integers, where near values are alike; all minimised.

use microbat::{Constrained, IntegerSpace};

use super::super::generate::{Draws, constrained, distance, fined};
use super::super::{Problem, genes};

/// Exams in slots. Each student who sits two of them up to five slots apart costs 16, 8, 4, 2 or 1,
/// and each pair of exams that share a student and a slot is a violation.
fn exam_proximity(exams: usize) -> impl Fn(&[i64]) -> Constrained<f64> {
    let mut draws = Draws::new(71);
    let pairs = draws.edges(8 * exams, exams);
    let students = draws.magnitudes(pairs.len(), 2);
    move |slot| {
        let (mut strain, mut clashes) = (0, 0);
        for (&(a, b), students) in pairs.iter().zip(&students) {
            let apart = slot[a].abs_diff(slot[b]).min(6) as usize;
            strain += students * [0, 16, 8, 4, 2, 1, 0][apart];
            clashes += i32::from(apart == 0);
        }
        constrained(strain, clashes)
    }
}

/// A timetable in which a clash costs far more than any nearness.
pub fn fined_exams(exams: usize, slots: usize) -> Problem {
    let cost = fined(100_000.0, exam_proximity(exams));
    Problem::integers(format!("exams-{exams}x{slots}"), genes(exams, slots), cost)
}

/// A timetable in which a clash is forbidden.
pub fn strict_exams(exams: usize, slots: usize) -> Problem {
    let name = format!("strictexams-{exams}x{slots}");
    Problem::integers(name, genes(exams, slots), exam_proximity(exams))
}

/// Channels for transmitters. The nearer two stand, the further apart their channels should be,
/// and each channel short of that costs the pair's priority, from 1 to 900.
pub fn frequencies(transmitters: usize, channels: usize) -> Problem {
    const REACH: i32 = 210;
    let mut draws = Draws::new(72);
    let places = draws.places(transmitters);
    let apart = |(a, b): (usize, usize)| distance(places[a], places[b]);
    let mut pairs = draws.edges(usize::MAX, transmitters);
    pairs.retain(|&pair| apart(pair) < REACH);
    let rule = |(&pair, priority)| (pair, i64::from(1 + (REACH - apart(pair)) / 35), priority);
    let rules: Vec<(_, _, i32)> =
        pairs.iter().zip(draws.magnitudes(pairs.len(), 3)).map(rule).collect();
    let name = format!("frequencies-{transmitters}x{channels}");
    Problem::integers(name, genes(transmitters, channels), move |channel| {
        let interference = |&((a, b), separation, priority): &((usize, usize), i64, i32)| {
            i64::from(priority) * (separation - (channel[a] - channel[b]).abs()).max(0)
        };
        rules.iter().map(interference).sum::<i64>() as f64
    })
}

/// A neuron's weights in four bits each: the squared error of its output over a batch. The inputs
/// correlate, so one weight's rounding can make up for another's.
pub fn rounding(weights: usize) -> Problem {
    const BATCH: usize = 64;
    let mut draws = Draws::new(73);
    let hundredths = draws.integers(weights, 0..=1500);
    let mut input = [0.0_f32; BATCH];
    let mut next_input = || {
        let news = draws.integers(BATCH, -10..=10);
        input.iter_mut().zip(news).for_each(|(x, new)| *x = 0.9 * *x + new as f32);
        input
    };
    let inputs: Vec<_> = hundredths.iter().map(|&exact| (exact, next_input())).collect();
    Problem::integers(format!("rounding-{weights}"), genes(weights, 16), move |levels| {
        let mut errors = [0.0; BATCH];
        for (&level, (exact, input)) in levels.iter().zip(&inputs) {
            let slip = (100 * level as i32 - exact) as f32 / 100.0;
            errors.iter_mut().zip(input).for_each(|(error, x)| *error += slip * x);
        }
        f64::from(errors.iter().map(|error| error * error).sum::<f32>())
    })
}

/// Bits for each layer of a network that must fit in memory at five bits a weight. Each further
/// bit quarters a layer's noise, to which some layers are thousands of times more sensitive.
pub fn bit_widths(layers: usize) -> Problem {
    let mut draws = Draws::new(74);
    let (sizes, sensitivities) = (draws.integers(layers, 10..=500), draws.magnitudes(layers, 4));
    let memory = 5 * sizes.iter().sum::<i32>();
    let space = IntegerSpace::new(vec![1..=12; layers]);
    Problem::integers(format!("bitwidths-{layers}"), space, move |bits| {
        let (mut noise, mut used) = (0, 0);
        for ((&bits, size), &sensitivity) in bits.iter().zip(&sizes).zip(&sensitivities) {
            noise += i64::from(sensitivity) << (24 - 2 * bits);
            used += size * bits as i32;
        }
        Constrained::new(noise as f64 / f64::from(1 << 24), f64::from(used - memory))
    })
}

/// Starting days for the tasks of a project, each in its own window, that keep two crews evenly
/// busy: the sum over days of each crew's squared load.
pub fn levelling(tasks: usize) -> Problem {
    const DAYS: usize = 100;
    let mut draws = Draws::new(75);
    let (lengths, needs) = (draws.integers(tasks, 3..=20), draws.integers(2 * tasks, 0..=9));
    let window = |&length: &i32| {
        let opens = draws.integers(1, -20..=DAYS as i32 - length - 20)[0];
        i64::from(opens.max(0))..=i64::from((opens + 40).min(DAYS as i32 - length))
    };
    let space = IntegerSpace::new(lengths.iter().map(window));
    Problem::integers(format!("levelling-{tasks}"), space, move |starts| {
        let mut changes = [[0; DAYS + 1]; 2];
        for ((&start, &length), needs) in starts.iter().zip(&lengths).zip(needs.chunks(2)) {
            for (changes, need) in changes.iter_mut().zip(needs) {
                changes[start as usize] += need;
                changes[start as usize + length as usize] -= need;
            }
        }
        let (mut load, mut squares) = (0, 0);
        for change in changes.as_flattened() {
            load += change;
            squares += load * load;
        }
        f64::from(squares)
    })
}

/// How many agents start a shift in each hour of a call centre's week. A shift is four hours, a
/// break, and four more. Nights pay extra, and no hour may be short of staff.
pub fn staffing() -> Problem {
    const HOURS: usize = 168;
    let mut needed = Draws::new(76).integers(HOURS, 2..=8);
    for (hour, need) in needed.iter_mut().enumerate() {
        *need += 3 * (9 - (hour as i32 % 24 - 13).abs()).max(0);
    }
    Problem::integers(format!("staffing-{HOURS}"), genes(HOURS, 13), move |starting| {
        let (mut wages, mut short) = (0, 0);
        for (hour, need) in needed.iter().enumerate() {
            let started = |ago: usize| starting[if hour < ago { hour + HOURS } else { hour } - ago];
            let present = [0, 1, 2, 3, 5, 6, 7, 8].map(started).iter().sum::<i64>() as i32;
            wages += present * if (7..21).contains(&(hour % 24)) { 10 } else { 13 };
            short += (need - present).max(0);
        }
        constrained(wages, short)
    })
}

/// The second at which each signal of a street grid starts its minute. Cars leave one signal as it
/// turns green, and wait if they reach the next in its red half.
pub fn signals(side: usize) -> Problem {
    const CYCLE: i64 = 60;
    let (mut draws, count) = (Draws::new(77), side * side);
    let across = (1..count).filter(|at| at % side > 0).map(|at| (at - 1, at));
    let mut streets = Vec::new();
    for (a, b) in across.chain((side..count).map(|at| (at - side, at))) {
        let (drive, cars) = (draws.integers(1, 10..=50)[0], draws.magnitudes(2, 2));
        streets.extend([(a, b, drive, cars[0]), (b, a, drive, cars[1])]);
    }
    Problem::integers(
        format!("signals-{side}x{side}"),
        genes(count, CYCLE as usize),
        move |offset| {
            let waiting = |&(from, to, drive, cars): &(usize, usize, i32, i32)| {
                let until_green = (offset[to] - offset[from] - i64::from(drive)).rem_euclid(CYCLE);
                i64::from(cars) * until_green * i64::from(until_green <= CYCLE / 2)
            };
            streets.iter().map(waiting).sum::<i64>() as f64
        },
    )
}

#[cfg(test)]
mod tests {
    use super::super::super::generate::tests::gene_cost;
    use super::*;

    #[test]
    fn two_exams_strain_less_the_further_apart() {
        let cost = |slots: [i64; 2]| gene_cost(&strict_exams(2, 9), &slots);
        assert_eq!(cost([3, 3]), constrained(0, 1));
        assert_eq!(cost([0, 6]), constrained(0, 0));
        assert!(cost([5, 0]).value() > 0.0);
        assert_eq!(cost([1, 2]).value(), 16.0 * cost([5, 0]).value());
        assert_eq!(gene_cost(&fined_exams(2, 9), &[3, 3]).value(), 100_000.0);
    }

    #[test]
    fn channels_seven_apart_never_interfere() {
        let (problem, spread) = (frequencies(30, 210), (0..30).map(|i| 7 * i).collect::<Vec<_>>());
        assert_eq!(gene_cost(&problem, &spread).value(), 0.0);
        assert!(gene_cost(&problem, &[4; 30]).value() > 0.0);
    }

    #[test]
    fn a_lone_weight_is_best_rounded_to_the_nearest() {
        let error = |level: &i64| gene_cost(&rounding(1), &[*level]).value();
        let best = (0..16).min_by(|a, b| error(a).total_cmp(&error(b)));
        assert_eq!(best, Some(i64::from(Draws::new(73).integers(1, 0..=1500)[0] + 50) / 100));
    }

    #[test]
    fn a_sixth_bit_quarters_the_noise_but_does_not_fit() {
        let [five, six] = [5, 6].map(|bits| gene_cost(&bit_widths(9), &[bits; 9]));
        assert_eq!((five.value(), five.violation()), (4.0 * six.value(), 0.0));
        assert!(six.violation() > 0.0);
    }

    #[test]
    fn a_lone_task_loads_its_crews_for_its_length() {
        let mut draws = Draws::new(75);
        let (length, needs) = (draws.integers(1, 3..=20)[0], draws.integers(2, 0..=9));
        let squares = length * (needs[0].pow(2) + needs[1].pow(2));
        assert_eq!(gene_cost(&levelling(1), &[30]).value(), f64::from(squares));
    }

    #[test]
    fn a_shift_wraps_round_the_week() {
        let mut starting = [0; 168];
        let nobody = gene_cost(&staffing(), &starting);
        starting[167] = 1;
        let expected = Constrained::new(7.0 * 13.0 + 10.0, nobody.violation() - 8.0);
        assert_eq!(gene_cost(&staffing(), &starting), expected);
    }

    #[test]
    fn only_the_differences_of_offsets_matter() {
        let waiting = |offsets: [i64; 4]| gene_cost(&signals(2), &offsets).value();
        assert_eq!(waiting([0, 10, 25, 50]), waiting([20, 30, 45, 10]));
        assert_ne!(waiting([0, 10, 25, 50]), waiting([0, 11, 25, 50]));
    }
}
