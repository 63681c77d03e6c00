//! The readers of routing problems.

use crate::examples::every_way;
use crate::published::{listed, numbers, read};
use crate::support::readers::fleet::{Fleet, Rounding, Supply};
use crate::support::readers::{routing_file, solomon_file};
use crate::{as_saved, assert_refused};

const WHOLE: Option<Rounding> = Some(Rounding::Whole);
const TENTHS: Option<Rounding> = Some(Rounding::Tenths);

pub const DELIVERIES: &str = "NAME : small\nTYPE : CVRP\nDIMENSION : 3\nEDGE_WEIGHT_TYPE : EUC_2D\n\
    CAPACITY : 10\nNODE_COORD_SECTION\n1 3 4\n2 0 0\n3 0 9\nDEMAND_SECTION\n3 10\n1 7\n2 0\n\
    DEPOT_SECTION\n2\n-1\nEOF\n";

/// The length of a route from the depot through these `stops` and back.
fn length(fleet: &Fleet, stops: &[usize]) -> i128 {
    let nodes = [&fleet.depots, stops, &fleet.depots].concat();
    nodes.windows(2).map(|leg| i128::from(fleet.distance(leg[0], leg[1]))).sum()
}

#[test]
fn distances_are_true_unless_a_convention_is_asked_for() {
    let lengths = |text: &str| {
        [None, WHOLE, TENTHS].map(|rounding| {
            let fleet = routing_file::read(text, rounding).expect(text);
            fleet.shown(length(&fleet, &[0]) + length(&fleet, &[2]))
        })
    };
    let placed = |first, third| DELIVERIES.replace("3 4", first).replace("0 9", third);
    for rule in ["EUC_2D", "EXACT_2D", "EUC_2D\nSCALE: 1000"] {
        assert_eq!(
            lengths(&placed("10 3", "20 0").replace("EUC_2D", rule)),
            ["60.880613", "60", "60.8"]
        );
    }
    assert_eq!(
        lengths(&placed("10 3", "20 0").replace("EUC", "CEIL")),
        ["60.880613", "62", "60.8"]
    );
    assert_eq!(lengths(&placed("0.2 0.15", "0 0.3")), ["1.1", "0", "1"]);
    assert_eq!(lengths(&placed("3e-7 4e-7", "0 1e-7"))[0], "0.0000012");
    let matrix = "EDGE_WEIGHT_FORMAT: UPPER_ROW\nEDGE_WEIGHT_SECTION\n1.5 1e9 3.25";
    let roads = DELIVERIES
        .replace("EUC_2D", "EXPLICIT")
        .replace("NODE_COORD_SECTION\n1 3 4\n2 0 0\n3 0 9", matrix);
    assert_eq!(lengths(&roads), ["9.5", "10", "9.4"]);
}

#[test]
fn loads_and_times_keep_their_decimals_exactly() {
    let tonnes = DELIVERIES.replace(": 10", ": 0.3").replace("3 10\n1 7", "3 0.1\n1 0.2");
    let text = tonnes.replace("EOF", "DISTANCE: 19.25\nSERVICE_TIME: 1.25");
    for rounding in [None, WHOLE, TENTHS] {
        let fleet = routing_file::read(&text, rounding).unwrap();
        assert_eq!(fleet.demands.iter().sum::<i64>(), fleet.vehicles[0].capacity);
        assert_eq!(fleet.limit, Some(length(&fleet, &[2]) as i64 + fleet.services[2]));
    }
    assert_eq!(
        routing_file::read(&format!("DISTANCE: 0.0\n{DELIVERIES}"), None).unwrap().limit,
        None
    );
}

#[test]
fn deliveries_are_read_however_they_were_saved() {
    for text in as_saved(DELIVERIES).into_iter().chain([DELIVERIES.to_lowercase()]) {
        let fleet = routing_file::read(&text, WHOLE).expect(&text);
        assert_eq!(
            (fleet.depots[0], fleet.vehicles[0].capacity, fleet.supply),
            (1, 10, Supply::Alike(None))
        );
        assert_eq!((fleet.distance(0, 1), &fleet.demands[..]), (5, &[7, 0, 10][..]));
    }
    assert_eq!(
        routing_file::read(&format!("VEHICLES: 2\n{DELIVERIES}"), None).unwrap().supply,
        Supply::Alike(Some(2))
    );
}

#[test]
fn time_windows_are_read_with_either_kind_of_service_time() {
    for (service, times) in
        [("", [0, 0]), ("SERVICE_TIME : 4", [4, 4]), ("SERVICE_TIME_SECTION\n3 6\n1 2", [2, 6])]
    {
        let sections = format!("TIME_WINDOW_SECTION\n2 0 99\n1 5 9\n3 7 7\n{service}\nEOF");
        for text in as_saved(&DELIVERIES.replace("CVRP", "VRPTW").replace("EOF", &sections)) {
            let fleet = routing_file::read(&text, WHOLE).expect(&text);
            assert_eq!(fleet.windows, [[5, 9], [0, 99], [7, 7]]);
            assert_eq!(fleet.services, [times[0], 0, times[1]]);
        }
    }
}

pub const WINDOWS: &str = "T3\n\nVEHICLE\nNUMBER CAPACITY\n2 10\n\nCUSTOMER
CUST NO. XCOORD. YCOORD. DEMAND READY TIME DUE DATE SERVICE TIME\n
0 0 0 0 0 99 0\n1 1 1 7 5 9.5 2\n2 -3 4 10 7 7 0\n";

#[test]
fn solomons_format_keeps_true_distances() {
    for text in every_way(&[WINDOWS]) {
        assert!(solomon_file::is_one(&text) && !solomon_file::is_one(DELIVERIES));
        let fleet = solomon_file::read(&text, None).expect(&text);
        let shown = |units: &[i64]| Vec::from_iter(units.iter().map(|&it| fleet.shown(it.into())));
        assert_eq!((fleet.supply, fleet.first), (Supply::Alike(Some(2)), 0));
        assert_eq!(
            shown(&[fleet.vehicles[0].capacity, fleet.distance(0, 1)]),
            ["10", "1.41421356"]
        );
        assert_eq!(shown(&fleet.demands), ["0", "7", "10"]);
        assert_eq!(shown(fleet.windows.as_flattened()), ["0", "99", "5", "9.5", "7", "7"]);
        assert_eq!(shown(&fleet.services), ["0", "2", "0"]);
    }
    for (good, bad, line, cause) in [
        ("2 10\n", "", 9, "vehicles and their capacity must come first"),
        ("9.5 2", "9.5", 11, "a customer must have"),
        ("9.5", "4", 11, "the due date is 4, but must be from 5"),
        ("2 -3", "3 -3", 12, "the customer's number is 3"),
        ("4 10", "4 11", 12, "the demand is 11"),
    ] {
        assert_refused(solomon_file::read(&WINDOWS.replace(good, bad), WHOLE), line, cause);
    }
}

#[test]
fn bad_deliveries_are_refused_with_line_and_cause() {
    for (good, bad, line, cause) in [
        ("CVRP", "PDPTW", 2, "TYPE `PDPTW` is not supported"),
        ("CVRP", "VRPTW", 17, "there is no TIME_WINDOW_SECTION"),
        (
            "EOF",
            "TIME_WINDOW_SECTION\n1 5 4",
            18,
            "window of node 1 is `4`, but must be a number from 5",
        ),
        ("EOF", "TIME_WINDOW_SECTION\n1 4 5\n3 4 5", 17, "node 2 has no time window"),
        ("EOF", "SERVICE_TIME: 1\nSERVICE_TIME_SECTION", 17, "the service time is given twice"),
        ("NAME", "RELEASE_TIME", 1, "may change the problem"),
        ("EOF", "FIXED_EDGES_SECTION\n1 3\n-1", 17, "not supported for routes"),
        ("CAPACITY", "COMMENT", 17, "there is no CAPACITY"),
        ("3 10", "3 11", 11, "node 3 is `11`, but must be a number from 0 to 10"),
        ("3 10", "1 10", 12, "node 1 has more than one demand"),
        ("3 10\n", "", 10, "node 3 has no demand"),
        ("2\n-1", "2\n2\n-1", 14, "none twice"),
        ("EOF", "CAPACITY: 9", 17, "CAPACITY appears twice"),
    ] {
        assert_refused(routing_file::read(&DELIVERIES.replace(good, bad), WHOLE), line, cause);
    }
}

#[test]
#[ignore = "needs the public instances in MICROBAT_DATA"]
fn public_routes_have_their_best_known_lengths() {
    let total = |fleet: Fleet, solution: String| {
        let routes = solution.lines().filter(|line| line.starts_with("Route"));
        let routes =
            routes.filter_map(|line| line.split_once(':')).map(|(_, stops)| numbers(stops));
        let mut total = 0;
        for stops in routes {
            assert!(
                stops.iter().map(|&node| fleet.demands[node]).sum::<i64>()
                    <= fleet.vehicles[0].capacity
            );
            total += length(&fleet, &stops);
        }
        fleet.shown(total)
    };
    let instances = listed("cvrp");
    for (path, best) in &instances {
        let fleet = routing_file::read(&read(path), WHOLE).unwrap();
        assert_eq!(total(fleet, read(&path.with_extension("sol"))), best.to_string());
    }
    let text = |name| read(&instances[0].0.with_file_name("../fleets").join(name));
    let solomon = solomon_file::read(&text("RC101.txt"), TENTHS).unwrap();
    assert_eq!(total(solomon, text("RC101.sol")), "1619.8");
    let homberger = routing_file::read(&text("RC1_10_1.vrp"), TENTHS).unwrap();
    assert_eq!(total(homberger, text("RC1_10_1.sol")), "45790.7");
}
