//! Objectives that give another cost each time.

use std::fmt;
use std::time::Duration;

use super::{IntoCost, Kind, Objective};
use crate::cost::Constraints;
use crate::{Constrained, Cost, Failure, Rng, SearchSpace};

const WRAPPED: &str =
    "only a search can sample a `Noisy`: wrap the function inside it, and put `Noisy` around that";

/// A simulation or a training run: each call is one sample, and the search is for the best mean.
///
/// Draw all randomness from the [`Rng`] that the function is given, or from a generator seeded with
/// its [`bits`](Rng::bits). Points are then compared on the same streams, and a seed repeats the
/// search. Noise from elsewhere is handled too, but needs more samples.
///
/// Each sample is one evaluation. The search keeps a part of its budget for fresh samples of the
/// point that it recommends, and [`cost`](crate::Outcome::cost) and
/// [`estimate`](crate::Outcome::estimate) come from those alone.
///
/// ```
/// use microbat::prelude::*;
///
/// // A loaf costs 1 and sells for 3, to between 0 and 99 customers.
/// let profit = |loaves: &[i64], rng: &mut Rng| 3 * loaves[0].min(rng.below(100) as i64) - loaves[0];
/// let search = Search::new(Noisy::new(profit), IntegerSpace::new([0..=200]), Hybrid::default());
/// let outcome = search.maximize().max_evaluations(20_000).seed(1).run()?;
/// assert!((60..=72).contains(&outcome.best()[0]));
/// println!("{}", outcome.estimate().unwrap());
/// # Ok::<(), microbat::Error>(())
/// ```
///
/// It goes around everything else. An objective that calls one would lose its noise, so it does not compile:
///
/// ```compile_fail,E0080
/// # use microbat::prelude::*;
/// let noisy = Noisy::new(|x: &[i64], rng: &mut Rng| x[0] as f64 + rng.normal());
/// let wrapper = |x: &[i64]| Objective::<IntegerSpace>::evaluate(&noisy, x);
/// let _ = optimize(wrapper, IntegerSpace::new([0..=9]), RandomSearch::default());
/// ```
#[derive(Clone, Copy)]
pub struct Noisy<F>(F);

impl<F> Noisy<F> {
    /// The objective of which `simulate` gives one [`Sample`], or a `Result` of one. A closure needs
    /// the type of its point, as in `|x: &[f64], rng|`.
    pub fn new<P: ?Sized, R: IntoCost<Cost: Sample>>(simulate: F) -> Self
    where
        F: Fn(&P, &mut Rng) -> R,
    {
        Self(simulate)
    }
}

impl<F> fmt::Debug for Noisy<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Noisy").finish_non_exhaustive()
    }
}

impl<S, R, F> Objective<S> for Noisy<F>
where
    S: SearchSpace,
    R: IntoCost<Cost: Sample>,
    F: Fn(&S::Point, &mut Rng) -> R,
{
    type Output = Result<<R::Cost as Sample>::Mean, Failure>;

    const KIND: Kind = Kind::Noisy;

    /// A call does not compile. The search would take an objective that made one for a plain one,
    /// and give it no random streams.
    fn evaluate(&self, _: &S::Point) -> Self::Output {
        const { panic!("{}", WRAPPED) }
    }

    fn evaluate_all(&self, _: &[&S::Point]) -> Vec<Self::Output> {
        vec![Err(WRAPPED.into())]
    }

    fn evaluate_in(&self, point: &S::Point, scenario: u64) -> Self::Output {
        self.0(point, &mut Rng::new(scenario)).into_cost().map(Sample::into_mean)
    }
}

/// A cost that can be averaged: a number, a `Duration` as seconds, or either in a [`Constrained`].
#[diagnostic::on_unimplemented(
    message = "samples of `{Self}` have no mean, so a `Noisy` objective cannot return it",
    note = "return a number, a `Duration`, or either in a `Constrained`",
    note = "for a `Pareto` or a tuple, weigh the parts into one number"
)]
pub trait Sample: Cost + sealed::Sealed {
    /// The type of a mean: `f64`, or a `Constrained` one.
    type Mean: Cost;

    /// The mean of this sample alone.
    fn into_mean(self) -> Self::Mean;
}

mod sealed {
    pub trait Sealed {}
}

macro_rules! samples {
    ($($number:ty)*) => {$(
        impl sealed::Sealed for $number {}

        impl Sample for $number {
            type Mean = f64;

            fn into_mean(self) -> f64 {
                self.plot_value()
            }
        }
    )*};
}
samples!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize f32 f64 Duration);

impl<C, V: Constraints> sealed::Sealed for Constrained<C, V> {}

impl<C: Sample<Mean = f64>, V: Constraints> Sample for Constrained<C, V> {
    type Mean = Constrained<f64, V::Mean>;

    fn into_mean(self) -> Self::Mean {
        let mean = if V::ARE_ON_MEANS {
            let limits = (0..V::COUNT).map(|index| self.constraint(index));
            Cost::from_means(self.plot_value(), &Vec::from_iter(limits))
        } else {
            Cost::from_means(self.plot_value(), &[self.violation().plot_value()])
        };
        mean.expect("a mean is made of reals")
    }
}
