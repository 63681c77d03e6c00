use super::*;
use crate::{Hybrid, SearchSpace, StopReason};

/// Reads the printed board back, and shares no code with the cost.
fn is_consistent(text: &str, mines: usize) -> bool {
    let rows: Vec<Vec<_>> = text.lines().map(|row| row.split(' ').collect()).collect();
    let cells = || (0..rows.len()).flat_map(|y| (0..rows[0].len()).map(move |x| (y, x)));
    let found: Vec<_> = cells().filter(|&(y, x)| rows[y][x] == "*").collect();
    let beside =
        |y, x| found.iter().filter(|(b, a)| b.abs_diff(y) <= 1 && a.abs_diff(x) <= 1).count();
    found.len() == mines
        && cells().all(|(y, x)| rows[y][x].parse().ok().is_none_or(|n: usize| n == beside(y, x)))
}

#[test]
fn the_cost_is_zero_for_exactly_the_consistent_layouts() {
    for seed in 0..10 {
        let board = Minesweeper::generate(5, 3, 4, 6, &mut Rng::new(seed)).unwrap();
        let layouts =
            (0..1 << 9).map(|bits| Vec::from_iter((0..9).map(|bit| bits >> bit & 1 == 1)));
        let (solved, others): (Vec<_>, _) = layouts.partition(|layout| board.evaluate(layout) == 0);
        assert!(
            !solved.is_empty() && solved.iter().all(|layout| is_consistent(&board.show(layout), 4))
        );
        assert!(!others.iter().any(|layout| is_consistent(&board.show(layout), 4)));
    }
}

#[test]
fn the_tracker_follows_any_walk() {
    let mut rng = Rng::new(0);
    for (width, height, mines, revealed) in
        [(9, 7, 15, 30), (1, 9, 3, 4), (3, 3, 8, 1), (2, 2, 1, 0)]
    {
        let board = Minesweeper::generate(width, height, mines, revealed, &mut rng).unwrap();
        let (space, mut tracker, mut step) =
            (board.space(), board.tracker().unwrap(), crate::Flips::default());
        let mut layout = space.sample(&mut rng);
        tracker.reset(&layout);
        for _ in 0..3_000 {
            step.set((0..rng.below(5)).map(|_| rng.below(layout.len())));
            if rng.chance(0.8) {
                let unmet = board.clues.iter().any(|clue| clue.excess(&layout) != 0);
                assert_eq!(tracker.suggest(&layout, &mut step, &mut rng), unmet);
            }
            let priced = tracker.peek(&layout, &board.evaluate(&layout), &step);
            if rng.chance(0.5) {
                tracker.commit(&layout, &step);
                space.apply(&mut layout, &mut step);
                assert_eq!(priced, Some(board.evaluate(&layout)));
            }
        }
    }
}

#[test]
fn expert_boards_are_solved() {
    for seed in 0..3 {
        let board = Minesweeper::generate(30, 16, 99, 240, &mut Rng::new(seed)).unwrap();
        assert_eq!(board.show(&[]).matches('?').count(), 240);
        let outcome =
            board.search(Hybrid::default()).seed(1).max_evaluations(5_000_000).run().unwrap();
        assert!(is_consistent(&board.show(outcome.best()), 99));
    }
}

#[test]
fn an_impossible_board_ends_unsolved() {
    let board = Minesweeper::new(&[[Some(0), None, Some(1)]], 1).unwrap();
    let outcome = board.search(Hybrid::default()).seed(1).run().unwrap();
    assert_eq!((outcome.cost(), outcome.stop_reason()), (2, StopReason::Stalled));
}

#[test]
fn a_bad_board_is_refused_with_its_fault() {
    let new = |rows: &[&[Option<u8>]], mines| Minesweeper::new(rows, mines);
    let generate = |side, mines, revealed| {
        Minesweeper::generate(side, side, mines, revealed, &mut Rng::new(0))
    };
    for (board, fault) in [
        (new(&[], 0), "`size` is 0 x 0"),
        (new(&[&[None], &[]], 0), "0 cells long in row 1"),
        (new(&[&[None, Some(255)]], 1), "255 in row 0, column 1"),
        (new(&[&[None]], 2), "at most the 1 hidden cells"),
        (generate(usize::MAX, 0, 0), "from 1 to 1000000 cells"),
        (generate(3, 10, 0), "`mines` is 10"),
        (generate(3, 5, 5), "`revealed` is 5"),
    ] {
        let message = board.unwrap_err().to_string();
        assert!(message.contains(fault), "{message}");
    }
}
