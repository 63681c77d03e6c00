//! The files of the `project` example, and its recount.

use crate::examples::every_way;
use crate::support::readers::project::{Project, Task};
use crate::support::readers::project_file::read;
use crate::{as_saved, assert_refused, only, published};

pub const PATTERSON: &str = "\
4 2
5 3
0 0 0 2 2 3
6 4 1 1 4
2 2 3 1 4
0 0 0 0
";

pub const PSPLIB: &str = "\
************************************************************************
file with basedata            : shed.bas
initial value random generator: 7
************************************************************************
projects                      :  1
jobs (incl. supersource/sink ):  4
horizon                       :  8
RESOURCES
  - renewable                 :  2   R
  - nonrenewable              :  0   N
  - doubly constrained        :  0   D
************************************************************************
PROJECT INFORMATION:
pronr.  #jobs rel.date duedate tardcost  MPM-Time
    1      2      0        6        1        6
************************************************************************
PRECEDENCE RELATIONS:
jobnr.    #modes  #successors   successors
   1        1          2           2   3
   2        1          1           4
   3        1          1           4
   4        1          0
************************************************************************
REQUESTS/DURATIONS:
jobnr. mode duration  R 1  R 2
------------------------------------------------------------------------
  1      1     0       0    0
  2      1     6       4    1
  3      1     2       2    3
  4      1     0       0    0
************************************************************************
RESOURCEAVAILABILITIES:
  R 1  R 2
    5    3
************************************************************************
";

fn shed() -> Project {
    let task = |duration, needs: [i32; 2], successors: &[usize]| Task {
        duration,
        needs: needs.into(),
        successors: successors.into(),
    };
    let tasks = vec![
        task(0, [0, 0], &[1, 2]),
        task(6, [4, 1], &[3]),
        task(2, [2, 3], &[3]),
        task(0, [0, 0], &[]),
    ];
    Project { capacities: vec![5, 3], tasks, places: 0 }
}

#[test]
fn both_formats_give_the_same_project_however_they_are_saved() {
    let wrapped = PATTERSON.replace("2 2 3\n", "2\n2\n3\n");
    let spaced = format!("\n{}", PATTERSON.replace('\n', "\n\n"));
    let mut texts = every_way(&[PATTERSON, &wrapped, &spaced]);
    texts.push(PATTERSON.replace('\n', " "));
    texts.extend(as_saved(PSPLIB));
    texts.push(PSPLIB.replace("2   3\n", "2\n 3\n"));
    texts.push(PSPLIB.replace("RESOURCEAVAIL", "Resource Avail").replace(":  ", ":"));
    for text in texts {
        assert_eq!(only(read, &text), shed(), "{text:?}");
    }
}

#[test]
fn durations_may_be_long_or_decimal_and_resources_may_be_none() {
    let project = only(read, "2 0\n31536000000 1 2\n0.25 0\n");
    assert_eq!((project.tasks[0].duration, project.places), (3_153_600_000_000, 2));
    assert_eq!(project.tasks[1], Task { duration: 25, needs: vec![], successors: vec![] });
}

#[test]
fn a_bad_file_in_pattersons_layout_is_refused_with_line_and_cause() {
    for (old, new, line, cause) in [
        ("0 0 0 0\n", "0 0 0 1 2\n", 6, "a cycle: task 2 before 4 before 2"),
        ("6 4 1 1 4", "6 4 1 1 2", 4, "a cycle: task 2 before 2"),
        ("6 4 1", "6 4 4", 4, "task 2 needs 4 of resource 2, whose capacity is 3"),
        ("6 4 1 1 4", "6 4 1 1 5", 4, "a successor of task 2 is 5, but must be from 1 to 4"),
        ("6 4 1 1 4", "6 4 1 1 0", 4, "a successor of task 2 is 0"),
        ("6 4 1 1", "6 4 1 999999999999", 4, "the number of successors of task 2"),
        ("6 4", "-6 4", 4, "the duration of task 2 is -6"),
        ("6 4", "1e15 4", 4, "the durations add up to more than 1e14"),
        ("6 4", "6 0.5", 4, "must be a whole number"),
        ("0 0 0 0\n", "0 0\n", 6, "ends before a need of task 4"),
        ("0 0 0 0\n", "0 0 0 0\n7\n", 7, "more numbers than the header says"),
        ("4 2\n", "4000000000 2\n", 1, "must be from 1 to 10000"),
        ("4 2\n", "4 101\n", 1, "must be from 0 to 100"),
        ("5 3\n", "5e9 3\n", 2, "a capacity is 5e9"),
    ] {
        assert_refused(read(&PATTERSON.replacen(old, new, 1)), line, cause);
    }
}

#[test]
fn a_bad_or_unsupported_file_of_psplib_is_refused_with_line_and_cause() {
    for (old, new, line, cause) in [
        ("0   N", "2   N", 10, "non-renewable resources"),
        ("0   D", "1   D", 11, "doubly constrained resources"),
        ("   2        1 ", "   2        3 ", 20, "task 2 has 3 modes"),
        (":  1\n", ":  2\n", 5, "the number of projects is 2"),
        ("2      0 ", "2      5 ", 15, "the release date is 5"),
        ("):  4", "):  5", 22, "ends before the row of task 5"),
        ("):  4", "):  3", 22, "more numbers follow the last of 3 tasks"),
        ("):  4", "):", 1, "lacks the number of jobs"),
        ("2           2   3", "1           2   3", 19, "the row of task 1 has too many numbers"),
        ("  3      1     2 ", "  4      1     2 ", 29, "expected task 3, but found `4`"),
        ("4    1\n", "4\n", 29, "task 2 has too many numbers, or too few"),
        ("1          0\n", "1          1 1\n", 22, "a cycle: task 1 before 2 before 4 before 1"),
        ("    5    3\n", "    5\n", 32, "expected 2 capacities, but found 1"),
    ] {
        assert_refused(read(&PSPLIB.replacen(old, new, 1)), line, cause);
    }
    let (head, _) = PSPLIB.split_once("RESOURCEAVAIL").unwrap();
    assert_refused(read(head), 31, "ends without `RESOURCEAVAILABILITIES:`");
    assert_refused(read(&PSPLIB.repeat(2)), 52, "comes twice");
}

#[test]
fn a_recount_sees_a_broken_precedence_or_capacity() {
    assert_eq!(
        [[0, 0, 6, 8], [0, 2, 0, 9]].map(|starts| shed().recount(&starts)),
        [Some(8), Some(9)]
    );
    for starts in [[0, 0, 5, 8], [0, 0, 6, 7], [1, 0, 6, 8], [-1, 0, 6, 8]] {
        assert_eq!(shed().recount(&starts), None, "{starts:?}");
    }
}

#[test]
#[ignore = "needs the public instances in MICROBAT_DATA"]
fn public_projects_have_their_sizes_and_no_more_work_than_their_best_makespans_hold() {
    let listed = published::listed("projects");
    assert!(!listed.is_empty());
    for (path, best) in listed {
        let project = only(read, &published::read(&path));
        assert_eq!((project.tasks.len(), project.capacities.len()), (122, 4));
        for (resource, &capacity) in project.capacities.iter().enumerate() {
            let work =
                project.tasks.iter().map(|task| task.duration * i64::from(task.needs[resource]));
            assert!((1..=best * i64::from(capacity)).contains(&work.sum()), "{}", path.display());
        }
    }
}
