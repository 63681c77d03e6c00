//! What may be cloned, printed and sent.

use std::fmt::Debug;

use microbat::prelude::*;
use microbat::problems::{qap::Qap, queens::Queens, sudoku::Sudoku, tsp::Tsp};
use microbat::{AskTell, Error, Run, SearchError};

const fn plain_data<T: Clone + Debug + Send + Sync + 'static>() {}
const fn error<T: std::error::Error + Send + Sync + 'static>() {}
const fn movable<T: Debug + Send>() {}

const _: () = {
    plain_data::<(Hybrid, BatAlgorithm, GeneticAlgorithm, MembranePso, Islands<Hybrid>)>();
    plain_data::<(SimulatedAnnealing, TabuSearch, AntColony, RandomSearch)>();
    plain_data::<(PermutationSpace, BitstringSpace, IntegerSpace, RealSpace, SubsetSpace)>();
    plain_data::<(PinnedSpace, Queens, Sudoku, Tsp, Qap)>();
    plain_data::<(Outcome<[usize], f64>, Solution<[usize], f64>, StopReason, Cancel, Rng)>();
    error::<Error>();
    error::<SearchError<[usize], f64>>();
    movable::<Run<Queens, PermutationSpace, Hybrid>>();
    movable::<AskTell<f64, RealSpace, Hybrid>>();
};

#[test]
fn a_search_can_move_to_another_thread() {
    let search = Search::new(
        microbat::problems::queens::attacks,
        PermutationSpace::new(5),
        Hybrid::default(),
    );
    let outcome = std::thread::spawn(move || search.seed(1).run()).join().unwrap();
    assert_eq!(outcome.unwrap().cost(), 0);
}
