//! The progress bar.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use indicatif::{HumanCount, HumanDuration, ProgressBar, ProgressStyle};

use super::heartbeat::Beat;
use crate::cost::Displayed;
use crate::panics::lock;
use crate::search::config::Config;
use crate::search::record::Counts;
use crate::{Cost, Score};

const REDRAW: Duration = Duration::from_millis(100);
const STEPS: u64 = 1_000;

pub struct Bar<C> {
    widget: ProgressBar,
    /// When this process took up the search, with the evaluations and the share done by then.
    began: (Instant, u64, Option<f64>),
    figures: Mutex<Figures<C>>,
}

struct Figures<C> {
    best: Score<C>,
    /// The evaluations before the round under way, and those heard of since.
    settled: u64,
    heard: u64,
    next_draw: Instant,
}

/// How much of the nearest limit is used up, from 0 to 1, if there is a limit.
fn share_done<C>(config: &Config<C>, evaluations: u64, iterations: u64) -> Option<f64> {
    let shares = [
        config.limits.max_evaluations.map(|limit| evaluations as f64 / limit as f64),
        config.limits.max_iterations.map(|limit| iterations as f64 / limit as f64),
        config.limits.time_limit.map(|limit| config.clock.elapsed().div_duration_f64(limit)),
    ];
    shares.into_iter().flatten().reduce(f64::max).map(|share| share.min(1.0))
}

impl<C: Cost> Bar<C> {
    /// A bar, if one is wanted and standard error is a terminal.
    pub fn show(config: &Config<C>, counts: Counts) -> Option<Self> {
        let widget = config.progress_bar.then(|| ProgressBar::new(STEPS))?;
        (!widget.is_hidden()).then(|| Self::new(widget, config, counts))
    }

    fn new(widget: ProgressBar, config: &Config<C>, counts: Counts) -> Self {
        let (now, settled) = (Instant::now(), counts.evaluations);
        let done = share_done(config, settled, counts.iterations);
        let template = if done.is_some() { "{bar:16} {wide_msg}" } else { "{spinner} {wide_msg}" };
        widget.set_style(ProgressStyle::with_template(template).expect("the template is valid"));
        let figures =
            Figures { best: Score::last(config.direction), settled, heard: 0, next_draw: now };
        Self { widget, began: (now, settled, done), figures: Mutex::new(figures) }
    }

    /// Takes in a beat of the round that began at these `counts`.
    pub fn hear(&self, beat: &Beat<'_, C>, config: &Config<C>, counts: Counts) {
        let figures = &mut *lock(&self.figures);
        if figures.settled != counts.evaluations {
            (figures.settled, figures.heard) = (counts.evaluations, 0);
        }
        figures.heard += beat.evaluations;
        if *beat.score < figures.best {
            figures.best = beat.score.clone();
        }
        if beat.now >= figures.next_draw {
            figures.next_draw = beat.now + REDRAW;
            let evaluations = figures.settled + figures.heard;
            let done = share_done(config, evaluations, counts.iterations);
            self.widget.set_message(self.describe(beat.now, &figures.best, evaluations, done));
            self.widget.set_position((done.unwrap_or(0.0) * STEPS as f64) as u64);
        }
    }

    fn describe(
        &self,
        now: Instant,
        best: &Score<C>,
        evaluations: u64,
        done: Option<f64>,
    ) -> String {
        let (began, evaluations_before, done_before) = self.began;
        let seconds = (now - began).as_secs_f64();
        let best = best.cost().map_or("none".to_owned(), |cost| Displayed(cost).to_string());
        let rate = match (evaluations - evaluations_before) as f64 / seconds.max(1e-9) {
            rate if rate < 10.0 => format!("{rate:.2}"),
            rate => HumanCount(rate as u64).to_string(),
        };
        let left = done.zip(done_before).and_then(|(done, before)| {
            Duration::try_from_secs_f64(seconds * (1.0 - done) / (done - before)).ok()
        });
        let left = left.map_or(String::new(), |left| format!(", {:#} left", HumanDuration(left)));
        format!("best {best}{left}, {rate}/s, {} evaluations", HumanCount(evaluations))
    }
}

impl<C> Drop for Bar<C> {
    fn drop(&mut self) {
        self.widget.finish_and_clear();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bar_shows_the_best_cost_the_time_left_and_the_rate() {
        let mut config = Config::new();
        config.limits.max_evaluations = Some(8_000);
        let bar = Bar::new(ProgressBar::hidden(), &config, Counts::default());
        for (seconds, cost) in [(5, 42), (10, 50)] {
            let now = bar.began.0 + Duration::from_secs(seconds);
            let beat = Beat { now, evaluations: 1_000, score: &Score::new(cost, config.direction) };
            bar.hear(&beat, &config, Counts::default());
        }
        assert_eq!(bar.widget.message(), "best 42, 30s left, 200/s, 2,000 evaluations");
        assert_eq!(bar.widget.position(), STEPS / 4);
    }
}
