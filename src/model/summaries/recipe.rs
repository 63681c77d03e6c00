//! What a summary is, and how two are joined.

use num_traits::Zero;

use crate::model::Number;

pub trait Recipe: Send + Sync {
    type Summary: Copy;
    type Leg: Copy;
    type Cost: Number;

    /// Whether the summaries are times, and so may [clash](Self::clash).
    const IS_TIMED: bool = false;

    fn stop(&self, list: usize, stop: Option<usize>) -> Option<Self::Summary>;

    fn leg(&self, list: usize, from: Option<usize>, to: Option<usize>) -> Option<Self::Leg>;

    fn join(&self, first: Self::Summary, leg: Self::Leg, second: Self::Summary) -> Self::Summary;

    fn price(&self, list: usize, whole: Self::Summary) -> Self::Cost;

    /// Whether the `second` stretch would be late after the `first`, even if the leg took no time.
    fn clash(_first: &Self::Summary, _second: &Self::Summary) -> bool {
        false
    }

    /// The summary of a `stretch` that ends at `last`, with one more `stop`.
    #[inline(always)]
    fn extend(
        &self,
        list: usize,
        (stretch, last): (Self::Summary, Option<usize>),
        stop: Option<usize>,
    ) -> Option<(Self::Summary, Option<usize>)> {
        Some((self.join(stretch, self.leg(list, last, stop)?, self.stop(list, stop)?), stop))
    }

    /// The cost of a `list` that holds these `items`.
    fn count(&self, list: usize, items: &[usize]) -> Option<Self::Cost> {
        if items.is_empty() {
            return Some(Self::Cost::zero());
        }
        let mut stretch = (self.stop(list, None)?, None);
        for &item in items {
            stretch = self.extend(list, stretch, Some(item))?;
        }
        Some(self.price(list, self.extend(list, stretch, None)?.0))
    }
}

/// The general form, as the user gives it.
pub struct Closures<Stop, Leg, Join, Cost> {
    pub stop: Stop,
    pub leg: Leg,
    pub join: Join,
    pub cost: Cost,
}

impl<T: Copy, L: Copy, N: Number, Stop, Leg, Join, Cost> Recipe for Closures<Stop, Leg, Join, Cost>
where
    Stop: Fn(usize, Option<usize>) -> T + Send + Sync,
    Leg: Fn(usize, Option<usize>, Option<usize>) -> L + Send + Sync,
    Join: Fn(T, L, T) -> T + Send + Sync,
    Cost: Fn(usize, T) -> N + Send + Sync,
{
    type Summary = T;
    type Leg = L;
    type Cost = N;

    fn stop(&self, list: usize, stop: Option<usize>) -> Option<T> {
        Some((self.stop)(list, stop))
    }

    fn leg(&self, list: usize, from: Option<usize>, to: Option<usize>) -> Option<L> {
        Some((self.leg)(list, from, to))
    }

    fn join(&self, first: T, leg: L, second: T) -> T {
        (self.join)(first, leg, second)
    }

    fn price(&self, list: usize, whole: T) -> N {
        (self.cost)(list, whole)
    }
}

/// The size of number that a recipe can add up along any list without a check.
#[derive(Clone, Copy)]
pub struct Limit<N>(pub N);

impl<N: Number> Limit<N> {
    pub fn new(items: usize) -> Self {
        Self(N::largest() / N::whole(8) / N::whole(items.clamp(1, crate::MAX_SIZE) as i64))
    }

    /// The `number`, unless it is too large or is NaN.
    #[inline(always)]
    pub fn admit(self, number: N) -> Option<N> {
        (N::zero() - self.0 <= number && number <= self.0).then_some(number)
    }
}
