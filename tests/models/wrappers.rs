//! A tracker that wraps a model's through the public traits alone.

use std::sync::atomic::{AtomicI64, AtomicU64, Ordering::Relaxed};

use microbat::extend::ModelSpace;
use microbat::prelude::*;
use microbat::{Edits, Error, Result};

use crate::searches::school;

/// It passes on everything, or everything but suggestions.
struct Wrapper<T> {
    inner: T,
    suggests: bool,
}

impl<S: ModelSpace> Objective<S> for Wrapper<&Model<'_, S>> {
    type Output = Result<Constrained<i64, i64>>;

    fn evaluate(&self, point: &S::Point) -> Self::Output {
        self.inner.evaluate(point)
    }

    fn tracker(&self) -> Option<impl Tracker<S, Constrained<i64, i64>>> {
        Some(Wrapper { inner: self.inner.tracker()?, suggests: self.suggests })
    }
}

impl<S: SearchSpace, C, T: Tracker<S, C>> Tracker<S, C> for Wrapper<T> {
    fn peek(&mut self, point: &S::Point, cost: &C, step: &S::Move) -> Option<C> {
        self.inner.peek(point, cost, step)
    }

    fn reset(&mut self, point: &S::Point) {
        self.inner.reset(point);
    }

    fn commit(&mut self, point: &S::Point, step: &S::Move) {
        self.inner.commit(point, step);
    }

    fn suggest(&mut self, point: &S::Point, step: &mut S::Move, rng: &mut Rng) -> bool {
        self.suggests && self.inner.suggest(point, step, rng)
    }
}

fn wrapped<'m, 'a, S: ModelSpace>(
    model: &'m Model<'a, S>,
    suggests: bool,
) -> Search<Wrapper<&'m Model<'a, S>>, S, Hybrid> {
    let wrapper = Wrapper { inner: model, suggests };
    Search::new(wrapper, model.space(), Hybrid::default()).seed(1).max_evaluations(8_000)
}

fn assert_same_search<S: ModelSpace>(model: &Model<S>) {
    let bare = model.search(Hybrid::default()).seed(1).max_evaluations(8_000).run().unwrap();
    let wrapped = wrapped(model, true).run().unwrap();
    assert_eq!(format!("{:?}", wrapped.history()), format!("{:?}", bare.history()));
}

#[test]
fn a_wrapped_model_repairs_as_a_bare_one_does() {
    assert_same_search(&school());
}

#[test]
fn a_wrapped_model_rations_long_moves_as_a_bare_one_does() {
    let mut model = Model::new(PermutationSpace::new(200));
    for at in 0..200 {
        model.soft("places").term([at], move |item| (at * item[0] % 101) as i64);
    }
    assert_same_search(&model);
}

#[test]
fn a_wrapper_that_passes_on_no_suggestions_is_not_asked_for_repairs() {
    let recounts = &AtomicU64::new(0);
    let mut model = Model::new(IntegerSpace::new(vec![0..=3; 10]));
    model.hard("impossible").distinct(0..10, |_, value| value as usize);
    model.soft("counted").term([], |_| {
        recounts.fetch_add(1, Relaxed);
        0
    });
    wrapped(&model, false).run().unwrap();
    assert!(recounts.load(Relaxed) < 800, "{recounts:?}");
}

#[test]
fn a_wrapped_model_tabulates_once_in_each_search_and_names_its_faults() {
    let (wish, last_cells) = (AtomicI64::new(0), AtomicU64::new(0));
    let mut model = Model::new(IntegerSpace::new(vec![0..=99; 2]));
    model.hard("wish").term([0, 1], |values| {
        last_cells.fetch_add((values == [99, 98]).into(), Relaxed);
        let wish = wish.load(Relaxed);
        if values == [0, 0] && wish == 0 { -1 } else { values[0] + (values[1] - wish).abs() }
    });
    for now in [3, 8] {
        wish.store(now, Relaxed);
        assert_eq!(wrapped(&model, true).run().unwrap().best(), [0, now]);
        assert_eq!(last_cells.swap(0, Relaxed), 1);
    }
    wish.store(0, Relaxed);
    assert!(matches!(wrapped(&model, true).run().unwrap_err().error(), Error::Rule { .. }));
}

#[test]
fn a_cancel_ends_the_tabulating_of_a_wrapped_model() {
    let (calls, cancel) = (AtomicU64::new(0), Cancel::new());
    let mut model = Model::new(IntegerSpace::new(vec![0..=255; 2]));
    model.soft("pair").term([0, 1], |_| {
        if calls.fetch_add(1, Relaxed) == 2_000 {
            cancel.cancel();
        }
        1
    });
    wrapped(&model, true).cancel_with(&cancel).run().unwrap();
    assert!((2_000..2_400).contains(&calls.load(Relaxed)), "{calls:?}");
}

/// It gives in thousands the violation of a model, whose hard costs are all whole thousands.
struct InThousands<T>(T);

type Costs = Constrained<i64, i64>;

impl Objective<IntegerSpace> for InThousands<&Model<'_, IntegerSpace>> {
    type Output = Result<Costs>;

    fn evaluate(&self, point: &[i64]) -> Self::Output {
        self.0.evaluate(point).map(|cost| Costs::new(cost.value(), cost.violation() / 1_000))
    }

    fn tracker(&self) -> Option<impl Tracker<IntegerSpace, Costs>> {
        self.0.tracker().map(InThousands)
    }
}

impl<T: Tracker<IntegerSpace, Costs>> Tracker<IntegerSpace, Costs> for InThousands<T> {
    fn peek(&mut self, point: &[i64], cost: &Costs, step: &Edits<i64>) -> Option<Costs> {
        let after =
            self.0.peek(point, &Costs::new(cost.value(), 1_000 * cost.violation()), step)?;
        Some(Costs::new(after.value(), after.violation() / 1_000))
    }

    fn reset(&mut self, point: &[i64]) {
        self.0.reset(point);
    }

    fn commit(&mut self, point: &[i64], step: &Edits<i64>) {
        self.0.commit(point, step);
    }

    fn suggest(&mut self, point: &[i64], step: &mut Edits<i64>, rng: &mut Rng) -> bool {
        self.0.suggest(point, step, rng)
    }
}

#[test]
fn a_wrapper_may_rescale_the_violation() {
    let mut model = Model::new(IntegerSpace::new(vec![0..=5; 30]).categorical(0..30));
    let one = |_, value| Some((value as usize, 1));
    model.hard("five each").groups(0..30, 6, one, |_, count| 1_000 * (count - 5).max(0));
    for at in 0..30 {
        model.soft("wishes").term([at], move |value| value[0] * at as i64);
    }
    let bare = model.search(Hybrid::default()).seed(1).max_evaluations(8_000).run().unwrap();
    let wrapped = Search::new(InThousands(&model), model.space(), Hybrid::default());
    assert_eq!(wrapped.seed(1).max_evaluations(8_000).run().unwrap().cost(), bare.cost());
}
