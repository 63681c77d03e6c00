//! A cost as a row of numbers, in a log or in a program's output.

use std::cmp::Reverse;
use std::time::Duration;

use super::{Constrained, Constraints, OnAverage, Pareto};

/// A cost that can be written as a fixed count of numbers and read back: for
/// [`log_to`](crate::Search::log_to), [`start_from_log`](crate::Search::start_from_log) and `Program`.
///
/// All of this crate's costs are. A `Duration` is in seconds, and the constraints of a [`Constrained`]
/// follow its value.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be written as numbers and read back",
    note = "for a cost of your own, implement `microbat::extend::Columns`"
)]
pub trait Columns: Sized {
    /// How many numbers it has.
    const NUMBERS: usize = 1;

    /// How many of the last of them are constraints.
    const LAST_CONSTRAINTS: usize = 0;

    /// Pushes its numbers, with all their digits.
    fn write(&self, numbers: &mut Vec<String>);

    /// The value that the next of these `numbers` make, if they do.
    fn read(numbers: &mut dyn Iterator<Item = &str>) -> Option<Self>;
}

macro_rules! integers {
    ($($number:ty)*) => {$(
        impl Columns for $number {
            fn write(&self, numbers: &mut Vec<String>) {
                numbers.push(self.to_string());
            }

            fn read(numbers: &mut dyn Iterator<Item = &str>) -> Option<Self> {
                let text = numbers.next()?;
                text.parse().ok().or_else(|| whole(text)?.try_into().ok())
            }
        }
    )*};
}
integers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);

/// A whole number that is written as a real, such as `12.0` or `1E+06`.
fn whole(text: &str) -> Option<i128> {
    let real: f64 = text.parse().ok()?;
    (real.fract() == 0.0 && real.abs() < 1e38).then_some(real as i128)
}

macro_rules! floats {
    ($($number:ty)*) => {$(
        impl Columns for $number {
            fn write(&self, numbers: &mut Vec<String>) {
                numbers.push(format!("{self:?}"));
            }

            fn read(numbers: &mut dyn Iterator<Item = &str>) -> Option<Self> {
                numbers.next()?.parse().ok()
            }
        }
    )*};
}
floats!(f32 f64);

impl Columns for Duration {
    fn write(&self, numbers: &mut Vec<String>) {
        self.as_secs_f64().write(numbers);
    }

    fn read(numbers: &mut dyn Iterator<Item = &str>) -> Option<Self> {
        Self::try_from_secs_f64(f64::read(numbers)?).ok()
    }
}

macro_rules! wrappers {
    ($($wrapper:ident)*) => {$(
        impl<T: Columns> Columns for $wrapper<T> {
            const NUMBERS: usize = T::NUMBERS;

            fn write(&self, numbers: &mut Vec<String>) {
                self.0.write(numbers);
            }

            fn read(numbers: &mut dyn Iterator<Item = &str>) -> Option<Self> {
                T::read(numbers).map($wrapper)
            }
        }
    )*};
}
wrappers!(Reverse Pareto OnAverage);

impl<T: Columns, const N: usize> Columns for [T; N] {
    const NUMBERS: usize = N * T::NUMBERS;

    fn write(&self, numbers: &mut Vec<String>) {
        self.iter().for_each(|part| part.write(numbers));
    }

    fn read(numbers: &mut dyn Iterator<Item = &str>) -> Option<Self> {
        (0..N).map(|_| T::read(numbers)).collect::<Option<Vec<T>>>()?.try_into().ok()
    }
}

macro_rules! tuples {
    ($(($($part:ident $index:tt),+))*) => {$(
        impl<$($part: Columns),+> Columns for ($($part,)+) {
            const NUMBERS: usize = 0 $(+ $part::NUMBERS)+;

            fn write(&self, numbers: &mut Vec<String>) {
                $(self.$index.write(numbers);)+
            }

            fn read(numbers: &mut dyn Iterator<Item = &str>) -> Option<Self> {
                Some(($($part::read(numbers)?,)+))
            }
        }
    )*};
}
tuples!((A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3) (A 0, B 1, C 2, D 3, E 4) (A 0, B 1, C 2, D 3, E 4, F 5));
tuples!((A 0, B 1, C 2, D 3, E 4, F 5, G 6) (A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7));

impl<C: Columns + Clone, V: Constraints<Amount: Columns> + Columns> Columns for Constrained<C, V> {
    const NUMBERS: usize = C::NUMBERS + V::COUNT;
    const LAST_CONSTRAINTS: usize = V::COUNT;

    fn write(&self, numbers: &mut Vec<String>) {
        self.value().write(numbers);
        self.constraints().iter().for_each(|amount| amount.write(numbers));
    }

    fn read(numbers: &mut dyn Iterator<Item = &str>) -> Option<Self> {
        Some(Self::new(C::read(numbers)?, V::read(numbers)?))
    }
}
