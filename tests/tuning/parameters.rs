//! Named parameters.

use microbat::Error;
use microbat::prelude::*;

use crate::harness::plain;

fn space() -> ParameterSpace {
    ParameterSpace::new()
        .real("momentum", 0.0..=1.0)
        .log_real("rate", 1e-5..=1.0)
        .integer("layers", 1..=8)
        .choice("kind", ["relu", "tanh", "=odd, \"one\""])
}

fn loss(p: &Parameters) -> f64 {
    let handicap = f64::from(p.choice("kind") != "tanh") + p.integer("layers").abs_diff(3) as f64;
    (p.real("rate").log10() + 3.0).powi(2) + (p.real("momentum") - 0.9).powi(2) + handicap
}

const START: [(&str, &str); 4] =
    [("kind", "=odd, \"one\""), ("layers", " 2"), ("rate", "0.003"), ("momentum", "0.5")];

#[test]
fn the_best_is_found_on_a_small_budget_and_on_none() {
    assert!(plain(&loss, space()).max_evaluations(100).run().unwrap().cost() < 1e-2);
    assert!(plain(&loss, space()).run().unwrap().cost() < 1e-12);
}

#[test]
fn a_log_scale_is_even_in_magnitude_and_reaches_its_ends_exactly() {
    let (space, rng) = (space(), &mut Rng::new(1));
    let low = (0..5_000).filter(|_| space.sample(rng).real("rate") < 1e-4).count();
    assert!(low.abs_diff(1_000) < 100);
    let rate = |p: &Parameters| p.real("rate");
    let search = || plain(&rate, ParameterSpace::new().log_real("rate", 1e-5..=0.3));
    assert_eq!(search().run().unwrap().cost(), 1e-5);
    assert_eq!(search().maximize().run().unwrap().cost(), 0.3);
}

#[test]
fn a_point_keeps_the_values_that_it_was_given_and_prints_by_name() {
    let start = space().point(START).unwrap();
    assert_eq!((start.real("rate"), start.integer("layers")), (0.003, 2));
    assert_eq!(space().point(start.values()).unwrap(), start);
    let search = plain(&|_| -1.5, space()).start_from([start]).max_evaluations(1);
    let outcome = search.log_evaluations().run().unwrap();
    let lines = "best         momentum = 0.5\n             rate = 0.003\n             layers = 2\n";
    assert!(outcome.to_string().contains(lines), "{outcome}");
    let header = r#"evaluation,cost,"momentum","rate","layers","kind""#;
    let row = r#"1,-1.5,0.5,0.003,2,"'=odd, ""one""""#;
    assert_eq!(outcome.log_csv().unwrap(), format!("{header}\n{row}\n"));
}

#[test]
fn a_front_in_a_tuple_has_a_column_for_each_name() {
    let space = (ParameterSpace::new().integer("size", 0..=1), BitstringSpace::new(0));
    let cost = |(p, _): &(Parameters, Vec<bool>)| Pareto([p.integer("size"), -p.integer("size")]);
    let outcome = Search::new(cost, space, RandomSearch::default()).seed(1).run().unwrap();
    let expected = "\"a\",\"b\",\"size\",\"part 1\"\n0,0,0,\"[]\"\n1,-1,1,\"[]\"\n";
    assert_eq!(outcome.front_csv(["a", "b"]).unwrap(), expected);
}

#[test]
fn a_name_that_is_misspelt_or_misread_ends_the_search_and_says_what_there_is() {
    let message = |cost| plain(cost, space()).run().unwrap_err().to_string();
    let names =
        r#"no parameter is named "rat": the space has ["momentum", "rate", "layers", "kind"]"#;
    assert!(message(&|p: &Parameters| p.real("rat")).contains(names));
    let kind = r#"the parameter "layers" is read with `integer`, not `real`"#;
    assert!(message(&|p: &Parameters| p.real("layers")).contains(kind));
}

#[test]
#[expect(clippy::reversed_empty_ranges, reason = "that is the fault")]
fn an_unsound_space_is_refused_by_the_name_at_fault() {
    for unsound in [
        space().integer("x", 0..=1).real("x", 0.0..=1.0),
        space().real("x", 1.0..=0.0),
        space().real("x", 0.0..=f64::NAN),
        space().log_real("x", 0.0..=1.0),
        space().integer("x", 2..=1),
        space().choice("x", [""; 0]),
        space().choice("x", ["a", "a"]),
    ] {
        let error = plain(&loss, unsound).run().unwrap_err();
        assert!(matches!(error.error(), Error::Setting { value, .. } if value.contains("\"x\"")));
    }
}

#[test]
fn a_point_that_is_not_in_the_space_is_refused_with_the_reason() {
    let with = |name, value| {
        let others = START.into_iter().filter(|(other, _)| *other != name);
        space().point(others.chain([(name, value)])).unwrap_err().to_string()
    };
    assert!(with("rat", "1").contains("\"rat\", but must be one of [\"momentum\""));
    assert!(with("rate", "2").contains("\"2\" for \"rate\", but must be from 1e-5 to 1.0"));
    assert!(
        with("rate", "NaN").contains("\"rate\"")
            && with("layers", "2.5").contains("an integer from 1 to 8")
    );
    assert!(with("kind", "Relu").contains("one of [\"relu\""));
    let message = |values: &[(&str, &str)]| space().point(values.to_vec()).unwrap_err().to_string();
    assert!(message(&START[1..]).contains("missing for \"kind\""));
    assert!(message(&[START, START].concat()).contains("\"kind\" twice"));

    let foreign =
        plain(&loss, space().integer("more", 0..=1)).start_from([space().point(START).unwrap()]);
    assert!(matches!(foreign.run().unwrap_err().error(), Error::Start { .. }));
}

#[cfg(feature = "checkpoint")]
#[test]
fn a_checkpoint_goes_on_only_in_its_own_space() {
    let folder = tempfile::tempdir().unwrap();
    let search = |space| plain(&loss, space).max_evaluations(60).log_evaluations();
    let saved =
        |space| search(space).checkpoint(folder.path().join("job"), std::time::Duration::MAX);
    let mut run = saved(space()).start().unwrap();
    (0..30).for_each(|_| _ = run.step());
    run.finish().unwrap();
    let error = saved(space().integer("more", 0..=1)).run().unwrap_err();
    assert!(matches!(error.error(), Error::Checkpoint { .. }));
    assert_eq!(
        saved(space()).run().unwrap().log_csv().unwrap(),
        search(space()).run().unwrap().log_csv().unwrap()
    );
}

#[test]
fn a_precision_rounds_the_reals_and_cuts_nothing() {
    let space = ParameterSpace::new().real("width", 0.0..=1.0).log_real("rate", 1e-9..=1.0);
    let values = [("width", "0.1234"), ("rate", "0.00005678"), ("metal", "steel")];
    let point = space.choice("metal", ["steel"]).point(values).unwrap();
    assert_eq!(format!("{point:.2}"), "width = 0.12, rate = 5.68e-5, metal = steel");
}

/// The fields of a line of CSV in which no field holds a comma or a quote.
fn fields(line: &str) -> Vec<&str> {
    line.split(',').map(|field| field.trim_matches('"')).collect()
}

#[test]
fn every_row_of_a_log_and_every_list_of_values_reads_back() {
    let options =
        ["-O2", "'-O2", "''-O2", "+1", "-3", "@home", " =x", "'plain", "plain", "", "007"];
    let space = ParameterSpace::new()
        .choice("--flag", options)
        .log_real("cost", 0.5..=2.0)
        .integer("evaluation", -9..=9)
        .real("=shift", -1.0..=1.0);
    let search = Search::new(|_: &Parameters| 0.0, space.clone(), RandomSearch::default());
    let outcome = search.seed(1).max_evaluations(200).log_evaluations().run().unwrap();
    let csv = outcome.log_csv().unwrap();
    let rows = Vec::from_iter(csv.lines().map(fields));
    assert_eq!(rows.len(), 201);
    for (row, logged) in rows[1..].iter().zip(outcome.log()) {
        let read = space.point(rows[0].iter().zip(row).skip(2)).unwrap();
        assert_eq!(&read, logged.point());
        assert_eq!(space.fingerprint(&read), space.fingerprint(logged.point()));
        assert_eq!(space.point(read.values()).unwrap(), read);
    }
    let flags = ParameterSpace::new().choice("flag", ["-O2", "plain"]);
    assert_eq!(flags.point([("flag", "'-O2")]).unwrap().choice("flag"), "-O2");
    assert!(flags.point([("flag", "'plain")]).is_err());
}

/// A lookup that searched the list would take 1,000 times as long for the last names.
#[test]
fn the_last_of_many_parameters_is_read_as_quickly_as_the_first() {
    let names = Vec::from_iter((0..10_000).map(|nth| format!("parameter_{nth:04}")));
    let space = names.iter().fold(ParameterSpace::new(), |space, name| space.real(name, 0.0..=1.0));
    let point = space.point(space.sample(&mut Rng::new(1)).values()).unwrap();
    let time_to_read = |names: &[String]| {
        let began = std::time::Instant::now();
        std::hint::black_box(names.iter().map(|name| point.real(name)).sum::<f64>());
        began.elapsed()
    };
    let [first, last] = [&names[..20], &names[9_980..]]
        .map(|names| (0..20).map(|_| time_to_read(names)).min().unwrap());
    assert!(last <= 20 * first + std::time::Duration::from_micros(20), "{first:?} {last:?}");
}

#[cfg(feature = "checkpoint")]
#[test]
fn a_checkpoint_does_not_repeat_the_space_in_each_point() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("job");
    let options = (0..10_000).map(|nth| format!("compound-{nth:06}"));
    let space = ParameterSpace::new().choice("molecule", options).real("dose", 0.0..=1.0);
    let dose = |p: &Parameters| p.real("dose");
    for budget in [30, 60] {
        let search = plain(&dose, space.clone()).max_evaluations(budget).log_evaluations();
        let outcome = search.checkpoint(&file, std::time::Duration::MAX).run().unwrap();
        assert_eq!(outcome.resumed(), (budget == 60).then_some(microbat::Resumed::WithState));
        assert!(file.metadata().unwrap().len() < 400_000);

        // Outside a checkpoint, each point stands alone.
        let [_, bytes] = [(); 2].map(|()| postcard::to_stdvec(outcome.best()).unwrap());
        assert_eq!(&postcard::from_bytes::<Parameters>(&bytes).unwrap(), outcome.best());
    }
}
