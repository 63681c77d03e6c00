//! Finds mines that agree with a generated board, or measures how often that succeeds in time.
//!
//! `cargo run --release --example minesweeper -- --boards 100`

mod support;

use std::process::ExitCode;
use std::time::Duration;

use clap::Parser;
use microbat::Failure;
use microbat::prelude::*;
use microbat::problems::minesweeper::Minesweeper;
use support::flags::{Cores, seconds};
use support::output;

fn attempt(args: &Args, seed: u64) -> microbat::Result<(Minesweeper, Outcome<[bool], usize>)> {
    let revealed = args.revealed.unwrap_or(args.width.saturating_mul(args.height) / 2);
    let board =
        Minesweeper::generate(args.width, args.height, args.mines, revealed, &mut Rng::new(seed))?;
    let search = board.search(Hybrid::default()).seed(seed).time_limit(args.time_limit);
    let outcome = args.cores.apply(search).run()?;
    Ok((board, outcome))
}

/// Counts the mines around each number again, and shares no code with the search.
fn is_consistent(board: &Minesweeper, layout: &[bool]) -> bool {
    let mut bits = layout.iter();
    let mut is_mine = |cell: &Option<u8>| cell.is_none() && bits.next() == Some(&true);
    let mines =
        Vec::from_iter(board.rows().map(|row| Vec::from_iter(row.iter().map(&mut is_mine))));
    let around = |y: usize, x: usize| {
        let rows = mines.iter().take(y + 2).skip(y.saturating_sub(1));
        rows.flat_map(|row| row.iter().take(x + 2).skip(x.saturating_sub(1)))
            .filter(|&&mine| mine)
            .count()
    };
    mines.iter().flatten().filter(|&&mine| mine).count() == board.mines()
        && board.rows().enumerate().all(|(y, row)| {
            row.iter()
                .enumerate()
                .all(|(x, cell)| cell.is_none_or(|n| usize::from(n) == around(y, x)))
        })
}

/// Finds mines that agree with a partly revealed board; by default an expert one.
#[derive(Parser)]
struct Args {
    /// The cells in a row
    #[arg(long, default_value_t = 30)]
    width: usize,
    /// The number of rows
    #[arg(long, default_value_t = 16)]
    height: usize,
    /// The number of mines
    #[arg(long, default_value_t = 99)]
    mines: usize,
    /// How many cells show their number [default: half of them]
    #[arg(long)]
    revealed: Option<usize>,
    /// The seed of the first board and its search
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// The seconds allowed for a board
    #[arg(long, value_name = "SECONDS", default_value = "1", value_parser = seconds)]
    time_limit: Duration,
    /// Try this many boards, and print a summary instead of a layout
    #[arg(long, value_parser = clap::value_parser!(u64).range(1..))]
    boards: Option<u64>,
    #[command(flatten)]
    cores: Cores,
}

fn solve(args: &Args) -> Result<String, Failure> {
    let (board, outcome) = attempt(args, args.seed)?;
    if !is_consistent(&board, outcome.best()) {
        return Err(format!("no consistent layout was found in time\n{outcome}").into());
    }
    Ok(format!("{}\n\n{outcome}\nrecount      consistent", board.show(outcome.best())))
}

fn measure(args: &Args, boards: u64) -> Result<String, Failure> {
    let (mut solved, mut times) = (0, Vec::new());
    for index in 0..boards {
        let (board, outcome) = attempt(args, args.seed.wrapping_add(index))?;
        solved += u64::from(
            is_consistent(&board, outcome.best()) && outcome.elapsed() <= args.time_limit,
        );
        times.push(outcome.elapsed());
    }
    times.sort_unstable();
    let (limit, median, slowest) =
        (args.time_limit, times[times.len() / 2], times[times.len() - 1]);
    Ok(format!(
        "{solved} of {boards} boards solved within {limit:?} each; median {median:.2?}, slowest {slowest:.2?}"
    ))
}

fn main() -> ExitCode {
    let args = Args::parse();
    output::finish(args.boards.map_or_else(|| solve(&args), |boards| measure(&args, boards)))
}
