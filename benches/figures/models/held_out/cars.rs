//! Car sequencing: a day's cars are put in order for an assembly line and its paint shop.
//!
//! The station for each option copes with at most `p` of any `q` cars in a row. Some of these
//! ratios are hard and the rest are soft. A change of colour costs, yet a batch of one colour has a
//! hard limit. A point gives the kind of car in each position.

use std::collections::BTreeMap;
use std::time::Instant;

use microbat::prelude::*;

use super::annealing::{Best, Cost, Tuning, cool};
use super::{Answer, INSTANCE_SEED, Instance, time_until};
use crate::Result;

/// The cars, and the annealer's tuning.
pub const INSTANCES: [(usize, Tuning); 2] = [
    (200, Tuning { start_temperature: 0.25, end_temperature: 0.13, penalty: 20 }),
    (1_000, Tuning { start_temperature: 0.2, end_temperature: 0.1, penalty: 15 }),
];

const OPTIONS: usize = 8;
/// Each option's `p` and `q`. Windows that an end of the day cuts short count too.
const RATIOS: [(usize, usize); OPTIONS] =
    [(1, 2), (2, 3), (1, 5), (1, 3), (2, 5), (1, 4), (3, 7), (1, 8)];
/// How many of the ratios, from the first, are hard.
const HARD_RATIOS: usize = 3;
/// The share of each station's capacity that the day uses on average, in percent.
const UTILISATION_PERCENT: usize = 90;
/// The cost of each car too many in a window of a soft ratio. A change of colour costs 1.
const OVERLOAD: i64 = 3;
const COLOURS: usize = 12;
/// The most cars in a row that may have one colour.
const LONGEST_BATCH: usize = 10;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Kind {
    options: [bool; OPTIONS],
    colour: usize,
}

pub struct Day {
    kinds: Vec<Kind>,
    /// The number of cars of each kind.
    demands: Vec<usize>,
}

impl Day {
    /// The cars are drawn in an order that keeps the hard ratios, so those can be met. Sorting
    /// the cars into kinds hides that order.
    pub fn new(cars: usize) -> Self {
        let mut rng = Rng::new(INSTANCE_SEED);
        let mut demands = BTreeMap::new();
        for position in 0..cars {
            let options = std::array::from_fn(|option| {
                let (p, q) = RATIOS[option];
                let phase = if option < HARD_RATIOS { position % q } else { rng.below(q) };
                phase < p && rng.below(100) < UTILISATION_PERCENT
            });
            // The lesser of two draws makes some colours much more popular than others.
            let colour = rng.below(COLOURS).min(rng.below(COLOURS));
            *demands.entry(Kind { options, colour }).or_insert(0) += 1;
        }
        let (kinds, demands) = demands.into_iter().unzip();
        Self { kinds, demands }
    }

    fn model(&self) -> Model<'_, MultisetSpace> {
        let (kinds, cars) = (&self.kinds, self.demands.iter().sum::<usize>());
        let mut model = Model::new(MultisetSpace::new(self.demands.iter().copied()));
        for (option, (p, q)) in RATIOS.into_iter().enumerate() {
            let hard = option < HARD_RATIOS;
            let weight = if hard { 1 } else { OVERLOAD };
            let rule = if hard { model.hard("hard ratios") } else { model.soft("soft ratios") };
            for end in 1..cars + q {
                rule.term(end.saturating_sub(q)..end.min(cars), move |window| {
                    let fitted = window.iter().filter(|&&kind| kinds[kind].options[option]).count();
                    weight * fitted.saturating_sub(p) as i64
                });
            }
        }
        let colour = |kind: usize| kinds[kind].colour;
        model.soft("colour changes").links(move |from, to| {
            from.zip(to).map_or(0, |(from, to)| i64::from(colour(from) != colour(to)))
        });
        let too_long = |_, length: usize, _| length.saturating_sub(LONGEST_BATCH) as i64;
        model.hard("paint batches").runs(0..cars, colour, too_long);
        model
    }

    /// Each car's kind, in increasing order.
    fn cars(&self) -> Vec<usize> {
        let copies = |(kind, &demand)| std::iter::repeat_n(kind, demand);
        self.demands.iter().enumerate().flat_map(copies).collect()
    }
}

impl Instance for Day {
    fn search(&self, seed: u64, deadline: Instant) -> Result<Answer> {
        let model = self.model();
        let search = model.search(Hybrid::default()).seed(seed);
        let outcome = search.time_limit(time_until(deadline)).run()?;
        Ok(Answer::of_model(outcome.best().to_vec(), outcome.cost()))
    }

    fn anneal(&self, tuning: Tuning, seed: u64, deadline: Instant) -> Answer {
        let mut rng = Rng::new(seed);
        let mut annealer = Annealer::new(self, tuning.penalty, &mut rng);
        cool(tuning, deadline, &mut rng, |allowance, rng| annealer.try_move(allowance, rng));
        annealer.best.answer()
    }

    fn recount(&self, point: &[usize]) -> Option<i64> {
        let mut sorted = point.to_vec();
        sorted.sort_unstable();
        let line: Vec<_> = point.iter().map(|&kind| self.kinds[kind]).collect();
        let excess = |option: usize| {
            let (p, q) = RATIOS[option];
            let mut fitted = vec![0; line.len() + q];
            for position in (0..line.len()).filter(|&position| line[position].options[option]) {
                fitted[position..position + q].iter_mut().for_each(|count| *count += 1);
            }
            fitted.into_iter().map(|count| (count - p as i64).max(0)).sum::<i64>()
        };
        let batches: Vec<_> = line.chunk_by(|a, b| a.colour == b.colour).map(<[_]>::len).collect();
        let feasible = sorted == self.cars()
            && batches.iter().all(|&batch| batch <= LONGEST_BATCH)
            && (0..HARD_RATIOS).all(|option| excess(option) == 0);
        let overload: i64 = (HARD_RATIOS..OPTIONS).map(excess).sum();
        feasible.then_some(OVERLOAD * overload + batches.len() as i64 - 1)
    }
}

/// How far a window can reach to either side of a car in it.
const REACH: usize = 7;
/// The blank cars at each end of the annealer's line, which spare it checks for the ends.
const PADDING: usize = LONGEST_BATCH + 1;
/// The draws that the annealer spends in search of a car that is like another.
const AIMED_DRAWS: usize = 20;
/// The most cars that the annealer takes out and inserts elsewhere in one move.
const LONGEST_INSERTION: usize = 3;

#[derive(Clone, Copy)]
struct Car {
    /// A lane for each option, which holds 1 if the car has the option.
    lanes: [u16; OPTIONS],
    colour: u32,
    kind: u32,
}

const BLANK: Car = Car { lanes: [0; OPTIONS], colour: u32::MAX, kind: u32::MAX };

/// The annealer swaps two cars, reverses a stretch, or moves a few cars. Every rule reads the
/// same backwards, so only the windows that hold either end of a stretch price its reversal.
struct Annealer {
    penalty: i64,
    line: Vec<Car>,
    /// For each option, the excess in all the windows that hold a car, by the bits of which cars
    /// around it have the option.
    excesses: [Vec<u8>; OPTIONS],
    cost: Cost,
    best: Best,
}

impl Annealer {
    fn new(day: &Day, penalty: i64, rng: &mut Rng) -> Self {
        let excesses = RATIOS.map(|(p, q)| {
            let excess = |window: u32| (window % (1 << q)).count_ones().saturating_sub(p as u32);
            let total = |bits: u32| (0..q).map(|shift| excess(bits >> shift)).sum::<u32>() as u8;
            (0..1 << (2 * q - 1)).map(total).collect()
        });
        let mut kinds = day.cars();
        rng.shuffle(&mut kinds);
        let line = vec![BLANK; kinds.len() + 2 * PADDING];
        // The first car will be charged for a change of colour on each side, against the blanks.
        let cost = Cost { violation: 0, value: -2 };
        let mut annealer = Self { penalty, line, excesses, cost, best: Best::new() };
        for (position, &kind) in (PADDING..).zip(&kinds) {
            let Kind { options, colour } = day.kinds[kind];
            let before = annealer.cost_around(position, |at| at);
            annealer.line[position] =
                Car { lanes: options.map(u16::from), colour: colour as u32, kind: kind as u32 };
            annealer.cost += annealer.cost_around(position, |at| at) - before;
        }
        annealer.best.offer(annealer.cost, || kinds);
        annealer
    }

    /// Most moves join cars of one colour, which spares the paint shop, or with the same options,
    /// which spares the stations.
    fn try_move(&mut self, allowance: i64, rng: &mut Rng) {
        let from = self.draw_position(rng);
        let Car { lanes, colour, .. } = self.line[from];
        let to = match rng.below(8) {
            0 => Some(self.draw_position(rng)),
            1 => self.draw_where(|car| car.lanes == lanes, rng),
            _ => self.draw_where(|car| car.colour == colour, rng),
        };
        let Some(to) = to.filter(|&to| to != from) else { return };
        let (first, last) = (from.min(to), from.max(to));
        match rng.below(8) {
            0..3 => self.try_swap(first, last, allowance),
            3..5 => self.try_reversal(first + 1, last, allowance),
            5..7 => self.try_reversal(first, last - 1, allowance),
            _ => {
                let moved = 1 + rng.below(LONGEST_INSERTION.min(last - first));
                let count = if from < to { moved } else { last + 1 - first - moved };
                self.try_rotation(first, last, count, allowance);
            }
        }
    }

    fn draw_position(&self, rng: &mut Rng) -> usize {
        PADDING + rng.below(self.line.len() - 2 * PADDING)
    }

    fn draw_where(&self, fits: impl Fn(&Car) -> bool, rng: &mut Rng) -> Option<usize> {
        (0..AIMED_DRAWS).map(|_| self.draw_position(rng)).find(|&at| fits(&self.line[at]))
    }

    fn try_swap(&mut self, first: usize, last: usize, allowance: i64) {
        // Two changes of one car are priced in turn, since a window may hold both.
        let (a, b) = (self.line[first], self.line[last]);
        let rise = self.replace(first, b) + self.replace(last, a);
        if rise.penalised(self.penalty) <= allowance {
            self.accept(rise);
        } else {
            self.line.swap(first, last);
        }
    }

    fn replace(&mut self, position: usize, car: Car) -> Cost {
        let before = self.cost_around(position, |at| at);
        self.line[position] = car;
        self.cost_around(position, |at| at) - before
    }

    fn try_reversal(&mut self, first: usize, last: usize, allowance: i64) {
        let rise = self.reversal_rise(first, last, |at| at);
        if rise.penalised(self.penalty) <= allowance {
            self.line[first..=last].reverse();
            self.accept(rise);
        }
    }

    /// Moves the first `count` cars of a stretch to its end, which three reversals also do.
    fn try_rotation(&mut self, first: usize, last: usize, count: usize, allowance: i64) {
        let cut = last + 1 - count;
        let whole = |at| mirror(first, last, at);
        let rise = self.reversal_rise(first, last, |at| at)
            + self.reversal_rise(first, cut - 1, whole)
            + self.reversal_rise(cut, last, |at| whole(mirror(first, cut - 1, at)));
        if rise.penalised(self.penalty) <= allowance {
            self.line[first..=last].rotate_left(count);
            self.accept(rise);
        }
    }

    fn accept(&mut self, rise: Cost) {
        self.cost += rise;
        let cars = &self.line[PADDING..self.line.len() - PADDING];
        self.best.offer(self.cost, || cars.iter().map(|car| car.kind as usize).collect());
    }

    /// What a reversal would add to the cost of the line whose cars come from `source(position)`.
    fn reversal_rise(&self, first: usize, last: usize, source: impl Fn(usize) -> usize) -> Cost {
        if first == last {
            return Cost::default();
        }
        let reversed = |at| source(mirror(first, last, at));
        self.cost_around(first, reversed) + self.cost_around(last, reversed)
            - self.cost_around(first, &source)
            - self.cost_around(last, &source)
    }

    /// The cost of all the windows that hold a position, in the line whose cars come from
    /// `source(position)`. Changes of colour and long batches count as windows too.
    fn cost_around(&self, position: usize, source: impl Fn(usize) -> usize) -> Cost {
        let car = |at| &self.line[source(at)];
        let mut rows = [0_u16; OPTIONS];
        for at in position - REACH..=position + REACH {
            let lanes = car(at).lanes;
            rows = std::array::from_fn(|option| (rows[option] << 1) | lanes[option]);
        }
        let excess = |option: usize| {
            let q = RATIOS[option].1;
            let bits = usize::from(rows[option] >> (REACH + 1 - q)) % (1 << (2 * q - 1));
            i64::from(self.excesses[option][bits])
        };
        let colour = car(position).colour;
        let alike = |at: usize| car(at).colour == colour;
        let before = (1..=LONGEST_BATCH).take_while(|step| alike(position - step)).count();
        let after = (1..=LONGEST_BATCH).take_while(|step| alike(position + step)).count();
        let too_long = (before + 1 + after).saturating_sub(LONGEST_BATCH) as i64;
        let changes = i64::from(before == 0) + i64::from(after == 0);
        let too_long = if colour == BLANK.colour { 0 } else { too_long };
        Cost {
            violation: (0..HARD_RATIOS).map(excess).sum::<i64>() + too_long,
            value: OVERLOAD * (HARD_RATIOS..OPTIONS).map(excess).sum::<i64>() + changes,
        }
    }
}

/// Where a position goes when the stretch from `first` to `last` is reversed.
fn mirror(first: usize, last: usize, position: usize) -> usize {
    if (first..=last).contains(&position) { first + last - position } else { position }
}
