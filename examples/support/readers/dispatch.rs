//! The vehicles that a plan may use, and a plan's cost and text, worked out without a model.

use microbat::{Constrained, ListsSpace};

use super::fleet::{Fleet, Supply, Vehicle};

/// In its `routes`, item `i` is the node `fleet.customers[i]`, and list `k` is for `vehicles[k]`.
pub struct Dispatch {
    pub fleet: Fleet,
    pub vehicles: Vec<Vehicle>,
    /// The most that may be used, if that is not all.
    pub most_routes: Option<usize>,
}

impl Dispatch {
    /// The `most` routes are by default as the file says.
    pub fn new(fleet: Fleet, most: Option<usize>) -> Self {
        let most = match fleet.supply {
            Supply::Listed => most,
            Supply::Alike(stated) => most.or(stated),
        };
        let vehicles = fleet.available(most);
        let most_routes = most.filter(|&most| most < vehicles.len().min(fleet.customers.len()));
        Self { fleet, vehicles, most_routes }
    }

    pub fn space(&self) -> ListsSpace {
        let Fleet { customers, pairs, prizes, .. } = &self.fleet;
        let item = |node| customers.partition_point(|&other| other < node);
        let space = ListsSpace::new(customers.len(), self.vehicles.len());
        let space = space.pairs(pairs.iter().map(|pair| pair.map(item)));
        if prizes.is_empty() { space } else { space.optional() }
    }

    /// The node of a `stop`, where `None` is the depot of this `vehicle`.
    #[inline]
    pub fn node(&self, vehicle: usize, stop: Option<usize>) -> usize {
        match stop {
            Some(item) => self.fleet.customers[item],
            None => self.vehicles[vehicle].depot,
        }
    }

    /// The nodes that a `vehicle` visits, with its depot at either end.
    pub fn path(&self, vehicle: usize, route: &[usize]) -> impl Iterator<Item = usize> + Clone {
        let stops = [None].into_iter().chain(route.iter().copied().map(Some)).chain([None]);
        stops.map(move |stop| self.node(vehicle, stop))
    }

    fn length(&self, vehicle: usize, route: &[usize]) -> i64 {
        let path = self.path(vehicle, route);
        path.clone().zip(path.skip(1)).map(|(from, to)| self.fleet.distance(from, to)).sum()
    }

    /// The most that a `vehicle` carries at once.
    fn peak_load(&self, vehicle: usize, route: &[usize]) -> i64 {
        let (mut load, mut peak) = (0, 0);
        for node in self.path(vehicle, route) {
            load += self.fleet.demands[node];
            peak = peak.max(load);
        }
        peak
    }

    /// How late a `vehicle` is in all, and how long it is out if it leaves as late as it can. After a late
    /// arrival it goes on as if it had been in time.
    fn lateness_and_duration(&self, vehicle: usize, route: &[usize]) -> (i64, i64) {
        let mut last = self.vehicles[vehicle].depot;
        let [mut time, closing] = self.fleet.hours(last);
        // The slack is how much later it could leave without being later anywhere.
        let (mut lateness, mut busy, mut waited, mut slack) = (0, 0, 0, closing - time);
        for node in self.path(vehicle, route).skip(1) {
            let [earliest, latest] = self.fleet.hours(node);
            let (travel, service) = (self.fleet.distance(last, node), self.fleet.services[node]);
            let (arrival, start) = (time + travel, (time + travel).clamp(earliest, latest));
            lateness += (arrival - start).max(0);
            waited += (start - arrival).max(0);
            slack = slack.min(waited + latest - start);
            busy += travel + service;
            (last, time) = (node, start + service);
        }
        (lateness, busy + (waited - slack).max(0))
    }

    /// By how much the `route` of a `vehicle`, which has this `length`, breaks the rules.
    fn violation(&self, vehicle: usize, route: &[usize], length: i64) -> i64 {
        let Vehicle { capacity, shift, range, .. } = self.vehicles[vehicle];
        let over = |amount: i64, most: Option<i64>| most.map_or(0, |most| (amount - most).max(0));
        let mut violation =
            over(self.peak_load(vehicle, route), Some(capacity)) + over(length, range);
        if self.fleet.limit.is_some() {
            let services: i64 =
                self.path(vehicle, route).map(|node| self.fleet.services[node]).sum();
            violation += over(length + services, self.fleet.limit);
        }
        if !self.fleet.windows.is_empty() || shift.is_some() {
            let (lateness, duration) = self.lateness_and_duration(vehicle, route);
            violation += lateness + over(duration, shift);
        }
        violation
    }

    pub fn recount(&self, routes: &[Vec<usize>]) -> Constrained<i64, i64> {
        let Fleet { customers, prizes, .. } = &self.fleet;
        let (mut cost, mut violation) = (0, 0);
        for (vehicle, route) in used(routes) {
            let length = self.length(vehicle, route);
            cost += self.vehicles[vehicle].fixed_cost + self.vehicles[vehicle].rate * length;
            violation += self.violation(vehicle, route, length);
        }
        if !prizes.is_empty() {
            let of_all = customers.iter().map(|&node| prizes[node]);
            let won = routes.iter().flatten().map(|&item| prizes[customers[item]]);
            cost += of_all.clone().sum::<i64>() - won.clone().sum::<i64>();
            let is_required = |prize: &i64| *prize == 0;
            violation +=
                (of_all.filter(is_required).count() - won.filter(is_required).count()) as i64;
        }
        let too_many = self.most_routes.map_or(0, |most| used(routes).count().saturating_sub(most));
        Constrained::new(cost, violation + too_many as i64)
    }

    /// The cost in the file's terms, which know no [surcharge](Fleet::surcharge).
    pub fn shown_cost(&self, routes: &[Vec<usize>]) -> String {
        let surcharges = self.fleet.surcharge * used(routes).count() as i64;
        self.fleet.shown_cost((self.recount(routes).value() - surcharges).into())
    }

    /// How many routes there are, how long they are, and what they cost if that is something else.
    pub fn totals(&self, routes: &[Vec<usize>]) -> String {
        let length: i64 = used(routes).map(|(vehicle, route)| self.length(vehicle, route)).sum();
        let (length, cost) = (self.fleet.shown(length.into()), self.shown_cost(routes));
        let totals = format!("{} routes of length {length}", used(routes).count());
        if cost == length { totals } else { format!("{totals} and cost {cost}") }
    }

    /// A line for each route, with the file's numbers of the nodes. It names the vehicle if they differ.
    pub fn lines(&self, routes: &[Vec<usize>]) -> String {
        let line = |(vehicle, route): (usize, &Vec<usize>)| {
            let nodes = self.nodes(route, self.fleet.first);
            match self.fleet.supply {
                Supply::Listed => format!("vehicle {}: {nodes}", vehicle + 1),
                Supply::Alike(_) if self.fleet.depots.len() == 1 => nodes,
                Supply::Alike(_) => {
                    format!("depot {}: {nodes}", self.node(vehicle, None) + self.fleet.first)
                }
            }
        };
        Vec::from_iter(used(routes).map(line)).join("\n")
    }

    /// CVRPLIB's form: a route for each vehicle, used or not, with nodes that count from 0; and then the cost.
    pub fn solution(&self, routes: &[Vec<usize>]) -> String {
        let mut text = String::new();
        for (vehicle, route) in routes.iter().enumerate() {
            text += format!("Route #{}: {}", vehicle + 1, self.nodes(route, 0)).trim_end();
            text += "\n";
        }
        text + &format!("Cost: {}\n", self.shown_cost(routes))
    }

    /// The nodes of a `route`, if they count from the `first`.
    fn nodes(&self, route: &[usize], first: usize) -> String {
        Vec::from_iter(route.iter().map(|&item| (self.fleet.customers[item] + first).to_string()))
            .join(" ")
    }
}

/// Each route that is not empty, with its vehicle.
pub fn used(routes: &[Vec<usize>]) -> impl Iterator<Item = (usize, &Vec<usize>)> {
    routes.iter().enumerate().filter(|(_, route)| !route.is_empty())
}
