//! Reads a routing problem with time windows in Solomon's format, which Gehring and Homberger's share.

use microbat::problems::table::{Row, Table};
use microbat::problems::tsp::Tsp;
use microbat::{Error, Result};

use super::routing_file::Instance;

/// The format means true distances, so lengths and times are counted in thousandths.
const SCALE: i64 = 1_000;
const MAX_NUMBER: f64 = 1e8;

/// Whether the text has this format's caption.
pub fn is_one(text: &str) -> bool {
    let text = text.to_ascii_uppercase();
    text.contains("XCOORD") && text.contains("DUE")
}

pub fn read(text: &str) -> Result<Instance> {
    let table = Table::parse(text)?;
    // The name may be a number too, but it stands alone.
    let is_data = |row: &Row| row.fields().len() > 1 && (row.is_numeric(0) || row.is_numeric(2));
    let mut rows = table.rows().filter(is_data);
    let Some(fleet) = rows.next().filter(|row| row.fields().len() == 2) else {
        let line = table.rows().find(is_data).map_or(1, Row::line);
        return Err(Error::parse(
            line,
            "the number of vehicles and their capacity must come first",
        ));
    };
    let vehicles = whole(fleet, 0, "the number of vehicles", [1.0, MAX_NUMBER])? as usize;
    let capacity = whole(fleet, 1, "the capacity", [1.0, MAX_NUMBER])?;
    let (mut places, mut demands, mut times, mut first) = (Vec::new(), Vec::new(), Vec::new(), 0);
    for (node, row) in rows.enumerate() {
        if row.fields().len() != 7 {
            let cause = "a customer must have a number, x, y, a demand, a ready time, a due date and a service time";
            return Err(Error::parse(row.line(), cause));
        }
        // The depot comes first, as customer 0 or 1.
        let next = if node == 0 { [0.0, 1.0] } else { [(first + node) as f64; 2] };
        first = whole(row, 0, "the customer's number", next)? as usize - node;
        let scaled = |column, what, least| {
            Ok::<_, Error>(number(row, column, what, [least, MAX_NUMBER])? * SCALE as f64)
        };
        places.push([scaled(1, "x", -MAX_NUMBER)?, scaled(2, "y", -MAX_NUMBER)?]);
        demands.push(whole(
            row,
            3,
            "the demand",
            [0.0, if node == 0 { 0.0 } else { capacity as f64 }],
        )?);
        let ready = number(row, 4, "the ready time", [0.0, MAX_NUMBER])?;
        let window = [
            ready * SCALE as f64,
            scaled(5, "the due date", ready)?,
            scaled(6, "the service time", 0.0)?,
        ];
        times.push(window.map(|time| time.round() as i64));
    }
    let map = Tsp::from_coordinates(&places).map_err(|error| Error::parse(fleet.line(), error))?;
    Ok(Instance {
        map,
        depot: 0,
        demands,
        capacity,
        vehicles: Some(vehicles),
        times,
        scale: SCALE,
        first,
    })
}

fn number(row: Row, column: usize, what: &str, [least, most]: [f64; 2]) -> Result<f64> {
    let number = row.number(column, what)?;
    if !(least..=most).contains(&number) {
        return Err(Error::parse(
            row.line(),
            format!("{what} is {number}, but must be from {least} to {most}"),
        ));
    }
    Ok(number)
}

fn whole(row: Row, column: usize, what: &str, range: [f64; 2]) -> Result<i64> {
    match number(row, column, what, range)? {
        number if number.fract() == 0.0 => Ok(number as i64),
        number => {
            Err(Error::parse(row.line(), format!("{what} is {number}, but must be a whole number")))
        }
    }
}
