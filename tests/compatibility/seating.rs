//! A seating plan: two tables of four, with friends together and foes apart.

use microbat::prelude::*;

const FRIENDS: [(usize, usize); 5] = [(0, 5), (5, 2), (1, 7), (3, 4), (0, 1)];
const FOES: [(usize, usize); 2] = [(5, 7), (2, 3)];

fn at_one_table(seats: &[usize], pairs: &[(usize, usize)]) -> usize {
    pairs.iter().filter(|&&(a, b)| seats[a] / 4 == seats[b] / 4).count()
}

#[test]
fn foes_sit_apart_even_if_friends_must() -> Result<(), Box<dyn std::error::Error + Send + Sync>> {
    let joy = |seats: &[usize]| {
        Constrained::new(at_one_table(seats, &FRIENDS), at_one_table(seats, &FOES))
    };
    let search = Search::new(joy, PermutationSpace::new(8), Hybrid::default());
    let outcome = search.maximize().seed(1).target(Constrained::feasible(4)).run()?;
    assert!(outcome.is_feasible());
    assert_eq!((outcome.cost().value(), outcome.cost().violation()), (4, 0));
    assert_eq!(outcome.cost().to_string(), "4");
    Ok(())
}
