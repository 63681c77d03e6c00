//! Finds the sizes that a line gives by name, as in `items: 5`, `n=5` or `3 jobs, 2 machines`.

use microbat::problems::table::Row;

use super::captions::{text_of, words};
use super::{Cell, Format, Size};

#[derive(Clone, Copy)]
pub struct Labelled<'a> {
    /// Which of the format's two sizes it is.
    pub size: usize,
    pub cell: Cell<'a>,
    /// A single letter may as well be the name of an item.
    pub is_letter: bool,
}

/// The numbers of a row, and the text before, between and after them.
pub fn numbers_and_texts(row: Row<'_>) -> (Vec<Cell<'_>>, Vec<String>) {
    let (mut cells, mut texts, mut text) = (Vec::new(), Vec::new(), String::new());
    for (column, field) in row.fields().enumerate() {
        for part in field.split(|c: char| c.is_whitespace() || matches!(c, ':' | '=')) {
            let part = part.trim_end_matches([',', ';']);
            if part.trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit()) {
                cells.push(Cell { row, column, text: part });
                texts.push(std::mem::take(&mut text));
            } else {
                text += part;
                text.push(' ');
            }
        }
    }
    texts.push(text);
    (cells, texts)
}

/// The sizes in a row that has a label before each of its numbers, or after each.
pub fn in_row<'a>(row: Row<'a>, format: &Format) -> Vec<Labelled<'a>> {
    let (cells, texts) = numbers_and_texts(row);
    let mut labels = Vec::from_iter(texts.iter().map(|text| words(text)));
    if labels[0].is_empty() {
        labels.remove(0);
    } else if labels.pop_if(|unit| unit.len() <= 1).is_none() {
        return Vec::new();
    }
    if labels.iter().any(Vec::is_empty) {
        return Vec::new();
    }
    let pairs = cells.into_iter().zip(&labels);
    pairs.filter_map(|(cell, label)| labelled(cell, label, format)).collect()
}

/// The size in a row that gives one number for a phrase with the size's name in it, as in
/// `Max. capacity of a bin: 20`.
pub fn in_phrase<'a>(row: Row<'a>, format: &Format) -> Option<Labelled<'a>> {
    let (cells, texts) = numbers_and_texts(row);
    let [cell] = cells[..] else { return None };
    let is_pair = row.fields().len() == 2 || text_of(row).contains([':', '=']);
    let phrase = words(&texts[0]);
    let is_named = |size: &Size| {
        size.labels.first().is_some_and(|name| phrase.iter().any(|word| word == name))
    };
    match format.sizes.each_ref().map(is_named) {
        [first, second] if is_pair && first != second => {
            Some(Labelled { size: usize::from(second), cell, is_letter: false })
        }
        _ => None,
    }
}

/// The size in a row of one number, if the `caption` above is just its label.
pub fn below<'a>(caption: Row, row: Row<'a>, format: &Format) -> Option<Labelled<'a>> {
    let caption = text_of(caption);
    if row.fields().len() > 1 || caption.contains(char::is_numeric) {
        return None;
    }
    labelled(Cell::new(row, 0), &words(&caption), format)
}

/// The number as a size, if the words of its `label` name one.
fn labelled<'a>(cell: Cell<'a>, label: &[String], format: &Format) -> Option<Labelled<'a>> {
    let label = label.join(" ");
    let size = format.sizes.iter().position(|size| size.labels.contains(&label.as_str()))?;
    Some(Labelled { size, cell, is_letter: label.len() == 1 })
}
