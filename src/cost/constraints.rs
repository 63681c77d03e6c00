//! What a [`Constrained`](super::Constrained) cost is told of its constraints: one number, or an array.

use std::fmt::Debug;
use std::ops::Add;
use std::time::Duration;

use super::Cost;

/// A type that measures how far a constraint is broken: any primitive number, or a [`Duration`].
/// Its default is no violation.
pub trait Violation: Cost + Copy + Default {}

/// The second argument of [`Constrained::new`](super::Constrained::new): one [`Violation`], or an array
/// of primitive numbers with one for each constraint.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be the constraints of a `Constrained` cost",
    note = "give one number, or an array of numbers of one type; each constraint holds at 0 or below",
    note = "in place of a `Vec` or a tuple, build an array, as with `std::array::from_fn`",
    note = "in place of a `bool`, say how far the constraint is broken"
)]
pub trait Constraints: Copy + 'static {
    /// The type of one constraint, and of the violation.
    type Amount: Violation;

    /// The number of constraints.
    const COUNT: usize;

    /// The form in which a cost keeps them.
    #[doc(hidden)]
    type Kept: Copy + Debug + Send + Sync;

    /// As many reals.
    #[doc(hidden)]
    type Reals: Constraints<Amount = f64>;

    /// What a mean of samples has in their place.
    #[doc(hidden)]
    type Mean: Constraints<Amount = f64>;

    #[doc(hidden)]
    const ARE_ON_MEANS: bool = false;

    #[doc(hidden)]
    fn keep(self) -> Self::Kept;

    /// The constraints that have the `amount` for each index.
    #[doc(hidden)]
    fn from_fn(amount: impl Fn(usize) -> Self::Amount) -> Self::Kept;

    #[doc(hidden)]
    fn each(kept: &Self::Kept) -> &[Self::Amount];

    /// The sum of the constraints that are above 0.
    #[doc(hidden)]
    fn violation(kept: &Self::Kept) -> Self::Amount;
}

/// The `amount`, or 0 if it is slack. NaN stays NaN.
#[inline]
fn excess<V: Violation>(amount: V) -> V {
    if amount <= V::default() { V::default() } else { amount }
}

impl<V: Violation> Constraints for V {
    type Amount = V;
    type Kept = V;
    type Reals = f64;
    type Mean = f64;
    const COUNT: usize = 1;

    fn keep(self) -> V {
        self
    }

    fn from_fn(amount: impl Fn(usize) -> V) -> V {
        amount(0)
    }

    fn each(kept: &V) -> &[V] {
        std::slice::from_ref(kept)
    }

    #[inline]
    fn violation(kept: &V) -> V {
        excess(*kept)
    }
}

/// A violation that can be added to another without overflow.
pub trait Summable: Violation {
    fn plus(self, other: Self) -> Self;
}

macro_rules! violations {
    ($add:ident: $($number:ty)*) => {$(
        impl Violation for $number {}

        impl Summable for $number {
            #[inline]
            fn plus(self, other: Self) -> Self {
                self.$add(other)
            }
        }
    )*};
}
violations!(saturating_add: u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize Duration);
violations!(add: f32 f64);

/// An array of constraints. Their violation is summed once, as every comparison needs it.
#[derive(Clone, Copy, Debug)]
pub struct Several<V, const N: usize> {
    violation: V,
    each: [V; N],
}

impl<V: Summable, const N: usize> Constraints for [V; N] {
    type Amount = V;
    type Kept = Several<V, N>;
    type Reals = [f64; N];
    type Mean = f64;
    const COUNT: usize = N;

    fn keep(self) -> Several<V, N> {
        let mut violation = V::default();
        for &amount in &self {
            violation = violation.plus(excess(amount));
        }
        Several { violation, each: self }
    }

    fn from_fn(amount: impl Fn(usize) -> V) -> Several<V, N> {
        std::array::from_fn(amount).keep()
    }

    fn each(kept: &Several<V, N>) -> &[V] {
        &kept.each
    }

    fn violation(kept: &Several<V, N>) -> V {
        kept.violation
    }
}

/// Constraints that must hold on average: see [`Constrained::on_average`](super::Constrained::on_average).
#[derive(Clone, Copy, Debug)]
pub struct OnAverage<V = f64>(pub(super) V);

impl<V: Constraints> Constraints for OnAverage<V> {
    type Amount = V::Amount;
    type Kept = V::Kept;
    type Reals = V::Reals;
    type Mean = OnAverage<V::Reals>;
    const COUNT: usize = V::COUNT;
    const ARE_ON_MEANS: bool = true;

    fn keep(self) -> V::Kept {
        self.0.keep()
    }

    fn from_fn(amount: impl Fn(usize) -> V::Amount) -> V::Kept {
        V::from_fn(amount)
    }

    fn each(kept: &V::Kept) -> &[V::Amount] {
        V::each(kept)
    }

    fn violation(kept: &V::Kept) -> V::Amount {
        V::violation(kept)
    }
}

/// They are stored as a list, since serde has no form for an array of more than 32.
#[cfg(feature = "checkpoint")]
mod stored {
    use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

    use super::{Constraints, Several, Summable};

    impl<V: Serialize, const N: usize> Serialize for Several<V, N> {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            serializer.collect_seq(&self.each)
        }
    }

    impl<'de, V: Summable + Deserialize<'de>, const N: usize> Deserialize<'de> for Several<V, N> {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            match <[V; N]>::try_from(Vec::deserialize(deserializer)?) {
                Ok(each) => Ok(each.keep()),
                Err(list) => {
                    Err(de::Error::invalid_length(list.len(), &format!("{N} constraints").as_str()))
                }
            }
        }
    }
}
