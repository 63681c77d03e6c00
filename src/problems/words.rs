//! What every reader agrees on: blanks, line ends, comments, and how an error shows a word.

/// A word as an error shows it: short, and with no control characters.
pub(super) fn quoted(word: &str) -> String {
    const SHOWN: usize = 32;
    let start: String = word.chars().take(SHOWN).collect();
    let ellipsis = if start.len() < word.len() { "..." } else { "" };
    format!("`{}{ellipsis}`", start.escape_debug())
}

/// Whether `word` is in `list`, in either case.
pub(super) fn is_one_of(word: &str, list: &[&str]) -> bool {
    list.iter().any(|other| other.eq_ignore_ascii_case(word))
}

pub(super) fn is_line_end(c: char) -> bool {
    matches!(c, '\n' | '\r')
}

/// White space, a byte-order mark, a zero-width space or the end-of-file mark of DOS.
pub(super) fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\u{1a}')
}

#[inline]
pub(super) fn starts_comment(text: &str) -> bool {
    text.starts_with('#') && !starts_error_value(text)
}

/// Whether `text` starts with what a spreadsheet shows for a failed formula, in any language:
/// `#N/A`, `#NV`, `#DIV/0!`, `#WERT!`, `#NAME?`.
#[inline]
pub(super) fn starts_error_value(text: &str) -> bool {
    let Some(rest) = text.strip_prefix('#') else { return false };
    let end = rest.find(|c: char| !c.is_uppercase() && !"/0¡¿".contains(c)).unwrap_or(rest.len());
    let (name, after) = rest.split_at(end);
    name == "NV" || name.starts_with("N/") || name.len() >= 3 && after.starts_with(['!', '?'])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quoted_words_are_short_and_printable() {
        assert_eq!(quoted("a\u{1b}b"), "`a\\u{1b}b`");
        assert_eq!(quoted(&"é".repeat(99)), format!("`{}...`", "é".repeat(32)));
    }

    #[test]
    fn a_failed_formula_is_no_comment() {
        for text in ["#N/A,1", "#NV", "#DIV/0!", "#NAME?;", "#¡VALOR!", "#ЗНАЧ!"] {
            assert!(!starts_comment(text), "{text}");
        }
        for text in ["#", "# N/A", "#N 1", "#NAME: kite", "#!/bin/sh", "#Really?"] {
            assert!(starts_comment(text), "{text}");
        }
    }
}
