//! Tours that must take the edges of a `FIXED_EDGES_SECTION`.

use microbat::prelude::*;
use microbat::problems::tsp::{Cities, Tsp};

use crate::trackers::follow;
use crate::{as_saved, assert_refused, random_cities, random_matrix};

const TIED: &str = "DIMENSION: 4\nEDGE_WEIGHT_TYPE: EUC_2D\nFIXED_EDGES_SECTION\n1 3\n-1\n\
                    NODE_COORD_SECTION\n1 0 0\n2 30 0\n3 30 40\n4 0 40\nEOF\n";

fn shortest<C: Cost>(problem: &impl Problem<Space = PermutationSpace, Output = C>) -> C {
    problem.search(Hybrid::default()).seed(1).check_tracker().run().unwrap().cost()
}

#[test]
fn the_shortest_tour_takes_its_fixed_edges() {
    for text in as_saved(TIED).into_iter().chain([TIED.replace("-1\n", "")]) {
        let tsp = Tsp::from_tsplib(&text).unwrap();
        assert_eq!([[0, 2, 3, 1], [0, 1, 2, 3]].map(|tour| tsp.evaluate(&tour)), [160, i64::MAX]);
    }
    assert_eq!(shortest(&Tsp::from_tsplib(TIED).unwrap()), 160);
    assert_eq!(shortest(&Cities::parse(TIED).unwrap().greedy_start(false)), 160.0);
    let whole_tour = TIED.replace("1 3\n", "1 3\n3 1\n3 2\n2 4\n4 1\n");
    assert_eq!(shortest(&Tsp::from_tsplib(&whole_tour).unwrap()), 180);
}

#[test]
fn starts_and_priced_moves_keep_the_fixed_edges() {
    let rng = &mut Rng::new(1);
    let cities = (1..).zip(random_cities(20, 1000, rng));
    let places = String::from_iter(cities.map(|(id, [x, y])| format!("{id} {x} {y}\n")));
    let weights = String::from_iter(
        random_matrix(20, 99, true, rng).concat().iter().map(|it| format!("{it} ")),
    );
    for map in [
        format!("EDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n{places}"),
        format!(
            "TYPE: ATSP\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: FULL_MATRIX\nEDGE_WEIGHT_SECTION\n{weights}"
        ),
    ] {
        for greedy_start in [true, false] {
            let text = format!("DIMENSION: 20\n{map}\nFIXED_EDGES_SECTION\n9 2\n2 17\n5 4\n-1");
            let tsp = Tsp::from_tsplib(&text).unwrap().greedy_start(greedy_start);
            assert!(follow(&tsp, 2000, rng) > 500);
        }
    }
}

#[test]
fn edges_that_no_tour_can_take_are_refused() {
    for (edges, line, cause) in [
        ("1 5\n", 4, "must join cities from 1 to 4"),
        ("1 1\n", 4, "a fork or a short cycle"),
        ("1 2\n1 3\n1 4\n", 6, "a fork or a short cycle"),
        ("1 2\n2 3\n3 1\n", 6, "a fork or a short cycle"),
    ] {
        assert_refused(Tsp::from_tsplib(&TIED.replace("1 3\n", edges)), line, cause);
    }
}
