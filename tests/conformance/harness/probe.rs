//! An objective that watches how it is used.

use std::borrow::{Borrow, BorrowMut};
use std::cell::Cell;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use microbat::Owned;
use microbat::prelude::*;

use super::report::Logged;
use super::{Case, TestSpace, genes};

/// One evaluation, as a case's objective sees it.
pub struct Call<'a> {
    /// From 1.
    pub number: u64,
    pub genes: &'a [f64],
    /// How far, in all, the genes are from those of the [goal](super::GOAL).
    pub miss: f64,
}

pub struct Probe<'a, S: TestSpace> {
    case: &'a Case<'a>,
    space: S,
    goal: Vec<f64>,
    calls: Arc<AtomicU64>,
    log: Mutex<Vec<Logged>>,
    /// The best point that the tracker has priced, which a recount must find as it was.
    record: Mutex<Option<(Owned<S>, f64)>>,
}

impl<'a, S: TestSpace> Probe<'a, S> {
    pub fn new(case: &'a Case<'a>, goal: Vec<f64>) -> Self {
        Self {
            case,
            space: S::of_size(case.size),
            goal,
            calls: Arc::default(),
            log: Mutex::default(),
            record: Mutex::default(),
        }
    }

    /// The count of its calls.
    pub fn calls(&self) -> Arc<AtomicU64> {
        Arc::clone(&self.calls)
    }

    fn miss(&self, genes: &[f64]) -> f64 {
        genes.iter().zip(&self.goal).map(|(gene, goal)| (gene - goal).abs()).sum()
    }

    /// Makes one move, which depends on the point alone, unless that leads away from the goal. A
    /// second call may so improve the point again.
    pub fn improve(&self, point: &mut S::Point) {
        let (before, mut step) = (self.miss(&genes::<S>(point)), S::Move::default());
        self.space.draw_move(point, &mut step, &mut Rng::new(self.space.fingerprint(point)));
        self.space.apply(point, &mut step);
        if self.miss(&genes::<S>(point)) > before {
            self.space.undo(point, &mut step);
        }
    }

    pub fn into_log(self) -> Vec<Logged> {
        self.log.into_inner().unwrap()
    }
}

impl<S: TestSpace> Objective<S> for Probe<'_, S> {
    type Output = Result<f64, &'static str>;

    fn evaluate(&self, point: &S::Point) -> Self::Output {
        thread_local!(static GENES: Cell<Vec<f64>> = const { Cell::new(Vec::new()) });
        let mut genes = GENES.take();
        genes.clear();
        S::write_genes(point, &mut genes);
        let number = self.calls.fetch_add(1, Relaxed) + 1;
        let miss = self.miss(&genes);
        // The entry comes first, as the objective may panic.
        let entry = self.case.audited.then(|| {
            assert_eq!(self.space.fault(point), None, "{point:?} is outside the space");
            let mut log = self.log.lock().unwrap();
            log.push(Logged { genes: genes.clone(), cost: None });
            log.len() - 1
        });
        let cost = (self.case.objective)(&Call { number, genes: &genes, miss });
        let record = self.record.lock().unwrap();
        let cost = match (record.as_ref(), cost) {
            (Some((held, priced)), Ok(cost)) if point == held.borrow() => {
                Ok(if self.case.maximize { priced.max(cost) } else { priced.min(cost) })
            }
            _ => cost,
        };
        if let Some(entry) = entry {
            self.log.lock().unwrap()[entry].cost = cost.ok();
        }
        GENES.set(genes);
        cost
    }

    fn tracker(&self) -> Option<impl Tracker<S, f64>> {
        self.case.tracked.then_some(Shadow { probe: self, point: None })
    }
}

/// Prices moves on a copy of its own, which stays right only if it is told of every move. Each
/// price is a rounding too good.
struct Shadow<'a, S: TestSpace> {
    probe: &'a Probe<'a, S>,
    point: Option<Owned<S>>,
}

impl<S: TestSpace> Tracker<S, f64> for Shadow<'_, S> {
    fn reset(&mut self, point: &S::Point) {
        self.point = Some(point.to_owned());
    }

    fn peek(&mut self, point: &S::Point, _: &f64, step: &S::Move) -> Option<f64> {
        let mut next = self.point.clone().expect("a tracker is reset first");
        assert_eq!(next.borrow(), point, "the tracker has lost the walk");
        self.probe.space.apply(next.borrow_mut(), &mut step.clone());
        let cost = self.probe.evaluate(next.borrow()).expect("a tracked objective cannot fail");
        let sign = if self.probe.case.maximize { -1.0 } else { 1.0 };
        let mut record = self.probe.record.lock().unwrap();
        if sign * cost <= record.as_ref().map_or(f64::MAX, |held| sign * held.1) {
            *record = Some((next, cost));
        }
        Some(sign * (sign * cost).next_down())
    }

    fn commit(&mut self, _: &S::Point, step: &S::Move) {
        self.probe.space.apply(self.point.as_mut().unwrap().borrow_mut(), &mut step.clone());
    }

    fn suggest(&mut self, point: &S::Point, step: &mut S::Move, rng: &mut Rng) -> bool {
        self.probe.space.draw_move(point, step, rng);
        rng.chance(0.5)
    }
}
