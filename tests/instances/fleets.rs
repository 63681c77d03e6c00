//! Routing files with vehicles that differ, several depots, prizes or pairs; and the recount of their plans.

use crate::examples::every_way;
use crate::published::{listed, numbers, read};
use crate::support::readers::dispatch::Dispatch;
use crate::support::readers::fleet::{Fleet, Rounding};
use crate::support::readers::{li_lim_file, routing_file, solomon_file};
use crate::{as_saved, assert_refused};

pub const MIXED: &str = "TYPE: HFVRP\nDIMENSION: 5\nEDGE_WEIGHT_TYPE: EUC_2D\nVEHICLES: 2
VEHICLES_MAX_DURATION: 30\nNODE_COORD_SECTION\n1 0 0\n2 100 0\n3 0 10\n4 100 10\n5 50 50
DEMAND_SECTION\n3 4\n4 9\n5 1\nPRIZE_SECTION\n3 0\n4 0\n5 2.5\nCAPACITY_SECTION\n1 9\n2 5
VEHICLES_DEPOT_SECTION\n1 2\n2 1\nVEHICLES_FIXED_COST_SECTION\n1 7\n2 0.25
VEHICLES_UNIT_DISTANCE_COST_SECTION\n1 1.5\n2 1\nDEPOT_SECTION\n1\n2\nEOF\n";

pub const PAIRS: &str = "3 10 1\n0 0 0 0 0 99 0 0 0\n1 0 3 -8 0 99 1 2 0\n2 0 4 8 0 99 1 0 1
3 0 5 6 0 99 1 0 4\n4 0 6 -6 0 99 1 3 0\n";

#[test]
fn each_vehicle_has_its_own_depot_capacity_and_costs() {
    for text in as_saved(MIXED) {
        let plan = Dispatch::new(routing_file::read(&text, None).expect(&text), None);
        let best = [vec![1], vec![0]];
        assert!(plan.recount(&best).violation() == 0 && plan.most_routes.is_none());
        assert_eq!(plan.totals(&best), "2 routes of length 40 and cost 59.75");
        assert_eq!(plan.lines(&best), "vehicle 1: 4\nvehicle 2: 3");
        assert_eq!(plan.solution(&[vec![], vec![0]]), "Route #1:\nRoute #2: 2\nCost: 22.75\n");
        // These leave out a customer with no prize, and take too long.
        for broken in [[vec![], vec![0]], [vec![1], vec![0, 2]]] {
            assert!(plan.recount(&broken).violation() > 0);
        }
    }
}

#[test]
fn vehicles_that_are_not_listed_may_be_at_any_depot() {
    let text =
        "DIMENSION: 4\nEDGE_WEIGHT_TYPE: EUC_2D\nCAPACITY: 9\nNODE_COORD_SECTION\n1 0 10\n2 0 0
3 100 10\n4 100 0\nDEMAND_SECTION\n1 1\n3 1\nDEPOT_SECTION\n4\n2\n-1\n";
    let plan = |most| Dispatch::new(routing_file::read(text, None).unwrap(), most);
    let apart = [vec![0], vec![1]];
    assert_eq!(plan(None).totals(&apart), "2 routes of length 40");
    assert_eq!(plan(None).lines(&apart), "depot 2: 1\ndepot 4: 3");
    assert_eq!([None, Some(1)].map(|most| plan(most).recount(&apart).violation()), [0, 1]);
}

#[test]
fn bad_fleets_are_refused_with_line_and_cause() {
    for (good, bad, line, cause) in [
        ("VEHICLES: 2", "COMMENT: 2", 35, "there is no VEHICLES"),
        ("VEHICLES: 2", "VEHICLES: 3", 23, "vehicle 3 has no depot"),
        ("VEHICLES: 2", "VEHICLES: 10001", 4, "must be a number from 1 to 10000"),
        ("VEHICLES_DEPOT_SECTION\n1 2\n2 1", "\n\n", 35, "there is no VEHICLES_DEPOT_SECTION"),
        ("1 2\n2 1\n", "1 3\n2 1\n", 23, "vehicle 1 is at node 3, which is not a depot"),
        ("4 9", "4 10", 14, "the demand of node 4 is `10`, but must be a number from 0 to 9"),
        ("1 1.5", "1 1.2345678", 29, "at most 6 decimal places"),
        ("1 1.5\n2 1", "1 1e12\n2 0.000001", 29, "could cost more than can be counted"),
        ("EOF", "CAPACITY: 9", 35, "the capacity is given twice"),
        ("5 2.5", "5 -1", 19, "the prize of node 5"),
    ] {
        assert_refused(routing_file::read(&MIXED.replace(good, bad), None), line, cause);
    }
}

#[test]
fn li_and_lims_pairs_are_read_and_fewer_vehicles_come_first() {
    for text in every_way(&[PAIRS]) {
        assert!(li_lim_file::is_one(&text) && !li_lim_file::is_one(MIXED), "{text}");
        let plan = Dispatch::new(li_lim_file::read(&text, None).expect(&text), None);
        assert_eq!(plan.fleet.pairs, [[2, 1], [3, 4]]);
        let (one, two) = ([vec![1, 0, 2, 3], vec![], vec![]], [vec![1, 0], vec![2, 3], vec![]]);
        assert_eq!(
            [plan.totals(&one), plan.totals(&two)],
            ["1 routes of length 14", "2 routes of length 20"]
        );
        assert!(plan.recount(&two).value() - plan.recount(&one).value() > plan.fleet.surcharge);
        // This plan has both loads on board at once.
        assert!(plan.recount(&[vec![1, 2, 0, 3], vec![], vec![]]).violation() > 0);
    }
    for (good, bad, line, cause) in [
        ("3 10 1\n", "", 1, "must come first"),
        ("1 0 1\n", "1 0\n", 4, "expected 9 fields"),
        ("1 2 0", "1 3 0", 3, "node 1 names node 3, which does not name it in turn"),
        ("1 2 0", "1 0 0", 3, "either a pickup or a delivery"),
        ("1 2 0", "1 5 0", 3, "the pickup is 5"),
        ("-8", "-7", 4, "must have the opposite demand"),
    ] {
        assert_refused(li_lim_file::read(&PAIRS.replace(good, bad), None), line, cause);
    }
}

#[test]
#[ignore = "needs the public instances in MICROBAT_DATA"]
fn the_best_known_plans_keep_every_rule_and_have_their_published_costs() {
    type Reader = fn(&str, Option<Rounding>) -> microbat::Result<Fleet>;
    let (cvrplib, solomon, li_lim): (Reader, Reader, Reader) =
        (routing_file::read, solomon_file::read, li_lim_file::read);
    let folder = listed("cvrp")[0].0.with_file_name("../fleets");
    for (name, reader, rounding, best, tolerance) in [
        ("RC101.txt", solomon, Some(Rounding::Tenths), 1619.8, 0.0),
        ("prizes-C1_10_1.vrp", cvrplib, Some(Rounding::Tenths), 24539.1, 0.0),
        ("PR11A.vrp", cvrplib, None, 6655.548, 0.02),
        ("X101-FSMFD.vrp", cvrplib, None, 3_517_024.0, 1.0),
        ("X115-HVRP.vrp", cvrplib, None, 1_941_256.0, 1.0),
        ("X513-HVRP.vrp", cvrplib, None, 4_127_805.0, 1.0),
        ("lr104.txt", li_lim, None, 1013.39, 0.01),
        ("lrc1_2_5.txt", li_lim, None, 3715.81, 0.01),
    ] {
        let path = folder.join(name);
        let plan = Dispatch::new(reader(&read(&path), rounding).unwrap(), None);
        let item = |node| plan.fleet.customers.binary_search(&node).unwrap();
        let solution = read(&path.with_extension("sol"));
        let lines = solution.lines().filter(|line| line.starts_with("Route"));
        let stops = lines.filter_map(|line| line.split_once(':')).map(|(_, stops)| numbers(stops));
        let mut routes =
            Vec::from_iter(stops.map(|nodes| Vec::from_iter(nodes.into_iter().map(item))));
        routes.resize(plan.vehicles.len(), Vec::new());
        assert_eq!(microbat::SearchSpace::fault(&plan.space(), &routes), None, "{name}");
        assert_eq!(plan.recount(&routes).violation(), 0, "{name}");
        let cost: f64 = plan.shown_cost(&routes).parse().unwrap();
        assert!((cost - best).abs() <= tolerance, "{name}: {cost}");
    }
}
