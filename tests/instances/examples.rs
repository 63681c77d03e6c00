//! The readers of the examples that bring their own file format.

use std::process::ExitCode;

use crate::support::output::{self, Report};
use crate::support::readers::{
    colouring_file, flow_shop_file, graph_file, knapsack_file, qap_file,
};
use crate::{as_saved, assert_refused, only};

/// Each text as it is, saved in other ways, and as CSV of both kinds.
pub fn every_way(texts: &[&str]) -> Vec<String> {
    let ways = |text: &&str| {
        let csv = [text.replace(' ', ","), text.replace(' ', ";").replace('.', ",")];
        as_saved(text).into_iter().chain(csv).chain([text.to_string()])
    };
    texts.iter().flat_map(ways).collect()
}

#[test]
fn a_knapsack_keeps_its_decimals_exactly() {
    let items = vec![[250, 10], [125, 20], [300, 25]];
    let expected = knapsack_file::Instance { items, capacity: 30, places: 2 };
    for text in every_way(&[
        "3 0.3\n2.5 0.1\n1.25 0.2\n3 0.25\n",
        "3\n0.30\n2.5 1.000000000000000056e-01\n1.25 0.2\n3.0 0.25\n1 1 0\n",
        "items capacity\n3 0.3\nweight value\n0.1 2.5\n0.2 1.25\n0.25 3\nOptimum: 3.75\n",
        "# capacity items\n0.3 3\n2.5 0.1 map\n1.25 0.2 tent\n3 0.25\n",
        "3 0.3\nmap 2.5 0.1\ntent 1.25 0.2\nrope 3 0.25\n",
        "3\n1 2.5 0.1\n2 1.25 0.2\n3 3 0.25\n0.3\n",
        "capacity: 0.3\nitems: 3\n2.5 0.1\n1.25 0.2\n3 0.25\n",
        "3\n2.5 0.1\n1.25 0.2\n3 0.25\ncapacity=0.3\n",
        "3 0.3\nweights\n0.1 0.2 0.25\nvalues\n2.5 1.25 3\n",
        "3 0.3\nprofits 2.5 1.25 3\nweights 0.1 0.2 0.25\n",
        "3 0.3\nw p\n0.1 2.5\n0.2 1.25\n0.25 3\nTotal 0.55 6.75\n",
        "3 0.3\nitem mass_kg points\nmap 0.1 2.5\ntent 0.2 1.25\nrope 0.25 3\n-1\n",
    ]) {
        assert_eq!(only(knapsack_file::read, &text), expected, "{text:?}");
    }
    assert_eq!(only(knapsack_file::read, "2 9\n4,5\n6,7\n0,1").items, [[4, 5], [6, 7]]);
    assert_eq!(only(knapsack_file::read, "1 1\n4 1e-21").items, [[4 * 10i128.pow(21), 1]]);
    let large = only(knapsack_file::read, "1 10000000000000001\n4 10000000000000003");
    assert_eq!(large.items[0][1] - large.capacity, 2);
}

#[test]
fn a_bad_knapsack_is_refused_with_line_and_cause() {
    for (text, line, cause) in [
        ("", 1, "ends before the number of items"),
        ("9 4\n5 6\n7 8", 1, "the header is missing or wrong"),
        ("2.5 4\n5 6", 1, "must be a whole number"),
        ("2 9\n4 -5\n6 7", 2, "a weight is -5, but must be from 0"),
        ("2 9\n#N/A 5\n6 7", 2, "found `#N/A`"),
        ("2 9\nfour 5\n6 7", 2, "`four` is not a number"),
        ("2 9\n4 five\n6 7", 2, "`five` is not a number"),
        ("3\n9\n4 3 6\n5 4 7", 2, "may be profits and weights"),
        ("2 9\nGewicht Wert\n4 5\n6 7", 1, "call them `profit` and `weight`"),
        ("2 9\nvalue weight copies\n1 5 2\n2 7 3", 1, "another column"),
        ("capacity: 9\n2 5\n6 7\n1 1", 1, "the number of items needs one too"),
        ("2 9\n4 5 1\n6 7 0", 2, "the id that starts a row"),
        ("2 9\n4 5\n6 7\n8", 4, "more numbers than the header says"),
    ] {
        assert_refused(knapsack_file::read(text), line, cause);
    }
}

#[test]
fn every_layout_gives_the_same_flow_shop() {
    for text in every_way(&[
        "jobs, machines, seed and bounds :\n3 2 87 20 18\nprocessing times :\n7 2 5\n4 9 6\n",
        "instance small\n+++++\n3 2\n0 7 1 4\n0 2 1 9\n0 5 1 6\n+++++\n",
        "3 2\n1 7 2 4\n1 2 2 9\n1 5 2 6\n",
        "3 2\n7 2 5\n4 9 6\n",
        "3\n2\n7.0 4\n2 9\n5 6\n",
        "3 2\njob cut sew\nshirt 7 4\ncoat 2 9\ncap 5 6\n",
        "A shop with 3 jobs\n3 2\n7 2 5\n4 9 6\n",
        "machines jobs\n2 3\n7 2 5\n4 9 6\n",
        "machines: 2\njobs: 3\n7 4\n2 9\n5 6\n",
        "3 2\n0 7 1 4 -1 -1\n0 2 1 9 -1 -1\n0 5 1 6 -1 -1\n",
    ]) {
        let times = only(flow_shop_file::read, &text).times;
        assert_eq!(times, [[7, 4], [2, 9], [5, 6]], "{text:?}");
    }
    let expected = flow_shop_file::Instance { times: vec![vec![95, 50_000_000_000]], places: 1 };
    assert_eq!(only(flow_shop_file::read, "1 2\n9.5 5000000000"), expected);
}

#[test]
fn a_bad_flow_shop_is_refused_with_line_and_cause() {
    for (text, line, cause) in [
        ("7 2 5\n4 9 6", 1, "the header is missing"),
        ("2 1 4\n2 5 1", 1, "the header is missing"),
        ("Times\n7 4\n2 9\n5 6", 2, "the header is missing"),
        ("7 2 5 1 3\n4 9 6 8 2", 1, "the header is missing"),
        ("3 2\n7 2 five\n4 9 6", 2, "`five` is not a number"),
        ("job,cut,sew\ncoat,7,4\ncap,2,9", 2, "the header is missing"),
        ("2 2\n7 4\n2 9", 1, "jobs or machines"),
        ("3 2\n7 2 5\n4 9", 1, "need 6 times"),
        ("2 2\n0 7 1 4\n1 2 0 9", 3, "the job's next machine is 1"),
        ("3 2\n7 2 5\n4 -9 6", 3, "is -9, but must be from 0"),
        ("5 8 2 7 4 6 3\n3 6 9 1 2 4 5\n\njobs, machines :\n7 2 77 36 36", 5, "must come first"),
    ] {
        assert_refused(flow_shop_file::read(text), line, cause);
    }
}

#[test]
fn a_graph_has_weights_or_none() {
    for text in every_way(&[
        "3 2\n1 2 5\n3 2 -1\n",
        "3 2\nfrom to weight\n1 2 5.0\n3 2 -1\n",
        "edges vertices\n2 3\nweight from to\n5 1 2\n-1 3 2\n",
        "3 2\n1 2 5\n3 2 -1\n0 0 0\n",
    ]) {
        let expected =
            graph_file::Instance { vertices: 3, edges: vec![(0, 1, 5), (2, 1, -1)], places: 0 };
        assert_eq!(only(graph_file::read, &text), expected, "{text:?}");
    }
    assert_eq!(only(graph_file::read, "3 2\n1 2\n3 2").edges, [(0, 1, 1), (2, 1, 1)]);
    assert_refused(graph_file::read("3 2\n1 2 5\n4 2 1"), 3, "a vertex is 4");
    assert_refused(graph_file::read("3 2\n1 2 5\n3 2"), 3, "ends before a weight");
    assert_refused(graph_file::read("3 2\n1 2\n3 2 1 2"), 2, "ends before a weight");
    assert_refused(graph_file::read("3,1\nfrom,to,weight\n1,2,"), 1, "no edge has one");
    assert_refused(graph_file::read("3 3\n1 2\n3 2"), 1, "says 3 edges, but 2 follow");
    assert_refused(graph_file::read("1 2 5\n2 3 1\n3 2"), 3, "must come first");
}

#[test]
fn a_graphs_weights_may_be_decimal_or_large() {
    let weights = |text| {
        let graph = only(graph_file::read, text);
        (Vec::from_iter(graph.edges.iter().map(|edge| edge.2)), graph.places)
    };
    assert_eq!(weights("3 3\n1 2 1.5\n2 3 2.25\n1 3 -0.5"), (vec![150, 225, -50], 2));
    assert_eq!(weights("3 2\n1 2 3000000000\n2 3 5"), (vec![3_000_000_000, 5], 0));
    // Only digits past the 18th of the total are cut.
    assert_eq!(weights("3 2\n1 2 1e6\n2 3 0.30000000000000004").0[1], 300_000_000_000);
}

#[test]
fn an_assignment_may_have_decimals() {
    for text in every_way(&["2\n0 1.5\n2 0\n0 0.25\n7 0\n"]) {
        assert_eq!(only(qap_file::read, &text).cost(&[0, 1]), "14.375", "{text:?}");
    }
    let long = "2\n0 0.3333333333333333\n0 0\n0 0.6666666666666666\n7 0\n";
    assert_eq!(only(qap_file::read, long).cost(&[0, 1]), "0.2222222222222");
    assert_refused(qap_file::read("2\n0 1.5\n2 0\n0 0.25\n7"), 5, "ends before a distance");
}

#[test]
fn a_broken_plan_or_a_lost_picture_is_a_failure() {
    let report = || Report::from(String::new());
    assert_eq!(output::finish(Ok(report().requiring_feasible(true))), ExitCode::SUCCESS);
    assert_eq!(output::finish(Ok(report().requiring_feasible(false))), ExitCode::FAILURE);
    assert_eq!(output::finish(Ok(report().requiring(Err("full".into())))), ExitCode::FAILURE);
}

#[test]
fn a_dimacs_graph_is_read_however_it_counts_its_edges() {
    let expected = colouring_file::Instance { vertices: 4, edges: vec![[0, 1], [1, 3]] };
    for text in every_way(&[
        "c A \"path, of 3; 4 5\nc\np edge 4 2\ne 1 2\ne 4 2\n",
        "p col 4 4\ne 1 2\ncomment\ne 4 2\n",
        "P EDGES 4 4\nE 1 2\nE 2 1\nE 2 4\nE 4 2\n",
        "p edge 4 3\ne 1 2\ne 2 1\ne 3 3\ne 2 4\n-1\n",
    ]) {
        assert_eq!(only(colouring_file::read, &text), expected, "{text:?}");
    }
}

#[test]
fn a_bad_dimacs_graph_is_refused_with_line_and_cause() {
    for (text, line, cause) in [
        ("", 1, "must start with `p edge"),
        ("c\ne 1 2", 2, "must start with `p edge"),
        ("p cnf 3 1\n1 -2 0", 2, "expected `e` and two vertices"),
        ("p edge 3 3\ne 1 2", 1, "says 3 edges, but 1 follow"),
        ("p edge 3 1\ne 0 2", 2, "a vertex is 0, but must be from 1 to 3"),
        ("p edge 3 1\ne 1 2 7", 2, "with no weight"),
        ("p edge 9999999999 1", 1, "the number of vertices is 9999999999"),
    ] {
        assert_refused(colouring_file::read(text), line, cause);
    }
}
