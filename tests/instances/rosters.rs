//! The files of the `roster` example.

use crate::support::output;
use crate::support::readers::roster_file::read;
use crate::support::readers::ward::{Cover, Request};
use crate::{as_saved, assert_refused};

const WARD: &str = "\
SECTION_HORIZON
2
SECTION_SHIFTS
E,480,
L,600,E|L
SECTION_STAFF
A,E=2|L=0,960,480,5,2,3,1
B,L=1,1200,0,4,1,1,0
SECTION_DAYS_OFF
B,1
SECTION_SHIFT_ON_REQUESTS
A,0,E,2
SECTION_SHIFT_OFF_REQUESTS
B,1,L,3
SECTION_COVER
0,E,1,100,1
0,L,0,100,2
1,E,2,90,1
1,L,1,100,1
";

#[test]
fn a_ward_is_read_however_it_is_saved() {
    let ward = read(WARD).unwrap();
    assert_eq!(
        (ward.days, ward.shifts[2].minutes, ward.clash(2, 1), ward.clash(1, 2)),
        (2, 600, 1, 0)
    );
    assert_eq!(ward.nurses[1].most_shifts, [2, 2, 1]);
    assert_eq!(
        [0, 2, 3].map(|cell| Vec::from_iter(ward.open_shifts(cell))),
        [vec![0, 1], vec![0, 1, 2], vec![0]]
    );
    assert_eq!(ward.requests[1], Request { nurse: 1, day: 1, shift: 2, is_for: false, weight: 3 });
    assert_eq!(ward.cover[1][1], Cover { need: 2, under: 90, over: 1 });
    let spreadsheets = [
        WARD.replace(',', ";"),
        WARD.replace(',', "\t"),
        WARD.replace('\n', ",,\n"),
        WARD.replace(',', ", "),
    ];
    for text in as_saved(WARD).into_iter().chain(spreadsheets) {
        assert_eq!(read(&text).unwrap(), ward, "{text:?}");
    }
}

#[test]
fn a_damaged_ward_is_refused_with_line_and_cause() {
    for (old, new, line, cause) in [
        ("\n2\n", "\n0\n", 2, "the number of days is 0"),
        ("\n2\n", "\n", 1, "the horizon must be one row"),
        ("SECTION_STAFF\n", "", 18, "ends without `SECTION_STAFF`"),
        ("B,1\n", "SECTION_DAYS_OFF\n", 10, "comes twice"),
        ("E|L\n", "E|N\n", 5, "there is no shift `N`"),
        ("B,L=1", "A,L=1", 8, "the nurse `A` comes twice"),
        ("L=1,", "L,", 8, "expected a limit such as `E=14`"),
        ("L=1,", "L=1|L=2,", 8, "has two limits"),
        (",4,1,1,0", ",4,1,1", 8, "expected 8 fields"),
        ("960", "lots", 7, "the most minutes"),
        ("B,1\n", "B,2\n", 10, "a day is 2, but must be from 0 to 1"),
        ("A,0,E,2", "C,0,E,2", 12, "there is no nurse `C`"),
        ("A,0,E,2", "A,0,E,-2", 12, "the weight is -2"),
        ("1,L,1,100,1\n", "", 18, "no row for day 1 and shift `L`"),
        ("1,L,1", "1,E,1", 19, "has a cover already"),
    ] {
        assert_refused(read(&WARD.replacen(old, new, 1)), line, cause);
    }
    assert_refused(read(""), 1, "ends without `SECTION_HORIZON`");
}

#[test]
fn ids_stay_text_in_a_solution() {
    let row = ["A1", "", "=1+1", "a,\"b\""].map(String::from).to_vec();
    assert_eq!(output::csv(&[row]), "A1,,\"'=1+1\",\"a,\"\"b\"\"\"\n");
}
