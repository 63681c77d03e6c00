//! The progress bar.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use indicatif::{HumanCount, HumanDuration, ProgressBar, ProgressStyle};

use super::pulse::Beat;
use super::rules::Rules;
use super::standing::Tally;
use super::{Run, lock};
use crate::{Cost, Objective, Optimizer, Point, Score, SearchSpace};

const REDRAW: Duration = Duration::from_millis(100);
const STEPS: u64 = 1_000;

pub(super) struct Bar<C> {
    widget: ProgressBar,
    figures: Mutex<Figures<C>>,
}

struct Figures<C> {
    best: Score<C>,
    /// The evaluations before the round under way, and those heard of since.
    settled: u64,
    heard: u64,
    /// When this process took up the search, with the evaluations and the share done by then.
    began: (Instant, u64, Option<f64>),
    next_draw: Instant,
}

impl<O: Objective<S>, S: SearchSpace, A: Optimizer<S>, W> Run<O, S, A, W> {
    /// Adds a bar if one is `wanted` and standard error is a terminal.
    pub(super) fn with_bar(mut self, wanted: bool) -> Self {
        if let Some(widget) = wanted.then(|| ProgressBar::new(STEPS)).filter(|w| !w.is_hidden()) {
            self.bar = Some(Bar::new(widget, &self.standing.whole, &self.rules));
            self.countdown.get_or_insert_default();
        }
        self
    }
}

impl<C: Cost> Bar<C> {
    fn new<P: ?Sized + Point>(widget: ProgressBar, whole: &Tally<P, C>, rules: &Rules<C>) -> Self {
        let (now, settled) = (Instant::now(), whole.ledger.counts.evaluations);
        let done = rules.share_done(settled, whole.iterations);
        let template = if done.is_some() { "{bar:16} {wide_msg}" } else { "{spinner} {wide_msg}" };
        widget.set_style(ProgressStyle::with_template(template).expect("the template is valid"));
        let (best, began) = (whole.ledger.record.clone(), (now, settled, done));
        Self {
            widget,
            figures: Mutex::new(Figures { best, settled, heard: 0, began, next_draw: now }),
        }
    }

    /// Takes in a beat of the round that follows `whole`.
    pub fn hear<P: ?Sized + Point>(
        &self,
        beat: &Beat<'_, C>,
        whole: &Tally<P, C>,
        rules: &Rules<C>,
    ) {
        let figures = &mut *lock(&self.figures);
        if figures.settled != whole.ledger.counts.evaluations {
            (figures.settled, figures.heard) = (whole.ledger.counts.evaluations, 0);
        }
        figures.heard += beat.evaluations;
        if *beat.score < figures.best {
            figures.best = beat.score.clone();
        }
        if beat.now >= figures.next_draw {
            figures.next_draw = beat.now + REDRAW;
            let done = rules.share_done(figures.settled + figures.heard, whole.iterations);
            self.widget.set_message(figures.describe(beat.now, done));
            self.widget.set_position((done.unwrap_or(0.0) * STEPS as f64) as u64);
        }
    }
}

impl<C: Cost> Figures<C> {
    fn describe(&self, now: Instant, done: Option<f64>) -> String {
        let (began, evaluations_before, done_before) = self.began;
        let (seconds, evaluations) = ((now - began).as_secs_f64(), self.settled + self.heard);
        let best = self.best.cost().map_or("none".to_owned(), |cost| format!("{cost:?}"));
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
    use crate::{BitstringSpace, Direction, RandomSearch, Search};

    #[test]
    fn the_bar_shows_the_best_cost_the_time_left_and_the_rate() {
        let search = Search::new(|_: &[bool]| 0, BitstringSpace::new(9), RandomSearch);
        let run = search.max_evaluations(8_000).start().unwrap();
        let bar = Bar::new(ProgressBar::hidden(), &run.standing.whole, &run.rules);
        let began = lock(&bar.figures).began.0;
        for (seconds, cost) in [(5, 42), (10, 50)] {
            let now = began + Duration::from_secs(seconds);
            let beat =
                Beat { now, evaluations: 1_000, score: &Score::new(cost, Direction::Minimize) };
            bar.hear(&beat, &run.standing.whole, &run.rules);
        }
        assert_eq!(bar.widget.message(), "best 42, 30s left, 200/s, 2,000 evaluations");
        assert_eq!(bar.widget.position(), STEPS / 4);
    }
}
