//! The log that is written as a search goes, and starting from it.

use std::fs;
use std::path::Path;

use microbat::Error;
use microbat::prelude::*;

type Cost = Constrained<f64, [f64; 2]>;
type Judge<'a> = &'a (dyn Fn(&Parameters) -> Result<Cost, String> + Sync);

fn space(most: f64) -> ParameterSpace {
    let space = ParameterSpace::new()
        .real("cost", 0.0..=most)
        .choice("fast", ["true", "007", "=odd; \"one\""]);
    space.when("fast", "007", |space| space.log_integer("trees", 1..=1_000_000))
}

fn judge(p: &Parameters) -> Result<Cost, String> {
    let x = p.real("cost");
    if x < 0.2 {
        return Err("=1+1, \"diverged\"\nat step 3".into());
    }
    Ok(Constrained::new((x - 1.5).powi(2) + f64::from(p.choice("fast") != "true"), [x - 1.8, -0.5]))
}

fn search(
    judge: Judge<'_>,
    space: ParameterSpace,
    budget: u64,
) -> Search<Judge<'_>, ParameterSpace, Hybrid> {
    Search::new(judge, space, Hybrid::default())
        .seed(1)
        .tolerate_failures()
        .log_evaluations()
        .max_evaluations(budget)
}

/// The points and costs that a search in `space` learns from a log with this `text`.
fn known(text: &str, space: ParameterSpace) -> Result<Vec<String>, Error> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("log.csv");
    fs::write(&path, text).unwrap();
    let outcome = search(&judge, space, 1).start_from_log(&path).start()?.finish().unwrap();
    let known = &outcome.log()[..outcome.log().len() - 1];
    Ok(known.iter().map(|it| format!("{} {:?}", it.point(), it.cost())).collect())
}

fn rows(path: &Path) -> usize {
    fs::read_to_string(path).unwrap().lines().count() - 1
}

const LOG: &str = r#""evaluation","cost","constraint 1","constraint 2","cost (parameter)","fast","trees","failure","seconds"
1,0.25,-0.8,-0.5,1.0,"true",,,0.5
2,,,,0.125,"007",1000000,"'=1+1, ""diverged"" at step 3",0.25
3,2.0,-1.3,-0.5,0.5,"'=odd; ""one""",,,1.5
"#;

#[test]
fn each_row_is_in_the_file_before_the_next_evaluation_and_reads_back_exactly() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("log.csv");
    let seen = std::sync::Mutex::new(Vec::new());
    let watching = |p: &Parameters| (seen.lock().unwrap().push(rows(&path)), judge(p)).1;
    let outcome = search(&watching, space(1.0), 12).log_to(&path).run().unwrap();
    assert_eq!(*seen.lock().unwrap(), Vec::from_iter(0..12));

    let text = fs::read_to_string(&path).unwrap();
    assert_eq!(text.lines().next(), LOG.lines().next());
    assert!(text.contains(r#","'=1+1, ""diverged"" at step 3",0.0"#), "{text}");
    let expected =
        Vec::from_iter(outcome.log().iter().map(|it| format!("{} {:?}", it.point(), it.cost())));
    assert_eq!(known(&text, space(1.0)).unwrap(), expected);
}

/// The log as a German spreadsheet saves it, sorted, with a title and a column of notes.
const SAVED: &str = "\u{feff}Run 7;;;;;;;;;\r\n\
    evaluation;note;Cost;constraint 1;constraint 2;cost (parameter);fast;trees;failure;seconds\r\n\
    1;good;0,25;-0,8;-0,5;1;TRUE;;;0,5\r\n\
    2;;;;;1,25E-01;7;1,00E+06;'=1+1;0,25\r\n\
    ;;;;;;;;;\r\n\
    3;;2;-1,3;-0,5;0,5;\"'=odd; \"\"one\"\"\";;;1,5";

#[test]
fn a_log_that_a_spreadsheet_has_saved_reads_the_same_and_is_continued_in_its_dialect() {
    assert_eq!(known(SAVED, space(1.0)).unwrap(), known(LOG, space(1.0)).unwrap());
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("log.csv");
    fs::write(&path, SAVED).unwrap();
    let wider = || space(2.0).when("fast", "true", |space| space.integer("new", 1..=3));
    let outcome = search(&judge, wider(), 25).start_from_log(&path).log_to(&path).run().unwrap();
    assert!(outcome.cost().value() < 0.01, "{outcome}");

    let text = fs::read_to_string(&path).unwrap();
    assert!(
        text.starts_with(&SAVED.replace("seconds", "seconds;\"new\"")) && !text.contains('.'),
        "{text}"
    );
    assert!(text.lines().last().unwrap().starts_with("28;;"));
    // The row that lacks the new parameter is evaluated again, and not taken on trust.
    assert_eq!(known(&text, wider()).unwrap().len(), 2 + 25 - 1);
}

#[test]
fn a_heading_may_be_in_another_case_unless_another_parameter_has_it() {
    let capitals = LOG.replace("fast", "FAST").replace("trees", "Trees");
    assert_eq!(known(&capitals, space(1.0)).unwrap(), known(LOG, space(1.0)).unwrap());
    // No row has the new parameter, so no cost is taken on trust.
    assert!(known(LOG, space(1.0).choice("Fast", ["true", "007"])).unwrap().is_empty());
}

#[test]
fn a_torn_row_and_rows_outside_the_space_are_passed_over() {
    let whole = known(LOG, space(1.0)).unwrap();
    for torn in ["4,0.1", "4,0.1,-1,-1,0.7,\"tr"] {
        assert_eq!(known(&format!("{LOG}{torn}"), space(1.0)).unwrap(), whole);
    }
    assert_eq!(known(LOG, space(0.6)).unwrap(), whole[1..]);
}

#[test]
fn a_log_that_does_not_fit_is_refused_with_its_cause() {
    let cases = [
        (LOG.replace("0.25,-0.8", "abc,-0.8"), 1.0, "line 2: expected a number for the cost"),
        (LOG.replace("constraint 2", "other"), 1.0, "no column `constraint 2`"),
        (LOG.replace("trees", "constraint 3"), 1.0, "a column `constraint 3`"),
        (LOG.to_owned(), 0.1, "line 2: no row is in the space"),
        ("name,age\n1,2\n".to_owned(), 1.0, "no row is a log's header"),
    ];
    for (text, most, cause) in cases {
        let error = known(&text, space(most)).unwrap_err();
        assert!(matches!(error, Error::Log { .. }) && error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn another_file_is_left_alone_and_a_missing_one_is_an_error_unless_it_is_to_be_written() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("log.csv");
    let usual = || search(&judge, space(1.0), 5);
    assert!(matches!(usual().start_from_log(&path).start(), Err(Error::Log { .. })));
    assert!(matches!(usual().log_to(path.join("nested")).start(), Err(Error::Log { .. })));
    usual().start_from_log(&path).log_to(&path).run().unwrap();
    assert_eq!(rows(&path), 5);
    fs::write(&path, "item,cost\ntent,3\n").unwrap();
    assert!(matches!(usual().log_to(&path).start(), Err(Error::Log { .. })));
    assert_eq!(fs::read_to_string(&path).unwrap(), "item,cost\ntent,3\n");
}

#[test]
fn every_way_to_evaluate_writes_a_row_for_each_call() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("log.csv");
    let space = || IntegerSpace::new(vec![i64::MAX - 99..=i64::MAX; 2]);
    let first = |x: &[i64]| x[0];
    let usual =
        || Search::new(first, space(), Hybrid::default()).seed(1).max_evaluations(10).log_to(&path);
    let mut least = usual().run().unwrap().cost();
    #[cfg(feature = "parallel")]
    for search in [usual().threads(2), usual().threads(2).all_cores()] {
        least = least.min(search.run().unwrap().cost());
    }
    let asked = Search::external(space(), Hybrid::default()).max_evaluations(10).log_to(&path);
    let mut asked = asked.ask_and_tell().unwrap();
    for count in [1, 9] {
        for it in Vec::from_iter((0..count).map(|_| asked.ask_one().unwrap().unwrap())) {
            least = least.min(it.point()[0]);
            asked.tell(it.id(), it.point()[0]).unwrap();
        }
    }
    assert_eq!(rows(&path), if cfg!(feature = "parallel") { 40 } else { 20 });
    assert_eq!(usual().start_from_log(&path).max_evaluations(1).run().unwrap().cost(), least);
}
