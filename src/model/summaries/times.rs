//! Time windows. A vehicle that is late is put back to the end of the window, so one delay counts once.

use std::ops::RangeInclusive;

use super::recipe::{Limit, Recipe};
use crate::model::Number;
use crate::model::number::{max, min};

/// When a stop may be served, and for how long, in [`Rule::time_windows`](crate::Rule::time_windows).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Window<N = i64> {
    earliest: N,
    latest: N,
    service: N,
}

impl<N> Window<N> {
    /// A stop whose `service` takes so long, and must begin within `starts`. If that is empty, the vehicle
    /// is always late.
    pub fn new(starts: RangeInclusive<N>, service: N) -> Self {
        let (earliest, latest) = starts.into_inner();
        Self { earliest, latest, service }
    }
}

/// How one vehicle fares, in [`Rule::time_windows`](crate::Rule::time_windows).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Timing<N = i64> {
    /// How late it is in all. After a late arrival it goes on as if it had been just in time, so that one
    /// delay counts once.
    pub lateness: N,
    /// Its travel, services and waits.
    pub duration: N,
    /// The earliest time to leave at which it is no later and no longer out than this.
    pub departure: N,
}

impl<N: Number> Timing<N> {
    /// By how much the duration is over the `longest`, or else 0.
    pub fn overtime(&self, longest: N) -> N {
        if self.duration > longest { self.duration - longest } else { N::zero() }
    }
}

/// The summary of a stretch of stops.
#[derive(Clone, Copy)]
pub struct Times<N> {
    /// From its start to its end on the clock, which each late arrival has put back.
    span: N,
    lateness: N,
    /// The times between which it can start with the least waiting and lateness.
    earliest: N,
    latest: N,
}

pub struct TimeWindows<N, Travel, Windows, Cost> {
    limit: Limit<N>,
    /// No list can end after this, so a later deadline is the same.
    horizon: N,
    travel: Travel,
    window: Windows,
    cost: Cost,
}

impl<N: Number, Travel, Windows, Cost> TimeWindows<N, Travel, Windows, Cost> {
    pub fn new(items: usize, travel: Travel, window: Windows, cost: Cost) -> Self {
        Self { limit: Limit::new(items), horizon: N::largest() / N::whole(2), travel, window, cost }
    }
}

impl<N: Number, Travel, Windows, Cost> Recipe for TimeWindows<N, Travel, Windows, Cost>
where
    Travel: Fn(usize, Option<usize>, Option<usize>) -> N + Send + Sync,
    Windows: Fn(usize, Option<usize>) -> Window<N> + Send + Sync,
    Cost: Fn(usize, Timing<N>) -> N + Send + Sync,
{
    type Summary = Times<N>;
    type Leg = N;
    type Cost = N;

    const IS_TIMED: bool = true;

    #[inline(always)]
    fn stop(&self, list: usize, stop: Option<usize>) -> Option<Times<N>> {
        let Window { earliest, latest, service } = (self.window)(list, stop);
        let (earliest, service) = (self.limit.admit(earliest)?, self.limit.admit(service)?);
        if latest >= earliest {
            let latest = min(latest, self.horizon);
            return Some(Times { span: service, lateness: N::zero(), earliest, latest });
        }
        let lateness = earliest - self.limit.admit(latest)?;
        Some(Times { span: service - lateness, lateness, earliest, latest: earliest })
    }

    #[inline(always)]
    fn leg(&self, list: usize, from: Option<usize>, to: Option<usize>) -> Option<N> {
        self.limit.admit((self.travel)(list, from, to))
    }

    #[inline(always)]
    fn join(&self, first: Times<N>, travel: N, second: Times<N>) -> Times<N> {
        let offset = first.span + travel;
        // These are the starts of the first stretch that suit the second.
        let (earliest, latest) = (second.earliest - offset, second.latest - offset);
        let wait = max(earliest - first.latest, N::zero());
        let delay = max(first.earliest - latest, N::zero());
        Times {
            span: offset + second.span + wait - delay,
            lateness: first.lateness + second.lateness + delay,
            earliest: min(max(earliest, first.earliest), first.latest),
            latest: max(min(latest, first.latest), first.earliest),
        }
    }

    #[inline(always)]
    fn price(&self, list: usize, whole: Times<N>) -> N {
        let Times { span, lateness, earliest, .. } = whole;
        (self.cost)(list, Timing { lateness, duration: span + lateness, departure: earliest })
    }

    #[inline(always)]
    fn clash(first: &Times<N>, second: &Times<N>) -> bool {
        first.earliest + first.span > second.latest
    }
}
