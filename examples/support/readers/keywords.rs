//! The keywords of a routing file in TSPLIB's style, and the numbers that follow them.

use microbat::{Error, Result};

use super::cell::excerpt;
use super::decimal::Decimal;

pub const MAX_AMOUNT: f64 = 1e12;

/// The words that follow one keyword, with their lines.
pub struct Entry<'a> {
    pub keyword: &'static str,
    pub line: usize,
    pub words: Vec<Word<'a>>,
}

/// A word and its line.
pub type Word<'a> = (usize, &'a str);

/// The entries of some keywords.
pub struct Entries<'a> {
    all: Vec<Entry<'a>>,
    last_line: usize,
}

impl<'a> Entries<'a> {
    /// The entries of these `keywords`, and the text with those lines left blank.
    pub fn split(text: &'a str, keywords: &[&'static str]) -> Result<(Self, String)> {
        let (mut all, mut rest) = (Vec::<Entry>::new(), String::new());
        let mut is_open = false;
        for (line, content) in (1..).zip(text.lines()) {
            let is_mark = |c: char| c.is_whitespace() || matches!(c, ':' | '\u{feff}' | '\u{1a}');
            let data = content.split('#').next().unwrap_or_default();
            let mut words = data.split(is_mark).filter(|word| !word.is_empty()).peekable();
            if let Some(word) = words.next_if(|word| word.starts_with(char::is_alphabetic)) {
                let known = keywords.iter().find(|known| known.eq_ignore_ascii_case(word));
                is_open = known.is_some();
                if let Some(&keyword) = known {
                    if all.iter().any(|entry| entry.keyword == keyword) {
                        return Err(Error::parse(line, format!("{keyword} appears twice")));
                    }
                    all.push(Entry { keyword, line, words: Vec::new() });
                }
            }
            match all.last_mut().filter(|_| is_open) {
                Some(entry) => entry.words.extend(words.map(|word| (line, word))),
                None => rest.push_str(content),
            }
            rest.push('\n');
        }
        Ok((Self { all, last_line: text.lines().count().max(1) }, rest))
    }

    pub fn get(&self, keyword: &str) -> Option<&Entry<'a>> {
        self.all.iter().find(|entry| entry.keyword == keyword)
    }

    /// The error for a file that lacks a `keyword`.
    pub fn missing(&self, keyword: &str) -> Error {
        Error::parse(self.last_line, format!("there is no {keyword}"))
    }

    /// An amount for each of so many `rows`, if the file has any. The `keyword` gives one for all, and its
    /// section one for each.
    pub fn amounts(
        &self,
        keyword: &str,
        rows: Rows,
        what: &str,
        most: impl Fn(usize) -> f64,
    ) -> Result<Option<Vec<Decimal>>> {
        match (self.get(keyword), self.get(&format!("{keyword}_SECTION"))) {
            (Some(all), Some(_)) => {
                Err(Error::parse(all.line, format!("the {what} is given twice")))
            }
            (None, Some(each)) => Ok(Some(each.by_row::<1>(rows, what, most)?.concat())),
            (Some(all), None) => {
                let amount = all.amount()?;
                let of_row = |row| if most(row) == 0.0 { Decimal::default() } else { amount };
                Ok(Some((0..rows.count).map(of_row).collect()))
            }
            (None, None) => Ok(None),
        }
    }
}

/// What a section has a row for, and how many of those there are.
#[derive(Clone, Copy)]
pub struct Rows {
    pub noun: &'static str,
    pub count: usize,
}

impl<'a> Entry<'a> {
    /// Its one word.
    pub fn only(&self) -> Result<Word<'a>> {
        match self.words[..] {
            [word] => Ok(word),
            _ => {
                let cause =
                    format!("{} must be one number, but {} follow", self.keyword, self.words.len());
                Err(Error::parse(self.line, cause))
            }
        }
    }

    /// Its one number.
    pub fn amount(&self) -> Result<Decimal> {
        let word = self.only()?;
        Ok(Decimal::new(word.1, number(word, self.keyword, 0.0, MAX_AMOUNT)?))
    }

    /// The rising numbers of each of the `rows`, which may come in any order. They are at `most` so large,
    /// and a row for which that is 0 may be left out.
    pub fn by_row<const N: usize>(
        &self,
        Rows { noun, count }: Rows,
        what: &str,
        most: impl Fn(usize) -> f64,
    ) -> Result<Vec<[Decimal; N]>> {
        let zeros = [Decimal::default(); N];
        let mut all = vec![None; count];
        for row in self.words.chunk_by(|a, b| a.0 == b.0) {
            if row.len() != N + 1 {
                let cause = format!("a line of {} must give a {noun} and its {what}", self.keyword);
                return Err(Error::parse(row[0].0, cause));
            }
            let id = whole(row[0], &format!("the {noun}"), count)?;
            let (mut amounts, mut least) = (zeros, 0.0);
            for (amount, &word) in amounts.iter_mut().zip(&row[1..]) {
                least = number(word, &format!("the {what} of {noun} {id}"), least, most(id - 1))?;
                *amount = Decimal::new(word.1, least);
            }
            if all[id - 1].replace(amounts).is_some() {
                return Err(Error::parse(
                    row[0].0,
                    format!("{noun} {id} has more than one {what}"),
                ));
            }
        }
        let complete = |(row, amounts): (usize, Option<_>)| {
            let missing = || Error::parse(self.line, format!("{noun} {} has no {what}", row + 1));
            amounts.or((most(row) == 0.0).then_some(zeros)).ok_or_else(missing)
        };
        all.into_iter().enumerate().map(complete).collect()
    }
}

fn number((line, word): Word, what: &str, least: f64, most: f64) -> Result<f64> {
    word.parse().ok().filter(|number| (least..=most).contains(number)).ok_or_else(|| {
        let word = excerpt(word);
        Error::parse(
            line,
            format!("{what} is `{word}`, but must be a number from {least} to {most}"),
        )
    })
}

/// A whole number from 1 to `most`.
pub fn whole(word: Word, what: &str, most: usize) -> Result<usize> {
    let number = number(word, what, 1.0, most as f64)?;
    if number.fract() != 0.0 {
        return Err(Error::parse(
            word.0,
            format!("{what} is {number}, but must be a whole number"),
        ));
    }
    Ok(number as usize)
}
