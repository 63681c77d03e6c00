//! The ready-made problems and their readers.

use microbat::prelude::*;
use microbat::problems::minesweeper::Minesweeper;
use microbat::problems::qap::Qap;
use microbat::problems::queens::{self, AffineClasses, Board};
use microbat::problems::sudoku::{BoxSpace, Sudoku, SudokuSpace, clashes, empty_cells};
use microbat::problems::tsp::Tsp;

/// The cost of `point`, which must be in the problem's space.
fn cost<P: Problem>(problem: &P, point: &<P::Space as SearchSpace>::Point) -> P::Output {
    assert_eq!(problem.space().fault(point), None);
    problem.evaluate(point)
}

#[test]
fn queens() -> microbat::Result<()> {
    let board = queens::closed_form(8)?;
    assert_eq!((queens::attacking_pairs(&board), queens::non_attacking_pairs(&board)), (0, 28));
    assert_eq!(queens::fitness(&board), 32.0);
    assert!(Board::new(&board).to_string().lines().count() >= 8);
    let classes = AffineClasses::new(3)?;
    assert_eq!(classes.rule(1), Some(195));
    assert!(classes.solutions().iter().all(|board| queens::attacks(board) == 0));
    Ok(())
}

#[test]
fn sudoku() -> microbat::Result<()> {
    let puzzle: Sudoku = "1... ..2. .3.. ...4".parse()?;
    assert_eq!((puzzle.order(), &puzzle.cells()[..2]), (2, &[1, 0][..]));
    assert_eq!(
        Sudoku::parse_all(&puzzle.to_string())?,
        [Sudoku::from_cells(puzzle.cells().to_vec())?]
    );

    let outcome = puzzle.search(RandomSearch::default()).seed(1).run()?;
    let grid: Sudoku = puzzle.fill(outcome.best());
    assert!(grid.is_solved() && puzzle.deduce().is_some());
    assert_eq!((clashes(grid.cells()), empty_cells(grid.cells())), (0, 0));
    assert_eq!(BoxSpace::new(&puzzle).fault(grid.cells()), None);
    assert_eq!(SudokuSpace::new(&puzzle).deterministic_phase(false).fault(grid.cells()), None);
    Ok(())
}

#[test]
fn tours() -> microbat::Result<()> {
    let text = "TYPE: TSP\nDIMENSION: 3\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n\
                1 0 0\n2 3 0\n3 0 4\nEOF\n";
    let read = Tsp::from_tsplib(text)?.greedy_start(false).suggestions(false);
    let drawn = Tsp::from_coordinates(&read.coordinates().unwrap())?;
    for tsp in [read, drawn, Tsp::from_matrix(&[[0, 3, 4], [3, 0, 5], [4, 5, 0]])?] {
        assert_eq!((tsp.size(), tsp.distance(1, 2), tsp.length(&[0, 1, 2])), (3, 5, 12));
        assert_eq!(cost(&tsp, &[2, 1, 0]), 12_i64);
    }
    assert!(matches!(Tsp::from_tsplib("nonsense"), Err(microbat::Error::Parse { .. })));
    Ok(())
}

#[test]
fn assignments() -> microbat::Result<()> {
    let read = Qap::from_qaplib("2\n0 1\n2 0\n0 5\n7 0\n")?;
    for qap in [read, Qap::from_matrices(&[[0, 1], [2, 0]], &[[0, 5], [7, 0]])?] {
        assert_eq!((qap.size(), qap.cost(&[0, 1]), cost(&qap, &[1, 0])), (2, 19, 17_i64));
    }
    Ok(())
}

#[test]
fn minesweeper() -> microbat::Result<()> {
    let board = Minesweeper::new(&[[None, None, None], [Some(1), Some(2), Some(1)]], 2)?;
    assert_eq!(cost(&board, &[true, false, true]), 0);
    assert_eq!(board.show(&[true, false, true]), "* . *\n1 2 1");
    let dealt = Minesweeper::generate(5, 4, 3, 6, &mut Rng::new(1))?;
    assert_eq!((dealt.rows().len(), dealt.mines()), (4, 3));
    Ok(())
}
