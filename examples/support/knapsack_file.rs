//! Reads a knapsack: the number of items and the capacity, then each item's profit and weight.

use microbat::Result;
use microbat::problems::table::Table;

use super::decimal::Decimal;
use super::numbers::Numbers;

// With that on decimal places, these limits keep every total inside an `i128`.
const MAX_ITEMS: i64 = 1_000_000;
const MAX_AMOUNT: f64 = 1e12;
const MAX_CAPACITY: f64 = 1e18;

/// Amounts count in the file's last decimal place, so that 0.1 and 0.2 fit into 0.3.
#[derive(Debug, PartialEq)]
pub struct Instance {
    /// The profit and the weight of each.
    pub items: Vec<[i128; 2]>,
    pub capacity: i128,
    pub places: u32,
}

pub fn read(text: &str) -> Result<Instance> {
    let table = Table::parse(text)?;
    let mut numbers = Numbers::new(&table)?;
    let widths = numbers.widths();
    let read_capacity =
        |numbers: &mut Numbers| Decimal::read(numbers, "the capacity", MAX_CAPACITY);
    let mut capacity = None;
    if is_named_first(&table, "capacity", &["items", "count"]) {
        capacity = Some(read_capacity(&mut numbers)?);
    }
    let count = numbers.whole("the number of items", 1..=MAX_ITEMS)? as usize;
    // After two items, a packing looks like a third.
    let fits = widths.len() == count + 1 || (count, widths.len()) == (2, 4);
    if !fits && widths.iter().all(|&width| width == 2) {
        return Err(numbers.miscount(format!(
            "the header is missing or wrong: the first line must give the number of items and the \
             capacity, and it says {count} items, but {} follow",
            widths.len() - 1
        )));
    }
    let has_ids = widths.iter().skip_while(|&&width| width < 3).take_while(|&&w| w == 3).count()
        >= count.max(2);
    let capacity_is_last =
        widths.len() == count + 2 && widths[0] == 1 && widths[1] > 1 && widths[count + 1] == 1;
    if capacity.is_none() && !capacity_is_last {
        capacity = Some(read_capacity(&mut numbers)?);
    }
    if count > 2 && !has_ids && numbers.widths().starts_with(&[count, count]) {
        return Err(numbers.error(
            "the next two rows may be profits and weights, in either order; \
             write a line for each item, with its profit and its weight"
                .into(),
        ));
    }
    let weight_is_first = is_named_first(&table, "weight", &["profit", "value"]);
    let items = items(&mut numbers, count, has_ids, weight_is_first)?;
    let capacity = capacity.map_or_else(|| read_capacity(&mut numbers), Ok)?;
    // Pisinger's files end with an optimal packing, which the search never sees.
    if numbers.widths().iter().sum::<usize>() == count {
        for _ in 0..count {
            numbers.whole("an entry of the packing after the items", 0..=1)?;
        }
    }
    numbers.end()?;
    let places = items.iter().flatten().map(|amount| amount.places).fold(capacity.places, u32::max);
    let units = |amount: Decimal| amount.in_units(places);
    let items = items.into_iter().map(|item| item.map(units)).collect();
    Ok(Instance { items, capacity: units(capacity), places })
}

fn items(
    numbers: &mut Numbers,
    count: usize,
    has_ids: bool,
    weight_is_first: bool,
) -> Result<Vec<[Decimal; 2]>> {
    let mut columns = [(0, "a profit"), (1, "a weight")];
    columns.rotate_left(weight_is_first.into());
    let (mut items, mut ids) = (Vec::new(), 0..=1);
    for _ in 0..count {
        if has_ids {
            let next = numbers.whole("the id that starts a row of three numbers", ids)? + 1;
            ids = next..=next;
        }
        let mut item = [Decimal::default(); 2];
        for (index, what) in columns {
            item[index] = Decimal::read(numbers, what, MAX_AMOUNT)?;
        }
        items.push(item);
    }
    Ok(items)
}

/// Whether a caption or a comment has a column called `name` just before one of `others`.
fn is_named_first(table: &Table, name: &str, others: &[&str]) -> bool {
    let order = table.rows().chain(table.comments()).find_map(|row| {
        let column = |names: &[&str]| {
            let is_name =
                |field: &str| names.iter().any(|name| field.to_lowercase().starts_with(name));
            row.fields().position(is_name)
        };
        let (own, other) = (column(&[name])?, column(others)?);
        // In a sentence they stand further apart.
        (own.abs_diff(other) == 1).then_some(own < other)
    });
    order.unwrap_or(false)
}
