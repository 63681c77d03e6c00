//! Files that are made of named sections, whose rows refer to one another by ids.

use std::collections::HashMap;

use microbat::problems::table::{Row, Table};
use microbat::{Error, Result};

use super::cell::excerpt;

/// The rows under one title.
pub struct Section<'a> {
    pub title: Row<'a>,
    pub rows: Vec<Row<'a>>,
}

/// The rows before the first of these `titles`, and the section of each. Each must come once.
pub fn split<'a, const N: usize>(
    table: &'a Table,
    titles: [&str; N],
) -> Result<(Vec<Row<'a>>, [Section<'a>; N])> {
    let (mut head, mut sections, mut open) = (Vec::new(), [const { None::<Section> }; N], None);
    for row in table.rows() {
        let is_title =
            |title: &&str| row.fields().len() == 1 && row.field(0).eq_ignore_ascii_case(title);
        if let Some(index) = titles.iter().position(is_title) {
            if sections[index].replace(Section { title: row, rows: Vec::new() }).is_some() {
                return Err(Error::parse(row.line(), format!("`{}` comes twice", titles[index])));
            }
            open = Some(index);
        } else if let Some(section) = open.and_then(|index| sections[index].as_mut()) {
            section.rows.push(row);
        } else {
            head.push(row);
        }
    }
    if let Some(missing) = sections.iter().position(Option::is_none) {
        let last_line = table.rows().last().map_or(1, Row::line);
        return Err(Error::parse(
            last_line,
            format!("the file ends without `{}`", titles[missing]),
        ));
    }
    Ok((head, sections.map(|section| section.expect("none is missing"))))
}

/// Refuses a `row` that does not have a field for each of these `columns`, and no more.
pub fn expect_columns(row: Row, columns: &[&str]) -> Result<()> {
    let (found, count) = (row.fields().len(), columns.len());
    if found == count {
        return Ok(());
    }
    let cause = format!("expected {count} fields ({}), but found {found}", columns.join(", "));
    Err(Error::parse(row.line(), cause))
}

/// Whether a terminal or an SVG file cannot show this character as text.
fn is_unprintable(symbol: char) -> bool {
    symbol.is_control() || matches!(symbol, '\u{fffe}' | '\u{ffff}')
}

/// The ids in the first column of a section, each with the number of its row.
pub struct Ids<'a> {
    /// What they are the ids of.
    kind: &'static str,
    numbers: HashMap<&'a str, usize>,
}

impl<'a> Ids<'a> {
    /// There must be from 1 to `most`, all different.
    pub fn new(section: &Section<'a>, kind: &'static str, most: usize) -> Result<Self> {
        if !(1..=most).contains(&section.rows.len()) {
            let cause =
                format!("there are {} {kind}s, but must be from 1 to {most}", section.rows.len());
            return Err(Error::parse(section.title.line(), cause));
        }
        let mut numbers = HashMap::new();
        for (number, row) in section.rows.iter().enumerate() {
            let id = row.field(0);
            if id.is_empty() || id.contains(is_unprintable) {
                return Err(Error::parse(
                    row.line(),
                    format!("`{}` cannot be the id of a {kind}", excerpt(id)),
                ));
            } else if numbers.insert(id, number).is_some() {
                return Err(Error::parse(
                    row.line(),
                    format!("the {kind} `{}` comes twice", excerpt(id)),
                ));
            }
        }
        Ok(Self { kind, numbers })
    }

    /// The number of an `id` that stands in this `row`.
    pub fn find(&self, row: Row, id: &str) -> Result<usize> {
        let unknown =
            || Error::parse(row.line(), format!("there is no {} `{}`", self.kind, excerpt(id)));
        self.numbers.get(id.trim()).copied().ok_or_else(unknown)
    }
}
