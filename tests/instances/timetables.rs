//! The files of the `timetable` example.

use crate::support::readers::timetable_file::read;
use crate::{as_saved, assert_refused};

const FACULTY: &str = "\
Name: Two courses
Courses: 2
Rooms: 1
Days: 1
Periods_per_day: 3
Curricula: 1
Constraints: 2
COURSES:
c1 t1 2 1 30
c2 t1 1 1 45
ROOMS:
hall 40
CURRICULA:
q1 2 c2 c1
UNAVAILABILITY_CONSTRAINTS:
c2 0 0
c2 0 2
END.
";

#[test]
fn a_faculty_is_read_however_it_is_saved() {
    let faculty = read(FACULTY).unwrap();
    assert_eq!(
        (faculty.days, faculty.slots, faculty.lectures, faculty.rooms[0].seats),
        (1, 3, 3, 40)
    );
    let second = &faculty.courses[1];
    assert_eq!(
        (second.lectures.clone(), second.students, second.periods.clone()),
        (2..3, 45, [1].into())
    );
    assert_eq!([&faculty.curricula[0].lectures, &faculty.teachers[0].lectures], [&[0, 1, 2]; 2]);
    for text in as_saved(FACULTY) {
        assert_eq!(read(&text).unwrap(), faculty, "{text:?}");
    }
}

#[test]
fn a_damaged_faculty_is_refused_with_line_and_cause() {
    for (old, new, line, cause) in [
        ("END.\n", "", 17, "ends without `END.`"),
        ("END.\n", "END.\nc1 0 0\n", 19, "something follows `END.`"),
        ("Days: 1\n", "", 7, "the header lacks `Days:`"),
        ("Days: 1\n", "RoomConstraints: 1\n", 4, "is no key of a `.ctt` header"),
        ("day: 3", "day: 33", 5, "must be from 1 to 32"),
        ("Courses: 2", "Courses: 3", 8, "says `Courses: 3`, but 2 rows follow"),
        ("c2 t1", "c1 t1", 10, "the course `c1` comes twice"),
        ("1 1 45", "1 45", 10, "expected 5 fields"),
        ("hall 40", "hall many", 12, "the seats"),
        ("q1 2 c2 c1", "q1 2 c2", 14, "says 2 courses, but 1 follow"),
        ("q1 2 c2 c1", "q1 2 c2 c3", 14, "there is no course `c3`"),
        ("c2 0 2", "c2 0 3", 17, "the period is 3"),
    ] {
        assert_refused(read(&FACULTY.replacen(old, new, 1)), line, cause);
    }
    let one_period = FACULTY.replace("day: 3", "day: 1");
    assert_refused(read(&one_period), 16, "leaves the course no period");
}
