//! Reads a routing problem with time windows in Solomon's format, which Gehring and Homberger's share.

use microbat::problems::table::{Row, Table};
use microbat::problems::tsp::Cities;
use microbat::{Error, Result};

use super::cell::Cell;
use super::decimal::Decimal;
use super::fleet::{Fleet, Rounding, Stated, Supply, Vehicle};

const MAX_NUMBER: f64 = 1e11;

/// Whether the text has this format's caption.
pub fn is_one(text: &str) -> bool {
    let text = text.to_ascii_uppercase();
    text.contains("XCOORD") && text.contains("DUE")
}

pub fn read(text: &str, rounding: Option<Rounding>) -> Result<Fleet> {
    let table = Table::parse(text)?;
    // The name may be a number too, but it stands alone.
    let is_data = |row: &Row| row.fields().len() > 1 && (row.is_numeric(0) || row.is_numeric(2));
    let is_fleet = |row: &Row| row.fields().len() == 2 && row.is_numeric(0);
    // A title may have numbers among its words.
    let mut rows = table.rows().skip_while(|row| !row.is_numeric(0)).filter(is_data);
    let Some(fleet) = rows.next().filter(is_fleet) else {
        let line = table.rows().find(is_data).map_or(1, Row::line);
        let cause = "the number of vehicles and their capacity must come first";
        return Err(Error::parse(line, cause));
    };
    let rows = Vec::from_iter(rows);
    if let Some(row) = rows.iter().find(|row| row.fields().len() != 7) {
        let cause = "a customer must have a number, x, y, a demand, a ready time, a due date and a service time";
        return Err(Error::parse(row.line(), cause));
    }
    Ok(Fleet::new(read_nodes(fleet, &rows, false)?, rounding))
}

/// Reads the row of the `fleet`, and the first seven columns of the nodes' `rows`. Li and Lim's format has
/// the same, but that demands `may_be_negative`.
pub(super) fn read_nodes(fleet: Row, rows: &[Row], may_be_negative: bool) -> Result<Stated> {
    let vehicles = whole(fleet, 0, "the number of vehicles", [1.0, MAX_NUMBER])?;
    let capacity = amount(fleet, 1, "the capacity", [0.0, MAX_NUMBER])?;
    let (mut places, mut demands) = (Vec::new(), Vec::new());
    let (mut windows, mut services, mut first) = (Vec::new(), Vec::new(), 0);
    for (node, &row) in rows.iter().enumerate() {
        // The depot comes first, as customer 0 or 1.
        let next = if node == 0 { [0.0, 1.0] } else { [(first + node) as f64; 2] };
        first = whole(row, 0, "the customer's number", next)? - node;
        let anywhere = [-MAX_NUMBER, MAX_NUMBER];
        places.push([number(row, 1, "x", anywhere)?, number(row, 2, "y", anywhere)?]);
        let most = if node == 0 { 0.0 } else { fleet.number(1, "the capacity")? };
        let least = if may_be_negative { 0.0 - most } else { 0.0 };
        demands.push(amount(row, 3, "the demand", [least, most])?);
        let ready = amount(row, 4, "the ready time", [0.0, MAX_NUMBER])?;
        let earliest = row.number(4, "the ready time")?;
        windows.push([ready, amount(row, 5, "the due date", [earliest, MAX_NUMBER])?]);
        services.push(amount(row, 6, "the service time", [0.0, MAX_NUMBER])?);
    }
    if places.is_empty() {
        return Err(Error::parse(fleet.line(), "no depot or customer follows the vehicles"));
    }
    // A vehicle is not served at its depot.
    services[0] = Decimal::default();
    Ok(Stated {
        cities: Cities::new(&places).map_err(|error| Error::parse(fleet.line(), error))?,
        whole: None,
        depots: vec![0],
        vehicles: vec![Vehicle::plain(0, capacity)],
        supply: Supply::Alike(Some(vehicles)),
        demands,
        windows,
        services,
        prizes: Vec::new(),
        pairs: Vec::new(),
        limit: None,
        first,
    })
}

fn number(row: Row, column: usize, what: &str, [least, most]: [f64; 2]) -> Result<f64> {
    Cell::new(row, column).real(what, least..=most)
}

fn amount(row: Row, column: usize, what: &str, range: [f64; 2]) -> Result<Decimal> {
    Ok(Decimal::new(row.field(column), number(row, column, what, range)?))
}

fn whole(row: Row, column: usize, what: &str, [least, most]: [f64; 2]) -> Result<usize> {
    Cell::new(row, column).whole(what, least as usize..=most as usize)
}
