//! A ward that needs a roster, and how far a roster is from what each part of it asks.

use std::collections::BTreeSet;
use std::ops::Range;

/// Day 0 is a Monday, and shift 0 is a day off.
#[derive(Debug, PartialEq)]
pub struct Ward {
    pub days: usize,
    pub shifts: Vec<Shift>,
    pub nurses: Vec<Nurse>,
    pub requests: Vec<Request>,
    /// By day and by shift.
    pub cover: Vec<Vec<Cover>>,
}

#[derive(Debug, PartialEq)]
pub struct Shift {
    pub id: String,
    pub minutes: i64,
    /// For each shift, whether it is ruled out on the next day.
    pub rules_out: Vec<bool>,
}

#[derive(Debug, PartialEq)]
pub struct Nurse {
    pub id: String,
    /// For each shift, how often at most.
    pub most_shifts: Vec<i64>,
    pub most_minutes: i64,
    pub fewest_minutes: i64,
    /// The most days of work in a row.
    pub longest_run: usize,
    /// The fewest days in a row of work, and of rest, unless they touch an end of the horizon.
    pub shortest_run: usize,
    pub shortest_rest: usize,
    pub most_weekends: i64,
    pub days_off: BTreeSet<usize>,
}

/// A wish for a shift, or against it.
#[derive(Debug, PartialEq)]
pub struct Request {
    pub nurse: usize,
    pub day: usize,
    pub shift: i64,
    pub is_for: bool,
    pub weight: i64,
}

/// How many nurses a shift needs, and the weight of each one too few or too many.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Cover {
    pub need: i64,
    pub under: i64,
    pub over: i64,
}

impl Ward {
    /// The cells of a `nurse`. A roster has a cell for each nurse and day, nurse after nurse.
    pub fn row(&self, nurse: usize) -> Range<usize> {
        nurse * self.days..(nurse + 1) * self.days
    }

    /// The cells of each Saturday and Sunday of a `nurse`. A last Saturday stands for both.
    pub fn weekends(&self, nurse: usize) -> impl Iterator<Item = [usize; 2]> + use<> {
        let last = self.row(nurse).end - 1;
        self.row(nurse).skip(5).step_by(7).map(move |cell| [cell, last.min(cell + 1)])
    }

    /// The shifts that a `cell` may have.
    pub fn open_shifts(&self, cell: usize) -> impl Iterator<Item = i64> {
        let nurse = &self.nurses[cell / self.days];
        let kinds =
            if nurse.days_off.contains(&(cell % self.days)) { 1 } else { self.shifts.len() };
        (0..kinds as i64).filter(|&shift| nurse.most_shifts[shift as usize] > 0)
    }

    /// 1 if the `first` shift rules out the `second` on the next day, and else 0.
    pub fn clash(&self, first: i64, second: i64) -> i64 {
        self.shifts[first as usize].rules_out[second as usize].into()
    }
}

impl Nurse {
    pub fn extra_shifts(&self, kind: usize, count: i64) -> i64 {
        (count - self.most_shifts[kind]).max(0)
    }

    pub fn extra_weekends(&self, count: i64) -> i64 {
        (count - self.most_weekends).max(0)
    }

    /// By how much so many `minutes` are too many or too few.
    pub fn minutes_miss(&self, minutes: i64) -> i64 {
        (minutes - self.most_minutes).max(self.fewest_minutes - minutes).max(0)
    }

    /// By how much so many `days` in a row, of work or of rest, are too many or too few.
    pub fn run_miss(&self, works: bool, days: usize, touches_end: bool) -> i64 {
        let shortest = if works { self.shortest_run } else { self.shortest_rest };
        let too_few = if touches_end { 0 } else { shortest.saturating_sub(days) };
        let too_many = if works { days.saturating_sub(self.longest_run) } else { 0 };
        (too_few + too_many) as i64
    }
}

impl Request {
    pub fn cost(&self, shift: i64) -> i64 {
        if (shift == self.shift) == self.is_for { 0 } else { self.weight }
    }
}

impl Cover {
    pub fn cost(&self, nurses: i64) -> i64 {
        ((self.need - nurses) * self.under).max((nurses - self.need) * self.over)
    }
}
