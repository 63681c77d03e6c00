//! The readers of job shops and bin packing.

use crate::examples::every_way;
use crate::published::{listed, read};
use crate::support::readers::{job_shop_file, packing_file};
use crate::{as_saved, assert_refused, only};

fn operations(text: &str) -> Vec<Vec<(usize, i64)>> {
    let jobs = only(job_shop_file::read, text).jobs;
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
        "2 3\nRouting\n1 3 2\n3 2 1\nDurations\n7 4 1\n2 9 3\n",
        "2 3\n7 4 1\n2 9 3\n1 3 2\n3 2 1\n",
        "2 3\n0 2 1 7 4 1\n2 1 0 2 9 3\n",
        "2 3\ntime machine\n7 0 4 2 1 1\n2 2 9 1 3 0\n",
        "machines: 3\njobs: 2\n0 7 2 4 1 1 -1 -1\n2 2 1 9 0 3 -1\n",
    ]) {
        assert_eq!(
            operations(&text),
            [[(0, 7), (2, 4), (1, 1)], [(2, 2), (1, 9), (0, 3)]],
            "{text:?}"
        );
    }
    assert_eq!(operations("2 2\n0 7\n1 2 0 9 1 3"), [vec![(0, 7)], vec![(1, 2), (0, 9), (1, 3)]]);
    let marked = operations("2 2\n0 3 1 2 0 1 -1 -1\n1 2 0 4 -1 -1");
    assert_eq!(marked, [vec![(0, 3), (1, 2), (0, 1)], vec![(1, 2), (0, 4)]]);
    assert_eq!(operations("1 2\n0 1.5 1 3000000000"), [[(0, 15), (1, 30_000_000_000)]]);
}

#[test]
fn times_that_look_like_machines_are_told_apart_by_captions() {
    let (times, machines) = ("1 2 3 4\n2 3 4 1\n3 1 2 4\n", "1 2 3 4\n2 1 4 3\n4 3 2 1\n");
    for text in [
        format!("3 4\nProcessing times\n{times}Machines\n{machines}"),
        format!("3 4 1 1 1 1\nMachines\n{machines}Dauer\n{times}"),
        format!("3 4\n# machine order\n{machines}# durations\n{times}"),
    ] {
        assert_eq!(operations(&text)[1], [(1, 2), (0, 3), (3, 4), (2, 1)], "{text:?}");
    }
    for text in
        [format!("3 4\n{times}{machines}"), format!("3 4\nZeiten\n{times}Folge\n{machines}")]
    {
        assert_refused(job_shop_file::read(&text), 1, "do not show which are machines");
    }
}

#[test]
fn a_bad_job_shop_is_refused_with_line_and_cause() {
    for (text, line, cause) in [
        ("", 1, "ends before the number of jobs"),
        ("2 2 1.5\n1 1 1 4\n1 1 2 5", 1, "a choice of machines"),
        ("2 2\n1 1 1 4\n1 1 2 2", 1, "a choice of machines"),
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
        assert_eq!(only(packing_file::read, &text), expected(), "{text:?}");
    }
    let two = packing_file::read("2\na\n9 1 1\n4\nb\n0.3 3 2\n0.1\n0.2\n0.25").unwrap().instances;
    assert_eq!((&two[0].sizes[..], &two[1]), (&[4][..], &expected()));
    assert_eq!(only(packing_file::read, "3\n9\n4 5 6").sizes, [4, 5, 6]);
    assert_eq!(only(packing_file::read, "1\n9000\n0.0000000001").capacity, 90_000_000_000_000);
}

#[test]
fn a_labelled_header_is_never_taken_for_a_title() {
    let expected = packing_file::Instance { sizes: vec![3, 9, 2, 4, 5], capacity: 20, places: 0 };
    for header in [
        "items: 5\ncapacity: 20",
        "Bin capacity = 20\nNumber of items = 5",
        "n=5 c=20",
        "Total items: 5\nMax. capacity of a bin: 20",
        "20 capacity\n5 items",
        "capacity\n20\nitems\n5",
        "capacity items\n20 5",
        "5\ncapacity: 20",
        "Items\n5\n20",
        "Capacity 20\n5 20",
        "Instance 7\n5\n20",
    ] {
        for text in as_saved(&format!("{header}\n3\n9\n2\n4\n5\n")) {
            assert_eq!(only(packing_file::read, &text), expected, "{text:?}");
        }
    }
    for text in every_way(&["items capacity\n3 150\nname size\nbox 42\nc 7\ncrate 69\nTotal 118\n"])
    {
        assert_eq!(only(packing_file::read, &text).sizes, [42, 7, 69], "{text:?}");
    }
}

#[test]
fn a_size_may_come_with_its_count() {
    let captioned = every_way(&[
        "3 10\n6 2\n4 1\n5 2\n",
        "3\n10\nsize count\n6 2\n4 1\n5 2\n",
        "5 10\nquantity length\n2 6\n1 4\n2 5\n",
        "5 10\nid size\n1 6\n2 6\n3 4\n4 5\n5 5\n",
    ]);
    for text in as_saved("3\n10\n6 2\n4 1\n5 2\n").into_iter().chain(captioned) {
        assert_eq!(only(packing_file::read, &text).sizes, [6, 6, 4, 5, 5], "{text:?}");
    }
}

#[test]
fn bad_bins_are_refused_with_line_and_cause() {
    for (text, line, cause) in [
        ("3\n9\n4\n5", 4, "ends before size 3 of 3"),
        ("3\n0,3\n0,1\n0,2\n0,25", 1, "write a decimal comma as a point"),
        ("2\n9\n4,5\n3", 1, "write a decimal comma as a point"),
        ("1\n9\n4\n5", 4, "more numbers than the header says"),
        ("2\n9\n4\n9.5", 4, "item 2 is larger than the capacity"),
        ("Anzahl: 5\nPlatz: 20\n3\n9\n2\n4\n5", 1, "may count the data below"),
        ("# capacity: 20\n3\n9\n2\n4\n5", 1, "must not be a comment"),
        ("Total pieces that are to be packed: 5\n3\n9\n2\n4\n5", 1, "may count the data below"),
        ("3\n10\nbox 1 6\nbox 2 4\nbox 3 5", 2, "or an id and a size"),
        ("capacity: 20\n3\n9\n2\n4", 1, "the number of items needs one too"),
        ("3\n10\n1 6\n2 4\n3 5", 2, "or an id and a size"),
        ("2\n10\n6 999999\n4 2", 4, "1000000 items at most"),
    ] {
        assert_refused(packing_file::read(text), line, cause);
    }
}

#[test]
#[ignore = "needs the public instances in MICROBAT_DATA"]
fn public_plans_are_read_as_their_best_known_values_show() {
    for (path, fewest) in listed("binpacking") {
        let all = packing_file::read(&read(&path)).unwrap().instances;
        assert_eq!(
            (all.len(), (all[0].sizes.iter().sum::<i128>() + 149) / 150),
            (20, fewest.into())
        );
    }
    let shapes = listed("jobshop").into_iter().map(|(path, _)| operations(&read(&path)));
    assert!(shapes.map(|jobs| (jobs.len(), jobs[0].len())).eq([(10, 10), (15, 10), (15, 15)]));
}
