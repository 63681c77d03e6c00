//! Reads a quadratic assignment: a QAPLIB file, or the same numbers with decimals or as a table.

use microbat::problems::qap::Qap;
use microbat::{Error, Result};

use super::collection::Collection;
use super::decimal::{self, Decimal};
use super::numbers::{self, Format, Numbers, Size};

const MAX_SIZE: usize = 2_048;

/// What `Qap` allows the sum of the flows times the longest distance to be.
const MAX_PRODUCT: f64 = 1e17;

/// The digits of a cost past these show only how a float is stored.
const COST_DIGITS: usize = 13;

/// The header is the size alone, with no label.
const FORMAT: Format = Format::new([const { Size { what: "the size", labels: &[] } }; 2]);

#[derive(Debug)]
pub struct Instance {
    pub qap: Qap,
    /// The costs of `qap` count in the last of so many decimal places.
    places: u32,
    /// The flows and the distances row by row, if `qap` lacks their last decimals.
    precise: Option<[Vec<Decimal>; 2]>,
}

impl Instance {
    /// The cost of an assignment, in the file's units.
    pub fn cost(&self, locations: &[usize]) -> String {
        let Some([flows, distances]) = &self.precise else {
            return decimal::shown(self.qap.cost(locations), self.places);
        };
        let (size, mut cost) = (locations.len(), 0.0);
        for (a, from) in locations.iter().enumerate() {
            for (b, to) in locations.iter().enumerate() {
                cost += flows[a * size + b].to_f64() * distances[from * size + to].to_f64();
            }
        }
        decimal::to_digits(cost, COST_DIGITS).to_string()
    }
}

pub fn read(text: &str) -> Result<Collection<Instance>> {
    let as_qaplib = match Qap::from_qaplib(text) {
        Ok(qap) => return Ok(Collection::of_one(Instance { qap, places: 0, precise: None }, None)),
        Err(error) => error,
    };
    // The reader that got further knows more about the fault.
    numbers::read(text, &FORMAT, instance).map_err(|as_table| match (&as_table, &as_qaplib) {
        (Error::Parse { line, .. }, Error::Parse { line: other, .. }) if line > other => as_table,
        _ => as_qaplib,
    })
}

fn instance(numbers: &mut Numbers) -> Result<Instance> {
    let size = numbers.whole("the size", 1..=MAX_SIZE)?;
    let mut matrix = |what: &str| -> Result<Vec<Decimal>> {
        (0..size * size).map(|_| numbers.next(what)?.signed_amount(what)).collect()
    };
    let matrices = [matrix("a flow")?, matrix("a distance")?];
    let longest = matrices[1].iter().map(|distance| distance.to_f64().abs()).fold(0.0, f64::max);
    let largest = [decimal::magnitude(&matrices[0]), longest];
    let typed = matrices.each_ref().map(|matrix| decimal::places_of(matrix));
    let places = fitting_places(typed, largest);
    let [flows, distances] = [0, 1].map(|which| {
        let in_units = |row: &[Decimal]| {
            Vec::from_iter(row.iter().map(|it| it.in_units(places[which]) as i64))
        };
        Vec::from_iter(matrices[which].chunks(size).map(in_units))
    });
    let qap =
        Qap::from_matrices(&flows, &distances).map_err(|error| numbers.error(error.to_string()))?;
    Ok(Instance {
        qap,
        places: places[0] + places[1],
        precise: (places != typed).then_some(matrices),
    })
}

/// Drops decimal `places` from the matrix with more digits, until no cost can overflow.
fn fitting_places(mut places: [u32; 2], largest: [f64; 2]) -> [u32; 2] {
    loop {
        let units =
            [0, 1].map(|which| (largest[which] * 10f64.powi(places[which] as i32)).max(1.0));
        if units[0] * units[1] <= MAX_PRODUCT || places == [0, 0] {
            return places;
        }
        let flows_give_way = places[1] == 0 || places[0] > 0 && units[0] > units[1];
        places[if flows_give_way { 0 } else { 1 }] -= 1;
    }
}
