//! A routing problem in whole units, in which a route is in time and within capacity exactly or not.

use microbat::Window;
use microbat::problems::tsp::{Cities, Tsp};

use super::decimal::{self, Decimal, MAX_TOTAL};

/// A true distance of typical length counts up to so many units.
const TYPICAL_UNITS: f64 = 1e10;

/// The digits of a sum of true distances that those units get right.
const TRUE_DIGITS: usize = 9;

/// A distance of 5 may be computed a hair short, and must not be cut to 4.9.
const HAIR: f64 = 1e-6;

/// A vehicle's cost for each unit of length may have so many decimal places.
pub const MOST_RATE_PLACES: u32 = 6;

/// The distances of up to so many nodes are kept in a table. A larger one is no quicker, as it misses the cache.
const MOST_TABULATED: usize = 500;

/// The conventions by which benchmarks state their best known lengths.
#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Rounding {
    /// To a whole number, as in TSPLIB and CVRPLIB
    Whole,
    /// Down to a tenth, as in the DIMACS challenge
    Tenths,
}

/// One vehicle, whose amounts are `Decimal`s as a file states them, or whole units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Vehicle<Amount = i64> {
    pub depot: usize,
    pub capacity: Amount,
    /// What it costs if it is used at all.
    pub fixed_cost: Amount,
    /// What it costs for each unit of length.
    pub rate: Amount,
    /// The longest that it may be out.
    pub shift: Option<Amount>,
    /// The most that its route's length may be.
    pub range: Option<Amount>,
}

impl Vehicle<Decimal> {
    /// A vehicle that costs only the length of its route.
    pub fn plain(depot: usize, capacity: Decimal) -> Self {
        let (fixed_cost, rate) = (Decimal::default(), Decimal::whole(1));
        Self { depot, capacity, fixed_cost, rate, shift: None, range: None }
    }
}

/// How many vehicles a file allows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Supply {
    /// It lists each vehicle.
    Listed,
    /// It describes one for each depot. There are any number of each, or at most so many in all.
    Alike(Option<usize>),
}

/// A problem as its file states it. Nodes count from 0. Most fields are those of a [`Fleet`].
pub struct Stated {
    pub cities: Cities,
    /// The distances by the file's own rule for whole numbers, if it has one and that is wanted.
    pub whole: Option<Tsp>,
    pub depots: Vec<usize>,
    pub vehicles: Vec<Vehicle<Decimal>>,
    pub supply: Supply,
    pub demands: Vec<Decimal>,
    pub windows: Vec<[Decimal; 2]>,
    pub services: Vec<Decimal>,
    pub prizes: Vec<Decimal>,
    pub pairs: Vec<[usize; 2]>,
    pub limit: Option<Decimal>,
    pub first: usize,
}

/// Nodes count from 0. Lengths and times count in one unit, loads in another, and costs in a third.
#[derive(Debug)]
pub struct Fleet {
    pub cities: Cities,
    whole: Option<Tsp>,
    rounding: Option<Rounding>,
    /// A distance is multiplied by this, and then made whole.
    steps_per_length: f64,
    units_per_step: i64,
    /// The distance from each node to each, unless they are too many.
    table: Vec<i64>,
    /// The decimal places of a length, and of a cost.
    places: u32,
    cost_places: u32,
    pub depots: Vec<usize>,
    /// The other nodes, in order.
    pub customers: Vec<usize>,
    pub vehicles: Vec<Vehicle>,
    pub supply: Supply,
    /// What each node receives from the depot. In a pair, it is what the vehicle takes on or drops.
    pub demands: Vec<i64>,
    /// For each node, or else empty: the earliest and the latest start of its service.
    pub windows: Vec<[i64; 2]>,
    /// How long the service of each node takes.
    pub services: Vec<i64>,
    /// For each node, or else empty: what is lost by not visiting it. One whose prize is 0 must be visited.
    pub prizes: Vec<i64>,
    /// Each pickup with its delivery. With those, a plan is to use the fewest vehicles first.
    pub pairs: Vec<[usize; 2]>,
    /// The part of each vehicle's fixed cost that only serves to put the fewest first.
    pub surcharge: i64,
    /// The most that a route's length and services may add up to.
    pub limit: Option<i64>,
    /// What the file calls node 0.
    pub first: usize,
}

impl Fleet {
    pub fn new(stated: Stated, rounding: Option<Rounding>) -> Self {
        let of_vehicles = |field: fn(&Vehicle<Decimal>) -> Option<Decimal>| {
            Vec::from_iter(stated.vehicles.iter().filter_map(field))
        };
        let (shifts, ranges) = (of_vehicles(|it| it.shift), of_vehicles(|it| it.range));
        let (rates, fixed_costs) =
            (of_vehicles(|it| Some(it.rate)), of_vehicles(|it| Some(it.fixed_cost)));
        let loads = [&stated.demands[..], &of_vehicles(|it| Some(it.capacity))].concat();
        let charges = [&stated.prizes[..], &fixed_costs].concat();
        let times = [
            stated.windows.as_flattened(),
            &stated.services,
            stated.limit.as_slice(),
            &shifts,
            &ranges,
        ];

        let rate_places = decimal::places_of(&rates);
        let finest = stated.finest_places();
        let distance_places = match rounding {
            Some(Rounding::Whole) => 0,
            Some(Rounding::Tenths) => 1,
            None => decimal::places_within(stated.typical_distance(), TYPICAL_UNITS).min(finest),
        };
        let typed_places = decimal::places_of(&times.concat()).max(decimal::places_of(&charges));
        let places = typed_places.min(finest).min(distance_places + 18).max(distance_places);
        // Where they fit, loads count in the same units, so that excess and lateness weigh alike.
        let most_load = MAX_TOTAL / 8.0 / stated.cities.size() as f64;
        let load_places = decimal::places_within(decimal::largest(&loads), most_load)
            .min(places.max(decimal::places_of(&loads)));

        let load = |amount: Decimal| amount.in_units(load_places) as i64;
        // A deadline past this is never reached, so it may as well be earlier.
        let time = |amount: Decimal| amount.in_units(places).min(MAX_TOTAL as i128) as i64;
        let charge = |amount: Decimal| amount.in_units(places + rate_places) as i64;
        let longest_length = stated.longest_length() * 10f64.powi(places as i32);
        let surcharge = if stated.pairs.is_empty() { 0 } else { longest_length as i64 + 1 };
        let vehicle = |stated: &Vehicle<Decimal>| Vehicle {
            depot: stated.depot,
            capacity: load(stated.capacity),
            fixed_cost: charge(stated.fixed_cost) + surcharge,
            rate: stated.rate.in_units(rate_places) as i64,
            shift: stated.shift.map(time),
            range: stated.range.map(time),
        };
        let mut is_depot = vec![false; stated.cities.size()];
        for &depot in &stated.depots {
            is_depot[depot] = true;
        }
        let mut fleet = Self {
            cities: stated.cities,
            whole: stated.whole,
            rounding,
            steps_per_length: 10f64.powi(distance_places as i32),
            units_per_step: 10i64.pow(places - distance_places),
            table: Vec::new(),
            places,
            cost_places: places + rate_places,
            depots: stated.depots,
            customers: (0..is_depot.len()).filter(|&node| !is_depot[node]).collect(),
            vehicles: stated.vehicles.iter().map(vehicle).collect(),
            supply: stated.supply,
            demands: stated.demands.into_iter().map(load).collect(),
            windows: stated.windows.into_iter().map(|window| window.map(time)).collect(),
            services: stated.services.into_iter().map(time).collect(),
            prizes: stated.prizes.into_iter().map(charge).collect(),
            pairs: stated.pairs,
            surcharge,
            limit: stated.limit.map(time),
            first: stated.first,
        };
        let nodes = is_depot.len();
        if nodes <= MOST_TABULATED {
            fleet.table =
                (0..nodes * nodes).map(|at| fleet.measure(at / nodes, at % nodes)).collect();
        }
        fleet
    }

    /// The length of a leg, which is also the time that it takes.
    #[inline]
    pub fn distance(&self, from: usize, to: usize) -> i64 {
        match self.table.get(from * self.demands.len() + to) {
            Some(&distance) => distance,
            None => self.measure(from, to),
        }
    }

    fn measure(&self, from: usize, to: usize) -> i64 {
        if let Some(whole) = &self.whole {
            return whole.distance(from, to) * self.units_per_step;
        }
        let steps = self.cities.distance(from, to) * self.steps_per_length;
        let half = if self.rounding == Some(Rounding::Tenths) { 0.0 } else { 0.5 };
        let steps = steps + half + HAIR;
        // A cast is quicker than `floor`, and the same unless a matrix has negative distances.
        let whole = if steps >= 0.0 { steps as i64 } else { steps.floor() as i64 };
        whole * self.units_per_step
    }

    /// The earliest and the latest start of a node's service.
    #[inline]
    pub fn hours(&self, node: usize) -> [i64; 2] {
        self.windows.get(node).copied().unwrap_or([0, MAX_TOTAL as i64])
    }

    /// Those with the length of the service.
    #[inline]
    pub fn window(&self, node: usize) -> Window {
        let [earliest, latest] = self.hours(node);
        Window::new(earliest..=latest, self.services[node])
    }

    /// The vehicles to plan with, if at `most` so many are to be used.
    pub fn available(&self, most: Option<usize>) -> Vec<Vehicle> {
        if self.supply == Supply::Listed {
            return self.vehicles.clone();
        }
        let count = most.unwrap_or_else(|| self.enough_vehicles()).min(self.customers.len());
        self.vehicles.iter().flat_map(|&vehicle| vec![vehicle; count]).collect()
    }

    /// As many vehicles as a best plan could need at one depot, if they are alike.
    fn enough_vehicles(&self) -> usize {
        let (nodes, Vehicle { capacity, shift, range, .. }) =
            (self.demands.len(), self.vehicles[0]);
        // In a matrix, the way through a depot may be the shorter one.
        let is_detour = |a, b| {
            self.depots
                .iter()
                .any(|&via| self.distance(a, b) > self.distance(a, via) + self.distance(via, b))
        };
        let has_detours = self.cities.coordinates().is_empty()
            && (0..nodes).any(|a| (0..nodes).any(|b| is_detour(a, b)));
        if !self.windows.is_empty() || self.limit.or(shift).or(range).is_some() || has_detours {
            return nodes;
        }
        // Two routes that are both at most half full could be one.
        (2 * self.demands.iter().sum::<i64>() / capacity.max(1)) as usize + 1
    }

    /// So many units of length, as the file would write them.
    pub fn shown(&self, units: i128) -> String {
        self.written(units, self.places)
    }

    /// The same for a cost.
    pub fn shown_cost(&self, units: i128) -> String {
        self.written(units, self.cost_places)
    }

    fn written(&self, units: i128, places: u32) -> String {
        let exact = decimal::shown(units, places);
        match exact.parse() {
            Ok(length) if self.rounding.is_none() && exact.contains('.') => {
                decimal::to_digits(length, TRUE_DIGITS).to_string()
            }
            _ => exact,
        }
    }
}

impl Stated {
    /// The median distance from the first depot to a place elsewhere.
    fn typical_distance(&self) -> f64 {
        let distances =
            (0..self.cities.size()).map(|node| self.cities.distance(self.depots[0], node).abs());
        let mut distances = Vec::from_iter(distances.filter(|&distance| distance > 0.0));
        distances.sort_by(f64::total_cmp);
        distances.get(distances.len().saturating_sub(1) / 2).copied().unwrap_or(1.0)
    }

    /// A bound on the length of any plan, in which each customer may have a route of its own.
    fn longest_length(&self) -> f64 {
        let nodes = self.cities.size();
        let farthest_from =
            |from| (0..nodes).map(|to| self.cities.distance(from, to).abs()).fold(0.0, f64::max);
        let longest_leg = if self.cities.coordinates().is_empty() {
            (0..nodes).map(farthest_from).fold(0.0, f64::max)
        } else {
            2.0 * farthest_from(self.depots[0])
        };
        // Rounding may add to each leg.
        2.0 * nodes as f64 * (longest_leg + longest_leg.min(1.0))
    }

    /// The most decimal places of a length at which the times and the cost of any plan fit their type.
    fn finest_places(&self) -> u32 {
        let (nodes, length) = (self.cities.size() as f64, self.longest_length());
        let waits = Vec::from_iter(
            self.windows.iter().map(|window| window[0]).chain(self.services.iter().copied()),
        );
        let time = 4.0 * (length + nodes * decimal::largest(&waits));
        decimal::places_within(time.max(self.dearest_plan()), MAX_TOTAL)
    }

    /// A bound on the cost of any plan, in the units that it has if lengths are whole.
    pub fn dearest_plan(&self) -> f64 {
        let (nodes, length) = (self.cities.size() as f64, self.longest_length());
        let dearest = |cost: fn(&Vehicle<Decimal>) -> Decimal| {
            decimal::largest(&Vec::from_iter(self.vehicles.iter().map(cost)))
        };
        let for_each_route =
            dearest(|it| it.fixed_cost) + if self.pairs.is_empty() { 0.0 } else { length };
        let cost = length * dearest(|it| it.rate)
            + nodes * (for_each_route + decimal::largest(&self.prizes));
        let rates = Vec::from_iter(self.vehicles.iter().map(|vehicle| vehicle.rate));
        cost * 10f64.powi(decimal::places_of(&rates) as i32)
    }
}
