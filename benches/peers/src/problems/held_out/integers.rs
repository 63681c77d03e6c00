//! Problems on ordered integers, all minimised.

use microbat::{Constrained, IntegerSpace};

use super::super::generate::Draws;
use super::super::{Problem, genes};
use super::{bump, square};

/// What a part of a patient is made of.
#[derive(Clone, Copy)]
enum Tissue {
    Tumour,
    Organ,
    Other,
}

/// A small part of a patient.
struct Voxel {
    tissue: Tissue,
    /// The rays that cross it, each with the dose for a unit of its strength.
    rays: [(usize, f64); 4],
}

impl Voxel {
    /// A tumour should get a dose of 60, an organ at most 20, and other tissue little.
    fn harm(&self, strengths: &[i64]) -> f64 {
        let dose: f64 = self.rays.iter().map(|&(ray, share)| share * strengths[ray] as f64).sum();
        match self.tissue {
            Tissue::Tumour => 10.0 * square(dose - 60.0),
            Tissue::Organ => 3.0 * square((dose - 20.0).max(0.0)),
            Tissue::Other => 0.02 * square(dose),
        }
    }
}

/// A strength for each ray of four beams through a square slice of a patient, in which a tumour
/// curls around an organ: the harm of the doses.
pub fn radiotherapy(side: usize) -> Problem {
    let mut draws = Draws::new(2808);
    let (last, diagonals) = (side - 1, 2 * side - 1);
    let middle = last as f64 / 2.0;
    let mut voxels = Vec::new();
    for row in 0..side {
        for column in 0..side {
            let place = [row as f64, column as f64];
            let tissue = if bump(place, [middle + 2.0, middle + 1.0], 2.2) > 0.5 {
                Tissue::Organ
            } else if bump(place, [middle, middle], 4.8) > 0.5 {
                Tissue::Tumour
            } else {
                Tissue::Other
            };
            let rays_and_depths = [
                (row, column),
                (side + column, last - row),
                (2 * side + row + column, row.min(last - column)),
                (2 * side + diagonals + last + row - column, last - row.max(column)),
            ];
            let rays = rays_and_depths
                .map(|(ray, depth)| (ray, draws.real(0.9..=1.1) / (1.0 + 0.06 * depth as f64)));
            voxels.push(Voxel { tissue, rays });
        }
    }
    let count = 2 * side + 2 * diagonals;
    let harm =
        move |strengths: &[i64]| -> f64 { voxels.iter().map(|voxel| voxel.harm(strengths)).sum() };
    Problem::integers(format!("radiotherapy-{count}"), genes(count, 64), harm)
}

const HIGHEST: i64 = 120;
/// The most that a road may rise or fall between two stations.
const STEEPEST: i64 = 5;
/// The most that its slope may change at a station.
const SHARPEST: i64 = 3;

/// The cost of cutting, filling and hauling earth, and how far the road is too steep or too sharp.
fn earthworks(ground: &[i64], road: &[i64]) -> Constrained<f64> {
    let (mut cost, mut carried) = (0, 0);
    for (ground, road) in ground.iter().zip(road) {
        let depth = ground - road;
        // The banks slope, so a deep cut is also a wide one.
        let volume = depth * (10 + depth.abs());
        let price = if depth > 0 { 6 } else { 4 };
        carried += volume;
        cost += price * volume.abs() + carried.abs();
    }
    // Earth that is left over is dumped, and earth that is lacking is bought.
    cost += 10 * carried.abs();
    let mut violation = 0;
    for pair in road.windows(2) {
        violation += ((pair[1] - pair[0]).abs() - STEEPEST).max(0);
    }
    for three in road.windows(3) {
        violation += ((three[0] - 2 * three[1] + three[2]).abs() - SHARPEST).max(0);
    }
    Constrained::new(cost as f64, violation as f64)
}

/// A height for a road at each station across hills: the cost of its earthworks.
pub fn road_profile(stations: usize) -> Problem {
    let (mut height, mut slope) = (HIGHEST / 2, 0);
    let mut ground = Vec::new();
    for change in Draws::new(2809).integers(stations, -9..=9) {
        slope = slope / 2 + i64::from(change) + (HIGHEST / 2 - height) / 12;
        height = (height + slope).clamp(0, HIGHEST);
        ground.push(height);
    }
    let space = IntegerSpace::new(vec![0..=HIGHEST; stations]);
    Problem::integers(format!("road-{stations}"), space, move |road| earthworks(&ground, road))
}

/// The ranges of a unit's health, attack and armour.
const STATS: [(i32, i32); 3] = [(40, 200), (10, 50), (0, 15)];

/// The blows that one unit needs to beat another. Each blow does some damage, whatever the armour.
fn blows(attacker: &[i64], defender: &[i64]) -> f64 {
    let (attack, health, armour) = (attacker[1], defender[0], defender[2]);
    let damage = (attack - armour).max(1);
    f64::from((health as u32).div_ceil(damage as u32))
}

/// The lead of unit `a` in a duel with unit `b`, from -100 to 100. A unit strikes once in its pause.
fn lead(stats: &[i64], pauses: &[f64], a: usize, b: usize) -> f64 {
    let unit = |index: usize| &stats[STATS.len() * index..][..STATS.len()];
    let time_of_a = pauses[a] * blows(unit(a), unit(b));
    let time_of_b = pauses[b] * blows(unit(b), unit(a));
    100.0 * (time_of_b - time_of_a) / (time_of_a + time_of_b)
}

/// Health, attack and armour for each unit of a game: how far its duels are from those that the
/// designer wants, which are near to those of a hidden design.
pub fn game_balance(units: usize) -> Problem {
    let mut draws = Draws::new(2810);
    let pauses: Vec<f64> = (0..units).map(|_| draws.real(0.6..=1.8)).collect();
    let (mut design, mut bounds) = (Vec::new(), Vec::new());
    for (least, most) in STATS.repeat(units) {
        design.push(i64::from(draws.integers(1, least..=most)[0]));
        bounds.push(i64::from(least)..=i64::from(most));
    }
    let mut duels = Vec::new();
    for a in 0..units {
        for b in 0..a {
            duels.push((a, b, lead(&design, &pauses, a, b) + draws.real(-8.0..=8.0)));
        }
    }
    let error = move |stats: &[i64]| -> f64 {
        duels.iter().map(|&(a, b, wanted)| square(lead(stats, &pauses, a, b) - wanted)).sum()
    };
    Problem::integers(format!("balance-{units}x3"), IntegerSpace::new(bounds), error)
}

const MOST_GATES: usize = 128;
const GATES_IN_A_LEVEL: usize = 12;

/// A logic gate of a circuit.
struct LogicGate {
    /// The earlier gates that drive it. A gate of the first level has none.
    drivers: Option<[usize; 2]>,
    /// The load of the wire at its output.
    wire: i64,
}

/// The delay of the slowest path. A large gate drives its load faster, but loads its own drivers.
fn critical_delay(gates: &[LogicGate], sizes: &[i64]) -> f64 {
    let mut loads = [0; MOST_GATES];
    for (gate, size) in gates.iter().zip(sizes) {
        for &driver in gate.drivers.iter().flatten() {
            loads[driver] += size;
        }
    }
    let (mut ready, mut slowest) = ([0.0_f64; MOST_GATES], 0.0_f64);
    for (index, gate) in gates.iter().enumerate() {
        let size = sizes[index] as f64;
        let start = match gate.drivers {
            Some([a, b]) => ready[a].max(ready[b]),
            None => size / 2.0,
        };
        ready[index] = start + 1.0 + (gate.wire + loads[index]) as f64 / size;
        slowest = slowest.max(ready[index]);
    }
    slowest
}

/// A size for each gate of a circuit: the delay of its slowest path, and a price on its area.
pub fn gate_sizing(count: usize) -> Problem {
    let mut draws = Draws::new(2811);
    let mut gates = Vec::new();
    for (index, wire) in draws.integers(count, 1..=40).into_iter().enumerate() {
        let level_start = index - index % GATES_IN_A_LEVEL;
        let within_reach = level_start.min(2 * GATES_IN_A_LEVEL);
        let drivers = (within_reach > 0).then(|| {
            let back = draws.distinct(2, within_reach);
            [level_start - 1 - back[0], level_start - 1 - back[1]]
        });
        gates.push(LogicGate { drivers, wire: wire.into() });
    }
    let cost = move |sizes: &[i64]| {
        let area: i64 = sizes.iter().sum();
        40.0 * critical_delay(&gates, sizes) + area as f64
    };
    Problem::integers(format!("sizing-{count}"), IntegerSpace::new(vec![1..=24; count]), cost)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_harm_of_a_dose_depends_on_the_tissue() {
        let rays = [(0, 1.0), (1, 0.5), (2, 0.5), (3, 0.25)];
        let harm = |tissue| Voxel { tissue, rays }.harm(&[20, 20, 20, 40]);
        assert_eq!(harm(Tissue::Tumour), 1000.0);
        assert_eq!(harm(Tissue::Organ), 2700.0);
        assert_eq!(harm(Tissue::Other), 50.0);
    }

    #[test]
    fn a_cut_is_hauled_to_the_next_fill() {
        let (cut, fill, haul) = (6.0 * 24.0, 4.0 * 24.0, 24.0);
        assert_eq!(earthworks(&[7, 3], &[5, 5]), Constrained::feasible(cut + fill + haul));
        assert_eq!(earthworks(&[0, 7, 7], &[0, 7, 7]), Constrained::new(0.0, 2.0 + 4.0));
    }

    #[test]
    fn the_unit_that_needs_less_time_leads() {
        // The first needs 3 blows of 20, and the second needs 10 blows of 10.
        let stats = [100, 25, 2, 50, 12, 5];
        assert_eq!(lead(&stats, &[1.0, 0.5], 0, 1), 25.0);
    }

    #[test]
    fn the_slower_driver_sets_the_delay() {
        let gate = |drivers, wire| LogicGate { drivers, wire };
        let gates = [gate(None, 2), gate(None, 6), gate(Some([0, 1]), 8)];
        assert_eq!(critical_delay(&gates, &[2, 2, 4]), (1.0 + 1.0 + 5.0) + (1.0 + 2.0));
    }
}
