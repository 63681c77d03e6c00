//! Finds the separator of a table, and cuts its lines into fields.

use std::ops::ControlFlow;

use csv_core::ReaderBuilder;

use super::number::value;
use super::record::Record;
use crate::problems::words::{is_blank, is_line_end, starts_comment};
use crate::{Error, Result};

/// How many rows choose the separator.
const SAMPLE_ROWS: usize = 200;

#[derive(Clone, Copy, PartialEq)]
pub enum Separator {
    Semicolon,
    Tab,
    Comma,
    Space,
}

pub struct Line<'a> {
    pub number: usize,
    pub fields: &'a [&'a str],
    pub is_comment: bool,
    /// The fields as the separator left them.
    record: &'a Record,
}

impl Separator {
    /// The first that parts the numbers of more than half as many rows as the best does. The later
    /// ones also occur in titles, in names and in numbers.
    pub fn of(text: &str) -> Self {
        let scores = [Self::Semicolon, Self::Tab, Self::Comma, Self::Space]
            .map(|separator| (separator, separator.score(text)));
        let best = scores.iter().map(|&(_, score)| score).max().unwrap_or(0);
        let chosen = scores.iter().find(|&&(_, score)| 2 * score > best);
        // With no two numbers in any row, this choice only words the error.
        let present = || scores.iter().find(|(separator, _)| text.contains(separator.symbol()));
        chosen.or_else(present).map_or(Self::Space, |&(separator, _)| separator)
    }

    pub fn symbol(self) -> char {
        match self {
            Self::Semicolon => ';',
            Self::Tab => '\t',
            Self::Comma => ',',
            Self::Space => ' ',
        }
    }

    /// How many of the first rows have two numbers or more, and none run together. Below a row of
    /// bare numbers with semicolons, one is enough: its comma is then the decimal mark.
    fn score(self, text: &str) -> usize {
        if self != Self::Space && !text.contains(self.symbol()) {
            return 0;
        }
        let (mut rows, mut score, mut enough) = (0, 0, 2);
        // An open quote is reported when the text is read.
        let _ = self.split(text, |Line { fields, is_comment, record, .. }| {
            if !is_comment {
                let numbers = fields.iter().filter(|field| value(field).is_some()).count();
                let has_run = self != Self::Space && record.iter().map(trimmed).any(is_run);
                score += usize::from(numbers >= enough && !has_run);
                if self == Self::Semicolon && numbers >= 2 && numbers == fields.len() {
                    enough = 1;
                }
                rows += 1;
            }
            if rows < SAMPLE_ROWS { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        score
    }

    /// Hands `visit` each line that holds something, until it breaks off with a value.
    pub fn split<B>(
        self,
        text: &str,
        mut visit: impl FnMut(Line) -> ControlFlow<B>,
    ) -> Result<Option<B>> {
        let text = text.trim_start_matches('\u{feff}');
        // Runs of spaces are not CSV: the reader only finds their lines.
        let is_spaced = self == Self::Space;
        let mut reader = ReaderBuilder::new()
            .delimiter(if is_spaced { b'\t' } else { self.symbol() as u8 })
            .quoting(!is_spaced)
            .build();
        let mut input = text.as_bytes();
        let (mut record, mut lines) = (Record::default(), LineCounter { text, at: 0, line: 1 });
        while record.read(&mut reader, &mut input) {
            let (number, written) = lines.record_up_to(text.len() - input.len());
            if written.contains(is_line_end) && written.matches('"').count() % 2 == 1 {
                return Err(Error::parse(number, "a quote opens here, and is never closed"));
            }
            let (fields, is_comment) = self.fields(&record);
            let line = Line { number, fields: &fields, is_comment, record: &record };
            if fields.first().is_some_and(|first| !first.starts_with("```"))
                && let ControlFlow::Break(stop) = visit(line)
            {
                return Ok(Some(stop));
            }
        }
        Ok(None)
    }

    /// The fields of a record, and whether it is a comment.
    fn fields(self, record: &Record) -> (Vec<&str>, bool) {
        let mut fields = Vec::new();
        for field in record.iter().map(trimmed) {
            // Typed files mix spaces with their tabs, and have a line of counts above their CSV.
            if self == Self::Space || (self == Self::Tab || record.len() == 1) && is_run(field) {
                fields.extend(field.split(is_blank).map(trimmed).filter(|word| !word.is_empty()));
            } else {
                fields.push(field);
            }
        }
        let is_comment = fields.first().is_some_and(|first| starts_comment(first));
        if is_comment {
            fields[0] = trimmed(&fields[0][1..]);
            // A script's header has spaces as often as it has the separator of its rows.
            if self == Self::Space || fields.len() == 1 {
                fields = fields.iter().flat_map(|field| field.split_whitespace()).collect();
            } else if self == Self::Tab && fields[0].is_empty() {
                fields.remove(0);
            }
        }
        self.cut_comment(&mut fields);
        while fields.pop_if(|field| field.is_empty()).is_some() {}
        strip_brackets(&mut fields);
        (fields, is_comment)
    }

    /// Drops a comment that follows a number. Elsewhere `#` may be part of a name.
    fn cut_comment(self, fields: &mut Vec<&str>) {
        let is_typed = matches!(self, Self::Space | Self::Tab);
        for index in 0..fields.len() {
            let Some(at) = fields[index].find('#') else { continue };
            let (before, comment) = fields[index].split_at(at);
            let previous =
                if at == 0 && index > 0 && is_typed { fields[index - 1] } else { before };
            if starts_comment(comment) && value(trimmed(previous)).is_some() {
                fields[index] = trimmed(before);
                return fields.truncate(index + 1);
            }
        }
    }
}

/// Whether a character may surround a field without being part of it.
pub fn is_padding(symbol: char) -> bool {
    is_blank(symbol) || symbol == '"'
}

/// A field without the blanks and quotes around it.
pub fn trimmed(field: &str) -> &str {
    field.trim_matches(is_padding)
}

/// Whether a field is several numbers with spaces between.
fn is_run(field: &str) -> bool {
    field.contains(' ') && field.split_ascii_whitespace().all(|word| value(word).is_some())
}

/// Scripts print a row as `(1, 2)` or `[ 1 2]`. Brackets around one field stay: they may be a sign.
fn strip_brackets(fields: &mut Vec<&str>) {
    const OPEN: [char; 2] = ['(', '['];
    const CLOSE: [char; 2] = [')', ']'];
    let [first, .., last] = &mut fields[..] else { return };
    if first.starts_with(OPEN) && !first.contains(CLOSE) && last.ends_with(CLOSE) {
        *first = trimmed(first.trim_start_matches(OPEN));
        *last = trimmed(last.trim_end_matches(CLOSE));
        fields.pop_if(|last| last.is_empty());
        if fields[0].is_empty() {
            fields.remove(0);
        }
    }
}

/// The CSV reader's own count misses a lone CR, and the empty lines before a record.
struct LineCounter<'a> {
    text: &'a str,
    at: usize,
    line: usize,
}

impl<'a> LineCounter<'a> {
    /// The first line and the text of the record that ends at the byte `end`.
    fn record_up_to(&mut self, end: usize) -> (usize, &'a str) {
        let written = self.text[self.at..end].trim_start_matches(is_line_end);
        self.advance(end - written.len());
        let first_line = self.line;
        self.advance(end);
        (first_line, written.trim_end_matches(is_line_end))
    }

    fn advance(&mut self, to: usize) {
        let bytes = self.text.as_bytes();
        let ends_line = |&at: &usize| match bytes[at] {
            b'\r' => bytes.get(at + 1) != Some(&b'\n'),
            byte => byte == b'\n',
        };
        self.line += (self.at..to).filter(ends_line).count();
        self.at = to;
    }
}
