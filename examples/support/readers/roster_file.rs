//! Reads a ward in the format of Curtois and Qu's benchmarks for nurse rostering.

use std::collections::BTreeSet;

use microbat::problems::table::{Row, Table};
use microbat::{Error, Result};

use super::cell::{excerpt, whole};
use super::sections::{self, Ids, Section, expect_columns};
use super::ward::{Cover, Nurse, Request, Shift, Ward};

const MOST_DAYS: usize = 3_660;
const MOST_SHIFTS: usize = 255;
const MOST_NURSES: usize = 10_000;

/// The most nurses times days.
const MOST_CELLS: usize = 2_000_000;

/// The largest weight, need or number of minutes.
const MOST_AMOUNT: usize = 10_000_000;

pub fn read(text: &str) -> Result<Ward> {
    let table = Table::parse(text)?;
    let (head, [horizon, shifts, staff, days_off, on_requests, off_requests, cover]) =
        sections::split(
            &table,
            [
                "SECTION_HORIZON",
                "SECTION_SHIFTS",
                "SECTION_STAFF",
                "SECTION_DAYS_OFF",
                "SECTION_SHIFT_ON_REQUESTS",
                "SECTION_SHIFT_OFF_REQUESTS",
                "SECTION_COVER",
            ],
        )?;
    if let Some(row) =
        head.iter().find(|row| (0..row.fields().len()).filter(|&at| row.is_numeric(at)).count() > 1)
    {
        return Err(Error::parse(row.line(), "this row of numbers is in no section"));
    }
    let [length] = horizon.rows[..] else {
        return Err(Error::parse(
            horizon.title.line(),
            "the horizon must be one row: the number of days",
        ));
    };
    expect_columns(length, &["days"])?;
    let reader = Reader {
        days: whole(length, 0, "the number of days", 1..=MOST_DAYS)?,
        shift_ids: Ids::new(&shifts, "shift", MOST_SHIFTS)?,
        nurse_ids: Ids::new(&staff, "nurse", MOST_NURSES)?,
        shifts: 1 + shifts.rows.len(),
    };
    if reader.days * staff.rows.len() > MOST_CELLS {
        let cause = format!("the nurses times the days are more than {MOST_CELLS}");
        return Err(Error::parse(staff.title.line(), cause));
    }

    let day_off = Shift { id: String::new(), minutes: 0, rules_out: vec![false; reader.shifts] };
    let mut ward = Ward {
        days: reader.days,
        shifts: vec![day_off],
        nurses: Vec::new(),
        requests: Vec::new(),
        cover: Vec::new(),
    };
    for &row in &shifts.rows {
        ward.shifts.push(reader.read_shift(row)?);
    }
    for &row in &staff.rows {
        ward.nurses.push(reader.read_nurse(row)?);
    }
    for &row in &days_off.rows {
        let nurse = &mut ward.nurses[reader.nurse_ids.find(row, row.field(0))?];
        for column in 1..row.fields().len() {
            nurse.days_off.insert(reader.day(row, column)?);
        }
    }
    for (section, is_for) in [(on_requests, true), (off_requests, false)] {
        for row in section.rows {
            ward.requests.push(reader.read_request(row, is_for)?);
        }
    }
    ward.cover = reader.read_cover(&cover, &ward.shifts)?;
    Ok(ward)
}

/// What it takes to read any row.
struct Reader<'a> {
    days: usize,
    /// The number of shifts, the day off among them.
    shifts: usize,
    shift_ids: Ids<'a>,
    nurse_ids: Ids<'a>,
}

impl Reader<'_> {
    fn day(&self, row: Row, column: usize) -> Result<usize> {
        whole(row, column, "a day", 0..=self.days - 1)
    }

    fn shift(&self, row: Row, id: &str) -> Result<usize> {
        Ok(1 + self.shift_ids.find(row, id)?)
    }

    fn read_shift(&self, row: Row) -> Result<Shift> {
        // The last column is empty if any shift may follow.
        if row.fields().len() != 2 {
            expect_columns(row, &["id", "minutes", "shifts that cannot follow"])?;
        }
        let mut rules_out = vec![false; self.shifts];
        for id in listed(row.field(2)) {
            rules_out[self.shift(row, id)?] = true;
        }
        Ok(Shift { id: row.field(0).into(), minutes: amount(row, 1, "the minutes")?, rules_out })
    }

    fn read_nurse(&self, row: Row) -> Result<Nurse> {
        let columns = [
            "id",
            "most shifts",
            "most minutes",
            "fewest minutes",
            "longest run",
            "shortest run",
            "shortest rest",
            "most weekends",
        ];
        expect_columns(row, &columns)?;
        let mut limits = vec![None; self.shifts];
        for limit in listed(row.field(1)) {
            let parsed = limit
                .split_once('=')
                .and_then(|(id, most)| Some((id, most.trim().parse::<u32>().ok()?)));
            let Some((id, most)) = parsed else {
                let cause =
                    format!("expected a limit such as `E=14`, but found `{}`", excerpt(limit));
                return Err(Error::parse(row.line(), cause));
            };
            if limits[self.shift(row, id)?].replace(i64::from(most)).is_some() {
                return Err(Error::parse(
                    row.line(),
                    format!("the shift `{}` has two limits", excerpt(id)),
                ));
            }
        }
        let number = |column: usize| amount(row, column, &format!("the {}", columns[column]));
        Ok(Nurse {
            id: row.field(0).into(),
            most_shifts: limits.iter().map(|most| most.unwrap_or(self.days as i64)).collect(),
            most_minutes: number(2)?,
            fewest_minutes: number(3)?,
            longest_run: number(4)? as usize,
            shortest_run: number(5)? as usize,
            shortest_rest: number(6)? as usize,
            most_weekends: number(7)?,
            days_off: BTreeSet::new(),
        })
    }

    fn read_request(&self, row: Row, is_for: bool) -> Result<Request> {
        expect_columns(row, &["nurse", "day", "shift", "weight"])?;
        Ok(Request {
            nurse: self.nurse_ids.find(row, row.field(0))?,
            day: self.day(row, 1)?,
            shift: self.shift(row, row.field(2))? as i64,
            is_for,
            weight: amount(row, 3, "the weight")?,
        })
    }

    /// Each shift of each day must have a row, or a file that is cut short would pass for a whole one.
    fn read_cover(&self, section: &Section, shifts: &[Shift]) -> Result<Vec<Vec<Cover>>> {
        let mut cover = vec![vec![Cover::default(); self.shifts]; self.days];
        let mut listed = BTreeSet::new();
        for &row in &section.rows {
            expect_columns(row, &["day", "shift", "need", "weight for under", "weight for over"])?;
            let (day, shift) = (self.day(row, 0)?, self.shift(row, row.field(1))?);
            if !listed.insert((day, shift)) {
                return Err(Error::parse(row.line(), "this shift of this day has a cover already"));
            }
            cover[day][shift] = Cover {
                need: amount(row, 2, "the need")?,
                under: amount(row, 3, "the weight for under")?,
                over: amount(row, 4, "the weight for over")?,
            };
        }
        let mut all =
            (0..self.days).flat_map(|day| (1..self.shifts).map(move |shift| (day, shift)));
        if let Some((day, shift)) = all.find(|it| !listed.contains(it)) {
            let line = section.rows.last().unwrap_or(&section.title).line();
            let cause = format!(
                "the cover has no row for day {day} and shift `{}`",
                excerpt(&shifts[shift].id)
            );
            return Err(Error::parse(line, cause));
        }
        Ok(cover)
    }
}

fn amount(row: Row, column: usize, what: &str) -> Result<i64> {
    Ok(whole(row, column, what, 0..=MOST_AMOUNT)? as i64)
}

/// The items of a field that parts them by bars.
fn listed(field: &str) -> impl Iterator<Item = &str> {
    field.split('|').map(str::trim).filter(|item| !item.is_empty())
}
