//! Whole searches, on instances whose optimum is known by construction.

use microbat::prelude::*;
use microbat::problems::qap::Qap;
use microbat::problems::tsp::Tsp;

use crate::random_cities;

#[test]
fn a_grid_is_toured_by_unit_steps() {
    let grid: Vec<_> = (0..64).map(|at| [(at % 8 * 10) as f64, (at / 8 * 10) as f64]).collect();
    let tsp = Tsp::from_coordinates(&grid).unwrap().greedy_start(false);
    let search = tsp.search(Hybrid::default()).seed(1).check_tracker();
    assert_eq!(search.target(640).max_evaluations(1_000_000).run().unwrap().cost(), 640);
}

#[test]
fn the_smallest_instances_are_solved() {
    let line = [[0.0, 0.0], [5.0, 0.0], [2.0, 0.0], [9.0, 0.0]];
    for (size, length) in [(1, 0), (2, 10), (3, 10), (4, 18)] {
        let tsp = Tsp::from_coordinates(&line[..size]).unwrap();
        assert_eq!(tsp.search(Hybrid::default()).seed(1).run().unwrap().cost(), length);
    }
    let qap = Qap::from_matrices(&[[6]], &[[7]]).unwrap();
    assert_eq!(qap.search(Hybrid::default()).seed(1).run().unwrap().cost(), 42);
}

#[test]
fn a_chain_of_facilities_is_laid_along_a_road() {
    let matrix = |entry: fn(i64) -> i64| -> Vec<Vec<i64>> {
        (0..8).map(|a| (0..8).map(|b| entry(b - a)).collect()).collect()
    };
    let qap = Qap::from_matrices(&matrix(|gap| (gap == 1).into()), &matrix(i64::abs)).unwrap();
    let search = qap.search(Hybrid::default()).seed(1).check_tracker();
    assert_eq!(search.target(7).max_evaluations(1_000_000).run().unwrap().cost(), 7);
}

/// Each of these makes a careless neighbour search or greedy start quadratic, or its tour long.
#[test]
fn crowded_cities_get_a_short_start() {
    const SIZE: usize = 6000;
    let rng = &mut Rng::new(1);
    let on_ring = |city: usize| {
        let (sin, cos) = (std::f64::consts::TAU * city as f64 / SIZE as f64).sin_cos();
        if city.is_multiple_of(2) { [1e6 * cos, 1e6 * sin] } else { [0.0, 0.0] }
    };
    let shapes: [(Vec<_>, f64); 4] = [
        (vec![[7.0, 7.0]; SIZE], 0.0),
        (random_cities(SIZE, 10, rng), 100.0),
        ((0..SIZE).map(|city| [0.0, (city * 7 % SIZE) as f64]).collect(), 2.0 * SIZE as f64),
        ((0..SIZE).map(on_ring).collect(), 8.29e6),
    ];
    for (coordinates, about_shortest) in shapes {
        let tsp = Tsp::from_coordinates(&coordinates).unwrap();
        let tour = tsp.construct(&tsp.space(), rng).unwrap();
        assert_eq!(tsp.space().fault(&tour), None);
        let length = tsp.length(&tour) as f64;
        assert!(length <= 1.5 * about_shortest, "{length} against {about_shortest}");
    }
}
