//! Reads the words and numbers of an instance file, and knows which line they are on.

use std::fmt::Display;

use super::words::{is_blank, is_line_end, quoted, starts_comment};
use crate::{Error, Result};

/// A cursor over a text in which numbers may wrap anywhere.
#[derive(Clone)]
pub(super) struct Scanner<'a> {
    rest: &'a str,
    /// The line of the last word read, from 1.
    line: usize,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { rest: text, line: 1 }
    }

    /// An error on the line of the last word read.
    pub fn error(&self, cause: impl Display) -> Error {
        Error::parse(self.line, cause)
    }

    /// The line of the last word read.
    pub fn line(&self) -> usize {
        self.line
    }

    /// The line of the next word, if there is one.
    #[inline]
    pub fn next_line(&self) -> Option<usize> {
        let mut ahead = self.clone();
        ahead.advance().then_some(ahead.line)
    }

    /// What stands before the colon on the line of the next word, or else that word. Stays put.
    #[inline]
    pub fn next_key(&self) -> &'a str {
        let mut ahead = self.clone();
        ahead.advance();
        let key = ahead.clone().take_until(|c| c == ':' || is_line_end(c));
        if ahead.rest[key.len()..].starts_with(':') { key } else { ahead.take_until(is_blank) }
    }

    /// The next word, on this line or a later one.
    #[inline]
    pub fn word(&mut self) -> Option<&'a str> {
        self.advance().then(|| self.take_until(is_blank))
    }

    /// The next word, without the colon that may follow it.
    #[inline]
    pub fn keyword(&mut self) -> Option<&'a str> {
        let keyword = self.advance().then(|| self.take_until(|c| is_blank(c) || c == ':'))?;
        self.take_until(|c| is_line_end(c) || !is_blank(c));
        self.rest = self.rest.strip_prefix(':').unwrap_or(self.rest);
        Some(keyword)
    }

    /// The first word left on this line, or nothing; the others are dropped.
    #[inline]
    pub fn value(&mut self) -> &'a str {
        self.take_until(is_line_end).split(is_blank).find(|word| !word.is_empty()).unwrap_or("")
    }

    /// The next word as a whole number. `what` names it in an error.
    pub fn integer(&mut self, what: impl Display) -> Result<i64> {
        self.number(what, "a 64-bit whole number", whole_number)
    }

    /// The next word as a finite number. `what` names it in an error.
    pub fn real(&mut self, what: impl Display) -> Result<f64> {
        self.number(what, "a number", |word| word.parse().ok().filter(|x: &f64| x.is_finite()))
    }

    /// The next word as a count from 1 to `most`. `what` names it in an error.
    #[inline]
    pub fn count(&mut self, what: &str, most: usize) -> Result<usize> {
        let count = self.integer(what)?;
        let fitting = usize::try_from(count).ok().filter(|count| (1..=most).contains(count));
        fitting
            .ok_or_else(|| self.error(format!("{what} is {count}, but must be from 1 to {most}")))
    }

    fn number<T>(
        &mut self,
        what: impl Display,
        kind: &str,
        parse: impl Fn(&str) -> Option<T>,
    ) -> Result<T> {
        let word = self.word().ok_or_else(|| self.error(format!("the text ends before {what}")))?;
        parse(word).ok_or_else(|| {
            self.error(format!("expected {kind} for {what}, but found {}", quoted(word)))
        })
    }

    /// Moves to the next word, past blanks and `#` comments. Stays put if there is none.
    #[inline]
    fn advance(&mut self) -> bool {
        let (mut line, mut previous, mut in_comment) = (self.line, ' ', false);
        for (at, c) in self.rest.char_indices() {
            if is_line_end(c) {
                line += usize::from((previous, c) != ('\r', '\n'));
                in_comment = false;
            } else if !in_comment && starts_comment(&self.rest[at..]) {
                in_comment = true;
            } else if !in_comment && !is_blank(c) {
                (self.rest, self.line) = (&self.rest[at..], line);
                return true;
            }
            previous = c;
        }
        false
    }

    fn take_until(&mut self, stop: impl Fn(char) -> bool) -> &'a str {
        let (taken, rest) = self.rest.split_at(self.rest.find(stop).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }
}

/// Also takes `12.0` and `1.2e+01`, which is how numerical tools save a matrix of integers.
#[inline]
fn whole_number(word: &str) -> Option<i64> {
    const EXACT_BELOW: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;
    word.parse().ok().or_else(|| {
        let real: f64 = word.parse().ok()?;
        (real.fract() == 0.0 && real.abs() < EXACT_BELOW).then_some(real as i64)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_of_line_end_counts_once() {
        let mut scanner = Scanner::new("\u{feff}a\r\nb\rc\n\n# d\r\n e \n\n");
        let lines: Vec<_> = std::iter::from_fn(|| Some((scanner.word()?, scanner.line))).collect();
        assert_eq!(lines, [("a", 1), ("b", 2), ("c", 3), ("e", 6)]);
        assert_eq!(scanner.line, 6, "an early end is blamed on the last line with a word");
    }

    #[test]
    fn whole_numbers_are_exact_or_refused() {
        assert_eq!(whole_number("9007199254740993"), Some(9_007_199_254_740_993));
        assert_eq!(whole_number("-1.200e+01"), Some(-12));
        for word in ["9007199254740993.0", "9223372036854775808", "1.5", "1,000", "inf", "NaN"] {
            assert_eq!(whole_number(word), None, "{word}");
        }
    }
}
