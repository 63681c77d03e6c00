//! Files that hold several instances.

use std::fmt::Debug;

use microbat::Result;

use crate::examples::every_way;
use crate::support::flags::Choice;
use crate::support::readers::collection::Collection;
use crate::support::readers::{
    colouring_file, flow_shop_file, graph_file, job_shop_file, knapsack_file, packing_file,
};
use crate::{assert_refused, only};

const NAMED: [&str; 2] = [
    "Two shops, from\n1999, p. 4-9.\n+++\ninstance north\n+++\nNorth 2x2 instance\n2 2\n0 3 1 2\n1 2 0 4\n",
    "+++\ninstance south\n+++\nSouth 2x2 instance\n2 2\n0 1 1 5\n1 1 0 2\n",
];

const TAILLARD: [&str; 2] = [
    "Nb of jobs, Nb of Machines\n2 2 11 12 7 7\nTimes\n3 2\n2 4\nMachines\n1 2\n2 1\n",
    "Nb of jobs, Nb of Machines\n2 2 13 14 6 6\nTimes\n1 5\n1 2\nMachines\n1 2\n2 1\n",
];

/// Asserts that instances read the same in one file as each does in its own.
#[track_caller]
fn assert_split<T: Debug + PartialEq>(read: fn(&str) -> Result<Collection<T>>, texts: [&str; 2]) {
    let texts = [texts[0], texts[1], texts[1]];
    for text in every_way(&[&texts.concat()]) {
        let all = read(&text).unwrap_or_else(|error| panic!("{error} in {text:?}"));
        assert_eq!(all.instances, texts.map(|text| only(read, text)), "{text:?}");
    }
}

#[test]
fn every_reader_finds_each_instance() {
    assert_split(job_shop_file::read, NAMED);
    assert_split(job_shop_file::read, TAILLARD);
    assert_split(job_shop_file::read, ["2 2\n0 3 1 2\n1 2 0 4\n", "1 2\n0 1 1 5\n"]);
    let flow_shops =
        ["jobs\n3 2 87 20 18\ntimes\n7 2 5\n4 9 6\n", "jobs\n2 2 5 9 9\ntimes\n1 2\n3 4\n"];
    assert_split(flow_shop_file::read, flow_shops);
    assert_split(graph_file::read, ["3 2\n1 2 5\n3 2 1\n", "2 1\n1 2 7\n"]);
    assert_split(colouring_file::read, ["p edge 3 1\ne 1 2\n", "p edge 4 1\ne 3 4\n"]);
    assert_split(packing_file::read, ["2 9\n4\n5\n", "1 7\n6\n"]);
    assert_split(knapsack_file::read, ["a\n3 9\n4 5\n6 7\n1 2\n", "b\n1 4\n3 2\n"]);
    let pisinger =
        ["k_1\nn 2\nc 9\nz 6\n1 4 5 0\n2 6 7 1\n-----\n", "k_2\nn 1\nc 4\nz 3\n1 3 2 1\n"];
    assert_split(knapsack_file::read, pisinger);
}

#[test]
fn an_instance_is_chosen_by_its_number_or_its_name() {
    let chosen = |wanted: Option<&str>| {
        let all = job_shop_file::read(&NAMED.concat()).unwrap();
        Choice { instance: wanted.map(String::from) }.of(all).map(|shop| shop.jobs[0][0].time)
    };
    assert_eq!([None, Some("2"), Some("South")].map(chosen), [Ok(3), Ok(1), Ok(1)]);
    assert_eq!(chosen(Some("3")), Err("--instance is 3, but the file has 2: north, south".into()));
}

#[test]
fn damage_in_one_instance_is_blamed_on_its_line() {
    assert_refused(job_shop_file::read(&TAILLARD.concat().replace("2 4", "2 -4")), 5, "is -4");
    assert_refused(job_shop_file::read(&NAMED.concat().replace("0 2\n", "0 -2\n")), 16, "is -2");
    assert_refused(
        packing_file::read("3\na\n9 1 1\n4\nb\n9 1 1\n5"),
        1,
        "3 instances, but 2 follow",
    );
    // Items past a count that is too low are no second instance.
    assert_refused(knapsack_file::read("2 10\n4 5\n6 7\n1 3\n8 2"), 1, "but 4 follow");
}
