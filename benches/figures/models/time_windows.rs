//! What time windows add to the time of a step, on short and long routes.

use std::time::Duration;

use microbat::prelude::*;

use crate::Result;
use crate::measure::{header, median};

const TIME: Duration = Duration::from_secs(2);

/// The stops in all, and on each route.
const SIZES: [(usize, usize); 5] =
    [(1_000, 10), (1_000, 50), (1_000, 200), (2_000, 1_000), (10_000, 5_000)];

/// The side of the square in which the stops lie.
const SIDE: f64 = 1e4;

/// A tight window is open for this share of the longest route.
const TIGHT_SHARE: i64 = 4;

/// Random places, of which the last is the depot.
struct Places(Vec<[f64; 2]>);

impl Places {
    fn travel(&self, from: Option<usize>, to: Option<usize>) -> i64 {
        let at = |stop: Option<usize>| self.0[stop.unwrap_or(self.0.len() - 1)];
        let ([x, y], [to_x, to_y]) = (at(from), at(to));
        ((x - to_x).powi(2) + (y - to_y).powi(2)).sqrt() as i64
    }

    /// When a plan reaches each stop.
    fn arrivals(&self, routes: &[Vec<usize>]) -> Vec<i64> {
        let mut arrivals = vec![0; self.0.len() - 1];
        for route in routes {
            let (mut last, mut time) = (None, 0);
            for &stop in route {
                time += self.travel(last.replace(stop), Some(stop));
                arrivals[stop] = time;
            }
        }
        arrivals
    }

    /// Routes of a `length`. Each stop may have a window, given as its middle and how far it reaches either way.
    fn model<'a>(
        &'a self,
        length: usize,
        windows: Option<(&'a [i64], i64)>,
    ) -> Model<'a, ListsSpace> {
        let stops = self.0.len() - 1;
        let mut model = Model::new(ListsSpace::new(stops, 9 * stops / length / 8 + 1));
        model.soft("road").links(|from, to| self.travel(from, to));
        model.hard("room").loads(|_| 1, move |_, load| (load - length as i64).max(0));
        if let Some((middles, reach)) = windows {
            let window = move |_, stop: Option<usize>| match stop {
                Some(stop) => Window::new(middles[stop] - reach..=middles[stop] + reach, 0),
                None => Window::new(0..=i64::MAX, 0),
            };
            model.hard("in time").time_windows(
                |_, from, to| self.travel(from, to),
                window,
                |_, times| times.lateness,
            );
        }
        model
    }
}

pub fn print(seeds: u64) -> Result<()> {
    header(
        &format!(
            "Time windows: the time of a step in {TIME:?} from a fair plan, median of {seeds} seeds"
        ),
        &["stops on a route", "none", "wide, as a ratio", "tight, as a ratio"],
    );
    for (stops, length) in SIZES {
        let rng = &mut Rng::new(1);
        let places = Places((0..=stops).map(|_| [SIDE * rng.unit(), SIDE * rng.unit()]).collect());
        let first = places
            .model(length, None)
            .search(Hybrid::default())
            .seed(0)
            .time_limit(TIME)
            .run()?
            .best()
            .to_vec();
        let arrivals = places.arrivals(&first);
        let tight = arrivals.iter().max().unwrap_or(&0) / TIGHT_SHARE / 2;
        let models = [None, Some(1 << 40), Some(tight)]
            .map(|reach| places.model(length, reach.map(|reach| (&arrivals[..], reach))));
        let mut times = [(); 3].map(|()| Vec::new());
        for seed in 1..=seeds {
            for (model, times) in models.iter().zip(&mut times) {
                let search = model.search(Hybrid::default()).start_from([first.clone()]);
                let outcome = search.seed(seed).time_limit(TIME).run()?;
                times.push(outcome.elapsed().div_f64(outcome.evaluations() as f64));
            }
        }
        let [none, wide, tight] = times.map(median);
        let [wide, tight] = [wide, tight].map(|time| time.div_duration_f64(none));
        println!("| {length} | {none:.1?} | {wide:.1} | {tight:.1} |");
    }
    Ok(())
}
