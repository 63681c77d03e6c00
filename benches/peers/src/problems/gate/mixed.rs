//! Problems on tuples of spaces, both minimised.

use microbat::RealSpace;

use super::super::generate::Draws;
use super::super::{BitsAndReals, Objective, OrderAndIntegers, Problem, genes};

/// A place and a turn for each tile of a square puzzle: the edges whose colours differ. The rim
/// should show colour 0.
pub fn tiles(side: usize) -> Problem {
    let (mut draws, count) = (Draws::new(251), side * side);
    let [tops, lefts] = [(); 2].map(|()| draws.integers(count, 1..=7));
    let cut = |at: usize| {
        let (row, column) = (at / side, at % side);
        let top = |row: usize| if row.is_multiple_of(side) { 0 } else { tops[row * side + column] };
        let left = |column: usize| {
            if column.is_multiple_of(side) { 0 } else { lefts[row * side + column] }
        };
        [top(row), left(column + 1), top(row + 1), left(column)]
    };
    let mut tiles: Vec<[i32; 4]> = draws.order(count).into_iter().map(cut).collect();
    for (tile, turn) in tiles.iter_mut().zip(draws.integers(count, 0..=3)) {
        tile.rotate_right(turn as usize);
    }
    let mismatches = move |(order, turns): &OrderAndIntegers| {
        let (mut above, mut wrong) = ([0; 16], 0);
        for row in order.chunks(side) {
            let mut beside = 0;
            for (&tile, above) in row.iter().zip(&mut above) {
                let edge = |edge: usize| tiles[tile][(edge + turns[tile] as usize) % 4];
                wrong += usize::from(edge(0) != *above) + usize::from(edge(3) != beside);
                (beside, *above) = (edge(1), edge(2));
            }
            wrong += usize::from(beside != 0);
        }
        (wrong + above.iter().filter(|&&colour| colour != 0).count()) as f64
    };
    let space = genes(count, 4).categorical(0..count);
    let name = format!("tiles-{side}x{side}");
    Problem::new(name, count, |f| Objective::OrderAndIntegers(space, f), mismatches).optimum(0.0)
}

/// Wavelengths in nanometres, and the share of each that a colour filter should reflect.
const FILTER: [(f64, f64); 6] =
    [(420.0, 0.0), (470.0, 0.0), (520.0, 0.9), (570.0, 0.9), (620.0, 0.0), (680.0, 0.5)];
const GLASS: f64 = 1.52;

/// The reflectance of glass under layers, each an index and a thickness, from the glass outwards.
fn reflectance(layers: impl Iterator<Item = (f64, f64)>, wavelength: f64) -> f64 {
    // The electric and magnetic fields, as real and imaginary parts.
    let (mut e, mut h) = ([1.0, 0.0], [GLASS, 0.0]);
    for (index, thickness) in layers {
        let (sin, cos) = (std::f64::consts::TAU * index * thickness / wavelength).sin_cos();
        let mix =
            |a: [f64; 2], b: [f64; 2], by: f64| [cos * a[0] - by * b[1], cos * a[1] + by * b[0]];
        (e, h) = (mix(e, h, sin / index), mix(h, e, sin * index));
    }
    let power = |sign: f64| (e[0] + sign * h[0]).powi(2) + (e[1] + sign * h[1]).powi(2);
    power(-1.0) / power(1.0)
}

/// One of two materials and a thickness for each layer of a filter: its squared error in percent.
pub fn coating(layers: usize) -> Problem {
    let error = |(dense, thicknesses): &BitsAndReals| -> f64 {
        let indexes = dense.iter().map(|&dense| if dense { 2.35 } else { 1.38 });
        let stack = indexes.zip(thicknesses.iter().copied());
        let miss = |(wavelength, wanted)| 100.0 * (reflectance(stack.clone(), wavelength) - wanted);
        FILTER.map(miss).iter().map(|miss: &f64| miss * miss).sum()
    };
    let space = RealSpace::new(vec![10.0..=200.0; layers]);
    Problem::new(format!("coating-{layers}"), layers, |f| Objective::BitsAndReals(space, f), error)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_puzzle_has_a_solution() {
        let mut draws = Draws::new(251);
        let (_colours, homes) = (draws.integers(18, 1..=7), draws.order(9));
        let turns = draws.integers(9, 0..=3).into_iter().map(i64::from).collect();
        let mut point = (Vec::from_iter(0..9), turns);
        let Objective::OrderAndIntegers(_, f) = tiles(3).objective else { panic!("another space") };
        assert!(f(&point).value() > 0.0);
        point.0.sort_by_key(|&tile| homes[tile]);
        assert_eq!(f(&point).value(), 0.0);
    }

    #[test]
    fn a_quarter_wave_of_the_right_index_cancels_the_reflection_of_glass() {
        let index = GLASS.sqrt();
        assert!((reflectance([].into_iter(), 500.0) - 0.0426).abs() < 1e-4);
        assert!(reflectance([(index, 125.0 / index)].into_iter(), 500.0) < 1e-12);
    }
}
