//! Reads pickups and deliveries in Li and Lim's format.
//!
//! The first row has the number of vehicles, their capacity and a speed, which the benchmark does not use.
//! Each node has the columns of Solomon's format, and then its pickup and its delivery, of which one is 0.

use microbat::problems::table::{Row, Table};
use microbat::{Error, Result};

use super::cell::whole;
use super::fleet::{Fleet, Rounding, Stated};
use super::sections::expect_columns;
use super::solomon_file::read_nodes;

const COLUMNS: [&str; 9] =
    ["number", "x", "y", "demand", "earliest", "latest", "service", "pickup", "delivery"];

/// Whether the text begins with a number, as no other routing file does but for one of Solomon's.
pub fn is_one(text: &str) -> bool {
    let is_content = |line: &&str| !line.is_empty() && !line.starts_with('#');
    let first = text.split(['\n', '\r']).map(str::trim).find(is_content).unwrap_or_default();
    first.trim_start_matches(['"', '\u{feff}']).starts_with(|first: char| first.is_ascii_digit())
}

pub fn read(text: &str, rounding: Option<Rounding>) -> Result<Fleet> {
    let table = Table::parse(text)?;
    let mut rows = Vec::from_iter(table.rows());
    // Some published files end with such a mark.
    rows.pop_if(|row| row.fields().len() == 1 && row.field(0) == "-1");
    let Some((&fleet, nodes)) =
        rows.split_first().filter(|(fleet, _)| matches!(fleet.fields().len(), 2 | 3))
    else {
        let cause = "the number of vehicles, their capacity and their speed must come first";
        return Err(Error::parse(rows.first().map_or(1, |row| row.line()), cause));
    };
    nodes.iter().try_for_each(|&row| expect_columns(row, &COLUMNS))?;
    let mut stated = read_nodes(fleet, nodes, true)?;
    stated.pairs = read_pairs(nodes, &stated)?;
    Ok(Fleet::new(stated, rounding))
}

/// Each pickup with its delivery. The two must name each other, and drop what they pick up.
fn read_pairs(rows: &[Row], stated: &Stated) -> Result<Vec<[usize; 2]>> {
    let numbers = 0..=stated.first + rows.len() - 1;
    let named = |node: usize| -> Result<[usize; 2]> {
        let row = rows[node];
        Ok([
            whole(row, 7, "the pickup", numbers.clone())?,
            whole(row, 8, "the delivery", numbers.clone())?,
        ])
    };
    let mut pairs = Vec::new();
    for (node, row) in rows.iter().enumerate().skip(1) {
        let (own, refusal) =
            (node + stated.first, |cause: String| Err(Error::parse(row.line(), cause)));
        let (other, answer, is_pickup) = match named(node)? {
            [0, delivery] if delivery > stated.first => (delivery, [own, 0], true),
            [pickup, 0] if pickup > stated.first => (pickup, [0, own], false),
            _ => return refusal(format!("node {own} must name either a pickup or a delivery")),
        };
        let partner = other - stated.first;
        let [amount, partners] = [node, partner].map(|node| stated.demands[node].to_f64());
        if named(partner)? != answer {
            return refusal(format!(
                "node {own} names node {other}, which does not name it in turn"
            ));
        } else if is_pickup && (amount < 0.0 || amount != -partners) {
            return refusal(format!(
                "node {own} picks up {amount}, so node {other} must have the opposite demand, not {partners}"
            ));
        } else if is_pickup {
            pairs.push([node, partner]);
        }
    }
    Ok(pairs)
}
