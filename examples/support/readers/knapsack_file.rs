//! Reads a knapsack: the number of items and the capacity, then each item's profit and weight.

use microbat::Result;

use super::cell::excerpt;
use super::collection::Collection;
use super::decimal::{Decimal, MAX_WIDE_TOTAL};
use super::numbers::captions::{is_named_first, is_rather, mentions, text_of};
use super::numbers::{self, Format, Numbers, Size};

const MAX_ITEMS: usize = 1_000_000;

const FORMAT: Format = Format::new([
    Size { what: "the number of items", labels: &["items", "count", "item count", "n"] },
    Size {
        what: "the capacity",
        labels: &[
            "capacity",
            "knapsack capacity",
            "max weight",
            "limit",
            "budget",
            "cap",
            "c",
            "w",
        ],
    },
]);

const PROFIT: &[&str] =
    &["profit", "value", "val", "benefit", "gain", "utility", "worth", "p", "v"];
const WEIGHT: &[&str] = &["weight", "wt", "mass", "size", "volume", "w"];

/// Amounts count in the file's last decimal place, so that 0.1 and 0.2 fit into 0.3.
#[derive(Debug, PartialEq)]
pub struct Instance {
    /// The profit and the weight of each.
    pub items: Vec<[i128; 2]>,
    pub capacity: i128,
    pub places: u32,
}

pub fn read(text: &str) -> Result<Collection<Instance>> {
    numbers::read(text, &FORMAT, instance)
}

fn instance(numbers: &mut Numbers) -> Result<Instance> {
    let capacity_is_last =
        !numbers.has_labels() && matches!(numbers.widths()[..], [1, second, .., 1] if second > 1);
    let (count, capacity) = if capacity_is_last {
        (numbers.next("the number of items")?, None)
    } else {
        let [count, capacity] = numbers.header()?;
        (count, Some(capacity))
    };
    let count = count.whole("the number of items", 1..=MAX_ITEMS)?;
    let mut amounts = items(numbers, count)?;
    let capacity = match capacity {
        Some(cell) => cell.amount("the capacity")?,
        None => numbers.amount("the capacity")?,
    };
    // Pisinger's files end with an optimal packing, which the search never sees.
    if numbers.ahead().count() == count {
        for _ in 0..count {
            numbers.whole("an entry of the packing after the items", 0..=1)?;
        }
    }
    amounts.push(capacity);
    let places = numbers.places_for(&amounts, "the amounts", MAX_WIDE_TOTAL)?;
    let items =
        amounts.chunks_exact(2).map(|item| [item[0].in_units(places), item[1].in_units(places)]);
    Ok(Instance { items: items.collect(), capacity: capacity.in_units(places), places })
}

/// The profit and the weight of each item in turn.
fn items(numbers: &mut Numbers, count: usize) -> Result<Vec<Decimal>> {
    if let Some(weights_are_first) = named_lists(numbers, count) {
        let mut list =
            || (0..count).map(|_| numbers.amount("an item's amount")).collect::<Result<Vec<_>>>();
        let (first, second) = (list()?, list()?);
        let (profits, weights) = if weights_are_first { (second, first) } else { (first, second) };
        return Ok(profits.into_iter().zip(weights).flat_map(<[_; 2]>::from).collect());
    }
    let widths = numbers.widths();
    // After two items, a packing looks like a third.
    let fits = widths.len() == count || (count, widths.len()) == (2, 3);
    if !fits && !widths.is_empty() && widths.iter().all(|&width| width == 2) {
        return Err(numbers.miscount(format!(
            "the header is missing or wrong: the first line must give the number of items and the \
             capacity, and it says {count} items, but {} follow",
            widths.len()
        )));
    }
    let are_rows_of =
        |width| widths.len() >= count && widths[..count].iter().all(|&it| it == width);
    // Pisinger's larger sets end each row with the item's entry in an optimal packing.
    let has_packing = are_rows_of(4);
    let has_ids = has_packing || are_rows_of(3);
    if count > 2 && !has_ids && widths.starts_with(&[count, count]) {
        return Err(numbers.error(
            "the next two rows may be profits and weights, in either order; \
             write a line for each item, with its profit and its weight"
                .into(),
        ));
    }
    let weight_is_first = weight_is_first(numbers, has_ids)?;
    let (mut amounts, mut ids) = (Vec::new(), 0..=1);
    for _ in 0..count {
        if has_ids {
            let next = numbers.whole("the id that starts a row of three or four numbers", ids)? + 1;
            ids = next..=next;
        }
        if weight_is_first {
            let weight = numbers.amount("a weight")?;
            amounts.extend([numbers.amount("a profit")?, weight]);
        } else {
            amounts.extend([numbers.amount("a profit")?, numbers.amount("a weight")?]);
        }
        if has_packing {
            numbers.whole("the entry of a packing that ends a row of four numbers", 0..=1)?;
        }
    }
    Ok(amounts)
}

/// Whether the weights come first, if the items are two lists that are named as profits and weights.
fn named_lists(numbers: &Numbers, count: usize) -> Option<bool> {
    let holds_weights = |offset| {
        let cell = numbers.ahead().nth(offset)?;
        let name = match cell.column {
            0 => text_of(*numbers.captions_at(offset).first()?),
            _ => cell.row.field(0).to_owned(),
        };
        // A single letter may as well be the name of an item.
        (name.len() > 1).then(|| is_rather(&name, WEIGHT, PROFIT))?
    };
    let (first, second) = (holds_weights(0)?, holds_weights(count)?);
    (first != second).then_some(first)
}

/// Whether a caption puts the weight before the profit. A caption that says neither is refused.
fn weight_is_first(numbers: &Numbers, has_ids: bool) -> Result<bool> {
    let headings = numbers.headings();
    let is_weight = |heading: &str| mentions(heading, WEIGHT);
    let is_profit = |heading: &str| mentions(heading, PROFIT);
    if has_ids && headings.first().is_some_and(|first| is_weight(first) || is_profit(first)) {
        let cause = "an item may have an id, a profit and a weight, but these have another column";
        return Err(numbers.error(cause.into()));
    }
    let captions = [numbers.captions_at(0), numbers.titles()].concat();
    let named = is_named_first(&captions, WEIGHT, PROFIT);
    let Some(&[first, second, ..]) = headings.get(usize::from(has_ids)..) else {
        return Ok(named.unwrap_or(false));
    };
    match (is_weight(first) || is_profit(second), is_profit(first) || is_weight(second)) {
        (true, false) => Ok(true),
        (false, true) => Ok(false),
        _ => named.ok_or_else(|| {
            numbers.error(format!(
                "the columns `{}` and `{}` do not show which is which; call them `profit` and `weight`",
                excerpt(first),
                excerpt(second)
            ))
        }),
    }
}
