//! Reads a CVRPLIB file: a TSPLIB file with a capacity, demands and depots. It may also have time windows,
//! prizes and vehicles that differ, in PyVRP's dialect.

use microbat::problems::tsp::{Cities, Tsp, is_tsplib};
use microbat::{Error, Result};

use super::cell::excerpt;
use super::decimal::{self, Decimal, MAX_TOTAL};
use super::fleet::{Fleet, MOST_RATE_PLACES, Rounding, Stated, Supply, Vehicle};
use super::keywords::{Entries, MAX_AMOUNT, Rows, whole};

/// The keywords that TSPLIB's own reader does not take, or takes with another meaning.
const KEYWORDS: [&str; 21] = [
    "TYPE",
    "DISTANCE",
    "DEMAND_SECTION",
    "DEPOT_SECTION",
    "TIME_WINDOW_SECTION",
    "SERVICE_TIME",
    "SERVICE_TIME_SECTION",
    "PRIZE_SECTION",
    "FIXED_EDGES_SECTION",
    "CAPACITY",
    "CAPACITY_SECTION",
    "VEHICLES",
    "VEHICLES_DEPOT_SECTION",
    "VEHICLES_FIXED_COST",
    "VEHICLES_FIXED_COST_SECTION",
    "VEHICLES_UNIT_DISTANCE_COST",
    "VEHICLES_UNIT_DISTANCE_COST_SECTION",
    "VEHICLES_MAX_DURATION",
    "VEHICLES_MAX_DURATION_SECTION",
    "VEHICLES_MAX_DISTANCE",
    "VEHICLES_MAX_DISTANCE_SECTION",
];

/// The values of `TYPE`, each of which may also end in `TW`.
const KINDS: [&str; 10] =
    ["VRP", "CVRP", "ACVRP", "DCVRP", "MDVRP", "MDCVRP", "HFVRP", "HVRP", "PCVRP", "FSMVRP"];

const MOST_LISTED_VEHICLES: usize = 10_000;

pub fn read(text: &str, rounding: Option<Rounding>) -> Result<Fleet> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let (entries, rest) = Entries::split(&text, &KEYWORDS)?;
    check_kind(&entries)?;
    if !is_tsplib(&rest) {
        let cause = "this is neither a CVRPLIB file, which has an EDGE_WEIGHT_TYPE, nor one of Solomon's, \
                     which has the captions XCOORD. and DUE DATE, nor one of Li and Lim's, which has only numbers";
        return Err(Error::parse(1, cause));
    }
    let cities = Cities::parse(&rest)?;
    let nodes = Rows { noun: "node", count: cities.size() };
    let depots = read_depots(&entries, nodes.count)?;
    let (vehicles, supply) = read_vehicles(&entries, &depots)?;
    let most_load = vehicles.iter().map(|vehicle| vehicle.capacity.to_f64()).fold(0.0, f64::max);
    let depots_have_none = |most| {
        let depots = &depots;
        move |node| if depots.binary_search(&node).is_ok() { 0.0 } else { most }
    };
    let demands = entries.amounts("DEMAND", nodes, "demand", depots_have_none(most_load))?;
    let services =
        entries.amounts("SERVICE_TIME", nodes, "service time", depots_have_none(MAX_AMOUNT))?;
    let prizes = entries.amounts("PRIZE", nodes, "prize", depots_have_none(MAX_AMOUNT))?;
    let windows = entries
        .get("TIME_WINDOW_SECTION")
        .map(|it| it.by_row(nodes, "time window", |_| MAX_AMOUNT));
    let limit = entries.get("DISTANCE").map(|it| it.amount()).transpose()?;
    let stated = Stated {
        cities,
        // A file whose distances are not whole has no rule of its own to make them so.
        whole: if rounding == Some(Rounding::Whole) { Tsp::from_tsplib(&rest).ok() } else { None },
        demands: demands.ok_or_else(|| entries.missing("DEMAND_SECTION"))?,
        depots,
        vehicles,
        supply,
        windows: windows.transpose()?.unwrap_or_default(),
        services: services.unwrap_or_else(|| vec![Decimal::default(); nodes.count]),
        prizes: prizes.unwrap_or_default(),
        pairs: Vec::new(),
        // Published files write 0 for no limit.
        limit: limit.filter(|limit| limit.to_f64() > 0.0),
        first: 1,
    };
    let has_rates = stated.vehicles.iter().any(|vehicle| vehicle.rate != Decimal::whole(1));
    // Lengths may be counted in tenths.
    if has_rates && stated.dearest_plan() > MAX_TOTAL / 10.0 {
        let cause =
            "at these unit costs, a plan could cost more than can be counted; scale them down";
        return Err(Error::parse(rates_line(&entries), cause));
    }
    Ok(Fleet::new(stated, rounding))
}

/// The line at which the unit costs are given.
fn rates_line(entries: &Entries) -> usize {
    let keywords = ["VEHICLES_UNIT_DISTANCE_COST", "VEHICLES_UNIT_DISTANCE_COST_SECTION"];
    keywords.iter().find_map(|keyword| entries.get(keyword)).map_or(1, |entry| entry.line)
}

/// Refuses a problem that is of another kind, or lacks a section that its `TYPE` promises.
fn check_kind(entries: &Entries) -> Result<()> {
    let word = entries.get("TYPE").and_then(|kind| kind.words.first().copied());
    let (line, word) = word.unwrap_or((1, "CVRP"));
    let kind = word.to_ascii_uppercase();
    if !KINDS.contains(&kind.strip_suffix("TW").unwrap_or(&kind)) {
        let cause = format!(
            "TYPE `{}` is not supported; these are, also with TW: {}",
            excerpt(word),
            KINDS.join(", ")
        );
        return Err(Error::parse(line, cause));
    }
    if let Some(fixed) = entries.get("FIXED_EDGES_SECTION") {
        return Err(Error::parse(fixed.line, "FIXED_EDGES_SECTION is not supported for routes"));
    }
    let promised =
        [(kind.ends_with("TW"), "TIME_WINDOW_SECTION"), (kind.starts_with("PC"), "PRIZE_SECTION")];
    match promised
        .iter()
        .find(|(is_promised, section)| *is_promised && entries.get(section).is_none())
    {
        Some((_, section)) => Err(entries.missing(section)),
        None => Ok(()),
    }
}

/// The depots, from 0 and in order.
fn read_depots(entries: &Entries, nodes: usize) -> Result<Vec<usize>> {
    let Some(entry) = entries.get("DEPOT_SECTION") else { return Ok(vec![0]) };
    let mut words = entry.words.clone();
    words.pop_if(|(_, word)| *word == "-1");
    let mut depots = Vec::new();
    for word in words {
        depots.push(whole(word, "the depot", nodes)? - 1);
    }
    depots.sort_unstable();
    if depots.is_empty() || depots.windows(2).any(|two| two[0] == two[1]) {
        return Err(Error::parse(
            entry.line,
            "DEPOT_SECTION must name at least one node, and none twice",
        ));
    }
    Ok(depots)
}

/// Each vehicle if any section lists them, and else one for each of the `depots`.
fn read_vehicles(entries: &Entries, depots: &[usize]) -> Result<(Vec<Vehicle<Decimal>>, Supply)> {
    let is_of_vehicles = |it: &&&str| {
        it.ends_with("_SECTION") && (it.starts_with("VEHICLES") || it.starts_with("CAPACITY"))
    };
    let is_listed =
        KEYWORDS.iter().filter(is_of_vehicles).any(|section| entries.get(section).is_some());
    let most = if is_listed { MOST_LISTED_VEHICLES } else { MAX_AMOUNT as usize };
    let count =
        entries.get("VEHICLES").map(|it| whole(it.only()?, "VEHICLES", most)).transpose()?;
    let (homes, supply) = match count {
        _ if !is_listed => (depots.to_vec(), Supply::Alike(count)),
        Some(count) => (read_homes(entries, depots, count)?, Supply::Listed),
        None => return Err(entries.missing("VEHICLES")),
    };

    let rows = Rows { noun: "vehicle", count: homes.len() };
    let amounts = |keyword, what| entries.amounts(keyword, rows, what, |_| MAX_AMOUNT);
    let capacities = amounts("CAPACITY", "capacity")?.ok_or_else(|| entries.missing("CAPACITY"))?;
    let fixed_costs = amounts("VEHICLES_FIXED_COST", "fixed cost")?.unwrap_or_default();
    let rates = amounts("VEHICLES_UNIT_DISTANCE_COST", "unit cost")?.unwrap_or_default();
    let shifts = amounts("VEHICLES_MAX_DURATION", "longest duration")?.unwrap_or_default();
    let ranges = amounts("VEHICLES_MAX_DISTANCE", "longest distance")?.unwrap_or_default();
    if decimal::places_of(&rates) > MOST_RATE_PLACES {
        let cause = format!("a unit cost may have at most {MOST_RATE_PLACES} decimal places");
        return Err(Error::parse(rates_line(entries), cause));
    }
    let vehicle = |number: usize| Vehicle {
        depot: homes[number],
        capacity: capacities[number],
        fixed_cost: fixed_costs.get(number).copied().unwrap_or_default(),
        rate: rates.get(number).copied().unwrap_or(Decimal::whole(1)),
        shift: shifts.get(number).copied(),
        range: ranges.get(number).copied(),
    };
    Ok(((0..homes.len()).map(vehicle).collect(), supply))
}

/// The depot of each of so many listed vehicles.
fn read_homes(entries: &Entries, depots: &[usize], count: usize) -> Result<Vec<usize>> {
    let Some(entry) = entries.get("VEHICLES_DEPOT_SECTION") else {
        return match depots {
            [only] => Ok(vec![*only; count]),
            _ => Err(entries.missing("VEHICLES_DEPOT_SECTION")),
        };
    };
    let nodes = entry.by_row::<1>(Rows { noun: "vehicle", count }, "depot", |_| MAX_AMOUNT)?;
    let home = |(vehicle, [node]): (usize, [Decimal; 1])| {
        let found = depots.iter().copied().find(|&depot| (depot + 1) as f64 == node.to_f64());
        let cause = || {
            format!("vehicle {} is at node {}, which is not a depot", vehicle + 1, node.to_f64())
        };
        found.ok_or_else(|| Error::parse(entry.line, cause()))
    };
    nodes.into_iter().enumerate().map(home).collect()
}
