//! Amounts exactly as they were typed, so that 0.1 and 0.2 fit into 0.3.
//!
//! A search counts them in whole units of one decimal place.

/// The largest amount, with either sign.
pub const MAX_AMOUNT: f64 = 1e18;

/// The most units that amounts may add up to in an `i64`, with room for the difference of two sums.
pub const MAX_TOTAL: f64 = 4e18;

/// The same in an `i128`.
pub const MAX_WIDE_TOTAL: f64 = 1e37;

/// No unit is finer, so that a power of ten stays finite.
const MAX_PLACES: u32 = 300;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Decimal {
    digits: i128,
    places: u32,
}

impl Decimal {
    /// The amount that is `written` so and was read as `number`, which is within [`MAX_AMOUNT`].
    pub fn new(written: &str, number: f64) -> Self {
        // A float would lose the last digits of a long whole number.
        if let Ok(digits) = written.parse() {
            return Self { digits, places: 0 };
        }
        // A float prints as the shortest decimal that reads back as it, which is what was typed.
        let shortest = number.to_string();
        let places = shortest.split_once('.').map_or(0, |(_, decimals)| decimals.len() as u32);
        let digits = shortest.replace('.', "").parse().expect("an amount has 19 digits at most");
        Self { digits, places }
    }

    pub fn whole(number: i64) -> Self {
        Self { digits: number.into(), places: 0 }
    }

    pub fn to_f64(self) -> f64 {
        self.digits as f64 / 10f64.powi(self.places as i32)
    }

    pub fn exceeds(self, other: Self) -> bool {
        let places = self.places.max(other.places);
        self.in_units(places) > other.in_units(places)
    }

    /// The amount in units of the last of so many decimal `places`. Any further digits are cut off.
    pub fn in_units(self, places: u32) -> i128 {
        if places >= self.places {
            self.digits.saturating_mul(10i128.saturating_pow(places - self.places))
        } else {
            self.digits / 10i128.saturating_pow(self.places - places)
        }
    }
}

/// The most decimal places that any of the amounts has.
pub fn places_of(amounts: &[Decimal]) -> u32 {
    amounts.iter().map(|amount| amount.places).max().unwrap_or(0)
}

/// The sum of the amounts, less their signs.
pub fn magnitude(amounts: &[Decimal]) -> f64 {
    amounts.iter().map(|amount| amount.to_f64().abs()).sum()
}

/// The largest of the amounts, less their signs, or else 0.
pub fn largest(amounts: &[Decimal]) -> f64 {
    amounts.iter().map(|amount| amount.to_f64().abs()).fold(0.0, f64::max)
}

/// The most decimal places at which `amount` makes no more than `most` units, or else 0.
pub fn places_within(amount: f64, most: f64) -> u32 {
    let fits = |&places: &u32| amount * 10f64.powi(places as i32) <= most;
    (1..=MAX_PLACES).take_while(fits).last().unwrap_or(0)
}

/// So many `units` of the last of so many decimal `places`, written out.
pub fn shown(units: impl Into<i128>, places: u32) -> String {
    let (units, places): (i128, _) = (units.into(), places as usize);
    let digits = format!("{:0width$}", units.unsigned_abs(), width = places + 1);
    let (whole, decimals) = digits.split_at(digits.len() - places);
    let sign = if units < 0 { "-" } else { "" };
    match decimals.trim_end_matches('0') {
        "" => format!("{sign}{whole}"),
        decimals => format!("{sign}{whole}.{decimals}"),
    }
}

/// A number to so many significant `digits`, past which it shows only how it was computed.
pub fn to_digits(number: f64, digits: usize) -> f64 {
    format!("{number:.*e}", digits - 1).parse().unwrap_or(number)
}
