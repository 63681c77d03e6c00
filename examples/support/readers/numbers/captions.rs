//! What the words of a table say about its numbers.

use microbat::problems::table::Row;

/// Words that add nothing to a name, as in `Nb of jobs`.
const FILLERS: &[&str] = &["and", "nb", "no", "nr", "num", "number", "of", "the"];

/// A number after one of these is a result or a serial number, and no part of the problem.
#[rustfmt::skip]
const REMARKS: &[&str] = &[
    "best", "bins", "bound", "date", "instance", "known", "makespan", "opt", "optimal", "optimum",
    "page", "problem", "seed", "solution", "sum", "total", "version",
];

/// The words of a text in lower case, less any fillers and any unit in brackets.
pub fn words(text: &str) -> Vec<String> {
    let outside = text.split([')', ']']).filter_map(|part| part.split(['(', '[']).next());
    let words = outside.flat_map(|part| part.split(|c: char| !c.is_alphabetic()));
    let words = words.map(str::to_lowercase);
    words.filter(|word| !word.is_empty() && !FILLERS.contains(&word.as_str())).collect()
}

pub fn text_of(row: Row) -> String {
    Vec::from_iter(row.fields()).join(" ")
}

/// Whether a text has one of the `names` as a word, or its plural.
pub fn mentions(text: &str, names: &[&str]) -> bool {
    let is_name = |word: &str| names.contains(&word);
    words(text).iter().any(|word| is_name(word) || word.strip_suffix('s').is_some_and(is_name))
}

/// Whether a text mentions one of `names` rather than one of `others`, if it does not mention both or
/// neither.
pub fn is_rather(text: &str, names: &[&str], others: &[&str]) -> Option<bool> {
    let is_named = mentions(text, names);
    (is_named != mentions(text, others)).then_some(is_named)
}

pub fn is_remark(row: Row) -> bool {
    mentions(&text_of(row), REMARKS)
}

pub fn is_total(text: &str) -> bool {
    mentions(text, &["sum", "total"])
}

/// Whether one of `names` stands just before one of `others`, in the first of the `captions` that
/// has them side by side. In a sentence they stand further apart.
pub fn is_named_first(captions: &[Row], names: &[&str], others: &[&str]) -> Option<bool> {
    let order = |parts: Vec<String>| {
        let position = |names| parts.iter().position(|part| mentions(part, names));
        let (own, other) = (position(names)?, position(others)?);
        (own.abs_diff(other) == 1).then_some(own < other)
    };
    captions.iter().find_map(|&row| {
        order(row.fields().map(String::from).collect()).or_else(|| order(words(&text_of(row))))
    })
}
