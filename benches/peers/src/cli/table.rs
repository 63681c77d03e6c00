//! Markdown tables, printed a row at a time because a row can take a while.

use std::fmt::Display;

pub fn header<T: Display>(titles: impl IntoIterator<Item = T>) {
    let titles: Vec<T> = titles.into_iter().collect();
    row(&titles);
    println!("|{}", "---|".repeat(titles.len()));
}

pub fn row<T: Display>(cells: impl IntoIterator<Item = T>) {
    let cells: String = cells.into_iter().map(|cell| format!(" {cell} |")).collect();
    println!("|{cells}");
}
