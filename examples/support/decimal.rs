//! Amounts exactly as they were typed, so that 0.1 and 0.2 fit into 0.3.

use microbat::Result;

use super::numbers::Numbers;

const MAX_PLACES: u32 = 20;

#[derive(Clone, Copy, Default)]
pub struct Decimal {
    digits: i128,
    pub places: u32,
}

impl Decimal {
    pub fn read(numbers: &mut Numbers, what: &str, most: f64) -> Result<Self> {
        // A float prints as the shortest decimal that reads back as it, which is what was typed.
        let written = numbers.real(what, 0.0..=most)?.to_string();
        let places = written.split_once('.').map_or(0, |(_, decimals)| decimals.len() as u32);
        match written.replace('.', "").parse() {
            Ok(digits) if places <= MAX_PLACES => Ok(Self { digits, places }),
            _ => Err(numbers.error(format!("{what} has more than {MAX_PLACES} decimal places"))),
        }
    }

    /// The amount as a count of the last of so many decimal `places`, no fewer than its own.
    pub fn in_units(self, places: u32) -> i128 {
        self.digits * 10i128.pow(places - self.places)
    }
}
