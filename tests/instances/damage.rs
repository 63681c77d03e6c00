//! Damaged bytes give an instance that works or an error that points into the text: never a panic.

use microbat::problems::qap::Qap;
use microbat::problems::tsp::Tsp;
use microbat::{Error, Result, Rng};
use proptest::prelude::{Just, ProptestConfig, Strategy, any, prop_oneof, proptest};
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::qaplib::DIGITS;
use crate::trackers::follow;
use crate::tsplib::{KITE, ONE_WAY};

/// `text`, with a few stretches cut out and perhaps replaced.
fn damaged(text: String) -> impl Strategy<Value = String> {
    let words = ["0", "-", "\n", " ", ":", "#", "e9", "99999999999", "9223372036854775807", "EOF"];
    let filling = prop_oneof![
        Just(Vec::new()),
        proptest::collection::vec(any::<u8>(), 1..4),
        select(words.to_vec()).prop_map(Vec::from),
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
    fn qaplib(text in damaged(DIGITS.into())) {
        if let Some(qap) = accepted(Qap::from_qaplib(&text), &text) {
            follow(&qap, 20, &mut Rng::new(1));
        }
    }
}
