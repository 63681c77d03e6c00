//! Knows the names with which a table labels its rows and columns.

use crate::problems::sudoku::grid::Shape;

/// Whether the words are `a` to `i`, or `c1` to `c9` or the like, perhaps after a corner's name.
pub fn are_column_names(words: &[&str]) -> bool {
    let has_corner =
        words.first().is_some_and(|word| word.len() > 1 && word.chars().all(char::is_alphabetic));
    let names = &words[usize::from(has_corner)..];
    if Shape::with_side(names.len()).is_none() {
        return false;
    }
    let stem = names[0].trim_end_matches(|c: char| c.is_ascii_digit());
    let count_from = |first: usize| {
        (first..).zip(names).all(|(n, name)| name.strip_prefix(stem) == Some(&n.to_string()))
    };
    let are_letters =
        (b'a'..).zip(names).all(|(c, name)| name.as_bytes().eq_ignore_ascii_case(&[c]));
    are_letters
        || (has_corner || stem.starts_with(char::is_alphabetic)) && (count_from(0) || count_from(1))
}

/// Whether the words are the letters of a side's columns, in any order.
pub fn are_shuffled_letters(words: &[&str]) -> bool {
    let has = |letter: u8| words.iter().any(|word| word.as_bytes().eq_ignore_ascii_case(&[letter]));
    Shape::with_side(words.len()).is_some() && (b'a'..).take(words.len()).all(has)
}

/// The line less a first field such as `r1` or `Row 1`, if cells follow that.
pub fn without_row_label(text: &str) -> &str {
    let rest = text.trim_start_matches(['"', ' ']);
    let after_word =
        ["row", "Row", "ROW", "r", "R"].iter().find_map(|word| rest.strip_prefix(word));
    let number = after_word.map(str::trim_start).filter(|rest| rest.starts_with(char::is_numeric));
    let after_number = number.map(|rest| rest.trim_start_matches(char::is_numeric));
    let cells = after_number
        .and_then(|rest| rest.trim_start_matches('"').strip_prefix([',', ';', '\t', ':', ' ']));
    cells.unwrap_or(text)
}
