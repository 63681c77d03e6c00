//! Problems on labels, which have no order.

use microbat::Constrained;

use super::super::Problem;
use super::super::generate::{Draws, constrained};
use super::square;

const SIN_60: f64 = 0.866_025_403_784_438_6;
/// For plies at 0, 90, ±45, ±30 and ±60 degrees: the cosine and sine of twice the angle, and of
/// four times the angle.
const PLIES: [[f64; 4]; 8] = [
    [1.0, 0.0, 1.0, 0.0],
    [-1.0, 0.0, 1.0, 0.0],
    [0.0, 1.0, -1.0, 0.0],
    [0.0, -1.0, -1.0, 0.0],
    [0.5, SIN_60, -0.5, SIN_60],
    [0.5, -SIN_60, -0.5, -SIN_60],
    [-0.5, SIN_60, -0.5, -SIN_60],
    [-0.5, -SIN_60, -0.5, SIN_60],
];

/// The lamination parameters of a stack: four each for stretching, coupling and bending.
fn lamination(stack: &[i64]) -> [[f64; 4]; 3] {
    let thickness = 2.0 / stack.len() as f64;
    let mut parameters = [[0.0; 4]; 3];
    for (place, &ply) in stack.iter().enumerate() {
        let bottom = thickness * place as f64 - 1.0;
        let top = bottom + thickness;
        let weights =
            [thickness, square(top) - square(bottom), top * square(top) - bottom * square(bottom)];
        for (sums, weight) in parameters.iter_mut().zip(weights) {
            for (sum, term) in sums.iter_mut().zip(PLIES[ply as usize]) {
                *sum += 0.5 * weight * term;
            }
        }
    }
    parameters
}

/// A direction for each ply of a composite panel: the squared distance of its stiffness from that
/// of a hidden stack, which has four times the plies and stiff skins.
pub fn laminate(plies: usize) -> Problem {
    let drawn = Draws::new(2812).integers(4 * plies, 0..=7);
    let mut hidden: Vec<i64> = drawn.into_iter().map(i64::from).collect();
    for depth in (0..plies).step_by(2) {
        hidden[depth] = 0;
        hidden[4 * plies - 1 - depth] = 0;
    }
    let wanted = lamination(&hidden);
    let error = move |stack: &[i64]| -> f64 {
        let found = lamination(stack);
        let pairs = found.as_flattened().iter().zip(wanted.as_flattened());
        pairs.map(|(found, wanted)| square(100.0 * (found - wanted))).sum()
    };
    Problem::labels(format!("laminate-{plies}"), (plies, PLIES.len()), error)
}

const CROPS: usize = 7;
const YEARS: usize = 6;

/// A farm, whose plan repeats when its years are over.
struct Farm {
    /// The usual harvest of each crop on each field.
    harvests: Vec<[i32; CROPS]>,
    /// The percentage of the usual harvest, by the crop of the year before and then by the crop.
    after: [[i32; CROPS]; CROPS],
    prices: [i32; CROPS],
    /// How much of each crop must be delivered in every year.
    contracts: [i32; CROPS],
}

impl Farm {
    /// The income of a plan, which lists the crops field by field, and the shortfall of its
    /// deliveries. A crop that returns after only two years loses a fifth to disease.
    fn income(&self, plan: &[i64]) -> Constrained<f64> {
        let mut barns = [[0; CROPS]; YEARS];
        for (usual, rotation) in self.harvests.iter().zip(plan.chunks(YEARS)) {
            let (mut older, mut last) = (rotation[YEARS - 2], rotation[YEARS - 1]);
            for (barn, &label) in barns.iter_mut().zip(rotation) {
                let crop = label as usize;
                let fifths = if label == older { 4 } else { 5 };
                barn[crop] += usual[crop] * self.after[last as usize][crop] * fifths / 500;
                (older, last) = (last, label);
            }
        }
        let (mut income, mut shortfall) = (0, 0);
        for barn in barns {
            for (crop, harvest) in barn.into_iter().enumerate() {
                income += self.prices[crop] * harvest;
                shortfall += (self.contracts[crop] - harvest).max(0);
            }
        }
        constrained(income, shortfall)
    }
}

/// A crop for each field and year: a farm's income, which is maximised. It must meet its contracts.
pub fn crop_rotation(fields: usize) -> Problem {
    let mut draws = Draws::new(2813);
    let mut harvests = Vec::new();
    for area in draws.integers(fields, 4..=20) {
        harvests.push([(); CROPS].map(|()| (f64::from(area) * draws.real(6.0..=14.0)) as i32));
    }
    let mut after = [[0; CROPS]; CROPS];
    for (crop, percentages) in after.iter_mut().enumerate() {
        percentages.copy_from_slice(&draws.integers(CROPS, 75..=120));
        percentages[crop] = 60;
    }
    let even_share = harvests.as_flattened().iter().sum::<i32>() / (CROPS * CROPS) as i32;
    let contracts = [(); CROPS].map(|()| (f64::from(even_share) * draws.real(0.6..=1.1)) as i32);
    let farm = Farm { harvests, after, prices: [3, 4, 5, 6, 8, 10, 13], contracts };
    let name = format!("crops-{fields}x{YEARS}");
    Problem::labels(name, (fields * YEARS, CROPS), move |plan| farm.income(plan)).maximize()
}

/// The side of a forager's world, whose edges wrap around.
const WORLD: usize = 32;
/// East, south, west and north, as steps in the row and the column.
const HEADINGS: [(usize, usize); 4] = [(0, 1), (1, 0), (0, WORLD - 1), (WORLD - 1, 0)];
/// A forager can go ahead, turn right or turn left.
const ACTIONS: usize = 3;

/// A word for each row of the world, with a bit for each cell that has food.
type Food = [u32; WORLD];

fn ahead((row, column): (usize, usize), heading: usize) -> (usize, usize) {
    let (down, right) = HEADINGS[heading];
    ((row + down) % WORLD, (column + right) % WORLD)
}

/// The food that a state machine eats. Each state has a rule for no food ahead and one for food,
/// and a rule is the next state times [`ACTIONS`], plus the action.
fn eaten(mut food: Food, rules: &[i64], steps: usize) -> u32 {
    let (mut place, mut heading, mut state, mut meals) = ((0, 0), 0, 0, 0);
    for _ in 0..steps {
        let (row, column) = ahead(place, heading);
        let seen = food[row] >> column & 1;
        let rule = rules[2 * state + seen as usize] as usize;
        state = rule / ACTIONS;
        match rule % ACTIONS {
            0 => {
                place = (row, column);
                food[row] &= !(1 << column);
                meals += seen;
            }
            1 => heading = (heading + 1) % 4,
            _ => heading = (heading + 3) % 4,
        }
    }
    meals
}

/// The rules of a robot's state machine: the food that it finds along a winding trail with gaps,
/// which is maximised.
pub fn forager(states: usize) -> Problem {
    let mut draws = Draws::new(2814);
    let (mut food, mut place, mut heading) = (Food::default(), (0, 0), 0);
    for (leg, length) in draws.integers(26, 3..=8).into_iter().enumerate() {
        let gap_chance = 0.05 + 0.015 * leg as f64;
        for _ in 0..length {
            place = ahead(place, heading);
            if draws.real(0.0..=1.0) > gap_chance {
                food[place.0] |= 1 << place.1;
            }
        }
        let turn = if draws.real(0.0..=1.0) < 0.5 { 1 } else { 3 };
        heading = (heading + turn) % 4;
    }
    let meals = move |rules: &[i64]| f64::from(eaten(food, rules, 280));
    Problem::labels(format!("forager-{states}"), (2 * states, ACTIONS * states), meals).maximize()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_crossed_plies_couple_stretching_with_bending() {
        let even = [0.0, 0.0, 1.0, 0.0];
        assert_eq!(lamination(&[0, 1]), [even, [-1.0, 0.0, 0.0, 0.0], even]);
    }

    #[test]
    fn a_crop_that_returns_after_two_years_loses_a_fifth() {
        let farm = Farm {
            harvests: vec![[50; CROPS]],
            after: [[100; CROPS]; CROPS],
            prices: [1, 2, 3, 0, 0, 0, 0],
            contracts: [45, 0, 0, 0, 0, 0, 0],
        };
        assert_eq!(farm.income(&[0, 1, 2, 0, 1, 2]), constrained(2 * 50 * 6, 4 * 45));
        assert_eq!(farm.income(&[0, 1, 0, 1, 0, 1]), constrained(3 * 40 * 3, 3 * 45 + 3 * 5));
    }

    #[test]
    fn a_forager_that_turns_at_a_gap_follows_a_corner_but_stops_at_the_gap() {
        let mut food = Food::default();
        food[0] = 0b110110;
        food[1] = 0b100;
        assert_eq!(eaten(food, &[1, 0], 50), 3);
        assert_eq!(eaten(food, &[0, 0], 50), 4);
    }
}
