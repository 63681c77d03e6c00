//! Chip layouts on users' spaces, both minimised.

use microbat::Rng;

use super::super::generate::Draws;
use super::super::user_space::Kind;
use super::super::{Problem, UserSpace};

fn shuffled(size: usize, rng: &mut Rng) -> impl Iterator<Item = usize> + use<> {
    let mut order: Vec<usize> = (0..size).collect();
    rng.shuffle(&mut order);
    order.into_iter()
}

/// Two blocks trade their ranks in each of these sequences.
fn trade<const BLOCKS: usize>(point: &mut [usize], sequences: &[usize], rng: &mut Rng) {
    let (a, b) = rng.pair(BLOCKS);
    sequences.iter().for_each(|sequence| point.swap(sequence * BLOCKS + a, sequence * BLOCKS + b));
}

/// The area around blocks packed by a sequence pair. A point holds each block's rank in the first
/// sequence, then in the second, then whether it is turned. A block that is earlier in both lies to
/// the left, and one that is earlier in the first alone lies below.
pub fn floorplan<const BLOCKS: usize>() -> Problem {
    let kinds: [Kind; 4] = [
        ("swap in the first", |point, rng| trade::<BLOCKS>(point, &[0], rng)),
        ("swap in the second", |point, rng| trade::<BLOCKS>(point, &[1], rng)),
        ("swap in both", |point, rng| trade::<BLOCKS>(point, &[0, 1], rng)),
        ("turn", |point, rng| point[2 * BLOCKS + rng.below(BLOCKS)] ^= 1),
    ];
    let space = UserSpace::new(&kinds, |rng| {
        shuffled(BLOCKS, rng).chain(shuffled(BLOCKS, rng)).chain([0; BLOCKS]).collect()
    });
    let sides = Draws::new(121).integers(2 * BLOCKS, 10..=80);
    Problem::user(format!("floorplan-{BLOCKS}"), space, move |point| {
        let mut first = [0; BLOCKS];
        (0..BLOCKS).for_each(|block| first[point[block]] = block);
        // The far edges of the blocks placed so far, by their rank in the second sequence.
        let (mut rights, mut tops) = ([0; BLOCKS], [0; BLOCKS]);
        let furthest = |edges: &[i32]| edges.iter().copied().fold(0, i32::max);
        for block in first {
            let (rank, turned) = (point[BLOCKS + block], point[2 * BLOCKS + block]);
            rights[rank] = furthest(&rights[..rank]) + sides[2 * block + turned];
            tops[rank] = furthest(&tops[rank..]) + sides[2 * block + 1 - turned];
        }
        f64::from(furthest(&rights) * furthest(&tops))
    })
}

/// The length of the wires between cells on a square grid. A point holds each cell's slot, then
/// whether it is mirrored, which moves its pins by a hundredth of a slot and so barely matters.
pub fn placement<const SIDE: usize>() -> Problem {
    let cells = SIDE * SIDE;
    let kinds: [Kind; 3] = [
        ("swap any", |point, rng| {
            let (a, b) = rng.pair(SIDE * SIDE);
            point.swap(a, b);
        }),
        ("swap neighbours", |point, rng| {
            let cell = rng.below(SIDE * SIDE);
            let beside = point[cell] + if rng.chance(0.5) { 1 } else { SIDE };
            if let Some(other) = point[..SIDE * SIDE].iter().position(|&slot| slot == beside) {
                point.swap(cell, other);
            }
        }),
        ("mirror", |point, rng| point[SIDE * SIDE + rng.below(SIDE * SIDE)] ^= 1),
    ];
    let space =
        UserSpace::new(&kinds, move |rng| shuffled(cells, rng).chain(vec![0; cells]).collect());
    let wires = Draws::new(122).edges(2 * cells, cells);
    Problem::user(format!("placement-{SIDE}x{SIDE}"), space, move |point| {
        // A wire leaves by one side of a cell, and enters the next by the other.
        let pin = |cell: usize, side: usize| {
            (100 * (point[cell] % SIDE) + (point[cells + cell] ^ side), 100 * (point[cell] / SIDE))
        };
        let length = |&(from, to): &(usize, usize)| {
            let (from, to) = (pin(from, 1), pin(to, 0));
            from.0.abs_diff(to.0) + from.1.abs_diff(to.1)
        };
        wires.iter().map(length).sum::<usize>() as f64
    })
}

#[cfg(test)]
mod tests {
    use super::super::super::generate::tests::order_value;
    use super::*;

    #[test]
    fn two_blocks_lie_beside_or_above_each_other() {
        let [w0, h0, w1, h1] = Draws::new(121).integers(4, 10..=80)[..] else { unreachable!() };
        let area = |point: [usize; 6]| order_value(&floorplan::<2>(), &point) as i32;
        assert_eq!(area([0, 1, 0, 1, 0, 0]), (w0 + w1) * h0.max(h1));
        assert_eq!(area([0, 1, 1, 0, 0, 1]), w0.max(h1) * (h0 + w1));
    }

    #[test]
    fn mirroring_a_cell_barely_changes_its_wires() {
        // All six wires of four cells: four sides of the square, and two diagonals.
        let length = |mirrored| order_value(&placement::<2>(), &[0, 1, 2, 3, mirrored, 0, 0, 0]);
        assert_eq!((length(0), length(1)), (800.0, 801.0));
    }
}
