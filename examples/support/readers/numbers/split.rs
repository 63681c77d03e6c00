//! Finds where each instance of a file starts and ends.

use microbat::problems::table::Table;
use microbat::{Error, Result};

use super::captions::text_of;
use super::collection::Collection;
use super::lines::{self, Line, Lines};
use super::{Cell, Format, Numbers};

/// How many lines that look like a header are tried as the end of one instance.
const MOST_ENDS: usize = 8;

/// Every instance of a text. `parse` reads one, and must use up its numbers.
pub fn read<T>(
    text: &str,
    format: &Format,
    parse: impl Fn(&mut Numbers) -> Result<T>,
) -> Result<Collection<T>> {
    let table = Table::parse(text)?;
    let Lines { lines, doubtful } = lines::of(&table, format)?;
    let reader = Reader { format, doubtful, parse: &parse };
    match &lines[..] {
        [first, header, _, ..]
            if format.has_instance_count
                && first.columns.len() == 1
                && header.columns.len() == 3 =>
        {
            let cell = Cell::new(first.row, first.columns[0]);
            let stated = cell.whole("the number of instances", 1..=1_000_000)?;
            let all = reader.all(&lines[1..])?;
            match all.instances.len() {
                found if found == stated => Ok(all),
                found => {
                    Err(cell
                        .error(format!("this line says {stated} instances, but {found} follow")))
                }
            }
        }
        _ => reader.all(&lines).map_err(|error| reader.header_is_last(&lines).unwrap_or(error)),
    }
}

struct Reader<'a, T> {
    format: &'a Format,
    doubtful: Option<Cell<'a>>,
    parse: &'a dyn Fn(&mut Numbers) -> Result<T>,
}

impl<'a, T> Reader<'a, T> {
    fn all(&self, lines: &'a [Line<'a>]) -> Result<Collection<T>> {
        let as_one = match self.one(lines) {
            Ok(instance) => return Ok(Collection::of_one(instance, lines.first().and_then(name))),
            Err(error) if lines.is_empty() => return Err(error),
            Err(error) => error,
        };
        let (mut all, mut rest) = (Collection::default(), lines);
        while let Some(header) = rest.first() {
            let ends = ends(rest);
            // A part of an instance may pass for a smaller one, so the longest reading comes first.
            let longest =
                ends.iter().rev().find_map(|&end| Some((end, self.one(&rest[..end]).ok()?)));
            let (end, instance) = match longest {
                Some(found) => found,
                None if !all.instances.is_empty() && header.captions.is_empty() => {
                    return Err(as_one);
                }
                None => {
                    let is_sure = |end: &usize| {
                        rest.get(*end).is_some_and(|next| has_like_caption(header, next))
                    };
                    let end = ends.into_iter().find(is_sure).unwrap_or(rest.len());
                    (end, self.one(&rest[..end])?)
                }
            };
            all.push(instance, name(header));
            rest = &rest[end..];
        }
        Ok(all)
    }

    /// One instance, which may end with a line of zeros or of minus ones.
    fn one(&self, lines: &'a [Line<'a>]) -> Result<T> {
        let is_all = |line: &Line, mark| line.cells().all(|cell| cell.value() == Some(mark));
        self.exactly(lines.iter().collect()).or_else(|error| match lines {
            [before @ .., last]
                if last.labelled.is_empty() && (is_all(last, 0.0) || is_all(last, -1.0)) =>
            {
                self.exactly(before.iter().collect()).map_err(|_| error)
            }
            _ => Err(error),
        })
    }

    /// One instance that takes all the `lines`. Sizes with labels are its header, or else a title
    /// that repeats the header.
    fn exactly(&self, lines: Vec<&'a Line<'a>>) -> Result<T> {
        let start = lines.first().map_or(0, |line| line.row.line());
        let doubtful = self.doubtful.filter(|word| word.row.line() >= start);
        let parse = |mut numbers: Numbers| {
            let instance = (self.parse)(&mut numbers)?;
            numbers.end().map(|()| instance)
        };
        parse(Numbers::new(lines.clone(), doubtful, self.format)).or_else(|error| {
            let mut numbers = Numbers::new(lines, doubtful, self.format);
            if !numbers.has_labels() {
                return Err(error);
            }
            numbers.restated = std::mem::take(&mut numbers.labelled);
            parse(numbers).map_err(|_| error)
        })
    }

    /// The error for a text that would be sound if its last line came first.
    fn header_is_last(&self, lines: &'a [Line<'a>]) -> Option<Error> {
        let [.., above, last] = lines else { return None };
        if last.columns.len() < 2 || !is_set_off(above, last) {
            return None;
        }
        let before = &lines[..lines.len() - 1];
        self.exactly([last].into_iter().chain(before).collect()).ok()?;
        Some(Error::parse(
            last.row.line(),
            "this line looks like the header, which must come first",
        ))
    }
}

/// Where the instance that starts `lines` may end: before a line that has the shape of its header and
/// is set off from the data, or at the end of the text.
fn ends(lines: &[Line]) -> Vec<usize> {
    let may_be_header = |&at: &usize| {
        is_set_off(&lines[at - 1], &lines[at]) && shape(&lines[at]) == shape(&lines[0])
    };
    (1..lines.len()).filter(may_be_header).chain([lines.len()]).take(MOST_ENDS).collect()
}

/// How many bare numbers a line has, and which size it labels first.
fn shape(line: &Line) -> (usize, Option<usize>) {
    (line.columns.len(), line.labelled.first().map(|labelled| labelled.size))
}

/// Whether a gap, a caption or its shape sets a line off from the one `above`.
fn is_set_off(above: &Line, line: &Line) -> bool {
    line.row.line() > above.row.line() + 1 || shape(above) != shape(line)
}

/// Whether two lines have captions that start with the same word, as two headers do.
fn has_like_caption(a: &Line, b: &Line) -> bool {
    let openings = |line: &Line| {
        let fields = line.captions.iter().take(MOST_ENDS).map(|row| row.field(0));
        let words =
            fields.map(|field| String::from_iter(field.chars().take_while(|c| c.is_alphabetic())));
        Vec::from_iter(words.filter(|word| !word.is_empty()))
    };
    let others = openings(b);
    openings(a).iter().any(|word| others.contains(word))
}

/// The name that a caption such as `instance ft10` or `u120_00` gives to the instance below it.
fn name(header: &Line) -> Option<String> {
    header.captions.iter().find_map(|&row| {
        let text = text_of(row);
        match Vec::from_iter(text.split_whitespace())[..] {
            [word, name] if word.trim_end_matches(':').eq_ignore_ascii_case("instance") => {
                Some(name.into())
            }
            [name] if name.contains(char::is_alphabetic) => Some(name.into()),
            _ => None,
        }
    })
}
