//! A fault in a rule is an error that names the rule, wherever the search meets it.

use microbat::extend::{ModelSpace, Number};
use microbat::prelude::*;
use microbat::{Error, Owned, RuleFault};

/// The fault of the rule `bad`, which a search meets though its `start` may not.
#[track_caller]
fn fault<S: ModelSpace, N: Number>(model: &Model<S, N>, start: Owned<S>) -> RuleFault {
    let search = model.search(Hybrid::default()).start_from([start]).tolerate_failures();
    let error = search.seed(1).max_evaluations(5_000).run().unwrap_err();
    let Error::Rule { rule, fault, .. } = error.error() else { panic!("{error}") };
    assert!(rule == "bad" && error.to_string().starts_with("rule `bad`: "), "{error}");
    let explanation = model.explain(error.point().unwrap());
    assert_eq!(explanation.to_string(), format!("no cost: {error}"));
    assert!(explanation.rules().is_empty() && explanation.error().is_some());
    *fault
}

fn on_integers<N: Number>(most: i64, add: impl Fn(&mut Model<IntegerSpace, N>)) -> RuleFault {
    let mut model = Model::with_cost_type(IntegerSpace::new(vec![0..=most; 3]));
    model.soft("good").distinct(0..3, |_, _| 0);
    add(&mut model);
    model.hard("later").term([0], |_| N::default());
    fault(&model, vec![0; 3])
}

#[test]
fn a_variable_out_of_range_is_refused_at_once() {
    let variable = |variable| RuleFault::Variable { variable, size: 3 };
    assert_eq!(on_integers(5, |model| _ = model.hard("bad").term([0, 3], |_| 0i64)), variable(3));
    assert_eq!(
        on_integers(5, |model| _ = model.soft("bad").sum([(usize::MAX, 1i64)], |it| it)),
        variable(usize::MAX)
    );
    assert_eq!(
        on_integers::<i64>(5, |model| _ = model.hard("bad").distinct(0.., |at, _| at)),
        variable(3)
    );
}

#[test]
fn a_model_past_the_limit_is_refused_at_once() {
    for count in [microbat::MAX_SIZE, usize::MAX] {
        let fault = on_integers(5, |model| {
            _ = model.hard("bad").groups(0..3, count, |_, _| None, |_, _| 0i64)
        });
        assert_eq!(fault, RuleFault::TooLarge);
    }
}

#[test]
fn faults_that_only_some_points_have_are_met_with_and_without_tables() {
    for most in [5, 500] {
        let member = |_, value: i64| Some((value.min(4) as usize, 1i64));
        let fault =
            on_integers(most, |model| _ = model.hard("bad").groups(0..3, 4, member, |_, _| 0));
        assert_eq!(fault, RuleFault::Group { group: 4, count: 4 });
        let fault = on_integers(most, |model| _ = model.hard("bad").term([1], |values| -values[0]));
        assert_eq!(fault, RuleFault::NegativeCost);
        let fault = on_integers(most, |model| _ = model.soft("bad").sum([(1, i64::MAX)], |_| 0));
        assert_eq!(fault, RuleFault::Overflow);
        for cost in [i64::MAX, i64::MIN] {
            let add = |model: &mut Model<IntegerSpace>| {
                (0..2).for_each(|_| {
                    _ = model.soft("bad").term([1], move |values| cost * values[0].min(1))
                });
            };
            assert_eq!(on_integers(most, add), RuleFault::Overflow);
        }
        for cost in [f64::NAN, f64::INFINITY] {
            let cost = move |values: &[i64]| if values[0] > 2 { cost } else { 0.0 };
            assert_eq!(
                on_integers(most, |model| _ = model.soft("bad").term([1], cost)),
                RuleFault::Overflow
            );
        }
    }
}

#[test]
fn faults_on_lists_are_met() {
    let on_lists = |add: fn(&mut Model<ListsSpace>)| {
        let mut model = Model::new(ListsSpace::new(4, 2));
        model.soft("good").links(|_, _| 0);
        add(&mut model);
        fault(&model, vec![vec![0, 1], vec![2, 3]])
    };
    let link = on_lists(|model| {
        _ = model.hard("bad").links(|from, to| -i64::from((from, to) == (Some(3), Some(0))))
    });
    let list = on_lists(|model| _ = model.hard("bad").each_list(|_, items| 2 - items.len() as i64));
    let load = on_lists(|model| _ = model.soft("bad").loads(|_| i64::MAX / 2, |_, _| 0));
    assert_eq!(
        [link, list, load],
        [RuleFault::NegativeCost, RuleFault::NegativeCost, RuleFault::Overflow]
    );
}

#[test]
fn costs_and_values_at_the_ends_of_their_range_are_no_fault() {
    let (low, high) = (i64::MIN..=i64::MIN + 2, i64::MAX - 2..=i64::MAX);
    let mut model =
        Model::new(IntegerSpace::new([low, high, i64::MIN..=i64::MAX]).categorical([2]));
    model
        .soft("huge")
        .term([0], |values| if values[0] == i64::MIN { i64::MAX } else { i64::MIN + 9 });
    model.hard("top").term([1], |values| i64::MAX - values[0]);
    model.hard("odd").term([2], |values| values[0] & 1);
    let search = model.search(Hybrid::default()).check_tracker().seed(1).max_evaluations(3_000);
    assert_eq!(search.run().unwrap().cost(), Constrained::feasible(i64::MIN + 9));
}

#[test]
fn a_point_from_outside_and_a_bad_space_are_errors() {
    let mut model = Model::new(ListsSpace::new(2, 1));
    model.soft("length").links(|from, _| from.map_or(0, |item| [1, 2][item]));
    assert!(model.explain(&[vec![0, 7]]).to_string().contains("item 7 is not below 2"));
    assert!(matches!(model.evaluate(&[]), Err(Error::Setting { name: "point", .. })));
    let error = Model::new(ListsSpace::new(2, 0)).search(Hybrid::default()).run().unwrap_err();
    assert!(matches!(error.error(), Error::Setting { name: "lists", .. }));
}

#[test]
fn what_main_prints_of_a_fault_says_what_to_do() {
    let mut model = Model::new(IntegerSpace::new([0..=1]));
    model.hard("cap").sum([(0, 1)], |total| total - 4);
    assert!(format!("{:?}", model.evaluate(&[0])).contains("use `.max(0)`"));
}

#[test]
fn random_keys_and_groups_cause_no_panic() {
    let rng = std::sync::Mutex::new(Rng::new(1));
    let draw = || rng.lock().unwrap().below(30);
    for is_distinct in [true, false] {
        let mut model = Model::new(IntegerSpace::new(vec![0..=9; 20]));
        if is_distinct {
            model.soft("bad").distinct(0..20, |_, _| draw());
        } else {
            model.soft("bad").groups(0..20, 30, |_, _| Some((draw(), 1)), |_, total| total * total);
        }
        if let Err(error) = model.search(Hybrid::default()).seed(1).max_evaluations(500).run() {
            let is_named = matches!(error.error(), Error::Rule { rule, .. } if rule == "bad");
            assert!(is_named, "{error}");
        }
    }
}

#[test]
fn a_closure_that_gives_two_answers_ends_the_search_and_is_named() {
    let rng = std::sync::Mutex::new(Rng::new(1));
    let mut model = Model::new(PermutationSpace::new(50));
    model.soft("steady").term([0], |first| first[0] as i64);
    model.soft("travel").links(|a, b| {
        (10 * a.unwrap_or(0).abs_diff(b.unwrap_or(0)) + rng.lock().unwrap().below(5)) as i64
    });
    let error = model.search(Hybrid::default()).seed(1).run().unwrap_err();
    let Error::Rule { rule, fault, .. } = error.error() else { panic!("{error}") };
    assert_eq!((rule.as_str(), *fault), ("travel", RuleFault::Inconsistent));
}
