//! Reads bin packing: the number of items and the capacity, then the sizes.

use microbat::Result;
use microbat::problems::table::Table;

use super::decimal::Decimal;
use super::numbers::Numbers;

// Together these limits keep every total inside an `i64`.
const MAX_ITEMS: i64 = 1_000_000;
const MAX_UNITS: i128 = 1_000_000_000_000;

/// Amounts count in the instance's last decimal place.
#[derive(Debug, PartialEq)]
pub struct Instance {
    pub sizes: Vec<i64>,
    pub capacity: i64,
    pub places: u32,
}

/// Takes one instance, or the OR-Library's several: their number, and before the sizes of each a
/// line with its capacity, its number of items and its best known number of bins.
pub fn read(text: &str) -> Result<Vec<Instance>> {
    let table = Table::parse(text)?;
    let mut numbers = Numbers::new(&table)?;
    let count = match numbers.widths()[..] {
        [1, 3, _, ..] => Some(numbers.whole("the number of instances", 1..=MAX_ITEMS)?),
        [3, _, ..] => Some(1),
        _ => None,
    };
    let instances = (0..count.unwrap_or(1)).map(|_| instance(&mut numbers, count.is_some()));
    let instances = instances.collect::<Result<_>>()?;
    numbers.end().map(|()| instances)
}

fn instance(numbers: &mut Numbers, is_or_library: bool) -> Result<Instance> {
    let read_capacity = |numbers: &mut _| Decimal::read(numbers, "the capacity", MAX_UNITS as f64);
    let capacity = is_or_library.then(|| read_capacity(numbers)).transpose()?;
    let count = numbers.whole("the number of items", 1..=MAX_ITEMS)?;
    if !is_or_library && is_column_with_pairs(&numbers.widths(), count) {
        let cause = "lines below hold two numbers, not one size: write a decimal comma as a point";
        return Err(numbers.error(cause.into()));
    }
    let capacity = capacity.map_or_else(|| read_capacity(numbers), Ok)?;
    if is_or_library {
        numbers.whole("the best known number of bins", 0..=MAX_ITEMS)?;
    }
    let (mut sizes, mut places) = (Vec::new(), capacity.places);
    for item in 1..=count {
        let size = Decimal::read(numbers, &format!("size {item} of {count}"), MAX_UNITS as f64)?;
        places = places.max(size.places);
        if size.in_units(places) > capacity.in_units(places) {
            return Err(numbers.error(format!("item {item} is larger than the capacity")));
        }
        if capacity.in_units(places) > MAX_UNITS {
            return Err(
                numbers.error("with these decimals, the capacity has over 12 digits".into())
            );
        }
        sizes.push(size);
    }
    let units = |amount: Decimal| amount.in_units(places) as i64;
    Ok(Instance {
        sizes: sizes.into_iter().map(units).collect(),
        capacity: units(capacity),
        places,
    })
}

/// In a single column `4,5` may as well be a size and how often it is wanted, so it is not guessed at.
fn is_column_with_pairs(widths: &[usize], count: i64) -> bool {
    widths.len() as i64 == count + 1 && widths.iter().max() == Some(&2)
}
