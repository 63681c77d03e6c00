//! Problems on subsets of a fixed size.

use super::super::Problem;
use super::super::generate::Draws;
use super::bump;

/// The side of a square region, in parcels.
const REGION: usize = 20;
const SPECIES: usize = 16;
/// How many animals of each species a reserve should hold.
const VIABLE: i32 = 600;
/// The price of fencing one side of a parcel.
const FENCE: i32 = 15;

/// A parcel of land.
#[derive(Clone)]
struct Parcel {
    price: i32,
    animals: [i32; SPECIES],
}

/// The price of the land and its fence, and 2 for each animal that a species lacks.
fn reserve_cost(parcels: &[Parcel], chosen: &[usize]) -> i32 {
    let (mut price, mut animals) = (0, [0; SPECIES]);
    let mut rows = [0_u32; REGION];
    for &index in chosen {
        price += parcels[index].price;
        for (total, here) in animals.iter_mut().zip(parcels[index].animals) {
            *total += here;
        }
        rows[index / REGION] |= 1 << (index % REGION);
    }
    let beside: u32 = rows.iter().map(|row| (row & row >> 1).count_ones()).sum();
    let above: u32 = rows.windows(2).map(|pair| (pair[0] & pair[1]).count_ones()).sum();
    let open_sides = 4 * chosen.len() as i32 - 2 * (beside + above) as i32;
    let lacking: i32 = animals.iter().map(|total| (VIABLE - total).max(0)).sum();
    price + FENCE * open_sides + 2 * lacking
}

/// The parcels of a nature reserve, which should be cheap, compact and a home to every species.
pub fn reserve(chosen: usize) -> Problem {
    let mut draws = Draws::new(2815);
    let habitats = draws.places(SPECIES);
    let spacing = 1000.0 / REGION as f64;
    let mut parcels = Vec::new();
    for (index, price) in draws.integers(REGION * REGION, 5..=60).into_iter().enumerate() {
        let place = [spacing * (index / REGION) as f64, spacing * (index % REGION) as f64];
        let mut animals = [0; SPECIES];
        for (count, &habitat) in animals.iter_mut().zip(&habitats) {
            *count = (bump(place, habitat, 110.0) * draws.real(20.0..=140.0)) as i32;
        }
        parcels.push(Parcel { price, animals });
    }
    let count = parcels.len();
    let cost = move |chosen: &[usize]| f64::from(reserve_cost(&parcels, chosen));
    Problem::subset(format!("reserve-{count}x{chosen}"), (count, chosen), cost)
}

/// Baselines that differ by less than about this length measure the same thing.
const RESOLUTION: i32 = 70;
/// The most cells by which two pads can differ, east to west or north to south.
const REACH: i32 = 15;
const PLANE_SIDE: usize = 2 * REACH as usize + 1;

/// The cell of the plane in which the baseline between two pads falls. A baseline and its reverse
/// share a cell.
fn baseline_cell(a: [f64; 2], b: [f64; 2]) -> u16 {
    let cells = |axis: usize| ((a[axis] - b[axis]) / f64::from(RESOLUTION)).round() as i32;
    let (east, north) = (cells(0), cells(1)).max((-cells(0), -cells(1)));
    (east * PLANE_SIDE as i32 + north + REACH) as u16
}

/// For each pad, the cell of its baseline with each pad.
fn baseline_cells(pads: &[[f64; 2]]) -> Vec<Vec<u16>> {
    let from = |a| pads.iter().map(|&b| baseline_cell(a, b)).collect();
    pads.iter().copied().map(from).collect()
}

/// How many different cells the baselines between the chosen pads fall in.
fn cells_measured(cells: &[Vec<u16>], chosen: &[usize]) -> u32 {
    let mut is_measured = [false; (REACH as usize + 1) * PLANE_SIDE];
    for (place, &pad) in chosen.iter().enumerate() {
        let from_pad = &cells[pad];
        for &other in &chosen[..place] {
            is_measured[usize::from(from_pad[other])] = true;
        }
    }
    is_measured.into_iter().map(u32::from).sum()
}

/// The pads on which a radio telescope's dishes stand: the different baselines that it measures,
/// which are maximised.
pub fn interferometer(pads: usize, dishes: usize) -> Problem {
    let cells = baseline_cells(&Draws::new(2816).places(pads));
    let measured = move |chosen: &[usize]| f64::from(cells_measured(&cells, chosen));
    Problem::subset(format!("baselines-{pads}x{dishes}"), (pads, dishes), measured).maximize()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parcels_that_touch_share_a_fence() {
        let mut animals = [VIABLE; SPECIES];
        animals[0] = VIABLE / 3 - 1;
        let parcels = vec![Parcel { price: 7, animals }; REGION * REGION];
        assert_eq!(reserve_cost(&parcels, &[0, 1, REGION]), 21 + 8 * FENCE + 2 * 3);
        assert_eq!(reserve_cost(&parcels, &[0, REGION - 1, REGION + 1]), 21 + 12 * FENCE + 2 * 3);
    }

    #[test]
    fn evenly_spaced_dishes_repeat_a_baseline() {
        let cells = baseline_cells(&[[70.0, 0.0], [0.0, 0.0], [140.0, 0.0], [210.0, 0.0]]);
        assert_eq!(cells_measured(&cells, &[0, 1, 2]), 2);
        assert_eq!(cells_measured(&cells, &[0, 1, 3]), 3);
    }
}
