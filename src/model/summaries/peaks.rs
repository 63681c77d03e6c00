//! A load that rises and falls along a list.

use super::recipe::{Limit, Recipe};
use crate::model::Number;
use crate::model::number::max;

/// What is loaded and unloaded at a stop, in [`Rule::peak_loads`](crate::Rule::peak_loads).
///
/// What one item of a [pair](crate::ListsSpace::pairs) picks up and the other drops is `collected(amount)`
/// at the first, and `collected(-amount)` at the second.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Cargo<N = i64> {
    /// What the vehicle has carried here from its start. It is unloaded first.
    pub delivered: N,
    /// What the vehicle takes on here.
    pub collected: N,
}

impl<N: Number> Cargo<N> {
    /// A stop that only receives this `amount` from the depot.
    pub fn delivered(amount: N) -> Self {
        Self { delivered: amount, collected: N::zero() }
    }

    /// A stop at which the vehicle only takes on this `amount`, or drops it if it is negative.
    pub fn collected(amount: N) -> Self {
        Self { delivered: N::zero(), collected: amount }
    }
}

/// The summary of a stretch of stops.
#[derive(Clone, Copy)]
pub struct Carried<N> {
    total: Cargo<N>,
    /// The most that is on board, if the vehicle comes with only what this stretch delivers.
    peak: N,
}

pub struct PeakLoads<N, Cargoes, Cost> {
    limit: Limit<N>,
    cargo: Cargoes,
    cost: Cost,
}

impl<N: Number, Cargoes, Cost> PeakLoads<N, Cargoes, Cost> {
    pub fn new(items: usize, cargo: Cargoes, cost: Cost) -> Self {
        Self { limit: Limit::new(items), cargo, cost }
    }
}

impl<N: Number, Cargoes, Cost> Recipe for PeakLoads<N, Cargoes, Cost>
where
    Cargoes: Fn(usize) -> Cargo<N> + Send + Sync,
    Cost: Fn(usize, N) -> N + Send + Sync,
{
    type Summary = Carried<N>;
    type Leg = ();
    type Cost = N;

    #[inline(always)]
    fn stop(&self, _: usize, stop: Option<usize>) -> Option<Carried<N>> {
        let total = stop.map(&self.cargo).unwrap_or_default();
        let peak = max(self.limit.admit(total.delivered)?, self.limit.admit(total.collected)?);
        Some(Carried { total, peak })
    }

    #[inline(always)]
    fn leg(&self, _: usize, _: Option<usize>, _: Option<usize>) -> Option<()> {
        Some(())
    }

    #[inline(always)]
    fn join(&self, first: Carried<N>, (): (), second: Carried<N>) -> Carried<N> {
        let (a, b) = (first.total, second.total);
        Carried {
            total: Cargo {
                delivered: a.delivered + b.delivered,
                collected: a.collected + b.collected,
            },
            peak: max(first.peak + b.delivered, a.collected + second.peak),
        }
    }

    #[inline(always)]
    fn price(&self, list: usize, whole: Carried<N>) -> N {
        (self.cost)(list, whole.peak)
    }
}
