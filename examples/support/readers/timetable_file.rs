//! Reads a faculty in the format `.ctt` of ITC2007's track for curriculum-based timetabling.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Range, RangeInclusive};

use microbat::problems::table::{Row, Table};
use microbat::{Error, Result};

use super::cell::{excerpt, whole};
use super::sections::{self, Ids, Section, expect_columns};

const MOST_DAYS: usize = 64;
const MOST_SLOTS: usize = 32;
const MOST_ROOMS: usize = 1_000;
const MOST_COURSES: usize = 10_000;
const MOST_LECTURES: usize = 100_000;

/// The most seats, students, curricula or constraints.
const MOST_COUNT: usize = 10_000_000;

const KEYS: [&str; 7] =
    ["Name:", "Courses:", "Rooms:", "Days:", "Periods_per_day:", "Curricula:", "Constraints:"];

/// A *period* is `day * slots + slot`.
#[derive(Debug, PartialEq)]
pub struct Faculty {
    pub days: usize,
    /// The periods of one day.
    pub slots: usize,
    pub rooms: Vec<Room>,
    pub courses: Vec<Course>,
    /// The number of lectures of all courses.
    pub lectures: usize,
    pub curricula: Vec<Group>,
    pub teachers: Vec<Group>,
}

#[derive(Debug, PartialEq)]
pub struct Room {
    pub id: String,
    pub seats: i64,
}

#[derive(Debug, PartialEq)]
pub struct Course {
    pub id: String,
    /// The numbers of its lectures among those of all courses.
    pub lectures: Range<usize>,
    pub fewest_days: i64,
    pub students: i64,
    /// The periods in which it may be taught.
    pub periods: BTreeSet<i64>,
}

/// The lectures of a curriculum or of a teacher, of which no two may be in one period.
#[derive(Debug, PartialEq)]
pub struct Group {
    pub id: String,
    pub lectures: Vec<usize>,
}

pub fn read(text: &str) -> Result<Faculty> {
    let table = Table::parse(text)?;
    let titles = ["COURSES:", "ROOMS:", "CURRICULA:", "UNAVAILABILITY_CONSTRAINTS:", "END."];
    let (head, [courses, rooms, curricula, unavailable, end]) = sections::split(&table, titles)?;
    if let Some(row) = end.rows.first() {
        return Err(Error::parse(row.line(), "something follows `END.`"));
    }
    let header = Header::new(&head, courses.title)?;
    for (key, section) in [
        ("Courses:", &courses),
        ("Rooms:", &rooms),
        ("Curricula:", &curricula),
        ("Constraints:", &unavailable),
    ] {
        let (stated, found) = (header.number(key, 0..=MOST_COUNT)?, section.rows.len());
        if stated != found {
            let cause = format!("the header says `{key} {stated}`, but {found} rows follow");
            return Err(Error::parse(section.title.line(), cause));
        }
    }
    let course_ids = Ids::new(&courses, "course", MOST_COURSES)?;
    Ids::new(&rooms, "room", MOST_ROOMS)?;
    let mut faculty = Faculty {
        days: header.number("Days:", 1..=MOST_DAYS)?,
        slots: header.number("Periods_per_day:", 1..=MOST_SLOTS)?,
        rooms: rooms.rows.into_iter().map(read_room).collect::<Result<_>>()?,
        courses: Vec::new(),
        lectures: 0,
        curricula: Vec::new(),
        teachers: Vec::new(),
    };
    faculty.read_courses(&courses)?;
    for row in curricula.rows {
        faculty.read_curriculum(row, &course_ids)?;
    }
    for row in unavailable.rows {
        faculty.read_unavailable(row, &course_ids)?;
    }
    Ok(faculty)
}

/// The lines before the first section, by their keys.
struct Header<'a> {
    rows: BTreeMap<&'static str, Row<'a>>,
    /// The first line after them.
    end: usize,
}

impl<'a> Header<'a> {
    fn new(head: &[Row<'a>], next: Row) -> Result<Self> {
        let key_of =
            |row: &Row| KEYS.into_iter().find(|key| key.eq_ignore_ascii_case(row.field(0)));
        let mut rows = BTreeMap::new();
        // What stands before the first key is a title.
        for row in head.iter().skip_while(|row| key_of(row).is_none()) {
            let Some(key) = key_of(row) else {
                let cause = format!("`{}` is no key of a `.ctt` header", excerpt(row.field(0)));
                return Err(Error::parse(row.line(), cause));
            };
            if rows.insert(key, *row).is_some() {
                return Err(Error::parse(row.line(), format!("`{key}` comes twice")));
            }
        }
        Ok(Self { rows, end: next.line() })
    }

    fn number(&self, key: &str, range: RangeInclusive<usize>) -> Result<usize> {
        let lacking = || Error::parse(self.end, format!("the header lacks `{key}`"));
        let &row = self.rows.get(key).ok_or_else(lacking)?;
        expect_columns(row, &["key", "number"])?;
        whole(row, 1, &format!("`{key}`"), range)
    }
}

fn read_room(row: Row) -> Result<Room> {
    expect_columns(row, &["room", "seats"])?;
    Ok(Room { id: word(row)?, seats: whole(row, 1, "the seats", 0..=MOST_COUNT)? as i64 })
}

/// The id that begins a row. A solution parts its fields by spaces, so it cannot have any.
fn word(row: Row) -> Result<String> {
    let id = row.field(0);
    if id.contains(char::is_whitespace) {
        return Err(Error::parse(row.line(), format!("the id `{}` must be one word", excerpt(id))));
    }
    Ok(id.into())
}

impl Faculty {
    fn read_courses(&mut self, section: &Section) -> Result<()> {
        let mut teachers = BTreeMap::<&str, Vec<usize>>::new();
        let periods = self.days * self.slots;
        for &row in &section.rows {
            expect_columns(row, &["course", "teacher", "lectures", "fewest days", "students"])?;
            let first = self.lectures;
            self.lectures += whole(row, 2, "the number of lectures", 0..=MOST_LECTURES)?;
            if self.lectures > MOST_LECTURES {
                return Err(Error::parse(
                    row.line(),
                    format!("there are more than {MOST_LECTURES} lectures"),
                ));
            }
            teachers.entry(row.field(1)).or_default().extend(first..self.lectures);
            self.courses.push(Course {
                id: word(row)?,
                lectures: first..self.lectures,
                fewest_days: whole(row, 3, "the fewest days", 0..=MOST_COUNT)? as i64,
                students: whole(row, 4, "the number of students", 0..=MOST_COUNT)? as i64,
                periods: (0..periods as i64).collect(),
            });
        }
        let group = |(id, lectures): (&str, _)| Group { id: id.into(), lectures };
        self.teachers = teachers.into_iter().map(group).collect();
        Ok(())
    }

    fn read_curriculum(&mut self, row: Row, course_ids: &Ids) -> Result<()> {
        let stated = whole(row, 1, "the number of courses", 0..=MOST_COURSES)?;
        let mut courses = BTreeSet::new();
        for id in row.fields().skip(2) {
            if !courses.insert(course_ids.find(row, id)?) {
                return Err(Error::parse(
                    row.line(),
                    format!("the course `{}` comes twice", excerpt(id)),
                ));
            }
        }
        if courses.len() != stated {
            let cause =
                format!("the curriculum says {stated} courses, but {} follow", courses.len());
            return Err(Error::parse(row.line(), cause));
        }
        let lectures = courses.iter().flat_map(|&course| self.courses[course].lectures.clone());
        self.curricula.push(Group { id: row.field(0).into(), lectures: lectures.collect() });
        Ok(())
    }

    fn read_unavailable(&mut self, row: Row, course_ids: &Ids) -> Result<()> {
        expect_columns(row, &["course", "day", "period"])?;
        let course = &mut self.courses[course_ids.find(row, row.field(0))?];
        let day = whole(row, 1, "the day", 0..=self.days - 1)?;
        let slot = whole(row, 2, "the period", 0..=self.slots - 1)?;
        course.periods.remove(&((day * self.slots + slot) as i64));
        if course.periods.is_empty() && !course.lectures.is_empty() {
            return Err(Error::parse(row.line(), "this leaves the course no period"));
        }
        Ok(())
    }
}
