//! Reads bin packing: the number of items and the capacity, then the sizes.

use microbat::Result;

use super::collection::Collection;
use super::decimal::{Decimal, MAX_WIDE_TOTAL};
use super::numbers::captions::mentions;
use super::numbers::{self, Format, Numbers, Size};

const MAX_ITEMS: usize = 1_000_000;

const FORMAT: Format = Format {
    has_lone_numbers: true,
    has_instance_count: true,
    ..Format::new([
        Size { what: "the number of items", labels: &["items", "count", "item count", "n"] },
        Size {
            what: "the capacity",
            labels: &["capacity", "bin capacity", "bin size", "cap", "c"],
        },
    ])
};

const SIZE: &[&str] = &["size", "weight", "length", "width", "volume"];
const COUNT: &[&str] = &["count", "copies", "demand", "frequency", "pieces", "qty", "quantity"];
const ID: &[&str] = &["id", "index", "item", "name"];

/// Amounts count in the last of so many decimal `places`.
#[derive(Debug, PartialEq)]
pub struct Instance {
    pub sizes: Vec<i128>,
    pub capacity: i128,
    pub places: u32,
}

#[derive(Clone, Copy, PartialEq)]
enum Column {
    Size,
    /// How many items have the size.
    Count,
    Id,
}

/// Takes BPPLIB's two forms, a size for each item or each size with its count. In the OR-Library's,
/// the header is the capacity, the number of items and the best known number of bins.
pub fn read(text: &str) -> Result<Collection<Instance>> {
    let may_have_decimal_commas = may_have_decimal_commas(text);
    numbers::read(text, &FORMAT, |numbers| instance(numbers, may_have_decimal_commas))
}

fn instance(numbers: &mut Numbers, may_have_decimal_commas: bool) -> Result<Instance> {
    let widths = numbers.widths();
    let is_or_library = !numbers.has_labels() && matches!(widths[..], [3, _, ..]);
    // A count has no decimals, so a comma in a bare header parts two numbers.
    let has_paired_header = !numbers.has_labels() && widths.first() == Some(&2);
    if may_have_decimal_commas
        && !has_paired_header
        && widths.contains(&2)
        && !has_pair_caption(numbers)
    {
        return Err(numbers.error(
            "a comma below may be a decimal mark, or may part a size from its count; write a \
             decimal comma as a point, or put the caption `size,count` above the sizes"
                .into(),
        ));
    }
    let [count, capacity] = numbers.header_in_order(if is_or_library { [1, 0] } else { [0, 1] })?;
    let count = count.whole("the number of items", 1..=MAX_ITEMS)?;
    let capacity = capacity.amount("the capacity")?;
    if is_or_library {
        numbers.whole("the best known number of bins", 0..=MAX_ITEMS)?;
    }
    let (columns, rows) = columns(numbers, count)?;
    let mut amounts = sizes(numbers, &columns, rows, capacity)?;
    // The header counts either the items or their different sizes.
    if rows != count && amounts.len() != count {
        let items = amounts.len();
        let cause = format!("the header says {count}, but {rows} sizes of {items} items follow");
        return Err(numbers.miscount(cause));
    }
    if amounts.is_empty() {
        return Err(numbers.error("every count is 0, so there is nothing to pack".into()));
    }
    amounts.push(capacity);
    let places = numbers.places_for(&amounts, "the sizes", MAX_WIDE_TOTAL)?;
    amounts.pop();
    let sizes = amounts.iter().map(|size| size.in_units(places)).collect();
    Ok(Instance { sizes, capacity: capacity.in_units(places), places })
}

/// The size of each item.
fn sizes(
    numbers: &mut Numbers,
    columns: &[Column],
    rows: usize,
    capacity: Decimal,
) -> Result<Vec<Decimal>> {
    let mut sizes = Vec::new();
    for row in 1..=rows {
        let (mut size, mut copies) = (Decimal::default(), 1);
        for column in columns {
            match column {
                Column::Size => size = numbers.amount(&format!("size {row} of {rows}"))?,
                Column::Count => copies = numbers.whole("the count of a size", 0..=MAX_ITEMS)?,
                Column::Id => _ = numbers.next("an id")?,
            }
        }
        if size.exceeds(capacity) {
            return Err(numbers.error(format!("item {row} is larger than the capacity")));
        }
        if sizes.len() + copies > MAX_ITEMS {
            return Err(numbers.error(format!("there may be {MAX_ITEMS} items at most")));
        }
        sizes.resize(sizes.len() + copies, size);
    }
    Ok(sizes)
}

/// What the numbers of a row mean, and how many rows there are.
fn columns(numbers: &Numbers, count: usize) -> Result<(Vec<Column>, usize)> {
    let widths = numbers.widths();
    let named = |heading: &&str| {
        let kinds = [(COUNT, Column::Count), (SIZE, Column::Size), (ID, Column::Id)];
        kinds.into_iter().find(|(names, _)| mentions(heading, names)).map(|(_, column)| column)
    };
    let captioned: Vec<_> =
        numbers.headings().iter().map(named).collect::<Option<_>>().unwrap_or_default();
    let how_many = |kind| captioned.iter().filter(|&&column| column == kind).count();
    let is_table = captioned.len() > 1 && widths.iter().all(|&width| width == captioned.len());
    if is_table && how_many(Column::Size) == 1 && how_many(Column::Count) <= 1 {
        return Ok((captioned, widths.len()));
    }
    if widths.len() != count || widths.iter().any(|&width| width != 2) {
        return Ok((vec![Column::Size], count));
    }
    let firsts = Vec::from_iter(numbers.ahead().step_by(2).map(|cell| cell.value()));
    let counts_from =
        |start: usize| firsts.iter().copied().eq((start..start + count).map(|id| Some(id as f64)));
    if counts_from(0) || counts_from(1) || !numbers.headings().is_empty() {
        return Err(numbers.error(
            "the rows below may be a size and its count, or an id and a size; put the caption \
             `size count` or `id size` above them"
                .into(),
        ));
    }
    Ok((vec![Column::Size, Column::Count], count))
}

/// Whether the text may be one column in which `4,5` is a number: nothing but a comma between
/// digits parts any two numbers.
fn may_have_decimal_commas(text: &str) -> bool {
    let is_one_number = |line: &str| {
        let is_digits =
            |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
        line.splitn(2, ',').all(is_digits)
    };
    let lines = text.split(['\n', '\r']).map(|line| line.trim_matches([' ', '\t', '\u{feff}']));
    let mut data = lines.filter(|line| line.starts_with(|c: char| c.is_ascii_digit()));
    data.clone().any(|line| line.contains(',')) && data.all(is_one_number)
}

/// Whether a caption names a column of sizes beside one of counts or ids.
fn has_pair_caption(numbers: &Numbers) -> bool {
    let mut captions = (0..=2).flat_map(|offset| numbers.captions_at(offset));
    captions.any(|row| row.fields().len() == 2 && row.fields().any(|name| mentions(name, SIZE)))
}
