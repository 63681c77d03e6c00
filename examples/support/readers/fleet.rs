//! A routing problem in whole units, in which a route is in time and within capacity exactly or not.

use microbat::problems::tsp::{Cities, Tsp};

use super::decimal::{self, Decimal, MAX_TOTAL};

/// A true distance of typical length counts up to so many units.
const TYPICAL_UNITS: f64 = 1e10;

/// The digits of a sum of true distances that those units get right.
const TRUE_DIGITS: usize = 9;

/// A distance of 5 may be computed a hair short, and must not be cut to 4.9.
const HAIR: f64 = 1e-6;

/// The conventions by which benchmarks state their best known lengths.
#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Rounding {
    /// To a whole number, as in TSPLIB and CVRPLIB
    Whole,
    /// Down to a tenth, as in the DIMACS challenge
    Tenths,
}

/// A problem as its file states it. Nodes count from 0.
pub struct Stated {
    pub cities: Cities,
    /// The distances by the file's own rule for whole numbers, if it has one and that is wanted.
    pub whole: Option<Tsp>,
    pub depot: usize,
    pub demands: Vec<Decimal>,
    pub capacity: Decimal,
    pub vehicles: Option<usize>,
    pub windows: Vec<[Decimal; 2]>,
    pub services: Vec<Decimal>,
    pub limit: Option<Decimal>,
    pub first: usize,
}

/// Nodes count from 0. Lengths and times count in the last of `places` decimal places.
#[derive(Debug)]
pub struct Fleet {
    pub cities: Cities,
    whole: Option<Tsp>,
    rounding: Option<Rounding>,
    /// A distance is multiplied by this, and then made whole.
    steps_per_length: f64,
    units_per_step: i64,
    places: u32,
    pub depot: usize,
    pub demands: Vec<i64>,
    pub capacity: i64,
    pub vehicles: Option<usize>,
    /// For each node, or else empty: the earliest and the latest start of its service.
    pub windows: Vec<[i64; 2]>,
    /// How long the service of each node takes.
    pub services: Vec<i64>,
    /// The most that a route's length and services may add up to.
    pub limit: Option<i64>,
    /// What the file calls node 0.
    pub first: usize,
}

impl Fleet {
    pub fn new(stated: Stated, rounding: Option<Rounding>) -> Self {
        let times =
            [stated.windows.as_flattened(), &stated.services, stated.limit.as_slice()].concat();
        let loads = [&stated.demands[..], &[stated.capacity]].concat();
        let finest = decimal::places_within(stated.longest_plan(), MAX_TOTAL);
        let distance_places = match rounding {
            Some(Rounding::Whole) => 0,
            Some(Rounding::Tenths) => 1,
            None => decimal::places_within(stated.typical_distance(), TYPICAL_UNITS).min(finest),
        };
        let typed_places = decimal::places_of(&times).max(decimal::places_of(&loads));
        let places = typed_places.min(finest).min(distance_places + 18).max(distance_places);
        // Where they fit, loads count in the same units, so that excess and lateness weigh alike.
        let load_places = decimal::places_within(decimal::magnitude(&loads), MAX_TOTAL)
            .min(places.max(typed_places));
        let load = |amount: Decimal| amount.in_units(load_places) as i64;
        // A deadline past this is never reached, so it may as well be earlier.
        let time = |amount: Decimal| amount.in_units(places).min(MAX_TOTAL as i128) as i64;
        Self {
            cities: stated.cities,
            whole: stated.whole,
            rounding,
            steps_per_length: 10f64.powi(distance_places as i32),
            units_per_step: 10i64.pow(places - distance_places),
            places,
            depot: stated.depot,
            demands: stated.demands.into_iter().map(load).collect(),
            capacity: load(stated.capacity),
            vehicles: stated.vehicles,
            windows: stated.windows.into_iter().map(|window| window.map(time)).collect(),
            services: stated.services.into_iter().map(time).collect(),
            limit: stated.limit.map(time),
            first: stated.first,
        }
    }

    /// The length of a leg, which is also the time that it takes.
    pub fn distance(&self, from: usize, to: usize) -> i64 {
        if let Some(whole) = &self.whole {
            return whole.distance(from, to) * self.units_per_step;
        }
        let steps = self.cities.distance(from, to) * self.steps_per_length;
        let half = if self.rounding == Some(Rounding::Tenths) { 0.0 } else { 0.5 };
        (steps + half + HAIR).floor() as i64 * self.units_per_step
    }

    /// So many units as the file would write them.
    pub fn shown(&self, units: i128) -> String {
        let exact = decimal::shown(units, self.places);
        match exact.parse() {
            Ok(length) if self.rounding.is_none() && exact.contains('.') => {
                decimal::to_digits(length, TRUE_DIGITS).to_string()
            }
            _ => exact,
        }
    }
}

impl Stated {
    /// The median distance from the depot to a place elsewhere.
    fn typical_distance(&self) -> f64 {
        let distances =
            (0..self.cities.size()).map(|node| self.cities.distance(self.depot, node).abs());
        let mut distances = Vec::from_iter(distances.filter(|&distance| distance > 0.0));
        distances.sort_by(f64::total_cmp);
        distances.get(distances.len().saturating_sub(1) / 2).copied().unwrap_or(1.0)
    }

    /// A bound on the length of any plan, and on its lateness.
    fn longest_plan(&self) -> f64 {
        let nodes = self.cities.size();
        let farthest_from =
            |from| (0..nodes).map(|to| self.cities.distance(from, to).abs()).fold(0.0, f64::max);
        let longest_leg = if self.cities.coordinates().is_empty() {
            (0..nodes).map(farthest_from).fold(0.0, f64::max)
        } else {
            2.0 * farthest_from(self.depot)
        };
        let openings = self.windows.iter().map(|window| window[0]);
        let longest_wait =
            openings.chain(self.services.iter().copied()).map(Decimal::to_f64).fold(0.0, f64::max);
        // A customer may have a route of its own, whose two legs count in the length and in two rules.
        4.0 * nodes as f64 * (longest_leg + longest_wait)
    }
}
