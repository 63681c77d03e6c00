//! Orders of jobs, landings and tasks.

use crate::fronts::{Objectives, Problem, Reading};
use crate::problems::generate::Draws;

pub fn problems() -> Vec<Problem> {
    vec![changeovers(), runway(), disassembly()]
}

/// One machine's weighted tardiness, against the waste of changing between product families.
fn changeovers() -> Problem {
    const JOBS: usize = 60;
    const FAMILIES: usize = 8;
    let mut draws = Draws::new(711);
    let (times, weights) = (draws.integers(JOBS, 10..=100), draws.integers(JOBS, 1..=10));
    let dues = draws.integers(JOBS, 300..=3000);
    let wastes = draws.integers(FAMILIES * FAMILIES, 2..=9);
    let function = move |order: &[usize]| {
        let (mut now, mut tardiness, mut waste) = (0, 0, 0);
        let mut last = order[0] % FAMILIES;
        for &job in order {
            let family = job % FAMILIES;
            let change = i32::from(family != last) * wastes[last * FAMILIES + family];
            now += change + times[job];
            waste += change;
            tardiness += weights[job] * (now - dues[job]).max(0);
            last = family;
        }
        Reading::of([tardiness, waste].map(f64::from))
    };
    Problem::new("changeovers-60", 2, Objectives::Permutation(JOBS, Box::new(function)))
}

/// Landings on one runway: the last one's time, the fuel burnt in waiting, and the longest wait.
fn runway() -> Problem {
    const AIRCRAFT: usize = 40;
    /// The seconds between a leader and a follower, each heavy, medium or light.
    const GAPS: [[i32; 3]; 3] = [[96, 157, 196], [60, 69, 131], [60, 69, 82]];
    let mut draws = Draws::new(712);
    let (arrivals, classes) = (draws.integers(AIRCRAFT, 0..=2400), draws.integers(AIRCRAFT, 0..=2));
    let burn = |&class: &i32| f64::from(3 - class) * draws.real(0.4..=1.2);
    let burns: Vec<f64> = classes.iter().map(burn).collect();
    let function = move |order: &[usize]| {
        let (mut now, mut leader, mut fuel, mut longest) = (0, 2, 0.0, 0);
        for &aircraft in order {
            let class = classes[aircraft] as usize;
            now = arrivals[aircraft].max(now + GAPS[leader][class]);
            let wait = now - arrivals[aircraft];
            fuel += burns[aircraft] * f64::from(wait);
            (leader, longest) = (class, longest.max(wait));
        }
        Reading::of([now.into(), fuel, longest.into()])
    };
    Problem::new("runway-40", 3, Objectives::Permutation(AIRCRAFT, Box::new(function)))
}

/// A disassembly line's squared idle times, against how late the wanted parts come off. Some
/// parts block others. The first objective leaps with each station, which breaks the front.
fn disassembly() -> Problem {
    const PARTS: usize = 45;
    const CYCLE: i32 = 60;
    let mut draws = Draws::new(713);
    let (times, demands) = (draws.integers(PARTS, 5..=40), draws.integers(PARTS, 0..=30));
    // Without the shuffle, the order by number would be feasible.
    let names = draws.order(PARTS);
    let blocks: Vec<_> =
        draws.edges(30, PARTS).iter().map(|&(a, b)| (names[a], names[b])).collect();
    let function = move |order: &[usize]| {
        let (mut places, mut idle, mut imbalance, mut lateness) = ([0; PARTS], CYCLE, 0, 0);
        for (&part, place) in order.iter().zip(0..) {
            if times[part] > idle {
                imbalance += idle * idle;
                idle = CYCLE;
            }
            idle -= times[part];
            lateness += place * demands[part];
            places[part] = place;
        }
        let early: i32 =
            blocks.iter().map(|&(first, then)| (places[first] - places[then]).max(0)).sum();
        Reading::of([imbalance + idle * idle, lateness].map(f64::from)).violating(early.into())
    };
    Problem::new("disassembly-45", 2, Objectives::Permutation(PARTS, Box::new(function)))
}
