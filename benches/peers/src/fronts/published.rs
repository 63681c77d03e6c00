//! Problems whose exact front, or a good hypervolume, is known from elsewhere.

use genoxide::multi::problems::{Dtlz2, Zdt1, Zdt3, Zdt4};

use super::library::borrowed;
use super::measure::{corner, exact_volume};
use super::{Front, Objectives, Problem, Reading};
use crate::Result;
use crate::problems::generate::chosen_sum;
use crate::problems::instances::{Numbers, euclidean_distances, tour_length};

/// The published set. It reads the folder that `MICROBAT_DATA` names.
pub fn problems() -> Result<Vec<Problem>> {
    let knapsacks = ["knapsack-2d-100", "knapsack-2d-500", "knapsack-3d-50"].map(knapsack);
    knapsacks.into_iter().chain([two_tours()]).chain(functions().map(Ok)).collect()
}

/// One of Lopes's knapsacks, measured against its exact front.
fn knapsack(name: &str) -> Result<Problem> {
    let mut numbers = Numbers::after("", format!("pareto/{name}.txt"))?;
    let (items, count, capacity) = (numbers.count()?, numbers.count()?, numbers.count()? as i32);
    numbers.require(matches!(count, 2 | 3), "needs two or three objectives")?;
    let rows = numbers.table(items, 1 + count)?;
    let column = |index| rows.chunks(1 + count).map(|row| row[index]).collect::<Vec<i32>>();
    let (weights, profits): (_, Vec<_>) = (column(0), (1..=count).map(column).collect());

    let points = numbers.count()?;
    let negated = |row: &[i32]| Reading::of(row.iter().map(|&profit| -f64::from(profit))).values;
    let exact: Front = numbers.table(points, count)?.chunks(count).map(negated).collect();
    let nadir = corner(&exact, f64::max);
    let yardstick = Some((nadir[..count].to_vec(), exact_volume(&exact, &nadir, count)));

    let function = move |packed: &[bool]| {
        Reading::of(profits.iter().map(|profits| -f64::from(chosen_sum(profits, packed))))
            .violating(f64::from(chosen_sum(&weights, packed) - capacity))
    };
    let objectives = Objectives::Bits(items, Box::new(function));
    Ok(Problem { yardstick, ..Problem::new(name, count, objectives) })
}

/// One tour, with its lengths on the maps of kroA100 and kroB100.
fn two_tours() -> Result<Problem> {
    const CITIES: usize = 100;
    let maps = [euclidean_distances("kroA100", CITIES)?, euclidean_distances("kroB100", CITIES)?];
    let function = move |tour: &[usize]| Reading::of(maps.iter().map(|map| tour_length(map, tour)));
    let problem = Problem::new("kroAB100", 2, Objectives::Permutation(CITIES, Box::new(function)));
    Ok(Problem { yardstick: Some((vec![180_000.0; 2], 22.49e9)), ..problem })
}

/// The volumes are those of pymoo's NSGA-II, and not of the exact fronts, so a run can pass 1.
fn functions() -> [Problem; 4] {
    [
        (borrowed("zdt1", Zdt1::new(30)), 0.8748),
        (borrowed("zdt3", Zdt3::new(30)), 1.3303),
        (borrowed("zdt4", Zdt4::new(10)), 0.8705),
        (borrowed("dtlz2", Dtlz2::<3>::new(12)), 0.7927),
    ]
    .map(|(problem, volume)| Problem {
        yardstick: Some((vec![1.1; problem.count], volume)),
        ..problem
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_functions_have_their_known_values() {
        let [zdt1, _, zdt4, dtlz2] = functions();
        let cases = [
            (zdt1, 0.25, 0.0, [0.25, 0.5, 0.0]),
            (zdt4, 0.04, 0.0, [0.04, 0.8, 0.0]),
            (dtlz2, 0.5, 0.5, [0.5, 0.5, 0.5_f64.sqrt()]),
        ];
        for (problem, first, rest, expected) in cases {
            let Objectives::Reals(bounds, function) = &problem.objectives else { panic!() };
            let mut point = vec![rest; bounds.len()];
            point[0] = first;
            let values = function(&point).values;
            assert!(values.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-12), "{values:?}");
        }
    }

    #[test]
    #[ignore = "needs the public instances in MICROBAT_DATA"]
    fn the_instances_have_their_known_values() -> Result<()> {
        let Objectives::Bits(items, function) = knapsack("knapsack-2d-100")?.objectives else {
            panic!("not bits")
        };
        let first_two: Vec<bool> = (0..items).map(|item| item < 2).collect();
        assert_eq!(function(&first_two), Reading::of([-376.0, -261.0]));
        assert!(function(&vec![true; items]).violation > 0.0);

        let Objectives::Permutation(cities, function) = two_tours()?.objectives else {
            panic!("not a permutation")
        };
        let best =
            Numbers::after("TOUR_SECTION", "tsplib/kroA100.opt.tour".into())?.table(1, cities)?;
        let best: Vec<usize> = best.iter().map(|&city| city as usize - 1).collect();
        let [on_a, on_b, ..] = function(&best).values;
        assert_eq!(on_a, 21282.0);
        assert!(on_b > 100_000.0);
        Ok(())
    }
}
