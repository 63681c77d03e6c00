//! Problems on bits.

use microbat::Constrained;

use super::super::Problem;
use super::super::generate::{Draws, constrained};
use super::bump;

/// The side of a maze or a halftone, so that a row fits a `u16`.
const SIDE: usize = 16;

/// A word for each row of a maze, between two empty ones.
type Rows = [u16; SIDE + 2];

/// The steps to the farthest floor that can be reached from the entrance, which is in the middle.
fn longest_walk(is_floor: &[bool]) -> u32 {
    let mut unseen = Rows::default();
    for (row, cells) in is_floor.chunks(SIDE).enumerate() {
        for (column, &cell) in cells.iter().enumerate() {
            unseen[row + 1] |= u16::from(cell) << column;
        }
    }
    let mut front = Rows::default();
    front[SIDE / 2 + 1] = 1 << (SIDE / 2);
    let mut steps = 0;
    loop {
        let mut next = Rows::default();
        for row in 1..SIDE + 1 {
            unseen[row] &= !front[row];
            let beside = front[row] << 1 | front[row] >> 1;
            next[row] = (beside | front[row - 1] | front[row + 1]) & unseen[row];
        }
        if next == Rows::default() {
            return steps;
        }
        front = next;
        steps += 1;
    }
}

/// Floor or wall for each cell of a game's level: the length of the shortest walk to the farthest
/// cell, which is maximised.
pub fn maze() -> Problem {
    let steps = |is_floor: &[bool]| f64::from(longest_walk(is_floor));
    Problem::bits(format!("maze-{SIDE}x{SIDE}"), SIDE * SIDE, steps).maximize()
}

/// The grey, from 0 to 256, that should be seen at each dot that is not on the rim.
type Picture = [[i32; SIDE - 2]; SIDE - 2];

/// The squared difference between a picture and the dots, which the eye blurs by weights of 1, 2
/// and 1 in each direction.
fn seen_error(picture: &Picture, dots: &[bool]) -> i32 {
    let mut smeared = [[0; SIDE - 2]; SIDE];
    for (smeared, row) in smeared.iter_mut().zip(dots.chunks(SIDE)) {
        for (ink, three) in smeared.iter_mut().zip(row.windows(3)) {
            *ink = i32::from(three[0]) + 2 * i32::from(three[1]) + i32::from(three[2]);
        }
    }
    let mut error = 0;
    for (greys, three) in picture.iter().zip(smeared.windows(3)) {
        for (column, grey) in greys.iter().enumerate() {
            let seen = 16 * (three[0][column] + 2 * three[1][column] + three[2][column]);
            error += (seen - grey).pow(2);
        }
    }
    error
}

/// Ink or none for each dot of a print: how far it looks from a grey picture.
pub fn halftone() -> Problem {
    let blots = Draws::new(2805).places(4);
    let spacing = 1000.0 / (SIDE - 2) as f64;
    let mut picture = Picture::default();
    for (row, greys) in picture.iter_mut().enumerate() {
        for (column, grey) in greys.iter_mut().enumerate() {
            let place = [spacing * row as f64, spacing * column as f64];
            let darkness: f64 = blots.iter().map(|&blot| bump(place, blot, 220.0)).sum();
            *grey = ((130.0 * darkness) as i32).min(256);
        }
    }
    let error = move |dots: &[bool]| f64::from(seen_error(&picture, dots));
    Problem::bits(format!("halftone-{SIDE}x{SIDE}"), SIDE * SIDE, error)
}

/// A layer of a neural network.
struct Layer {
    memory: i32,
    time: i32,
}

/// The time spent on computing layers again, and the peak memory. The backward pass holds a whole
/// run of dropped layers, and all the kept layers before it.
fn time_and_peak(layers: &[Layer], kept: &[bool]) -> (i32, i32) {
    let (mut time, mut peak) = (0, 0);
    let (mut stored, mut run) = (0, 0);
    for (layer, &is_kept) in layers.iter().zip(kept) {
        if is_kept {
            stored += layer.memory;
            run = 0;
        } else {
            run += layer.memory;
            time += layer.time;
        }
        peak = peak.max(stored + run);
    }
    (time, peak)
}

/// Whether training keeps the output of each layer: the time spent on computing the others again.
/// There is memory for a fifth of the outputs.
pub fn checkpoints(count: usize) -> Problem {
    let mut draws = Draws::new(2806);
    let mut layers = Vec::new();
    for memory in draws.integers(count, 10..=200) {
        let time = (f64::from(memory) * draws.real(2.0..=8.0)) as i32;
        layers.push(Layer { memory, time });
    }
    let capacity = layers.iter().map(|layer| layer.memory).sum::<i32>() / 5;
    Problem::bits(format!("checkpoints-{count}"), count, move |kept| {
        let (time, peak) = time_and_peak(&layers, kept);
        constrained(time, (peak - capacity).max(0))
    })
}

const TABLE_SIDE: usize = 17;
const SECRETS: usize = 14;
/// The violation of a row or column whose total gives away its only hidden cell.
const GIVEAWAY: i32 = 20;

/// A cell of a table of statistics.
struct Cell {
    row: usize,
    column: usize,
    value: i32,
}

/// What is hidden in a row or a column.
#[derive(Clone, Copy, Default)]
struct Hidden {
    cells: i32,
    sum: i32,
    largest_secret: i32,
}

impl Hidden {
    /// A hidden cell needs another beside it, and no secret may be over half of the hidden sum.
    fn exposure(&self) -> i32 {
        let shortfall = (2 * self.largest_secret - self.sum).max(0);
        shortfall + if self.cells == 1 { GIVEAWAY } else { 0 }
    }
}

/// The sum of the `others` that are hidden, and the exposure of all rows and columns.
fn suppression_cost(secrets: &[Cell], others: &[Cell], hidden: &[bool]) -> Constrained<f64> {
    let mut lines = [Hidden::default(); 2 * TABLE_SIDE];
    for cell in secrets {
        for index in [cell.row, TABLE_SIDE + cell.column] {
            let line = &mut lines[index];
            line.cells += 1;
            line.sum += cell.value;
            line.largest_secret = line.largest_secret.max(cell.value);
        }
    }
    let mut lost = 0;
    for (cell, _) in others.iter().zip(hidden).filter(|&(_, &is_hidden)| is_hidden) {
        lost += cell.value;
        for index in [cell.row, TABLE_SIDE + cell.column] {
            lines[index].cells += 1;
            lines[index].sum += cell.value;
        }
    }
    constrained(lost, lines.iter().map(Hidden::exposure).sum())
}

/// Which further cells to hide in a table with published totals, so that its secret cells cannot
/// be worked out: the sum of those cells.
pub fn suppression() -> Problem {
    let mut draws = Draws::new(2807);
    let count = TABLE_SIDE * TABLE_SIDE;
    let values = draws.integers(count, 5..=100);
    let secret_places = draws.distinct(SECRETS, count);
    let (mut secrets, mut others) = (Vec::new(), Vec::new());
    for (place, value) in values.into_iter().enumerate() {
        let cell = Cell { row: place / TABLE_SIDE, column: place % TABLE_SIDE, value };
        if secret_places.contains(&place) {
            secrets.push(cell);
        } else {
            others.push(cell);
        }
    }
    let name = format!("suppression-{TABLE_SIDE}x{TABLE_SIDE}");
    Problem::bits(name, others.len(), move |hidden| suppression_cost(&secrets, &others, hidden))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_farthest_cell_of_an_open_level_is_a_corner() {
        assert_eq!(longest_walk(&[true; SIDE * SIDE]), 16);
        assert_eq!(longest_walk(&[false; SIDE * SIDE]), 0);
    }

    #[test]
    fn one_dot_on_white_is_seen_in_nine_places() {
        let mut dots = [false; SIDE * SIDE];
        dots[5 * SIDE + 5] = true;
        assert_eq!(seen_error(&Picture::default(), &dots), 64 * 64 + 4 * 32 * 32 + 4 * 16 * 16);
    }

    #[test]
    fn a_kept_layer_splits_a_run_of_dropped_ones() {
        let layers = [5, 1, 3].map(|memory| Layer { memory, time: 10 });
        assert_eq!(time_and_peak(&layers, &[false, false, false]), (30, 9));
        assert_eq!(time_and_peak(&layers, &[false, true, false]), (20, 5));
    }

    #[test]
    fn a_hidden_rectangle_protects_a_secret() {
        let cell = |(row, column, value)| Cell { row, column, value };
        let secrets = [cell((0, 0, 10))];
        let others = [(0, 1, 10), (1, 0, 12), (1, 1, 3)].map(cell);
        assert_eq!(suppression_cost(&secrets, &others, &[true; 3]), constrained(25, 0));
        let exposed = constrained(0, 2 * (10 + GIVEAWAY));
        assert_eq!(suppression_cost(&secrets, &others, &[false; 3]), exposed);
    }
}
