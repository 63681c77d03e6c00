//! The readers of job shops, deliveries and bin packing.

use crate::examples::{every_way, job_shop_file, packing_file, routing_file, solomon_file};
use crate::published::{listed, numbers, read};
use crate::{as_saved, assert_refused};

pub const DELIVERIES: &str = "NAME : small\nTYPE : CVRP\nDIMENSION : 3\nEDGE_WEIGHT_TYPE : EUC_2D\n\
    CAPACITY : 10\nNODE_COORD_SECTION\n1 3 4\n2 0 0\n3 0 9\nDEMAND_SECTION\n3 10\n1 7\n2 0\n\
    DEPOT_SECTION\n2\n-1\nEOF\n";

fn operations(text: &str) -> Vec<Vec<(usize, i64)>> {
    let jobs = job_shop_file::read(text).expect(text).jobs;
    jobs.iter().map(|job| job.iter().map(|it| (it.machine, it.time)).collect()).collect()
}

#[test]
fn every_layout_gives_the_same_job_shop() {
    for text in every_way(&[
        "instance small\n+++++\n2 3\n0 7 2 4 1 1\n2 2 1 9 0 3\n+++++\n",
        "2 3\n1 7 3 4 2 1\n3 2 2 9 1 3\n",
        "2\n3\n0 7 2 4\n1 1 2 2\n1 9 0 3\n",
        "jobs machines seeds bounds\n2 3 88 99 20 18\nTimes\n7 4 1\n2 9 3\nMachines\n1 3 2\n3 2 1\n",
        "2 3\nTimes\n7 4 1\n2 9 3\nMachines\n1 3 2\n3 2 1\n",
    ]) {
        assert_eq!(
            operations(&text),
            [[(0, 7), (2, 4), (1, 1)], [(2, 2), (1, 9), (0, 3)]],
            "{text:?}"
        );
    }
    assert_eq!(operations("2 2\n0 7\n1 2 0 9 1 3"), [vec![(0, 7)], vec![(1, 2), (0, 9), (1, 3)]]);
}

#[test]
fn a_bad_job_shop_is_refused_with_line_and_cause() {
    for (text, line, cause) in [
        ("", 1, "ends before the number of jobs"),
        ("2 2 1.5\n1 1 1 4\n1 1 2 5", 1, "a choice of machines"),
        ("2 2\n0 7 1 4\n1 2 0", 1, "7 numbers follow on 2 lines"),
        ("3 2\n0 7 1 4\n1 2 0 5", 1, "3 jobs need a line each"),
        ("2 2\n0 7 1 4\n2 2 0 5", 3, "a machine is 2, but must be from 0 to 1"),
        ("2 2\n0 7 1 -4\n1 2 0 5", 2, "a processing time is -4"),
    ] {
        assert_refused(job_shop_file::read(text), line, cause);
    }
}

#[test]
fn bins_keep_their_decimals_exactly() {
    let expected = || packing_file::Instance { sizes: vec![10, 20, 25], capacity: 30, places: 2 };
    let column = as_saved("3\n0.3\n0.1\n0.2\n0.25\n");
    for text in column.into_iter().chain(every_way(&[
        "items capacity\n3 0.30\n0.1 0.2 0.25\n",
        "0.3 3 2\n0.1\n0.2\n0.25\n",
        "1\n u3_00\n0.3 3 2\n0.1\n0.2\n0.25\n",
    ])) {
        assert_eq!(packing_file::read(&text).expect(&text), [expected()], "{text:?}");
    }
    let two = packing_file::read("2\na\n9 1 1\n4\nb\n0.3 3 2\n0.1\n0.2\n0.25").unwrap();
    assert_eq!((&two[0].sizes[..], &two[1]), (&[4][..], &expected()));
    assert_eq!(packing_file::read("3\n9\n4 5 6").unwrap()[0].sizes, [4, 5, 6]);
}

#[test]
fn bad_bins_are_refused_with_line_and_cause() {
    for (text, line, cause) in [
        ("3\n9\n4\n5", 4, "ends before size 3 of 3"),
        ("3\n0,3\n0,1\n0,2\n0,25", 1, "write a decimal comma as a point"),
        ("2\n9\n4,5\n3", 1, "write a decimal comma as a point"),
        ("1\n9\n4\n5", 4, "more numbers than the header says"),
        ("2\n9\n4\n9.5", 4, "item 2 is larger than the capacity"),
        ("1\n9000\n0.0000000001", 3, "over 12 digits"),
    ] {
        assert_refused(packing_file::read(text), line, cause);
    }
}

#[test]
fn deliveries_are_read_however_they_were_saved() {
    for text in as_saved(DELIVERIES).into_iter().chain([DELIVERIES.to_lowercase()]) {
        let fleet = routing_file::read(&text).expect(&text);
        assert_eq!((fleet.depot, fleet.capacity, fleet.vehicles), (1, 10, None));
        assert_eq!((fleet.map.distance(0, 1), &fleet.demands[..]), (5, &[7, 0, 10][..]));
    }
    assert_eq!(
        routing_file::read(&format!("VEHICLES: 2\n{DELIVERIES}")).unwrap().vehicles,
        Some(2)
    );
}

#[test]
fn time_windows_are_read_with_either_kind_of_service_time() {
    for (service, times) in
        [("", [0, 0]), ("SERVICE_TIME : 4", [4, 4]), ("SERVICE_TIME_SECTION\n3 6\n1 2", [2, 6])]
    {
        let sections = format!("TIME_WINDOW_SECTION\n2 0 99\n1 5 9\n3 7 7\n{service}\nEOF");
        for text in as_saved(&DELIVERIES.replace("CVRP", "VRPTW").replace("EOF", &sections)) {
            let fleet = routing_file::read(&text).expect(&text);
            assert_eq!(fleet.times, [[5, 9, times[0]], [0, 99, 0], [7, 7, times[1]]]);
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
        let fleet = solomon_file::read(&text).expect(&text);
        assert_eq!(
            (fleet.vehicles, fleet.capacity, &fleet.demands[..]),
            (Some(2), 10, &[0, 7, 10][..])
        );
        assert_eq!((fleet.first, fleet.scale, fleet.map.distance(0, 1)), (0, 1_000, 1_414));
        assert_eq!(fleet.times, [[0, 99_000, 0], [5_000, 9_500, 2_000], [7_000, 7_000, 0]]);
    }
    for (good, bad, line, cause) in [
        ("2 10\n", "", 9, "vehicles and their capacity must come first"),
        ("9.5 2", "9.5", 11, "a customer must have"),
        ("9.5", "4", 11, "the due date is 4, but must be from 5"),
        ("2 -3", "3 -3", 12, "the customer's number is 3"),
        ("4 10", "4 11", 12, "the demand is 11"),
    ] {
        assert_refused(solomon_file::read(&WINDOWS.replace(good, bad)), line, cause);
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
            "window of node 1 is `4`, but must be a whole number from 5",
        ),
        ("EOF", "TIME_WINDOW_SECTION\n1 4 5\n3 4 5", 17, "node 2 has no time window"),
        ("EOF", "SERVICE_TIME: 1\nSERVICE_TIME_SECTION", 17, "service times are given twice"),
        ("NAME", "DISTANCE", 1, "may change the problem"),
        ("CAPACITY", "COMMENT", 17, "there is no CAPACITY"),
        ("3 10", "3 11", 11, "node 3 is `11`, but must be a whole number from 0 to 10"),
        ("3 10", "1 10", 12, "node 1 has two demands"),
        ("3 10\n", "", 10, "node 3 has no demand"),
        ("2\n-1", "2\n3\n-1", 14, "the depot must be one number"),
        ("EOF", "CAPACITY: 9", 17, "CAPACITY appears twice"),
    ] {
        assert_refused(routing_file::read(&DELIVERIES.replace(good, bad)), line, cause);
    }
}

#[test]
#[ignore = "needs the public instances in MICROBAT_DATA"]
fn public_plans_are_read_as_their_best_known_values_show() {
    for (path, best) in listed("cvrp") {
        let (fleet, solution) =
            (routing_file::read(&read(&path)).unwrap(), read(&path.with_extension("sol")));
        let length = |(_, stops): (&str, &str)| {
            let stops = [vec![fleet.depot], numbers(stops), vec![fleet.depot]].concat();
            assert!(stops.iter().map(|&node| fleet.demands[node]).sum::<i64>() <= fleet.capacity);
            stops.windows(2).map(|leg| fleet.map.distance(leg[0], leg[1])).sum::<i64>()
        };
        let routes = solution.lines().filter(|line| line.starts_with("Route"));
        assert_eq!(routes.filter_map(|line| line.split_once(':')).map(length).sum::<i64>(), best);
    }
    for (path, fewest) in listed("binpacking") {
        let all = packing_file::read(&read(&path)).unwrap();
        assert_eq!((all.len(), (all[0].sizes.iter().sum::<i64>() + 149) / 150), (20, fewest));
    }
    let shapes = listed("jobshop").into_iter().map(|(path, _)| operations(&read(&path)));
    assert!(shapes.map(|jobs| (jobs.len(), jobs[0].len())).eq([(10, 10), (15, 10), (15, 15)]));
}
