//! A soft `largest`, which most moves leave as it is.

use microbat::extend::{ModelSpace, Number};
use microbat::prelude::*;

const JOBS: usize = 400;
const MACHINES: usize = 40;
const BUDGET: u64 = 30_000;

/// A makespan that no plan beats, and that one meets.
const LEAST: i64 = 5_000;

/// Each machine's share of a perfect plan is cut into ten jobs.
fn minutes() -> Vec<i64> {
    let rng = &mut Rng::new(1);
    let mut minutes = Vec::new();
    for _ in 0..MACHINES {
        let cuts = Vec::from_iter((1..JOBS / MACHINES).map(|_| 300 + rng.below(250) as i64));
        minutes.push(LEAST - cuts.iter().sum::<i64>());
        minutes.extend(cuts);
    }
    minutes
}

/// The jobs as integers, where the rule costs what `then` makes of the makespan.
fn shop<N: Number>(minutes: Vec<N>, then: fn(N) -> N) -> Model<'static, IntegerSpace, N> {
    let space = IntegerSpace::new(vec![0..=MACHINES as i64 - 1; JOBS]).categorical(0..JOBS);
    let mut model = Model::with_cost_type(space);
    let work = move |job: usize, machine| Some((machine as usize, minutes[job]));
    model.soft("makespan").then(then).largest().groups(0..JOBS, MACHINES, work, |_, busy| busy);
    model
}

fn search<S: ModelSpace, N: Number>(model: &Model<S, N>) -> N {
    model.search(Hybrid::default()).seed(1).max_evaluations(BUDGET).run().unwrap().cost().value()
}

/// A walk on the makespan alone ends 30 to 180 above the least.
fn assert_nearly_least(makespan: i64) {
    assert!((LEAST..=LEAST + 20).contains(&makespan), "{makespan}");
}

#[test]
fn a_makespan_comes_near_its_bound_on_integers_partitions_and_lists() {
    let minutes = minutes();
    assert_nearly_least(search(&shop(minutes.clone(), |makespan| makespan)));

    let mut partition = Model::new(PartitionSpace::new(JOBS, MACHINES));
    partition.soft("makespan").largest().loads(|job| minutes[job], |_, busy| busy);
    assert_nearly_least(search(&partition));

    let mut lists = Model::new(ListsSpace::new(JOBS, MACHINES));
    lists.soft("makespan").largest().loads(|job| minutes[job], |_, busy| busy);
    assert_nearly_least(search(&lists));
}

#[test]
fn the_unit_and_the_sign_of_a_makespan_do_not_matter() {
    assert_nearly_least(search(&shop(minutes(), |makespan| 1_000 * makespan)) / 1_000);

    let days = Vec::from_iter(minutes().iter().map(|&minutes| minutes as f64 / 1_440.0));
    assert_nearly_least((1_440.0 * search(&shop(days, |makespan| makespan))).round() as i64);

    let profit = shop(minutes(), |makespan| -makespan);
    let search = profit.search(Hybrid::default()).maximize().seed(1).max_evaluations(BUDGET);
    assert_nearly_least(-search.run().unwrap().cost().value());
}

#[test]
fn a_largest_that_is_maximised_gathers_most_of_the_work() {
    let model = shop(minutes(), |makespan| makespan);
    let search = model.search(Hybrid::default()).maximize().seed(1).max_evaluations(BUDGET);
    let gathered = search.run().unwrap().cost().value();
    assert!(gathered > MACHINES as i64 * LEAST * 3 / 4, "{gathered}");
}
