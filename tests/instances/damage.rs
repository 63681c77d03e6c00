//! Damaged bytes give an instance that works or an error that points into the text: never a panic.

use microbat::problems::qap::Qap;
use microbat::problems::tsp::{Cities, Tsp};
use microbat::{Error, Result, Rng};
use proptest::prelude::{Just, ProptestConfig, Strategy, any, prop_oneof, proptest};
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::qaplib::DIGITS;
use crate::support::readers::{
    colouring_file, flow_shop_file, graph_file, job_shop_file, knapsack_file, li_lim_file,
    packing_file, project_file, qap_file, routing_file, solomon_file,
};
use crate::trackers::follow;
use crate::tsplib::{KITE, ONE_WAY};

/// `text`, with a few stretches cut out and perhaps replaced.
fn damaged(text: String) -> impl Strategy<Value = String> {
    let words = ["0", "-", "\n", " ", ":", "#", "e9", "99999999999", "9223372036854775807", "EOF"];
    let words = [&words[..], &[",", ";", "\t", "\"", "\r", "(", "\u{feff}"]].concat();
    let filling = prop_oneof![
        Just(Vec::new()),
        proptest::collection::vec(any::<u8>(), 1..4),
        select(words).prop_map(Vec::from),
    ];
    let cut = prop_oneof![4 => 0..3usize, 1 => 0..200usize];
    proptest::collection::vec((any::<Index>(), cut, filling), 1..4).prop_map(move |edits| {
        let mut bytes = text.clone().into_bytes();
        for (at, cut, filling) in edits {
            let at = at.index(bytes.len() + 1);
            bytes.splice(at..bytes.len().min(at + cut), filling);
        }
        String::from_utf8_lossy(&bytes).into_owned()
    })
}

fn accepted<T>(result: Result<T>, text: &str) -> Option<T> {
    let error = match result {
        Ok(instance) => return Some(instance),
        Err(error) => error,
    };
    let Error::Parse { line, cause, .. } = error else { panic!("not a parse error: {error}") };
    assert!((1..=text.split(['\n', '\r']).count()).contains(&line), "line {line}");
    assert!(cause.len() < 500 && !cause.contains(char::is_control), "{cause:?}");
    None
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn tsplib(text in prop_oneof![
        damaged(KITE.into()),
        damaged(KITE.replace("EUC_2D", "GEO")),
        damaged(ONE_WAY.into()),
    ]) {
        if let Some(tsp) = accepted(Tsp::from_tsplib(&text), &text) {
            follow(&tsp, 20, &mut Rng::new(1));
        }
    }

    #[test]
    fn coordinates(text in prop_oneof![
        damaged("name,x,y\n\"A, b\",0,0.5\nB,3,4\nC,-1,7\nD,2,2\n".into()),
        damaged("# lat lon\n50,5 7\n48 2,25\n-3 40\n".into()),
        damaged("4\n1\t0\t0\n2\t3\t4\n3\t1\t7\n4\t2\t2\n".into()),
    ]) {
        if let Some(cities) = accepted(Cities::parse(&text), &text) {
            assert!(cities.length(&Vec::from_iter(0..cities.size())).is_finite());
        }
    }

    #[test]
    fn the_readers_of_the_examples(text in prop_oneof![
        damaged("3 10\n4.5 5\n3 4\n6 7\n1 1 0\n".into()),
        damaged("n=2\ncapacity: 9\nweight value\n4 5\n3 4\n\n1 7\n2 2\n".into()),
        damaged("2,3\n1,2,3\n2,1,4\n".into()),
        damaged("c two edges\np edge 3 2\ne 1 2\ne 3 2\n".into()),
    ]) {
        accepted(knapsack_file::read(&text), &text);
        accepted(flow_shop_file::read(&text), &text);
        accepted(qap_file::read(&text), &text);
        accepted(graph_file::read(&text), &text);
        accepted(colouring_file::read(&text), &text);
    }

    #[test]
    fn the_readers_of_plans(text in prop_oneof![
        damaged("2 2\n0 3 1 4\n1 2 0 5\n".into()),
        damaged("2 2\nTimes\n3 4.5\n2 5\nMachines\n1 2\n2 1\n".into()),
        damaged("items: 2\ncapacity: 9\nsize count\n4 2\n5 1\n".into()),
        damaged("2\nfirst\n10 2 1\n4\n5\nsecond\n9.5 1 1\n7\n".into()),
        damaged(crate::routes::DELIVERIES.into()),
        damaged(crate::routes::WINDOWS.into()),
        damaged(crate::fleets::MIXED.into()),
        damaged(crate::fleets::PAIRS.into()),
    ]) {
        accepted(job_shop_file::read(&text), &text);
        accepted(packing_file::read(&text), &text);
        accepted(routing_file::read(&text, None), &text);
        accepted(solomon_file::read(&text, None), &text);
        accepted(li_lim_file::read(&text, None), &text);
    }

    #[test]
    fn projects(text in prop_oneof![
        damaged(crate::projects::PATTERSON.into()),
        damaged(crate::projects::PSPLIB.into()),
    ]) {
        accepted(project_file::read(&text), &text);
    }

    #[test]
    fn qaplib(text in damaged(DIGITS.into())) {
        if let Some(qap) = accepted(Qap::from_qaplib(&text), &text) {
            follow(&qap, 20, &mut Rng::new(1));
        }
    }
}
