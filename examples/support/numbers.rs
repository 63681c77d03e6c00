//! Reads the whole numbers of a text, for the examples that bring their own file format.

use std::ops::RangeInclusive;

use microbat::{Error, Result};

pub struct Numbers<'a> {
    /// Each word that is left, with its line, last word first.
    words: Vec<(usize, &'a str)>,
    line: usize,
}

impl<'a> Numbers<'a> {
    /// Passes over captions, which start with a letter or have no digit, and `#` comments.
    pub fn new(text: &'a str) -> Self {
        let lines = text.trim_start_matches('\u{feff}').lines().flat_map(|line| line.split('\r'));
        let mut words = Vec::new();
        for (index, line) in lines.enumerate() {
            let line = line.split_once('#').map_or(line, |(data, _)| data);
            let worded = line.trim_start().starts_with(char::is_alphabetic);
            if !worded && line.contains(|c: char| c.is_ascii_digit()) {
                words.extend(line.split_whitespace().map(|word| (index + 1, word)));
            }
        }
        words.reverse();
        Self { words, line: 1 }
    }

    /// The next number, which must be in `range`. `what` names it in an error.
    pub fn next(&mut self, what: &str, range: RangeInclusive<i64>) -> Result<i64> {
        let Some((line, word)) = self.words.pop() else {
            return Err(Error::parse(self.line, format!("the text ends before {what}")));
        };
        self.line = line;
        word.parse().ok().filter(|number| range.contains(number)).ok_or_else(|| {
            let (low, high, word) = (range.start(), range.end(), word.escape_debug().to_string());
            Error::parse(line, format!("{what} is `{word:.32}`, but must be from {low} to {high}"))
        })
    }

    /// The lines of the words that are left, in order.
    pub fn lines_left(&self) -> impl ExactSizeIterator<Item = usize> {
        self.words.iter().rev().map(|&(line, _)| line)
    }

    /// Refuses a text that holds more than was read.
    pub fn end(self) -> Result<()> {
        match self.lines_left().next() {
            Some(line) => Err(Error::parse(line, "there are more numbers than the header says")),
            None => Ok(()),
        }
    }
}
